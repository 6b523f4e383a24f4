//! Moves the values that nothing pins, so that the arguments of a function differ.
//!
//! A move only changes where arithmetic starts from. It then repairs whatever bounds the move broke.

use base::{Int, Map, Set};
use normal::{Builder, Linear};
use term::Op;

use crate::encoder::Encoder;
use crate::functions::Spread;

impl Encoder {
    /// Gives each form the nearest value that is not taken. Returns by how much lengths grew.
    pub fn spread(&mut self, build: &mut Builder, Spread { forms, mut taken }: Spread) -> Int {
        // How far from each value the search for a free one has come, upwards and downwards.
        let (mut reaches, mut growth) = (Map::<(Int, i64), i64>::default(), Int::ZERO);
        for form in forms {
            let value = self.value(build, &form);
            let mut nearest = |direction: i64, taken: &Set<Int>| {
                let reach = reaches.entry((value.clone(), direction)).or_insert(direction);
                while taken.contains(&(&value + *reach)) {
                    *reach += direction;
                }
                Int::small(*reach)
            };
            for direction in [1, -1] {
                let change = nearest(direction, &taken);
                if let Some(longer) = self.shift(build, &form, &change) {
                    taken.insert(&value + change);
                    growth += longer;
                    break;
                }
            }
        }
        growth
    }

    /// Makes a length that is zero one. Returns by how much lengths grew.
    pub fn lengthen(&mut self, build: &mut Builder, length: &Linear) -> Int {
        self.value(build, length)
            .is_zero()
            .then(|| self.shift(build, length, &Int::ONE))
            .flatten()
            .unwrap_or_default()
    }

    fn value(&mut self, build: &mut Builder, form: &Linear) -> Int {
        form.value(|atom| {
            let unknown = self.unknown(build, atom);
            self.solvers.arith.value(unknown)
        })
    }

    /// Adds `change` to `form` through the last of its atoms that has room, and gives the growth of lengths.
    fn shift(&mut self, build: &mut Builder, form: &Linear, change: &Int) -> Option<Int> {
        form.summands.iter().rev().find_map(|(atom, factor)| {
            let (unknown, step) = (self.unknown(build, *atom), change.div_ceil(factor));
            let growth = if build.terms.op(*atom) == Op::Len { step.abs() } else { Int::ZERO };
            self.solvers.arith.shift(unknown, &step).then_some(growth)
        })
    }
}
