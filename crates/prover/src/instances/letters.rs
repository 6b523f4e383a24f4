//! The letters of a layout against the languages of their strings.

use base::{MAX_CHAR, Stop};
use checker::store::{Form, Store, Term};

use super::equality::Classes;
use super::forward::Fact;
use super::layout::Layout;
use super::regular::{GLANCE, Regular, SCRUTINY};
use crate::candidate::Round;

/// The most letters of one string that a round tries.
const MOST_LETTERS: usize = 48;

impl Regular {
    /// Refutes a string that has one letter which its language lacks, anywhere or at that place.
    pub fn letters(&mut self, round: &mut Round, classes: &Classes, layout: &Layout) -> Result<(), Stop> {
        for s in self.subjects.clone() {
            let facts = self.facts(round, classes, s, None);
            for (at, code) in known_letters(round, classes, layout, s) {
                let index = layout.symbolic(round, s, at);
                let place = round.proof.store.sum(index.clone());
                let with =
                    |store: &mut Store, range| [&facts[..], &[Fact::letter(store, s, place, range)]].concat();
                let mut is_missing = |range| {
                    let facts = with(&mut round.proof.store, range);
                    self.contradict(round.proof, &facts, GLANCE)
                };
                if is_missing((code, code)) {
                    let range = widen(code, is_missing);
                    let facts = with(&mut round.proof.store, range);
                    layout.tie(round, s, at, &index);
                    self.refute(round, classes, s, facts, SCRUTINY);
                    break;
                }
            }
            round.proof.pay(round.budget)?;
        }
        Ok(())
    }

    /// The last resort, which only ends where lengths are bounded: refutes a string by all its letters and lengths.
    pub fn spell(&mut self, round: &mut Round, classes: &Classes, layout: &Layout) -> Result<(), Stop> {
        for s in self.subjects.clone() {
            let (mut facts, letters) =
                (self.facts(round, classes, s, Some(u64::MAX)), known_letters(round, classes, layout, s));
            let own = facts.len();
            for &(at, code) in &letters {
                let place = round.proof.store.numeral(at);
                facts.push(Fact::letter(&mut round.proof.store, s, place, (code, code)));
            }
            if self.contradict(round.proof, &facts, GLANCE) {
                for (number, &(at, code)) in letters.iter().enumerate().rev() {
                    let place = round.proof.store.numeral(at);
                    let range = widen(code, |range| {
                        facts[own + number] = Fact::letter(&mut round.proof.store, s, place, range);
                        self.contradict(round.proof, &facts, GLANCE)
                    });
                    facts[own + number] = Fact::letter(&mut round.proof.store, s, place, range);
                    if range == (0, MAX_CHAR) {
                        continue;
                    }
                    layout.tie(round, s, at, &Form::constant(at));
                }
                self.refute(round, classes, s, facts, SCRUTINY);
            }
            round.proof.pay(round.budget)?;
        }
        Ok(())
    }
}

/// The first letters of `s` that a source decides, with their places. A literal's are part of its language already.
fn known_letters(round: &Round, classes: &Classes, layout: &Layout, s: Term) -> Vec<(usize, u32)> {
    let is_literal = classes.members(&s).iter().any(|&member| round.store().as_word(member).is_some());
    let letters = layout.letters(s).filter(|_| !is_literal).unwrap_or_default().iter().copied().enumerate();
    letters.filter(|letter| letter.1 <= MAX_CHAR).take(MOST_LETTERS).collect()
}

/// The widest range around `code` that `holds`, which is true of every part of a range that it is true of.
fn widen(code: u32, mut holds: impl FnMut((u32, u32)) -> bool) -> (u32, u32) {
    let mut reach = |most: u32, range: &dyn Fn(u32) -> (u32, u32)| {
        let (mut good, mut bad) = if holds(range(most)) { (most, most) } else { (0, most) };
        while bad - good > 1 {
            let middle = (good + (bad - good) / 2).min(2 * good + 16);
            if holds(range(middle)) { good = middle } else { bad = middle }
        }
        good
    };
    let low = code - reach(code, &|more| (code - more, code));
    (low, code + reach(MAX_CHAR - code, &|more| (low, code + more)))
}
