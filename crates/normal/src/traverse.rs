//! Rewrites whole terms from the leaves up, with no recursion.

use base::{Budget, Map, Stop};
use eval::{MOST_BITS, MOST_REAL_BITS};
use term::{Op, SymbolId, TermId, Terms};

use crate::{Args, Builder, Linear};

/// Where the terms of a traversal come from.
pub enum Source<'a> {
    /// The caller's store, with the solver's own symbol for each of its symbols.
    Input(&'a Terms, &'a mut Map<SymbolId, SymbolId>),
    /// The solver's store, with acyclic definitions to substitute.
    Definitions(&'a Map<TermId, TermId>),
    /// The solver's store, with terms for some variables. A term in which none of those is free is not entered.
    Bindings(&'a [(TermId, TermId)]),
}

/// What a traversal knows about the terms of its source.
#[derive(Default)]
pub struct Memo {
    results: Map<TermId, TermId>,
    /// Terms whose arguments were once spliced into a parent. The next parent shares them instead.
    spliced: base::Set<TermId>,
}

impl Memo {
    /// Forgets the terms from `first` on.
    pub fn truncate(&mut self, first: usize) {
        self.results.retain(|term, _| term.index() < first);
        self.spliced.retain(|term| term.index() < first);
    }
}

enum Task {
    Visit(TermId),
    /// Build the term from the newest results, this many.
    Build(TermId, usize),
    Alias(TermId),
}

impl Source<'_> {
    fn store<'t>(&'t self, own: &'t Terms) -> &'t Terms {
        if let Self::Input(input, _) = self { input } else { own }
    }

    /// The result for a term that needs no visit.
    #[inline]
    fn image(&self, terms: &Terms, term: TermId) -> Option<TermId> {
        let Self::Bindings(bindings) = self else { return None };
        match bindings.iter().find(|binding| terms.depends_on(term, binding.0)) {
            Some(&(variable, image)) => (variable == term).then_some(image),
            None => Some(term),
        }
    }

    fn definition(&self, term: TermId) -> Option<TermId> {
        if let Self::Definitions(definitions) = self { definitions.get(&term).copied() } else { None }
    }
}

impl Builder {
    pub fn rewrite(
        &mut self,
        root: TermId,
        source: &mut Source,
        memo: &mut Memo,
        budget: &Budget,
    ) -> Result<TermId, Stop> {
        let (mut tasks, mut results) = (vec![Task::Visit(root)], Vec::new());
        while let Some(task) = tasks.pop() {
            budget.charge(2 + self.take_ticks())?;
            match task {
                Task::Visit(term) if let Some(&result) = memo.results.get(&term) => results.push(result),
                Task::Visit(term) if let Some(image) = source.image(&self.terms, term) => results.push(image),
                Task::Visit(term) if let Some(body) = source.definition(term) => {
                    tasks.extend([Task::Alias(term), Task::Visit(body)]);
                }
                Task::Visit(term) => {
                    let operands = self.operands(term, source, memo);
                    tasks.push(Task::Build(term, operands.len()));
                    tasks.extend(operands.into_iter().rev().map(Task::Visit));
                }
                Task::Build(term, count) => {
                    let first = results.len() - count;
                    match source.store(&self.terms).op(term) {
                        Op::Mul => self.pay_for_product(&results[first..], budget)?,
                        Op::RealMul | Op::Divide => self.pay_for_fractions(&results[first..], budget)?,
                        _ => {}
                    }
                    let result = self.rebuild(term, &results[first..], source);
                    results.truncate(first);
                    results.push(result);
                    memo.results.insert(term, result);
                }
                Task::Alias(term) => _ = memo.results.insert(term, results[results.len() - 1]),
            }
        }
        Ok(results[0])
    }

    /// `root` with a term in the place of each of some variables. No binder in `root` may bind a variable of those
    /// terms, unless it is closed.
    pub fn substitute(
        &mut self,
        root: TermId,
        bindings: &[(TermId, TermId)],
        budget: &Budget,
    ) -> Result<TermId, Stop> {
        self.rewrite(root, &mut Source::Bindings(bindings), &mut Memo::default(), budget)
    }

    /// Refuses a product whose coefficients would be too long to compute with, as repeated squaring gives.
    fn pay_for_product(&self, factors: &[TermId], budget: &Budget) -> Result<(), Stop> {
        let longest = |&factor: &TermId| {
            let Linear { summands, constant } = self.linear(factor);
            summands.iter().fold(constant.bit_len(), |bits, summand| bits.max(summand.1.bit_len()))
        };
        let bits: usize = factors.iter().map(longest).sum();
        if bits > MOST_BITS { Err(Stop::HugeNumber) } else { budget.charge(bits / 16) }
    }

    /// Likewise for reals. Reducing a fraction takes quadratic time.
    fn pay_for_fractions(&self, factors: &[TermId], budget: &Budget) -> Result<(), Stop> {
        let bits: usize = factors.iter().map(|&factor| self.affine(&[factor]).bit_len()).sum();
        if bits > MOST_REAL_BITS { Err(Stop::HugeNumber) } else { budget.charge(bits) }
    }

    /// The arguments of `term`. Those of an associative operator are taken through its whole nest.
    fn operands(&self, term: TermId, source: &Source, memo: &mut Memo) -> Args {
        let store = source.store(&self.terms);
        let op = store.op(term);
        if !matches!(
            op,
            Op::And | Op::Or | Op::Add | Op::RealAdd | Op::Concat | Op::ReConcat | Op::ReUnion | Op::ReInter
        ) {
            return store.args(term).into();
        }
        let mut pending: Args = store.args(term).iter().rev().copied().collect();
        let mut operands = Args::new();
        while let Some(arg) = pending.pop() {
            let body = source.definition(arg).unwrap_or(arg);
            if store.op(body) == op && !memo.results.contains_key(&body) && memo.spliced.insert(body) {
                pending.extend(store.args(body).iter().rev().copied());
            } else {
                operands.push(arg);
            }
        }
        operands
    }

    fn rebuild(&mut self, term: TermId, args: &[TermId], source: &mut Source) -> TermId {
        let Source::Input(input, symbols) = source else {
            return match self.terms.op(term) {
                _ if self.terms.args(term) == args => term,
                op @ Op::Witness(..) => self.terms.app_of_sort(op, args, self.terms.sort(term)),
                op => self.apply(op, args),
            };
        };
        let mut pattern = |id| self.terms.intern_pattern(input.pattern(id).clone());
        let op = match input.op(term) {
            Op::Bool(value) => return TermId::of_bool(value),
            Op::Int(id) => return self.terms.int(input.numeral(id).clone()),
            Op::Str(id) => return self.terms.string(input.word(id).clone()),
            Op::Bv(id, width) => return self.terms.bit_vector(input.numeral(id), width),
            op @ Op::Real(..) if let Some(value) = input.ratio(op) => return self.terms.real(&value),
            Op::Variable(id) => {
                let symbol = input.symbol(id);
                let own =
                    *symbols.entry(id).or_insert_with(|| self.terms.declare(&symbol.name, &[], symbol.sort));
                return self.terms.variable_of(own);
            }
            Op::ReEcma(id) => Op::ReEcma(pattern(id)),
            Op::Js(operation, id) => Op::Js(operation, pattern(id)),
            Op::Symbol(id) => Op::Symbol(*symbols.entry(id).or_insert_with(|| {
                let symbol = input.symbol(id);
                self.terms.declare(&symbol.name, &symbol.params, symbol.sort)
            })),
            op => op,
        };
        self.import(input, term, op, args)
    }
}
