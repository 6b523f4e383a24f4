//! The Nielsen graph of one system, explored smallest node first.
//!
//! Why a cycle may be ignored: order the solutions of all nodes by the total length of the equations'
//! sides, then by the number of string variables in the equations, then of powers there, then by what is
//! left of the memberships and disequations. Every solution of an open node gives a smaller one of some
//! child, and renaming changes nothing. So a solution leads to a solved node, and a finished graph
//! without one has no solution.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use base::{Budget, Map, Stop};

use crate::integer::Bounds;
use crate::simplify::{Simplifier, Status};
use crate::system::{Change, Step, System, Tables};
use crate::word::Token;
use crate::{Case, Constraint, Sum, Unknown, branch};

/// A graph gives up when its nodes weigh this much, which is some tens of megabytes.
const HEAVIEST_GRAPH: usize = 400_000;
/// In a node's priority, a variable counts as this many characters, and a level of depth as that many.
/// Depth has to count, or small nodes would starve the others.
const VARIABLE_PRIORITY: usize = 4;
const DEPTH_PRIORITY: usize = 2;

base::id! {
    pub(crate) NodeId
}

struct Node {
    /// The parent by which the node was first reached.
    parent: Option<NodeId>,
    changes: Vec<Change>,
    depth: usize,
    /// Kept until the node is expanded.
    open: Option<Box<(System, Bounds)>>,
    is_met_again: bool,
}

pub(crate) struct Graph {
    /// Kept until the root is made.
    start: Option<(System, Vec<Change>)>,
    nodes: Vec<Node>,
    known: Map<System, NodeId>,
    queue: BinaryHeap<(Reverse<usize>, NodeId)>,
    solved: Vec<NodeId>,
    weight: usize,
}

type Child = (System, Vec<Change>, Status);

impl Graph {
    /// `changes` are those that already led to `system`.
    pub(crate) fn new(system: System, changes: Vec<Change>) -> Self {
        Self {
            start: Some((system, changes)),
            nodes: Vec::new(),
            known: Map::default(),
            queue: BinaryHeap::new(),
            solved: Vec::new(),
            weight: 0,
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.start.is_none() && self.queue.is_empty()
    }

    pub(crate) fn is_too_large(&self) -> bool {
        self.weight > HEAVIEST_GRAPH
    }

    pub(crate) fn solved(&self) -> &[NodeId] {
        &self.solved
    }

    /// Expands one node. If the budget runs out, the graph is as it was.
    pub(crate) fn grow(&mut self, tables: &mut Tables, budget: &Budget) -> Result<(), Stop> {
        if let Some((system, _)) = &self.start {
            let (system, later, status) = child(system, Vec::new(), tables, budget)?;
            let mut changes = self.start.take().map(|start| start.1).unwrap_or_default();
            changes.extend(later);
            self.add(None, (system, changes, status));
            return Ok(());
        }
        let Some(&(_, id)) = self.queue.peek() else { return Ok(()) };
        let (system, bounds) = &**self.nodes[id.index()].open.as_ref().expect("a queued node is open");
        let (other, cases) = branch::choose(system, bounds, tables, budget)?;
        let system = other.as_ref().unwrap_or(system);
        let mut children = Vec::new();
        for steps in cases {
            children.push(child(system, steps, tables, budget)?);
            children.pop_if(|child| matches!(child.2, Status::Refuted));
        }
        self.queue.pop();
        self.nodes[id.index()].open = None;
        children.into_iter().for_each(|child| self.add(Some(id), child));
        Ok(())
    }

    fn add(&mut self, parent: Option<NodeId>, (system, changes, status): Child) {
        let id = NodeId::new(self.nodes.len());
        let depth = parent.map_or(0, |parent| self.nodes[parent.index()].depth + 1);
        self.weight += 2 + changes.len();
        let open = match status {
            Status::Refuted => return,
            Status::Solved => {
                self.solved.push(id);
                None
            }
            Status::Open(bounds) => {
                let first = *self.known.entry(canonical(&system)).or_insert(id);
                if first != id {
                    self.nodes[first.index()].is_met_again = true;
                    return;
                }
                self.weight += system.weight();
                let cost = |token: &Token| if token.char().is_some() { 1 } else { VARIABLE_PRIORITY };
                let size: usize = system.words().flatten().map(cost).sum();
                self.queue.push((Reverse(size + DEPTH_PRIORITY * depth), id));
                Some(Box::new((system, bounds)))
            }
        };
        self.nodes.push(Node { parent, changes, depth, open, is_met_again: false });
    }

    /// The nodes from `id` up to the root.
    fn ancestors(&self, id: NodeId) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(&self.nodes[id.index()]), |node| Some(&self.nodes[node.parent?.index()]))
    }

    /// Whether the path that `case` describes is the only one to `leaf`.
    pub(crate) fn has_one_path(&self, leaf: NodeId) -> bool {
        self.ancestors(leaf).all(|node| !node.is_met_again)
    }

    /// The lengths of the first `variables` variables, along the first path to `leaf`.
    pub(crate) fn case(&self, leaf: NodeId, variables: u32, budget: &Budget) -> Result<Case, Stop> {
        let path: Vec<_> = self.ancestors(leaf).collect();
        let mut lengths: Map<Unknown, Sum> = Map::default();
        let mut constraints: Vec<Constraint> = Vec::new();
        for change in path.iter().rev().flat_map(|node| &node.changes) {
            budget.charge(1 + lengths.len() + constraints.len())?;
            match change {
                Change::Require(constraint) => constraints.push(constraint.clone()),
                Change::Substitute(unknown, value) => {
                    if unknown.number() < variables {
                        lengths.entry(*unknown).or_insert_with(|| Sum::unknown(*unknown));
                    }
                    let sums = lengths.values_mut().chain(constraints.iter_mut().map(|row| &mut row.sum));
                    sums.for_each(|sum| sum.substitute(*unknown, value));
                }
            }
        }
        // A name that was substituted now means a part of what it did, so it becomes a fresh unknown.
        let mut fresh: Map<Unknown, Unknown> = Map::default();
        let mut rename = |unknown: Unknown| {
            if unknown.number() < variables && !lengths.contains_key(&unknown) {
                return unknown;
            }
            let next = Unknown::natural(variables + fresh.len() as u32);
            *fresh.entry(unknown).or_insert(next)
        };
        constraints.iter_mut().for_each(|row| row.sum = row.sum.renamed(&mut rename));
        for (variable, length) in &lengths {
            constraints.push(Constraint::zero(Sum::unknown(*variable) - length.renamed(&mut rename)));
        }
        Ok(Case { fresh: fresh.len() as u32, constraints })
    }
}

fn child(parent: &System, steps: Vec<Step>, tables: &mut Tables, budget: &Budget) -> Result<Child, Stop> {
    budget.charge(4 * parent.weight())?;
    let (mut system, mut log) = (parent.clone(), Vec::new());
    let mut simplifier = Simplifier { system: &mut system, log: &mut log, tables, budget };
    steps.into_iter().try_for_each(|step| simplifier.apply(step))?;
    let status = simplifier.simplify()?;
    Ok((system, log, status))
}

/// The system with its unknowns numbered in order of appearance.
fn canonical(system: &System) -> System {
    let mut names: Map<Unknown, Unknown> = Map::default();
    let mut rename = |unknown: Unknown| {
        let next = names.len() as u32;
        *names.entry(unknown).or_insert(if unknown.is_signed() {
            Unknown::signed(next)
        } else {
            Unknown::natural(next)
        })
    };
    let mut renamed = system.clone();
    for token in renamed.words_mut().flatten() {
        if let Token::Var(unknown) | Token::Power(_, unknown) = token {
            *unknown = rename(*unknown);
        }
    }
    renamed.constraints.iter_mut().for_each(|row| row.sum = row.sum.renamed(&mut rename));
    renamed.constraints.sort_unstable();
    renamed
}
