//! Values and models as text.
//!
//! Invariant: what is printed is valid input, and no string above the limit is expanded.

use std::collections::BTreeSet;

use base::Rope;
use term::{Op, Sort, SortId, SymbolId, TermId, Terms, Value};
use term::{display_bits, display_chars, display_int, display_name};

use crate::context::{Context, rope_term};

/// A message as one SMT-LIB string on one line.
pub(super) fn quote(message: &str) -> String {
    format!("\"{}\"", message.replace('"', "\"\"").replace(char::is_control, " "))
}

pub(super) struct Printer<'a> {
    pub context: &'a mut Context,
    pub longest_literal: usize,
}

/// The elements of free sorts that a model mentions.
type Elements = BTreeSet<(SortId, u32)>;

impl Printer<'_> {
    pub fn values(&mut self, terms: &[TermId]) -> Result<Vec<String>, String> {
        let is_language = |context: &Context, term: TermId| context.terms.sort(term) == Sort::RegLan;
        let plain: Vec<TermId> =
            terms.iter().copied().filter(|&term| !is_language(self.context, term)).collect();
        let mut values = self.context.values(&plain)?.into_iter();
        let mut texts = Vec::new();
        for &term in terms {
            if is_language(self.context, term) {
                texts.push(self.language(term)?);
            } else {
                texts.extend(values.next().map(|value| self.value(&value, &mut Elements::new())));
            }
        }
        Ok(texts)
    }

    /// Every declared symbol in order, after a declaration of each element of a free sort.
    pub fn model(&mut self) -> Result<String, String> {
        self.context.model()?;
        let (mut definitions, mut elements) = (String::new(), Elements::new());
        for symbol in self.context.declared().to_vec() {
            let body = self.body(symbol, &mut elements)?;
            let terms = &self.context.terms;
            let symbol = terms.symbol(symbol);
            let param = |(index, &sort): (usize, &Sort)| format!("(x!{index} {})", terms.display_sort(sort));
            let params = symbol.params.iter().enumerate().map(param).collect::<Vec<_>>().join(" ");
            let (name, sort) = (display_name(&symbol.name), terms.display_sort(symbol.sort));
            definitions += &format!("  (define-fun {name} ({params}) {sort} {body})\n");
        }
        let declaration = |&(sort, number): &(SortId, u32)| {
            let sort_name = self.context.terms.display_sort(Sort::Free(sort));
            format!("  (declare-fun {} () {sort_name})\n", self.element(sort, number))
        };
        Ok(format!("(\n{}{definitions})", elements.iter().map(declaration).collect::<String>()))
    }

    /// A constant's value, or a function's table as nested `ite`.
    fn body(&mut self, symbol: SymbolId, elements: &mut Elements) -> Result<String, String> {
        let Some(default) = Value::default_of(self.context.terms.symbol(symbol).sort) else {
            let constant = self.context.terms.app(Op::Symbol(symbol), &[]);
            return self.language(constant);
        };
        let model = self.context.model()?;
        let rows = model.functions.get(&symbol).map_or(&[][..], Vec::as_slice);
        let mut text = String::new();
        for (args, result) in rows {
            let test = |(index, arg)| format!("(= x!{index} {})", self.value(arg, elements));
            let tests = args.iter().enumerate().map(test).collect::<Vec<_>>().join(" ");
            let condition = if args.len() == 1 { tests } else { format!("(and {tests})") };
            text += &format!("(ite {condition} {} ", self.value(result, elements));
        }
        Ok(text
            + &self.value(model.constants.get(&symbol).unwrap_or(&default), elements)
            + &")".repeat(rows.len()))
    }

    fn language(&mut self, term: TermId) -> Result<String, String> {
        let closed = self.context.language(term)?;
        Ok(self.context.terms.display(closed).to_string())
    }

    fn value(&self, value: &Value, elements: &mut Elements) -> String {
        match value {
            Value::Bool(value) => value.to_string(),
            Value::Int(value) => display_int(value).to_string(),
            Value::Bv(value, width) => display_bits(value, *width).to_string(),
            Value::Str(rope) => self.string(rope),
            Value::Seq(items) => {
                let units: Vec<_> =
                    items.iter().map(|item| format!("(seq.unit {})", self.string(item))).collect();
                match units.len() {
                    0 => "(as seq.empty (Seq String))".into(),
                    1 => units.concat(),
                    _ => format!("(seq.++ {})", units.join(" ")),
                }
            }
            &Value::Element(sort, number) => {
                elements.insert((sort, number));
                self.element(sort, number)
            }
        }
    }

    fn element(&self, sort: SortId, number: u32) -> String {
        display_name(&format!("{}!val!{number}", self.context.terms.sort_name(sort))).to_string()
    }

    fn string(&self, rope: &Rope) -> String {
        if let Some(chars) = rope.to_vec(self.longest_literal) {
            return format!("\"{}\"", display_chars(&chars));
        }
        let mut scratch = Terms::default();
        let term = rope_term(&mut scratch, rope);
        scratch.display(term).to_string()
    }
}
