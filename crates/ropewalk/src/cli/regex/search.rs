//! Each question as a search for strings: examples, counterexamples or common matches.

use base::{Dialect, chars};
use js::Pattern;
use term::{Op, Sort, TermId, Value};

use super::arguments::{Question, Request};
use super::patterns::{cover_unicode, domain};
use crate::cli::process;
use crate::context::{Answer, Context};

const LONGEST_EXAMPLE: usize = 1 << 24;
/// The ticks for shortening a string that has been found: some seconds, and less for an example.
const SHORTENING: u64 = 200_000_000;
const SHORTENING_EXAMPLE: u64 = 10_000_000;

pub(super) struct Found {
    pub text: Vec<u32>,
    /// Whether each pattern matches it.
    pub matches: Vec<bool>,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub found: Vec<Found>,
    /// Whether no string that would do is shorter than the first.
    pub is_shortest: bool,
    /// Why there may be strings, or more of them, that were not found.
    pub gap: Option<String>,
}

struct Query {
    context: Context,
    subject: TermId,
    tests: Vec<TermId>,
}

pub(super) fn run(request: &Request, patterns: &[Pattern]) -> Outcome {
    let (mut query, mut outcome) = (Query::new(request, patterns), Outcome::default());
    let is_varied = request.count > 1 || request.seed != 0;
    let mut preferred = Vec::from_iter(is_varied.then(|| query.test(Dialect::Python, "[ -~]*", "", true)));
    while outcome.found.len() < request.count {
        match query.next(&preferred) {
            Ok(Some(found)) => outcome.found.push(found),
            _ if preferred.pop().is_some() => {}
            Ok(None) if cover_unicode(patterns) => break,
            Ok(None) => outcome.gap = Some("the answer may depend on characters above U+2FFFF".into()),
            Err(reason) => outcome.gap = Some(reason),
        }
        if outcome.gap.is_some() {
            break;
        }
    }
    if !is_varied && !outcome.found.is_empty() {
        let mut query = Query::new(request, patterns);
        let settings = &mut query.context.settings;
        settings.solver.shortest_model = true;
        settings.limits.ticks =
            Some(if request.question == Question::Example { SHORTENING_EXAMPLE } else { SHORTENING });
        if let Ok(Some(shortest)) = query.next(&[]) {
            (outcome.found[0], outcome.is_shortest) = (shortest, true);
        }
    }
    outcome
}

impl Query {
    fn new(request: &Request, patterns: &[Pattern]) -> Self {
        let mut context = Context::default();
        process::limit_memory(&mut context.settings.limits, None);
        (context.settings.deadline, context.settings.seed) = (request.deadline, request.seed);
        let symbol = context.terms.declare("subject", &[], Sort::String);
        context.declare(symbol);
        let subject = context.terms.app(Op::Symbol(symbol), &[]);
        let mut query = Self { context, subject, tests: Vec::new() };
        for pattern in &request.patterns {
            let test = query.test(pattern.dialect, &pattern.source, &pattern.flags, request.whole);
            query.tests.push(test);
        }
        let mut formulas = Vec::new();
        if let Some(strings) = domain(patterns) {
            formulas.push(query.test(Dialect::Python, strings, "", true));
        }
        let (terms, tests) = (&mut query.context.terms, &query.tests);
        match request.question {
            Question::Overlap => formulas.extend(tests),
            Question::Equivalent => formulas.push(terms.app(Op::Distinct, tests)),
            Question::Example | Question::Subset => {
                formulas.push(tests[0]);
                formulas.extend(tests[1..].iter().map(|&test| terms.app(Op::Not, &[test])));
            }
        }
        let length = terms.app(Op::Len, &[subject]);
        let [least, most] =
            [request.length.0, request.length.1].map(|bound| bound.map(|bound| terms.int(bound)));
        formulas.extend(least.map(|least| terms.app(Op::Le, &[least, length])));
        formulas.extend(most.map(|most| terms.app(Op::Le, &[length, most])));
        formulas.into_iter().for_each(|formula| query.context.assert(formula, None));
        query
    }

    fn test(&mut self, dialect: Dialect, source: &str, flags: &str, whole: bool) -> TermId {
        let terms = &mut self.context.terms;
        let id = terms.intern_pattern(term::Pattern {
            source: chars(source).into(),
            flags: chars(flags).into(),
            dialect,
        });
        if !whole {
            return terms.app(Op::Js(term::Js::Test, id), &[self.subject]);
        }
        let language = terms.app(Op::ReEcma(id), &[]);
        terms.app(Op::InRe, &[self.subject, language])
    }

    /// A string that no earlier call gave, if there is one. The error is why that is unknown.
    fn next(&mut self, assumptions: &[TermId]) -> Result<Option<Found>, String> {
        if let Some(Answer::Sat(_)) = self.context.answer() {
            self.context.block_values(&[self.subject])?;
        }
        match self.context.check(assumptions) {
            Answer::Sat(_) => {}
            Answer::Unsat(_) => return Ok(None),
            Answer::Unknown(reason) => return Err(reason.clone()),
        }
        let values = self.context.values(&[&[self.subject], &self.tests[..]].concat())?;
        let text = if let Value::Str(text) = &values[0] { text.to_vec(LONGEST_EXAMPLE) } else { None };
        let text = text
            .ok_or_else(|| format!("the string that was found has more than {LONGEST_EXAMPLE} characters"))?;
        Ok(Some(Found {
            text,
            matches: values[1..].iter().map(|value| *value == Value::Bool(true)).collect(),
        }))
    }
}
