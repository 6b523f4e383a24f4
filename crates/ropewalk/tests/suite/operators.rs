//! Operators that are spelled with others, against their definitions on every small input.

use base::{Budget, Int};
use smtlib::build;
use term::{Model, TermId, Terms, Value};

fn evaluate(name: &str, indices: &[i64], args: impl FnOnce(&mut Terms) -> Vec<TermId>) -> Value {
    let mut terms = Terms::default();
    let (args, indices) = (args(&mut terms), Vec::from_iter(indices.iter().map(|&index| Int::small(index))));
    let term = build::apply(&mut terms, name, &indices, &args).unwrap();
    eval::Evaluator::new(&terms, &Model::default(), &Budget::unlimited()).value(term).unwrap()
}

fn number(value: Value) -> i64 {
    match value {
        Value::Bool(value) => value.into(),
        Value::Int(value) | Value::Bv(value, _) => value.to_i64().unwrap(),
        other => panic!("{other:?} is not a number"),
    }
}

#[test]
fn bit_vectors() {
    for width in 1..=4 {
        let (size, half) = (1 << width, 1 << (width - 1));
        let signed = |value: i64| if value < half { value } else { value - size };
        let outside = |value: i64| i64::from(!(-half..half).contains(&value));
        let rotated = |value: i64, by: i64| ((value * size + value) << by.rem_euclid(width) >> width) % size;
        for (a, b) in (0..size).flat_map(|a| (0..size).map(move |b| (a, b))) {
            let apply = |name, indices: &[i64], args: &[i64]| {
                let literals = |terms: &mut Terms| {
                    Vec::from_iter(args.iter().map(|&arg| terms.bit_vector(&arg.into(), width as u32)))
                };
                number(evaluate(name, indices, literals))
            };
            let (x, y) = (signed(a), signed(b));
            for (name, expected) in [
                ("bvnand", !(a & b) & (size - 1)),
                ("bvnor", !(a | b) & (size - 1)),
                ("bvxnor", !(a ^ b) & (size - 1)),
                ("bvcomp", (a == b).into()),
                ("bvugt", (a > b).into()),
                ("bvule", (a <= b).into()),
                ("bvuge", (a >= b).into()),
                ("bvsgt", (x > y).into()),
                ("bvsle", (x <= y).into()),
                ("bvsge", (x >= y).into()),
                ("bvuaddo", (a + b >= size).into()),
                ("bvusubo", (a < b).into()),
                ("bvumulo", (a * b >= size).into()),
                ("bvsaddo", outside(x + y)),
                ("bvssubo", outside(x - y)),
                ("bvsmulo", outside(x * y)),
                ("bvsdivo", x.checked_div(y).map_or(0, outside)),
                ("bvumul_noovfl", (a * b < size).into()),
                ("bvsmul_noovfl", (x * y < half).into()),
                ("bvsmul_noudfl", (x * y >= -half).into()),
                ("ext_rotate_left", rotated(a, b)),
                ("ext_rotate_right", rotated(a, -b)),
            ] {
                assert_eq!(apply(name, &[], &[a, b]), expected, "{name} {a} {b} at width {width}");
            }
            assert_eq!(apply("bvnego", &[], &[a]), outside(-x));
            assert_eq!(apply("bvredor", &[], &[a]), i64::from(a != 0));
            assert_eq!(apply("bvredand", &[], &[a]), i64::from(x == -1));
            assert_eq!(apply("rotate_left", &[b], &[a]), rotated(a, b));
            assert_eq!(apply("rotate_right", &[b], &[a]), rotated(a, -b));
            assert_eq!(apply("repeat", &[b % 15 + 1], &[a]), (0..=b % 15).fold(0, |high, _| high * size + a));
            assert_eq!(apply("concat", &[], &[a, b, a]), (a * size + b) * size + a);
        }
    }
}

#[test]
fn connectives_and_arithmetic() {
    for code in 0..125 {
        let [a, b, c] = [code % 5 - 2, code / 5 % 5 - 2, code / 25 - 2];
        let ints = |name, indices: &[i64], args: &[i64]| {
            number(evaluate(name, indices, |terms| args.iter().map(|&arg| terms.int(arg)).collect()))
        };
        assert_eq!(ints("-", &[], &[a, b, c]), a - b - c);
        assert_eq!(ints(">=", &[], &[a, b, c]), i64::from(a >= b && b >= c));
        assert_eq!(ints("<", &[], &[a, b, c]), i64::from(a < b && b < c));
        assert_eq!(ints("=", &[], &[a, b, c]), i64::from(a == b && b == c));
        assert_eq!(ints("divisible", &[b + 3], &[a]), i64::from(a % (b + 3) == 0));
        assert_eq!(ints("^", &[], &[a, b + 3]), a.pow((b + 3) as u32));
        if b != 0 && c != 0 {
            assert_eq!(ints("div", &[], &[7 * a, b, c]), (7 * a).div_euclid(b).div_euclid(c));
            assert_eq!(ints("rem", &[], &[a, b]), a.rem_euclid(b) * b.signum());
        }
        let [p, q, r] = [a > 0, b > 0, c > 0];
        let holds = |name, indices: &[i64]| {
            number(evaluate(name, indices, |_| [p, q, r].map(TermId::of_bool).into())) == 1
        };
        let weight = |[x, y, z]: [i64; 3]| x * i64::from(p) + y * i64::from(q) + z * i64::from(r);
        assert_eq!(holds("=>", &[]), !p || !q || r);
        assert_eq!(holds("xor", &[]), p ^ q ^ r);
        assert_eq!(holds("at-most", &[1]), weight([1; 3]) <= 1);
        assert_eq!(holds("at-least", &[2]), weight([1; 3]) >= 2);
        assert_eq!(holds("pble", &[3, 1, 2, 4]), weight([1, 2, 4]) <= 3);
        assert_eq!(holds("pbge", &[3, 1, 2, 4]), weight([1, 2, 4]) >= 3);
        assert_eq!(holds("pbeq", &[3, 1, 2, 3]), weight([1, 2, 3]) == 3);
    }
}

#[test]
fn c_strings() {
    let buffers: Vec<Vec<u32>> = (0..=3)
        .flat_map(|len| {
            (0..3u32.pow(len)).map(move |code| (0..len).map(|at| code / 3u32.pow(at) % 3).collect())
        })
        .collect();
    let apply = |name, indices: &[i64], args: &[&[u32]]| {
        evaluate(name, indices, |terms| args.iter().map(|&arg| terms.string(arg)).collect())
    };
    let chars = |value| if let Value::Str(rope) = value { rope.to_vec(usize::MAX) } else { None };
    for source in &buffers {
        let text = source.split(|&code| code == 0).next().unwrap();
        assert_eq!(chars(apply("c.str", &[], &[source])).unwrap(), text);
        assert_eq!(number(apply("c.strlen", &[1], &[source])), text.len() as i64 % 2);
        for destination in &buffers {
            let expected = [text, &[0], destination.get(text.len() + 1..).unwrap_or_default()].concat();
            assert_eq!(chars(apply("c.strcpy", &[], &[destination, source])), Some(expected));
        }
    }
}
