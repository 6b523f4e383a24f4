//! Nested sorts, and the equality, order and hash of their values.

use std::collections::{BTreeSet, HashSet};

use base::{Int, Rope};
use ropewalk_term::{Array, Constructor, Data, Datatype, Field, Flaw, Sequence, Shape, Sort, Value};

/// A datatype whose constructors have these fields.
fn definition(name: &str, parameters: u32, constructors: &[&[Sort]]) -> Datatype {
    let constructor = |(index, fields): (usize, &&[Sort])| Constructor {
        name: format!("{name}{index}").into(),
        fields: fields.iter().map(|&sort| Field { name: "field".into(), sort }).collect(),
    };
    Datatype {
        name: name.into(),
        parameters,
        constructors: constructors.iter().enumerate().map(constructor).collect(),
    }
}

fn datatype(name: &str, constructors: &[&[Sort]], args: &[Sort]) -> Sort {
    Sort::datatype(Datatype::group(vec![definition(name, args.len() as u32, constructors)]), 0, args)
}

fn own(args: &[Sort]) -> Sort {
    Sort::of(Shape::Sibling(0, args.into()))
}

fn list(element: Sort) -> Sort {
    let parameter = Sort::of(Shape::Parameter(0));
    datatype("List", &[&[parameter, own(&[parameter])], &[]], &[element])
}

#[test]
fn equal_structure_is_one_sort() {
    let nested = || Sort::array(Sort::seq(list(Sort::Int)), Sort::set(Sort::BitVec(8)));
    assert_eq!(nested(), nested());
    assert_eq!(nested().to_string(), "(Array (Seq (List Int)) (Set (_ BitVec 8)))");
    assert_eq!(Sort::seq(Sort::String), Sort::STRINGS);
    assert_ne!(list(Sort::Int), list(Sort::Bool));
    assert_eq!(list(Sort::Int).id().unwrap().constructors()[0].fields[1].sort, list(Sort::Int));
}

#[test]
fn a_datatype_needs_a_finite_value_and_finitely_many_sorts() {
    let stream = datatype("Stream", &[&[Sort::Int, own(&[])]], &[]);
    assert_eq!(stream.check(), Err(Flaw::IllFounded(stream)));
    assert!(datatype("Map", &[&[Sort::array(Sort::Int, own(&[]))]], &[]).check().is_err());
    assert_eq!(datatype("Tree", &[&[list(own(&[]))]], &[]).check(), Ok(()));
    let growing = own(&[Sort::seq(Sort::of(Shape::Parameter(0)))]);
    assert_eq!(datatype("Nest", &[&[], &[growing]], &[Sort::Int]).check(), Err(Flaw::TooLarge));
}

#[test]
fn listed_values_differ_and_exhaust_a_finite_sort() {
    let colour = datatype("Colour", &[&[], &[], &[]], &[]);
    let either = datatype("Either", &[&[Sort::Bool, colour], &[], &[Sort::BitVec(2)]], &[]);
    let natural = datatype("Nat", &[&[own(&[])], &[]], &[]);
    let tree = datatype("Bush", &[&[own(&[]), own(&[])], &[Sort::String]], &[]);
    let finite = [(colour, 3), (either, 11), (Sort::array(Sort::Bool, colour), 9), (Sort::set(colour), 8)];
    let infinite = [
        natural,
        tree,
        list(colour),
        Sort::set(Sort::Int),
        Sort::array(colour, Sort::String),
        Sort::seq(colour),
        Sort::seq(tree),
        Sort::String,
        Sort::declared("U"),
    ];
    for (sort, size) in
        finite.map(|(sort, size)| (sort, Some(size))).into_iter().chain(infinite.map(|sort| (sort, None)))
    {
        let values: Vec<Value> = (0..800).map_while(|index| Value::listed(sort, index)).collect();
        assert_eq!((sort.size(), values.len() as u64), (size, size.unwrap_or(800)), "{sort}");
        assert!(values.iter().all(|value| value.sort() == sort));
        assert_eq!(values.iter().collect::<HashSet<_>>().len(), values.len(), "{sort}");
        assert_eq!(values.iter().collect::<BTreeSet<_>>().len(), values.len(), "{sort}");
    }
}

#[test]
fn arrays_are_equal_where_their_elements_are() {
    let (index, element) = (Sort::BitVec(2), Sort::Int);
    let sort = Sort::array(index, element).id().unwrap();
    let listed = |sort, index| Value::listed(sort, index).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut array = || {
        let entries: Vec<_> =
            (0..rng.u8(..7)).map(|_| (listed(index, rng.u64(..4)), listed(element, rng.u64(..3)))).collect();
        Array::new(sort, listed(element, rng.u64(..3)), entries)
    };
    for _ in 0..20_000 {
        let (a, b) = (array(), array());
        let agree = (0..4).all(|at| a.get(&listed(index, at)) == b.get(&listed(index, at)));
        assert_eq!(HashSet::from([Value::from(a), Value::from(b)]).len() == 1, agree);
    }
}

#[test]
fn long_deep_and_shared_values_are_compared_by_their_descriptions() {
    let (id, billion) = (Sort::seq(Sort::Int).id().unwrap(), Int::small(1_000_000_000));
    let numbers = |numbers: &[i64]| numbers.iter().map(|&n| Value::Int(n.into())).collect();
    let pairs = Sequence::coded(id, numbers(&[7, 5]), &Rope::from(vec![0, 1]).repeat(&billion));
    let inner = Rope::from(vec![0, 2]).repeat(&(&billion - 1));
    let shifted =
        Sequence::coded(id, numbers(&[5, 9, 7]), &Rope::concat([vec![2].into(), inner, vec![0].into()]));
    assert_eq!(HashSet::from([Value::from(pairs), Value::from(shifted)]).len(), 1);

    let tree = datatype("Twin", &[&[Sort::Int], &[own(&[]), own(&[])]], &[]).id().unwrap();
    let tower = |leaf| {
        let leaf = Value::from(Data::new(tree, 0, numbers(&[leaf])));
        (0..200_000).fold(leaf, |below, _| Data::new(tree, 1, vec![below.clone(), below]).into())
    };
    assert!(tower(1) == tower(1) && tower(1) != tower(2));
}
