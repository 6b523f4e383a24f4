//! Random patterns and subjects over a small alphabet, so that matches are frequent.

#![allow(dead_code, reason = "each test uses a part")]

pub mod engines;
pub mod node;

use fastrand::Rng;
use node::Request;

pub struct Generator {
    pub rng: Rng,
    /// Whether to use backreferences, rare escapes, stray syntax and characters beyond ASCII.
    pub exotic: bool,
    /// Whether to use surrogates, pairs and astral characters.
    pub astral: bool,
}

/// The characters of `text`, where `«` and `»` stand for the lead and the trail of 😀.
pub fn codes(text: &str) -> Vec<u32> {
    let code = |char| match char {
        '«' => 0xD83D,
        '»' => 0xDE00,
        _ => u32::from(char),
    };
    text.chars().map(code).collect()
}

const ATOMS: &str = r"a a a b b b A - . [ab] [^a] [^] \w \W \s \n [a-z]";
const EXOTIC_ATOMS: &str = r"\1 \1 \2 \k<n> \k \d \D \S [] [\W-] [\d-a] [a-\d] [b-a] [^\W] [\b] [\B] [\c1] [\c] [\-] [\k] \-
    \0 \01 \141 \400 \8 \18 \x61 \x6 \u0061 \u006 \u{61} \u{110000} \cJ \c \c1 \/ \a \p{Lu} \P{Ll} [^\p{L}] \p \p{Foo}
    \p{sc=Greek} k s K ſ K é É σ ς ß [à-ÿ] [^é] { } ] ( ) [ \ * {1} {1 {,1} (? (?<1>a) (?<n";
const ASTRAL_ATOMS: &str = r". . . [^] [^a] \W \S 😀 😀 «» « » \ud83d \ude00 \ud83d\ude00 \u{1f600} \u{d83d} [😀] [^😀]
    [😀-😎] [«-»] [^«] [^»] [\ud800-\udbff] [\udc00-\udfff] [\ud800-\udfff] [\0-\uffff] 𐐀 𐐨 \u{e0041}
    [\u{10000}-\u{10ffff}] \p{So} \P{Cs} \p{Cs}";
/// What may stand in a class under `v`.
const OPERANDS: &str =
    r"a b A k \w \W \d \s 😀 « » \q{ab|a} \q{} \q{b|aA|😀a} \q{A} \p{Lu} \P{Ll} \- \& a-z A-b & - (";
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
            7..=9 if self.astral => self.pick(ASTRAL_ATOMS).into(),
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

    /// A class in the syntax of the `v` flag, which is often valid. With `nested`, each operand of `--` and `&&`
    /// is in brackets, without which the V8 of Node 20 does not fold its case.
    pub fn class_set(&mut self, depth: u32, nested: bool) -> String {
        let (open, operator) = (self.pick("[ [ [^"), self.pick("+ + -- &&").trim_matches('+'));
        let operands: Vec<String> = (0..self.rng.usize(1..4))
            .map(|_| {
                if depth > 0 && self.rng.u8(..3) == 0 {
                    self.class_set(depth - 1, nested)
                } else {
                    self.pick(OPERANDS).into()
                }
            })
            .map(|operand| if nested && !operator.is_empty() { format!("[{operand}]") } else { operand })
            .collect();
        format!("{open}{}]", operands.join(operator))
    }

    pub fn flags(&mut self) -> String {
        let odds = [
            ('d', 10),
            ('g', 2),
            ('i', 4),
            ('m', 4),
            ('s', 4),
            ('u', if self.astral { 2 } else { 5 }),
            ('y', 8),
        ];
        let flags: String =
            odds.into_iter().filter(|&(_, odds)| self.rng.u8(..odds) == 0).map(|(flag, _)| flag).collect();
        if self.exotic && self.rng.u8(..4) == 0 { flags.replace('u', "v") } else { flags }
    }

    pub fn subject(&mut self, longest: usize) -> Vec<u32> {
        if self.astral {
            // The last piece is U+E0041, which only a pair can spell.
            let mut pieces =
                ["a", "a", "b", "\n", "😀", "😀", "😎", "«»", "«", "»", "𐐀", "𐐨"].map(codes).to_vec();
            pieces.extend([vec![0xD801, 0xDC28], vec![0xDB40, 0xDC41]]);
            let count = self.rng.usize(..=longest.min(5));
            return (0..count).flat_map(|_| &pieces[self.rng.usize(..pieces.len())]).copied().collect();
        }
        let rare = self.exotic && self.rng.u8(..3) == 0;
        let alphabet: Vec<char> =
            if rare { "ab1ksKSſKéÉσςΣßẞ{}]\\\0\x01\x08\r\u{2028}" } else { "aaaabbbA- \n" }.chars().collect();
        (0..self.rng.usize(..=longest))
            .map(|_| u32::from(alphabet[self.rng.usize(..alphabet.len())]))
            .collect()
    }

    pub fn request(&mut self, depth: u32, longest: usize) -> Request {
        Request {
            source: codes(&self.pattern(depth)),
            flags: codes(&self.flags()),
            subject: self.subject(longest),
            template: codes(&self.template()),
            count: self.rng.usize(..3),
        }
    }

    fn template(&mut self) -> String {
        (0..self.rng.usize(..4))
            .map(|_| self.pick(TEMPLATES))
            .collect::<String>()
            .replace('x', if self.astral { "»😀" } else { "x" })
    }
}
