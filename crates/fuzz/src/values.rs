//! Random small values.

use base::{Int, MAX_CHAR, Ratio};
use fastrand::Rng;
use term::{Array, Data, Sequence, Sort, Value};

use crate::profile::{Group, Profile};

/// Containers that are nested deeper than this are among the simplest of their sort.
const DEEPEST_VALUE: u32 = 3;
/// The number of earlier values that may be drawn again.
const REMEMBERED: usize = 32;

/// Draws the values of one formula. Its words overlap often, as most are cut from one periodic word.
#[derive(Clone)]
pub struct Values {
    pub rng: Rng,
    alphabet: Vec<u32>,
    period: Vec<u32>,
    /// Whether a set over an infinite sort may have all but a few of its values, which cvc5 cannot say.
    pub has_cofinite_sets: bool,
    /// The first values that were drawn, if they are to repeat.
    earlier: Option<Vec<Value>>,
}

impl Values {
    pub fn new(profile: &Profile, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut alphabets = vec!["ab", "ab", "abc"];
        for group in profile.groups {
            match group {
                Group::Conversions => alphabets.extend(["01", "019a", "02-", "/09:"]),
                Group::Replacements => alphabets.extend(["aAb"]),
                Group::JavaScript | Group::Dialects => alphabets.extend(["aA ", "a1\n"]),
                Group::Recodings => alphabets.extend([
                    "aA ",
                    "%41A",
                    "%2 0",
                    "%C3é",
                    "ßsS",
                    "Σσa.",
                    "İi\u{307}",
                    "k\u{212a}",
                    "-0x1",
                ]),
                _ => {}
            }
        }
        let mut alphabet = base::chars(alphabets[rng.usize(..alphabets.len())]);
        let reads_units = |group| matches!(group, &Group::JavaScript | &Group::Recodings);
        if profile.groups.iter().any(reads_units) && rng.u32(..3) == 0 {
            // An astral character, and then either its two halves or another with the same lead.
            alphabet =
                if rng.bool() { vec![0x61, 0x1F600, 0xD83D, 0xDE00] } else { vec![0x61, 0x1F600, 0x1F601] };
        }
        if rng.u32(..20) == 0 {
            alphabet.extend([0, MAX_CHAR]);
        }
        let period = (0..rng.usize(1..4)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect();
        let has_cofinite_sets = !profile.outer.is_empty() && rng.bool();
        Self { rng, alphabet, period, has_cofinite_sets, earlier: profile.is_equational().then(Vec::new) }
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    pub fn char(&mut self) -> u32 {
        self.alphabet[self.rng.usize(..self.alphabet.len())]
    }

    pub fn has_letter(&self, code: u32) -> bool {
        self.alphabet.contains(&code)
    }

    pub fn word(&mut self, longest: usize) -> Vec<u32> {
        let len = self.rng.usize(..=longest);
        if self.one_in(2) {
            return (0..len).map(|_| self.char()).collect();
        }
        self.period.iter().copied().cycle().skip(self.rng.usize(..3)).take(len).collect()
    }

    pub fn int(&mut self) -> Int {
        match self.rng.u32(..40) {
            0 => Int::power_of_two(self.pick(&[31, 63, 64])) * self.pick(&[-1, 1]) + self.rng.i64(-1..=1),
            1 | 2 => self.char().into(),
            3..10 => self.rng.i64(-12..=20).into(),
            _ => self.rng.i64(-1..=3).into(),
        }
    }

    /// A value of a sort that can be declared.
    pub fn of_sort(&mut self, sort: Sort) -> Value {
        self.nested(sort, DEEPEST_VALUE)
    }

    fn nested(&mut self, sort: Sort, depth: u32) -> Value {
        if let Some(earlier) = &self.earlier
            && self.rng.u32(..3) == 0
            && let Some(value) =
                self.rng.choice(earlier.iter().filter(|value| value.sort() == sort).collect::<Vec<_>>())
        {
            return value.clone();
        }
        let value = self.new_value(sort, depth);
        if let Some(earlier) = self.earlier.as_mut().filter(|earlier| earlier.len() < REMEMBERED) {
            earlier.push(value.clone());
        }
        value
    }

    fn new_value(&mut self, sort: Sort, depth: u32) -> Value {
        match sort {
            Sort::Bool => Value::Bool(self.rng.bool()),
            Sort::Int => Value::Int(self.int()),
            Sort::Real => Value::from(Ratio::new(self.int(), self.rng.i64(1..=4).into())),
            Sort::BitVec(width) => {
                let near_edge = self.int() + Int::power_of_two(width as usize - 1) * self.rng.i64(0..=1);
                let number = if self.one_in(3) { self.rng.u64(..).into() } else { near_edge };
                Value::Bv(number.rem_euclid(&Int::power_of_two(width as usize)), width)
            }
            Sort::Free(id) => Value::Element(id, self.rng.u32(..3)),
            Sort::Datatype(_) | Sort::Array(_) | Sort::Seq(_) if depth == 0 => {
                let simple = Value::listed(sort, self.rng.u64(..2));
                simple.or_else(|| Value::default_of(sort)).expect("it can be declared")
            }
            Sort::Datatype(id) => {
                let constructor = self.rng.usize(..id.constructors().len());
                let fields = id.constructors()[constructor].fields.iter();
                let fields = fields.map(|field| self.nested(field.sort, depth - 1)).collect();
                Data::new(id, constructor as u32, fields).into()
            }
            Sort::Array(id) => {
                let default = match id.is_set() {
                    true => Value::Bool(self.has_cofinite_sets && self.one_in(3)),
                    false => self.nested(id.element(), depth - 1),
                };
                let entries = (0..self.rng.u32(..=depth)).map(|_| {
                    let element = match default {
                        Value::Bool(usual) => Value::Bool(!usual),
                        _ => self.nested(id.element(), depth - 1),
                    };
                    (self.nested(id.index(), depth - 1), element)
                });
                Array::new(id, default.clone(), entries).into()
            }
            Sort::Seq(id) => {
                let items = (0..self.rng.u32(..=depth + 1)).map(|_| self.nested(id.element(), depth - 1));
                Sequence::new(id, items.collect()).into()
            }
            Sort::String | Sort::RegLan => {
                let longest = self.pick(&[1, 2, 2, 3, 3, 4, 6, 10]);
                Value::Str(self.word(longest).into())
            }
        }
    }
}
