//! Random small values and ECMAScript patterns.

use base::{Int, MAX_CHAR};
use fastrand::Rng;
use term::{Pattern, Sort, Value};

use crate::profile::{Group, Profile};

/// Draws the values of one formula. Its words overlap often, as most are cut from one periodic word.
#[derive(Clone)]
pub struct Values {
    pub rng: Rng,
    alphabet: Vec<u32>,
    period: Vec<u32>,
}

impl Values {
    pub fn new(profile: &Profile, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut alphabets = vec!["ab", "ab", "abc"];
        for group in profile.groups {
            match group {
                Group::Conversions => alphabets.extend(["01", "019a", "02-", "/09:"]),
                Group::Replacements => alphabets.extend(["aAb"]),
                Group::JavaScript => alphabets.extend(["aA ", "a1\n"]),
                _ => {}
            }
        }
        let mut alphabet = base::chars(alphabets[rng.usize(..alphabets.len())]);
        if rng.u32(..20) == 0 {
            alphabet.extend([0, MAX_CHAR]);
        }
        let period = (0..rng.usize(1..4)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect();
        Self { rng, alphabet, period }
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
        match sort {
            Sort::Bool => Value::Bool(self.rng.bool()),
            Sort::Int => Value::Int(self.int()),
            Sort::BitVec(width) => {
                let near_edge = self.int() + Int::power_of_two(width as usize - 1) * self.rng.i64(0..=1);
                let number = if self.one_in(3) { self.rng.u64(..).into() } else { near_edge };
                Value::Bv(number.rem_euclid(&Int::power_of_two(width as usize)), width)
            }
            Sort::Free(id) => Value::Element(id, self.rng.u32(..3)),
            Sort::String | Sort::RegLan | Sort::Seq => {
                let longest = self.pick(&[1, 2, 2, 3, 3, 4, 6, 10]);
                Value::Str(self.word(longest).into())
            }
        }
    }

    pub fn template(&mut self) -> Vec<u32> {
        let form = self.pick(&["", "", "", "$&", "$1", "$1", "$2$1", "$1$&$1", "$$", "$`", "$'", "$<g>"]);
        [self.word(1), base::chars(form), self.word(1)].concat()
    }

    pub fn pattern(&mut self) -> Pattern {
        loop {
            let source = base::chars(&self.pattern_source(3));
            let odds = [('g', 2), ('i', 8), ('m', 10), ('s', 10), ('u', 12), ('y', 15)];
            let flags: Vec<u32> =
                odds.iter().filter(|flag| self.one_in(flag.1)).map(|flag| flag.0.into()).collect();
            if js::Pattern::parse(&source, &flags).is_ok() {
                return Pattern { source: source.into(), flags: flags.into() };
            }
        }
    }

    /// Text that is often a valid pattern. In a form, `@` stands for a smaller pattern.
    fn pattern_source(&mut self, depth: u32) -> String {
        const ATOMS: &[&str] = &[".", "[ab]", "[^a]", "\\d", "\\w", "\\s", "^", "$", "\\b", "\\B", "\\1", ""];
        const COMMON: &[&str] =
            &["@@", "@@", "@@@", "@|@", "(@)", "(@)@", "@*", "@+", "@?", "(@)*", "(?:@)+"];
        const RARE: &[&str] = &[
            "@*?", "@+?", "@??", "@{2}", "(@){1,2}", "(?<g>@)", "(?=@)@", "(?!@)@", "@(?<=@)", "@(?<!@)",
            "(@)@\\1",
        ];
        if depth == 0 || self.one_in(4) {
            let letter = char::from_u32(self.char()).filter(|_| !self.one_in(3));
            return letter.map_or_else(|| self.pick(ATOMS).into(), String::from);
        }
        let forms = if self.one_in(4) { RARE } else { COMMON };
        let expand = |c| if c == '@' { None } else { Some(String::from(c)) };
        self.pick(forms)
            .chars()
            .map(|c| expand(c).unwrap_or_else(|| self.pattern_source(depth - 1)))
            .collect()
    }
}
