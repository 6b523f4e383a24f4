//! Terms, built as their closing parentheses arrive.
//!
//! Invariant: each open parenthesis is a frame, and each finished term waits on the argument stack for
//! the frame above it. The stacks are empty between terms and keep their capacity.

use base::{Int, Ratio};
use term::{Op, Sort, TermId, Terms};

use super::commands::refused_before;
use super::heads::Head;
use super::members::Usage;
use super::{Meaning, Parser, javascript};
use crate::build::{self, MOST_VARIABLES, Misuse, datatypes};
use crate::error::{Fault, Result, fault, lossy, quoted};
use crate::lexer::{Kind, Token};
use crate::literal::{self, Escapes};
use crate::pace::INTERVAL;

/// The most levels of nesting in a term.
const DEEPEST: usize = 2_000_000;
/// The most digits in a numeral, which keeps conversion under a second.
const LONGEST_NUMERAL: usize = 200_000;
/// Every numeral of this many digits fits a machine word.
const WORD_DIGITS: usize = 18;
/// A character of a literal takes four bytes as it is decoded, and four in the store.
const BYTES_PER_CHARACTER: usize = 8;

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
    pub(super) args: Vec<TermId>,
    /// Where each of `args` is written.
    starts: Vec<usize>,
    pub(super) indices: Vec<Int>,
    let_names: Vec<Token>,
    /// The constructor in each case of the open `match` terms.
    patterns: Vec<Option<u32>>,
    /// The variables of the open quantifiers.
    variables: usize,
    /// The triggers in the open quantifiers, each after the term that it annotates.
    triggers: Vec<[TermId; 2]>,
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
            if token.start > self.checkpoint {
                self.pass_checkpoint(0)?;
            }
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
                    Head::Match(outer) => match self.next_case(term, start, outer)? {
                        Some(whole) => term = whole,
                        None => break,
                    },
                    Head::Binder(universal, outer) => term = self.close_quantifier(universal, outer, term)?,
                    Head::Annotation => match self.annotate(term, start)? {
                        Some(annotated) => term = annotated,
                        None => break,
                    },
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
            (Kind::Word, b"match") if !self.reader.has_name(b"match") => {
                Head::Match(self.reader.locals.len())
            }
            (Kind::Word, name @ (b"forall" | b"exists")) if !self.reader.has_name(name) => {
                self.push_frame(Head::Binder(name == b"forall", self.reader.locals.len()), token, start)?;
                return self.open_quantifier(start).map(|()| None);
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
                if indexed { self.indexed_function(token)? } else { self.qualified_function(token)? }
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

    /// Applies the head of the top frame, and moves `start` to its opening parenthesis.
    #[inline]
    fn close(&mut self, token: Token, start: &mut usize) -> Result<TermId> {
        let stacks = &mut self.reader.stacks;
        let Some(mut frame) = stacks.frames.pop() else { return Err(self.lexer.unexpected(token, "a term")) };
        if matches!(frame.head, Head::Operator(..))
            && javascript::may_have_pattern(self.lexer.text_from(frame.name))
        {
            self.read_pattern(&mut frame)?;
        }
        let (reader, known_terms) = (&*self.reader, self.terms.count());
        let args = &reader.stacks.args[frame.first_arg..];
        let built = match &frame.head {
            Head::Operator(..) if reader.dialect.characters && self.is_unit_of_character(&frame) => {
                Ok(self.reader.stacks.args[frame.first_arg])
            }
            Head::Operator(operator, count) => {
                let stacks = &mut self.reader.stacks;
                let (args, first_index) = (&stacks.args[frame.first_arg..], stacks.indices.len() - count);
                let built = operator.apply(self.terms, &stacks.indices[first_index..], args, &self.pace);
                if self.reader.spellings.is_some() {
                    self.note_spelling(&built, known_terms, frame.name, frame.first_arg, first_index);
                }
                self.reader.stacks.indices.truncate(first_index);
                built
            }
            Head::Qualified(qualified) => qualified.apply(self.terms, args, &self.pace),
            &Head::Member(usage, start, length) => reader.apply_member(
                self.terms,
                &self.lexer.text_from(start)[..length],
                usage,
                args,
                &self.pace,
            ),
            Head::Function(symbol) => build::call_within(self.terms, *symbol, args, &self.pace),
            Head::Defined(definition) => definition.apply(self.terms, args, &self.pace),
            Head::Trigger => Ok(self.terms.app(Op::Trigger, args)),
            Head::Binding(_) | Head::Body(_) | Head::Match(_) | Head::Binder(..) | Head::Annotation => {
                return Err(self.lexer.unexpected(token, "a term"));
            }
        };
        let term = built.map_err(|misuse| self.misused(frame.name, frame.first_arg, misuse))?;
        if matches!(frame.head, Head::Defined(_)) && self.terms.has_patterns() {
            self.check_templates(known_terms);
        }
        self.reader.stacks.drop_args(frame.first_arg);
        *start = frame.start;
        if self.reader.javascript.extracts { self.where_defined(term) } else { Ok(term) }
    }

    /// Whether `frame` is `seq.unit` of Z3's `(_ Char 97)`, or of a name for it. That is a string.
    fn is_unit_of_character(&self, frame: &Frame) -> bool {
        let stacks = &self.reader.stacks;
        matches!(frame.head, Head::Operator(_, 0))
            && matches!(stacks.args[frame.first_arg..], [arg] if self.terms.as_word(arg).is_some_and(|word| word.len() == 1))
            && self.lexer.content(self.token_at(frame.name)) == b"seq.unit"
            && self.token_at(stacks.starts[frame.first_arg]).kind != Kind::Literal
    }

    pub(super) fn token_at(&self, offset: usize) -> Token {
        let mut lexer = self.lexer.clone();
        lexer.offset = offset;
        lexer.token().unwrap_or(Token { kind: Kind::End, start: offset, end: offset })
    }

    /// Reads the pattern among the arguments of `frame`, if it has one, as source text.
    #[cold]
    fn read_pattern(&mut self, frame: &mut Frame) -> Result<()> {
        let (stacks, first) = (&self.reader.stacks, frame.first_arg);
        let (mut args, starts) = (stacks.args[first..].to_vec(), stacks.starts[first..].to_vec());
        let other = self.read_source(self.token_at(frame.name), &mut args, &starts)?;
        self.reader.stacks.args[first..].copy_from_slice(&args);
        if let (Some(other), Head::Operator(operator, _)) = (other, &mut frame.head) {
            *operator = other;
        }
        Ok(())
    }

    /// Points at the operator written at `name`, at its argument, or into its argument.
    #[cold]
    pub(super) fn misused(&self, name: usize, first_arg: usize, misuse: Misuse) -> Box<Fault> {
        let token_at = |offset| self.token_at(offset);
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

    /// Takes the subject or a result of the top `match`. Starts the next case, or ends the term and returns it.
    #[inline(never)]
    fn next_case(&mut self, term: TermId, start: usize, outer: usize) -> Result<Option<TermId>> {
        let stacks = &mut self.reader.stacks;
        let Some(&Frame { name, first_arg, .. }) = stacks.frames.last() else { return Ok(Some(term)) };
        stacks.args.push(term);
        stacks.starts.push(start);
        let (subject, cases) = (stacks.args[first_arg], stacks.args.len() - first_arg - 1);
        if cases > 0 {
            self.reader.locals.truncate(outer);
            self.lexer.close("')' to end the case")?;
        } else if let Sort::Datatype(_) = self.terms.sort(subject) {
            self.lexer.open("'(' and the cases")?;
        } else {
            return Err(self.misused(
                name,
                first_arg,
                build::wrong_sort(0, "a datatype", self.terms.sort(subject)),
            ));
        }
        if !self.lexer.closes()? {
            self.lexer.open("'(' and a case")?;
            let pattern = self.pattern(subject)?;
            self.reader.stacks.patterns.push(pattern);
            return Ok(None);
        }
        self.lexer.close("')' to end the match")?;
        let stacks = &mut self.reader.stacks;
        let patterns = stacks.patterns.split_off(stacks.patterns.len() - cases);
        let whole = datatypes::cases(self.terms, &patterns, &stacks.args[first_arg..], &self.pace)
            .map_err(|misuse| self.misused(name, first_arg, misuse))?;
        self.reader.stacks.drop_args(first_arg);
        Ok(Some(whole))
    }

    fn open_quantifier(&mut self, start: usize) -> Result<()> {
        let (variables, stacks) = (self.parameters(Terms::variable)?, &mut self.reader.stacks);
        stacks.variables += variables.len();
        if stacks.variables > MOST_VARIABLES {
            return Err(fault(start, format!("at most {MOST_VARIABLES} variables may be bound at once")));
        }
        stacks.args.extend(variables);
        stacks.starts.resize(stacks.args.len(), start);
        Ok(())
    }

    #[cold]
    fn close_quantifier(&mut self, universal: bool, outer: usize, body: TermId) -> Result<TermId> {
        self.lexer.close("')' to end the quantifier")?;
        self.reader.locals.truncate(outer);
        let stacks = &mut self.reader.stacks;
        let Some(&Frame { name, first_arg, .. }) = stacks.frames.last() else { return Ok(body) };
        let own = std::iter::from_fn(|| stacks.triggers.pop_if(|[annotated, _]| *annotated == body));
        let mut patterns = Vec::from_iter(own.map(|[_, trigger]| self.terms.args(trigger).to_vec()));
        patterns.reverse();
        let built = build::quantify(self.terms, universal, &stacks.args[first_arg..], body, &patterns);
        stacks.variables -= stacks.args.len() - first_arg;
        stacks.drop_args(first_arg);
        if stacks.variables == 0 {
            stacks.triggers.clear();
        }
        built.map_err(|misuse| self.misused(name, first_arg, misuse))
    }

    /// Takes the annotated term or a trigger of the top `!`. Starts the next trigger, or ends the annotation.
    fn annotate(&mut self, finished: TermId, start: usize) -> Result<Option<TermId>> {
        let stacks = &mut self.reader.stacks;
        let first_arg = stacks.frames.last().map_or(0, |frame| frame.first_arg);
        if let Some(&annotated) = stacks.args.get(first_arg) {
            stacks.triggers.push([annotated, finished]);
        } else {
            stacks.args.push(finished);
            stacks.starts.push(start);
        }
        let term = stacks.args[first_arg];
        while !self.lexer.closes()? {
            match self.lexer.keyword()? {
                b"named" => {
                    let token = self.lexer.symbol()?;
                    if !self.terms.is_closed(term) {
                        return Err(fault(token.start, "a term with a bound variable cannot be :named"));
                    }
                    self.bind(token, Meaning::Labelled(term))?;
                    self.labelled = Some((term, self.lexer.content(token)));
                }
                b"pattern" if self.reader.stacks.variables > 0 => {
                    let token = self.lexer.expect(Kind::Open, "'(' and the terms of a pattern")?;
                    return self.push_frame(Head::Trigger, token, token.start).map(|()| None);
                }
                _ => _ = self.lexer.attribute_value()?,
            }
        }
        self.reader.stacks.drop_args(first_arg);
        Ok(Some(term))
    }

    /// A numeral or a decimal.
    #[inline]
    fn number(&mut self, digits: &[u8], at: usize, sign: i64) -> Result<TermId> {
        match numeral(digits, at) {
            Ok(value) => Ok(self.terms.int(if sign < 0 { -value } else { value })),
            Err(fault) => decimal(digits, sign).map(|value| self.terms.real(&value)).ok_or(fault),
        }
    }

    #[inline]
    pub(super) fn atom(&mut self, token: Token) -> Result<TermId> {
        let name = self.lexer.content(token);
        match (token.kind, name) {
            (Kind::Word, [b'0'..=b'9', ..]) => return self.number(name, token.start, 1),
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
            _ if self.reader.members.get(name).is_some() => {
                let built = self.reader.apply_member(self.terms, name, Usage::Apply(None), &[], &self.pace);
                built.map_err(|misuse| self.misused(token.start, 0, misuse))
            }
            Some(Meaning::Refused) => Err(refused_before(name, token.start)),
            Some(_) => {
                Err(fault(token.start, format!("{} is a function, so it needs arguments", quoted(name))))
            }
            None => self.built_in_constant(token),
        }
    }

    fn built_in_constant(&mut self, token: Token) -> Result<TermId> {
        match self.lexer.spelling(token) {
            [b'-', digits @ ..] if digits.first().is_some_and(u8::is_ascii_digit) => {
                self.number(digits, token.start, -1)
            }
            [b'\'', ..] => self.single_quoted(token),
            _ => self
                .operator(token)?
                .apply(self.terms, &[], &[], &self.pace)
                .map_err(|misuse| self.misused(token.start, 0, misuse)),
        }
    }

    fn string(&mut self, token: Token) -> Result<TermId> {
        if token.end - token.start > INTERVAL {
            self.pass_checkpoint((token.end - token.start).saturating_mul(BYTES_PER_CHARACTER))?;
        }
        let (text, dialect, chars) =
            (self.lexer.content(token), &mut self.reader.dialect, &mut self.reader.stacks.chars);
        chars.clear();
        literal::decode(text, dialect.escapes, chars)
            .map_err(|(at, message)| fault(token.start + 1 + at, message))?;
        if dialect.escapes == Escapes::Standard && !dialect.ignored_escapes {
            dialect.ignored_escapes = literal::has_c_escape(text);
        }
        let known_terms = self.terms.count();
        let term = if chars.is_empty() { TermId::EMPTY } else { self.terms.string(&chars[..]) };
        self.reader.javascript.spelt(term, term.index() >= known_terms, text);
        Ok(term)
    }

    pub(super) fn index(&self, token: Token) -> Result<Int> {
        match self.lexer.spelling(token) {
            digits @ [b'0'..=b'9', ..] => numeral(digits, token.start),
            [b'-', digits @ ..] if !digits.is_empty() => numeral(digits, token.start).map(|value| -value),
            bits @ [b'#', ..] => Ok(bit_string(bits, token.start)?.0),
            _ => Err(self.lexer.unexpected(token, "a numeral")),
        }
    }

    /// Stacks the indices up to the closing parenthesis, and counts them.
    pub(super) fn indices(&mut self) -> Result<usize> {
        let before = self.reader.stacks.indices.len();
        while !self.lexer.closes()? {
            let token = self.lexer.token()?;
            if token.start > self.checkpoint {
                self.pass_checkpoint(0)?;
            }
            let index = self.index(token)?;
            self.reader.stacks.indices.push(index);
        }
        Ok(self.reader.stacks.indices.len() - before)
    }

    /// The rest of `(_ bv5 8)` or `(_ char #x41)`.
    fn indexed_constant(&mut self) -> Result<TermId> {
        let (token, before) = (self.lexer.symbol()?, self.reader.stacks.indices.len());
        if self.lexer.content(token) == b"as-array" {
            return Err(self.unknown_symbol(token));
        }
        self.reader.dialect.characters |= self.lexer.content(token) == b"Char";
        self.indices()?;
        let indices = self.reader.stacks.indices.split_off(before);
        let built = match (self.lexer.content(token).strip_prefix(b"bv"), &indices[..]) {
            (Some(digits @ [b'0'..=b'9', ..]), [bits]) => {
                let value = numeral(digits, token.start)?;
                build::width(bits).map(|width| self.terms.bit_vector(&value, width))
            }
            _ => self.operator(token)?.apply(self.terms, &indices, &[], &self.pace),
        };
        built.map_err(|misuse| self.misused(token.start, 0, misuse))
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

        Some(_) => None,
    };
    value.ok_or_else(|| fault(at, format!("{} is not a numeral", quoted(digits))))
}

#[cold]
pub(super) fn decimal(text: &[u8], sign: i64) -> Option<Ratio> {
    let point = text.iter().position(|&byte| byte == b'.').unwrap_or(text.len());
    let fraction = text.get(point + 1..).unwrap_or_default();
    let digits = numeral(&[&text[..point], fraction].concat(), 0).ok().filter(|_| point > 0)?;
    Some(Ratio::new(digits * sign, Int::small(10).pow(fraction.len())))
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
