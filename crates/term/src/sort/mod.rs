//! The sorts of terms, which nest.
//!
//! A sort with parts is interned once for the whole process, so sorts are `Copy`, equal structure means equal
//! id, and every term store and every value means the same by one. An id depends on what the process did
//! before, so nothing that is printed or decided may depend on the order of ids.

mod census;
mod datatype;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, OnceLock, PoisonError, RwLock};

use base::Map;

use self::census::Census;
pub use self::census::{Flaw, MOST_REACHED_SORTS};
pub use self::datatype::{Constructor, Datatype, Field};
use crate::display_name;

/// A sort with a name or with parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SortId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Bool,
    Int,
    Real,
    String,
    RegLan,
    BitVec(u32),
    /// A declared sort, or a parameter.
    Free(SortId),
    Datatype(SortId),
    /// An array or a set.
    Array(SortId),
    Seq(SortId),
}

/// What a sort is made of.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A declared sort, applied to its arguments.
    Declared(Box<str>, Box<[Sort]>),
    /// The datatype at this index of a group that was declared together, applied to its arguments.
    Datatype(&'static [Datatype], u32, Box<[Sort]>),
    /// The index and the element.
    Array(Sort, Sort),
    /// An array of Booleans that is spelled as a set.
    Set(Sort),
    Seq(Sort),
    /// Only in a definition: its parameter at this index.
    Parameter(u32),
    /// Only in a field of a datatype: the datatype at this index of the same group.
    Sibling(u32, Box<[Sort]>),
}

struct Entry {
    shape: Shape,
    /// The number of levels, and the number of sorts that its text names.
    extent: (u32, u32),
    constructors: OnceLock<Box<[Constructor]>>,
    census: OnceLock<Result<Census, Flaw>>,
}

#[derive(Default)]
struct Interner {
    entries: Vec<&'static Entry>,
    ids: Map<&'static Shape, SortId>,
    groups: base::Set<&'static [Datatype]>,
}

static INTERNER: LazyLock<RwLock<Interner>> = LazyLock::new(|| {
    let mut interner = Interner::default();
    interner.intern(Shape::Seq(Sort::String), (2, 2));
    RwLock::new(interner)
});

impl Interner {
    fn intern(&mut self, shape: Shape, extent: (u32, u32)) -> SortId {
        self.ids.get(&shape).copied().unwrap_or_else(|| {
            let entry = Entry { shape, extent, constructors: OnceLock::new(), census: OnceLock::new() };
            let (entry, id): (&'static Entry, _) =
                (Box::leak(entry.into()), SortId(self.entries.len() as u32));
            self.entries.push(entry);
            self.ids.insert(&entry.shape, id);
            id
        })
    }
}

impl Shape {
    /// The sorts that it is applied to.
    pub fn args(&self) -> Vec<Sort> {
        match self {
            Self::Declared(_, args) | Self::Datatype(_, _, args) | Self::Sibling(_, args) => args.to_vec(),
            Self::Array(index, element) => vec![*index, *element],
            Self::Set(element) | Self::Seq(element) => vec![*element],
            Self::Parameter(_) => Vec::new(),
        }
    }
}

/// A group is interned, so it is compared by its address. Comparing its text for each of its fields would take
/// quadratic time.
impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Declared(a, x), Self::Declared(b, y)) => a == b && x == y,
            (Self::Datatype(g, i, x), Self::Datatype(h, j, y)) => std::ptr::eq(*g, *h) && i == j && x == y,
            (Self::Array(i, x), Self::Array(j, y)) => i == j && x == y,
            (Self::Set(x), Self::Set(y)) | (Self::Seq(x), Self::Seq(y)) => x == y,
            (Self::Parameter(i), Self::Parameter(j)) => i == j,
            (Self::Sibling(i, x), Self::Sibling(j, y)) => i == j && x == y,
            _ => false,
        }
    }
}

impl Eq for Shape {}

/// Only for looking a shape up, as an address differs from run to run.
impl Hash for Shape {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Declared(name, args) => (name, args).hash(state),
            Self::Datatype(group, index, args) => (group.as_ptr(), index, args).hash(state),
            Self::Array(index, element) => (index, element).hash(state),
            Self::Set(element) | Self::Seq(element) => element.hash(state),
            Self::Parameter(index) => index.hash(state),
            Self::Sibling(index, args) => (index, args).hash(state),
        }
    }
}

impl SortId {
    /// `(Seq String)`
    pub const STRINGS: Self = Self(0);

    fn entry(self) -> &'static Entry {
        INTERNER.read().unwrap_or_else(PoisonError::into_inner).entries[self.0 as usize]
    }

    pub fn shape(self) -> &'static Shape {
        &self.entry().shape
    }

    pub fn sort(self) -> Sort {
        match self.shape() {
            Shape::Declared(..) | Shape::Parameter(_) => Sort::Free(self),
            Shape::Datatype(..) | Shape::Sibling(..) => Sort::Datatype(self),
            Shape::Array(..) | Shape::Set(_) => Sort::Array(self),
            Shape::Seq(_) => Sort::Seq(self),
        }
    }

    /// The sort of an array's indices or of a set's members. A sequence is indexed by integers.
    pub fn index(self) -> Sort {
        if let Shape::Array(index, _) | Shape::Set(index) = *self.shape() { index } else { Sort::Int }
    }

    /// The sort of an array's or a sequence's elements. A set holds Booleans.
    pub fn element(self) -> Sort {
        if let Shape::Array(_, element) | Shape::Seq(element) = *self.shape() { element } else { Sort::Bool }
    }

    pub fn is_set(self) -> bool {
        matches!(self.shape(), Shape::Set(_))
    }

    /// The id as a number, for where only a number fits.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

impl Sort {
    /// `(Seq String)`, which JavaScript's operations give.
    pub const STRINGS: Self = Self::Seq(SortId::STRINGS);

    pub fn of(shape: Shape) -> Self {
        let extents = shape.args().into_iter().map(Self::extent);
        let extent = extents.fold((1, 1), |(depth, size): (u32, u32), arg| {
            (depth.max(arg.0 + 1), size.saturating_add(arg.1))
        });
        let id = INTERNER.write().unwrap_or_else(PoisonError::into_inner).intern(shape, extent);
        id.sort()
    }

    /// A declared sort without arguments. Its name is all that tells it from another.
    pub fn declared(name: &str) -> Self {
        Self::of(Shape::Declared(name.into(), [].into()))
    }

    pub fn array(index: Self, element: Self) -> Self {
        Self::of(Shape::Array(index, element))
    }

    pub fn set(member: Self) -> Self {
        Self::of(Shape::Set(member))
    }

    pub fn seq(element: Self) -> Self {
        Self::of(Shape::Seq(element))
    }

    pub fn id(self) -> Option<SortId> {
        match self {
            Self::Free(id) | Self::Datatype(id) | Self::Array(id) | Self::Seq(id) => Some(id),
            Self::Bool | Self::Int | Self::Real | Self::String | Self::RegLan | Self::BitVec(_) => None,
        }
    }

    /// How many levels its text has, and how many sorts that names. Printing and substituting recurse over
    /// the text, so whoever builds sorts from input limits both.
    pub fn extent(self) -> (u32, u32) {
        self.id().map_or((1, 1), |id| id.entry().extent)
    }

    /// The body of a definition, with `args` in the place of its parameters.
    pub fn substitute(self, args: &[Self]) -> Self {
        self.instantiate(args, None)
    }

    /// Likewise, with each sibling taken from `group`.
    fn instantiate(self, args: &[Self], group: Option<&'static [Datatype]>) -> Self {
        let Some(id) = self.id() else { return self };
        let each = |sorts: &[Self]| sorts.iter().map(|sort| sort.instantiate(args, group)).collect();
        Self::of(match (id.shape(), group) {
            (Shape::Parameter(index), _) => return args.get(*index as usize).copied().unwrap_or(self),
            (Shape::Declared(name, own), _) => Shape::Declared(name.clone(), each(own)),
            (&Shape::Datatype(group, index, ref own), _) | (&Shape::Sibling(index, ref own), Some(group)) => {
                Shape::Datatype(group, index, each(own))
            }
            (Shape::Sibling(index, own), None) => Shape::Sibling(*index, each(own)),
            (Shape::Array(index, element), _) => {
                Shape::Array(index.instantiate(args, group), element.instantiate(args, group))
            }
            (Shape::Set(member), _) => Shape::Set(member.instantiate(args, group)),
            (Shape::Seq(element), _) => Shape::Seq(element.instantiate(args, group)),
        })
    }
}

/// SMT-LIB text.
impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = match *self {
            Self::BitVec(width) => return write!(f, "(_ BitVec {width})"),
            _ if let Some(id) = self.id() => id.shape(),
            _ => return write!(f, "{self:?}"),
        };
        let args = shape.args();
        f.write_str(if args.is_empty() { "" } else { "(" })?;
        match shape {
            Shape::Declared(name, _) => display_name(name).fmt(f),
            Shape::Datatype(group, index, _) => display_name(&group[*index as usize].name).fmt(f),
            Shape::Array(..) => f.write_str("Array"),
            Shape::Set(_) => f.write_str("Set"),
            Shape::Seq(_) => f.write_str("Seq"),
            Shape::Parameter(index) => write!(f, "T{index}"),
            Shape::Sibling(index, _) => write!(f, "D{index}"),
        }?;
        args.iter().try_for_each(|arg| write!(f, " {arg}"))?;
        f.write_str(if args.is_empty() { "" } else { ")" })
    }
}
