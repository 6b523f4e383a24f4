//! Cancels what two words share at either end.

use base::{Budget, Stop};

use crate::system::Sides;
use crate::word::{Roots, TOKENS_PER_TICK, Token};

/// Leaves sides that are equal exactly when the old ones were, with their powers in normal form.
/// Returns `false` if they cannot be equal.
pub(super) fn trim(sides: &mut Sides, roots: &mut Roots, budget: &Budget) -> Result<bool, Stop> {
    let size = |sides: &Sides| sides[0].len() + sides[1].len();
    budget.charge(1 + size(sides) / TOKENS_PER_TICK)?;
    // This comes first, or the normal form would put back a copy that was just peeled off a power.
    if !strip(sides) {
        return Ok(false);
    }
    while sides.iter().flatten().any(|token| token.root().is_some()) {
        let before = size(sides);
        for _end in 0..2 {
            sides.iter_mut().try_for_each(|word| roots.mirror(word, budget))?;
            cancel_runs(sides, roots);
            if !strip(sides) {
                return Ok(false);
            }
        }
        if size(sides) == before {
            break;
        }
    }
    Ok(true)
}

fn strip([left, right]: &mut Sides) -> bool {
    let suffix = left.iter().rev().zip(right.iter().rev()).take_while(|(a, b)| a == b).count();
    left.truncate(left.len() - suffix);
    right.truncate(right.len() - suffix);
    let prefix = left.iter().zip(right.iter()).take_while(|(a, b)| a == b).count();
    left.drain(..prefix);
    right.drain(..prefix);
    let clash =
        |a: Option<&Token>, b: Option<&Token>| matches!((a, b), (Some(Token::Char(_)), Some(Token::Char(_))));
    !clash(left.first(), right.first()) && !clash(left.last(), right.last())
}

/// Powers of one root commute, and `(cu)ⁿ·c` starts with `c` whatever `n` is.
fn cancel_runs(sides: &mut Sides, roots: &mut Roots) {
    for side in 0..2 {
        let Some(root) = sides[side].first().and_then(|token| token.root()) else { continue };
        let mut runs = [0, 1].map(|side| roots.run(&sides[side], root));
        for at in (0..runs[0].powers).rev() {
            if let Ok(twin) = sides[1][..runs[1].powers].binary_search(&sides[0][at]) {
                sides[0].remove(at);
                sides[1].remove(twin);
                runs.iter_mut().for_each(|run| run.powers -= 1);
            }
        }
        let shared = runs[0].chars.min(runs[1].chars);
        let rotated = roots.rotated(root, shared);
        for (word, run) in sides.iter_mut().zip(runs) {
            word.drain(run.powers..run.powers + shared);
            for token in &mut word[..run.powers] {
                if let Token::Power(root, _) = token {
                    *root = rotated;
                }
            }
        }
    }
}
