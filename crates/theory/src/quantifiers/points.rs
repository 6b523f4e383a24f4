//! Instances that need no trigger: all values of a small range, and the points at which a comparison changes.

use base::{Budget, Int, Ratio, Stop};
use eval::Operand;
use normal::{Affine, Builder, Linear, listed};
use term::{Op, Sort, TermId, Value};

use super::Bindings;
use super::guards::{Guarded, isolate, split};
use super::rewrite::{has_binder, open_parts};
use super::triggers::as_position;

/// A quantifier with no more instances than this gets them all.
const MOST_INSTANCES: usize = 64;
/// How many comparisons of one variable give points.
const MOST_ROOTS: usize = 8;

/// Instances that together say all that `forall` says, if there are few.
pub fn all(build: &mut Builder, forall: TermId) -> Option<Vec<Bindings>> {
    let (variables, body) =
        build.terms.as_forall(forall).map(|(variables, body, _)| (variables.to_vec(), body))?;
    let mut instances = vec![Bindings::new()];
    for variable in variables {
        let values =
            range(build, body, variable).filter(|values| values.len() * instances.len() <= MOST_INSTANCES)?;
        let extended = |bindings: &Bindings| {
            Vec::from_iter(values.iter().map(|&value| [bindings, &[(variable, value)][..]].concat()))
        };
        instances = instances.iter().flat_map(extended).collect();
    }
    Some(instances)
}

/// The few values of `variable` at which `body` can be false.
fn range(build: &mut Builder, body: TermId, variable: TermId) -> Option<Vec<TermId>> {
    let sort = build.terms.sort(variable);
    if sort != Sort::Int {
        let size = sort.size().filter(|&size| size <= MOST_INSTANCES as u64)?;
        return (0..size).map(|index| literal(build, &listed(sort, index)?)).collect();
    }
    let Guarded { lows, highs, .. } = Guarded::new(build, body, variable);
    let (low, size) = lows
        .iter()
        .flat_map(|low| highs.iter().map(move |high| (low, high - low + 1)))
        .find_map(|(low, size)| {
            let size = size
                .as_constant()?
                .clone()
                .max(Int::ZERO)
                .to_usize()
                .filter(|&size| size <= MOST_INSTANCES)?;
            low.unknowns().all(|atom| build.terms.is_closed(atom)).then_some((low, size))
        })?;
    Some((0..size as i64).map(|offset| build.sum(&(low + offset))).collect())
}

/// A value of a small sort, unless it holds an array or lies very deep.
fn literal(build: &mut Builder, value: &Value) -> Option<TermId> {
    let Value::Data(data) = value else { return build.literal(&Operand::Value(value.clone())) };
    let is_leaf = |field: &Value| field.parts().is_empty();
    let fields = data.fields().iter().map(|field| if is_leaf(field) { literal(build, field) } else { None });
    let fields: Vec<TermId> = fields.collect::<Option<_>>()?;
    Some(build.apply(Op::Construct(data.sort(), data.constructor()), &fields))
}

/// Terms for one variable: all its values if they are few, or else one from each stretch of numbers on which its
/// comparisons keep their truth. Where it occurs in nothing else, that eliminates it.
pub fn critical(build: &mut Builder, forall: TermId, budget: &Budget) -> Result<Vec<Bindings>, Stop> {
    let Some((variables, body, _)) = build.terms.as_forall(forall) else { return Ok(Vec::new()) };
    let (variables, parts) = (variables.to_vec(), open_parts(build, body));
    let is_own = |build: &Builder, term| {
        build.terms.free_variables(term).iter().all(|variable| variables.contains(variable))
    };
    let mut comparisons =
        Vec::from_iter(parts.iter().filter(|&&part| is_own(build, part)).filter_map(|&part| {
            match (build.terms.op(part), build.terms.args(part)) {
                (Op::Eq | Op::Le | Op::RealLe, &[a, b])
                    if matches!(build.terms.sort(a), Sort::Int | Sort::Real) =>
                {
                    Some(build.gap(a, b))
                }
                _ => None,
            }
        }));
    // A read changes at the two ends of its string.
    for &part in &parts {
        let (length, index) = match (as_position(build, part), build.matches(part, Op::SeqNth)) {
            _ if !is_own(build, part) => continue,
            (Some([s, index]), _) => (build.length_term(s), index),
            (_, Some([result, index])) => (build.apply(Op::SeqLen, &[result]), index),
            _ => continue,
        };
        comparisons.extend([build.linear(index), build.gap(index, length)]);
    }

    for &variable in &variables {
        budget.charge(8 * comparisons.len() + build.take_ticks())?;
        let mut roots = Vec::new();
        for form in &comparisons {
            let root = isolate(build, form, variable).or_else(|| rounded_root(build, form, variable));
            roots.extend(root.filter(|root| {
                roots.len() < MOST_ROOTS && !roots.contains(root) && !has_binder(build, *root)
            }));
        }
        let points = range(build, body, variable).unwrap_or_else(|| around(build, &roots));
        if !points.is_empty() {
            return Ok(points.into_iter().map(|point| vec![(variable, point)]).collect());
        }
    }
    Ok(Vec::new())
}

/// The greatest integer at or below the root of `form`.
fn rounded_root(build: &mut Builder, form: &Linear, variable: TermId) -> Option<TermId> {
    let (factor, rest) = split(build, form, variable)?;
    let root = build.real_sum(&Affine {
        numerator: if factor.is_negative() { rest } else { -&rest },
        denominator: factor.abs(),
    });
    Some(build.apply(Op::Floor, &[root]))
}

/// Each root and its neighbours. Reals also get the point between each two.
fn around(build: &mut Builder, roots: &[TermId]) -> Vec<TermId> {
    let mut points = roots.to_vec();
    for (index, &root) in roots.iter().enumerate() {
        if build.terms.sort(root) == Sort::Int {
            points.extend([-1, 1].map(|step| build.sum(&(build.linear(root) + step))));
            continue;
        }
        let [down, up, half] =
            [(-1, 1), (1, 1), (1, 2)].map(|(n, d)| build.terms.real(&Ratio::new(n.into(), d.into())));
        points.extend([down, up].map(|step| build.apply(Op::RealAdd, &[root, step])));
        for &other in &roots[..index] {
            let sum = build.apply(Op::RealAdd, &[root, other]);
            points.push(build.apply(Op::RealMul, &[half, sum]));
        }
    }
    points
}
