//! Copying terms into a store and out of one.
//!
//! Invariant: an importer keeps alive every node whose address it remembers.

use std::sync::Arc;

use base::Map;
use smtlib::{Command, Reader, Source};
use term::{Op, SymbolId, TermId, Terms};

use super::term::Head;
use super::{Bool, Error, Function, Integer, Sort, Term, Text, Value};
use crate::context::rope_term;

/// What has been copied into one store.
#[derive(Default)]
pub(super) struct Importer {
    ids: Map<usize, TermId>,
    nodes: Vec<Term>,
    pub symbols: Map<Function, SymbolId>,
    /// In order of first use.
    pub functions: Vec<Function>,
}

/// The size of an importer at one moment.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    nodes: usize,
    functions: usize,
}

fn address(term: &Term) -> usize {
    Arc::as_ptr(&term.0) as usize
}

impl Importer {
    pub fn import(&mut self, terms: &mut Terms, root: &Term) -> TermId {
        let (mut pending, mut done) = (vec![(root, false)], Vec::new());
        while let Some((term, expanded)) = pending.pop() {
            if expanded {
                let first = done.len() - term.0.args.len();
                let id = self.apply(terms, &term.0.head, &done[first..]);
                done.truncate(first);
                done.push(id);
                self.ids.insert(address(term), id);
                self.nodes.push(term.clone());
            } else if let Some(&id) = self.ids.get(&address(term)) {
                done.push(id);
            } else {
                pending.push((term, true));
                pending.extend(term.0.args.iter().rev().map(|arg| (arg, false)));
            }
        }
        done[0]
    }

    fn apply(&mut self, terms: &mut Terms, head: &Head, args: &[TermId]) -> TermId {
        let op = match head {
            Head::Literal(value) => return literal(terms, value),
            Head::Symbol(function) => Op::Symbol(self.symbol(terms, &function.0.name, function)),
            Head::Op(op) => *op,
            Head::Pattern(js, pattern) => {
                let pattern = terms.intern_pattern(pattern.clone());
                js.map_or(Op::ReEcma(pattern), |js| Op::Js(js, pattern))
            }
        };
        terms.app(op, args)
    }

    /// Declares `function` under `name` unless the store has it.
    pub fn symbol(&mut self, terms: &mut Terms, name: &str, function: &Function) -> SymbolId {
        *self.symbols.entry(function.clone()).or_insert_with(|| {
            self.functions.push(function.clone());
            declare(terms, name, function)
        })
    }

    pub fn mark(&self) -> Mark {
        Mark { nodes: self.nodes.len(), functions: self.functions.len() }
    }

    /// Lets go of the nodes imported since `mark`. Importing one again gives the same id.
    pub fn release(&mut self, mark: Mark) {
        for term in self.nodes.drain(mark.nodes..) {
            self.ids.remove(&address(&term));
        }
    }

    /// Must be called when the store is cut back to what it was at `mark`.
    pub fn truncate(&mut self, mark: Mark) {
        self.release(mark);
        for function in self.functions.drain(mark.functions..) {
            self.symbols.remove(&function);
        }
    }
}

pub(super) fn declare(terms: &mut Terms, name: &str, function: &Function) -> SymbolId {
    let params: Vec<_> = function.0.params.iter().map(|sort| sort.inner()).collect();
    terms.declare(name, &params, function.0.sort.inner())
}

pub(super) fn literal(terms: &mut Terms, value: &Value) -> TermId {
    match value {
        Value::Bool(value) => TermId::of_bool(*value),
        Value::Int(value) => terms.int(value.0.clone()),
        Value::BitVec(value, width) => terms.bit_vector(&value.0, *width),
        Value::Str(text) => match text.0.as_flat() {
            Some(chars) => terms.string(chars),
            None => rope_term(terms, &text.0),
        },
        Value::Seq(_) => unreachable!("a sequence has no literal"),
    }
}

/// The node for `root`. `known` has the nodes that exist already, and gains the others.
pub(super) fn export(terms: &Terms, root: TermId, known: &mut Map<TermId, Term>) -> Result<Term, Error> {
    let mut pending = vec![root];
    while let Some(&id) = pending.last() {
        let waiting = pending.len();
        if !known.contains_key(&id) {
            pending.extend(terms.args(id).iter().filter(|arg| !known.contains_key(arg)));
            if pending.len() > waiting {
                continue;
            }
            let args = terms.args(id).iter().map(|arg| known[arg].clone()).collect();
            known.insert(id, Term::new(head(terms, terms.op(id))?, args, Sort::of(terms.sort(id))?));
        }
        pending.pop();
    }
    Ok(known[&root].clone())
}

fn head(terms: &Terms, op: Op) -> Result<Head, Error> {
    Ok(match op {
        Op::Bool(value) => Head::Literal(Value::Bool(value)),
        Op::Int(id) => Head::Literal(Value::Int(Integer(terms.numeral(id).clone()))),
        Op::Bv(id, width) => Head::Literal(Value::BitVec(Integer(terms.numeral(id).clone()), width)),
        Op::Str(id) => Head::Literal(Value::Str(Text(terms.word(id).clone().into()))),
        Op::Symbol(id) => {
            let symbol = terms.symbol(id);
            let params = symbol.params.iter().map(|&sort| Sort::of(sort)).collect::<Result<Vec<_>, _>>()?;
            Head::Symbol(Function::new(&symbol.name, &params, Sort::of(symbol.sort)?)?)
        }
        Op::Js(js, id) => Head::Pattern(Some(js), terms.pattern(id).clone()),
        Op::ReEcma(id) => Head::Pattern(None, terms.pattern(id).clone()),
        _ => Head::Op(op),
    })
}

/// The assertions of an SMT-LIB script, whose constants are the unknowns of the same name and sort.
///
/// Queries and options are skipped. Scopes, declared sorts and `RegLan` constants are an error: a
/// [`Session`](crate::Session) runs those.
///
/// ```
/// let formulas = ropewalk::parse_assertions("(declare-const n Int) (assert (< n 3))")?;
/// assert_eq!(formulas, [ropewalk::Int::var("n").lt(3)]);
/// # Ok::<(), ropewalk::Error>(())
/// ```
pub fn parse_assertions(script: impl AsRef<[u8]>) -> Result<Vec<Bool>, Error> {
    let (mut source, mut reader) = (Source::of_bytes(script.as_ref()), Reader::default());
    let (mut terms, mut known, mut formulas) = (Terms::default(), Map::default(), Vec::new());
    while let Some(command) = reader.next(&mut source, &mut terms) {
        match command.map_err(|error| Error::term(error.to_string()))? {
            Command::Assert(formula, _) => formulas.push(export(&terms, formula, &mut known)?.try_into()?),
            Command::Push(_) | Command::Pop(_) | Command::Reset | Command::ResetAssertions => {
                return Err(Error::term("a script with push, pop or reset needs a Session"));
            }
            Command::Exit => break,
            _ => {}
        }
    }
    Ok(formulas)
}
