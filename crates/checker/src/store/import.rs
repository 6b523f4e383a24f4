//! What each operator of a script is, in the kernel's terms.

use base::{Int, Map};
use term::{Op, PostOrder, Sort, TermId, Terms};

use super::texts::LONGEST_FOLDED;
use super::{Form, Fun, Store, Term};
use crate::words;

/// A `distinct` with more arguments stays a free predicate.
const WIDEST_DISTINCT: usize = 256;

/// The kernel's term for each closed term of a script that has been met.
pub struct Images<'a> {
    pub terms: &'a Terms,
    closed: Map<TermId, Term>,
}

impl<'a> Images<'a> {
    pub fn new(terms: &'a Terms) -> Self {
        Self { terms, closed: Map::default() }
    }

    /// The image of a closed term.
    pub fn of(&mut self, store: &mut Store, term: TermId) -> Option<Term> {
        self.closed.get(&term).copied().or_else(|| self.under(store, term, Map::default()))
    }

    /// The image of a closed term, if it has been met.
    pub fn known(&self, term: TermId) -> Option<Term> {
        self.closed.get(&term).copied()
    }

    /// The image of `root`, given one for each of its free variables. A quantified formula is not entered.
    fn under(&mut self, store: &mut Store, root: TermId, mut open: Map<TermId, Term>) -> Option<Term> {
        let (terms, mut walk) = (self.terms, PostOrder::new(root));
        let parts = |term| operands(terms, term);
        while let Some(term) =
            walk.next_by(parts, |term| self.closed.contains_key(&term) || open.contains_key(&term))
        {
            let image = |part| self.closed.get(part).or_else(|| open.get(part)).copied();
            let args: Vec<Term> = parts(term).iter().map(image).collect::<Option<_>>()?;
            let image = store.apply(terms, term, &args)?;
            if terms.is_closed(term) { &mut self.closed } else { &mut open }.insert(term, image);
        }
        self.closed.get(&root).or_else(|| open.get(&root)).copied()
    }

    /// The sorts of the variables that a `Fun::Forall` binds.
    pub fn variables(&self, binder: TermId) -> Vec<Sort> {
        Vec::from_iter(self.terms.bound_variables(binder).iter().map(|&variable| self.terms.sort(variable)))
    }

    /// What a `Fun::Forall` says about these values of its variables.
    pub fn instance(&mut self, store: &mut Store, formula: Term, values: &[Term]) -> Option<Term> {
        let (terms, node) = (self.terms, store.node(formula));
        let Fun::Forall(binder) = node.fun else { return None };
        let mut open =
            Map::from_iter(terms.free_variables(binder).iter().copied().zip(node.args.iter().copied()));
        let variables = Some(terms.bound_variables(binder)).filter(|all| all.len() == values.len())?;
        for (&variable, &value) in variables.iter().zip(values) {
            open.insert(variable, store.fit(value, terms.sort(variable))?);
        }
        if let Some((_, body, _)) = terms.as_forall(binder) {
            return self.under(store, body, open);
        }
        let call = self.under(store, terms.args(binder)[0], open.clone())?;
        let body = self.under(store, terms.args(binder)[1], open)?;
        Some(store.eq(call, body))
    }
}

impl Store {
    /// The operator of `exemplar`, on other arguments. Those of a binder stand for its free variables.
    pub fn like(&mut self, terms: &Terms, exemplar: TermId, args: &[Term]) -> Option<Term> {
        let args = self.fitted(terms, exemplar, args)?;
        self.apply(terms, exemplar, &args)
    }

    fn fitted(&mut self, terms: &Terms, exemplar: TermId, args: &[Term]) -> Option<Vec<Term>> {
        let own = Some(operands(terms, exemplar)).filter(|own| own.len() == args.len())?;
        args.iter().zip(own).map(|(&arg, &own)| self.fit(arg, terms.sort(own))).collect()
    }

    /// The same, for arguments whose values are known to be of the right sorts.
    fn apply(&mut self, terms: &Terms, exemplar: TermId, args: &[Term]) -> Option<Term> {
        let (op, sort) = (terms.op(exemplar), terms.sort(exemplar));
        let width = |at: usize| match terms.args(exemplar).get(at).map(|&arg| terms.sort(arg)) {
            Some(Sort::BitVec(width)) => width,
            _ => 0,
        };
        let known = match op {
            Op::Variable(_) | Op::Trigger => return None,
            Op::Forall(_) | Op::Recursive => None,
            Op::Bool(value) => Some(Term::of_bool(value)),
            Op::Int(id) | Op::Bv(id, _) => Some(self.numeral(terms.numeral(id).clone())),
            Op::Real(top, bottom) => {
                Some(self.ratio(Form::constant(terms.numeral(top).clone()), terms.numeral(bottom).clone()))
            }
            Op::Str(id) => Some(self.word(terms.word(id).clone())),
            Op::SeqUnit | Op::SeqEmpty(_) => {
                let text = if let &[item] = args { self.unit(sort, item)? } else { self.empty(sort) };
                self.exemplars.entry(text).or_insert(exemplar);
                Some(text)
            }
            _ if is_on_bits(op) => self.bit_vector(op, args, [width(0), width(1)]),
            _ if sort == Sort::RegLan && op != Op::Ite => self.regular(op, args),
            _ => self.core(op, args).or_else(|| self.textual(op, sort, args)),
        };
        known.or_else(|| {
            let fun = if is_binder(op) { Fun::Forall(exemplar) } else { Fun::Input(op) };
            let args = self.fitted(terms, exemplar, args)?;
            let application = self.intern(fun, sort, &args);
            self.exemplars.entry(application).or_insert(exemplar);
            Some(application)
        })
    }

    fn core(&mut self, op: Op, args: &[Term]) -> Option<Term> {
        Some(match (op, args) {
            (Op::Not, &[p]) => !p,
            (Op::And, _) => self.and(args),
            (Op::Or, _) => self.or(args),
            (Op::Eq, &[a, b]) => self.eq(a, b),
            (Op::Ite, &[condition, then, otherwise]) => self.ite(condition, then, otherwise),
            (Op::Distinct, _) if args.len() <= WIDEST_DISTINCT => {
                let pairs =
                    (0..args.len()).flat_map(|later| (0..later).map(move |at| (args[at], args[later])));
                let differences = Vec::from_iter(pairs.map(|(a, b)| !self.eq(a, b)));
                self.and(&differences)
            }
            (Op::Add | Op::RealAdd, _) => self.add(args),
            (Op::Mul | Op::RealMul, &[first, ref rest @ ..]) => {
                rest.iter().fold(first, |all, &next| self.product(all, next))
            }
            (Op::Neg, &[x]) => self.sum(-&self.form(x)),
            (Op::Abs, &[x]) => {
                let (is_natural, negated) = (self.at_least(&self.form(x), 0), self.sum(-&self.form(x)));
                self.ite(is_natural, x, negated)
            }
            (Op::Div, &[a, b]) => self.quotient(a, b),
            (Op::Mod, &[a, b]) => self.remainder(a, b),
            (Op::Le | Op::RealLe, &[a, b]) => self.compare(a, b),
            (Op::Lt, &[a, b]) => !self.compare(b, a),
            (Op::ToReal, &[x]) => x,
            (Op::Floor, &[x]) => self.floor(x),
            (Op::Divide, &[a, b]) => {
                let (top, bottom) = self.fraction(b);
                let top = top.as_constant().filter(|top| !top.is_zero())?;
                let inverse = self.ratio(Form::constant(bottom), top.clone());
                self.product(a, inverse)
            }
            _ => return None,
        })
    }

    fn textual(&mut self, op: Op, sort: Sort, args: &[Term]) -> Option<Term> {
        Some(match (op, args) {
            (Op::Concat, []) => self.empty(sort),

            (Op::Concat, _) => self.concat(args),
            (Op::Len | Op::SeqLen, &[s]) => self.length_term(s),
            (Op::At, &[s, index]) => self.window(s, &self.form(index), &Form::constant(1)),
            (Op::Substr, &[s, start, count]) => self.window(s, &self.form(start), &self.form(count)),
            (Op::IndexOf, &[s, pattern, start]) => self.index_of(s, pattern, start),
            (Op::Contains, &[s, pattern]) => {
                let index = self.first_match(s, pattern);
                self.at_least(&index, 0)
            }
            (Op::PrefixOf | Op::SuffixOf, &[part, s]) => {
                let room = self.length(s) - self.length(part);
                let start = if op == Op::PrefixOf { Form::default() } else { room.clone() };
                let halves = [self.at_least(&room, 0), self.has_at(s, part, &start)];
                self.and(&halves)
            }
            (Op::Replace, &[s, pattern, with]) => {
                let index = self.first_match(s, pattern);
                let end = &index + self.length(pattern);
                let parts = [self.prefix(s, &index), with, self.suffix(s, &end)];
                let (is_found, changed) = (self.at_least(&index, 0), self.concat(&parts));
                self.ite(is_found, changed, s)
            }
            (Op::Update, &[s, index, with]) => {
                let index = self.form(index);
                let (room, end) = (self.length(s) - &index, &index + self.length(with));
                let parts = [self.prefix(s, &index), self.prefix(with, &room), self.suffix(s, &end)];
                let inside = self.inside(s, &index);
                let (is_inside, changed) = (self.and(&inside), self.concat(&parts));
                self.ite(is_inside, changed, s)
            }
            (Op::ReplaceAll, &[s, pattern, with]) => {
                let [s, pattern, with] =
                    [self.as_short_word(s)?, self.as_short_word(pattern)?, self.as_short_word(with)?];
                (s.len() * with.len() <= 64 * LONGEST_FOLDED).then_some(())?;
                let (result, work) =
                    (words::replace_all(s, pattern, with), s.len() * (1 + pattern.len() / 64));
                self.work += work as u64;
                self.word(result)
            }
            (Op::Reverse, &[s]) => self.word(Vec::from_iter(self.as_word(s)?.iter().rev().copied())),
            (Op::Repeat, &[s, count]) => {
                let count = self.as_numeral(count)?.clone().max(Int::ZERO);
                // By doubling, so that a large count makes few terms.
                (0..Some(count.bit_len()).filter(|&bits| bits <= 128)?)
                    .rev()
                    .fold(self.empty(sort), |half, bit| {
                        self.concat(&[half, half, s][..2 + usize::from(count.bit(bit))])
                    })
            }
            (Op::StrLt, &[a, b]) => self.less(a, b),
            (Op::StrLe, &[a, b]) => !self.less(b, a),
            (Op::ToCode | Op::IsDigit, &[s]) => {
                let (length, first, none) =
                    (self.length(s), self.read(s, &Form::default()), self.numeral(-1));
                let is_single = self.between(&length, 1, 1);
                let code = self.ite(is_single, first, none);
                if op == Op::ToCode {
                    code
                } else {
                    self.between(&self.form(code), u32::from('0'), u32::from('9'))
                }
            }
            (Op::FromCode, &[code]) => self.character(code),
            (Op::ToInt, &[s]) => self.value_of(s),
            (Op::FromInt, &[number]) => self.digits_of(number),
            (Op::InRe, &[s, language]) => self.member(s, language),
            _ => return None,
        })
    }

    fn regular(&mut self, op: Op, args: &[Term]) -> Option<Term> {
        let bound = |store: &Self, bound: Term| u64::try_from(store.as_numeral(bound)?.to_i64()?).ok();
        Some(match (op, args) {
            (Op::ReNone, _) => Term::NONE,
            (Op::ReAll, _) => Term::ALL,
            (Op::ReAllChar, _) => self.any(1, Some(1)),
            (Op::ToRe, &[s]) => self.text(s, 0)?,
            (Op::ReRange, &[low, high]) => match (&self.as_word(low)?[..], &self.as_word(high)?[..]) {
                (&[low], &[high]) => self.range(low, high),
                _ => Term::NONE,
            },
            (Op::ReConcat, _) => self.sequence(args),
            (Op::ReUnion, _) => self.union(args),
            (Op::ReInter, _) => self.inter(args),
            (Op::ReComp, &[language]) => self.complement(language),
            (Op::ReLoop, &[body, least]) => self.repeat(body, bound(self, least)?, None),
            (Op::ReLoop, &[body, least, most]) => {
                self.repeat(body, bound(self, least)?, Some(bound(self, most)?))
            }
            _ => return None,
        })
    }
}

fn is_binder(op: Op) -> bool {
    matches!(op, Op::Forall(_) | Op::Recursive)
}

fn operands(terms: &Terms, term: TermId) -> &[TermId] {
    if is_binder(terms.op(term)) { terms.free_variables(term) } else { terms.args(term) }
}

fn is_on_bits(op: Op) -> bool {
    use Op::*;
    matches!(op, BvNot | BvAnd | BvOr | BvXor | BvNeg | BvAdd | BvSub | BvMul | BvShl | BvLshr | BvAshr)
        || matches!(op, BvUdiv | BvUrem | BvSdiv | BvSrem | BvSmod | BvUlt | BvSlt | UbvToInt | SbvToInt)
        || matches!(op, BvConcat | BvExtract(..) | BvZeroExtend(_) | BvSignExtend(_) | IntToBv(_))
}
