//! A `distinct` with too many arguments to spell out its pairs.

use base::{Budget, Map};
use eval::Operand;
use infer::{Candidate, Fault, Findings, Reason, Theory};
use normal::Builder;
use term::{Op, Sort, TermId, Value};

normal::rules! { SeparateArguments }

pub struct Distinct;

impl Theory for Distinct {
    fn correct(
        &mut self,
        build: &mut Builder,
        _: &Candidate,
        faults: &mut Vec<Fault>,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        Fault::take(
            faults,
            build,
            findings,
            |op| op == Op::Distinct,
            |build, fault, findings| separate(build, fault, findings, budget),
        )
    }
}

/// A true `distinct` separates the arguments that the candidate makes equal. A false one needs all its pairs.
fn separate(
    build: &mut Builder,
    fault: &Fault,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Reason> {
    let args = build.args(fault.term);
    if matches!(fault.right, Operand::Value(Value::Bool(true))) {
        let mut pairs = Vec::new();
        for (index, &a) in args.iter().enumerate() {
            budget.charge(16 * index)?;
            pairs.extend(args[..index].iter().map(|&b| build.eq(a, b)));
        }
        let some_pair = build.or(pairs);
        findings.add(fault.lemma(build, rules::SeparateArguments, TermId::TRUE, some_pair));
        return Ok(());
    }
    let mut latest = Map::default();
    for (&arg, operand) in args.iter().zip(&fault.args) {
        if let Some(twin) = latest.insert(operand.as_value(), arg) {
            let same = build.eq(arg, twin);
            findings.add(fault.lemma(build, rules::SeparateArguments, same, TermId::FALSE));
        }
    }
    if build.terms.sort(args[0]) == Sort::Int {
        let ascending: Vec<TermId> = args.windows(2).map(|pair| build.apply(Op::Lt, pair)).collect();
        findings.hints.push(build.and(ascending));
    }
    Ok(())
}
