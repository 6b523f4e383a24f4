//! Patterns that stand in for one that has no automaton.
//!
//! An automaton can remember a group that has few possible texts. Any other backreference is replaced by
//! something that matches more or less than it, according to how many negations enclose it.

use base::{CharSet, Map};

use crate::pattern::Tree;
use crate::program::Program;
use crate::unicode::case;
use crate::{Node, NodeId, Pattern, Repeat};

/// A loop with more optional rounds than this is long.
const LONG_LOOP: u32 = 16;

/// A pattern without backreferences that has every way of matching of the original, in no useful order.
pub struct Relaxed {
    pub pattern: Pattern,
    /// The original, with the same new groups.
    pub exact: Pattern,
    /// A group, and a new group in the place of a reference to it. If the new one takes part in a way of
    /// matching of the original, the two have the same text.
    pub copies: Vec<(usize, usize)>,
    /// Whether such a text can hold a surrogate or an astral character.
    pub copies_pairs: bool,
}

/// How a pattern changes when its backreferences are replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
enum StandIn {
    Wider,
    Same,
    Narrower,
}

impl Pattern {
    pub fn relaxed(&self) -> Relaxed {
        let (pattern, copies) = self.with_stand_ins(StandIn::Wider);
        let (reads, groups) = (pattern.pair_readers(), pattern.group_nodes());
        let copies_pairs =
            !self.flags().characters && copies.iter().any(|&(group, _)| reads[groups[group].index()]);
        Relaxed { pattern, copies, copies_pairs, exact: self.with_stand_ins(StandIn::Same).0 }
    }

    /// A pattern without backreferences that matches only where this one does.
    pub fn restricted(&self) -> Self {
        self.with_stand_ins(StandIn::Narrower).0
    }

    /// This pattern without the upper bounds of its long loops. It has every way of matching that this one has, and
    /// its automaton does not count. There must be no backreference.
    pub fn unbounded(&self) -> Self {
        let mut tree = self.tree.clone();
        // What follows an atomic group depends on how far that goes.
        if !self.nodes().iter().any(|node| matches!(node, Node::Atomic(_))) {
            for (node, place) in tree.nodes.iter_mut().zip(self.places()) {
                if let Node::Repeat(repeat) = node
                    && !place.in_look
                {
                    repeat.max.take_if(|max| *max - repeat.min > LONG_LOOP);
                }
            }
        }
        Self { program: Program::compile(&tree, true), tree }
    }

    fn with_stand_ins(&self, stand_in: StandIn) -> (Self, Vec<(usize, usize)>) {
        let (places, groups) = (self.places(), self.group_nodes());
        let mut tree = Tree { nodes: Vec::new(), ..self.tree.clone() };
        let (mut copies, mut ids, mut bare) = (Vec::new(), Vec::new(), Map::default());
        for (index, (node, place)) in self.nodes().iter().zip(&places).enumerate() {
            let node = match *node {
                Node::Backreference(_)
                    if stand_in == if place.negative { StandIn::Wider } else { StandIn::Narrower } =>
                {
                    Node::Class(CharSet::empty())
                }
                Node::Backreference(group) => {
                    let target = groups[group];
                    let reference = if stand_in == StandIn::Same {
                        node.clone()
                    } else {
                        let text = *bare.entry(group).or_insert_with(|| self.bare(target, &mut tree));
                        Node::Alternatives(vec![text, tree.add(Node::Concat(Vec::new()))])
                    };
                    let sees_last_capture = !place.repeated && target.index() < index;
                    let in_look = place.in_look || places[target.index()].in_look;
                    let is_stale = self.tree.needs_captures() && places[target.index()].skippable;
                    if sees_last_capture && !in_look && !is_stale && !self.flags().ignore_case {
                        tree.groups += 1;
                        copies.push((group, tree.groups));
                        Node::Group(tree.groups, tree.add(reference))
                    } else {
                        reference
                    }
                }
                _ => with_children(node, |child| ids[child.index()]),
            };
            ids.push(tree.add(node));
        }
        tree.root = ids[self.root().index()];
        (Self { program: Program::compile(&tree, true), tree }, copies)
    }

    /// Adds to `tree` a node that matches in any context every text that `node` matches in some.
    fn bare(&self, node: NodeId, tree: &mut Tree) -> NodeId {
        let mut node = match self.node(node) {
            Node::Group(_, body) | Node::Atomic(body) => return self.bare(*body, tree),
            // Outside JavaScript a class may keep its case where a reference to it does not.
            Node::Class(class) if self.flags().ignore_case && self.tree.needs_captures() => {
                Node::Class(case::closure(class, self.tree.folding))
            }
            Node::Assert(_) | Node::Look { .. } => Node::Concat(Vec::new()),
            Node::Backreference(_) => {
                let body = tree.add(Node::Class(self.flags().alphabet()));
                Node::Repeat(Repeat { body, min: 0, max: None, greedy: true, groups: 0..0 })
            }
            other => with_children(other, |child| self.bare(child, tree)),
        };
        if let Node::Repeat(repeat) = &mut node {
            repeat.groups = 0..0;
        }
        tree.add(node)
    }
}

fn with_children(node: &Node, mut new: impl FnMut(NodeId) -> NodeId) -> Node {
    let mut node = node.clone();
    match &mut node {
        Node::Concat(parts) | Node::Alternatives(parts) => {
            parts.iter_mut().for_each(|part| *part = new(*part))
        }
        Node::Group(_, body)
        | Node::Atomic(body)
        | Node::Look { body, .. }
        | Node::Repeat(Repeat { body, .. }) => *body = new(*body),
        Node::Class(_) | Node::Assert(_) | Node::Backreference(_) => {}
    }
    node
}
