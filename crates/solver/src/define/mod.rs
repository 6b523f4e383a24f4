//! What each operator means, in the few things that the search knows: linear arithmetic, concatenation,
//! windows, reads, equations, absent patterns and memberships.
//!
//! Invariant: an operator for which `is_defined` holds has the right value in every candidate that meets its
//! definition. Any other operator is checked against the candidate, and refined there.

mod numbers;
mod strings;

use term::{Op, Sort, TermId};

use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule, Step};

impl Rewriter {
    /// Whether the definition of `term` says all there is to say.
    pub fn is_defined(&self, term: TermId) -> bool {
        match (self.terms.op(term), self.terms.args(term)) {
            (Op::Div | Op::Mod, &[_, divisor]) => self.terms.as_int(divisor).is_some_and(|k| !k.is_zero()),
            (Op::FromInt, _) => true,
            (Op::Ite | Op::Concat | Op::Len | Op::Substr | Op::Read | Op::Witness(..), _) => true,
            (Op::IndexOf | Op::LastIndexOf | Op::Replace | Op::ToCode | Op::FromCode | Op::Repeat, _) => true,
            (Op::Symbol(_), _) => false,
            (Op::UbvToInt, _) => true,
            _ => matches!(self.terms.sort(term), Sort::RegLan | Sort::Seq | Sort::BitVec(_)),
        }
    }

    /// An equivalent formula that the search uses in place of `atom`.
    pub fn unfold(&mut self, atom: TermId) -> Option<TermId> {
        let (rule, formula) = match (self.terms.op(atom), &self.args(atom)[..]) {
            (Op::Eq, &[a, b]) if self.terms.sort(a) == Sort::String => {
                (Rule::DefineEquation, self.character_equation(a, b)?)
            }
            (op @ (Op::PrefixOf | Op::SuffixOf), &[affix, s]) => {
                (Rule::AffixAsEquation, self.affix(op, affix, s))
            }
            (Op::StrLt, &[a, b]) => (Rule::DefineOrder, self.precedes(a, b)),
            _ => return None,
        };
        let (op, args) = (self.terms.op(atom), self.terms.args(atom));
        self.journal.record(rule, || Step::Rewrite { rule, op, args: args.to_vec(), result: formula });
        Some(formula)
    }

    /// The lemmas that come with `term`, which is an atom or a term of another sort than Bool.
    pub fn define(&mut self, term: TermId, lemmas: &mut Vec<Lemma>) {
        let (rule, formula) = match (self.terms.op(term), &self.args(term)[..]) {
            _ if matches!(self.terms.sort(term), Sort::RegLan | Sort::Seq | Sort::BitVec(_)) => return,
            (Op::Ite, &[condition, then, otherwise]) => {
                let [then, otherwise] = [then, otherwise].map(|branch| self.plain_equation(term, branch));
                (Rule::DefineIte, self.ite(condition, then, otherwise))
            }
            (Op::Div | Op::Mod, &[a, b]) => (Rule::DefineDivision, self.define_division(a, b)),
            (Op::Len, &[s]) => {
                let sum = self.length_term(s);
                (Rule::DefineLength, self.plain_equation(term, sum))
            }
            (Op::Eq, &[a, b]) if self.terms.sort(a) == Sort::String => {
                return self.define_equation(term, a, b, lemmas);
            }
            (Op::Contains, &[s, pattern]) => return self.define_contains(term, s, pattern, lemmas),
            (Op::InRe, &[s, language]) => return self.define_membership(term, s, language, lemmas),
            (Op::Substr, &[s, start, count]) => {
                (Rule::DefineWindow, self.define_window(term, s, start, count))
            }
            (Op::IndexOf, &[s, pattern, start]) => {
                (Rule::DefineIndex, self.define_index(term, s, pattern, start))
            }
            (Op::LastIndexOf, &[s, pattern]) => {
                (Rule::DefineLastIndex, self.define_last_index(term, s, pattern))
            }
            (Op::Replace, &[s, pattern, with]) => {
                (Rule::DefineReplace, self.define_replace(term, s, pattern, with))
            }
            (Op::Repeat, &[s, count]) => (Rule::DefineRepeat, self.define_repeat(term, s, count)),
            (Op::ToInt, &[s]) => (Rule::DefineToInt, self.define_to_int(term, s)),
            (Op::FromInt, &[n]) => (Rule::DefineFromInt, self.define_from_int(term, n)),
            (Op::ToCode, &[s]) => (Rule::DefineCode, self.define_to_code(term, s)),
            (Op::FromCode, &[code]) => (Rule::DefineCode, self.define_from_code(term, code)),
            (op, &[a, b]) if op == strings::COMMON_PREFIX => {
                (Rule::DefineOrder, self.define_common_prefix(term, a, b))
            }
            _ => return self.define_transduction(term, lemmas),
        };
        lemmas.push(Lemma::new(rule, [term], formula));
    }
}
