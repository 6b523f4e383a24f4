//! A `distinct` with too many arguments to spell out its pairs.

use base::{Budget, Int, Map};
use eval::{Error, Operand};
use term::{Op, Sort, TermId, Value};

use super::{Fault, free};
use crate::rewrite::Rewriter;
use crate::rule::Rule;
use crate::search::Findings;

/// A true `distinct` separates the arguments that the candidate makes equal. A false one needs all its pairs.
pub fn separate(
    rw: &mut Rewriter,
    fault: &Fault,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Error> {
    let args = rw.args(fault.term);
    if matches!(fault.right, Operand::Value(Value::Bool(true))) {
        let mut pairs = Vec::new();
        for (index, &a) in args.iter().enumerate() {
            budget.charge(16 * index)?;
            pairs.extend(args[..index].iter().map(|&b| rw.eq(a, b)));
        }
        let some_pair = rw.or(pairs);
        findings.add(fault.lemma(rw, Rule::SeparateArguments, TermId::TRUE, some_pair));
        return Ok(());
    }
    let mut latest = Map::<Int, TermId>::default();
    for (&arg, operand) in args.iter().zip(&fault.args) {
        let key = if let Operand::Value(value) = operand { free::key(value) } else { Int::ZERO };
        if let Some(twin) = latest.insert(key, arg) {
            let same = rw.eq(arg, twin);
            findings.add(fault.lemma(rw, Rule::SeparateArguments, same, TermId::FALSE));
        }
    }
    if rw.terms.sort(args[0]) == Sort::Int {
        let ascending: Vec<TermId> = args.windows(2).map(|pair| rw.apply(Op::Lt, pair)).collect();
        findings.hints.push(rw.and(ascending));
    }
    Ok(())
}
