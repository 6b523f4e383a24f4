//! Items, and replacements that use their groups in order, as transducers.

use base::{Budget, Stop};
use eval::ecma::char_set;
use js::automaton::{Automaton, Event};
use js::{Pattern, Piece};
use lang::transducer::{Out, Transducer};
use term::TermId;

use super::cuts::{Cut, Progress};
use super::replace::{Count, Replacement, Template};
use crate::rewrite::Rewriter;

/// What a transducer writes as it passes cuts.
#[derive(Default)]
struct Script {
    cuts: Vec<Cut>,
    /// What each cut writes.
    texts: Vec<Vec<u32>>,
    /// By the number of cuts passed, whether characters are copied.
    copies: Vec<bool>,
    /// Whether the script starts again after each match.
    repeats: bool,
}

impl Script {
    fn of_item(cuts: Vec<Cut>) -> Self {
        let copies = (0..=cuts.len()).map(|passed| passed + 1 == cuts.len()).collect();
        Self { texts: vec![Vec::new(); cuts.len()], cuts, copies, repeats: false }
    }

    /// `None` unless each group of the template ends before the next begins.
    fn of_template(pattern: &Pattern, pieces: &[Piece], groups: &[usize]) -> Option<Self> {
        let mut script = Self { copies: vec![true], repeats: true, ..Self::default() };
        script.add(Event::Open(0), false);
        let mut trailing = Vec::new();
        for piece in pieces {
            match *piece {
                Piece::Text(ref text) => trailing.extend(text),
                Piece::Group(0) if groups.len() == 1 => {
                    (script.texts[0], script.copies[1]) = (std::mem::take(&mut trailing), true);
                }
                Piece::Group(0) | Piece::Before | Piece::After => return None,
                Piece::Group(group) => {
                    *script.add(Event::Open(group), true) = std::mem::take(&mut trailing);
                    script.add(Event::Close(group), false);
                }
            }
        }
        *script.add(Event::Close(0), true) = trailing;
        script.cuts.iter().map(|cut| cut.1).eq(pattern.events(groups)).then_some(script)
    }

    /// Adds a cut, and returns its text.
    fn add(&mut self, event: Event, copies_after: bool) -> &mut Vec<u32> {
        self.cuts.push((0, event));
        self.copies.push(copies_after);
        self.texts.push_mut(Vec::new())
    }

    fn advance(&self, mut progress: Progress, events: &[Event]) -> (Progress, Vec<u32>) {
        let mut written = Vec::new();
        for &event in events {
            written.extend(self.texts[progress.advance(&self.cuts, event)].iter().flatten());
            if self.repeats && progress.matches > 0 {
                progress = Progress::default();
            }
        }
        (progress, written)
    }

    fn transducer(&self, automaton: &Automaton, budget: &Budget) -> Result<Transducer, Stop> {
        Transducer::explore((0, Progress::default()), budget, |&(state, progress), moves| {
            for edge in &automaton.states[state].edges {
                let (next, written) = self.advance(progress, &edge.events);
                let copied = self.copies[next.passed].then_some(Out::Copy(0));
                let output: Vec<Out> = written.into_iter().map(Out::Char).chain(copied).collect();
                moves.read(char_set(&edge.on), &output, (edge.to, next));
            }
            for events in &automaton.states[state].endings {
                moves.finish(&self.advance(progress, events).1);
            }
            Ok(())
        })
    }
}

impl Rewriter {
    /// The function that `term` applies to its subject, where that is a transducer.
    pub fn js_transducer(&mut self, term: TermId, budget: &Budget) -> Result<Option<Transducer>, Stop> {
        let (search, script, limit) = if let Some(item) = self.item(term) {
            let limit = item.cuts.last().map_or(0, |cut| cut.0 + 1);
            (item.search, Some(Script::of_item(item.cuts)), Some(limit))
        } else if let Some(replacement) = self.replacement(term)
            && let Replacement { search, template: Template::Pieces(ref pieces), count, .. } = replacement
        {
            let limit = match count {
                Count::All => None,
                Count::First(count) => Some(count),
                Count::Unknown(_) => return Ok(None),
            };
            (
                search,
                Script::of_template(&*self.pattern(search.pattern)?, pieces, &replacement.groups()),
                limit,
            )
        } else {
            return Ok(None);
        };
        let pattern = self.pattern(search.pattern)?;
        let Some(script) = script.filter(|_| pattern.is_regular() && !self.reads_lookaround(term, &pattern))
        else {
            return Ok(None);
        };
        let automaton = self.automaton_for(search, &script.cuts, limit, budget)?;
        script.transducer(&automaton, budget).map(Some)
    }
}
