//! Sequences of commands on one solver, each answer of which is compared with a new solver's.
//!
//! The commands depend only on the seed, so a failure is shrunk by replaying it with some left out.

use base::Set;
use solver::{Solver, Verdict};
use term::{Mark, SymbolId, TermId, Terms};

use crate::generate::{Generator, Scope};
use crate::judge::guarded;
use crate::problem::{holds, random_options};
use crate::{Judge, Outcome, Profile, script};

const COMMANDS: usize = 24;
/// Enough for the solver to begin repairing its last model.
const LONG_COMMANDS: usize = 160;

pub struct Session {
    profile: &'static Profile,
    seed: u64,
    /// A long session grows a path of assertions that stays satisfiable, over ever new constants.
    is_long: bool,
    /// The assertions and checks that are left out, by their place in the sequence.
    skipped: Set<usize>,
    /// The commands of the last run.
    pub script: String,
    /// How many of its checks were answered by a repair.
    pub repairs: u64,
}

/// What a `pop` returns to.
struct Level {
    mark: Mark,
    scope: Scope,
    assertions: usize,
}

impl Session {
    pub fn new(profile: &'static Profile, seed: u64) -> Self {
        Self { profile, seed, is_long: false, skipped: Set::default(), script: String::new(), repairs: 0 }
    }

    pub fn long(profile: &'static Profile, seed: u64) -> Self {
        Self { is_long: true, ..Self::new(profile, seed) }
    }

    fn commands(&self) -> usize {
        if self.is_long { LONG_COMMANDS } else { COMMANDS }
    }

    /// The first failure, or else the outcome of the last check.
    pub fn run(&mut self, judge: &Judge) -> Outcome {
        guarded(|| self.replay(judge))
    }

    /// Leaves out every command that the `failure` does not need.
    pub fn shrink(&mut self, judge: &Judge, failure: &Outcome) {
        for command in (0..self.commands()).rev() {
            self.skipped.insert(command);
            if self.run(judge) != *failure {
                self.skipped.remove(&command);
            }
        }
        self.run(judge);
    }

    fn replay(&mut self, judge: &Judge) -> Outcome {
        let (mut generator, mut solver) = (Generator::new(self.profile, self.seed), Solver::default());
        solver.options = random_options(&mut generator.values.rng);
        let sorts = generator.sorts.iter().copied().chain([generator.sort('U')]);
        self.script = script::switches(&solver.options) + &script::sort_declarations(sorts);
        let (mut levels, mut assertions, mut outcome) = (Vec::new(), Vec::new(), Outcome::Sat);
        let odds = if self.is_long { &Command::LONG_ODDS[..] } else { &Command::ODDS };
        for command in 0..self.commands() {
            if self.is_long && generator.values.one_in(4) {
                let Scope { variables, compounds, .. } = &mut generator.scope;
                variables.drain(..variables.len().div_ceil(2));
                compounds.clear();
            }
            let (mark, known) = (generator.terms.mark(), generator.scope.definitions.len());
            let kind =
                if command + 1 == self.commands() { Command::Check } else { generator.values.pick(odds) };
            let count = match kind {
                Command::Push | Command::Pop => 0,
                Command::Assert => 1,
                Command::Check => generator.values.pick(&[0, 0, 1, 2, 4]),
            };
            let formula = |_| {
                if !self.is_long {
                    return generator.near_truth();
                }
                let truth = generator.truth();
                let is_denied = matches!(kind, Command::Check) && generator.values.one_in(2);
                if is_denied { generator.negation(truth) } else { truth }
            };
            let formulas: Vec<TermId> = (0..count).map(formula).collect();
            let (terms, defined) = (&mut generator.terms, &generator.scope.definitions[known..]);
            let declared = (mark.symbols..terms.mark().symbols).map(SymbolId::new);
            let declared = declared.filter(|symbol| !generator.hidden.definitions.contains_key(symbol));
            self.script.extend(declared.map(|symbol| script::declaration(terms, symbol)));
            for &definition in defined {
                self.script += &script::command(terms, definition);
                solver.assert(definition);
                assertions.push(definition);
            }
            match kind {
                Command::Push => {
                    self.script += "(push 1)\n";
                    levels.push(Level { mark, scope: generator.scope.clone(), assertions: assertions.len() });
                    solver.push();
                }
                Command::Pop => {
                    let Some(level) = levels.pop() else { continue };
                    self.script += "(pop 1)\n";
                    solver.pop();
                    assertions.truncate(level.assertions);
                    generator.scope = level.scope;
                    if !generator.values.one_in(4) {
                        terms.truncate(level.mark);
                        solver.forget(level.mark);
                    }
                }
                _ if self.skipped.contains(&command) => {}
                Command::Assert => {
                    self.script += &format!("(assert {})\n", script::list(terms, &formulas));
                    solver.assert(formulas[0]);
                    assertions.extend(formulas);
                }
                Command::Check => {
                    self.script += &format!("(check-sat-assuming ({}))\n", script::list(terms, &formulas));
                    outcome = check(judge, &mut solver, terms, &assertions, &formulas);
                    if outcome == Outcome::Unsat
                        && holds(terms, &generator.hidden, &[&assertions[..], &formulas].concat())
                    {
                        outcome = Outcome::WrongUnsat;
                    }
                    if outcome.is_failure() {
                        break;
                    }
                }
            }
        }
        self.repairs =
            solver.statistics().iter().find(|count| count.0 == "repairs").map_or(0, |count| count.1);
        outcome
    }
}

#[derive(Clone, Copy)]
enum Command {
    Push,
    Pop,
    Assert,
    Check,
}

impl Command {
    const ODDS: [Self; 7] =
        [Self::Push, Self::Push, Self::Pop, Self::Pop, Self::Assert, Self::Check, Self::Check];
    const LONG_ODDS: [Self; 9] = [
        Self::Push,
        Self::Push,
        Self::Pop,
        Self::Assert,
        Self::Assert,
        Self::Assert,
        Self::Assert,
        Self::Check,
        Self::Check,
    ];
}

fn check(
    judge: &Judge,
    solver: &mut Solver,
    terms: &Terms,
    assertions: &[TermId],
    assumptions: &[TermId],
) -> Outcome {
    let verdict = solver.check(terms, assumptions, &judge.budget());
    let afresh = |assumed: &[TermId]| {
        let formulas = [assertions, assumed].concat();
        Outcome::of(&judge.solve(terms, &formulas, &solver.options), terms, &formulas)
    };
    match (Outcome::of(&verdict, terms, &[assertions, assumptions].concat()), afresh(assumptions), verdict) {
        (Outcome::Sat, Outcome::Unsat, _) | (Outcome::Unsat, Outcome::Sat, _) => Outcome::WrongUnsat,
        (_, _, Verdict::Unsat(core))
            if core.iter().any(|member| !assumptions.contains(member)) || afresh(&core) == Outcome::Sat =>
        {
            Outcome::BadCore
        }
        (outcome, ..) => outcome,
    }
}
