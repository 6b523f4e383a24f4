//! Unfolds the relevant calls of recursive functions.
//!
//! A call that its caller makes only under some condition is one level deeper. The levels are limited, and the limit
//! only grows after the search has tried the hint that no deeper call is made.

use base::{Budget, Map, Set, Stop};
use infer::{Candidate, Findings};
use normal::schedule::SEARCH;
use normal::{Builder, Lemma};
use term::{Op, PostOrder, Sort, TermId};

use super::constants::evaluate;
use super::rules;

/// Beyond these, calls stay free, and the check of the model has the last word.
const DEEPEST: u32 = 256;
const MOST_CALLS: usize = 4096;
/// Calls that are certain to be made are unfolded in the round of their caller, up to this many.
const CALLS_PER_ROUND: usize = 256;

/// A call in the body of another.
#[derive(Clone, Copy)]
struct Call {
    depth: u32,
    /// The condition under which it is made.
    path: TermId,
}

const OUTERMOST: Call = Call { depth: 0, path: TermId::TRUE };

#[derive(Default)]
pub struct Recursion {
    unfolded: Set<TermId>,
    inner: Map<TermId, Call>,
    /// The inner calls, oldest first.
    order: Vec<TermId>,
    limit: u32,
    hints: Set<TermId>,
    values: Map<TermId, TermId>,
    symbolic: Set<Op>,
}

impl Recursion {
    pub fn unfold(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let defined = |&(binder, holds): &(TermId, bool)| {
            build
                .matches(binder, Op::Recursive)
                .filter(|_| holds)
                .map(|[head, _]| (build.terms.op(head), binder))
        };
        let definitions: Map<Op, TermId> = candidate.facts.binders.iter().filter_map(defined).collect();
        let is_open =
            |call: &TermId| definitions.contains_key(&build.terms.op(*call)) && !self.unfolded.contains(call);
        let constants = definitions
            .values()
            .map(|&binder| build.terms.args(binder)[0])
            .filter(|&head| build.terms.args(head).is_empty());
        let mut open =
            Vec::from_iter(candidate.facts.applications.iter().copied().chain(constants).filter(is_open));
        open.sort_unstable_by(|a, b| b.cmp(a));
        let Some(nearest) = open
            .iter()
            .map(|call| self.call(*call).depth)
            .min()
            .filter(|&depth| depth <= DEEPEST && self.unfolded.len() < MOST_CALLS)
        else {
            return Ok(());
        };
        if nearest > self.limit {
            budget.charge(self.order.len())?;
            let deeper = self
                .order
                .iter()
                .filter(|call| self.inner[call].depth > self.limit && !self.unfolded.contains(call));
            let made = build.or(Vec::from_iter(deeper.map(|call| self.inner[call].path)));
            if made != TermId::TRUE && self.hints.insert(made) {
                findings.hints.push(build.not(made));
                return Ok(());
            }
            self.limit = nearest + nearest / 2;
        }
        open.retain(|&call| self.call(call).depth <= self.limit);
        let last = self.unfolded.len() + open.len() + CALLS_PER_ROUND;
        while let Some(call) = open.pop() {
            if !self.unfolded.insert(call) {
                continue;
            }
            let definition = definitions[&build.terms.op(call)];
            let (value, caller) = (self.value(build, call, &definitions, budget)?, self.call(call));
            if let Some(value) = value {
                let premises = Vec::from_iter(
                    candidate
                        .facts
                        .binders
                        .iter()
                        .map(|binder| binder.0)
                        .filter(|&binder| build.terms.op(binder) == Op::Recursive),
                );
                findings.add(Lemma::new(rules::EvaluateCall, premises, build.plain_equation(call, value)));
                continue;
            }
            let body = body_at(build, definition, call, budget)?;
            if build.terms.sort(call) == Sort::Bool {
                let cases = [true, false].map(|holds| {
                    Lemma::new(
                        rules::UnfoldCall,
                        [definition, build.signed(call, holds)],
                        build.signed(body, holds),
                    )
                });
                findings.lemmas.extend(cases);
            } else {
                findings.add(Lemma::new(
                    rules::UnfoldCall,
                    [definition, call],
                    build.plain_equation(call, body),
                ));
            }
            for (inner, condition) in calls(build, body, &build.args(call), &definitions, budget)? {
                let made = Call {
                    depth: caller.depth + u32::from(condition != TermId::TRUE),
                    path: build.and([caller.path, condition]),
                };
                let known = self.inner.get(&inner).copied();
                self.order.extend(known.is_none().then_some(inner));
                self.inner.insert(
                    inner,
                    known.map_or(made, |known| Call {
                        depth: known.depth.min(made.depth),
                        path: build.or([known.path, made.path]),
                    }),
                );
                open.extend(
                    (condition == TermId::TRUE && self.unfolded.len() + open.len() < last).then_some(inner),
                );
            }
        }
        Ok(())
    }

    /// A function that has once not come to a value is only unfolded from then on.
    fn value(
        &mut self,
        build: &mut Builder,
        call: TermId,
        definitions: &Map<Op, TermId>,
        budget: &Budget,
    ) -> Result<Option<TermId>, Stop> {
        let function = build.terms.op(call);
        if self.symbolic.contains(&function)
            || !build.terms.args(call).iter().all(|&arg| build.is_constant(arg))
        {
            return Ok(None);
        }
        let value =
            SEARCH.run(budget, || evaluate(build, call, definitions, &mut self.values, budget))?.flatten();
        self.symbolic.extend(value.is_none().then_some(function));
        Ok(value)
    }

    fn call(&self, term: TermId) -> Call {
        self.inner.get(&term).copied().unwrap_or(OUTERMOST)
    }
}

/// The body of a definition at the arguments of `call`.
pub fn body_at(
    build: &mut Builder,
    definition: TermId,
    call: TermId,
    budget: &Budget,
) -> Result<TermId, Stop> {
    let bindings =
        Vec::from_iter(build.terms.bound_variables(definition).iter().copied().zip(build.args(call)));
    build.substitute(build.terms.args(definition)[1], &bindings, budget)
}

/// The calls that `body` makes, beside those in its own arguments, each with the condition under which it does.
pub fn calls(
    build: &mut Builder,
    body: TermId,
    arguments: &[TermId],
    definitions: &Map<Op, TermId>,
    budget: &Budget,
) -> Result<Vec<(TermId, TermId)>, Stop> {
    let mut has_call: Map<TermId, bool> = arguments.iter().map(|&argument| (argument, false)).collect();
    let (mut walk, mut order) = (PostOrder::new(body), Vec::new());
    let parts =
        |term| if matches!(build.terms.op(term), Op::Forall(_)) { &[] } else { build.terms.args(term) };
    while let Some(term) = walk.next_by(parts, |term| has_call.contains_key(&term)) {
        budget.charge(4)?;
        let found =
            definitions.contains_key(&build.terms.op(term)) || parts(term).iter().any(|arg| has_call[arg]);
        has_call.insert(term, found);
        order.extend(found.then_some(term));
    }
    let (mut conditions, mut calls) = (Map::from_iter([(body, TermId::TRUE)]), Vec::new());
    for term in order.into_iter().rev() {
        let (op, args, own) = (build.terms.op(term), build.args(term), conditions[&term]);
        calls.extend(definitions.contains_key(&op).then_some((term, own)));
        // A connective looks at its calls only if its other parts leave it open.
        let plain = args.iter().filter(|arg| matches!(op, Op::And | Op::Or) && !has_call[arg]);
        let plain = Vec::from_iter(plain.map(|&arg| build.signed(arg, op == Op::And)));
        let undecided = build.and(plain);
        for (at, &arg) in args.iter().enumerate().filter(|(_, arg)| has_call[arg]) {
            let here = if op == Op::Ite && at > 0 { build.signed(args[0], at == 1) } else { undecided };
            let ways = [conditions.get(&arg).copied().unwrap_or(TermId::FALSE), build.and([own, here])];
            conditions.insert(arg, build.or(ways));
        }
    }
    Ok(calls)
}
