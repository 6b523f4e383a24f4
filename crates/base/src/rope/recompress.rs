//! Recompression (Jeż): parses two ropes so that equal substrings get equal parses, but for their ends.
//!
//! Rounds alternate between replacing each run of one letter, and each pair of a left and a right letter, by
//! a new letter. Before that, every rule hands the letters at its ends that could join a neighbour to the
//! rules that use it. Which letters are left is a fixed pseudo-random choice that only affects the time:
//! a round shortens the strings by a quarter on average.

use super::grammar::{Body, Grammar, Letter, Run};
use super::{Rope, Shape};
use crate::{Budget, Int, Map, Stop};

/// The most items that the rules may start with, which keeps the memory to some hundreds of megabytes.
const MOST_ITEMS: usize = 1 << 23;
const TICKS_PER_ITEM: usize = 2;

#[derive(Clone)]
enum Item {
    Run(Run),
    Rule(usize),
}

/// Appends an item, joining runs of one letter if `join`.
fn append(items: &mut Vec<Item>, item: Item, join: bool) {
    match (items.last_mut(), item) {
        (Some(Item::Run(last)), Item::Run(run)) if join && last.letter == run.letter => {
            last.count += run.count
        }
        (_, item) => items.push(item),
    }
}

fn single(letter: Letter) -> Item {
    Item::Run(Run { letter, count: Int::ONE })
}

/// Rules that only use earlier rules, over the letters of `grammar`.
#[derive(Default)]
struct Rules {
    bodies: Vec<Vec<Item>>,
    grammar: Grammar,
    /// The letters made in this round. What a round has replaced never occurs again.
    fresh: Map<Body, Letter>,
}

impl Rules {
    fn add(&mut self, items: Vec<Item>) -> usize {
        self.bodies.push(items);
        self.bodies.len() - 1
    }

    fn letter(&mut self, body: Body) -> Letter {
        *self.fresh.entry(body).or_insert_with_key(|body| self.grammar.add(body.clone()))
    }

    fn read(&mut self, rope: &Rope) -> usize {
        rope.fold(|shape, children: Vec<usize>| {
            let mut items = Vec::new();
            match shape {
                Shape::Flat(chars) => {
                    chars.iter().for_each(|&c| append(&mut items, single(self.letter(Body::Char(c))), true));
                }
                Shape::Concat(_) => items.extend(children.into_iter().map(Item::Rule)),
                Shape::Repeat(_, count) => {
                    let mut power = children[0];
                    for bit in 0..count.bit_len() {
                        if bit > 0 {
                            power = self.add(vec![Item::Rule(power), Item::Rule(power)]);
                        }
                        items.extend(count.bit(bit).then_some(Item::Rule(power)));
                    }
                }
            }
            self.add(items)
        })
    }

    /// Replaces the runs or the pairs of `round` within one rule.
    fn compress(&mut self, items: impl Iterator<Item = Item>, round: Round) -> Vec<Item> {
        let mut out = Vec::new();
        for item in items {
            let item = match (out.last(), item) {
                (_, Item::Run(run)) if run.count > 1 => single(self.letter(Body::Power(run))),
                (Some(Item::Run(a)), Item::Run(b)) if round.pairs(a.letter, b.letter) => {
                    let pair = self.letter(Body::Pair(a.letter, b.letter));
                    out.pop();
                    single(pair)
                }
                (_, item) => item,
            };
            out.push(item);
        }
        out
    }
}

#[derive(Clone, Copy)]
struct Round {
    number: u64,
    /// Letters from here on were made in this round.
    first_fresh: usize,
}

impl Round {
    fn of_runs(self) -> bool {
        self.number.is_multiple_of(2)
    }

    fn is_left(self, letter: Letter) -> bool {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let mixed = (letter.index() as u64 ^ self.number << 32).wrapping_mul(GOLDEN_RATIO);
        (mixed ^ mixed >> 29).wrapping_mul(GOLDEN_RATIO) >> 63 == 1
    }

    fn pairs(self, a: Letter, b: Letter) -> bool {
        !self.of_runs() && a.index() < self.first_fresh && self.is_left(a) && !self.is_left(b)
    }

    /// The item as a run, if it could join what comes after it (`left`) or before it.
    fn loose(self, item: Option<&Item>, left: bool) -> Option<Run> {
        let Some(Item::Run(run)) = item else { return None };
        (self.of_runs() || self.is_left(run.letter) == left).then(|| run.clone())
    }
}

/// Parses two ropes that are not empty.
pub fn recompress(text: &Rope, pattern: &Rope, budget: &Budget) -> Result<Grammar, Stop> {
    let size = text.size() + pattern.size();
    if size > MOST_ITEMS {
        return Err(Stop::Effort);
    }
    budget.charge(size)?;
    let mut rules = Rules::default();
    let (text_rule, pattern_rule) = (rules.read(text), rules.read(pattern));
    let roots = [text_rule, pattern_rule].map(|rule| rules.add(vec![Item::Rule(rule)]));
    let mut live: Vec<usize> = (0..rules.bodies.len()).collect();
    let mut ends: Vec<[Option<Run>; 2]> = vec![[None, None]; live.len()];
    let (mut front, mut back) = (Vec::new(), Vec::new());
    for number in 0.. {
        if let [[Item::Run(text)], [Item::Run(pattern)]] = roots.map(|root| &rules.bodies[root][..]) {
            front.extend(back.into_iter().rev());
            rules.grammar.set_roots(text.letter, pattern.letter, front);
            break;
        }
        let round = Round { number, first_fresh: rules.grammar.count() };
        rules.fresh.clear();
        for &rule in &live {
            let mut items = Vec::new();
            for item in std::mem::take(&mut rules.bodies[rule]) {
                let pieces = match item {
                    Item::Run(_) => [None, Some(item), None],
                    Item::Rule(used) => {
                        let [first, last] = ends[used].clone().map(|end| end.map(Item::Run));
                        [first, (!rules.bodies[used].is_empty()).then_some(item), last]
                    }
                };
                pieces.into_iter().flatten().for_each(|piece| append(&mut items, piece, round.of_runs()));
            }
            budget.charge(TICKS_PER_ITEM * (1 + items.len()))?;
            let mut skipped = 0;
            if !roots.contains(&rule) {
                let first = round.loose(items.first(), false);
                skipped = usize::from(first.is_some());
                let last = round.loose(items[skipped..].last(), true);
                items.truncate(items.len() - usize::from(last.is_some()));
                if rule == pattern_rule {
                    front.extend(first.clone());
                    back.extend(last.clone());
                }
                ends[rule] = [first, last];
            }
            rules.bodies[rule] = rules.compress(items.into_iter().skip(skipped), round);
        }
        live.retain(|&rule| !rules.bodies[rule].is_empty());
    }
    Ok(rules.grammar)
}
