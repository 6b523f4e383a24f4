//! `ropewalk regex`, as a person and a CI job use it.

use std::process::Command;

use serde_json::{Value, json};

use crate::{EXECUTABLE, Run, folder, repository, run};

fn regex(args: &[&str]) -> Run {
    run(&[&["regex"], args].concat(), "")
}

fn reply(args: &[&str]) -> (Value, i32) {
    let run = regex(&[&["--json"], args].concat());
    (serde_json::from_slice(&run.out).unwrap(), run.status.unwrap())
}

#[test]
fn each_question_has_a_yes_and_a_no() {
    for (args, status, example) in [
        (&["example", "^b{3}$"][..], 0, json!("bbb")),
        (&["example", "a^"], 1, Value::Null),
        (&["equivalent", "^(a|b)*$", "^(a*b*)*$"], 0, Value::Null),
        (&["equivalent", "^a{2,}$", "^a{4,}$"], 1, json!("aa")),
        (&["subset", "^ab+$", "b"], 0, Value::Null),
        (&["subset", "--whole", "ab+", "ab{1,5}"], 1, json!("abbbbbb")),
        (&["overlap", "^-", "-?1$"], 0, json!("-1")),
        (&["overlap", "--whole", "a+", "b+"], 1, Value::Null),
        (&["overlap", "--flags", "i", "--flags", "", "^a$", "A"], 0, json!("A")),
        (&["example", "--flags", "u", r"^\u{e0041}$"], 0, json!("\u{e0041}")),
        (&["example", "--dialect=pcre", "(?>a+)a"], 1, Value::Null),
        (&["example", "--dialect=python", r"\U000e0041"], 3, Value::Null),
        (&["equivalent", "--dialect=re2", r"(?s).", r"[\x00-\x{2ffff}]"], 3, Value::Null),
        (&["example", "("], 2, Value::Null),
    ] {
        let (reply, found) = reply(args);
        assert_eq!((found, &reply["example"]), (status, &example), "{args:?}");
        assert_eq!(reply["answer"], ["yes", "no", "error", "unknown"][status as usize]);
    }
}

#[test]
fn a_counterexample_says_which_pattern_matches() {
    assert_eq!(reply(&["equivalent", "^aa$", "^aa?$"]).0["matches"], json!([false, true]));
    assert_eq!(
        regex(&["equivalent", "^aa$", "^aa?$"]).text(),
        "not equivalent: only the second pattern matches \"a\"\n"
    );
}

#[test]
fn examples_heed_their_options() {
    let args = ["example", "--whole", "[a-c]+", "--not", ".*b.*", "--length", "2..3", "--count", "20"];
    let mut examples: Vec<String> = serde_json::from_value(reply(&args).0["examples"].clone()).unwrap();
    examples.sort();
    assert_eq!(examples.join(" "), "aa aaa aac ac aca acc ca caa cac cc cca ccc");
    let seeded = |seed| regex(&["example", "--dialect=python", r"^\w{12}$", "--seed", seed]).out;
    assert!(seeded("1") == seeded("1") && seeded("1") != seeded("2") && !seeded("2").contains(&b'\\'));
}

#[test]
fn a_string_is_written_as_its_language_reads_it() {
    for (dialect, expected) in [
        ("javascript", r#""\"\n\u00e9\ud83d\ude00""#),
        ("java", r#""\"\n\u00e9\ud83d\ude00""#),
        ("python", r#""\"\n\u00e9\U0001f600""#),
        ("re2", r#""\"\n\u00e9\U0001f600""#),
        ("pcre", r#""\"\n\303\251\360\237\230\200""#),
    ] {
        assert_eq!(regex(&["example", "--dialect", dialect, "\"\\né😀"]).text().trim_end(), expected);
    }
}

#[test]
fn mistakes_are_pointed_at() {
    let run = regex(&["example", "--dialect", "pcre", r"ab\Kc"]);
    assert!(
        run.status == Some(2) && run.err.contains("not modelled") && run.err.contains("  ab\\Kc\n    ^"),
        "{}",
        run.err
    );
    assert!(regex(&["example", "(?P<n>a)"]).err.contains("--dialect python"));
    assert!(regex(&["example", r"\Aa"]).err.starts_with("warning: \\A is a plain letter"));
    assert_eq!(regex(&["example", "-q", r"\Aa"]).err, "");
    for args in [
        &[][..],
        &["example"],
        &["subset", "a"],
        &["overlap", "a", "b", "--count", "2"],
        &["example", "a", "--length", "3..2"],
    ] {
        assert_eq!(regex(args).status, Some(2), "{args:?}");
    }
}

#[test]
fn a_script_may_have_the_name_of_the_command() {
    let root = folder("named-regex", &[("regex", "(check-sat)")]);
    assert_eq!(Command::new(EXECUTABLE).arg("regex").current_dir(root).output().unwrap().stdout, b"sat\n");
}

#[test]
fn the_docs_list_every_flag_and_show_true_output() {
    let page = |name| std::fs::read_to_string(repository().join(name)).unwrap();
    let (help, pages) = (regex(&["--help"]), page("docs/patterns.md") + &page("README.md"));
    assert!(
        help.text().split([' ', '\n']).filter(|word| word.starts_with("--")).all(|flag| pages.contains(flag))
    );
    let lines = Vec::from_iter(pages.lines().map(str::trim));
    let shown = Vec::from_iter(
        lines.windows(2).filter_map(|two| Some((two[0].strip_prefix("$ ropewalk regex ")?, two[1]))),
    );
    assert!(shown.len() > 3);
    for (command, output) in shown {
        let args = Vec::from_iter(command.split(' ').map(|arg| arg.trim_matches('\'')));
        assert_eq!(regex(&args).text().trim_end(), output);
    }
}
