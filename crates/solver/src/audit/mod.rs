//! Checks recorded rewrites and lemmas by enumeration, for the tests and the fuzzer.
//!
//! Every step must hold under all values of its constants and functions, with each witness at its intended
//! value. So a wrong `unsat` is traced to the first rule that excludes a model. A step that cannot be
//! evaluated fails too. Clauses that no formula spells are left to the tests of the circuits and the solvers.
//! Steps with quantifiers have no finite domain, and are left to `tests/quantifiers.rs`.

mod domains;

use base::{Budget, Map, Set, Stop};
use eval::{Error, Operand};
use normal::{Builder, Leaf, Lemma, Step, Valuation};
use term::{Op, Sort, TermId, Value};

use self::domains::Domains;

/// Which uses of each rule an audit checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audit {
    /// The first few in each query.
    Sample,
    Every,
}

const SAMPLED_USES: usize = 6;
/// A step with more assignments than this is checked on an even spread of them.
const MAX_ASSIGNMENTS: u128 = 1000;
/// An assignment that takes more ticks than this is skipped, unless it is the first, which may take the most.
const EVALUATION_TICKS: u64 = 100_000;
const MOST_TICKS: u64 = 100_000_000;

/// A formula that must be true wherever each defined constant has the value of its body.
struct Claim {
    formula: TermId,
    definitions: Vec<(TermId, TermId)>,
}

/// Describes the first recorded step that fails, and empties the journal.
pub fn first_failure(build: &mut Builder, audit: Audit) -> Option<String> {
    let (steps, mut uses, mut checked) = (build.journal.steps.take()?, Map::default(), Set::default());
    let failure = steps.into_iter().find_map(|(rule, step)| {
        let count = uses.entry(rule).or_insert(0);
        *count += 1;
        if audit == Audit::Sample && *count > SAMPLED_USES {
            return None;
        }
        let mut claims = claims(build, step);
        claims
            .retain(|claim| !build.terms.mentions_variables(claim.formula) && checked.insert(claim.formula));
        claims.into_iter().find_map(|claim| {
            let why = check(build, &claim).err()?;
            Some(format!("{rule} claims {}, which {why}", build.terms.display(claim.formula)))
        })
    });
    build.journal.steps = Some(Vec::new());
    failure
}

/// What a step says, in terms that no rule has touched.
fn claims(build: &mut Builder, step: Step) -> Vec<Claim> {
    let formula = match step {
        Step::Rewrite { op, args, result } => {
            let original = build.terms.app(op, &args);
            build.terms.app(Op::Eq, &[original, result])
        }
        Step::Lemma(Lemma { mut premises, conclusion, .. }) => {
            premises.retain(|&premise| build.terms.sort(premise) == Sort::Bool);
            implication(build, &premises, conclusion)
        }
        Step::Read { s, index, code } => {
            let (index, code, terms) = (build.sum(&index), build.sum(&code), &mut build.terms);
            let (length, read) = (terms.app(Op::Len, &[s]), terms.app(Op::Read, &[s, index]));
            let inside = [terms.app(Op::Le, &[TermId::ZERO, index]), terms.app(Op::Lt, &[index, length])];
            let same = terms.app(Op::Eq, &[read, code]);
            implication(build, &inside, same)
        }
        Step::Range(atom, range) => {
            let [low, high] = [range.low, range.high].map(|end| end.map_or(atom, |end| build.terms.int(end)));
            let bounds = [[low, atom], [atom, high]].map(|pair| build.terms.app(Op::Le, &pair));
            build.terms.app(Op::And, &bounds)
        }
        Step::Solution { definitions, formulas, rest } => {
            let all = build.terms.app(Op::And, &formulas);
            return vec![
                Claim { formula: implication(build, &[all], rest), definitions: Vec::new() },
                Claim { formula: implication(build, &[rest], all), definitions },
            ];
        }
        Step::Assumption(_) | Step::Gate(..) | Step::Clause(_) => return Vec::new(),
    };
    vec![Claim { formula, definitions: Vec::new() }]
}

fn implication(build: &mut Builder, premises: &[TermId], conclusion: TermId) -> TermId {
    let premises = build.terms.app(Op::And, premises);
    build.terms.app(Op::Ite, &[premises, conclusion, TermId::TRUE])
}

/// Says how the claim fails, if it does.
fn check(build: &mut Builder, claim: &Claim) -> Result<(), String> {
    let domains = Domains::of(build, claim.formula);
    let body = |term| claim.definitions.iter().find(|definition| definition.0 == term);
    for index in 0..domains.size().min(MAX_ASSIGNMENTS) {
        let (model, interpret) = domains.assignment(index);
        let budget = Budget::of_ticks(if index == 0 { MOST_TICKS } else { EVALUATION_TICKS });
        let mut valuation = Valuation::new(&model, &budget);
        valuation.functions = Some(&interpret);
        let leaf = |_: &mut Builder, term| body(term).map_or(Leaf::Compute, |&(_, body)| Leaf::Alias(body));
        let why = match valuation.value(build, claim.formula, leaf) {
            Ok(Operand::Value(Value::Bool(true))) => continue,
            Err(Error::Stopped(Stop::Effort | Stop::HugeNumber)) if index > 0 => continue,
            Ok(_) => "is false".into(),
            Err(error) => format!("has no value ({error})"),
        };
        let values: Vec<_> = model
            .constants
            .iter()
            .map(|(&symbol, value)| (&build.terms.symbol(symbol).name, value))
            .collect();
        return Err(format!("{why} for {values:?}"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use normal::{Role, Rule};

    use super::*;

    /// The failure of an audit of lemmas with these conclusions.
    fn audit(build: &mut Builder, conclusions: &[TermId], audit: Audit) -> Option<String> {
        let step = |&conclusion| (Rule("Test"), Step::Lemma(Lemma::new(Rule("Test"), [], conclusion)));
        build.journal.steps = Some(conclusions.iter().map(step).collect());
        first_failure(build, audit)
    }

    #[test]
    fn functions_are_not_constant() {
        let build = &mut theory::builder();
        let f = Op::Symbol(build.terms.declare("f", &[Sort::Int], Sort::Int));
        let [x, y] = ["x", "y"].map(|name| build.terms.constant(name, Sort::Int));
        let same = build.terms.app(Op::Eq, &[x, y]);
        for results in [
            [x, y].map(|n| build.terms.app(f, &[n])),
            [x, y].map(|n| build.terms.app(Op::Div, &[n, TermId::ZERO])),
        ] {
            let equal = build.terms.app(Op::Eq, &results);
            assert!(audit(build, &[equal], Audit::Sample).unwrap().contains("is false"));
            let congruence = implication(build, &[same], equal);
            assert_eq!(audit(build, &[congruence], Audit::Sample), None);
        }
    }

    #[test]
    fn a_step_without_a_value_fails() {
        static MEANINGLESS: Role = Role::new(|_, _, _, _| Ok(None));
        static ENDLESS: Role = Role::new(|_, _, _, _| Err(Stop::Effort));
        let build = &mut theory::builder();
        for role in [&MEANINGLESS, &ENDLESS] {
            let witness = build.witness(role, 0, &[], Sort::Int);
            let trivial = build.terms.app(Op::Eq, &[witness, witness]);
            assert!(audit(build, &[trivial], Audit::Sample).unwrap().contains("has no value"));
        }
    }

    #[test]
    fn a_late_use_is_checked_when_asked_for() {
        let build = &mut theory::builder();
        let conclusions = [&[TermId::TRUE; SAMPLED_USES][..], &[TermId::FALSE]].concat();
        assert_eq!(audit(build, &conclusions, Audit::Sample), None);
        assert!(audit(build, &conclusions, Audit::Every).is_some());
    }
}
