//! Replacing parts of ropes. The result repeats wherever the subject does.

use base::{Budget, Int, Needle, Rope, Stop};

/// Replacements up to this length are copied, which takes less room than sharing them.
const COPIED: usize = 16;
/// Nested replacements can grow a leaf exponentially. This many characters take a gigabyte.
const LONGEST_LEAF: usize = 1 << 28;
/// The most matches of a pattern that is too long to write out. Each is a search of its own.
const MOST_LONG_MATCHES: usize = 1 << 12;

/// `s` with `with` in place of the `len` characters at `start`, which are in range.
pub fn splice(s: &Rope, start: &Int, len: &Int, with: &Rope) -> Rope {
    let end = start + len;
    Rope::concat([s.slice(&Int::ZERO, start), with.clone(), s.slice(&end, &(s.len() - &end))])
}

/// What a transducer writes for one leaf.
#[derive(Default)]
pub struct Output {
    parts: Vec<Rope>,
    /// What follows the parts.
    pub chars: Vec<u32>,
}

impl Output {
    pub fn append(&mut self, rope: &Rope, budget: &Budget) -> Result<(), Stop> {
        budget.charge(1)?;
        match rope.as_flat() {
            _ if self.chars.len() + self.parts.len() * COPIED > LONGEST_LEAF => return Err(Stop::Effort),
            Some(chars) if chars.len() <= COPIED => self.chars.extend_from_slice(chars),
            _ => self.parts.extend([std::mem::take(&mut self.chars).into(), rope.clone()]),
        }
        Ok(())
    }

    pub fn finish(self) -> Rope {
        Rope::concat(self.parts.into_iter().chain([self.chars.into()]))
    }
}

pub fn replace_all(s: &Rope, pattern: &Rope, with: &Rope, budget: &Budget) -> Result<Rope, Stop> {
    if pattern.is_empty() || pattern.len() > s.len() {
        return Ok(s.clone());
    }
    if let Some(needle) = Needle::for_search(pattern, s, budget)?
        && let Some(result) = budget.turn(u64::MAX, || replace_by_automaton(s, &needle, with, budget))?
    {
        return Ok(result);
    }
    let (mut parts, mut from) = (Vec::new(), Int::ZERO);
    for _ in 0..MOST_LONG_MATCHES {
        let found = s.find(pattern, &from, budget)?;
        parts.push(s.slice(&from, &(found.clone().unwrap_or(s.len()) - &from)));
        let Some(start) = found else { return Ok(Rope::concat(parts)) };
        parts.push(with.clone());
        from = start + pattern.len();
    }
    Err(Stop::Effort)
}

/// The state is the length of the prefix of the pattern that has been read and is held back.
fn replace_by_automaton(s: &Rope, needle: &Needle, with: &Rope, budget: &Budget) -> Result<Rope, Stop> {
    let word = needle.chars();
    let (held, output) = s.transduce(0, budget, |mut held, _, chars| {
        let mut output = Output::default();
        for &c in chars {
            let before = held;
            held = needle.step(held, c);
            if held == word.len() {
                output.append(with, budget)?;
                held = 0;
            } else if held == 0 {
                output.chars.extend(word[..before].iter().chain([&c]));
            } else {
                output.chars.extend(&word[..before + 1 - held]);
            }
        }
        // What was held back from earlier leaves can be far longer than this one.
        budget.charge(output.chars.len() / COPIED)?;
        Ok((Some(held), output.finish()))
    })?;
    Ok(Rope::concat([output, word[..held.unwrap_or(0)].into()]))
}
