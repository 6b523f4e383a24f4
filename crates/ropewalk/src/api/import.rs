//! Copying terms into a store.
//!
//! Invariant: an importer keeps alive every node whose address it remembers.

use std::cell::RefCell;

use base::Map;
use smtlib::build;
use term::{Literals, Op, SymbolId, TermId, Terms, rope_term};

use super::declarations::Renaming;
use super::elements::{self, Element};
use super::export::scalar;
use super::term::Head;
use super::{Function, Quantifier, Term, Value};

/// What has been copied into one store.
#[derive(Default)]
pub(super) struct Importer {
    ids: Map<usize, TermId>,
    nodes: Vec<Term>,
    pub symbols: Map<Function, SymbolId>,
    /// In order of first use.
    pub functions: Vec<Function>,
    element_symbols: Map<Element, SymbolId>,
    /// The elements of declared sorts that literals named, in order of first use, each with its unknown.
    pub elements: Vec<(Element, SymbolId)>,
    pub renaming: Renaming,
    /// If there is a list, a literal of a compound sort is not spelled out, but listed here with an unknown.
    pub compounds: Option<Vec<(term::Value, SymbolId)>>,
}

/// The size of an importer at one moment.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    nodes: usize,
    functions: usize,
    elements: usize,
}

impl Importer {
    pub fn import(&mut self, terms: &mut Terms, root: &Term) -> TermId {
        self.import_under(terms, root, Vec::new())
    }

    /// The application of `symbol` to new variables, and `body` over those.
    pub fn definition(&mut self, terms: &mut Terms, symbol: SymbolId, body: &Term) -> [TermId; 2] {
        let params = terms.symbol(symbol).params.clone();
        let variables = Vec::from_iter(
            params.iter().enumerate().map(|(at, &sort)| terms.variable(&format!("x!{at}"), sort)),
        );
        let head = terms.app(Op::Symbol(symbol), &variables);
        [head, self.import_under(terms, body, variables.into_iter().rev().collect())]
    }

    /// The last of `variables` is the variable 0 of `root`.
    pub fn import_under(&mut self, terms: &mut Terms, root: &Term, mut variables: Vec<TermId>) -> TermId {
        // What an unbound variable means depends on the binders around it, so each has a table of its own.
        let (mut open, mut outer) = (Map::<usize, TermId>::default(), Vec::new());
        let (mut pending, mut done) = (vec![(root, false)], Vec::new());
        while let Some((term, expanded)) = pending.pop() {
            let is_closed = term.0.reach == 0;
            if expanded {
                let first = done.len() - term.0.args.len();
                let id = self.apply(terms, term, &done[first..], &variables);
                done.truncate(first);
                done.push(id);
                if let Head::Quantifier(quantifier) = &term.0.head {
                    variables.truncate(variables.len() - quantifier.variables.len());
                    open = outer.pop().unwrap_or_default();
                }
                if is_closed {
                    self.ids.insert(term.address(), id);
                    self.nodes.push(term.clone());
                } else {
                    open.insert(term.address(), id);
                }
            } else if let Some(&id) = if is_closed { &self.ids } else { &open }.get(&term.address()) {
                done.push(id);
            } else {
                if let Head::Quantifier(quantifier) = &term.0.head {
                    outer.push(std::mem::take(&mut open));
                    let new = quantifier.variables.iter();
                    variables.extend(
                        new.map(|(name, sort)| terms.variable(name, self.renaming.sort(sort.inner()))),
                    );
                }
                pending.push((term, true));
                pending.extend(term.0.args.iter().rev().map(|arg| (arg, false)));
            }
        }
        done[0]
    }

    fn apply(&mut self, terms: &mut Terms, term: &Term, args: &[TermId], variables: &[TermId]) -> TermId {
        let op = match &term.0.head {
            Head::Quantifier(quantifier) => return quantify(terms, quantifier, args, variables),
            &Head::Variable(index) => {
                // Only a term that is printed may have a variable that nothing binds.
                let unbound = || terms.constant(&format!("(:var {index})"), term.sort().inner());
                return variables.iter().nth_back(index as usize).copied().unwrap_or_else(unbound);
            }
            Head::Literal(value) => return self.literal(terms, value),
            Head::Symbol(function) => Op::Symbol(self.symbol(terms, &function.0.name, function)),
            Head::Op(op) => self.renaming.op(*op),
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
            let params =
                Vec::from_iter(function.0.params.iter().map(|sort| self.renaming.sort(sort.inner())));
            terms.declare(name, &params, self.renaming.sort(function.0.sort.inner()))
        })
    }

    /// Declares the unknown for `element` under `name` unless the store has it.
    pub fn element(&mut self, terms: &mut Terms, name: &str, element: Element) -> SymbolId {
        *self.element_symbols.entry(element).or_insert_with(|| {
            let symbol = terms.declare(name, &[], self.renaming.sort(element.0.sort()));
            self.elements.push((element, symbol));
            symbol
        })
    }

    pub fn literal(&mut self, terms: &mut Terms, value: &Value) -> TermId {
        match (value, &mut self.compounds) {
            (Value::Bool(value), _) => TermId::of_bool(*value),
            (Value::Int(value), _) => terms.int(value.0.clone()),
            (Value::Real(value), _) => terms.real(&value.0),
            (Value::BitVec(value, width), _) => terms.bit_vector(&value.0, *width),
            (Value::Str(text), _) => match text.0.as_flat() {
                Some(chars) => terms.string(chars),
                None => rope_term(terms, &text.0),
            },
            (_, Some(compounds)) => {
                let value = value.inner();
                let symbol = terms.declare("", &[], value.sort());
                compounds.push((value, symbol));
                terms.app(Op::Symbol(symbol), &[])
            }
            (_, None) => self.spell(terms, &value.inner()),
        }
    }

    /// Spells a value as a session would, and copies that term with this store's elements and sorts.
    fn spell(&mut self, terms: &mut Terms, value: &term::Value) -> TermId {
        let (mut spelled, named) = (Terms::default(), RefCell::new(Vec::new()));
        // Each element becomes the next symbol of `spelled`.
        let element = |sort, number| {
            named.borrow_mut().push((sort, number));
            String::new()
        };
        let literals = Literals { longest: 0, element: &element, charge: &|_| Ok(()) };
        let root = literals.term(&mut spelled, value).expect("nothing is charged");
        let (named, mut copies) = (named.into_inner(), Vec::<TermId>::new());
        for id in (0..=root.index()).map(TermId::new) {
            let args = Vec::from_iter(spelled.args(id).iter().map(|arg| copies[arg.index()]));
            copies.push(match scalar(&spelled, id) {
                Some(value) => self.literal(terms, &value),
                None if let Op::Symbol(symbol) = spelled.op(id) => {
                    let element = named[symbol.index()];
                    let symbol = self.element(terms, &elements::name(element), element);
                    terms.app(Op::Symbol(symbol), &[])
                }
                None => terms.app(self.renaming.op(spelled.op(id)), &args),
            });
        }
        copies[root.index()]
    }

    pub fn mark(&self) -> Mark {
        Mark { nodes: self.nodes.len(), functions: self.functions.len(), elements: self.elements.len() }
    }

    /// Lets go of the nodes imported since `mark`. Importing one again gives the same id.
    pub fn release(&mut self, mark: Mark) {
        for term in self.nodes.drain(mark.nodes..) {
            self.ids.remove(&term.address());
        }
    }

    /// Must be called when the store is cut back to what it was at `mark`.
    pub fn truncate(&mut self, mark: Mark) {
        self.release(mark);
        for function in self.functions.drain(mark.functions..) {
            self.symbols.remove(&function);
        }
        for (element, _) in self.elements.drain(mark.elements..) {
            self.element_symbols.remove(&element);
        }
    }
}

fn quantify(terms: &mut Terms, quantifier: &Quantifier, args: &[TermId], in_scope: &[TermId]) -> TermId {
    let (variables, mut rest) = (&in_scope[in_scope.len() - quantifier.variables.len()..], args[1..].iter());
    let patterns =
        Vec::from_iter(quantifier.patterns.iter().map(|&count| rest.by_ref().take(count).copied().collect()));
    build::quantify(terms, quantifier.universal, variables, args[0], &patterns)
        .expect("it was checked when it was built")
}
