//! The model that a seed picks. A seed never costs an answer: this search has a turn, and may find nothing.

use base::{Int, Stop};
use fastrand::Rng;
use infer::{Options, Reason};
use normal::schedule::VARIATION;
use term::{Model, Op, TermId, Value};

use super::Descent;
use crate::{Solver, Verdict};

/// A string is asked to be longer than in the plain model by up to this much.
const LONGEST_GROWTH: i64 = 12;
/// How many searches may ask for longer strings, each for those that the last did not refute.
const STRETCHES: usize = 2;

impl Descent<'_> {
    /// Another model, in which `seed` picks the lengths, the characters and the branches.
    pub(super) fn vary(&mut self, seed: u64) -> Result<Option<Model>, Reason> {
        let mut longer = self.longer_strings(seed)?;
        let search = || {
            for attempt in 0..=STRETCHES {
                longer.retain(|_| attempt < STRETCHES);
                let options = Options { seed, ..self.solver.options.clone() };
                let mut varied = Solver { options, ..Solver::default() };
                self.solver.scopes.iter().flatten().for_each(|&formula| varied.assert(formula));
                match varied.check(self.terms, &[&self.assumed[..], &longer].concat(), self.budget) {
                    Verdict::Sat(model) => return Ok(model),
                    Verdict::Unsat(core) => longer.retain(|wish| !core.contains(wish)),
                    Verdict::Unknown(Reason::Stopped(stop)) => return Err(stop),
                    Verdict::Unknown(_) => break,
                }
            }
            Err(Stop::Effort)
        };
        Ok(VARIATION.run(self.budget, search)?)
    }

    /// A lower bound on the lengths of most strings. Without those, half the models would be as short as can be.
    fn longer_strings(&mut self, seed: u64) -> Result<Vec<TermId>, Reason> {
        let (mut rng, mut wishes) = (Rng::with_seed(seed), Vec::new());
        for term in self.subterms()? {
            let (Op::Symbol(symbol), []) = (self.terms.op(term), self.terms.args(term)) else { continue };
            let Some(Value::Str(plain)) = self.best.constants.get(&symbol).filter(|_| rng.u32(..4) > 0)
            else {
                continue;
            };
            let bound = [
                self.terms.int(plain.len() + Int::small(rng.i64(1..=LONGEST_GROWTH))),
                self.terms.app(Op::Len, &[term]),
            ];
            wishes.push(self.terms.app(Op::Le, &bound));
        }
        Ok(wishes)
    }
}
