//! What the syntax tree alone says about a pattern's groups and matches.

use crate::{Assertion, Class, Node, NodeId, Pattern, Repeat};

/// The most texts that the referenced groups may have together. It admits `(\w)\1`.
const MAX_TEXTS: u64 = 128;

/// What encloses a node.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pub in_look: bool,
    behind: bool,
    /// Some enclosing lookaround is negated, so no capture here lasts.
    forgotten: bool,
    /// An odd number of them are.
    pub negative: bool,
    pub repeated: bool,
    /// A match need not pass here.
    optional: bool,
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

    /// Whether `group` takes part in every match.
    pub fn always_captures(&self, group: usize) -> bool {
        let place = self.places()[self.group_nodes()[group].index()];
        !place.optional && !place.forgotten
    }

    /// The characters that no class or assertion tells from `char`.
    pub fn alike(&self, char: u32) -> Class {
        let mut others = Vec::new();
        for node in self.nodes() {
            let class = match node {
                Node::Class(class) => class.clone(),
                Node::Assert(Assertion::WordBoundary | Assertion::NotWordBoundary) => self.word_class(),
                Node::Assert(Assertion::LineStart | Assertion::LineEnd) => Class::line_terminator(),
                _ => continue,
            };
            others.extend_from_slice(if class.contains(char) { class.complement() } else { class }.ranges());
        }
        Class::new(others).complement()
    }

    /// The word that the pattern is, if a search for the one is a search for the other.
    pub fn as_word(&self) -> Option<Vec<u32>> {
        let (mut word, mut pending) = (Vec::new(), vec![self.root()]);
        while let Some(id) = pending.pop() {
            match self.node(id) {
                Node::Class(class)
                    if let [(low, high)] = *class.ranges()
                        && low == high =>
                {
                    word.push(low)
                }
                node @ (Node::Concat(_) | Node::Group(..)) => pending.extend(node.children().iter().rev()),
                _ => return None,
            }
        }
        (!word.is_empty() && !self.flags().sticky).then_some(word)
    }

    /// No match is shorter than this.
    pub fn shortest_match(&self) -> u64 {
        let mut lengths: Vec<u64> = Vec::new();
        for node in self.nodes() {
            let children = node.children().iter().map(|child| lengths[child.index()]);
            lengths.push(match *node {
                Node::Class(_) => 1,
                Node::Concat(_) | Node::Group(..) => children.fold(0, u64::saturating_add),
                Node::Alternatives(_) => children.min().unwrap_or(0),
                Node::Repeat(Repeat { body, min, .. }) => lengths[body.index()].saturating_mul(min.into()),
                Node::Assert(_) | Node::Look { .. } | Node::Backreference(_) => 0,
            });
        }
        lengths[self.root().index()]
    }

    /// The node of each group, where group 0 is the root.
    pub(crate) fn group_nodes(&self) -> Vec<NodeId> {
        let mut nodes = vec![self.root(); self.groups() + 1];
        for (index, node) in self.nodes().iter().enumerate() {
            if let Node::Group(group, _) = *node {
                nodes[group] = NodeId::new(index);
            }
        }
        nodes
    }

    pub(crate) fn places(&self) -> Vec<Place> {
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
                Node::Repeat(Repeat { min, max, .. }) => {
                    place.repeated |= max != Some(1);
                    place.optional |= min == 0;
                }
                Node::Alternatives(_) => place.optional = true,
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
