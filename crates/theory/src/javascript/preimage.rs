//! Pre-images under replacements that reorder or repeat their groups, which no transducer can do.
//!
//! Each use of a group in the template gets a *track*: a run of the language's automaton over the group's
//! text, from a guessed state. At the end of the match the tracks must link up through the template's texts.

use base::{Budget, Stop};
use js::automaton::{Edge, Event};
use js::{Piece, utf16};
use lang::transducer::Transducer;
use lang::{CharSet, Languages, Regex};
use normal::Builder;
use term::TermId;

use super::astral::halves_of;
use super::cuts::automaton_for;
use super::replace::{Count, Template, replacement_of};
use super::{compiled, reads_lookaround};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Track {
    /// The guess that the track before must bear out. Nothing is guessed for the first.
    start: Option<Regex>,
    state: Regex,
    is_reading: bool,
}

/// Between matches there is one track, which reads the subject itself.
type Tracks = Vec<Track>;

/// A template as `texts[0] groups[0] texts[1] … texts[n]`.
struct Splice<'a> {
    groups: Vec<usize>,
    texts: Vec<Vec<u32>>,
    /// For each text, the states that it can lead to.
    ends: Vec<Vec<Regex>>,
    languages: &'a mut Languages,
    budget: &'a Budget,
}

fn copying(state: Regex) -> Tracks {
    vec![Track { start: None, state, is_reading: true }]
}

impl Splice<'_> {
    /// The states that the text with this index leads to from any of `states`.
    fn after(&mut self, mut states: Vec<Regex>, text: usize) -> Result<Vec<Regex>, Stop> {
        for &c in &self.texts[text] {
            for state in std::mem::take(&mut states) {
                let edges = self.languages.transitions(state, self.budget)?;
                self.budget.charge(1 + edges.len())?;
                states.extend(edges.iter().filter(|edge| edge.0.contains(c)).map(|edge| edge.1));
            }
            states.sort_unstable();
            states.dedup();
        }
        Ok(states)
    }

    fn begin_match(&mut self, state: Regex) -> Result<Vec<Tracks>, Stop> {
        let mut ways = vec![Tracks::new()];
        for index in 0..self.groups.len() {
            let starts = if index == 0 { self.after(vec![state], 0)? } else { self.ends[index].clone() };
            self.budget.charge(8 * ways.len() * starts.len())?;
            let is_reading = self.groups[index] == 0;
            let track = |&state| Track { start: (index > 0).then_some(state), state, is_reading };
            let extended = |way: &Tracks| {
                starts.iter().map(|start| [&way[..], &[track(start)]].concat()).collect::<Vec<_>>()
            };
            ways = ways.iter().flat_map(extended).collect();
        }
        Ok(ways)
    }

    fn end_match(&mut self, tracks: &Tracks) -> Result<Vec<Tracks>, Stop> {
        let mut states = Vec::new();
        for (index, track) in tracks.iter().enumerate() {
            if track.start.is_some_and(|start| !states.contains(&start)) {
                return Ok(Vec::new());
            }
            states = self.after(vec![track.state], index + 1)?;
        }
        Ok(states.into_iter().map(copying).collect())
    }

    fn pass(&mut self, tracks: &Tracks, events: &[Event]) -> Result<Vec<Tracks>, Stop> {
        let mut ways = vec![tracks.clone()];
        for &event in events {
            for mut way in std::mem::take(&mut ways) {
                match event {
                    Event::Open(0) => ways.extend(self.begin_match(way[0].state)?),
                    Event::Close(0) => ways.extend(self.end_match(&way)?),
                    Event::Open(group) | Event::Close(group) => {
                        let uses = way.iter_mut().zip(&self.groups).filter(|pair| *pair.1 == group);
                        uses.for_each(|(track, _)| track.is_reading = event == Event::Open(group));
                        ways.push(way);
                    }
                }
            }
        }
        Ok(ways)
    }

    /// The ways over the character of an edge. A track takes it in halves if an event of its own falls inside.
    fn cross(&mut self, tracks: Tracks, edge: &Edge) -> Result<Vec<(CharSet, Tracks)>, Stop> {
        if edge.inside.is_empty() {
            return self.read(tracks, edge.on.clone(), |_| true);
        }
        let falls_inside =
            |group| edge.inside.iter().any(|&(Event::Open(own) | Event::Close(own))| own == group);
        let halved: Vec<bool> =
            self.groups.iter().map(|&group| falls_inside(0) || falls_inside(group)).collect();
        let mut ways = Vec::new();
        for (on, way) in self.read(tracks, edge.on.clone(), |track| !halved[track])? {
            let [leads, trails] = halves_of(&on);
            for (leads, way) in self.read(way, leads, |track| halved[track])? {
                for way in self.pass(&way, &edge.inside)? {
                    for (trails, way) in self.read(way, trails.clone(), |track| halved[track])? {
                        ways.push((on.intersect(&utf16::joined_sets(&leads, &trails)), way));
                    }
                }
            }
        }
        Ok(ways)
    }

    /// The ways in which the reading tracks among the `chosen` take one character of `on`.
    fn read(
        &mut self,
        tracks: Tracks,
        on: CharSet,
        chosen: impl Fn(usize) -> bool,
    ) -> Result<Vec<(CharSet, Tracks)>, Stop> {
        let mut ways = vec![(on, tracks.clone())];
        for (index, track) in
            tracks.iter().enumerate().filter(|(index, track)| track.is_reading && chosen(*index))
        {
            let edges = self.languages.transitions(track.state, self.budget)?;
            for (on, mut way) in std::mem::take(&mut ways) {
                self.budget.charge(4 * edges.len())?;
                for (set, next) in edges.iter() {
                    way[index].state = *next;
                    ways.extend(
                        Some(on.intersect(set)).filter(|on| !on.is_empty()).map(|on| (on, way.clone())),
                    );
                }
            }
        }
        Ok(ways)
    }
}

/// The subjects for which `term` lies in `language`, if it replaces several matches by texts and groups.
/// A single replacement is defined in full by its cuts, which the search does better on.
pub fn js_preimage(
    build: &mut Builder,
    term: TermId,
    language: Regex,
    budget: &Budget,
) -> Result<Regex, Stop> {
    let replacement = replacement_of(build, term).ok_or(Stop::Effort)?;
    let (pattern, groups) = (compiled(build, replacement.search.pattern)?, replacement.groups());
    let (Template::Pieces(pieces), Count::All | Count::First(2..)) =
        (&replacement.template, replacement.count)
    else {
        return Err(Stop::Effort);
    };
    if groups.is_empty() || !pattern.is_regular() || reads_lookaround(build, term, &pattern) {
        return Err(Stop::Effort);
    }
    let mut texts = vec![Vec::new(); groups.len() + 1];
    let mut index = 0;
    for piece in pieces {
        match piece {
            Piece::Text(text) => texts[index].extend(text),
            Piece::Group(_) => index += 1,
            Piece::Before | Piece::After => return Err(Stop::Effort),
        }
    }
    let limit = if let Count::First(count) = replacement.count { Some(count) } else { None };
    let cuts: Vec<_> = groups.iter().map(|&group| (0, Event::Open(group))).collect();
    let automaton = automaton_for(build, replacement.search, &cuts, limit, budget)?;
    let states = build.languages().states(language, budget)?;
    let mut splice = Splice { groups, texts, ends: Vec::new(), languages: build.languages(), budget };
    splice.ends = (0..index).map(|text| splice.after(states.clone(), text)).collect::<Result<_, _>>()?;
    let acceptor = Transducer::explore((0, copying(language)), budget, |(state, tracks), moves| {
        for edge in &automaton.states[*state].edges {
            for way in splice.pass(tracks, &edge.events)? {
                for (on, way) in splice.cross(way, edge)? {
                    moves.read(on, &[], (edge.to, way));
                }
            }
        }
        for events in &automaton.states[*state].endings {
            if splice.pass(tracks, events)?.iter().any(|way| splice.languages.nullable(way[0].state)) {
                moves.finish(&[]);
            }
        }
        Ok(())
    })?;
    acceptor.domain(build.languages(), budget)
}
