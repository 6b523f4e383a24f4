//! The search against enumeration, with a theory, assumptions, obligations and clauses that arrive late.

use base::{Budget, Lit, Stop, Var};
use fastrand::Rng;
use ropewalk_sat::{Outcome, Sat, Theory};

/// A theory made of clauses that the search never sees.
#[derive(Default)]
struct Hidden {
    clauses: Vec<Vec<Lit>>,
    trail: Vec<Lit>,
    levels: Vec<usize>,
    reasons: base::Map<Lit, usize>,
    /// Whether it waits for a conflict instead of implying literals.
    lazy: bool,
}

impl Theory for Hidden {
    fn assign(&mut self, lit: Lit) {
        assert!(!self.trail.contains(&lit) && !self.trail.contains(&!lit));
        self.trail.push(lit);
    }

    fn push_level(&mut self) {
        self.levels.push(self.trail.len());
    }

    fn backtrack(&mut self, level: usize) {
        self.trail.truncate(self.levels[level]);
        self.levels.truncate(level);
    }

    fn propagate(&mut self, implied: &mut Vec<Lit>, budget: &Budget) -> Result<Option<Vec<Lit>>, Stop> {
        for (index, clause) in self.clauses.iter().enumerate() {
            budget.charge(1)?;
            match clause.iter().filter(|&&lit| !self.trail.contains(&!lit)).collect::<Vec<_>>()[..] {
                [] => return Ok(Some(clause.iter().map(|&lit| !lit).collect())),
                [&lit] if !self.lazy && !self.trail.contains(&lit) => {
                    self.reasons.insert(lit, index);
                    implied.push(lit);
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn explain(&mut self, lit: Lit, because: &mut Vec<Lit>) {
        because.extend(
            self.clauses[self.reasons[&lit]].iter().filter(|&&other| other != lit).map(|&other| !other),
        );
    }

    fn phase(&mut self, var: Var) -> Option<bool> {
        var.index().is_multiple_of(3).then_some(true)
    }
}

fn random_lits(rng: &mut Rng, vars: usize, count: usize) -> Vec<Lit> {
    (0..count).map(|_| Lit::new(Var::new(rng.usize(..vars)), rng.bool())).collect()
}

fn fresh(sat: &mut Sat, count: usize) -> Vec<Lit> {
    (0..count).map(|_| Lit::new(sat.new_var(), true)).collect()
}

fn holds(lit: Lit, model: u32) -> bool {
    (model >> lit.var().index() & 1 == 1) == lit.is_positive()
}

fn assert_propagated(sat: &Sat, clause: &[Lit]) {
    let open: base::Set<_> = clause.iter().filter(|&&lit| sat.value(lit).is_none()).collect();
    assert!(open.len() > 1 || clause.iter().any(|&lit| sat.value(lit) == Some(true)));
}

#[test]
fn agrees_with_enumeration() {
    const VARS: usize = 10;
    let (mut justified, mut cores) = (0, 0);
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let (mut sat, mut theory) = (Sat::default(), Hidden { lazy: rng.bool(), ..Hidden::default() });
        // Padding between the assumptions makes backjumps long enough to be cut short.
        let (vars, padding) = (fresh(&mut sat, VARS), fresh(&mut sat, 110));
        let total = rng.bool();
        for lit in &vars {
            sat.mark_theory(lit.var());
            if total {
                sat.always_decide(lit.var());
            }
        }
        let mut models: Vec<u32> = (0..1 << VARS).collect();
        let (mut clauses, mut obligations, mut assumptions) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..50 {
            let length = [1, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4, 5][rng.usize(..12)];
            let clause = random_lits(&mut rng, VARS, length);
            models.retain(|&model| clause.iter().any(|&lit| holds(lit, model)));
            if total && rng.bool() {
                theory.clauses.push(clause);
            } else {
                sat.add_clause(&clause);
                let (guards, options) = clause.split_at(rng.usize(..length));
                let guards: Vec<Lit> = guards.iter().map(|&lit| !lit).collect();
                sat.add_obligation(&guards, options);
                obligations.push((guards, options.to_vec()));
                if !total {
                    sat.add_obligation(&[], &clause);
                }
                clauses.push(clause);
            }
            match rng.usize(..10) {
                0 => assumptions.truncate(rng.usize(..=assumptions.len())),
                1 | 2 => assumptions.extend(random_lits(&mut rng, VARS, 1)),
                3 if seed % 4 == 0 => assumptions.extend(&padding),
                4 => sat.prefer(random_lits(&mut rng, VARS, 1)[0]),
                5 => _ = sat.solve(&mut theory, &assumptions, &Budget::of_ticks(rng.u64(..40))),
                6 => continue,
                _ => {}
            }
            match sat.solve(&mut theory, &assumptions, &Budget::unlimited()).unwrap() {
                Outcome::Paused => unreachable!("this theory never pauses"),
                Outcome::Justified => {
                    justified += 1;
                    assert!(sat.needed().iter().all(|&lit| sat.value(lit) == Some(true)));
                    assert!(assumptions.iter().all(|&lit| sat.is_needed(lit)));
                    for (guards, options) in &obligations {
                        let active = guards.iter().all(|&lit| sat.is_needed(lit));
                        assert!(!active || options.iter().any(|&lit| sat.is_needed(lit)), "seed {seed}");
                    }
                    clauses.iter().for_each(|clause| assert_propagated(&sat, clause));
                    let model = (0..VARS).map(|at| u32::from(sat.value(vars[at]) == Some(true)) << at).sum();
                    assert!(models.contains(&model), "seed {seed}");
                    assert_eq!(
                        theory.trail.len(),
                        vars.iter().filter(|&&lit| sat.value(lit).is_some()).count()
                    );
                }
                Outcome::Unsat(mut core) => {
                    cores += usize::from(!core.is_empty());
                    assert!(core.iter().all(|lit| assumptions.contains(lit)));
                    core.retain(|lit| lit.var().index() < VARS);
                    assert!(
                        !models.iter().any(|&model| core.iter().all(|&lit| holds(lit, model))),
                        "seed {seed}"
                    );
                    assumptions.truncate(assumptions.len() / 2);
                }
            }
        }
    }
    assert!(justified > 10_000 && cores > 1000);
}

fn require(sat: &mut Sat, clause: &[Lit]) {
    sat.add_clause(clause);
    sat.add_obligation(&[], clause);
}

#[test]
fn refutes_the_pigeonhole_formula() {
    let mut sat = Sat::default();
    let pigeons: Vec<Vec<Lit>> = (0..9).map(|_| fresh(&mut sat, 8)).collect();
    for (index, holes) in pigeons.iter().enumerate() {
        require(&mut sat, holes);
        for (&own, &other) in pigeons[..index].iter().flat_map(|others| holes.iter().zip(others)) {
            sat.add_clause(&[!own, !other]);
        }
    }
    assert_eq!(sat.solve(&mut Hidden::default(), &[], &Budget::unlimited()), Ok(Outcome::Unsat(Vec::new())));
    assert!(sat.statistics().iter().any(|&(name, count)| name == "sat.reductions" && count > 0));
}

/// Clauses that a hidden model satisfies arrive between searches, through restarts and reductions.
#[test]
fn never_loses_a_planted_model() {
    const VARS: usize = 200;
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let mut sat = Sat::default();
        let mut theory = Hidden::default();
        fresh(&mut sat, VARS);
        let planted: Vec<bool> = (0..VARS).map(|_| rng.bool()).collect();
        let mut clauses = Vec::new();
        while clauses.len() < 5 * VARS {
            let clause = random_lits(&mut rng, VARS, 3);
            // The opposite model is planted too, so that polarity gives nothing away.
            if (1..3).contains(
                &clause.iter().filter(|lit| planted[lit.var().index()] == lit.is_positive()).count(),
            ) {
                require(&mut sat, &clause);
                clauses.push(clause);
                if clauses.len() % 25 == 0 {
                    assert_eq!(sat.solve(&mut theory, &[], &Budget::unlimited()), Ok(Outcome::Justified));
                    assert!(clauses.iter().all(|clause| clause.iter().any(|&lit| sat.is_needed(lit))));
                }
            }
        }
    }
}

#[test]
fn resuming_costs_only_what_was_added() {
    const STEPS: usize = 50_000;
    let (mut sat, budget) = (Sat::default(), Budget::of_ticks(100 * STEPS as u64));
    let mut theory = Hidden::default();
    let first = fresh(&mut sat, 2);
    require(&mut sat, &first);
    for _ in 0..STEPS {
        let new = fresh(&mut sat, 5);
        require(&mut sat, &new[..2]);
        // A fact, a consequence of the first decision, and a conflict with it.
        require(&mut sat, &[new[2]]);
        require(&mut sat, &[!first[0], new[3]]);
        sat.add_clause(&[!first[0], !new[0], new[4]]);
        sat.add_clause(&[!first[0], !new[0], !new[4]]);
        let extra = fresh(&mut sat, 2);
        require(&mut sat, &extra);
        assert_eq!(sat.solve(&mut theory, &[], &budget), Ok(Outcome::Justified));
        assert_eq!(sat.value(extra[1]), None);
    }
}
