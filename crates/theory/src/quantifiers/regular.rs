//! What a fact about all positions says about a whole string, whatever its length.
//!
//! `∀i. 0 ≤ i < |s| → P(s[i], s[i+1])` says that no two neighbours in `s` break `P`, which is a membership if `P` is
//! regular. Each lemma here speaks only of the positions at which all windows lie inside the string. The few others
//! are left to instances.

use base::{Budget, Int, Map, Stop};
use lang::Regex;
use normal::{Builder, Lemma, Linear};
use term::{Op, Sort, TermId};

use super::atoms::{DEEPEST, as_regular};
use super::guards::{Guarded, split};
use super::rewrite::open_parts;
use super::rules;
use crate::javascript::subjects_with_item;

/// A body is split into at most this many clauses.
const MOST_CLAUSES: usize = 32;
/// The most characters that a fact may span, and the longest period of the positions that it is about.
const WIDEST: i64 = 64;

/// One clause of a body, as bounds on its variable and what it says within them.
struct Clause<'a> {
    build: &'a mut Builder,
    budget: &'a Budget,
    variable: TermId,
    guarded: Guarded,
}

/// A string that is read at `sign · variable + offset`.
struct Reading {
    s: TermId,
    sign: Int,
    offset: Linear,
}

/// The lemmas, and whether memberships say all there is to say about the inside of the string.
pub fn consequences(
    build: &mut Builder,
    forall: TermId,
    budget: &Budget,
) -> Result<(Vec<Lemma>, bool), Stop> {
    let Some((&[variable], body, _)) = build.terms.as_forall(forall) else { return Ok(Default::default()) };
    let is_read =
        |build: &Builder, term| matches!(build.terms.op(term), Op::Substr | Op::Item(_) | Op::SeqNth);
    if build.terms.sort(variable) != Sort::Int
        || !open_parts(build, body).into_iter().any(|part| is_read(build, part))
    {
        return Ok(Default::default());
    }
    let (mut pending, mut lemmas, mut is_regular) = (vec![body], Vec::new(), true);
    for _ in 0..MOST_CLAUSES {
        let Some(body) = pending.pop() else { break };
        let mut guarded = Guarded::new(build, body, variable);
        let mut cases = Vec::from_iter(guarded.rest.extract_if(.., |part| build.terms.is_closed(*part)));
        budget.charge(64 + build.take_ticks())?;
        let mut clause = Clause { build, budget, variable, guarded };
        let (rule, formula, is_membership) = if let Some(formula) = clause.items()? {
            (rules::EveryItem, formula, false)
        } else if let Some(formula) = clause.windows() {
            (rules::EveryWindow, formula, true)
        } else if let Some(formula) = clause.equation() {
            (rules::EveryWindow, formula, false)
        } else {
            let clauses = distribute(build, body, variable);
            is_regular &= !clauses.is_empty();
            pending.extend(clauses);
            continue;
        };
        is_regular &= is_membership;
        cases.push(formula);
        lemmas.push(Lemma::new(rule, [forall], build.or(cases)));
    }
    Ok((lemmas, is_regular && pending.is_empty()))
}

/// Clauses whose conjunction is `body`, by its first disjunct that is a conjunction of some kind.
fn distribute(build: &mut Builder, body: TermId, variable: TermId) -> Vec<TermId> {
    let disjuncts = build.joined(Op::Or, body);
    for (at, &disjunct) in
        disjuncts.iter().enumerate().filter(|(_, part)| !build.terms.is_closed(**part)).collect::<Vec<_>>()
    {
        let (atom, positive) = build.unsigned(disjunct);
        let parts = match (build.terms.op(atom), &build.args(atom)[..]) {
            (Op::And | Op::Or, _) => build.joined(Op::And, disjunct),
            (Op::Ite, &[condition, then, otherwise]) => {
                Vec::from([(false, then), (true, otherwise)].map(|(sign, branch)| {
                    let cases = [build.signed(condition, sign), build.signed(branch, positive)];
                    build.or(cases)
                }))
            }
            (Op::Eq, &[a, b])
                if build.terms.sort(a) == Sort::Int && build.linear(a).coefficient(variable).is_some() =>
            {
                let bounds = [[a, b], [b, a]].map(|sides| build.apply(Op::Le, &sides));
                let both = build.and(bounds);
                vec![build.signed(both, positive)]
            }
            _ => continue,
        };
        let others = [&disjuncts[..at], &disjuncts[at + 1..]].concat();
        return parts.into_iter().map(|part| build.or(others.iter().copied().chain([part]))).collect();
    }
    Vec::new()
}

impl Clause<'_> {
    fn reading(&self, s: TermId, index: TermId) -> Option<Reading> {
        let (sign, offset) = split(self.build, &self.build.linear(index), self.variable)?;
        (sign.abs() == 1 && self.build.terms.is_closed(s)).then_some(Reading { s, sign, offset })
    }

    /// The greatest of `forms`, or with the `sign` −1 the least.
    fn extreme(&mut self, forms: Vec<Linear>, sign: i64) -> Option<Linear> {
        forms.into_iter().reduce(|a, b| {
            let excess = (&a - &b).scaled(&sign.into());
            let parts = [self.build.non_negative(excess), self.build.sum(&a), self.build.sum(&b)];
            let extreme = self.build.apply(Op::Ite, &parts);
            self.build.linear(extreme)
        })
    }

    /// The first and the last value of the variable within its bounds at which `width` characters lie inside the
    /// string of each reading.
    fn span(&mut self, readings: &[&Reading], width: &Linear) -> Option<[Linear; 2]> {
        let (mut lows, mut highs) = (self.guarded.lows.clone(), self.guarded.highs.clone());
        for Reading { s, sign, offset } in readings {
            let ends = [-offset, self.build.length(*s) - width - offset].map(|end| end.scaled(sign));
            lows.push(ends[usize::from(*sign != 1)].clone());
            highs.push(ends[usize::from(*sign == 1)].clone());
        }
        Some([self.extreme(lows, 1)?, self.extreme(highs, -1)?])
    }

    /// The part of the string that a reading covers over a span. It is shorter than `width` if the span is empty.
    fn region(&mut self, reading: &Reading, [first, last]: &[Linear; 2], width: &Linear) -> TermId {
        let start = if reading.sign == 1 { &reading.offset + first } else { &reading.offset - last };
        self.build.window(reading.s, &start, &(last - first + width))
    }

    /// No stretch of the string breaks a regular fact about windows at fixed distances.
    fn windows(&mut self) -> Option<TermId> {
        let (periodic, rest): (Vec<TermId>, Vec<TermId>) =
            self.guarded.rest.iter().partition(|&&part| period(self.build, part, self.variable).is_some());
        let fact = self.build.or(rest);
        let mut windows = Vec::new();
        for part in open_parts(self.build, fact) {
            let Some([s, start, count]) = self.build.matches(part, Op::Substr) else { continue };
            let count =
                self.build.terms.as_int(count)?.to_i64().filter(|count| (1..=WIDEST).contains(count))?;
            windows.push((part, self.reading(s, start)?, count));
        }
        let (_, first, _) = windows.first()?;
        let distance = |other: &Reading| {
            let distance = (&other.offset - &first.offset).as_constant()?.to_i64()?;
            (other.s == first.s && other.sign == first.sign && distance.abs() <= WIDEST).then_some(distance)
        };
        let places: Map<TermId, [i64; 2]> = windows
            .iter()
            .map(|(window, reading, count)| Some((*window, [distance(reading)?, distance(reading)? + count])))
            .collect::<Option<_>>()?;
        let (front, back) =
            (places.values().map(|place| place[0]).min()?, places.values().map(|place| place[1]).max()?);
        let good = self.build.language_of(fact, DEEPEST, &mut Map::default(), &mut |build, atom| {
            let (window, language) = as_regular(build, atom)?;
            let [start, end] = *places.get(&window)?;
            let [ahead, own, behind] =
                [start - front, end - start, back - end].map(|count| any(build, count));
            let own = build.languages().inter(&[own, language]);
            Some(build.languages().concat_all(&[ahead, own, behind]))
        })?;
        let (reading, width) = (
            Reading { s: first.s, sign: first.sign.clone(), offset: &first.offset + front },
            Linear::constant(back - front),
        );
        let span = self.span(&[&reading], &width)?;
        let starts = (reading.sign == 1)
            .then(|| self.starts(&periodic, &span[0]))
            .flatten()
            .or(periodic.is_empty().then_some(Regex::ALL))?;
        let (region, stretch, languages) =
            (self.region(&reading, &span, &width), any(self.build, back - front), self.build.languages());
        let language = if stretch == Regex::ANY_CHAR && starts == Regex::ALL {
            let letters = languages.inter(&[good, stretch]);
            languages.star(letters)
        } else {
            let bad = languages.complement(good);
            let bad = languages.inter(&[bad, stretch]);
            let broken = languages.concat_all(&[starts, bad, Regex::ALL]);
            languages.complement(broken)
        };
        Some(self.build.member(region, language))
    }

    /// The words by whose lengths the variable has to exceed `first` for all `periodic` disjuncts to be false.
    fn starts(&mut self, periodic: &[TermId], first: &Linear) -> Option<Regex> {
        let mut sets = Vec::new();
        for &part in periodic {
            let (period, mut residues) = (period(self.build, part, self.variable)?, Vec::new());
            for residue in 0..period {
                let value = self.build.terms.int(first.as_constant()? + residue);
                if self.build.substitute(part, &[(self.variable, value)], self.budget).ok()? == TermId::FALSE
                {
                    residues.push(any(self.build, residue));
                }
            }
            let (cycle, languages) = (any(self.build, period), self.build.languages());
            let parts = [languages.star(cycle), languages.union(&residues)];
            sets.push(languages.concat_all(&parts));
        }
        Some(self.build.languages().inter(&sets))
    }

    /// Two stretches are equal if they are at each position, and one lacks a string that it has at none.
    fn equation(&mut self) -> Option<TermId> {
        let (atom, positive) =
            self.build.unsigned(*self.guarded.rest.first().filter(|_| self.guarded.rest.len() == 1)?);
        let mut sides = self.build.matches::<2>(atom, Op::Eq)?;
        if self.build.terms.sort(sides[0]) == Sort::Int {
            let gap = self.build.gap(sides[0], sides[1]);
            let [(a, plus), (b, minus)] = &gap.summands[..] else { return None };
            sides = (gap.constant.is_zero() && (plus + minus).is_zero()).then_some([*a, *b])?;
        }
        let cells = sides.map(|side| match (self.build.terms.op(side), self.build.terms.args(side)) {
            (Op::Substr, &[s, start, count]) if self.build.terms.is_closed(count) => {
                Some((self.reading(s, start)?, self.build.linear(count)))
            }
            (Op::Item(_), &[s, index]) if positive => Some((self.reading(s, index)?, Linear::constant(1))),
            _ => None,
        });
        let one = Linear::constant(1);
        match (&cells, sides) {
            ([Some((a, m)), Some((b, n))], _)
                if positive
                    && a.sign == b.sign
                    && *m == one
                    && *n == one
                    && self.build.terms.op(sides[0]) == self.build.terms.op(sides[1]) =>
            {
                let span = self.span(&[a, b], &one)?;
                let [a, b] = [a, b].map(|reading| self.region(reading, &span, &one));
                Some(self.build.eq(a, b))
            }
            ([Some((reading, width)), None], [_, word]) | ([None, Some((reading, width))], [word, _])
                if !positive && self.build.terms.is_closed(word) =>
            {
                let (span, length) = (self.span(&[reading], width)?, self.build.length(word));
                let region = self.region(reading, &span, width);
                let found = [
                    self.build.same(&length, width),
                    self.build.non_negative(width - 1),
                    self.build.contains(region, word),
                ];
                let found = self.build.and(found);
                Some(self.build.not(found))
            }
            _ => None,
        }
    }

    /// No field of a split and no match breaks a regular fact, if the bounds take in all of them.
    fn items(&mut self) -> Result<Option<TermId>, Stop> {
        let build = &mut *self.build;
        let fact = build.or(self.guarded.rest.iter().copied());
        let read = |part| {
            build
                .matches(part, Op::SeqNth)
                .filter(|&[result, index]| index == self.variable && build.terms.is_closed(result))
                .map(|[result, _]| (part, result))
        };
        let Some((item, result)) = build.terms.subterms([fact], self.budget)?.into_iter().find_map(read)
        else {
            return Ok(None);
        };
        let of_item = &mut |build: &mut Builder, atom| {
            as_regular(build, atom).filter(|regular| regular.0 == item).map(|regular| regular.1)
        };
        let Some(good) = build.language_of(fact, DEEPEST, &mut Map::default(), of_item) else {
            return Ok(None);
        };
        let bad = build.languages().complement(good);
        let Some(broken) = subjects_with_item(build, result, bad, self.budget)? else { return Ok(None) };
        let count = build.apply(Op::SeqLen, &[result]);
        let last = build.linear(count) - 1;
        let margins = self
            .guarded
            .lows
            .iter()
            .map(|low| -low)
            .chain(self.guarded.highs.iter().map(|high| high - &last));
        let mut found = Vec::from_iter(margins.map(|margin| build.non_negative(margin)));
        found.push(build.member(build.terms.args(result)[0], broken));
        let found = build.and(found);
        Ok(Some(build.not(found)))
    }
}

/// The words of this length.
fn any(build: &mut Builder, length: i64) -> Regex {
    build.languages().repeat(Regex::ANY_CHAR, length.into(), Some(length.into()))
}

/// The modulus, if `formula` compares a remainder of the variable with a numeral.
fn period(build: &Builder, formula: TermId, variable: TermId) -> Option<i64> {
    let atom = build.unsigned(formula).0;
    let [remainder, _] = build
        .matches(atom, Op::Le)
        .or_else(|| build.matches(atom, Op::Eq))
        .filter(|&[_, bound]| build.is_constant(bound))?;
    let [dividend, modulus] = build.matches(remainder, Op::Mod)?;
    split(build, &build.linear(dividend), variable)?.1.as_constant()?;
    build.terms.as_int(modulus)?.to_i64().filter(|modulus| (1..=WIDEST).contains(modulus))
}
