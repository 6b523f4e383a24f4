//! Comparing ropes.
//!
//! Two cursors walk the leaves and jump over repetitions that are known to agree. Where sharing makes that
//! walk much longer than the descriptions, recompression takes over.

use std::cmp::Ordering;

use super::Rope;
use super::cursor::Cursor;
use super::recompress::recompress;
use crate::{Budget, Int, Stop};

/// Ticks that a walk gets whatever the size of the ropes. Recompression rarely costs less.
const FREE_WALK: u64 = 4096;
/// Ticks that a walk gets for each unit of the descriptions, enough for any rope without sharing.
const WALK_PER_SIZE: u64 = 8;
const TICKS_PER_LEAF: usize = 4;
const CHARS_PER_TICK: usize = 32;

fn flat_mismatch(left: &[u32], right: &[u32], budget: &Budget) -> Result<Option<usize>, Stop> {
    let found = left.iter().zip(right).position(|(a, b)| a != b);
    budget.charge(1 + found.unwrap_or(left.len().min(right.len())) / CHARS_PER_TICK)?;
    Ok(found)
}

/// How far two ropes must agree, given that they do up to `position`. By the theorem of Fine and Wilf,
/// repetitions with periods `p` and `q` that agree on `p + q` characters agree wherever they overlap.
fn implied_agreement(left: &Cursor, right: &Cursor, position: &Int) -> Int {
    let mut reach = position;
    for a in &left.repetitions {
        for b in &right.repetitions {
            if position - (&a.start).max(&b.start) >= &a.period + &b.period {
                reach = reach.max((&a.end).min(&b.end));
            }
        }
    }
    reach.clone()
}

impl Rope {
    /// The first index, within the shorter rope, at which the two differ.
    pub fn mismatch(&self, other: &Self, budget: &Budget) -> Result<Option<Int>, Stop> {
        if self.address() == other.address() {
            return Ok(None);
        }
        if let (Some(left), Some(right)) = (self.as_flat(), other.as_flat()) {
            return Ok(flat_mismatch(left, right, budget)?.map(Int::from));
        }
        if let Some(found) = budget.turn(FREE_WALK, || self.walk_to_mismatch(other, budget))? {
            return Ok(found);
        }
        let ticks = FREE_WALK + WALK_PER_SIZE * (self.size() + other.size()) as u64;
        if let Some(found) = budget.turn(ticks, || self.walk_to_mismatch(other, budget))? {
            return Ok(found);
        }
        let common = recompress(self, other, budget)?.common_prefix(budget)?;
        Ok((common < self.len().min(other.len())).then_some(common))
    }

    fn walk_to_mismatch(&self, other: &Self, budget: &Budget) -> Result<Option<Int>, Stop> {
        let (mut left, mut right) = (Cursor::new(self), Cursor::new(other));
        let (mut position, end) = (Int::ZERO, self.len().min(other.len()));
        while position < end {
            let (a, b) = (left.seek(&position), right.seek(&position));
            budget.charge(TICKS_PER_LEAF + left.repetitions.len() * right.repetitions.len())?;
            if let Some(offset) = flat_mismatch(a, b, budget)? {
                return Ok(Some(position + Int::from(offset)));
            }
            position = implied_agreement(&left, &right, &(position + Int::from(a.len().min(b.len()))));
        }
        Ok(None)
    }

    pub fn equals(&self, other: &Self, budget: &Budget) -> Result<bool, Stop> {
        Ok(self.len() == other.len() && self.mismatch(other, budget)?.is_none())
    }

    /// The lexicographic order.
    pub fn compare(&self, other: &Self, budget: &Budget) -> Result<Ordering, Stop> {
        Ok(match self.mismatch(other, budget)? {
            Some(index) => self.at(&index).cmp(&other.at(&index)),
            None => self.len().cmp(&other.len()),
        })
    }
}
