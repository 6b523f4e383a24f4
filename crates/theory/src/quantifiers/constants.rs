//! Evaluates a recursive call on constants, which then takes one lemma however deep it goes.

use base::{Budget, Map, Set, Stop};
use normal::{Builder, Memo, Source};
use term::{Op, TermId};

use super::recursion::{body_at, calls};

/// The value of `root`, unless it depends on an unknown or on itself. `values` keeps those of all calls on the way.
pub fn evaluate(
    build: &mut Builder,
    root: TermId,
    definitions: &Map<Op, TermId>,
    values: &mut Map<TermId, TermId>,
    budget: &Budget,
) -> Result<Option<TermId>, Stop> {
    let (mut open, mut started) = (vec![(root, root)], Set::default());
    while let Some((call, rest)) = open.pop() {
        budget.charge(16)?;
        let rest = build.rewrite(rest, &mut Source::Definitions(values), &mut Memo::default(), budget)?;
        if build.is_constant(rest) {
            values.insert(call, rest);
            continue;
        }
        let inner = calls(build, rest, &[], definitions, budget)?;
        let is_ready = |&(inner, condition): &(TermId, TermId)| {
            condition == TermId::TRUE && build.terms.args(inner).iter().all(|&arg| build.is_constant(arg))
        };
        let Some((next, _)) = inner.into_iter().find(is_ready).filter(|next| started.insert(next.0)) else {
            return Ok(None);
        };
        open.extend([
            (call, rest),
            (next, body_at(build, definitions[&build.terms.op(next)], next, budget)?),
        ]);
    }
    Ok(values.get(&root).copied())
}
