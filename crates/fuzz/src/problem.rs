//! One query for the solver, with what is known about its answer.

use base::{Budget, Set};
use eval::Evaluator;
use fastrand::Rng;
use solver::{Options, SWITCHES};
use term::{Model, Op, TermId, Terms, Value};

use crate::values::Values;

/// Far more than a small formula takes, unless it asks whether two hard languages are equal.
pub const EVALUATION_TICKS: u64 = 200_000;
const LONGEST_LITERAL: usize = 1 << 12;

pub struct Problem {
    pub terms: Terms,
    pub assertions: Vec<TermId>,
    pub options: Options,
    /// A model of the assertions, if one was planted or has been found.
    pub solution: Option<Model>,
    pub(crate) values: Values,
}

/// Whether the evaluator finds every formula true.
pub fn holds(terms: &Terms, model: &Model, formulas: &[TermId]) -> bool {
    let budget = Budget::of_ticks(EVALUATION_TICKS);
    let mut evaluator = Evaluator::new(terms, model, &budget);
    formulas.iter().all(|&formula| evaluator.holds(formula) == Ok(true))
}

pub fn literal(terms: &mut Terms, value: &Value) -> Option<TermId> {
    Some(match value {
        Value::Bool(truth) => TermId::of_bool(*truth),
        Value::Int(number) => terms.int(number.clone()),
        Value::Str(rope) => terms.string(rope.to_vec(LONGEST_LITERAL)?),
        Value::Bv(number, width) => terms.bit_vector(number, *width),
        Value::Seq(_) | Value::Element(..) => return None,
    })
}

/// Every term under `roots`, each after its arguments.
pub fn subterms(terms: &Terms, roots: &[TermId]) -> Vec<TermId> {
    let (mut seen, mut pending) = (Set::default(), roots.to_vec());
    while let Some(term) = pending.pop() {
        if seen.insert(term) {
            pending.extend(terms.args(term));
        }
    }
    let mut all: Vec<TermId> = seen.into_iter().collect();
    all.sort_unstable();
    all
}

/// The terms under `roots` whose value a model may choose: symbols, and divisions in case they are by zero.
pub fn unknowns(terms: &Terms, roots: &[TermId]) -> Vec<TermId> {
    let mut all = subterms(terms, roots);
    all.retain(|&term| matches!(terms.op(term), Op::Symbol(_) | Op::Div | Op::Mod));
    all
}

/// Gives one of the `unknowns` a value, unless it has one. Those in its arguments must have theirs.
pub fn interpret(terms: &Terms, model: &mut Model, unknown: TermId, value: Value) {
    let budget = Budget::of_ticks(EVALUATION_TICKS);
    let mut evaluator = Evaluator::new(terms, model, &budget);
    let Ok(args) = terms.args(unknown).iter().map(|&arg| evaluator.value(arg)).collect::<Result<Vec<_>, _>>()
    else {
        return;
    };
    match (terms.op(unknown), &args[..], value) {
        (Op::Symbol(symbol), [], value) => _ = model.constants.insert(symbol, value),
        (Op::Symbol(symbol), _, value) => model.functions.entry(symbol).or_default().push((args, value)),
        (op, [Value::Int(dividend), Value::Int(divisor)], Value::Int(value)) if divisor.is_zero() => {
            let table = if op == Op::Div { &mut model.div_by_zero } else { &mut model.mod_by_zero };
            table.entry(dividend.clone()).or_insert(value);
        }
        _ => {}
    }
}

/// The defaults, with about one switch in six the other way.
pub fn random_options(rng: &mut Rng) -> Options {
    let mut options = Options::default();
    // A stream of its own keeps the formula of a seed the same when a switch is added.
    let mut rng = rng.fork();
    for switch in SWITCHES.iter().filter(|switch| switch.name != "trace") {
        *(switch.field)(&mut options) ^= rng.u32(..6) == 0;
    }
    options
}
