//! Taking terms apart, and putting them together again.
//!
//! Invariant: a term's operator, applied to its children, gives a term with the same meaning.

use base::Map;
use smtlib::build;
use term::{Js, Op, PatternId};

use super::term::Head;
use super::{Constructor, Error, Function, Integer, Quantifier, Sort, Term, Text, Value};

/// What a term applies to its children.
///
/// A term keeps the operator and the arguments that it was built with, unless it is a value or stands for one of
/// its arguments. Where a script has both `a > b` and `b < a`, the first spelling serves for both.
///
/// ```
/// use ropewalk::{Int, Operator};
///
/// let term = Int::var("n").gt(3).term()?;
/// assert_eq!(term.operator(), Operator::Named(">".into(), vec![]));
/// assert_eq!(term.children()[0].name(), Some("n"));
/// assert_eq!(term.operator().apply(&term.children())?, term);
/// # Ok::<(), ropewalk::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operator {
    /// A value, which has no children.
    Literal(Value),
    /// An unknown or a function.
    Function(Function),
    /// What [`Term::apply`] takes: a name and its indices.
    Named(String, Vec<Integer>),
    /// `const` or `seq.empty` at this sort, or `as`, which reads a set as an array or the reverse.
    Qualified(&'static str, Sort),
    /// A constructor.
    Construct(Constructor),
    /// The test for a constructor.
    Test(Constructor),
    /// The field at this index of a constructor.
    Select(Constructor, usize),
    /// A bound variable, as in [`Term::variable`].
    Variable(u32, Sort),
    /// `forall` or `exists`.
    Quantifier(Quantifier),
}

impl Operator {
    /// The term with these children.
    pub fn apply(&self, children: &[Term]) -> Result<Term, Error> {
        match (self, children) {
            (Self::Literal(value), []) => Term::literal(value.clone()),
            (Self::Variable(index, sort), []) => Term::variable(*index, *sort),
            (Self::Function(function), _) => function.call(children),
            (Self::Named(name, indices), _) => Term::apply(name, indices, children),
            (Self::Qualified("as", sort), [array]) => recast(array, *sort),
            (Self::Qualified(name, sort), _) => {
                Term::checked(name, children, |terms, args| build::apply_as(terms, name, sort.inner(), args))
            }
            (Self::Construct(constructor), _) => constructor.call(children),
            (Self::Test(constructor), [data]) => constructor.test(data),
            (Self::Select(constructor, at), [data]) if let Some(field) = constructor.fields().nth(*at) => {
                constructor.select(field.0, data)
            }
            (Self::Quantifier(quantifier), _) => quantifier.apply(children),
            _ => Err(Error::term(format!("{self:?} cannot be applied to {} arguments", children.len()))),
        }
    }
}

fn recast(array: &Term, sort: Sort) -> Result<Term, Error> {
    match (array.sort().inner(), sort.inner()) {
        (from, to) if from == to => Ok(array.clone()),
        (term::Sort::Array(from), term::Sort::Array(to))
            if (from.index(), from.element()) == (to.index(), to.element()) =>
        {
            Ok(Term::new(Head::Op(Op::Recast(to)), vec![array.clone()], sort))
        }
        _ => Err(Error::term(format!("a term of sort {} cannot be read as {sort}", array.sort()))),
    }
}

fn text(word: &base::Word) -> Term {
    Term::new(Head::Literal(Value::Str(Text(word.clone().into()))), Vec::new(), Sort::Str)
}

impl Term {
    /// What this term applies to its [`children`](Self::children).
    pub fn operator(&self) -> Operator {
        if let Some(written) = &self.0.written {
            return Operator::Named(written.name.to_string(), written.indices.to_vec());
        }
        let named = |name: &str, indices: &[u32]| {
            Operator::Named(name.into(), indices.iter().map(|&index| index.into()).collect())
        };
        let constructor = |at| {
            let sort = self.0.args[0].sort().inner().id().expect("the argument is of a datatype");
            Constructor { sort, at }
        };
        match &self.0.head {
            Head::Literal(value) => Operator::Literal(value.clone()),
            Head::Symbol(function) => Operator::Function(function.clone()),
            Head::Variable(index) => Operator::Variable(*index, self.sort()),
            Head::Quantifier(quantifier) => Operator::Quantifier(Quantifier::clone(quantifier)),
            Head::Pattern(js, pattern) => {
                let op = js.map_or(Op::ReEcma(PatternId::new(0)), |js| Op::Js(js, PatternId::new(0)));
                named(&op.name_in(pattern.dialect), &[])
            }
            &Head::Op(op) => match op {
                Op::Construct(sort, at) => Operator::Construct(Constructor { sort, at }),
                Op::Is(at) => Operator::Test(constructor(at)),
                Op::Field(at, field) => Operator::Select(constructor(at), field as usize),
                Op::ConstArray(_) => Operator::Qualified("const", self.sort()),
                Op::SeqEmpty(_) => Operator::Qualified("seq.empty", self.sort()),
                Op::Recast(_) => Operator::Qualified("as", self.sort()),
                Op::BvExtract(high, low) => named("extract", &[high, low]),
                Op::BvZeroExtend(bits) => named("zero_extend", &[bits]),
                Op::BvSignExtend(bits) => named("sign_extend", &[bits]),
                Op::IntToBv(bits) => named("int_to_bv", &[bits]),
                Op::Repeat if matches!(self.0.args[1].as_value(), Some(Value::Int(count)) if !count.0.is_negative()) => {
                    named("seq.repeat", &[])
                }
                Op::ReLoop => self.repetition(),
                _ => named(op.name().expect("any other operator has a plain name"), &[]),
            },
        }
    }

    fn repetition(&self) -> Operator {
        let bound = |arg: &Self| {
            if let Some(Value::Int(bound)) = arg.as_value() { Some(bound.clone()) } else { None }
        };
        let bounds = Vec::from_iter(self.0.args.iter().filter_map(bound));
        match &bounds[..] {
            [least] if *least == 0 => Operator::Named("re.*".into(), Vec::new()),
            [least] if *least == 1 => Operator::Named("re.+".into(), Vec::new()),
            _ => Operator::Named("re.loop".into(), bounds),
        }
    }

    /// The arguments of its [`operator`](Self::operator).
    pub fn children(&self) -> Vec<Self> {
        let args = &self.0.args;
        match (&self.0.written, &self.0.head) {
            (Some(written), _) => written.args.clone(),
            (_, Head::Op(Op::ReLoop)) => args[..1].to_vec(),
            (_, Head::Pattern(js, pattern)) => {
                let (mut children, at) = (args.clone(), args.len().min(1));
                // The `$` forms of a literal would be expanded.
                if let Some(Js::Replace { expand: false } | Js::ReplaceN { expand: false }) = js
                    && args[1].as_value().is_some()
                {
                    let parts = vec![text(&[].into()), args[1].clone()];
                    children[1] = Self::new(Head::Op(Op::Concat), parts, Sort::Str);
                }
                children.splice(at..at, [text(&pattern.source), text(&pattern.flags)]);
                children
            }
            _ => args.clone(),
        }
    }

    /// This term with the second of each pair in the place of the first, all at once.
    ///
    /// ```
    /// use ropewalk::Int;
    ///
    /// let (m, n) = (Int::var("m"), Int::var("n"));
    /// let swapped = m.gt(&n).term()?.substitute(&[(m.term()?, n.term()?), (n.term()?, m.term()?)])?;
    /// assert_eq!(swapped, n.gt(&m).term()?);
    /// # Ok::<(), ropewalk::Error>(())
    /// ```
    pub fn substitute(&self, pairs: &[(Self, Self)]) -> Result<Self, Error> {
        let mut images = Map::default();
        for (old, new) in pairs {
            old.check_closed().and_then(|()| new.check_closed())?;
            images.entry(old).or_insert(new.in_place_of(old)?);
        }
        self.rewritten(|term, _| Ok(images.get(term).cloned()))
    }

    pub(super) fn in_place_of(&self, old: &Self) -> Result<Self, Error> {
        if self.sort() == old.sort() {
            return Ok(self.clone());
        }
        Err(Error::term(format!("a term of sort {} cannot replace one of sort {}", self.sort(), old.sort())))
    }

    /// Replaces the outermost subterms that have an image. That is told how many variables are bound around it.
    pub(super) fn rewritten(
        &self,
        image: impl Fn(&Self, u32) -> Result<Option<Self>, Error>,
    ) -> Result<Self, Error> {
        // Each entry holds the term whose address is its key.
        let mut known = Map::<(usize, u32), (Self, Self)>::default();
        let (mut pending, mut done) = (vec![(self.clone(), 0, None::<Vec<Self>>)], Vec::<Self>::new());
        while let Some((term, depth, children)) = pending.pop() {
            if let Some(old) = children {
                let new = done.split_off(done.len() - old.len());
                let is_same = old.iter().map(Self::address).eq(new.iter().map(Self::address));
                let result = if is_same { term.clone() } else { term.operator().apply(&new)? };
                done.push(result.clone());
                known.insert((term.address(), depth), (term, result));
            } else if let Some((_, result)) = known.get(&(term.address(), depth)) {
                done.push(result.clone());
            } else if let Some(result) = image(&term, depth)? {
                done.push(result);
            } else {
                let (children, inner) = (term.children(), depth + term.0.head.bound());
                pending.push((term, depth, Some(children.clone())));
                pending.extend(children.into_iter().rev().map(|child| (child, inner, None)));
            }
        }
        Ok(done.swap_remove(0))
    }
}
