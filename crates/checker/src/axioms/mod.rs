//! The axioms. Each takes some terms as its evidence, and gives clauses that are true in every model.
//!
//! A witness is chosen to make the clauses about its term true. Each is spoken of by one axiom alone.

mod containers;
mod conversions;
mod languages;
mod logic;
mod numbers;
mod texts;

use term::{Op, Sort};

use crate::store::{Fun, Images, Store, Term, is_text};

/// Sorted formulas, of which one is true.
pub type Clause = Box<[Term]>;
type Clauses = Option<Vec<Vec<Term>>>;

/// The clause of these literals, or `None` if it is plainly true.
pub fn clause(literals: impl IntoIterator<Item = Term>) -> Option<Clause> {
    let mut literals = Vec::from_iter(literals.into_iter().filter(|&literal| literal != Term::FALSE));
    literals.sort_unstable();
    literals.dedup();
    let is_true =
        literals.first() == Some(&Term::TRUE) || literals.windows(2).any(|pair| pair[0] == !pair[1]);
    (!is_true).then(|| literals.into())
}

macro_rules! axioms {
    ($($(#[$doc:meta])* $axiom:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Axiom {
            $($(#[$doc])* $axiom,)*
        }

        impl Axiom {
            pub const ALL: &[Self] = &[$(Self::$axiom,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$axiom => $name,)*
                }
            }
        }
    };
}

axioms! {
    /// `t x…`: a term equals itself with equal strings for its arguments.
    Rebuild "rebuild"
    /// `t`: what its operator and its sort say about `t`.
    Define "define"
    /// `t x…`: what `t` says at one position, index or string, or at some values of its variables.
    At "at"
    /// `t`: where the equation or the quantified formula `t` is false, a witness shows it.
    Differ "differ"
    /// `t u`: one operator gives equal results on equal arguments.
    Congruence "congruence"
    /// `t…`: if each equals the next, the first equals the last.
    Chain "chain"
    /// `s i j (link n)…`: the item of `s` at `i` is the one that the links lead to, if that is at `j`.
    Path "path"
    /// `s i`: a text is its first `i` items and the rest.
    Cut "cut"
    /// `a b i j`: where equal texts are cut at one length, both halves are equal. The cuts are after so many leaves.
    Cancel "cancel"
    /// `a b c`: equal strings hold the character `c` equally often.
    Count "count"

    /// `t`: a search for a literal, or a conversion, succeeds on a regular language.
    Regular "regular"
    /// `s n r…`: the intersection has `n` partial derivatives, and none of them has the empty word.
    Empty "empty"
    /// `s r…`: a string in each language is in their intersection.
    Meet "meet"
    /// `s r…`: a concatenation is in the concatenation of its parts' languages.
    Join "join"
    /// `s t r`: equal strings are in the same languages.
    Move "move"
    /// `s k r`: the first `k` parts of `s` lead from `r` to a derivative that holds the others.
    Split "split"
    /// `s least most period`: a string with such a length is in the language of those lengths.
    Size "size"
    /// `s i low high`: a string with such a character there is in the language of those strings.
    Letter "letter"
    /// `t r`: the result of replacing all matches is in a language exactly if its subject is in the preimage.
    Preimage "preimage"
    /// `a b end`: where one side starts with `x` and the other with a literal and `x`, that literal repeats in `x`.
    Period "period"
    /// `t old new`: a language may stand for an equal one, in a membership or an equation.
    Substitute "substitute"
    /// `t`: a value of a datatype has a constructor, and consists of its fields.
    Cases "cases"
    /// `t`: a constructed value is deeper than its fields.
    Deeper "deeper"
}

/// The clauses of an axiom, or `None` if the evidence does not fit it or the store's limit on work is reached.
pub fn instance(
    store: &mut Store,
    images: &mut Images,
    axiom: Axiom,
    evidence: &[Term],
) -> Option<Vec<Clause>> {
    let (&first, rest) = evidence.split_first()?;
    let is_string = store.sort(first) == Sort::String;
    let clauses = match (axiom, rest) {
        (Axiom::Define, []) => define(store, first.atom()),
        (Axiom::At, _) => at(store, images, first.atom(), rest),
        (Axiom::Differ, []) => differ(store, images, first.atom()),
        (Axiom::Congruence, &[other]) => logic::congruence(store, first.atom(), other.atom()),
        (Axiom::Rebuild, _) => logic::rebuild(store, images, first.atom(), rest),
        (Axiom::Chain, _) => logic::chain(store, evidence),
        (Axiom::Path, &[from, to, ref links @ ..]) if is_text(store.sort(first)) => {
            texts::path(store, first, from, to, links)
        }
        (Axiom::Cut, &[index]) if is_text(store.sort(first)) => texts::cut(store, first, index),
        (Axiom::Cancel, &[other, i, j]) if is_text(store.sort(first)) => {
            texts::cancel(store, [first, other], [i, j])
        }
        (Axiom::Count, &[other, code]) if is_string => texts::count(store, first, other, code),

        (Axiom::Regular, []) => languages::regular(store, first),
        (Axiom::Empty, &[size, ref all @ ..]) if is_string => languages::empty(store, first, size, all),
        (Axiom::Meet, _) if is_string => languages::meet(store, first, rest),
        (Axiom::Join, _) if is_string => languages::join(store, first, rest),
        (Axiom::Move, &[other, language]) if is_string => languages::transfer(store, first, other, language),
        (Axiom::Split, &[count, language]) if is_string => languages::split(store, first, count, language),
        (Axiom::Size, &[least, most, period]) if is_string => {
            languages::size(store, first, [least, most, period])
        }
        (Axiom::Letter, &[index, low, high]) if is_string => {
            languages::letter(store, first, index, [low, high])
        }
        (Axiom::Preimage, &[language]) if is_string => languages::preimage(store, first, language),
        (Axiom::Period, &[other, end]) if is_string => languages::period(store, first, other, end),
        (Axiom::Substitute, &[old, new]) => languages::substitute(store, first.atom(), old, new),
        (Axiom::Cases, []) => containers::cases(store, first),
        (Axiom::Deeper, []) => containers::deeper(store, first),
        _ => None,
    };
    Some(clauses?.into_iter().filter_map(clause).collect())
}

fn define(store: &mut Store, term: Term) -> Clauses {
    let node = store.node(term);
    let own = match node.fun {
        Fun::And | Fun::Ite => logic::define(store, term),
        Fun::Eq if store.sort(node.args[0]) == Sort::Bool => logic::define(store, term),
        Fun::Named | Fun::Product | Fun::Quotient | Fun::Remainder | Fun::Floor | Fun::Bits => {
            numbers::define(store, term)
        }
        Fun::ToInt | Fun::FromInt | Fun::FromCode => conversions::define(store, term),
        Fun::Input(Op::Construct(..)) => containers::define(store, term),
        _ => texts::define(store, term),
    };
    Some([own.unwrap_or_default(), numbers::width(store, term)].concat())
}

fn at(store: &mut Store, images: &mut Images, term: Term, places: &[Term]) -> Clauses {
    let node = store.node(term);
    let operand = node.args.first().map(|&arg| store.sort(arg));
    match (&node.fun, places) {
        (Fun::Forall(_), _) => Some(vec![vec![!term, images.instance(store, term, places)?]]),
        (Fun::Product, &[factor, value]) => numbers::product_at(store, term, factor, value),
        (Fun::Eq, &[s]) if operand == Some(Sort::RegLan) => languages::equation_at(store, term, s),
        (Fun::ToInt | Fun::FromInt, &[index]) => conversions::at(store, term, index),
        (Fun::IndexOf | Fun::Input(Op::LastIndexOf | Op::Reverse | Op::ToLower | Op::ToUpper), &[index]) => {
            texts::at(store, term, index)
        }
        (Fun::Input(Op::ReplaceAll), []) => texts::unfold(store, images, term),
        (_, &[index]) => containers::at(store, term, index),
        _ => None,
    }
}

fn differ(store: &mut Store, images: &mut Images, term: Term) -> Clauses {
    let node = store.node(term);
    let sides = match (&node.fun, &node.args[..]) {
        (&Fun::Forall(binder), _) => {
            let sorts = (0..).zip(images.variables(binder));
            let values = Vec::from_iter(sorts.map(|(number, sort)| store.witness(term, number, sort)));
            return Some(vec![vec![term, !images.instance(store, term, &values)?]]);
        }
        (Fun::Eq, &[a, b]) => match store.sort(a) {
            Sort::String | Sort::Seq(_) => return Some(texts::differ(store, term, a, b)),
            Sort::RegLan => {
                let s = store.witness(term, 0, Sort::String);
                [store.member(s, a), store.member(s, b)]
            }
            Sort::Array(id) => {
                let index = store.witness(term, 0, id.index());
                [store.select(a, index)?, store.select(b, index)?]
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(vec![vec![term, !store.eq(sides[0], sides[1])]])
}

/// The clause which says that the premises imply the conclusion.
fn implies(premises: &[Term], conclusion: Term) -> Vec<Term> {
    Vec::from_iter(premises.iter().map(|&premise| !premise).chain([conclusion]))
}
