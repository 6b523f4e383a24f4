//! The order in which pieces are taken, and what taking each does to the open boundaries.
//!
//! A *frontier* lists the states at the open boundaries. Where the left side was taken, that is the state in
//! which the next occurrence starts. Where the right side was taken, it is a guess at the state in which the
//! occurrence before will end, ahead of any word between the two.

use std::cmp::Reverse;

use base::{Budget, Int, Map, Rope, Stop};

use super::{Item, Membership, System};
use crate::boolean::Members;
use crate::derivative::NODE_TICKS;
use crate::{Languages, Regex};

pub(super) type Frontier = Members;

/// A piece at one place in a membership. Those of one membership are consecutive.
pub(super) struct Occurrence {
    pub piece: usize,
    /// For the first of a membership, its language without the words at both ends.
    language: Option<Regex>,
    /// For all but the last of a membership, the word up to the next.
    gap: Option<Rope>,
    /// With the given lengths, how much of the membership is left after this occurrence.
    pub tail: Int,
}

/// Where to find a state while a piece is taken.
#[derive(Clone, Copy)]
enum Source {
    Language(Regex),
    Frontier(usize),
    Guess(usize),
    /// The end of a track, and then the word that follows.
    Track(usize),
}

/// The taking of one piece.
#[derive(Default)]
pub(super) struct Stage {
    pub piece: usize,
    /// Whether no boundary is open before it, so that it is independent of the stages before.
    pub fresh: bool,
    /// The occurrences whose end states are guessed.
    pub guessed: Vec<usize>,
    /// The starts of the occurrences that end their membership, and so only have to accept.
    closing: Vec<Source>,
    /// The other occurrences: which, its start, and the state that it must end in if that is settled.
    tracks: Vec<(usize, Source, Option<Source>)>,
    next: Vec<Source>,
}

pub(super) struct Plan {
    pub occurrences: Vec<Occurrence>,
    pub stages: Vec<Stage>,
    /// For an occurrence, a superset of the states in which it can end.
    pub ends: Map<usize, Vec<Regex>>,
}

impl Plan {
    /// `None` if a membership is plainly false. With `sized`, the plan is only for the pieces' given lengths.
    pub fn new(
        store: &mut Languages,
        system: &System,
        sized: bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let mut lines = Vec::new();
        for membership in &system.memberships {
            budget.charge(membership.items.len() * NODE_TICKS)?;
            let Some(line) = occurrences_of(store, system, membership, sized, budget)? else {
                return Ok(None);
            };
            lines.push(line);
        }
        lines.sort_by_key(|line| Reverse(line.len()));
        let occurrences: Vec<Occurrence> = lines.into_iter().flatten().collect();
        let mut places = vec![Vec::new(); system.pieces.len()];
        occurrences.iter().enumerate().for_each(|(index, occurrence)| places[occurrence.piece].push(index));
        let mut open = Vec::new();
        let mut stages = Vec::new();
        for piece in order(&occurrences, &places) {
            budget.charge(open.len() + places[piece].len() * NODE_TICKS)?;
            stages.push(Stage::new(piece, &places[piece], &occurrences, &mut open));
        }
        Ok(Some(Self { occurrences, stages, ends: Map::default() }))
    }

    /// Fills `ends` for the guessed occurrences. `reach` gives the states in which an occurrence can end,
    /// from those in which it can start.
    pub fn find_ends(
        &mut self,
        store: &mut Languages,
        budget: &Budget,
        mut reach: impl FnMut(&mut Languages, &Occurrence, &[Regex]) -> Result<Vec<Regex>, Stop>,
    ) -> Result<(), Stop> {
        for &guessed in self.stages.iter().flat_map(|stage| &stage.guessed) {
            let mut first = guessed;
            while self.occurrences[first].language.is_none() && !self.ends.contains_key(&first) {
                first -= 1;
            }
            for index in first..=guessed {
                if self.ends.contains_key(&index) {
                    continue;
                }
                let mut starts = Vec::from_iter(self.occurrences[index].language);
                if starts.is_empty() {
                    for &end in &self.ends[&(index - 1)] {
                        starts.push(self.cross(store, index - 1, end, budget)?);
                    }
                }
                starts.retain(|&start| start != Regex::NONE);
                let mut ends = reach(store, &self.occurrences[index], &starts)?;
                ends.sort_unstable();
                ends.dedup();
                self.ends.insert(index, ends);
            }
        }
        Ok(())
    }

    /// The first guess for a stage, if there is one.
    pub fn first_guess(&self, stage: &Stage) -> Option<Vec<usize>> {
        stage.guessed.iter().map(|guessed| (!self.ends[guessed].is_empty()).then_some(0)).collect()
    }

    /// Counts on to the next guess, if there is one.
    pub fn next_guess(&self, stage: &Stage, mut guess: Vec<usize>) -> Option<Vec<usize>> {
        for (digit, guessed) in guess.iter_mut().zip(&stage.guessed) {
            *digit = (*digit + 1) % self.ends[guessed].len();
            if *digit != 0 {
                return Some(guess);
            }
        }
        None
    }

    /// The state from which the piece of `stage` is read.
    pub fn start(
        &self,
        store: &mut Languages,
        stage: &Stage,
        frontier: &[Regex],
        guess: &[usize],
        budget: &Budget,
    ) -> Result<Regex, Stop> {
        budget.charge((1 + stage.closing.len() + stage.tracks.len()) * NODE_TICKS)?;
        let mut states = Members::new();
        for source in stage.tracks.iter().map(|track| track.1).chain(stage.closing.iter().copied()) {
            let state = self.state(stage, source, frontier, guess, &[]);
            states.push(match source {
                Source::Guess(index) => self.cross(store, stage.guessed[index], state, budget)?,
                _ => state,
            });
        }
        if states.contains(&Regex::NONE) {
            return Ok(Regex::NONE);
        }
        states.push(Regex::ALL);
        let (tracks, closing) = states.split_at(stage.tracks.len());
        let accepted = store.inter(closing);
        Ok(store.product(tracks, accepted))
    }

    /// The frontier after the piece of `stage` led its tracks to `ends`, unless they break a guess or die.
    pub fn advance(
        &self,
        store: &mut Languages,
        stage: &Stage,
        frontier: &[Regex],
        guess: &[usize],
        ends: &[Regex],
        budget: &Budget,
    ) -> Result<Option<Frontier>, Stop> {
        budget.charge(NODE_TICKS + stage.next.len() + ends.len())?;
        let state = |source| self.state(stage, source, frontier, guess, ends);
        if stage.tracks.iter().zip(ends).any(|(track, &end)| track.2.is_some_and(|goal| state(goal) != end)) {
            return Ok(None);
        }
        let mut next = Frontier::new();
        for &source in &stage.next {
            next.push(match source {
                Source::Track(index) => self.cross(store, stage.tracks[index].0, ends[index], budget)?,
                _ => state(source),
            });
        }
        Ok((!next.contains(&Regex::NONE)).then_some(next))
    }

    /// For each track of `stage`, how much of its membership is left after it.
    pub fn tails(&self, stage: &Stage) -> Vec<Int> {
        stage.tracks.iter().map(|track| self.occurrences[track.0].tail.clone()).collect()
    }

    fn state(
        &self,
        stage: &Stage,
        source: Source,
        frontier: &[Regex],
        guess: &[usize],
        ends: &[Regex],
    ) -> Regex {
        match source {
            Source::Language(language) => language,
            Source::Frontier(index) => frontier[index],
            Source::Guess(index) => self.ends[&stage.guessed[index]][guess[index]],
            Source::Track(index) => ends[index],
        }
    }

    /// Reads the word after an occurrence.
    fn cross(
        &self,
        store: &mut Languages,
        occurrence: usize,
        end: Regex,
        budget: &Budget,
    ) -> Result<Regex, Stop> {
        self.occurrences[occurrence].gap.as_ref().map_or(Ok(end), |gap| store.after(end, gap, budget))
    }
}

impl Stage {
    /// `open` names each open boundary by the occurrence on its left, and is updated.
    fn new(piece: usize, places: &[usize], occurrences: &[Occurrence], open: &mut Vec<usize>) -> Self {
        let mut stage = Self { piece, fresh: open.is_empty(), ..Self::default() };
        let mut pending: Map<usize, Source> =
            (0..open.len()).map(|at| (open[at], Source::Frontier(at))).collect();
        // From the right, so that a guess is there for the occurrence that has to meet it.
        for &index in places.iter().rev() {
            let start =
                occurrences[index].language.map(Source::Language).or_else(|| pending.remove(&(index - 1)));
            let start = start.unwrap_or_else(|| {
                let guess = Source::Guess(stage.guessed.len());
                stage.guessed.push(index - 1);
                pending.insert(index - 1, guess);
                open.push(index - 1);
                guess
            });
            if occurrences[index].gap.is_none() {
                stage.closing.push(start);
                continue;
            }
            let goal = pending.remove(&index);
            if goal.is_none() {
                pending.insert(index, Source::Track(stage.tracks.len()));
                open.push(index);
            }
            stage.tracks.push((index, start, goal));
        }
        open.retain(|boundary| pending.contains_key(boundary));
        stage.next = open.iter().map(|boundary| pending[boundary]).collect();
        stage
    }
}

/// The occurrences in a membership: none if it is plainly true, and `None` if it is plainly false.
fn occurrences_of(
    store: &mut Languages,
    system: &System,
    membership: &Membership,
    sized: bool,
    budget: &Budget,
) -> Result<Option<Vec<Occurrence>>, Stop> {
    let (mut pieces, mut words) = (Vec::new(), vec![Vec::new()]);
    for item in &membership.items {
        match *item {
            Item::Piece(piece) if sized && system.pieces[piece].length.is_zero() => {}
            Item::Piece(piece) => {
                pieces.push(piece);
                words.push(Vec::new());
            }
            Item::Word(ref word) => words[pieces.len()].push(word.clone()),
        }
    }
    let words: Vec<Rope> = words.into_iter().map(Rope::concat).collect();
    let mut language = membership.language;
    let [leading, gaps @ .., trailing] = &words[..] else {
        return Ok(store.matches(language, &words[0], budget)?.then(Vec::new));
    };
    let length_of = |&piece: &usize| system.pieces[piece].length.clone();
    let mut tail: Int = pieces.iter().map(length_of).chain(gaps.iter().map(Rope::len)).sum();
    if sized {
        language = store.at_length(language, &(leading.len() + &tail + trailing.len())).0;
    }
    language = store.after(language, leading, budget)?;
    language = store.before(language, trailing, budget)?;
    if language == Regex::NONE || (sized && !store.facts(language).admits(&tail)) {
        return Ok(None);
    }
    if language == Regex::ALL {
        return Ok(store.matches(Regex::ALL, &Rope::concat(gaps.iter().cloned()), budget)?.then(Vec::new));
    }
    let occurrence = |(index, piece): (usize, &usize)| {
        let gap = gaps.get(index).cloned();
        let after = &tail - length_of(piece);
        tail = &after - gap.as_ref().map_or(Int::ZERO, Rope::len);
        Occurrence { piece: *piece, language: (index == 0).then_some(language), gap, tail: after }
    };
    Ok(Some(pieces.iter().enumerate().map(occurrence).collect()))
}

/// The pieces that occur, one connected component after another. A piece comes after those to its left
/// unless they form a cycle, and short memberships are finished first, so that few boundaries stay open.
fn order(occurrences: &[Occurrence], places: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut entered = vec![false; places.len()];
    let mut wanted: Vec<usize> = occurrences.iter().rev().map(|occurrence| occurrence.piece).collect();
    while let Some(root) = wanted.pop() {
        let mut stack = vec![(root, false)];
        while let Some((piece, ready)) = stack.pop() {
            let places = places[piece].iter().copied();
            if ready {
                order.push(piece);
                wanted.extend(
                    places.filter(|&at| occurrences[at].gap.is_some()).map(|at| occurrences[at + 1].piece),
                );
            } else if !std::mem::replace(&mut entered[piece], true) {
                stack.push((piece, true));
                let inner = places.filter(|&at| occurrences[at].language.is_none());
                stack.extend(inner.map(|at| (occurrences[at - 1].piece, false)));
            }
        }
    }
    order
}
