//! Regular expressions, and the string operators that take one.
//!
//! A search is two deterministic passes over the rope. The backward one marks where a match starts, so the
//! forward one never has to take anything back.

use base::{Budget, Int, Rope, Stop};
use lang::{CharSet, Languages, Regex};
use term::{Op, Value};

use crate::replace::{Output, splice};
use crate::semantics::Args;
use crate::strings::{charge_pass, only_char, position};
use crate::{Error, Operand};

/// A bit that no character uses.
const MARK: u32 = 1 << 31;

pub fn build(languages: &mut Languages, args: Args, budget: &Budget) -> Result<Regex, Error> {
    Ok(match args.op {
        Op::ReNone => Regex::NONE,
        Op::ReAll => Regex::ALL,
        Op::ReAllChar => Regex::ANY_CHAR,
        Op::ToRe => languages.rope(args.str(0)?),
        Op::ReRange => match (only_char(args.str(0)?), only_char(args.str(1)?)) {
            (Some(low), Some(high)) if low <= high => languages.chars(CharSet::range(low, high)),
            _ => Regex::NONE,
        },
        Op::ReConcat => languages.concat_all(&args.all(Operand::as_language)?),
        Op::ReUnion => languages.union(&args.all(Operand::as_language)?),
        Op::ReInter => languages.inter(&args.all(Operand::as_language)?),
        Op::ReComp => languages.complement(args.language(0)?),
        Op::ReLoop => {
            let (low, high) = (args.int(1)?, (args.operands.len() > 2).then(|| args.int(2)).transpose()?);
            match high {
                Some(high) if high < low => Regex::NONE,
                _ => {
                    let body = languages.loop_body(args.language(0)?, high.unwrap_or(low), budget)?;
                    languages.repeat(body, low.clone(), high.cloned())
                }
            }
        }
        op => return Err(Error::undefined(op)),
    })
}

pub fn apply(languages: &mut Languages, args: Args, budget: &Budget) -> Result<Value, Error> {
    let (s, regex) = (args.str(0)?, args.language(1)?);
    let mut search = Search { languages, regex, budget };
    Ok(match args.op {
        Op::InRe => Value::Bool(search.languages.matches(regex, s, budget)?),
        Op::IndexOfRe => position(search.first_start(s, args.int(2)?)?),
        Op::ReplaceRe => Value::Str(match search.first_start(s, &Int::ZERO)? {
            Some(start) => splice(s, &start, &search.shortest_match(s, &start)?, args.str(2)?),
            None => s.clone(),
        }),
        Op::ReplaceReAll => Value::Str(search.replace_all(s, args.str(2)?)?),
        op => return Err(Error::undefined(op)),
    })
}

/// The number of characters that `step` reads before the one at which it halts.
fn halting_index<S: Clone + Eq + std::hash::Hash>(
    s: &Rope,
    start: S,
    budget: &Budget,
    mut step: impl FnMut(S, u32) -> Result<Option<S>, Stop>,
) -> Result<Option<Int>, Stop> {
    let (state, read) = s.transduce(start, budget, |mut state, leaf, chars| {
        for (index, &c) in chars.iter().enumerate() {
            let Some(next) = step(state, c)? else {
                return Ok((None, leaf.slice(&Int::ZERO, &index.into())));
            };
            state = next;
        }
        Ok((Some(state), leaf.clone()))
    })?;
    Ok(state.is_none().then(|| read.len()))
}

struct Search<'a> {
    languages: &'a mut Languages,
    regex: Regex,
    budget: &'a Budget,
}

impl Search<'_> {
    /// `s` with a mark on each character at which a match starts that is not empty.
    fn mark_starts(&mut self, s: &Rope) -> Result<Rope, Stop> {
        let Self { languages, regex, budget } = self;
        let (backward, not_empty) = (languages.reverse(*regex), languages.complement(Regex::EMPTY_WORD));
        let backward = languages.inter(&[backward, not_empty]);
        let start = languages.concat(Regex::ALL, backward);
        charge_pass(s, budget)?;
        let (_, marked) = s.reversed().transduce(start, budget, |mut state, _, chars| {
            let mut marked = chars.to_vec();
            for c in &mut marked {
                state = languages.step(state, *c, budget)?;
                *c |= if languages.nullable(state) { MARK } else { 0 };
            }
            Ok((Some(state), marked.into()))
        })?;
        Ok(marked.reversed())
    }

    /// The first position from `from` on at which a match starts, which may be empty.
    fn first_start(&mut self, s: &Rope, from: &Int) -> Result<Option<Int>, Stop> {
        if from.is_negative() || *from > s.len() {
            return Ok(None);
        }
        if self.languages.nullable(self.regex) {
            return Ok(Some(from.clone()));
        }
        let marked = self.mark_starts(&s.slice(from, &(s.len() - from)))?;
        let offset = halting_index(&marked, (), self.budget, |(), c| Ok((c & MARK == 0).then_some(())))?;
        Ok(offset.map(|offset| offset + from))
    }

    /// The length of the shortest match at `start`, where there is one.
    fn shortest_match(&mut self, s: &Rope, start: &Int) -> Result<Int, Stop> {
        let Self { languages, regex, budget } = self;
        if languages.nullable(*regex) {
            return Ok(Int::ZERO);
        }
        let last = halting_index(&s.slice(start, &(s.len() - start)), *regex, budget, |state, c| {
            let next = languages.step(state, c, budget)?;
            Ok((!languages.nullable(next)).then_some(next))
        })?;
        Ok(last.expect("a match starts here") + 1)
    }

    /// The state is what remains of the match that is being read, if any.
    fn replace_all(&mut self, s: &Rope, with: &Rope) -> Result<Rope, Stop> {
        let marked = self.mark_starts(s)?;
        let Self { languages, regex, budget } = self;
        let (_, result) = marked.transduce(None, budget, |mut rest: Option<Regex>, _, chars| {
            let mut output = Output::default();
            for &c in chars {
                let Some(state) = rest.take().or((c & MARK != 0).then_some(*regex)) else {
                    output.chars.push(c);
                    continue;
                };
                match languages.step(state, c & !MARK, budget)? {
                    next if languages.nullable(next) => output.append(with, budget)?,
                    next => rest = Some(next),
                }
            }
            Ok((Some(rest), output.finish()))
        })?;
        Ok(result)
    }
}
