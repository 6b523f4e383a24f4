//! The C functions that parse and print: `strtol`, spans and tokens, and `snprintf` with a literal format.

use base::{CharSet, Dialect, Int, chars};
use term::{Op, Sort, TermId, Terms};

use super::Kind::{Any, Int as I, Str as S};
use super::javascript::literal;
use super::numerals::STRTOL;
use super::spell::{Fixed, padding, spell};
use super::{Built, Misuse, operators, spelled};
use crate::c_library::{c_char, c_str, size, write_bounded};

operators! {
    "c.strtol" => spelled(&[S, I], |terms, _, args| STRTOL.value(terms, args)),
    "c.strtol_end" => spelled(&[S, I], |terms, _, args| STRTOL.end(terms, args)),
    "c.strspn" => spelled(&[S, S], |terms, _, args| Ok(spell!(terms, (Len {span(terms, args, "^(I*)")?})))),
    "c.strcspn" => spelled(&[S, S], |terms, _, args| Ok(spell!(terms, (Len {span(terms, args, "^(O*)")?})))),
    "c.strtok" => spelled(&[S, S], |terms, _, args| span(terms, args, "^I*(O*)")),
    "c.format" => spelled(&[S, Any], |terms, _, args| format(terms, args, 0)).at_least(1),
    "c.snprintf" => spelled(&[S, Any, S, Any], |terms, _, args| {
        let ((room, _), text) = (size(terms, &args[..2])?, format(terms, args, 2)?);
        Ok(write_bounded(terms, args[0], TermId::EMPTY, text, room))
    }).at_least(3),
}

/// The group of `shape` in the buffer `args[0]`, where `I` is a character of the set `args[1]` and `O` any other.
fn span(terms: &mut Terms, args: &[TermId], shape: &str) -> Built {
    let members = literal(terms, args, 1, "set of characters")?;
    let inside =
        CharSet::from_ranges(members.iter().take_while(|&&code| code != 0).map(|&code| (code, code)));
    let outside = inside.union(&CharSet::single(0)).complement();
    let source = shape.chars().flat_map(|char| match char {
        'I' => js::class_source(&inside),
        'O' => js::class_source(&outside),
        _ => vec![char.into()],
    });
    Ok(Fixed { dialect: Dialect::Ostrich, source: source.collect() }.capture(terms, args[0], 1))
}

/// One `%` of a format.
struct Conversion {
    flags: String,
    width: Option<u32>,
    precision: Option<u32>,
    bits: usize,
    letter: char,
}

/// The text for the format `args[first]` and the arguments after it.
fn format(terms: &mut Terms, args: &[TermId], first: usize) -> Built {
    let format = literal(terms, args, first, "format")?;
    let format = format.split(|&code| code == 0).next().unwrap_or_default();
    let (mut rest, mut next, mut parts) = (format, first + 1, Vec::new());
    while let Some(plain) = rest.iter().position(|&code| code == '%'.into()) {
        parts.push(terms.string(&rest[..plain]));
        let at = format.len() - rest.len() + plain;
        let refusal = |message: &str| Misuse { character: Some(at), ..Misuse::at(first, message) };
        rest = &rest[plain + 1..];
        if eat(&mut rest, "%") {
            parts.push(terms.string(chars("%")));
            continue;
        }
        let conversion =
            Conversion::read(&mut rest).ok_or_else(|| refusal("has a conversion that is not modelled"))?;
        let &arg = args.get(next).ok_or_else(|| refusal("has no argument for this conversion"))?;
        let text = conversion.apply(terms, arg);
        parts.push(text.ok_or_else(|| {
            Misuse::at(next, format!("cannot print {} with %{}", terms.sort(arg), conversion.letter))
        })?);
        next += 1;
    }
    if next < args.len() {
        return Err(Misuse::at(next, "has no conversion for this argument"));
    }
    parts.push(terms.string(rest));
    Ok(terms.app(Op::Concat, &parts))
}

fn eat(text: &mut &[u32], syntax: &str) -> bool {
    text.strip_prefix(&chars(syntax)[..]).map(|rest| *text = rest).is_some()
}

/// The characters among `members` at the start of `text`, which it passes.
fn run_of(text: &mut &[u32], members: &str) -> String {
    let run: String =
        text.iter().map_while(|&code| char::from_u32(code).filter(|&char| members.contains(char))).collect();
    *text = &text[run.len()..];
    run
}

impl Conversion {
    fn read(text: &mut &[u32]) -> Option<Self> {
        let number = |text: &mut &[u32]| {
            Some(run_of(text, "0123456789")).filter(|digits| !digits.is_empty()).map(|digits| digits.parse())
        };
        let (flags, width) = (run_of(text, "-+ 0"), number(text).transpose().ok()?);
        let precision = eat(text, ".").then(|| number(text).unwrap_or(Ok(0))).transpose().ok()?;
        let bits = match &run_of(text, "hljzt")[..] {
            "hh" => 8,
            "h" => 16,
            "" => 32,
            "l" | "ll" | "j" | "z" | "t" => 64,
            _ => return None,
        };
        let letter = char::from_u32(*text.split_off_first()?)?;
        let is_defined =
            "diuoxX".contains(letter) || ("sc".contains(letter) && bits == 32 && !flags.contains('0'));
        is_defined.then_some(Self { flags, width, precision, bits, letter })
    }

    /// The text for `arg`, if it has a sort that the conversion takes.
    fn apply(&self, terms: &mut Terms, arg: TermId) -> Option<TermId> {
        let text = match (self.letter, terms.sort(arg), self.precision) {
            ('s', Sort::String, None) => c_str(terms, arg),
            ('s', Sort::String, Some(most)) => {
                spell!(terms, (Substr {c_str(terms, arg)} 0 {terms.int(most)}))
            }
            ('c', Sort::String, _) => c_char(terms, arg),
            ('s', ..) => return None,
            ('c', ..) => spell!(terms, (FromCode {converted(terms, arg, 8, false)?})),
            _ => self.number(terms, arg)?,
        };
        let Some(width) = self.width else { return Some(text) };
        let spaces = padded(terms, text, width, " ");
        Some(terms.app(Op::Concat, &if self.flags.contains('-') { [text, spaces] } else { [spaces, text] }))
    }

    fn number(&self, terms: &mut Terms, arg: TermId) -> Option<TermId> {
        let is_signed = "di".contains(self.letter);
        let value = converted(terms, arg, self.bits, is_signed)?;
        let (mut sign, mut size) = (TermId::EMPTY, value);
        if is_signed {
            let plus = ["+", " "].into_iter().find(|flag| self.flags.contains(flag)).unwrap_or("");
            sign = spell!(terms, (Ite (Lt value 0) {terms.string(chars("-"))} {terms.string(chars(plus))}));
            size = spell!(terms, (Abs value));
        }
        let mut digits = match self.letter {
            'o' => self.digits(terms, size, 3),
            'x' | 'X' => self.digits(terms, size, 4),
            _ => spell!(terms, (FromInt size)),
        };
        if self.precision == Some(0) {
            digits = spell!(terms, (Ite (Le size 0) {TermId::EMPTY} digits));
        }
        let zeros = match (self.precision, self.width) {
            (Some(least), _) => padded(terms, digits, least, "0"),
            (None, Some(width)) if self.flags.contains('0') && !self.flags.contains('-') => {
                let signed = spell!(terms, (Concat sign digits));
                padded(terms, signed, width, "0")
            }
            _ => TermId::EMPTY,
        };
        Some(spell!(terms, (Concat sign zeros digits)))
    }

    /// The digits of `size`, each of which stands for `step` bits.
    fn digits(&self, terms: &mut Terms, size: TermId, step: usize) -> TermId {
        let ten = if self.letter == 'X' { 'A' } else { 'a' } as i64;
        let digits = (0..self.bits).step_by(step).rev().map(|shift| {
            let weight = terms.int(Int::power_of_two(shift));
            let digit = spell!(terms, (Mod (Div size weight) {terms.int(1_i64 << step)}));
            let char = spell!(terms, (FromCode (Add digit (Ite (Lt digit 10) 48 {terms.int(ten - 10)}))));
            if shift == 0 { char } else { spell!(terms, (Ite (Lt size weight) {TermId::EMPTY} char)) }
        });
        let digits = Vec::from_iter(digits);
        terms.app(Op::Concat, &digits)
    }
}

fn padded(terms: &mut Terms, text: TermId, length: u32, fill: &str) -> TermId {
    let (length, fill) = (terms.int(length), terms.string(chars(fill)));
    padding(terms, text, length, fill)
}

/// An integer or a bit-vector, converted to the C type of these bits.
fn converted(terms: &mut Terms, arg: TermId, bits: usize, is_signed: bool) -> Option<TermId> {
    let value = match terms.sort(arg) {
        Sort::Int => arg,
        Sort::BitVec(_) => terms.app(if is_signed { Op::SbvToInt } else { Op::UbvToInt }, &[arg]),
        _ => return None,
    };
    let shift = terms.int(if is_signed { Int::power_of_two(bits - 1) } else { Int::ZERO });
    Some(spell!(terms, (Add (Mod (Add value shift) {terms.int(Int::power_of_two(bits))}) (Neg shift))))
}
