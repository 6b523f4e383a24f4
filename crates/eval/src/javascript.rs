//! The JavaScript operations, by the reference matcher on subjects that are written out.

use std::ops::Range;
use std::sync::Arc;

use base::{Budget, Int, Map, Rope};
use js::Replacement;
use lang::{Languages, Regex};
use term::{Js, Op, PatternId, Terms, Value};

use crate::semantics::Args;
use crate::strings::position;
use crate::{Error, Operand, ecma};

/// The longest string that is written out for the matcher.
const LONGEST_SUBJECT: usize = 1 << 24;
/// Beyond this length a test goes by the pattern's language, which jumps over repetitions.
const LONGEST_MATCHED: i64 = 1 << 16;

fn written(s: &Rope, budget: &Budget) -> Result<Vec<u32>, Error> {
    let too_long = || format!("a JavaScript operation on more than {LONGEST_SUBJECT} characters");
    let chars = s.to_vec(LONGEST_SUBJECT).ok_or_else(|| Error::Unsupported(too_long()))?;
    budget.charge(chars.len() / 16)?;
    Ok(chars)
}

fn sequence(operand: &Operand) -> Option<&[Rope]> {
    if let Operand::Value(Value::Seq(items)) = operand { Some(items) } else { None }
}

/// Compiled patterns. Each keeps its text, as a store that is truncated hands its ids out again.
#[derive(Default)]
pub struct Patterns(Map<PatternId, (term::Pattern, Arc<js::Pattern>)>);

impl Patterns {
    pub fn compiled(&mut self, terms: &Terms, id: PatternId) -> Result<&Arc<js::Pattern>, Error> {
        let text = terms.pattern(id);
        if self.0.get(&id).is_none_or(|(known, _)| known != text) {
            let pattern = js::Pattern::parse(&text.source, &text.flags);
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
            let language = ecma::language(languages, pattern, whole, budget)?;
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
            Op::SeqLen => Value::Int(args.get(0, sequence)?.len().into()),
            Op::SeqNth => {
                let (items, index) = (args.get(0, sequence)?, args.int(1)?.to_usize());
                Value::Str(index.and_then(|index| items.get(index)).cloned().unwrap_or_default())
            }
            op => return Err(Error::undefined(op)),
        }))
    }
}

fn run(operation: Js, pattern: &js::Pattern, args: Args, budget: &Budget) -> Result<Value, Error> {
    let subject: base::Word = written(args.str(0)?, budget)?.into();
    let pieces = |ranges: Vec<Range<usize>>| {
        Value::Seq(ranges.into_iter().map(|range| Rope::shared(subject.clone(), range)).collect())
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
