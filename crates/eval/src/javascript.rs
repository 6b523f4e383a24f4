//! The JavaScript operations, by the reference matcher on subjects that are written out.

use std::ops::Range;
use std::sync::Arc;

use base::{Budget, Dialect, Int, Map, Rope};
use js::utf16::{Offsets, Slice};
use js::{Piece, Replacement};
use lang::{Languages, Regex};
use term::{Js, Op, PatternId, Sequence, SortId, Terms, Value};

use crate::semantics::Args;
use crate::strings::position;
use crate::{Error, Operand, ecma, long_subjects};

/// The longest string that is written out for the matcher.
const LONGEST_SUBJECT: usize = 1 << 24;
/// Beyond this length a test goes by the pattern's language, which jumps over repetitions.
const LONGEST_MATCHED: i64 = 1 << 16;
/// Beyond this length the other operations go by automata, if the subject is this many times as long as its description.
const LONGEST_SCANNED: i64 = 1 << 20;
const LEAST_REPETITION: i64 = 64;

pub(crate) fn written(s: &Rope, budget: &Budget) -> Result<Vec<u32>, Error> {
    let too_long = || format!("a JavaScript operation on more than {LONGEST_SUBJECT} characters");
    let chars = s.to_vec(LONGEST_SUBJECT).ok_or_else(|| Error::Unsupported(too_long()))?;
    budget.charge(chars.len() / 16)?;
    Ok(chars)
}

/// Compiled patterns. Each keeps its text, as a store that is truncated hands its ids out again.
#[derive(Default)]
pub struct Patterns(Map<PatternId, (term::Pattern, Arc<js::Pattern>)>);

impl Patterns {
    pub fn compiled(&mut self, terms: &Terms, id: PatternId) -> Result<&Arc<js::Pattern>, Error> {
        let text = terms.pattern(id);
        if self.0.get(&id).is_none_or(|(known, _)| known != text) {
            let pattern = js::Pattern::parse_in(text.dialect, &text.source, &text.flags);
            let pattern = pattern.map_err(|error| Error::Unsupported(error.to_string()))?;
            self.0.insert(id, (text.clone(), pattern.into()));
        }
        Ok(&self.0[&id].1)
    }

    /// Whether the pattern matches the whole of `s`, or else whether `test` succeeds.
    pub(crate) fn accepts(
        &mut self,
        terms: &Terms,
        (id, whole): (PatternId, bool),
        s: &Rope,
        languages: &mut Languages,
        budget: &Budget,
    ) -> Result<bool, Error> {
        let pattern = self.compiled(terms, id)?;
        if s.len() > LONGEST_MATCHED && pattern.is_regular() {
            let simple = ecma::simple_subjects(languages, pattern);
            let translate =
                if languages.matches(simple, s, budget)? { ecma::simple_language } else { ecma::language };
            let language = translate(languages, pattern, whole, budget)?;
            return Ok(languages.matches(language, s, budget)?);
        }
        let subject = written(s, budget)?;
        Ok(if whole { pattern.matches_whole(&subject, budget)? } else { pattern.test(&subject, budget)? })
    }

    pub(crate) fn language(
        &mut self,
        terms: &Terms,
        id: PatternId,
        languages: &mut Languages,
        budget: &Budget,
    ) -> Result<Regex, Error> {
        let pattern = self.compiled(terms, id)?;
        if !pattern.is_regular() {
            return Err(Error::Unsupported("a backreference inside another regular expression".into()));
        }
        if pattern.dialect() == Dialect::Ostrich && pattern.looks_around() {
            return Err(Error::Unsupported("an anchor or a lookaround of OSTRICH's in this place".into()));
        }
        Ok(ecma::language(languages, pattern, true, budget)?)
    }

    pub(crate) fn apply(
        &mut self,
        terms: &Terms,
        args: Args,
        languages: &mut Languages,
        budget: &Budget,
    ) -> Result<Operand, Error> {
        Ok(Operand::Value(match args.op {
            Op::Js(Js::Test, id) => {
                Value::Bool(self.accepts(terms, (id, false), args.str(0)?, languages, budget)?)
            }
            Op::Js(operation, id) => run(operation, self.compiled(terms, id)?, args, budget)?,
            op => return Err(Error::undefined(op)),
        }))
    }
}

pub(crate) fn join(args: Args, budget: &Budget) -> Result<Value, Error> {
    let (items, separator) = (args.get(0, crate::containers::sequence)?, args.str(1)?);
    let text = |item: &Value| {
        if let Value::Str(text) = item {
            Ok(Rope::concat([separator.clone(), text.clone()]))
        } else {
            Err(Error::undefined(args.op))
        }
    };
    let texts = items.palette().iter().map(text).collect::<Result<Vec<_>, _>>()?;
    let (_, all) = items.codes().transduce((), budget, |(), _, codes| {
        Ok((Some(()), Rope::concat(codes.iter().map(|&code| texts[code as usize].clone()))))
    })?;
    Ok(Value::Str(if all.is_empty() {
        all
    } else {
        all.slice(&separator.len(), &(all.len() - separator.len()))
    }))
}

fn run(operation: Js, pattern: &js::Pattern, args: Args, budget: &Budget) -> Result<Value, Error> {
    let subject = args.str(0)?;
    if subject.len() > LONGEST_SCANNED && subject.len() > Int::from(subject.size()) * LEAST_REPETITION {
        let template = match operation {
            Js::Replace { expand } | Js::ReplaceN { expand } => {
                let with = written(args.str(1)?, budget)?;
                if expand { pattern.template(&with) } else { vec![Piece::Text(with)] }
            }
            _ => Vec::new(),
        };
        let limit = match operation {
            Js::ReplaceN { .. } => {
                let count = args.int(2)?.clone().max(Int::ZERO);
                (count <= subject.len() * 2).then(|| count.to_usize().unwrap_or(usize::MAX))
            }
            _ => (!pattern.flags().global).then_some(1),
        };
        let run = || long_subjects::run(operation, pattern, subject, (&template, limit), budget);
        if let Some(result) = budget.turn(u64::MAX, run)? {
            return Ok(result);
        }
    }
    run_written(operation, pattern, args, budget)
}

pub(crate) fn run_written(
    operation: Js,
    pattern: &js::Pattern,
    args: Args,
    budget: &Budget,
) -> Result<Value, Error> {
    let subject: base::Word = written(args.str(0)?, budget)?.into();
    let pieces = |ranges: Vec<Range<usize>>| {
        let offsets = Offsets::new(&subject);
        let piece = |range: Range<usize>| match offsets.slice(range.clone()) {
            Slice { trail: None, whole, lead: None } => Rope::shared(subject.clone(), whole),
            _ => Rope::from(&offsets.text(range)[..]),
        };
        Sequence::new(SortId::STRINGS, ranges.into_iter().map(piece).map(Value::Str).collect()).into()
    };
    let replace = |expand: bool, count: Option<usize>| {
        let with = written(args.str(1)?, budget)?;
        let with = if expand { Replacement::Template(&with) } else { Replacement::Verbatim(&with) };
        Ok::<_, Error>(Value::Str(pattern.replace(&subject, with, count, budget)?.into()))
    };
    Ok(match operation {
        Js::Test => return Err(Error::undefined(args.op)),
        Js::Search => position(pattern.search(&subject, budget)?.map(Int::from)),
        Js::Replace { expand } => replace(expand, None)?,
        Js::ReplaceN { expand } => {
            replace(expand, Some(args.int(2)?.max(&Int::ZERO).to_usize().unwrap_or(usize::MAX)))?
        }
        Js::Split => pieces(pattern.split(&subject, budget)?),
        Js::Match => pieces(pattern.match_all(&subject, budget)?),
        Js::Exec => pieces(pattern.exec(&subject, budget)?),
    })
}
