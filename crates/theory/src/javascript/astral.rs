//! Characters above 0xFFFF, which a pattern reads as two code units and may cut in two.
//!
//! A cut inside such a character has the position before it, so the text between two cuts is a window of the
//! subject only if neither is inside. Lemmas that need that have it as a condition. Transducers are exact.

use base::{Budget, CharSet, Stop};
use infer::Candidate;
use js::automaton::{Automaton, Edge, State};
use js::utf16::{self, Slice};
use lang::transducer::{Moves, Out};
use normal::{Builder, Linear};
use term::{Op, TermId};

use super::{cuts, search_of};

/// `s` has no astral character.
pub(super) fn is_code_units(build: &mut Builder, s: TermId) -> TermId {
    let unit = build.languages().chars(utf16::code_units());
    let units = build.languages().star(unit);
    build.member(s, units)
}

/// Whether the candidate gives the subject of `term` a character for which its definition may be silent.
pub(super) fn has_astral_subject(
    build: &mut Builder,
    candidate: &Candidate,
    term: TermId,
    budget: &Budget,
) -> Result<bool, Stop> {
    let operation = if search_of(build, term).is_some() { term } else { build.terms.args(term)[0] };
    let Some((_, s)) = search_of(build, operation) else { return Ok(false) };
    let Ok(value) = candidate.value(build, s, budget) else { return Ok(false) };
    let unit = build.languages().chars(utf16::code_units());
    let units = build.languages().star(unit);
    value.as_str().map_or(Ok(false), |text| Ok(!build.languages().matches(units, text, budget)?))
}

/// The text of `slice` in a subject that has astral characters where the slice has its halves.
pub(super) fn slice_term(build: &mut Builder, s: TermId, slice: &Slice) -> TermId {
    let (start, end) = (slice.whole.start, slice.whole.end);
    let mut half = |position: usize, op: Op, base: i64| {
        let code = build.read(s, &Linear::constant(position));
        let args = [build.sum(&code), build.terms.int(0x400)];
        let digit = build.apply(op, &args);
        let unit = build.sum(&(build.linear(digit) + base));
        build.apply(Op::FromCode, &[unit])
    };
    let trail = slice.trail.map_or(TermId::EMPTY, |_| half(start - 1, Op::Mod, 0xDC00));
    let lead = slice.lead.map_or(TermId::EMPTY, |_| half(end, Op::Div, 0xD800 - 0x10000 / 0x400));
    let whole = cuts::slice(build, s, &Linear::constant(start), &Linear::constant(end));
    build.concat(&[trail, whole, lead])
}

/// What a transducer does at one half of a character: it writes a text, and then perhaps the half.
pub(super) struct Half<'a> {
    pub text: &'a [u32],
    pub is_copied: bool,
}

/// Reads an astral character of `on` as its two halves.
pub(super) fn read_halves<K: Clone>(moves: &mut Moves<K>, on: &CharSet, [first, second]: [Half; 2], to: K) {
    let output = |lead: Option<Out>, trail: Option<Out>| -> Vec<Out> {
        let [before, between] = [&first, &second].map(|half| half.text.iter().copied().map(Out::Char));
        before.chain(lead).chain(between).chain(trail).collect()
    };
    if !first.is_copied && !second.is_copied {
        return moves.read(on.clone(), &output(None, None), to);
    }
    // Among the characters that share a lead, the trail is the character less a constant.
    for start in utf16::astral().ranges().iter().flat_map(|&(low, high)| (low..=high).step_by(0x400)) {
        let Some([lead, trail]) = utf16::halves(start) else { continue };
        let output = output(
            first.is_copied.then_some(Out::Char(lead)),
            second.is_copied.then_some(Out::Copy(trail as i32 - start as i32)),
        );
        moves.read(on.intersect(&CharSet::range(start, start + 0x3FF)), &output, to.clone());
    }
}

/// The leads and the trails of the astral characters of `on`.
pub(super) fn halves_of(on: &CharSet) -> [CharSet; 2] {
    let pairs = utf16::pairs(on);
    [0, 1].map(|half| CharSet::from_ranges(pairs.iter().flat_map(|pair| pair[half].ranges()).copied()))
}

/// The states of an automaton that reads each character that `automaton` cuts as some lead and some trail.
pub(super) fn with_halves_apart(automaton: &Automaton) -> Vec<State> {
    let (mut states, mut middles) = (automaton.states.clone(), Vec::new());
    for edge in states.iter_mut().flat_map(|state| &mut state.edges).filter(|edge| !edge.inside.is_empty()) {
        let [leads, trails] = halves_of(&edge.on);
        let second = Edge { events: std::mem::take(&mut edge.inside), on: trails, ..edge.clone() };
        (edge.on, edge.to) = (leads, automaton.states.len() + middles.len());
        middles.push(State { edges: vec![second], endings: Vec::new() });
    }
    states.extend(middles);
    states
}
