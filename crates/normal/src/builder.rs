//! The builder, and the order in which its rules are tried.
//!
//! Invariant: the arguments of every constructor are in normal form already, and so is its result. A rule
//! gives a term with the same value under every model.

use std::any::Any;

use base::{Budget, Map};
use eval::{Operand, Semantics};
use lang::{Languages, Regex};
use smallvec::SmallVec;
use term::{Op, Sort, TermId, Terms, Value};

use crate::schedule::REWRITE;
use crate::{Journal, Phase, Range, Rewrites, Role, Rule, Step, rules};

/// Rules call one another. Below this depth, or after this much work on one term, only those that keep the
/// normal form still fire.
const MAX_DEPTH: u32 = 48;
const MAX_NESTED_WORK: usize = 500_000;
/// A computed string that is longer than this stays a term, so that repetitions are never written out.
const MAX_FOLDED_LENGTH: usize = 1 << 16;
/// A `distinct` with more arguments than this gets its pairs only as the search needs them.
const MAX_SPELLED_DISTINCT: usize = 40;

/// The rule that fired and its result.
pub type Rewrite = Option<(Rule, TermId)>;
pub type Args = SmallVec<[TermId; 4]>;

/// The solver's own terms, all in normal form.
pub struct Builder {
    pub terms: Terms,
    pub semantics: Semantics,
    pub journal: Journal,
    pub(crate) theories: &'static dyn Rewrites,
    pub(crate) caches: Vec<Box<dyn Any + Send>>,
    pub(crate) roles: Vec<&'static Role>,
    pub(crate) lengths: Map<TermId, TermId>,
    pub(crate) ranges: Map<TermId, Range>,
    /// The results of rules that go down into a term, whose parts may be shared.
    descents: Map<(Op, Args), TermId>,
    depth: u32,
    nested_work: usize,
    /// What `attempt` takes its deadline and interrupt flag from.
    query: Budget,
    /// One of those ended an attempt, whose failure may be remembered as if it were too large.
    pub was_cut_short: bool,
    /// Ticks that no budget has been charged for yet.
    pub(crate) unpaid: usize,
}

impl Builder {
    pub fn new(theories: &'static dyn Rewrites) -> Self {
        let mut terms = Terms::default();
        terms.writes_codes = true;
        Self {
            terms,
            semantics: Semantics::default(),
            journal: Journal::default(),
            theories,
            caches: Vec::new(),
            roles: Vec::new(),
            lengths: Map::default(),
            ranges: Map::default(),
            descents: Map::default(),
            depth: 0,
            nested_work: 0,
            query: Budget::default(),
            was_cut_short: false,
            unpaid: 0,
        }
    }

    /// The normal form of `op` applied to `args`.
    pub fn apply(&mut self, op: Op, args: &[TermId]) -> TermId {
        let rewrite = match op {
            Op::Not => Some((rules::NormalConnective, self.not(args[0]))),
            Op::And => Some((rules::NormalConnective, self.and(args.iter().copied()))),
            Op::Or => Some((rules::NormalConnective, self.or(args.iter().copied()))),
            Op::Read => return self.read_at(args[0], args[1]),
            _ => self.first_rule(op, args),
        };
        match rewrite {
            Some((rule, result)) => {
                if self.terms.op(result) != op || self.terms.args(result) != args {
                    self.journal.record(rule, || Step::Rewrite { op, args: args.to_vec(), result });
                }
                result
            }
            None if op == Op::Eq => self.plain_equation(args[0], args[1]),
            None => self.terms.app(op, args),
        }
    }

    fn first_rule(&mut self, op: Op, args: &[TermId]) -> Rewrite {
        if self.depth == 0 {
            self.nested_work = 0;
        }
        self.depth += 1;
        let may_simplify = self.may_spend(args.len() + 1) && self.depth < MAX_DEPTH;
        let rewrite = self
            .normalise(op, args)
            .or_else(|| self.fold(op, args))
            .or_else(|| if may_simplify { self.simplify(op, args) } else { None })
            .or_else(|| self.lower(op, args));
        self.depth -= 1;
        rewrite
    }

    /// `apply`, for a rule that takes it into the parts of a term.
    pub fn descend(&mut self, op: Op, args: &[TermId]) -> TermId {
        let key = (op, Args::from_slice(args));
        if let Some(&known) = self.descents.get(&key) {
            return known;
        }
        let result = self.apply(op, args);
        self.descents.insert(key, result);
        result
    }

    /// Notes work on the current term, and says whether rules that only help may go on.
    pub(crate) fn may_spend(&mut self, ticks: usize) -> bool {
        self.unpaid += ticks;
        self.nested_work += ticks;
        self.nested_work < MAX_NESTED_WORK
    }

    /// Operators whose normal form also covers constants.
    fn normalise(&mut self, op: Op, args: &[TermId]) -> Rewrite {
        Some(match op {
            Op::Add | Op::Neg | Op::Mul => (rules::NormalSum, self.normal_sum(op, args)),
            Op::RealAdd | Op::RealMul | Op::Divide | Op::ToReal | Op::Floor => {
                return self.normal_real(op, args);
            }
            Op::Concat => (rules::NormalConcat, self.concat(args)),
            Op::Len => (rules::NormalLength, self.length_term(args[0])),
            Op::Eq if args[0] == args[1] => (rules::SameSides, TermId::TRUE),
            Op::Eq if args.iter().all(|&arg| self.terms.op(arg).is_literal()) => {
                (rules::FoldConstants, TermId::FALSE)
            }
            Op::Ite => return self.rewrite_ite(args[0], args[1], args[2]),
            _ => return None,
        })
    }

    /// Rules that only help.
    fn simplify(&mut self, op: Op, args: &[TermId]) -> Rewrite {
        let theories = self.theories;
        theories
            .rewrite(self, Phase::BeforeCore, op, args)
            .or_else(|| self.simplify_core(op, args))
            .or_else(|| theories.rewrite(self, Phase::AfterCore, op, args))
    }

    fn simplify_core(&mut self, op: Op, args: &[TermId]) -> Rewrite {
        match (op, args) {
            (Op::Eq, &[a, b]) if self.terms.sort(a) == Sort::String => {
                self.lift_ite(op, a, b).or_else(|| self.rewrite_equation(a, b))
            }
            (Op::Eq | Op::Le | Op::Lt | Op::RealLe, &[a, b]) => self.lift_ite(op, a, b),
            (Op::Ite, &[condition, a, b]) if self.terms.sort(a) == Sort::String => {
                self.factor_ite(condition, a, b)
            }
            (Op::Div | Op::Mod, &[a, b]) => self.divide_exactly(op, a, b),
            (Op::Substr, &[s, start, count]) => self.rewrite_window(s, start, count),
            (Op::Contains, &[s, pattern]) => self.rewrite_contains(s, pattern),
            (Op::PrefixOf | Op::SuffixOf, &[affix, s]) => self.rewrite_affix(op, affix, s),
            (Op::IndexOf, &[s, pattern, start]) => self.rewrite_index(s, pattern, start),
            (Op::Replace, &[s, pattern, with]) => self.rewrite_replace(s, pattern, with),
            (Op::ToCode, &[s]) => self.code_round_trip(s),
            (Op::InRe, &[s, language]) => self.rewrite_membership(s, language),
            _ => None,
        }
    }

    /// Removes the operators that the search does not know.
    fn lower(&mut self, op: Op, args: &[TermId]) -> Rewrite {
        Some(match (op, args) {
            (Op::Eq, &[a, b]) if self.terms.sort(a) == Sort::Bool => (rules::BooleanEquality, self.iff(a, b)),
            (Op::Eq | Op::Le | Op::Lt, &[a, b]) if self.terms.sort(a) == Sort::Int => {
                (rules::NormalComparison, self.comparison(op, a, b))
            }
            (Op::Eq | Op::RealLe, &[a, b]) if self.terms.sort(a) == Sort::Real => {
                (rules::NormalRealComparison, self.real_comparison(op, a, b))
            }
            (Op::Distinct, _) if args.len() <= MAX_SPELLED_DISTINCT => {
                (rules::DistinctPairs, self.distinct(args))
            }
            (Op::Abs, &[n]) => (rules::AbsAsIte, self.abs(n)),
            (Op::At, &[s, index]) => {
                let one = self.terms.int(1);
                (rules::AtAsWindow, self.apply(Op::Substr, &[s, index, one]))
            }
            // Replacing one item is reasoned about as a store into an array, for as long as that suffices.
            (Op::Update, &[s, index, with]) if !matches!(self.terms.op(with), Op::Unit(_)) => {
                (rules::UpdateAsWindows, self.update(s, index, with))
            }
            (Op::StrLe, &[a, b]) => {
                let greater = self.apply(Op::StrLt, &[b, a]);
                (rules::OrderAsStrict, self.not(greater))
            }
            (Op::IsDigit, &[s]) => {
                let digit = self.languages().chars(lang::CharSet::range('0'.into(), '9'.into()));
                (rules::DigitAsMembership, self.member(s, digit))
            }
            _ => return self.theories.rewrite(self, Phase::Lower, op, args),
        })
    }

    /// An interpreted operator on constants is a constant.
    fn fold(&mut self, op: Op, args: &[TermId]) -> Rewrite {
        let by_zero = matches!(op, Op::Div | Op::Mod) && args[1] == TermId::ZERO
            || op == Op::Divide && self.terms.as_real(args[1]).is_some_and(|divisor| divisor.is_zero());
        if by_zero
            || matches!(op, Op::Symbol(_) | Op::Variable(_) | Op::Construct(..) | Op::ConstArray(_))
            || !args.iter().all(|&arg| self.is_constant(arg))
        {
            return None;
        }
        let operands: SmallVec<[Operand; 3]> =
            args.iter().map(|&arg| self.operand(arg)).collect::<Option<_>>()?;
        let result = self.attempt(|this, budget| this.semantics.apply(&this.terms, op, &operands, budget))?;
        let rule =
            if matches!(result, Operand::Language(_)) { rules::NormalLanguage } else { rules::FoldConstants };
        Some((rule, self.literal(&result)?))
    }

    /// Makes optional work end with the query that `budget` belongs to.
    pub fn start_query(&mut self, budget: &Budget) {
        self.query = budget.aside(0);
    }

    /// Runs optional work under a small budget of its own.
    pub fn attempt<T, E>(&mut self, work: impl FnOnce(&mut Self, &Budget) -> Result<T, E>) -> Option<T> {
        let budget = self.query.aside(REWRITE.ticks(0));
        let result = work(self, &budget).ok();
        self.was_cut_short |= budget.has_ended();
        self.unpaid += budget.spent().min(REWRITE.ticks(0)) as usize;
        result
    }

    /// Notes work for the next budget to pay.
    pub fn owe(&mut self, ticks: usize) {
        self.unpaid += ticks;
    }

    /// The ticks spent since the last call.
    pub fn take_ticks(&mut self) -> usize {
        std::mem::take(&mut self.unpaid)
    }

    pub fn is_constant(&self, term: TermId) -> bool {
        let op = self.terms.op(term);
        op.is_literal() || matches!(op, Op::Language(_))
    }

    /// Whether `term` applies a declared function, or an operator that is free but for lemmas.
    pub fn is_function(&self, term: TermId) -> bool {
        match self.terms.op(term) {
            Op::Symbol(_) => !self.terms.args(term).is_empty(),
            op => {
                matches!(op, Op::Select | Op::Field(..) | Op::Item(_))
                    || self.role(term).is_some_and(|(role, _)| role.is_function)
            }
        }
    }

    /// The value of a constant.
    pub fn operand(&self, term: TermId) -> Option<Operand> {
        Some(Operand::Value(match self.terms.op(term) {
            Op::Bool(value) => Value::Bool(value),
            Op::Int(id) => Value::Int(self.terms.numeral(id).clone()),
            Op::Str(id) => Value::Str(self.terms.word(id).clone().into()),
            Op::Real(..) => self.terms.as_real(term)?.into(),
            Op::Bv(id, width) => Value::Bv(self.terms.numeral(id).clone(), width),
            _ => return self.as_language(term).map(Operand::Language),
        }))
    }

    /// The constant for a value, if there is one of moderate size.
    pub fn literal(&mut self, operand: &Operand) -> Option<TermId> {
        Some(match operand {
            Operand::Language(regex) => self.language(*regex),
            Operand::Value(Value::Bool(value)) => TermId::of_bool(*value),
            Operand::Value(Value::Int(value)) => self.terms.int(value.clone()),
            Operand::Value(Value::Real(value)) => self.terms.real(value),
            Operand::Value(Value::Str(value)) => self.terms.string(value.to_vec(MAX_FOLDED_LENGTH)?),
            Operand::Value(Value::Bv(value, width)) => self.terms.bit_vector(value, *width),
            Operand::Value(_) => return None,
        })
    }

    pub fn languages(&mut self) -> &mut Languages {
        &mut self.semantics.languages
    }

    pub fn language(&mut self, regex: Regex) -> TermId {
        self.terms.app(Op::Language(regex.index() as u32), &[])
    }

    pub fn as_language(&self, term: TermId) -> Option<Regex> {
        if let Op::Language(index) = self.terms.op(term) { Some(Regex::new(index as usize)) } else { None }
    }

    pub fn args(&self, term: TermId) -> Args {
        self.terms.args(term).into()
    }

    /// The arguments of `term`, if it applies `op` to `N` of them.
    pub fn matches<const N: usize>(&self, term: TermId, op: Op) -> Option<[TermId; N]> {
        if self.terms.op(term) == op { self.terms.args(term).try_into().ok() } else { None }
    }

    pub fn eq(&mut self, a: TermId, b: TermId) -> TermId {
        self.apply(Op::Eq, &[a, b])
    }

    /// `a = b` with no rule applied. A definition needs this, as rules would use what it is about to state.
    pub fn plain_equation(&mut self, a: TermId, b: TermId) -> TermId {
        match self.terms.sort(a) {
            _ if a == b => TermId::TRUE,
            Sort::Int => self.comparison(Op::Eq, a, b),
            Sort::Real => self.real_comparison(Op::Eq, a, b),
            Sort::Bool => self.iff(a, b),
            _ => self.terms.app(Op::Eq, &[a.min(b), a.max(b)]),
        }
    }
}
