//! Feeding a transducer's output to another transducer or to a language.

use base::{Budget, Stop};

use super::graph::EDGE_TICKS;
use super::{Out, Output, Relation, Transducer};
use crate::{CharSet, Languages, Regex};

impl Transducer {
    /// This function, and then `next`.
    pub fn then(&self, next: &Self, budget: &Budget) -> Result<Self, Stop> {
        Self::explore((0, 0), budget, |&(first, second), moves| {
            for edge in &self.states[first].edges {
                for (on, output, to) in next.runs(second, &edge.on, &edge.output, budget)? {
                    moves.read(on, &output, (edge.to, to));
                }
            }
            if let Some(finish) = &self.states[first].finish {
                let runs = next.runs(second, &CharSet::all(), finish, budget)?;
                moves.finish = runs.into_iter().find_map(|(_, mut output, to)| {
                    output.extend_from_slice(next.states[to].finish.as_ref()?);
                    Some(output)
                });
            }
            Ok(())
        })
    }

    /// The runs from `state` over `input`, whose copies stand for one character of `on`.
    fn runs(
        &self,
        state: usize,
        on: &CharSet,
        input: &[Out],
        budget: &Budget,
    ) -> Result<Vec<(CharSet, Output, usize)>, Stop> {
        let mut runs = vec![(on.clone(), Output::new(), state)];
        for &read in input {
            let mut longer = Vec::new();
            for (on, written, state) in &runs {
                for edge in &self.states[*state].edges {
                    budget.charge(EDGE_TICKS / 2 + written.len() / 8 + longer.len() / 4)?;
                    let on = read.restrict(on, &edge.on);
                    if !on.is_empty() && !longer.iter().any(|(other, _, to)| *to == edge.to && *other == on) {
                        let output = edge.output.iter().map(|out| out.reading(read));
                        longer.push((on, written.iter().copied().chain(output).collect(), edge.to));
                    }
                }
            }
            runs = longer;
        }
        Ok(runs)
    }

    /// The inputs whose output lies in `language`.
    pub fn preimage(
        &self,
        languages: &mut Languages,
        language: Regex,
        budget: &Budget,
    ) -> Result<Regex, Stop> {
        let acceptor = Self::acceptor(languages, language, budget)?;
        self.then(&acceptor, budget)?.domain(languages, budget)
    }

    /// The outputs of the inputs in `language`.
    pub fn image(&self, languages: &mut Languages, language: Regex, budget: &Budget) -> Result<Regex, Stop> {
        let inputs = Relation::of_language(languages, language, budget)?;
        inputs.join(0, &Relation::of_transducer(self), 0, budget)?.language(1, languages, budget)
    }
}
