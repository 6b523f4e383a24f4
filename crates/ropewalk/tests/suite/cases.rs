//! Every query under `tests/cases` gets its verdict. The verdicts are model-labelled, each by a witness or an
//! argument.

use std::fs;

use crate::repository;

/// Several times what any of them needs. Ticks are the same on every machine.
const LIMIT: &str = "(set-option :reproducible-resource-limit 200000000)";

#[test]
fn queries_get_their_verdicts() {
    let root = repository().join("tests/cases");
    let table = fs::read_to_string(root.join("expected.tsv")).unwrap();
    let rows: Vec<(&str, &str)> = table.lines().skip(1).map(|row| row.split_once('\t').unwrap()).collect();
    let is_missed = |(file, verdict): &&(&str, &str)| {
        let script = fs::read_to_string(root.join(file)).unwrap();
        let replies = ropewalk::Session::new().run(format!("{LIMIT}{script}")).unwrap();
        replies.lines().next() != Some(verdict)
    };
    assert!(!rows.is_empty());
    assert_eq!(Vec::from_iter(rows.iter().filter(is_missed)), [&("", ""); 0]);
}
