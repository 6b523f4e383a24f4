//! Hands a certificate or a model to the checker, and words its verdict.
//!
//! Invariant: `Status::Verified` is only ever the checker's own verdict.

use std::collections::BTreeMap;

use checker::{LARGEST_CERTIFICATE, ModelVerdict, Script, TrustedStep, Verdict};

use crate::context::catch_panic;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Verified,
    Incomplete,
    Rejected,
}

#[cfg(feature = "cli")]
impl Status {
    pub const ALL: [Self; 3] = [Self::Verified, Self::Incomplete, Self::Rejected];

    pub fn name(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Incomplete => "incomplete",
            Self::Rejected => "rejected",
        }
    }
}

pub(crate) struct Report {
    pub status: Status,
    /// The first says which query it is about, if that is known.
    pub lines: Vec<String>,
    /// Their terms are those of the script.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub trusted: Vec<TrustedStep>,
}

impl Report {
    pub fn new(status: Status, lines: impl IntoIterator<Item = String>) -> Self {
        Self { status, lines: lines.into_iter().collect(), trusted: Vec::new() }
    }

    fn rejected(reason: impl Into<String>) -> Self {
        Self::new(Status::Rejected, [reason.into()])
    }

    /// The lines as one.
    pub fn summary(&self) -> String {
        self.lines.join("; ")
    }
}

/// Checks what a user has stored: a certificate, the reply to `get-proof` or a model, with or without the answer
/// before it. `read` starts a reading of the script. Also returns the reading that the report is about.
pub(crate) fn examine<'a>(
    read: impl Fn() -> Script<'a>,
    evidence: &[u8],
    query: Option<usize>,
) -> (Report, Script<'a>) {
    let mut script = read();
    if evidence.len() > LARGEST_CERTIFICATE {
        let reason = format!("a certificate or a model has at most {LARGEST_CERTIFICATE} bytes");
        return (Report::rejected(reason), script);
    }
    let text = match str::from_utf8(evidence) {
        Ok(text) => text.trim_start_matches('\u{FEFF}'),
        Err(error) => {
            let line = 1 + evidence[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            return (Report::rejected(format!("line {line}: this is not text in UTF-8")), script);
        }
    };
    let answer = text.split_ascii_whitespace().next().filter(|word| matches!(*word, "sat" | "unsat"));
    let body = text.trim_ascii_start()[answer.map_or(0, str::len)..].trim_ascii_start();
    let lines_before = text[..text.len() - body.len()].matches('\n').count();
    let literal = body.trim_ascii_end().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let report = match (answer, body.bytes().next()) {
        (_, None) => Report::rejected("there is neither a certificate nor a model"),
        (Some("sat"), _) | (None, Some(b'(' | b';')) => {
            let count = || {
                let mut whole = read();
                std::iter::from_fn(|| whole.next_query()).count()
            };
            model(&mut script, query.unwrap_or_else(count).max(1), body, lines_before)
        }
        _ => certificate(&mut script, query, literal.unwrap_or(body), lines_before),
    };
    (report, script)
}

/// The query that was read last.
fn name_query(script: &mut Script) -> String {
    format!(
        "query {} (line {} of the script)",
        script.queries,
        script.reader.position(&mut script.source).line
    )
}

/// The certificate must be for `query`, if that is given. It starts after `lines_before` lines of its file.
pub(crate) fn certificate(
    script: &mut Script,
    query: Option<usize>,
    text: &str,
    lines_before: usize,
) -> Report {
    let trusted = match catch_panic(|| checker::check(script, text)) {
        Ok(Verdict::Accepted(trusted)) => trusted,
        Ok(Verdict::Rejected { line, step, reason }) => {
            // The first two lines say which query it is for.
            let heading = (line > 2).then(|| format!("the certificate is for {}", name_query(script)));
            let step = step.map(|step| format!(", step {step}")).unwrap_or_default();
            let fault = format!("line {}{step}: {reason}", lines_before + line);
            return Report::new(Status::Rejected, heading.into_iter().chain([fault]));
        }
        Err(panic) => return Report::rejected(panic),
    };
    let name = name_query(script);
    if let Some(wanted) = query.filter(|&wanted| wanted != script.queries) {
        return Report::rejected(format!("the certificate is for {name}, not for query {wanted}"));
    }
    let mut counts = BTreeMap::<&str, usize>::new();
    trusted.iter().for_each(|step| *counts.entry(&step.rule).or_default() += 1);
    let (status, condition) = match trusted.len() {
        0 => (Status::Verified, String::new()),
        1 => (Status::Incomplete, " if 1 trusted step is right".into()),
        count => (Status::Incomplete, format!(" if {count} trusted steps are right")),
    };
    let mut lines = vec![format!("{name} is unsatisfiable{condition}")];
    lines.extend(counts.iter().map(|(rule, count)| format!("trusted {rule}: {count}")));
    lines.extend(script.lost.iter().map(|lost| format!("the reader has skipped a command at {}", lost.0)));
    Report { status, lines, trusted }
}

/// `script` has yet to read the query with this number.
pub(crate) fn model(script: &mut Script, number: usize, text: &str, lines_before: usize) -> Report {
    let skipped = number.saturating_sub(script.queries + 1);
    let Some(formulas) = std::iter::from_fn(|| script.next_query()).nth(skipped) else {
        return Report::rejected(format!("the script has no query {number}"));
    };
    let name = name_query(script);
    let (status, cause) = match catch_panic(|| checker::check_model(script, &formulas, text)) {
        Ok(ModelVerdict::Satisfies) => {
            return Report::new(Status::Verified, [format!("the model satisfies {name}")]);
        }
        Ok(ModelVerdict::Undecided(cause)) => (Status::Incomplete, cause),
        Ok(ModelVerdict::Malformed { line, reason }) => {
            (Status::Rejected, format!("line {}: {reason}", lines_before + line))
        }
        Ok(ModelVerdict::Fails(cause)) | Err(cause) => (Status::Rejected, cause),
    };
    Report::new(status, [format!("the model is checked against {name}"), cause])
}
