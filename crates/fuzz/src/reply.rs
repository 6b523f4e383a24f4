//! Reading the values in another solver's reply to `get-value`.

use base::Int;
use term::{Sort, Value};

/// The top-level items of a list, or of text that has no outer parentheses.
fn items(text: &str) -> Vec<&str> {
    let (mut items, mut start, mut depth, mut quoted) = (Vec::new(), 0, 0, false);
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        match c {
            '"' => quoted = !quoted,
            _ if quoted => {}
            '(' => depth += 1,
            ')' => depth -= 1,
            _ if depth == 0 && c.is_ascii_whitespace() => {
                items.extend((start < at).then(|| &text[start..at]));
                start = at + 1;
            }
            _ => {}
        }
    }
    items
}

fn list(text: &str) -> Option<Vec<&str>> {
    Some(items(text.trim().strip_prefix('(')?.strip_suffix(')')?))
}

fn string(text: &str) -> Option<Vec<u32>> {
    let body = text.strip_prefix('"')?.strip_suffix('"')?.replace("\"\"", "\"");
    let mut pieces = body.split("\\u{");
    let mut chars = base::chars(pieces.next()?);
    for piece in pieces {
        let (code, rest) = piece.split_once('}')?;
        chars.push(u32::from_str_radix(code, 16).ok()?);
        chars.extend(base::chars(rest));
    }
    Some(chars)
}

/// The value in each pair of `((term value) ...)`, given its sort.
pub fn values(reply: &str, sorts: impl Iterator<Item = Sort>) -> Option<Vec<Value>> {
    let texts: Vec<&str> = list(reply)?.into_iter().map(|pair| list(pair)?.pop()).collect::<Option<_>>()?;
    let value = |(&text, sort): (&&str, Sort)| {
        Some(match (sort, text.split_at_checked(2)) {
            (Sort::Bool, _) => Value::Bool(text.parse().ok()?),
            (Sort::Int, Some(("(-", _))) => Value::Int(-Int::parse(list(text)?.pop()?, 10)?),
            (Sort::Int, _) => Value::Int(Int::parse(text, 10)?),
            (Sort::String, _) => Value::Str(string(text)?.into()),
            (Sort::BitVec(width), Some(("#b", digits))) => Value::Bv(Int::parse(digits, 2)?, width),
            (Sort::BitVec(width), Some(("#x", digits))) => Value::Bv(Int::parse(digits, 16)?, width),
            (Sort::Free(id), _) => Value::Element(id, texts.iter().position(|&other| other == text)? as u32),
            _ => return None,
        })
    };
    texts.iter().zip(sorts).map(value).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_kind_of_literal() {
        let reply = "((x (- 12))\n ((f \") \") \"a\"\"\\u{5c}(\") (v #x1f))";
        let read = values(reply, [Sort::Int, Sort::String, Sort::BitVec(8)].into_iter()).unwrap();
        let [Value::Int(x), Value::Str(s), Value::Bv(v, 8)] = &read[..] else { panic!("{read:?}") };
        assert_eq!((x.to_i64(), s.to_vec(9), v.to_i64()), (Some(-12), Some(base::chars("a\"\\(")), Some(31)));
    }
}
