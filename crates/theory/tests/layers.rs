//! The theories import one another in no circle. Between crates the compiler sees to that.

use std::fs;
use std::path::PathBuf;

/// Each theory that builds on another, with that one.
const ARROWS: [(&str, &str); 2] = [("javascript", "transduce"), ("quantifiers", "javascript")];

fn files(path: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(&path) else { return vec![path] };
    entries.flat_map(|entry| files(entry.unwrap().path())).collect()
}

#[test]
fn a_theory_imports_only_what_it_builds_on() {
    let folders =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap().map(|entry| entry.unwrap().path());
    let mut arrows = Vec::new();
    for folder in folders.filter(|path| path.is_dir()) {
        let theory = folder.file_name().unwrap().to_str().unwrap().to_owned();
        for file in files(folder).into_iter().filter(|file| !file.ends_with("tests.rs")) {
            let source = fs::read_to_string(file).unwrap();
            assert!(!source.contains("super::super"), "{theory} reaches out of its folder");
            let used = source
                .split("crate::")
                .skip(1)
                .map(|path| path.split(|c: char| !c.is_alphanumeric()).next().unwrap());
            arrows.extend(
                used.filter(|&other| other != theory).map(|other| (theory.clone(), other.to_owned())),
            );
        }
    }
    arrows.sort();
    arrows.dedup();
    assert_eq!(arrows, ARROWS.map(|(from, to)| (from.to_owned(), to.to_owned())));
}
