//! What stands behind a `Z3_model`.

use std::sync::Arc;

use base::{Map, Set};
use ropewalk::{Model, Sort, Value};

use crate::ast::{Ast, subterms};
use crate::context::{Context, Object};
use crate::error::{Code, Result};
use crate::float::Float;
use crate::op::{Decl, Declared, Op};
use crate::options::Options;
use crate::sort::{ROUNDING, View, view};
use crate::{print, script};

#[derive(Default)]
pub struct Assignment {
    model: Model,
    /// The constants and the functions that have a value. Most callers never ask, so this is made late.
    listing: Option<Listing>,
    /// Terms that were evaluated with completion, whose symbols are yet to be listed.
    completed: Vec<Ast>,
    tables: Map<Arc<Declared>, Object<Table>>,
    /// The declarations that were handed out, which last as long as the model.
    kept: Set<Ast>,
}

#[derive(Clone, Default)]
pub struct Listing {
    pub constants: Vec<Arc<Declared>>,
    pub functions: Vec<Arc<Declared>>,
    all: Set<Arc<Declared>>,
}

impl Listing {
    fn add(&mut self, declared: &Arc<Declared>) {
        if self.all.insert(declared.clone()) {
            if declared.domain.is_empty() { &mut self.constants } else { &mut self.functions }
                .push(declared.clone());
        }
    }
}

/// The arguments and then the result.
#[derive(Clone)]
pub struct Entry(pub Vec<Ast>);

/// The value of a function, or of a constant.
pub struct Table {
    pub declared: Arc<Declared>,
    pub entries: Vec<Entry>,
    /// The variable `i` in it is argument `i`.
    pub otherwise: Option<Ast>,
    /// Whether the caller gave or changed it, so that it overrides the solver's.
    pub is_edited: bool,
}

impl Table {
    /// As one term. `None` if it is partial.
    fn body(&self, c: &Context) -> Result<Option<Ast>> {
        let Some(mut body) = self.otherwise.clone() else { return Ok(None) };
        for Entry(row) in self.entries.iter().rev() {
            let (result, args) = row.split_last().expect("an entry has a result");
            let same = args.iter().zip(0..).map(|(arg, at)| c.binary("=", &c.variable(at, arg.sort)?, arg));
            let same = same.collect::<Result<Vec<_>>>()?;
            body = c.ite(
                &if let [only] = &same[..] { only.clone() } else { c.named("and", &same)? },
                result,
                &body,
            )?;
        }
        Ok(Some(body))
    }
}

/// The free symbols of `roots`.
fn symbols(roots: &[Ast]) -> impl Iterator<Item = &Arc<Declared>> {
    let all = subterms(roots, |ast| !ast.is_fixed).into_iter().filter_map(Ast::declared);
    all.filter(|declared| declared.definition().is_none())
}

impl Assignment {
    pub fn new(c: &Context, model: &Model) -> Self {
        let mut model = model.clone();
        model.set_limits(c.options_under(&Options::default()).limits().interrupt(&c.interrupt));
        Self { model, ..Self::default() }
    }

    pub fn listing(&mut self) -> &Listing {
        self.listing_mut()
    }

    fn listing_mut(&mut self) -> &mut Listing {
        let listing = self.listing.get_or_insert_with(|| {
            let mut listing = Listing::default();
            self.model.functions().for_each(|function| listing.add(&Declared::of(function)));
            listing
        });
        let completed = std::mem::take(&mut self.completed);
        symbols(&completed)
            .filter(|declared| declared.function.is_some())
            .for_each(|declared| listing.add(declared));
        listing
    }

    pub fn has(&mut self, declared: &Arc<Declared>) -> bool {
        let is_solved = declared.function.as_ref().is_some_and(|function| self.model.contains(function));
        is_solved || declared.definition().is_some() || self.listing().all.contains(declared)
    }

    pub fn keep(&mut self, c: &Context, decl: Decl) -> Ast {
        let ast = c.of_decl(decl);
        self.kept.insert(ast.clone());
        ast
    }

    pub fn table(&mut self, c: &Context, declared: &Arc<Declared>) -> Result<Option<Object<Table>>> {
        if !self.tables.contains_key(declared)
            && self.has(declared)
            && let Some(function) = &declared.function
        {
            let mut table =
                Table { declared: declared.clone(), entries: Vec::new(), otherwise: None, is_edited: false };
            c.interrupt.clear();
            table.otherwise = Some(if declared.domain.is_empty() {
                self.value(c, &c.call(declared, &[])?)?
            } else {
                let interpretation = self.model.interpretation(function)?;
                for (args, result) in interpretation.entries {
                    let row =
                        args.into_iter().chain([result]).zip(declared.domain.iter().chain([&declared.range]));
                    table
                        .entries
                        .push(Entry(row.map(|(value, &sort)| c.value(value, sort)).collect::<Result<_>>()?));
                }
                c.adopt(&interpretation.otherwise)?
            });
            self.tables.insert(declared.clone(), table.into());
        }
        Ok(self.tables.get(declared).cloned())
    }

    pub fn give(&mut self, declared: &Arc<Declared>, otherwise: Option<Ast>) -> Object<Table> {
        let table = Object::from(Table {
            declared: declared.clone(),
            entries: Vec::new(),
            otherwise,
            is_edited: true,
        });
        self.listing_mut().add(declared);
        self.tables.insert(declared.clone(), table.clone());
        table
    }

    fn value(&self, c: &Context, ast: &Ast) -> Result<Ast> {
        let term = ast.meaning.as_ref().map_err(|gap| Code::Exception.says(gap))?;
        c.value(self.model.eval(term)?, ast.sort)
    }

    /// Without `completion`, the symbols that the model lacks stay in the result. So does what has no meaning.
    pub fn evaluate(&mut self, c: &Context, ast: &Ast, completion: bool) -> Result<Ast> {
        let mut edited = Map::default();
        for (declared, table) in &self.tables {
            let table = table.get()?;
            if table.is_edited {
                let partial =
                    || Code::InvalidUsage.says(format!("'{}' has no else value", declared.symbol.text()));
                edited.insert(declared.clone(), table.body(c)?.ok_or_else(partial)?);
            }
        }
        let ast = [if edited.is_empty() { ast.clone() } else { c.expand(ast, &edited)? }];
        if completion {
            self.completed.extend(ast.clone());
        }
        let has_value = |ast: &Ast| ast.meaning.is_ok() && ast.reach == 0 && ast.sort != Sort::Regex;
        c.interrupt.clear();
        if has_value(&ast[0]) && (completion || symbols(&ast).all(|declared| self.has(declared))) {
            return self.value(c, &ast[0]);
        }
        self.listing();
        c.simplify_with(&ast[0], &|call| {
            let is_listed = call
                .declared()
                .zip(self.listing.as_ref())
                .is_some_and(|(declared, listing)| listing.all.contains(declared));
            Ok(match view(call.sort) {
                _ if is_listed && has_value(call) && call.args.iter().all(|arg| arg.is_fixed) => {
                    Some(self.value(c, call)?)
                }
                // No query with a model has had these, so any value will do.
                View::Float(..) if completion => Some(c.app(Op::Float(Float::zero(call.sort, false)?), &[])?),
                _ if completion && call.sort == *ROUNDING => Some(c.named("roundNearestTiesToEven", &[])?),
                _ => None,
            })
        })
    }

    /// Each declared sort with its elements.
    pub fn universes(&self) -> Vec<(Sort, Vec<Value>)> {
        let mut universes = Vec::<(Sort, Vec<Value>)>::new();
        for element in self.model.elements() {
            let Value::Element(sort, _) = element else { continue };
            match universes.iter_mut().find(|universe| universe.0 == sort) {
                Some(universe) => universe.1.push(element),
                None => universes.push((sort, vec![element])),
            }
        }
        universes
    }

    pub fn translate(&mut self, target: &Context) -> Result<Self> {
        let mut copy = Self { listing: Some(self.listing().clone()), ..Self::new(target, &self.model) };
        for (declared, table) in &self.tables {
            let table = table.get()?;
            let entries = table
                .entries
                .iter()
                .map(|row| target.translate_all(&row.0).map(Entry))
                .collect::<Result<_>>()?;
            let otherwise = table.otherwise.as_ref().map(|ast| target.translate(ast)).transpose()?;
            copy.tables.insert(
                declared.clone(),
                Table { declared: declared.clone(), entries, otherwise, ..*table }.into(),
            );
        }
        Ok(copy)
    }

    /// In Z3's own format, where an arrow leads from each name to its value.
    pub fn arrows(&mut self, c: &Context) -> Result<String> {
        let (Listing { constants, functions, .. }, mut text) = (self.listing().clone(), String::new());
        for declared in constants.iter().chain(&functions) {
            let Some(table) = self.table(c, declared)? else { continue };
            let table = table.get()?;
            let otherwise = table.otherwise.as_ref().map_or("#unspecified".into(), print::text);
            let rows = String::from_iter(table.entries.iter().filter_map(|Entry(row)| {
                let (result, args) = row.split_last()?;
                Some(format!(
                    "  {} -> {}\n",
                    script::spaced(args.iter().map(print::text)),
                    print::text(result)
                ))
            }));
            let name = declared.symbol.text();
            text += &match (declared.domain.len(), rows.is_empty()) {
                (0, _) => format!("{name} -> {otherwise}\n"),
                (_, true) => format!("{name} -> {{\n  {otherwise}\n}}\n"),
                (_, false) => format!("{name} -> {{\n{rows}  else -> {otherwise}\n}}\n"),
            };
        }
        Ok(text)
    }

    /// In SMT-LIB.
    pub fn definitions(&mut self, c: &Context) -> Result<String> {
        let mut lines = Vec::new();
        for (sort, elements) in self.universes() {
            for element in elements {
                lines.push(print::text(&c.value(element, sort)?.decl(c)?));
            }
        }
        let Listing { constants, functions, .. } = self.listing().clone();
        for declared in constants.iter().chain(&functions) {
            if let Some(table) = self.table(c, declared)?
                && let Some(body) = table.get()?.body(c)?
            {
                let [head, body] = script::definition(declared, &body);
                lines.push(format!("(define-fun {head}\n  {body})"));
            }
        }
        Ok(lines.join("\n"))
    }
}
