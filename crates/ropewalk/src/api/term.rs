//! Terms as shared immutable nodes that belong to no solver.
//!
//! Invariants: every node is well sorted and has a core operator. One that is applied by name was first built
//! in a scratch store by the code that reads scripts. A constructor over literals is a literal. Nothing
//! recurses on a term's depth.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use base::Set;
use smtlib::build::{self, Built, Misuse};
use term::{Data, Js, Op, Pattern, SortId, TermId, Terms};

use super::export::Exporter;
use super::import::Importer;
use super::{Error, Function, Integer, Quantifier, Sort, SortShape, Value};

/// A literal up to this long is written out, so that it serves as a pattern or a template wherever it is
/// from.
const LONGEST_FLATTENED: usize = 1 << 12;
/// Equal strings may be put together differently, so a hash reads the length and this many characters.
const HASHED_CHARACTERS: usize = 64;

#[derive(PartialEq)]
pub(super) enum Head {
    /// Never `Value::Seq`.
    Literal(Value),
    Symbol(Function),
    /// One that refers to nothing in a store.
    Op(Op),
    /// A JavaScript operation, or without one the pattern's language.
    Pattern(Option<Js>, Pattern),
    Variable(u32),
    Quantifier(Arc<Quantifier>),
}

impl Head {
    /// How many variables it binds.
    pub fn bound(&self) -> u32 {
        if let Self::Quantifier(quantifier) = self { quantifier.variables.len() as u32 } else { 0 }
    }
}

/// An application as the caller wrote it.
pub(super) struct Written {
    pub name: Box<str>,
    pub indices: Box<[Integer]>,
    pub args: Vec<Term>,
}

pub(super) struct Node {
    pub head: Head,
    pub args: Vec<Term>,
    /// Only where it differs from the head and the arguments. It plays no part in what the term means or equals.
    pub written: Option<Box<Written>>,
    /// One more than the greatest index of an unbound variable, or else 0.
    pub reach: u32,
    sort: Sort,
    is_javascript_list: bool,
    hash: u64,
}

impl Drop for Node {
    fn drop(&mut self) {
        self.args.extend(self.written.take().into_iter().flat_map(|written| written.args));
        while let Some(arg) = self.args.pop() {
            if let Some(mut orphan) = Arc::into_inner(arg.0) {
                self.args.append(&mut orphan.args);
                self.args.extend(orphan.written.take().into_iter().flat_map(|written| written.args));
            }
        }
    }
}

/// A term whose sort is known only at run time, for translators and bindings. It can apply every operator of
/// the input language by name. [`Bool`](crate::Bool) and its kin convert to and from it.
///
/// Cloning is cheap. `==` compares structure and `Display` writes SMT-LIB, both in the core operators, where
/// `a > b` is `b < a`. [`operator`](Self::operator) and [`children`](Self::children) give it as it was built.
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

pub(super) fn refusal(subject: &str, misuse: &Misuse) -> Error {
    let place = misuse.character.map(|at| format!(" (at offset {at})")).unwrap_or_default();
    Error::term(format!("{subject} {}{place}", misuse.message))
}

fn reach(args: &[Term]) -> u32 {
    args.iter().map(|arg| arg.0.reach).max().unwrap_or(0)
}

impl Term {
    pub(super) fn new(head: Head, args: Vec<Self>, sort: Sort) -> Self {
        if let Head::Op(Op::Construct(id, constructor)) = head
            && let Some(fields) = args.iter().map(|arg| arg.as_value().map(Value::inner)).collect()
        {
            let data = Value::of(&Data::new(id, constructor, fields).into());
            return Self::new(Head::Literal(data), Vec::new(), sort);
        }
        let mut hasher = DefaultHasher::new();
        match &head {
            Head::Literal(Value::Bool(value)) => value.hash(&mut hasher),
            Head::Literal(Value::Int(value) | Value::BitVec(value, _)) => value.hash(&mut hasher),
            Head::Literal(Value::Str(text)) => {
                text.0.len().hash(&mut hasher);
                text.code_points().take(HASHED_CHARACTERS).for_each(|code| code.hash(&mut hasher));
            }
            Head::Literal(value) => value.inner().hash(&mut hasher),
            Head::Symbol(function) => function.hash(&mut hasher),
            Head::Op(op) => op.hash(&mut hasher),
            Head::Pattern(js, pattern) => (js, pattern).hash(&mut hasher),
            Head::Variable(index) => (index, sort).hash(&mut hasher),
            Head::Quantifier(quantifier) => quantifier.hash(&mut hasher),
        }
        args.hash(&mut hasher);
        let is_javascript_list = match head {
            Head::Op(Op::Ite) => args[1..].iter().all(Self::is_javascript_list),
            _ => sort == Sort::Seq && matches!(head, Head::Pattern(..)),
        };
        let reach = match head {
            Head::Variable(index) => index + 1,
            _ => reach(&args).saturating_sub(head.bound()),
        };
        Self(Arc::new(Node {
            head,
            args,
            written: None,
            reach,
            sort,
            is_javascript_list,
            hash: hasher.finish(),
        }))
    }

    pub(super) fn of_symbol(function: &Function, args: Vec<Self>) -> Self {
        Self::new(Head::Symbol(function.clone()), args, function.sort())
    }

    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// An unknown of any sort but `Regex`. Two with the same name and sort are the same unknown.
    pub fn var(name: &str, sort: Sort) -> Result<Self, Error> {
        Ok(Self::of_symbol(&Function::new(name, &[], sort)?, Vec::new()))
    }

    /// The literal for a value. A bit-vector is taken modulo 2 to its width, and a `Seq` becomes a
    /// `Sequence`.
    pub fn literal(mut value: Value) -> Result<Self, Error> {
        let sort = match &mut value {
            Value::Bool(_) => Sort::Bool,
            Value::Int(_) => Sort::Int,
            Value::Real(_) => Sort::Real,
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
            Value::Element(sort, _) if !matches!(sort.shape(), Some(SortShape::Declared(..))) => {
                return Err(Error::term(format!("only a declared sort has numbered elements, not {sort}")));
            }
            other => {
                let inner = other.inner();
                *other = Value::of(&inner);
                Sort::of(inner.sort())
            }
        };
        Ok(Self::new(Head::Literal(value), Vec::new(), sort))
    }

    /// What SMT-LIB writes as `((_ operator indices...) args...)`.
    pub fn apply(operator: &str, indices: &[Integer], args: &[Self]) -> Result<Self, Error> {
        let numbers: Vec<base::Int> = indices.iter().map(|index| index.0.clone()).collect();
        let term =
            Self::checked(operator, args, |terms, args| build::apply(terms, operator, &numbers, args))?;
        Ok(term.written_as(operator, indices, args))
    }

    /// Notes what a new term was built from.
    pub(super) fn written_as(mut self, name: &str, indices: &[Integer], args: &[Self]) -> Self {
        let is_plain = matches!(self.0.head, Head::Op(op) if op.name() == Some(name))
            && self.0.args.iter().map(Self::address).eq(args.iter().map(Self::address));
        // A node that has another owner is one of the arguments.
        if let (false, None) = (is_plain, self.as_value())
            && let Some(node) = Arc::get_mut(&mut self.0)
        {
            node.reach = node.reach.max(reach(args));
            node.written =
                Some(Written { name: name.into(), indices: indices.into(), args: args.to_vec() }.into());
        }
        self
    }

    /// The array with `element` at every index of this sort.
    pub fn constant_array(index: Sort, element: &Self) -> Result<Self, Error> {
        Ok(Self::of_sort(Sort::array(index, element.sort())?, Op::ConstArray, vec![element.clone()]))
    }

    /// The set of these members, which have the sort `member`. Without any it is the empty set.
    pub fn set(member: Sort, members: &[Self]) -> Result<Self, Error> {
        let sort = Sort::set(member)?;
        Self::check_sorts("set.insert", members.iter().map(|_| member), members)?;
        let (no, yes) = (Self::literal(Value::Bool(false))?, Self::literal(Value::Bool(true))?);
        let insert =
            |set, member: &Self| Self::new(Head::Op(Op::Store), vec![set, member.clone(), yes.clone()], sort);
        Ok(members.iter().fold(Self::of_sort(sort, Op::ConstArray, vec![no]), insert))
    }

    /// The sequence of these items, which have the sort `item`. Without any it is the empty sequence.
    pub fn sequence(item: Sort, items: &[Self]) -> Result<Self, Error> {
        let sort = Sort::seq(item)?;
        Self::check_sorts("seq.unit", items.iter().map(|_| item), items)?;
        let unit = |item: &Self| Self::new(Head::Op(Op::SeqUnit), vec![item.clone()], sort);
        Ok(match items {
            [] => Self::of_sort(sort, Op::SeqEmpty, Vec::new()),
            [only] => unit(only),
            _ => Self::new(Head::Op(Op::Concat), items.iter().map(unit).collect(), sort),
        })
    }

    /// Applies an operator that names the container that it gives.
    fn of_sort(sort: Sort, op: fn(SortId) -> Op, args: Vec<Self>) -> Self {
        Self::new(Head::Op(op(sort.inner().id().expect("a container has parts"))), args, sort)
    }

    pub(super) fn check_sorts(
        name: &str,
        params: impl ExactSizeIterator<Item = Sort>,
        args: &[Self],
    ) -> Result<(), Error> {
        if params.len() != args.len() {
            let (wanted, found) = (params.len(), args.len());
            let noun = if wanted == 1 { "argument" } else { "arguments" };
            return Err(Error::term(format!("'{name}' takes {wanted} {noun}, not {found}")));
        }
        match params.zip(args.iter().map(Self::sort)).zip(1..).find(|((wanted, found), _)| wanted != found) {
            Some(((wanted, found), at)) => {
                Err(Error::term(format!("'{name}' needs {wanted} as argument {at}, not {found}")))
            }
            None => Ok(()),
        }
    }

    /// Builds over stand-ins for the arguments, so that the cost does not depend on their size.
    pub(super) fn checked(
        name: &str,
        args: &[Self],
        spell: impl FnOnce(&mut Terms, &[TermId]) -> Built,
    ) -> Result<Self, Error> {
        let mut terms = Terms::default();
        let ids: Vec<TermId> = args.iter().map(|arg| arg.stand_in(&mut terms)).collect();
        let root = spell(&mut terms, &ids).map_err(|misuse| refusal(&format!("'{name}'"), &misuse))?;
        let known = ids.into_iter().zip(args.iter().cloned()).collect();
        Exporter { known, ..Exporter::default() }.export(&terms, root, || Ok(()))
    }

    /// A small term that the builders treat as they would this one. They look into short literals, and take
    /// the unit of one character for a string where no sequence fits.
    fn stand_in(&self, terms: &mut Terms) -> TermId {
        match (&self.0.head, &self.0.args[..]) {
            (Head::Literal(Value::Str(text)), _) if let Some(chars) = text.0.as_flat() => terms.string(chars),
            (
                Head::Literal(value @ (Value::Bool(_) | Value::Int(_) | Value::Real(_) | Value::BitVec(..))),
                _,
            ) => Importer::default().literal(terms, value),
            (Head::Op(Op::SeqUnit), [item]) if matches!(item.as_value(), Some(Value::Str(text)) if text.0.len() == 1) =>
            {
                let character = item.stand_in(terms);
                terms.app(Op::SeqUnit, &[character])
            }
            _ => terms.constant("", self.sort().inner()),
        }
    }

    /// The term's sort.
    pub fn sort(&self) -> Sort {
        self.0.sort
    }

    /// The value, if this is a literal.
    pub fn as_value(&self) -> Option<&Value> {
        if let Head::Literal(value) = &self.0.head { Some(value) } else { None }
    }

    /// Whether this is the list that a JavaScript operation gives, or a choice among such lists.
    pub(super) fn is_javascript_list(&self) -> bool {
        self.0.is_javascript_list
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
        let (mut next, mut pending, mut seen) = (Some((self, other)), Vec::new(), Set::default());
        while let Some((left, right)) = next {
            let (a, b) = (&left.0, &right.0);
            if !Arc::ptr_eq(a, b) {
                if (a.hash, a.sort, a.args.len()) != (b.hash, b.sort, b.args.len()) || a.head != b.head {
                    return false;
                }
                pending.extend(
                    a.args.iter().zip(&b.args).filter(|(a, b)| seen.insert((a.address(), b.address()))),
                );
            }
            next = pending.pop();
        }
        true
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
