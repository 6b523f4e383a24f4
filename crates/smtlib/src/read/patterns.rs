//! The cases of a `match`. A variable of a pattern stands for a selector applied to the subject.

use term::{Sort, TermId};

use super::Parser;
use super::members::Member;
use crate::build::datatypes;
use crate::error::{Result, fault, quoted};
use crate::lexer::{Kind, Token};

impl Parser<'_> {
    /// Reads a pattern and binds its variables. Returns its constructor, unless it takes anything.
    pub(super) fn pattern(&mut self, subject: TermId) -> Result<Option<u32>> {
        let (sort, outer) = (self.terms.sort(subject), self.reader.locals.len());
        let is_list = self.lexer.peek()?.kind == Kind::Open;
        if is_list {
            self.lexer.token()?;
        }
        let head = self.lexer.symbol()?;
        let complain = |parser: &Self, message: String| {
            fault(head.start, format!("{} {message}", quoted(parser.lexer.content(head))))
        };
        let constructor = match self.constructor(head, sort) {
            Some(member) => member.constructor,
            None if is_list => return Err(complain(self, format!("is not a constructor of {sort}"))),
            None => return self.bind_variable(head, subject, outer).map(|()| None),
        };
        let arity = sort.id().map_or(0, |id| id.constructors()[constructor as usize].fields.len());
        let mut count = 0;
        while is_list && !self.lexer.closes()? {
            self.keep_pace()?;
            let token = self.lexer.peek()?;
            if count < arity {
                let field = datatypes::field(self.terms, constructor, count as u32, subject)
                    .map_err(|misuse| complain(self, misuse.message))?;
                // Z3 takes such a name for the constructor, and the standard for a variable.
                let is_constant =
                    self.constructor(token, self.terms.sort(field)).is_some_and(Member::is_constant);
                if token.kind == Kind::Open || is_constant {
                    return Err(fault(token.start, "nested patterns are not supported"));
                }
                self.bind_variable(token, field, outer)?;
            }
            self.lexer.symbol()?;
            count += 1;
        }
        if count != arity {
            return Err(complain(self, format!("needs a variable for each field, so {arity}, not {count}")));
        }
        Ok(Some(constructor))
    }

    fn constructor(&self, token: Token, sort: Sort) -> Option<Member> {
        let mut members = self.reader.members.all(self.lexer.content(token)).copied();
        members.find(|member| member.field.is_none() && member.belongs_to(sort))
    }

    fn bind_variable(&mut self, token: Token, value: TermId, outer: usize) -> Result<()> {
        let name = self.lexer.content(token);
        if self.lexer.spelling(token) != b"_"
            && self.reader.locals.bind(name, value).is_some_and(|hidden| hidden >= outer)
        {
            return Err(fault(token.start, format!("{} is bound twice", quoted(name))));
        }
        Ok(())
    }
}
