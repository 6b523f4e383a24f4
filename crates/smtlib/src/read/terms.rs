//! Terms, built as their closing parentheses arrive.
//!
//! Invariant: each open parenthesis is a frame, and each finished term waits on the argument stack for
//! the frame above it. The stacks are empty between terms and keep their capacity.

use std::sync::Arc;

use base::Int;
use term::{Sort, SymbolId, TermId};

use super::commands::unknown;
use super::{Meaning, Parser};
use crate::build::{self, Definition, Misuse, Operator};
use crate::error::{Fault, Result, fault, lossy, quoted};
use crate::lexer::{Kind, Token};
use crate::literal::{self, Escapes};

/// The most levels of nesting in a term.
const DEEPEST: usize = 2_000_000;
/// The most digits in a numeral, which keeps conversion under a second.
const LONGEST_NUMERAL: usize = 200_000;
/// Every numeral of this many digits fits a machine word.
const WORD_DIGITS: usize = 18;

enum Head {
    /// With the number of its indices, which wait on their own stack.
    Operator(Operator, usize),
    Function(SymbolId),
    Defined(Arc<Definition>),
    /// A `let` that is reading the value of a binding. The number is where its names start.
    Binding(usize),
    /// A `let` that is reading its body. The number is how many locals there are outside it.
    Body(usize),
    Annotation,
}

struct Frame {
    head: Head,
    /// Where the name of the head is written.
    name: usize,
    /// Where the parenthesis is.
    start: usize,
    first_arg: usize,
}

#[derive(Default)]
pub(super) struct Stacks {
    frames: Vec<Frame>,
    args: Vec<TermId>,
    /// Where each of `args` is written.
    starts: Vec<usize>,
    indices: Vec<Int>,
    let_names: Vec<Token>,
    chars: Vec<u32>,
}

impl Stacks {
    fn drop_args(&mut self, first: usize) {
        self.args.truncate(first);
        self.starts.truncate(first);
    }
}

impl Parser<'_> {
    pub(super) fn term(&mut self) -> Result<TermId> {
        loop {
            let token = self.lexer.next()?;
            let mut start = token.start;
            let mut term = match token.kind {
                Kind::Open => match self.open(start)? {
                    Some(constant) => constant,
                    None => continue,
                },
                Kind::Close => self.close(token, &mut start)?,
                Kind::Word | Kind::Quoted => self.atom(token)?,
                Kind::Literal => self.string(token)?,
                Kind::End => return Err(self.lexer.unexpected(token, "a term or ')'")),
            };
            loop {
                let stacks = &mut self.reader.stacks;
                let Some(frame) = stacks.frames.last() else { return Ok(term) };
                match frame.head {
                    Head::Body(outer) => {
                        self.lexer.close("')' to end the let")?;
                        self.reader.locals.truncate(outer);
                    }
                    Head::Annotation => term = self.annotate(term)?,
                    _ => {
                        stacks.args.push(term);
                        stacks.starts.push(start);
                        if let Head::Binding(first_name) = frame.head {
                            self.lexer.close("')' to end the binding")?;
                            self.next_binding(first_name)?;
                        }
                        break;
                    }
                }
                start = self.reader.stacks.frames.pop().map_or(start, |frame| frame.start);
            }
        }
    }

    /// Reads what follows an opening parenthesis: a whole constant, or the head of a new frame.
    #[inline]
    fn open(&mut self, start: usize) -> Result<Option<TermId>> {
        let mut token = self.lexer.next()?;
        let head = match (token.kind, self.lexer.spelling(token)) {
            (Kind::Word, b"let") => {
                self.lexer.open("'(' and the bindings")?;
                let first_name = self.reader.stacks.let_names.len();
                self.push_frame(Head::Binding(first_name), token, start)?;
                return self.next_binding(first_name).map(|()| None);
            }
            (Kind::Word, b"!") => Head::Annotation,
            (Kind::Word, b"_") => return self.indexed_constant().map(Some),
            (Kind::Word, b"as") => return self.qualified_constant().map(Some),
            (Kind::Word | Kind::Quoted, _) => self.function(token)?,
            (Kind::Open, _) => {
                let marker = self.lexer.token()?;
                let indexed = match self.lexer.spelling(marker) {
                    b"_" => true,
                    b"as" => false,
                    _ => return Err(self.lexer.unexpected(marker, "'_' or 'as' after '(('")),
                };
                token = self.lexer.symbol()?;
                if indexed {
                    Head::Operator(self.operator(token)?, self.indices()?)
                } else {
                    self.qualified_function(token)?
                }
            }
            _ => return Err(self.lexer.unexpected(token, "a function")),
        };
        self.push_frame(head, token, start).map(|()| None)
    }

    #[inline]
    fn push_frame(&mut self, head: Head, name: Token, start: usize) -> Result<()> {
        let stacks = &mut self.reader.stacks;
        if stacks.frames.len() >= DEEPEST {
            return Err(fault(start, format!("terms may nest {DEEPEST} levels deep")));
        }
        stacks.frames.push(Frame { head, name: name.start, start, first_arg: stacks.args.len() });
        Ok(())
    }

    #[inline]
    fn function(&mut self, token: Token) -> Result<Head> {
        Ok(match self.reader.symbols.get(self.lexer.content(token)) {
            Some(Meaning::Function(symbol)) => Head::Function(*symbol),
            Some(Meaning::Defined(definition)) => Head::Defined(definition.clone()),
            _ => Head::Operator(self.operator(token)?, 0),
        })
    }

    #[inline]
    fn operator(&mut self, token: Token) -> Result<Operator> {
        let name = self.lexer.content(token);
        self.reader.dialect.old_names |= build::is_old_name(name);
        Operator::named(name).ok_or_else(|| self.unknown_symbol(token))
    }

    #[cold]
    fn unknown_symbol(&self, token: Token) -> Box<Fault> {
        let (name, reader) = (self.lexer.content(token), &*self.reader);
        if reader.locals.get(name).is_some() || reader.symbols.get(name).is_some() {
            return fault(
                token.start,
                format!("{} is not a function, so it takes no arguments", quoted(name)),
            );
        }
        let known = reader.locals.recent().chain(reader.symbols.recent());
        unknown("symbol", name, token.start, known.chain(build::names().map(|name| name.as_bytes())))
    }

    /// Applies the head of the top frame, and moves `start` to its opening parenthesis.
    #[inline]
    fn close(&mut self, token: Token, start: &mut usize) -> Result<TermId> {
        let stacks = &mut self.reader.stacks;
        let Some(frame) = stacks.frames.pop() else { return Err(self.lexer.unexpected(token, "a term")) };
        let args = &stacks.args[frame.first_arg..];
        let built = match &frame.head {
            Head::Operator(operator, count) => {
                let first_index = stacks.indices.len() - count;
                let built = operator.apply(self.terms, &stacks.indices[first_index..], args);
                stacks.indices.truncate(first_index);
                built
            }
            Head::Function(symbol) => build::call(self.terms, *symbol, args),
            Head::Defined(definition) => definition.apply(self.terms, args),
            Head::Binding(_) | Head::Body(_) | Head::Annotation => {
                return Err(self.lexer.unexpected(token, "a term"));
            }
        };
        let term = built.map_err(|misuse| self.misused(frame.name, frame.first_arg, misuse))?;
        self.reader.stacks.drop_args(frame.first_arg);
        *start = frame.start;
        Ok(term)
    }

    /// Points at the operator written at `name`, at its argument, or into its argument.
    #[cold]
    fn misused(&self, name: usize, first_arg: usize, misuse: Misuse) -> Box<Fault> {
        let token_at = |offset: usize| {
            let mut lexer = self.lexer.clone();
            lexer.offset = offset;
            lexer.token().unwrap_or(Token { kind: Kind::End, start: offset, end: offset })
        };
        let mut at = misuse.argument.map_or(name, |index| self.reader.stacks.starts[first_arg + index]);
        if let (Some(index), literal @ Token { kind: Kind::Literal, .. }) = (misuse.character, token_at(at)) {
            at +=
                1 + literal::offset_of_char(self.lexer.content(literal), self.reader.dialect.escapes, index);
        }
        fault(at, format!("{} {}", quoted(self.lexer.content(token_at(name))), misuse.message))
    }

    /// Starts the next binding of the top `let`, or binds them all at once and starts its body.
    fn next_binding(&mut self, first_name: usize) -> Result<()> {
        if !self.lexer.closes()? {
            self.lexer.open("'(' and a binding")?;
            self.reader.stacks.let_names.push(self.lexer.symbol()?);
            return Ok(());
        }
        let (stacks, locals) = (&mut self.reader.stacks, &mut self.reader.locals);
        let (outer, first_arg) = (locals.len(), stacks.args.len() - (stacks.let_names.len() - first_name));
        for (token, &value) in stacks.let_names.drain(first_name..).zip(&stacks.args[first_arg..]) {
            let name = self.lexer.content(token);
            if locals.bind(name, value).is_some_and(|hidden| hidden >= outer) {
                return Err(fault(token.start, format!("{} is bound twice", quoted(name))));
            }
        }
        stacks.drop_args(first_arg);
        if let Some(frame) = stacks.frames.last_mut() {
            frame.head = Head::Body(outer);
        }
        Ok(())
    }

    fn annotate(&mut self, term: TermId) -> Result<TermId> {
        while !self.lexer.closes()? {
            if self.lexer.keyword()? == b"named" {
                let token = self.lexer.symbol()?;
                self.bind(token, Meaning::Labelled(term))?;
                self.labelled = Some((term, self.lexer.content(token)));
            } else {
                self.lexer.attribute_value()?;
            }
        }
        Ok(term)
    }

    #[inline]
    fn atom(&mut self, token: Token) -> Result<TermId> {
        let name = self.lexer.content(token);
        match (token.kind, name) {
            (Kind::Word, [b'0'..=b'9', ..]) => return Ok(self.terms.int(numeral(name, token.start)?)),
            (Kind::Word, [b'#', ..]) => {
                let (value, width) = bit_string(name, token.start)?;
                return Ok(self.terms.bit_vector(&value, width));
            }
            _ => {}
        }
        if let Some(&term) = self.reader.locals.get(name) {
            return Ok(term);
        }
        match self.reader.symbols.get(name) {
            Some(Meaning::Term(term) | Meaning::Labelled(term)) => Ok(*term),
            Some(_) => {
                Err(fault(token.start, format!("{} is a function, so it needs arguments", quoted(name))))
            }
            None => self.built_in_constant(token),
        }
    }

    fn built_in_constant(&mut self, token: Token) -> Result<TermId> {
        match self.lexer.spelling(token) {
            [b'-', digits @ ..] if digits.first().is_some_and(u8::is_ascii_digit) => {
                Ok(self.terms.int(-numeral(digits, token.start)?))
            }
            _ => self
                .operator(token)?
                .apply(self.terms, &[], &[])
                .map_err(|misuse| self.misused(token.start, 0, misuse)),
        }
    }

    fn string(&mut self, token: Token) -> Result<TermId> {
        let (text, dialect, chars) =
            (self.lexer.content(token), &mut self.reader.dialect, &mut self.reader.stacks.chars);
        chars.clear();
        literal::decode(text, dialect.escapes, chars)
            .map_err(|(at, message)| fault(token.start + 1 + at, message))?;
        if dialect.escapes == Escapes::Standard && !dialect.ignored_escapes {
            dialect.ignored_escapes = literal::has_c_escape(text);
        }
        Ok(if chars.is_empty() { TermId::EMPTY } else { self.terms.string(&chars[..]) })
    }

    pub(super) fn index(&self, token: Token) -> Result<Int> {
        match self.lexer.spelling(token) {
            digits @ [b'0'..=b'9', ..] => numeral(digits, token.start),
            bits @ [b'#', ..] => Ok(bit_string(bits, token.start)?.0),
            _ => Err(self.lexer.unexpected(token, "a numeral")),
        }
    }

    /// Stacks the indices up to the closing parenthesis, and counts them.
    fn indices(&mut self) -> Result<usize> {
        let before = self.reader.stacks.indices.len();
        while !self.lexer.closes()? {
            let token = self.lexer.token()?;
            let index = self.index(token)?;
            self.reader.stacks.indices.push(index);
        }
        Ok(self.reader.stacks.indices.len() - before)
    }

    /// The rest of `(_ bv5 8)` or `(_ char #x41)`.
    fn indexed_constant(&mut self) -> Result<TermId> {
        let (token, before) = (self.lexer.symbol()?, self.reader.stacks.indices.len());
        self.indices()?;
        let indices = self.reader.stacks.indices.split_off(before);
        let built = match (self.lexer.content(token).strip_prefix(b"bv"), &indices[..]) {
            (Some(digits @ [b'0'..=b'9', ..]), [bits]) => {
                let value = numeral(digits, token.start)?;
                build::width(bits).map(|width| self.terms.bit_vector(&value, width))
            }
            _ => self.operator(token)?.apply(self.terms, &indices, &[]),
        };
        built.map_err(|misuse| self.misused(token.start, 0, misuse))
    }

    /// The rest of `(as name sort)`.
    fn qualified_constant(&mut self) -> Result<TermId> {
        let token = self.lexer.symbol()?;
        let term = self.atom(token)?;
        self.qualifier(token, Some(self.terms.sort(term))).map(|()| term)
    }

    fn qualified_function(&mut self, token: Token) -> Result<Head> {
        let head = self.function(token)?;
        let sort = match &head {
            Head::Function(symbol) => Some(self.terms.symbol(*symbol).sort),
            Head::Defined(definition) => Some(self.terms.sort(definition.body)),
            _ => None,
        };
        self.qualifier(token, sort).map(|()| head)
    }

    fn qualifier(&mut self, token: Token, actual: Option<Sort>) -> Result<()> {
        let stated = self.sort()?;
        if actual.is_some_and(|actual| actual != stated) {
            let (name, stated) = (quoted(self.lexer.content(token)), self.terms.display_sort(stated));
            return Err(fault(token.start, format!("{name} does not have the sort {stated}")));
        }
        self.lexer.close("')'")
    }
}

fn numeral(digits: &[u8], at: usize) -> Result<Int> {
    if digits.len() > LONGEST_NUMERAL {
        return Err(fault(at, format!("a numeral may have at most {LONGEST_NUMERAL} digits")));
    }
    let value = match digits.iter().find(|byte| !byte.is_ascii_digit()) {
        None if digits.len() <= WORD_DIGITS => {
            Some(Int::small(digits.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'))))
        }
        None => Int::parse(&lossy(digits), 10),
        Some(b'.') => return Err(fault(at, format!("real numbers are not supported ({})", quoted(digits)))),
        Some(_) => None,
    };
    value.ok_or_else(|| fault(at, format!("{} is not a numeral", quoted(digits))))
}

/// The value and the width of `#b101` or `#xFF`.
fn bit_string(text: &[u8], at: usize) -> Result<(Int, u32)> {
    let invalid = || fault(at, format!("{} is not a bit-vector literal", quoted(text)));
    let (bits_per_digit, digits) = match text {
        [b'#', b'b', digits @ ..] => (1, digits),
        [b'#', b'x', digits @ ..] => (4, digits),
        _ => return Err(invalid()),
    };
    let width = build::width(&(digits.len() * bits_per_digit).into())
        .map_err(|misuse| fault(at, format!("a bit-vector literal {}", misuse.message)))?;
    let value =
        Int::parse(&lossy(digits), 1 << bits_per_digit).filter(|_| digits.iter().all(u8::is_ascii_hexdigit));
    Ok((value.ok_or_else(invalid)?, width))
}
