//! One query for the solver, with what is known about its answer.

use base::{Budget, Rope, Set};
use eval::{Evaluator, Operand, is_free};
use fastrand::Rng;
use solver::{Options, SWITCHES};
use term::{Model, Op, Sort, TermId, Terms, Value};

use crate::values::Values;

/// Far more than a small formula takes, unless it asks whether two hard languages are equal.
pub const EVALUATION_TICKS: u64 = 200_000;

pub struct Problem {
    pub terms: Terms,
    pub assertions: Vec<TermId>,
    /// Integers to minimise, the most important first.
    pub costs: Vec<TermId>,
    pub options: Options,
    /// A model of the assertions, if one was planted or has been found.
    pub solution: Option<Model>,
    pub(crate) values: Values,
}

/// The elements of the declared sort, where a quantifier ranges over them. Random values use all but one.
const UNIVERSE: u32 = 4;

/// A model with nothing but the recursive definitions among `formulas`, and the size of the declared sort.
pub fn blank_model(terms: &Terms, formulas: &[TermId]) -> Model {
    let mut model = Model {
        universes: Sort::declared("U").id().map(|id| (id, UNIVERSE)).into_iter().collect(),
        ..Model::default()
    };
    for &formula in formulas {
        if let (Op::Recursive, &[head, body]) = (terms.op(formula), terms.args(formula))
            && let Op::Symbol(function) = terms.op(head)
        {
            model.definitions.insert(function, [head, body]);
        }
    }
    model
}

/// Whether the model is one of the formulas.
pub fn holds(terms: &Terms, model: &Model, formulas: &[TermId]) -> bool {
    let budget = Budget::of_ticks(EVALUATION_TICKS);
    let mut evaluator = Evaluator::new(terms, model, &budget);
    formulas.iter().all(|&formula| evaluator.holds(formula) == Ok(true))
        && !misreads_javascript(terms, model, formulas)
}

/// Whether the model gives anything but `""` to a read out of range of a sequence that equals a result of
/// JavaScript in `formulas`. The evaluator accepts such a model, but the solver must not.
pub fn misreads_javascript(terms: &Terms, model: &Model, formulas: &[TermId]) -> bool {
    let Some(rows) = model.table(Op::SeqNth).filter(|_| terms.has_patterns()) else { return false };
    let budget = Budget::of_ticks(EVALUATION_TICKS);
    let mut evaluator = Evaluator::new(terms, model, &budget);
    let all = subterms(terms, formulas);
    let is_result =
        |&&term: &&TermId| matches!(terms.op(term), Op::Js(..)) && terms.sort(term) == Sort::STRINGS;
    let results: Vec<Value> =
        all.iter().filter(is_result).filter_map(|&term| evaluator.value(term).ok()).collect();
    let mut is_read = |row: &[Value]| {
        let mut reads = all.iter().filter(|&&term| terms.op(term) == Op::SeqNth);
        reads.any(|&read| {
            terms.args(read).iter().zip(row).all(|(&arg, value)| evaluator.value(arg).as_ref() == Ok(value))
                && evaluator.value(read) != Ok(Value::Str(Rope::EMPTY))
        })
    };
    rows.iter().enumerate().any(|(at, (row, item))| {
        let counts =
            rows[..at].iter().all(|earlier| earlier.0 != *row) && is_free(Op::SeqNth, &operands(row));
        counts && results.contains(&row[0]) && *item != Value::Str(Rope::EMPTY) && is_read(row)
    })
}

fn operands(values: &[Value]) -> Vec<Operand> {
    values.iter().cloned().map(Operand::Value).collect()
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

pub fn may_be_free(terms: &Terms, term: TermId) -> bool {
    match terms.op(term) {
        Op::SeqNth => !matches!(terms.op(terms.args(term)[0]), Op::Js(..)),
        op => matches!(op, Op::Symbol(_) | Op::Divide | Op::Div | Op::Mod | Op::Field(..)),
    }
}

/// The terms under `roots` whose value a model may choose: symbols, and the operators that are free on some
/// arguments.
pub fn unknowns(terms: &Terms, roots: &[TermId]) -> Vec<TermId> {
    let mut all = subterms(terms, roots);
    all.retain(|&term| may_be_free(terms, term) && terms.is_closed(term));
    all
}

/// The values of the arguments of `term`, if its operator is free on them and the model lists no result yet.
pub fn free_arguments(terms: &Terms, model: &Model, term: TermId) -> Option<Vec<Value>> {
    if !may_be_free(terms, term) {
        return None;
    }
    let (op, budget) = (terms.op(term), Budget::of_ticks(EVALUATION_TICKS));
    let mut evaluator = Evaluator::new(terms, model, &budget);
    let args: Vec<Value> =
        terms.args(term).iter().map(|&arg| evaluator.value(arg).ok()).collect::<Option<_>>()?;
    let is_listed = model.table(op).is_some_and(|rows| rows.iter().any(|row| row.0 == args));
    (!is_listed && is_free(op, &operands(&args))).then_some(args)
}

/// Gives one of the `unknowns` a value, and says whether it was free to take it. Those in its arguments must
/// have theirs.
pub fn interpret(terms: &Terms, model: &mut Model, unknown: TermId, value: Value) -> bool {
    if let (Op::Symbol(symbol), []) = (terms.op(unknown), terms.args(unknown)) {
        model.constants.insert(symbol, value);
        return true;
    }
    free_arguments(terms, model, unknown).map(|args| model.add_row(terms.op(unknown), args, value)).is_some()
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
