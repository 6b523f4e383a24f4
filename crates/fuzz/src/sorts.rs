//! The container sorts of one formula, drawn at random, and the sorts that they hold.

use term::{Shape, Sort};

use crate::catalogue::{COLOUR, GROUPS, OPTION};
use crate::profile::{Container, Profile};
use crate::values::Values;

/// One or two containers and all their parts, outermost first. With more, their terms would seldom meet.
pub fn draw(profile: &Profile, values: &mut Values) -> Vec<Sort> {
    if profile.outer.is_empty() {
        return Vec::new();
    }
    let count = values.pick(&[1, 1, 1, 2]);
    let mut sorts =
        reached((0..count).map(|_| container(profile.outer, profile, values, 2)).collect::<Vec<_>>());
    if values.has_cofinite_sets && values.one_in(2) {
        let arrays: Vec<Sort> = sorts.iter().copied().filter_map(as_array).collect();
        sorts = reached(sorts.into_iter().chain(arrays));
    }
    sorts
}

/// The array of Booleans that a set can be recast to.
pub fn as_array(set: Sort) -> Option<Sort> {
    set.id().filter(|id| id.is_set()).map(|id| Sort::array(id.index(), Sort::Bool))
}

fn container(kinds: &[Container], profile: &Profile, values: &mut Values, depth: u32) -> Sort {
    match values.pick(kinds) {
        Container::Datatype => {
            let group = values.pick(&GROUPS);
            let index = values.rng.usize(..group.len());
            let args: Vec<Sort> =
                (0..group[index].parameters).map(|_| part(profile, values, depth)).collect();
            Sort::datatype(group, index, &args)
        }
        Container::Array => {
            Sort::array(part(profile, values, depth.saturating_sub(1)), part(profile, values, depth))
        }
        Container::Set => Sort::set(part(profile, values, depth)),
        Container::Sequence => Sort::seq(part(profile, values, depth)),
        Container::Strings => Sort::STRINGS,
    }
}

/// A sort for a container to hold. About a third of the plain ones have so few values that terms exhaust them.
fn part(profile: &Profile, values: &mut Values, depth: u32) -> Sort {
    if depth > 0 && values.one_in(if profile.inner.len() > 3 { 2 } else { 4 }) {
        return container(profile.inner, profile, values, depth - 1);
    }
    match values.rng.u32(..16) {
        0..4 => Sort::Int,
        4..9 => Sort::String,
        9 | 10 => Sort::Bool,
        11 | 12 => Sort::BitVec(values.pick(&[1, 2, 2, 8])),
        13 => Sort::declared("U"),
        14 => Sort::datatype(GROUPS[COLOUR], 0, &[]),
        _ => Sort::datatype(GROUPS[OPTION], 0, &[Sort::Bool]),
    }
}

/// The sorts that the values of `sort` hold directly.
pub fn parts(sort: Sort) -> Vec<Sort> {
    match sort {
        Sort::Datatype(id) => {
            id.constructors().iter().flat_map(|each| &each.fields).map(|field| field.sort).collect()
        }
        _ => sort.id().map_or(Vec::new(), |id| id.shape().args()),
    }
}

/// The `roots` and all that they hold, each once, breadth first.
pub fn reached(roots: impl IntoIterator<Item = Sort>) -> Vec<Sort> {
    let (mut sorts, mut pending) = (Vec::new(), std::collections::VecDeque::from_iter(roots));
    while let Some(sort) = pending.pop_front() {
        if !sorts.contains(&sort) {
            sorts.push(sort);
            pending.extend(parts(sort));
        }
    }
    sorts
}

/// `sort` with an array of Booleans in the place of each set.
pub fn without_sets(sort: Sort) -> Sort {
    match sort.id().map(|id| id.shape()) {
        Some(&Shape::Set(member)) => Sort::array(without_sets(member), Sort::Bool),
        Some(&Shape::Array(index, element)) => Sort::array(without_sets(index), without_sets(element)),
        Some(&Shape::Seq(element)) => Sort::seq(without_sets(element)),
        Some(Shape::Datatype(group, index, args)) => {
            Sort::of(Shape::Datatype(group, *index, args.iter().copied().map(without_sets).collect()))
        }
        _ => sort,
    }
}
