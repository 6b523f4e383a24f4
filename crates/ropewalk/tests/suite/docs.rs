//! The docs agree with the executable.

use std::fs;

use crate::regress::mismatch;
use crate::{folder, repository, run};

fn page(name: &str) -> String {
    fs::read_to_string(repository().join("docs").join(name)).unwrap()
}

#[test]
fn examples_print_what_they_expect() {
    for name in [
        "command-line.md",
        "javascript.md",
        "language.md",
        "models.md",
        "overflows.md",
        "patterns.md",
        "policies.md",
        "quantifiers.md",
    ] {
        let page = page(name).replace("\r\n", "\n");
        let examples: Vec<&str> =
            page.split("```smt2\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
        assert!(!examples.is_empty());
        for example in examples {
            let file = folder("docs", &[("example.smt2", example)]) + "/example.smt2";
            assert_eq!(mismatch(example, &file), None, "{example}");
        }
    }
}

#[test]
fn every_operator_is_listed() {
    let page = page("language.md") + &page("c-library.md") + &page("javascript.md") + &page("patterns.md");
    let words: Vec<&str> = page.split(['`', '(', ')', ' ']).collect();
    assert_eq!(Vec::from_iter(smtlib::build::names().filter(|name| !words.contains(name))), [""; 0]);
}

#[test]
fn every_flag_but_the_solver_switches_is_listed() {
    let (page, help) = (page("command-line.md"), run(&["--help"], ""));
    let is_switch = |flag: &str| solver::SWITCHES.iter().any(|switch| flag.ends_with(switch.name));
    let flags = help.text().split([' ', '\n', ',']).filter(|word| word.starts_with("--"));
    assert_eq!(Vec::from_iter(flags.filter(|flag| !page.contains(flag) && !is_switch(flag))), [""; 0]);
}
