//! A hint for facts about each position on its own: fill the string with what its instances have shown to be right.
//!
//! Without it a sequence of a million items would take as many instances.

use base::{CharSet, Int};
use infer::Candidate;
use normal::{Args, Builder, Linear};
use term::{Op, TermId};

use super::guards::{Guarded, split};
use super::rewrite::open_parts;
use super::triggers::as_position;

pub fn hint(
    build: &mut Builder,
    candidate: &Candidate,
    forall: TermId,
    instances: &[Args],
) -> Option<TermId> {
    let (&[variable], body, _) = build.terms.as_forall(forall)? else { return None };
    let Guarded { lows, highs, rest } = Guarded::new(build, body, variable);
    let fact = build.or(rest);
    build.owe(8 * instances.len());
    let parts = open_parts(build, fact);
    let (read, [s, index]) = parts.iter().find_map(|&part| Some((part, as_position(build, part)?)))?;
    let is_elsewhere = |&part: &TermId| {
        part != read
            && part != index
            && build.terms.args(part).iter().any(|&arg| arg == variable || arg == index)
    };
    let is_one = build
        .matches::<3>(read, Op::Substr)
        .is_none_or(|[_, _, count]| build.terms.as_int(count) == Some(&Int::ONE));
    let (_, offset) = split(build, &build.linear(index), variable)
        .filter(|(sign, _)| *sign == 1 && is_one && !parts.iter().any(is_elsewhere))?;
    // The positions of the fact that lie in the string, by the bounds that are the tightest in this candidate.
    let first = lows
        .iter()
        .map(|low| low + &offset)
        .chain([Linear::default()])
        .max_by_key(|low| candidate.form(low))?;
    let last = highs
        .iter()
        .map(|high| high + &offset)
        .chain([build.length(s) - 1])
        .min_by_key(|high| candidate.form(high))?;
    let (text, range) = (candidate.values.strings.get(&s)?, candidate.form(&first)..=candidate.form(&last));
    let (mut letters, mut parts) = (CharSet::empty(), Vec::new());
    for instance in instances {
        let at = build.linear(instance[0]) + &offset;
        if let Some(code) = range
            .contains(&candidate.form(&at))
            .then(|| text.at(&candidate.form(&at)))
            .flatten()
            .filter(|&code| !letters.contains(code))
        {
            letters = letters.union(&CharSet::single(code));
            let read = build.read(s, &at);
            parts.extend([build.between(&first, &at, &last), build.same(&read, &Linear::constant(code))]);
        }
    }
    let letters = build.languages().chars(Some(letters).filter(|letters| !letters.is_empty())?);
    let (region, words) = (build.window(s, &first, &(&last - &first + 1)), build.languages().star(letters));
    parts.push(build.member(region, words));
    Some(build.and(parts))
}
