//! Detects the equations in which a variable can come to overlap itself, directly or through others.
//!
//! If the variables of one side occur nowhere else, the other side's cuts end there and never come back.
//! Such an equation is set aside, which may free more. What remains is on a cycle, or between cycles.

use base::{Budget, Stop};

use crate::{Fact, Problem, Symbol};

/// The indices of the equations that splitting alone may never finish.
pub fn overlapping(problem: &Problem, budget: &Budget) -> Result<Vec<usize>, Stop> {
    let variables = |word: &[Symbol]| -> Vec<usize> {
        word.iter()
            .filter_map(|symbol| if let Symbol::Var(x) = symbol { Some(*x as usize) } else { None })
            .collect()
    };
    let mut equations = Vec::new();
    let mut places = vec![Vec::new(); problem.variables as usize];
    for (at, fact) in problem.facts.iter().enumerate() {
        let Fact::Equal(left, right) = fact else { continue };
        budget.charge(1 + (left.len() + right.len()) / 4)?;
        let sides = [variables(left), variables(right)];
        sides.iter().flatten().for_each(|&x| places[x].push(equations.len()));
        equations.push(Some((at, sides)));
    }
    let mut counts: Vec<_> = places.iter().map(Vec::len).collect();
    let mut pending: Vec<_> = (0..equations.len()).collect();
    while let Some(next) = pending.pop() {
        budget.charge(
            equations[next].as_ref().map_or(1, |(_, [left, right])| 1 + (left.len() + right.len()) / 4),
        )?;
        let is_free = |side: &Vec<usize>| side.iter().all(|&x| counts[x] == 1);
        let Some((_, sides)) = equations[next].take_if(|(_, sides)| sides.iter().any(is_free)) else {
            continue;
        };
        for &x in sides.iter().flatten() {
            counts[x] -= 1;
            if counts[x] == 1 {
                pending.extend(&places[x]);
            }
        }
    }
    Ok(equations.into_iter().flatten().map(|(at, _)| at).collect())
}
