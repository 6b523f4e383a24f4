//! Everything that can be concluded about a system without splitting cases.
//!
//! No rule loses a solution, or makes one larger in the order that `graph` relies on.

mod absence;
mod affix;
mod commute;
mod cut;
mod letters;
mod trim;

use base::{Budget, Stop};

use self::cut::{Ruler, split_off};
use self::letters::{alphabet, count_letters};
use self::trim::trim;
use crate::Constraint;
use crate::integer::{Bounds, is_refuted, project};
use crate::system::{Change, Sides, Step, System, Tables};
use crate::word::Token;

/// A power with a known exponent is spelled out if it has at most this many characters.
const LONGEST_SPELLED: usize = 64;

pub(crate) enum Status {
    Refuted,
    /// No equation is left.
    Solved,
    /// The bounds are those of the system's lengths.
    Open(Bounds),
}

#[derive(PartialEq)]
enum Progress {
    Refuted,
    Changed,
    Stuck,
}

pub(crate) struct Simplifier<'a> {
    pub(crate) system: &'a mut System,
    pub(crate) log: &'a mut Vec<Change>,
    pub(crate) tables: &'a mut Tables,
    pub(crate) budget: &'a Budget,
}

impl Simplifier<'_> {
    pub(crate) fn apply(&mut self, step: Step) -> Result<(), Stop> {
        self.system.apply(step, self.log, &self.tables.roots, self.budget)
    }

    pub(crate) fn simplify(&mut self) -> Result<Status, Stop> {
        loop {
            self.budget.charge(4 * self.system.weight())?;
            if !self.trim_equations()? || !self.trim_disequations()? {
                return Ok(Status::Refuted);
            }
            if self.solve_unary()? || self.solve_variable()? || self.cut_runs()? || self.commute()? {
                continue;
            }
            if self.system.shows_absent(&mut self.tables.roots, self.budget)? {
                return Ok(Status::Refuted);
            }
            if !self.tables.automata.simplify(self.system, self.budget)? || !self.project()? {
                return Ok(Status::Refuted);
            }
            let mut rows = self.system.length_constraints(&self.tables.roots);
            self.tables.automata.add_least_lengths(self.system, &mut rows, self.budget)?;
            let Some(bounds) = Bounds::of(&rows, self.budget)? else { return Ok(Status::Refuted) };
            if self.fix_unknowns(&bounds)? || self.cut_by_lengths(&bounds)? {
                continue;
            }
            if self.shorten_affix(&bounds)? || self.join_equations(&bounds)? {
                continue;
            }
            match count_letters(&mut self.system.equations, &self.tables.roots, self.budget)? {
                Progress::Refuted => return Ok(Status::Refuted),
                Progress::Changed => continue,
                Progress::Stuck => {}
            }
            // Equations alone rarely hide a conflict that the bounds miss.
            if !self.system.constraints.is_empty() && is_refuted(&rows, self.budget)? {
                return Ok(Status::Refuted);
            }
            let is_solved = self.system.equations.is_empty() && self.system.memberships.is_empty();
            return Ok(if is_solved && self.system.power_disequation(&self.tables.roots).is_none() {
                Status::Solved
            } else {
                Status::Open(bounds)
            });
        }
    }

    fn trim_equations(&mut self) -> Result<bool, Stop> {
        for sides in &mut self.system.equations {
            if !trim(sides, &mut self.tables.roots, self.budget)? {
                return Ok(false);
            }
        }
        self.system.equations.retain(|[left, right]| !left.is_empty() || !right.is_empty());
        sort(&mut self.system.equations);
        Ok(true)
    }

    fn trim_disequations(&mut self) -> Result<bool, Stop> {
        for mut sides in std::mem::take(&mut self.system.disequations) {
            if !trim(&mut sides, &mut self.tables.roots, self.budget)? {
                continue;
            }
            match &sides {
                [left, right] if left.is_empty() || right.is_empty() => {
                    let length = self.tables.roots.length(if left.is_empty() { right } else { left });
                    self.apply(Step::Require(Constraint::at_least_zero(length - 1)))?;
                }
                _ => self.system.disequations.push(sides),
            }
        }
        sort(&mut self.system.disequations);
        Ok(!self.system.disequations.iter().any(|sides| self.system.equations.contains(sides)))
    }

    /// Equations that spell only one letter hold wherever their lengths do: fill everything with it.
    fn solve_unary(&mut self) -> Result<bool, Stop> {
        let System { equations, disequations, absences, memberships, .. } = &*self.system;
        let is_alone =
            !equations.is_empty() && disequations.is_empty() && absences.is_empty() && memberships.is_empty();
        if !is_alone || alphabet(equations, &self.tables.roots).len() > 1 {
            return Ok(false);
        }
        for sides in std::mem::take(&mut self.system.equations) {
            self.require_equal_lengths(&sides)?;
        }
        Ok(true)
    }

    fn require_equal_lengths(&mut self, [left, right]: &Sides) -> Result<(), Stop> {
        let roots = &self.tables.roots;
        self.apply(Step::Require(Constraint::zero(roots.length(left) - roots.length(right))))
    }

    /// Substitutes the shortest `x = u` in which `u` does not mention `x`.
    fn solve_variable(&mut self) -> Result<bool, Stop> {
        let found = self.system.equations.iter().enumerate().find_map(|(at, [left, right])| {
            [(left, right), (right, left)].into_iter().find_map(|(side, value)| match side[..] {
                [Token::Var(variable)] if !value.contains(&side[0]) => Some((at, variable, value.clone())),
                _ => None,
            })
        });
        let Some((at, variable, value)) = found else { return Ok(false) };
        self.system.equations.remove(at);
        self.apply(Step::Assign(variable, value))?;
        Ok(true)
    }

    /// Where both sides visibly stop repeating a root, they stop at the same place.
    fn cut_runs(&mut self) -> Result<bool, Stop> {
        let mut changed = false;
        for at in 0..self.system.equations.len() {
            let sides = &mut self.system.equations[at];
            let Some(root) = sides.iter().find_map(|word| word.first()?.root()) else { continue };
            let runs = [0, 1].map(|side| self.tables.roots.run(&sides[side], root));
            if runs.iter().all(|run| run.is_closed) {
                let rest = split_off(sides, runs.map(|run| run.end()));
                let repeating = std::mem::replace(sides, rest);
                self.require_equal_lengths(&repeating)?;
                changed = true;
            }
        }
        Ok(changed)
    }

    fn commute(&mut self) -> Result<bool, Stop> {
        let Some(sides) = self.system.expose_commutation() else {
            return self.system.sort_commuting(self.budget);
        };
        self.require_equal_lengths(&sides)?;
        Ok(true)
    }

    fn project(&mut self) -> Result<bool, Stop> {
        if self.system.constraints.is_empty() {
            return Ok(true);
        }
        let live = self.system.live();
        project(&mut self.system.constraints, &live, self.budget)
    }

    /// Erases the variables that must be empty, and spells out the short powers of known exponent.
    fn fix_unknowns(&mut self, bounds: &Bounds) -> Result<bool, Stop> {
        let mut fixed = Vec::new();
        for &token in self.system.words().flatten() {
            let Some(unknown) = token.unknown() else { continue };
            let (least, most) = bounds.range(unknown).into_inner();
            let is_short = |root| most <= LONGEST_SPELLED / self.tables.roots.chars(root).len();
            if least == most && token.root().map_or(most == 0, is_short) {
                fixed.push((unknown, token.root().map(|_| most)));
            }
        }
        fixed.sort_unstable();
        fixed.dedup();
        for &(unknown, copies) in &fixed {
            self.apply(
                copies.map_or(Step::Assign(unknown, Vec::new()), |copies| Step::Fix(unknown, copies)),
            )?;
        }
        Ok(!fixed.is_empty())
    }

    fn cut_by_lengths(&mut self, bounds: &Bounds) -> Result<bool, Stop> {
        self.budget.charge(4 * self.system.weight())?;
        let ruler = Ruler::new(&bounds.equalities, &self.tables.roots);
        let equations = self.system.equations.iter_mut();
        let rests: Vec<_> =
            equations.filter_map(|sides| ruler.find_cut(sides).map(|cut| split_off(sides, cut))).collect();
        let changed = !rests.is_empty();
        self.system.equations.extend(rests);
        Ok(changed)
    }
}

/// Puts short pairs first, and drops repeated ones.
fn sort(pairs: &mut Vec<Sides>) {
    pairs.iter_mut().for_each(|sides| sides.sort_unstable());
    let size = |sides: &Sides| sides[0].len() + sides[1].len();
    pairs.sort_unstable_by(|a, b| size(a).cmp(&size(b)).then_with(|| a.cmp(b)));
    pairs.dedup();
}
