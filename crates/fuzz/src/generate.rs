//! Random well-sorted terms, and a hidden model that gives a value to every symbol in them.

use base::{Budget, Dialect};
use eval::Evaluator;
use term::{Js, Model, Op, Pattern, PatternId, Sort, SymbolId, TermId, Terms, Value};

use crate::grammar::{self, Rule, Slot};
use crate::literal::literal;
use crate::problem::{EVALUATION_TICKS, blank_model, free_arguments, unknowns};
use crate::productions::Maker;
use crate::profile::{Group, Profile};
use crate::sorts;
use crate::values::Values;

/// How often a dull term is drawn again. Some remain, as the solver has to handle those too.
const REDRAWS: usize = 2;

/// What can be used again. It only grows, so an earlier copy is valid after the store is truncated.
#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<TermId>,
    pub compounds: Vec<TermId>,
    functions: Vec<SymbolId>,
    /// The assertions that define the recursive functions.
    pub definitions: Vec<TermId>,
    /// The number of binders around the term that is being made, and the terms in their variables that it prefers.
    pub binders: usize,
    pub focus: Vec<TermId>,
}

pub struct Generator {
    pub terms: Terms,
    pub hidden: Model,
    pub values: Values,
    pub scope: Scope,
    pub profile: &'static Profile,
    /// The containers of this formula and all their parts, outermost first.
    pub sorts: Vec<Sort>,
    rules: Vec<Rule>,
    width: u32,
    variables_per_sort: usize,
    /// Of the patterns and templates that are not JavaScript's by their operator.
    dialect: Dialect,
}

impl Generator {
    pub fn new(profile: &'static Profile, seed: u64) -> Self {
        let (terms, mut values) = (Terms::default(), Values::new(profile, seed));
        let sorts = sorts::draw(profile, &mut values);
        let rules = grammar::rules(profile, &sorts, &mut values);
        Self {
            width: values.pick(&[1, 2, 2, 2, 3, 3, 3, 4, 8, 32]),
            variables_per_sort: values.pick(&[1, 2, 2, 3, 3, 4]),
            dialect: match profile.groups.contains(&Group::Dialects) {
                true => values.pick(&Dialect::OF_PROGRAMS[1..]),
                false => Dialect::JavaScript,
            },
            hidden: blank_model(&terms, &[]),
            scope: Scope::default(),
            terms,
            values,
            profile,
            sorts,
            rules,
        }
    }

    /// The sort that a letter of a signature stands for.
    pub fn sort(&self, letter: char) -> Sort {
        match letter {
            'B' => Sort::Bool,
            'I' | 'n' | 'k' => Sort::Int,
            'R' => Sort::RegLan,
            'F' | 'f' => Sort::Real,
            'V' => Sort::BitVec(self.width),
            'Q' => Sort::STRINGS,
            'U' => Sort::declared("U"),
            _ => Sort::String,
        }
    }

    /// The sort of a term for an assertion to speak about.
    pub fn subject_sort(&mut self) -> Sort {
        match self.values.pick(self.profile.subjects.as_bytes()) {
            b'C' if self.values.one_in(2) => self.sorts[0],
            b'C' => self.values.pick(&self.sorts),
            letter => self.sort(letter.into()),
        }
    }

    /// The value under the hidden model.
    pub fn value(&self, term: TermId) -> Option<Value> {
        Evaluator::new(&self.terms, &self.hidden, &Budget::of_ticks(EVALUATION_TICKS)).value(term).ok()
    }

    /// The id may have been another symbol's before the store was truncated.
    pub fn declare(&mut self, prefix: &str, params: &[Sort], sort: Sort) -> SymbolId {
        let symbol = self.terms.declare(&format!("{prefix}{}", self.terms.mark().symbols), params, sort);
        self.hidden.functions.remove(&symbol);
        self.hidden.constants.remove(&symbol);
        self.hidden.definitions.remove(&symbol);
        symbol
    }

    /// A constant that nothing else uses.
    pub fn fresh(&mut self, sort: Sort, value: Value) -> TermId {
        let symbol = self.declare("x", &[], sort);
        self.hidden.constants.insert(symbol, value);
        self.terms.app(Op::Symbol(symbol), &[])
    }

    /// A new constant that later terms may use.
    pub fn named(&mut self, value: &Value) -> TermId {
        let name = self.fresh(value.sort(), value.clone());
        self.scope.variables.push(name);
        name
    }

    pub fn of_sort(&self, terms: &[TermId], sort: Sort) -> Vec<TermId> {
        terms.iter().copied().filter(|&term| self.terms.sort(term) == sort).collect()
    }

    pub fn variable(&mut self, sort: Sort) -> TermId {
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

    pub fn leaf(&mut self, sort: Sort) -> TermId {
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
            Sort::Int | Sort::Real | Sort::BitVec(_) if self.values.one_in(2) => {
                let value = self.values.of_sort(sort);
                literal(&mut self.terms, &value).expect("numbers have literals")
            }
            Sort::Int if self.profile.subjects.contains('S') && self.values.one_in(2) => {
                let string = self.variable(Sort::String);
                self.terms.app(Op::Len, &[string])
            }
            Sort::Datatype(_) | Sort::Array(_) | Sort::Seq(_) => self.small_container(sort),
            _ => self.variable(sort),
        }
    }

    /// A term that is at most about `depth` deep.
    pub fn term(&mut self, sort: Sort, depth: u32) -> TermId {
        let focus = self.of_sort(&self.scope.focus, sort);
        if !focus.is_empty() && self.values.one_in(if depth == 0 { 2 } else { 4 }) {
            return self.values.pick(&focus);
        }
        let shared = self.of_sort(&self.scope.compounds, sort);
        if !shared.is_empty() && self.values.one_in(if self.profile.is_equational() { 5 } else { 7 }) {
            return self.values.pick(&shared);
        }
        let is_leaf = match sort {
            Sort::STRINGS if !self.sorts.contains(&sort) => false,
            Sort::Bool => self.values.one_in(12),
            _ => depth == 0 || self.values.one_in(4),
        };
        let Some(rule) = self.rule(sort, depth).filter(|_| !is_leaf) else {
            return self.leaf(sort);
        };
        let term = self.redrawn(|this| this.produce(&rule, sort, depth));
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
                (_, [_, a, b]) if a == b && self.terms.op(term) == Op::Ite => true,
                _ => self.terms.is_closed(term) && unknowns(&self.terms, &[term]).is_empty(),
            };
            if !is_dull {
                return term;
            }
        }
        draw(self)
    }

    fn rule(&mut self, sort: Sort, depth: u32) -> Option<Rule> {
        let fits = |rule: &&Rule| {
            let gives_sort = match rule.result {
                Slot::Letter('V') => matches!(sort, Sort::BitVec(_)),
                Slot::Letter(letter) => self.sort(letter) == sort,
                Slot::Of(result) => result == sort,
            };
            gives_sort && (depth > 0 || !rule.takes("BQ"))
        };
        let fitting: Vec<&Rule> = self.rules.iter().filter(fits).collect();
        let mut lot = self.values.rng.choice(0..fitting.iter().map(|rule| rule.weight).sum::<u32>())?;
        fitting
            .into_iter()
            .find(|rule| lot.checked_sub(rule.weight).map(|rest| lot = rest).is_none())
            .cloned()
    }

    fn argument(&mut self, slot: Slot, result: Sort, depth: u32) -> TermId {
        let letter = match slot {
            Slot::Letter(letter) => letter,
            Slot::Of(sort) => return self.part(sort, depth),
        };
        match letter {
            'w' => self.word(),
            'W' => self.terms.string([vec![self.values.char()], self.values.word(1)].concat()),
            'T' => {
                let extra = u32::from(self.values.one_in(2));
                self.term(Sort::String, depth.max(extra))
            }
            'p' if !self.values.one_in(3) => self.word(),
            'c' if self.values.one_in(20) => self.word(),
            'c' => self.terms.string(vec![self.values.char()]),
            't' => self.terms.string(self.values.template(self.dialect)),
            'n' => self.terms.int(self.values.pick(&[0, 0, 0, 1, 1, 2, 2, 3, 5])),
            'k' => self.terms.int(self.values.int()),
            'f' => literal(&mut self.terms, &self.values.of_sort(Sort::Real)).expect("numbers have literals"),
            'V' if matches!(result, Sort::BitVec(_)) => self.term(result, depth),
            'R' if result != Sort::RegLan => self.term(Sort::RegLan, depth.max(1) + 1),
            _ => self.term(self.sort(letter), depth),
        }
    }

    fn produce(&mut self, rule: &Rule, sort: Sort, depth: u32) -> TermId {
        // A language is given extra depth, which what is inside it must not inherit.
        let depth = if sort == Sort::RegLan && rule.takes("SB") { 0 } else { depth.saturating_sub(1) };
        let mut args: Vec<TermId> =
            rule.params.iter().map(|&slot| self.argument(slot, sort, depth)).collect();
        let width = if let Sort::BitVec(width) = sort { width } else { 0 };
        let op = match rule.maker {
            Maker::Plain(op) => op,
            Maker::Script(operation) => Op::Js(operation, self.javascript_pattern()),
            Maker::Ecma => Op::ReEcma(self.javascript_pattern()),
            Maker::Named(name) => {
                return smtlib::build::apply(&mut self.terms, name, &[], &args).expect("the signature fits");
            }
            Maker::Foreign(name) => return self.foreign(name, &args),
            Maker::Function => return self.call(&args, sort),
            Maker::Quantifier => return self.quantifier(depth),
            Maker::Recursive => return self.recursive_call(&args, sort),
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
            Maker::Different => {
                for at in 1..args.len() {
                    if args[..at].contains(&args[at]) {
                        let value = self.values.of_sort(self.terms.sort(args[at]));
                        args[at] = self.named(&value);
                    }
                }
                Op::Distinct
            }
            Maker::Fill => return self.fill(sort.id().expect("it is an array"), args[0]),
            Maker::Stores => return self.stores(args[0]),
            Maker::Insert => {
                args.push(TermId::TRUE);
                Op::Store
            }
            Maker::Subset => {
                let (op, same) = self.values.pick(&[(Op::Inter, args[0]), (Op::Union, args[1])]);
                args = vec![self.terms.app(op, &args), same];
                Op::Eq
            }
        };
        if matches!(op, Op::ReRange | Op::ReLoop) && !self.values.one_in(10) {
            let bounds = usize::from(op == Op::ReLoop);
            args[bounds..]
                .sort_by_key(|&arg| (self.terms.as_int(arg).cloned(), self.terms.as_word(arg).cloned()));
        }
        self.interpreted(op, &args)
    }

    fn javascript_pattern(&mut self) -> PatternId {
        self.terms.intern_pattern(self.values.pattern(Dialect::JavaScript))
    }

    /// Draws patterns until the reader takes one, which it does not if the template names a group that is missing.
    fn foreign(&mut self, name: &str, args: &[TermId]) -> TermId {
        let (name, (subject, rest)) =
            (name.replace('*', self.dialect.name()), args.split_at(args.len().min(1)));
        let mut rest = rest.to_vec();
        loop {
            let Pattern { source, flags, .. } = self.values.pattern(self.dialect);
            let pattern = [source, flags].map(|text| self.terms.string(text));
            if let Ok(term) =
                smtlib::build::apply(&mut self.terms, &name, &[], &[subject, &pattern, &rest].concat())
            {
                return term;
            }
            if let Some(template) =
                rest.first_mut().filter(|template| self.terms.as_word(**template).is_some())
            {
                *template = self.terms.string(self.values.template(self.dialect));
            }
        }
    }

    /// An application, to which the hidden model gives a random result if it is free.
    pub fn interpreted(&mut self, op: Op, args: &[TermId]) -> TermId {
        let term = apply(&mut self.terms, op, args);
        if let Some(row) = free_arguments(&self.terms, &self.hidden, term)
            && !(op == Op::SeqNth && self.is_javascript_result(&row[0]))
        {
            self.hidden.add_row(op, row, self.values.of_sort(self.terms.sort(term)));
        }
        term
    }

    fn is_javascript_result(&self, sequence: &Value) -> bool {
        let mut results = self.of_sort(&self.scope.compounds, Sort::STRINGS).into_iter();
        results.any(|term| {
            matches!(self.terms.op(term), Op::Js(..)) && self.value(term).as_ref() == Some(sequence)
        })
    }

    pub fn call(&mut self, args: &[TermId], sort: Sort) -> TermId {
        let params: Vec<Sort> = args.iter().map(|&arg| self.terms.sort(arg)).collect();
        let fits =
            |&f: &SymbolId| *self.terms.symbol(f).params == params && self.terms.symbol(f).sort == sort;
        let mut known: Vec<SymbolId> = self.scope.functions.iter().copied().filter(fits).collect();
        if known.is_empty() || known.len() == 1 && self.values.one_in(10) {
            let function = self.declare("f", &params, sort);
            self.scope.functions.push(function);
            known = vec![function];
        }
        let function = self.values.pick(&known);
        self.interpreted(Op::Symbol(function), args)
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
