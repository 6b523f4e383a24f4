//! Equations that only say "is a prefix of" or "is a suffix of", as windows give them.
//!
//! In `u·p = v`, a variable `p` that no other word mentions stands for whatever is left of `v`.

use base::{Int, Map, Stop};

use super::Simplifier;
use super::cut::Ruler;
use crate::integer::Bounds;
use crate::system::Step;
use crate::word::{Token, Word};

/// Equations are compared in pairs only if there are at most this many.
const MOST_PAIRED: usize = 12;

impl Simplifier<'_> {
    /// Applies the first rule that shortens such an equation.
    pub(super) fn shorten_affix(&mut self, bounds: &Bounds) -> Result<bool, Stop> {
        self.budget.charge(2 * self.system.weight())?;
        let mut occurrences: Map<_, usize> = Map::default();
        for unknown in self.system.words().flatten().filter_map(|token| token.unknown()) {
            *occurrences.entry(unknown).or_default() += 1;
        }
        for at in 0..self.system.equations.len() {
            for (side, is_prefix) in [(0, true), (1, true), (0, false), (1, false)] {
                let sides = &self.system.equations[at];
                let end = if is_prefix { sides[side].last() } else { sides[side].first() };
                let Some(&rest @ Token::Var(length)) = end else { continue };
                if occurrences[&length] > 1 {
                    continue;
                }
                // A suffix is turned into a prefix and back. Powers are only compared and measured in between.
                let turned = |mut word: Word| {
                    if !is_prefix {
                        word.reverse();
                    }
                    word
                };
                let (mut affix, text) = (turned(sides[side].clone()), turned(sides[1 - side].clone()));
                affix.pop();
                let reach = self.reach(&affix, &text, bounds)?;
                if reach < text.len() {
                    self.apply(Step::Assign(length, turned([&[rest], &text[reach..]].concat())))?;
                    return Ok(true);
                }
                // `u·p = wᵏ·u` and `u·p = w·u` both say that `u` is a prefix of `w` repeated for ever.
                let Some(repeated) = text.strip_suffix(&affix[..]) else { continue };
                let repeats = |&n: &usize| {
                    repeated.len().is_multiple_of(n) && repeated[n..] == repeated[..repeated.len() - n]
                };
                if let Some(period) = (1..repeated.len()).find(repeats) {
                    let shorter = [[&affix[..], &[rest]].concat(), [&repeated[..period], &affix].concat()];
                    self.apply(Step::Assign(length, vec![rest; repeated.len() / period]))?;
                    self.apply(Step::Rewrite(at, shorter.map(turned)))?;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// How many tokens of `text` its prefix `affix` may touch.
    fn reach(&self, affix: &[Token], text: &[Token], bounds: &Bounds) -> Result<usize, Stop> {
        let roots = &self.tables.roots;
        let mut excess = roots.length(affix) - roots.length(text) - 1;
        for at in (0..text.len()).rev() {
            self.budget.charge(4 + 2 * excess.summands.len())?;
            excess.add_scaled(&roots.length(&text[at..=at]), &Int::ONE);
            if bounds.allows(excess.clone()) {
                return Ok(at + 1);
            }
        }
        Ok(0)
    }

    /// From `u = v` and `u = w`, puts `v = w` in the place of the second if that is no longer and can be cut.
    pub(super) fn join_equations(&mut self, bounds: &Bounds) -> Result<bool, Stop> {
        let equations = &mut self.system.equations;
        if !(2..=MOST_PAIRED).contains(&equations.len()) {
            return Ok(false);
        }
        self.budget.charge(equations.len() * equations.len())?;
        let places = || (0..equations.len()).flat_map(|at| [(at, 0), (at, 1)]);
        for ((first, i), (second, j)) in places().flat_map(|a| places().map(move |b| (a, b))) {
            let (shared, other) = (&equations[first][i], &equations[first][1 - i]);
            let has_power = || other.iter().any(|token| token.root().is_some());
            if first == second || *shared != equations[second][j] || other.len() > shared.len() || has_power()
            {
                continue;
            }
            let joined = [other.clone(), equations[second][1 - j].clone()];
            self.budget.charge(16 + joined[0].len() + joined[1].len())?;
            if Ruler::new(&bounds.equalities, &self.tables.roots).find_cut(&joined).is_some() {
                equations[second] = joined;
                return Ok(true);
            }
        }
        Ok(false)
    }
}
