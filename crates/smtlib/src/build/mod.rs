//! Checked construction of terms from operator names, with no text involved.
//!
//! Invariant: whatever the arguments, the result is a [`Misuse`] or a well-sorted term of core operators
//! within the limits. Each theory has one table that gives a name its signature and its spelling.

mod arrays;
mod binders;
mod bit_vectors;
mod c_text;
mod coerce;
pub(crate) mod datatypes;
mod dialects;
pub(crate) mod javascript;
mod js_strings;
mod logic;
mod missing;
mod numerals;
pub(crate) mod ostrich;
mod qualified;
mod reals;
mod sequences;
pub(crate) mod sorts;
pub(crate) mod spell;
mod strings;
mod substitute;
mod z3;

use std::fmt;

use base::{Int, Stop};
use term::{Op, Sort, SymbolId, TermId, Terms};

pub use binders::{MOST_VARIABLES, quantify, recursive};
pub(crate) use coerce::coerce;
pub use datatypes::{construct, declare_datatypes, field, test};
pub(crate) use logic::sub;
pub(crate) use missing::missing_feature;
pub(crate) use qualified::Qualified;
pub use qualified::apply_as;
use reals::OnReals;
pub use sorts::check_sort;
pub(crate) use strings::is_old_name;
pub(crate) use substitute::Definition;

use crate::c_library;
use crate::pace::Pace;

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

/// The reader replaces the message by one that names the limit.
impl From<Stop> for Misuse {
    #[cold]
    fn from(stop: Stop) -> Self {
        Self::new(format!("was stopped: {stop}"))
    }
}

pub type Built = Result<TermId, Misuse>;

/// Applies the operator called `name`. A constant such as `re.all` has no arguments.
pub fn apply(terms: &mut Terms, name: &str, indices: &[Int], args: &[TermId]) -> Built {
    Operator::named(name.as_bytes()).ok_or_else(|| Misuse::new("is not an operator"))?.apply(
        terms,
        indices,
        args,
        &Pace::unlimited(),
    )
}

/// Applies a declared function.
pub fn call(terms: &mut Terms, function: SymbolId, args: &[TermId]) -> Built {
    call_within(terms, function, args, &Pace::unlimited())
}

pub(crate) fn call_within(terms: &mut Terms, function: SymbolId, args: &[TermId], pace: &Pace<'_>) -> Built {
    let arity = terms.symbol(function).params.len();
    let args =
        coerce::arguments(terms, arity, |terms, index| terms.symbol(function).params[index], args, pace)?;
    Ok(terms.app(Op::Symbol(function), &args))
}

/// Declares a constant or a function, whatever its name. Its sorts have passed `check_sort`.
pub fn declare(terms: &mut Terms, name: &str, params: &[Sort], sort: Sort) -> Result<SymbolId, Misuse> {
    if !params.is_empty() && (sort == Sort::RegLan || params.contains(&Sort::RegLan)) {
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
    let tables = [
        logic::NAMES,
        strings::NAMES,
        sequences::NAMES,
        arrays::NAMES,
        bit_vectors::NAMES,
        javascript::NAMES,
        dialects::NAMES,
        ostrich::NAMES,
        js_strings::NAMES,
        c_text::NAMES,
        c_library::NAMES,
        z3::NAMES,
        reals::NAMES,
    ];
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
    Real,
    Str,
    Re,
    /// A bit-vector of any width.
    Bits,
    /// A string, under a name that cvc5 also takes for sequences.
    Text,
    /// A sequence or a string.
    Seq,
    /// A set or an array of Booleans.
    Set,
    /// Of the sort of the first argument.
    First,
    /// Of the sort of the argument before it.
    Same,
    Any,
}

/// Builds an application from the indices and the arguments, whose number and kinds have been checked.
type Spelling = fn(&mut Terms, &[Int], &[TermId]) -> Built;

/// A spelling that makes terms for each of any number of arguments, and so heeds the limits as it goes.
type Looping = fn(&mut Terms, &[Int], &[TermId], &Pace<'_>) -> Built;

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
    Looped(Looping),
}

#[derive(Clone, Copy)]
pub(crate) struct Operator {
    form: Form,
    /// The last kind repeats if there may be more arguments than kinds.
    kinds: &'static [Kind],
    arity: (u32, u32),
    indices: (u32, u32),
    on_reals: Option<OnReals>,
}

const fn operator(form: Form, kinds: &'static [Kind]) -> Operator {
    Operator { form, kinds, arity: (kinds.len() as u32, kinds.len() as u32), indices: (0, 0), on_reals: None }
}

pub(crate) const fn core(kinds: &'static [Kind], op: Op) -> Operator {
    operator(Form::Core(op), kinds)
}

pub(crate) const fn spelled(kinds: &'static [Kind], spelling: Spelling) -> Operator {
    operator(Form::Spelled(spelling), kinds)
}

const fn looped(kinds: &'static [Kind], spelling: Looping) -> Operator {
    operator(Form::Looped(spelling), kinds)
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
        [
            bit_vectors::lookup,
            arrays::lookup,
            sequences::lookup,
            javascript::lookup,
            c_library::lookup,
            z3::lookup,
            reals::lookup,
            dialects::lookup,
            ostrich::lookup,
            js_strings::lookup,
            c_text::lookup,
        ]
        .into_iter()
        .find_map(|lookup| lookup(name))
    }

    pub const fn indexed(self, count: u32) -> Self {
        self.with_indices(count, count)
    }

    const fn with_indices(self, least: u32, most: u32) -> Self {
        Self { indices: (least, most), ..self }
    }

    /// Takes a bound and a weight for each argument. Only these indices may be negative.
    const fn weighted(self) -> Self {
        self.at_least(1).with_indices(2, u32::MAX)
    }

    const fn at_least(self, least: u32) -> Self {
        Self { arity: (least, u32::MAX), ..self }
    }

    const fn or_reals(self, on_reals: OnReals) -> Self {
        Self { on_reals: Some(on_reals), ..self }
    }

    /// Lets the arguments after the first `least` be left out.
    const fn optional_after(self, least: u32) -> Self {
        Self { arity: (least, self.arity.1), ..self }
    }

    pub fn apply(&self, terms: &mut Terms, indices: &[Int], args: &[TermId], pace: &Pace<'_>) -> Built {
        check_count(indices.len(), self.indices, &["index", "indices"])?;
        check_count(args.len(), self.arity, &["argument", "arguments"])?;
        if indices.iter().any(Int::is_negative) && self.indices.1 != u32::MAX {
            return Err(Misuse::new("needs indices that are not negative"));
        }
        let coerced;
        let args = if self.fits_plainly(terms, args) || self.check_kinds(terms, args).is_ok() {
            args
        } else if let Some(on_reals) = self.on_reals
            && args.iter().any(|&arg| terms.sort(arg) == Sort::Real)
        {
            return check_room(terms).and_then(|()| on_reals.apply(terms, args, pace));
        } else {
            coerced = self.coerce(terms, args, pace)?;
            &coerced[..]
        };
        check_room(terms)?;
        match (self.form, args) {
            (Form::Flat(_), &[only]) => Ok(only),
            (Form::Core(op) | Form::Flat(op), _) | (Form::Chain(op), [_, _]) => Ok(terms.app(op, args)),
            (Form::Fold(op), _) => fold_left(terms, args, pace, |terms, a, b| terms.app(op, &[a, b])),
            (Form::Chain(op), _) => pairwise(terms, args, pace, |terms, a, b| terms.app(op, &[a, b])),
            (Form::Converse(op), _) => pairwise(terms, args, pace, |terms, a, b| terms.app(op, &[b, a])),
            (Form::Spelled(spelling), _) => spelling(terms, indices, args),
            (Form::Looped(spelling), _) => spelling(terms, indices, args, pace),
        }
    }

    /// The arguments, each at the sort that its kind asks for.
    #[cold]
    fn coerce(&self, terms: &mut Terms, args: &[TermId], pace: &Pace<'_>) -> Result<Vec<TermId>, Misuse> {
        let kind = |index: usize| self.kinds[index.min(self.kinds.len() - 1)];
        // No operator has two groups of arguments that must agree.
        let agrees = |index: usize| match (kind(index), kind(index + 1)) {
            (Kind::First | Kind::Same, _) | (_, Kind::Same) => true,
            _ => index == 0 && self.kinds.iter().any(|kind| matches!(kind, Kind::First)),
        };
        let common =
            coerce::common_sort((0..args.len()).filter(|&at| agrees(at)).map(|at| terms.sort(args[at])));
        let mut coerced = args.to_vec();
        for (index, arg) in coerced.iter_mut().enumerate() {
            let wanted = match kind(index) {
                Kind::Str => Sort::String,
                Kind::Real => Sort::Real,
                _ if agrees(index) => common,
                _ => continue,
            };
            *arg = coerce(terms, *arg, wanted, pace)?.unwrap_or(*arg);
        }
        self.check_kinds(terms, &coerced).map(|()| coerced)
    }

    /// A cheap test that implies `check_kinds`, and passes for nearly every term about strings.
    #[inline]
    fn fits_plainly(&self, terms: &Terms, args: &[TermId]) -> bool {
        args.iter().enumerate().all(|(index, &arg)| {
            match (self.kinds[index.min(self.kinds.len() - 1)], terms.sort(arg)) {
                (Kind::Bool, Sort::Bool)
                | (Kind::Int, Sort::Int)
                | (Kind::Str | Kind::Text | Kind::Seq, Sort::String)
                | (Kind::Re, Sort::RegLan)
                | (Kind::Any, _) => true,
                (Kind::First, found) => found == terms.sort(args[0]),
                (Kind::Same, found) => index > 0 && found == terms.sort(args[index - 1]),
                _ => false,
            }
        })
    }

    fn check_kinds(&self, terms: &Terms, args: &[TermId]) -> Result<(), Misuse> {
        let mut previous = Sort::Bool;
        for (index, &arg) in args.iter().enumerate() {
            let found = terms.sort(arg);
            let wanted = match self.kinds[index.min(self.kinds.len() - 1)] {
                Kind::Bool => Sort::Bool,
                Kind::Int => Sort::Int,
                Kind::Real => Sort::Real,
                Kind::Str => Sort::String,
                Kind::Re => Sort::RegLan,
                Kind::Text if !matches!(found, Sort::Seq(_)) => Sort::String,
                Kind::First => terms.sort(args[0]),
                Kind::Same => previous,
                Kind::Seq if !matches!(found, Sort::Seq(_) | Sort::String) => {
                    return Err(wrong_sort(index, "a sequence or a String", found));
                }
                Kind::Set if !arrays::is_set(found) => return Err(wrong_sort(index, "a set", found)),
                Kind::Bits if !matches!(found, Sort::BitVec(_)) => {
                    return Err(wrong_sort(index, "a bit-vector", found));
                }
                Kind::Bits | Kind::Text | Kind::Seq | Kind::Set | Kind::Any => found,
            };
            if found != wanted {
                return Err(wrong_sort(index, wanted, found));
            }
            previous = found;
        }
        Ok(())
    }
}

/// Accounts for one round of a loop that makes terms.
#[inline]
fn step(terms: &Terms, pace: &Pace<'_>) -> Result<(), Misuse> {
    pace.charge(1)?;
    check_room(terms)
}

/// The conjunction of `relate` over neighbours.
fn pairwise(
    terms: &mut Terms,
    args: &[TermId],
    pace: &Pace<'_>,
    relate: impl Fn(&mut Terms, TermId, TermId) -> TermId,
) -> Built {
    if let [a, b] = *args {
        return Ok(relate(terms, a, b));
    }
    let link = |pair: &[TermId]| step(terms, pace).map(|()| relate(terms, pair[0], pair[1]));
    let links: Vec<TermId> = args.windows(2).map(link).collect::<Result<_, _>>()?;
    Ok(terms.app(Op::And, &links))
}

fn fold_left(
    terms: &mut Terms,
    args: &[TermId],
    pace: &Pace<'_>,
    join: impl Fn(&mut Terms, TermId, TermId) -> TermId,
) -> Built {
    args[1..].iter().try_fold(args[0], |left, &right| step(terms, pace).map(|()| join(terms, left, right)))
}

fn map_each(
    terms: &mut Terms,
    args: &mut [TermId],
    pace: &Pace<'_>,
    image: impl Fn(&mut Terms, TermId) -> TermId,
) -> Result<(), Misuse> {
    args.iter_mut().try_for_each(|arg| step(terms, pace).map(|()| *arg = image(terms, *arg)))
}

fn not(terms: &mut Terms, op: Op, args: &[TermId]) -> TermId {
    let positive = terms.app(op, args);
    terms.app(Op::Not, &[positive])
}

#[inline]
pub(crate) fn check_count(found: usize, (least, most): (u32, u32), nouns: &[&str; 2]) -> Result<(), Misuse> {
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

#[inline]
fn check_room(terms: &Terms) -> Result<(), Misuse> {
    if terms.count() < MOST_TERMS {
        return Ok(());
    }
    Err(Misuse::new(format!("takes the script past the limit of {MOST_TERMS} distinct terms")))
}

#[cold]
pub(crate) fn wrong_sort(index: usize, wanted: impl fmt::Display, found: Sort) -> Misuse {
    Misuse::at(index, format!("needs {wanted} as argument {}, not {}", index + 1, found))
}
