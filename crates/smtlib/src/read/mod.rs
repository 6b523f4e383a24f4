//! Commands, read one at a time.
//!
//! Invariant: a command that is refused leaves no term and no usable name behind, and reading goes on after it.

mod commands;
mod datatypes;
mod heads;
mod host;
mod javascript;
mod members;
mod objectives;
mod patterns;
mod recursion;
mod refusal;
mod sorts;
mod terms;

use std::sync::Arc;

use base::{Ratio, Stop};
use term::{Sort, SymbolId, TermId, Terms};

pub use self::host::Spelling;
use crate::build::Definition;
use crate::error::{Error, Fault, Position, lossy, stopped};
use crate::lexer::Lexer;
use crate::literal::Escapes;
use crate::names::Names;
use crate::pace::{INTERVAL, Pace, Unlimited, Watch};
use crate::source::{LONGEST_COMMAND, Source};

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
    /// Also a recursive definition, which asserts its equations.
    Assert(TermId, Option<Label>),
    Check(Vec<Spelled>),
    Push(usize),
    Pop(usize),
    /// `maximize` if the flag is set, or else `minimize`.
    Optimize(Spelled, bool),
    /// A formula, its weight and the name of its group.
    AssertSoft(TermId, Ratio, Option<Label>),
    GetObjectives,
    /// cvc5's `block-model :literals`.
    BlockLiterals,
    /// `block-model-values`, or without terms `block-model :values`.
    BlockValues(Option<Vec<TermId>>),
    GetModel,
    GetValue(Vec<Spelled>),
    /// Z3's `eval`, whose reply is the bare value.
    Evaluate(TermId),
    /// `simplify` of Z3 and cvc5, whose reply is a term with the same meaning.
    Simplify(TermId),
    GetAssignment,
    GetAssertions,
    GetProof,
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
}

#[derive(Clone)]
enum Meaning {
    Term(TermId),
    Labelled(TermId),
    Function(SymbolId),
    Defined(Arc<Definition>),
    /// Its declaration was refused. It hides any operator of its name until it is declared properly.
    Refused,
}

impl Meaning {
    fn term(&self) -> Option<TermId> {
        match self {
            Self::Term(term) | Self::Labelled(term) => Some(*term),
            Self::Function(_) | Self::Defined(_) | Self::Refused => None,
        }
    }
}

/// How many names a reader had at one moment. The default is none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    symbols: usize,
    sorts: usize,
    members: usize,
    instances: usize,
}

/// What the script has shown of its dialect.
#[derive(Default)]
struct Dialect {
    escapes: Escapes,
    old_names: bool,
    /// Whether it has written a character as only Z3 does.
    characters: bool,
    ignored_escapes: bool,
    warned: bool,
}

/// The names in scope and the dialect. The term store must be the same in every call.
#[derive(Default)]
pub struct Reader {
    symbols: Names<Meaning>,
    sorts: Names<sorts::SortMeaning>,
    /// The constructors and selectors. Here a binding hides no other.
    members: Names<members::Member>,
    /// Instances of parametric datatypes that the script has written, by the name of the datatype.
    instances: Names<Sort>,
    /// What `let`, patterns and parameter lists bind.
    locals: Names<TermId>,
    dialect: Dialect,
    javascript: javascript::Notes,
    stacks: terms::Stacks,
    /// Where the last command starts in its source.
    command_offset: usize,
    /// The bytes of text and the steps of building since the watch was last asked.
    unwatched: (usize, usize),
    /// Whether the last refusal was for want of memory.
    is_full: bool,
    /// If there is a list, it gains each term that an operator is the first to make.
    pub spellings: Option<Vec<Spelling>>,
}

/// The reading of one command.
struct Parser<'a> {
    lexer: Lexer<'a>,
    terms: &'a mut Terms,
    reader: &'a mut Reader,
    /// Where the command starts, after any space.
    start: usize,
    pace: Pace<'a>,
    /// The offset at which the watch is next asked.
    checkpoint: usize,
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
        self.next_within(source, terms, &Unlimited)
    }

    /// The same as `next`, but a command is refused once `watch` says so.
    pub fn next_within(
        &mut self,
        source: &mut Source<'_>,
        terms: &mut Terms,
        watch: &dyn Watch,
    ) -> Option<Result<Command, Error>> {
        loop {
            let escaped_quotes = self.dialect.escapes == Escapes::CAndQuote;
            let text = match source.next_text(escaped_quotes, watch) {
                Ok(text) => text?,
                Err(fault) => return Some(Err(self.refuse(fault.offset, *fault, source, escaped_quotes))),
            };
            let (scope, mark) = (self.scope(), terms.mark());
            let lexer = Lexer::new(text, escaped_quotes);
            let (checkpoint, pace) =
                (INTERVAL.saturating_sub(self.unwatched.0), Pace::new(watch, self.unwatched.1));
            let mut parser =
                Parser { lexer, terms, reader: self, start: 0, pace, checkpoint, labelled: None };
            let outcome = parser.command();
            let Parser { start, lexer: Lexer { offset: length, .. }, pace, checkpoint, .. } = parser;
            let (steps, stop) = (pace.steps.get(), pace.stopped.get());
            self.unwatched = ((INTERVAL + length).saturating_sub(checkpoint), steps);
            match outcome {
                Ok(None) => source.consume(length),
                Ok(Some(command)) => {
                    self.command_offset = source.offset() + start;
                    source.consume(length);
                    return Some(Ok(command));
                }
                Err(fault) => {
                    self.restore(scope);
                    (self.locals, self.stacks) = Default::default();
                    let was_large = length > INTERVAL || terms.count() - mark.terms > INTERVAL;
                    terms.truncate(mark);
                    self.spellings.iter_mut().for_each(Vec::clear);
                    if stop == Some(Stop::Memory) && was_large {
                        terms.shrink_to_fit();
                    }
                    let fault = stop.map_or(fault, |stop| stopped(start, stop));
                    return Some(Err(self.refuse(start, *fault, source, escaped_quotes)));
                }
            }
        }
    }

    /// Skips the command that is `start` bytes into the unread text.
    #[cold]
    fn refuse(&mut self, start: usize, fault: Fault, source: &mut Source<'_>, escaped_quotes: bool) -> Error {
        let Fault { offset, mut message, suggestion, stop } = fault;
        source.consume(start);
        self.is_full = stop == Some(Stop::Memory);
        if stop.is_some() {
            // The next command must ask at once, or most small ones would slip past the limit.
            self.unwatched.0 = INTERVAL;
        }
        let text = source.command_text(escaped_quotes);
        let (length, binary) = (text.len(), message.starts_with("unexpected byte") && text.contains(&0));
        // The start of a command says what it is, and a limit leaves no time for the rest.
        let telling =
            if stop.is_some() || length > LONGEST_COMMAND { &text[..length.min(INTERVAL)] } else { text };
        let lost_assertion = self.note_refusal(telling, escaped_quotes);
        let position = source.position(source.offset() + offset.saturating_sub(start));
        source.consume(length);
        if binary {
            message += "; the input is not text, and the rest of it is skipped";
            source.abandon();
        }
        Error { message, position, suggestion, lost_assertion, stop }
    }

    /// Whether the script has given this name, so that no operator is known by it.
    pub fn is_taken(&self, name: &str) -> bool {
        self.has_name(name.as_bytes())
    }

    fn has_name(&self, name: &[u8]) -> bool {
        self.symbols.get(name).is_some() || self.members.get(name).is_some()
    }

    pub fn has_c_escapes(&self) -> bool {
        self.dialect.escapes >= Escapes::C
    }

    /// Where the command that was last read starts.
    pub fn position(&self, source: &mut Source<'_>) -> Position {
        source.position(self.command_offset)
    }

    /// Something that the user should hear, at most once a script.
    pub fn take_warning(&mut self) -> Option<&'static str> {
        if let Some(warning) = self.javascript.take_warning() {
            return Some(warning);
        }
        let dialect = &mut self.dialect;
        let due = dialect.old_names && dialect.ignored_escapes && !dialect.warned;
        dialect.warned |= due;
        due.then_some(
            "this script has SMT-LIB 2.5 names, but escapes such as \\x41 and \\n are plain characters in \
             2.6; pass --lang smt2.5 to decode them",
        )
    }

    pub fn scope(&self) -> Scope {
        Scope {
            symbols: self.symbols.len(),
            sorts: self.sorts.len(),
            members: self.members.len(),
            instances: self.instances.len(),
        }
    }

    /// Forgets the names given since `scope`.
    pub fn restore(&mut self, scope: Scope) {
        self.symbols.truncate(scope.symbols);
        self.sorts.truncate(scope.sorts);
        self.members.truncate(scope.members);
        self.instances.truncate(scope.instances);
    }

    /// The term that a declared or defined constant stands for.
    pub fn constant(&self, name: &str) -> Option<TermId> {
        self.symbols.get(name.as_bytes())?.term()
    }

    /// The terms that `:named` has labelled, oldest first.
    pub fn labels(&self) -> impl Iterator<Item = (Label, TermId)> {
        self.symbols.iter().filter_map(|(name, meaning)| match meaning {
            Meaning::Labelled(term) => Some((lossy(name).into(), *term)),
            _ => None,
        })
    }
}

impl Parser<'_> {
    /// Asks the watch if enough text has passed.
    #[inline]
    fn keep_pace(&mut self) -> crate::error::Result<()> {
        if self.lexer.offset > self.checkpoint { self.pass_checkpoint(0) } else { Ok(()) }
    }

    /// Asks the watch, before work that takes `bytes` at once.
    #[cold]
    fn pass_checkpoint(&mut self, bytes: usize) -> crate::error::Result<()> {
        self.checkpoint = self.lexer.offset + INTERVAL;
        self.pace.ask(bytes).map_err(|stop| stopped(self.start, stop))
    }
}
