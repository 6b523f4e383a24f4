//! Strings cut into shared pieces whose lengths are linear forms.
//!
//! The candidate's lengths choose between the arrangements of two cuts, and each choice adds its condition
//! to `why`. Invariant: under `why`, real strings exist for all pieces, with those lengths.

use base::{Budget, Stop};
use normal::Builder;
use term::TermId;

use super::trace::{Explanation, Position};

/// Unifying two lists normally takes about a step a piece. Past this many steps a piece, a piece overlaps
/// itself, and ties are settled by equalities so that the cutting ends.
const STEPS_PER_PIECE: usize = 4;

pub struct Piece {
    pub length: Position,
    /// The read that gives this one character.
    pub read: Option<TermId>,
    /// What the piece was cut into or merged with.
    replaced_by: Option<Vec<usize>>,
}

#[derive(Default)]
pub struct Pieces {
    pub pieces: Vec<Piece>,
    pub why: Explanation,
}

impl Pieces {
    pub fn add(&mut self, length: Position) -> usize {
        self.pieces.push(Piece { length, read: None, replaced_by: None });
        self.pieces.len() - 1
    }

    /// The uncut pieces that `list` consists of.
    pub fn leaves(&self, list: &[usize], budget: &Budget) -> Result<Vec<usize>, Stop> {
        let (mut pending, mut leaves): (Vec<usize>, _) = (list.iter().rev().copied().collect(), Vec::new());
        while let Some(leaf) = self.pop_leaf(&mut pending) {
            budget.charge(2)?;
            leaves.push(leaf);
        }
        Ok(leaves)
    }

    fn pop_leaf(&self, stack: &mut Vec<usize>) -> Option<usize> {
        loop {
            let piece = stack.pop()?;
            let Some(parts) = &self.pieces[piece].replaced_by else { return Some(piece) };
            stack.extend(parts.iter().rev());
        }
    }

    /// Makes `head` the front of `piece`, and returns the rest.
    fn behead(&mut self, build: &mut Builder, piece: usize, head: usize) -> usize {
        let length = &self.pieces[piece].length - &self.pieces[head].length;
        self.why.require(build, length.form.clone());
        let rest = self.add(length);
        self.pieces[piece].replaced_by = Some(vec![head, rest]);
        rest
    }

    /// Cuts `list` into what lies before and after `at`.
    fn split(
        &mut self,
        build: &mut Builder,
        list: &[usize],
        at: &Position,
        budget: &Budget,
    ) -> Result<[Vec<usize>; 2], Stop> {
        let mut front = self.leaves(list, budget)?;
        let (mut inside, mut best) = (at.clone(), None::<(usize, usize, Position)>);
        for (index, &piece) in front.iter().enumerate() {
            if inside.form.is_zero() {
                let back = front.split_off(index);
                return Ok([front, back]);
            }
            let beyond = &inside - &self.pieces[piece].length;
            if !inside.value.is_negative() && !beyond.value.is_positive() {
                let doubts = [&inside.form, &-&beyond.form]
                    .map(|form| usize::from(!build.is_plainly_non_negative(form)));
                if best.as_ref().is_none_or(|best| doubts[0] + doubts[1] < best.0) {
                    best = Some((doubts[0] + doubts[1], index, inside));
                }
            }
            inside = beyond;
        }
        let Some((_, index, offset)) = best.filter(|_| !inside.form.is_zero()) else {
            self.why.require_zero(build, inside.form);
            return Ok([front, Vec::new()]);
        };
        self.why.require(build, offset.form.clone());
        let (head, mut back) = (self.add(offset), front.split_off(index));
        back[0] = self.behead(build, back[0], head);
        front.push(head);
        Ok([front, back])
    }

    /// The pieces of `line` from `low` to `high`.
    pub fn stretch(
        &mut self,
        build: &mut Builder,
        line: usize,
        low: &Position,
        high: &Position,
        budget: &Budget,
    ) -> Result<Vec<usize>, Stop> {
        let [_, rest] = self.split(build, &[line], low, budget)?;
        let [stretch, _] = self.split(build, &rest, &(high - low), budget)?;
        Ok(stretch)
    }

    /// Identifies two lists whose lengths are the same form.
    pub fn unify(
        &mut self,
        build: &mut Builder,
        left: &[usize],
        right: &[usize],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut stacks = [left, right].map(|list| list.iter().rev().copied().collect::<Vec<usize>>());
        let mut patience = STEPS_PER_PIECE * (left.len() + right.len());
        while let Some((a, b)) = self.pop_leaf(&mut stacks[0]).zip(self.pop_leaf(&mut stacks[1])) {
            budget.charge(16)?;
            patience = patience.saturating_sub(1);
            let gap = &self.pieces[b].length - &self.pieces[a].length;
            if a == b {
                continue;
            } else if gap.form.is_zero() || (patience == 0 && gap.value.is_zero()) {
                self.why.require_zero(build, gap.form);
                self.pieces[b].replaced_by = Some(vec![a]);
                continue;
            }
            let a_is_shorter = gap.value.is_positive()
                || (gap.value.is_zero()
                    && !stacks[0].is_empty()
                    && !build.is_plainly_non_negative(&-&gap.form));
            let (short, long, side) = if a_is_shorter { (a, b, 1) } else { (b, a, 0) };
            if patience == 0 && self.pieces[short].length.value.is_zero() {
                self.why.require_zero(build, self.pieces[short].length.form.clone());
                stacks[side].push(long);
            } else {
                stacks[side].push(self.behead(build, long, short));
            }
        }
        Ok(())
    }

    /// Makes the character of `line` at `at` a piece that belongs to `read`. Nothing is cut afterwards.
    pub fn pin(
        &mut self,
        build: &mut Builder,
        line: usize,
        at: &Position,
        read: TermId,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut inside = at.clone();
        for mut piece in self.leaves(&[line], budget)? {
            let length = self.pieces[piece].length.clone();
            if inside.value >= length.value {
                inside = &inside - &length;
                continue;
            } else if self.pieces[piece].read.is_some() {
                break;
            }
            if !inside.form.is_zero() {
                self.why.require(build, inside.form.clone());
                let before = self.add(inside);
                piece = self.behead(build, piece, before);
            }
            let character = self.add(Position::fixed(1));
            self.pieces[character].read = Some(read);
            self.behead(build, piece, character);
            break;
        }
        Ok(())
    }
}
