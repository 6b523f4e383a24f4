//! One position of the subject: which threads go on from it, and what the rest of the subject then owes.
//!
//! The past is known, so a lookbehind is decided by threads that start at every position. A lookahead is
//! guessed, and the guess becomes an obligation. Exactly one guess can be met, so guessing adds no runs.

use base::{Budget, Map, Set, Stop};

use super::threads::{Move, Side, Symbol, Tag, Thread, Threads};
use crate::Assertion;

/// What a run knows about the text before a position, and demands of the text after it. Sets are sorted.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Context {
    pub before: Side,
    /// The live threads of each lookbehind.
    behind: Vec<Vec<Thread>>,
    /// None of these may succeed.
    failing: Vec<Thread>,
    /// One of each of these sets has to succeed.
    succeeding: Vec<Vec<Thread>>,
}

impl Context {
    pub fn start(threads: &Threads) -> Self {
        let behind = vec![Vec::new(); threads.lookbehinds.len()];
        Self { before: Side::Edge, behind, failing: Vec::new(), succeeding: Vec::new() }
    }

    pub fn forbids(&self, thread: Thread) -> bool {
        self.failing.binary_search(&thread).is_ok()
    }
}

/// Why a sequence of choices leads nowhere.
pub(super) enum Dead {
    Contradiction,
    Stopped(Stop),
}

impl From<Stop> for Dead {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Enumerates sequences of choices by replay.
#[derive(Default)]
pub(super) struct Choices {
    /// Each choice made, and how many options it had.
    made: Vec<(usize, usize)>,
    replayed: usize,
}

impl Choices {
    pub fn choose(&mut self, options: usize) -> Result<usize, Dead> {
        if options == 0 {
            return Err(Dead::Contradiction);
        }
        if self.replayed == self.made.len() {
            self.made.push((0, options));
        }
        self.replayed += 1;
        Ok(self.made[self.replayed - 1].0)
    }

    /// Moves to the next sequence, if there is one.
    pub fn advance(&mut self) -> bool {
        self.replayed = 0;
        while let Some((choice, options)) = self.made.pop() {
            if choice + 1 < options {
                self.made.push((choice + 1, options));
                return true;
            }
        }
        false
    }
}

/// One way for a thread to get past a position.
pub(super) struct Way<'a> {
    pub tags: Vec<&'a Tag>,
    /// The thread after the next character, or `None` for success here.
    pub next: Option<Thread>,
}

pub(super) struct Position<'a> {
    threads: &'a Threads,
    context: &'a Context,
    /// The next character, unless the subject ends here.
    symbol: Option<&'a Symbol>,
    /// Whether the pattern may succeed here.
    may_accept: bool,
    budget: &'a Budget,
    pub choices: &'a mut Choices,
    /// The value of each lookaround met so far, by its body.
    looks: Map<Thread, bool>,
    next: Context,
}

impl<'a> Position<'a> {
    pub fn new(
        threads: &'a Threads,
        context: &'a Context,
        symbol: Option<&'a Symbol>,
        may_accept: bool,
        choices: &'a mut Choices,
        budget: &'a Budget,
    ) -> Self {
        let next =
            Context { before: symbol.map_or(Side::Edge, |symbol| symbol.side), ..Context::start(threads) };
        Self { threads, context, symbol, may_accept, budget, choices, looks: Map::default(), next }
    }

    /// The best way to each thread that follows `starts`, in order of priority.
    pub fn ways(&mut self, starts: &[Thread]) -> Result<Vec<Way<'a>>, Dead> {
        self.closure(starts, false)
    }

    /// Also the ways that differ from a better one only in their tags.
    pub fn all_ways(&mut self, start: Thread) -> Result<Vec<Way<'a>>, Dead> {
        self.closure(&[start], true)
    }

    /// It recurses only as deep as lookarounds nest.
    fn closure(&mut self, starts: &[Thread], by_tags: bool) -> Result<Vec<Way<'a>>, Dead> {
        let threads = self.threads;
        let (mut ways, mut seen, mut tags) = (Vec::new(), Set::default(), Vec::new());
        let mut pending: Vec<(Thread, usize)> = starts.iter().rev().map(|&thread| (thread, 0)).collect();
        while let Some((thread, tag_count)) = pending.pop() {
            self.budget.charge(1 + tag_count)?;
            tags.truncate(tag_count);
            if !seen.insert((thread, if by_tags { tags.clone() } else { Vec::new() })) {
                continue;
            }
            match threads.moves[thread] {
                Move::Accept if !self.may_accept => {}
                Move::Accept | Move::Return => ways.push(Way { tags: tags.clone(), next: None }),
                Move::Read(ref reads) => {
                    let Some(symbol) = self.symbol else { continue };
                    let read = reads.iter().find(|(class, _)| class.contains(symbol.class.ranges()[0].0));
                    ways.extend(read.map(|&(_, next)| Way { tags: tags.clone(), next: Some(next) }));
                }
                Move::Skip(ref tag, next) => {
                    tags.extend(tag);
                    pending.push((next, tags.len()));
                }
                Move::Fork(first, second) => pending.extend([(second, tag_count), (first, tag_count)]),
                Move::Assert(assertion, next) => {
                    pending.extend(self.holds(assertion).then_some((next, tag_count)))
                }
                Move::Look { behind, negated, body, next } => {
                    pending.extend((self.look(behind, body)? != negated).then_some((next, tag_count)));
                }
            }
        }
        Ok(ways)
    }

    /// Demands that all of `ways` fail.
    pub fn forbid(&mut self, ways: &[Way<'_>]) -> Result<(), Dead> {
        for way in ways {
            self.next.failing.push(way.next.ok_or(Dead::Contradiction)?);
        }
        Ok(())
    }

    /// Demands that one of `ways` succeeds.
    fn require(&mut self, ways: &[Way<'_>]) {
        self.next.succeeding.extend(ways.iter().map(|way| way.next).collect::<Option<Vec<_>>>());
    }

    /// Carries the obligations over the next character. `scanning` says that the run has more to match.
    pub fn finish(mut self, scanning: bool) -> Result<Context, Dead> {
        let (context, threads) = (self.context, self.threads);
        let ways = self.ways(&context.failing)?;
        self.forbid(&ways)?;
        for set in &context.succeeding {
            let ways = self.ways(set)?;
            self.require(&ways);
        }
        if scanning || !self.next.failing.is_empty() || !self.next.succeeding.is_empty() {
            for &body in &threads.lookbehinds {
                self.look(true, body)?;
            }
        } else {
            self.next.before = Side::Other;
            self.next.behind.iter_mut().for_each(Vec::clear);
        }
        let Context { behind, failing, succeeding, .. } = &mut self.next;
        normalise(failing);
        for set in succeeding.iter_mut() {
            set.retain(|thread| failing.binary_search(thread).is_err());
        }
        behind.iter_mut().chain(succeeding.iter_mut()).for_each(normalise);
        normalise(succeeding);
        if succeeding.first().is_some_and(Vec::is_empty) { Err(Dead::Contradiction) } else { Ok(self.next) }
    }

    fn look(&mut self, behind: bool, body: Thread) -> Result<bool, Dead> {
        if let Some(&known) = self.looks.get(&body) {
            return Ok(known);
        }
        let holds = if behind {
            let index = self.threads.lookbehinds.partition_point(|&other| other < body);
            let ways = self.ways(&[&self.context.behind[index][..], &[body]].concat())?;
            self.next.behind[index] = ways.iter().filter_map(|way| way.next).collect();
            ways.iter().any(|way| way.next.is_none())
        } else {
            let ways = self.ways(&[body])?;
            let certain = ways.iter().any(|way| way.next.is_none());
            let holds = certain || (!ways.is_empty() && self.choices.choose(2)? == 0);
            if holds {
                self.require(&ways)
            } else {
                self.forbid(&ways)?
            }
            holds
        };
        self.looks.insert(body, holds);
        Ok(holds)
    }

    fn holds(&self, assertion: Assertion) -> bool {
        let (before, after) = (self.context.before, self.symbol.map_or(Side::Edge, |symbol| symbol.side));
        match assertion {
            Assertion::Start => before == Side::Edge,
            Assertion::End => after == Side::Edge,
            Assertion::LineStart => matches!(before, Side::Edge | Side::LineTerminator),
            Assertion::LineEnd => matches!(after, Side::Edge | Side::LineTerminator),
            Assertion::WordBoundary => (before == Side::Word) != (after == Side::Word),
            Assertion::NotWordBoundary => (before == Side::Word) == (after == Side::Word),
        }
    }
}

fn normalise<T: Ord>(set: &mut Vec<T>) {
    set.sort_unstable();
    set.dedup();
}
