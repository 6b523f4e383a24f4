//! The prioritised automaton of a pattern, with its counts and remembered texts spelt out.
//!
//! Invariant: whether a thread can succeed from a position depends on nothing but the subject. No cycle of
//! moves reads nothing, as an iteration that has read nothing cannot end.

use std::ops::Range;

use base::{Budget, MAX_CHAR, Map, Stop};

use super::Numbering;
use crate::case::CaseClosure;
use crate::program::{Program, Step};
use crate::{Assertion, Class, Pattern};

pub(super) type Thread = usize;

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
    Read(Vec<(Class, Thread)>),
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
    pub class: Class,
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
    /// As in the matcher: an optional iteration has read nothing yet.
    empty: bool,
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
    case: CaseClosure,
}

impl Threads {
    pub fn new(pattern: &Pattern, reported: &[usize], budget: &Budget) -> Result<Self, Stop> {
        let program = &Program::compile(&pattern.tree, false);
        let mut builder =
            Builder { pattern, program, reported, keys: Numbering::new(), case: CaseClosure::default() };
        let texts = vec![(false, Vec::new()); program.referenced.len()];
        builder.keys.number(Key { step: program.start, texts, ..Key::default() });
        let mut moves = Vec::new();
        while let Some(key) = builder.keys.get(moves.len())? {
            budget.charge(8 + key.counts.len() + key.texts.iter().map(|text| text.1.len()).sum::<usize>())?;
            moves.push(builder.next_move(key));
        }
        shortcut_reads(&mut moves, budget)?;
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
            Step::Choice(first, second) => Move::Fork(self.thread(&key, first), self.thread(&key, second)),
            Step::Open(group, next) | Step::Close(group, next) => {
                let opens = matches!(program.steps[key.step], Step::Open(..));
                if let Some(index) = self.text_index(group) {
                    key.texts[index].0 = opens;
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
            Step::Loop { min, max, greedy, body, next } => {
                let mut outer = key.clone();
                let count = outer.counts.pop().unwrap_or(0);
                if count < min {
                    return Move::Skip(None, self.thread(&key, body));
                }
                let leave = self.thread(&outer, next);
                if Some(count) == max {
                    return Move::Skip(None, leave);
                }
                let again = self.thread(&Key { empty: true, ..key }, body);
                if greedy { Move::Fork(again, leave) } else { Move::Fork(leave, again) }
            }
            Step::Iterated { min, cap, head } => {
                let count = key.counts.pop().unwrap_or(0);
                if count >= min && key.empty {
                    return Move::Read(Vec::new());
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
        let (mut class, flags) = (Class::new([(char, char)]), self.pattern.flags());
        if flags.ignore_case {
            class = self.case.close(&class, flags.unicode);
        }
        self.read(&class, Key { repeated: key.repeated + 1, ..key })
    }

    fn read(&mut self, class: &Class, mut next: Key) -> Move {
        next.empty = false;
        if next.texts.iter().all(|(open, _)| !open) {
            return Move::Read(vec![(class.clone(), self.keys.number(next))]);
        }
        // Inside a referenced group the class is small.
        let chars = class.ranges().iter().flat_map(|&(low, high)| low..=high);
        let remember = |char| {
            let mut next = next.clone();
            next.texts.iter_mut().filter(|(open, _)| *open).for_each(|(_, text)| text.push(char));
            (Class::new([(char, char)]), self.keys.number(next))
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
    let (mut word, mut line) = (Class::default(), Class::default());
    let mut classes = Numbering::new();
    for step in moves {
        match step {
            Move::Read(reads) => reads.iter().for_each(|(class, _)| _ = classes.number(class)),
            Move::Assert(Assertion::WordBoundary | Assertion::NotWordBoundary, _) => {
                word = pattern.word_class()
            }
            Move::Assert(Assertion::LineStart | Assertion::LineEnd, _) => line = Class::line_terminator(),
            _ => {}
        }
    }
    let classes: Vec<&Class> = classes.keys.into_iter().chain([&word, &line]).collect();
    let ranges = classes.iter().flat_map(|class| class.ranges());
    let mut cuts: Vec<u32> =
        ranges.flat_map(|&(low, high)| [low, high + 1]).chain([0, MAX_CHAR + 1]).collect();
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
        .map(|ranges| Symbol { side: side(ranges[0].0), class: Class::new(ranges) })
        .collect())
}
