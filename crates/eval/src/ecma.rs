//! ECMAScript patterns as regular languages.
//!
//! Where it can, the translation follows the pattern's structure, which keeps counted loops and leaves
//! lookaheads as lazy intersections. The rest (`\b`, lookbehind, assertions in loops) goes by an automaton.

use base::{Budget, CharSet, Stop};
use js::automaton::Scan;
use js::{Assertion, Node, NodeId, Pattern, Repeat, utf16};
use lang::{Languages, Regex};

use crate::halves::{Reader, Rest};

/// A loop over surrogates has to be written out round by round. Beyond this count that is worth avoiding.
const MANY_ROUNDS: u32 = 8;
/// Beyond this count it is not done at all.
const MAX_ROUNDS: u32 = 50_000;

/// The strings that a regular `pattern` matches as a whole, or else those on which `test` succeeds.
pub fn language(
    languages: &mut Languages,
    pattern: &Pattern,
    whole: bool,
    budget: &Budget,
) -> Result<Regex, Stop> {
    translate(languages, pattern, whole, pattern.flags().characters.then(CharSet::all), budget)
}

/// The subjects in which each character is one symbol of the pattern's alphabet, and one code unit.
pub fn simple_subjects(languages: &mut Languages, pattern: &Pattern) -> Regex {
    let chars = languages.chars(simple_chars(pattern));
    languages.star(chars)
}

/// A language that agrees with `language` on the simple subjects, and keeps every count.
pub fn simple_language(
    languages: &mut Languages,
    pattern: &Pattern,
    whole: bool,
    budget: &Budget,
) -> Result<Regex, Stop> {
    translate(languages, pattern, whole, Some(simple_chars(pattern)), budget)
}

/// Whether `language` would write out a large count that `simple_language` keeps.
pub fn counts_surrogates(pattern: &Pattern) -> bool {
    let mut reads: Vec<bool> = Vec::new();
    !pattern.flags().characters
        && pattern.nodes().iter().any(|node| {
            let below = node.children().iter().any(|child| reads[child.index()]);
            reads.push(below || matches!(node, Node::Class(class) if has_surrogates(class)));
            below && matches!(node, Node::Repeat(repeat) if repeat.max.unwrap_or(repeat.min) > MANY_ROUNDS)
        })
}

fn simple_chars(pattern: &Pattern) -> CharSet {
    let units = utf16::code_units();
    match pattern.flags() {
        flags if flags.characters => CharSet::all(),
        flags if flags.unicode => units.minus(&utf16::surrogates()),
        _ => units,
    }
}

fn has_surrogates(class: &CharSet) -> bool {
    !class.intersect(&utf16::surrogates()).is_empty()
}

/// With `only`, the result has to be right just for subjects of those characters.
fn translate(
    languages: &mut Languages,
    pattern: &Pattern,
    whole: bool,
    only: Option<CharSet>,
    budget: &Budget,
) -> Result<Regex, Stop> {
    let reader = Reader { languages, unicode: pattern.flags().unicode, budget };
    match Translation::new(reader, pattern, only)?.root(whole) {
        Ok(language) => return Ok(language),
        Err(Failure::Stopped(stop)) => return Err(stop),
        Err(Failure::NeedsAutomaton) => {}
    }
    let automaton = pattern.automaton(if whole { Scan::Whole } else { Scan::Anywhere }, &[], budget)?;
    let states = automaton.states.into_iter().map(|state| {
        (!state.endings.is_empty(), state.edges.into_iter().map(|edge| (edge.on, edge.to)).collect())
    });
    Ok(languages.automaton(states.collect(), 0))
}

enum Failure {
    NeedsAutomaton,
    Stopped(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Where in the subject a node starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Start,
    Later,
    Unknown,
}

struct Translation<'a> {
    reader: Reader<'a>,
    pattern: &'a Pattern,
    /// Only simple subjects matter.
    is_simple: bool,
    /// The language of each node that does not look at its context, and reads only whole characters.
    plain: Vec<Option<Regex>>,
    shortest: Vec<u64>,
}

impl<'a> Translation<'a> {
    fn new(mut reader: Reader<'a>, pattern: &'a Pattern, only: Option<CharSet>) -> Result<Self, Stop> {
        let mut plain: Vec<Option<Regex>> = Vec::new();
        for node in pattern.nodes() {
            reader.budget.charge(if let Node::Class(class) = node { 3 + class.ranges().len() } else { 4 })?;
            let parts: Option<Vec<Regex>> =
                node.children().iter().map(|child| plain[child.index()]).collect();
            plain.push(parts.and_then(|parts| match node {
                Node::Class(class) if let Some(only) = &only => {
                    Some(reader.languages.chars(class.intersect(only)))
                }
                Node::Class(class) => (!has_surrogates(class)).then(|| reader.spellings(class)),
                Node::Concat(_) | Node::Group(..) => Some(reader.languages.concat_all(&parts)),
                Node::Alternatives(_) => Some(reader.languages.union(&parts)),
                Node::Repeat(repeat) => {
                    Some(reader.languages.repeat(parts[0], repeat.min.into(), repeat.max.map(Into::into)))
                }
                Node::Assert(_) | Node::Look { .. } | Node::Backreference(_) | Node::Atomic(_) => None,
            }));
        }
        Ok(Self { reader, pattern, is_simple: only.is_some(), plain, shortest: pattern.shortest_matches() })
    }

    fn root(&mut self, whole: bool) -> Result<Regex, Failure> {
        let root = self.pattern.root();
        if self.pattern.flags().longest {
            return Err(Failure::NeedsAutomaton);
        }
        let rest = if whole { Rest::at_boundary(Regex::EMPTY_WORD) } else { Rest::ALL };
        let at_start = self.followed_by(root, Place::Start, rest)?;
        if whole || self.pattern.flags().sticky {
            return Ok(at_start.whole);
        }
        // A match that may start anywhere needs no case for the start.
        let later = self.followed_by(root, Place::Later, rest)?;
        let somewhere = self.skip(0, later)?;
        if later == at_start {
            return Ok(somewhere);
        }
        let later = self.skip(1, later)?;
        Ok(self.reader.languages.union(&[at_start.whole, later]))
    }

    /// At least `least` symbols of any kind, then `rest`.
    fn skip(&mut self, least: u32, rest: Rest) -> Result<Regex, Failure> {
        if !self.is_simple {
            return Ok(self.repeat(&self.pattern.flags().alphabet(), least, None, rest)?.whole);
        }
        let skipped = self.reader.languages.repeat(Regex::ANY_CHAR, least.into(), None);
        Ok(self.reader.languages.concat(skipped, rest.whole))
    }

    /// The remainders of the subject in which `node` can match so that a word of `rest` is left.
    fn followed_by(&mut self, node: NodeId, place: Place, rest: Rest) -> Result<Rest, Failure> {
        self.reader.budget.charge(4)?;
        let languages = &mut *self.reader.languages;
        if let Some(plain) = self.plain[node.index()] {
            let half = if languages.nullable(plain) { rest.half } else { Regex::NONE };
            return Ok(Rest { whole: languages.concat(plain, rest.whole), half });
        }
        Ok(match *self.pattern.node(node) {
            Node::Assert(Assertion::Start) if place == Place::Start => rest,
            Node::Assert(Assertion::Start) if place == Place::Later => Rest::NONE,
            Node::Assert(Assertion::End) if languages.nullable(rest.whole) => {
                Rest::at_boundary(Regex::EMPTY_WORD)
            }
            Node::Assert(Assertion::End) => Rest::NONE,
            Node::Class(ref class) => self.repeat(class, 1, Some(1), rest)?,
            Node::Group(_, body) => self.followed_by(body, place, rest)?,
            Node::Repeat(Repeat { body, min: 0, max: Some(1), .. }) => {
                let taken = self.followed_by(body, place, rest)?;
                self.reader.union(&[taken, rest])
            }
            Node::Repeat(Repeat { body, min, max, .. }) if let Some(class) = self.class_of(body) => {
                self.repeat(&class, min, max, rest)?
            }
            Node::Look { behind: false, negated, body } => {
                let ahead = self.followed_by(body, place, Rest::ALL)?;
                let languages = &mut *self.reader.languages;
                let mut both = |ahead, rest| {
                    let ahead = if negated { languages.complement(ahead) } else { ahead };
                    languages.inter(&[ahead, rest])
                };
                Rest { whole: both(ahead.whole, rest.whole), half: both(ahead.half, rest.half) }
            }
            Node::Alternatives(ref parts) => {
                let cases: Result<Vec<_>, _> =
                    parts.iter().map(|&part| self.followed_by(part, place, rest)).collect();
                self.reader.union(&cases?)
            }
            Node::Concat(ref parts) => {
                let advance =
                    |place: &mut Place, &part| Some(std::mem::replace(place, self.after(part, *place)));
                let places: Vec<Place> = parts.iter().scan(place, advance).collect();
                let mut backwards = parts.iter().zip(places).rev();
                backwards.try_fold(rest, |rest, (&part, place)| self.followed_by(part, place, rest))?
            }
            _ => return Err(Failure::NeedsAutomaton),
        })
    }

    /// The class that `node` comes to, as `(.|\n)` does.
    fn class_of(&self, node: NodeId) -> Option<CharSet> {
        match self.pattern.node(node) {
            Node::Class(class) => Some(class.clone()),
            node @ (Node::Group(..) | Node::Alternatives(_)) => {
                let mut parts = node.children().iter();
                parts.try_fold(CharSet::empty(), |union, &part| Some(union.union(&self.class_of(part)?)))
            }
            _ => None,
        }
    }

    fn repeat(&mut self, class: &CharSet, min: u32, max: Option<u32>, rest: Rest) -> Result<Rest, Failure> {
        // Where anything may follow, further rounds add nothing.
        let (mut min, max) = (min, if rest == Rest::ALL { Some(min) } else { max });
        if min > MAX_ROUNDS || !self.reader.can_read(class) {
            return Err(Failure::NeedsAutomaton);
        }
        let mut result = rest;
        match max {
            None => result = self.reader.star(class, rest)?,
            Some(max)
                if max > min
                    && let Some(some) = self.reader.at_most(class, max - min.max(1) + 1, rest)? =>
            {
                result = if min == 0 { self.reader.union(&[some, rest]) } else { some };
                min = min.saturating_sub(1);
            }
            Some(max) if max > MAX_ROUNDS => return Err(Failure::NeedsAutomaton),
            Some(max) => {
                for _ in min..max {
                    let taken = self.reader.once(class, result)?;
                    result = self.reader.union(&[taken, rest]);
                }
            }
        }
        Ok((0..min).try_fold(result, |result, _| self.reader.once(class, result))?)
    }

    fn after(&self, node: NodeId, place: Place) -> Place {
        match self.pattern.node(node) {
            Node::Assert(_) | Node::Look { .. } => place,
            _ if place == Place::Later || self.shortest[node.index()] > 0 => Place::Later,
            _ => Place::Unknown,
        }
    }
}
