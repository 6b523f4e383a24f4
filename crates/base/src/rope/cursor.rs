//! A position in a rope that only moves forward.
//!
//! Invariant: `path` leads from the root to the leaf that holds the position last sought.

use super::{Rope, Shape};
use crate::Int;

struct Frame<'a> {
    rope: &'a Rope,
    start: Int,
    end: Int,
    /// In a concatenation, the child that was entered last and where it starts.
    child: (usize, Int),
}

/// A repetition around the position.
pub struct Periodic {
    pub start: Int,
    pub end: Int,
    pub period: Int,
}

pub struct Cursor<'a> {
    path: Vec<Frame<'a>>,
    /// Outermost first. Each at least doubles the length, so there are few.
    pub repetitions: Vec<Periodic>,
}

impl<'a> Cursor<'a> {
    pub fn new(rope: &'a Rope) -> Self {
        let mut cursor = Self { path: Vec::new(), repetitions: Vec::new() };
        cursor.enter(rope, Int::ZERO);
        cursor
    }

    fn enter(&mut self, rope: &'a Rope, start: Int) {
        let end = &start + rope.len();
        if let Shape::Repeat(body, _) = rope.shape() {
            self.repetitions.push(Periodic { start: start.clone(), end: end.clone(), period: body.len() });
        }
        self.path.push(Frame { rope, child: (0, start.clone()), start, end });
    }

    /// The rest of the leaf at `position`, which is in range and not before the last one.
    pub fn seek(&mut self, position: &Int) -> &'a [u32] {
        while self.path.pop_if(|frame| frame.end <= *position).is_some() {}
        while self.repetitions.pop_if(|repetition| repetition.end <= *position).is_some() {}
        loop {
            let frame = self.path.last_mut().expect("the position is in range");
            let offset = position - &frame.start;
            match frame.rope.shape() {
                Shape::Flat(chars) => return &chars[offset.to_usize().expect("a leaf fits in memory")..],
                Shape::Repeat(body, _) => self.enter(body, position - offset.rem_euclid(&body.len())),
                Shape::Concat(parts) => {
                    let (index, start) = &mut frame.child;
                    while &*start + parts[*index].len() <= *position {
                        *start += parts[*index].len();
                        *index += 1;
                    }
                    let (part, start) = (&parts[*index], start.clone());
                    self.enter(part, start);
                }
            }
        }
    }
}
