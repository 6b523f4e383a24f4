//! Runs that follow one thread through each match.
//!
//! A run guesses the thread that wins. It is right exactly when that thread succeeds while every thread of
//! higher priority, and every earlier start, fails. Those become obligations, so only one guess survives.

use std::collections::BTreeMap;

use base::{Budget, CharSet, Stop};

use super::position::{Choices, Context, Dead, Position, Way};
use super::threads::{Side, Tag, Thread, Threads};
use super::{Edge, Event, Numbering, Scan, State};
use crate::operations::EmptyMatch;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Phase {
    Searching,
    Matching(Thread),
    Done,
}

/// A run also guesses whether a capture is the last of its group, and reports only that one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Capture {
    None,
    Last,
    ToBeCleared,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Progress {
    phase: Phase,
    /// The matches still to report, where there is a limit.
    left: Option<usize>,
    /// By reported group.
    captures: Vec<Capture>,
}

/// The passage of one run over one position.
struct Passage<'a> {
    position: Position<'a>,
    scan: Scan,
    /// Whether a search ends at the first place without a match.
    anchored: bool,
    empty_match: EmptyMatch,
    groups: &'a [usize],
    at_start: bool,
    at_end: bool,
    progress: Progress,
    events: Vec<Event>,
}

pub(super) fn explore(
    threads: &Threads,
    scan: Scan,
    sticky: bool,
    empty_match: EmptyMatch,
    groups: &[usize],
    budget: &Budget,
) -> Result<Vec<State>, Stop> {
    let (left, anchored) = match scan {
        Scan::Whole => (Some(1), true),
        Scan::Anywhere => (Some(1), sticky),
        Scan::Matches(limit) => (limit, sticky),
        Scan::Separators(limit) => (limit, false),
    };
    let phase = if left == Some(0) { Phase::Done } else { Phase::Searching };
    let mut keys = Numbering::new();
    keys.number((
        Context::start(threads),
        Progress { phase, left, captures: vec![Capture::None; groups.len()] },
    ));
    let (mut states, mut choices) = (Vec::new(), Choices::default());
    while let Some((context, progress)) = keys.get(states.len())? {
        let (mut edges, mut endings) = (BTreeMap::<_, Vec<(u32, u32)>>::new(), Vec::new());
        for symbol in threads.symbols.iter().map(Some).chain([None]) {
            let (at_start, at_end) = (context.before == Side::Edge, symbol.is_none());
            loop {
                budget.charge(10)?;
                let may_accept = at_end || scan != Scan::Whole;
                let position = Position::new(threads, &context, symbol, may_accept, &mut choices, budget);
                let (progress, events) = (progress.clone(), Vec::new());
                let passage = Passage {
                    position,
                    scan,
                    anchored,
                    empty_match,
                    groups,
                    at_start,
                    at_end,
                    progress,
                    events,
                };
                match (passage.run(), symbol) {
                    (Ok((events, key)), Some(symbol)) => {
                        budget.charge(symbol.class.ranges().len() / 2)?;
                        edges.entry((keys.number(key), events)).or_default().extend(symbol.class.ranges());
                    }
                    (Ok((events, _)), None) => endings.push(events),
                    (Err(Dead::Contradiction), _) => {}
                    (Err(Dead::Stopped(stop)), _) => return Err(stop),
                }
                if !choices.advance() {
                    break;
                }
            }
        }
        endings.sort_unstable();
        endings.dedup();
        let edges = edges.into_iter().map(|((to, events), ranges)| Edge {
            events,
            on: CharSet::from_ranges(ranges),
            inside: Vec::new(),
            to,
        });
        states.push(State { edges: edges.collect(), endings });
    }
    Ok(states)
}

impl<'a> Passage<'a> {
    fn run(mut self) -> Result<(Vec<Event>, (Context, Progress)), Dead> {
        let mut after_match = self.at_start;
        if let Phase::Matching(thread) = self.progress.phase {
            let ways = self.ways(thread)?;
            let way = self.pick(&ways)?;
            self.follow(way)?;
            after_match = true;
        }
        if self.progress.phase == Phase::Searching {
            self.search(after_match)?;
        }
        let context = self.position.finish(self.progress.phase != Phase::Done)?;
        match self.progress.phase {
            Phase::Matching(thread) if context.forbids(thread) => Err(Dead::Contradiction),
            _ => Ok((self.events, (context, self.progress))),
        }
    }

    fn has_priority(&self) -> bool {
        matches!(self.scan, Scan::Matches(_) | Scan::Separators(_))
    }

    fn ways(&mut self, thread: Thread) -> Result<Vec<Way<'a>>, Dead> {
        if self.has_priority() { self.position.ways(&[thread]) } else { self.position.all_ways(thread) }
    }

    /// Starts a match here, or passes the position by.
    fn search(&mut self, after_match: bool) -> Result<(), Dead> {
        let splits = matches!(self.scan, Scan::Separators(_));
        if splits && self.at_end && !self.at_start {
            return Ok(());
        }
        let may_pass = self.has_priority() || !(self.anchored || self.at_end);
        if may_pass && self.position.choices.choose(2)? == 0 {
            if self.has_priority() {
                let ways = self.ways(0)?;
                self.position.forbid(&ways)?;
            }
            if self.anchored {
                self.progress.phase = Phase::Done;
            }
            return Ok(());
        }
        let ways = self.ways(0)?;
        let way = self.pick(&ways)?;
        // An empty separator never ends an empty part.
        if splits && after_match && way.next.is_none() && !self.at_end {
            return Ok(());
        }
        if self.empty_match == EmptyMatch::NeverTouches && after_match && !self.at_start && way.next.is_none()
        {
            return Ok(());
        }
        self.report(Event::Open(0));
        self.follow(way)?;
        if self.empty_match == EmptyMatch::Retries && self.progress.phase == Phase::Searching {
            self.retry(ways)?;
        }
        Ok(())
    }

    /// After an empty match, starts the best one here that is not empty, if there is one.
    fn retry(&mut self, mut ways: Vec<Way<'a>>) -> Result<(), Dead> {
        ways.retain(|way| way.next.is_some());
        if self.position.choices.choose(2)? == 0 {
            if self.anchored {
                self.progress.phase = Phase::Done;
            }
            return self.position.forbid(&ways);
        }
        let way = self.pick(&ways)?;
        self.report(Event::Open(0));
        self.follow(way)
    }

    fn pick<'w>(&mut self, ways: &'w [Way<'a>]) -> Result<&'w Way<'a>, Dead> {
        let index = self.position.choices.choose(ways.len())?;
        if self.has_priority() {
            self.position.forbid(&ways[..index])?;
        }
        Ok(&ways[index])
    }

    fn follow(&mut self, way: &Way<'_>) -> Result<(), Dead> {
        for tag in &way.tags {
            for (index, &group) in self.groups.iter().enumerate() {
                self.progress.captures[index] = match (tag, self.progress.captures[index]) {
                    (Tag::Open { group: opened, .. }, Capture::Last) if *opened == group => {
                        return Err(Dead::Contradiction);
                    }
                    (Tag::Open { group: opened, repeated }, _)
                        if *opened == group && !(*repeated && self.position.choices.choose(2)? == 1) =>
                    {
                        self.events.push(Event::Open(group));
                        Capture::Last
                    }
                    (Tag::Open { group: opened, .. }, _) if *opened == group => Capture::ToBeCleared,
                    (&&Tag::Close(closed), Capture::Last) if closed == group => {
                        self.events.push(Event::Close(group));
                        Capture::Last
                    }
                    (Tag::Clear(cleared), Capture::Last) if cleared.contains(&group) => {
                        return Err(Dead::Contradiction);
                    }
                    (Tag::Clear(cleared), _) if cleared.contains(&group) => Capture::None,
                    (_, capture) => capture,
                };
            }
        }
        if let Some(thread) = way.next {
            self.progress.phase = Phase::Matching(thread);
            return Ok(());
        }
        if self.progress.captures.contains(&Capture::ToBeCleared) {
            return Err(Dead::Contradiction);
        }
        self.report(Event::Close(0));
        self.progress.captures.fill(Capture::None);
        self.progress.left = self.progress.left.map(|left| left - 1);
        self.progress.phase = if self.progress.left == Some(0) { Phase::Done } else { Phase::Searching };
        Ok(())
    }

    fn report(&mut self, event: Event) {
        if self.groups.contains(&0) {
            self.events.push(event);
        }
    }
}
