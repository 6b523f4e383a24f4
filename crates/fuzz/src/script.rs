//! Problems as SMT-LIB text.

use solver::{Options, SWITCHES};
use term::{Op, Sort, SymbolId, TermId, Terms};

use crate::Problem;
use crate::problem::subterms;

pub fn declaration(terms: &Terms, symbol: SymbolId) -> String {
    let term::Symbol { name, params, sort } = terms.symbol(symbol);
    let params: Vec<String> = params.iter().map(|&param| terms.display_sort(param).to_string()).collect();
    format!("(declare-fun {name} ({}) {})\n", params.join(" "), terms.display_sort(*sort))
}

pub fn list(terms: &Terms, items: &[TermId]) -> String {
    items.iter().map(|&item| terms.display(item).to_string()).collect::<Vec<_>>().join(" ")
}

/// The declarations that `formulas` need, and the formulas as assertions.
pub fn assertions(terms: &Terms, formulas: &[TermId]) -> String {
    let all = subterms(terms, formulas);
    let symbol = |&term: &TermId| if let Op::Symbol(symbol) = terms.op(term) { Some(symbol) } else { None };
    let mut symbols: Vec<SymbolId> = all.iter().filter_map(symbol).collect();
    symbols.sort_unstable();
    symbols.dedup();
    let has_free_sort = all.iter().any(|&term| matches!(terms.sort(term), Sort::Free(_)));
    let mut text = String::from(if has_free_sort { "(declare-sort U 0)\n" } else { "" });
    text.extend(symbols.into_iter().map(|symbol| declaration(terms, symbol)));
    text.extend(formulas.iter().map(|&formula| format!("(assert {})\n", terms.display(formula))));
    text
}

/// A comment for each switch that is not at its default.
pub fn switches(options: &Options) -> String {
    let setting = |switch: &solver::Switch| {
        let value = *(switch.field)(&mut options.clone());
        (value != *(switch.field)(&mut Options::default()))
            .then(|| format!("; switch {}={value}\n", switch.name))
    };
    SWITCHES.iter().filter_map(setting).collect()
}

impl Problem {
    /// A file that poses the problem, with its solution in a comment if one is known.
    pub fn script(&self) -> String {
        let mut text = switches(&self.options) + &assertions(&self.terms, &self.assertions) + "(check-sat)\n";
        let Some(model) = &self.solution else { return text };
        let budget = base::Budget::of_ticks(crate::problem::EVALUATION_TICKS);
        let (mut evaluator, mut literals) =
            (eval::Evaluator::new(&self.terms, model, &budget), Terms::default());
        text += "; It is satisfiable:\n";
        for unknown in crate::problem::unknowns(&self.terms, &self.assertions) {
            let Ok(value) = evaluator.value(unknown) else { continue };
            let literal = crate::problem::literal(&mut literals, &value);
            let shown =
                literal.map_or_else(|| format!("{value:?}"), |term| literals.display(term).to_string());
            text += &format!(";   {} = {shown}\n", self.terms.display(unknown));
        }
        text
    }
}
