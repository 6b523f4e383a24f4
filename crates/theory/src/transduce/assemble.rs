//! Joins the factors of a network into one relation, with a track for each string.
//!
//! Invariant: every assignment that meets the factors is a tuple of the `possible` relation. Automata
//! cannot tie two tracks of one relation together in general, so it may have further tuples.

use base::{Budget, Stop};
use lang::Regex;
use lang::transducer::{Agreement, Part, Relation};
use normal::{Builder, Linear};
use term::TermId;

use super::Cache;
use super::network::{Factor, Span};

#[derive(Clone, Default)]
pub struct Track {
    pub term: Option<TermId>,
    /// The length, unless it follows from those of the other tracks.
    pub length: Option<Linear>,
    /// No factor says how the string is made.
    pub is_source: bool,
    /// It stands for a second use of the term, and is not tied to the first.
    pub is_copy: bool,
}

/// Some tracks, and what is known to relate them.
#[derive(Clone)]
struct Group {
    relation: Relation,
    tracks: Vec<Track>,
}

/// The relation of a network, on the tracks that have a length.
pub struct Assembly {
    pub tracks: Vec<Track>,
    pub possible: Relation,
    /// The tuples that surely meet the equations and disequations, if those are not all.
    pub certain: Option<Relation>,
    /// The concatenations whose parts depend on one string in a way that the relation does not show.
    pub loose: Vec<TermId>,
}

struct Assembler<'a> {
    build: &'a mut Builder,
    budget: &'a Budget,
    groups: Vec<Group>,
    loose: Vec<TermId>,
}

pub fn assemble(build: &mut Builder, network: &[Factor], budget: &Budget) -> Result<Assembly, Stop> {
    let mut assembler = Assembler { build, budget, groups: Vec::new(), loose: Vec::new() };
    let mut closing = Vec::new();
    for factor in network {
        match *factor {
            Factor::Equation { sides, holds, .. } if !holds || assembler.together(sides).is_some() => {
                closing.push((sides, holds));
            }
            _ => assembler.add(factor)?,
        }
    }
    let groups = std::mem::take(&mut assembler.groups);
    let whole = match <[Group; 1]>::try_from(groups) {
        Ok([only]) => only,
        Err(groups) => assembler.concat(groups.into_iter().map(|group| (group, 0)).collect(), None)?,
    };
    let (mut possible, mut certain) = (whole.relation.clone(), None::<Relation>);
    for (sides, holds) in closing {
        let [Some(a), Some(b)] = sides.map(|side| whole.track(side)) else { continue };
        let wanted = if holds { Agreement::Same } else { Agreement::Different };
        let comparison = possible.compare([a, b], budget)?;
        if certain.is_some() || comparison.has(Agreement::Undecided) {
            let start = certain.as_ref().unwrap_or(&possible);
            certain = Some(start.sample().compare([a, b], budget)?.select(&[wanted], budget)?);
        }
        possible = comparison.select(&[wanted, Agreement::Undecided], budget)?;
    }
    let measured: Vec<usize> =
        (0..whole.tracks.len()).filter(|&track| whole.tracks[track].length.is_some()).collect();
    Ok(Assembly {
        tracks: measured.iter().map(|&track| whole.tracks[track].clone()).collect(),
        possible: possible.project(&measured),
        certain: certain.map(|certain| certain.project(&measured)),
        loose: assembler.loose,
    })
}

impl Group {
    fn track(&self, term: TermId) -> Option<usize> {
        self.tracks.iter().position(|track| track.term == Some(term) && !track.is_copy)
    }
}

impl Assembler<'_> {
    fn together(&self, [a, b]: [TermId; 2]) -> Option<&Group> {
        self.groups.iter().find(|group| group.track(a).is_some() && group.track(b).is_some())
    }

    /// Removes the group of `term` and gives its track. A new term is any string.
    fn take(&mut self, term: TermId) -> Result<(Group, usize), Stop> {
        let found =
            self.groups.iter().enumerate().find_map(|(index, group)| Some((index, group.track(term)?)));
        if let Some((index, track)) = found {
            return Ok((self.groups.remove(index), track));
        }
        let (language, track) = match self.build.terms.as_word(term).cloned() {
            Some(_) if self.build.has_markers(term) => return Err(Stop::Effort),
            Some(word) => (self.build.languages().word(&word), Track::default()),
            None => (
                Regex::ALL,
                Track {
                    term: Some(term),
                    length: Some(self.build.length(term)),
                    is_source: true,
                    is_copy: false,
                },
            ),
        };
        Ok((Group { relation: self.language(language)?, tracks: vec![track] }, 0))
    }

    fn language(&mut self, language: Regex) -> Result<Relation, Stop> {
        Relation::of_language(self.build.languages(), language, self.budget)
    }

    /// Joins `relation`, whose first track is `term` and whose others are `added`.
    fn extend(&mut self, term: TermId, relation: &Relation, added: Vec<Track>) -> Result<(), Stop> {
        let (mut group, track) = self.take(term)?;
        group.relation = group.relation.join(track, relation, 0, self.budget)?;
        group.tracks.extend(added);
        self.groups.push(group);
        Ok(())
    }

    fn add(&mut self, factor: &Factor) -> Result<(), Stop> {
        match *factor {
            Factor::Step { result, subject, transducer, excess, .. } => {
                let is_string = self.build.terms.sort(result) == term::Sort::String;
                let length =
                    if is_string { self.build.length(result) } else { self.build.linear(result) + excess };
                let track =
                    Track { term: is_string.then_some(result), length: Some(length), ..Track::default() };
                let relation = Relation::of_transducer(&self.build.cache::<Cache>().get(transducer));
                self.extend(subject, &relation, vec![track])
            }
            Factor::Language { s, language, .. } => {
                // Arithmetic has the bounds on the length, so the automaton need not count to them.
                let language = self.build.languages().without_counters(language);
                let relation = self.language(language)?;
                self.extend(s, &relation, Vec::new())
            }
            Factor::Cuts { base, ref cuts, ref spans, .. } => self.cut(base, cuts, spans),
            Factor::Concat(whole) => self.add_concat(whole),
            Factor::Equation { sides: [a, b], .. } => {
                let ((mut group, track), (mut other, other_track)) = (self.take(a)?, self.take(b)?);
                // Both sides keep a track, so that each is still found under its own name.
                let doubled: Vec<usize> = (0..other.tracks.len()).chain([other_track]).collect();
                let other_relation = other.relation.project(&doubled);
                group.relation =
                    group.relation.join(track, &other_relation, doubled.len() - 1, self.budget)?;
                group.tracks.append(&mut other.tracks);
                self.groups.push(group);
                Ok(())
            }
        }
    }

    fn add_concat(&mut self, whole: TermId) -> Result<(), Stop> {
        let args = self.build.args(whole);
        let mut parts: Vec<(Group, usize)> = Vec::new();
        for &part in &args {
            let again = parts.iter().find_map(|(group, _)| Some((group.clone(), group.track(part)?)));
            parts.push(match again {
                Some((mut copy, track)) => {
                    copy.tracks.iter_mut().for_each(|track| track.is_copy = true);
                    (copy, track)
                }
                None => self.take(part)?,
            });
        }
        let is_copy = |(group, _): &(Group, usize)| group.tracks.iter().all(|track| track.is_copy);
        if parts.iter().any(is_copy) {
            // Parts that are related already may still be written one after the other.
            let originals = parts
                .iter()
                .zip(&args)
                .filter(|&(part, &arg)| !is_copy(part) && !self.build.is_constant(arg));
            let mut group = self.concat(originals.map(|(part, _)| part.clone()).collect(), None)?;
            let part = |&arg| {
                self.build.terms.as_word(arg).cloned().map(Part::Word).or(group.track(arg).map(Part::Track))
            };
            let items: Vec<Part> = args.iter().filter_map(part).collect();
            if let Some(glued) = group.relation.glue(&items, self.budget)? {
                group.relation = glued;
                group.tracks.push(Track { term: Some(whole), ..Track::default() });
                self.groups.push(group);
                return Ok(());
            }
            self.loose.push(whole);
        }
        let group = self.concat(parts, Some(whole))?;
        self.groups.push(group);
        Ok(())
    }

    fn concat(&self, parts: Vec<(Group, usize)>, whole: Option<TermId>) -> Result<Group, Stop> {
        let (mut tracks, mut relations) = (Vec::new(), Vec::new());
        for (group, track) in parts {
            tracks.extend(group.tracks);
            relations.push((group.relation, track));
        }
        tracks.push(Track { term: whole, ..Track::default() });
        Ok(Group { relation: Relation::concat(&relations, self.budget)?, tracks })
    }

    fn cut(
        &mut self,
        base: TermId,
        cuts: &[Linear],
        spans: &[(Span, std::ops::Range<usize>)],
    ) -> Result<(), Stop> {
        let count = cuts.len() - 1;
        let piece = |pair: &[Linear]| Track { length: Some(&pair[1] - &pair[0]), ..Track::default() };
        let mut tracks: Vec<Track> = cuts.windows(2).map(piece).collect();
        let ranges = (0..count).map(|piece| piece..piece + 1).chain(spans.iter().map(|span| span.1.clone()));
        let mut relation = Relation::pieces(count, &ranges.collect::<Vec<_>>());
        for (span, _) in spans {
            let (term, language) = match span {
                Span::Window(window) => {
                    (Some(*window), self.build.languages().concat(Regex::ANY_CHAR, Regex::ALL))
                }
                Span::Read(_, codes) => (None, self.build.languages().chars(codes.clone())),
            };
            tracks.push(Track { term, ..Track::default() });
            relation = relation.join(tracks.len(), &self.language(language)?, 0, self.budget)?;
        }
        self.extend(base, &relation, tracks)
    }
}
