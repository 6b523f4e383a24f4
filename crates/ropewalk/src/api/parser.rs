//! Reading the assertions and the objectives of a script as terms.

use std::fmt;

use smtlib::{Command, Reader, Source, Watch as _};
use term::{Op, TermId, Terms};

use super::export::{self, Exporter, stopped};
use super::import::Importer;
use super::{Bool, Error, Function, Limits, Objective, Rational, Sort, Term};
use crate::context::{Account, Settings, Watch};

/// For the bindings. Reads scripts one after another, so that each may use what the earlier ones declared.
#[derive(Default)]
pub struct Parser {
    reader: Reader,
    terms: Terms,
    exporter: Exporter,
    /// Whether scopes and objectives are refused.
    wants_only_assertions: bool,
    wants_cores: bool,
}

/// For the bindings. What stands at the end of a script.
#[derive(Debug, Default)]
pub struct Script {
    /// In order.
    pub assertions: Vec<Term>,
    /// For each assertion, the name under which the script wants it in cores.
    pub labels: Vec<Option<String>>,
    /// In order.
    pub objectives: Vec<Objective>,
}

impl Parser {
    /// Lets scripts call `sort` by this name, and use its constructors and selectors.
    pub fn provide_sort(&mut self, name: &str, sort: Sort) {
        self.reader.provide_sort(name, sort.inner());
    }

    /// Lets scripts call `function` by this name.
    pub fn provide_function(&mut self, name: &str, function: &Function) {
        let symbol = Importer::default().symbol(&mut self.terms, name, function);
        self.reader.provide_symbol(&mut self.terms, name, symbol);
        self.exporter.functions.insert(symbol, function.clone());
    }

    /// Queries and most options are skipped, and so is what the script adds in a scope that it closes.
    pub fn read(&mut self, text: &[u8], limits: &Limits) -> Result<Script, Error> {
        let (mut settings, account) = (Settings::default(), Account::default());
        limits.apply_to(&mut settings);
        let (mut source, mut script, mut scopes) = (Source::of_bytes(text), Script::default(), Vec::new());
        let watch = || Watch::new(&settings, &account);
        self.reader.spellings = Some(Vec::new());
        while let Some(command) = self.reader.next_within(&mut source, &mut self.terms, &watch()) {
            let spellings = self.reader.spellings.iter_mut().flat_map(|list| list.drain(..));
            self.exporter.spellings.extend(spellings.map(|spelling| (spelling.term, spelling)));
            match command
                .map_err(|error| error.stop.map_or_else(|| Error::term(error.to_string()), stopped))?
            {
                Command::Assert(formula, _) if self.define(formula, &watch())? => {}
                Command::Assert(formula, label) => {
                    script.assertions.push(self.export(formula, &watch())?);
                    script.labels.push(label.filter(|_| self.wants_cores).map(String::from));
                }
                Command::SetOption(name, value) if name == "produce-unsat-cores" => {
                    self.wants_cores = value == "true"
                }
                Command::Push(_) | Command::Pop(_) if self.wants_only_assertions => {
                    return Err(Error::term("a script with push, pop or reset needs a Session"));
                }
                Command::Optimize(..) | Command::AssertSoft(..) if self.wants_only_assertions => {
                    return Err(Error::term("a script with objectives needs a Session"));
                }
                Command::Reset
                | Command::ResetAssertions
                | Command::BlockLiterals
                | Command::BlockValues(_) => {
                    return Err(Error::term("a script with reset or block-model needs a Session"));
                }
                Command::Push(count) => {
                    scopes.push((
                        count,
                        self.reader.scope(),
                        script.assertions.len(),
                        script.objectives.len(),
                    ));
                }
                Command::Pop(mut count) => {
                    while count > 0 {
                        let scope = scopes
                            .pop()
                            .ok_or_else(|| Error::term("the script pops a scope that is not open"))?;
                        self.reader.restore(scope.1);
                        script.assertions.truncate(scope.2);
                        script.labels.truncate(scope.2);
                        script.objectives.truncate(scope.3);
                        scopes
                            .extend((scope.0 > count).then(|| (scope.0 - count, scope.1, scope.2, scope.3)));
                        count = count.saturating_sub(scope.0);
                    }
                }
                Command::Optimize(spelled, maximize) => {
                    let objective = if maximize { Objective::Maximize } else { Objective::Minimize };
                    script.objectives.push(objective(self.export(spelled.term, &watch())?));
                }
                Command::AssertSoft(formula, weight, group) => {
                    let (formula, group) = (self.export(formula, &watch())?, group.unwrap_or_default());
                    script.objectives.push(Objective::Soft(formula, Rational(weight.into()), group.into()));
                }
                Command::Exit => break,
                _ => {}
            }
        }
        Ok(script)
    }

    fn export(&mut self, term: TermId, watch: &Watch<'_>) -> Result<Term, Error> {
        self.exporter.export(&self.terms, term, || watch.working(0))
    }

    /// Makes the functions that `formula` defines by recursion, and says whether there are any.
    fn define(&mut self, formula: TermId, watch: &Watch<'_>) -> Result<bool, Error> {
        let parts = if self.terms.op(formula) == Op::And { self.terms.args(formula) } else { &[formula] };
        let mut definitions = Vec::new();
        for &part in parts {
            if let (Op::Recursive, &[head, body]) = (self.terms.op(part), self.terms.args(part))
                && let Op::Symbol(symbol) = self.terms.op(head)
            {
                let function = export::function(&self.terms, symbol, Function::recursive)?;
                self.exporter.functions.insert(symbol, function.clone());
                definitions.push((function, head, body));
            }
        }
        for (function, head, body) in &definitions {
            function.define(&self.export(*head, watch)?.children(), &self.export(*body, watch)?)?;
        }
        Ok(!definitions.is_empty())
    }
}

impl fmt::Debug for Parser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parser").finish_non_exhaustive()
    }
}

/// The assertions of an SMT-LIB script, whose constants are the unknowns of the same name and sort.
///
/// Its sorts are those of the same definition. Queries and options are skipped. Scopes, objectives and `RegLan`
/// constants are an error: a [`Session`](crate::Session) runs those.
///
/// ```
/// let formulas = ropewalk::parse_assertions("(declare-const n Int) (assert (< n 3))")?;
/// assert_eq!(formulas, [ropewalk::Int::var("n").lt(3)]);
/// # Ok::<(), ropewalk::Error>(())
/// ```
pub fn parse_assertions(script: impl AsRef<[u8]>) -> Result<Vec<Bool>, Error> {
    parse_assertions_within(script, &Limits::new())
}

/// The same as [`parse_assertions`], but the time, the memory and the interrupt of `limits` hold for each
/// command, as they do in a [`Session`](crate::Session).
pub fn parse_assertions_within(script: impl AsRef<[u8]>, limits: &Limits) -> Result<Vec<Bool>, Error> {
    let mut parser = Parser { wants_only_assertions: true, ..Parser::default() };
    parser.read(script.as_ref(), limits)?.assertions.into_iter().map(Bool::try_from).collect()
}
