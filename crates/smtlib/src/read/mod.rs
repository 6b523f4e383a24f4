//! Commands, read one at a time.
//!
//! Invariant: a command that is refused leaves no name or term behind, and reading goes on after it.

mod commands;
mod sorts;
mod terms;

use std::sync::Arc;

use term::{SymbolId, TermId, Terms};

use crate::build::Definition;
use crate::error::{Error, Fault, Position, lossy};
use crate::lexer::Lexer;
use crate::literal::Escapes;
use crate::names::Names;
use crate::source::Source;

/// A term with the text that it was written as, on one line.
#[derive(Clone, Debug)]
pub struct Spelled {
    pub term: TermId,
    pub text: String,
}

/// The name that `:named` gives a term.
pub type Label = Box<str>;

#[derive(Debug)]
pub enum Command {
    /// A command that concerns only the reader, such as a definition or `set-logic`.
    Done,
    Declared(SymbolId),
    Assert(TermId, Option<Label>),
    Check(Vec<Spelled>),
    Push(usize),
    Pop(usize),
    GetModel,
    GetValue(Vec<Spelled>),
    /// Z3's `eval`, whose reply is the bare value.
    Evaluate(TermId),
    GetAssignment,
    GetAssertions,
    GetUnsatCore,
    GetUnsatAssumptions,
    /// Keywords come without their colon.
    GetInfo(String),
    GetOption(String),
    SetOption(String, String),
    /// The literal as written, with its quotes.
    Echo(String),
    Reset,
    ResetAssertions,
    Exit,
    Unsupported,
}

#[derive(Clone)]
enum Meaning {
    Term(TermId),
    Labelled(TermId),
    Function(SymbolId),
    Defined(Arc<Definition>),
}

/// How many names a reader had at one moment. The default is none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    symbols: usize,
    sorts: usize,
}

/// What the script has shown of its dialect.
#[derive(Default)]
struct Dialect {
    escapes: Escapes,
    old_names: bool,
    ignored_escapes: bool,
    warned: bool,
}

/// The names in scope and the dialect. The term store must be the same in every call.
#[derive(Default)]
pub struct Reader {
    symbols: Names<Meaning>,
    sorts: Names<sorts::SortMeaning>,
    /// What `let` and parameter lists bind.
    locals: Names<TermId>,
    dialect: Dialect,
    stacks: terms::Stacks,
    /// Where the last command starts in its source.
    command_offset: usize,
}

/// The reading of one command.
struct Parser<'a> {
    lexer: Lexer<'a>,
    terms: &'a mut Terms,
    reader: &'a mut Reader,
    /// Where the command starts, after any space.
    start: usize,
    /// False once the command is known to be something other than an assertion.
    may_assert: bool,
    /// The last term to get a label, and the label.
    labelled: Option<(TermId, &'a [u8])>,
}

impl Reader {
    /// Reads `\x41`, `\n` and the like as escapes from now on, as SMT-LIB 2.5 does.
    pub fn use_c_escapes(&mut self) {
        self.dialect.escapes = self.dialect.escapes.max(Escapes::C);
    }

    /// The next command, or `None` at the end of the input.
    pub fn next(&mut self, source: &mut Source<'_>, terms: &mut Terms) -> Option<Result<Command, Error>> {
        loop {
            let escaped_quotes = self.dialect.escapes == Escapes::CAndQuote;
            let text = match source.next_text(escaped_quotes) {
                Ok(text) => text?,
                Err(fault) => {
                    let error = locate(*fault, source, true);
                    source.abandon();
                    return Some(Err(error));
                }
            };
            let (scope, mark) = (self.scope(), terms.mark());
            let lexer = Lexer::new(text, escaped_quotes);
            let mut parser =
                Parser { lexer, terms, reader: self, start: 0, may_assert: true, labelled: None };
            let outcome = parser.command();
            let (start, length, may_assert) = (parser.start, parser.lexer.offset, parser.may_assert);
            match outcome {
                Ok(None) => source.consume(length),
                Ok(Some(command)) => {
                    self.command_offset = source.offset() + start;
                    source.consume(length);
                    return Some(Ok(command));
                }
                Err(mut fault) => {
                    source.consume(start);
                    fault.offset = fault.offset.saturating_sub(start);
                    self.restore(scope);
                    self.locals.truncate(0);
                    self.stacks = terms::Stacks::default();
                    terms.truncate(mark);
                    return Some(Err(skip_refused(*fault, source, escaped_quotes, may_assert)));
                }
            }
        }
    }

    /// Where the command that was last read starts.
    pub fn position(&self, source: &mut Source<'_>) -> Position {
        source.position(self.command_offset)
    }

    /// Something that the user should hear, at most once a script.
    pub fn take_warning(&mut self) -> Option<&'static str> {
        let dialect = &mut self.dialect;
        let due = dialect.old_names && dialect.ignored_escapes && !dialect.warned;
        dialect.warned |= due;
        due.then_some(
            "this script has SMT-LIB 2.5 names, but escapes such as \\x41 and \\n are plain characters in \
             2.6; pass --lang smt2.5 to decode them",
        )
    }

    pub fn scope(&self) -> Scope {
        Scope { symbols: self.symbols.len(), sorts: self.sorts.len() }
    }

    /// Forgets the names given since `scope`.
    pub fn restore(&mut self, scope: Scope) {
        self.symbols.truncate(scope.symbols);
        self.sorts.truncate(scope.sorts);
    }

    /// The term that a declared or defined constant stands for.
    pub fn constant(&self, name: &str) -> Option<TermId> {
        match self.symbols.get(name.as_bytes())? {
            Meaning::Term(term) | Meaning::Labelled(term) => Some(*term),
            Meaning::Function(_) | Meaning::Defined(_) => None,
        }
    }

    /// The terms that `:named` has labelled, oldest first.
    pub fn labels(&self) -> impl Iterator<Item = (Label, TermId)> {
        self.symbols.iter().filter_map(|(name, meaning)| match meaning {
            Meaning::Labelled(term) => Some((lossy(name).into(), *term)),
            _ => None,
        })
    }
}

fn locate(fault: Fault, source: &mut Source<'_>, lost_assertion: bool) -> Error {
    let position = source.position(source.offset() + fault.offset);
    Error { message: fault.message, position, suggestion: fault.suggestion, lost_assertion }
}

fn skip_refused(fault: Fault, source: &mut Source<'_>, escaped_quotes: bool, may_assert: bool) -> Error {
    let text = source.command_text(escaped_quotes);
    // A missing parenthesis makes a command swallow the next ones.
    let lost_assertion = may_assert || text.windows(6).any(|word| word == b"assert");
    let (length, binary) = (text.len(), text.contains(&0));
    let mut error = locate(fault, source, lost_assertion);
    source.consume(length);
    if binary && error.message.starts_with("unexpected byte") {
        error.message += "; the input is not text, and the rest of it is skipped";
        source.abandon();
    }
    error
}
