//! The places where matches and captures begin and end, as integer witnesses.
//!
//! Invariant: a list of cuts is in the order of time. A cut whose event does not happen lies at the next cut
//! of its match that does, or else at the end of the subject. So a group that takes no part is empty.
//! A cut inside an astral character lies before that character.

use std::ops::Range;

use base::{Budget, Int, MAX_CHAR, Map, Rope, Stop};
use js::automaton::{Automaton, Event};
use js::utf16::Offsets;
use lang::{CharSet, Regex};
use normal::{Builder, Linear, Role};
use term::{Sort, TermId, Value};

use super::backreference::cut_approximately;
use super::{Cache, Search, astral, compiled, scan_automaton};

const MARKER: u32 = MAX_CHAR + 1;

/// `(s)`: where a match or a capture begins or ends. The number says which.
static MATCH_BOUNDARY: Role = Role::natural(|build, number, args, budget| {
    args[0].as_str().map(|s| Ok(Value::Int(match_boundary(build, number, s, budget)?))).transpose()
});

/// An event of the match with this index.
pub(super) type Cut = (usize, Event);

/// The meaning of a witness: where the first of `events` happens in the match with this index.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Boundary {
    search: Search,
    index: usize,
    events: Vec<Event>,
}

/// How far a run has come: the matches that it completed and the cuts that it passed.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Progress {
    pub matches: usize,
    pub passed: usize,
}

impl Progress {
    /// Returns the cuts that `event` passes.
    pub fn advance(&mut self, cuts: &[Cut], event: Event) -> Range<usize> {
        let before = self.passed;
        self.passed +=
            cuts[before..].iter().position(|&cut| cut == (self.matches, event)).map_or(0, |at| at + 1);
        self.matches += usize::from(event == Event::Close(0));
        before..self.passed
    }

    /// Returns how many cuts `events` pass.
    pub fn advance_all(&mut self, cuts: &[Cut], events: &[Event]) -> usize {
        events.iter().map(|&event| self.advance(cuts, event).len()).sum()
    }
}

type Nfa = Vec<(bool, Vec<(CharSet, usize)>)>;

/// The subjects with a marker at each cut. Without `marks`, the subjects that pass every cut.
fn follow(automaton: &Automaton, cuts: &[Cut], marks: bool, budget: &Budget) -> Result<Nfa, Stop> {
    // States 0 to `cuts.len()` read just that many markers.
    let mut nfa: Nfa = vec![(true, Vec::new())];
    nfa.extend((0..cuts.len()).map(|fewer| (false, vec![(CharSet::single(MARKER), fewer)])));
    let start = (0, Progress::default());
    let (mut numbers, mut pending) = (Map::from_iter([(start, nfa.len())]), vec![(start, nfa.len())]);
    nfa.push(Default::default());
    while let Some(((state, progress), from)) = pending.pop() {
        let state = &automaton.states[state];
        budget.charge(8 * (1 + state.edges.len()) + cuts.len())?;
        let mut after_markers = vec![from];
        for edge in &state.edges {
            budget.charge(edge.on.ranges().len() / 2)?;
            let mut next = progress;
            let markers = next.advance_all(cuts, &edge.all_events()) * usize::from(marks);
            while after_markers.len() <= markers {
                let fresh = nfa.len();
                nfa[after_markers[after_markers.len() - 1]].1.push((CharSet::single(MARKER), fresh));
                nfa.push(Default::default());
                after_markers.push(fresh);
            }
            let to = *numbers.entry((edge.to, next)).or_insert_with(|| {
                pending.push(((edge.to, next), nfa.len()));
                nfa.push(Default::default());
                nfa.len() - 1
            });
            nfa[after_markers[markers]].1.push((edge.on.clone(), to));
        }
        let missing = cuts.len() - progress.passed;
        for events in &state.endings {
            if marks && missing > 0 {
                nfa[from].1.push((CharSet::single(MARKER), missing - 1));
            } else {
                nfa[from].0 |= { progress }.advance_all(cuts, events) == missing;
            }
        }
    }
    Ok(nfa)
}

pub fn automaton_for(
    build: &mut Builder,
    search: Search,
    cuts: &[Cut],
    limit: Option<usize>,
    budget: &Budget,
) -> Result<std::sync::Arc<Automaton>, Stop> {
    let group = |&(_, Event::Open(group) | Event::Close(group)): &Cut| group;
    let mut groups: Vec<usize> = cuts.iter().map(group).chain([0]).collect();
    groups.sort_unstable();
    groups.dedup();
    scan_automaton(build, search, limit, groups, budget)
}

/// The subjects with a marker at each of `cuts`, or without `marks` those that have the last cut.
pub fn cut_language(
    build: &mut Builder,
    search: Search,
    cuts: &[Cut],
    marks: bool,
    budget: &Budget,
) -> Result<Regex, Stop> {
    let automaton = automaton_for(build, search, cuts, cuts.last().map(|cut| cut.0 + 1), budget)?;
    let nfa = follow(&automaton, cuts, marks, budget)?;
    Ok(build.languages().automaton(nfa, cuts.len() + 1))
}

/// The position of each cut in `s`, and a formula that holds of just these.
pub fn cut_at(
    build: &mut Builder,
    search: Search,
    s: TermId,
    cuts: &[Cut],
    budget: &Budget,
) -> Result<(Vec<Linear>, TermId), Stop> {
    let pattern = compiled(build, search.pattern)?;
    if pattern.is_regular() && !search.is_loose {
        mark(build, search, s, cuts, budget)
    } else {
        cut_approximately(build, search, s, cuts, budget)
    }
}

pub fn mark(
    build: &mut Builder,
    search: Search,
    s: TermId,
    cuts: &[Cut],
    budget: &Budget,
) -> Result<(Vec<Linear>, TermId), Stop> {
    let key = (search, cuts.to_vec());
    let language = match build.cache::<Cache>().marked.get(&key) {
        Some(&language) => language,
        None => cut_language(build, search, cuts, true, budget)?,
    };
    build.cache::<Cache>().marked.insert(key, language);
    let positions: Vec<Linear> =
        (0..cuts.len()).map(|first| boundary(build, search, s, &cuts[first..])).collect();
    let (marker, length) = (build.terms.string([MARKER]), build.length(s));
    let (mut parts, mut facts, mut last) = (Vec::new(), Vec::new(), &Linear::default());
    for position in positions.iter().chain([&length]) {
        facts.push(build.at_most(last, position));
        parts.extend([slice(build, s, last, position), marker]);
        last = position;
    }
    let marked = build.concat(&parts[..parts.len() - 1]);
    facts.push(build.member(marked, language));
    Ok((positions, build.and(facts)))
}

/// A condition under which none of `cuts` lies inside a character of `s`.
pub fn cuts_are_between(
    build: &mut Builder,
    search: Search,
    s: TermId,
    cuts: &[Cut],
    budget: &Budget,
) -> Result<TermId, Stop> {
    let automaton = automaton_for(build, search, cuts, cuts.last().map(|cut| cut.0 + 1), budget)?;
    Ok(if automaton.cuts_characters() { astral::is_code_units(build, s) } else { TermId::TRUE })
}

pub fn slice(build: &mut Builder, s: TermId, from: &Linear, to: &Linear) -> TermId {
    build.window(s, from, &(to - from))
}

/// The witness for the first of `cuts`. Those of a match itself are the same in every list.
fn boundary(build: &mut Builder, search: Search, s: TermId, cuts: &[Cut]) -> Linear {
    let certain = cuts.iter().position(|cut| matches!(cut.1, Event::Open(0) | Event::Close(0)));
    let events = cuts[..certain.map_or(cuts.len(), |at| at + 1)].iter().map(|cut| cut.1).collect();
    let Cache { boundaries, boundary_numbers, .. } = build.cache();
    let entry = boundary_numbers.entry(Boundary { search, index: cuts[0].0, events });
    let number = *entry.or_insert_with_key(|boundary| {
        boundaries.push(boundary.clone());
        boundaries.len() as u32 - 1
    });
    let witness = build.witness(&MATCH_BOUNDARY, number, &[s], Sort::Int);
    build.linear(witness)
}

/// The value of the boundary witness with this number, by the reference matcher.
fn match_boundary(build: &mut Builder, number: u32, s: &Rope, budget: &Budget) -> Result<Int, Stop> {
    let Boundary { search, index, events } = build.cache::<Cache>().boundaries[number as usize].clone();
    let (pattern, subject) = (compiled(build, search.pattern)?.relaxed().exact, written(s, budget)?);
    let matches = if search.splits {
        pattern.separators(&subject, budget)?
    } else {
        pattern.matches(&subject, index + 1, budget)?
    };
    let position =
        matches.get(index).and_then(|found| events.iter().find_map(|&event| found.position(event)));
    Ok(position.map_or(subject.len(), |offset| Offsets::new(&subject).position(offset)).into())
}

pub(super) fn written(s: &Rope, budget: &Budget) -> Result<Vec<u32>, Stop> {
    let length = s.len().to_usize().ok_or(Stop::Effort)?;
    budget.charge(length)?;
    s.to_vec(length).ok_or(Stop::Effort)
}
