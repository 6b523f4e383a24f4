//! Conflict analysis: the first unique implication point, minimisation, and failed assumptions.
//!
//! Invariant: no variable is marked between calls. All literals here are true ones, until `learn` negates
//! them into a clause.

use base::Lit;

use crate::Theory;
use crate::clauses::Clauses;
use crate::order::Order;
use crate::trail::{Reason, Trail};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Clear,
    /// In the cut, or implied by it.
    Covered,
    NotImplied,
}

/// The implication graph, whose theory edges are asked for on demand.
pub struct Graph<'a, T> {
    pub trail: &'a Trail,
    pub clauses: &'a mut Clauses,
    pub theory: &'a mut T,
    pub work: &'a mut usize,
}

impl<T: Theory> Graph<'_, T> {
    fn antecedents(&mut self, lit: Lit, out: &mut Vec<Lit>) {
        let start = out.len();
        match self.trail.reason(lit) {
            Reason::None => {}
            Reason::Clause(clause) => {
                out.extend(
                    self.clauses.lits(clause).iter().filter(|&&other| other != lit).map(|&other| !other),
                );
            }
            Reason::Theory => self.theory.explain(lit, out),
        }
        debug_assert!(out[start..].iter().all(|&cause| self.trail.is_true(cause) && cause != lit));
        *self.work += 1 + out.len() - start;
    }
}

#[derive(Default)]
pub struct Analysis {
    marks: Vec<Mark>,
    marked: Vec<Lit>,
    /// Whether the cut has a literal of each level.
    in_cut: Vec<bool>,
    causes: Vec<Lit>,
    /// The literals whose antecedents are being explored, with where those start in `causes`.
    path: Vec<(Lit, usize)>,
}

impl Analysis {
    pub fn new_var(&mut self) {
        self.marks.push(Mark::Clear);
    }

    /// Turns contradictory true literals, of which the latest has `level`, into a clause whose first literal
    /// is its only one of that level. Returns the clause's glue: the number of its levels.
    pub fn learn(
        &mut self,
        lits: &mut Vec<Lit>,
        level: usize,
        graph: &mut Graph<impl Theory>,
        order: &mut Order,
    ) -> usize {
        let trail = graph.trail;
        self.causes.clear();
        self.causes.append(lits);
        let (mut open, mut place) = (0, trail.lits.len());
        let point = loop {
            while let Some(cause) = self.causes.pop() {
                if self.mark_of(cause) == Mark::Clear && trail.level_of(cause) > 0 {
                    self.mark(cause, Mark::Covered);
                    order.bump(cause.var());
                    if trail.level_of(cause) == level { open += 1 } else { lits.push(cause) }
                }
            }
            place -= 1;
            while self.mark_of(trail.lits[place]) == Mark::Clear {
                place -= 1;
            }
            let lit = trail.lits[place];
            open -= 1;
            if open == 0 {
                break lit;
            }
            if let Reason::Clause(clause) = trail.reason(lit) {
                graph.clauses.mark_used(clause);
            }
            graph.antecedents(lit, &mut self.causes);
        };

        if self.in_cut.len() < level {
            self.in_cut.resize(level, false);
        }
        for &lit in lits.iter() {
            self.in_cut[trail.level_of(lit)] = true;
        }
        let mut kept = 0;
        for index in 0..lits.len() {
            if !self.is_redundant(lits[index], graph) {
                lits.swap(kept, index);
                kept += 1;
            }
        }
        let mut glue = 1;
        for (index, &lit) in lits.iter().enumerate() {
            let first_of_level = std::mem::take(&mut self.in_cut[trail.level_of(lit)]);
            glue += usize::from(first_of_level && index < kept);
        }
        lits.truncate(kept);
        lits.insert(0, point);
        lits.iter_mut().for_each(|lit| *lit = !*lit);
        self.clear_marks();
        glue
    }

    /// The assumptions that make the assumption `failed` false, and itself. Every decision is an assumption.
    pub fn failed_assumptions(&mut self, failed: Lit, graph: &mut Graph<impl Theory>) -> Vec<Lit> {
        let mut core = vec![failed];
        let mut stack = vec![!failed];
        while let Some(lit) = stack.pop() {
            if self.mark_of(lit) == Mark::Clear && graph.trail.level_of(lit) > 0 {
                self.mark(lit, Mark::Covered);
                if graph.trail.reason(lit) == Reason::None {
                    core.push(lit);
                }
                graph.antecedents(lit, &mut stack);
            }
        }
        self.clear_marks();
        core
    }

    /// Whether the rest of the cut implies `lit`.
    fn is_redundant(&mut self, lit: Lit, graph: &mut Graph<impl Theory>) -> bool {
        let trail = graph.trail;
        if trail.reason(lit) == Reason::None {
            return false;
        }
        self.causes.clear();
        self.path.push((lit, 0));
        graph.antecedents(lit, &mut self.causes);
        while let Some(&(current, start)) = self.path.last() {
            if self.causes.len() == start {
                self.path.pop();
                self.mark(current, Mark::Covered);
            } else if let Some(cause) = self.causes.pop()
                && trail.level_of(cause) > 0
                && self.mark_of(cause) != Mark::Covered
            {
                if self.mark_of(cause) == Mark::NotImplied
                    || trail.reason(cause) == Reason::None
                    || !self.in_cut[trail.level_of(cause)]
                {
                    while let Some((inner, _)) = self.path.pop()
                        && inner != lit
                    {
                        self.mark(inner, Mark::NotImplied);
                    }
                    return false;
                }
                self.path.push((cause, self.causes.len()));
                graph.antecedents(cause, &mut self.causes);
            }
        }
        true
    }

    fn mark_of(&self, lit: Lit) -> Mark {
        self.marks[lit.var().index()]
    }

    fn mark(&mut self, lit: Lit, mark: Mark) {
        self.marks[lit.var().index()] = mark;
        self.marked.push(lit);
    }

    fn clear_marks(&mut self) {
        for lit in self.marked.drain(..) {
            self.marks[lit.var().index()] = Mark::Clear;
        }
    }
}
