//! Problems as SMT-LIB text.

use solver::{Options, SWITCHES};
use term::{Datatype, Op, Shape, Sort, SymbolId, TermId, Terms};

use crate::literal::{Literals, pins};
use crate::problem::{blank_model, subterms};
use crate::sorts::reached;
use crate::{Outcome, Problem};

/// The sort of a field as it is written in the definition of `group`.
fn field_sort(sort: Sort, group: &[Datatype]) -> String {
    let Some(shape) = sort.id().map(|id| id.shape()) else { return sort.to_string() };
    let name = match shape {
        Shape::Sibling(index, _) => &group[*index as usize].name,
        Shape::Array(..) => "Array",
        Shape::Seq(_) => "Seq",
        _ => return sort.to_string(),
    };
    let args: String = shape.args().into_iter().map(|arg| format!(" {}", field_sort(arg, group))).collect();
    if args.is_empty() { name.into() } else { format!("({name}{args})") }
}

fn group_declaration(group: &[Datatype]) -> String {
    let constructor = |constructor: &term::Constructor| {
        let fields = constructor.fields.iter();
        let fields: String =
            fields.map(|field| format!(" ({} {})", field.name, field_sort(field.sort, group))).collect();
        format!("({}{fields})", constructor.name)
    };
    let body = |datatype: &Datatype| {
        let constructors = datatype.constructors.iter().map(constructor).collect::<Vec<_>>().join(" ");
        match (0..datatype.parameters).map(|index| format!("T{index}")).collect::<Vec<_>>().join(" ") {
            parameters if parameters.is_empty() => format!("({constructors})"),
            parameters => format!("(par ({parameters}) ({constructors}))"),
        }
    };
    let heads: Vec<String> =
        group.iter().map(|each| format!("({} {})", each.name, each.parameters)).collect();
    let bodies: Vec<String> = group.iter().map(body).collect();
    format!("(declare-datatypes ({}) ({}))\n", heads.join(" "), bodies.join(" "))
}

/// The declarations that `sorts` need. No group of the catalogue names another, so any order will do.
pub fn sort_declarations(sorts: impl IntoIterator<Item = Sort>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for id in reached(sorts).into_iter().filter_map(Sort::id) {
        let line = match id.shape() {
            Shape::Declared(name, _) => format!("(declare-sort {name} 0)\n"),
            Shape::Datatype(group, ..) => group_declaration(group),
            _ => continue,
        };
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines.concat()
}

pub fn declaration(terms: &Terms, symbol: SymbolId) -> String {
    let term::Symbol { name, params, sort } = terms.symbol(symbol);
    let params: Vec<String> = params.iter().map(|&param| (param).to_string()).collect();
    format!("(declare-fun {name} ({}) {})\n", params.join(" "), (*sort))
}

pub fn list(terms: &Terms, items: &[TermId]) -> String {
    items.iter().map(|&item| terms.display(item).to_string()).collect::<Vec<_>>().join(" ")
}

/// The declarations that `formulas` need, and the formulas as assertions.
pub fn assertions(terms: &Terms, formulas: &[TermId]) -> String {
    declarations(terms, formulas) + &bare_assertions(terms, formulas)
}

fn bare_assertions(terms: &Terms, formulas: &[TermId]) -> String {
    let (mut definitions, others): (Vec<TermId>, Vec<TermId>) =
        formulas.iter().partition(|&&formula| terms.op(formula) == Op::Recursive);
    definitions.sort_unstable();
    definitions.into_iter().chain(others).map(|formula| command(terms, formula)).collect()
}

/// The command that asserts `formula`.
pub fn command(terms: &Terms, formula: TermId) -> String {
    match (terms.op(formula), terms.args(formula)) {
        (Op::Recursive, &[head, body]) if let Op::Symbol(function) = terms.op(head) => {
            let params: String = terms
                .args(head)
                .iter()
                .map(|&param| format!("({} {})", terms.display(param), terms.sort(param)))
                .collect();
            format!(
                "(define-fun-rec {} ({params}) {} {})\n",
                terms.symbol(function).name,
                terms.sort(head),
                terms.display(body)
            )
        }
        _ => format!("(assert {})\n", terms.display(formula)),
    }
}

fn declarations(terms: &Terms, formulas: &[TermId]) -> String {
    let all = subterms(terms, formulas);
    let symbol = |&term: &TermId| if let Op::Symbol(symbol) = terms.op(term) { Some(symbol) } else { None };
    let mut symbols: Vec<SymbolId> = all.iter().filter_map(symbol).collect();
    symbols.sort_unstable();
    symbols.dedup();
    let defined = blank_model(terms, formulas).definitions;
    symbols.retain(|symbol| !defined.contains_key(symbol));
    let mut text = sort_declarations(all.iter().map(|&term| terms.sort(term)));
    text.extend(symbols.into_iter().map(|symbol| declaration(terms, symbol)));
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
    /// A file that shows how the problem came to `outcome`.
    pub fn script_for(&mut self, outcome: &Outcome) -> String {
        let (Outcome::RefutedSolution, Some(solution)) = (outcome, &self.solution) else {
            return self.script();
        };
        let pins: Vec<TermId> =
            pins(&mut self.terms, solution, &self.assertions).into_iter().flatten().collect();
        format!(
            "{}{}(check-sat)\n{}(check-sat)\n(check-sat-assuming ({}))\n; Each answer should be sat.\n",
            switches(&self.options),
            declarations(&self.terms, &[&self.assertions[..], &pins].concat()),
            bare_assertions(&self.terms, &self.assertions),
            list(&self.terms, &pins)
        )
    }

    /// A file that poses the problem, with its solution in a comment if one is known.
    pub fn script(&self) -> String {
        let mut text = switches(&self.options)
            + &declarations(&self.terms, &[&self.assertions[..], &self.costs].concat());
        text += &bare_assertions(&self.terms, &self.assertions);
        text.extend(self.costs.iter().map(|&cost| format!("(minimize {})\n", self.terms.display(cost))));
        text += "(check-sat)\n";
        let Some(model) = &self.solution else { return text };
        let budget = base::Budget::of_ticks(crate::problem::EVALUATION_TICKS);
        let mut evaluator = eval::Evaluator::new(&self.terms, model, &budget);
        let (mut literals, mut store) = (Literals::default(), Terms::default());
        text += "; It is satisfiable:\n";
        for unknown in crate::problem::unknowns(&self.terms, &self.assertions) {
            let Ok(value) = evaluator.value(unknown) else { continue };
            let literal = literals.term(&mut store, &value);
            let shown = literal.map_or_else(|| format!("{value:?}"), |term| store.display(term).to_string());
            text += &format!(";   {} = {shown}\n", self.terms.display(unknown));
        }
        text
    }
}
