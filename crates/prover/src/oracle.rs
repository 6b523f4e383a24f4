//! Asks the solver about the script's own atoms, and makes a trusted step of the fewest that it refutes.

use base::{Budget, Map, Stop};
use checker::Query;
use checker::store::Term;
use solver::{Solver, Verdict};
use term::{Op, Sort, TermId, Terms};

use crate::candidate::Round;
use crate::proof::{Proof, Reason, StepId};

/// The ticks for naming the rule of a whole query and dropping its idle assertions.
const LAST_RESORT: u64 = 20_000_000;
/// A query without some facts gets this many ticks, and four times as many as the query with them took.
const TRIAL: u64 = 20_000;
/// All those queries together get as many ticks as this many of them may take.
const TRIALS: u64 = 30;

/// How the names of the rules start that say little about a refutation.
const ROUTINE: &[&str] = &["Assertion", "Define", "Guess", "Normal", "RangeAsBounds", "SolveEquation"];

/// A formula of the script, and its value.
type Fact = (TermId, bool);

pub struct Oracle<'a> {
    query: &'a Query<'a>,
    /// A copy of the query's terms, to which negations can be added.
    terms: Option<Terms>,
    /// For each kernel literal that is an atom of the script or its negation: that fact.
    origins: Map<Term, Fact>,
}

impl<'a> Oracle<'a> {
    pub fn new(query: &'a Query<'a>) -> Self {
        Self { query, terms: None, origins: Map::default() }
    }

    /// A trusted step against the candidate's facts, if the solver refutes them.
    pub fn refute(&mut self, round: &mut Round) -> Result<Option<StepId>, Stop> {
        if self.origins.is_empty() {
            self.find_origins(round.proof);
        }
        let facts = round.facts.iter().filter_map(|fact| self.origins.get(fact).copied()).collect();
        Ok(self.core(facts, round.budget)?.and_then(|(rule, facts)| trust(round.proof, rule, facts)))
    }

    /// A refutation whose one trusted step is about whole assertions.
    pub fn trust_all(&mut self, proof: &mut Proof, budget: &Budget) -> StepId {
        let all = Vec::from_iter(self.query.formulas.iter().map(|&formula| (formula, true)));
        let core = budget.turn(LAST_RESORT, || self.core(all.clone(), budget)).ok().flatten().flatten();
        let (rule, facts) = core.unwrap_or(("WholeQuery".into(), all));
        let mut chain = Vec::from_iter(
            proof
                .assertions()
                .into_iter()
                .map(|step| (step, proof[step].clause.first().copied().unwrap_or(Term::FALSE))),
        );
        chain.extend(trust(proof, rule, facts).map(|step| (step, Term::FALSE)));
        proof.resolve(&chain).expect("the assertions contradict each other or the clause of their negations")
    }

    fn find_origins(&mut self, proof: &Proof) {
        let terms = self.query.terms;
        for &atom in self.query.subterms.iter().filter(|&&term| terms.sort(term) == Sort::Bool) {
            let is_connective = match terms.op(atom) {
                Op::Eq | Op::Distinct => terms.sort(terms.args(atom)[0]) == Sort::Bool,
                op => matches!(op, Op::Not | Op::And | Op::Or | Op::Ite),
            };
            if let Some(image) = proof.images.known(atom).filter(|_| !is_connective) {
                self.origins.entry(image).or_insert((atom, true));
                self.origins.entry(!image).or_insert((atom, false));
            }
        }
    }

    /// Some facts that contradict each other, with the rule that shows it. Ever smaller runs of facts are left out.
    fn core(&mut self, mut facts: Vec<Fact>, budget: &Budget) -> Result<Option<(String, Vec<Fact>)>, Stop> {
        let start = budget.spent();
        let Some(mut rule) = self.ask(&facts, budget)? else { return Ok(None) };
        let ticks = TRIAL + 4 * (budget.spent() - start);
        let (end, mut run) = (budget.spent() + TRIALS * ticks, facts.len());
        while run > 1 {
            run = run.div_ceil(2);
            let mut at = 0;
            while at < facts.len() && budget.spent() < end {
                let rest = [&facts[..at], &facts[facts.len().min(at + run)..]].concat();
                match budget.turn(ticks, || self.ask(&rest, budget)) {
                    Ok(Some(Some(other))) => (rule, facts) = (other, rest),
                    Ok(_) => at += run,
                    Err(_) => return Ok(Some((rule, facts))),
                }
            }
        }
        Ok(Some((rule, facts)))
    }

    /// If the solver refutes the facts, the most specialised of the rules that it used.
    fn ask(&mut self, facts: &[Fact], budget: &Budget) -> Result<Option<String>, Stop> {
        let (terms, mut solver) =
            (self.terms.get_or_insert_with(|| self.query.terms.clone()), Solver::default());
        for &(formula, value) in facts {
            solver.assert(if value { formula } else { terms.app(Op::Not, &[formula]) });
        }
        budget.charge(1_000)?;
        if !matches!(solver.check(terms, &[], budget), Verdict::Unsat(_)) {
            return budget.charge(0).map(|()| None);
        }
        let used = solver.statistics();
        let is_used = |rule: &String| used.iter().any(|counter| counter.0 == *rule);
        let rules = Vec::from_iter(solver::rule_names().filter(is_used));
        let names = rules.iter().filter_map(|rule| rule.strip_prefix("rule."));
        let rule = names.max_by_key(|name| !ROUTINE.iter().any(|routine| name.starts_with(routine)));
        Ok(Some(rule.unwrap_or("WholeQuery").into()))
    }
}

fn trust(proof: &mut Proof, rule: String, facts: Vec<Fact>) -> Option<StepId> {
    let literal =
        |&(formula, value): &Fact| proof.images.known(formula).map(|it| if value { !it } else { it });
    let literals: Vec<Term> = facts.iter().map(literal).collect::<Option<_>>()?;
    proof.step(literals, Reason::Trusted(rule, facts))
}
