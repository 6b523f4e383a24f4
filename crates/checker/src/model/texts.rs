//! Strings and sequences, written out item by item.

use base::Int;
use term::{Op, Terms};

use super::numbers::charge_bits;
use super::values::{Shape, Value, Values};
use super::{Gap, Outcome};
use crate::words;

pub fn position(values: &mut Values, found: Option<usize>) -> Outcome {
    values.integer(found.map_or(Int::small(-1), Int::from))
}

pub fn apply(values: &mut Values, terms: &Terms, op: Op, shapes: &[&Shape]) -> Outcome {
    let (mut texts, mut numbers) = (Vec::<&[u32]>::new(), Vec::new());
    for shape in shapes {
        match shape {
            Shape::Text(items) => texts.push(items),
            Shape::Number(number) => numbers.push(number.numerator()),
            _ => return Err(Gap::Unsupported(op)),
        }
    }
    match (op, &texts[..]) {
        (Op::Contains | Op::IndexOf | Op::LastIndexOf | Op::Replace | Op::ReplaceAll, [s, pattern, ..]) => {
            values
                .charge((s.len().saturating_sub(pattern.len()) + 1).saturating_mul(1 + pattern.len() / 64))?
        }
        (Op::PrefixOf | Op::SuffixOf | Op::StrLt | Op::StrLe, [a, b]) => {
            values.charge(a.len().min(b.len()) / 8)?
        }
        (Op::ToInt, [s]) => charge_bits(values, 4 * s.len())?,
        (Op::FromInt, _) => charge_bits(values, numbers[0].bit_len())?,
        _ => {}
    }
    let first_match = |s, pattern| words::find(s, pattern, &Int::ZERO);
    let truth = |value| Ok(Value::of_bool(value));
    let ascii = |s: &[u32], change: fn(&u8) -> u8| {
        Vec::from_iter(s.iter().map(|&code| u8::try_from(code).map_or(code, |byte| change(&byte).into())))
    };
    let text = match (op, &texts[..], &numbers[..]) {
        (Op::Str(id), ..) => terms.word(id).to_vec(),
        (Op::SeqEmpty(_), ..) => Vec::new(),
        (Op::At, [s], [index]) => words::window(s, index, &Int::ONE).to_vec(),
        (Op::Substr, [s], [start, count]) => words::window(s, start, count).to_vec(),
        (Op::Replace, &[s, pattern, with], _) => match first_match(s, pattern) {
            Some(at) => [&s[..at], with, &s[at + pattern.len()..]].concat(),
            None => s.to_vec(),
        },
        (Op::ReplaceAll, [s, pattern, with], _) => {
            let matches = (s.len() - words::replace_all(s, pattern, &[]).len()) / pattern.len().max(1);
            values.charge(matches.saturating_mul(with.len()))?;
            words::replace_all(s, pattern, with)
        }
        (Op::Update, [s, with], [index]) => {
            let mut changed = s.to_vec();
            changed
                .iter_mut()
                .skip(index.to_usize().unwrap_or(s.len()))
                .zip(*with)
                .for_each(|(old, new)| *old = *new);
            changed
        }
        (Op::Reverse, [s], _) => s.iter().rev().copied().collect(),
        (Op::ToLower, [s], _) => ascii(s, u8::to_ascii_lowercase),
        (Op::ToUpper, [s], _) => ascii(s, u8::to_ascii_uppercase),
        (Op::FromCode, _, [code]) => words::from_code(code),
        (Op::FromInt, _, [number]) => words::from_int(number),

        (Op::Contains, &[s, pattern], _) => return truth(first_match(s, pattern).is_some()),
        (Op::PrefixOf, [part, s], _) => return truth(s.starts_with(part)),
        (Op::SuffixOf, [part, s], _) => return truth(s.ends_with(part)),
        (Op::StrLt, [a, b], _) => return truth(a < b),
        (Op::StrLe, [a, b], _) => return truth(a <= b),
        (Op::IsDigit, [s], _) => return truth(matches!(s, [0x30..=0x39])),
        (Op::IndexOf, [s, pattern], [start]) => return position(values, words::find(s, pattern, start)),
        (Op::LastIndexOf, [s, pattern], _) => {
            return position(values, (0..=s.len()).rfind(|&at| s[at..].starts_with(pattern)));
        }
        (Op::Len | Op::SeqLen, [s], _) => return values.integer(s.len()),
        (Op::ToCode, [s], _) => return position(values, (s.len() == 1).then(|| s[0] as usize)),
        (Op::ToInt, [s], _) => return values.integer(words::to_int(s)),
        (Op::SeqNth, [s], [index]) => {
            let item = index.to_usize().and_then(|at| s.get(at));
            return item.map(|&item| Value(item)).ok_or(Gap::Unspecified("seq.nth out of range"));
        }
        _ => return Err(Gap::Unsupported(op)),
    };
    values.make(Shape::Text(text.into()))
}
