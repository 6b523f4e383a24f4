//! The two inferences that are no axioms.

use base::{Int, Set};

use crate::store::{Form, Store, Term};

/// Whether `clause` follows by resolution. With all its literals false, each premise in turn must leave one literal
/// open, which is then true, and the last must leave none.
pub fn resolves<'a>(clause: &[Term], premises: impl ExactSizeIterator<Item = &'a [Term]>) -> bool {
    let (mut falsified, count) = (Set::from_iter(clause.iter().copied()), premises.len());
    for (number, premise) in (1..).zip(premises) {
        let mut open = premise.iter().filter(|literal| !falsified.contains(literal));
        match (open.next().copied(), open.next()) {
            (None, _) => return number == count,
            (Some(only), None) if falsified.insert(!only) => {}
            _ => return false,
        }
    }
    false
}

/// Whether these positive multiples of the negated inequalities add up to a false one (Farkas' lemma).
pub fn is_linear(store: &Store, literals: &[(Term, Int)]) -> bool {
    let (mut summands, mut constant, mut is_strict) = (Vec::new(), Int::ZERO, false);
    for (literal, factor) in literals {
        let Some((form, strict)) = store.inequality(!*literal).filter(|_| factor.is_positive()) else {
            return false;
        };
        let scaled = form.scaled(factor);
        summands.extend(scaled.summands);
        constant += scaled.constant;
        is_strict |= strict;
    }
    let total = Form::new(summands.into(), constant);
    total.as_constant().is_some_and(|excess| excess.is_positive() || (is_strict && excess.is_zero()))
}
