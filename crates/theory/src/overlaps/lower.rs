//! A candidate's facts as word equations with side conditions.
//!
//! Invariant: wherever the premises of some facts hold, those facts have a solution in which each variable
//! is as long as `lengths` says. A window `w` of `s` becomes `s = before·w·after`, and a read likewise.
//!
//! Of the negative and numeric facts only those of the query and its definitions are taken. The rest were
//! learned from single alignments, and would make each round a new problem.

use std::sync::Arc;

use base::{Budget, Int, MAX_CHAR, Map, Set, Stop};
use infer::Candidate;
use lang::Regex;
use normal::{Builder, Linear};
use overlap::{Automaton, Constraint, Edge, Fact, Problem, Sum, Symbol, Unknown};
use term::{Op, TermId};

#[derive(Default)]
pub struct Lowered {
    pub problem: Problem,
    /// By fact.
    pub premises: Vec<Vec<TermId>>,
    /// By variable.
    pub lengths: Vec<Linear>,
}

impl Lowered {
    /// `None` if there is no equation to work on, or if the equations as written `must_overlap` and do not.
    pub fn new(
        build: &mut Builder,
        candidate: &Candidate,
        must_overlap: bool,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let mut lowering = Lowering {
            build,
            candidate,
            budget,
            out: Self::default(),
            variables: Map::default(),
            integers: Map::default(),
            linked: Set::default(),
            unlinked: Vec::new(),
        };
        lowering.equations()?;
        // `p·u = v` reaches the search as "`u` is a window of `v`", and still counts as written.
        lowering.link(|build, base| build.terms.op(base) == Op::Concat)?;
        if must_overlap && overlap::overlapping(&lowering.out.problem, budget)?.is_empty() {
            return Ok(None);
        }
        lowering.side_conditions()?;
        lowering.arithmetic()?;
        lowering.link(|_, _| true)?;
        let lowered = lowering.out;
        Ok(lowered.problem.facts.iter().any(|fact| matches!(fact, Fact::Equal(..))).then_some(lowered))
    }

    pub fn premises_of(&self, facts: &[usize]) -> Vec<TermId> {
        sorted(facts.iter().flat_map(|&fact| &self.premises[fact]).copied().collect())
    }
}

/// Equal sets of facts must give equal problems, in whatever order the search came to need them.
fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

struct Lowering<'a> {
    build: &'a mut Builder,
    candidate: &'a Candidate<'a>,
    budget: &'a Budget,
    out: Lowered,
    /// The strings, and the reads, that are variables.
    variables: Map<TermId, u32>,
    integers: Map<TermId, Unknown>,
    /// The windows and reads that words mention, and those of them that are yet to be tied to their bases.
    linked: Set<TermId>,
    unlinked: Vec<TermId>,
}

impl Lowering<'_> {
    fn add(&mut self, fact: Fact, premises: impl Into<Vec<TermId>>) {
        self.out.problem.facts.push(fact);
        self.out.premises.push(premises.into());
    }

    fn fresh(&mut self, length: Linear) -> u32 {
        self.out.lengths.push(length);
        self.out.problem.variables += 1;
        self.out.problem.variables - 1
    }

    fn variable(&mut self, term: TermId) -> u32 {
        if let Some(&known) = self.variables.get(&term) {
            return known;
        }
        let length =
            if self.build.terms.op(term) == Op::Read { Linear::constant(1) } else { self.build.length(term) };
        let variable = self.fresh(length);
        self.variables.insert(term, variable);
        variable
    }

    fn word(&mut self, term: TermId) -> Result<Vec<Symbol>, Stop> {
        let (mut word, mut pending) = (Vec::new(), vec![term]);
        while let Some(term) = pending.pop() {
            let text = self.build.terms.as_word(term);
            self.budget.charge(2 + text.map_or(0, |text| text.len() / 4))?;
            match (text, self.build.terms.op(term)) {
                (Some(text), _) => word.extend(text.iter().map(|&c| Symbol::Char(c))),
                (_, Op::Concat) => pending.extend(self.build.terms.args(term).iter().rev()),
                (_, op) => {
                    word.push(Symbol::Var(self.variable(term)));
                    if matches!(op, Op::Substr | Op::Read) && self.linked.insert(term) {
                        self.unlinked.push(term);
                    }
                }
            }
        }
        Ok(word)
    }

    fn sides(&mut self, atom: TermId) -> Result<[Vec<Symbol>; 2], Stop> {
        let args = self.build.args(atom);
        Ok([self.word(args[0])?, self.word(args[1])?])
    }

    fn equations(&mut self) -> Result<(), Stop> {
        for atom in sorted(self.candidate.facts.equations.clone()) {
            let [left, right] = self.sides(atom)?;
            self.add(Fact::Equal(left, right), [atom]);
        }
        Ok(())
    }

    /// Ties each window and read that starts within its base to the base, if that `is_wanted`.
    fn link(&mut self, is_wanted: impl Fn(&Builder, TermId) -> bool) -> Result<(), Stop> {
        let mut unwanted = Vec::new();
        while let Some(part) = self.unlinked.pop() {
            let (args, variable) = (self.build.args(part), self.variable(part));
            if !is_wanted(self.build, args[0]) {
                unwanted.push(part);
                continue;
            }
            self.budget.charge(64)?;
            let start = self.build.linear(args[1]);
            let room = self.build.length(args[0]) - &start;
            let rest = &room - &self.out.lengths[variable as usize];
            // A window is clamped to its base, and a read is not.
            let conditions =
                [start.clone(), if self.build.terms.op(part) == Op::Read { rest.clone() } else { room }];
            if conditions.iter().any(|form| self.candidate.form(form).is_negative()) {
                continue;
            }
            let mut premises = conditions.map(|form| self.build.non_negative(form)).to_vec();
            premises.retain(|&premise| premise != TermId::TRUE);
            let before = (!start.is_zero()).then(|| self.fresh(start.clone()));
            let pieces = before.into_iter().chain([variable, self.fresh(rest)]).map(Symbol::Var).collect();
            let base = self.word(args[0])?;
            self.add(Fact::Equal(base, pieces), premises.clone());
            if let Some(before) = before {
                self.require_length(before, premises);
            }
            if self.build.terms.op(part) == Op::Read {
                self.require_length(variable, Vec::new());
            }
        }
        self.unlinked = unwanted;
        Ok(())
    }

    fn require_length(&mut self, variable: u32, premises: Vec<TermId>) {
        let mut gap = self.sum(&self.out.lengths[variable as usize].clone());
        gap.add_term(Unknown::natural(variable), Int::small(-1));
        self.add(Fact::Linear(Constraint::zero(gap)), premises);
    }

    fn side_conditions(&mut self) -> Result<(), Stop> {
        let facts = &self.candidate.facts;
        for atom in sorted([&facts.disequations[..], &facts.absences].concat()) {
            if !self.candidate.is_original(atom) {
                continue;
            }
            let ([a, b], premise) = (self.sides(atom)?, self.build.not(atom));
            if self.build.terms.op(atom) == Op::Eq {
                self.add(Fact::Distinct(a, b), [premise]);
            } else if !self.membership(atom, false)? {
                self.add(Fact::Absent(a, b), [premise]);
            }
        }
        for (atom, holds) in sorted(facts.memberships.clone()) {
            self.membership(atom, holds)?;
        }
        Ok(())
    }

    /// Adds `atom` as a membership, if it is one and its automaton is small.
    fn membership(&mut self, atom: TermId, holds: bool) -> Result<bool, Stop> {
        let Some((subject, language)) = self.build.as_membership(atom) else { return Ok(false) };
        let language = if holds { language } else { self.build.languages().complement(language) };
        let Some(automaton) = automaton(self.build, language, self.budget)? else { return Ok(false) };
        let (word, premise) = (self.word(subject)?, self.build.signed(atom, holds));
        let has_marker = word.iter().any(|symbol| matches!(symbol, Symbol::Char(c) if *c > MAX_CHAR));
        if !has_marker {
            self.add(Fact::Member(word, Arc::new(automaton)), [premise]);
        }
        Ok(!has_marker)
    }

    fn arithmetic(&mut self) -> Result<(), Stop> {
        let inequalities = self.candidate.assignment.original_inequalities();
        let all: Set<&Linear> = inequalities.iter().collect();

        for form in &inequalities {
            self.budget.charge(16 + 4 * form.summands.len())?;
            let opposite = -form;
            let is_equality = all.contains(&opposite);
            if is_equality && form.summands[0].1.is_negative() {
                continue;
            }
            let bounds = [form.clone()].into_iter().chain(is_equality.then_some(opposite));
            let premises: Vec<_> = bounds.map(|form| self.build.non_negative(form)).collect();
            if !form.summands.iter().all(|summand| self.build.terms.op(summand.0) == Op::Read) {
                let sum = self.sum(form);
                self.add(Fact::Linear(Constraint { is_equality, sum }), premises);
                continue;
            }
            if let Some(fact) = self.characters(form, is_equality)? {
                self.add(fact, premises);
            }
        }
        Ok(())
    }

    /// What a comparison of one read with a code, or of two reads, says about their characters.
    fn characters(&mut self, form: &Linear, is_equality: bool) -> Result<Option<Fact>, Stop> {
        Ok(match &form.summands[..] {
            [(read, factor)] if factor.abs() == 1 => {
                let Some(code) = (-&form.constant * factor).to_u32().filter(|&code| code <= MAX_CHAR) else {
                    return Ok(None);
                };
                let (first, last) = if factor.is_negative() { (0, code) } else { (code, MAX_CHAR) };
                let range =
                    Automaton { initial: 1, accepting: 2, edges: vec![Edge { from: 0, first, last, to: 1 }] };
                let word = self.word(*read)?;
                Some(if is_equality {
                    Fact::Equal(word, vec![Symbol::Char(code)])
                } else {
                    Fact::Member(word, Arc::new(range))
                })
            }
            [(a, factor), (b, opposite)] if (factor + opposite).is_zero() => {
                if is_equality && form.constant.is_zero() {
                    Some(Fact::Equal(self.word(*a)?, self.word(*b)?))
                } else if is_equality || form.constant.is_negative() {
                    Some(Fact::Distinct(self.word(*a)?, self.word(*b)?))
                } else {
                    None
                }
            }
            _ => None,
        })
    }

    fn sum(&mut self, form: &Linear) -> Sum {
        let mut sum = Sum::constant(form.constant.clone());
        for (atom, factor) in &form.summands {
            sum.add_term(self.unknown(*atom), factor.clone());
        }
        sum
    }

    fn unknown(&mut self, atom: TermId) -> Unknown {
        if let Some(&known) = self.integers.get(&atom) {
            return known;
        }
        let string = self.build.matches(atom, Op::Len).filter(|&[s]| self.build.terms.op(s) != Op::Concat);
        let unknown = match string {
            Some([s]) => Unknown::natural(self.variable(s)),
            None => Unknown::signed(self.integers.len() as u32),
        };
        self.integers.insert(atom, unknown);
        let range = self.build.range(&self.build.linear(atom));
        let low = range.low.filter(|low| unknown.is_signed() || low.is_positive());
        for (bound, sign) in [(low, 1), (range.high, -1)] {
            let Some(bound) = bound else { continue };
            let mut sum = Sum::constant(bound * -sign);
            sum.add_term(unknown, sign.into());
            self.add(Fact::Linear(Constraint::at_least_zero(sum)), []);
        }
        unknown
    }
}

/// The automaton of the partial derivatives of `language`, unless it has too many states.
fn automaton(build: &mut Builder, language: Regex, budget: &Budget) -> Result<Option<Automaton>, Stop> {
    let mut automaton = Automaton { initial: 1, accepting: 0, edges: Vec::new() };
    let (mut states, mut from) = (vec![language], 0);
    while let Some(&state) = states.get(usize::from(from)) {
        automaton.accepting |= u64::from(build.languages().nullable(state)) << from;
        for (set, target) in build.languages().transitions(state, budget)?.iter() {
            budget.charge(2 + set.ranges().len())?;
            let to = states.iter().position(|known| known == target).unwrap_or(states.len());
            if to == Automaton::MOST_STATES {
                return Ok(None);
            } else if to == states.len() {
                states.push(*target);
            }
            automaton.edges.extend(set.ranges().iter().map(|&(first, last)| Edge {
                from,
                first,
                last,
                to: to as u8,
            }));
        }
        from += 1;
    }
    Ok(Some(automaton))
}
