//! The lines of a certificate that build terms. Each checks the sorts of its arguments, as the store does not.

use base::{Int, MAX_CHAR};
use term::Sort;

use crate::store::{Form, Fun, Images, Store, Term, is_number, is_text};

/// The widest bit-vector that a certificate may name.
const WIDEST: u32 = 1 << 24;

/// Whether the terms are as `kinds` says, of which the last stands for any number more if it has a `*`.
///
/// `b` is a formula, `i` an integer, `n` any number, `s` a string, `t` a text, `r` a language, `=` is like the first.
fn fits(store: &Store, kinds: &str, args: &[Term]) -> bool {
    let (kinds, is_open) =
        kinds.strip_suffix('*').map_or((kinds.as_bytes(), false), |kinds| (kinds.as_bytes(), true));
    let is_right = |(at, &arg): (usize, &Term)| match (kinds[at.min(kinds.len() - 1)], store.sort(arg)) {
        (b'b', Sort::Bool)
        | (b'i', Sort::Int | Sort::BitVec(_))
        | (b's', Sort::String)
        | (b'r', Sort::RegLan) => true,
        (b'n', sort) => is_number(sort),
        (b't', sort) => is_text(sort),
        (kind, _) => kind == b'=' && store.are_alike(arg, args[0]),
    };
    (args.len() == kinds.len() || (is_open && args.len() + 1 >= kinds.len()))
        && args.iter().enumerate().all(is_right)
}

/// A constant, and then each coefficient with its term.
fn form(store: &Store, args: &[Term]) -> Option<Form> {
    let (&constant, pairs) = args.split_first()?;
    let summand = |pair: &[Term]| {
        let unknown = *pair
            .get(1)
            .filter(|&&it| is_number(store.sort(it)) && !matches!(store.fun(it), Fun::Sum(..)))?;
        Some((unknown, store.as_numeral(pair[0])?.clone()))
    };
    Some(Form::new(pairs.chunks(2).map(summand).collect::<Option<_>>()?, store.as_numeral(constant)?.clone()))
}

/// The term that `name` builds from `args`, if they fit it.
pub fn build(store: &mut Store, images: &Images, name: &str, args: &[Term]) -> Option<Term> {
    let has = |kinds: &str| fits(store, kinds, args);
    let small = |numeral: Term| store.as_numeral(numeral)?.to_u32();
    let large = |numeral: Term| u64::try_from(store.as_numeral(numeral)?.to_i64()?).ok();
    Some(match (name, args) {
        ("and", _) if has("b*") => store.and(args),
        ("eq", &[a, b]) if has("==") => store.eq(a, b),
        ("ite", &[condition, a, b]) if fits(store, "b", &args[..1]) && store.are_alike(a, b) => {
            store.ite(condition, a, b)
        }

        ("sum", _) => store.sum(form(store, args)?),
        ("ratio", &[denominator, ref rest @ ..]) => {
            store.ratio(form(store, rest)?, store.as_numeral(denominator).cloned().filter(Int::is_positive)?)
        }
        ("le", _) => store.at_most_zero(form(store, args)?),
        ("named", &[sum]) if has("n") => store.named(sum),
        ("mul", &[a, b]) if has("nn") => store.product(a, b),
        ("div", &[a, b]) if has("ii") => store.quotient(a, b),
        ("mod", &[a, b]) if has("ii") => store.remainder(a, b),
        ("floor", &[x]) if has("n") => store.floor(x),
        ("bits", &[x, width]) if has("ii") => {
            store.bits(x, small(width).filter(|width| (1..=WIDEST).contains(width))?)
        }

        ("word", _) => {
            let codes = args.iter().map(|&code| small(code).filter(|&code| code <= MAX_CHAR));
            store.word(codes.collect::<Option<Vec<u32>>>()?)
        }
        ("empty", &[s]) if has("t") => store.empty(store.sort(s)),

        ("concat", _) if has("t=*") => store.concat(args),
        ("window", &[s, start, count]) if has("tii") => {
            store.window(s, &store.form(start), &store.form(count))
        }
        ("length", &[s]) if has("t") => store.length_term(s),
        ("read", &[s, index]) if has("ti") => store.read(s, &store.form(index)),
        ("indexof", &[s, pattern, start]) if has("t=i") => store.index_of(s, pattern, start),
        ("less", &[a, b]) if has("ss") => store.less(a, b),
        ("from_code", &[code]) if has("i") => store.character(code),
        ("to_int", &[s]) if has("s") => store.value_of(s),
        ("from_int", &[number]) if has("i") => store.digits_of(number),
        ("count", &[s, code]) if has("si") => {
            let count = store.count(s, small(code)?);
            store.sum(count)
        }
        ("member", &[s, language]) if has("sr") => store.member(s, language),

        ("range", &[low, high]) => store.range(small(low)?, small(high)?),
        ("text", &[s, skipped]) if has("si") => store.text(s, small(skipped)? as usize)?,
        ("then", _) if has("r*") => store.sequence(args),
        ("union", _) if has("r*") => store.union(args),
        ("inter", _) if has("r*") => store.inter(args),
        ("complement", &[language]) if has("r") => store.complement(language),
        ("loop", &[body, least]) if has("ri") => store.repeat(body, large(least)?, None),
        ("loop", &[body, least, most]) if has("rii") => store.repeat(body, large(least)?, Some(large(most)?)),
        ("reach", &[from, to]) => store.reach(from, to)?,
        ("preimage", &[language, pattern, with, held]) => {
            store.preimage(small(held)? as usize, [language, pattern, with])?
        }

        ("select", &[array, index]) => store.select(array, index)?,
        ("is", &[data, constructor]) => store.is(data, small(constructor)?)?,
        ("field", &[data, constructor, field]) => store.field(data, small(constructor)?, small(field)?)?,
        ("construct", &[data, constructor, ref fields @ ..]) => {
            store.construct(store.sort(data), small(constructor)?, fields)?
        }
        ("depth", &[data]) if matches!(store.sort(data), Sort::Datatype(_)) => store.depth(data),
        ("witness", &[of, number]) => {
            let (number, operand) = (small(number)?, store.args(of).first().map(|&arg| store.sort(arg)));
            let sort = match (store.fun(of), operand) {
                (&Fun::Forall(binder), _) => *images.variables(binder).get(number as usize)?,
                (Fun::Eq, Some(Sort::RegLan)) => Sort::String,
                (Fun::Eq, Some(Sort::Array(id))) => id.index(),
                _ => Sort::Int,
            };
            store.witness(of, number, sort)
        }
        _ => return None,
    })
}
