//! Defining datatypes, and the terms that build and read their values.

use std::cell::OnceCell;
use std::fmt;

use base::Map;
use smtlib::build;
use term::{Op, Shape, SortId};

use super::declarations::Names;
use super::sort::rewrite;
use super::term::Head;
use super::{Error, Sort, Term};

/// The definition of a datatype, from which [`Sort::datatype`] makes a sort.
///
/// A field refers to a parameter, or to a datatype that is being defined, by the [declared](Sort::declared)
/// sort of that name.
///
/// ```
/// use ropewalk::{Datatype, Int, Solver, Sort, Term, Verdict};
///
/// let item = Sort::declared("T", &[])?;
/// let list = Datatype::new("List", &["T"])
///     .constructor("nil", &[])
///     .constructor("cons", &[("head", item), ("tail", Sort::declared("List", &[item])?)]);
/// let numbers = Sort::datatype(&[list], "List", &[Sort::Int])?;
/// let (cons, x, mut solver) = (numbers.constructor("cons")?, Term::var("x", numbers)?, Solver::new());
/// solver.assert(x.equals(&cons.call(&[Int::from(1).term()?, x.clone()])?))?;
/// assert_eq!(solver.check(), Verdict::Unsat);
/// # Ok::<(), ropewalk::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Datatype {
    name: Box<str>,
    parameters: Vec<Box<str>>,
    constructors: Vec<(Box<str>, Fields)>,
}

type Fields = Vec<(Box<str>, Sort)>;

/// The place of each name. `what` says in the plural what they name.
fn places<'a>(what: &str, names: impl Iterator<Item = &'a str>) -> Result<Map<&'a str, u32>, Error> {
    let mut places = Map::default();
    match names.zip(0..).find(|&(name, at)| places.insert(name, at).is_some()) {
        Some((name, _)) => Err(Error::term(format!("two {what} have the name '{name}'"))),
        None => Ok(places),
    }
}

impl Datatype {
    /// A datatype with these parameters and no constructor yet.
    pub fn new(name: &str, parameters: &[&str]) -> Self {
        let parameters = parameters.iter().map(|&parameter| parameter.into()).collect();
        Self { name: name.into(), parameters, constructors: Vec::new() }
    }

    /// Adds a constructor, with the name and the sort of each field.
    pub fn constructor(mut self, name: &str, fields: &[(&str, Sort)]) -> Self {
        self.constructors
            .push((name.into(), fields.iter().map(|&(name, sort)| (name.into(), sort)).collect()));
        self
    }

    /// The definition with its references resolved. `siblings` has the place of each datatype in `group`.
    fn resolved(&self, group: &[Self], siblings: &Map<&str, u32>) -> Result<term::Datatype, Error> {
        let parameters = places("parameters of a datatype", self.parameters.iter().map(|name| &**name))?;
        let mistake = OnceCell::new();
        let resolve = |shape| {
            let Shape::Declared(name, args) = &shape else { return shape };
            let (resolved, arity) = match (parameters.get(&**name), siblings.get(&**name)) {
                (Some(&at), _) => (Shape::Parameter(at), 0),
                (_, Some(&at)) => (Shape::Sibling(at, args.clone()), group[at as usize].parameters.len()),
                _ => return shape,
            };
            if let Err(error) = check_arity(name, arity, args.len()) {
                mistake.get_or_init(|| error);
            }
            resolved
        };
        let mut constructors = Vec::new();
        for (name, fields) in &self.constructors {
            places("fields of a constructor", fields.iter().map(|field| &*field.0))?;
            let field = |(name, sort): &(Box<str>, Sort)| {
                Ok(term::Field { name: name.clone(), sort: rewrite(sort.part()?, &resolve) })
            };
            let fields = fields.iter().map(field).collect::<Result<_, Error>>()?;
            constructors.push(term::Constructor { name: name.clone(), fields });
        }
        let (name, parameters) = (self.name.clone(), self.parameters.len() as u32);
        let datatype = term::Datatype { name, parameters, constructors: constructors.into() };
        mistake.into_inner().map_or(Ok(datatype), Err)
    }
}

/// The definition as a script must give it. Here two constructors may each have a field of one name.
fn with_distinct_selectors(mut datatype: term::Datatype) -> term::Datatype {
    let mut taken = Names::new([]);
    for field in datatype.constructors.iter_mut().flat_map(|constructor| &mut constructor.fields) {
        field.name = taken.take(&field.name);
    }
    datatype
}

fn check_arity(name: &str, wanted: usize, found: usize) -> Result<(), Error> {
    if wanted == found {
        return Ok(());
    }
    let noun = if wanted == 1 { "argument" } else { "arguments" };
    Err(Error::term(format!("the sort '{name}' takes {wanted} {noun}, not {found}")))
}

impl Sort {
    /// The datatype called `name` in `group`, with one of `args` for each of its parameters. The datatypes of
    /// a group may refer to one another. The same group always gives the same sorts.
    ///
    /// # Errors
    ///
    /// If a datatype of the group has no finite value, indexes an array in itself, or involves too many
    /// sorts, or if the group, a datatype or a constructor repeats a name.
    pub fn datatype(group: &[Datatype], name: &str, args: &[Self]) -> Result<Self, Error> {
        let siblings = places("datatypes of a group", group.iter().map(|each| &*each.name))?;
        let &at =
            siblings.get(name).ok_or_else(|| Error::term(format!("the group has no datatype '{name}'")))?;
        check_arity(name, group[at as usize].parameters.len(), args.len())?;
        let resolved = group.iter().map(|each| each.resolved(group, &siblings));
        let resolved: Vec<term::Datatype> = resolved.collect::<Result<_, _>>()?;
        build::declare_datatypes(resolved.iter().cloned().map(with_distinct_selectors).collect())
            .map_err(|misuse| Error::term(misuse.message))?;
        let interned = term::Datatype::group(resolved);
        Self::checked(Shape::Datatype(interned, at, Self::parts(args)?))
    }

    /// The constructors of a datatype, in order. Any other sort has none.
    pub fn constructors(self) -> impl Iterator<Item = Constructor> {
        let each =
            |sort: SortId| (0..sort.constructors().len() as u32).map(move |at| Constructor { sort, at });
        self.inner().id().into_iter().flat_map(each)
    }

    /// The constructor of this name.
    pub fn constructor(self, name: &str) -> Result<Constructor, Error> {
        let found = self.constructors().find(|constructor| constructor.name() == name);
        found.ok_or_else(|| Error::term(format!("the sort {self} has no constructor '{name}'")))
    }
}

/// One constructor of a datatype, with its tester and its selectors.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Constructor {
    pub(super) sort: SortId,
    pub(super) at: u32,
}

impl Constructor {
    fn definition(self) -> &'static term::Constructor {
        &self.sort.constructors()[self.at as usize]
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        &self.definition().name
    }

    /// The datatype that it builds.
    pub fn sort(self) -> Sort {
        Sort::of(self.sort.sort())
    }

    /// The name and the sort of each field.
    pub fn fields(self) -> impl ExactSizeIterator<Item = (&'static str, Sort)> {
        self.definition().fields.iter().map(|field| (&*field.name, Sort::of(field.sort)))
    }

    /// The value with these fields. It is a literal if they all are.
    pub fn call(self, fields: &[Term]) -> Result<Term, Error> {
        Term::check_sorts(self.name(), self.fields().map(|field| field.1), fields)?;
        Ok(Term::new(Head::Op(Op::Construct(self.sort, self.at)), fields.to_vec(), self.sort()))
    }

    /// The formula that `data` was built by this constructor.
    pub fn test(self, data: &Term) -> Result<Term, Error> {
        self.read(&format!("is-{}", self.name()), Op::Is(self.at), data, Sort::Bool)
    }

    /// The field of this name in `data`. If another constructor built `data`, it may be anything.
    pub fn select(self, field: &str, data: &Term) -> Result<Term, Error> {
        let found = self.fields().zip(0..).find(|((name, _), _)| *name == field);
        let ((_, sort), at) = found.ok_or_else(|| {
            Error::term(format!("the constructor '{}' has no field '{field}'", self.name()))
        })?;
        self.read(field, Op::Field(self.at, at), data, sort)
    }

    fn read(self, name: &str, op: Op, data: &Term, sort: Sort) -> Result<Term, Error> {
        let args = vec![data.clone()];
        Term::check_sorts(name, [self.sort()].into_iter(), &args)?;
        Ok(Term::new(Head::Op(op), args, sort))
    }
}

impl fmt::Debug for Constructor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.sort.display_constructor(self.at))
    }
}
