//! The nearest known name to a misspelt one.

/// Longer names are generated, not typed, and comparing them costs the square of their length.
const LONGEST_TYPED: usize = 48;

/// The first of the `known` names that is fewest edits from `word`, if any is close.
pub fn nearest<'a>(word: &[u8], known: impl IntoIterator<Item = &'a [u8]>) -> Option<String> {
    if word.len() > LONGEST_TYPED {
        return None;
    }
    let most = word.len() / 3;
    let candidates = known.into_iter().filter(|name| name.len().abs_diff(word.len()) <= most);
    let (edits, name) = candidates.map(|name| (distance(word, name), name)).min_by_key(|pair| pair.0)?;
    (edits <= most).then(|| String::from_utf8_lossy(name).into_owned())
}

/// Insertions, deletions, substitutions and swaps of neighbours. Case is ignored.
fn distance(a: &[u8], b: &[u8]) -> usize {
    let same = |i: usize, j: usize| a[i].eq_ignore_ascii_case(&b[j]);
    let mut last: Vec<usize> = (0..=b.len()).collect();
    let (mut before_last, mut row) = (last.clone(), last.clone());
    for i in 0..a.len() {
        row[0] = i + 1;
        for j in 0..b.len() {
            row[j + 1] = (last[j] + usize::from(!same(i, j))).min(last[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j) {
                row[j + 1] = row[j + 1].min(before_last[j - 1] + 1);
            }
        }
        (before_last, last, row) = (last, row, before_last);
    }
    last[b.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_close_names_are_suggested() {
        let suggest = |word: &str| nearest(word.as_bytes(), ["str.len", "String", "x"].map(str::as_bytes));
        assert_eq!(suggest("str.lne").as_deref(), Some("str.len"));
        assert_eq!(suggest("string").as_deref(), Some("String"));
        assert_eq!((suggest("y"), suggest("nowhere")), (None, None));
    }
}
