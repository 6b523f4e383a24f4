//! The lengths that a relation allows, as a formula, and strings for the lengths that arithmetic picks.
//!
//! The linear sets of one relation share an unknown for each period, so that the relaxation of the formula
//! already bounds the ratios between lengths.

use base::{Budget, Int, Rope, Stop};
use eval::Operand;
use infer::Candidate;
use lang::transducer::{LengthTuples, LinearSet};
use normal::{Builder, Linear, Role};
use term::{Sort, TermId, Value};

use super::Cache;

/// `(k, lengths..)`: how often the numbered relation takes its period `k` to reach these lengths, or 0.
static PUMPS: Role = Role::natural(|build, number, args, budget| {
    Ok(Some(Value::Int(build.cache::<Cache>().pumps(number, args, budget)?)))
});

pub struct Tuples {
    tuples: LengthTuples,
    /// The periods of all the sets, sorted.
    periods: Vec<Vec<u32>>,
}

impl Tuples {
    fn index(&self, period: &[u32]) -> usize {
        self.periods.partition_point(|other| other[..] < *period)
    }
}

/// A set of tuples, applied to the lengths of some strings.
pub struct Lengths {
    number: usize,
    forms: Vec<Linear>,
    /// How often each period is taken.
    pumps: Vec<TermId>,
    pub formula: TermId,
}

impl Lengths {
    pub fn new(build: &mut Builder, tuples: LengthTuples, forms: &[Linear]) -> Self {
        let mut periods: Vec<Vec<u32>> = tuples.sets.iter().flat_map(|set| set.periods.clone()).collect();
        periods.sort_unstable();
        periods.dedup();
        let number = build.cache::<Cache>().tuples.len();
        let lengths: Vec<TermId> = forms.iter().map(|form| build.sum(form)).collect();
        let (mut bases, mut pumps) = (forms.to_vec(), Vec::new());
        for (index, period) in periods.iter().enumerate() {
            let args = [&[build.terms.int(index)], &lengths[..]].concat();
            let pump = build.witness(&PUMPS, number as u32, &args, Sort::Int);
            for (base, &size) in bases.iter_mut().zip(period) {
                *base = &*base - build.linear(pump).scaled(&size.into());
            }
            pumps.push(pump);
        }
        let is_set = |build: &mut Builder, set: &LinearSet| {
            let missing = periods.iter().zip(&pumps).filter(|(period, _)| !set.periods.contains(period));
            let mut zeros: Vec<Linear> = missing.map(|(_, &pump)| build.linear(pump)).collect();
            zeros.extend(bases.iter().zip(&set.base).map(|(base, &size)| base - i64::from(size)));
            let zeros: Vec<TermId> = zeros.into_iter().map(|form| build.is_zero(form)).collect();
            build.and(zeros)
        };
        let cases: Vec<TermId> = tuples.sets.iter().map(|set| is_set(build, set)).collect();
        let mut parts = vec![build.or(cases)];
        for (track, base) in bases.iter().enumerate().filter(|_| tuples.sets.len() > 1) {
            let sizes = || tuples.sets.iter().map(|set| Int::from(set.base[track]));
            parts.push(build.within(base, &sizes().min().unwrap_or_default(), sizes().max().as_ref()));
        }
        build.cache::<Cache>().tuples.push(Tuples { tuples, periods });
        Self { number, forms: forms.to_vec(), pumps, formula: build.and(parts) }
    }

    /// Strings with the candidate's lengths, if the candidate meets the formula.
    pub fn witness(&self, build: &Builder, candidate: &Candidate) -> Option<Vec<Rope>> {
        let known = &build.cached::<Cache>()?.tuples[self.number];
        known.tuples.sets.iter().find_map(|set| {
            let count = |period: &Vec<u32>| candidate.atom(self.pumps[known.index(period)]);
            let counts: Vec<Int> = set.periods.iter().map(count).collect();
            let fits = self.forms.iter().enumerate().all(|(track, form)| {
                let pumped =
                    set.periods.iter().zip(&counts).map(|(period, count)| count * i64::from(period[track]));
                pumped.sum::<Int>() + i64::from(set.base[track]) == candidate.form(form)
            });
            fits.then(|| known.tuples.witness(set, &counts))
        })
    }
}

impl Cache {
    fn pumps(&self, number: u32, args: &[Operand], budget: &Budget) -> Result<Int, Stop> {
        let known = &self.tuples[number as usize];
        let small = |arg: &Operand| if let Operand::Value(Value::Int(n)) = arg { n.to_u32() } else { None };
        let Some(args) = args.iter().map(small).collect::<Option<Vec<u32>>>() else { return Ok(Int::ZERO) };
        let count = known.tuples.decompose(&args[1..], budget)?.and_then(|(set, counts)| {
            Some(counts[set.periods.iter().position(|period| *period == known.periods[args[0] as usize])?])
        });
        Ok(count.unwrap_or_default().into())
    }
}
