//! What the kernel's terms mean: each is written as a term of a script, for the solver's evaluator.

use base::{Budget, Int, Map, Ratio};
use eval::Evaluator;
use fastrand::Rng;
use ropewalk_checker::store::{Form, Fun, Store, Term};
use ropewalk_checker::{Query, Script};
use term::{Model, Op, Sort, SymbolId, TermId, Terms, Value};

use crate::samples::{picks, read, values};

/// `Fun::Reach`, `Fun::Preimage` and `Fun::Depth` are exact for words and lists up to this length.
const LONGEST: usize = 14;

pub struct Meaning<'a> {
    pub store: &'a mut Store,
    pub terms: &'a mut Terms,
    written: Map<Term, TermId>,
    /// The constant for each witness.
    pub witnesses: Map<SymbolId, Term>,
    /// It gives the free functions results that no default has.
    base: Model,
}

impl<'a> Meaning<'a> {
    pub fn new(store: &'a mut Store, script: &'a mut Script) -> Self {
        let [f, name, language] =
            read(script, r#"f R (re.++ (re.opt (str.to_re "0")) (re.* (str.to_re "a")))"#)[..]
        else {
            panic!()
        };
        let (terms, mut base, int) =
            (&mut script.terms, Model::default(), |number: i64| Value::Int(number.into()));
        for number in -3..=3 {
            base.add_row(terms.op(f), vec![int(number)], int(number * number - 1));
            base.add_row(Op::Div, vec![int(number), int(0)], int(7 + number));
            base.add_row(Op::Mod, vec![int(number), int(0)], int(-5));
        }
        let Op::Symbol(symbol) = terms.op(name) else { panic!() };
        base.languages.insert(symbol, language);
        Self { store, terms, written: Map::default(), witnesses: Map::default(), base }
    }

    fn app(&mut self, op: Op, args: &[TermId]) -> TermId {
        self.terms.app(op, args)
    }

    /// A term as one of `sort`, which must have its value.
    pub fn of_sort(&mut self, term: Term, sort: Sort) -> TermId {
        let written = self.write(term);
        self.convert(written, sort)
    }

    pub fn convert(&mut self, term: TermId, sort: Sort) -> TermId {
        let op = match (self.terms.sort(term), sort) {
            (own, _) if own == sort => return term,
            (Sort::BitVec(_), _) => Op::UbvToInt,
            (Sort::Int, Sort::BitVec(width)) => Op::IntToBv(width),
            (Sort::Int, Sort::Real) => Op::ToReal,
            sorts => panic!("{sorts:?}"),
        };
        let next = self.app(op, &[term]);
        self.convert(next, sort)
    }

    pub fn write(&mut self, term: Term) -> TermId {
        if let Some(&known) = self.written.get(&term) {
            return known;
        }
        let written = match term.is_negated() {
            true => {
                let atom = self.write(!term);
                self.app(Op::Not, &[atom])
            }
            false => self.spell(term),
        };
        assert_eq!(self.terms.sort(written), self.store.sort(term), "{:?}", self.store.node(term));
        self.written.insert(term, written);
        written
    }

    fn form(&mut self, form: &Form, sort: Sort) -> TermId {
        let (add, multiply) =
            if sort == Sort::Real { (Op::RealAdd, Op::RealMul) } else { (Op::Add, Op::Mul) };
        let constant = self.terms.int(form.constant.clone());
        let mut parts = vec![self.convert(constant, sort)];
        for (unknown, coefficient) in &form.summands {
            let coefficient = self.terms.int(coefficient.clone());
            let factors = [self.convert(coefficient, sort), self.of_sort(*unknown, sort)];
            parts.push(self.app(multiply, &factors));
        }
        self.app(add, &parts)
    }

    /// `op` on the arguments of `term`, where a bit-vector is an integer.
    fn plain(&mut self, op: Op, term: Term) -> TermId {
        let args = Vec::from_iter(self.store.node(term).args.iter().map(|&arg| match self.store.sort(arg) {
            Sort::BitVec(_) => self.of_sort(arg, Sort::Int),
            _ => self.write(arg),
        }));
        self.app(op, &args)
    }

    fn with_sorts(&mut self, op: Op, args: &[Term], sorts: &[Sort]) -> TermId {
        assert_eq!(args.len(), sorts.len());
        let args = Vec::from_iter(args.iter().zip(sorts).map(|(&arg, &sort)| self.of_sort(arg, sort)));
        self.app(op, &args)
    }

    fn range(&mut self, low: u32, high: u32) -> TermId {
        let ends = [low, high].map(|code| self.terms.string([code]));
        self.app(Op::ReRange, &ends)
    }

    fn spell(&mut self, term: Term) -> TermId {
        let node = self.store.node(term);
        let (sort, args) = (node.sort, &node.args[..]);
        let op = match &node.fun {
            Fun::Ite => return self.with_sorts(Op::Ite, args, &[Sort::Bool, sort, sort]),
            Fun::Sum(form, denominator) if sort == Sort::Real => {
                let factors =
                    [self.form(form, sort), self.terms.real(&Ratio::new(Int::ONE, denominator.clone()))];
                return self.app(Op::RealMul, &factors);
            }
            Fun::Sum(form, denominator) => {
                return Some(self.form(form, sort)).filter(|_| *denominator == 1).unwrap();
            }
            Fun::AtMostZero(form) => {
                let sides = [self.form(form, Sort::Real), self.terms.real(&Ratio::ZERO)];
                return self.app(Op::RealLe, &sides);
            }
            Fun::Named => return self.write(args[0]),
            Fun::Bits => return self.of_sort(args[0], sort),
            Fun::Product => {
                return self.with_sorts(
                    if sort == Sort::Real { Op::RealMul } else { Op::Mul },
                    args,
                    &[sort; 2],
                );
            }
            Fun::Floor => return self.with_sorts(Op::Floor, args, &[Sort::Real]),
            Fun::Word(codes) => return self.terms.string(codes.clone()),
            Fun::Unit => return self.with_sorts(Op::SeqUnit, args, &[sort.id().unwrap().element()]),
            Fun::Concat if args.is_empty() => Op::SeqEmpty(sort.id().unwrap()),
            Fun::Length if self.store.sort(args[0]) != Sort::String => Op::SeqLen,
            // Out of range, the evaluator gives one default for each sort.
            Fun::Read if self.store.sort(args[0]) != Sort::String => Op::SeqNth,
            Fun::Read => {
                let character = self.plain(Op::At, term);
                let (code, is_outside) =
                    (self.app(Op::ToCode, &[character]), self.app(Op::Eq, &[character, TermId::EMPTY]));
                return self.app(Op::Ite, &[is_outside, TermId::ZERO, code]);
            }
            Fun::Count => {
                let (s, code) = (self.write(args[0]), self.write(args[1]));
                let character = self.app(Op::FromCode, &[code]);
                let rest = self.app(Op::ReplaceAll, &[s, character, TermId::EMPTY]);
                let lengths = [s, rest].map(|s| self.app(Op::Len, &[s]));
                let less = self.app(Op::Neg, &lengths[1..]);
                return self.app(Op::Add, &[lengths[0], less]);
            }
            &Fun::Range(low, high) => return self.range(low, high),
            &Fun::Text(skipped @ 1..) => {
                let rest = self.terms.string(&self.store.as_word(args[0]).unwrap()[skipped..]);
                return self.app(Op::ToRe, &[rest]);
            }
            Fun::Then if args.is_empty() => return self.app(Op::ToRe, &[TermId::EMPTY]),
            Fun::Union if args.is_empty() => Op::ReNone,
            Fun::Inter if args.is_empty() => Op::ReAll,
            &Fun::Loop(least, most) => {
                let mut parts = vec![self.write(args[0])];
                parts.extend([least].into_iter().chain(most).map(|bound| self.terms.int(bound)));
                return self.app(Op::ReLoop, &parts);
            }
            Fun::Reach => return self.paths(args[0], Some(args[1]), LONGEST, &mut Map::default()),
            Fun::Preimage(_) => return self.paths(term, None, LONGEST, &mut Map::default()),
            Fun::Witness(_) => {
                let symbol = self.terms.declare("witness", &[], sort);
                self.witnesses.insert(symbol, term);
                return self.app(Op::Symbol(symbol), &[]);
            }
            Fun::Depth => {
                let (mut list, one, mut counts) = (self.write(args[0]), self.terms.int(1), Vec::new());
                for _ in 0..LONGEST {
                    let goes_on = self.app(Op::Is(1), &[list]);
                    counts.push(self.app(Op::Ite, &[goes_on, one, TermId::ZERO]));
                    list = self.app(Op::Field(1, 1), &[list]);
                }
                return self.app(Op::Add, &counts);
            }
            &Fun::Input(op) => {
                let sorts = self.operand_sorts(op, term);
                return self.with_sorts(op, args, &sorts);
            }
            // For all values of the free variables: if they are the arguments, the binder holds.
            &Fun::Forall(binder) => {
                let (mut parts, mut cases) = (self.terms.free_variables(binder).to_vec(), Vec::new());
                for (&variable, &arg) in parts.iter().zip(args) {
                    let value = self.of_sort(arg, self.terms.sort(variable));
                    let equation = self.app(Op::Eq, &[variable, value]);
                    cases.push(self.app(Op::Not, &[equation]));
                }
                cases.push(binder);
                parts.push(self.app(Op::Or, &cases));
                return if args.is_empty() {
                    binder
                } else {
                    self.app(Op::Forall(args.len() as u32), &parts)
                };
            }
            Fun::And => Op::And,
            Fun::Eq => Op::Eq,
            Fun::Quotient => Op::Div,
            Fun::Remainder => Op::Mod,
            Fun::Concat => Op::Concat,
            Fun::Window => Op::Substr,
            Fun::Length => Op::Len,
            Fun::IndexOf => Op::IndexOf,
            Fun::Less => Op::StrLt,
            Fun::FromCode => Op::FromCode,
            Fun::ToInt => Op::ToInt,
            Fun::FromInt => Op::FromInt,
            Fun::Member => Op::InRe,
            Fun::Text(_) => Op::ToRe,
            Fun::Then => Op::ReConcat,
            Fun::Union => Op::ReUnion,
            Fun::Inter => Op::ReInter,
            Fun::Complement => Op::ReComp,
        };
        self.plain(op, term)
    }

    fn operand_sorts(&self, op: Op, term: Term) -> Vec<Sort> {
        let first = self.store.args(term).first().map(|&arg| self.store.sort(arg));
        match (op, first) {
            _ if let Some(&exemplar) = self.store.exemplars.get(&term) => {
                self.terms.args(exemplar).iter().map(|&arg| self.terms.sort(arg)).collect()
            }
            (Op::Select, Some(array @ Sort::Array(id))) => vec![array, id.index()],
            (Op::Construct(id, at), _) => {
                id.constructors()[at as usize].fields.iter().map(|field| field.sort).collect()
            }
            _ => Vec::from_iter(first),
        }
    }

    /// The words of at most `length` characters along the edges from one state to another, or to any final one.
    fn paths(
        &mut self,
        from: Term,
        to: Option<Term>,
        length: usize,
        known: &mut Map<(Term, usize), TermId>,
    ) -> TermId {
        if let Some(&language) = known.get(&(from, length)) {
            return language;
        }
        let is_end = to.map_or_else(|| self.store.nullable(from).unwrap(), |to| from == to);
        let mut ways = vec![self.write(if is_end { Term::EPSILON } else { Term::NONE })];
        for edge in self.store.edges(from).unwrap().iter().filter(|_| length > 0) {
            let parts = [self.range(edge.low, edge.high), self.paths(edge.target, to, length - 1, known)];
            ways.push(self.app(Op::ReConcat, &parts));
        }
        let language = self.app(Op::ReUnion, &ways);
        known.insert((from, length), language);
        language
    }

    /// Panics unless, for all small values of its constants, `formula` is true for some values of those that are
    /// `chosen`. Of more than `most` assignments it tries that many.
    pub fn assert_valid(
        &self,
        formula: TermId,
        chosen: impl Fn(Term) -> bool,
        most: usize,
        random: &mut Rng,
    ) {
        let constant = |&term: &TermId| match (self.terms.op(term), self.terms.args(term)) {
            (Op::Symbol(symbol), []) if self.terms.sort(term) != Sort::RegLan => Some(symbol),
            _ => None,
        };
        let constants =
            Vec::from_iter(Query::new(self.terms, vec![formula]).subterms.iter().filter_map(constant));
        let (inner, outer): (Vec<_>, Vec<_>) = constants
            .into_iter()
            .partition(|symbol| self.witnesses.get(symbol).is_some_and(|&witness| chosen(witness)));
        let sort = |symbol: &SymbolId| self.terms.symbol(*symbol).sort;
        let choices = picks(&Vec::from_iter(inner.iter().map(sort).map(witness_values)), usize::MAX, random);
        let (mut model, budget) = (self.base.clone(), Budget::unlimited());
        for assignment in picks(&Vec::from_iter(outer.iter().map(sort).map(values)), most, random) {
            model.constants.extend(outer.iter().copied().zip(assignment.iter().cloned()));
            let holds = choices.iter().any(|choice| {
                model.constants.extend(inner.iter().copied().zip(choice.iter().cloned()));
                Evaluator::new(self.terms, &model, &budget).holds(formula).unwrap()
            });
            let names = Vec::from_iter(outer.iter().map(|&symbol| &self.terms.symbol(symbol).name));
            assert!(holds, "{}\nis false where {names:?} are {assignment:?}", self.terms.display(formula));
        }
    }
}

/// Any position of a sample, and any word that two samples make.
fn witness_values(sort: Sort) -> Vec<Value> {
    let joined = |pair: Vec<Value>| match &pair[..] {
        [Value::Str(front), Value::Str(back)] => {
            Value::Str(base::Rope::concat([front.clone(), back.clone()]))
        }
        _ => unreachable!(),
    };
    match sort {
        Sort::Int => Vec::from_iter((0..=LONGEST).map(|at| Value::Int(at.into())).chain(values(sort))),
        Sort::String => Vec::from_iter(
            picks(&vec![values(sort); 2], usize::MAX, &mut Rng::with_seed(0)).into_iter().map(joined),
        ),
        _ => values(sort),
    }
}
