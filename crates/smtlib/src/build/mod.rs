//! Checked construction of terms from operator names, with no text involved.
//!
//! Invariant: whatever the arguments, the result is a [`Misuse`] or a well-sorted term of core operators
//! within the limits. Each theory has one table that gives a name its signature and its spelling.

mod bit_vectors;
mod javascript;
mod logic;
mod strings;
mod substitute;
mod z3;

use std::fmt;

use base::Int;
use term::{Op, Sort, SymbolId, TermId, Terms};

pub(crate) use logic::sub;
pub(crate) use strings::is_old_name;
pub use substitute::{Definition, substitute};

use crate::c_library;

/// The widest bit-vector.
pub const WIDEST: u32 = 65_536;
/// The most distinct terms in a store, which definitions that double at each step would pass.
pub const MOST_TERMS: usize = 1 << 23;

/// Why an application is refused. The message continues a sentence that starts with the operator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misuse {
    pub message: String,
    /// The argument at fault, counted from 0.
    pub argument: Option<usize>,
    /// The character at fault, if that argument is a string literal.
    pub character: Option<usize>,
}

impl Misuse {
    #[cold]
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), argument: None, character: None }
    }

    #[cold]
    pub(crate) fn at(argument: usize, message: impl Into<String>) -> Self {
        Self { argument: Some(argument), ..Self::new(message) }
    }
}

pub type Built = Result<TermId, Misuse>;

/// Applies the operator called `name`. A constant such as `re.all` has no arguments.
pub fn apply(terms: &mut Terms, name: &str, indices: &[Int], args: &[TermId]) -> Built {
    Operator::named(name.as_bytes())
        .ok_or_else(|| Misuse::new("is not an operator"))?
        .apply(terms, indices, args)
}

/// Applies a declared function.
pub fn call(terms: &mut Terms, function: SymbolId, args: &[TermId]) -> Built {
    check_sorts(terms, terms.symbol(function).params.iter().copied(), args)?;
    Ok(terms.app(Op::Symbol(function), args))
}

/// Declares a constant or a function, whatever its name.
pub fn declare(terms: &mut Terms, name: &str, params: &[Sort], sort: Sort) -> Result<SymbolId, Misuse> {
    let involves = |wanted: Sort| sort == wanted || params.contains(&wanted);
    if involves(Sort::Seq) {
        return Err(Misuse::new(
            "cannot be declared with a sequence sort; only let and define-fun name sequences",
        ));
    }
    if involves(Sort::RegLan) && !params.is_empty() {
        return Err(Misuse::new("cannot be a function over RegLan; only a constant may have that sort"));
    }
    Ok(terms.declare(name, params, sort))
}

/// A valid width of a bit-vector.
pub fn width(bits: &Int) -> Result<u32, Misuse> {
    let valid = bits.to_u32().filter(|bits| (1..=WIDEST).contains(bits));
    valid.ok_or_else(|| Misuse::new(format!("needs a width from 1 to {WIDEST} bits")))
}

/// Every operator's name.
pub fn names() -> impl Iterator<Item = &'static str> {
    let tables =
        [logic::NAMES, strings::NAMES, bit_vectors::NAMES, javascript::NAMES, c_library::NAMES, z3::NAMES];
    tables.into_iter().flat_map(str::split_whitespace)
}

/// Defines `lookup` and `NAMES` from one table. A `match` needs no setting up when a process starts.
macro_rules! operators {
    ($($($name:literal)|+ => $operator:expr,)*) => {
        pub(crate) const NAMES: &str = concat!($($($name, " ",)+)*);

        #[inline]
        pub(crate) fn lookup(name: &[u8]) -> Option<$crate::build::Operator> {
            $(if $(name == $name.as_bytes())||+ {
                return Some($operator);
            })*
            None
        }
    };
}
pub(crate) use operators;

/// What an argument must be.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Bool,
    Int,
    Str,
    Re,
    /// A bit-vector of any width.
    Bits,
    /// Of the sort of the argument before it.
    Same,
    Any,
}

/// Builds an application from the indices and the arguments, whose number and kinds have been checked.
type Spelling = fn(&mut Terms, &[Int], &[TermId]) -> Built;

#[derive(Clone, Copy)]
enum Form {
    Core(Op),
    /// Takes any number of arguments, and a single one stands for itself.
    Flat(Op),
    /// Associates to the left.
    Fold(Op),
    /// Holds between each argument and the next.
    Chain(Op),
    /// Holds between each argument and the one before.
    Converse(Op),
    Spelled(Spelling),
}

#[derive(Clone, Copy)]
pub(crate) struct Operator {
    form: Form,
    /// The last kind repeats if there may be more arguments than kinds.
    kinds: &'static [Kind],
    arity: (u32, u32),
    indices: (u32, u32),
}

const fn operator(form: Form, kinds: &'static [Kind]) -> Operator {
    Operator { form, kinds, arity: (kinds.len() as u32, kinds.len() as u32), indices: (0, 0) }
}

pub(crate) const fn core(kinds: &'static [Kind], op: Op) -> Operator {
    operator(Form::Core(op), kinds)
}

pub(crate) const fn spelled(kinds: &'static [Kind], spelling: Spelling) -> Operator {
    operator(Form::Spelled(spelling), kinds)
}

const fn flat(kinds: &'static [Kind], op: Op) -> Operator {
    operator(Form::Flat(op), kinds).at_least(1)
}

const fn fold(kinds: &'static [Kind], op: Op) -> Operator {
    operator(Form::Fold(op), kinds).at_least(2)
}

const fn chain(kinds: &'static [Kind], op: Op) -> Operator {
    operator(Form::Chain(op), kinds).at_least(2)
}

const fn converse(kinds: &'static [Kind], op: Op) -> Operator {
    operator(Form::Converse(op), kinds).at_least(2)
}

impl Operator {
    #[inline]
    pub fn named(name: &[u8]) -> Option<Self> {
        logic::lookup(name).or_else(|| strings::lookup(name)).or_else(|| Self::less_common(name))
    }

    #[inline(never)]
    fn less_common(name: &[u8]) -> Option<Self> {
        [bit_vectors::lookup, javascript::lookup, c_library::lookup, z3::lookup]
            .into_iter()
            .find_map(|lookup| lookup(name))
    }

    pub const fn indexed(self, count: u32) -> Self {
        self.with_indices(count, count)
    }

    const fn with_indices(self, least: u32, most: u32) -> Self {
        Self { indices: (least, most), ..self }
    }

    const fn at_least(self, least: u32) -> Self {
        Self { arity: (least, u32::MAX), ..self }
    }

    /// Lets the arguments after the first `least` be left out.
    const fn optional_after(self, least: u32) -> Self {
        Self { arity: (least, self.arity.1), ..self }
    }

    pub fn apply(&self, terms: &mut Terms, indices: &[Int], args: &[TermId]) -> Built {
        check_count(indices.len(), self.indices, &["index", "indices"])?;
        check_count(args.len(), self.arity, &["argument", "arguments"])?;
        if indices.iter().any(Int::is_negative) {
            return Err(Misuse::new("needs indices that are not negative"));
        }
        self.check_kinds(terms, args)?;
        check_room(terms)?;
        Ok(match (self.form, args) {
            (Form::Flat(_), &[only]) => only,
            (Form::Core(op) | Form::Flat(op), _) | (Form::Chain(op), [_, _]) => terms.app(op, args),
            (Form::Fold(op), _) => {
                args[1..].iter().fold(args[0], |left, &right| terms.app(op, &[left, right]))
            }
            (Form::Chain(op), _) => pairwise(terms, args, |terms, a, b| terms.app(op, &[a, b])),
            (Form::Converse(op), _) => pairwise(terms, args, |terms, a, b| terms.app(op, &[b, a])),
            (Form::Spelled(spelling), _) => return spelling(terms, indices, args),
        })
    }

    fn check_kinds(&self, terms: &Terms, args: &[TermId]) -> Result<(), Misuse> {
        let mut previous = Sort::Bool;
        for (index, &arg) in args.iter().enumerate() {
            let found = terms.sort(arg);
            let wanted = match self.kinds[index.min(self.kinds.len() - 1)] {
                Kind::Bool => Sort::Bool,
                Kind::Int => Sort::Int,
                Kind::Str => Sort::String,
                Kind::Re => Sort::RegLan,
                Kind::Same => previous,
                Kind::Bits if !matches!(found, Sort::BitVec(_)) => {
                    return Err(wrong_sort(terms, index, "a bit-vector", found));
                }
                Kind::Bits | Kind::Any => found,
            };
            if found != wanted {
                return Err(wrong_sort(terms, index, terms.display_sort(wanted), found));
            }
            previous = found;
        }
        Ok(())
    }
}

/// The conjunction of `relate` over neighbours.
fn pairwise(
    terms: &mut Terms,
    args: &[TermId],
    relate: impl Fn(&mut Terms, TermId, TermId) -> TermId,
) -> TermId {
    if let [a, b] = *args {
        return relate(terms, a, b);
    }
    let links: Vec<TermId> = args.windows(2).map(|pair| relate(terms, pair[0], pair[1])).collect();
    terms.app(Op::And, &links)
}

fn not(terms: &mut Terms, op: Op, args: &[TermId]) -> TermId {
    let positive = terms.app(op, args);
    terms.app(Op::Not, &[positive])
}

#[inline]
fn check_count(found: usize, (least, most): (u32, u32), nouns: &[&str; 2]) -> Result<(), Misuse> {
    let fits = (least as usize..=most as usize).contains(&found);
    if fits { Ok(()) } else { Err(wrong_count(found, least, most, nouns)) }
}

#[cold]
fn wrong_count(found: usize, least: u32, most: u32, [one, many]: &[&str; 2]) -> Misuse {
    let (wanted, last) = match most {
        u32::MAX => (format!("at least {least}"), least),
        _ if least == most => (format!("{least}"), least),
        _ => (format!("{least} to {most}"), most),
    };
    Misuse::new(format!("takes {wanted} {}, not {found}", if last == 1 { one } else { many }))
}

fn check_sorts(
    terms: &Terms,
    params: impl ExactSizeIterator<Item = Sort>,
    args: &[TermId],
) -> Result<(), Misuse> {
    check_count(args.len(), (params.len() as u32, params.len() as u32), &["argument", "arguments"])?;
    for (index, (wanted, &arg)) in params.zip(args).enumerate() {
        if terms.sort(arg) != wanted {
            return Err(wrong_sort(terms, index, terms.display_sort(wanted), terms.sort(arg)));
        }
    }
    check_room(terms)
}

#[inline]
fn check_room(terms: &Terms) -> Result<(), Misuse> {
    if terms.count() < MOST_TERMS {
        return Ok(());
    }
    Err(Misuse::new(format!("takes the script past the limit of {MOST_TERMS} distinct terms")))
}

#[cold]
fn wrong_sort(terms: &Terms, index: usize, wanted: impl fmt::Display, found: Sort) -> Misuse {
    Misuse::at(index, format!("needs {wanted} as argument {}, not {}", index + 1, terms.display_sort(found)))
}

/// The feature that an unknown name belongs to, if it is one that Ropewalk leaves out.
pub(crate) fn missing_feature(name: &[u8]) -> Option<&'static str> {
    Some(match name {
        b"forall" | b"exists" => "quantifiers",
        b"lambda" => "higher-order functions",
        b"Real" | b"/" | b"to_real" | b"to_int" | b"is_int" => "real numbers",
        b"Array" | b"select" | b"store" | b"const" => "arrays",
        b"match" | b"is" | b"declare-datatype" | b"declare-datatypes" | b"declare-codatatypes" => "datatypes",
        b"define-fun-rec" | b"define-funs-rec" => "recursive functions",
        b"minimize" | b"maximize" | b"assert-soft" => "optimisation commands",
        b"Unicode" => "variables of the character sort",
        b"RoundingMode" | b"fp" | b"to_fp" | b"RNE" | b"RNA" | b"RTP" | b"RTN" | b"RTZ" => {
            "floating-point numbers"
        }
        _ if name.starts_with(b"fp.") || name.starts_with(b"Float") => "floating-point numbers",
        _ => return None,
    })
}
