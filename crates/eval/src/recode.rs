//! The operators that rewrite a string from left to right: case over all of Unicode, URI escapes and tables.

use base::{Budget, Stop};
use js::utf16;
use term::{Recoding, Value};

use crate::Error;
use crate::javascript::written;
use crate::semantics::Args;

/// What `encodeURIComponent` leaves as it is, beside letters and digits.
pub const URI_MARKS: &str = "-_.!~*'()";
/// The longest result of a table: a gigabyte.
const LONGEST_RESULT: usize = 1 << 28;

pub(crate) fn apply(recoding: Recoding, args: Args, budget: &Budget) -> Result<Value, Error> {
    let text = written(args.str(0)?, budget)?;
    budget.charge(text.len())?;
    let result = match recoding {
        Recoding::Lower | Recoding::Upper => js::casing::change_case(&text, recoding == Recoding::Upper),
        Recoding::EncodeUri => encode(&text).unwrap_or_default(),
        Recoding::DecodeUri => decode(&text).unwrap_or_default(),
        Recoding::Units => utf16::to_units(&text).into(),
        Recoding::Table => {
            let table = (1..args.operands.len()).map(|index| written(args.str(index)?, budget));
            replace_by_table(&text, &table.collect::<Result<Vec<_>, _>>()?, budget)?
        }
    };
    Ok(Value::Str(result.into()))
}

fn encode(text: &[u32]) -> Option<Vec<u32>> {
    let text: String =
        utf16::to_code_points(text).iter().map(|&code| char::from_u32(code)).collect::<Option<_>>()?;
    let mut result = Vec::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || URI_MARKS.as_bytes().contains(&byte) {
            result.push(byte.into());
        } else {
            let digit = |value: u8| b"0123456789ABCDEF"[usize::from(value)];
            result.extend([b'%', digit(byte / 16), digit(byte % 16)].map(u32::from));
        }
    }
    Some(result)
}

fn decode(mut text: &[u32]) -> Option<Vec<u32>> {
    let (mut result, digit) = (Vec::new(), |code: &u32| char::from_u32(*code)?.to_digit(16));
    loop {
        let mut bytes = Vec::new();
        while text.first() == Some(&'%'.into()) {
            bytes.push((16 * digit(text.get(1)?)? + digit(text.get(2)?)?) as u8);
            text = &text[3..];
        }
        result.extend(str::from_utf8(&bytes).ok()?.encode_utf16().map(u32::from));
        let Some((&plain, rest)) = text.split_first() else { return Some(result) };
        result.push(plain);
        text = rest;
    }
}

/// `table` is keys and their values, by turns.
fn replace_by_table(mut text: &[u32], table: &[Vec<u32>], budget: &Budget) -> Result<Vec<u32>, Stop> {
    let (mut result, work) = (Vec::new(), table.len() + table.iter().map(Vec::len).sum::<usize>() / 16);
    while !text.is_empty() {
        budget.charge(work / 4)?;
        let entry = table.chunks_exact(2).find(|entry| !entry[0].is_empty() && text.starts_with(&entry[0]));
        let (read, value) = entry.map_or((1, &text[..1]), |entry| (entry[0].len(), &entry[1][..]));
        if result.len() + value.len() > LONGEST_RESULT {
            return Err(Stop::Effort);
        }
        result.extend(value);
        text = &text[read..];
    }
    Ok(result)
}
