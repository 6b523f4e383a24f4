//! Free functions in a candidate: declared ones, those of the theories, and results that are left open. Equal
//! arguments must give equal results.
//!
//! Congruence closure has every argument and result, but only hears of equalities that are atoms. The rest is
//! shared through the candidate, by *model-based theory combination*:
//!
//! - Two terms of one class with different values get an atom for their equation. The closure implies it, and
//!   so their theory learns of it.
//! - Two applications whose arguments have equal values, and whose results differ, first have their arguments
//!   moved apart, as a value that nothing pins is usually equal to another by chance. Arguments that stay
//!   equal get atoms, and Ackermann's lemma makes the search split on them.

use std::hash::Hash;

use base::{Budget, Int, Map, Set};
use eval::Operand;
use infer::{Candidate, Reason};
use normal::{Builder, Lemma, Linear};
use term::{Model, Op, Sort, TermId, Value};

use crate::rules;

/// How often a query tries to move one argument. A string first gets one character, and then its own length.
const MOVES_PER_TERM: u8 = 2;

/// An application, with its values in the candidate.
pub struct Row {
    pub term: TermId,
    pub args: Vec<Value>,
    pub result: Value,
}

impl Row {
    pub fn new(term: TermId, args: &[Operand], result: Value) -> Self {
        Self { term, args: args.iter().filter_map(Operand::as_value).cloned().collect(), result }
    }
}

/// The integer arguments of one function, or the lengths of its string arguments, that are to take values of
/// their own.
pub struct Spread {
    pub forms: Vec<Linear>,
    /// The values that its arguments have now.
    pub taken: Set<Int>,
}

/// What the search has to do before the functions can be consistent.
#[derive(Default)]
pub struct Repairs {
    /// Pairs of terms whose equation is to be an atom of congruence closure.
    pub shared: Vec<[TermId; 2]>,
    pub lemmas: Vec<Lemma>,
    pub spreads: Vec<Spread>,
    /// Lengths that are to be at least one.
    pub lengthened: Vec<Linear>,
}

/// How often each argument was moved in the current query.
#[derive(Default)]
pub struct Moves(Map<TermId, u8>);

pub struct Functions<'a> {
    pub build: &'a mut Builder,
    pub candidate: &'a Candidate<'a>,
    pub moves: &'a mut Moves,
    pub repairs: &'a mut Repairs,
    pub budget: &'a Budget,
}

impl Functions<'_> {
    /// The tables of the functions, if they are consistent.
    pub fn check(&mut self, mut rows: Vec<Row>) -> Result<Option<Model>, Reason> {
        if self.build.terms.has_variables() {
            // The last row of a table, which comes from the newest instance, may serve as its default.
            rows.sort_unstable_by_key(|row| row.term);
        }
        self.budget.charge(rows.iter().map(|row| 4 + 2 * row.args.len()).sum())?;
        let op = |row: &Row| self.build.terms.op(row.term);
        let (firsts, mut clashes) = compare(&rows, |row| (op(row), &row.args));
        if !clashes.is_empty() {
            // A container is assembled from its reads, so it may be equal to another only because they clash.
            let source = |row: &Row| {
                let first = self.build.terms.args(row.term)[0];
                let is_container = matches!(self.build.terms.sort(first), Sort::Datatype(_) | Sort::Array(_));
                self.candidate.assignment.class(first).filter(|_| is_container)
            };
            clashes.extend(compare(&rows, |row| (op(row), source(row), &row.args)).1);
            clashes.sort_unstable();
            clashes.dedup();
            self.repair(&rows, &clashes)?;
            return Ok(None);
        }
        let mut model = Model::default();
        for (Row { term, args, result }, _) in rows.into_iter().zip(firsts).filter(|row| row.1) {
            model.add_row(self.build.terms.op(term), args, result);
        }
        Ok(Some(model))
    }

    fn repair(&mut self, rows: &[Row], clashes: &[[usize; 2]]) -> Result<(), Reason> {
        self.share_classes(rows);
        let (mut seen, mut moved) = (Set::default(), Set::default());
        for &[a, b] in clashes {
            self.budget.charge(16 + self.build.take_ticks())?;
            let (op, terms) = (self.build.terms.op(rows[a].term), [rows[a].term, rows[b].term]);
            let pairs: Vec<[TermId; 2]> = self
                .build
                .args(terms[0])
                .into_iter()
                .zip(self.build.args(terms[1]))
                .map(Into::into)
                .collect();
            let open: Vec<usize> = (0..pairs.len()).filter(|&at| !self.is_one_class(pairs[at])).collect();
            for &at in open.iter().filter(|&&at| seen.insert((op, at))) {
                self.budget.charge(rows.len())?;
                self.spread(rows, op, at, &mut moved);
            }
            if !open.iter().any(|&at| pairs[at].iter().any(|arg| moved.contains(arg))) {
                self.repairs.shared.extend(open.iter().map(|&at| pairs[at]));
                self.repairs.lemmas.push(congruence(self.build, terms, &pairs));
            }
        }
        Ok(())
    }

    fn is_one_class(&self, [a, b]: [TermId; 2]) -> bool {
        let class = |term| self.candidate.assignment.class(term);
        a == b || class(a).is_some_and(|own| class(b) == Some(own))
    }

    /// Shares the equation of each two arguments or results that have one class and different values.
    fn share_classes(&mut self, rows: &[Row]) {
        let mut classes = Map::default();
        for row in rows {
            let args = self.build.terms.args(row.term).iter().copied().zip(&row.args);
            for (term, value) in args.chain([(row.term, &row.result)]) {
                let Some(class) = self.candidate.assignment.class(term) else { continue };
                let (other, known) = *classes.entry(class).or_insert((term, value));
                self.repairs.shared.extend((known != value).then_some([other, term]));
            }
        }
    }

    /// Moves apart the arguments of `op` at one position that have one value and different classes. Moving
    /// only those that clash now would take a round for each link of a chain of applications.
    fn spread(&mut self, rows: &[Row], op: Op, at: usize, moved: &mut Set<TermId>) {
        let own = rows.iter().filter(|row| self.build.terms.op(row.term) == op);
        let mut args: Vec<(TermId, &Value)> =
            own.map(|row| (self.build.terms.args(row.term)[at], &row.args[at])).collect();
        // A constant cannot move, so it keeps its value.
        args.sort_by_key(|arg| !self.build.is_constant(arg.0));
        let (mut keepers, mut classes) = (Map::default(), Set::default());
        let mut spread = Spread { forms: Vec::new(), taken: Set::default() };
        for (arg, value) in args {
            let (form, number) = match value {
                Value::Int(number) => (self.build.linear(arg), number.clone()),
                Value::Str(text) => (self.build.length(arg), text.len()),
                // One operator reads arrays of all sorts.
                _ => continue,
            };
            let keeper = *keepers.entry(value).or_insert(arg);
            let is_first_of_class =
                self.candidate.assignment.class(arg).is_none_or(|class| classes.insert(class));
            let is_stuck = form.summands.is_empty() || self.moves.0.get(&arg) >= Some(&MOVES_PER_TERM);
            if !is_stuck && is_first_of_class && !self.is_one_class([keeper, arg]) && moved.insert(arg) {
                *self.moves.0.entry(arg).or_default() += 1;
                if value.sort() == Sort::String && number.is_zero() {
                    self.repairs.lengthened.push(form);
                } else {
                    spread.forms.push(form);
                }
            }
            spread.taken.insert(number);
        }
        self.repairs.spreads.extend((!spread.forms.is_empty()).then_some(spread));
    }
}

/// Whether each row is the first with its key, and the pairs of rows with one key and different results. Each
/// row is compared with the one before it, so that lemmas form chains.
fn compare<'r, K: Hash + Eq>(rows: &'r [Row], key: impl Fn(&'r Row) -> K) -> (Vec<bool>, Vec<[usize; 2]>) {
    let (mut latest, mut firsts, mut clashes) = (Map::default(), Vec::new(), Vec::new());
    for (index, row) in rows.iter().enumerate() {
        let previous = latest.insert(key(row), index);
        firsts.push(previous.is_none());
        clashes.extend(
            previous
                .filter(|&previous| rows[previous].result != row.result)
                .map(|previous| [previous, index]),
        );
    }
    (firsts, clashes)
}

/// Equal arguments give equal results.
fn congruence(build: &mut Builder, [a, b]: [TermId; 2], pairs: &[[TermId; 2]]) -> Lemma {
    let same: Vec<TermId> = pairs.iter().map(|&[x, y]| build.eq(x, y)).collect();
    let (same, equal) = (build.and(same), build.plain_equation(a, b));
    let premises = if build.terms.sort(a) == Sort::Bool { Vec::new() } else { vec![a, b] };
    Lemma::new(rules::Congruence, premises, build.implies(same, equal))
}
