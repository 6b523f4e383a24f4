//! Conversions and products whose values are wrong.

use base::MAX_CHAR;
use checker::axioms::Axiom;
use checker::store::Fun;

use super::layout::Layout;
use crate::candidate::Round;

/// The longest numeral that is spelled digit by digit.
const MOST_DIGITS: usize = 64;

/// Instantiates a conversion that succeeds at the first character that is no digit.
pub fn digits(round: &mut Round, layout: &Layout) {
    for value in round.with(|fun| *fun == Fun::ToInt) {
        let s = round.store().args(value)[0];
        let is_other =
            |&letter: &u32| letter <= MAX_CHAR && !(u32::from('0')..=u32::from('9')).contains(&letter);
        if !round.integer(value).is_negative()
            && let Some(at) = layout.letters(s).and_then(|letters| letters.iter().position(is_other))
        {
            let index = layout.symbolic(round, s, at);
            let place = round.proof.store.sum(index);
            round.instantiate(Axiom::At, &[value, place], &[value]);
        }
    }
}

/// Spells each numeral at its length, and each product at the values of its factors.
pub fn values(round: &mut Round) {
    for term in round.with(|fun| matches!(fun, Fun::ToInt | Fun::FromInt | Fun::Product)) {
        let node = round.store().node(term);
        let places = match (&node.fun, &node.args[..]) {
            (Fun::ToInt, &[s]) if !round.integer(term).is_negative() => round
                .length(s)
                .to_usize()
                .filter(|&length| length <= MOST_DIGITS)
                .map_or(0..0, |length| 0..length + 1),
            (Fun::FromInt, &[number]) => {
                let digits = round.integer(number).to_string().len();
                digits..digits + 1
            }
            (Fun::Product, &[a, b]) if round.number(term) != &round.number(a) * &round.number(b) => {
                for factor in [a, b] {
                    let value = round.number(factor);
                    let value = round.proof.store.ratio(
                        base::Linear::constant(value.numerator().clone()),
                        value.denominator().clone(),
                    );
                    round.enforce(Axiom::At, &[term, factor, value], &[term]);
                }
                continue;
            }
            _ => continue,
        };
        for place in places {
            let place = round.proof.store.numeral(place);
            round.enforce(Axiom::At, &[term, place], &[term]);
        }
    }
}
