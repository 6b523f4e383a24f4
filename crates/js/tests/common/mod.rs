//! Random patterns and subjects over a small alphabet, so that matches are frequent.

#![allow(dead_code, reason = "each test uses a part")]

pub mod node;

use fastrand::Rng;
use node::Request;

pub struct Generator {
    pub rng: Rng,
    /// Whether to use backreferences, rare escapes, stray syntax and characters beyond ASCII.
    pub exotic: bool,
}

const ATOMS: &str = r"a a a b b b A - . [ab] [^a] [^] \w \W \s \n [a-z]";
const EXOTIC_ATOMS: &str = r"\1 \1 \2 \k<n> \k \d \D \S [] [\W-] [\d-a] [a-\d] [b-a] [^\W] [\b] [\B] [\c1] [\c] [\-] [\k] \-
    \0 \01 \141 \400 \8 \18 \x61 \x6 \u0061 \u006 \u{61} \u{110000} \cJ \c \c1 \/ \a \p{Lu} \P{Ll} [^\p{L}] \p \p{Foo}
    \p{sc=Greek} k s K ſ K é É σ ς ß [à-ÿ] [^é] { } ] ( ) [ \ * {1} {1 {,1} (? (?<1>a) (?<n";
const QUANTIFIERS: &str = "* * + + ? ? {2} {0} {1,} {2,} {0,2} {1,3}";
const TEMPLATES: &str = "x - $& $& $1 $2 $$ $ $` $' $0 $01 $10 $3 $<n> $<m> $<z> $< >";

impl Generator {
    pub fn pick(&mut self, words: &'static str) -> &'static str {
        self.rng.choice(words.split_whitespace().collect::<Vec<_>>()).unwrap_or("")
    }

    pub fn pattern(&mut self, depth: u32) -> String {
        let count = if self.rng.u8(..3) == 0 { 2 } else { 1 };
        let alternative = |_| {
            let terms = [0, 1, 1, 1, 2, 2, 2, 3][self.rng.usize(..8)];
            (0..terms).map(|_| self.term(depth)).collect::<String>()
        };
        (0..count).map(alternative).collect::<Vec<_>>().join("|")
    }

    fn term(&mut self, depth: u32) -> String {
        let atom = match self.rng.u8(..12) {
            0 => return self.pick(r"^ $ \b \B").into(),
            1 if depth > 0 && !(self.exotic && self.rng.u8(..6) == 0) => {
                return format!("{}{})", self.pick("(?= (?! (?<= (?<!"), self.pattern(depth - 1));
            }
            1 if depth > 0 => format!("{}{})", self.pick("(?= (?! (?<="), self.pattern(depth - 1)),
            2..=4 if depth > 0 => {
                let open = self.pick(if self.exotic { "( ( ( ( (?: (?: (?<n> (?<m>" } else { "( ( (?:" });
                format!("{open}{})", self.pattern(depth - 1))
            }
            5 if self.exotic => self.pick(EXOTIC_ATOMS).into(),
            6 if self.exotic && self.rng.bool() => r"\1".into(),
            _ => self.pick(ATOMS).into(),
        };
        match self.rng.u8(..6) {
            0 | 1 => format!("{atom}{}", self.pick(QUANTIFIERS)),
            2 => format!("{atom}{}?", self.pick(QUANTIFIERS)),
            _ => atom,
        }
    }

    pub fn flags(&mut self) -> String {
        let odds = [('g', 2), ('i', 4), ('m', 4), ('s', 4), ('u', 5), ('y', 8)];
        odds.into_iter().filter(|&(_, odds)| self.rng.u8(..odds) == 0).map(|(flag, _)| flag).collect()
    }

    pub fn subject(&mut self, longest: usize) -> String {
        let rare = self.exotic && self.rng.u8(..3) == 0;
        let alphabet: Vec<char> =
            if rare { "ab1ksKSſKéÉσςΣßẞ{}]\\\0\x01\x08\r\u{2028}" } else { "aaaabbbA- \n" }.chars().collect();
        (0..self.rng.usize(..=longest)).map(|_| alphabet[self.rng.usize(..alphabet.len())]).collect()
    }

    pub fn request(&mut self, depth: u32, longest: usize) -> Request {
        Request {
            source: self.pattern(depth),
            flags: self.flags(),
            subject: self.subject(longest),
            template: self.template(),
            count: self.rng.usize(..3),
        }
    }

    fn template(&mut self) -> String {
        (0..self.rng.usize(..4)).map(|_| self.pick(TEMPLATES)).collect()
    }
}
