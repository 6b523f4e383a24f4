//! ECMAScript patterns as regular languages.
//!
//! Where it can, the translation follows the pattern's structure, which keeps counted loops and leaves
//! lookaheads as lazy intersections. The rest (`\b`, lookbehind, assertions in loops) goes by an automaton.

use base::{Budget, Stop};
use js::automaton::Scan;
use js::{Assertion, Class, Node, NodeId, Pattern, Repeat};
use lang::{CharSet, Languages, Regex};

pub fn char_set(class: &Class) -> CharSet {
    CharSet::from_ranges(class.ranges().iter().copied())
}

/// The strings that a regular `pattern` matches as a whole, or else those on which `test` succeeds.
pub fn language(
    languages: &mut Languages,
    pattern: &Pattern,
    whole: bool,
    budget: &Budget,
) -> Result<Regex, Stop> {
    budget.charge(4 * pattern.nodes().len())?;
    if let Some(language) = Translation::new(languages, pattern).root(whole) {
        return Ok(language);
    }
    let automaton = pattern.automaton(if whole { Scan::Whole } else { Scan::Anywhere }, &[], budget)?;
    let states = automaton.states.iter().map(|state| {
        (!state.endings.is_empty(), state.edges.iter().map(|edge| (char_set(&edge.on), edge.to)).collect())
    });
    Ok(languages.automaton(states.collect(), 0))
}

/// Where in the subject a node starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Start,
    Later,
    Unknown,
}

struct Translation<'a> {
    languages: &'a mut Languages,
    pattern: &'a Pattern,
    /// The language of each node that does not look at its context.
    plain: Vec<Option<Regex>>,
}

impl<'a> Translation<'a> {
    fn new(languages: &'a mut Languages, pattern: &'a Pattern) -> Self {
        let mut plain: Vec<Option<Regex>> = Vec::new();
        for node in pattern.nodes() {
            let parts: Option<Vec<Regex>> =
                node.children().iter().map(|child| plain[child.index()]).collect();
            plain.push(parts.and_then(|parts| match node {
                Node::Class(class) => Some(languages.chars(char_set(class))),
                Node::Concat(_) | Node::Group(..) => Some(languages.concat_all(&parts)),
                Node::Alternatives(_) => Some(languages.union(&parts)),
                Node::Repeat(repeat) => {
                    Some(languages.repeat(parts[0], repeat.min.into(), repeat.max.map(Into::into)))
                }
                Node::Assert(_) | Node::Look { .. } | Node::Backreference(_) => None,
            }));
        }
        Self { languages, pattern, plain }
    }

    fn root(&mut self, whole: bool) -> Option<Regex> {
        let (root, rest) = (self.pattern.root(), if whole { Regex::EMPTY_WORD } else { Regex::ALL });
        let at_start = self.followed_by(root, Place::Start, rest)?;
        if whole || self.pattern.flags().sticky {
            return Some(at_start);
        }
        // A match that may start anywhere needs no case for the start.
        let later = self.followed_by(root, Place::Later, rest)?;
        let somewhere = self.languages.concat(Regex::ALL, later);
        if later == at_start {
            return Some(somewhere);
        }
        let later = self.languages.concat(Regex::ANY_CHAR, somewhere);
        Some(self.languages.union(&[at_start, later]))
    }

    /// The remainders of the subject in which `node` can match so that a word of `rest` is left.
    fn followed_by(&mut self, node: NodeId, place: Place, rest: Regex) -> Option<Regex> {
        if let Some(plain) = self.plain[node.index()] {
            return Some(self.languages.concat(plain, rest));
        }
        Some(match *self.pattern.node(node) {
            Node::Assert(Assertion::Start) if place == Place::Start => rest,
            Node::Assert(Assertion::Start) if place == Place::Later => Regex::NONE,
            Node::Assert(Assertion::End) if self.languages.nullable(rest) => Regex::EMPTY_WORD,
            Node::Assert(Assertion::End) => Regex::NONE,
            Node::Group(_, body) => self.followed_by(body, place, rest)?,
            Node::Repeat(Repeat { body, min: 0, max: Some(1), .. }) => {
                let taken = self.followed_by(body, place, rest)?;
                self.languages.union(&[taken, rest])
            }
            Node::Look { behind: false, negated, body } => {
                let ahead = self.followed_by(body, place, Regex::ALL)?;
                let ahead = if negated { self.languages.complement(ahead) } else { ahead };
                self.languages.inter(&[ahead, rest])
            }
            Node::Alternatives(ref parts) => {
                let cases: Option<Vec<_>> =
                    parts.iter().map(|&part| self.followed_by(part, place, rest)).collect();
                self.languages.union(&cases?)
            }
            Node::Concat(ref parts) => {
                let advance =
                    |place: &mut Place, &part| Some(std::mem::replace(place, self.after(part, *place)));
                let places: Vec<Place> = parts.iter().scan(place, advance).collect();
                let mut backwards = parts.iter().zip(places).rev();
                backwards.try_fold(rest, |rest, (&part, place)| self.followed_by(part, place, rest))?
            }
            _ => return None,
        })
    }

    fn after(&self, node: NodeId, place: Place) -> Place {
        match (self.pattern.node(node), self.plain[node.index()]) {
            (Node::Assert(_) | Node::Look { .. }, _) => place,
            (_, Some(plain)) if !self.languages.nullable(plain) => Place::Later,
            _ if place == Place::Later => place,
            _ => Place::Unknown,
        }
    }
}
