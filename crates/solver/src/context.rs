//! The solver's own terms and symbols, and the way to them from the caller's and back.

use base::{Budget, Lit, Map, Set, Stop};
use infer::Reason;
use normal::{Builder, Memo, Source};
use term::{Mark, Model, Op, Sort, Symbol, SymbolId, TermId, Terms, Value};
use theory::{Decoder, Skolems};

use crate::Verdict;
use crate::preprocess::Preprocessor;

/// A value for one of the caller's constants, which is no container.
pub struct Pin {
    pub symbol: SymbolId,
    pub value: Value,
    /// A string only has to start with it.
    pub is_prefix: bool,
}

/// The solver's own terms, and how they stand to the caller's.
pub struct Context {
    pub build: Builder,
    /// The counters of the searches that are over.
    pub counters: Map<&'static str, u64>,
    pub preprocessor: Preprocessor,
    imported: Memo,
    symbols: Map<SymbolId, SymbolId>,
}

impl Context {
    /// With `record`, every rewrite and lemma is kept in the journal.
    pub fn new(record: bool) -> Self {
        let mut build = theory::builder();
        build.journal.steps = record.then(Vec::new);
        Self {
            build,
            counters: Map::default(),
            preprocessor: Preprocessor::default(),
            imported: Memo::default(),
            symbols: Map::default(),
        }
    }

    pub fn forget(&mut self, mark: Mark) {
        self.imported.truncate(mark.terms);
        self.symbols.retain(|symbol, _| symbol.index() < mark.symbols);
    }

    pub fn import(
        &mut self,
        input: &Terms,
        formulas: &[TermId],
        budget: &Budget,
    ) -> Result<Vec<TermId>, Stop> {
        let source = &mut Source::Input(input, &mut self.symbols);
        formulas
            .iter()
            .map(|&formula| self.build.rewrite(formula, source, &mut self.imported, budget))
            .collect()
    }

    /// Defines a constant that has been imported.
    pub fn pin(&mut self, Pin { symbol, value, is_prefix }: &Pin) {
        let (Some(&own), build) = (self.symbols.get(symbol), &mut self.build) else { return };
        let body = match value {
            Value::Str(text) => {
                let start = build.literal(&value.clone().into()).unwrap_or_else(|| build.spell(text));
                let rest =
                    if *is_prefix { build.terms.constant("@rest", Sort::String) } else { TermId::EMPTY };
                Some(build.concat(&[start, rest]))
            }
            _ => build.literal(&value.clone().into()),
        };
        body.inspect(|&body| self.preprocessor.define(build.terms.app(Op::Symbol(own), &[]), body));
    }

    /// The declared constants, as the solver's terms.
    pub fn constants(&mut self) -> Vec<TermId> {
        let terms = &mut self.build.terms;
        let constant = |&symbol: &SymbolId| {
            terms.symbol(symbol).params.is_empty().then(|| terms.app(Op::Symbol(symbol), &[]))
        };
        self.symbols.values().filter_map(constant).collect()
    }

    /// The solver's own variable for one of the caller's.
    pub fn variable(&mut self, input: &Terms, variable: TermId) -> Option<TermId> {
        let Op::Variable(symbol) = input.op(variable) else { return None };
        self.symbols.get(&symbol).map(|&own| self.build.terms.variable_of(own))
    }

    /// The caller's symbol for each of the solver's.
    pub fn origins(&self) -> Map<SymbolId, SymbolId> {
        self.symbols.iter().map(|(&symbol, &own)| (own, symbol)).collect()
    }

    /// The values of the constants that stand for variables, in groups, by the caller's variables.
    fn witnesses(&self, model: &Model) -> Vec<Vec<(SymbolId, Value)>> {
        let Some(skolems) = self.build.cached::<Skolems>() else { return Vec::new() };
        let (origins, terms) = (self.origins(), &self.build.terms);
        let witness =
            |&(variable, constant): &(TermId, TermId)| match (terms.op(variable), terms.op(constant)) {
                (Op::Variable(variable), Op::Symbol(constant)) => {
                    Some((*origins.get(&variable)?, model.constants.get(&constant)?.clone()))
                }
                _ => None,
            };
        skolems.groups().map(|group| group.iter().filter_map(witness).collect()).collect()
    }

    /// The model over the caller's symbols. Its codes must have been adopted.
    pub fn export(&mut self, input: &Terms, mut model: Model, budget: &Budget) -> Result<Verdict, Reason> {
        let witnesses = self.witnesses(&model);
        let (mut decoder, mut outer) = (Decoder::new(&mut self.build, budget), Model::default());
        for group in witnesses {
            let decoded = group
                .into_iter()
                .map(|(variable, value)| Ok((variable, decoder.value(value, input.symbol(variable).sort)?)));
            outer.witnesses.push(decoded.collect::<Result<_, Reason>>()?);
        }
        for (&symbol, own) in &self.symbols {
            let Symbol { params, sort, .. } = input.symbol(symbol);
            if let Some(value) = model.constants.remove(own) {
                outer.constants.insert(symbol, decoder.value(value, *sort)?);
            } else if let Some(rows) = model.functions.remove(own) {
                outer.functions.insert(symbol, decoder.table(rows, params, *sort)?);
            }
        }
        let mut unspecified: Vec<_> =
            model.unspecified.into_iter().filter(|(op, _)| !matches!(op, Op::Witness(..))).collect();
        // The items that nothing names are chosen as they are asked for, so the order must not be that of a hash.
        unspecified.sort_by_cached_key(|(op, _)| {
            if let Op::Item(id) = op { id.sort().to_string() } else { format!("{op:?}") }
        });
        unspecified.into_iter().try_for_each(|(op, rows)| decoder.unspecified(op, rows, &mut outer))?;
        Ok(Verdict::Sat(outer))
    }
}

/// The assumptions whose literals failed.
pub fn core(assumptions: impl Iterator<Item = TermId>, literals: &[Lit], failed: Vec<Lit>) -> Verdict {
    let mut failed: Set<Lit> = failed.into_iter().collect();
    Verdict::Unsat(
        assumptions.zip(literals).filter(|(_, lit)| failed.remove(lit)).map(|pair| pair.0).collect(),
    )
}
