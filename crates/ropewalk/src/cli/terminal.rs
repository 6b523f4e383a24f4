//! What a person reads on standard error. A program on a pipe gets only warnings and fatal errors there.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use base::Stop;

use super::certifier::WITHDRAWN;
use crate::context::REJECTED;

/// Unlike `eprintln!`, this does not panic when standard error is closed.
pub(super) fn say(text: &str) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

pub(super) fn warn(warnings: &[String], quiet: bool) {
    warnings.iter().filter(|_| !quiet).for_each(|warning| say(&format!("warning: {warning}")));
}

pub(super) fn show_error(file: Option<&Path>, error: &smtlib::Error) {
    if io::stderr().is_terminal() {
        say(&excerpt(file, error));
    }
}

pub(super) fn explain_unknown(reason: &str) {
    if io::stderr().is_terminal() {
        say(&format!("reason: {reason}\n  help: {}", advice(reason)));
    }
}

fn excerpt(file: Option<&Path>, error: &smtlib::Error) -> String {
    let smtlib::Position { line, column, before, after } = &error.position;
    let file = file.unwrap_or(Path::new("<stdin>")).display();
    let (margin, indent) = (" ".repeat(line.to_string().len()), " ".repeat(before.chars().count()));
    let carets = "^".repeat(after.chars().take_while(|c| !" ()\"".contains(*c)).count().max(1));
    let help = error.suggestion.as_ref().map(|name| format!(" did you mean '{name}'?")).unwrap_or_default();
    format!("{margin}--> {file}:{line}:{column}\n{line} | {before}{after}\n{margin} | {indent}{carets}{help}")
}

fn advice(reason: &str) -> &'static str {
    let stops = [
        (Stop::Timeout, "allow more time with --timeout, or bound the lengths of the strings"),
        (Stop::Memory, "allow more memory with --memory, or bound the lengths of the strings"),
        (Stop::Effort, "allow more ticks with --rlimit-per, or bound the lengths of the strings"),
        (Stop::HugeNumber, "keep products and powers smaller"),
        (Stop::Interrupted, "Ctrl-C outside a query ends the session"),
    ];
    match stops.into_iter().find(|(stop, _)| reason == stop.to_string()) {
        Some((_, advice)) => advice,
        None if reason == REJECTED => "fix the error above, or pop the scope that it is in",
        None if reason.starts_with("internal error") || reason.starts_with(WITHDRAWN) => {
            "this is a bug in Ropewalk; please report it with the input"
        }
        None => "bound the lengths of the strings, or give constant values to patterns and factors",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_has_the_line_a_caret_and_the_nearest_name() {
        let mut source = smtlib::Source::of_bytes(&b"\n(assert (= 1 (str.lne \"a\")))"[..]);
        let error =
            smtlib::Reader::default().next(&mut source, &mut Default::default()).unwrap().unwrap_err();
        let expected = [
            " --> q.smt2:2:15",
            "2 | (assert (= 1 (str.lne \"a\")))",
            "  |               ^^^^^^^ did you mean 'str.len'?",
        ];
        assert_eq!(excerpt(Some(Path::new("q.smt2")), &error), expected.join("\n"));
    }
}
