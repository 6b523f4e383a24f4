//! What the syntax tree alone says about a pattern's groups and matches.

use base::CharSet;

use crate::{Assertion, Node, NodeId, Pattern, Repeat, class, utf16};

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
    /// A round of an enclosing loop need not pass here.
    pub skippable: bool,
}

impl Node {
    pub fn children(&self) -> &[NodeId] {
        match self {
            Self::Concat(parts) | Self::Alternatives(parts) => parts,
            Self::Group(_, body)
            | Self::Atomic(body)
            | Self::Look { body, .. }
            | Self::Repeat(Repeat { body, .. }) => std::slice::from_ref(body),
            Self::Class(_) | Self::Assert(_) | Self::Backreference(_) => &[],
        }
    }
}

fn touches_pairs(class: &CharSet) -> bool {
    !class.minus(&utf16::code_units().minus(&utf16::surrogates())).is_empty()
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

    /// Whether the events of `groups` may come in another order than `events` has. That takes a capture that
    /// outlasts its round of a loop, which none does in JavaScript, and a second group to be out of order with.
    pub fn may_reorder(&self, groups: &[usize]) -> bool {
        let (places, nodes) = (self.places(), self.group_nodes());
        let has_second =
            |own: usize| !self.is_regular() || groups.iter().any(|&other| other != own && other != 0);
        self.tree.needs_captures()
            && groups.iter().any(|&group| places[nodes[group].index()].skippable && has_second(group))
    }

    /// Whether a match depends on the text around it.
    pub fn looks_around(&self) -> bool {
        self.nodes().iter().any(|node| matches!(node, Node::Assert(_) | Node::Look { .. }))
    }

    /// Whether `group` takes part in every match.
    pub fn always_captures(&self, group: usize) -> bool {
        let place = self.places()[self.group_nodes()[group].index()];
        !place.optional && !place.forgotten
    }

    /// Whether some class holds a surrogate or a code point above 0xFFFF.
    pub fn reads_pairs(&self) -> bool {
        self.pair_readers()[self.root().index()]
    }

    /// The same for each node.
    pub(crate) fn pair_readers(&self) -> Vec<bool> {
        let mut reads: Vec<bool> = Vec::new();
        for node in self.nodes() {
            let below = node.children().iter().any(|child| reads[child.index()]);
            reads.push(below || matches!(node, Node::Class(class) if touches_pairs(class)));
        }
        reads
    }

    /// The symbols of the alphabet that no class or assertion tells from `symbol`.
    pub fn alike_symbols(&self, symbol: u32) -> CharSet {
        let (word, line) = (self.word_class(), class::line_terminator());
        self.nodes().iter().fold(self.flags().alphabet(), |alike, node| {
            let class = match node {
                Node::Class(class) => class,
                Node::Assert(Assertion::WordBoundary | Assertion::NotWordBoundary) => &word,
                Node::Assert(Assertion::LineStart | Assertion::LineEnd) => &line,
                _ => return alike,
            };
            if class.contains(symbol) { alike.intersect(class) } else { alike.minus(class) }
        })
    }

    /// Characters that can take the place of `char` in any subject, so that no offset moves and no class
    /// or assertion has another outcome.
    pub fn alike(&self, char: u32) -> CharSet {
        match (utf16::halves(char), self.flags().unicode) {
            (None, _) if self.flags().characters => self.alike_symbols(char).intersect(&utf16::code_units()),
            (None, false) => self.alike_symbols(char),
            (Some([lead, trail]), false) => {
                utf16::joined_sets(&self.alike_symbols(lead), &self.alike_symbols(trail))
            }
            (Some(_), true) => self.alike_symbols(char).intersect(&utf16::astral()),
            // What a surrogate is depends on its neighbours.
            (None, true) if utf16::surrogates().contains(char) => CharSet::single(char),
            (None, true) => {
                self.alike_symbols(char).intersect(&utf16::code_units().minus(&utf16::surrogates()))
            }
        }
    }

    /// The word that the pattern is, if a search for the one is a search for the other.
    pub fn as_word(&self) -> Option<Vec<u32>> {
        let (mut word, mut pending) = (Vec::new(), vec![self.root()]);
        while let Some(id) = pending.pop() {
            match self.node(id) {
                Node::Class(class) if !touches_pairs(class) => word.push(class.as_single()?),
                node @ (Node::Concat(_) | Node::Group(..)) => pending.extend(node.children().iter().rev()),
                _ => return None,
            }
        }
        (!word.is_empty() && !self.flags().sticky).then_some(word)
    }

    /// No match has fewer symbols of the alphabet than this.
    pub fn shortest_match(&self) -> u64 {
        self.shortest_matches()[self.root().index()]
    }

    /// The same for each node.
    pub fn shortest_matches(&self) -> Vec<u64> {
        let mut lengths: Vec<u64> = Vec::new();
        for node in self.nodes() {
            let children = node.children().iter().map(|child| lengths[child.index()]);
            lengths.push(match *node {
                Node::Class(_) => 1,
                Node::Concat(_) | Node::Group(..) | Node::Atomic(_) => children.fold(0, u64::saturating_add),
                Node::Alternatives(_) => children.min().unwrap_or(0),
                Node::Repeat(Repeat { body, min, .. }) => lengths[body.index()].saturating_mul(min.into()),
                Node::Assert(_) | Node::Look { .. } | Node::Backreference(_) => 0,
            });
        }
        lengths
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
                    place.skippable |= place.repeated && min == 0;
                    place.repeated |= max != Some(1);
                    place.optional |= min == 0;
                }
                Node::Alternatives(_) => (place.optional, place.skippable) = (true, place.repeated),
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
                Node::Class(ref class) => class.count().max(1),
                Node::Concat(_) | Node::Group(..) | Node::Atomic(_) => children.fold(1, u64::saturating_mul),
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
