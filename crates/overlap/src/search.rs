//! Several graphs for one problem, which take turns.
//!
//! Side conditions prune a graph and steer it to useful solutions, but they also keep its nodes from
//! repeating: `|x| > 16000` is a different bound after each step. So each graph sees another subset of them.

use base::{Budget, Map, Stop};

use crate::bounded::Bounded;
use crate::graph::Graph;
use crate::integer::to_congruences;
use crate::system::{Step, System, Tables};
use crate::word::{Token, word_of};
use crate::{Case, Constraint, Fact, Problem, Sum, Symbol, Unknown};

/// A constant of more bits than this takes too many steps to count down.
const SMALL_BITS: usize = 4;
/// A length lemma with more cases than this costs arithmetic more than it tells it.
const MOST_CASES: usize = 16;
/// Hints that ignore some facts often mislead, so the other views get this many ticks first.
const HEAD_START: u64 = 10_000;
/// The search for short solutions waits until each graph has had this many ticks. It then gets this many for each of
/// theirs, as its steps are worth more where it is needed at all.
const SHORT_DELAY: u64 = 20_000;
const SHORT_WEIGHT: u64 = 2;

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    /// These facts have no common solution.
    Refuted(Vec<usize>),
    /// The equations have a solution at any lengths that satisfy the case. The other facts may not.
    Hint(Case),
    /// Every solution of these equations has lengths that satisfy one of the cases. A fresh unknown occurs
    /// only as `k` in one equality `lengths = m·k`.
    Lengths(Vec<usize>, Vec<Case>),
    /// There is nothing more to say.
    Exhausted,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    /// Sees every length constraint, so that its solved nodes are worth trying.
    Solve,
    /// Like `Solve`, with every variable a power of one letter. It refutes nothing.
    Guess,
    /// Is of no more use once it has a solved node.
    Refute,
}

/// Which facts a view sees, besides the equations.
type Filter<'a> = dyn Fn(&Fact) -> bool + 'a;

struct View {
    facts: Vec<usize>,
    aim: Aim,
    /// Made on the view's first turn.
    graph: Option<Graph>,
    spent: u64,
    hints: usize,
}

/// The resumable search for one problem.
pub struct Search {
    problem: Problem,
    tables: Tables,
    views: Vec<View>,
    /// The searches for short solutions, which are made when they are first due.
    short: Option<Vec<Bounded>>,
}

impl Search {
    pub fn new(problem: Problem) -> Self {
        let is_small =
            |fact: &Fact| !matches!(fact, Fact::Linear(row) if row.sum.constant.bit_len() > SMALL_BITS);
        let is_linear = |fact: &Fact| matches!(fact, Fact::Linear(_));
        let plan: [(Aim, &Filter); 8] = [
            (Aim::Solve, &|_| true),
            (Aim::Guess, &|_| true),
            (Aim::Solve, &is_linear),
            (Aim::Refute, &|_| false),
            (Aim::Refute, &|fact| is_small(fact) && !matches!(fact, Fact::Distinct(..) | Fact::Absent(..))),
            (Aim::Refute, &|fact| is_small(fact) && !matches!(fact, Fact::Absent(..) | Fact::Member(..))),
            (Aim::Refute, &|fact| matches!(fact, Fact::Member(..))),
            (Aim::Refute, &|fact| matches!(fact, Fact::Distinct(..) | Fact::Absent(..))),
        ];
        let mut views: Vec<View> = Vec::new();
        for (aim, sees) in plan {
            let seen = |&at: &usize| matches!(problem.facts[at], Fact::Equal(..)) || sees(&problem.facts[at]);
            let facts: Vec<_> = (0..problem.facts.len()).filter(seen).collect();
            if aim == Aim::Guess || views.iter().all(|view| view.facts != facts) {
                let spent = if aim == Aim::Solve && !views.is_empty() { HEAD_START } else { 0 };
                views.push(View { facts, aim, graph: None, spent, hints: 0 });
            }
        }
        Self { tables: Tables::new(problem.variables), problem, views, short: None }
    }

    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Gives up the searches that only ever find solutions.
    pub(crate) fn without_guess(mut self) -> Self {
        self.views.retain(|view| view.aim != Aim::Guess);
        self.short = Some(Vec::new());
        self
    }

    /// Searches up to the next answer. When the budget runs out, a later call goes on from there.
    pub fn advance(&mut self, budget: &Budget) -> Result<Answer, Stop> {
        loop {
            for at in 0..self.views.len() {
                if let Some(answer) = self.report(at, budget)? {
                    return Ok(answer);
                }
            }
            // Once the equations have a solution, the other facts are what is hard.
            if self
                .views
                .iter()
                .any(|view| view.graph.as_ref().is_some_and(|graph| !graph.solved().is_empty()))
            {
                self.short = Some(Vec::new());
            }
            self.views.retain(|view| view.is_of_use(&self.problem));
            if let Some(hint) = self.catch_up(budget)? {
                return Ok(Answer::Hint(hint));
            }
            let problem = &self.problem;
            let Some(view) = self.views.iter_mut().min_by_key(|view| view.spent) else {
                return Ok(Answer::Exhausted);
            };
            let before = budget.spent();
            let result = view.grow(problem, &mut self.tables, budget);
            view.spent = view.spent.saturating_add(budget.spent() - before);
            result?;
        }
    }

    /// Gives the searches for short solutions the ticks that are due to them. The first solution ends them.
    fn catch_up(&mut self, budget: &Budget) -> Result<Option<Case>, Stop> {
        let least = self.views.iter().map(|view| view.spent).min().unwrap_or(u64::MAX);
        let Some(due) = least.checked_sub(SHORT_DELAY) else { return Ok(None) };
        let short = self.short.get_or_insert_with(|| {
            [false, true].map(|mirrored| Bounded::new(&self.problem, mirrored)).into()
        });
        while let Some(search) =
            short.iter_mut().filter(|search| !search.is_finished()).min_by_key(|search| search.spent)
            && search.spent / SHORT_WEIGHT < due
        {
            let before = budget.spent();
            let step = search.step(budget);
            search.spent += budget.spent() - before;
            if let Some(lengths) = step? {
                short.clear();
                let fixed = |(variable, len): (u32, usize)| Constraint {
                    sum: Sum::unknown(Unknown::natural(variable)) - len as i64,
                    is_equality: true,
                };
                return Ok(Some(Case { fresh: 0, constraints: lengths.into_iter().map(fixed).collect() }));
            }
        }
        Ok(None)
    }

    /// What view `at` has found and not yet told.
    fn report(&mut self, at: usize, budget: &Budget) -> Result<Option<Answer>, Stop> {
        let view = &mut self.views[at];
        let Some(graph) = &view.graph else { return Ok(None) };
        let case = |&leaf| graph.case(leaf, self.problem.variables, budget);
        if view.aim != Aim::Refute
            && let Some(leaf) = graph.solved().get(view.hints)
        {
            let hint = case(leaf)?;
            view.hints += 1;
            return Ok(Some(Answer::Hint(hint)));
        }
        if !graph.is_finished() || view.aim == Aim::Guess {
            return Ok(None);
        }
        if graph.solved().is_empty() {
            return Ok(Some(Answer::Refuted(view.facts.clone())));
        }
        if !view.may_give_lengths(&self.problem) {
            return Ok(None);
        }
        let weakened = |leaf| to_congruences(case(leaf)?, self.problem.variables, budget);
        let cases = graph.solved().iter().map(weakened).collect::<Result<_, _>>()?;
        Ok(Some(Answer::Lengths(self.views.remove(at).facts, cases)))
    }
}

impl View {
    fn may_give_lengths(&self, problem: &Problem) -> bool {
        let is_listable = |graph: &Graph| {
            graph.solved().len() <= MOST_CASES && graph.solved().iter().all(|&leaf| graph.has_one_path(leaf))
        };
        self.facts.iter().all(|&at| matches!(problem.facts[at], Fact::Equal(..)))
            && self.graph.as_ref().is_none_or(is_listable)
    }

    fn is_of_use(&self, problem: &Problem) -> bool {
        let Some(graph) = &self.graph else { return true };
        let has_purpose =
            self.aim != Aim::Refute || graph.solved().is_empty() || self.may_give_lengths(problem);
        has_purpose && !graph.is_finished() && !graph.is_too_large()
    }

    fn grow(&mut self, problem: &Problem, tables: &mut Tables, budget: &Budget) -> Result<(), Stop> {
        let graph = match &mut self.graph {
            Some(graph) => graph,
            None => self.graph.insert(self.start(problem, tables, budget)?),
        };
        graph.grow(tables, budget)
    }

    fn start(&self, problem: &Problem, tables: &mut Tables, budget: &Budget) -> Result<Graph, Stop> {
        let (mut system, mut log) = (System::default(), Vec::new());
        for &at in &self.facts {
            match &problem.facts[at] {
                Fact::Equal(left, right) => system.equations.push([word_of(left), word_of(right)]),
                Fact::Distinct(left, right) => system.disequations.push([word_of(left), word_of(right)]),
                Fact::Absent(text, pattern) => system.absences.push([word_of(text), word_of(pattern)]),
                Fact::Member(word, automaton) => {
                    system.memberships.push(tables.automata.membership(word_of(word), automaton))
                }
                Fact::Linear(constraint) => system.constraints.push(constraint.clone()),
            }
        }
        budget.charge(2 * system.weight())?;
        if self.aim == Aim::Guess {
            let root = tables.roots.primitive(&[commonest_letter(problem)]);
            let tokens = system.equations.iter().flatten().flatten();
            let mut variables: Vec<_> = tokens.filter_map(|token| token.unknown()).collect();
            variables.sort_unstable();
            variables.dedup();
            for variable in variables {
                let step = Step::Assign(variable, vec![Token::Power(root, tables.fresh())]);
                system.apply(step, &mut log, &tables.roots, budget)?;
            }
        }
        Ok(Graph::new(system, log))
    }
}

fn commonest_letter(problem: &Problem) -> u32 {
    let mut counts: Map<u32, usize> = Map::default();
    for fact in &problem.facts {
        let Fact::Equal(left, right) = fact else { continue };
        for symbol in left.iter().chain(right) {
            if let Symbol::Char(c) = symbol {
                *counts.entry(*c).or_default() += 1;
            }
        }
    }
    counts.into_iter().max_by_key(|&(c, count)| (count, c)).map_or(0, |(c, _)| c)
}
