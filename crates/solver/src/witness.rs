//! The unknowns that the solver introduces.
//!
//! Each is a function of its arguments, so equal ones are shared, and every lemma is true once they take
//! the values that their roles describe. The search never uses those values; the audit does.

use base::{Budget, Int, Rope, Stop};
use eval::{Error, Operand};
use lang::Regex;
use term::{Op, Sort, TermId, Value};

use crate::rewrite::{Range, Rewriter};

macro_rules! roles {
    ($($(#[$meta:meta])* $role:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Role { $($(#[$meta])* $role,)* }

        impl Role {
            const ALL: &[Self] = &[$(Self::$role,)*];
        }
    };
}

roles! {
    /// `(s, p)`: where `p` first occurs in `s`, or 0.
    FirstMatch,
    /// `(s, t)`: the length of the longest common prefix.
    Mismatch,
    /// `(s, a, b)`: the last cut of `s` into a word of `a` and a word of `b`, or 0.
    Cut,
    /// `(a, b)`: a word that is in just one of two languages, or the empty word.
    Difference,

    // Overlaps.
    /// `()`: a natural number in a hint. No lemma mentions one.
    Parameter,

    // Conversions.
    /// `(n)`: `10^n`, for a sum of lengths.
    PowerOfTen,

    // Bit-vectors.
    /// `(a)`: the bit of `a` that the number names, as 0 or 1.
    Bit,

    // Transducers.
    /// `(k, lengths..)`: how often the numbered relation takes its period `k` to reach these lengths, or 0.
    Pumps,
    /// `(s, r)`: the length of the shortest prefix of `s` in `r`, or 0.
    MatchLength,

    // JavaScript.
    /// `(s)`: where a match or a capture begins or ends. The number says which.
    MatchBoundary,
}

impl Role {
    /// The role and the number of a witness.
    pub fn of(op: Op) -> Option<(Self, u32)> {
        if let Op::Witness(role, number) = op { Some((Self::ALL[role as usize], number)) } else { None }
    }

    /// The values of an integer witness.
    pub fn range(self) -> Range {
        match self {
            Self::PowerOfTen => Range::new(1, None),
            Self::Bit => Range::new(0, Some(Int::ONE)),
            _ => Range::new(0, None),
        }
    }
}

impl Rewriter {
    pub fn witness(&mut self, role: Role, number: u32, args: &[TermId], sort: Sort) -> TermId {
        self.terms.app_of_sort(Op::Witness(role as u16, number), args, sort)
    }
}

/// The value that the role of a witness describes.
pub fn intended(
    rw: &mut Rewriter,
    witness: TermId,
    args: &[Operand],
    budget: &Budget,
) -> Result<Operand, Error> {
    use Operand::{Language, Value as Is};
    let value = match (Role::of(rw.terms.op(witness)), args) {
        (Some((Role::FirstMatch, _)), [Is(Value::Str(s)), Is(Value::Str(pattern))]) => {
            Value::Int(s.find(pattern, &Int::ZERO, budget)?.unwrap_or_default())
        }
        (Some((Role::Mismatch, _)), [Is(Value::Str(a)), Is(Value::Str(b))]) => {
            Value::Int(a.mismatch(b, budget)?.unwrap_or(a.len().min(b.len())))
        }
        (Some((Role::PowerOfTen, _)), [Is(Value::Int(n))])
            if let Some(power) = crate::convert::intended_power(n) =>
        {
            Value::Int(power)
        }
        (Some((Role::Cut, _)), [Is(Value::Str(s)), Language(front), Language(back)]) => {
            Value::Int(last_cut(rw, s, *front, *back, budget)?.unwrap_or_default())
        }
        (Some((Role::Difference, _)), [Language(a), Language(b)]) => {
            Value::Str(difference(rw, *a, *b, budget)?.unwrap_or_default())
        }
        (Some((Role::MatchBoundary, number)), [Is(Value::Str(s))]) => {
            Value::Int(rw.match_boundary(number, s, budget)?)
        }
        (Some((Role::Bit, at)), [Is(Value::Bv(a, _))]) => Value::Int(u32::from(a.bit(at as usize)).into()),
        (Some((Role::Pumps, number)), _) => Value::Int(rw.transducers.pumps(number, args, budget)?),
        (Some((Role::MatchLength, _)), [Is(Value::Str(s)), Language(pattern)]) => {
            Value::Int(crate::transduce::match_length(rw, s, *pattern, budget)?)
        }
        _ => return Err(Error::Unsupported(format!("the value of {}", rw.terms.display(witness)))),
    };
    Ok(Is(value))
}

/// The last offset that cuts `s` into a word of `front` and a word of `back`.
pub fn last_cut(
    rw: &mut Rewriter,
    s: &Rope,
    front: Regex,
    back: Regex,
    budget: &Budget,
) -> Result<Option<Int>, Stop> {
    let mut at = s.len();
    while !at.is_negative() {
        budget.charge(8)?;
        let (head, tail) = (s.slice(&Int::ZERO, &at), s.slice(&at, &(s.len() - &at)));
        if rw.languages().matches(front, &head, budget)? && rw.languages().matches(back, &tail, budget)? {
            return Ok(Some(at));
        }
        at -= 1;
    }
    Ok(None)
}

/// A word that is in just one of `a` and `b`.
pub fn difference(rw: &mut Rewriter, a: Regex, b: Regex, budget: &Budget) -> Result<Option<Rope>, Stop> {
    let languages = rw.languages();
    let halves = [(a, b), (b, a)].map(|(inside, outside)| {
        let others = languages.complement(outside);
        languages.inter(&[inside, others])
    });
    let either = languages.union(&halves);
    languages.witness(either, budget)
}
