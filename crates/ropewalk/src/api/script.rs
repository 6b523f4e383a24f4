//! A solver's state as an SMT-LIB script.

use std::fmt;

use base::Set;
use term::{TermId, Terms, display_name};

use super::declarations::{Names, Renaming, spaced};
use super::import::Importer;
use super::{Objective, Solver, Term, elements};

/// The operators on arrays that are everyday words. An unknown keeps such a name in a script without
/// containers.
const ARRAY_WORDS: [&str; 8] =
    ["complement", "const", "intersection", "select", "setminus", "store", "subset", "union"];

impl Solver {
    /// The sorts with a name or with parts that the unknowns and the assertions have, in order of first use.
    fn compound_sorts(&self) -> Vec<term::Sort> {
        let (mut terms, mut importer) = (Terms::default(), Importer::default());
        let bodies = self.importer.functions.iter().filter_map(|function| function.definition());
        for term in self
            .assertions
            .iter()
            .map(|assertion| &assertion.term)
            .chain(bodies)
            .chain(self.objectives.iter().map(Objective::term))
        {
            importer.import(&mut terms, term);
        }
        let signatures =
            self.importer.functions.iter().flat_map(|each| each.0.params.iter().chain([&each.0.sort]));
        let elements = self.importer.elements.iter().map(|((sort, _), _)| sort.sort());
        let asserted = (0..terms.count()).map(|at| terms.sort(TermId::new(at)));
        let (sorts, mut seen) =
            (signatures.map(|sort| sort.inner()).chain(elements).chain(asserted), Set::default());
        sorts.filter(|sort| sort.id().is_some_and(|id| seen.insert(id))).collect()
    }
}

/// The declarations, assertions and objectives as an SMT-LIB script without a query. A sort, a constructor, a field or an
/// unknown whose name is taken or cannot be written is renamed.
impl fmt::Display for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_late_definition() {
            return self.clone().fmt(f);
        }
        let (sorts, functions) = (self.compound_sorts(), &self.importer.functions);
        let has_containers = sorts.iter().any(|&sort| sort != term::Sort::STRINGS);
        let is_free = |name: &&str| !has_containers && ARRAY_WORDS.contains(name);
        let mut taken = Names::new(smtlib::build::names().filter(|name| !is_free(name)));
        let names = Vec::from_iter(functions.iter().map(|function| taken.take(function.name())));
        let (mut terms, mut importer) = (Terms::default(), Importer::default());
        importer.renaming = Renaming::declare(f, &sorts, &mut taken)?;
        let mut symbols = Vec::from_iter(
            functions.iter().zip(&names).map(|(function, name)| importer.symbol(&mut terms, name, function)),
        );
        for &(element, _) in &self.importer.elements {
            symbols.push(importer.element(&mut terms, &taken.take(&elements::name(element)), element));
        }
        let mut definitions = Vec::<(_, &Term)>::new();
        for (at, &id) in symbols.iter().enumerate() {
            if let Some(body) = functions.get(at).and_then(|function| function.definition()) {
                definitions.push((terms.symbol(id).clone(), body));
            } else {
                let symbol = terms.symbol(id);
                let params = spaced(symbol.params.iter().map(ToString::to_string));
                writeln!(f, "(declare-fun {} ({params}) {})", display_name(&symbol.name), symbol.sort)?;
            }
        }
        let (mut heads, mut bodies) = (Vec::new(), Vec::new());
        for (symbol, body) in definitions {
            let params =
                Vec::from_iter(symbol.params.iter().map(|&sort| terms.constant(&taken.take("x"), sort)));
            let listed = spaced(
                params.iter().map(|&param| format!("({} {})", terms.display(param), terms.sort(param))),
            );
            heads.push(format!("({} ({listed}) {})", display_name(&symbol.name), symbol.sort));
            let body = importer.import_under(&mut terms, body, params.into_iter().rev().collect());
            bodies.push(terms.display(body).to_string());
        }
        if !heads.is_empty() {
            writeln!(f, "(define-funs-rec ({}) ({}))", heads.join(" "), bodies.join(" "))?;
        }
        let mut formulas = elements::distinctions(&mut terms, symbols[functions.len()..].iter().copied());
        formulas.extend(self.assertions.iter().map(|assertion| importer.import(&mut terms, &assertion.term)));
        formulas.iter().try_for_each(|&formula| writeln!(f, "(assert {})", terms.display(formula)))?;
        if self.context.settings.independent_objectives {
            writeln!(f, "(set-option :opt.priority box)")?;
        }
        self.objectives.iter().try_for_each(|objective| {
            let term = importer.import(&mut terms, objective.term());
            writeln!(f, "{}", objective.command(terms.display(term)))
        })
    }
}
