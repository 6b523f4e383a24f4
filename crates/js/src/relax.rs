//! Where automata are exact, and patterns that stand in for those where they are not.
//!
//! An automaton can remember a group that has few possible texts. Any other backreference is replaced by
//! something that matches more or less than it, according to how many negations enclose it.

use base::Map;

use crate::pattern::Tree;
use crate::program::Program;
use crate::{Class, Node, NodeId, Pattern, Repeat};

/// The most texts that the referenced groups may have together. It admits `(\w)\1`.
const MAX_TEXTS: u64 = 128;

/// A pattern without backreferences that has every way of matching of the original, in no useful order.
pub struct Relaxed {
    pub pattern: Pattern,
    /// A group, and a new group in the place of a reference to it. If the new one takes part in a way of
    /// matching of the original, the two have the same text.
    pub copies: Vec<(usize, usize)>,
}

/// What encloses a node.
#[derive(Clone, Copy, Default)]
struct Place {
    in_look: bool,
    behind: bool,
    /// Some enclosing lookaround is negated, so no capture here lasts.
    forgotten: bool,
    /// An odd number of them are.
    negative: bool,
    repeated: bool,
}

impl Node {
    pub fn children(&self) -> &[NodeId] {
        match self {
            Self::Concat(parts) | Self::Alternatives(parts) => parts,
            Self::Group(_, body) | Self::Look { body, .. } | Self::Repeat(Repeat { body, .. }) => {
                std::slice::from_ref(body)
            }
            Self::Class(_) | Self::Assert(_) | Self::Backreference(_) => &[],
        }
    }
}

impl Pattern {
    /// Whether automata exist for the pattern: its backreferences, if any, name groups of few texts.
    pub fn is_regular(&self) -> bool {
        if !self.has_backreference() {
            return true;
        }
        let (places, texts, groups) = (self.places(), self.text_counts(), self.group_nodes());
        let looks_back =
            |(node, place): (&Node, &Place)| place.behind && matches!(node, Node::Backreference(_));
        let referenced = || self.program.referenced.iter().map(|&group| groups[group].index());
        !self.nodes().iter().zip(&places).any(looks_back)
            && referenced().all(|node| !places[node].in_look)
            && referenced().map(|node| texts[node]).fold(1, u64::saturating_mul) <= MAX_TEXTS
    }

    /// Whether `group` can capture inside a lookaround, where automata do not follow it.
    pub fn captures_in_lookaround(&self, group: usize) -> bool {
        let place = self.places()[self.group_nodes()[group].index()];
        place.in_look && !place.forgotten
    }

    pub fn relaxed(&self) -> Relaxed {
        self.without_backreferences(true)
    }

    /// A pattern without backreferences that matches only where this one does.
    pub fn restricted(&self) -> Self {
        self.without_backreferences(false).pattern
    }

    fn without_backreferences(&self, wider: bool) -> Relaxed {
        let (places, groups) = (self.places(), self.group_nodes());
        let mut tree = Tree { nodes: Vec::new(), ..self.tree.clone() };
        let (mut copies, mut ids, mut bare) = (Vec::new(), Vec::new(), Map::default());
        for (index, (node, place)) in self.nodes().iter().zip(&places).enumerate() {
            let node = match *node {
                Node::Backreference(_) if place.negative == wider => Node::Class(Class::default()),
                Node::Backreference(group) => {
                    let target = groups[group];
                    let text = *bare.entry(group).or_insert_with(|| self.bare(target, &mut tree));
                    let either = Node::Alternatives(vec![text, tree.add(Node::Concat(Vec::new()))]);
                    let sees_last_capture = !place.repeated && target.index() < index;
                    let in_look = place.in_look || places[target.index()].in_look;
                    if sees_last_capture && !in_look && !self.flags().ignore_case {
                        tree.groups += 1;
                        copies.push((group, tree.groups));
                        Node::Group(tree.groups, tree.add(either))
                    } else {
                        either
                    }
                }
                _ => with_children(node, |child| ids[child.index()]),
            };
            ids.push(tree.add(node));
        }
        tree.root = ids[self.root().index()];
        Relaxed { pattern: Self { program: Program::compile(&tree, true), tree }, copies }
    }

    /// Adds to `tree` a node that matches in any context every text that `node` matches in some.
    fn bare(&self, node: NodeId, tree: &mut Tree) -> NodeId {
        let mut node = match self.node(node) {
            Node::Group(_, body) => return self.bare(*body, tree),
            Node::Assert(_) | Node::Look { .. } => Node::Concat(Vec::new()),
            Node::Backreference(_) => {
                let body = tree.add(Node::Class(Class::default().complement()));
                Node::Repeat(Repeat { body, min: 0, max: None, greedy: true, groups: 0..0 })
            }
            other => with_children(other, |child| self.bare(child, tree)),
        };
        if let Node::Repeat(repeat) = &mut node {
            repeat.groups = 0..0;
        }
        tree.add(node)
    }

    /// The node of each group, where group 0 is the root.
    fn group_nodes(&self) -> Vec<NodeId> {
        let mut nodes = vec![self.root(); self.groups() + 1];
        for (index, node) in self.nodes().iter().enumerate() {
            if let Node::Group(group, _) = *node {
                nodes[group] = NodeId::new(index);
            }
        }
        nodes
    }

    fn places(&self) -> Vec<Place> {
        let mut places = vec![Place::default(); self.nodes().len()];
        for (index, node) in self.nodes().iter().enumerate().rev() {
            let mut place = places[index];
            match *node {
                Node::Look { behind, negated, .. } => {
                    place.in_look = true;
                    place.behind |= behind;
                    place.forgotten |= negated;
                    place.negative ^= negated;
                }
                Node::Repeat(Repeat { max, .. }) => place.repeated |= max != Some(1),
                _ => {}
            }
            node.children().iter().for_each(|child| places[child.index()] = place);
        }
        places
    }

    /// For each node, a bound on the number of texts that it matches.
    fn text_counts(&self) -> Vec<u64> {
        let mut counts: Vec<u64> = Vec::new();
        for node in self.nodes() {
            let children = node.children().iter().map(|child| counts[child.index()]);
            counts.push(match *node {
                Node::Class(ref class) => {
                    class.ranges().iter().map(|(low, high)| u64::from(high - low + 1)).sum::<u64>().max(1)
                }
                Node::Concat(_) | Node::Group(..) => children.fold(1, u64::saturating_mul),
                Node::Alternatives(_) => children.fold(0, u64::saturating_add),
                Node::Assert(_) | Node::Look { .. } => 1,
                Node::Backreference(_) | Node::Repeat(Repeat { max: None, .. }) => u64::MAX,
                Node::Repeat(Repeat { body, min, max: Some(max), .. }) => {
                    counts[body.index()].saturating_pow(max).saturating_mul((max - min + 1).into())
                }
            });
        }
        counts
    }
}

fn with_children(node: &Node, mut new: impl FnMut(NodeId) -> NodeId) -> Node {
    let mut node = node.clone();
    match &mut node {
        Node::Concat(parts) | Node::Alternatives(parts) => {
            parts.iter_mut().for_each(|part| *part = new(*part))
        }
        Node::Group(_, body) | Node::Look { body, .. } | Node::Repeat(Repeat { body, .. }) => {
            *body = new(*body)
        }
        Node::Class(_) | Node::Assert(_) | Node::Backreference(_) => {}
    }
    node
}

impl Tree {
    fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId::new(self.nodes.len() - 1)
    }
}
