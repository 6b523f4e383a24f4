//! The operators on containers against tables and vectors.

use base::{Budget, Int};
use fastrand::Rng;
use ropewalk_eval::Evaluator;
use term::{Constructor, Datatype, Field, Model, Op, Shape, Sort, SortId, TermId, Terms, Value};

fn value_under(terms: &Terms, model: &Model, term: TermId) -> Value {
    Evaluator::new(terms, model, &Budget::of_ticks(20_000_000)).value(term).unwrap()
}

fn value(terms: &mut Terms, op: Op, args: &[TermId]) -> Value {
    let term = terms.app(op, args);
    value_under(terms, &Model::default(), term)
}

fn int(number: i64) -> Value {
    Value::Int(number.into())
}

/// The indices that terms name. If the sort has others, a table has one more entry, for all of those.
struct Indices {
    named: Vec<TermId>,
    other: Option<TermId>,
}

/// A random set of the sort `id`, with its table.
fn random_set(
    terms: &mut Terms,
    rng: &mut Rng,
    id: SortId,
    indices: &Indices,
    depth: u32,
) -> (TermId, Vec<bool>) {
    if depth == 0 {
        let element = rng.bool();
        let table = vec![element; indices.named.len() + indices.other.iter().len()];
        return (terms.app(Op::ConstArray(id), &[TermId::of_bool(element)]), table);
    }
    let (first, mut table) = random_set(terms, rng, id, indices, depth - 1);
    let (op, combine): (Op, fn(bool, bool) -> bool) = match rng.u32(..9) {
        0 => (Op::Union, |a, b| a || b),
        1 => (Op::Inter, |a, b| a && b),
        2 => (Op::Minus, |a, b| a && !b),
        3 => {
            let array = terms.app(Op::Recast(Sort::array(id.index(), Sort::Bool).id().unwrap()), &[first]);
            return (terms.app(Op::Recast(id), &[array]), table);
        }
        _ => {
            let at = rng.usize(..indices.named.len());
            table[at] = rng.bool();
            return (terms.app(Op::Store, &[first, indices.named[at], TermId::of_bool(table[at])]), table);
        }
    };
    let (second, other) = random_set(terms, rng, id, indices, depth - 1);
    (terms.app(op, &[first, second]), table.iter().zip(other).map(|(&a, b)| combine(a, b)).collect())
}

#[test]
fn sets_agree_with_tables_over_finite_and_infinite_sorts() {
    let (mut rng, mut equal) = (Rng::with_seed(1), 0);
    for round in 0..1500 {
        let terms = &mut Terms::default();
        let mut bits =
            |count: i64, width| Vec::from_iter((0..count).map(|n| terms.bit_vector(&n.into(), width)));
        let indices = match round % 4 {
            0 => Indices { named: vec![TermId::FALSE, TermId::TRUE], other: None },
            1 => Indices { named: bits(4, 2), other: None },
            2 => Indices { named: bits(3, 2), other: bits(4, 2).pop() },
            _ => Indices { named: vec![terms.int(-1), terms.int(5)], other: Some(TermId::ZERO) },
        };
        let id = Sort::set(terms.sort(indices.named[0])).id().unwrap();
        let [(a, first), (b, second)] = [5, 4].map(|depth| random_set(terms, &mut rng, id, &indices, depth));
        for (&index, &member) in indices.named.iter().chain(&indices.other).zip(&first) {
            assert_eq!(value(terms, Op::Select, &[a, index]), Value::Bool(member));
        }
        assert_eq!(value(terms, Op::Eq, &[a, b]), Value::Bool(first == second), "{first:?} {second:?}");
        equal += usize::from(first == second);
    }
    assert!(equal > 100, "{equal}");
}

#[test]
fn arrays_are_equal_exactly_if_their_tables_are() {
    let (mut rng, mut equal) = (Rng::with_seed(2), 0);
    let id = Sort::array(Sort::BitVec(2), Sort::Int).id().unwrap();
    for _ in 0..2000 {
        let terms = &mut Terms::default();
        let [(a, first), (b, second)] = [(); 2].map(|()| {
            let mut table = [rng.i64(0..3); 4];
            let default = terms.int(table[0]);
            let mut array = terms.app(Op::ConstArray(id), &[default]);
            for _ in 0..rng.usize(..10) {
                let at = rng.usize(..4);
                table[at] = rng.i64(0..2);
                let args = [array, terms.bit_vector(&at.into(), 2), terms.int(table[at])];
                array = terms.app(Op::Store, &args);
            }
            (array, table)
        });
        let at = rng.usize(..4);
        let index = terms.bit_vector(&at.into(), 2);
        assert_eq!(value(terms, Op::Select, &[a, index]), int(first[at]));
        assert_eq!(value(terms, Op::Distinct, &[a, b]), Value::Bool(first != second));
        equal += usize::from(first == second);
    }
    assert!(equal > 30, "{equal}");
}

fn sequence(terms: &mut Terms, items: &[i64]) -> TermId {
    let mut parts = vec![terms.app(Op::SeqEmpty(Sort::seq(Sort::Int).id().unwrap()), &[])];
    for &item in items {
        let item = terms.int(item);
        parts.push(terms.app(Op::SeqUnit, &[item]));
    }
    terms.app(Op::Concat, &parts)
}

fn replace_all(hay: &[i64], needle: &[i64], with: &[i64]) -> Vec<i64> {
    match hay.strip_prefix(needle) {
        _ if hay.is_empty() || needle.is_empty() => hay.to_vec(),
        Some(rest) => [with, &replace_all(rest, needle, with)].concat(),
        None => [&hay[..1], &replace_all(&hay[1..], needle, with)].concat(),
    }
}

#[test]
fn sequences_agree_with_vectors() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1000 {
        let terms = &mut Terms::default();
        // Each has its own set of items, so that equal items have different codes.
        let [hay, needle, with] = [(7, -1..2), (2, 0..2), (3, 0..4)]
            .map(|(most, items)| Vec::from_iter((0..rng.usize(..=most)).map(|_| rng.i64(items.clone()))));
        let [s, p, t] = [&hay, &needle, &with].map(|items| sequence(terms, items));
        let (start, count) = (rng.i64(-1..9), rng.i64(-1..5));
        let [i, n, two] = [start, count, 2].map(|number| terms.int(number));
        let places =
            Vec::from_iter((0..=hay.len()).filter(|&at| hay[at..].starts_with(&needle)).map(|at| at as i64));
        let from_start = places.iter().find(|&&at| start >= 0 && at >= start);
        for (op, args, expected) in [
            (Op::SeqLen, &[s][..], int(hay.len() as i64)),
            (Op::Eq, &[s, p], Value::Bool(hay == needle)),
            (Op::Contains, &[s, p], Value::Bool(!places.is_empty())),
            (Op::PrefixOf, &[p, s], Value::Bool(hay.starts_with(&needle))),
            (Op::SuffixOf, &[p, s], Value::Bool(hay.ends_with(&needle))),
            (Op::IndexOf, &[s, p, i], int(*from_start.unwrap_or(&-1))),
            (Op::LastIndexOf, &[s, p], int(*places.last().unwrap_or(&-1))),
            (Op::SeqNth, &[s, i], int(*hay.get(start as usize).unwrap_or(&0))),
        ] {
            assert_eq!(value(terms, op, args), expected, "{op:?} {hay:?} {needle:?} {start}");
        }
        let window =
            |count: i64| Vec::from_iter(hay.iter().copied().skip(start as usize).take(count.max(0) as usize));
        let mut updated = hay.clone();
        updated.iter_mut().skip(start as usize).zip(&with).for_each(|(item, new)| *item = *new);
        let replaced = places.first().map_or(hay.clone(), |&at| {
            [&hay[..at as usize], &with, &hay[at as usize + needle.len()..]].concat()
        });
        for (op, args, expected) in [
            (Op::Concat, &[s, t][..], [&hay[..], &with].concat()),
            (Op::At, &[s, i], window(1)),
            (Op::Substr, &[s, i, n], window(count)),
            (Op::Update, &[s, i, t], updated),
            (Op::Replace, &[s, p, t], replaced),
            (Op::ReplaceAll, &[s, p, t], replace_all(&hay, &needle, &with)),
            (Op::Reverse, &[s], hay.iter().rev().copied().collect()),
            (Op::Repeat, &[s, two], hay.repeat(2)),
        ] {
            let found = value(terms, op, args);
            let Value::Seq(items) = &found else { panic!("{op:?} gives {found:?}") };
            assert!(
                items.items().cloned().eq(expected.iter().copied().map(int)),
                "{op:?} {hay:?} {needle:?} {start}"
            );
            let spelled = sequence(terms, &expected);
            assert_eq!(found, value_under(terms, &Model::default(), spelled), "{op:?} is not canonical");
        }
    }
}

#[test]
fn a_long_sequence_is_never_expanded() {
    let (terms, times) = (&mut Terms::default(), Int::power_of_two(80));
    let (body, end, count) = (sequence(terms, &[4, 5]), sequence(terms, &[5, 6]), terms.int(times.clone()));
    let repeated = terms.app(Op::Repeat, &[body, count]);
    let long = terms.app(Op::Concat, &[repeated, end]);
    assert_eq!(value(terms, Op::IndexOf, &[long, end, TermId::ZERO]), Value::Int(&times + &times));
    assert_eq!(value(terms, Op::SeqNth, &[long, count]), int(4));
    let reversed = terms.app(Op::Reverse, &[long]);
    assert_eq!(value(terms, Op::SeqNth, &[reversed, TermId::ZERO]), int(6));
}

/// `nil`, and `cons` of an integer and a list.
fn list_sort() -> SortId {
    let field = |name: &str, sort| Field { name: name.into(), sort };
    let fields = [field("head", Sort::Int), field("tail", Sort::of(Shape::Sibling(0, [].into())))];
    let constructors = [
        Constructor { name: "nil".into(), fields: [].into() },
        Constructor { name: "cons".into(), fields: fields.into() },
    ];
    let list = Datatype { name: "List".into(), parameters: 0, constructors: constructors.into() };
    Sort::datatype(Datatype::group(vec![list]), 0, &[]).id().unwrap()
}

fn list(terms: &mut Terms, items: &[i64]) -> TermId {
    let id = list_sort();
    items.iter().rfold(terms.app(Op::Construct(id, 0), &[]), |tail, &item| {
        let head = terms.int(item);
        terms.app(Op::Construct(id, 1), &[head, tail])
    })
}

#[test]
fn lists_agree_with_vectors() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..500 {
        let terms = &mut Terms::default();
        let [first, second] =
            [4, 3].map(|most| Vec::from_iter((0..rng.usize(..most)).map(|_| rng.i64(1..3))));
        let (a, b) = (list(terms, &first), list(terms, &second));
        assert_eq!(value(terms, Op::Is(0), &[a]), Value::Bool(first.is_empty()));
        assert_eq!(value(terms, Op::Is(1), &[a]), Value::Bool(!first.is_empty()));
        if let [head, rest @ ..] = &first[..] {
            let tail = terms.app(Op::Field(1, 1), &[a]);
            assert_eq!(value(terms, Op::Field(1, 0), &[a]), int(*head));
            assert_eq!(value(terms, Op::Eq, &[tail, b]), Value::Bool(rest == second));
        }
    }
}

#[test]
fn a_model_chooses_only_what_the_standard_leaves_open() {
    let (terms, mut model) = (&mut Terms::default(), Model::default());
    let (one, short) = (terms.int(1), sequence(terms, &[1]));
    for (op, args, expected) in [
        (Op::Field(1, 0), vec![list(terms, &[])], 9),
        (Op::Field(1, 0), vec![list(terms, &[1])], 1),
        (Op::SeqNth, vec![short, one], 9),
        (Op::SeqNth, vec![short, TermId::ZERO], 1),
    ] {
        model.add_row(op, args.iter().map(|&arg| value_under(terms, &model, arg)).collect(), int(9));
        let term = terms.app(op, &args);
        assert_eq!(value_under(terms, &model, term), int(expected), "{op:?}");
    }
}

#[test]
fn a_deep_value_needs_no_recursion() {
    let (terms, mut items) = (&mut Terms::default(), vec![1; 50_000]);
    let a = list(terms, &items);
    items.insert(0, 2);
    let longer = list(terms, &items);
    let b = terms.app(Op::Field(1, 1), &[longer]);
    assert_eq!(value(terms, Op::Eq, &[a, b]), Value::Bool(true));
    assert_eq!(value(terms, Op::Eq, &[a, longer]), Value::Bool(false));
}
