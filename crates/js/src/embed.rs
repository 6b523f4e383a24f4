//! A pattern as source text that can stand inside a larger pattern of OSTRICH's dialect.
//!
//! The text needs no flags, and each group is named for its number, so that the number outlasts the embedding.

use base::{CharSet, chars};

use crate::{Assertion, Node, NodeId, Pattern, Repeat, class};

/// The name of the group with this number.
pub fn capture_name(number: impl std::fmt::Display) -> String {
    format!("${number}")
}

/// A class that has just these characters.
pub fn class_source(class: &CharSet) -> Vec<u32> {
    let spelt = |code: u32| {
        if code < 0x80 && !(code as u8).is_ascii_alphanumeric() {
            chars(&format!("\\x{code:02x}"))
        } else {
            vec![code]
        }
    };
    let class = class.intersect(&CharSet::all());
    let others = class.complement();
    let (open, listed) = match class.as_single() {
        Some(only) => return spelt(only),
        None if others.count() < class.count() => ("[^", others),
        None => ("[", class),
    };
    let ranges = listed.ranges().iter().flat_map(|&(low, high)| [spelt(low), chars("-"), spelt(high)]);
    [chars(open)].into_iter().chain(ranges).chain([chars("]")]).flatten().collect()
}

impl Pattern {
    /// The text, unless it has a backreference that ignores case.
    pub fn embedded(&self) -> Option<Vec<u32>> {
        let mut names = Vec::from_iter((0..=self.groups()).map(|group| chars(&capture_name(group))));
        for (name, group) in self.names().filter(|(name, _)| name[0] == '$'.into()) {
            names[group] = name.into();
        }
        let mut text = Vec::new();
        self.write(self.root(), &names, &mut text);
        (!self.has_backreference() || !self.flags().ignore_case).then_some(text)
    }

    fn write(&self, node: NodeId, names: &[Vec<u32>], text: &mut Vec<u32>) {
        let named = |before: &str, group: usize| [&chars(before)[..], &names[group], &chars(">")].concat();
        let line = |open: &str| {
            [chars(open), class_source(&class::line_terminator().complement()), chars(")")].concat()
        };
        let (open, close) = match *self.node(node) {
            Node::Class(ref class) => (class_source(class), String::new()),
            Node::Concat(_) => (Vec::new(), String::new()),
            Node::Alternatives(_) => (chars("(?:"), ")".into()),
            Node::Atomic(_) => (chars("(?>"), ")".into()),
            Node::Group(group, _) => (named("(?<", group), ")".into()),
            Node::Backreference(group) => (named("\\k<", group), String::new()),
            Node::Look { behind, negated, .. } => (
                chars(["(?=", "(?!", "(?<=", "(?<!"][2 * usize::from(behind) + usize::from(negated)]),
                ")".into(),
            ),
            Node::Repeat(Repeat { min, max, greedy, .. }) => {
                let max = max.map_or(String::new(), |max| max.to_string());
                (chars("(?:"), format!("){{{min},{max}}}{}", if greedy { "" } else { "?" }))
            }
            Node::Assert(Assertion::Start) => (chars("^"), String::new()),
            Node::Assert(Assertion::End) => (chars("$"), String::new()),
            Node::Assert(Assertion::LineStart) => (line("(?<!"), String::new()),
            Node::Assert(Assertion::LineEnd) => (line("(?!"), String::new()),
            Node::Assert(Assertion::WordBoundary) => (chars("\\b"), String::new()),
            Node::Assert(Assertion::NotWordBoundary) => (chars("\\B"), String::new()),
        };
        text.extend(open);
        for (index, &child) in self.node(node).children().iter().enumerate() {
            text.extend(
                (index > 0 && matches!(self.node(node), Node::Alternatives(_))).then_some(u32::from('|')),
            );
            self.write(child, names, text);
        }
        text.extend(chars(&close));
    }
}
