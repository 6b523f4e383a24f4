//! The proof forest, which has one edge for each merge.
//!
//! Invariant: its trees are the classes. Later merges only turn edges round, so the path between two nodes
//! stays the one that first made them equal, and explanations can be asked for late.

use base::Lit;

use crate::Node;

/// Why the two ends of an edge are equal.
#[derive(Clone, Copy)]
pub enum Edge {
    Asserted(Lit),
    /// They apply one function to equal arguments.
    Congruent,
}

#[derive(Default)]
pub struct Forest {
    parents: Vec<Option<(Node, Edge)>>,
    /// The last search for a common ancestor that passed each node.
    visited: Vec<u64>,
    /// The last explanation that used each node's edge.
    explained: Vec<u64>,
    clock: u64,
}

impl Forest {
    pub fn add_node(&mut self) {
        self.parents.push(None);
        self.visited.push(0);
        self.explained.push(0);
    }

    /// Makes `from` the root of its tree, and hangs it below `to`.
    pub fn link(&mut self, from: Node, to: Node, edge: Edge) {
        let mut step = Some((from, (to, edge)));
        while let Some((node, parent)) = step {
            step = self.parents[node.index()].replace(parent).map(|(above, edge)| (above, (node, edge)));
        }
    }

    pub fn unlink(&mut self, a: Node, b: Node) {
        let child = if self.parents[a.index()].is_some_and(|(parent, _)| parent == b) { a } else { b };
        self.parents[child.index()] = None;
    }

    /// Adds the literals that make each of `pairs` equal.
    pub fn explain<'a>(
        &mut self,
        mut pairs: Vec<(Node, Node)>,
        arguments: impl Fn(Node) -> &'a [Node],
        because: &mut Vec<Lit>,
    ) {
        self.clock += 1;
        let explanation = self.clock;
        while let Some((a, b)) = pairs.pop() {
            let ancestor = self.common_ancestor(a, b);
            for mut node in [a, b] {
                while node != ancestor
                    && let Some((parent, edge)) = self.parents[node.index()]
                {
                    if std::mem::replace(&mut self.explained[node.index()], explanation) != explanation {
                        match edge {
                            Edge::Asserted(lit) => because.push(lit),
                            Edge::Congruent => {
                                pairs.extend(
                                    arguments(node).iter().zip(arguments(parent)).map(|(&x, &y)| (x, y)),
                                );
                            }
                        }
                    }
                    node = parent;
                }
            }
        }
    }

    /// The nodes from `a` to `b`, which are equal.
    pub fn path(&mut self, a: Node, b: Node) -> Vec<Node> {
        let ancestor = self.common_ancestor(a, b);
        let climb = |from| {
            let above = |node: &Node| self.parents[node.index()].map(|(parent, _)| parent);
            std::iter::successors(Some(from), above).take_while(move |&node| node != ancestor)
        };
        let down: Vec<Node> = climb(b).collect();
        climb(a).chain([ancestor]).chain(down.into_iter().rev()).collect()
    }

    /// Climbs from both nodes in turn, so that the cost is that of the path and not of the tree's depth.
    fn common_ancestor(&mut self, a: Node, b: Node) -> Node {
        self.clock += 1;
        let (mut climber, mut other) = (Some(a), Some(b));
        loop {
            if let Some(node) = climber {
                if std::mem::replace(&mut self.visited[node.index()], self.clock) == self.clock {
                    return node;
                }
                climber = self.parents[node.index()].map(|(parent, _)| parent);
            }
            assert!(climber.or(other).is_some(), "only equal nodes are explained");
            (climber, other) = (other, climber);
        }
    }
}
