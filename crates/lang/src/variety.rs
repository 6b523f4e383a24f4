//! Random choices among the words of a language, for models that differ from seed to seed.

use std::cell::RefCell;

use fastrand::Rng;

use crate::{CharSet, Languages, Transitions};

/// An edge with at least this many characters is this much likelier to be taken first than one with a single one.
const WIDEST_WEIGHT: u64 = 6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Variety(Option<RefCell<Rng>>);

impl Languages {
    /// With any seed but 0, the words of a given length are chosen at random from now on.
    pub fn set_seed(&mut self, seed: u64) {
        self.variety = Variety((seed != 0).then(|| Rng::with_seed(seed).into()));
    }

    /// A generator for another choice that the seed is to make.
    #[inline]
    pub fn random(&self) -> Option<Rng> {
        self.variety.0.as_ref().map(|rng| rng.borrow_mut().fork())
    }

    /// A character of `set`, which is not empty. It is printable ASCII if the set has any.
    pub(crate) fn character(&self, set: &CharSet) -> u32 {
        let Some(mut rng) = self.random() else { return set.best().1 };
        let preferred =
            [CharSet::range(0x20, 0x7E), CharSet::range(0, 0xD7FF)].map(|range| range.intersect(set));
        let Some(set) = preferred.iter().find(|set| !set.is_empty()) else { return set.best().1 };
        let index = rng.usize(..set.count() as usize);
        set.ranges().iter().flat_map(|&(low, high)| low..=high).nth(index).unwrap_or_else(|| set.best().1)
    }

    /// `edges` in the order in which a walk tries them.
    pub(crate) fn in_order(&self, edges: Transitions) -> Transitions {
        let Some(mut rng) = self.random() else { return edges };
        let mut shuffled = edges.to_vec();
        shuffled.sort_by_cached_key(|edge| u64::from(rng.u32(..)) / edge.0.count().clamp(1, WIDEST_WEIGHT));
        shuffled.into()
    }
}
