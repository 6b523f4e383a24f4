//! A watch stops every kind of long work, and reading goes on after the command.

use std::cell::Cell;
use std::io::{self, Read};

use base::Stop;
use ropewalk_smtlib::{Command, Reader, Source, Watch};
use term::Terms;

/// Refuses once, when it is asked for the `left`-th time.
struct Countdown {
    left: Cell<i64>,
}

impl Watch for Countdown {
    fn working(&self, _: usize) -> Result<(), Stop> {
        self.fetching()
    }

    fn fetching(&self) -> Result<(), Stop> {
        self.left.set(self.left.get() - 1);
        if self.left.get() == 0 { Err(Stop::Memory) } else { Ok(()) }
    }
}

/// The errors and the assertions, under a watch that refuses its `question`-th question.
fn watched(mut source: Source<'_>, question: i64) -> Vec<String> {
    let (mut reader, mut terms, mut outcomes) = (Reader::default(), Terms::default(), Vec::new());
    let watch = Countdown { left: question.into() };
    while let Some(outcome) = reader.next_within(&mut source, &mut terms, &watch) {
        match outcome {
            Ok(Command::Assert(formula, _)) => outcomes.push(terms.display(formula).to_string()),
            Ok(_) => {}
            Err(error) => outcomes.push(format!("{error}, lost: {}", error.lost_assertion)),
        }
    }
    outcomes
}

#[test]
fn each_kind_of_long_work_asks_the_watch() {
    let doubling = (0..9).map(|n| format!("(define-fun f{} ((v Int)) Int (f{n} (f{n} v)))", n + 1));
    let prelude = format!("(define-fun f0 ((v Int)) Int (+ v 1)) {}", doubling.collect::<String>());
    // Reading the text of these takes ten questions, so the thirteenth comes while terms are built.
    let wide = |operator: &str, arg: &str| {
        format!("({operator} {})", format!("{arg} ").repeat(41_000 / (arg.len() + 1)))
    };
    for (formula, question) in [
        (wide("and", "true"), 3),
        (format!("(= 0 {}0{})", "(f9 ".repeat(100), ")".repeat(100)), 3),
        (format!("(= \"\" \"{}\")", "a".repeat(10_000)), 1),
        (format!("(distinct {})", format!("{} ", "9".repeat(5000)).repeat(5)), 3),
        (wide("<", "1"), 13),
        (wide("=", "1"), 13),
        (format!("(= 0 {})", wide("div", "1")), 13),
        (format!("(= 0 {})", wide("-", "1")), 13),
        (wide("set.insert", "1").replace(')', "(set.singleton 2))"), 13),
        (format!("(let ((p true)) {})", wide("xor", "p")), 13),
        (format!("(let ((p true)) {})", wide("=>", "p")), 13),
        (format!("(let ((p true)) {})", wide("(_ at-most 1)", "p")), 13),
    ] {
        let script = format!("{prelude}\n(assert {formula})\n(assert false)");
        assert_eq!(
            watched(Source::of_bytes(script.as_bytes()), question),
            ["line 2 column 1: cannot read this command: memout, lost: true", "false"],
            "{}",
            &formula[..30]
        );
    }
}

#[test]
fn small_commands_add_up_and_a_query_is_never_refused_for_memory() {
    let outcomes = watched(Source::of_bytes("(assert true)".repeat(1000).into_bytes()), 2);
    assert_eq!(outcomes.iter().filter(|outcome| outcome.contains("memout")).count(), 1);
    assert!(watched(Source::of_bytes("(check-sat)".repeat(1000).into_bytes()), 2).is_empty());
}

fn around(start: &'static str, spaces: u64, end: &'static str) -> Source<'static> {
    Source::of_stream(start.as_bytes().chain(io::repeat(b' ').take(spaces)).chain(end.as_bytes()))
}

#[test]
fn a_stream_goes_on_after_a_command_that_is_too_long() {
    let end = "\")(assert true)\n\" \"\"))\n(assert false) (assert oops)";
    let after = ["false", "line 4 column 24: unknown symbol 'oops', lost: true"];
    let outcomes = watched(around("\n (assert (= ", 1 << 21, end), 1);
    assert_eq!(outcomes[0], "line 2 column 2: cannot read this command: memout, lost: true");
    assert_eq!(outcomes[1..], after);
    let outcomes = watched(around("\n (define-fun abs () Bool (= ", (1 << 28) + (1 << 20), end), 0);
    assert_eq!(outcomes[0], "line 2 column 2: a command may have at most 268435456 bytes, lost: false");
    assert_eq!(outcomes[1..], after);
}

#[test]
fn space_and_comments_count_against_no_limit() {
    assert_eq!(watched(around("(assert true)", 1 << 22, "(assert false)"), 2), ["true", "false"]);
    assert_eq!(watched(around("; ", 1 << 22, "(assert true)\n(assert false)"), 2), ["false"]);
}
