//! Shows that a long word matches by lining its repetitions up with the counted loops of the expression.
//!
//! `u·wⁿ·v` is in `P·B{lo,hi}·K` if `u ∈ P`, `w ∈ B`, `lo ≤ n ≤ hi` and `v ∈ K`. Where `B` is ambiguous, reading the
//! word would track every count that is possible so far, and this tracks none.

use base::{Budget, Rope, Shape, Stop};

use crate::regex::Node;
use crate::{Languages, Regex};

/// A rope with more parts than this is not taken apart.
const MOST_PARTS: usize = 1024;

impl Languages {
    /// If this is true, `word` is in `r`. Each big loop takes the first repetition that suits it.
    pub(crate) fn lines_up(&mut self, r: Regex, word: &Rope, budget: &Budget) -> Result<bool, Stop> {
        let Some((factors, parts)) = self.factors(r).zip(parts(word)) else { return Ok(false) };
        budget.charge(factors.len() + parts.len())?;
        let (mut next_factor, mut next_part) = (0, 0);
        for (index, &factor) in factors.iter().enumerate() {
            let Node::Loop(body, lo, hi) = self.node(factor).clone() else { continue };
            if lo.is_zero() || !self.is_big_loop(body, &lo, Some(&lo)) {
                continue;
            }
            for (place, part) in parts.iter().enumerate().skip(next_part) {
                budget.charge(1)?;
                if let Shape::Repeat(unit, count) = part.shape()
                    && lo <= *count
                    && hi.as_ref().is_none_or(|hi| count <= hi)
                    && self.spans(&[body], std::slice::from_ref(unit), budget)?
                    && self.spans(&factors[next_factor..index], &parts[next_part..place], budget)?
                {
                    (next_factor, next_part) = (index + 1, place + 1);
                    break;
                }
            }
        }
        Ok(next_part > 0 && self.spans(&factors[next_factor..], &parts[next_part..], budget)?)
    }

    fn spans(&mut self, factors: &[Regex], parts: &[Rope], budget: &Budget) -> Result<bool, Stop> {
        budget.charge(4 * factors.len() + parts.len())?;
        let r = self.concat_all(factors);
        let rest = self.after(r, &Rope::concat(parts.iter().cloned()), budget)?;
        Ok(self.nullable(rest))
    }
}

/// The leaves and the outermost repetitions, in order.
fn parts(word: &Rope) -> Option<Vec<Rope>> {
    let (mut pending, mut parts) = (vec![word], Vec::new());
    while let Some(rope) = pending.pop() {
        match rope.shape() {
            _ if parts.len() + pending.len() > MOST_PARTS => return None,
            Shape::Concat(inner) => pending.extend(inner.iter().rev()),
            _ => parts.push(rope.clone()),
        }
    }
    Some(parts)
}
