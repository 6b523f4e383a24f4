//! The evidence that a cost has no least value.
//!
//! By Cramer's rule, a linear system that bounds a cost bounds it by a number of no more bits than the system
//! takes to write. So a model beyond that lies on a ray. Lengths are linear, and a word that long repeats a part
//! that can be repeated further. The operators that grow faster have to be pinned to their values first.

use base::Int;
use infer::Reason;
use term::{Js, Literals, Op, TermId, Terms};

use super::Descent;
use crate::evaluator;

/// The bits that the bound gets beyond the size of the query.
const MARGIN: usize = 64;

impl Descent<'_> {
    /// Whether `cost`, which has the value `reached` in the best model, goes down for ever.
    pub(super) fn is_unbounded(&mut self, cost: TermId, reached: &Int) -> Result<bool, Reason> {
        if !reached.is_negative() || reached.bit_len() < MARGIN {
            return Ok(false);
        }
        let all = [self.subterms()?, self.terms.subterms([cost], self.budget)?].concat();
        let mut size = MARGIN + all.iter().map(|&term| bits(self.terms, term)).sum::<usize>();
        if reached.bit_len() <= size || all.iter().any(|&term| self.terms.mentions_variables(term)) {
            return Ok(false);
        }
        let steep = Vec::from_iter(all.iter().flat_map(|&term| steep_parts(self.terms, term)));
        if steep.is_empty() {
            return Ok(true);
        }
        let mut evaluator = evaluator(self.terms, &self.best, self.budget);
        let values = steep.iter().map(|&term| evaluator.value(term)).collect::<Result<Vec<_>, _>>()?;

        let (literals, mut pins) = (
            Literals { longest: 0, element: &|_, _| String::new(), charge: &|work| self.budget.charge(work) },
            Vec::new(),
        );
        for (&term, value) in steep.iter().zip(&values) {
            let literal = literals.term(self.terms, value)?;
            pins.push(self.terms.app(Op::Eq, &[term, literal]));
            // A value is written in its own equation, and again as a coefficient.
            size += 2 * self
                .terms
                .subterms([literal], self.budget)?
                .iter()
                .map(|&part| bits(self.terms, part))
                .sum::<usize>();
        }

        pins.push(self.at_most(cost, -Int::power_of_two(size)));
        self.admits(&pins)
    }
}

/// By how many bits one term can raise a bound.
fn bits(terms: &Terms, term: TermId) -> usize {
    let width = if let term::Sort::BitVec(width) = terms.sort(term) { width as usize } else { 0 };
    width
        + terms.args(term).len()
        + match terms.op(term) {
            Op::Int(id) => terms.numeral(id).bit_len(),
            Op::Real(..) => terms.as_real(term).map_or(0, |value| value.bit_len()),
            Op::Str(id) => terms.word(id).len(),
            Op::Js(_, id) | Op::ReEcma(id) => 4 * terms.pattern(id).source.len(),
            Op::Recode(_) => 4,
            Op::ToCode | Op::FromCode => Int::from(base::MAX_CHAR).bit_len(),
            _ => 0,
        }
}

/// The terms whose values have to be fixed for `term` to be linear in the others.
fn steep_parts(terms: &Terms, term: TermId) -> Vec<TermId> {
    let unknown =
        |args: &[TermId]| Vec::from_iter(args.iter().copied().filter(|&arg| !terms.op(arg).is_literal()));
    match (terms.op(term), terms.args(term)) {
        (Op::Mul | Op::RealMul, factors) => unknown(factors).into_iter().skip(1).collect(),
        (Op::Div | Op::Mod | Op::Divide, [_, divisor]) => unknown(&[*divisor]),
        (Op::Repeat, [_, count]) => unknown(&[*count]),
        (Op::ToInt | Op::FromInt | Op::Join, _) => vec![term],
        (Op::ReplaceAll | Op::ReplaceReAll, [_, _, with]) => unknown(&[*with]),
        // A template may copy the whole subject for each match.
        (Op::Js(Js::Replace { expand: true } | Js::ReplaceN { expand: true }, _), &[subject, with, ..])
            if terms
                .as_word(with)
                .is_some_and(|word| word.iter().any(|&code| code == '$'.into() || code == '\\'.into())) =>
        {
            vec![subject]
        }
        (Op::Js(Js::Replace { .. } | Js::ReplaceN { .. }, _), [_, with, ..]) => unknown(&[*with]),
        _ => Vec::new(),
    }
}
