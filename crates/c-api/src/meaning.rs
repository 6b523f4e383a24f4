//! The sort of a new term, and the term of the shared layer that it stands for.
//!
//! A character means the string of length one. An unknown character is an integer, taken modulo the alphabet.
//! Where an argument has no meaning, the sorts are checked on an unknown in its place.

use base::{Int, MAX_CHAR, MOST_BITS, Ratio};
use ropewalk::{Integer, Operator, Quantifier, Sort, SortShape, Term, Value};

use crate::ast::{Ast, Binder, Binding, Gap, Head, Meaning};
use crate::context::Context;
use crate::error::{Code, Result, expected};
use crate::float;
use crate::numbers::{number, outer, outer_ratio};
use crate::op::{Declared, Op, field};
use crate::sort::{self, CHARACTER, FLOATING_POINT};

/// A product of more factors than this is not written out.
const LARGEST_EXPONENT: usize = 1 << 10;

fn apply(name: &str, args: &[Term]) -> Result<Term> {
    Ok(Term::apply(name, &[], args)?)
}

fn integer(number: impl Into<Integer>) -> Result<Term> {
    Ok(Term::literal(Value::Int(number.into()))?)
}

fn stored(sort: Sort) -> Sort {
    if sort == *CHARACTER { Sort::Int } else { sort }
}

fn loaded(term: Term, sort: Sort) -> Result<Term> {
    if sort == *CHARACTER {
        apply("str.from_code", &[apply("mod", &[term, integer(MAX_CHAR + 1)?])?])
    } else {
        Ok(term)
    }
}

fn stand_in(sort: Sort) -> Result<Term> {
    if sort == Sort::Regex { apply("re.none", &[]) } else { Ok(Term::var("", sort)?) }
}

pub fn of(c: &Context, head: &Head, args: &[Ast]) -> Result<(Sort, Meaning)> {
    match head {
        &Head::Variable(index, sort) => match variable_gap(c, sort) {
            Some(gap) => Ok((sort, Err(gap))),
            None => Ok((sort, Ok(loaded(Term::variable(index, stored(sort))?, sort)?))),
        },
        Head::Binder(binder) => bound(c, binder, args),
        Head::App(Op::Float(float)) => Ok((float.sort, Err(FLOATING_POINT))),
        Head::App(Op::Named("pattern", _)) => Ok((Sort::Bool, Err("a pattern is no formula"))),
        Head::App(Op::Named(name, indices)) if float::is_operator(name) => Ok((
            float::result(name, indices, &Vec::from_iter(args.iter().map(|arg| arg.sort)))?,
            Err(FLOATING_POINT),
        )),
        Head::App(Op::Function(declared)) => called(c, declared, args),
        Head::App(op) => applied(c, op, args),
        Head::Sort(_) | Head::Decl(_) => Err(expected("a term")),
    }
}

fn variable_gap(c: &Context, sort: Sort) -> Option<Gap> {
    c.sort_gap(sort)
        .or((sort == Sort::Regex).then_some("variables for regular expressions are not supported"))
}

fn meanings(args: &[Ast]) -> std::result::Result<Vec<Term>, Gap> {
    args.iter().map(|arg| arg.meaning.clone()).collect()
}

fn called(c: &Context, declared: &Declared, args: &[Ast]) -> Result<(Sort, Meaning)> {
    let Declared { symbol, domain, range, function } = declared;
    if !args.iter().map(|arg| arg.sort).eq(domain.iter().copied()) {
        let list = |sorts: Vec<Sort>| {
            Vec::from_iter(sorts.into_iter().map(|sort| sort::display(sort).to_string())).join(" ")
        };
        let (wanted, found) = (list(domain.clone()), list(args.iter().map(|arg| arg.sort).collect()));
        return Err(Code::Sort.says(format!("'{}' takes ({wanted}), not ({found})", symbol.text())));
    }
    let meaning = match (function, meanings(args)) {
        (_, Err(gap)) => Err(gap),
        (Some(function), Ok(terms)) => Ok(loaded(function.call(&terms)?, *range)?),
        (None, _) => Err(c.sort_gap(*range).unwrap_or(
            "unknowns over regular expressions, and functions over characters, are not supported",
        )),
    };
    Ok((*range, meaning))
}

fn bound(c: &Context, binder: &Binder, args: &[Ast]) -> Result<(Sort, Meaning)> {
    let (body, sorts) = (&args[0], Vec::from_iter(binder.variables.iter().map(|variable| variable.1)));
    if binder.binding == Binding::Lambda {
        return Ok((sort::array(&sorts, body.sort)?, Err("a lambda is supported only where it is applied")));
    } else if body.sort != Sort::Bool {
        return Err(Code::Sort.says("the body of a quantifier must be a formula"));
    }
    let mut children = match (&body.meaning, sorts.iter().find_map(|&sort| variable_gap(c, sort))) {
        (&Err(gap), _) | (_, Some(gap)) => return Ok((Sort::Bool, Err(gap))),
        (Ok(body), None) => vec![body.clone()],
    };
    // A pattern only guides the search, so one without a meaning is left out.
    let patterns =
        Vec::from_iter(args[1..=binder.patterns].iter().flat_map(|pattern| meanings(&pattern.args)));
    let quantifier = Quantifier {
        universal: binder.binding == Binding::Forall,
        variables: binder.variables.iter().map(|(name, sort)| (name.text().into(), stored(*sort))).collect(),
        patterns: patterns.iter().map(Vec::len).collect(),
    };
    children.extend(patterns.into_iter().flatten());
    Ok((Sort::Bool, Ok(Operator::Quantifier(quantifier).apply(&children)?)))
}

fn applied(c: &Context, op: &Op, args: &[Ast]) -> Result<(Sort, Meaning)> {
    let name = if let Op::Named(name, _) = op { *name } else { "" };
    let own_gap = match op {
        Op::Typed(_, sort) => c.sort_gap(*sort),
        Op::Construct(constructor) => c.sort_gap(constructor.sort()),
        _ => None,
    };
    let gap = own_gap.or_else(|| args.iter().find_map(|arg| arg.meaning.as_ref().err().copied()));
    let reads_characters = name == "seq.unit" || name.starts_with("char.");
    let operand = |arg: &Ast| match &arg.meaning {
        Ok(term) if gap.is_none() || arg.sort != *CHARACTER => Ok(term.clone()),
        _ if reads_characters && arg.sort == *CHARACTER => stand_in(Sort::Str),
        _ => stand_in(arg.sort),
    };
    let terms = args.iter().map(operand).collect::<Result<Vec<_>>>()?;
    let term = match (name, args) {
        ("^", [base, _]) => match power(&terms[0], &terms[1])? {
            Some(term) => term,
            None => {
                return Ok((
                    base.sort,
                    Err(gap.unwrap_or("only small powers with a natural numeral are supported")),
                ));
            }
        },
        ("seq.power", [base, count])
            if count.sort == Sort::Int
                && terms[1].as_value().and_then(number).is_none_or(|count| count < Ratio::ZERO) =>
        {
            apply("seq.len", &terms[..1])?;
            return Ok((base.sort, Err("only a natural numeral is supported as the count of a repetition")));
        }
        ("seq.unit", [item]) if item.sort == *CHARACTER => terms[0].clone(),
        _ => spelled(op, &terms)?,
    };
    let is_character = match (name, args) {
        ("Char" | "char.from_bv", _) => true,
        ("seq.nth", [string, _]) => string.sort == Sort::Str,
        ("ite", [_, branches @ ..]) => branches.iter().all(|branch| branch.sort == *CHARACTER),
        _ => false,
    };
    let sort = if is_character { *CHARACTER } else { term.sort() };
    if let ("select", [array, indices @ ..]) = (name, args)
        && array.binder().is_some()
    {
        return Ok((sort, c.applied_lambda(array, indices)?.meaning.clone()));
    }
    Ok((sort, gap.map_or(Ok(term), Err)))
}

/// `None` where the solver has no such power.
fn power(base: &Term, exponent: &Term) -> Result<Option<Term>> {
    apply("<", &[base.clone(), exponent.clone()])?;
    let whole = exponent.as_value().and_then(number).filter(|exponent| *exponent.denominator() == 1);
    let Some(exponent) = whole.map(|exponent| exponent.floor()) else { return Ok(None) };
    let Some(count) = exponent.abs().to_usize() else { return Ok(None) };
    let (is_real, literal) = (base.sort() == Sort::Real, base.as_value().and_then(number));
    Ok(match literal {
        _ if exponent.is_negative() && !is_real => None,
        _ if count == 0 && !is_real => Some(integer(1)?),
        Some(base) if !base.is_zero() && base.bit_len().saturating_mul(count) <= MOST_BITS => {
            let [above, below] = [base.numerator(), base.denominator()].map(|part: &Int| part.pow(count));
            let result =
                if exponent.is_negative() { Ratio::new(below, above) } else { Ratio::new(above, below) };
            Some(Term::literal(if is_real {
                Value::Real(outer_ratio(&result))
            } else {
                Value::Int(outer(&result.floor()))
            })?)
        }
        _ if exponent.is_positive() && count <= LARGEST_EXPONENT => {
            Some(apply("*", &vec![base.clone(); count])?)
        }
        _ => None,
    })
}

/// The operator in the words of the shared layer.
fn spelled(op: &Op, terms: &[Term]) -> Result<Term> {
    Ok(match (op, terms) {
        (Op::Literal(term), []) => term.clone(),
        (Op::Named(name @ ("select" | "store"), _), [array, rest @ ..])
            if let Some(SortShape::Array(index, _)) = array.sort().shape()
                && let (Some(parts), Some(tuple)) = (sort::indices(index), index.constructors().next())
                && let Some((indices, element)) = rest.split_at_checked(parts.len())
                && rest[0].sort() != index =>
        {
            apply(name, &[&[array.clone(), tuple.call(indices)?], element].concat())?
        }
        (Op::Named("bit2bool", index), _) => {
            let bit = Term::apply("extract", &[&index[..], index].concat(), terms)?;
            apply("=", &[bit, Term::literal(Value::BitVec(1.into(), 1))?])?
        }
        (Op::Named("str.from_ubv", _), _) => apply("str.from_int", &[apply("ubv_to_int", terms)?])?,
        (Op::Named("str.from_sbv", _), _) => {
            let number = [apply("sbv_to_int", terms)?];
            let digits = apply("str.from_int", &[apply("abs", &number)?])?;
            let signed =
                apply("str.++", &[Term::apply("char", &[u32::from('-').into()], &[])?, digits.clone()])?;
            apply("ite", &[apply("<", &[number[0].clone(), integer(0)?])?, signed, digits])?
        }
        (Op::Named(name, indices), _) => Term::apply(name, indices, terms)?,
        (&Op::Typed(name, sort), _) => Operator::Qualified(name, sort).apply(terms)?,
        (Op::Construct(constructor), _) => constructor.call(terms)?,
        (Op::Test(constructor), [data]) => constructor.test(data)?,
        (&Op::Select(constructor, at), [data]) => constructor.select(field(constructor, at).0, data)?,
        (&Op::Update(constructor, at), [data, new]) => {
            let each = |(place, (name, _))| {
                if place == at { Ok(new.clone()) } else { constructor.select(name, data) }
            };
            let fields =
                constructor.fields().enumerate().map(each).collect::<std::result::Result<Vec<_>, _>>()?;
            apply("ite", &[constructor.test(data)?, constructor.call(&fields)?, data.clone()])?
        }
        _ => return Err(Code::Sort.says(format!("the declaration cannot take {} arguments", terms.len()))),
    })
}
