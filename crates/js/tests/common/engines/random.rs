//! Random patterns that mix the syntax of all dialects, over a small alphabet.

use base::Dialect;
use fastrand::Rng;

use super::Request;

/// In these lists `␣` is a space and `↵` a line feed.
const ATOMS: &str = r"a a a b b b A - . [ab] [^a] \w \W \s \n \r [a-z]";
const RARE_ATOMS: &str = r"\1 \2 \k<n> (?P=n) \g{-1} \g1 \k{n} \d \D \S \h \H \v \V \R \N \e \a \0 \01 \141 \0141 \400
    \8 \12 \18 \x61 \x6 \x{61} \x{e9} \u0061 \u006 \U00000061 \o{141} \cJ \cj \/ \_ \é \- \␣ \# \y \pL \PL \p{Lu} \P{Ll}
    \p{^Lu} \p{Greek} \p{IsGreek} \p{Alpha} \p{Lower} \p{Foo} \p{C} \p{L&} k s i K ſ K İ ı é É σ ς ß 😀 𐐀 { } ] ( ) [ \ * {1}
    {1 {,1} {} {01} {1,␣2} (? (?<n ␣ ␣ ↵ #a↵ #\↵a # (?#a) (?#\)) \Qa.\E \Q*\E \Q\E \Qa \E \Q|)\E (?i) (?-i) (?s) (?m) (?x) (?-x)
    (?U) (?u) (?a) (?d) (?n) (?i-s)";
const MEMBERS: &str = r"a a b A k s i - - ^ ] [ & && | a-z A-b b-a h-t à-ÿ α-ω \w \W \d \s \S \b \n \- \] \0 \141 \1 \8 \v \h
    \x61 \pL \P{Lu} \p{Lu} [:alpha:] [:^lower:] [:upper:] [:punct:] [:foo:] : . [ab] [^b] &&[^b] &&[a-c] \Qa-c\E \E ␣ # é ß İ ı ſ";
const ANCHORS: &str = r"^ ^ $ $ \b \B \A \Z \z";
const QUANTIFIERS: &str = "* * + + ? ? {2} {0} {1,} {2,} {0,2} {1,3}";

pub struct Random {
    pub rng: Rng,
    pub dialect: Dialect,
    /// Whether to use rare escapes, stray syntax and characters beyond ASCII.
    pub exotic: bool,
}

impl Random {
    pub fn new(dialect: Dialect, seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), dialect, exotic: seed % 2 == 1 }
    }

    fn pick(&mut self, words: &str) -> String {
        let word = self.rng.choice(Vec::from_iter(words.split_whitespace())).unwrap_or("");
        word.replace('␣', " ").replace('↵', "\n")
    }

    pub fn pattern(&mut self, depth: u32) -> String {
        let count = if self.rng.u8(..3) == 0 { 2 } else { 1 };
        let alternative =
            |_| (0..[0, 1, 1, 1, 2, 2, 2, 3][self.rng.usize(..8)]).map(|_| self.term(depth)).collect();
        (0..count).map(alternative).collect::<Vec<String>>().join("|")
    }

    fn term(&mut self, depth: u32) -> String {
        let backtracks = self.dialect != Dialect::Re2 || self.rng.u8(..20) == 0;
        let atom = match self.rng.u8(..14) {
            0 => return self.pick(ANCHORS),
            1 if depth > 0 && backtracks => {
                let open = self.pick("(?= (?! (?<= (?<! (?> (?>");
                let body = if open.contains('<') && self.rng.bool() {
                    self.pick(ATOMS)
                } else {
                    self.pattern(depth - 1)
                };
                format!("{open}{body})")
            }
            2..=5 if depth > 0 => {
                let rare = if self.dialect == Dialect::Java {
                    "( (?<n> (?i: (?-i: (?s: (?x: (?U:"
                } else {
                    "( (?P<n> (?i: (?-i: (?s: (?x: (?m:"
                };
                format!(
                    "{}{})",
                    self.pick(if self.exotic { rare } else { "( ( (?:" }),
                    self.pattern(depth - 1)
                )
            }
            6 | 7 if self.exotic => self.pick(RARE_ATOMS),
            8 | 9 if self.exotic => {
                let members: String = (0..self.rng.usize(1..4)).map(|_| self.pick(MEMBERS)).collect();
                format!("{}{members}]", self.pick("[ [ [^"))
            }
            _ => self.pick(ATOMS),
        };
        let suffix = match self.rng.u8(..12) {
            0..=3 => "",
            4 | 5 => "?",
            6 if backtracks => "+",
            _ => return atom,
        };
        format!("{atom}{}{suffix}", self.pick(QUANTIFIERS))
    }

    pub fn subject(&mut self, longest: usize) -> String {
        let alphabet = match self.rng.u8(..6) {
            0 | 1 if self.exotic => {
                "ab1iksIKSſKİıéÉσςΣßẞ٣{}]&:.\\#_ \0\x01\x08\x0B\x1C\r\n\u{85}\u{301}\u{2028}"
            }
            // Java may match between the halves of such a character.
            2 if self.exotic && self.dialect != Dialect::Java => "ab😀𐐀𐐨\n",
            3 => "ab\r\n\n",
            _ => "aaaabbbA- \n",
        };
        let alphabet = Vec::from_iter(alphabet.chars());
        (0..self.rng.usize(..=longest)).map(|_| alphabet[self.rng.usize(..alphabet.len())]).collect()
    }

    pub fn request(&mut self, depth: u32, longest: usize) -> Request {
        let (letters, forms) = match self.dialect {
            Dialect::Python => ("aiimsx", r"\1 \2 \g<0> \g<0> \g<1> \g<n> \n \\ \- \0 \141 \q $1"),
            Dialect::Java => ("diimsuxU", r"$1 $2 $0 $0 $10 ${n} \$ \\ \n $"),
            Dialect::Re2 => ("iimsU", r"\1 \2 \0 \0 \10 \\ \n $"),
            _ => ("iimnsxUuD", r"$1 $2 $0 $0 ${1} ${n} $$ \n $"),
        };
        let mut flags = Vec::from_iter(letters.chars().filter(|_| self.rng.u8(..7) == 0));
        flags.dedup();
        let mut source = self.pattern(depth);
        if self.dialect != Dialect::Re2 && self.rng.u8(..6) == 0 {
            source = format!("(?:{source}){}{}", self.pick(r"\1 \1 \1+ \2 (?!\1) \1?"), self.pattern(0));
            if self.rng.u8(..3) == 0 {
                source = format!("{}(?{}{source}){}", self.pattern(0), self.pick("= !"), self.pattern(0));
            }
        }
        let mut subject = self.subject(longest);
        // RE2 tests \B between the bytes of a character too.
        subject.retain(|char| char.is_ascii() || self.dialect != Dialect::Re2 || !source.contains(r"\B"));
        let template = (0..self.rng.usize(..3)).map(|_| self.pick(&format!("x - - - {forms}"))).collect();
        Request { source, flags: flags.into_iter().collect(), subject, template }
    }
}
