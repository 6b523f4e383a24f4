//! Functions, free and recursive.
//!
//! Invariant: a definition is set once, and its body has the variable `i` for parameter `i` and no other.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use smtlib::build;

use super::import::Importer;
use super::{Error, Sort, Term};

/// A function. Two free functions with the same name and sorts are the same function.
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
#[derive(Clone)]
pub struct Function(pub(super) Arc<Signature>);

pub(super) struct Signature {
    pub name: Box<str>,
    pub params: Box<[Sort]>,
    pub sort: Sort,
    /// Only a recursive function has a place for one.
    definition: Option<OnceLock<Term>>,
}

impl Function {
    /// A free function. Any sorts but `Regex` will do.
    pub fn new(name: &str, params: &[Sort], sort: Sort) -> Result<Self, Error> {
        Self::checked(Signature { name: name.into(), params: params.into(), sort, definition: None })
    }

    /// A function that differs from every other, and is free until [`define`](Self::define) gives it a body.
    /// A definition that calls itself is kept until the process ends.
    pub fn recursive(name: &str, params: &[Sort], sort: Sort) -> Result<Self, Error> {
        let definition = Some(OnceLock::new());
        Self::checked(Signature { name: name.into(), params: params.into(), sort, definition })
    }

    fn checked(signature: Signature) -> Result<Self, Error> {
        signature.params.iter().chain([&signature.sort]).try_for_each(|sort| sort.check_declarable())?;
        Ok(Self(Arc::new(signature)))
    }

    /// Defines a [`recursive`](Self::recursive) function, once. `params` are the unknowns that stand for its
    /// arguments in `body`.
    pub fn define(&self, params: &[Term], body: &Term) -> Result<(), Error> {
        let name = self.name();
        let place = self.0.definition.as_ref();
        let place = place.ok_or_else(|| Error::term(format!("'{name}' was not declared as recursive")))?;
        Term::check_sorts(name, self.params().iter().copied(), params)?;
        if body.sort() != self.sort() {
            let (wanted, found) = (self.sort(), body.sort());
            return Err(Error::term(format!("'{name}' needs a body of sort {wanted}, not {found}")));
        }
        if params.len() > build::MOST_VARIABLES {
            return Err(Error::term(format!(
                "'{name}' may have at most {} parameters",
                build::MOST_VARIABLES
            )));
        }
        body.check_closed()?;
        let body = body.abstracted(&Vec::from_iter(params.iter().rev().cloned()))?;
        place.set(body).map_err(|_| Error::state(format!("'{name}' is defined already")))
    }

    /// The body of a recursive function, where the [variable](Term::variable) `i` is argument `i`.
    pub fn definition(&self) -> Option<&Term> {
        self.0.definition.as_ref()?.get()
    }

    /// Whether [`recursive`](Self::recursive) made it.
    pub fn is_recursive(&self) -> bool {
        self.0.definition.is_some()
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The sort of each argument.
    pub fn params(&self) -> &[Sort] {
        &self.0.params
    }

    /// The sort of its result.
    pub fn sort(&self) -> Sort {
        self.0.sort
    }

    /// The function's result on `args`.
    pub fn call(&self, args: &[Term]) -> Result<Term, Error> {
        if args.iter().map(Term::sort).eq(self.params().iter().copied()) {
            return Ok(Term::of_symbol(self, args.to_vec()));
        }
        // The reader's rules say which arguments are converted, and word the refusal of the others.
        let call = Term::checked(self.name(), args, |terms, args| {
            let symbol = Importer::default().symbol(terms, self.name(), self);
            build::call(terms, symbol, args)
        })?;
        Ok(Term::of_symbol(self, call.0.args.clone()))
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        let are_free = !self.is_recursive() && !other.is_recursive();
        Arc::ptr_eq(&self.0, &other.0)
            || are_free
                && (self.name(), self.params(), self.sort()) == (other.name(), other.params(), other.sort())
    }
}

impl Eq for Function {}

impl Hash for Function {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name(), self.params(), self.sort()).hash(state);
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {:?} -> {:?}", self.name(), self.params(), self.sort())
    }
}
