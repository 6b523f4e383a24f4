//! The rules for arithmetic, which collect like terms.

use base::{Int, MOST_BITS, Map, Ratio};
use ropewalk::Sort;

use super::logic::negation;
use super::merged;
use crate::ast::Ast;
use crate::context::Context;
use crate::error::Result;

/// A constant, and multiples of terms in order of first use.
struct Sum {
    constant: Ratio,
    multiples: Vec<(Ast, Ratio)>,
    places: Map<u32, usize>,
}

fn one() -> Ratio {
    Int::ONE.into()
}

impl Sum {
    /// The first of `args`, and the others with the sign `rest`.
    fn of(c: &Context, args: &[Ast], rest: &Ratio) -> Result<Self> {
        let mut sum = Self { constant: Ratio::ZERO, multiples: Vec::new(), places: Map::default() };
        sum.add(c, &args[..1], &one())?;
        sum.add(c, &args[1..], rest).map(|()| sum)
    }

    fn add(&mut self, c: &Context, args: &[Ast], factor: &Ratio) -> Result<()> {
        for summand in merged("+", args) {
            if let Some(number) = summand.number() {
                self.constant = &self.constant + &(&number * factor);
                continue;
            }
            let (own, term) = match &summand.args[..] {
                [first, rest @ ..]
                    if summand.name() == "*"
                        && !rest.is_empty()
                        && let Some(own) = first.number() =>
                {
                    (&own * factor, joined(c, "*", rest)?)
                }
                _ => (factor.clone(), summand.clone()),
            };
            let place = *self.places.entry(term.id).or_insert(self.multiples.len());
            match self.multiples.get_mut(place) {
                Some(multiple) => multiple.1 = &multiple.1 + &own,
                None => self.multiples.push((term, own)),
            }
        }
        Ok(())
    }

    fn is_constant(&self) -> bool {
        self.multiples.iter().all(|multiple| multiple.1.is_zero())
    }

    fn term(&self, c: &Context, sort: Sort) -> Result<Ast> {
        let mut summands = Vec::new();
        if !self.constant.is_zero() || self.is_constant() {
            summands.push(c.numeral(&self.constant, sort)?);
        }
        for (term, factor) in self.multiples.iter().filter(|multiple| !multiple.1.is_zero()) {
            let mut factors = vec![c.numeral(factor, sort)?];
            factors.extend(merged("*", std::slice::from_ref(term)).cloned());
            summands.push(if *factor == one() { term.clone() } else { c.named("*", &factors)? });
        }
        joined(c, "+", &summands)
    }
}

fn joined(c: &Context, name: &'static str, args: &[Ast]) -> Result<Ast> {
    if let [only] = args { Ok(only.clone()) } else { c.named(name, args) }
}

fn scaled(c: &Context, term: &Ast, factor: &Ratio) -> Result<Ast> {
    Sum::of(c, &[c.small(0, term.sort)?, term.clone()], factor)?.term(c, term.sort)
}

pub fn total(c: &Context, args: &[Ast]) -> Result<Ast> {
    Sum::of(c, args, &one())?.term(c, args[0].sort)
}

pub fn rule(c: &Context, name: &'static str, args: &[Ast]) -> Result<Option<Ast>> {
    let compared = |name, a, b| comparison(c, name, a, b)?.map_or_else(|| c.binary(name, a, b), Ok);
    Ok(Some(match (name, args) {
        ("+", [_, ..]) => total(c, args)?,
        ("-", [only]) => scaled(c, only, &-&one())?,
        ("-", [first, ..]) => Sum::of(c, args, &-&one())?.term(c, first.sort)?,
        ("*", [first, ..]) => {
            let numbers = Vec::from_iter(merged("*", args).filter_map(Ast::number));
            if numbers.iter().map(Ratio::bit_len).sum::<usize>() > MOST_BITS {
                return Ok(None);
            }
            let factor = numbers.iter().fold(one(), |product, number| &product * number);
            match &Vec::from_iter(merged("*", args).filter(|arg| arg.literal().is_none()).cloned())[..] {
                [] => c.numeral(&factor, first.sort)?,
                rest => scaled(c, &joined(c, "*", rest)?, &factor)?,
            }
        }
        ("/", [term, divisor]) if let Some(factor) = divisor.number().and_then(|number| number.inverse()) => {
            scaled(c, term, &factor)?
        }
        ("^" | "div", [term, number]) if number.number() == Some(one()) => term.clone(),
        ("^", [term, number]) if term.sort == Sort::Int && number.number() == Some(Ratio::ZERO) => {
            c.integer(1)
        }
        ("to_int", [real]) if real.name() == "to_real" && real.args[0].sort == Sort::Int => {
            real.args[0].clone()
        }
        ("<=" | ">=", [a, b]) => return comparison(c, name, a, b),
        (">", [a, b]) => negation(c, &compared("<=", a, b)?)?,
        ("<", [a, b]) => negation(c, &compared("<=", b, a)?)?,
        _ => return Ok(None),
    }))
}

/// Decides `=`, `<=` or `>=` if the sides differ by a constant. Against a numeral, it moves constants right.
pub fn comparison(c: &Context, name: &'static str, a: &Ast, b: &Ast) -> Result<Option<Ast>> {
    if !matches!(a.sort, Sort::Int | Sort::Real) {
        return Ok(None);
    }
    let (name, a, b) = match (name, a.literal()) {
        ("<=", Some(_)) => (">=", b, a),
        (">=", Some(_)) => ("<=", b, a),
        (_, Some(_)) => (name, b, a),
        _ => (name, a, b),
    };
    let mut difference = Sum::of(c, &[a.clone(), b.clone()], &-&one())?;
    let bound = -&std::mem::replace(&mut difference.constant, Ratio::ZERO);
    if difference.is_constant() {
        return Ok(Some(c.truth(match name {
            "<=" => Ratio::ZERO <= bound,
            ">=" => Ratio::ZERO >= bound,
            _ => bound.is_zero(),
        })));
    }
    b.literal().map(|_| c.binary(name, &difference.term(c, a.sort)?, &c.numeral(&bound, a.sort)?)).transpose()
}
