//! Variables that commute. `x·y = y·x` makes both powers of one unknown word, so their order is free.

use base::{Budget, Stop};

use crate::system::{Sides, System};
use crate::word::{Roots, Token};

/// The two variables of a pair of words that hold nothing else, the smaller first.
fn two_variables(sides: &Sides) -> Option<[Token; 2]> {
    let mut tokens = sides.iter().flatten().copied();
    let x = tokens.next()?;
    let y = tokens.find(|&token| token != x)?;
    let is_pair =
        matches!((x, y), (Token::Var(_), Token::Var(_))) && tokens.all(|token| token == x || token == y);
    is_pair.then_some([x.min(y), x.max(y)])
}

fn commutation([x, y]: [Token; 2]) -> Sides {
    [vec![x, y], vec![y, x]]
}

impl System {
    /// Any trimmed equation in two variables alone says that they commute, and that its sides are equally
    /// long (the defect theorem). Puts the commutation in the place of one, and returns the old sides.
    pub(super) fn expose_commutation(&mut self) -> Option<Sides> {
        self.equations.iter_mut().filter(|sides| sides.iter().all(|word| word.len() > 1)).find_map(|sides| {
            let plain = commutation(two_variables(sides)?);
            (*sides != plain).then(|| std::mem::replace(sides, plain))
        })
    }

    /// Sorts the stretches of commuting variables in the disequations. Returns whether any changed.
    pub(super) fn sort_commuting(&mut self, budget: &Budget) -> Result<bool, Stop> {
        let mut changed = false;
        for pair in self.equations.iter().filter_map(two_variables) {
            for word in self.disequations.iter_mut().flatten() {
                budget.charge(1 + word.len())?;
                for stretch in word.split_mut(|token| !pair.contains(token)) {
                    changed |= !stretch.is_sorted();
                    stretch.sort_unstable();
                }
            }
        }
        Ok(changed)
    }

    /// A disequation whose sides are powers of one word, and so differ only if their lengths do.
    pub(crate) fn power_disequation(&self, roots: &Roots) -> Option<usize> {
        self.disequations.iter().position(|sides| {
            let root = sides.iter().find_map(|word| word.first()?.root());
            root.is_some_and(|root| sides.iter().all(|word| roots.run(word, root).end() == word.len()))
                || two_variables(sides).is_some_and(|pair| self.equations.contains(&commutation(pair)))
        })
    }
}
