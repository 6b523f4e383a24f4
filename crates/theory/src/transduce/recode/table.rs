//! Replacing by a table, as a transducer whose state is the text that may still become a key.

use base::{Budget, CharSet, Stop};
use lang::transducer::{Out, Transducer};

/// `table` is keys and their values, by turns. No key is empty.
pub fn transducer(table: &[Vec<u32>], budget: &Budget) -> Result<Transducer, Stop> {
    let keys = || table.iter().step_by(2);
    Transducer::explore(Vec::new(), budget, |held: &Vec<u32>, moves| {
        // Only a character that continues a key can keep one open.
        let continuing = (0..=held.len()).flat_map(|start| {
            keys().filter_map(move |key| key.strip_prefix(&held[start..])?.first().map(|&code| (code, code)))
        });
        let continuing = CharSet::from_ranges(continuing);
        for code in continuing.ranges().iter().flat_map(|&(low, high)| low..=high) {
            budget.charge(table.len() * (1 + held.len()))?;
            let (written, rest) = settle(table, &[&held[..], &[code]].concat(), false);
            moves.read(CharSet::single(code), &Vec::from_iter(written.into_iter().map(Out::Char)), rest);
        }
        let (written, _) = settle(table, held, true);
        moves.finish(&written);
        let output = Vec::from_iter(written.into_iter().map(Out::Char).chain([Out::Copy(0)]));
        moves.read(continuing.complement(), &output, Vec::new());
        Ok(())
    })
}

/// What is certain to be written for `text`, and the end of it that depends on what follows, if anything may.
fn settle(table: &[Vec<u32>], mut text: &[u32], ends: bool) -> (Vec<u32>, Vec<u32>) {
    let mut written = Vec::new();
    while !text.is_empty() {
        let may_match =
            |entry: &&[Vec<u32>]| text.starts_with(&entry[0]) || (!ends && entry[0].starts_with(text));
        let (read, value) = match table.chunks_exact(2).find(may_match) {
            Some(entry) if entry[0].len() > text.len() => break,
            Some(entry) => (entry[0].len(), &entry[1][..]),
            None => (1, &text[..1]),
        };
        written.extend(value);
        text = &text[read..];
    }
    (written, text.into())
}
