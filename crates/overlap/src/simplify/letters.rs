//! Letter counts (the Parikh image): the sides of an equation hold each letter equally often.
//!
//! Counting may also show that some variables lack a letter. Its first occurrence on each side is then
//! in plain view, and the equation is cut there.

use base::{Budget, Int, Stop};

use super::Progress;
use super::cut::split_off;
use crate::integer::Bounds;
use crate::system::Sides;
use crate::word::{Roots, TOKENS_PER_TICK, Token};
use crate::{Constraint, Sum};

/// The letters that the equations spell out, in order.
pub(super) fn alphabet(equations: &[Sides], roots: &Roots) -> Vec<u32> {
    let mut letters = Vec::new();
    // The small letters are nearly all that occur, and a mask spares the search for them.
    let mut seen = 0u128;
    let mut add = |c: u32| {
        let bit = 1u128.checked_shl(c).unwrap_or(0);
        if seen & bit == 0 {
            seen |= bit;
            letters.push(c);
        }
    };
    for token in equations.iter().flatten().flatten() {
        match *token {
            Token::Char(c) => add(c),
            Token::Power(root, _) => roots.chars(root).iter().copied().for_each(&mut add),
            Token::Var(_) => {}
        }
    }
    letters.sort_unstable();
    letters.dedup();
    letters
}

pub(super) fn count_letters(
    equations: &mut Vec<Sides>,
    roots: &Roots,
    budget: &Budget,
) -> Result<Progress, Stop> {
    let size: usize = equations.iter().flatten().map(|word| 1 + word.len() / TOKENS_PER_TICK).sum();
    let mut previous: Option<(Vec<Constraint>, Bounds)> = None;
    for letter in alphabet(equations, roots) {
        budget.charge(3 * size)?;
        let rows: Vec<_> = equations.iter().map(|sides| balance(sides, letter, roots)).collect();
        let bounds = match previous.take() {
            Some((same, bounds)) if same == rows => bounds,
            _ => match Bounds::of(&rows, budget)? {
                Some(bounds) => bounds,
                None => return Ok(Progress::Refuted),
            },
        };
        let lacks = |token: &Token| match *token {
            Token::Char(c) => c != letter,
            Token::Var(count) => *bounds.range(count).end() == 0,
            Token::Power(root, _) => !roots.chars(root).contains(&letter),
        };
        let mut pieces = Vec::new();
        for sides in equations.iter_mut() {
            cut_at_letter(sides, Token::Char(letter), lacks, &mut pieces);
        }
        if !pieces.is_empty() {
            equations.append(&mut pieces);
            return Ok(Progress::Changed);
        }
        previous = Some((rows, bounds));
    }
    Ok(Progress::Stuck)
}

/// Here a variable's unknown stands for how often the variable holds `letter`.
fn balance(sides: &Sides, letter: u32, roots: &Roots) -> Constraint {
    let mut sum = Sum::default();
    for (word, sign) in sides.iter().zip([1, -1]) {
        let mut spelled = 0;
        for &token in word {
            match token {
                Token::Char(c) => spelled += i64::from(c == letter),
                Token::Var(count) => sum.add_term(count, Int::small(sign)),
                Token::Power(root, exponent) => {
                    let count = roots.chars(root).iter().filter(|&&c| c == letter).count();
                    sum.add_term(exponent, Int::from(count) * sign);
                }
            }
        }
        sum.constant += spelled * sign;
    }
    Constraint::zero(sum)
}

/// `u·c·v = u'·c·v'` gives `u = u'` and `v = v'` if `u` and `u'` lack `c`, or if `v` and `v'` do.
fn cut_at_letter(sides: &mut Sides, letter: Token, lacks: impl Fn(&Token) -> bool, pieces: &mut Vec<Sides>) {
    let mut cut = |sides: &mut Sides, places: [Option<usize>; 2]| {
        let [Some(left), Some(right)] = places else { return false };
        let is_visible = sides[0][left] == letter && sides[1][right] == letter;
        if is_visible {
            pieces.push(split_off(sides, [left + 1, right + 1]));
            sides.iter_mut().for_each(|word| word.truncate(word.len() - 1));
        }
        is_visible
    };
    while cut(sides, [0, 1].map(|side| sides[side].iter().rposition(|token| !lacks(token)))) {}
    cut(sides, [0, 1].map(|side| sides[side].iter().position(|token| !lacks(token))));
}
