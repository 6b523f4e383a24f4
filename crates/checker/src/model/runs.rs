//! Texts that are too long to write out, as a few runs that each repeat one word.

use std::rc::Rc;

use base::Int;
use term::Op;

use super::values::{Shape, Value, Values};
use super::{Gap, Outcome, languages, numbers};
use crate::words;

const LONGEST_TEXT: i64 = 1 << 22;

/// So many items of the endless repetition of a word. Neither is empty.
pub type Run = (Rc<[u32]>, Int);

pub fn length(runs: &[Run]) -> Int {
    runs.iter().map(|run| run.1.clone()).sum()
}

/// The items from `from` up to `to`, as far as there are any.
fn slice(values: &mut Values, runs: &[Run], from: &Int, to: &Int) -> Outcome<Vec<Run>> {
    let (mut start, mut parts) = (Int::ZERO, Vec::new());
    for (word, size) in runs {
        let (low, high) = ((from - &start).max(Int::ZERO), (to - &start).min(size.clone()));
        numbers::charge_bits(values, from.bit_len() + to.bit_len() + size.bit_len())?;
        if low < high {
            values.charge(word.len())?;
            let (front, back) = word.split_at(low.rem_euclid(&word.len().into()).to_usize().unwrap_or(0));
            parts.push(([back, front].concat().into(), high - low));
        }
        start += size;
    }
    Ok(parts)
}

fn spell(values: &mut Values, runs: &[Run], from: &Int, count: usize) -> Outcome<Vec<u32>> {
    values.charge(count)?;
    let mut items = Vec::new();
    for (word, size) in slice(values, runs, from, &(from + Int::from(count)))? {
        let size = size.to_usize().unwrap_or(0);
        items.extend_from_slice(&word.repeat(size.div_ceil(word.len()))[..size]);
    }
    Ok(items)
}

/// Two runs that agree for as long as their words are together agree for ever, by Fine and Wilf's theorem.
fn are_equal(values: &mut Values, a: &[Run], b: &[Run]) -> Outcome<bool> {
    let reach = 2 * a.iter().chain(b).map(|run| run.0.len()).max().unwrap_or(0);
    for side in [a, b] {
        for at in (0..side.len()).map(|count| length(&side[..count])) {
            if spell(values, a, &at, reach)? != spell(values, b, &at, reach)? {
                return Ok(false);
            }
        }
    }
    Ok(length(a) == length(b))
}

/// The first match in a run starts within its first word, or reaches beyond its end.
fn find(values: &mut Values, s: &[Run], pattern: &[u32], from: &Int) -> Outcome<Option<Int>> {
    let (mut start, size) = (from.clone(), pattern.len());
    for (word, run) in slice(values, s, from, &length(s))? {
        let last = &start + (&run - Int::from(size)).max(Int::ZERO);
        for (at, starts) in [(&start, word.len()), (&last, size)] {
            values.charge(starts.saturating_mul(size / 64))?;
            if let Some(offset) = words::find(&spell(values, s, at, starts + size)?, pattern, &Int::ZERO) {
                return Ok(Some(at + Int::from(offset)));
            }
        }
        start += run;
    }
    Ok((size == 0 && *from <= length(s)).then(|| from.clone()))
}

/// `str.in_re`, the operators that may make a long text, and any that has one among its arguments.
pub fn apply(values: &mut Values, op: Op, args: &[Outcome]) -> Outcome {
    let (mut texts, mut numbers, mut language) = (Vec::<Vec<Run>>::new(), Vec::new(), None);
    for arg in args {
        match (arg.clone().map(|value| values.shape(value))).as_deref() {
            Err(Gap::Long(runs)) => texts.push(runs.to_vec()),
            Ok(Shape::Text(items)) => {
                texts.push(Vec::from_iter((!items.is_empty()).then(|| (items.clone(), items.len().into()))))
            }
            Ok(Shape::Number(number)) => numbers.push(number.floor()),
            Ok(&Shape::Language(given)) => language = Some(given),
            Ok(_) => return Err(Gap::TooLarge),
            Err(gap) => return Err(gap.clone()),
        }
        values.charge(8 * texts.last().map_or(0, Vec::len))?;
    }
    let runs = match (op, &texts[..], &numbers[..]) {
        (Op::Concat, ..) => texts.concat(),
        (Op::Repeat, [s], [count]) if s.is_empty() || !count.is_positive() => Vec::new(),
        (Op::Repeat, [s], [count])
            if let [(word, size)] = &s[..]
                && size.rem_euclid(&word.len().into()).is_zero() =>
        {
            numbers::charge_bits(values, size.bit_len() + count.bit_len())?;
            vec![(word.clone(), size * count)]
        }
        (Op::At | Op::Substr, _, [start, ..]) if start.is_negative() => Vec::new(),
        (Op::At | Op::Substr, [s], [start, count @ ..]) => {
            slice(values, s, start, &(start + count.first().unwrap_or(&Int::ONE)))?
        }
        (Op::Len | Op::SeqLen, [s], _) => return values.integer(length(s)),
        (Op::Eq, [a, b], _) => return Ok(Value::of_bool(length(a) == length(b) && are_equal(values, a, b)?)),
        (Op::PrefixOf | Op::SuffixOf, [part, s], _) => {
            let start = if op == Op::PrefixOf { Int::ZERO } else { length(s) - length(part) };
            let window = slice(values, s, &start, &(&start + length(part)))?;
            return are_equal(values, part, &window).map(Value::of_bool);
        }
        (Op::Contains | Op::IndexOf, [s, pattern], start) if let Some(size) = length(pattern).to_u32() => {
            let (pattern, start) = (
                spell(values, pattern, &Int::ZERO, size as usize)?,
                start.first().cloned().unwrap_or_default(),
            );
            let found = if start.is_negative() { None } else { find(values, s, &pattern, &start)? };
            return if op == Op::Contains {
                Ok(Value::of_bool(found.is_some()))
            } else {
                values.integer(found.unwrap_or(Int::small(-1)))
            };
        }
        (Op::InRe, [s], _) if let Some(language) = language => {
            return languages::accepts(values, language, s);
        }
        _ => return Err(Gap::TooLarge),
    };
    match length(&runs).to_usize().filter(|_| length(&runs) <= LONGEST_TEXT) {
        Some(count) => {
            spell(values, &runs, &Int::ZERO, count).and_then(|items| values.make(Shape::Text(items.into())))
        }
        None => Err(Gap::Long(runs.into())),
    }
}
