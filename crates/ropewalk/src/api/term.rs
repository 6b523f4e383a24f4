//! Terms as shared immutable nodes that belong to no solver.
//!
//! Invariants: every node is well sorted and has a core operator, as it was first built in a scratch store
//! by the code that reads scripts. Nothing recurses on a term's depth.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use base::Map;
use smtlib::build::{self, Built, Misuse};
use term::{Js, Op, Pattern, TermId, Terms};

use super::store::{self, Importer};
use super::{Error, Integer, Text};

/// A literal up to this long is written out, so that it serves as a pattern or a template wherever it is from.
const LONGEST_FLATTENED: usize = 1 << 12;
/// Equal strings may be put together differently, so a hash reads the length and this many characters.
const HASHED_CHARACTERS: usize = 64;

/// The sort of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sort {
    /// `Bool`
    Bool,
    /// `Int`
    Int,
    /// `String`
    Str,
    /// `RegLan`
    Regex,
    /// `(_ BitVec width)`, for a width from 1 to 65,536.
    BitVec(u32),
    /// `(Seq String)`, which only JavaScript operations give.
    Seq,
}

impl Sort {
    pub(super) fn inner(self) -> term::Sort {
        match self {
            Self::Bool => term::Sort::Bool,
            Self::Int => term::Sort::Int,
            Self::Str => term::Sort::String,
            Self::Regex => term::Sort::RegLan,
            Self::BitVec(width) => term::Sort::BitVec(width),
            Self::Seq => term::Sort::Seq,
        }
    }

    pub(super) fn of(sort: term::Sort) -> Result<Self, Error> {
        Ok(match sort {
            term::Sort::Bool => Self::Bool,
            term::Sort::Int => Self::Int,
            term::Sort::String => Self::Str,
            term::Sort::RegLan => Self::Regex,
            term::Sort::BitVec(width) => Self::BitVec(width),
            term::Sort::Seq => Self::Seq,
            term::Sort::Free(_) => return Err(Error::term("a declared sort needs a Session")),
        })
    }

    fn check_declarable(self) -> Result<(), Error> {
        match self {
            Self::Regex | Self::Seq => Err(Error::term(format!("an unknown cannot have the sort {self}"))),
            Self::BitVec(width) => {
                build::width(&width.into()).map(drop).map_err(|misuse| refusal("a bit-vector", &misuse))
            }
            Self::Bool | Self::Int | Self::Str => Ok(()),
        }
    }
}

/// As in SMT-LIB.
impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Terms::default().display_sort(self.inner()).fmt(f)
    }
}

/// The value of a [`Term`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A truth value.
    Bool(bool),
    /// An integer.
    Int(Integer),
    /// A string.
    Str(Text),
    /// A bit-vector as an unsigned number, and its width.
    BitVec(Integer, u32),
    /// A sequence of strings.
    Seq(Vec<Text>),
}

/// An uninterpreted function. Two with the same name and sorts are the same function.
///
/// ```
/// use ropewalk::{Function, Int, Solver, Sort, Str, Verdict};
///
/// let hash = Function::new("hash", &[Sort::Str], Sort::Int)?;
/// let of = |text: &Str| Int::try_from(hash.call(&[text.term()?])?);
/// let (x, mut solver) = (Str::var("x"), Solver::new());
/// solver.assert(x.len().equals(0) & of(&x)?.differs(of(&"".into())?))?;
/// assert_eq!(solver.check(), Verdict::Unsat);
/// # Ok::<(), ropewalk::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function(pub(super) Arc<Signature>);

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    pub name: Box<str>,
    pub params: Box<[Sort]>,
    pub sort: Sort,
}

impl Function {
    /// Any sorts but `Regex` and `Seq` will do.
    pub fn new(name: &str, params: &[Sort], sort: Sort) -> Result<Self, Error> {
        params.iter().chain([&sort]).try_for_each(|sort| sort.check_declarable())?;
        Ok(Self(Arc::new(Signature { name: name.into(), params: params.into(), sort })))
    }

    /// The function's result on `args`.
    pub fn call(&self, args: &[Term]) -> Result<Term, Error> {
        Term::checked(&self.0.name, args, |terms, args| {
            let symbol = store::declare(terms, &self.0.name, self);
            build::call(terms, symbol, args)
        })
    }
}

pub(super) enum Head {
    /// Never a sequence.
    Literal(Value),
    Symbol(Function),
    /// One that refers to nothing in a store.
    Op(Op),
    /// A JavaScript operation, or without one the pattern's language.
    Pattern(Option<Js>, Pattern),
}

pub(super) struct Node {
    pub head: Head,
    pub args: Vec<Term>,
    sort: Sort,
    hash: u64,
}

impl Drop for Node {
    fn drop(&mut self) {
        while let Some(arg) = self.args.pop() {
            if let Some(mut orphan) = Arc::into_inner(arg.0) {
                self.args.append(&mut orphan.args);
            }
        }
    }
}

/// A term whose sort is known only at run time, for translators and bindings. It can apply every operator of
/// the input language by name. [`Bool`](crate::Bool) and its kin convert to and from it.
///
/// Cloning is cheap, `==` compares structure, and `Display` writes SMT-LIB.
///
/// ```
/// use ropewalk::{Sort, Term};
///
/// let x = Term::var("x", Sort::Str)?;
/// let length = Term::apply("str.len_bv", &[8.into()], &[x])?;
/// assert_eq!(length.sort(), Sort::BitVec(8));
/// let error = Term::apply("str.len", &[], &[length]).unwrap_err();
/// assert_eq!(error.to_string(), "'str.len' needs String as argument 1, not (_ BitVec 8)");
/// # Ok::<(), ropewalk::Error>(())
/// ```
#[derive(Clone)]
pub struct Term(pub(super) Arc<Node>);

fn refusal(subject: &str, misuse: &Misuse) -> Error {
    let place = misuse.character.map(|at| format!(" (at offset {at})")).unwrap_or_default();
    Error::term(format!("{subject} {}{place}", misuse.message))
}

impl Term {
    pub(super) fn new(head: Head, args: Vec<Self>, sort: Sort) -> Self {
        let mut hasher = DefaultHasher::new();
        match &head {
            Head::Literal(Value::Bool(value)) => value.hash(&mut hasher),
            Head::Literal(Value::Int(value) | Value::BitVec(value, _)) => value.hash(&mut hasher),
            Head::Literal(Value::Str(text)) => {
                text.0.len().hash(&mut hasher);
                text.code_points().take(HASHED_CHARACTERS).for_each(|code| code.hash(&mut hasher));
            }
            Head::Literal(Value::Seq(_)) => {}
            Head::Symbol(function) => function.hash(&mut hasher),
            Head::Op(op) => op.hash(&mut hasher),
            Head::Pattern(js, pattern) => (js, pattern).hash(&mut hasher),
        }
        args.hash(&mut hasher);
        Self(Arc::new(Node { head, args, sort, hash: hasher.finish() }))
    }

    /// An unknown of any sort but `Regex` and `Seq`. Two with the same name and sort are the same unknown.
    pub fn var(name: &str, sort: Sort) -> Result<Self, Error> {
        Ok(Self::new(Head::Symbol(Function::new(name, &[], sort)?), Vec::new(), sort))
    }

    /// The literal for a value other than a sequence. A bit-vector is taken modulo 2 to its width.
    pub fn literal(mut value: Value) -> Result<Self, Error> {
        let sort = match &mut value {
            Value::Bool(_) => Sort::Bool,
            Value::Int(_) => Sort::Int,
            Value::Str(text) => {
                if text.0.as_flat().is_none()
                    && let Some(codes) = text.0.to_vec(LONGEST_FLATTENED)
                {
                    text.0 = codes.into();
                }
                Sort::Str
            }
            Value::BitVec(number, width) => {
                Sort::BitVec(*width).check_declarable()?;
                number.0 = number.0.rem_euclid(&base::Int::power_of_two(*width as usize));
                Sort::BitVec(*width)
            }
            Value::Seq(_) => return Err(Error::term("a sequence has no literal")),
        };
        Ok(Self::new(Head::Literal(value), Vec::new(), sort))
    }

    /// What SMT-LIB writes as `((_ operator indices...) args...)`.
    pub fn apply(operator: &str, indices: &[Integer], args: &[Self]) -> Result<Self, Error> {
        let indices: Vec<base::Int> = indices.iter().map(|index| index.0.clone()).collect();
        Self::checked(operator, args, |terms, args| build::apply(terms, operator, &indices, args))
    }

    /// Builds over stand-ins for the arguments, so that the cost does not depend on their size.
    fn checked(
        name: &str,
        args: &[Self],
        spell: impl FnOnce(&mut Terms, &[TermId]) -> Built,
    ) -> Result<Self, Error> {
        let mut terms = Terms::default();
        let stand_in = |arg: &Self| match &arg.0.head {
            Head::Literal(Value::Str(text)) if text.0.as_flat().is_none() => {
                terms.constant("", term::Sort::String)
            }
            Head::Literal(value) => store::literal(&mut terms, value),
            _ => terms.constant("", arg.sort().inner()),
        };
        let ids: Vec<TermId> = args.iter().map(stand_in).collect();
        let root = spell(&mut terms, &ids).map_err(|misuse| refusal(&format!("'{name}'"), &misuse))?;
        let mut known: Map<TermId, Self> = ids.into_iter().zip(args.iter().cloned()).collect();
        store::export(&terms, root, &mut known)
    }

    /// The term's sort.
    pub fn sort(&self) -> Sort {
        self.0.sort
    }

    /// The value, if this is a literal.
    pub fn as_value(&self) -> Option<&Value> {
        if let Head::Literal(value) = &self.0.head { Some(value) } else { None }
    }

    /// The name, if this is an unknown.
    pub fn name(&self) -> Option<&str> {
        match &self.0.head {
            Head::Symbol(function) if self.0.args.is_empty() => Some(&function.0.name),
            _ => None,
        }
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        let same_structure = || {
            if let (Some(left), Some(right)) = (self.as_value(), other.as_value()) {
                return left == right;
            }
            let (mut terms, mut importer) = (Terms::default(), Importer::default());
            importer.import(&mut terms, self) == importer.import(&mut terms, other)
        };
        Arc::ptr_eq(&self.0, &other.0) || self.0.hash == other.0.hash && same_structure()
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut terms = Terms::default();
        let root = Importer::default().import(&mut terms, self);
        terms.display(root).fmt(f)
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
