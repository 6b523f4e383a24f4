//! The search loop: integrate, propagate, learn, decide.
//!
//! A clause that is added in mid-search may imply a literal at a level far below the current one. Going back
//! there would make resuming cost as much as starting, so the literal is assigned at the current level and
//! the clause is kept in `late`. Invariant: after each backtrack, the late clauses that are still unit imply
//! their literals again, so propagation misses nothing.

use std::cmp::Reverse;
use std::collections::VecDeque;

use base::{Budget, Lit, Stop, Var};

use crate::agenda::Agenda;
use crate::analysis::{Analysis, Graph};
use crate::clauses::{ClauseId, Clauses};
use crate::order::Order;
use crate::schedule::Schedule;
use crate::trail::{Reason, Trail};
use crate::{Outcome, Theory};

/// A backjump over more levels than this mostly undoes unrelated work, so only one level is undone.
const LONGEST_JUMP: usize = 100;
/// Visits of watches and literals that make up one tick.
const WORK_PER_TICK: usize = 3;
/// Satisfied clauses are dropped once the search has done this many times the work that dropping takes.
const COLLECTION_SHARE: usize = 8;

/// A restart waits for this much work for each literal on the trail, so that rebuilding it never dominates.
const RESTART_SHARE: usize = 16;

/// What one round of propagation came to.
enum Step {
    /// The literals in `Sat::scratch` are true and contradictory.
    Conflict,
    Progress,
    Fixpoint,
}

/// A SAT solver that is resumed rather than restarted.
#[derive(Default)]
pub struct Sat {
    trail: Trail,
    clauses: Clauses,
    order: Order,
    agenda: Agenda,
    analysis: Analysis,
    schedule: Schedule,
    /// The clauses that are yet to be integrated: their literals, and their lengths.
    queued: VecDeque<Lit>,
    queued_lengths: VecDeque<usize>,
    /// Clauses that became unit below the level that is stored with each, in the order of those levels.
    late: Vec<(ClauseId, usize)>,
    assumptions: Vec<Lit>,
    /// How much of the trail the theory has seen.
    reported: usize,
    implied: Vec<Lit>,
    scratch: Vec<Lit>,
    refuted: bool,
    /// Work that has not been charged yet.
    work: usize,
    work_since_restart: usize,
    work_since_collection: usize,
    facts_at_collection: usize,
    decisions: u64,
    theory_conflicts: u64,
    theory_implications: u64,
}

impl Sat {
    pub fn new_var(&mut self) -> Var {
        self.clauses.new_var();
        self.order.new_var();
        self.agenda.new_var();
        self.analysis.new_var();
        self.trail.new_var()
    }

    /// Has the theory told of each assignment to `var` from now on.
    pub fn mark_theory(&mut self, var: Var) {
        self.order.hints[var.index()].theory = true;
    }

    /// Demands a value for `var` before the outcome is `Justified`.
    pub fn always_decide(&mut self, var: Var) {
        self.order.require(var);
    }

    /// Tries `lit` first among an obligation's options, and gives its variable this phase in decisions.
    pub fn prefer(&mut self, lit: Lit) {
        self.order.hints[lit.var().index()].preferred = Some(lit.is_positive());
    }

    /// Adds a permanent clause, which takes effect in the next `solve`.
    pub fn add_clause(&mut self, lits: &[Lit]) {
        self.queued.extend(lits);
        self.queued_lengths.push_back(lits.len());
    }

    /// Once all `guards` are needed, one of `options` must be true and needed. The clauses must imply that
    /// one is true whenever the guards are.
    pub fn add_obligation(&mut self, guards: &[Lit], options: &[Lit]) {
        self.agenda.add(guards, options);
    }

    /// The true literals that justify the formula, in the order in which they became needed.
    pub fn needed(&self) -> &[Lit] {
        self.agenda.needed()
    }

    pub fn is_needed(&self, lit: Lit) -> bool {
        self.agenda.is_needed(lit)
    }

    pub fn value(&self, lit: Lit) -> Option<bool> {
        self.trail.value(lit)
    }

    /// Whether `lit` is known to hold without any decision or assumption.
    pub fn is_fixed(&self, lit: Lit) -> bool {
        self.trail.is_fixed(lit)
    }

    pub fn statistics(&self) -> Vec<(&'static str, u64)> {
        vec![
            ("sat.variables", self.order.hints.len() as u64),
            ("sat.decisions", self.decisions),
            ("sat.conflicts", self.schedule.conflicts),
            ("sat.restarts", self.schedule.restarts),
            ("sat.reductions", self.schedule.reductions),
            ("sat.theory-conflicts", self.theory_conflicts),
            ("sat.theory-implications", self.theory_implications),
        ]
    }

    pub fn backtrack_to_root(&mut self, theory: &mut impl Theory) {
        self.backtrack(0, theory);
    }

    /// Searches on from the current trail, as far as it agrees with `assumptions`.
    pub fn solve(
        &mut self,
        theory: &mut impl Theory,
        assumptions: &[Lit],
        budget: &Budget,
    ) -> Result<Outcome, Stop> {
        if self.assumptions != assumptions {
            let common = self.assumptions.iter().zip(assumptions).take_while(|(old, new)| old == new).count();
            self.backtrack(common, theory);
            self.assumptions = assumptions.to_vec();
        }
        let outcome = loop {
            if self.refuted {
                break Outcome::Unsat(Vec::new());
            }
            self.work_since_collection = self.work_since_collection.saturating_add(self.work);
            self.work_since_restart = self.work_since_restart.saturating_add(self.work);
            budget.charge(1 + std::mem::take(&mut self.work) / WORK_PER_TICK)?;
            match self.propagate(theory, budget)? {
                Step::Conflict => self.resolve_conflict(theory),
                Step::Progress => {}
                Step::Fixpoint if theory.wants_pause() => return Ok(Outcome::Paused),
                Step::Fixpoint if self.restart_or_collect(theory) => {}
                Step::Fixpoint => {
                    if let Some(outcome) = self.decide(theory) {
                        break outcome;
                    }
                }
            }
        };
        self.schedule.end_search();
        self.order.set_wide(false);
        Ok(outcome)
    }

    fn propagate(&mut self, theory: &mut impl Theory, budget: &Budget) -> Result<Step, Stop> {
        if let Some(length) = self.queued_lengths.pop_front() {
            return Ok(self.integrate(length, theory));
        }
        self.scratch.clear();
        if let Some(clause) = self.clauses.propagate(&mut self.trail, &mut self.work) {
            self.clauses.mark_used(clause);
            self.scratch.extend(self.clauses.lits(clause).iter().map(|&lit| !lit));
            return Ok(Step::Conflict);
        }
        for &lit in &self.trail.lits[self.reported..] {
            if self.order.hints[lit.var().index()].theory {
                theory.assign(lit);
            }
        }
        self.reported = self.trail.lits.len();
        if let Some(conflict) = theory.propagate(&mut self.implied, budget)? {
            debug_assert!(conflict.iter().all(|&lit| self.trail.is_true(lit)));
            self.theory_conflicts += 1;
            self.scratch = conflict;
            return Ok(Step::Conflict);
        }
        for lit in self.implied.drain(..) {
            match self.trail.value(lit) {
                Some(true) => {}
                Some(false) => {
                    self.theory_conflicts += 1;
                    theory.explain(lit, &mut self.scratch);
                    self.scratch.push(!lit);
                    return Ok(Step::Conflict);
                }
                None => {
                    self.theory_implications += 1;
                    self.trail.assign(lit, Reason::Theory);
                }
            }
        }
        Ok(if self.reported < self.trail.lits.len() { Step::Progress } else { Step::Fixpoint })
    }

    /// Takes the next queued clause into the database.
    fn integrate(&mut self, length: usize, theory: &mut impl Theory) -> Step {
        let (trail, lits) = (&self.trail, &mut self.scratch);
        self.work += length;
        lits.clear();
        lits.extend(self.queued.drain(..length).filter(|&lit| !trail.is_fixed(!lit)));
        lits.sort_unstable();
        lits.dedup();
        if lits.iter().any(|&lit| trail.is_fixed(lit)) || lits.windows(2).any(|pair| pair[0] == !pair[1]) {
            return Step::Progress;
        }
        // The best watches are true early, or else open, or else false late.
        lits.sort_by_key(|&lit| match trail.value(lit) {
            Some(true) => (0, trail.level_of(lit)),
            None => (1, 0),
            Some(false) => (2, usize::MAX - trail.level_of(lit)),
        });
        match lits[..] {
            [] => self.refuted = true,
            [first, second, ..]
                if trail.is_false(first) && trail.level_of(first) == trail.level_of(second) =>
            {
                self.clauses.attach(lits, 0);
                lits.iter_mut().for_each(|lit| *lit = !*lit);
                return Step::Conflict;
            }
            [_, second, ..] if !trail.is_false(second) => _ = self.clauses.attach(lits, 0),
            _ => self.assert_first(0, theory),
        }
        Step::Progress
    }

    fn resolve_conflict(&mut self, theory: &mut impl Theory) {
        let level = self.scratch.iter().map(|&lit| self.trail.level_of(lit)).max().unwrap_or(0);
        if level == 0 {
            self.refuted = true;
            return;
        }
        let mut graph =
            Graph { trail: &self.trail, clauses: &mut self.clauses, theory, work: &mut self.work };
        let glue = self.analysis.learn(&mut self.scratch, level, &mut graph, &mut self.order);
        theory.learn(&self.scratch);
        self.order.decay();
        self.schedule.record_conflict(glue);
        if let Some(latest) = (1..self.scratch.len()).max_by_key(|&at| self.trail.level_of(self.scratch[at]))
        {
            self.scratch.swap(1, latest);
        }
        self.assert_first(glue, theory);
    }

    /// Stores the clause in `scratch` and makes its first literal true. The others are false, the second
    /// latest of them, and if the first is false then it is later still.
    fn assert_first(&mut self, glue: usize, theory: &mut impl Theory) {
        let first = self.scratch[0];
        let unit_at = self.scratch.get(1).map_or(0, |&second| self.trail.level_of(second));
        // A late clause can make the literal false again, one level further down each time.
        while self.trail.is_false(first) && self.trail.level_of(first) > unit_at {
            let level = self.trail.level_of(first);
            self.backtrack(if level - unit_at > LONGEST_JUMP { level - 1 } else { unit_at }, theory);
        }
        if self.scratch.len() > 1 {
            let clause = self.clauses.attach(&self.scratch, glue);
            self.imply(clause, first, unit_at);
        } else if self.trail.is_false(first) {
            self.refuted = true;
        } else {
            self.trail.fix(first);
        }
    }

    /// Assigns the watch `lit` of a clause that is unit at level `unit_at`. If `lit` is false, it has yet to
    /// be propagated, which will find the conflict.
    fn imply(&mut self, clause: ClauseId, lit: Lit, unit_at: usize) {
        if self.trail.value(lit).is_none() {
            self.trail.assign(lit, Reason::Clause(clause));
        }
        if unit_at < self.trail.level() {
            self.late.push((clause, self.trail.level()));
        }
    }

    fn backtrack(&mut self, level: usize, theory: &mut impl Theory) {
        if level >= self.trail.level() {
            return;
        }
        self.trail.backtrack(level, |lit| self.order.unassign(lit));
        self.reported = self.reported.min(self.trail.propagated);
        self.implied.clear();
        self.agenda.backtrack(level);
        theory.backtrack(level);

        let undone = self.late.partition_point(|&(_, at)| at <= level);
        let mut units = Vec::new();
        for (clause, _) in self.late.drain(undone..) {
            let lits = self.clauses.lits(clause);
            self.work += lits.len();
            let (open, other) = if self.trail.is_false(lits[0]) { (1, 0) } else { (0, 1) };
            if self.trail.is_false(lits[other]) && lits[2..].iter().all(|&lit| self.trail.is_false(lit)) {
                units.push((clause, lits[open], self.trail.level_of(lits[other])));
            }
        }
        for (clause, lit, unit_at) in units {
            self.imply(clause, lit, unit_at);
        }
    }

    /// Does the upkeep that is due at a fixpoint, and tells whether it changed the trail.
    fn restart_or_collect(&mut self, theory: &mut impl Theory) -> bool {
        let level = self.trail.level();
        let reduce = self.schedule.reduction_is_due();
        if level == 0 {
            let new_facts = self.trail.lits.len() > self.facts_at_collection;
            if reduce || (new_facts && self.work_since_collection > COLLECTION_SHARE * self.clauses.size()) {
                self.work += self.clauses.size();
                self.clauses.collect(&self.trail, reduce);
                (self.facts_at_collection, self.work_since_collection) = (self.trail.lits.len(), 0);
            }
            if reduce {
                self.schedule.record_reduction();
            }
        } else if self.work_since_restart > RESTART_SHARE * self.trail.lits.len()
            && (reduce || self.schedule.take_restart())
        {
            self.work_since_restart = 0;
            self.backtrack(if reduce { 0 } else { self.assumptions.len() }, theory);
            self.order.set_wide(self.schedule.by_activity());
        }
        self.trail.level() < level
    }

    /// Opens the next level, unless the search is over.
    fn decide(&mut self, theory: &mut impl Theory) -> Option<Outcome> {
        if let Some(&assumption) = self.assumptions.get(self.trail.level()) {
            if self.trail.is_false(assumption) {
                let (trail, clauses, work) = (&self.trail, &mut self.clauses, &mut self.work);
                let mut graph = Graph { trail, clauses, theory, work };
                return Some(Outcome::Unsat(self.analysis.failed_assumptions(assumption, &mut graph)));
            }
            self.agenda.expand(&self.trail, &mut self.work);
            self.push_level(assumption, theory);
            self.agenda.need(assumption);
            return None;
        }
        let mut decision = if self.schedule.by_activity() { self.most_active(theory) } else { None };
        if decision.is_none() {
            let order = &self.order;
            let is_preferred = |lit: Lit| order.hints[lit.var().index()].preferred == Some(lit.is_positive());
            if let Some((guards, options)) = self.agenda.next_open(&self.trail, is_preferred, &mut self.work)
            {
                decision = best_option(options, &self.trail, order, theory);
                if decision.is_none() {
                    // The clauses imply this one, though propagation did not show it.
                    let clause: Vec<Lit> = guards.iter().map(|&lit| !lit).chain(options.to_vec()).collect();
                    self.add_clause(&clause);
                    return None;
                }
            }
        }
        let Some(lit) = decision.or_else(|| self.most_active(theory)) else {
            return Some(Outcome::Justified);
        };
        self.decisions += 1;
        self.push_level(lit, theory);
        None
    }

    fn most_active(&mut self, theory: &mut impl Theory) -> Option<Lit> {
        let var = self.order.pop(|var| self.trail.value(Lit::new(var, true)).is_none())?;
        let hints = self.order.hints[var.index()];
        let phase = hints.preferred.or_else(|| if hints.theory { theory.phase(var) } else { None });
        Some(Lit::new(var, phase.or(hints.saved).unwrap_or(false)))
    }

    fn push_level(&mut self, lit: Lit, theory: &mut impl Theory) {
        self.trail.push_level();
        self.agenda.push_level();
        theory.push_level();
        if !self.trail.is_true(lit) {
            self.trail.assign(lit, Reason::None);
        }
    }
}

/// The unassigned option to decide: by preference, the theory's model, saved phase, activity and place.
fn best_option(options: &[Lit], trail: &Trail, order: &Order, theory: &mut impl Theory) -> Option<Lit> {
    options.iter().copied().filter(|&lit| trail.value(lit).is_none()).min_by_key(|&lit| {
        let hints = order.hints[lit.var().index()];
        let rank =
            |phase: Option<bool>| phase.map_or(1, |phase| if phase == lit.is_positive() { 0 } else { 2 });
        let modelled = if hints.theory { theory.phase(lit.var()) } else { None };
        // Activities are never negative, so their bits are in the same order as their values.
        (
            rank(hints.preferred),
            rank(modelled),
            rank(hints.saved),
            Reverse(order.activity(lit.var()).to_bits()),
        )
    })
}
