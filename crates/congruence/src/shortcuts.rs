//! Equations between the ends of two steps that conflicts keep taking.
//!
//! Resolution over the given equations alone needs exponentially many steps for a chain of *diamonds*, each
//! of which makes its ends equal in one of two ways. With a variable for each such equation, one conflict
//! stands for all the ways. This is the dynamic form of Ackermann's reduction, applied to transitivity.

use base::{Lit, Map, Var};

use crate::Node;

/// Two steps get a shortcut once this many conflicts have taken them.
const CONFLICTS_PER_SHORTCUT: u32 = 4;
/// A shorter path has too few ways to be worth one.
const SHORTEST_PATH: usize = 4;
/// One conflict asks for no more, so that the variables grow no faster than the learned clauses.
const MOST_WANTED: usize = 2;

#[derive(Default)]
pub struct Shortcuts {
    pub variables: Map<(Node, Node), Var>,
    counts: Map<(Node, Node), u32>,
    pub wanted: Vec<(Node, Node)>,
}

pub fn ordered(a: Node, b: Node) -> (Node, Node) {
    (a.min(b), a.max(b))
}

impl Shortcuts {
    /// Splits the path of a conflict into the true shortcuts along it, and the pairs that remain to explain.
    pub fn apply(
        &mut self,
        path: &[Node],
        is_true: impl Fn(Var) -> bool,
        because: &mut Vec<Lit>,
        pairs: &mut Vec<(Node, Node)>,
    ) {
        // Each node, and the shortcut that leads to it.
        let mut steps: Vec<(Node, Option<Var>)> = Vec::new();
        for &node in path {
            let mut shortcut = None;
            while let [.., (start, _), _] = steps[..]
                && let Some(&var) = self.variables.get(&ordered(start, node)).filter(|&&var| is_true(var))
            {
                steps.pop();
                shortcut = Some(var);
            }
            steps.push((node, shortcut));
        }
        for step in steps.windows(2) {
            match step[1].1 {
                Some(var) => because.push(Lit::new(var, true)),
                None => pairs.push((step[0].0, step[1].0)),
            }
        }
        for steps in steps.windows(3).filter(|_| path.len() > SHORTEST_PATH) {
            let ends = ordered(steps[0].0, steps[2].0);
            let count = self.counts.entry(ends).or_default();
            *count += 1;
            if *count >= CONFLICTS_PER_SHORTCUT
                && self.wanted.len() < MOST_WANTED
                && !self.variables.contains_key(&ends)
                && !self.wanted.contains(&ends)
            {
                self.wanted.push(ends);
            }
        }
    }
}
