//! Reads ropes: matching and quotients, at a cost in the rope's description.
//!
//! A repetition is read until a state recurs. Counters keep states from recurring, so they are jumped.

use base::{Budget, Int, Map, Rope, Set, Shape, Stop};

use crate::boolean::FLATTEN_ALL;
use crate::regex::Node;
use crate::turns::take_turns;
use crate::{Languages, Regex};

/// Each nested repetition at least doubles the length, so only absurd ropes reach this depth.
const DEEPEST: usize = 200;
/// Shorter texts are read character by character, whatever counters they meet.
const SHORT_TEXT: i64 = 256;
/// What the attempt to match a long word without counting may cost.
const LINE_UP_TICKS: u64 = 100_000;

impl Languages {
    pub fn matches(&mut self, r: Regex, word: &Rope, budget: &Budget) -> Result<bool, Stop> {
        let length = word.len();
        if !self.facts(r).admits(&length) {
            return Ok(false);
        }
        if length > SHORT_TEXT
            && self.facts(r).counted
            && budget.turn(LINE_UP_TICKS, || self.lines_up(r, word, budget))? == Some(true)
        {
            return Ok(true);
        }
        let r = if length > SHORT_TEXT { self.at_length(r, &length).0 } else { r };
        let end = if length > SHORT_TEXT && self.facts(r).counted {
            // A counter that can start anywhere from one side often starts in one place from the other.
            take_turns(&[false, true], budget, |backwards| {
                let start = if backwards { self.reverse_within(r, budget)? } else { r };
                Reader::new(self, backwards, budget).read(start, word)
            })?
        } else {
            self.after(r, word, budget)?
        };
        Ok(self.nullable(end))
    }

    /// The words `v` with `word·v` in `r`.
    pub fn after(&mut self, r: Regex, word: &Rope, budget: &Budget) -> Result<Regex, Stop> {
        Reader::new(self, false, budget).read(r, word)
    }

    /// The words `v` with `u·v·w` in `r` for some `u` in `front` and some `w` in `back`.
    pub fn between(&mut self, r: Regex, front: Regex, back: Regex, budget: &Budget) -> Result<Regex, Stop> {
        let rest = self.after_any(r, front, budget)?;
        if back == Regex::EMPTY_WORD {
            return Ok(rest);
        }
        let (rest, back) = (self.reverse_within(rest, budget)?, self.reverse_within(back, budget)?);
        let middle = self.after_any(rest, back, budget)?;
        self.reverse_within(middle, budget)
    }

    fn after_any(&mut self, r: Regex, front: Regex, budget: &Budget) -> Result<Regex, Stop> {
        let (mut pending, mut seen, mut reached) =
            (vec![(r, front)], Set::from_iter([(r, front)]), Vec::new());
        while let Some((state, unread)) = pending.pop() {
            reached.extend(self.nullable(unread).then_some(state));
            let (edges, readable) = (self.transitions(state, budget)?, self.transitions(unread, budget)?);
            budget.charge(4 + 2 * edges.len() * readable.len())?;
            for (set, target) in edges.iter() {
                let shared = readable.iter().filter(|edge| !edge.0.intersect(set).is_empty());
                pending.extend(shared.map(|edge| (*target, edge.1)).filter(|&pair| seen.insert(pair)));
            }
        }
        Ok(self.union(&reached))
    }

    /// The words `u` with `u·word` in `r`.
    pub fn before(&mut self, r: Regex, word: &Rope, budget: &Budget) -> Result<Regex, Stop> {
        if word.is_empty() {
            return Ok(r);
        }
        let reversed = self.reverse_within(r, budget)?;
        let rest = Reader::new(self, true, budget).read(reversed, word)?;
        self.reverse_within(rest, budget)
    }
}

/// One pass over a rope, which outlives it.
pub(crate) struct Reader<'a> {
    pub store: &'a mut Languages,
    pub budget: &'a Budget,
    backwards: bool,
    depth: usize,
    /// Where a state goes on the node at an address.
    known: Map<(Regex, usize), Regex>,
}

enum Task<'a> {
    Read(&'a Rope),
    Remember(Regex, usize),
}

impl<'a> Reader<'a> {
    fn new(store: &'a mut Languages, backwards: bool, budget: &'a Budget) -> Self {
        Self { store, budget, backwards, depth: 0, known: Map::default() }
    }

    fn read(&mut self, mut state: Regex, rope: &Rope) -> Result<Regex, Stop> {
        if let Shape::Flat(word) = rope.shape() {
            return self.read_flat(state, word);
        }
        let mut tasks = vec![Task::Read(rope)];
        while let Some(task) = tasks.pop().filter(|_| state != Regex::NONE) {
            self.budget.charge(2)?;
            let rope = match task {
                Task::Read(rope) => rope,
                Task::Remember(from, address) => {
                    self.known.insert((from, address), state);
                    continue;
                }
            };
            if let Some(&end) = self.known.get(&(state, rope.address())) {
                state = end;
                continue;
            }
            tasks.push(Task::Remember(state, rope.address()));
            match rope.shape() {
                Shape::Flat(word) => state = self.read_flat(state, word)?,
                Shape::Concat(parts) if self.backwards => tasks.extend(parts.iter().map(Task::Read)),
                Shape::Concat(parts) => tasks.extend(parts.iter().rev().map(Task::Read)),
                Shape::Repeat(body, count) => state = self.read_power(state, body, count.clone())?,
            }
        }
        Ok(state)
    }

    fn read_flat(&mut self, mut state: Regex, word: &[u32]) -> Result<Regex, Stop> {
        let backwards = self.backwards;
        let at = |index: usize| word[if backwards { word.len() - 1 - index } else { index }];
        let mut index = 0;
        while index < word.len() && state != Regex::NONE {
            self.budget.charge(1)?;
            let (head, tail) = self.store.split_head(state);
            // While a loop over a class cannot end, reading only counts it down.
            if let Node::Loop(class, lo, hi) = self.store.node(head)
                && let Node::Chars(set) = self.store.node(*class)
            {
                let forced = if tail == Regex::EMPTY_WORD { hi.as_ref() } else { Some(lo) };
                let most = forced.and_then(Int::to_usize).unwrap_or(usize::MAX);
                let span =
                    (index..word.len()).take(most).take_while(|&index| set.contains(at(index))).count();
                if span > 1 {
                    self.budget.charge(span / 8)?;
                    let (class, lo, hi) = (*class, lo.clone(), hi.clone());
                    let later = self.store.loop_after(class, &lo, hi.as_ref(), &span.into());
                    state = self.store.concat(later, tail);
                    index += span;
                    continue;
                }
            }
            state = self.store.step(state, at(index), self.budget)?;
            index += 1;
        }
        Ok(state)
    }

    /// Reads `body` a few times, with no shortcut.
    pub fn read_rounds(&mut self, state: Regex, body: &Rope, rounds: usize) -> Result<Regex, Stop> {
        (0..rounds).try_fold(state, |state, _| self.read(state, body))
    }

    fn read_power(&mut self, state: Regex, body: &Rope, count: Int) -> Result<Regex, Stop> {
        if self.depth == DEEPEST {
            return Err(Stop::Effort);
        }
        self.depth += 1;
        let end = self.read_until_recurrence(state, body, count);
        self.depth -= 1;
        end
    }

    fn read_until_recurrence(&mut self, mut state: Regex, body: &Rope, mut left: Int) -> Result<Regex, Stop> {
        let mut seen: Map<Regex, Int> = Map::default();
        // The period that the next jump assumes. Failed jumps try ever longer ones.
        let mut period = 1;
        while left.is_positive() && state != Regex::NONE {
            self.budget.charge(2)?;
            if let Some(earlier) = seen.insert(state, left.clone()) {
                left = left.rem_euclid(&(earlier - &left));
                seen.clear();
                continue;
            }
            let mut rounds = 1;
            if self.store.facts(state).counted
                && left >= Int::from(4 * period)
                && &left * body.len() > SHORT_TEXT
            {
                if let Some(end) = self.distribute(state, body, &left)? {
                    return Ok(end);
                }
                if let Some((next, read)) = self.jump(state, body, period, &left)? {
                    (state, left, period) = (next, left - read, 1);
                    continue;
                }
                rounds = period;
                period += 1;
            }
            state = self.read_rounds(state, body, rounds)?;
            left -= Int::from(rounds);
        }
        Ok(state)
    }

    /// A quotient by one word distributes over the Boolean operators, which frees the counters under them.
    fn distribute(&mut self, state: Regex, body: &Rope, count: &Int) -> Result<Option<Regex>, Stop> {
        let store = &*self.store;
        let hides_counter = |&r: &Regex| {
            store.facts(r).counted && matches!(store.node(r), Node::Inter(_) | Node::Complement(_))
        };
        if !store.alternatives(&state).iter().any(hides_counter) {
            return Ok(None);
        }
        let mut operands = store.operands(state);
        for operand in &mut operands {
            *operand = self.read_power(*operand, body, count.clone())?;
        }
        let unmarked = self.read(Regex::ALL, body)? == Regex::ALL;
        Ok(Some(match self.store.node(state) {
            Node::Union(_) => self.store.join(&operands, FLATTEN_ALL),
            Node::Inter(_) => self.store.meet(&operands, &[], FLATTEN_ALL),
            _ if unmarked => self.store.meet(&[], &operands, FLATTEN_ALL),
            _ => Regex::NONE,
        }))
    }
}
