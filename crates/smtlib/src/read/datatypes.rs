//! Declarations of datatypes, in the standard's syntax and in Z3's older one.

use term::{Constructor, Datatype, Field, Shape, Sort};

use super::Parser;
use super::sorts::Instance;
use crate::build::datatypes;
use crate::error::{Result, fault, lossy, quoted};
use crate::lexer::{Kind, Lexer, Token};

/// A sort may not take more names to write anyway.
const MOST_PARAMETERS: usize = 999;

/// The name of a datatype, and how many parameters it has.
type Heading = (Token, usize);

/// What a declaration has defined so far.
#[derive(Default)]
struct Group {
    datatypes: Vec<Datatype>,
    /// Where each constructor is written, followed by its selectors.
    members: Vec<Token>,
}

/// The symbols up to a closing parenthesis.
fn symbols(lexer: &mut Lexer<'_>) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    while !lexer.closes()? {
        tokens.push(lexer.symbol()?);
        check_parameters(tokens[0], tokens.len())?;
    }
    Ok(tokens)
}

fn check_parameters(at: Token, count: usize) -> Result<()> {
    if count > MOST_PARAMETERS {
        return Err(fault(at.start, format!("a datatype may have {MOST_PARAMETERS} parameters")));
    }
    Ok(())
}

/// Reads up to the first constructor. Returns the parameters, if there is a `par`.
fn open_definition(lexer: &mut Lexer<'_>) -> Result<Option<Vec<Token>>> {
    lexer.open("'(' and the constructors")?;
    if lexer.spelling(lexer.peek()?) != b"par" {
        return Ok(None);
    }
    lexer.token()?;
    lexer.open("'(' and the parameters")?;
    let parameters = symbols(lexer)?;
    lexer.open("'(' and the constructors").map(|()| Some(parameters))
}

impl Parser<'_> {
    pub(super) fn declare_datatype(&mut self) -> Result<()> {
        let name = self.lexer.symbol()?;
        let arity = open_definition(&mut self.lexer.clone())?.map_or(0, |parameters| parameters.len());
        self.declare_group(&[(name, arity)], Instance::Defined, Self::definition)
    }

    pub(super) fn declare_datatypes(&mut self) -> Result<()> {
        self.lexer.open("'(' and the names of the datatypes")?;
        if self.lexer.peek()?.kind != Kind::Open {
            return self.declare_older_datatypes();
        }
        let mut headings = Vec::new();
        while !self.lexer.closes()? {
            self.keep_pace()?;
            self.lexer.open("'(' and the name of a datatype")?;
            let (name, arity) = (self.lexer.symbol()?, self.count(0)?);
            check_parameters(name, arity)?;
            headings.push((name, arity));
            self.lexer.close("')'")?;
        }
        self.lexer.open("'(' and the definitions of the datatypes")?;
        self.declare_group(&headings, Instance::Defined, Self::definition)?;
        self.lexer.close("')', as each datatype has its definition")
    }

    /// The rest of `(declare-datatypes (T) ((List nil (cons (head T) (tail List)))))`. All the datatypes have
    /// the same parameters, and need not repeat them.
    fn declare_older_datatypes(&mut self) -> Result<()> {
        let parameters = symbols(&mut self.lexer)?;
        self.lexer.open("'(' and the definitions of the datatypes")?;
        // A field may name a datatype that is defined after it, so the names are read first.
        let (definitions, mut headings) = (self.lexer.clone(), Vec::new());
        while !self.lexer.closes()? {
            self.lexer.open("'(' and the name of a datatype")?;
            headings.push((self.lexer.symbol()?, parameters.len()));
            self.skip_list()?;
        }
        (self.lexer, self.checkpoint) = (definitions, 0);
        self.declare_group(&headings, Instance::Implied, |parser, (name, _), group| {
            parser.lexer.open("'('")?;
            parser.lexer.symbol()?;
            parser.constructors(name, &parameters, group)
        })?;
        self.lexer.close("')'")
    }

    /// Moves past the parenthesis that closes the current list.
    fn skip_list(&mut self) -> Result<()> {
        let mut depth = 1usize;
        while depth > 0 {
            self.keep_pace()?;
            let token = self.lexer.token()?;
            match token.kind {
                Kind::Open => depth += 1,
                Kind::Close => depth -= 1,
                Kind::End => return Err(self.lexer.unexpected(token, "')'")),
                _ => {}
            }
        }
        Ok(())
    }

    /// Reads a definition for each heading, and then gives all their names a meaning.
    fn declare_group(
        &mut self,
        headings: &[Heading],
        sibling: fn(Sort) -> Instance,
        define: impl Fn(&mut Self, Heading, &mut Group) -> Result<()>,
    ) -> Result<()> {
        if let Some((name, _)) = headings.get(term::MOST_REACHED_SORTS) {
            let most = term::MOST_REACHED_SORTS;
            return Err(fault(name.start, format!("at most {most} datatypes may be declared together")));
        }
        let (outer, mut group) = (self.reader.sorts.len(), Group::default());
        for (index, &(name, arity)) in (0..).zip(headings) {
            let sort = Sort::of(Shape::Sibling(index, datatypes::parameters(arity as u32).into()));
            self.bind_sort(name, arity, sibling(sort))?;
        }
        headings.iter().try_for_each(|&heading| define(self, heading, &mut group))?;
        self.reader.sorts.truncate(outer);
        let sorts = datatypes::declare_datatypes_within(group.datatypes, &self.pace).map_err(|misuse| {
            fault(misuse.argument.map_or(self.start, |index| headings[index].0.start), misuse.message)
        })?;
        let mut members = group.members.into_iter();
        for (&(name, arity), sort) in headings.iter().zip(sorts) {
            self.bind_sort(name, arity, Instance::Defined(sort))?;
            self.bind_members(sort, &mut members)?;
        }
        Ok(())
    }

    fn definition(&mut self, (name, arity): Heading, group: &mut Group) -> Result<()> {
        let start = self.lexer.peek()?.start;
        let parameters = open_definition(&mut self.lexer)?;
        let listed = parameters.as_deref().unwrap_or_default();
        if listed.len() != arity {
            let (name, count) = (quoted(self.lexer.content(name)), listed.len());
            return Err(fault(start, format!("{name} has the arity {arity}, but is defined with {count}")));
        }
        self.constructors(name, listed, group)?;
        if parameters.is_some() { self.lexer.close("')' to end the par") } else { Ok(()) }
    }

    /// Reads constructors up to a closing parenthesis. One without fields needs no parentheses.
    fn constructors(&mut self, name: Token, parameters: &[Token], group: &mut Group) -> Result<()> {
        let (outer, mut constructors) = (self.reader.sorts.len(), Vec::new());
        for (index, &parameter) in (0..).zip(parameters) {
            if self.bind_parameter(parameter, index).is_some_and(|hidden| hidden >= outer) {
                let name = quoted(self.lexer.content(parameter));
                return Err(fault(parameter.start, format!("{name} is bound twice")));
            }
        }
        while !self.lexer.closes()? {
            let is_list = self.lexer.peek()?.kind == Kind::Open;
            if is_list {
                self.lexer.token()?;
            }
            let (name, mut fields) = (self.member_name(group)?, Vec::new());
            while is_list && !self.lexer.closes()? {
                self.lexer.open("'(' and a selector")?;
                fields.push(Field { name: self.member_name(group)?, sort: self.nested_sort(0)? });
                self.lexer.close("')' to end the selector")?;
            }
            constructors.push(Constructor { name, fields: fields.into() });
        }
        self.reader.sorts.truncate(outer);
        group.datatypes.push(Datatype {
            name: lossy(self.lexer.content(name)).into(),
            parameters: parameters.len() as u32,
            constructors: constructors.into(),
        });
        Ok(())
    }

    fn member_name(&mut self, group: &mut Group) -> Result<Box<str>> {
        self.keep_pace()?;
        let token = self.lexer.symbol()?;
        group.members.push(token);
        Ok(lossy(self.lexer.content(token)).into())
    }
}
