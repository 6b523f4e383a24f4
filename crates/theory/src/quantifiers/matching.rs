//! Matches triggers against the index, up to the equalities of the candidate.
//!
//! Any terms of the right sorts make a valid instance, so a match only has to be likely. A part of a pattern that
//! cannot be taken apart, such as a product, matches anything.

use base::{Budget, Set, Stop};
use normal::{Args, Builder};
use term::{Op, Sort, TermId};

use super::guards::split;
use super::index::{Index, Key, Selection};
use super::triggers::{Trigger, as_position, is_application, shifted_variable};

/// One quantifier gets no more matches than this in a round, so that it leaves room for the others.
const MOST_MATCHES: usize = 256;

#[derive(Clone, Copy)]
enum Goal {
    /// The pattern is to match any application.
    Any(TermId),
    /// The pattern is to match this term, whose parent may vouch for its sort.
    Term { pattern: TermId, ground: TermId, is_sorted: bool },
}

pub struct Matcher<'a> {
    build: &'a mut Builder,
    index: &'a Index<'a>,
    budget: &'a Budget,
    variables: Args,
    bound: Vec<Option<TermId>>,
    goals: Vec<Goal>,
    last_generation: u32,
    /// The instances of earlier rounds, until their keys are in `known`.
    earlier: &'a [Args],
    known: Set<Vec<Key>>,
    /// The generation and the terms of each new instance.
    pub matches: Vec<(u32, Args)>,
    /// Whether a match was passed over for its generation.
    pub is_limited: bool,
}

impl<'a> Matcher<'a> {
    pub fn new(
        build: &'a mut Builder,
        index: &'a Index<'a>,
        forall: TermId,
        earlier: &'a [Args],
        last_generation: u32,
        budget: &'a Budget,
    ) -> Self {
        let variables: Args = build.terms.bound_variables(forall).into();
        Self {
            build,
            index,
            budget,
            variables,
            bound: Vec::new(),
            goals: Vec::new(),
            last_generation,
            earlier,
            known: Set::default(),
            matches: Vec::new(),
            is_limited: false,
        }
    }

    /// `generation` is that of the quantifier.
    pub fn run(&mut self, trigger: &Trigger, generation: u32) -> Result<(), Stop> {
        self.bound = vec![None; self.variables.len()];
        self.goals = trigger.patterns.iter().rev().map(|&pattern| Goal::Any(pattern)).collect();
        self.solve(generation)
    }

    /// Meets all goals in every way, and leaves them as they were.
    fn solve(&mut self, generation: u32) -> Result<(), Stop> {
        self.budget.charge(2)?;
        let Some(goal) = self.goals.pop() else { return self.report(generation + 1) };
        let result = match goal {
            Goal::Any(pattern) => match as_position(self.build, pattern) {
                Some(args) => self.apply(Op::Read, &args, None, generation),
                None => self.apply(self.build.terms.op(pattern), &self.build.args(pattern), None, generation),
            },
            Goal::Term { pattern, ground, is_sorted } => self.unify(pattern, ground, is_sorted, generation),
        };
        self.goals.push(goal);
        result
    }

    fn place(&self, variable: TermId) -> Option<usize> {
        self.variables.iter().position(|&own| own == variable)
    }

    /// The term that a pattern stands for already, if it is closed or a bound variable.
    fn known(&self, pattern: TermId) -> Option<TermId> {
        self.place(pattern)
            .map_or(self.build.terms.is_closed(pattern).then_some(pattern), |place| self.bound[place])
    }

    fn key(&self, term: TermId) -> Key {
        self.index.key(self.build, term)
    }

    fn unify(
        &mut self,
        pattern: TermId,
        ground: TermId,
        is_sorted: bool,
        generation: u32,
    ) -> Result<(), Stop> {
        if self.build.terms.sort(pattern) != self.build.terms.sort(ground) {
            return Ok(());
        } else if let Some(known) = self.known(pattern) {
            return if known == ground || self.key(known) == self.key(ground) {
                self.solve(generation)
            } else {
                Ok(())
            };
        } else if let Some(place) = self.place(pattern) {
            // Every sequence is a string here, but not every string is a sequence of the variable's sort.
            if is_sorted || self.build.declared_sort(pattern) == self.build.declared_sort(ground) {
                self.bound[place] = Some(ground);
                let result = self.solve(generation);
                self.bound[place] = None;
                return result;
            }
            return Ok(());
        } else if is_application(self.build, pattern) {
            return self.apply(
                self.build.terms.op(pattern),
                &self.build.args(pattern),
                Some(ground),
                generation,
            );
        }
        let shift = |variable| Some((variable, split(self.build, &self.build.linear(pattern), variable)?));
        let Some((variable, (sign, offset))) = shifted_variable(self.build, pattern).and_then(shift) else {
            return self.solve(generation);
        };
        let index = self.build.sum(&(self.build.linear(ground) - offset).scaled(&sign));
        self.unify(variable, index, true, generation)
    }

    /// Tries each application of `op` that may match `patterns`, and equals `result` if there is one.
    fn apply(
        &mut self,
        op: Op,
        patterns: &[TermId],
        result: Option<TermId>,
        generation: u32,
    ) -> Result<(), Stop> {
        let index = self.index;
        let by_argument = (0..patterns.len())
            .filter_map(|at| Some(Selection::Argument(at, self.key(self.known(patterns[at])?))));
        let lists = match result {
            Some(result) => index.list(op, Selection::Result(self.key(result))),
            None => by_argument
                .chain([Selection::All])
                .map(|selection| index.list(op, selection))
                .min_by_key(|list| list.len())
                .unwrap_or_default(),
        };
        // A concatenation without parts of its own is in no list.
        let itself = result
            .filter(|&term| op == Op::Concat && lists.is_empty() && self.build.terms.op(term) == op)
            .map(|term| self.build.args(term));
        let listed = lists
            .iter()
            .map(|&at| &index.applications[at as usize])
            .map(|application| (&application.args, application.generation));
        let height = self.goals.len();
        for (args, own) in
            listed.chain(itself.iter().map(|args| (args, 0))).filter(|(args, _)| args.len() == patterns.len())
        {
            self.is_limited |= own >= self.last_generation;
            if own >= self.last_generation || self.matches.len() >= MOST_MATCHES {
                break;
            }
            let is_sorted = matches!(op, Op::Symbol(_) | Op::Item(_) | Op::Unit(_) | Op::Construct(..))
                || matches!(op, Op::Select | Op::Store) && self.has_sorts(patterns[0], args[0]);
            self.goals.extend(patterns.iter().zip(args).rev().map(|(&pattern, &ground)| Goal::Term {
                pattern,
                ground,
                is_sorted,
            }));
            let result = self.solve(generation.max(own));
            self.goals.truncate(height);
            result?;
        }
        Ok(())
    }

    fn has_sorts(&self, pattern: TermId, array: TermId) -> bool {
        matches!(self.build.terms.sort(array), sort @ Sort::Array(_) if sort == self.build.terms.sort(pattern))
    }

    fn report(&mut self, generation: u32) -> Result<(), Stop> {
        let Some(terms) = self.bound.iter().copied().collect::<Option<Args>>() else { return Ok(()) };
        self.budget.charge(4 + 4 * self.earlier.len())?;
        for instance in std::mem::take(&mut self.earlier) {
            self.known.insert(instance.iter().map(|&term| self.key(term)).collect());
        }
        if self.known.insert(terms.iter().map(|&term| self.key(term)).collect()) {
            self.is_limited |= generation > self.last_generation;
            self.matches.extend((generation <= self.last_generation).then_some((generation, terms)));
        }
        Ok(())
    }
}
