//! The lengths that a language lacks.

use base::Map;
use checker::store::{Exhausted, Store, Term};

/// Lengths `least + k·period`, for `k` up to `most`.
pub struct Gap {
    pub least: u64,
    pub most: Option<u64>,
    pub period: u64,
}

/// Which lengths a language has. From `start` on they repeat.
pub struct Lengths {
    has: Vec<bool>,
    start: usize,
}

impl Lengths {
    /// Follows the set of states that each length reaches, until a set recurs.
    pub fn of(store: &mut Store, language: Term) -> Result<Self, Exhausted> {
        let (mut states, mut seen, mut has) = (vec![language], Map::default(), Vec::new());
        loop {
            if let Some(start) = seen.insert(states.clone(), has.len()) {
                return Ok(Self { has, start });
            }
            has.push(states.iter().any(|&state| store.nullable(state) == Some(true)));
            let mut next = Vec::new();
            for state in states {
                next.extend(store.edges(state)?.iter().map(|edge| edge.target));
            }
            store.charge(4 + next.len() / 2)?;
            next.sort_unstable();
            next.dedup();
            states = next;
        }
    }

    fn period(&self) -> u64 {
        (self.has.len() - self.start) as u64
    }

    fn contains(&self, length: u64) -> bool {
        let start = self.start as u64;
        self.has[if length < start { length } else { start + (length - start) % self.period() } as usize]
    }

    /// A wide set of missing lengths around `length`, if that is missing.
    pub fn gap(&self, length: u64) -> Option<Gap> {
        if self.contains(length) {
            return None;
        }
        let (start, period, end) = (self.start as u64, self.period(), self.has.len() as u64);
        if length >= start && self.has[self.start..].contains(&true) {
            return Some(Gap { least: start + (length - start) % period, most: None, period });
        }
        let least =
            (0..length.min(end)).rev().find(|&below| self.contains(below)).map_or(0, |below| below + 1);
        let most = (length..end).find(|&above| self.contains(above)).map(|above| above - 1 - least);
        Some(Gap { least, most, period: 1 })
    }
}
