//! The lengths and codes for which a system has a solution, as a DAG of tests.
//!
//! A forward pass lists the frontiers of each stage and the tests that lead between them. A backward pass
//! drops the dead ones and shares the equal ones.

use std::collections::BTreeMap;

use base::{Budget, Int, Map, Stop};

use super::plan::{Frontier, Plan, Stage};
use super::{Condition, Edge, System, Test};
use crate::boolean::Members;
use crate::length_algebra::PROGRESSION_TICKS;
use crate::paths::Layers;
use crate::{CharSet, Languages, LengthSet, Regex};

/// What reading a piece from one start can do.
#[derive(Default)]
struct Outcomes {
    /// The states in which the tracks can end, and for which lengths or codes.
    ends: Vec<(Members, Test)>,
    /// Whether longer words than the bound were left unexplored.
    cut: bool,
}

/// The tests out of one frontier, each with a frontier of the next stage, or `None` for true.
type Branches = Vec<(Test, Option<usize>)>;

/// What a frontier comes to.
#[derive(Clone, Copy)]
enum Verdict {
    False,
    /// A node of the condition, or `None` for true.
    Holds(Option<usize>),
}

impl System {
    /// For which lengths, and codes of character pieces, the system has a solution. Ignores `Piece::length`.
    pub fn condition(&self, store: &mut Languages, budget: &Budget) -> Result<Condition, Stop> {
        self.bounded_condition(store, None, budget)
    }

    /// A cheaper condition that every solution meets, and that is exact where no piece is longer than `bound`.
    pub fn condition_up_to(
        &self,
        store: &mut Languages,
        bound: usize,
        budget: &Budget,
    ) -> Result<Condition, Stop> {
        self.bounded_condition(store, Some(bound), budget)
    }

    fn bounded_condition(
        &self,
        store: &mut Languages,
        bound: Option<usize>,
        budget: &Budget,
    ) -> Result<Condition, Stop> {
        let Some(mut plan) = Plan::new(store, self, false, budget)? else { return Ok(Condition::default()) };
        // The pieces that, when longer than the bound, may end in a state that is never guessed.
        let mut unguessed = Vec::new();
        plan.find_ends(store, budget, |store, occurrence, starts| {
            if self.pieces[occurrence.piece].is_character {
                return Ok(Layers::explore_from(store, starts.to_vec(), Some(1), budget)?
                    .at(&Int::ONE)
                    .to_vec());
            }
            let (states, cut) = store.reachable(starts, bound, budget)?;
            unguessed.extend(cut.then_some(occurrence.piece));
            Ok(states)
        })?;
        let longer = Test::Length(LengthSet::interval(Int::from(bound.unwrap_or(0)) + 1, None));
        let mut explorer =
            Explorer { plan: &plan, system: self, bound, longer: &longer, budget, known: Map::default() };
        let mut frontiers = vec![Frontier::new()];
        let mut levels = Vec::new();
        for stage in &plan.stages {
            levels.push(explorer.take(store, stage, &mut frontiers)?);
        }
        let mut dag = Dag::default();
        let mut verdicts = vec![Verdict::Holds(None); frontiers.len()];
        for (stage, level) in plan.stages.iter().zip(levels).rev() {
            let nodes = level.into_iter().map(|branches| dag.node(stage.piece, branches, &verdicts, budget));
            verdicts = nodes.collect::<Result<_, _>>()?;
        }
        let mut root = match verdicts[0] {
            Verdict::Holds(None) => return Ok(Condition::always()),
            Verdict::Holds(Some(node)) => dag.nodes[node].clone(),
            Verdict::False => Vec::new(),
        };
        unguessed.sort_unstable();
        unguessed.dedup();
        root.extend(unguessed.into_iter().map(|piece| Edge { piece, test: longer.clone(), target: None }));
        Ok(dag.finish(root))
    }
}

struct Explorer<'a> {
    plan: &'a Plan,
    system: &'a System,
    bound: Option<usize>,
    /// The test for a piece that is longer than the bound.
    longer: &'a Test,
    budget: &'a Budget,
    /// By start, and by whether the piece is a character.
    known: Map<(Regex, bool), Outcomes>,
}

impl Explorer<'_> {
    /// The branches of each of `frontiers`, which are replaced by those of the next stage.
    fn take(
        &mut self,
        store: &mut Languages,
        stage: &Stage,
        frontiers: &mut Vec<Frontier>,
    ) -> Result<Vec<Branches>, Stop> {
        let (plan, budget) = (self.plan, self.budget);
        let is_character = self.system.pieces[stage.piece].is_character;
        let mut numbers: Map<Frontier, usize> = Map::default();
        let mut level = Vec::new();
        for frontier in std::mem::take(frontiers) {
            let mut branches = Branches::new();
            let mut guesses = plan.first_guess(stage);
            while let Some(guess) = guesses {
                let key = (plan.start(store, stage, &frontier, &guess, budget)?, is_character);
                if !self.known.contains_key(&key) {
                    let outcomes =
                        if is_character { self.codes(store, key.0)? } else { self.lengths(store, key.0)? };
                    self.known.insert(key, outcomes);
                }
                let outcomes = &self.known[&key];
                branches.extend(outcomes.cut.then(|| (self.longer.clone(), None)));
                for (ends, test) in &outcomes.ends {
                    if let Some(next) = plan.advance(store, stage, &frontier, &guess, ends, budget)? {
                        budget.charge(PROGRESSION_TICKS)?;
                        let number = *numbers.entry(next).or_insert_with_key(|next| {
                            frontiers.push(next.clone());
                            frontiers.len() - 1
                        });
                        branches.push((test.clone(), Some(number)));
                    }
                }
                guesses = plan.next_guess(stage, guess);
            }
            level.push(branches);
        }
        Ok(level)
    }

    fn codes(&self, store: &mut Languages, start: Regex) -> Result<Outcomes, Stop> {
        let edges = store.transitions(start, self.budget)?;
        let accepted = edges.iter().filter(|edge| store.nullable(edge.1));
        let ends = accepted.map(|(set, end)| (store.tracks(*end).into(), Test::Code(set.clone()))).collect();
        Ok(Outcomes { ends, cut: false })
    }

    fn lengths(&self, store: &mut Languages, start: Regex) -> Result<Outcomes, Stop> {
        if store.tracks(start).is_empty() && (self.bound.is_none() || store.facts(start).plain) {
            let lengths = Some(store.lengths(start, self.budget)?).filter(|lengths| !lengths.is_empty());
            return Ok(Outcomes {
                ends: Vec::from_iter(lengths.map(|set| (Members::new(), Test::Length(set)))),
                cut: false,
            });
        }
        let layers = Layers::explore(store, start, self.bound, self.budget)?;
        let mut depths: BTreeMap<&[Regex], Vec<usize>> = BTreeMap::new();
        for (depth, set) in layers.sets.iter().enumerate() {
            self.budget.charge(set.len() * 2)?;
            for &end in set.iter().filter(|&&end| store.nullable(end)) {
                let depths = depths.entry(store.tracks(end)).or_default();
                depths.extend((depths.last() != Some(&depth)).then_some(depth));
            }
        }
        let ends =
            depths.into_iter().map(|(ends, depths)| (ends.into(), Test::Length(layers.lengths(&depths))));
        Ok(Outcomes { ends: ends.collect(), cut: layers.recurs_from.is_none() })
    }
}

/// Hash-consed nodes, in the order that `Condition` promises.
#[derive(Default)]
struct Dag {
    nodes: Vec<Vec<Edge>>,
    numbers: Map<Vec<Edge>, usize>,
}

impl Dag {
    fn node(
        &mut self,
        piece: usize,
        branches: Branches,
        verdicts: &[Verdict],
        budget: &Budget,
    ) -> Result<Verdict, Stop> {
        budget.charge((1 + branches.len()) * PROGRESSION_TICKS)?;
        let mut tests: BTreeMap<Option<usize>, Vec<Test>> = BTreeMap::new();
        for (test, next) in branches {
            if let Verdict::Holds(target) = next.map_or(Verdict::Holds(None), |next| verdicts[next]) {
                tests.entry(target).or_default().push(test);
            }
        }
        let mut edges: Vec<Edge> =
            tests.into_iter().map(|(target, tests)| Edge { piece, test: either(tests), target }).collect();
        // The edge to true comes first, and makes any other that it covers pointless.
        if let Some(sure) = edges.first().filter(|edge| edge.target.is_none()).map(|edge| edge.test.clone()) {
            edges.retain(|edge| {
                edge.target.is_none() || either(vec![sure.clone(), edge.test.clone()]) != sure
            });
        }
        Ok(match &edges[..] {
            [] => Verdict::False,
            [only] if always_passes(&only.test) => Verdict::Holds(only.target),
            _ => Verdict::Holds(Some(*self.numbers.entry(edges).or_insert_with_key(|edges| {
                self.nodes.push(edges.clone());
                self.nodes.len() - 1
            }))),
        })
    }

    /// The condition with the edges `root`, without the nodes that they do not reach.
    fn finish(mut self, root: Vec<Edge>) -> Condition {
        let mut used = vec![false; self.nodes.len()];
        used.push(!root.is_empty());
        self.nodes.push(root);
        for (index, edges) in self.nodes.iter().enumerate().rev() {
            if used[index] {
                edges.iter().filter_map(|edge| edge.target).for_each(|target| used[target] = true);
            }
        }
        let mut numbers = Vec::new();
        let mut nodes = Vec::new();
        for (mut edges, used) in self.nodes.into_iter().zip(used) {
            numbers.push(nodes.len());
            if used {
                edges.iter_mut().for_each(|edge| edge.target = edge.target.map(|target| numbers[target]));
                nodes.push(edges);
            }
        }
        Condition { nodes }
    }
}

/// The disjunction of tests of one kind.
fn either(mut tests: Vec<Test>) -> Test {
    tests.dedup();
    if tests.len() == 1 {
        return tests.remove(0);
    }
    let (mut progressions, mut ranges) = (Vec::new(), Vec::new());
    for test in &tests {
        match test {
            Test::Length(set) => progressions.extend_from_slice(set.progressions()),
            Test::Code(set) => ranges.extend_from_slice(set.ranges()),
        }
    }
    if ranges.is_empty() {
        Test::Length(progressions.into_iter().collect())
    } else {
        Test::Code(CharSet::from_ranges(ranges))
    }
}

fn always_passes(test: &Test) -> bool {
    match test {
        Test::Length(set) => set.is_all(),
        Test::Code(set) => *set == CharSet::all(),
    }
}
