//! The prioritised automaton of a pattern, with its counts and remembered texts spelt out.
//!
//! Invariant: whether a thread can succeed from a position depends on nothing but the subject. No cycle of
//! moves reads nothing, as an iteration that has read nothing cannot end.

use std::ops::Range;

use base::{Budget, CharSet, Map, Stop};

use super::Numbering;
use crate::program::{Program, Step};
use crate::unicode::case;
use crate::{Assertion, Pattern, class};

pub(super) type Thread = usize;

/// The text of a group that took no part, where a reference to it fails.
const UNSET: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tag {
    /// Only a group inside a loop can be cleared again.
    Open {
        group: usize,
        repeated: bool,
    },
    Close(usize),
    Clear(Range<usize>),
}

#[derive(Clone, Debug)]
pub(super) enum Move {
    /// The end of the pattern.
    Accept,
    /// The end of a lookaround's body.
    Return,
    /// The classes are disjoint.
    Read(Vec<(CharSet, Thread)>),
    Skip(Option<Tag>, Thread),
    /// In order of priority.
    Fork(Thread, Thread),
    Assert(Assertion, Thread),
    Look {
        behind: bool,
        negated: bool,
        body: Thread,
        next: Thread,
    },
}

/// What assertions can tell about the character on one side of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Edge,
    Word,
    LineTerminator,
    Other,
}

/// Characters that no thread tells apart.
pub(super) struct Symbol {
    pub class: CharSet,
    pub side: Side,
}

pub(super) struct Threads {
    /// By thread. Thread 0 is the start.
    pub moves: Vec<Move>,
    pub symbols: Vec<Symbol>,
    /// The bodies of the lookbehinds, sorted.
    pub lookbehinds: Vec<Thread>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Key {
    step: usize,
    counts: Vec<u32>,
    /// As in the matcher: how many watched iterations have read nothing yet.
    empty: u16,
    /// The atomic groups that were entered. A thread that asks whether one can end starts with none.
    atomic: u16,
    /// The thread takes the second way of the choice at `step`, provided that the first cannot end the group.
    yields: bool,
    /// For each referenced group, whether it is open, and its text so far.
    texts: Vec<(bool, Vec<u32>)>,
    /// How much of its text the current backreference has read.
    repeated: usize,
}

struct Builder<'a> {
    pattern: &'a Pattern,
    program: &'a Program,
    reported: &'a [usize],
    keys: Numbering<Key>,
}

impl Threads {
    pub fn new(pattern: &Pattern, reported: &[usize], budget: &Budget) -> Result<Self, Stop> {
        let program = &Program::compile(&pattern.tree, false);
        let mut builder = Builder { pattern, program, reported, keys: Numbering::new() };
        let unset = Vec::from_iter(pattern.tree.needs_captures().then_some(UNSET));
        let texts = vec![(false, unset); program.referenced.len()];
        builder.keys.number(Key { step: program.start, texts, ..Key::default() });
        let mut moves = Vec::new();
        while let Some(key) = builder.keys.get(moves.len())? {
            budget.charge(8 + key.counts.len() + key.texts.iter().map(|text| text.1.len()).sum::<usize>())?;
            let next = builder.next_move(key);
            if let Move::Read(reads) = &next {
                budget.charge(reads.iter().map(|(class, _)| class.ranges().len()).sum())?;
            }
            moves.push(next);
        }
        shortcut_reads(&mut moves, budget)?;
        if pattern.flags().longest {
            let symbols = symbols(pattern, &moves, budget)?;
            moves = super::longest::determinise(&moves, &symbols, pattern.flags().global, budget)?;
        }
        let body =
            |step: &Move| if let Move::Look { behind: true, body, .. } = *step { Some(body) } else { None };
        let mut lookbehinds: Vec<_> = moves.iter().filter_map(body).collect();
        lookbehinds.sort_unstable();
        lookbehinds.dedup();
        Ok(Self { symbols: symbols(pattern, &moves, budget)?, moves, lookbehinds })
    }
}

impl Builder<'_> {
    fn thread(&mut self, key: &Key, step: usize) -> Thread {
        self.keys.number(Key { step, ..key.clone() })
    }

    /// A choice at the step of `key`. In an atomic group the second way is open only if the first cannot reach
    /// the group's end, which is a negated lookahead.
    fn fork(&mut self, key: &Key, first: Key, second: Key) -> Move {
        let [first, second] = [first, second].map(|way| Key { yields: false, ..way });
        if key.yields {
            let body = self.keys.number(Key { atomic: 0, ..first });
            return Move::Look { behind: false, negated: true, body, next: self.keys.number(second) };
        }
        let second = if key.atomic > 0 { Key { yields: true, ..key.clone() } } else { second };
        Move::Fork(self.keys.number(first), self.keys.number(second))
    }

    fn text_index(&self, group: usize) -> Option<usize> {
        self.program.referenced.binary_search(&group).ok()
    }

    fn next_move(&mut self, mut key: Key) -> Move {
        let program = self.program;
        match program.steps[key.step] {
            Step::Accept => Move::Accept,
            Step::Return => Move::Return,
            Step::Char { ref class, next, .. } => self.read(class, Key { step: next, ..key }),
            Step::Backreference { group, next, .. } => self.backreference(key, group, next),
            Step::Assert(assertion, next) => Move::Assert(assertion, self.thread(&key, next)),
            Step::Look { behind, negated, body, next } => {
                let seen = |text: &(bool, Vec<u32>)| {
                    if behind || text.0 { Default::default() } else { text.clone() }
                };
                let inner = Key { texts: key.texts.iter().map(seen).collect(), ..Key::default() };
                Move::Look { behind, negated, body: self.thread(&inner, body), next: self.thread(&key, next) }
            }
            Step::Atomic { body, .. } => {
                Move::Skip(None, self.keys.number(Key { step: body, atomic: key.atomic + 1, ..key }))
            }
            Step::Commit(_) if key.atomic == 0 => Move::Return,
            Step::Commit(next) => {
                Move::Skip(None, self.keys.number(Key { step: next, atomic: key.atomic - 1, ..key }))
            }
            Step::Choice(first, second) => {
                self.fork(&key, Key { step: first, ..key.clone() }, Key { step: second, ..key.clone() })
            }
            Step::Open(group, next) | Step::Close(group, next) => {
                let opens = matches!(program.steps[key.step], Step::Open(..));
                if let Some(index) = self.text_index(group) {
                    key.texts[index].0 = opens;
                    if opens {
                        key.texts[index].1.clear();
                    }
                }
                let tag = if opens {
                    Tag::Open { group, repeated: !key.counts.is_empty() }
                } else {
                    Tag::Close(group)
                };
                Move::Skip(self.reported.contains(&group).then_some(tag), self.thread(&key, next))
            }
            Step::Clear(ref groups, next) => {
                for (text, group) in key.texts.iter_mut().zip(&program.referenced) {
                    if groups.contains(group) {
                        text.1.clear();
                    }
                }
                let matters = self.reported.iter().any(|group| groups.contains(group));
                Move::Skip(matters.then(|| Tag::Clear(groups.clone())), self.thread(&key, next))
            }
            Step::EnterLoop(head) => {
                key.counts.push(0);
                Move::Skip(None, self.thread(&key, head))
            }
            Step::Loop { watched, min, max, greedy, body, next } => {
                let (mut again, mut leave) =
                    (Key { step: body, ..key.clone() }, Key { step: next, ..key.clone() });
                let count = leave.counts.pop().unwrap_or(0);
                if count >= watched {
                    again.empty = Program::one_more_empty(&self.pattern.tree, key.empty);
                }
                match greedy {
                    _ if count < min => Move::Skip(None, self.keys.number(again)),
                    _ if Some(count) == max => Move::Skip(None, self.keys.number(leave)),
                    true => self.fork(&key, again, leave),
                    false => self.fork(&key, leave, again),
                }
            }
            Step::Iterated { watched, exit, cap, head } => {
                let count = key.counts.pop().unwrap_or(0);
                if count >= watched && key.empty > 0 {
                    key.empty -= 1;
                    return exit
                        .map_or(Move::Read(Vec::new()), |exit| Move::Skip(None, self.thread(&key, exit)));
                }
                key.counts.push(cap.min(count + 1));
                Move::Skip(None, self.thread(&key, head))
            }
        }
    }

    fn backreference(&mut self, key: Key, group: usize, next: usize) -> Move {
        let text = self.text_index(group).map(|index| &key.texts[index]).filter(|(open, _)| !open);
        let Some(&char) = text.and_then(|(_, text)| text.get(key.repeated)) else {
            return Move::Skip(None, self.thread(&Key { repeated: 0, ..key }, next));
        };
        let mut class = CharSet::single(char);
        if char == UNSET {
            return Move::Read(Vec::new());
        } else if self.pattern.flags().ignore_case {
            class = case::closure(&class, self.pattern.tree.folding);
        }
        self.read(&class, Key { repeated: key.repeated + 1, ..key })
    }

    fn read(&mut self, class: &CharSet, mut next: Key) -> Move {
        next.empty = 0;
        if next.texts.iter().all(|(open, _)| !open) {
            return Move::Read(vec![(class.clone(), self.keys.number(next))]);
        }
        // Inside a referenced group the class is small.
        let chars = class.ranges().iter().flat_map(|&(low, high)| low..=high);
        let remember = |char| {
            let mut next = next.clone();
            next.texts.iter_mut().filter(|(open, _)| *open).for_each(|(_, text)| text.push(char));
            (CharSet::single(char), self.keys.number(next))
        };
        Move::Read(chars.map(remember).collect())
    }
}

/// Lets each read lead past silent moves, so that more threads are seen to be the same.
fn shortcut_reads(moves: &mut [Move], budget: &Budget) -> Result<(), Stop> {
    for index in 0..moves.len() {
        let Move::Read(reads) = &mut moves[index] else { continue };
        let mut reads = std::mem::take(reads);
        for (_, target) in &mut reads {
            while let Move::Skip(None, next) = moves[*target] {
                budget.charge(1)?;
                *target = next;
            }
        }
        moves[index] = Move::Read(reads);
    }
    Ok(())
}

fn symbols(pattern: &Pattern, moves: &[Move], budget: &Budget) -> Result<Vec<Symbol>, Stop> {
    let (mut word, mut line) = (CharSet::empty(), CharSet::empty());
    let mut classes = Numbering::new();
    for step in moves {
        match step {
            Move::Read(reads) => reads.iter().for_each(|(class, _)| _ = classes.number(class)),
            Move::Assert(Assertion::WordBoundary | Assertion::NotWordBoundary, _) => {
                word = pattern.word_class()
            }
            Move::Assert(Assertion::LineStart | Assertion::LineEnd, _) => line = class::line_terminator(),
            _ => {}
        }
    }
    let classes: Vec<&CharSet> = classes.keys.into_iter().chain([&word, &line]).collect();
    let alphabet = pattern.flags().alphabet();
    let ranges = classes.iter().flat_map(|class| class.ranges()).chain(alphabet.ranges());
    let mut cuts: Vec<u32> = ranges.flat_map(|&(low, high)| [low, high + 1]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let (mut parts, mut by_members) = (Vec::<Vec<(u32, u32)>>::new(), Map::default());
    for pair in cuts.windows(2) {
        budget.charge(classes.len())?;
        let members: Vec<bool> = classes.iter().map(|class| class.contains(pair[0])).collect();
        let part = *by_members.entry(members).or_insert(parts.len());
        parts.resize(parts.len().max(part + 1), Vec::new());
        parts[part].push((pair[0], pair[1] - 1));
    }
    let side = |char| match () {
        () if word.contains(char) => Side::Word,
        () if line.contains(char) => Side::LineTerminator,
        () => Side::Other,
    };
    Ok(parts
        .into_iter()
        .map(|ranges| Symbol { side: side(ranges[0].0), class: CharSet::from_ranges(ranges) })
        .collect())
}
