//! What the operators on strings and sequences mean, as plainly as it can be said.

use base::Int;

/// `str.substr`
pub fn window<'a, T>(s: &'a [T], start: &Int, count: &Int) -> &'a [T] {
    match start.to_usize().and_then(|start| s.get(start..)) {
        Some(rest) if count.is_positive() => {
            &rest[..count.to_usize().map_or(rest.len(), |n| n.min(rest.len()))]
        }
        _ => &[],
    }
}

/// The first occurrence of `pattern` from `start` on.
pub fn find<T: PartialEq>(s: &[T], pattern: &[T], start: &Int) -> Option<usize> {
    (start.to_usize()?..=s.len()).find(|&at| s[at..].starts_with(pattern))
}

pub fn replace_all<T: PartialEq + Clone>(mut s: &[T], pattern: &[T], with: &[T]) -> Vec<T> {
    let mut result = Vec::new();
    while let Some(at) = find(s, pattern, &Int::ZERO).filter(|_| !pattern.is_empty()) {
        result.extend_from_slice(&s[..at]);
        result.extend_from_slice(with);
        s = &s[at + pattern.len()..];
    }
    result.extend_from_slice(s);
    result
}

/// `str.to_int`
pub fn to_int(s: &[u32]) -> Int {
    let digits: Option<String> =
        s.iter().map(|&code| char::from_u32(code).filter(char::is_ascii_digit)).collect();
    digits
        .filter(|digits| !digits.is_empty())
        .and_then(|digits| Int::parse(&digits, 10))
        .unwrap_or(Int::small(-1))
}

/// `str.from_int`
pub fn from_int(number: &Int) -> Vec<u32> {
    if number.is_negative() { Vec::new() } else { base::chars(&number.to_string()) }
}

/// `str.from_code`
pub fn from_code(code: &Int) -> Vec<u32> {
    Vec::from_iter(code.to_u32().filter(|&code| code <= base::MAX_CHAR))
}
