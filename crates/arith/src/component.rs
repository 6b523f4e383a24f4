//! Solves one connected part of a system over the integers, in coordinates that suit it.
//!
//! Its equations are solved first, which leaves inequalities over free parameters, each tightened by the gcd
//! of its coefficients. If plain branching does not settle those, the basis is reduced so that the last
//! parameters run across the directions in which the polyhedron is thin, where branching ends soonest.
//! Invariant: integer values of the parameters correspond one to one to the solutions of the equations.

use std::cmp::Reverse;

use base::{Budget, Int, Map, Set, Stop};

use crate::bounds::{Bound, BoundId, Premise, Side};
use crate::branch::Verdict;
use crate::form::{self, Affine, Column, Form};
use crate::lattice::{self, Lattice};
use crate::reduction;
use crate::system::{Conflict, System};

/// Nodes for plain branching, besides two for each parameter. Easy problems need about one each.
const PLAIN_NODES: usize = 16;
/// Reduction takes the fourth power of the dimension or more, so larger components go without.
const MOST_REDUCED: usize = 32;
/// Ranges are measured by asking whether they exceed these powers of two.
const PROBED_BITS: [usize; 9] = [1, 2, 4, 8, 16, 24, 32, 48, 64];
/// An unbounded form counts as this many bits wider than anything that the coefficients can bound.
const UNBOUNDED_MARGIN: usize = 8;

pub enum Finding {
    /// A value for each unknown of the component.
    Solution(Vec<(Column, Int)>),
    /// These bounds of the outer system have no integer solution.
    Conflict(Vec<BoundId>),
    /// A form of the outer unknowns whose value is fractional, and which is worth splitting on.
    Split(Form),
}

/// Bounds of the outer system on a form of the component's own variables.
struct Constraint {
    terms: Form,
    range: [Option<Bound>; 2],
}

impl Constraint {
    fn fixed_value(&self) -> Option<&Int> {
        let [Some(lower), Some(upper)] = &self.range else { return None };
        (lower.value == upper.value).then_some(&lower.value)
    }
}

pub struct Component {
    /// The outer column of each variable.
    unknowns: Vec<Column>,
    constraints: Vec<Constraint>,
}

/// A choice of parameters.
struct Coordinates {
    /// Each parameter as a form of the outer unknowns.
    meanings: Vec<Form>,
    /// Each variable in terms of the parameters.
    values: Vec<Affine>,
}

impl Component {
    /// The unknowns that hard bounds connect to `start`, all of which it adds to `seen`, and their bounds.
    /// A fixed unknown connects nothing, and constraints that hold a real are left out.
    pub fn around(start: Column, outer: &System, seen: &mut Set<Column>) -> Self {
        let known = |column| Side::BOTH.map(|side| outer.bounds.known(column, side).cloned());
        let (mut unknowns, mut constraints) = (vec![start], Vec::new());
        let mut places = Map::from_iter([(start, Column::new(0))]);
        let mut next = 0;
        while let Some(&unknown) = unknowns.get(next) {
            constraints.push(Constraint {
                terms: Form::from_iter([(Column::new(next), Int::ONE)]),
                range: known(unknown),
            });
            next += 1;
            if outer.bounds.fixed_value(unknown).is_some() {
                continue;
            }
            seen.insert(unknown);
            for &slack in &outer.variables[unknown.index()].users {
                if outer.bounds.is_free(slack) || !seen.insert(slack) {
                    continue;
                }
                let terms = outer.variables[slack.index()].definition.iter().map(|(other, coefficient)| {
                    let place = places.entry(*other).or_insert_with(|| {
                        unknowns.push(*other);
                        Column::new(unknowns.len() - 1)
                    });
                    (*place, coefficient.clone())
                });
                let hard = Side::BOTH.map(|side| outer.bounds.hard(slack, side).cloned());
                let range = if outer.bounds.fixed_value(slack).is_some() { known(slack) } else { hard };
                constraints.push(Constraint { terms: form::collect(terms.collect()), range });
            }
        }
        // Short equations first cause less fill.
        constraints.sort_by_key(|constraint| constraint.terms.len());
        Self { unknowns, constraints }
    }

    /// Searches with at most `nodes` nodes. The outer system has a rational solution, fractional here.
    pub fn solve(&self, outer: &System, nodes: usize, budget: &Budget) -> Result<Finding, Stop> {
        let mut lattice = Lattice::new(self.unknowns.len());
        for (number, constraint) in (0..).zip(&self.constraints) {
            if let Some(value) = constraint.fixed_value()
                && !lattice.add(number, &constraint.terms, value, budget)?
            {
                return Ok(
                    self.blame(&[premise(number, Side::Lower), premise(number, Side::Upper)], &lattice)
                );
            }
        }
        let (meanings, values) = lattice.solution(budget)?;
        let to_outer = |meaning: Form| {
            form::collect(
                meaning.into_iter().map(|(place, factor)| (self.unknowns[place.index()], factor)).collect(),
            )
        };
        let mut coordinates = Coordinates { meanings: meanings.into_iter().map(to_outer).collect(), values };
        let dimension = coordinates.meanings.len();

        let mut reduced = false;
        let inner = loop {
            let mut inner = match self.restate(&coordinates, outer, budget)? {
                Ok(inner) => inner,
                Err(conflict) => return Ok(self.blame(&conflict, &lattice)),
            };
            let last_try = reduced || dimension > MOST_REDUCED;
            let limit = 2 * dimension + if last_try { nodes } else { PLAIN_NODES };
            let rank = |inner: &System, parameter| {
                (if reduced { 0 } else { inner.range_rank(parameter) }, Reverse(parameter))
            };
            match inner.branch_and_bound(limit, rank, budget)? {
                Verdict::Integral => break inner,
                Verdict::Conflict(conflict) => return Ok(self.blame(&conflict, &lattice)),
                Verdict::Open if !last_try => {
                    coordinates = self.reduce(&coordinates, &mut inner, budget)?;
                    reduced = true;
                }
                Verdict::Open if inner.fits_cube(budget)? => break inner,
                Verdict::Open => {
                    let split = coordinates.meanings.into_iter().rfind(|meaning| !outer.is_integral(meaning));
                    return Ok(Finding::Split(split.expect("integer parameters give integer unknowns")));
                }
            }
        };
        let point: Vec<Int> = (0..dimension).map(|index| inner.value(Column::new(index)).round()).collect();
        let evaluate = |value: &Affine| {
            value.summands.iter().map(|(parameter, factor)| factor * &point[parameter.index()]).sum::<Int>()
                + &value.constant
        };
        Ok(Finding::Solution(
            self.unknowns.iter().copied().zip(coordinates.values.iter().map(evaluate)).collect(),
        ))
    }

    /// The inequalities as a system over the parameters, which start next to the outer solution.
    fn restate(
        &self,
        coordinates: &Coordinates,
        outer: &System,
        budget: &Budget,
    ) -> Result<Result<System, Conflict>, Stop> {
        let mut inner = System::default();
        for meaning in &coordinates.meanings {
            inner.add_unknown(None, None, &outer.evaluate(meaning).round());
        }
        for (number, constraint) in (0..).zip(&self.constraints) {
            let Affine { summands: mut terms, constant } =
                lattice::substitute(&constraint.terms, &coordinates.values, budget)?;
            let scaled = (!terms.is_empty()).then(|| (form::normalise(&mut terms), inner.column_of(terms)));
            for (side, bound) in Side::BOTH.into_iter().zip(&constraint.range) {
                match (bound, &scaled) {
                    (Some(bound), Some((divisor, column))) => {
                        let value = side.through(divisor).round(&(&bound.value - &constant), divisor);
                        inner.assert(*column, side.through(divisor), value, premise(number, side));
                    }
                    (Some(bound), None) if side.is_beyond(&constant, &bound.value) => {
                        return Ok(Err(vec![premise(number, side)]));
                    }
                    _ => {}
                }
            }
        }
        Ok(inner.check(budget)?.map_or(Ok(inner), Err))
    }

    /// Reduces the basis under the norm in which the range of every constraint has about the same width.
    fn reduce(&self, old: &Coordinates, inner: &mut System, budget: &Budget) -> Result<Coordinates, Stop> {
        let dimension = old.meanings.len();
        let mut rows = Vec::new();
        for index in 0..inner.variables.len() {
            let column = Column::new(index);
            let width = width_in_bits(inner, column, budget)?;
            let definition = &inner.variables[index].definition;
            rows.push((
                if definition.is_empty() {
                    Form::from_iter([(column, Int::ONE)])
                } else {
                    definition.clone()
                },
                width,
            ));
        }
        let largest =
            rows.iter().flat_map(|(terms, _)| terms).map(|(_, factor)| factor.bit_len()).max().unwrap_or(0);
        let widest =
            rows.iter().filter_map(|&(_, width)| width).max().unwrap_or(0) + largest + UNBOUNDED_MARGIN;
        let mut vectors = vec![vec![Int::ZERO; rows.len()]; dimension];
        for (place, (terms, width)) in rows.iter().enumerate() {
            for (parameter, factor) in terms {
                vectors[parameter.index()][place] = factor << width.map_or(0, |width| widest - width);
            }
        }
        let basis = reduction::reduce(&vectors, budget)?;

        let combine = |factors: &Vec<Int>| {
            form::collect(
                factors
                    .iter()
                    .zip(&old.meanings)
                    .flat_map(|(factor, meaning)| form::scaled(meaning, factor))
                    .collect(),
            )
        };
        let old_parameter = |index: usize| {
            let terms =
                basis.vectors.iter().enumerate().map(|(new, row)| (Column::new(new), row[index].clone()));
            Affine { summands: form::collect(terms.collect()), constant: Int::ZERO }
        };
        let change: Vec<Affine> = (0..dimension).map(old_parameter).collect();
        let mut values = Vec::new();
        for value in &old.values[..self.unknowns.len()] {
            let terms = lattice::substitute(&value.summands, &change, budget)?.summands;
            values.push(Affine { summands: terms, constant: value.constant.clone() });
        }
        Ok(Coordinates { meanings: basis.coordinates.iter().map(combine).collect(), values })
    }

    /// The outer bounds behind a conflict among the restated constraints.
    fn blame(&self, conflict: &[Premise], lattice: &Lattice) -> Finding {
        let (mut bounds, mut variables) = (Vec::new(), Vec::new());
        for premise in conflict {
            let Premise::Constraint(code) = *premise else { unreachable!("branches are resolved away") };
            let constraint = &self.constraints[code as usize / 2];
            bounds.push(&constraint.range[code as usize % 2]);
            variables.extend(constraint.terms.iter().map(|&(variable, _)| variable));
        }
        for equation in lattice.equations_behind(variables, |number| &self.constraints[number as usize].terms)
        {
            bounds.extend(&self.constraints[equation as usize].range);
        }
        Finding::Conflict(bounds.into_iter().flatten().map(|bound| bound.id).collect())
    }
}

fn premise(constraint: u32, side: Side) -> Premise {
    Premise::Constraint(2 * constraint + side as u32)
}

/// About how many bits the range of a column spans over the rational solutions, if it is seen to be bounded.
/// A range can be narrow though only one side is stated, so the other is probed.
fn width_in_bits(system: &mut System, column: Column, budget: &Budget) -> Result<Option<usize>, Stop> {
    let stated = Some(system.range_rank(column)).filter(|&bits| bits < usize::MAX);
    let anchor =
        Side::BOTH.into_iter().find_map(|side| Some((side, system.bounds.hard(column, side)?.value.clone())));
    let Some((side, start)) = anchor else { return Ok(stated) };
    let candidates =
        &PROBED_BITS[..PROBED_BITS.partition_point(|&bits| stated.is_none_or(|stated| bits < stated))];
    let (mut low, mut high) = (0, candidates.len());
    while low < high {
        let middle = (low + high) / 2;
        let distance = Int::power_of_two(candidates[middle]);
        let value = if side == Side::Lower { &start + distance } else { &start - distance };
        if system.admits(vec![(column, side, value)], budget)? { low = middle + 1 } else { high = middle }
    }
    Ok(candidates.get(low).copied().or(stated))
}
