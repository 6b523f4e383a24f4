//! The input, cut into commands.
//!
//! Invariants: a stream is read only while the current command is incomplete, and only that command is
//! kept. Lines are counted when text is dropped or a position is asked for, never while reading tokens.

use std::borrow::Cow;
use std::io::{ErrorKind, Read};

use crate::encoding::Utf16;
use crate::error::{Position, Result, fault, lossy};

/// The most bytes in one command.
pub(crate) const LONGEST_COMMAND: usize = 1 << 28;
/// The capacity of a pipe, so that one read drains it.
const READ_SIZE: usize = 1 << 16;
/// The bytes shown on each side of an error.
const EXCERPT: usize = 60;

pub struct Source<'a> {
    text: Cow<'a, [u8]>,
    /// Where the current command, or the space before it, starts.
    start: usize,
    stream: Option<Stream<'a>>,
    counted: Counter,
}

struct Stream<'a> {
    input: Box<dyn Read + 'a>,
    piece: Vec<u8>,
    utf16: Option<Utf16>,
    encoding_known: bool,
}

/// The line and column at an offset, counted from 0.
#[derive(Clone, Copy, Default)]
struct Counter {
    offset: usize,
    line: usize,
    column: usize,
    after_return: bool,
}

impl Counter {
    fn advance(&mut self, text: &[u8], to: usize) {
        for (at, &byte) in text.iter().enumerate().take(to).skip(self.offset) {
            match byte {
                b'\n' if self.after_return => {}
                b'\n' | b'\r' => (self.line, self.column) = (self.line + 1, 0),
                0x80..0xC0 => {}
                0xEF if text[at..].starts_with("\u{FEFF}".as_bytes()) => {}
                _ => self.column += 1,
            }
            self.after_return = byte == b'\r';
        }
        self.offset = self.offset.max(to);
    }
}

#[derive(Clone, Copy, Default)]
enum Inside {
    #[default]
    Code,
    Comment,
    Literal,
    Escape,
    Bars,
    /// Text outside every command, which ends with its line or at the next command.
    Stray,
}

/// Finds the end of a command without understanding it, and can resume when more text arrives.
#[derive(Default)]
struct Framer {
    scanned: usize,
    depth: usize,
    inside: Inside,
}

impl Framer {
    fn length(&mut self, text: &[u8], escaped_quotes: bool) -> Option<usize> {
        for (at, &byte) in text.iter().enumerate().skip(self.scanned) {
            match (self.inside, byte) {
                (Inside::Code, b'(') => self.depth += 1,
                (Inside::Code, b')') if self.depth <= 1 => return Some(at + 1),
                (Inside::Code, b')') => self.depth -= 1,
                (Inside::Code, b';') => self.inside = Inside::Comment,
                (Inside::Code, _) if self.depth == 0 && !byte.is_ascii_whitespace() => {
                    self.inside = Inside::Stray
                }
                (Inside::Code, b'"') | (Inside::Escape, _) => self.inside = Inside::Literal,
                (Inside::Code, b'|') => self.inside = Inside::Bars,
                (Inside::Literal, b'\\') if escaped_quotes => self.inside = Inside::Escape,
                (Inside::Comment, b'\n' | b'\r') | (Inside::Literal, b'"') | (Inside::Bars, b'|') => {
                    self.inside = Inside::Code;
                }
                (Inside::Stray, b'(' | b';' | b'\n' | b'\r') => return Some(at),
                _ => {}
            }
        }
        self.scanned = text.len();
        None
    }
}

impl<'a> Source<'a> {
    /// A whole script, which is read in one pass.
    pub fn of_bytes(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        let mut text = bytes.into();
        if let Some(mut utf16) = Utf16::detect(&text) {
            let mut decoded = Vec::new();
            utf16.decode(&text, &mut decoded);
            text = decoded.into();
        }
        Self { text, start: 0, stream: None, counted: Counter::default() }
    }

    /// A script whose writer may wait for each reply.
    pub fn of_stream(input: impl Read + 'a) -> Self {
        let piece = vec![0; READ_SIZE];
        let stream = Stream { input: Box::new(input), piece, utf16: None, encoding_known: false };
        Self { stream: Some(stream), ..Self::of_bytes(Vec::new()) }
    }

    /// Text that starts with all of the next command, or `None` at the end. An error ends the input.
    pub(crate) fn next_text(&mut self, escaped_quotes: bool) -> Result<Option<&[u8]>> {
        let mut framer = Framer::default();
        while let Some(stream) = &self.stream {
            if stream.encoding_known
                && let Some(length) = framer.length(&self.text[self.start..], escaped_quotes)
            {
                return Ok(Some(&self.text[self.start..][..length]));
            }
            self.read_more().inspect_err(|_| self.stream = None)?;
        }
        Ok(Some(&self.text[self.start..]).filter(|rest| !rest.is_empty()))
    }

    fn read_more(&mut self) -> Result<()> {
        self.counted.advance(&self.text, self.start);
        let text = self.text.to_mut();
        text.drain(..self.start);
        (self.start, self.counted.offset) = (0, 0);
        if text.len() > LONGEST_COMMAND {
            return Err(fault(0, format!("a command may have at most {LONGEST_COMMAND} bytes")));
        }
        let Some(stream) = &mut self.stream else { return Ok(()) };
        match (stream.input.read(&mut stream.piece), &mut stream.utf16) {
            (Ok(0), _) => self.stream = None,
            (Ok(count), Some(utf16)) => utf16.decode(&stream.piece[..count], text),
            (Ok(count), None) => {
                text.extend_from_slice(&stream.piece[..count]);
                if !stream.encoding_known && text.len() >= 2 {
                    (stream.encoding_known, stream.utf16) = (true, Utf16::detect(text));
                    if let Some(utf16) = &mut stream.utf16 {
                        utf16.decode(&std::mem::take(text), text);
                    }
                }
            }
            (Err(error), _) if error.kind() == ErrorKind::Interrupted => {}
            (Err(error), _) => return Err(fault(0, format!("cannot read the input: {error}"))),
        }
        Ok(())
    }

    /// The text of the current command, however malformed.
    pub(crate) fn command_text(&self, escaped_quotes: bool) -> &[u8] {
        let rest = &self.text[self.start..];
        &rest[..Framer::default().length(rest, escaped_quotes).unwrap_or(rest.len())]
    }

    pub(crate) fn consume(&mut self, length: usize) {
        self.start += length;
    }

    pub(crate) fn abandon(&mut self) {
        (self.start, self.stream) = (self.text.len(), None);
    }

    /// The offset of the unread text, which stays valid until the next command is read.
    pub(crate) fn offset(&self) -> usize {
        self.start
    }

    /// Offsets must be asked for in increasing order.
    pub(crate) fn position(&mut self, offset: usize) -> Position {
        let offset = offset.min(self.text.len());
        self.counted.advance(&self.text, offset.min(self.start));
        let mut place = self.counted;
        place.advance(&self.text, offset);
        let line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let (before, after) = self.text.split_at(offset);
        let before = before[offset.saturating_sub(EXCERPT)..].rsplit(line_end).next().unwrap_or_default();
        let after = after[..after.len().min(EXCERPT)].split(line_end).next().unwrap_or_default();
        let printable = |bytes: &[u8]| lossy(bytes).replace(char::is_control, " ").replace('\u{FEFF}', "");
        Position {
            line: place.line + 1,
            column: place.column + 1,
            before: printable(before),
            after: printable(after),
        }
    }
}
