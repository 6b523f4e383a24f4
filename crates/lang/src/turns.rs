//! Lets methods that may each be hopeless take turns, so that the best one decides the cost.

use base::{Budget, Stop};

/// Enough for nearly every everyday language, so that the first method is usually the only one.
const FIRST_TURN: u64 = 20_000;
/// A method starts over on each turn, but finds its derivatives remembered.
const GROWTH: u64 = 3;

/// The answer of the first of `methods` to finish.
pub(crate) fn take_turns<M: Copy, T>(
    methods: &[M],
    budget: &Budget,
    mut run: impl FnMut(M) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let mut methods = methods.to_vec();
    let mut ticks = FIRST_TURN;
    loop {
        let mut unfinished = Vec::new();
        for &method in &methods {
            let start = budget.spent();
            if let Some(answer) = budget.turn(ticks, || run(method))? {
                return Ok(answer);
            }
            // A method that stops with ticks to spare has refused, and would again.
            unfinished.extend((budget.spent() - start >= ticks).then_some(method));
        }
        match unfinished[..] {
            [] => return Err(Stop::Effort),
            [only] => return run(only),
            _ => (methods, ticks) = (unfinished, ticks.saturating_mul(GROWTH)),
        }
    }
}
