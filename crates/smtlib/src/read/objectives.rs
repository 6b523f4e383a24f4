//! The commands that say which models are wanted: Z3's objectives, and cvc5's blocking.

use base::Int;
use term::Sort;

use super::terms::decimal;
use super::{Command, Parser, Spelled};
use crate::error::{Result, fault, lossy, quoted};
use crate::lexer::Kind;

impl Parser<'_> {
    pub(super) fn objective(&mut self, maximize: bool) -> Result<Command> {
        let start = self.lexer.peek()?.start;
        let term = self.term()?;
        match self.terms.sort(term) {
            Sort::Int | Sort::BitVec(_) => {
                Ok(Command::Optimize(Spelled { term, text: self.lexer.respell(start)? }, maximize))
            }
            other => Err(fault(start, format!("an objective must be an Int or a bit-vector, not {other}"))),
        }
    }

    pub(super) fn soft_assertion(&mut self) -> Result<Command> {
        let (formula, mut weight, mut group) = (self.term_of_sort(Sort::Bool)?, Int::ONE.into(), None);
        while let token = self.lexer.peek()?
            && token.kind != Kind::Close
        {
            match self.lexer.keyword()? {
                b"weight" | b"dweight" => {
                    let token = self.lexer.token()?;
                    let text = self.lexer.spelling(token);
                    let value = text
                        .strip_prefix(b"-")
                        .map_or_else(|| decimal(text, 1), |digits| decimal(digits, -1));
                    weight = value.ok_or_else(|| self.lexer.unexpected(token, "a numeral or a decimal"))?;
                }
                b"id" => {
                    group = Some(self.lexer.symbol().map(|token| lossy(self.lexer.content(token)).into())?)
                }
                other => {
                    return Err(fault(
                        token.start,
                        format!("expected :weight or :id, not {}", quoted(other)),
                    ));
                }
            }
        }
        Ok(Command::AssertSoft(formula, weight, group))
    }

    pub(super) fn block_model(&mut self) -> Result<Command> {
        let token = self.lexer.token()?;
        match self.lexer.spelling(token) {
            b":literals" => Ok(Command::BlockLiterals),
            b":values" => Ok(Command::BlockValues(None)),
            _ => Err(self.lexer.unexpected(token, ":literals or :values")),
        }
    }

    pub(super) fn block_model_values(&mut self) -> Result<Command> {
        let start = self.lexer.peek()?.start;
        let terms = Vec::from_iter(self.term_list(None)?.into_iter().map(|spelled| spelled.term));
        if terms.iter().any(|&term| self.terms.sort(term) == Sort::RegLan) {
            return Err(fault(start, "a term of sort RegLan has no value to block"));
        }
        Ok(Command::BlockValues(Some(terms)))
    }
}
