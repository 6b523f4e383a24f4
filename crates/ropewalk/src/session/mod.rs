//! The SMT-LIB command session.
//!
//! Invariants: each command gets at most one reply, which is worked out before any of it is written. The
//! reader's names and the context's terms are always cut back together.

mod options;
mod printer;

use std::io::{self, Write};

use base::Set;
use smtlib::{Command, Reader, Source, Spelled};
use term::{Sort, TermId, display_name};

use crate::Limits;
use crate::context::{Answer, Context};
pub(crate) use options::Config;
use printer::{Printer, quote};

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
}

/// What one step did.
pub(crate) enum Event {
    Ran,
    /// It was a query, whose answer the context holds.
    Answered,
    Refused(Box<smtlib::Error>),
    End,
}

enum Reply {
    Success,
    Unsupported,
    Text(String),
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
        let command = match self.reader.next(source, &mut self.context.terms) {
            None => return Ok(Event::End),
            Some(Ok(command)) => command,
            Some(Err(error)) => return self.refuse(error, out),
        };
        let event = match command {
            Command::Check(_) => Event::Answered,
            Command::Exit => Event::End,
            _ => Event::Ran,
        };
        match self.execute(command) {
            Ok(Reply::Success) if !self.options.print_success => return Ok(event),
            Ok(Reply::Success) => out.write_all(b"success\n")?,
            Ok(Reply::Unsupported) => out.write_all(b"unsupported\n")?,
            Ok(Reply::Text(text)) => out.write_all((text + "\n").as_bytes())?,
            Err(message) => {
                let position = self.reader.position(source);
                return self.refuse(
                    smtlib::Error { message, position, suggestion: None, lost_assertion: false },
                    out,
                );
            }
        }
        out.flush().map(|()| event)
    }

    fn refuse(&mut self, error: smtlib::Error, out: &mut dyn Write) -> io::Result<Event> {
        if error.lost_assertion {
            self.context.reject_assertion();
        }
        out.write_all(format!("(error {})\n", quote(&error.to_string())).as_bytes())?;
        out.flush().map(|()| Event::Refused(error.into()))
    }

    fn execute(&mut self, command: Command) -> Result<Reply, String> {
        match command {
            Command::Done | Command::Exit => {}
            Command::Declared(symbol) => self.context.declare(symbol),
            Command::Assert(formula, label) => {
                self.context.assert(formula, label.filter(|_| self.options.cores))
            }
            Command::Push(count) => {
                self.context.push(count)?;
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
            Command::Check(assumptions) => return self.check(assumptions).map(Reply::Text),
            Command::GetModel => return self.printer().model().map(Reply::Text),
            Command::GetValue(list) => return self.get_value(&list).map(Reply::Text),
            Command::Evaluate(term) => return Ok(Reply::Text(self.printer().values(&[term])?.concat())),
            Command::GetAssignment => return self.get_assignment().map(Reply::Text),
            Command::GetAssertions => return Ok(Reply::Text(self.get_assertions())),
            Command::GetUnsatCore => return self.get_unsat_core().map(Reply::Text),
            Command::GetUnsatAssumptions => {
                let mut core = self.context.core()?;
                return Ok(Reply::Text(list(self.assumptions_in(&mut core))));
            }
            Command::GetInfo(keyword) => return self.get_info(&keyword),
            Command::GetOption(keyword) => return Ok(self.get_option(&keyword)),
            Command::SetOption(keyword, value) => return self.set_option(&keyword, &value),
            Command::Echo(literal) => return Ok(Reply::Text(literal)),
            Command::Unsupported => return Ok(Reply::Unsupported),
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

    fn printer(&mut self) -> Printer<'_> {
        Printer { context: &mut self.context, longest_literal: self.options.longest_literal }
    }

    fn check(&mut self, assumptions: Vec<Spelled>) -> Result<String, String> {
        let formulas: Vec<TermId> = assumptions.iter().map(|assumption| assumption.term).collect();
        self.assumptions = assumptions;
        match self.context.check(&formulas) {
            Answer::Sat(_) if self.options.dump_models => Ok(format!("sat\n{}", self.printer().model()?)),
            answer => Ok(answer.verdict().into()),
        }
    }

    fn get_value(&mut self, asked: &[Spelled]) -> Result<String, String> {
        let terms: Vec<TermId> = asked.iter().map(|spelled| spelled.term).collect();
        let values = self.printer().values(&terms)?;
        Ok(list(asked.iter().zip(values).map(|(spelled, value)| format!("({} {value})", spelled.text))))
    }

    fn get_assignment(&mut self) -> Result<String, String> {
        let formulas = self.reader.labels().filter(|&(_, term)| self.context.terms.sort(term) == Sort::Bool);
        let named = formulas.map(|(name, term)| Spelled { term, text: display_name(&name).to_string() });
        self.get_value(&named.collect::<Vec<_>>())
    }

    fn get_assertions(&self) -> String {
        let assertions = self.context.assertions().iter();
        list(assertions.map(|assertion| self.context.terms.display(assertion.formula).to_string()))
    }

    /// As in Z3, the core has the assumptions too, unless the script has said that it asks for them apart.
    fn get_unsat_core(&mut self) -> Result<String, String> {
        let mut core = self.context.core()?;
        if !self.options.cores && self.assumptions.is_empty() {
            return Err("there is no core: set :produce-unsat-cores before the named assertions".into());
        }
        let mut members = Vec::new();
        for assertion in self.context.assertions() {
            if let Some(name) = &assertion.tracked_as
                && core.remove(&assertion.formula)
            {
                members.push(display_name(name).to_string());
            }
        }
        if !self.options.unsat_assumptions {
            members.extend(self.assumptions_in(&mut core));
        }
        Ok(list(members))
    }

    fn assumptions_in(&self, core: &mut Set<TermId>) -> Vec<String> {
        let members = self.assumptions.iter().filter(|assumption| core.remove(&assumption.term));
        members.map(|assumption| assumption.text.clone()).collect()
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

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("({})", items.into_iter().collect::<Vec<_>>().join(" "))
}
