//! Says why a clause of the simplex holds, by Fourier-Motzkin elimination with rounding, and by splitting.
//!
//! The simplex keeps no coefficients. Its clauses are short, and few of them are used, so they are solved again.

use base::{Budget, Int, Linear, Map, Ratio, Set, Stop};
use checker::store::{Form, Term};

use crate::proof::{Proof, Reason, StepId};

/// An elimination that would make more rows is given up.
const MOST_ROWS: usize = 20_000;
const DEEPEST_SPLIT: usize = 48;

/// `form ≤ 0`, or `form < 0`, as the sum of these multiples of true literals.
#[derive(Clone)]
struct Row {
    form: Form,
    is_strict: bool,
    sources: Linear<Term>,
}

enum Outcome {
    Refuted(StepId),
    /// The rows that bounded each unknown when it was eliminated, in that order.
    Open(Vec<(Term, Vec<Row>)>),
    TooLarge,
}

/// Gives evidence to each step of arithmetic that `last` rests on. Returns whether it found some for all.
pub fn elaborate(proof: &mut Proof, last: StepId, budget: &Budget) -> Result<bool, Stop> {
    for step in proof.used(last) {
        if matches!(proof[step].reason, Reason::Arithmetic) {
            let facts = Vec::from_iter(proof[step].clause.iter().map(|&literal| !literal));
            let Some(found) = refute(proof, &facts, 0, budget)? else { return Ok(false) };
            let is_same = proof[found].clause == proof[step].clause;
            proof.steps[step.index()].reason =
                if is_same { proof[found].reason.clone() } else { Reason::Resolution(vec![found]) };
        }
    }
    Ok(true)
}

/// A step whose clause holds the negations of some of the facts.
fn refute(proof: &mut Proof, facts: &[Term], depth: usize, budget: &Budget) -> Result<Option<StepId>, Stop> {
    let mut outcome = eliminate(proof, facts, false, budget)?;
    if !matches!(outcome, Outcome::Refuted(_)) {
        outcome = eliminate(proof, facts, true, budget)?;
    }
    let side = match outcome {
        Outcome::Refuted(step) => return Ok(Some(step)),
        Outcome::Open(stages)
            if depth < DEEPEST_SPLIT
                && let Some(side) = split(proof, &stages) =>
        {
            side
        }
        _ => return Ok(None),
    };
    let mut chain = Vec::new();
    for (side, conclusion) in [(side, !side), (!side, Term::FALSE)] {
        let Some(step) = refute(proof, &[facts, &[side]].concat(), depth + 1, budget)? else {
            return Ok(None);
        };
        if !proof[step].clause.contains(&!side) {
            return Ok(Some(step));
        }
        chain.push((step, conclusion));
    }
    Ok(proof.resolve(&chain))
}

/// An inequality on an integer whose bounds leave it no value, once the later unknowns have theirs.
fn split(proof: &mut Proof, stages: &[(Term, Vec<Row>)]) -> Option<Term> {
    let mut values = Map::<Term, Ratio>::default();
    for (unknown, rows) in stages.iter().rev() {
        let (mut low, mut high): (Option<Ratio>, Option<Ratio>) = (None, None);
        for Row { form, .. } in rows {
            let known = form
                .summands
                .iter()
                .filter_map(|(other, factor)| Some(values.get(other)? * &factor.clone().into()));
            let rest = known.fold(Ratio::from(form.constant.clone()), |sum, part| &sum + &part);
            let factor = form.coefficient(*unknown)?;
            let bound = &rest * &Ratio::new(-Int::ONE, factor.clone());
            if factor.is_positive() {
                high = high.into_iter().chain([bound]).min()
            } else {
                low = low.max(Some(bound))
            }
        }
        let ceiling = low.as_ref().map(|low| -(-low).floor());
        let floor = high.as_ref().map(Ratio::floor);
        let value = match (ceiling, floor) {
            (Some(ceiling), Some(floor)) if ceiling > floor => {
                if proof.store.is_integral(&Form::unknown(*unknown)) {
                    return Some(proof.store.at_most(&Form::unknown(*unknown), floor));
                }
                low?
            }
            (ceiling, floor) => {
                floor.into_iter().fold(ceiling.into_iter().fold(Int::ZERO, Int::max), Int::min).into()
            }
        };
        values.insert(*unknown, value);
    }
    None
}

fn row(proof: &Proof, fact: Term) -> Option<Row> {
    let (form, is_strict) = proof.store.inequality(fact)?;
    Some(Row { form, is_strict, sources: Linear::unknown(fact) })
}

fn divisor(form: &Form, start: Int) -> Int {
    form.summands
        .iter()
        .fold(start, |divisor, summand| if divisor == 1 { divisor } else { divisor.gcd(&summand.1) })
}

/// The step which says that the sources  of a row contradict each other.
fn contradiction(proof: &mut Proof, sources: &Linear<Term>) -> Option<StepId> {
    let pairs = Vec::from_iter(sources.summands.iter().map(|(fact, factor)| (!*fact, factor.clone())));
    proof.step(sources.unknowns().map(|fact| !fact), Reason::Linear(pairs))
}

fn eliminate(proof: &mut Proof, facts: &[Term], rounds: bool, budget: &Budget) -> Result<Outcome, Stop> {
    let mut rows = Vec::from_iter(facts.iter().filter_map(|&fact| row(proof, fact)));
    let (mut chain, mut stages) = (Vec::new(), Vec::new());
    loop {
        budget
            .charge(rows.iter().map(|row| 2 * row.form.summands.len() + row.sources.summands.len()).sum())?;
        let is_false =
            |row: &&Row| row.form.as_constant().is_some_and(|excess| *excess >= i64::from(!row.is_strict));
        if let Some(row) = rows.iter().find(is_false) {
            chain.extend(contradiction(proof, &row.sources).map(|step| (step, Term::FALSE)));
            return Ok(proof.resolve(&chain).map_or(Outcome::TooLarge, Outcome::Refuted));
        }
        rows.retain(|row| !row.form.summands.is_empty());
        keep_tightest(&mut rows);
        let solved = solvable(&rows, rounds);
        let Some(unknown) = solved.as_ref().map(|solved| solved.0).or_else(|| cheapest(&rows, rounds)) else {
            return Ok(Outcome::Open(stages));
        };
        let bounds = Vec::from_iter(rows.extract_if(.., |row| row.form.coefficient(unknown).is_some()));
        let signed = |is_upper: bool| {
            let factors = bounds.iter().filter_map(move |row| Some((row, row.form.coefficient(unknown)?)));
            factors.filter(move |(_, factor)| factor.is_positive() == is_upper)
        };
        if solved.is_none() && rows.len() + signed(true).count() * signed(false).count() > MOST_ROWS {
            return Ok(Outcome::TooLarge);
        }
        for ((upper, a), (lower, b)) in
            signed(true).flat_map(|upper| signed(false).map(move |lower| (upper, lower)))
        {
            if solved
                .as_ref()
                .is_some_and(|(_, halves)| !halves.contains(&upper.form) && !halves.contains(&lower.form))
            {
                continue;
            }
            let (a, b) = (a.div_floor(&a.gcd(b)), -b.div_floor(&a.gcd(b)));
            let (form, sources) = (
                upper.form.scaled(&b) + lower.form.scaled(&a),
                upper.sources.scaled(&b) + lower.sources.scaled(&a),
            );
            let mut sum = Row { form, is_strict: upper.is_strict || lower.is_strict, sources };
            if rounds && let Some(rounded) = round(proof, &sum, &mut chain) {
                sum = rounded;
            }
            rows.push(sum);
        }
        stages.push((unknown, bounds));
    }
}

/// The row as a literal of its own, if that is tighter because its unknowns are integers.
fn round(proof: &mut Proof, sum: &Row, chain: &mut Vec<(StepId, Term)>) -> Option<Row> {
    let common = Some(divisor(&sum.form, Int::ZERO)).filter(|common| !common.is_zero())?;
    if !proof.store.is_integral(&sum.form)
        || (sum.form.constant.rem_euclid(&common).is_zero() && !sum.is_strict)
    {
        return None;
    }
    let fact = proof.store.at_most_zero(&sum.form + i64::from(sum.is_strict));
    if sum.sources.coefficient(fact).is_none() {
        let mut sources = sum.sources.clone();
        sources.add_term(!fact, common);
        chain.push((contradiction(proof, &sources)?, fact));
    }
    row(proof, fact)
}

/// Of rows that bound one form, keeps the tightest.
fn keep_tightest(rows: &mut Vec<Row>) {
    rows.sort_by(|a, b| {
        let tightness = |row: &Row| (row.form.constant.clone(), row.is_strict);
        a.form.summands.cmp(&b.form.summands).then_with(|| tightness(b).cmp(&tightness(a)))
    });
    rows.dedup_by(|next, kept| next.form.summands == kept.form.summands);
}

/// An unknown that an equation gives, and the two halves of that. With `rounds`, its coefficient is 1 or -1.
fn solvable(rows: &[Row], rounds: bool) -> Option<(Term, [Form; 2])> {
    let forms = Set::from_iter(rows.iter().filter(|row| !row.is_strict).map(|row| &row.form));
    let halves = rows.iter().filter(|row| !row.is_strict && forms.contains(&-&row.form));
    let unknowns = halves
        .flat_map(|row| row.form.summands.iter().map(move |(unknown, factor)| (row, *unknown, factor.abs())));
    let (row, unknown, _) = unknowns
        .filter(|it| !rounds || it.2 == 1)
        .min_by_key(|it| (it.2.clone(), it.0.form.summands.len()))?;
    Some((unknown, [row.form.clone(), -&row.form]))
}

/// The unknown whose elimination adds the fewest rows. With `rounds`, one that loses no integer facts comes first.
fn cheapest(rows: &[Row], rounds: bool) -> Option<Term> {
    let mut counts = Map::<Term, [(i64, bool); 2]>::default();
    for (unknown, factor) in rows.iter().flat_map(|row| &row.form.summands) {
        let side = &mut counts.entry(*unknown).or_default()[usize::from(factor.is_positive())];
        *side = (side.0 + 1, side.1 || factor.abs() != 1);
    }
    let cost = |[lower, upper]: [(i64, bool); 2]| {
        (rounds && lower.1 && upper.1, lower.0 * upper.0 - lower.0 - upper.0)
    };
    counts.into_iter().map(|(unknown, sides)| (cost(sides), unknown)).min().map(|best| best.1)
}
