//! Words of a given length, which may be astronomical.
//!
//! The length is shared out over the structure by arithmetic on length sets. Intersections and complements
//! have no such structure, and take a path through their automaton.

use base::{Budget, Int, Rope, Shape, Stop};

use crate::paths::{Paths, SHORT_PATH};
use crate::regex::Node;
use crate::turns::take_turns;
use crate::{Languages, Regex};

/// Each nested repetition at least halves the length, so only absurd ones reach this depth.
const DEEPEST: usize = 200;
/// Flat parts up to this length are copied together rather than linked.
const COPIED_PART: usize = 64;

#[derive(Clone, Copy)]
enum Method {
    Structure,
    Path,
    /// A path meets each state of an empty language again at every depth, and this meets it once.
    Emptiness,
}

/// Builds a rope from left to right.
#[derive(Default)]
pub(crate) struct RopeBuilder {
    parts: Vec<Rope>,
    chars: Vec<u32>,
}

impl RopeBuilder {
    pub fn push(&mut self, part: Rope) {
        match part.shape() {
            Shape::Flat(chars) if chars.len() <= COPIED_PART => self.chars.extend_from_slice(chars),
            _ => self.parts.extend([std::mem::take(&mut self.chars).into(), part]),
        }
    }

    pub fn finish(self) -> Rope {
        Rope::concat(self.parts.into_iter().chain([self.chars.into()]))
    }
}

impl Languages {
    /// A word of `r` with exactly `length` characters, if there is one.
    pub fn witness_of_length(
        &mut self,
        r: Regex,
        length: &Int,
        budget: &Budget,
    ) -> Result<Option<Rope>, Stop> {
        if !self.facts(r).admits(length) {
            return Ok(None);
        }
        if *length <= SHORT_PATH {
            return self.path_of_length(r, length, budget);
        }
        let r = if self.facts(r).plain { r } else { self.at_length(r, length).0 };
        let structured = matches!(self.node(r), Node::Concat(..) | Node::Union(_) | Node::Loop(..));
        let methods = [Method::Structure, Method::Path, Method::Emptiness];
        take_turns(&methods[usize::from(!structured)..], budget, |method| match method {
            Method::Structure if self.lengths(r, budget)?.contains(length) => {
                self.spell(r, length.clone(), DEEPEST, budget).map(Some)
            }
            Method::Structure => Ok(None),
            Method::Path => self.path_of_length(r, length, budget),
            Method::Emptiness => self.witness(r, budget)?.map_or(Ok(None), |_| Err(Stop::Effort)),
        })
    }

    fn path_of_length(&mut self, r: Regex, length: &Int, budget: &Budget) -> Result<Option<Rope>, Stop> {
        let mut paths = Paths::new(self, r, length, Vec::new(), budget)?;
        paths.next_end(self, budget)?.map(|_| paths.word(self, budget)).transpose()
    }

    /// A word of `r` of a `length` that `r` is known to have.
    fn spell(&mut self, r: Regex, length: Int, depth: usize, budget: &Budget) -> Result<Rope, Stop> {
        const KNOWN: &str = "the length sets are exact";
        let depth = depth.checked_sub(1).ok_or(Stop::Effort)?;
        let mut word = RopeBuilder::default();
        let mut pending = vec![(r, length)];
        while let Some((r, length)) = pending.pop() {
            budget.charge(1)?;
            let (first, rest, least) = match self.node(r).clone() {
                _ if length.is_zero() => continue,
                Node::Chars(set) => {
                    word.chars.push(self.character(&set));
                    continue;
                }
                Node::Concat(a, b) => (a, b, Int::ZERO),
                Node::Union(members) => {
                    let mut fitting = None;
                    for &member in members.iter() {
                        if self.lengths(member, budget)?.contains(&length) {
                            fitting = Some(member);
                            break;
                        }
                    }
                    pending.push((fitting.expect(KNOWN), length));
                    continue;
                }
                Node::Loop(body, lo, hi) => {
                    match self.equal_rounds(body, &lo, hi.as_ref(), &length, budget)? {
                        Some((each, rounds)) => {
                            pending.push((
                                self.loop_after(body, &lo, hi.as_ref(), &rounds),
                                length - &each * &rounds,
                            ));
                            word.push(self.spell(body, each, depth, budget)?.repeat(&rounds));
                            continue;
                        }
                        None => (body, self.loop_after(body, &lo, hi.as_ref(), &Int::ONE), Int::ONE),
                    }
                }
                _ => {
                    match self.at_length(r, &length).0 {
                        relaxed if self.facts(relaxed).plain => pending.push((relaxed, length)),
                        relaxed => word.push(self.path_of_length(relaxed, &length, budget)?.expect(KNOWN)),
                    }
                    continue;
                }
            };
            let shares = self.lengths(first, budget)?.within(&least, None);
            let share = shares.share_of(&self.lengths(rest, budget)?, &length, budget)?.expect(KNOWN);
            pending.extend([(rest, length - &share), (first, share)]);
        }
        Ok(word.finish())
    }

    /// A length for the body, and many rounds of it after which the loop can still reach `length`.
    fn equal_rounds(
        &mut self,
        body: Regex,
        lo: &Int,
        hi: Option<&Int>,
        length: &Int,
        budget: &Budget,
    ) -> Result<Option<(Int, Int)>, Stop> {
        let lengths = self.lengths(body, budget)?.within(&Int::ONE, Some(length));
        for each in lengths.progressions().iter().flat_map(|part| [&part.first].into_iter().chain(&part.last))
        {
            let fitting = length.div_euclid(each);
            let most = hi.map_or(&fitting, |hi| hi.min(&fitting));
            let halves = (1..most.bit_len()).map(|bits| most >> bits);
            for rounds in (0..4).map(|spared| most - spared).chain(halves).filter(|rounds| *rounds >= 2) {
                let rest = self.loop_after(body, lo, hi, &rounds);
                if self.lengths(rest, budget)?.contains(&(length - each * &rounds)) {
                    return Ok(Some((each.clone(), rounds)));
                }
            }
        }
        Ok(None)
    }
}
