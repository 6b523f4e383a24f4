//! Tokens, as ranges of a command's bytes.

use crate::error::{Fault, Result, fault, lossy, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Open,
    Close,
    /// A simple symbol, a keyword or a number.
    Word,
    /// A symbol between bars.
    Quoted,
    Literal,
    End,
}

/// The range includes any bars or quotes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

/// More bytes than the standard allows, since tools put `#`, `:`, `'` and brackets in names.
static IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = b'!';
    while byte <= b'~' {
        table[byte as usize] = !matches!(byte, b'(' | b')' | b'"' | b'|' | b';');
        byte += 1;
    }
    table
};

#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    text: &'a [u8],
    pub offset: usize,
    escaped_quotes: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], escaped_quotes: bool) -> Self {
        Self { text, offset: 0, escaped_quotes }
    }

    #[inline(always)]
    pub fn next(&mut self) -> Result<Token> {
        let mut start = self.offset;
        let (kind, end) = loop {
            match self.text.get(start) {
                Some(b' ' | b'\n') => start += 1,
                Some(b'(') => break (Kind::Open, start + 1),
                Some(b')') => break (Kind::Close, start + 1),
                Some(&byte) if IN_WORD[byte as usize] => {
                    break (Kind::Word, self.find(start + 1, |byte| !IN_WORD[byte as usize]));
                }
                Some(b'"') => break (Kind::Literal, self.literal_end(start)?),
                Some(b'|') => break (Kind::Quoted, self.bars_end(start)?),
                Some(_) => start = self.skip_rare_space(start)?,
                None => break (Kind::End, start),
            }
        };
        self.offset = end;
        Ok(Token { kind, start, end })
    }

    /// The same as `next`, for the places that are not worth a copy of it.
    #[inline(never)]
    pub fn token(&mut self) -> Result<Token> {
        self.next()
    }

    #[inline]
    fn find(&self, from: usize, stop: impl Fn(u8) -> bool) -> usize {
        let rest = self.text.get(from..).unwrap_or_default();
        rest.iter().position(|&byte| stop(byte)).map_or(self.text.len(), |at| from + at)
    }

    /// Moves to the next token, and returns its first byte.
    pub fn skip_space(&mut self) -> Result<Option<u8>> {
        loop {
            match self.text.get(self.offset) {
                Some(b' ' | b'\n') => self.offset += 1,
                Some(byte) if !byte.is_ascii_graphic() || *byte == b';' => {
                    self.offset = self.skip_rare_space(self.offset)?;
                }
                first => return Ok(first.copied()),
            }
        }
    }

    fn skip_rare_space(&self, at: usize) -> Result<usize> {
        match &self.text[at..] {
            [b'\t'..=b'\r', ..] => Ok(at + 1),
            [b';', ..] => Ok(self.find(at, |byte| matches!(byte, b'\n' | b'\r'))),
            // A no-break space, which comes with text pasted from the web, and a byte order mark.
            [0xC2, 0xA0, ..] => Ok(at + 2),
            [0xEF, 0xBB, 0xBF, ..] => Ok(at + 3),
            rest => {
                let c = lossy(&rest[..rest.len().min(4)]).chars().next().unwrap_or_default();
                let message = match c {
                    '\u{201C}' | '\u{201D}' => {
                        "a string literal needs straight quotes, not typographic ones".into()
                    }
                    _ if c.is_control() || c == char::REPLACEMENT_CHARACTER => {
                        format!("unexpected byte 0x{:02X}", rest[0])
                    }
                    _ => format!("unexpected character '{c}'; a symbol that holds it goes between bars"),
                };
                Err(fault(at, message))
            }
        }
    }

    fn literal_end(&self, start: usize) -> Result<usize> {
        let mut at = start + 1;
        loop {
            at = self.find(at, |byte| byte == b'"' || byte == b'\\' && self.escaped_quotes);
            match &self.text[at..] {
                [] => return Err(fault(start, "this string literal has no closing quote")),
                [b'"', b'"', ..] | [b'\\', ..] => at += 2,
                _ => return Ok(at + 1),
            }
        }
    }

    fn bars_end(&self, start: usize) -> Result<usize> {
        let end = self.find(start + 1, |byte| byte == b'|');
        if end < self.text.len() { Ok(end + 1) } else { Err(fault(start, "this symbol has no closing bar")) }
    }

    #[inline]
    pub fn spelling(&self, token: Token) -> &'a [u8] {
        &self.text[token.start..token.end]
    }

    /// The token without its bars or quotes.
    #[inline]
    pub fn content(&self, token: Token) -> &'a [u8] {
        let margin = usize::from(matches!(token.kind, Kind::Quoted | Kind::Literal));
        &self.text[token.start + margin..token.end - margin]
    }

    #[inline]
    pub fn text_from(&self, offset: usize) -> &'a [u8] {
        &self.text[offset..]
    }

    pub fn peek(&self) -> Result<Token> {
        self.clone().token()
    }

    /// Reads a closing parenthesis if one is next.
    pub fn closes(&mut self) -> Result<bool> {
        let closes = self.skip_space()? == Some(b')');
        self.offset += usize::from(closes);
        Ok(closes)
    }

    pub fn expect(&mut self, kind: Kind, wanted: &str) -> Result<Token> {
        let token = self.token()?;
        if token.kind == kind { Ok(token) } else { Err(self.unexpected(token, wanted)) }
    }

    #[inline]
    pub fn open(&mut self, wanted: &str) -> Result<()> {
        self.parenthesis(b'(', Kind::Open, wanted)
    }

    #[inline]
    pub fn close(&mut self, wanted: &str) -> Result<()> {
        self.parenthesis(b')', Kind::Close, wanted)
    }

    #[inline]
    fn parenthesis(&mut self, byte: u8, kind: Kind, wanted: &str) -> Result<()> {
        if self.text.get(self.offset) == Some(&byte) {
            self.offset += 1;
            return Ok(());
        }
        self.expect(kind, wanted).map(drop)
    }

    pub fn symbol(&mut self) -> Result<Token> {
        let token = self.token()?;
        match (token.kind, self.spelling(token)) {
            (Kind::Quoted, name) => str::from_utf8(name).map(|_| token).map_err(|error| {
                fault(
                    token.start + error.valid_up_to(),
                    "this symbol is not valid UTF-8; save the file as UTF-8",
                )
            }),
            (Kind::Word, [first, ..]) if !matches!(first, b'0'..=b'9' | b'#' | b':') => Ok(token),
            _ => Err(self.unexpected(token, "a symbol")),
        }
    }

    /// The name of a keyword, without its colon.
    pub fn keyword(&mut self) -> Result<&'a [u8]> {
        let token = self.token()?;
        self.spelling(token).strip_prefix(b":").ok_or_else(|| self.unexpected(token, "a keyword"))
    }

    /// Skips what follows a keyword, which may be nothing, and returns its content.
    pub fn attribute_value(&mut self) -> Result<&'a [u8]> {
        let first = self.peek()?;
        if first.kind == Kind::Close || self.spelling(first).starts_with(b":") {
            return Ok(b"");
        }
        let mut depth = 0usize;
        loop {
            let token = self.token()?;
            match token.kind {
                Kind::Open => depth += 1,
                Kind::Close => depth -= 1,
                Kind::End => return Err(self.unexpected(token, "')'")),
                _ => {}
            }
            if depth == 0 {
                let list = first.kind == Kind::Open;
                return Ok(if list { &self.text[first.start..token.end] } else { self.content(token) });
            }
        }
    }

    /// What was read since `start`, without comments and with even spacing.
    pub fn respell(&self, start: usize) -> Result<String> {
        let mut again = Self { text: &self.text[..self.offset], offset: start, ..*self };
        let (mut out, mut last) = (String::new(), Kind::Open);
        loop {
            let token = again.token()?;
            if token.kind == Kind::End {
                return Ok(out);
            }
            if last != Kind::Open && token.kind != Kind::Close {
                out.push(' ');
            }
            let spelling = lossy(again.spelling(token));
            if token.kind == Kind::Literal {
                out += &spelling.replace('\n', "\\u{a}").replace('\r', "\\u{d}");
            } else {
                out += &spelling;
            }
            last = token.kind;
        }
    }

    #[cold]
    pub fn unexpected(&self, token: Token, wanted: &str) -> Box<Fault> {
        if token.kind == Kind::End {
            let end = self.text.trim_ascii_end().len();
            return fault(end, format!("expected {wanted}, but the input ends; a ')' may be missing"));
        }
        fault(token.start, format!("expected {wanted}, not {}", quoted(self.spelling(token))))
    }
}
