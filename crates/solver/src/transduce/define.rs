//! What is cheap to say about a transducer's result before any candidate gets it wrong.

use lang::Regex;
use term::{Op, TermId};

use crate::linear::Linear;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};

impl Rewriter {
    pub fn define_transduction(&mut self, term: TermId, lemmas: &mut Vec<Lemma>) {
        let (rule, formula) = match (self.terms.op(term), &self.args(term)[..]) {
            (Op::ToLower | Op::ToUpper | Op::Reverse, &[s]) => {
                let gap = self.length(term) - self.length(s);
                (Rule::DefineMapping, self.is_zero(gap))
            }
            (Op::Read, &[s, index])
                if matches!(self.terms.op(s), Op::ToLower | Op::ToUpper | Op::Reverse) =>
            {
                (Rule::MapCharacter, self.map_character(s, &self.linear(index)))
            }
            (Op::ReplaceAll, &[s, pattern, with]) => {
                (Rule::ReplaceAllLength, self.growth(term, s, pattern, with))
            }
            (Op::IndexOfRe, &[s, pattern, TermId::ZERO]) => {
                (Rule::DefineMatchIndex, self.match_index(term, s, pattern))
            }
            _ => return,
        };
        lemmas.push(Lemma::new(rule, [term], formula));
    }

    /// The character of a case mapping or a reversal at `index`, in terms of its subject.
    pub(super) fn map_character(&mut self, term: TermId, index: &Linear) -> TermId {
        let (op, s) = (self.terms.op(term), self.terms.args(term)[0]);
        let source = if op == Op::Reverse { self.length(s) - index - 1 } else { index.clone() };
        let (before, inside) = (self.read(s, &source), self.is_index(s, index));
        let change = self.read(term, index) - &before;
        let mut mapped = self.is_zero(change.clone());
        if op != Op::Reverse {
            let [from, to] = if op == Op::ToLower { *b"Aa" } else { *b"aA" }.map(i64::from);
            let is_letter = self.within(&before, &from.into(), Some(&(from + 25).into()));
            let moved = self.is_zero(change - (to - from));
            mapped = self.ite(is_letter, moved, mapped);
        }
        self.implies(inside, mapped)
    }

    /// The result is no shorter than the subject if the replacement is no shorter than the pattern, and
    /// likewise no longer.
    fn growth(&mut self, result: TermId, s: TermId, pattern: TermId, with: TermId) -> TermId {
        let (each, total) = (self.length(with) - self.length(pattern), self.length(result) - self.length(s));
        let cases = [(-&each, -&total), (each, total)].map(|(each, total)| {
            let (each, total) = (self.non_negative(each), self.non_negative(total));
            self.implies(each, total)
        });
        self.and(cases)
    }

    /// A match starts at the index, or there is none.
    fn match_index(&mut self, index: TermId, s: TermId, pattern: TermId) -> TermId {
        let (index, length, any) = (self.linear(index), self.length(s), self.language(Regex::ALL));
        let anywhere = self.apply(Op::ReConcat, &[any, pattern, any]);
        let occurs = self.apply(Op::InRe, &[s, anywhere]);
        let found = [occurs, self.at_most(&index, &length), self.match_starts(s, pattern, &index)];
        let (is_found, found, missing) = (self.non_negative(index), self.and(found), self.not(occurs));
        self.ite(is_found, found, missing)
    }

    /// The suffix of `s` from `start` on begins with a word of `pattern`.
    pub(super) fn match_starts(&mut self, s: TermId, pattern: TermId, start: &Linear) -> TermId {
        let (rest, any) = (self.suffix(s, start), self.language(Regex::ALL));
        let starts = self.apply(Op::ReConcat, &[pattern, any]);
        self.apply(Op::InRe, &[rest, starts])
    }
}
