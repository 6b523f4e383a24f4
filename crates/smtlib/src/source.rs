//! The input, cut into commands.
//!
//! Invariants: a stream is read only while the current command is incomplete, and only that command is
//! kept. Lines are counted when text is dropped or a position is asked for, never while reading tokens.

use std::borrow::Cow;
use std::io::{Cursor, ErrorKind, Read};

use base::Stop;
use encoding_rs::Decoder;

use crate::encoding::{decode, utf16_decoder};
use crate::error::{Position, Result, fault, lossy, stopped};
use crate::framer::Framer;
use crate::lexer::Lexer;
use crate::pace::Watch;

/// The most bytes in one command.
pub(crate) const LONGEST_COMMAND: usize = 1 << 28;
/// A command up to this size is fetched without a look at the limits.
const SHORT_COMMAND: usize = 1 << 20;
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
    utf16: Option<Decoder>,
    encoding_known: bool,
    /// The state inside a command that was refused before its end arrived.
    skipping: Option<Framer>,
}

/// Whether more may be fetched of the command that `text` starts with.
fn may_grow(text: &[u8], watch: &dyn Watch) -> Result<()> {
    let start = || {
        let mut lexer = Lexer::new(text, false);
        lexer.skip_space().map_or(0, |_| lexer.offset)
    };
    if text.len() > LONGEST_COMMAND {
        return Err(fault(start(), format!("a command may have at most {LONGEST_COMMAND} bytes")));
    }
    watch.fetching().map_err(|stop| stopped(start(), stop))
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

impl<'a> Source<'a> {
    /// A whole script, which is read in one pass.
    pub fn of_bytes(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        let text = bytes.into();
        if utf16_decoder(&text).is_some() {
            return Self::of_stream(Cursor::new(text));
        }
        Self { text, start: 0, stream: None, counted: Counter::default() }
    }

    /// A script whose writer may wait for each reply.
    pub fn of_stream(input: impl Read + 'a) -> Self {
        let piece = vec![0; READ_SIZE];
        let stream =
            Stream { input: Box::new(input), piece, utf16: None, encoding_known: false, skipping: None };
        Self { text: Cow::default(), start: 0, stream: Some(stream), counted: Counter::default() }
    }

    /// Text that starts with all of the next command, or `None` at the end. After an error the caller
    /// consumes the text so far, and the next call skips the rest of that command.
    #[inline]
    pub(crate) fn next_text(&mut self, escaped_quotes: bool, watch: &dyn Watch) -> Result<Option<&[u8]>> {
        if self.stream.is_some()
            && let Some(length) = self.fetch_command(escaped_quotes, watch)?
        {
            return Ok(Some(&self.text[self.start..][..length]));
        }
        Ok(Some(&self.text[self.start..]).filter(|rest| !rest.is_empty()))
    }

    /// The length of the next command, or `None` if the stream ends first.
    fn fetch_command(&mut self, escaped_quotes: bool, watch: &dyn Watch) -> Result<Option<usize>> {
        if let Some(refused) = self.stream.as_mut().and_then(|stream| stream.skipping.take()) {
            self.skip_rest(refused, escaped_quotes, watch)?;
        }
        let mut framer = Framer::default();
        while let Some(stream) = &mut self.stream {
            let rest = &self.text[self.start..];
            if stream.encoding_known
                && let Some(length) = framer.length(rest, escaped_quotes)
            {
                return Ok(Some(length));
            }
            if rest.len() > SHORT_COMMAND {
                if framer.is_before_command() {
                    self.drop_space(std::mem::take(&mut framer).is_in_comment());
                } else if let Err(refusal) = may_grow(rest, watch) {
                    stream.skipping = Some(framer);
                    return Err(refusal);
                }
            }
            self.read_more()?;
        }
        Ok(None)
    }

    /// Space and comments belong to no command, so they count against no limit.
    fn drop_space(&mut self, in_comment: bool) {
        self.start = self.text.len();
        if in_comment {
            self.text.to_mut().push(b';');
        }
    }

    fn skip_rest(&mut self, mut framer: Framer, escaped_quotes: bool, watch: &dyn Watch) -> Result<()> {
        while self.stream.is_some() {
            self.start = self.text.len();
            framer.forget_scanned();
            self.read_more()?;
            if let Some(length) = framer.length(&self.text, escaped_quotes) {
                self.consume(length);
                break;
            }
            // Skipping takes no memory.
            if let Err(stop @ (Stop::Timeout | Stop::Interrupted)) = watch.fetching() {
                self.abandon();
                return Err(stopped(0, stop));
            }
        }
        Ok(())
    }

    /// Drops the text that was consumed and reads once. An error ends the input.
    fn read_more(&mut self) -> Result<()> {
        self.counted.advance(&self.text, self.start);
        let text = self.text.to_mut();
        text.drain(..self.start);
        if self.start > SHORT_COMMAND {
            text.shrink_to_fit();
        }
        (self.start, self.counted.offset) = (0, 0);
        let Some(stream) = &mut self.stream else { return Ok(()) };
        match (stream.input.read(&mut stream.piece), &mut stream.utf16) {
            (Ok(0), _) => self.stream = None,
            (Ok(count), Some(decoder)) => decode(decoder, &stream.piece[..count], text),
            (Ok(count), None) => {
                text.extend_from_slice(&stream.piece[..count]);
                if !stream.encoding_known && text.len() >= 2 {
                    (stream.encoding_known, stream.utf16) = (true, utf16_decoder(text));
                    stream.utf16.iter_mut().for_each(|decoder| decode(decoder, &std::mem::take(text), text));
                }
            }
            (Err(error), _) if error.kind() == ErrorKind::Interrupted => {}
            (Err(error), _) => {
                self.stream = None;
                return Err(fault(0, format!("cannot read the input: {error}")));
            }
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

    /// Ends the input.
    pub fn abandon(&mut self) {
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
