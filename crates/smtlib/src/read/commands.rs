//! The syntax of each command. Declarations and definitions take effect here.

use std::sync::Arc;

use base::Stop;
use term::{Op, Sort, TermId, Terms};

use super::{Command, Meaning, Parser, Spelled};
use crate::build::{self, Definition};
use crate::error::{Fault, Result, fault, lossy, quoted};
use crate::lexer::{Kind, Token};
use crate::literal::Escapes;
use crate::spelling::nearest;

pub(super) const COMMANDS: &str = "assert assert-soft block-model block-model-values check-sat check-sat-assuming declare-const declare-datatype \
    declare-datatypes declare-fun declare-sort define-const \
    define-fun define-fun-rec define-funs-rec get-objectives maximize minimize \
    define-sort echo exit get-assertions get-assignment get-info get-model get-option get-proof \
    get-unsat-assumptions get-unsat-core get-value pop push reset reset-assertions set-info set-logic set-option \
    simplify";

/// The error for a name that means nothing here.
#[cold]
pub(super) fn unknown<'a>(
    role: &str,
    name: &[u8],
    at: usize,
    known: impl Iterator<Item = &'a [u8]>,
) -> Box<Fault> {
    if let Some(feature) = build::missing_feature(name) {
        return fault(at, format!("{feature} are not supported ({})", quoted(name)));
    }
    let message = format!("unknown {role} {}", quoted(name));
    Box::new(Fault { offset: at, message, suggestion: nearest(name, known), stop: None })
}

#[cold]
pub(super) fn refused_before(name: &[u8], at: usize) -> Box<Fault> {
    fault(at, format!("{} cannot be used, as its declaration was refused", quoted(name)))
}

impl Parser<'_> {
    /// The command, or `None` if there is only space.
    pub(super) fn command(&mut self) -> Result<Option<Command>> {
        let first = self.lexer.skip_space();
        self.start = self.lexer.offset;
        match first? {
            None => return Ok(None),
            Some(b'(') => self.lexer.offset += 1,
            Some(b')') => return Err(fault(self.start, "this ')' closes nothing")),
            Some(_) => return Err(fault(self.start, "expected '(' and a command")),
        }
        let name = self.lexer.expect(Kind::Word, "a command")?;
        if self.lexer.offset > self.checkpoint {
            self.admit(name)?;
        }
        let command = self.arguments(name)?;
        self.lexer.close("')' to end the command")?;
        Ok(Some(command))
    }

    /// Without memory to spare a script may still ask, and free what it holds. An interrupt is left to the query.
    #[cold]
    fn admit(&mut self, name: Token) -> Result<()> {
        let name = self.lexer.spelling(name);
        let grows = name == b"assert" || name.starts_with(b"declare-") || name.starts_with(b"define-");
        match self.pass_checkpoint(0) {
            Err(fault) if grows || fault.stop == Some(Stop::Timeout) => Err(fault),
            _ => {
                self.pace.stopped.set(None);
                Ok(())
            }
        }
    }

    fn arguments(&mut self, token: Token) -> Result<Command> {
        let name = self.lexer.spelling(token);
        Ok(match name {
            b"assert" => {
                let formula = self.term_of_sort(Sort::Bool)?;
                let label = self.labelled.filter(|&(term, _)| term == formula);
                Command::Assert(formula, label.map(|(_, name)| lossy(name).into()))
            }
            b"declare-fun" => self.declare(true)?,
            b"declare-const" => self.declare(false)?,
            b"declare-variable" => {
                self.reader.dialect.escapes = Escapes::CAndQuote;
                self.declare(false)?
            }
            b"define-fun" => self.define(true)?,
            b"define-fun-rec" => self.define_recursive(false)?,
            b"define-funs-rec" => self.define_recursive(true)?,
            b"minimize" | b"maximize" => self.objective(name == b"maximize")?,
            b"assert-soft" => self.soft_assertion()?,
            b"get-objectives" => Command::GetObjectives,
            b"block-model" => self.block_model()?,
            b"block-model-values" => self.block_model_values()?,
            b"define-const" => self.define(false)?,
            b"declare-sort" => self.declare_sort().map(|()| Command::Done)?,
            b"declare-datatype" => self.declare_datatype().map(|()| Command::Done)?,
            b"declare-datatypes" => self.declare_datatypes().map(|()| Command::Done)?,
            b"define-sort" => self.define_sort().map(|()| Command::Done)?,
            // Z3 takes assumptions here too.
            b"check-sat" => Command::Check(self.terms_until_close(Some(Sort::Bool))?),
            b"check-sat-assuming" => Command::Check(self.term_list(Some(Sort::Bool))?),
            b"check-sat-using" => self.lexer.attribute_value().map(|_| Command::Check(Vec::new()))?,
            b"push" => Command::Push(self.count(1)?),
            b"pop" => Command::Pop(self.count(1)?),
            b"get-value" => Command::GetValue(self.term_list(None)?),
            b"eval" => Command::Evaluate(self.term_with_options()?),
            b"simplify" => Command::Simplify(self.term_with_options()?),
            b"get-model" => Command::GetModel,
            b"get-assignment" => Command::GetAssignment,
            b"get-assertions" => Command::GetAssertions,
            b"get-unsat-core" => Command::GetUnsatCore,
            b"get-unsat-assumptions" => Command::GetUnsatAssumptions,
            b"get-proof" => Command::GetProof,
            b"get-info" => Command::GetInfo(lossy(self.lexer.keyword()?).into()),
            b"get-option" => Command::GetOption(lossy(self.lexer.keyword()?).into()),
            b"set-option" => Command::SetOption(
                lossy(self.lexer.keyword()?).into(),
                lossy(self.lexer.attribute_value()?).into(),
            ),
            b"set-info" => {
                if let (b"smt-lib-version", b"2.5") = (self.lexer.keyword()?, self.lexer.attribute_value()?) {
                    self.reader.use_c_escapes();
                }
                Command::Done
            }
            b"set-logic" => self.lexer.symbol().map(|_| Command::Done)?,
            b"echo" => {
                let literal = self.lexer.expect(Kind::Literal, "a string literal")?;
                Command::Echo(lossy(self.lexer.spelling(literal)).into())
            }
            b"reset" => Command::Reset,
            b"reset-assertions" => Command::ResetAssertions,
            b"exit" => Command::Exit,
            _ => return Err(unknown("command", name, token.start, COMMANDS.split(' ').map(str::as_bytes))),
        })
    }

    /// Z3's options only tune the reply, but for the one that frees division by zero.
    fn term_with_options(&mut self) -> Result<TermId> {
        let term = self.term()?;
        while self.lexer.peek()?.kind != Kind::Close {
            let at = self.lexer.offset;
            if let (b"hi_div0" | b"hi-div0", b"false") =
                (self.lexer.keyword()?, self.lexer.attribute_value()?)
            {
                return Err(fault(at, "bit-vector division by zero always has its standard result"));
            }
        }
        Ok(term)
    }

    /// A numeral that ends a command and may be left out.
    pub(super) fn count(&mut self, default: usize) -> Result<usize> {
        if self.lexer.peek()?.kind == Kind::Close {
            return Ok(default);
        }
        let token = self.lexer.token()?;
        lossy(self.lexer.spelling(token)).parse().map_err(|_| self.lexer.unexpected(token, "a small numeral"))
    }

    pub(super) fn term_of_sort(&mut self, wanted: Sort) -> Result<TermId> {
        let mut start = self.lexer.clone();
        let term = self.term()?;
        if self.terms.sort(term) == wanted {
            return Ok(term);
        }
        if let Ok(Some(coerced)) = build::coerce(self.terms, term, wanted, &self.pace) {
            return Ok(coerced);
        }
        let found = self.terms.sort(term);
        Err(fault(start.token()?.start, format!("expected a term of sort {wanted}, not {found}")))
    }

    pub(super) fn term_list(&mut self, sort: Option<Sort>) -> Result<Vec<Spelled>> {
        self.lexer.open("'(' and a list of terms")?;
        let list = self.terms_until_close(sort)?;
        self.lexer.close("')'").map(|()| list)
    }

    fn terms_until_close(&mut self, sort: Option<Sort>) -> Result<Vec<Spelled>> {
        let mut list = Vec::new();
        while self.lexer.peek()?.kind != Kind::Close {
            let start = self.lexer.offset;
            let term =
                if let Some(sort) = sort { self.term_of_sort(sort)? } else { self.term_or_function()? };
            list.push(Spelled { term, text: self.lexer.respell(start)? });
        }
        Ok(list)
    }

    /// A declared function stands for itself, as its application to nothing.
    fn term_or_function(&mut self) -> Result<TermId> {
        let token = self.lexer.peek()?;
        let is_name = token.kind == Kind::Quoted
            || token.kind == Kind::Word && !matches!(self.lexer.content(token), [b'0'..=b'9' | b'#', ..]);
        match is_name.then(|| self.reader.symbols.get(self.lexer.content(token))) {
            Some(Some(&Meaning::Function(symbol))) => {
                self.lexer.token().map(|_| self.terms.app(Op::Symbol(symbol), &[]))
            }
            _ => self.term(),
        }
    }

    /// A script's own name may hide an operator, but not another of its names.
    pub(super) fn bind(&mut self, token: Token, meaning: Meaning) -> Result<()> {
        let name = self.lexer.content(token);
        let symbols = &mut self.reader.symbols;
        if matches!(name, b"true" | b"false")
            || self.reader.members.all(name).any(|&member| meaning.clashes_with(member))
            || symbols
                .bind(name, meaning)
                .is_some_and(|hidden| !matches!(symbols.at(hidden), Meaning::Refused))
        {
            return Err(fault(token.start, format!("{} is already declared", quoted(name))));
        }
        Ok(())
    }

    fn declare(&mut self, with_params: bool) -> Result<Command> {
        let token = self.lexer.symbol()?;
        let mut params = Vec::new();
        if with_params {
            self.lexer.open("'(' and the sorts of the parameters")?;
            while !self.lexer.closes()? {
                params.push(self.sort()?);
            }
        }
        let (name, sort) = (self.lexer.content(token), self.sort()?);
        let symbol = build::declare(self.terms, &lossy(name), &params, sort)
            .map_err(|misuse| fault(token.start, format!("{} {}", quoted(name), misuse.message)))?;
        let meaning = match params.len() {
            0 => Meaning::Term(self.terms.app(Op::Symbol(symbol), &[])),
            _ => Meaning::Function(symbol),
        };
        self.bind(token, meaning).map(|()| Command::Declared(symbol))
    }

    fn define(&mut self, with_params: bool) -> Result<Command> {
        let token = self.lexer.symbol()?;
        let params = if with_params { self.parameters(Terms::constant)? } else { Box::default() };
        let sort = self.sort()?;
        let body = self.term_of_sort(sort)?;
        self.reader.locals.truncate(0);
        let meaning = match params.len() {
            0 => Meaning::Term(body),
            _ if self.labelled.is_some() => {
                return Err(fault(token.start, "a function with parameters cannot hold a :named term"));
            }
            _ => Meaning::Defined(Arc::new(Definition { params, body })),
        };
        self.bind(token, meaning).map(|()| Command::Done)
    }

    /// Reads a list of sorted names, and binds each to a term that `make` gives.
    pub(super) fn parameters(&mut self, make: fn(&mut Terms, &str, Sort) -> TermId) -> Result<Box<[TermId]>> {
        let (mut params, outer) = (Vec::new(), self.reader.locals.len());
        self.lexer.open("'(' and the parameters")?;
        while !self.lexer.closes()? {
            self.lexer.open("'('")?;
            let token = self.lexer.symbol()?;
            let (name, sort) = (self.lexer.content(token), self.sort()?);
            self.lexer.close("')'")?;
            let param = make(self.terms, &lossy(name), sort);
            if self.reader.locals.bind(name, param).is_some_and(|hidden| hidden >= outer) {
                return Err(fault(token.start, format!("{} is bound twice", quoted(name))));
            }
            params.push(param);
        }
        Ok(params.into())
    }
}
