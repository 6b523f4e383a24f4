//! A reply that is worked out but not yet written.
//!
//! Invariant: a draft holds its long strings as ropes, and everything else as text. So whatever can fail
//! does so before the first byte is written, and a model takes little memory however long it prints.

use std::fmt::{self, Display, Write as _};
use std::io;

use base::{Rope, Set, Shape, Stop};
use smtlib::Watch as _;
use term::{Syntax, Terms};

use crate::context::{Watch, rope_term};

/// A string up to this length is part of the text.
const SHORT_STRING: usize = 256;
/// The bytes of text between two looks at the limits.
const BLOCK: usize = 1 << 16;

/// Each text is followed by its string, if it has one.
#[derive(Default)]
pub(super) struct Draft {
    parts: Vec<(String, Option<Rope>)>,
    text: String,
}

/// Writes a draft within the limits, in the syntax of the script.
pub(super) struct Drafter<'a> {
    pub draft: Draft,
    pub watch: Watch<'a>,
    pub syntax: Syntax<'a>,
    /// A longer string is printed with `str.repeat`.
    pub longest_literal: usize,
    pub stop: Option<Stop>,
}

impl fmt::Write for Drafter<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.draft.text += text;
        if self.draft.text.len() >= BLOCK {
            self.draft.end_part(None);
            self.stop = self.watch.working(0).err();
        }
        if self.stop.is_some() { Err(fmt::Error) } else { Ok(()) }
    }
}

impl Drafter<'_> {
    pub fn string(&mut self, string: &Rope) -> fmt::Result {
        if string.len() > SHORT_STRING as i64 {
            self.draft.end_part(Some(string.clone()));
            return Ok(());
        }
        let shown = spelled(self.syntax, string, self.longest_literal);
        write!(self, "{shown}")
    }

    /// Writes `draft` and a line end. Once a limit is reached the long strings that remain keep their
    /// repetitions, so the reply is still whole. One that is long even then gives way to an error, and the
    /// limit is returned.
    pub fn send(&self, draft: &Draft, out: &mut dyn io::Write) -> io::Result<Option<Stop>> {
        let (mut stop, mut is_whole) = (None, true);
        for (text, string) in &draft.parts {
            out.write_all(text.as_bytes())?;
            let Some(string) = string else { continue };
            stop = stop.or_else(|| self.watch.working(0).err());
            match stop {
                None => write!(out, "{}", spelled(self.syntax, string, self.longest_literal))?,
                Some(_) if is_repetitive(string) => write!(out, "{}", spelled(self.syntax, string, 0))?,
                Some(stop) => {
                    write!(out, "(error \"cannot print this value: {stop}\")")?;
                    is_whole = false;
                }
            }
        }
        out.write_all(format!("{}\n", draft.text).as_bytes())?;
        Ok(stop.filter(|_| !is_whole))
    }
}

impl Draft {
    fn end_part(&mut self, string: Option<Rope>) {
        self.parts.push((std::mem::take(&mut self.text), string));
    }
}

fn spelled(syntax: Syntax<'_>, string: &Rope, longest_literal: usize) -> impl Display {
    fmt::from_fn(move |f| {
        if string.len() <= longest_literal as i64 || string.as_flat().is_some() {
            return syntax.literal(string).fmt(f);
        }
        let mut scratch = Terms::default();
        let term = rope_term(&mut scratch, string);
        scratch.display_in(syntax, term).fmt(f)
    })
}

/// Whether the rope's own description fits a block.
fn is_repetitive(string: &Rope) -> bool {
    let (mut pending, mut seen, mut size) = (vec![string], Set::default(), 0);
    while let Some(rope) = pending.pop().filter(|_| size <= BLOCK) {
        size += 1;
        match rope.shape() {
            _ if !seen.insert(rope.address()) => {}
            Shape::Flat(chars) => size += chars.len(),
            Shape::Concat(parts) => pending.extend(parts),
            Shape::Repeat(body, _) => pending.push(body),
        }
    }
    size <= BLOCK
}
