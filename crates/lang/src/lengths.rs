//! The exact set of lengths of a language: by arithmetic on its structure, and else from its automaton.

use base::{Budget, Int, Stop};

use crate::length_algebra::PROGRESSION_TICKS;
use crate::paths::{Layers, Walk};
use crate::regex::Node;
use crate::structure::defer;
use crate::turns::take_turns;
use crate::{Languages, LengthSet, Regex};

/// How many lengths are tried one by one.
const MOST_PROBES: i64 = 64;

/// The automaton for one direction can be exponentially smaller than that for the other, and probes build
/// only the part of it that they walk.
#[derive(Clone, Copy)]
enum Method {
    Forwards,
    Backwards,
    Probes,
}

impl Languages {
    pub fn lengths(&mut self, r: Regex, budget: &Budget) -> Result<LengthSet, Stop> {
        let mut stack = vec![r];
        while let Some(top) = stack.pop() {
            budget.charge(PROGRESSION_TICKS)?;
            if !self.length_sets.contains_key(&top)
                && let Some(set) = self.measure(top, &mut stack, budget)?
            {
                self.length_sets.insert(top, set);
            }
        }
        Ok(self.length_sets[&r].clone())
    }

    /// The lengths of `r`, or `None` after deferring it to its operands.
    fn measure(
        &mut self,
        r: Regex,
        stack: &mut Vec<Regex>,
        budget: &Budget,
    ) -> Result<Option<LengthSet>, Stop> {
        let facts = self.facts(r);
        if facts.plain && facts.max.as_ref().is_some_and(|max| *max <= facts.min) {
            return Ok(Some(LengthSet::interval(facts.min.clone(), facts.max.clone())));
        }
        let known = &self.length_sets;
        Ok(Some(match self.node(r) {
            Node::Concat(..) | Node::Union(_) | Node::Loop(..)
                if defer(stack, r, self.operands(r).into_iter().filter(|r| !known.contains_key(r))) =>
            {
                return Ok(None);
            }
            Node::Concat(a, b) => known[a].plus(&known[b], budget)?,
            Node::Union(members) => {
                members.iter().flat_map(|member| known[member].progressions()).cloned().collect()
            }
            Node::Loop(body, lo, hi) => known[body].times(lo, hi.as_ref(), budget)?,
            _ => self.lengths_by_windows(r, budget)?,
        }))
    }

    fn lengths_by_windows(&mut self, r: Regex, budget: &Budget) -> Result<LengthSet, Stop> {
        let mut found = Vec::new();
        let mut next = Some(Int::ZERO);
        while let Some(from) = next {
            let (relaxed, until) = self.at_length(r, &from);
            let set = if self.facts(relaxed).plain {
                self.lengths(relaxed, budget)?
            } else {
                take_turns(&[Method::Forwards, Method::Probes, Method::Backwards], budget, |method| {
                    let start = match method {
                        Method::Forwards => relaxed,
                        Method::Backwards => self.reverse_within(relaxed, budget)?,
                        Method::Probes => return self.probe(relaxed, &from, until.as_ref(), budget),
                    };
                    let layers =
                        Layers::explore(self, start, until.as_ref().and_then(Int::to_usize), budget)?;
                    Ok(layers.lengths(&layers.accepting_depths(self)))
                })?
            };
            found.extend(set.progressions().iter().filter_map(|part| part.within(&from, until.as_ref())));
            next = until.map(|until| until + 1);
        }
        Ok(found.into_iter().collect())
    }

    /// The lengths of `r` from `from` to `until`, by looking for a word of each in turn. A word that passes
    /// a state with an edge to itself settles all the longer ones. Refuses if that does not happen soon.
    fn probe(
        &mut self,
        r: Regex,
        from: &Int,
        until: Option<&Int>,
        budget: &Budget,
    ) -> Result<LengthSet, Stop> {
        if self.search(r, crate::witness::Method::Forwards, budget)?.is_none() {
            return Ok(LengthSet::default());
        }
        let (min, max) = self.length_bounds(r);
        let (first, last) = (min.max(from.clone()), max.into_iter().chain(until.cloned()).min());
        let mut found = LengthSet::default();
        for length in (0..MOST_PROBES).map(|index| &first + index) {
            if last.as_ref().is_some_and(|last| length > *last) {
                return Ok(found);
            }
            let mut walk = Walk::new(r, length.to_usize().ok_or(Stop::Effort)?);
            if walk.next_end(self, &[], budget)?.is_some() {
                if walk.can_linger() {
                    return Ok(found.union(&LengthSet::interval(length, None)));
                }
                found = found.union(&LengthSet::single(length));
            }
        }
        Err(Stop::Effort)
    }
}
