//! Copying terms out of a store.
//!
//! A variable comes out as an unknown with a name of its own, until its binder comes out and abstracts it.

use base::{Map, Stop};
use smtlib::Spelling;
use term::{Op, SymbolId, TermId, Terms};

use super::elements::Element;
use super::import::Importer;
use super::term::Head;
use super::{Error, ErrorKind, Function, Integer, Rational, Reason, Sort, Term, Text, Value};

/// The nodes that are copied between two looks at the limits.
const NODES_PER_LOOK: usize = 1024;

/// What has been copied out of one store.
#[derive(Default)]
pub(super) struct Exporter {
    pub known: Map<TermId, Term>,
    /// The symbols that their names and sorts do not identify.
    pub functions: Map<SymbolId, Function>,
    /// The unknowns that stand for literals.
    pub literals: Map<SymbolId, Value>,
    /// How a script wrote the terms that are yet to be copied.
    pub spellings: Map<TermId, Spelling>,
}

impl Exporter {
    /// For a store that `importer` has filled.
    pub fn undoing(importer: &Importer) -> Self {
        let functions =
            importer.symbols.iter().map(|(function, &symbol)| (symbol, function.clone())).collect();
        let literal = |&((sort, number), symbol): &(Element, _)| {
            (symbol, Value::Element(Sort::of(sort.sort()), number))
        };
        Self { functions, literals: importer.elements.iter().map(literal).collect(), ..Self::default() }
    }

    pub fn export(
        &mut self,
        terms: &Terms,
        root: TermId,
        may_go_on: impl Fn() -> Result<(), Stop>,
    ) -> Result<Term, Error> {
        let mut pending = vec![(root, false)];
        while let Some((id, is_expanded)) = pending.pop() {
            if self.known.contains_key(&id) {
                continue;
            } else if !is_expanded {
                let written = self.spellings.get(&id).into_iter().flat_map(|spelling| &spelling.args);
                pending.push((id, true));
                pending.extend(terms.args(id).iter().chain(written).rev().map(|&arg| (arg, false)));
                continue;
            } else if self.known.len() % NODES_PER_LOOK == NODES_PER_LOOK - 1 {
                may_go_on().map_err(stopped)?;
            }
            let mut node = self.node(terms, id, &may_go_on)?;
            if let Some(Spelling { name, indices, args, .. }) = self.spellings.remove(&id)
                && !matches!(node.0.head, Head::Quantifier(_))
            {
                node = node.written_as(
                    &name,
                    &Vec::from_iter(indices.into_iter().map(Integer)),
                    &self.all(&args),
                );
            }
            self.known.insert(id, node);
        }
        Ok(self.known[&root].clone())
    }

    /// The terms, which have been exported.
    pub fn all(&self, ids: &[TermId]) -> Vec<Term> {
        ids.iter().map(|id| self.known[id].clone()).collect()
    }

    fn node(
        &self,
        terms: &Terms,
        id: TermId,
        may_go_on: impl Fn() -> Result<(), Stop>,
    ) -> Result<Term, Error> {
        let (args, sort) = (terms.args(id), Sort::of(terms.sort(id)));
        let quantified = |universal, variables, body, triggers: &[TermId]| {
            may_go_on().map_err(stopped)?;
            let patterns = Vec::from_iter(triggers.iter().map(|&trigger| self.all(terms.args(trigger))));
            Term::quantified(universal, &self.all(variables), &self.known[&body], &patterns)
        };
        let head = match terms.op(id) {
            _ if let Some(value) = scalar(terms, id) => Head::Literal(value),
            _ if let Some((variables, body, triggers)) = terms.as_forall(id) => {
                return quantified(true, variables, body, triggers);
            }
            Op::Not
                if let Some((variables, body, triggers)) = terms.as_forall(args[0])
                    && terms.op(body) == Op::Not =>
            {
                return quantified(false, variables, terms.args(body)[0], triggers);
            }
            Op::Variable(symbol) => {
                return Term::var(&format!("{}\0{}", terms.symbol(symbol).name, id.index()), sort);
            }
            Op::Symbol(symbol) if let Some(value) = self.literals.get(&symbol) => {
                Head::Literal(value.clone())
            }
            Op::Symbol(symbol) if let Some(function) = self.functions.get(&symbol) => {
                Head::Symbol(function.clone())
            }
            Op::Symbol(symbol) => Head::Symbol(function(terms, symbol, Function::new)?),
            Op::Js(js, pattern) => Head::Pattern(Some(js), terms.pattern(pattern).clone()),
            Op::ReEcma(pattern) => Head::Pattern(None, terms.pattern(pattern).clone()),
            op => Head::Op(op),
        };
        Ok(Term::new(head, self.all(args), sort))
    }
}

/// The function that `make` gives for the name and the sorts of a symbol.
pub(super) fn function(
    terms: &Terms,
    symbol: SymbolId,
    make: fn(&str, &[Sort], Sort) -> Result<Function, Error>,
) -> Result<Function, Error> {
    let symbol = terms.symbol(symbol);
    make(
        &symbol.name,
        &Vec::from_iter(symbol.params.iter().map(|&sort| Sort::of(sort))),
        Sort::of(symbol.sort),
    )
}

pub(super) fn stopped(stop: Stop) -> Error {
    Error::new(ErrorKind::Stopped(Reason::of(&stop.to_string())), format!("cannot read the script: {stop}"))
}

pub(super) fn scalar(terms: &Terms, term: TermId) -> Option<Value> {
    Some(match terms.op(term) {
        Op::Bool(value) => Value::Bool(value),
        Op::Int(id) => Value::Int(Integer(terms.numeral(id).clone())),
        Op::Bv(id, width) => Value::BitVec(Integer(terms.numeral(id).clone()), width),
        Op::Str(id) => Value::Str(Text(terms.word(id).clone().into())),
        _ => Value::Real(Rational(terms.as_real(term)?.into())),
    })
}
