//! Looks for short solutions of equations in which variables occur so often that the Nielsen graph only grows.
//!
//! The equations are read from the front, and the two characters at each position are unified. Where the reading
//! comes to the end of what is known of a variable, that either ends or gets one more character. So a clash rules
//! out all longer values at once, where an encoding into SAT would have to learn that for each alignment. Once
//! variables have ended, the equations are read from the back as well. The bound on the lengths grows in steps.

use base::{Budget, Map, Stop};

use crate::{Fact, Problem, Symbol};

/// No variable gets longer.
const LONGEST: usize = 64;

/// A place in a side: the symbols that are passed, and the characters of the next.
type Place = (usize, usize);

/// What a decision restores.
#[derive(Clone)]
struct State {
    /// For each variable, the number of its characters so far, and whether it ends there.
    lengths: Vec<(usize, bool)>,
    /// For each equation, how far its sides are read from the front and from the back.
    places: Vec<[[Place; 2]; 2]>,
    /// The length of the trail.
    unions: usize,
}

/// `Σ factor·|x| + constant = 0`
struct Balance {
    factors: Vec<(usize, i64)>,
    constant: i64,
}

enum Next {
    Cell(usize),
    /// More has to be known of this variable.
    Unknown(usize),
    End,
}

pub(crate) struct Bounded {
    /// A symbol is a variable, or after those a letter. The cells of symbol `s` are `s·LONGEST` and the following.
    equations: Vec<[Vec<usize>; 2]>,
    /// The caller's number of each variable.
    variables: Vec<u32>,
    balances: Vec<Balance>,
    /// A union-find forest of the cells, in which a letter is always a root.
    parents: Vec<u32>,
    trail: Vec<usize>,
    /// The states that are still to be explored.
    open: Vec<State>,
    bound: usize,
    pub spent: u64,
}

impl Bounded {
    /// With `mirrored`, every word is turned around, which leaves the lengths of the solutions as they are.
    pub fn new(problem: &Problem, mirrored: bool) -> Self {
        let sides = Vec::from_iter(problem.facts.iter().filter_map(|fact| match fact {
            Fact::Equal(left, right) => Some([left, right]),
            _ => None,
        }));
        let (mut numbers, mut variables) = (Map::default(), Vec::new());
        for &symbol in sides.iter().flatten().copied().flatten() {
            if let (Symbol::Var(variable), false) = (symbol, numbers.contains_key(&symbol)) {
                numbers.insert(symbol, variables.len());
                variables.push(variable);
            }
        }
        let mut word = |side: &Vec<Symbol>| {
            let mut word = Vec::from_iter(side.iter().map(|&symbol| {
                let next = numbers.len();
                *numbers.entry(symbol).or_insert(next)
            }));
            if mirrored {
                word.reverse();
            }
            word
        };
        let equations = Vec::from_iter(sides.iter().map(|sides| sides.map(&mut word)));
        let balances = equations.iter().map(|sides| Balance::new(sides, variables.len())).collect();
        let parents = (0..(numbers.len() * LONGEST) as u32).collect();
        Self {
            equations,
            variables,
            balances,
            parents,
            trail: Vec::new(),
            open: Vec::new(),
            bound: 0,
            spent: 0,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.open.is_empty() && self.bound == LONGEST
    }

    /// Explores one state. If that is a solution, returns the length of each variable.
    pub fn step(&mut self, budget: &Budget) -> Result<Option<Vec<(u32, usize)>>, Stop> {
        budget.charge(4 + self.variables.len() / 4 + self.equations.len())?;
        let mut state = self.open.pop().unwrap_or_else(|| {
            self.bound = LONGEST.min(self.bound + 1 + self.bound / 4);
            let places = vec![Default::default(); self.equations.len()];
            State { lengths: vec![(0, false); self.variables.len()], places, unions: 0 }
        });
        self.trail.drain(state.unions..).for_each(|cell| self.parents[cell] = cell as u32);
        let mut work = 0;
        let outcome = self.read(&mut state, &mut work);
        state.unions = self.trail.len();
        match outcome {
            Some(Some(variable)) => {
                if state.lengths[variable].0 < self.bound {
                    self.open.push_mut(state.clone()).lengths[variable].0 += 1;
                }
                self.open.push_mut(state).lengths[variable].1 = true;
            }
            Some(None) => {
                return Ok(Some(
                    self.variables.iter().zip(state.lengths).map(|(&name, (len, _))| (name, len)).collect(),
                ));
            }
            None => {}
        }
        budget.charge(work / 3).map(|()| None)
    }

    /// Reads all equations as far as possible. `None` at a conflict, and otherwise a variable that holds one up.
    fn read(&mut self, state: &mut State, work: &mut usize) -> Option<Option<usize>> {
        if !self.balances.iter().all(|balance| balance.may_hold(&state.lengths, self.bound)) {
            return None;
        }
        let mut wanted = None;
        for (index, places) in state.places.iter_mut().enumerate() {
            for (places, backwards) in places.iter_mut().zip([false, true]) {
                loop {
                    *work += 1;
                    let next = [0, 1].map(|side| {
                        next(&self.equations[index][side], &mut places[side], &state.lengths, backwards)
                    });
                    match next {
                        [Next::Cell(a), Next::Cell(b)] => self.unify(a, b, work)?,
                        [Next::End, Next::End] => break,
                        [Next::Unknown(variable), _] | [_, Next::Unknown(variable)] => {
                            wanted = wanted.or((!backwards).then_some(variable));
                            break;
                        }
                        _ => return None,
                    }
                    places.iter_mut().for_each(|place| place.1 += 1);
                }
            }
        }
        Some(wanted)
    }

    /// `None` if the cells hold different letters.
    fn unify(&mut self, a: usize, b: usize, work: &mut usize) -> Option<()> {
        let [a, b] = [a, b].map(|mut cell| {
            while self.parents[cell] as usize != cell {
                (cell, *work) = (self.parents[cell] as usize, *work + 1);
            }
            cell
        });
        let (low, high) = (a.min(b), a.max(b));
        if low != high {
            (low < self.variables.len() * LONGEST).then_some(())?;
            self.parents[low] = high as u32;
            self.trail.push(low);
        }
        Some(())
    }
}

/// What `side` has at `place`, which is moved past the symbols that have ended.
fn next(side: &[usize], place: &mut Place, lengths: &[(usize, bool)], backwards: bool) -> Next {
    while place.0 < side.len() {
        let symbol = side[if backwards { side.len() - 1 - place.0 } else { place.0 }];
        let (len, has_ended) = lengths.get(symbol).copied().unwrap_or((1, true));
        if !has_ended && (backwards || place.1 == len) {
            return Next::Unknown(symbol);
        } else if place.1 < len {
            return Next::Cell(symbol * LONGEST + if backwards { len - 1 - place.1 } else { place.1 });
        }
        *place = (place.0 + 1, 0);
    }
    Next::End
}

impl Balance {
    fn new(sides: &[Vec<usize>; 2], variables: usize) -> Self {
        let (mut factors, mut constant) = (Map::<usize, i64>::default(), 0);
        for (side, sign) in sides.iter().zip([1, -1]) {
            for &symbol in side {
                *if symbol < variables { factors.entry(symbol).or_default() } else { &mut constant } += sign;
            }
        }
        Self { factors: factors.into_iter().collect(), constant }
    }

    fn may_hold(&self, lengths: &[(usize, bool)], bound: usize) -> bool {
        let (mut least, mut most) = (self.constant, self.constant);
        for &(variable, factor) in &self.factors {
            let (len, has_ended) = lengths[variable];
            let [a, b] = [len, if has_ended { len } else { bound }].map(|len| factor * len as i64);
            (least, most) = (least + a.min(b), most + a.max(b));
        }
        least <= 0 && 0 <= most
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the sides can be equal at these lengths, by spreading letters until nothing changes.
    fn has_solution(sides: &[Vec<Symbol>; 2], length: impl Fn(u32) -> usize) -> bool {
        let cells = |symbol: &Symbol| match *symbol {
            Symbol::Var(x) => Vec::from_iter((0..length(x)).map(|at| (*symbol, at))),
            Symbol::Char(_) => vec![(*symbol, 0)],
        };
        let [left, right] = sides.each_ref().map(|side| Vec::from_iter(side.iter().flat_map(cells)));
        let is_letter = |cell: &&(Symbol, usize)| matches!(cell.0, Symbol::Char(_));
        let mut letters =
            Map::from_iter(left.iter().chain(&right).filter(is_letter).map(|&cell| (cell, cell.0)));
        let pairs = || left.iter().zip(&right).flat_map(|(a, b)| [(a, b), (b, a)]);
        while let Some((from, to)) =
            pairs().find(|(a, b)| letters.contains_key(*a) && !letters.contains_key(*b))
        {
            letters.insert(*to, letters[from]);
        }
        left.len() == right.len() && pairs().all(|(a, b)| letters.get(a) == letters.get(b))
    }

    #[test]
    fn finds_a_solution_just_where_a_short_one_exists() {
        let (mut rng, budget, mut solved) = (fastrand::Rng::with_seed(0), Budget::unlimited(), 0);
        for round in 0..2000 {
            let mut symbol =
                |_| if rng.u32(..3) == 0 { Symbol::Char(rng.u32(..2)) } else { Symbol::Var(rng.u32(..3)) };
            let sides = [3 + round % 5, 3 + round % 7].map(|len| Vec::from_iter((0..len).map(&mut symbol)));
            let problem =
                Problem { variables: 3, facts: vec![Fact::Equal(sides[0].clone(), sides[1].clone())] };
            let (mut search, mut found) = (Bounded::new(&problem, round % 2 == 0), None);
            while found.is_none() && (search.bound < 3 || !search.open.is_empty()) {
                found = search.step(&budget).unwrap().map(Map::from_iter);
            }
            let exists = (0..64).any(|code| has_solution(&sides, |x| code >> (2 * x) & 3));
            assert_eq!(found.is_some(), exists, "{sides:?}");
            assert!(found.is_none_or(|lengths| has_solution(&sides, |x| lengths[&x])), "{sides:?}");
            solved += usize::from(exists);
        }
        assert!(solved > 500);
    }
}
