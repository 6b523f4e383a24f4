//! The answer to a question: as text, as JSON and as an exit status.

use base::{Dialect, chars};
use js::utf16;

use super::arguments::{Question, Request};
use super::search::{Found, Outcome};
use crate::cli::terminal;

const YES: u8 = 0;
const NO: u8 = 1;
const UNKNOWN: u8 = 3;

pub(super) fn status(request: &Request, outcome: &Outcome) -> u8 {
    let wants_one = matches!(request.question, Question::Example | Question::Overlap);
    match outcome.found.is_empty() {
        true if outcome.gap.is_some() => UNKNOWN,
        is_empty if is_empty != wants_one => YES,
        _ => NO,
    }
}

pub(super) fn text(request: &Request, outcome: &Outcome) -> String {
    let quoted = |found: &Found| literal(&found.text, request.patterns[0].dialect);
    let Some(first) = outcome.found.first() else {
        return match (&outcome.gap, request.question) {
            (Some(reason), _) => format!("unknown: {reason}\n"),
            (_, Question::Example) => "no example: no string matches\n".into(),
            (_, Question::Equivalent) => "equivalent\n".into(),
            (_, Question::Subset) => {
                "subset: the second pattern matches every string that the first does\n".into()
            }
            (_, Question::Overlap) => "no overlap: no string matches both patterns\n".into(),
        };
    };
    let mut warnings =
        Vec::from_iter(outcome.gap.iter().map(|reason| format!("there may be more examples: {reason}")));
    if request.question != Question::Example && !outcome.is_shortest {
        warnings.push("there may be a shorter string".into());
    }
    terminal::warn(&warnings, request.quiet);
    let which = if first.matches[0] { "first" } else { "second" };
    match request.question {
        Question::Example => outcome.found.iter().map(|found| quoted(found) + "\n").collect(),
        Question::Equivalent => {
            format!("not equivalent: only the {which} pattern matches {}\n", quoted(first))
        }
        Question::Subset => format!("not a subset: only the first pattern matches {}\n", quoted(first)),
        Question::Overlap => format!("overlap: both patterns match {}\n", quoted(first)),
    }
}

pub(super) fn json(request: &Request, outcome: &Outcome) -> String {
    let string = |text: &[u32]| literal(text, Dialect::JavaScript);
    let answer = match status(request, outcome) {
        YES => "yes",
        NO => "no",
        _ => "unknown",
    };
    let first = outcome.found.first();
    let mut fields = vec![
        format!("\"answer\": \"{answer}\""),
        format!("\"example\": {}", first.map_or("null".into(), |found| string(&found.text))),
    ];
    fields.extend(
        first.map(|found| format!("\"matches\": {:?}, \"shortest\": {}", found.matches, outcome.is_shortest)),
    );
    if request.question == Question::Example {
        fields.push(format!(
            "\"examples\": [{}]",
            Vec::from_iter(outcome.found.iter().map(|found| string(&found.text))).join(", ")
        ));
    }
    fields.extend(outcome.gap.iter().map(|reason| format!("\"reason\": {}", string(&chars(reason)))));
    format!("{{{}}}\n", fields.join(", "))
}

pub(super) fn json_error(message: &str) -> String {
    let reason = literal(&chars(message.lines().next().unwrap_or_default()), Dialect::JavaScript);
    format!("{{\"answer\": \"error\", \"example\": null, \"reason\": {reason}}}\n")
}

/// A string literal in printable ASCII: JavaScript's and Java's is also JSON, RE2's is Go's, and PCRE's is C's.
fn literal(text: &[u32], dialect: Dialect) -> String {
    let spelt = |&code: &u32| match (char::from_u32(code), dialect) {
        (Some(char @ ('"' | '\\')), _) => format!("\\{char}"),
        (Some(char @ ' '..='~'), _) => char.into(),
        (Some(char @ ('\t' | '\n' | '\r')), _) => char.escape_default().to_string(),
        (Some(char), Dialect::Pcre) => char.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
        (_, Dialect::Python | Dialect::Re2) if code > utf16::LAST_UNIT => format!("\\U{code:08x}"),
        _ => utf16::to_units(&[code]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    format!("\"{}\"", text.iter().map(spelt).collect::<String>())
}
