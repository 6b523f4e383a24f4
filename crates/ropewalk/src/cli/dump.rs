//! One string of a model as raw bytes, in constant memory however long it is.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use base::{Int, Rope, Set, Shape};
use term::{Sort, Value};

use super::with_path;
use crate::session::Session;

/// Short repetitions are written in blocks of about this many bytes.
const BLOCK: usize = 1 << 16;

pub(super) struct Dump {
    pub name: String,
    /// Standard output if there is none.
    pub file: Option<PathBuf>,
}

impl Dump {
    pub fn write(&self, session: &mut Session) -> io::Result<()> {
        let failure = |why: &str| io::Error::other(format!("cannot dump '{}': {why}", self.name));
        let term = session.reader.constant(&self.name).ok_or_else(|| failure("it is not declared"))?;
        let strings =
            Vec::from_iter(Some(term).filter(|&term| session.context.terms.sort(term) == Sort::String));
        let Some(Value::Str(rope)) = session.context.values(&strings).map_err(|why| failure(&why))?.pop()
        else {
            return Err(failure("it is not a String"));
        };
        if let Some(code) = wide_character(&rope) {
            return Err(failure(&format!(
                "it holds \\u{{{code:x}}}, which is not a byte; assert that it is in \
                 (re.* (re.range \"\\u{{0}}\" \"\\u{{ff}}\"))"
            )));
        }
        match &self.file {
            Some(path) => File::create(path)
                .and_then(|file| stream(&rope, file))
                .map_err(|error| with_path("write", path, error)),
            None => stream(&rope, io::stdout()),
        }
    }
}

fn wide_character(root: &Rope) -> Option<u32> {
    let (mut pending, mut seen) = (vec![root], Set::default());
    while let Some(rope) = pending.pop() {
        match rope.shape() {
            _ if !seen.insert(rope.address()) => {}
            Shape::Concat(parts) => pending.extend(parts),
            Shape::Repeat(body, _) => pending.push(body),
            Shape::Flat(chars) => {
                if let Some(&code) = chars.iter().find(|&&code| code > 0xFF) {
                    return Some(code);
                }
            }
        }
    }
    None
}

fn stream(root: &Rope, out: impl Write) -> io::Result<()> {
    let bytes = |chars: &[u32]| chars.iter().map(|&code| code as u8).collect::<Vec<u8>>();
    let mut out = BufWriter::with_capacity(BLOCK, out);
    let mut pending = vec![(root, Int::ONE)];
    while let Some((rope, mut times)) = pending.pop() {
        if let Some(chars) = rope.to_vec(BLOCK) {
            let fit = BLOCK / chars.len().max(1);
            let copies = times.to_usize().map_or(fit, |times| times.min(fit));
            let block = bytes(&chars).repeat(copies);
            while times.is_positive() {
                let now = times.to_usize().map_or(copies, |times| times.min(copies));
                out.write_all(&block[..now * chars.len()])?;
                times -= Int::from(now);
            }
            continue;
        }
        if times > 1 {
            pending.push((rope, &times - 1));
        }
        match rope.shape() {
            Shape::Flat(chars) => out.write_all(&bytes(chars))?,
            Shape::Concat(parts) => pending.extend(parts.iter().rev().map(|part| (part, Int::ONE))),
            Shape::Repeat(body, count) => pending.push((body, count.clone())),
        }
    }
    out.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_repetitions_stream_as_their_expansion() {
        let inner = Rope::concat([Rope::from("ab\u{ff}").repeat(&30_001.into()), "!".into()]);
        let rope =
            Rope::concat(["<".into(), inner.repeat(&3.into()), Rope::from("z").repeat(&70_000.into())]);
        let mut bytes = Vec::new();
        stream(&rope, &mut bytes).unwrap();
        assert_eq!(Some(bytes.into_iter().map(u32::from).collect()), rope.to_vec(usize::MAX));
        assert_eq!(wide_character(&rope), None);
        assert_eq!(wide_character(&Rope::concat([rope, "\u{100}".into()])), Some(0x100));
    }
}
