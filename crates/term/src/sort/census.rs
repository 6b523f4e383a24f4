//! How many values a sort has, which is its default, and a way to list them.
//!
//! Datatypes refer to one another, so the first two are least fixed points over all the sorts in reach. A
//! declared sort counts as infinite.

use std::fmt;

use base::{Int, Map, Ratio, Rope};

use super::{Constructor, Shape, Sort, SortId};
use crate::{Array, Data, Sequence, Value};

/// A datatype that applies itself to ever larger arguments has no end of sorts in it.
pub const MOST_REACHED_SORTS: usize = 4096;
/// Each instance of a datatype has its own copy of the constructors and fields.
const MOST_REACHED_MEMBERS: usize = 1 << 18;
/// How far the text of a field's sort may grow through instances, in levels and in names.
const LARGEST_EXTENT: (u32, u32) = (64, 4096);
/// No query can name this many values, so a larger sort is as good as infinite.
const PLENTY: u64 = 1 << 32;

/// Why a sort cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// This datatype in it has no finite value.
    IllFounded(Sort),
    TooLarge,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IllFounded(sort) => write!(f, "the datatype {sort} is ill-founded: it has no finite value"),
            Self::TooLarge => write!(
                f,
                "a datatype may involve {MOST_REACHED_SORTS} sorts, each at most {} levels deep, and \
                 {MOST_REACHED_MEMBERS} constructors and fields",
                LARGEST_EXTENT.0
            ),
        }
    }
}

#[derive(Clone)]
pub(super) struct Census {
    default: Value,
    size: Option<u64>,
}

/// The sorts that the values of `id` hold directly.
fn parts(id: SortId) -> Vec<Sort> {
    match id.shape() {
        Shape::Datatype(..) => {
            id.constructors().iter().flat_map(|each| &each.fields).map(|field| field.sort).collect()
        }
        Shape::Declared(..) => Vec::new(),
        shape => shape.args(),
    }
}

/// What `step` finds for each of `sorts`, in rounds that see only what the earlier ones found. So the result
/// for one sort does not depend on which others are listed. A sort is tried again only when a part of it is new.
fn fixed_point<T>(
    sorts: &[SortId],
    holders: &Map<SortId, Vec<SortId>>,
    step: impl Fn(SortId, &Map<SortId, T>) -> Option<T>,
) -> Map<SortId, T> {
    let (mut known, mut open) = (Map::default(), sorts.to_vec());
    while !open.is_empty() {
        let found: Vec<(SortId, T)> = open.iter().filter_map(|&id| Some((id, step(id, &known)?))).collect();
        open = found.iter().filter_map(|(id, _)| holders.get(id)).flatten().copied().collect();
        known.extend(found);
        let mut seen = base::Set::default();
        open.retain(|&id| !known.contains_key(&id) && seen.insert(id));
    }
    known
}

/// A default that an earlier census found is the same one, and is shared so that it is kept only once.
fn default_step(id: SortId, known: &Map<SortId, Value>) -> Option<Value> {
    let found = first_value(id, known)?;
    Some(if let Some(Ok(earlier)) = id.entry().census.get() { earlier.default.clone() } else { found })
}

fn first_value(id: SortId, known: &Map<SortId, Value>) -> Option<Value> {
    let default =
        |sort: Sort| sort.id().map_or_else(|| Value::default_of(sort), |id| known.get(&id).cloned());
    Some(match id.shape() {
        Shape::Datatype(..) => id.constructors().iter().enumerate().find_map(|(index, constructor)| {
            let fields = constructor.fields.iter().map(|field| default(field.sort)).collect::<Option<_>>()?;
            Some(Data::new(id, index as u32, fields).into())
        })?,
        Shape::Array(..) | Shape::Set(_) => Array::constant(id, default(id.element())?).into(),
        Shape::Seq(_) => Sequence::new(id, Vec::new()).into(),
        _ => Value::Element(id, 0),
    })
}

fn size_step(id: SortId, known: &Map<SortId, u64>) -> Option<u64> {
    let size = |sort: Sort| sort.id().map_or_else(|| sort.size(), |id| known.get(&id).copied());
    let size = match id.shape() {
        Shape::Datatype(..) => {
            id.constructors().iter().try_fold(0, |sum: u64, each| sum.checked_add(product(each, size)?))?
        }
        Shape::Array(..) | Shape::Set(_) => match size(id.element())? {
            1 => 1,
            elements => elements.checked_pow(size(id.index())? as u32)?,
        },
        _ => return None,
    };
    (size < PLENTY).then_some(size)
}

/// The number of values that a constructor makes.
fn product(constructor: &Constructor, size: impl Fn(Sort) -> Option<u64>) -> Option<u64> {
    constructor.fields.iter().try_fold(1, |product: u64, field| product.checked_mul(size(field.sort)?))
}

impl SortId {
    fn census(self) -> &'static Result<Census, Flaw> {
        let known = &self.entry().census;
        known.get().unwrap_or_else(|| {
            let census = self.take_census();
            known.get_or_init(|| census)
        })
    }

    /// Also fills in the census of every other sort in reach.
    fn take_census(self) -> Result<Census, Flaw> {
        let (mut sorts, mut seen, mut next) = (vec![self], base::Set::from_iter([self]), 0);
        let (mut holders, mut members) = (Map::<SortId, Vec<SortId>>::default(), 0);
        while let Some(&id) = sorts.get(next) {
            let (depth, size) = id.entry().extent;
            if sorts.len() > MOST_REACHED_SORTS || depth > LARGEST_EXTENT.0 || size > LARGEST_EXTENT.1 {
                return Err(Flaw::TooLarge);
            }
            let parts = parts(id);
            members += id.constructors().len() + parts.len();
            if members > MOST_REACHED_MEMBERS {
                return Err(Flaw::TooLarge);
            }
            for part in parts.into_iter().filter_map(Sort::id) {
                holders.entry(part).or_default().push(id);
                sorts.extend(seen.insert(part).then_some(part));
            }
            next += 1;
        }
        let (defaults, sizes) =
            (fixed_point(&sorts, &holders, default_step), fixed_point(&sorts, &holders, size_step));
        if let Some(empty) =
            sorts.iter().find(|id| !defaults.contains_key(id) && matches!(id.sort(), Sort::Datatype(_)))
        {
            return Err(Flaw::IllFounded(empty.sort()));
        }
        let census = |id| Some(Census { default: defaults.get(&id)?.clone(), size: sizes.get(&id).copied() });
        for &id in &sorts[1..] {
            census(id).inspect(|census| _ = id.entry().census.set(Ok(census.clone())));
        }
        census(self).ok_or(Flaw::IllFounded(self.sort()))
    }
}

impl Sort {
    /// Whether terms may have this sort. `RegLan` may not be a part of it, which is the caller's to check.
    pub fn check(self) -> Result<(), Flaw> {
        self.id().map_or(Ok(()), |id| id.census().as_ref().map(|_| ()).map_err(|flaw| *flaw))
    }

    /// This sort and those that its values hold at any depth, each once.
    pub fn reachable(self) -> Vec<Self> {
        let (mut sorts, mut seen, mut next) = (vec![self], base::Set::from_iter([self]), 0);
        while let Some(sort) = sorts.get(next) {
            sorts.extend(sort.id().map(parts).into_iter().flatten().filter(|&part| seen.insert(part)));
            next += 1;
        }
        sorts
    }

    /// Whether a value may hold an element of a declared sort, which no literal spells.
    pub fn has_elements(self) -> bool {
        self.id().is_some() && self.reachable().iter().any(|sort| matches!(sort, Self::Free(_)))
    }

    /// The number of values, unless there are more than any query can name.
    pub fn size(self) -> Option<u64> {
        match self {
            Self::Bool => Some(2),
            Self::BitVec(width) => 1u64.checked_shl(width).filter(|&size| size < PLENTY),
            _ => self.id()?.census().as_ref().ok()?.size,
        }
    }
}

impl Value {
    /// The value of a symbol that nothing constrains. `RegLan` has none.
    pub fn default_of(sort: Sort) -> Option<Self> {
        Some(match sort {
            Sort::Bool => Self::Bool(false),
            Sort::Int => Self::Int(Int::ZERO),
            Sort::Real => Ratio::ZERO.into(),
            Sort::String => Self::Str(Rope::EMPTY),
            Sort::BitVec(width) => Self::Bv(Int::ZERO, width),
            _ => sort.id()?.census().as_ref().ok()?.default.clone(),
        })
    }

    /// The value at `index` in a list of different, simple values of `sort`, which starts with its default.
    /// A sequence in it only repeats the default of its items. If the sort has a size, the list has all its values and then ends.
    pub fn listed(sort: Sort, index: u64) -> Option<Self> {
        if index == 0 {
            return Self::default_of(sort);
        } else if index >= sort.size().unwrap_or(PLENTY) {
            return None;
        }
        Some(match sort {
            Sort::Bool => Self::Bool(true),
            Sort::Int => Self::Int((index as i64).into()),
            Sort::Real => Ratio::from(Int::from(index)).into(),
            Sort::BitVec(width) => Self::Bv((index as i64).into(), width),
            Sort::String => {
                let rests = std::iter::successors(Some(index - 1), |rest| (rest / 26).checked_sub(1));
                Self::Str(rests.map(|rest| u32::from('a') + (rest % 26) as u32).collect::<Vec<u32>>().into())
            }
            Sort::RegLan => return None,
            Sort::Free(id) => Self::Element(id, index as u32),
            Sort::Datatype(id) => listed_data(id, index)?.into(),
            Sort::Array(id) => {
                let digits = digits(index, std::iter::repeat(id.element())).take_while(|digit| digit.1);
                let entries = (0..).zip(digits).map(|(at, (digit, _))| {
                    Self::listed(id.index(), at).zip(Self::listed(id.element(), digit))
                });
                Array::new(id, Self::default_of(id.element())?, entries.collect::<Option<Vec<_>>>()?).into()
            }
            Sort::Seq(id) => {
                let codes = Rope::from(vec![0]).repeat(&(index as i64).into());
                Sequence::coded(id, vec![Self::default_of(id.element())?], &codes).into()
            }
        })
    }
}

/// `index` in the mixed radix of the sizes of `sorts`, and for each digit whether anything was left for it.
/// The first sort without a size takes all the rest.
fn digits(mut index: u64, sorts: impl Iterator<Item = Sort>) -> impl Iterator<Item = (u64, bool)> {
    sorts.map(move |sort| {
        let (radix, is_left) = (sort.size().unwrap_or(PLENTY), index > 0);
        let digit = index % radix;
        index /= radix;
        (digit, is_left)
    })
}

/// A value that has the number of its list as its depth is built from the inside out, as that may be great.
fn listed_data(mut id: SortId, mut index: u64) -> Option<Data> {
    let mut outer = Vec::new();
    let mut data = loop {
        let (tag, digits) = choose_constructor(id, index)?;
        let sorts = id.constructors()[tag as usize].fields.iter().map(|field| field.sort);
        let is_deep = |(sort, digit): (Sort, &u64)| {
            matches!(sort, Sort::Datatype(_)) && sort.size().is_none() && *digit > 0
        };
        let deep = sorts.clone().zip(&digits).position(is_deep);
        let field = |(at, sort)| Value::listed(sort, if Some(at) == deep { 0 } else { digits[at] });
        let fields: Vec<Value> = sorts.enumerate().map(field).collect::<Option<_>>()?;
        let Some(at) = deep else { break Data::new(id, tag, fields) };
        let inner = fields[at].sort().id()?;
        outer.push((id, tag, fields, at));
        (id, index) = (inner, digits[at]);
    };
    for (id, tag, mut fields, at) in outer.into_iter().rev() {
        fields[at] = data.into();
        data = Data::new(id, tag, fields);
    }
    Some(data)
}

/// The constructor of the value at `index`, and the index of each of its fields. That of the default comes first.
/// So a field has a smaller index, or else a default that was found in an earlier round, and the descent ends.
fn choose_constructor(id: SortId, mut index: u64) -> Option<(u32, Vec<u64>)> {
    let Value::Data(default) = Value::default_of(Sort::Datatype(id))? else { return None };
    let others = (0..id.constructors().len() as u32).filter(|&tag| tag != default.constructor());
    for tag in [default.constructor()].into_iter().chain(others) {
        let constructor = &id.constructors()[tag as usize];
        if let Some(size) = product(constructor, Sort::size).filter(|&size| size <= index) {
            index -= size;
            continue;
        }
        // A field that is no datatype varies first, which keeps the value shallow.
        let mut fields: Vec<(usize, Sort)> =
            constructor.fields.iter().map(|field| field.sort).enumerate().collect();
        fields.sort_by_key(|field| matches!(field.1, Sort::Datatype(_)));
        let mut indices = vec![0; fields.len()];
        for (field, (digit, _)) in fields.iter().zip(digits(index, fields.iter().map(|field| field.1))) {
            indices[field.0] = digit;
        }
        return Some((tag, indices));
    }
    None
}
