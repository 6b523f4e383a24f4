//! `define-fun-rec` and `define-funs-rec`.

use term::{Op, TermId, Terms};

use super::{Command, Meaning, Parser};
use crate::build::{self, Misuse};
use crate::error::{Fault, Result, fault, lossy, quoted};
use crate::lexer::Token;

impl Parser<'_> {
    /// Declares the functions, so that each body may use all of them, and asserts their definitions.
    pub(super) fn define_recursive(&mut self, is_group: bool) -> Result<Command> {
        let mut heads = Vec::new();
        if is_group {
            self.lexer.open("'(' and the signatures")?;
            while !self.lexer.closes()? {
                self.lexer.open("'(' and a signature")?;
                heads.push(self.signature()?);
                self.lexer.close("')' to end the signature")?;
            }
            self.lexer.open("'(' and the bodies")?;
        } else {
            heads.push(self.signature()?);
        }
        let mut definitions = Vec::new();
        for (token, application) in heads {
            for &variable in self.terms.args(application) {
                let Op::Variable(symbol) = self.terms.op(variable) else { continue };
                self.reader.locals.bind(self.terms.symbol(symbol).name.as_bytes(), variable);
            }
            let body = self.term_of_sort(self.terms.sort(application))?;
            self.reader.locals.truncate(0);
            definitions.push(
                build::recursive(self.terms, application, body)
                    .map_err(|misuse| self.refused(token, misuse))?,
            );
        }
        if is_group {
            self.lexer.close("')' after one body for each signature")?;
        }
        Ok(match definitions[..] {
            [] => Command::Done,
            [only] => Command::Assert(only, None),
            _ => Command::Assert(self.terms.app(Op::And, &definitions), None),
        })
    }

    /// The name of a function, and its application to its parameters.
    fn signature(&mut self) -> Result<(Token, TermId)> {
        let (token, variables, sort) =
            (self.lexer.symbol()?, self.parameters(Terms::variable)?, self.sort()?);
        self.reader.locals.truncate(0);
        let params = Vec::from_iter(variables.iter().map(|&variable| self.terms.sort(variable)));
        let symbol = build::declare(self.terms, &lossy(self.lexer.content(token)), &params, sort)
            .map_err(|misuse| self.refused(token, misuse))?;
        let application = self.terms.app(Op::Symbol(symbol), &variables);
        self.bind(
            token,
            if params.is_empty() { Meaning::Term(application) } else { Meaning::Function(symbol) },
        )?;
        Ok((token, application))
    }

    fn refused(&self, name: Token, misuse: Misuse) -> Box<Fault> {
        fault(name.start, format!("{} {}", quoted(self.lexer.content(name)), misuse.message))
    }
}
