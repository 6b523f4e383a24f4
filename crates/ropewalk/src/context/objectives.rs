//! Objectives and soft assertions, as the integer costs that the solver minimises.

use base::{Int, Ratio};
use term::{Op, Sort, TermId};

use super::{Answer, Context};

pub(crate) enum Objective {
    /// An integer, or a bit-vector as an unsigned number, with the text that it was written as.
    Term { term: TermId, maximize: bool, text: Box<str> },
    /// A formula whose weight is a cost to its group if it is false.
    Soft { formula: TermId, weight: Ratio, group: Box<str> },
}

/// The best value of an objective, or the least weight of the false formulas in a group.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Optimum {
    Reached(Ratio),
    UnboundedAbove,
    UnboundedBelow,
}

/// A cost is its objective times `scale`.
pub(super) struct Cost {
    pub term: TermId,
    name: Box<str>,
    scale: Int,
}

impl Context {
    /// Objectives count in the order in which they are added, and a group has the place of its first member.
    pub fn add_objective(&mut self, objective: Objective) {
        self.answer = None;
        self.objectives.push(objective);
    }

    /// The name and the optimum of each objective and group, after `sat`.
    pub fn optima(&mut self) -> Result<Vec<(Box<str>, Optimum)>, String> {
        let Some(Answer::Sat(_)) = self.answer else { return Err(self.unavailable("optimum", "sat")) };
        let optimum = |(Cost { name, scale, .. }, least): (Cost, &Option<Int>)| {
            let unbounded =
                if scale.is_negative() { Optimum::UnboundedAbove } else { Optimum::UnboundedBelow };
            (name, least.clone().map_or(unbounded, |least| Optimum::Reached(Ratio::new(least, scale))))
        };
        Ok(self.costs().into_iter().zip(&self.optima).map(optimum).collect())
    }

    pub(super) fn costs(&mut self) -> Vec<Cost> {
        let (terms, mut costs, mut groups) = (&mut self.terms, Vec::new(), base::Set::default());
        for objective in &self.objectives {
            costs.push(match objective {
                Objective::Term { term, maximize, text } => {
                    let number = if terms.sort(*term) == Sort::Int {
                        *term
                    } else {
                        terms.app(Op::UbvToInt, &[*term])
                    };
                    let (term, scale) =
                        if *maximize { (terms.app(Op::Neg, &[number]), -1) } else { (number, 1) };
                    Cost { term, name: text.clone(), scale: scale.into() }
                }
                Objective::Soft { group, .. } if groups.insert(group) => {
                    let members = self.objectives.iter().filter_map(|other| match other {
                        Objective::Soft { formula, weight, group: own } if own == group => {
                            Some((*formula, weight))
                        }
                        _ => None,
                    });
                    let scale = members.clone().fold(Int::ONE, |scale, (_, weight)| {
                        (weight * &scale.clone().into()).denominator() * scale
                    });
                    let penalties = Vec::from_iter(members.map(|(formula, weight)| {
                        let penalty = terms.int((weight * &scale.clone().into()).floor());
                        terms.app(Op::Ite, &[formula, TermId::ZERO, penalty])
                    }));
                    Cost { term: terms.app(Op::Add, &penalties), name: group.clone(), scale }
                }
                Objective::Soft { .. } => continue,
            });
        }
        costs
    }
}
