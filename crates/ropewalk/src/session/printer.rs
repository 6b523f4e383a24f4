//! Values and models as text.
//!
//! Invariant: what is printed reads back in the script that asked for it, whatever names that has taken.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt::{self, Write};

use base::{Map, Set};
use smtlib::Watch as _;
use term::{Model, SortId, SymbolId, Syntax, TermId, Terms, Value, display_bits, display_name};

use super::draft::Drafter;
use crate::context::{Literals, Shown};

/// A part of a value that occurs twice gets a `let` above this many nodes. cvc5 has none in its models, and
/// its clients do not expect one, so only a value that would otherwise explode gets any.
const LARGEST_REPEATED: usize = 1024;
/// The characters and parts of a value between two looks at the limits.
const UNWATCHED_WORK: usize = 4096;

/// A message as one SMT-LIB string on one line.
pub(super) fn quote(message: &str) -> String {
    format!("\"{}\"", message.replace('"', "\"\"").replace(char::is_control, " "))
}

pub(super) struct Printer<'a> {
    pub terms: &'a Terms,
    pub out: Drafter<'a>,
}

impl Printer<'_> {
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        self.out.write_char('(')?;
        for (index, item) in items.into_iter().enumerate() {
            self.out.write_str(if index == 0 { "" } else { " " })?;
            print(self, item)?;
        }
        self.out.write_char(')')
    }

    pub fn term(&mut self, term: TermId) -> fmt::Result {
        let text = self.terms.display_in(self.out.syntax, term);
        write!(self.out, "{text}")
    }

    pub fn shown(&mut self, shown: &Shown) -> fmt::Result {
        match shown {
            Shown::Value(value) => self.value(value),
            Shown::Term(term) => self.term(*term),
        }
    }

    /// Every symbol in order, after a declaration of each element of a free sort.
    pub fn model(
        &mut self,
        model: &Model,
        symbols: &[SymbolId],
        languages: &Map<SymbolId, TermId>,
    ) -> fmt::Result {
        let terms = self.terms;

        let mut values = Vec::new();
        for symbol in symbols {
            let listed = rows(model, *symbol).iter().flat_map(|(args, result)| args.iter().chain([result]));
            values.extend(
                listed
                    .cloned()
                    .chain(last_resort(terms, model, *symbol))
                    .filter(|value| value.sort().id().is_some()),
            );
        }
        // A quantifier ranges over the whole universe, also where no symbol has an element as its value.
        for (&sort, &size) in &model.universes {
            values.extend((0..size).map(|number| Value::Element(sort, number)));
        }
        let elements = elements(self.out.syntax, &values);
        self.out.write_str("(\n")?;
        for (name, sort) in elements {
            writeln!(self.out, "  (declare-fun {} () {sort})", display_name(&name))?;
        }
        for id in symbols {
            let symbol = terms.symbol(*id);
            write!(self.out, "  (define-fun {} ", display_name(&symbol.name))?;
            self.parameters(*id)?;
            write!(self.out, " {} ", symbol.sort)?;
            match languages.get(id) {
                Some(&language) => self.term(language)?,
                None => self.body(model, *id)?,
            }
            self.out.write_str(")\n")?;
        }
        self.out.write_char(')')
    }

    /// A function as a value, as cvc5 prints it.
    pub fn lambda(&mut self, model: &Model, symbol: SymbolId) -> fmt::Result {
        self.out.write_str("(lambda ")?;
        self.parameters(symbol)?;
        self.out.write_char(' ')?;
        self.body(model, symbol)?;
        self.out.write_char(')')
    }

    fn parameters(&mut self, symbol: SymbolId) -> fmt::Result {
        self.list(self.terms.symbol(symbol).params.iter().enumerate(), |printer, (index, &sort)| {
            let name = parameter(printer.out.syntax, index);
            write!(printer.out, "({name} {sort})")
        })
    }

    fn body(&mut self, model: &Model, symbol: SymbolId) -> fmt::Result {
        match (model.definitions.get(&symbol), last_resort(self.terms, model, symbol)) {
            (Some(&[head, body]), _) => self.definition(head, body),
            (None, Some(value)) => self.table(rows(model, symbol), &value),
            (None, None) => self.out.write_str("re.none"),
        }
    }

    /// The body of a function that a quantifier defines.
    fn definition(&mut self, head: TermId, body: TermId) -> fmt::Result {
        let names =
            Vec::from_iter((0..self.terms.args(head).len()).map(|index| parameter(self.out.syntax, index)));
        let text = self.terms.display_with(
            self.out.syntax,
            body,
            self.terms.args(head).iter().copied().zip(names).collect(),
        );
        write!(self.out, "{text}")
    }

    /// Nested `ite` over the parameters. A constant has no rows.
    fn table(&mut self, rows: &[(Vec<Value>, Value)], otherwise: &Value) -> fmt::Result {
        let syntax = self.out.syntax;
        for (args, result) in rows {
            write!(self.out, "({}", syntax.operator("ite"))?;
            if args.len() != 1 {
                write!(self.out, " ({}", syntax.operator("and"))?;
            }
            for (index, arg) in args.iter().enumerate() {
                write!(self.out, " ({} {} ", syntax.operator("="), parameter(syntax, index))?;
                self.value(arg)?;
                self.out.write_char(')')?;
            }
            self.out.write_str(if args.len() == 1 { " " } else { ") " })?;
            self.value(result)?;
            self.out.write_char(' ')?;
        }
        self.value(otherwise)?;
        rows.iter().try_for_each(|_| self.out.write_char(')'))
    }

    fn value(&mut self, value: &Value) -> fmt::Result {
        let syntax = self.out.syntax;
        match value {
            Value::Bool(value) => {
                write!(self.out, "{}", syntax.operator(if *value { "true" } else { "false" }))
            }
            Value::Int(value) => write!(self.out, "{}", syntax.int(value)),
            Value::Real(value) => write!(self.out, "{}", syntax.real(value)),
            Value::Bv(value, width) => write!(self.out, "{}", display_bits(value, *width)),
            Value::Str(rope) => self.out.string(rope),
            Value::Element(..) | Value::Data(_) | Value::Array(_) | Value::Seq(_) => self.compound(value),
        }
    }

    fn compound(&mut self, value: &Value) -> fmt::Result {
        let (syntax, unwatched, mut scratch) = (self.out.syntax, Cell::new(0), Terms::default());
        let charge = |work: usize| {
            unwatched.set(unwatched.get() + work);
            if unwatched.get() < UNWATCHED_WORK {
                return Ok(());
            }
            // A character or a part takes four bytes where it is gathered, and four in the store.
            self.out.watch.working(8 * unwatched.take())
        };
        let element = |sort, number| element(syntax, sort, number);
        match (Literals { longest: self.out.longest_literal, element: &element, charge: &charge })
            .term(&mut scratch, value)
        {
            Ok(term) => write!(self.out, "{}", scratch.display_sharing(syntax, term, LARGEST_REPEATED)),
            Err(stop) => {
                self.out.stop = Some(stop);
                Err(fmt::Error)
            }
        }
    }
}

fn rows(model: &Model, symbol: SymbolId) -> &[(Vec<Value>, Value)] {
    model.functions.get(&symbol).map_or(&[], Vec::as_slice)
}

/// The value of a constant, or that of a function where no row has one.
fn last_resort(terms: &Terms, model: &Model, symbol: SymbolId) -> Option<Value> {
    model.constants.get(&symbol).cloned().or_else(|| Value::default_of(terms.symbol(symbol).sort))
}

/// A parameter must not hide a constructor.
fn parameter(syntax: Syntax<'_>, index: usize) -> String {
    syntax.fresh(format!("x!{index}"))
}

fn element(syntax: Syntax<'_>, sort: SortId, number: u32) -> String {
    let sort = sort.sort().to_string().replace('|', "");
    syntax.fresh(format!("{sort}!val!{number}"))
}

/// The name and the sort of each element of a declared sort in `values`, at any depth.
fn elements(syntax: Syntax<'_>, values: &[Value]) -> BTreeSet<(String, String)> {
    let (mut pending, mut seen, mut found) = (Vec::from_iter(values), Set::default(), BTreeSet::new());
    while let Some(value) = pending.pop() {
        match *value {
            Value::Element(sort, number) => {
                found.insert((element(syntax, sort, number), sort.sort().to_string()));
            }
            _ if !value.parts().is_empty() && seen.insert(value.parts().as_ptr()) => {
                pending.extend(value.parts())
            }
            _ => {}
        }
    }
    found
}
