//! The declarations that a list of terms needs, as SMT-LIB text.

use std::sync::Arc;

use base::Set;
use ropewalk::{Sort, Value};

use crate::ast::{Ast, subterms};
use crate::context::Context;
use crate::error::Result;
use crate::op::{Decl, Declared};
use crate::print;
use crate::sort::{self, View, view};
use crate::symbol::Symbol;

pub fn spaced(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(" ")
}

/// The name, the parameters and the sort of a function, and then its body.
pub fn definition(declared: &Declared, body: &Ast) -> [String; 2] {
    let (names, body) = print::body(body, declared.domain.len());
    let params = spaced(
        names.iter().zip(&declared.domain).map(|(name, &sort)| format!("({name} {})", sort::display(sort))),
    );
    [format!("{} ({params}) {}", declared.symbol.quoted(), sort::display(declared.range)), body]
}

#[derive(Default)]
struct Sorts {
    seen: Set<Sort>,
    /// The names that have a declaration, or are parameters.
    named: Set<Symbol>,
    text: String,
}

impl Sorts {
    /// The limits on a sort bound the depth of this recursion.
    fn declare(&mut self, sort: Sort) {
        if !matches!(sort, Sort::Compound(_)) || !self.seen.insert(sort) {
            return;
        }
        match view(sort) {
            View::Declared(name, args) if self.named.insert(name.clone()) => {
                self.text += &format!("(declare-sort {} {})\n", name.quoted(), args.len());
            }
            View::Datatype(name, _) if !self.named.contains(&name) => self.declare_group(sort),
            _ => {}
        }
        view(sort).parts().into_iter().for_each(|part| self.declare(part));
    }

    fn declare_group(&mut self, sort: Sort) {
        let (group, quoted) = (sort.group(), |name: &String| Symbol::from(&**name).quoted().to_string());
        for (name, parameters, _) in &group {
            self.named.extend(parameters.iter().chain([name]).map(|name| Symbol::from(&**name)));
        }
        let fields = group.iter().flat_map(|each| &each.2).flat_map(|constructor| &constructor.1);
        fields.for_each(|field| self.declare(field.1));
        let heads = spaced(
            group.iter().map(|(name, parameters, _)| format!("({} {})", quoted(name), parameters.len())),
        );
        let bodies = spaced(group.iter().map(|(_, parameters, constructors)| {
            let constructors = spaced(constructors.iter().map(|(name, fields)| {
                let fields =
                    fields.iter().map(|(name, sort)| format!(" ({} {})", quoted(name), sort::display(*sort)));
                format!("({}{})", quoted(name), String::from_iter(fields))
            }));
            match &parameters[..] {
                [] => format!("({constructors})"),
                _ => format!("(par ({}) ({constructors}))", spaced(parameters.iter().map(quoted))),
            }
        }));
        self.text += &format!("(declare-datatypes ({heads}) ({bodies}))\n");
    }
}

impl Context {
    /// The sorts, the functions and the recursive definitions.
    pub fn declarations(&self, roots: &[Ast]) -> Result<String> {
        let (mut sorts, mut seen, mut roots) =
            (Sorts::default(), Set::<Arc<Declared>>::default(), roots.to_vec());
        let (mut free, mut heads, mut bodies) = (String::new(), Vec::new(), Vec::new());
        while !roots.is_empty() {
            let mut reached = Vec::new();
            for ast in subterms(&roots, |_| true) {
                let bound =
                    ast.binder().into_iter().flat_map(|binder| &binder.variables).map(|variable| variable.1);
                bound.chain([ast.sort]).for_each(|sort| sorts.declare(sort));
                if let (Some(Value::Element(..)), Some(op)) = (ast.literal(), ast.op()) {
                    free += &(print::declaration(&Decl::of(op, &[], ast.sort)) + "\n");
                }
                let Some(declared) = ast.declared().filter(|&declared| seen.insert(declared.clone())) else {
                    continue;
                };
                if let Some(body) = declared.definition() {
                    let body = self.adopt(body)?;
                    let [head, text] = definition(declared, &body);
                    heads.push(format!("({head})"));
                    bodies.push(text);
                    reached.push(body);
                } else {
                    free += &(print::declaration(&declared.clone().into()) + "\n");
                }
            }
            roots = reached;
        }
        if !heads.is_empty() {
            free += &format!("(define-funs-rec ({}) ({}))\n", spaced(heads), spaced(bodies));
        }
        Ok(sorts.text + &free)
    }
}

pub fn assertions(formulas: &[Ast]) -> String {
    formulas.iter().map(|formula| format!("(assert {})\n", print::text(formula))).collect()
}
