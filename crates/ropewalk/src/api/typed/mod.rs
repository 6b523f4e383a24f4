//! Terms whose sort is their type.
//!
//! Invariant: each holds a term of its sort, or the first misuse met in building it. So operators compose,
//! and the call that takes the finished term returns the error.

/// Methods that apply an operator to `self` and then their arguments.
macro_rules! methods {
    ($($(#[$doc:meta])* fn $name:ident($($arg:ident: $sort:ident),*) -> $result:ident = $operator:literal;)*) => {$(
        $(#[$doc])*
        #[doc = concat!("\n\nIn SMT-LIB, `", $operator, "`.")]
        pub fn $name(&self $(, $arg: impl Into<$sort>)*) -> $result {
            $result(build($operator, &[], [self.0.clone() $(, $arg.into().0)*]))
        }
    )*};
}

/// Rust's operators, on values and on references.
macro_rules! operators {
    ($sort:ident: $($trait:ident $method:ident $operator:literal),*; $($unary:ident $name:ident $prefix:literal),*) => {
        $(
            impl<R: Into<$sort>> std::ops::$trait<R> for $sort {
                type Output = $sort;

                fn $method(self, right: R) -> $sort {
                    $sort(build($operator, &[], [self.0, right.into().0]))
                }
            }

            impl<R: Into<$sort>> std::ops::$trait<R> for &$sort {
                type Output = $sort;

                fn $method(self, right: R) -> $sort {
                    self.clone().$method(right)
                }
            }
        )*
        $(
            impl std::ops::$unary for $sort {
                type Output = $sort;

                fn $name(self) -> $sort {
                    $sort(build($prefix, &[], [self.0]))
                }
            }

            impl std::ops::$unary for &$sort {
                type Output = $sort;

                fn $name(self) -> $sort {
                    self.clone().$name()
                }
            }
        )*
    };
}

/// A function that applies an operator to any number of terms, or to `$unit` if there are none.
macro_rules! folds {
    ($($(#[$doc:meta])* fn $name:ident = $operator:literal or $unit:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name(parts: impl IntoIterator<Item: Into<Self>>) -> Self {
            let mut parts = parts.into_iter().map(|part| part.into().0).peekable();
            if parts.peek().is_none() { $unit } else { Self(build($operator, &[], parts)) }
        }
    )*};
}

mod bit_vectors;
mod functions;
mod libraries;
mod logic;
mod patterns;
mod reals;
mod sequences;
mod strings;

use std::fmt;

pub use self::libraries::JsRegex;
pub use self::patterns::{Dialect, Pattern};
use super::{Error, Integer, Sort, Term};

type Built = Result<Term, Error>;

fn build(operator: &str, indices: &[Integer], args: impl IntoIterator<Item = Built>) -> Built {
    Term::apply(operator, indices, &args.into_iter().collect::<Result<Vec<_>, _>>()?)
}

macro_rules! sorts {
    ($($(#[$doc:meta])* $name:ident = $sort:pat,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[must_use]
        pub struct $name(Built);

        impl $name {
            /// `then` where `condition` holds, and `otherwise` elsewhere.
            pub fn ite(condition: impl Into<Bool>, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
                Self(build("ite", &[], [condition.into().0, then.into().0, otherwise.into().0]))
            }

            /// The untyped term, or the first misuse met in building this one.
            pub fn term(&self) -> Result<Term, Error> {
                self.0.clone()
            }
        }

        impl From<&$name> for $name {
            fn from(term: &Self) -> Self {
                term.clone()
            }
        }

        impl TryFrom<Term> for $name {
            type Error = Error;

            fn try_from(term: Term) -> Result<Self, Error> {
                match term.sort() {
                    $sort => Ok(Self(Ok(term))),
                    other => Err(Error::term(format!("a term of sort {other} is no {}", stringify!($name)))),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match &self.0 {
                    Ok(term) => term.fmt(f),
                    Err(error) => write!(f, "<{error}>"),
                }
            }
        }
    )*};
}

sorts! {
    /// A formula. `!`, `&`, `|` and `^` are the connectives.
    Bool = Sort::Bool,
    /// An unbounded integer, with `+`, `-` and `*`.
    Int = Sort::Int,
    /// A real number, with `+`, `-`, `*` and `/`. Division by 0 may give anything.
    Real = Sort::Real,
    /// A string of code points. `+` concatenates, and positions count from 0.
    ///
    /// A sort error does not compile, so the first of these is refused:
    ///
    /// ```compile_fail,E0277
    /// let _ = ropewalk::Str::var("x").equals(ropewalk::Int::var("n"));
    /// ```
    ///
    /// ```
    /// let _ = ropewalk::Str::var("x").equals(ropewalk::Int::var("n").to_str());
    /// ```
    Str = Sort::Str,
    /// A regular language. `+` concatenates, `|` unites, `&` intersects, `-` subtracts and `!` complements.
    ///
    /// ```
    /// use ropewalk::Regex;
    ///
    /// let number = Regex::from("-").optional() + Regex::range('0', '9').plus();
    /// ```
    Regex = Sort::Regex,
    /// A bit-vector of 1 to 65,536 bits. `+`, `-`, `*`, `!`, `&`, `|`, `^` and `<<` wrap around.
    ///
    /// Widths are checked at run time. A mismatch is reported by the call that takes the finished term:
    ///
    /// ```
    /// use ropewalk::{BitVec, Solver};
    ///
    /// let formula = BitVec::var("a", 8).ult(BitVec::var("b", 16));
    /// assert!(Solver::new().assert(formula).is_err());
    /// ```
    BitVec = Sort::BitVec(_),
    /// A sequence of strings, such as a JavaScript operation returns. `null` is the empty sequence, and `+`
    /// concatenates.
    Seq = Sort::Seq,
}

macro_rules! comparable {
    ($($sort:ident)*) => {$(
        impl $sort {
            methods! {
                /// The formula that both have the same value. `==` compares the terms themselves.
                fn equals(other: $sort) -> Bool = "=";
                /// The formula that the values differ.
                fn differs(other: $sort) -> Bool = "distinct";
            }

            /// The formula that no two of the terms have the same value.
            pub fn distinct(terms: impl IntoIterator<Item: Into<Self>>) -> Bool {
                let mut terms = terms.into_iter().map(|term| term.into().0).peekable();
                if terms.peek().is_none() { true.into() } else { Bool(build("distinct", &[], terms)) }
            }
        }
    )*};
}

comparable!(Bool Int Real Str Regex BitVec Seq);

impl Term {
    /// The formula that both have the same value. `==` compares the terms themselves.
    pub fn equals(&self, other: &Self) -> Bool {
        Bool(Self::apply("=", &[], &[self.clone(), other.clone()]))
    }
}
