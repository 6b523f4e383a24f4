//! The closure against a naive one, while nodes, equalities and levels come and go.

use base::{Budget, Lit, Var};
use fastrand::Rng;
use ropewalk_congruence::{Congruence, Node};

#[derive(Default)]
struct Problem {
    nodes: Vec<Node>,
    values: Vec<Node>,
    applications: Vec<(Node, u32, Vec<Node>)>,
    /// The sides of each variable's equality.
    equalities: Vec<(Node, Node)>,
}

impl Problem {
    /// The class of each node, unless the literals contradict each other.
    fn classes(&self, lits: &[Lit]) -> Option<Vec<usize>> {
        let sides = |sign| {
            lits.iter()
                .filter(move |lit| lit.is_positive() == sign)
                .map(|lit| self.equalities[lit.var().index()])
        };
        let mut classes: Vec<usize> = (0..self.nodes.len()).collect();
        loop {
            let same = |a: Node, b: Node| classes[a.index()] == classes[b.index()];
            let congruent = self.applications.iter().flat_map(|(a, f, xs)| {
                let twins = self
                    .applications
                    .iter()
                    .filter(move |(_, g, ys)| f == g && xs.iter().zip(ys).all(|(&x, &y)| same(x, y)));
                twins.map(|twin| (*a, twin.0))
            });
            let Some((a, b)) = sides(true).chain(congruent).find(|&(a, b)| !same(a, b)) else {
                let clash = self.values.iter().any(|&a| self.values.iter().any(|&b| a != b && same(a, b)));
                return (!clash && !sides(false).any(|(a, b)| same(a, b))).then_some(classes);
            };
            let (from, to) = (classes[a.index()], classes[b.index()]);
            classes.iter_mut().filter(|class| **class == from).for_each(|class| *class = to);
        }
    }

    fn grow(&mut self, closure: &mut Congruence, rng: &mut Rng) {
        let node = match rng.usize(..6) {
            kind @ 0..3 if !self.nodes.is_empty() => {
                let arguments: Vec<Node> =
                    (0..=kind / 2).map(|_| self.nodes[rng.usize(..self.nodes.len().min(6))]).collect();
                let node = closure.application(kind as u32, &arguments);
                self.applications.push((node, kind as u32, arguments));
                node
            }
            3 => {
                self.values.push(closure.value());
                self.values[self.values.len() - 1]
            }
            _ => closure.leaf(),
        };
        self.nodes.push(node);
        for _ in 0..2 {
            let [a, b] = [(); 2].map(|()| self.nodes[rng.usize(..self.nodes.len())]);
            closure.equality(a, b, Var::new(self.equalities.len()));
            self.equalities.push((a, b));
        }
    }
}

#[test]
fn agrees_with_a_naive_closure() {
    let (mut conflicts, mut implications) = (0, 0);
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let (mut closure, mut problem) = (Congruence::default(), Problem::default());
        // Each literal, and whether it was implied.
        let (mut trail, mut levels) = (Vec::<(Lit, bool)>::new(), Vec::new());
        for _ in 0..60 {
            if problem.nodes.len() < 3 || rng.usize(..3) == 0 {
                problem.grow(&mut closure, &mut rng);
            }
            let mut implied = Vec::new();
            _ = closure.propagate(&mut implied, &Budget::of_ticks(rng.u64(..5)));
            let conflict = closure.propagate(&mut implied, &Budget::unlimited()).unwrap();
            let lits: Vec<Lit> = trail.iter().map(|&(lit, _)| lit).collect();
            assert_eq!(conflict.is_none(), problem.classes(&lits).is_some(), "seed {seed}");
            if let Some(conflict) = &conflict {
                conflicts += 1;
                assert!(conflict.iter().all(|lit| lits.contains(lit)) && problem.classes(conflict).is_none());
            } else {
                implied.sort_unstable();
                implied.dedup();
                for lit in implied {
                    closure.assign(lit);
                    trail.push((lit, true));
                }
                assert_eq!(closure.propagate(&mut Vec::new(), &Budget::unlimited()), Ok(None));
                let classes = problem.classes(&lits).unwrap();
                let same = |a: Node, b: Node| classes[a.index()] == classes[b.index()];
                let has_value = |node| problem.values.iter().any(|&value| same(node, value));
                for (index, &(a, b)) in problem.equalities.iter().enumerate() {
                    assert_eq!(closure.root(a) == closure.root(b), same(a, b));
                    let entailed = Lit::new(Var::new(index), same(a, b));
                    assert!(
                        !(same(a, b) || (has_value(a) && has_value(b)))
                            || trail.iter().any(|&(lit, _)| lit == entailed)
                    );
                }
            }
            // An explanation is asked for late, and may use only what came before the literal.
            let place = rng.usize(..=trail.len());
            if let Some(&(lit, true)) = trail.get(place) {
                implications += 1;
                let mut because = Vec::new();
                closure.explain(lit, &mut because);
                assert!(
                    because.iter().all(|cause| trail[..place].iter().any(|(lit, _)| lit == cause)),
                    "seed {seed}"
                );
                because.push(!lit);
                assert_eq!(problem.classes(&because), None, "seed {seed}");
            }
            let lit = Lit::new(Var::new(rng.usize(..problem.equalities.len())), rng.usize(..4) > 0);
            if conflict.is_some() || (!levels.is_empty() && rng.usize(..10) == 0) {
                let level = rng.usize(..levels.len());
                closure.backtrack(level);
                trail.truncate(levels[level]);
                levels.truncate(level);
            } else if trail.iter().all(|(other, _)| other.var() != lit.var()) {
                closure.push_level();
                levels.push(trail.len());
                closure.assign(lit);
                trail.push((lit, false));
            }
        }
    }
    assert!(conflicts > 100 && implications > 1000);
}

#[test]
fn explains_deep_towers() {
    let mut closure = Congruence::default();
    let (mut a, mut b) = (closure.leaf(), closure.leaf());
    let [bottom, top] = [0, 1].map(|index| Lit::new(Var::new(index), true));
    closure.equality(a, b, bottom.var());
    for _ in 0..100_000 {
        (a, b) = (closure.application(0, &[a, a]), closure.application(0, &[b, b]));
    }
    closure.equality(a, b, top.var());
    closure.assign(bottom);
    let (mut implied, mut because) = (Vec::new(), Vec::new());
    assert_eq!(closure.propagate(&mut implied, &Budget::of_ticks(2_000_000)), Ok(None));
    closure.explain(top, &mut because);
    assert_eq!((implied, because), (vec![top], vec![bottom]));
}
