//! A node of the graph, and the steps that change it.
//!
//! A substitution such as `x := y·x` reuses the name `x` for the rest of the old `x`. That keeps the set
//! of names finite, and the log of changes says what the names meant at the root.

use base::{Budget, Set, Stop};

use crate::regular::{Automata, Membership};
use crate::word::{Roots, TOKENS_PER_TICK, Token, Word};
use crate::{Constraint, Sum, Unknown};

/// The two sides of an equation or a disequation.
pub(crate) type Sides = [Word; 2];

/// What the nodes of a search share.
pub(crate) struct Tables {
    pub(crate) roots: Roots,
    pub(crate) automata: Automata,
    unknowns: u32,
}

impl Tables {
    pub(crate) fn new(variables: u32) -> Self {
        Self { roots: Roots::default(), automata: Automata::default(), unknowns: variables }
    }

    pub(crate) fn fresh(&mut self) -> Unknown {
        self.unknowns += 1;
        Unknown::natural(self.unknowns - 1)
    }
}

pub(crate) enum Step {
    /// Replaces a string variable.
    Assign(Unknown, Word),
    /// Gives an exponent a value.
    Fix(Unknown, usize),
    /// `n := n + 1`, with the extra copy written in front of each power.
    Peel(Unknown),
    Require(Constraint),
    /// Replaces the equation at an index.
    Rewrite(usize, Sides),
    /// Replaces the membership at an index by any number of others.
    Refine(usize, Vec<Membership>),
}

/// What a step means for lengths.
pub(crate) enum Change {
    Substitute(Unknown, Sum),
    Require(Constraint),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct System {
    pub(crate) equations: Vec<Sides>,
    pub(crate) disequations: Vec<Sides>,
    /// A text, and a pattern that it does not contain.
    pub(crate) absences: Vec<Sides>,
    pub(crate) memberships: Vec<Membership>,
    pub(crate) constraints: Vec<Constraint>,
}

impl System {
    pub(crate) fn words(&self) -> impl Iterator<Item = &Word> {
        let sides = self.equations.iter().chain(&self.disequations).chain(&self.absences).flatten();
        sides.chain(self.memberships.iter().map(|membership| &membership.word))
    }

    pub(crate) fn words_mut(&mut self) -> impl Iterator<Item = &mut Word> {
        let sides =
            self.equations.iter_mut().chain(&mut self.disequations).chain(&mut self.absences).flatten();
        sides.chain(self.memberships.iter_mut().map(|membership| &mut membership.word))
    }

    /// The ticks that one pass over the system takes.
    pub(crate) fn weight(&self) -> usize {
        let words: usize = self.words().map(|word| 1 + word.len() / TOKENS_PER_TICK).sum();
        1 + words + self.constraints.len()
    }

    pub(crate) fn live(&self) -> Set<Unknown> {
        self.words().flatten().filter_map(|token| token.unknown()).collect()
    }

    /// The constraints, and that the sides of each equation are equally long.
    pub(crate) fn length_constraints(&self, roots: &Roots) -> Vec<Constraint> {
        let sides = self.equations.iter().map(|[left, right]| roots.length(left) - roots.length(right));
        sides.map(Constraint::zero).chain(self.constraints.iter().cloned()).collect()
    }

    /// The same system read from right to left. It has the same lengths.
    pub(crate) fn mirrored(&self, roots: &mut Roots, budget: &Budget) -> Result<Self, Stop> {
        let mut mirrored = self.clone();
        mirrored.words_mut().try_for_each(|word| roots.mirror(word, budget))?;
        mirrored.memberships.iter_mut().for_each(Membership::turn_round);
        Ok(mirrored)
    }

    pub(crate) fn apply(
        &mut self,
        step: Step,
        log: &mut Vec<Change>,
        roots: &Roots,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (unknown, value) = match step {
            Step::Assign(variable, word) => {
                self.replace(variable, budget, |_, out| out.extend_from_slice(&word))?;
                (variable, roots.length(&word))
            }
            Step::Fix(exponent, copies) => {
                self.replace(exponent, budget, |power, out| {
                    out.extend(
                        power
                            .root()
                            .into_iter()
                            .flat_map(|r| roots.unrolled(r, copies * roots.chars(r).len())),
                    );
                })?;
                (exponent, Sum::constant(copies))
            }
            Step::Peel(exponent) => {
                self.replace(exponent, budget, |power, out| {
                    out.extend(
                        power.root().into_iter().flat_map(|r| roots.unrolled(r, roots.chars(r).len())),
                    );
                    out.push(power);
                })?;
                (exponent, Sum::unknown(exponent) + 1)
            }
            Step::Require(constraint) => {
                self.constraints.push(constraint.clone());
                log.push(Change::Require(constraint));
                return Ok(());
            }
            Step::Rewrite(at, sides) => {
                self.equations[at] = sides;
                return Ok(());
            }
            Step::Refine(at, parts) => {
                self.memberships.splice(at..=at, parts);
                return Ok(());
            }
        };
        for constraint in &mut self.constraints {
            constraint.sum.substitute(unknown, &value);
        }
        log.push(Change::Substitute(unknown, value));
        Ok(())
    }

    /// Lets `write` replace each token that mentions `unknown`.
    fn replace(
        &mut self,
        unknown: Unknown,
        budget: &Budget,
        write: impl Fn(Token, &mut Word),
    ) -> Result<(), Stop> {
        budget.charge(self.weight())?;
        let mentions = |token: &Token| token.unknown() == Some(unknown);
        for word in self.words_mut().filter(|word| word.iter().any(mentions)) {
            let mut out = Vec::with_capacity(word.len() + TOKENS_PER_TICK);
            for token in word.iter() {
                if mentions(token) {
                    let before = out.len();
                    write(*token, &mut out);
                    budget.charge(1 + (out.len() - before) / 2)?;
                } else {
                    out.push(*token);
                }
            }
            *word = out;
        }
        Ok(())
    }
}
