//! Quantifiers and recursive definitions.
//!
//! A false `forall` gets constants for its variables. A true one gets its regular consequences, and then instances:
//! at the matches of its triggers, at the points where its comparisons change, and where the caller suggests. All
//! of those are valid, so `unsat` is sound. But a candidate that passes here is only a model once the caller has
//! checked every quantifier under it.

mod atoms;
mod constants;
mod filler;
mod generations;
mod guards;
mod index;
mod matching;
mod patterns;
mod points;
mod positions;
mod recursion;
mod regular;
mod rewrite;
mod skolem;
mod triggers;

use std::collections::hash_map::Entry;

use base::{Budget, Map, Set};
use eval::Operand;
use infer::{Candidate, Claim, Findings, Reason, Stage, Theory};
use normal::schedule::{CONSTRUCTION, STEP};
use normal::{Args, Builder, Lemma};
use term::{Op, Sort, TermId, Value};

use self::generations::Generations;
use self::index::Index;
use self::matching::Matcher;
use self::recursion::Recursion;
pub use self::rewrite::Rewriter;
pub use self::skolem::{Skolems, skolemize};
use self::triggers::Trigger;

normal::rules! {
    // Rewrites.
    UnusedVariables SolvedVariable MatchPattern NarrowScope MergeQuantifiers
    // Inferences.
    Skolemize Instantiate UnfoldCall EvaluateCall EveryWindow EveryItem
}

/// The effort that `deepen` can reach.
const DEEPEST: u32 = 5;
/// The instances that triggers may give at first. Each step deeper doubles it.
const FIRST_ALLOWANCE: usize = 1500;
/// The highest generation at first, and what each step deeper adds.
const FIRST_GENERATIONS: u32 = 8;
const FURTHER_GENERATIONS: u32 = 4;
/// The most instances that triggers give in one round.
const INSTANCES_PER_ROUND: usize = 512;
/// Every so many rounds the other theories go first, so that a matching loop does not hide their refutation.
const ROUNDS_PER_BUILD: u32 = 4;

/// Variables, each with a term.
type Bindings = Vec<(TermId, TermId)>;

/// What is known about one quantifier that has been true.
struct Plan {
    triggers: Vec<Trigger>,
    /// The terms of its instances for all variables, in the order of those.
    instances: Vec<Args>,
    has_points: bool,
}

#[derive(Default)]
pub struct Quantifiers {
    plans: Map<TermId, Plan>,
    instances: Set<(TermId, Bindings)>,
    refuted: Set<TermId>,
    generations: Generations,
    recursion: Recursion,
    suggestions: Vec<Bindings>,
    /// For each value in the last candidate, the oldest term that has it.
    representatives: Map<(Sort, Value), TermId>,
    depth: u32,
    rounds: u32,
    /// The instances that triggers have given.
    matched: usize,
    /// Whether the last round passed over a match for the sake of a limit.
    is_limited: bool,
    /// The hint that the last candidate gave rise to, and that of a model which has failed, until it is given.
    filler: Option<TermId>,
    hint: Option<TermId>,
}

impl Theory for Quantifiers {
    fn claim(&self, build: &Builder, term: TermId) -> Option<Claim> {
        matches!(build.terms.op(term), Op::Forall(_) | Op::Recursive).then_some(Claim::Settled)
    }

    fn check(
        &mut self,
        stage: Stage,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        if candidate.facts.binders.is_empty() {
            return Ok(());
        }
        let start = findings.lemmas.len();
        self.rounds += u32::from(stage == Stage::Early);
        if stage == Stage::Early {
            findings.hints.extend(self.hint.take());
            self.open(build, candidate, findings, budget)?;
            self.recursion.unfold(build, candidate, findings, budget)?;
        }
        if stage == if self.rounds.is_multiple_of(ROUNDS_PER_BUILD) { Stage::Verify } else { Stage::Early } {
            self.match_triggers(build, candidate, findings, budget)?;
        }
        // An instance that is plainly true must not keep the later stages from the candidate.
        findings.keep_new_lemmas(start, candidate);
        if stage == Stage::Verify && findings.is_empty() {
            self.describe(build, candidate, findings, budget)?;
        }
        Ok(())
    }
}

impl Quantifiers {
    /// Asks for the instances with these terms, of every quantifier that has one of the variables.
    pub fn suggest(&mut self, suggestions: Vec<Bindings>) {
        (self.suggestions, self.hint) = (suggestions, self.filler.take());
    }

    /// A term that has `value` in the last model, and `sort` for the caller.
    pub fn representative(&self, sort: Sort, value: &Value) -> Option<TermId> {
        self.representatives.get(&(sort, value.clone())).copied()
    }

    /// Allows more instances, and says whether that may lead to any.
    pub fn deepen(&mut self) -> bool {
        let has_more = self.depth < triggers::LAST_LEVEL || self.is_limited && self.depth < DEEPEST;
        self.depth += u32::from(has_more);
        has_more
    }

    /// A number that grows with each instance.
    pub fn progress(&self) -> usize {
        self.instances.len()
    }

    /// Adds what needs no trigger.
    fn open(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        for &(forall, holds) in &candidate.facts.binders {
            budget.charge(2 + self.suggestions.len())?;
            let Some(variables) = build.terms.as_forall(forall).map(|parts| parts.0.to_vec()) else {
                continue;
            };
            if !holds {
                if self.refuted.insert(forall) {
                    let generation = self.generations.of(build, forall);
                    let lemma = self
                        .generations
                        .making(build, generation, |build| skolemize(build, forall, budget))?;
                    findings.add(lemma);
                }
                continue;
            }
            let mut wanted = Vec::new();
            if let Entry::Vacant(plan) = self.plans.entry(forall) {
                let listed = points::all(build, forall);
                let has_points = listed.is_some();
                let mut triggers =
                    if has_points { Vec::new() } else { triggers::choose(build, forall, budget)? };
                let consequences =
                    CONSTRUCTION.run(budget, || regular::consequences(build, forall, budget))?;
                let (lemmas, is_regular) = consequences.unwrap_or_default();
                findings.lemmas.extend(lemmas);
                triggers.iter_mut().for_each(|trigger| trigger.level = trigger.level.max(is_regular.into()));
                plan.insert(Plan { triggers, instances: Vec::new(), has_points });
                wanted.extend(listed.into_iter().flatten());
            }
            if let Some(plan) = self.plans.get_mut(&forall).filter(|plan| self.depth > 0 && !plan.has_points)
            {
                plan.has_points = true;
                wanted.extend(points::critical(build, forall, budget)?);
            }
            let generation = self.generations.of(build, forall) + 1;
            wanted.retain(|_| generation <= self.last_generation());
            let own =
                |suggestion: &Bindings| {
                    Vec::from_iter(variables.iter().filter_map(|&variable| {
                        suggestion.iter().find(|binding| binding.0 == variable).copied()
                    }))
                };
            wanted.extend(self.suggestions.iter().map(own).filter(|bindings| !bindings.is_empty()));
            for bindings in wanted {
                self.instantiate(build, forall, bindings, generation, findings, budget)?;
            }
        }
        Ok(())
    }

    fn last_generation(&self) -> u32 {
        FIRST_GENERATIONS + FURTHER_GENERATIONS * self.depth
    }

    /// Adds the instances at the oldest matches. Numbers that are equal by chance would match a great deal, so
    /// they count as equal only when nothing else matches.
    fn match_triggers(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        let active = |&(forall, holds): &(TermId, bool)| {
            self.plans
                .get(&forall)
                .filter(|plan| holds && !plan.triggers.is_empty())
                .map(|plan| (forall, plan))
        };
        let (active, last) =
            (Vec::from_iter(candidate.facts.binders.iter().filter_map(active)), self.last_generation());
        let room = (FIRST_ALLOWANCE << self.depth).saturating_sub(self.matched).min(INSTANCES_PER_ROUND);
        let triggers = || {
            active.iter().flat_map(|(_, plan)| &plan.triggers).filter(|trigger| trigger.level <= self.depth)
        };
        let (mut found, first) = (Vec::new(), build.terms.count());
        self.is_limited = room == 0;
        for by_value in [false, true] {
            if room == 0 || !found.is_empty() || by_value && self.depth == 0 || triggers().next().is_none() {
                break;
            }
            let positions = positions::find(build, candidate, triggers(), &mut self.generations, budget)?;
            let index = Index::new(build, candidate, by_value, positions, &mut self.generations, budget)?;
            for &(forall, plan) in &active {
                let generation = self.generations.of(build, forall);
                let mut matcher = Matcher::new(build, &index, forall, &plan.instances, last, budget);
                for trigger in plan.triggers.iter().filter(|trigger| trigger.level <= self.depth) {
                    self.is_limited |=
                        STEP.doubled(self.depth).run(budget, || matcher.run(trigger, generation))?.is_none();
                }
                self.is_limited |= matcher.is_limited;
                found.extend(
                    matcher.matches.into_iter().map(|(generation, terms)| (generation, forall, terms)),
                );
            }
        }
        found.sort_by_key(|found| found.0);
        found.truncate(room);
        self.matched += found.len();
        // Matching has made the indices that it shifted. A read at one of them is as young as its instance.
        self.generations.note(build, first, found.last().map_or(1, |found| found.0));
        for (generation, forall, terms) in found {
            let bindings = build.terms.bound_variables(forall).iter().copied().zip(terms).collect();
            self.instantiate(build, forall, bindings, generation, findings, budget)?;
        }
        Ok(())
    }

    /// The variables that `bindings` leave out stay quantified.
    fn instantiate(
        &mut self,
        build: &mut Builder,
        forall: TermId,
        bindings: Bindings,
        generation: u32,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        if !self.instances.insert((forall, bindings.clone())) {
            return Ok(());
        }
        budget.charge(64)?;
        let instance = self
            .generations
            .making(build, generation, |build| rewrite::instance(build, forall, &bindings, budget))?;
        if let Some(plan) = self
            .plans
            .get_mut(&forall)
            .filter(|_| bindings.len() == build.terms.bound_variables(forall).len())
        {
            plan.instances.push(bindings.iter().map(|binding| binding.1).collect());
        }
        findings.add(Lemma::new(rules::Instantiate, [forall], instance));
        Ok(())
    }

    /// Notes what the caller needs to check a model, and to suggest instances against it.
    fn describe(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        let facts = &candidate.facts;
        findings.wanted.extend(build.cache::<Skolems>().constants());
        let plans = facts
            .binders
            .iter()
            .filter(|binder| binder.1)
            .filter_map(|(forall, _)| Some((*forall, self.plans.get(forall)?)));
        let hints = Vec::from_iter(
            plans.filter_map(|(forall, plan)| filler::hint(build, candidate, forall, &plan.instances)),
        );
        self.filler = (!hints.is_empty()).then(|| build.and(hints));
        let mut terms = [&facts.terms[..], &findings.wanted].concat();
        facts.applications.iter().for_each(|&term| terms.extend(build.terms.args(term)));
        terms.retain(|&term| {
            !build.is_constant(term) && !matches!(build.terms.op(term), Op::Witness(..) | Op::Read)
        });
        terms.sort_by_cached_key(|&term| (self.generations.of(build, term), term));
        self.representatives.clear();
        for term in terms {
            budget.charge(8)?;
            let sort = build.declared_sort(term);
            if matches!(sort, Sort::Int | Sort::Real | Sort::String | Sort::BitVec(_) | Sort::Free(_))
                && let Ok(Operand::Value(value)) = candidate.value(build, term, budget)
            {
                self.representatives.entry((sort, value)).or_insert(term);
            }
        }
        Ok(())
    }
}
