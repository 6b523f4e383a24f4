//! Finds the premises of each learned clause, by unit propagation over the clauses before it.
//!
//! Invariant: between clauses, the trail holds exactly the literals that follow without an assumption, and the
//! reason of each is a step whose clause is that literal alone.

use base::{Budget, Set, Stop};
use checker::store::Term;

use crate::proof::{Proof, Reason, StepId};

/// A dense index for a literal.
fn slot(literal: Term) -> usize {
    2 * literal.index() + usize::from(literal.is_negated())
}

struct Replay {
    /// Each clause with its two watched literals first.
    clauses: Vec<(StepId, Box<[Term]>)>,
    /// By literal: the clauses that watch it.
    watches: Vec<Vec<usize>>,
    /// By literal: its place on the trail, if it is true.
    places: Vec<Option<u32>>,
    trail: Vec<(Term, Option<StepId>)>,
    propagated: usize,
    work: usize,
}

/// The step with the empty clause, or `None` if the log does not lead there.
pub fn replay(proof: &mut Proof, log: &[StepId], budget: &Budget) -> Result<Option<StepId>, Stop> {
    let literals = 2 * proof.store.terms().len();
    let (watches, places) = (vec![Vec::new(); literals], vec![None; literals]);
    let mut replay =
        Replay { clauses: Vec::new(), watches, places, trail: Vec::new(), propagated: 0, work: 0 };
    for &step in log {
        budget.charge(4 + std::mem::take(&mut replay.work) / 4)?;
        if proof[step].clause.iter().any(|&literal| replay.is_true(literal)) {
            continue;
        }
        if matches!(proof[step].reason, Reason::Learned) {
            let Some(premises) = replay.premises(proof, step) else { return Ok(None) };
            proof.steps[step.index()].reason = Reason::Resolution(premises);
        }
        let known = replay.trail.len();
        let conflict = replay.attach(step, &proof[step].clause).or_else(|| replay.propagate());
        for place in known..replay.trail.len() {
            let (literal, reason) = replay.trail[place];
            replay.trail[place].1 = reason.and_then(|reason| replay.strengthen(proof, reason, Some(literal)));
        }
        if let Some(conflict) = conflict {
            return Ok(replay.strengthen(proof, conflict, None));
        }
    }
    Ok(None)
}

impl Replay {
    fn is_true(&self, literal: Term) -> bool {
        self.places[slot(literal)].is_some()
    }

    fn assign(&mut self, literal: Term, reason: Option<StepId>) {
        self.places[slot(literal)] = Some(self.trail.len() as u32);
        self.trail.push((literal, reason));
    }

    /// The step for `kept` alone, from one whose other literals are false.
    fn strengthen(&self, proof: &mut Proof, step: StepId, kept: Option<Term>) -> Option<StepId> {
        let others = proof[step].clause.iter().filter(|&&literal| Some(literal) != kept);
        let units = others.map(|&literal| self.trail[self.places[slot(!literal)]? as usize].1);
        let premises: Vec<StepId> = units.chain([Some(step)]).collect::<Option<_>>()?;
        if premises.len() == 1 { Some(step) } else { proof.step(kept, Reason::Resolution(premises)) }
    }

    /// Returns the step if all its literals are false.
    fn attach(&mut self, step: StepId, clause: &[Term]) -> Option<StepId> {
        let open: Box<[Term]> = clause.iter().copied().filter(|&literal| !self.is_true(!literal)).collect();
        match *open {
            [] => return Some(step),
            [only] => self.assign(only, Some(step)),
            [first, second, ..] => {
                [first, second]
                    .into_iter()
                    .for_each(|watch| self.watches[slot(watch)].push(self.clauses.len()));
                self.clauses.push((step, open));
            }
        }
        None
    }

    /// Returns a step whose literals are all false.
    fn propagate(&mut self) -> Option<StepId> {
        while let Some(&(literal, _)) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let mut at = 0;
            while let Some(&index) = self.watches[slot(!literal)].get(at) {
                self.work += 1;
                let (step, clause) = &mut self.clauses[index];
                if clause[0] == !literal {
                    clause.swap(0, 1);
                }
                let (step, other, places) = (*step, clause[0], &self.places);
                at += 1;
                if places[slot(other)].is_some() {
                    continue;
                }
                if let Some(open) = (2..clause.len()).find(|&next| places[slot(!clause[next])].is_none()) {
                    clause.swap(1, open);
                    self.watches[slot(clause[1])].push(index);
                    at -= 1;
                    self.watches[slot(!literal)].swap_remove(at);
                } else if self.is_true(!other) {
                    return Some(step);
                } else {
                    self.assign(other, Some(step));
                }
            }
        }
        None
    }

    /// The steps that lead to a conflict once the literals of `step` are false, in the order of their use.
    fn premises(&mut self, proof: &Proof, step: StepId) -> Option<Vec<StepId>> {
        let (known, clause) = (self.trail.len(), &proof[step].clause);
        for &literal in clause {
            if !self.is_true(!literal) {
                self.assign(!literal, None);
            }
        }
        let conflict = self.propagate();
        let (mut pending, mut seen) = (Vec::from_iter(conflict), Set::from_iter(clause.iter().copied()));
        let mut used = Vec::new();
        while let Some(premise) = pending.pop() {
            for &literal in proof[premise].clause.iter().filter(|&&literal| seen.insert(literal)) {
                if let Some(place) = self.places[slot(!literal)]
                    && let Some(reason) = self.trail[place as usize].1
                {
                    used.push((place, reason));
                    pending.push(reason);
                }
            }
        }
        for (literal, _) in self.trail.drain(known..) {
            self.places[slot(literal)] = None;
        }
        self.propagated = known;
        used.sort_unstable();
        Some(used.into_iter().map(|(_, reason)| reason).chain([conflict?]).collect())
    }
}
