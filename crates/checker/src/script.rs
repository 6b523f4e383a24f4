//! The queries of a script, and the numbers by which a certificate names their terms.

use std::hash::Hasher;

use base::{Map, Set};
use fnv::FnvHasher;
use smtlib::{Command, Reader, Scope, Source};
use term::{Op, TermId, Terms};

/// The formulas of one `check-sat`: the assertions in scope, oldest first, and then the assumptions.
pub struct Query<'a> {
    pub terms: &'a Terms,
    pub formulas: Vec<TermId>,
    /// Each subterm once, after its arguments, from left to right. `@n` is the one at index `n`.
    pub subterms: Vec<TermId>,
}

impl<'a> Query<'a> {
    pub fn new(terms: &'a Terms, formulas: Vec<TermId>) -> Self {
        let (mut subterms, mut seen) = (Vec::new(), Set::default());
        let mut pending = Vec::from_iter(formulas.iter().rev().map(|&formula| (formula, false)));
        while let Some((term, is_ready)) = pending.pop() {
            if is_ready {
                subterms.push(term);
            } else if seen.insert(term) {
                pending.push((term, true));
                pending.extend(terms.args(term).iter().rev().map(|&arg| (arg, false)));
            }
        }
        Self { terms, formulas, subterms }
    }

    /// The number of each subterm.
    pub fn numbers(&self) -> Map<TermId, usize> {
        self.subterms.iter().copied().zip(0..).collect()
    }

    /// A hash of the formulas' structure. It tells a certificate for another query, and no proof relies on it.
    pub fn digest(&self) -> u64 {
        let (terms, numbers, mut hasher) = (self.terms, self.numbers(), FnvHasher::default());
        let write = |hasher: &mut FnvHasher, number: usize| hasher.write(&(number as u32).to_le_bytes());
        for &term in &self.subterms {
            let (op, sort) = (terms.op(term), terms.sort(term));
            let text = match op {
                Op::Str(id) => {
                    terms.word(id).iter().for_each(|&code| write(&mut hasher, code as usize));
                    "literal".into()
                }
                Op::Symbol(id) => format!("{} {sort}", terms.symbol(id).name),
                Op::Bool(_) | Op::Int(_) | Op::Bv(..) | Op::Real(..) => terms.display(term).to_string(),
                Op::Js(_, id) | Op::ReEcma(id) => {
                    let pattern = terms.pattern(id);
                    pattern
                        .source
                        .iter()
                        .chain(&*pattern.flags)
                        .for_each(|&code| write(&mut hasher, code as usize));
                    op.name_in(pattern.dialect)
                }
                Op::Construct(_, a) | Op::Is(a) | Op::Forall(a) | Op::BvExtract(a, _) => {
                    format!("{a} {sort}")
                }
                Op::Field(a, b) => format!("{a} {b}"),
                _ => op.name().map_or_else(|| sort.to_string(), String::from),
            };
            hasher.write(text.as_bytes());
            write(&mut hasher, terms.args(term).len());
            terms.args(term).iter().for_each(|arg| write(&mut hasher, numbers[arg]));
        }
        self.formulas.iter().for_each(|formula| write(&mut hasher, numbers[formula]));
        hasher.finish()
    }
}

/// A script that is read from one query to the next. A command that the reader refuses is skipped.
pub struct Script<'a> {
    pub source: Source<'a>,
    pub reader: Reader,
    pub terms: Terms,
    /// How many queries have been read.
    pub queries: usize,
    /// The first assertion in scope that was refused, with the number of scopes around it.
    pub lost: Option<(smtlib::Error, usize)>,
    assertions: Vec<TermId>,
    /// For each `push`: the names and the number of assertions before it, and how many scopes it still holds open.
    scopes: Vec<(Scope, usize, usize)>,
    depth: usize,
    has_c_escapes: bool,
    are_names_global: bool,
}

impl<'a> Script<'a> {
    /// With `has_c_escapes`, literals are read as in SMT-LIB 2.5.
    pub fn new(text: &'a [u8], has_c_escapes: bool) -> Self {
        let (reader, terms, assertions, scopes) = Default::default();
        let source = Source::of_bytes(text);
        let mut script = Self {
            source,
            reader,
            terms,
            queries: 0,
            lost: None,
            assertions,
            scopes,
            depth: 0,
            has_c_escapes,
            are_names_global: false,
        };
        script.reset();
        script
    }

    fn reset(&mut self) {
        (self.reader, self.are_names_global) = Default::default();
        if self.has_c_escapes {
            self.reader.use_c_escapes();
        }
        self.clear();
    }

    fn clear(&mut self) {
        (self.scopes, self.depth, self.lost) = Default::default();
        self.go_back(Scope::default(), 0);
    }

    /// Global names outlast their scope, and so do the definitions of recursive functions among them.
    fn go_back(&mut self, names: Scope, assertions: usize) {
        let (terms, dropped) = (&self.terms, self.assertions.split_off(assertions));
        let is_definition = |formula: &TermId| {
            let first =
                if terms.op(*formula) == Op::And { terms.args(*formula).first() } else { Some(formula) };
            first.is_some_and(|&first| terms.op(first) == Op::Recursive)
        };
        if self.are_names_global {
            self.assertions.extend(dropped.into_iter().filter(is_definition));
        } else {
            self.reader.restore(names);
        }
    }

    fn pop(&mut self, count: usize) {
        let Some(depth) = self.depth.checked_sub(count) else { return };
        while self.depth > depth
            && let Some((names, assertions, open)) = self.scopes.pop()
        {
            let closed = open.min(self.depth - depth);
            self.scopes.extend((closed < open).then_some((names, assertions, open - closed)));
            self.depth -= closed;
            self.go_back(names, assertions);
        }
        self.lost.take_if(|lost| lost.1 > depth);
    }

    /// The formulas of the next query, or `None` if there is no other.
    pub fn next_query(&mut self) -> Option<Vec<TermId>> {
        loop {
            match self.reader.next(&mut self.source, &mut self.terms)? {
                Ok(Command::Assert(formula, _)) => self.assertions.push(formula),
                Ok(Command::Check(assumptions)) => {
                    self.queries += 1;
                    return Some(
                        self.assertions.iter().copied().chain(assumptions.iter().map(|it| it.term)).collect(),
                    );
                }
                Ok(Command::Push(count @ 1..)) if let Some(depth) = self.depth.checked_add(count) => {
                    self.scopes.push((self.reader.scope(), self.assertions.len(), count));
                    self.depth = depth;
                }
                Ok(Command::Pop(count)) => self.pop(count),
                Ok(Command::ResetAssertions) => self.clear(),
                Ok(Command::Reset) => self.reset(),
                Ok(Command::SetOption(name, value))
                    if matches!(&*name.replace('_', "-"), "global-declarations" | "global-decls") =>
                {
                    self.are_names_global = value.parse().unwrap_or(self.are_names_global);
                }
                Ok(Command::Exit) => return None,
                Err(error) if error.lost_assertion => _ = self.lost.get_or_insert((error, self.depth)),
                _ => {}
            }
        }
    }
}
