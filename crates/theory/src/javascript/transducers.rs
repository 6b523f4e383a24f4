//! Items, and replacements that use their groups in order, as transducers.

use base::{Budget, Stop};
use js::automaton::{Automaton, Event};
use js::{Pattern, Piece};
use lang::Regex;
use lang::transducer::{Out, Transducer};
use normal::Builder;
use term::{Js, Op, TermId};

use super::astral::{Half, read_halves};
use super::cuts::{Cut, Progress, automaton_for};
use super::item::item_of;
use super::preimage::js_preimage;
use super::replace::{Count, Replacement, Template, replacement_of};
use super::sequence::{count_transducer, is_last_item, item_transducer};
use super::{compiled, reads_lookaround, search_of};
use crate::transduce::{Application, Operators};

/// The JavaScript operations, as the theory of transducers sees them.
pub struct Operations;

impl Operators for Operations {
    fn replaces(&self, op: Op) -> bool {
        matches!(op, Op::Js(Js::Replace { .. } | Js::ReplaceN { .. }, _))
    }

    fn application(&self, build: &Builder, term: TermId) -> Option<Application> {
        let (Op::SeqLen | Op::SeqNth, &[sequence, ref index @ ..]) =
            (build.terms.op(term), build.terms.args(term))
        else {
            return None;
        };
        let is_fixed = index.iter().all(|&index| build.is_constant(index)) || is_last_item(build, term);
        let (_, subject) = search_of(build, sequence).filter(|_| is_fixed)?;
        Some(Application { subject, is_open: true, excess: 0 })
    }

    fn transducer(
        &self,
        build: &mut Builder,
        term: TermId,
        budget: &Budget,
    ) -> Result<Option<Transducer>, Stop> {
        match (build.terms.op(term), build.terms.args(term)) {
            (Op::SeqLen, &[sequence]) => count_transducer(build, sequence, budget),
            (Op::SeqNth, &[sequence, _]) if is_last_item(build, term) => {
                item_transducer(build, sequence, true, budget)
            }
            _ => js_transducer(build, term, budget),
        }
    }

    fn preimage(
        &self,
        build: &mut Builder,
        term: TermId,
        language: Regex,
        budget: &Budget,
    ) -> Result<Regex, Stop> {
        js_preimage(build, term, language, budget)
    }
}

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
                let (middle, written) = self.advance(progress, &edge.events);
                let (next, between) = self.advance(middle, &edge.inside);
                if { middle }.advance_all(&self.cuts, &edge.inside) > 0 {
                    let halves = [(&written, middle), (&between, next)]
                        .map(|(text, progress)| Half { text, is_copied: self.copies[progress.passed] });
                    read_halves(moves, &edge.on, halves, (edge.to, next));
                    continue;
                }
                let copied = self.copies[next.passed].then_some(Out::Copy(0));
                let output: Vec<Out> = written.into_iter().map(Out::Char).chain(copied).collect();
                moves.read(edge.on.clone(), &output, (edge.to, next));
            }
            for events in &automaton.states[state].endings {
                moves.finish(&self.advance(progress, events).1);
            }
            Ok(())
        })
    }
}

/// The function that `term` applies to its subject, where that is a transducer.
fn js_transducer(build: &mut Builder, term: TermId, budget: &Budget) -> Result<Option<Transducer>, Stop> {
    let (search, script, limit) = if let Some(item) = item_of(build, term) {
        let limit = item.cuts.last().map_or(0, |cut| cut.0 + 1);
        (item.search, Some(Script::of_item(item.cuts)), Some(limit))
    } else if let Some(replacement) = replacement_of(build, term)
        && let Replacement { search, template: Template::Pieces(ref pieces), count, .. } = replacement
    {
        let limit = match count {
            Count::All => None,
            Count::First(count) => Some(count),
            Count::Unknown(_) => return Ok(None),
        };
        (
            search,
            Script::of_template(&*compiled(build, search.pattern)?, pieces, &replacement.groups()),
            limit,
        )
    } else {
        return Ok(None);
    };
    let pattern = compiled(build, search.pattern)?;
    let Some(script) = script.filter(|_| pattern.is_regular() && !reads_lookaround(build, term, &pattern))
    else {
        return Ok(None);
    };
    let automaton = automaton_for(build, search, &script.cuts, limit, budget)?;
    script.transducer(&automaton, budget).map(Some)
}
