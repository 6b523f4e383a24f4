//! Trades counters for bounds on the length.
//!
//! If `u`, `B` and `v` each have one length, then `u·B{lo,hi}·v` is `u·B*·v` within a window of lengths.
//! Between the edges of such windows, a Boolean combination of these terms needs no counter at all.

use base::{Budget, Int, Stop};

use crate::derivative::NODE_TICKS;
use crate::regex::Node;
use crate::{Languages, Regex};

/// How many nested operators are looked through.
const DEEPEST: usize = 12;
/// A loop with more rounds than this is worth a cut of the string.
const LONG_COUNT: i64 = 2048;

impl Languages {
    /// A language with fewer big loops, if possible, that has the same words as `r` within the length bounds
    /// of `r`. A caller that asserts those bounds itself spares the automata from counting.
    pub fn without_counters(&mut self, r: Regex) -> Regex {
        let (min, max) = self.length_bounds(r);
        let (relaxed, until) = self.at_length(r, &min);
        if until.is_none_or(|until| max.is_some_and(|max| max <= until)) { relaxed } else { r }
    }

    /// Cuts a concatenation beside a long loop with an exact count, so that one of the halves has one length.
    pub fn cut_at_counter(&mut self, r: Regex) -> Option<[Regex; 2]> {
        let factors = self.facts(r).counted.then(|| self.factors(r))??;
        let is_fixed = |factor: &&Regex| self.facts(**factor).fixed_length().is_some();
        let is_long = |factor: &Regex| matches!(self.node(*factor), Node::Loop(_, lo, _) if *lo > LONG_COUNT);
        let front = factors.iter().take_while(is_fixed).position(is_long).map(|at| at.max(1));
        let back =
            || Some(factors.len() - factors.iter().rev().take_while(is_fixed).position(is_long)?.max(1));
        let cut = front.or_else(back).filter(|_| factors.len() > 1)?;
        Some([&factors[..cut], &factors[cut..]].map(|half| self.concat_all(half)))
    }

    /// A language that has the same words as `r` from `length` up to the returned length, or without end.
    pub(crate) fn at_length(&mut self, r: Regex, length: &Int) -> (Regex, Option<Int>) {
        let mut until = None;
        (self.relax(r, length, &mut until, DEEPEST), until)
    }

    /// A superset of `r` without big loops, which are left to run any number of times.
    pub(crate) fn loosened(&mut self, r: Regex, budget: &Budget) -> Result<Regex, Stop> {
        self.loosen(r, DEEPEST, budget)
    }

    fn loosen(&mut self, r: Regex, depth: usize, budget: &Budget) -> Result<Regex, Stop> {
        budget.charge(NODE_TICKS)?;
        if !self.facts(r).counted {
            return Ok(r);
        }
        let depth = depth.checked_sub(1).ok_or(Stop::Effort)?;
        let mut operands = match self.node(r) {
            Node::Complement(_) => return Ok(Regex::ALL),
            Node::Concat(..) => self.spine(r),
            _ => self.operands(r),
        };
        for operand in &mut operands {
            *operand = self.loosen(*operand, depth, budget)?;
        }
        Ok(match self.node(r).clone() {
            Node::Concat(..) => self.concat_all(&operands),
            Node::Union(_) => self.union(&operands),
            Node::Inter(_) => self.inter(&operands),
            Node::Loop(body, lo, hi) if self.is_big_loop(body, &lo, hi.as_ref()) => {
                self.repeat(operands[0], lo.min(Int::ONE), None)
            }
            Node::Loop(_, lo, hi) => self.repeat(operands[0], lo, hi),
            _ => r,
        })
    }

    fn relax(&mut self, r: Regex, length: &Int, until: &mut Option<Int>, depth: usize) -> Regex {
        if !self.facts(r).counted {
            return r;
        }
        let mut end_at = |end: Option<Int>| *until = until.take().into_iter().chain(end).min();
        let (min, max) = self.length_bounds(r);
        if !self.facts(r).admits(length) {
            end_at((*length < min).then(|| min - 1));
            return Regex::NONE;
        }
        if depth == 0 || !matches!(self.node(r), Node::Union(_) | Node::Inter(_) | Node::Complement(_)) {
            return self.starred(r).inspect(|_| end_at(max)).unwrap_or(r);
        }
        let mut operands = self.operands(r);
        operands.iter_mut().for_each(|operand| *operand = self.relax(*operand, length, until, depth - 1));
        match self.node(r) {
            Node::Union(_) => self.union(&operands),
            Node::Inter(_) => self.inter(&operands),
            _ => self.complement(operands[0]),
        }
    }

    /// `u·B*·v` for `u·B{lo,hi}·v`.
    fn starred(&mut self, r: Regex) -> Option<Regex> {
        let mut factors = self.factors(r)?;
        // A factor of varying length has to be the loop. Failing that, it is the longest.
        let weight = |&index: &usize| {
            let facts = self.facts(factors[index]);
            (facts.fixed_length().is_none(), &facts.min)
        };
        let chosen = (0..factors.len()).max_by_key(weight)?;
        let Node::Loop(body, lo, hi) = self.node(factors[chosen]) else { return None };
        self.facts(*body).fixed_length().filter(|_| self.is_big_loop(*body, lo, hi.as_ref()))?;
        let others =
            || (0..factors.len()).filter(|&index| index != chosen).map(|index| self.facts(factors[index]));
        let fixed: Int = others().map(|facts| facts.fixed_length().cloned()).sum::<Option<Int>>()?;
        // A star lets the other counters start anywhere, which squares their cost.
        if others().any(|facts| facts.counted) && &fixed * &fixed > *hi.as_ref().unwrap_or(lo) {
            return None;
        }
        factors[chosen] = self.star(*body);
        Some(self.concat_all(&factors))
    }
}
