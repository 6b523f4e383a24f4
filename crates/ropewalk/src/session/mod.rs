//! The SMT-LIB command session.
//!
//! Invariants: each command gets at most one reply, which is worked out before any of it is written. The
//! reader's names and the context's terms are always cut back together.

mod answers;
mod certificates;
mod draft;
mod foreign;
mod options;
mod printer;

use std::collections::BTreeSet;
use std::io::{self, Write};

use smtlib::{Command, Error, Reader, Source, Spelled};

use term::display_name;

use crate::Limits;
use crate::context::{Answer, Context, Objective, Watch};
use draft::Draft;
#[cfg(feature = "cli")]
pub(crate) use foreign::{Foreign, IDLE, classify};
pub(crate) use options::Config;
#[cfg(feature = "cli")]
pub(crate) use options::{Refusal, set as set_option};
use printer::quote;

/// An SMT-LIB session: declarations, options and a stack of assertions that last from one script to the next.
#[derive(Default)]
pub struct Session {
    pub(crate) context: Context,
    pub(crate) reader: Reader,
    options: options::Options,
    /// What `reset` returns to.
    initial: Config,
    /// The reader's names when each open scope began.
    scopes: Vec<smtlib::Scope>,
    /// Those of the last query.
    assumptions: Vec<Spelled>,
    /// How many queries there have been, also before a `reset`.
    pub(crate) queries: usize,
    /// Whether a limit has refused a command, which the checker would run.
    is_abridged: bool,
    /// Those about options that have not been taken yet, each once.
    warnings: BTreeSet<String>,
}

/// What one step did.
pub(crate) enum Event {
    Ran,
    /// It was a query, whose answer the context holds.
    Answered,
    Refused(Box<Error>),
    End,
}

enum Reply {
    Success,
    Unsupported,
    Text(String),
    Draft(Draft),
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Session").field("scopes", &self.scopes.len()).finish_non_exhaustive()
    }
}

impl Session {
    /// An empty session without limits. A script may set them, as with `(set-option :timeout 500)`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the limits of each later query. A script may change them, and `reset` returns to them.
    pub fn set_limits(&mut self, limits: Limits) {
        limits.apply_to(&mut self.context.settings);
        limits.apply_to(&mut self.initial.settings);
    }

    /// Takes one of the warnings that the scripts so far have earned, such as for an option that is ignored.
    ///
    /// ```
    /// let mut session = ropewalk::Session::new();
    /// session.run("(set-option :smt.no_such_option 1)")?;
    /// assert!(session.take_warning().is_some_and(|text| text.contains("smt.no_such_option")));
    /// assert_eq!(session.take_warning(), None);
    /// # Ok::<(), ropewalk::ScriptError>(())
    /// ```
    #[inline]
    pub fn take_warning(&mut self) -> Option<String> {
        match self.reader.take_warning().or_else(|| self.context.warning.take()) {
            None if self.warnings.is_empty() => None,
            None => self.warnings.pop_first(),
            Some(warning) => Some(warning.into()),
        }
    }

    /// Starts again, with `config` as the defaults.
    pub(crate) fn configure(&mut self, config: Config) {
        self.reader = Reader::default();
        if config.c_escapes {
            self.reader.use_c_escapes();
        }
        (self.context.settings, self.options) = (config.settings.clone(), config.options.clone());
        self.initial = config;
    }

    /// Reads one command, runs it and writes its reply.
    pub(crate) fn step(&mut self, source: &mut Source<'_>, out: &mut dyn Write) -> io::Result<Event> {
        self.step_with(source, out, &mut |_| {})
    }

    /// The same, where `review` sees each answer before it is written, and may withdraw it.
    pub(crate) fn step_with(
        &mut self,
        source: &mut Source<'_>,
        out: &mut dyn Write,
        review: &mut dyn FnMut(&mut Self),
    ) -> io::Result<Event> {
        let watch = Watch::new(&self.context.settings, &self.context.account);
        let command = match self.reader.next_within(source, &mut self.context.terms, &watch) {
            None => return Ok(Event::End),
            Some(Ok(command)) => command,
            Some(Err(error)) => return self.refuse(error, source, out),
        };
        let event = match command {
            Command::Check(_) => Event::Answered,
            Command::Exit => Event::End,
            _ => Event::Ran,
        };
        match self.execute(command, review) {
            Ok(Reply::Success) if !self.options.print_success => return Ok(event),
            Ok(Reply::Success) => out.write_all(b"success\n")?,
            Ok(Reply::Unsupported) => out.write_all(b"unsupported\n")?,
            Ok(Reply::Text(text)) => out.write_all((text + "\n").as_bytes())?,
            Ok(Reply::Draft(draft)) => {
                if let Some(stop) = self.with_drafter(|drafter| drafter.send(&draft, out))? {
                    let error =
                        Error::new(format!("cannot print a value: {stop}"), self.reader.position(source));
                    return out.flush().map(|()| Event::Refused(error.into()));
                }
            }
            Err(message) => {
                let error = Error::new(message, self.reader.position(source));
                return self.refuse(error, source, out);
            }
        }
        out.flush().map(|()| event)
    }

    fn refuse(
        &mut self,
        mut error: Error,
        source: &mut Source<'_>,
        out: &mut dyn Write,
    ) -> io::Result<Event> {
        if self.context.account.is_expired() {
            error.message += "; the rest of the input is skipped";
            source.abandon();
        }
        self.is_abridged |= error.stop.is_some();
        if error.lost_assertion {
            self.context.reject_assertion();
        }
        out.write_all(format!("(error {})\n", quote(&error.to_string())).as_bytes())?;
        out.flush().map(|()| Event::Refused(error.into()))
    }

    fn execute(&mut self, command: Command, review: &mut dyn FnMut(&mut Self)) -> Result<Reply, String> {
        match command {
            Command::Done | Command::Exit => {}
            Command::Declared(symbol) => self.context.declare(symbol),
            Command::Assert(formula, label) => {
                self.context.assert(formula, label.filter(|_| self.options.cores))
            }
            Command::Push(count) => {
                self.context.push(count).inspect_err(|_| self.is_abridged = true)?;
                self.scopes.resize(self.context.depth(), self.reader.scope());
            }
            Command::Pop(count) => {
                self.context.pop(count)?;
                let outermost = self.scopes.drain(self.context.depth()..).next();
                outermost.into_iter().for_each(|scope| self.forget_names(scope));
            }
            Command::ResetAssertions => self.clear(),
            Command::Reset => {
                // A client that counts replies still expects one for each command.
                let print_success = self.options.print_success;
                self.context.settings.global_declarations = false;
                self.clear();
                self.configure(self.initial.clone());
                self.options.print_success = print_success;
            }
            Command::Check(assumptions) => return self.check(assumptions, review),
            Command::Optimize(Spelled { term, text }, maximize) => {
                self.context.add_objective(Objective::Term { term, maximize, text: text.into() })
            }
            Command::AssertSoft(formula, weight, group) => {
                let group = group.map(|name| display_name(&name).to_string().into()).unwrap_or_default();
                self.context.add_objective(Objective::Soft { formula, weight, group })
            }
            Command::GetObjectives => return self.get_objectives(),
            Command::BlockLiterals => self.context.block_literals()?,
            Command::BlockValues(terms) => {
                let terms = terms.unwrap_or_else(|| self.context.constants());
                self.context.block_values(&terms)?
            }
            Command::GetModel => return self.get_model(""),
            Command::GetValue(list) => return self.get_value(&list),
            Command::Evaluate(term) => {
                return self.context.shown(&[term]).and_then(|value| self.show(&value));
            }
            Command::Simplify(term) => {
                return self.context.simplify(term).and_then(|term| self.show(&[term]));
            }
            Command::GetAssignment => return self.get_assignment(),
            Command::GetAssertions => return self.get_assertions(),
            // A certificate holds no quote and no backslash.
            Command::GetProof => return self.certificate().map(|text| Reply::Text(format!("\"{text}\""))),
            Command::GetUnsatCore => return self.get_unsat_core(),
            Command::GetUnsatAssumptions => return self.get_unsat_assumptions(),
            Command::GetInfo(keyword) => return self.get_info(&keyword),
            Command::GetOption(keyword) => return Ok(self.get_option(&keyword)),
            Command::SetOption(keyword, value) => return self.set_option(&keyword, &value),
            Command::Echo(literal) => return Ok(Reply::Text(literal)),
        }
        Ok(Reply::Success)
    }

    fn forget_names(&mut self, since: smtlib::Scope) {
        if !self.context.settings.global_declarations {
            self.reader.restore(since);
        }
    }

    fn clear(&mut self) {
        self.context.clear();
        self.scopes.clear();
        self.forget_names(smtlib::Scope::default());
    }

    fn get_info(&self, keyword: &str) -> Result<Reply, String> {
        let value = match (keyword, self.context.answer()) {
            ("name", _) => quote("Ropewalk"),
            ("version", _) => quote(env!("CARGO_PKG_VERSION")),
            ("authors", _) => quote("The Ropewalk authors"),
            ("error-behavior", _) => "continued-execution".into(),
            ("assertion-stack-levels", _) => self.context.depth().to_string(),
            ("reason-unknown", Some(Answer::Unknown(reason))) => quote(reason),
            ("reason-unknown", _) => quote(""),
            ("all-statistics", _) => return Ok(Reply::Text(self.statistics(" "))),
            _ => return Ok(Reply::Unsupported),
        };
        Ok(Reply::Text(format!("(:{keyword} {value})")))
    }

    pub(crate) fn statistics(&self, separator: &str) -> String {
        let entry = |(name, count): (String, u64)| format!(":{} {count}", name.replace(' ', "-"));
        format!("({})", self.context.statistics().into_iter().map(entry).collect::<Vec<_>>().join(separator))
    }
}
