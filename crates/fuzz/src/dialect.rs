//! What each peer can read, and terms in the form that it needs.
//!
//! The printer spells an operator by the sort of its argument. So Z3, whose sets are arrays, is given terms of
//! other sorts, and cvc5, whose sets are finite, only the operators that keep them so.

use base::Map;
use term::{Op, Sort, SortId, SymbolId, TermId, Terms};

use crate::problem::{may_be_free, subterms};
use crate::sorts::{parts, reached, without_sets};

const MOST_COPIES: i64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Z3,
    Cvc5,
}

impl Dialect {
    /// Terms with the meaning of `roots`, unless the peer lacks something in them.
    pub fn respell(self, terms: &mut Terms, roots: &[TermId]) -> Option<Vec<TermId>> {
        let all = subterms(terms, roots);
        let sorts = reached(all.iter().map(|&term| terms.sort(term)));
        if sorts.into_iter().any(|sort| self.lacks_sort(sort))
            || all.iter().any(|&term| self.lacks(terms, term))
        {
            return None;
        }
        let (mut images, mut symbols) = (Map::<TermId, TermId>::default(), Map::default());
        for term in all {
            let (op, args) =
                (terms.op(term), terms.args(term).iter().map(|arg| images[arg]).collect::<Vec<_>>());
            let image = match self {
                _ if op == Op::Repeat => copies(terms, args[0], args[1])?,
                Self::Z3 => over_arrays(terms, op, &args, &mut symbols),
                Self::Cvc5 if op == Op::ReLoop && args.len() == 2 => power_and_star(terms, args[0], args[1]),
                Self::Cvc5 => over_finite_sets(terms, op, &args),
            };
            images.insert(term, image);
        }
        Some(roots.iter().map(|root| images[root]).collect())
    }

    /// cvc5 has no recursion through a sequence or an array. Z3 has, if another constructor ends it.
    fn lacks_sort(self, sort: Sort) -> bool {
        let Sort::Datatype(id) = sort else { return false };
        let collections =
            parts(sort).into_iter().filter(|part| matches!(part, Sort::Array(_) | Sort::Seq(_)));
        reached(collections).contains(&sort) && (self == Self::Cvc5 || id.constructors().len() == 1)
    }

    fn lacks(self, terms: &Terms, term: TermId) -> bool {
        match (self, terms.op(term)) {
            // No equation pins what is free under a quantifier, or the size of a declared sort.
            (_, Op::Variable(_)) => matches!(terms.sort(term), Sort::Free(_)),
            _ if !terms.is_closed(term) && may_be_free(terms, term) => true,
            (_, Op::Js(..) | Op::ReEcma(_) | Op::Recode(_) | Op::Join | Op::Recursive)
            | (Self::Z3, Op::Update | Op::Reverse | Op::ToLower | Op::ToUpper | Op::IndexOfRe)
            | (Self::Cvc5, Op::LastIndexOf | Op::Recast(_)) => true,
            (Self::Cvc5, Op::Union | Op::Inter | Op::Minus) => {
                !terms.sort(term).id().is_some_and(SortId::is_set)
            }
            (Self::Cvc5, Op::ConstArray(id)) if id.is_set() => terms.args(term) != [TermId::FALSE],
            (Self::Cvc5, Op::ConstArray(_)) => !is_value(terms, term),
            _ => false,
        }
    }
}

/// Whether cvc5 reads the term as a value, which the element of a constant array has to be.
fn is_value(terms: &Terms, term: TermId) -> bool {
    let op = terms.op(term);
    (op.is_literal() || matches!(op, Op::Construct(..) | Op::ConstArray(_) | Op::SeqEmpty(_)))
        && !terms.as_int(term).is_some_and(|number| number.is_negative())
        && terms.args(term).iter().all(|&arg| is_value(terms, arg))
}

fn over_arrays(terms: &mut Terms, op: Op, args: &[TermId], symbols: &mut Map<SymbolId, SymbolId>) -> TermId {
    let image = |id: SortId| without_sets(id.sort()).id().unwrap_or(id);
    let op = match op {
        Op::Recast(_) => return args[0],
        Op::ConstArray(id) => Op::ConstArray(image(id)),
        Op::SeqEmpty(id) => Op::SeqEmpty(image(id)),
        Op::Construct(id, constructor) => Op::Construct(image(id), constructor),
        Op::Symbol(symbol) => Op::Symbol(*symbols.entry(symbol).or_insert_with(|| {
            let term::Symbol { name, params, sort } = terms.symbol(symbol).clone();
            let params: Vec<Sort> = params.into_iter().map(without_sets).collect();
            terms.declare(&name, &params, without_sets(sort))
        })),
        _ => op,
    };
    terms.app(op, args)
}

/// A repetition as a concatenation, since neither peer has the operator.
fn copies(terms: &mut Terms, piece: TermId, count: TermId) -> Option<TermId> {
    let count = terms.as_int(count)?.to_i64().filter(|count| (0..=MOST_COPIES).contains(count))?;
    Some(match (count, terms.sort(piece)) {
        (0, Sort::Seq(id)) => terms.app(Op::SeqEmpty(id), &[]),
        (1, _) => piece,
        _ => terms.app(Op::Concat, &vec![piece; count as usize]),
    })
}

/// A loop without an upper bound, which cvc5 has no operator for.
fn power_and_star(terms: &mut Terms, body: TermId, least: TermId) -> TermId {
    let star = terms.app(Op::ReLoop, &[body, TermId::ZERO]);
    let power = terms.app(Op::ReLoop, &[body, least, least]);
    if least == TermId::ZERO { star } else { terms.app(Op::ReConcat, &[power, star]) }
}

/// A store into a set is an insertion or a removal, as its element says.
fn over_finite_sets(terms: &mut Terms, op: Op, args: &[TermId]) -> TermId {
    let (Op::Store, &[set, member, is_member]) = (op, args) else { return terms.app(op, args) };
    let Some(id) = terms.sort(set).id().filter(|id| id.is_set() && is_member != TermId::TRUE) else {
        return terms.app(op, args);
    };
    let empty = terms.app(Op::ConstArray(id), &[TermId::FALSE]);
    let [with, singleton] = [set, empty].map(|set| terms.app(Op::Store, &[set, member, TermId::TRUE]));
    let without = terms.app(Op::Minus, &[set, singleton]);
    terms.app(Op::Ite, &[is_member, with, without])
}
