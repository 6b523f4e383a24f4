//! Random well-sorted terms, and a hidden model that gives a value to every symbol in them.

use base::{Budget, Int};
use eval::Evaluator;
use term::{Js, Model, Op, Sort, SortId, SymbolId, TermId, Terms, Value};

use crate::problem::{EVALUATION_TICKS, unknowns};
use crate::profile::{Group, Maker, PRODUCTIONS, Production, Profile};
use crate::values::Values;

/// A production of this weight is what its group is about, and is never left out.
const ESSENTIAL: u32 = 5;
const FAVOURED: u32 = 30;
/// How often a dull term is drawn again. Some remain, as the solver has to handle those too.
const REDRAWS: usize = 2;

/// What can be used again. It only grows, so an earlier copy is valid after the store is truncated.
#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<TermId>,
    pub compounds: Vec<TermId>,
    functions: Vec<SymbolId>,
}

pub struct Generator {
    pub terms: Terms,
    pub hidden: Model,
    pub values: Values,
    pub scope: Scope,
    pub profile: &'static Profile,
    productions: Vec<Production>,
    free_sort: SortId,
    width: u32,
    variables_per_sort: usize,
}

impl Generator {
    pub fn new(profile: &'static Profile, seed: u64) -> Self {
        let (mut terms, mut values) = (Terms::default(), Values::new(profile, seed));
        // Leaving out some productions makes the others meet each other more often.
        let odds_of_leaving_out = values.pick(&[2, 3, 100]);
        let of_group = |&group| PRODUCTIONS.iter().filter(move |production| production.0 == group);
        let mut productions: Vec<Production> =
            profile.groups.iter().chain(&[Group::Core]).flat_map(of_group).copied().collect();
        productions.retain(|production| production.1 >= ESSENTIAL || !values.one_in(odds_of_leaving_out));
        if !profile.subjects.contains('V') {
            productions.retain(|production| !production.3.contains('V'));
        }
        // So does favouring a few, which makes a rare pair of operators common in some formulas.
        let share = values.pick(&[6, 12, 1000]);
        productions
            .iter_mut()
            .filter(|_| values.one_in(share))
            .for_each(|production| production.1 = FAVOURED);
        Self {
            free_sort: terms.declare_sort("U"),
            width: values.pick(&[1, 2, 2, 2, 3, 3, 3, 4, 8, 32]),
            variables_per_sort: values.pick(&[1, 2, 2, 3, 3, 4]),
            hidden: Model::default(),
            scope: Scope::default(),
            terms,
            values,
            profile,
            productions,
        }
    }

    /// The sort that a letter of a signature stands for.
    pub fn sort(&self, letter: char) -> Sort {
        match letter {
            'B' => Sort::Bool,
            'I' | 'n' | 'k' => Sort::Int,
            'R' => Sort::RegLan,
            'V' => Sort::BitVec(self.width),
            'Q' => Sort::Seq,
            'U' => Sort::Free(self.free_sort),
            _ => Sort::String,
        }
    }

    /// The value under the hidden model.
    pub fn value(&self, term: TermId) -> Option<Value> {
        Evaluator::new(&self.terms, &self.hidden, &Budget::of_ticks(EVALUATION_TICKS)).value(term).ok()
    }

    fn declare(&mut self, prefix: &str, params: &[Sort], sort: Sort) -> SymbolId {
        self.terms.declare(&format!("{prefix}{}", self.terms.mark().symbols), params, sort)
    }

    /// A constant that nothing else uses.
    pub fn fresh(&mut self, sort: Sort, value: Value) -> TermId {
        let symbol = self.declare("x", &[], sort);
        self.hidden.constants.insert(symbol, value);
        self.terms.app(Op::Symbol(symbol), &[])
    }

    fn of_sort(&self, terms: &[TermId], sort: Sort) -> Vec<TermId> {
        terms.iter().copied().filter(|&term| self.terms.sort(term) == sort).collect()
    }

    fn variable(&mut self, sort: Sort) -> TermId {
        let known = self.of_sort(&self.scope.variables, sort);
        let used_once = self.values.one_in(20);
        if !used_once
            && (known.len() >= self.variables_per_sort || !known.is_empty() && self.values.one_in(2))
        {
            return self.values.pick(&known);
        }
        let value = self.values.of_sort(sort);
        let variable = self.fresh(sort, value);
        self.scope.variables.extend((!used_once).then_some(variable));
        variable
    }

    fn word(&mut self) -> TermId {
        let word = [vec![self.values.char()], self.values.word(2)].concat();
        if self.values.one_in(8) { TermId::EMPTY } else { self.terms.string(word) }
    }

    fn leaf(&mut self, sort: Sort) -> TermId {
        match sort {
            Sort::RegLan if self.values.one_in(4) => {
                let op = self.values.pick(&[Op::ReAll, Op::ReAll, Op::ReAllChar, Op::ReAllChar, Op::ReNone]);
                self.terms.app(op, &[])
            }
            Sort::RegLan => {
                let word = self.word();
                self.terms.app(Op::ToRe, &[word])
            }
            Sort::String if self.values.one_in(3) => self.word(),
            Sort::Int | Sort::BitVec(_) if self.values.one_in(2) => {
                let value = self.values.of_sort(sort);
                crate::problem::literal(&mut self.terms, &value).expect("numbers have literals")
            }
            Sort::Int if self.profile.subjects.contains('S') && self.values.one_in(2) => {
                let string = self.variable(Sort::String);
                self.terms.app(Op::Len, &[string])
            }
            _ => self.variable(sort),
        }
    }

    /// A term that is at most about `depth` deep.
    pub fn term(&mut self, sort: Sort, depth: u32) -> TermId {
        let shared = self.of_sort(&self.scope.compounds, sort);
        if !shared.is_empty() && self.values.one_in(7) {
            return self.values.pick(&shared);
        }
        let is_leaf = match sort {
            Sort::Seq => false,
            Sort::Bool => self.values.one_in(12),
            _ => depth == 0 || self.values.one_in(4),
        };
        let Some((_, _, maker, signature)) = self.production(sort, depth).filter(|_| !is_leaf) else {
            return self.leaf(sort);
        };
        let term = self.redrawn(|this| this.produce(maker, &signature[..signature.len() - 2], sort, depth));
        self.scope.compounds.push(term);
        term
    }

    /// Prefers a term that has an unknown, unless it is a language, and that does not compare a term with itself.
    pub fn redrawn(&mut self, mut draw: impl FnMut(&mut Self) -> TermId) -> TermId {
        for _ in 0..REDRAWS {
            let term = draw(self);
            let is_dull = match (self.terms.sort(term), self.terms.args(term)) {
                (Sort::RegLan, _) => false,
                (Sort::Bool, [a, b]) if a == b => true,
                _ => unknowns(&self.terms, &[term]).is_empty(),
            };
            if !is_dull {
                return term;
            }
        }
        draw(self)
    }

    fn production(&mut self, sort: Sort, depth: u32) -> Option<Production> {
        let sort = if let Sort::BitVec(_) = sort { self.sort('V') } else { sort };
        let fits = |(.., signature): &&Production| {
            let (params, result) = signature.split_at(signature.len() - 1);
            result.chars().all(|letter| self.sort(letter) == sort)
                && (depth > 0 || !params.contains(['B', 'Q']))
        };
        let fitting: Vec<Production> = self.productions.iter().filter(fits).copied().collect();
        let mut lot =
            self.values.rng.choice(0..fitting.iter().map(|production| production.1).sum::<u32>())?;
        fitting.into_iter().find(|production| lot.checked_sub(production.1).map(|rest| lot = rest).is_none())
    }

    fn argument(&mut self, letter: char, result: Sort, depth: u32) -> TermId {
        match letter {
            'w' => self.word(),
            'T' => {
                let extra = u32::from(self.values.one_in(2));
                self.term(Sort::String, depth.max(extra))
            }
            'p' if !self.values.one_in(3) => self.word(),
            'c' if self.values.one_in(20) => self.word(),
            'c' => self.terms.string(vec![self.values.char()]),
            't' => self.terms.string(self.values.template()),
            'n' => self.terms.int(self.values.pick(&[0, 0, 0, 1, 1, 2, 2, 3, 5])),
            'k' => self.terms.int(self.values.int()),
            'V' if matches!(result, Sort::BitVec(_)) => self.term(result, depth),
            'R' if result != Sort::RegLan => self.term(Sort::RegLan, depth.max(1) + 1),
            _ => self.term(self.sort(letter), depth),
        }
    }

    fn produce(&mut self, maker: Maker, params: &str, sort: Sort, depth: u32) -> TermId {
        // A language is given extra depth, which what is inside it must not inherit.
        let depth =
            if sort == Sort::RegLan && params.contains(['S', 'B']) { 0 } else { depth.saturating_sub(1) };
        let mut args: Vec<TermId> = params.chars().map(|letter| self.argument(letter, sort, depth)).collect();
        let width = if let Sort::BitVec(width) = sort { width } else { 0 };
        let op = match maker {
            Maker::Plain(op) => op,
            Maker::Script(operation) => Op::Js(operation, self.terms.intern_pattern(self.values.pattern())),
            Maker::Ecma => Op::ReEcma(self.terms.intern_pattern(self.values.pattern())),
            Maker::Function => return self.call(&args, sort),
            Maker::Resize => return self.resize(width, depth),
            Maker::Wrap => Op::IntToBv(width),
            Maker::LastItem => {
                let summands = [self.terms.app(Op::SeqLen, &args), self.terms.int(-1)];
                args.push(self.terms.app(Op::Add, &summands));
                Op::SeqNth
            }
            Maker::WrapLength => {
                args[0] = self.terms.app(Op::Len, &args);
                Op::IntToBv(width)
            }
        };
        if matches!(op, Op::ReRange | Op::ReLoop) && !self.values.one_in(10) {
            let bounds = usize::from(op == Op::ReLoop);
            args[bounds..]
                .sort_by_key(|&arg| (self.terms.as_int(arg).cloned(), self.terms.as_word(arg).cloned()));
        }
        let term = apply(&mut self.terms, op, &args);
        self.interpret_division(op, &args);
        term
    }

    fn interpret_division(&mut self, op: Op, args: &[TermId]) {
        if let Op::Div | Op::Mod = op
            && let Some(Value::Int(dividend)) = self.value(args[0])
            && matches!(self.value(args[1]), Some(Value::Int(divisor)) if divisor == Int::ZERO)
        {
            let table =
                if op == Op::Div { &mut self.hidden.div_by_zero } else { &mut self.hidden.mod_by_zero };
            table.entry(dividend).or_insert(self.values.int());
        }
    }

    fn call(&mut self, args: &[TermId], sort: Sort) -> TermId {
        let params: Vec<Sort> = args.iter().map(|&arg| self.terms.sort(arg)).collect();
        let fits =
            |&f: &SymbolId| *self.terms.symbol(f).params == params && self.terms.symbol(f).sort == sort;
        let function = self.scope.functions.iter().copied().find(fits).unwrap_or_else(|| {
            let function = self.declare("f", &params, sort);
            self.scope.functions.push(function);
            self.hidden.functions.remove(&function);
            self.hidden.constants.remove(&function);
            function
        });
        if let Some(row) = args.iter().map(|&arg| self.value(arg)).collect() {
            self.hidden.functions.entry(function).or_default().push((row, self.values.of_sort(sort)));
        }
        self.terms.app(Op::Symbol(function), args)
    }

    fn resize(&mut self, width: u32, depth: u32) -> TermId {
        if width == 1 || width <= self.width && self.values.one_in(2) {
            let wide = self.width.max(width + self.values.rng.u32(..3));
            let (arg, low) = (self.term(Sort::BitVec(wide), depth), self.values.rng.u32(..=wide - width));
            return self.terms.app(Op::BvExtract(low + width - 1, low), &[arg]);
        }
        let added = if width > self.width { width - self.width } else { self.values.rng.u32(1..width) };
        let mut args = vec![self.term(Sort::BitVec(width - added), depth)];
        let op = self.values.pick(&[Op::BvZeroExtend(added), Op::BvSignExtend(added), Op::BvConcat]);
        if op == Op::BvConcat {
            args.push(self.term(Sort::BitVec(added), depth));
        }
        self.terms.app(op, &args)
    }
}

/// Builds a term as the reader would: a replacement expands exactly if it is a literal.
pub fn apply(terms: &mut Terms, mut op: Op, args: &[TermId]) -> TermId {
    if let Op::Js(Js::Replace { expand } | Js::ReplaceN { expand }, _) = &mut op {
        *expand = terms.as_word(args[1]).is_some();
    }
    terms.app(op, args)
}
