//! The reference matcher: backtracking in the order of the standard, on an explicit stack.
//!
//! What can follow a choice depends only on the thread and on the groups that backreferences name. A
//! choice that failed is remembered under that key, so the work is polynomial in the subject's length.

use std::ops::Range;

use base::{Budget, CharSet, Map, Stop};

use crate::program::{Program, Step};
use crate::unicode::case;
use crate::{Assertion, Comparison, Match, Pattern, class};

const UNSET: usize = usize::MAX;
/// The most entries in any table. It keeps a match under about a gigabyte when no limit is set.
const MAX_ENTRIES: usize = 1 << 24;
/// Each group has a start, an end, and the place where it was last opened.
const SLOTS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Thread {
    at: usize,
    step: u32,
    /// The counts of the enclosing loops, as an index into `Matcher::counters`.
    counter: u32,
    /// How many of the enclosing watched iterations have read nothing yet.
    empty: u16,
}

impl Thread {
    fn to(self, step: usize) -> Self {
        Self { step: step as u32, ..self }
    }

    /// Failures are kept as bit masks over 64 neighbouring positions.
    fn block(self) -> (Self, u64) {
        (Self { at: self.at / 64, ..self }, 1 << (self.at % 64))
    }
}

enum Frame {
    Retry(Thread),
    /// Everything after this choice has failed.
    Failed(Thread, u32),
    Restore(usize, usize),
}

/// Where the body of a lookaround or an atomic group ended and the slots that it set, if it matched.
type LookResult = Option<(usize, Vec<(usize, usize)>)>;

pub(crate) struct Matcher<'a> {
    pattern: &'a Pattern,
    /// In the pattern's alphabet. Every position here counts its symbols.
    subject: &'a [u32],
    budget: &'a Budget,
    /// Whether a match has to end where the subject does.
    whole: bool,
    /// A match has to end at or after this position.
    least_end: usize,
    word: CharSet,
    line_terminator: CharSet,
    slots: Vec<usize>,
    stack: Vec<Frame>,
    /// Stacks of counts, each as the stack below and its top.
    counters: Vec<(u32, u32)>,
    counter_ids: Map<(u32, u32), u32>,
    contexts: Map<Vec<usize>, u32>,
    failed: Map<(Thread, u32), u64>,
    looks: Map<(usize, usize, u32), LookResult>,
    /// Where to note what backreferences compare, if anywhere.
    pub comparisons: Option<Vec<Comparison>>,
}

impl<'a> Matcher<'a> {
    pub fn new(pattern: &'a Pattern, subject: &'a [u32], whole: bool, budget: &'a Budget) -> Self {
        Self {
            pattern,
            subject,
            budget,
            whole,
            least_end: 0,
            word: pattern.word_class(),
            line_terminator: class::line_terminator(),
            slots: vec![UNSET; SLOTS * (pattern.groups() + 1)],
            stack: Vec::new(),
            counters: vec![(0, 0)],
            counter_ids: Map::default(),
            contexts: Map::default(),
            failed: Map::default(),
            looks: Map::default(),
            comparisons: None,
        }
    }

    /// The match that starts at `start`. Starts never decrease, which keeps the remembered failures true.
    pub fn match_at(&mut self, start: usize) -> Result<Option<Match>, Stop> {
        if self.pattern.flags().longest { self.longest_match_at(start) } else { self.first_match_at(start) }
    }

    /// The first match at `start` that is not empty.
    pub fn nonempty_match_at(&mut self, start: usize) -> Result<Option<Match>, Stop> {
        self.least_end = start + 1;
        self.first_match_at(start)
    }

    fn longest_match_at(&mut self, start: usize) -> Result<Option<Match>, Stop> {
        self.least_end = start + usize::from(self.pattern.flags().global);
        let mut longest = None;
        while let Some(found) = self.first_match_at(start)? {
            self.least_end = found.range.end + 1;
            longest = Some(found);
        }
        if longest.is_some() {
            self.failed = Map::default();
        }
        Ok(longest)
    }

    fn first_match_at(&mut self, start: usize) -> Result<Option<Match>, Stop> {
        let Some(end) = self.run(self.pattern.program.start, start)? else { return Ok(None) };
        self.budget.charge(self.slots.len())?;
        let groups = (1..=self.pattern.groups()).map(|group| self.capture(group)).collect();
        self.stack.clear();
        self.slots.fill(UNSET);
        Ok(Some(Match { range: start..end, groups }))
    }

    /// Where the first successful thread ends. A failure leaves the stack and the slots as they were.
    fn run(&mut self, step: usize, at: usize) -> Result<Option<usize>, Stop> {
        let floor = self.stack.len();
        let mut current = Some(Thread { at, step: step as u32, counter: 0, empty: 0 });
        loop {
            self.budget.charge(1)?;
            current = match current {
                Some(thread) => match self.pattern.program.steps[thread.step as usize] {
                    Step::Accept if self.whole && thread.at < self.subject.len() => None,
                    Step::Accept if thread.at < self.least_end => None,
                    Step::Accept | Step::Return | Step::Commit(_) => return Ok(Some(thread.at)),
                    _ => self.advance(thread)?,
                },
                None if self.stack.len() == floor => return Ok(None),
                None => self.backtrack(),
            };
        }
    }

    fn backtrack(&mut self) -> Option<Thread> {
        match self.stack.pop()? {
            Frame::Retry(thread) => return Some(thread),
            Frame::Restore(slot, value) => self.slots[slot] = value,
            Frame::Failed(thread, context) => {
                let (block, bit) = thread.block();
                *self.failed.entry((block, context)).or_default() |= bit;
            }
        }
        None
    }

    fn advance(&mut self, thread: Thread) -> Result<Option<Thread>, Stop> {
        let sizes =
            [self.stack.len(), self.counters.len(), self.failed.len(), self.contexts.len(), self.looks.len()];
        if sizes.iter().any(|&size| size > MAX_ENTRIES) {
            return Err(Stop::Effort);
        }
        let pattern = self.pattern;
        Ok(match pattern.program.steps[thread.step as usize] {
            Step::Accept | Step::Return | Step::Commit(_) => Some(thread),
            Step::Char { ref class, backward, next } => {
                let read = self.read(thread, 1, backward);
                read.filter(|(_, text)| class.contains(text[0])).map(|(thread, _)| thread.to(next))
            }
            Step::Backreference { group, backward, next } => {
                let unset = (!pattern.tree.needs_captures()).then_some(0..0);
                let Some(captured) = self.capture(group).or(unset) else { return Ok(None) };
                self.budget.charge(captured.len() / 8)?;
                let Some((after, text)) = self.read(thread, captured.len(), backward) else {
                    return Ok(None);
                };
                let same = self.same_text(text, &self.subject[captured.clone()]);
                if let Some(comparisons) = self.comparisons.as_mut().filter(|_| !text.is_empty()) {
                    comparisons.push(Comparison { captured, at: thread.at.min(after.at), same });
                }
                same.then_some(after.to(next))
            }
            Step::Assert(assertion, next) => self.holds(assertion, thread.at).then_some(thread.to(next)),
            Step::Look { negated, body, next, .. } => {
                let result = self.look(body, thread.at)?;
                let holds = result.is_some() != negated;
                result
                    .into_iter()
                    .flat_map(|(_, slots)| slots)
                    .for_each(|(slot, value)| self.set(slot, value));
                holds.then_some(thread.to(next))
            }
            Step::Atomic { body, next } => self.look(body, thread.at)?.and_then(|(end, slots)| {
                slots.into_iter().for_each(|(slot, value)| self.set(slot, value));
                Some(self.read(thread, end - thread.at, false)?.0.to(next))
            }),
            Step::Choice(first, second) => self.choose(thread, thread.to(first), thread.to(second))?,
            Step::Open(group, next) => {
                self.set(SLOTS * group + 2, thread.at);
                Some(thread.to(next))
            }
            Step::Close(group, next) => {
                let opened = self.slots[SLOTS * group + 2];
                self.set(SLOTS * group, opened.min(thread.at));
                self.set(SLOTS * group + 1, opened.max(thread.at));
                self.set(SLOTS * group + 2, UNSET);
                Some(thread.to(next))
            }
            Step::Clear(ref groups, next) => {
                self.budget.charge(groups.len())?;
                // Where loops clear their groups, those of a lookaround are unset each time that it starts.
                for slot in SLOTS * groups.start..SLOTS * groups.end {
                    if self.slots[slot] != UNSET {
                        self.set(slot, UNSET);
                    }
                }
                Some(thread.to(next))
            }
            Step::EnterLoop(head) => {
                Some(Thread { counter: self.counter(thread.counter, 0), ..thread.to(head) })
            }
            Step::Loop { watched, min, max, greedy, body, next } => {
                let (outer, count) = self.counters[thread.counter as usize];
                let empty = if count < watched {
                    thread.empty
                } else {
                    Program::one_more_empty(&pattern.tree, thread.empty)
                };
                let again = Thread { empty, ..thread.to(body) };
                let leave = Thread { counter: outer, ..thread.to(next) };
                match greedy {
                    _ if count < min => Some(again),
                    _ if Some(count) == max => Some(leave),
                    true => self.choose(thread, again, leave)?,
                    false => self.choose(thread, leave, again)?,
                }
            }
            Step::Iterated { watched, exit, cap, head } => match self.counters[thread.counter as usize] {
                (outer, count) if count >= watched && thread.empty > 0 => {
                    exit.map(|exit| Thread { counter: outer, empty: thread.empty - 1, ..thread.to(exit) })
                }
                (_, count) if count == cap => Some(thread.to(head)),
                (outer, count) => Some(Thread { counter: self.counter(outer, count + 1), ..thread.to(head) }),
            },
        })
    }

    fn choose(&mut self, thread: Thread, first: Thread, second: Thread) -> Result<Option<Thread>, Stop> {
        let (context, (block, bit)) = (self.context()?, thread.block());
        if self.failed.get(&(block, context)).is_some_and(|mask| mask & bit != 0) {
            return Ok(None);
        }
        self.stack.extend([Frame::Failed(thread, context), Frame::Retry(second)]);
        Ok(Some(first))
    }

    /// Runs a lookaround's body, and leaves the slots as they were. The depth is that of the pattern.
    fn look(&mut self, body: usize, at: usize) -> Result<LookResult, Stop> {
        let key = (body, at, self.context()?);
        if let Some(known) = self.looks.get(&key) {
            self.budget.charge(known.as_ref().map_or(0, |(_, slots)| slots.len()))?;
            return Ok(known.clone());
        }
        let floor = self.stack.len();
        let result = self.run(body, at)?.map(|end| {
            let mut changes = Vec::new();
            for frame in self.stack.drain(floor..).rev() {
                if let Frame::Restore(slot, old) = frame {
                    changes.push((slot, std::mem::replace(&mut self.slots[slot], old)));
                }
            }
            // The sort is stable, so the last value of each slot stays.
            changes.sort_by_key(|&(slot, _)| slot);
            changes.dedup_by_key(|&mut (slot, _)| slot);
            (end, changes)
        });
        self.looks.insert(key, result.clone());
        Ok(result)
    }

    /// Names the state of the groups that backreferences can see.
    fn context(&mut self) -> Result<u32, Stop> {
        let referenced = &self.pattern.program.referenced;
        if referenced.is_empty() {
            return Ok(0);
        }
        self.budget.charge(SLOTS * referenced.len())?;
        let slots =
            referenced.iter().flat_map(|group| &self.slots[SLOTS * group..][..SLOTS]).copied().collect();
        let fresh = self.contexts.len() as u32;
        Ok(*self.contexts.entry(slots).or_insert(fresh))
    }

    fn counter(&mut self, outer: u32, count: u32) -> u32 {
        *self.counter_ids.entry((outer, count)).or_insert_with(|| {
            self.counters.push((outer, count));
            self.counters.len() as u32 - 1
        })
    }

    /// A write is noted even if it changes nothing, as `look` replays it where the slot holds something else.
    fn set(&mut self, slot: usize, value: usize) {
        self.stack.push(Frame::Restore(slot, std::mem::replace(&mut self.slots[slot], value)));
    }

    fn capture(&self, group: usize) -> Option<Range<usize>> {
        let start = self.slots[SLOTS * group];
        (start != UNSET).then(|| start..self.slots[SLOTS * group + 1])
    }

    /// The thread after `length` characters, and those characters.
    fn read(&self, thread: Thread, length: usize, backward: bool) -> Option<(Thread, &'a [u32])> {
        let at = if backward { thread.at.checked_sub(length)? } else { thread.at + length };
        let text = self.subject.get(at.min(thread.at)..at.max(thread.at))?;
        Some((Thread { at, empty: if length == 0 { thread.empty } else { 0 }, ..thread }, text))
    }

    fn same_text(&self, left: &[u32], right: &[u32]) -> bool {
        let flags = self.pattern.flags();
        let canonical = |&code: &u32| case::canonical(code, self.pattern.tree.folding);
        left == right || (flags.ignore_case && left.iter().map(canonical).eq(right.iter().map(canonical)))
    }

    fn holds(&self, assertion: Assertion, at: usize) -> bool {
        let (before, after) = (self.subject[..at].last(), self.subject.get(at));
        let is_word = |side: Option<&u32>| side.is_some_and(|&char| self.word.contains(char));
        match assertion {
            Assertion::Start => before.is_none(),
            Assertion::End => after.is_none(),
            Assertion::LineStart => before.is_none_or(|&char| self.line_terminator.contains(char)),
            Assertion::LineEnd => after.is_none_or(|&char| self.line_terminator.contains(char)),
            Assertion::WordBoundary => is_word(before) != is_word(after),
            Assertion::NotWordBoundary => is_word(before) == is_word(after),
        }
    }
}
