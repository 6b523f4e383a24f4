//! What a name means at the head of an application, also with indices or a stated sort.

use std::sync::Arc;

use term::{Sort, SymbolId, TermId};

use super::commands::{refused_before, unknown};
use super::members::Usage;
use super::{Meaning, Parser};
use crate::build::{self, Definition, Operator, Qualified};
use crate::error::{Fault, Result, fault, quoted};
use crate::lexer::{Kind, Token};

pub(super) enum Head {
    /// With the number of its indices, which wait on their own stack.
    Operator(Operator, usize),
    Qualified(Qualified),
    Function(SymbolId),
    Defined(Arc<Definition>),
    /// A constructor or a selector, with the place and the length of its name. The arguments say whose it is.
    Member(Usage, usize, usize),
    /// A `let` that is reading the value of a binding. The number is where its names start.
    Binding(usize),
    /// A `let` that is reading its body. The number is how many locals there are outside it.
    Body(usize),
    /// A `match` that is reading its subject or the result of a case, and how many locals there are outside it.
    Match(usize),
    /// A quantifier that is reading its body: whether it is `forall`, and how many locals there are outside it.
    Binder(bool, usize),
    Annotation,
    /// The list of terms after `:pattern`.
    Trigger,
}

impl Parser<'_> {
    #[inline(always)]
    pub(super) fn function(&mut self, token: Token) -> Result<Head> {
        let name = self.lexer.content(token);
        Ok(match self.reader.symbols.get(name) {
            Some(Meaning::Function(symbol)) => Head::Function(*symbol),
            Some(Meaning::Defined(definition)) => Head::Defined(definition.clone()),
            _ if self.reader.members.len() > 0
                && let Some(head) = self.member_or_tester(token) =>
            {
                head
            }
            Some(Meaning::Refused) => return Err(refused_before(name, token.start)),
            _ => Head::Operator(self.operator(token)?, 0),
        })
    }

    /// Z3 also calls the tester of `C` `is-C`.
    fn member_or_tester(&self, token: Token) -> Option<Head> {
        self.member(token, 0, Usage::Apply(None)).or_else(|| {
            self.lexer.content(token).strip_prefix(b"is-")?;
            self.member(token, 3, Usage::Test)
        })
    }

    /// The member whose name is `token` without its first `skipped` bytes.
    fn member(&self, token: Token, skipped: usize, usage: Usage) -> Option<Head> {
        let name = &self.lexer.content(token)[skipped..];
        let start = token.start + usize::from(token.kind == Kind::Quoted) + skipped;
        let is_known = self.reader.members.all(name).any(|member| member.suits(usage));
        is_known.then_some(Head::Member(usage, start, name.len()))
    }

    #[inline(always)]
    pub(super) fn operator(&mut self, token: Token) -> Result<Operator> {
        let name = self.lexer.content(token);
        self.reader.dialect.old_names |= build::is_old_name(name);
        Operator::named(name).ok_or_else(|| self.unknown_symbol(token))
    }

    #[cold]
    pub(super) fn unknown_symbol(&self, token: Token) -> Box<Fault> {
        let (name, reader) = (self.lexer.content(token), &*self.reader);
        if reader.locals.get(name).is_some() || reader.symbols.get(name).is_some() {
            return fault(
                token.start,
                format!("{} is not a function, so it takes no arguments", quoted(name)),
            );
        }
        let known = reader.locals.recent().chain(reader.symbols.recent()).chain(reader.members.recent());
        unknown("symbol", name, token.start, known.chain(build::names().map(|name| name.as_bytes())))
    }

    /// The rest of `(_ name index ...)`. Most indices are numerals, and a few name a function.
    pub(super) fn indexed_function(&mut self, token: Token) -> Result<Head> {
        let (usage, role) = match self.lexer.content(token) {
            b"is" => (Usage::Test, "constructor"),
            b"update-field" | b"update" => (Usage::Update, "selector"),
            b"map" => return self.mapped_function(),
            // Z3 prints a call of a recursive function `f` as `((_ f 0) x)`.
            name if let Some(&Meaning::Function(symbol)) = self.reader.symbols.get(name)
                && Operator::named(name).is_none() =>
            {
                return self.count(0).and_then(|_| self.lexer.close("')'")).map(|()| Head::Function(symbol));
            }
            _ => return Ok(Head::Operator(self.operator(token)?, self.indices()?)),
        };
        let index = self.function_index()?;
        self.member(index, 0, usage).ok_or_else(|| {
            let name = self.lexer.content(index);
            match self.reader.symbols.get(name) {
                Some(Meaning::Refused) => refused_before(name, index.start),
                _ => unknown(role, name, index.start, self.reader.members.recent()),
            }
        })
    }

    /// Z3 writes the operators on sets as maps of connectives.
    fn mapped_function(&mut self) -> Result<Head> {
        let index = self.function_index()?;
        let name = self.lexer.content(index);
        let operator = match name {
            _ if self.reader.has_name(name) => None,
            b"and" => Operator::named(b"intersection"),
            b"or" => Operator::named(b"union"),
            b"not" => Operator::named(b"complement"),
            _ => None,
        };
        operator.map(|operator| Head::Operator(operator, 0)).ok_or_else(|| {
            fault(index.start, "maps over arrays are not supported, but for 'and', 'or' and 'not'")
        })
    }

    /// The name in a last index, which is `f`, `(f (Int) Int)` or `(as f Int)`. The arguments fix the sorts.
    fn function_index(&mut self) -> Result<Token> {
        let is_list = self.lexer.peek()?.kind == Kind::Open;
        if is_list {
            self.lexer.token()?;
        }
        let mut token = self.lexer.symbol()?;
        if is_list {
            if self.lexer.spelling(token) == b"as" {
                token = self.lexer.symbol()?;
            } else {
                self.lexer.open("'(' and the sorts of the parameters")?;
                while !self.lexer.closes()? {
                    self.sort()?;
                }
            }
            self.sort()?;
            self.lexer.close("')'")?;
        }
        self.lexer.close("')'").map(|()| token)
    }

    /// The rest of `(as name sort)`.
    pub(super) fn qualified_constant(&mut self) -> Result<TermId> {
        let (token, stated) = (self.lexer.symbol()?, self.qualifier()?);
        let (name, reader) = (self.lexer.content(token), &*self.reader);
        let own = reader.locals.get(name).copied().or_else(|| reader.symbols.get(name)?.term());
        let built = match (own, Qualified::named(name, stated)) {
            (Some(term), _) if self.terms.sort(term) == stated => Ok(term),
            (_, Some(qualified)) => qualified.apply(self.terms, &[], &self.pace),
            (None, _) if reader.members.get(name).is_some() => {
                reader.apply_member(self.terms, name, Usage::Apply(Some(stated)), &[], &self.pace)
            }
            (None, _) if name == b"set.empty" => return Err(self.other_sort(token, stated)),
            _ => {
                let term = self.atom(token)?;
                let coerced = build::coerce(self.terms, term, stated, &self.pace).ok().flatten();
                return coerced.ok_or_else(|| self.other_sort(token, stated));
            }
        };
        built.map_err(|misuse| self.misused(token.start, 0, misuse))
    }

    pub(super) fn qualified_function(&mut self, token: Token) -> Result<Head> {
        let (name, stated) = (self.lexer.content(token), self.qualifier()?);
        let head = self.function(token)?;
        let sort = match &head {
            Head::Function(symbol) => Some(self.terms.symbol(*symbol).sort),
            Head::Defined(definition) => Some(self.terms.sort(definition.body)),
            Head::Member(Usage::Test, ..) => Some(Sort::Bool),
            _ => None,
        };
        match (head, Qualified::named(name, stated)) {
            (head, _) if sort == Some(stated) => Ok(head),
            (_, Some(qualified)) => Ok(Head::Qualified(qualified)),
            (Head::Member(Usage::Apply(_), start, length), _) => {
                Ok(Head::Member(Usage::Apply(Some(stated)), start, length))
            }
            (head, _) if sort.is_none() && name != b"const" => Ok(head),
            _ => Err(self.other_sort(token, stated)),
        }
    }

    fn qualifier(&mut self) -> Result<Sort> {
        let stated = self.sort()?;
        self.lexer.close("')'").map(|()| stated)
    }

    #[cold]
    fn other_sort(&self, token: Token, stated: Sort) -> Box<Fault> {
        fault(token.start, format!("{} does not have the sort {stated}", quoted(self.lexer.content(token))))
    }
}
