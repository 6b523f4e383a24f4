//! Rewrites that take JavaScript operations to memberships, and to fewer forms.

use base::{Int, chars};
use eval::Operand;
use js::Piece;
use term::{Js, Op, PatternId, TermId};

use super::replace::{Count, Replacement, Template};
use crate::linear::Linear;
use crate::rewrite::{Rewrite, Rewriter};
use crate::rule::Rule;

/// A count is compared by an automaton up to here. Larger ones are first left to arithmetic.
const MAX_COMPARED_COUNT: i64 = 64;

impl Rewriter {
    pub fn rewrite_javascript(&mut self, op: Op, args: &[TermId]) -> Rewrite {
        Some(match (op, args) {
            (Op::Js(Js::Test, id), &[s]) => {
                let language = self.attempt(|rw, budget| rw.test_language(id, budget))?;
                (Rule::TestAsMembership, self.member(s, language))
            }
            (Op::Js(Js::Match, id), _) if !self.pattern(id).ok()?.flags().global => {
                (Rule::MatchAsExec, self.apply(Op::Js(Js::Exec, id), args))
            }
            (Op::InRe, &[s, language]) if let Op::ReEcma(id) = self.terms.op(language) => {
                let anchored = self.anchored(id)?;
                (Rule::PatternAsTest, self.test(anchored, s))
            }
            (Op::Js(Js::Search, id), &[s]) => {
                let word = self.word_of(id)?;
                (Rule::PatternAsWord, self.apply(Op::IndexOf, &[s, word, TermId::ZERO]))
            }
            (Op::Js(Js::Replace { .. } | Js::ReplaceN { .. }, _), _) => {
                return self.rewrite_js_replace(op, args);
            }
            (Op::SeqLen | Op::SeqNth, &[sequence, ref rest @ ..]) => {
                return self.read_sequence(op, sequence, rest);
            }
            _ => return None,
        })
    }

    fn word_of(&mut self, id: PatternId) -> Option<TermId> {
        let word = self.pattern(id).ok()?.as_word()?;
        Some(self.terms.string(word))
    }

    /// The matches in a literal are known. Replacing every match of a word by one text is `str.replace_all`.
    fn rewrite_js_replace(&mut self, op: Op, args: &[TermId]) -> Rewrite {
        let term = self.terms.app(op, args);
        let Replacement { search, subject, template, count } = self.replacement(term)?;
        let with = match template {
            Template::Unknown(with) => with,
            Template::Pieces(pieces) => match &pieces[..] {
                [] => TermId::EMPTY,
                [Piece::Text(text)] => self.terms.string(&text[..]),
                _ => return None,
            },
        };
        let limit = match count {
            Count::All if let Some(word) = self.word_of(search.pattern) => {
                return Some((Rule::PatternAsWord, self.apply(Op::ReplaceAll, &[subject, word, with])));
            }
            Count::All => usize::MAX,
            Count::First(count) => count,
            Count::Unknown(_) => return None,
        };
        let (text, pattern) = (self.terms.as_word(subject)?.clone(), self.pattern(search.pattern).ok()?);
        let matches = self.attempt(|_, budget| pattern.matches(&text, limit, budget))?;
        let ranges: Vec<_> = matches.into_iter().map(|found| found.range).collect();
        Some((Rule::ReplaceInLiteral, self.replace_ranges(&text, &ranges, with)))
    }

    /// The pattern whose `test` says that this one matches the whole subject.
    fn anchored(&mut self, id: PatternId) -> Option<PatternId> {
        let term::Pattern { source, flags } = self.terms.pattern(id);
        let source = [&chars("(?:")[..], source, &chars(")(?![^])")].concat();
        let flags: Vec<u32> =
            flags.iter().copied().filter(|&flag| flag != 'y'.into()).chain(chars("y")).collect();
        let anchored =
            self.terms.intern_pattern(term::Pattern { source: source.into(), flags: flags.into() });
        self.pattern(anchored).is_ok().then_some(anchored)
    }

    fn read_sequence(&mut self, op: Op, sequence: TermId, rest: &[TermId]) -> Rewrite {
        if self.terms.op(sequence) == Op::Ite {
            return Some((Rule::ReadBranches, self.read_branches(op, sequence, rest)));
        }
        let ((search, s), operation) = (self.search_of(sequence)?, self.terms.op(sequence));
        if let Some(mut operands) =
            [s].iter().chain(rest).map(|&arg| self.operand(arg)).collect::<Option<Vec<Operand>>>()
        {
            let value = self.attempt(|rw, budget| {
                operands[0] = rw.semantics.apply(&rw.terms, operation, &operands[..1], budget)?;
                rw.semantics.apply(&rw.terms, op, &operands, budget)
            })?;
            return Some((Rule::FoldConstants, self.literal(&value)?));
        }
        match (operation, rest) {
            (Op::Js(Js::Exec, id), []) => {
                let groups = self.pattern(id).ok()?.groups();
                let (test, size) = (self.test(search.pattern, s), self.terms.int(groups + 1));
                Some((Rule::CountOfExec, self.ite(test, size, TermId::ZERO)))
            }
            (_, &[index]) => {
                let item = self.item_at(sequence, &self.terms.as_int(index)?.clone())?;
                item.cuts.is_empty().then_some((Rule::MissingItem, TermId::EMPTY))
            }
            _ => None,
        }
    }

    /// Reads each branch of a nest of `ite`, which may be deep and shared.
    fn read_branches(&mut self, op: Op, root: TermId, rest: &[TermId]) -> TermId {
        let (mut results, mut pending) = (base::Map::default(), vec![root]);
        while let Some(&sequence) = pending.last() {
            let result = match self.matches(sequence, Op::Ite) {
                None => self.apply(op, &[&[sequence], rest].concat()),
                Some([_, a, b])
                    if let Some(&next) = [a, b].iter().find(|branch| !results.contains_key(*branch)) =>
                {
                    pending.push(next);
                    continue;
                }
                Some([condition, a, b]) => self.ite(condition, results[&a], results[&b]),
            };
            results.insert(sequence, result);
            pending.pop();
        }
        results[&root]
    }

    /// A number of items that is compared with a constant is a membership.
    pub fn compare_count(&mut self, op: Op, a: TermId, b: TermId) -> Rewrite {
        if ![a, b].iter().any(|&side| self.terms.op(side) == Op::SeqLen) {
            return None;
        }
        let Linear { summands, constant } = self.linear(b) - self.linear(a) - i64::from(op == Op::Lt);
        let [(count, ref factor)] = summands[..] else { return None };
        let [sequence] = self.matches(count, Op::SeqLen)?;
        let bound: Int = -constant * factor;
        if factor.abs() != 1 || bound > MAX_COMPARED_COUNT {
            return None;
        }
        let mut has = |count: Int| self.attempt(|rw, budget| rw.has_items(sequence, &count, budget));
        let enough = if op == Op::Eq || factor.is_positive() { has(bound.clone())? } else { TermId::TRUE };
        let too_many = if op == Op::Eq || factor.is_negative() { has(bound + 1)? } else { TermId::FALSE };
        let few = self.not(too_many);
        Some((Rule::CountAsMembership, self.and([enough, few])))
    }
}
