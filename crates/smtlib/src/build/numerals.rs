//! The integer at the start of a string, as `parseInt` and `strtol` read it.

use base::{Dialect, Int};
use term::{TermId, Terms};

use super::spell::{Fixed, spell};
use super::{Built, Misuse};

/// A language's way to read an integer.
pub(super) struct Reading {
    dialect: Dialect,
    space: &'static str,
    /// What may stand before hexadecimal digits, and what announces them where no radix is given.
    hex_prefix: &'static str,
    hex_sign: &'static str,
    /// Whether a leading zero announces octal digits.
    has_octal: bool,
    /// The results are from -2^bits on, and up to 2^bits less `shortfall`.
    bits: usize,
    shortfall: i64,
}

/// Beyond 2^53 JavaScript rounds, and the result here stays at that bound.
pub(super) const PARSE_INT: Reading = Reading {
    dialect: Dialect::JavaScript,
    space: r"\s",
    hex_prefix: "(?:0[xX]|(?!0[xX]))",
    hex_sign: "0[xX]",
    has_octal: false,
    bits: 53,
    shortfall: 0,
};

pub(super) const STRTOL: Reading = Reading {
    dialect: Dialect::Ostrich,
    space: r"[\t-\r ]",
    hex_prefix: "(?:0[xX])?",
    hex_sign: "0[xX][0-9a-fA-F]",
    has_octal: true,
    bits: 63,
    shortfall: 1,
};

impl Reading {
    /// The integer in `args[0]`, or 0 if there is none.
    pub fn value(&self, terms: &mut Terms, args: &[TermId]) -> Built {
        let (s, bound) = (args[0], Int::power_of_two(self.bits));
        let size = self.by_radix(terms, args, |terms, numeral, radix| {
            let digits = numeral.capture(terms, s, 1);
            magnitude(terms, digits, radix, &bound)
        })?;
        let (most, bound) = (terms.int(&bound - self.shortfall), terms.int(bound));
        let is_negative = Fixed::new(self.dialect, &format!("^{}*-", self.space)).test(terms, s);
        Ok(
            spell!(terms, (Ite is_negative (Neg (Ite (Le size bound) size bound)) (Ite (Le size most) size most))),
        )
    }

    /// Whether there is an integer.
    pub fn exists(&self, terms: &mut Terms, args: &[TermId]) -> Built {
        self.by_radix(terms, args, |terms, numeral, _| numeral.test(terms, args[0]))
    }

    /// Where the integer ends, or 0 if there is none.
    pub fn end(&self, terms: &mut Terms, args: &[TermId]) -> Built {
        self.by_radix(
            terms,
            args,
            |terms, numeral, _| spell!(terms, (Len {numeral.capture(terms, args[0], 0)})),
        )
    }

    /// `each` of the radix in `args[1]`, or of the one that the text announces if that is missing or 0. It gets
    /// the pattern of a numeral, whose group is the digits after any leading zeros.
    fn by_radix(
        &self,
        terms: &mut Terms,
        args: &[TermId],
        each: impl Fn(&mut Terms, Fixed, u32) -> TermId,
    ) -> Built {
        let starting = |rest: &str| Fixed::new(self.dialect, &format!("^{}*[+-]?{rest}", self.space));
        let with_radix = |terms: &mut Terms, radix: u32| {
            let last = char::from_digit(radix - 1, radix).unwrap_or('0');
            let digit = if radix > 10 {
                format!("[0-9a-{last}A-{}]", last.to_ascii_uppercase())
            } else {
                format!("[0-{last}]")
            };
            let prefix = if radix == 16 { self.hex_prefix } else { "" };
            each(terms, starting(&format!("{prefix}(?={digit})0*({digit}*)")), radix)
        };
        match args.get(1).map_or(Some(0), |&radix| terms.as_int(radix)?.to_u32()) {
            Some(radix @ 2..=36) => Ok(with_radix(terms, radix)),
            Some(0) => {
                let signs = [("0", 8), (self.hex_sign, 16)].into_iter().skip(usize::from(!self.has_octal));
                let decimal = with_radix(terms, 10);
                Ok(signs.fold(decimal, |other, (sign, radix)| {
                    spell!(terms, (Ite {starting(sign).test(terms, args[0])} {with_radix(terms, radix)} other))
                }))
            }
            _ => Err(Misuse::at(1, "needs a numeral as its radix: 0, or from 2 to 36")),
        }
    }
}

/// The value of `digits`, which have no leading zero, if that is at most `bound`. Otherwise it is no less.
fn magnitude(terms: &mut Terms, digits: TermId, radix: u32, bound: &Int) -> TermId {
    if radix == 10 {
        return spell!(terms, (Ite (Le (Len digits) 0) 0 (ToInt digits)));
    }
    let (mut parts, mut weight) = (Vec::new(), Int::ONE);
    while weight <= *bound {
        let code =
            spell!(terms, (ToCode (At digits (Add (Len digits) {terms.int(-1 - parts.len() as i64)}))));
        let zero = match radix {
            ..=10 => spell!(terms, (Ite (Lt code 0) code 48)),
            _ => spell!(terms, (Ite (Lt code 0) code (Ite (Le code 57) 48 (Ite (Le code 90) 55 87)))),
        };
        parts.push(spell!(terms, (Mul {terms.int(weight.clone())} (Add code (Neg zero)))));
        weight *= i64::from(radix);
    }
    let sum = terms.app(term::Op::Add, &parts);
    let whole =
        spell!(terms, (Ite (Le (Len digits) {terms.int(parts.len())}) sum {terms.int(bound.clone())}));
    // That digits are never 0 follows from the pattern, but only once their number is known.
    spell!(terms, (Ite (Le (Len digits) 0) 0 (Ite (Lt whole 1) 1 whole)))
}
