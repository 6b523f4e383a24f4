//! Rewrites that take JavaScript operations to memberships, and to fewer forms.

use base::{Dialect, Int, chars};
use eval::Operand;
use js::Piece;
use js::utf16::Offsets;
use normal::{Builder, Linear, Phase, Range, Rewrite, Rewrites};
use term::{Js, Op, PatternId, PostOrder, TermId};

use super::count::{has_items, test_atom, test_language};
use super::item::item_at;
use super::replace::{Count, Replacement, Template, replacement_of};
use super::transducers::Operations;
use super::{compiled, rules, search_of};
use crate::transduce;

/// A count is compared by an automaton up to here. Larger ones are first left to arithmetic.
const MAX_COMPARED_COUNT: i64 = 64;

pub struct Rewriter;

impl Rewrites for Rewriter {
    #[inline]
    fn rewrite(&self, build: &mut Builder, phase: Phase, op: Op, args: &[TermId]) -> Rewrite {
        match (phase, op, args) {
            (Phase::BeforeCore, Op::Eq | Op::Le | Op::Lt, &[a, b]) => compare_count(build, op, a, b),
            (Phase::Lower, Op::Js(..), _) => {
                transduce::extend(build, &Operations);
                lower(build, op, args)
            }
            (Phase::Lower, Op::SeqLen | Op::SeqNth | Op::InRe, _) => lower(build, op, args),
            _ => None,
        }
    }

    fn range(&self, build: &mut Builder, atom: TermId, depth: u32) -> Option<Range> {
        match (build.terms.op(atom), build.terms.args(atom)) {
            // JavaScript counts code units, and a character may have two.
            (Op::Js(..), &[s]) => Some(Range::new(-1, build.measure(s, depth).high.map(|high| high * 2))),
            (Op::SeqLen, _) => Some(Range::new(0, None)),
            _ => None,
        }
    }
}

fn lower(build: &mut Builder, op: Op, args: &[TermId]) -> Rewrite {
    Some(match (op, args) {
        (Op::Js(Js::Test, id), &[s]) => {
            if eval::ecma::counts_surrogates(&*compiled(build, id).ok()?) {
                return None;
            }
            let language = build.attempt(|build, budget| test_language(build, id, budget))?;
            (rules::TestAsMembership, build.member(s, language))
        }
        (Op::Js(Js::Match, id), _) if !compiled(build, id).ok()?.flags().global => {
            (rules::MatchAsExec, build.apply(Op::Js(Js::Exec, id), args))
        }
        (Op::InRe, &[s, language]) if let Op::ReEcma(id) = build.terms.op(language) => {
            let anchored = anchored_pattern(build, id)?;
            (rules::PatternAsTest, test_atom(build, anchored, s))
        }
        (Op::Js(Js::Replace { .. } | Js::ReplaceN { .. }, _), _) => {
            return rewrite_js_replace(build, op, args);
        }
        (Op::SeqLen | Op::SeqNth, &[sequence, ref rest @ ..]) => {
            return read_sequence(build, op, sequence, rest);
        }
        _ => return None,
    })
}

pub fn word_of(build: &mut Builder, id: PatternId) -> Option<TermId> {
    let word = compiled(build, id).ok()?.as_word()?;
    Some(build.terms.string(word))
}

/// The matches in a literal are known. Replacing every match of a word by one text is `str.replace_all`.
fn rewrite_js_replace(build: &mut Builder, op: Op, args: &[TermId]) -> Rewrite {
    let term = build.terms.app(op, args);
    let Replacement { search, subject, template, count } = replacement_of(build, term)?;
    let with = match template {
        Template::Unknown(with) => with,
        Template::Pieces(pieces) => match &pieces[..] {
            [] => TermId::EMPTY,
            [Piece::Text(text)] => build.terms.string(&text[..]),
            _ => return None,
        },
    };
    let limit = match count {
        Count::All if let Some(word) = word_of(build, search.pattern) => {
            return Some((rules::PatternAsWord, build.apply(Op::ReplaceAll, &[subject, word, with])));
        }
        Count::All => usize::MAX,
        Count::First(count) => count,
        Count::Unknown(_) => return None,
    };
    let (text, pattern) = (build.terms.as_word(subject)?.clone(), compiled(build, search.pattern).ok()?);
    let matches = build.attempt(|_, budget| pattern.matches(&text, limit, budget))?;
    let (offsets, mut parts, mut copied) = (Offsets::new(&text), Vec::new(), 0);
    for found in matches {
        parts.extend([build.terms.string(offsets.text(copied..found.range.start)), with]);
        copied = found.range.end;
    }
    parts.push(build.terms.string(offsets.text(copied..offsets.end())));
    Some((transduce::rules::ReplaceInLiteral, build.concat(&parts)))
}

/// The pattern whose `test` says that this one matches the whole subject.
fn anchored_pattern(build: &mut Builder, id: PatternId) -> Option<PatternId> {
    let &term::Pattern { ref source, ref flags, dialect } = build.terms.pattern(id);
    let (source, added) = match dialect {
        Dialect::JavaScript => ([&chars("(?:")[..], source, &chars(")(?![^])")].concat().into(), 'y'.into()),
        _ => (source.clone(), 'w'.into()),
    };
    let flags: Vec<u32> = flags.iter().copied().filter(|&flag| flag != added).chain([added]).collect();
    let anchored = build.terms.intern_pattern(term::Pattern { source, flags: flags.into(), dialect });
    compiled(build, anchored).is_ok().then_some(anchored)
}

fn read_sequence(build: &mut Builder, op: Op, sequence: TermId, rest: &[TermId]) -> Rewrite {
    if build.terms.op(sequence) == Op::Ite {
        return Some((rules::ReadBranches, read_branches(build, op, sequence, rest)));
    }
    let ((search, s), operation) = (search_of(build, sequence)?, build.terms.op(sequence));
    if let Some(mut operands) =
        [s].iter().chain(rest).map(|&arg| build.operand(arg)).collect::<Option<Vec<Operand>>>()
    {
        let value = build.attempt(|build, budget| {
            operands[0] = build.semantics.apply(&build.terms, operation, &operands[..1], budget)?;
            build.semantics.apply(&build.terms, op, &operands, budget)
        })?;
        return Some((normal::rules::FoldConstants, build.literal(&value)?));
    }
    match (operation, rest) {
        (Op::Js(Js::Exec, id), []) => {
            let groups = compiled(build, id).ok()?.groups();
            let (test, size) = (test_atom(build, search.pattern, s), build.terms.int(groups + 1));
            Some((rules::CountOfExec, build.ite(test, size, TermId::ZERO)))
        }
        (_, &[index]) => {
            let item = item_at(build, sequence, &build.terms.as_int(index)?.clone())?;
            item.cuts.is_empty().then_some((rules::MissingItem, TermId::EMPTY))
        }
        _ => None,
    }
}

/// Reads each branch of a nest of `ite`, which may be deep and shared.
fn read_branches(build: &mut Builder, op: Op, root: TermId, rest: &[TermId]) -> TermId {
    let (mut results, mut walk) = (base::Map::default(), PostOrder::new(root));
    let branches =
        |build: &Builder, sequence| build.matches(sequence, Op::Ite).into_iter().flat_map(|[_, a, b]| [b, a]);
    while let Some(sequence) = walk.next_by(|term| branches(build, term), |term| results.contains_key(&term))
    {
        let result = match build.matches(sequence, Op::Ite) {
            None => build.apply(op, &[&[sequence], rest].concat()),
            Some([condition, a, b]) => build.ite(condition, results[&a], results[&b]),
        };
        results.insert(sequence, result);
    }
    results[&root]
}

/// A number of items that is compared with a constant is a membership.
fn compare_count(build: &mut Builder, op: Op, a: TermId, b: TermId) -> Rewrite {
    if ![a, b].iter().any(|&side| build.terms.op(side) == Op::SeqLen) {
        return None;
    }
    let Linear { summands, constant } = build.linear(b) - build.linear(a) - i64::from(op == Op::Lt);
    let [(count, ref factor)] = summands[..] else { return None };
    let [sequence] = build.matches(count, Op::SeqLen)?;
    let bound: Int = -constant * factor;
    if factor.abs() != 1 || bound > MAX_COMPARED_COUNT {
        return None;
    }
    let mut has = |count: Int| build.attempt(|build, budget| has_items(build, sequence, &count, budget));
    let enough = if op == Op::Eq || factor.is_positive() { has(bound.clone())? } else { TermId::TRUE };
    let too_many = if op == Op::Eq || factor.is_negative() { has(bound + 1)? } else { TermId::FALSE };
    let few = build.not(too_many);
    Some((rules::CountAsMembership, build.and([enough, few])))
}
