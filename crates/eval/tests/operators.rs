//! Operators against their definitions on vectors and machine integers, and on values of any size.

use base::{Budget, Int, Rope};
use fastrand::Rng;
use ropewalk_eval::{Error, Evaluator};
use term::{Model, Op, Sort, TermId, Terms, Value};

#[derive(Default)]
struct World {
    terms: Terms,
    model: Model,
}

impl World {
    fn text(&mut self, rope: impl Into<Rope>) -> TermId {
        let symbol = self.terms.declare("s", &[], Sort::String);
        self.model.constants.insert(symbol, Value::Str(rope.into()));
        self.terms.app(Op::Symbol(symbol), &[])
    }

    fn value(&mut self, op: Op, args: &[TermId]) -> Result<Value, Error> {
        let term = self.terms.app(op, args);
        Evaluator::new(&self.terms, &self.model, &Budget::of_ticks(20_000_000)).value(term)
    }

    fn rope(&mut self, op: Op, args: &[TermId]) -> Rope {
        let Ok(Value::Str(rope)) = self.value(op, args) else { panic!("{op:?} gives no string") };
        rope
    }

    fn number(&mut self, op: Op, args: &[TermId]) -> Int {
        match self.value(op, args) {
            Ok(Value::Int(number) | Value::Bv(number, _)) => number,
            Ok(Value::Bool(truth)) => i32::from(truth).into(),
            other => panic!("{op:?} gives {other:?}"),
        }
    }
}

fn word(rng: &mut Rng, most: usize) -> String {
    (0..rng.usize(..=most)).map(|_| rng.char('a'..='b')).collect()
}

fn spelled(rope: &Rope) -> String {
    rope.chunks().flatten().map(|&c| char::from(c as u8)).collect()
}

/// Often long enough to stay a tree.
fn random_rope(rng: &mut Rng) -> Rope {
    let mut part = || Rope::from(&*word(rng, 4)).repeat(&[1, 2, 97, 260][rng.usize(..4)].into());
    Rope::concat([part(), part(), part()]).repeat(&rng.u32(1..4).into())
}

#[test]
fn searching_and_replacing_agree_with_the_standard_library() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..1000 {
        let mut world = World::default();
        let (rope, needle) =
            (random_rope(&mut rng), word(&mut rng, 3).repeat([1, 1, 3, 300][rng.usize(..4)]));
        let (hay, with) = (spelled(&rope), "xy".repeat(rng.usize(0..12)));
        let (s, p, t) = (world.text(rope), world.text(&*needle), world.text(&*with));
        let r = world.terms.app(Op::ToRe, &[p]);
        let index = |found: Option<usize>| found.map_or(Int::small(-1), Int::from);
        assert_eq!(world.number(Op::IndexOf, &[s, p, TermId::ZERO]), index(hay.find(&needle)));
        assert_eq!(world.number(Op::LastIndexOf, &[s, p]), index(hay.rfind(&needle)));
        assert_eq!(world.number(Op::PrefixOf, &[p, s]) == 1, hay.starts_with(&needle));
        assert_eq!(world.number(Op::SuffixOf, &[p, s]) == 1, hay.ends_with(&needle));
        assert_eq!(world.number(Op::StrLt, &[s, p]) == 1, hay < needle);
        assert_eq!(spelled(&world.rope(Op::ToUpper, &[s])), hay.to_uppercase());
        let all = if needle.is_empty() { hay.clone() } else { hay.replace(&needle, &with) };
        assert_eq!(spelled(&world.rope(Op::Replace, &[s, p, t])), hay.replacen(&needle, &with, 1));
        assert_eq!(spelled(&world.rope(Op::ReplaceAll, &[s, p, t])), all);
        if needle.len() < 10 {
            assert_eq!(world.number(Op::IndexOfRe, &[s, r, TermId::ZERO]), index(hay.find(&needle)));
            assert_eq!(spelled(&world.rope(Op::ReplaceRe, &[s, r, t])), hay.replacen(&needle, &with, 1));
            assert_eq!(spelled(&world.rope(Op::ReplaceReAll, &[s, r, t])), all);
        }
    }
}

#[test]
fn a_regular_replacement_takes_the_leftmost_and_then_the_shortest_match() {
    let mut world = World::default();
    let [s, a, b, c, x] = ["aabcbc", "a", "b", "c", "x"].map(|text| world.text(text));
    let [a, b, c] = [a, b, c].map(|text| world.terms.app(Op::ToRe, &[text]));
    let all = world.terms.app(Op::ReAll, &[]);
    let (span, star) =
        (world.terms.app(Op::ReConcat, &[a, all, c]), world.terms.app(Op::ReLoop, &[a, TermId::ZERO]));
    let either = world.terms.app(Op::ReUnion, &[span, b]);
    assert_eq!(spelled(&world.rope(Op::ReplaceRe, &[s, either, x])), "xbc");
    assert_eq!(spelled(&world.rope(Op::ReplaceReAll, &[s, either, x])), "xxc");
    assert_eq!(spelled(&world.rope(Op::ReplaceRe, &[s, star, x])), "xaabcbc");
    assert_eq!(spelled(&world.rope(Op::ReplaceReAll, &[s, star, x])), "xxbcbc");
}

#[test]
fn bit_vectors_agree_with_machine_integers() {
    let mut world = World::default();
    let samples = [0u8, 1, 2, 3, 7, 8, 100, 127, 128, 129, 200, 249, 255];
    for (a, b) in samples.into_iter().flat_map(|a| samples.map(|b| (a, b))) {
        let args = [a, b].map(|value| world.terms.bit_vector(&u32::from(value).into(), 8));
        let (s, t) = (i32::from(a as i8), i32::from(b as i8));
        for (op, expected) in [
            (Op::BvSub, s - t),
            (Op::BvMul, s * t),
            (Op::BvUdiv, a.checked_div(b).map_or(255, i32::from)),
            (Op::BvUrem, a.checked_rem(b).map_or(s, i32::from)),
            (Op::BvSdiv, s.checked_div(t).unwrap_or(if s < 0 { 1 } else { -1 })),
            (Op::BvSrem, s.checked_rem(t).unwrap_or(s)),
            (Op::BvSmod, s.checked_rem(t).map_or(s, |rest| (rest + t) % t)),
            (Op::BvShl, s << b.min(8)),
            (Op::BvLshr, i32::from(a) >> b.min(8)),
            (Op::BvAshr, s >> b.min(8)),
            (Op::BvSlt, (s < t).into()),
        ] {
            assert_eq!(world.number(op, &args), Int::from(expected & 255), "{op:?} {a} {b}");
        }
    }
}

#[test]
fn the_model_decides_division_by_zero_and_functions() {
    let mut world = World::default();
    let (five, six) = (world.terms.int(5), world.terms.int(6));
    let f = world.terms.declare("f", &[Sort::Int], Sort::Int);
    let [dividend, zero, quotient] = [5, 0, 9].map(|n| Value::Int(n.into()));
    world.model.add_row(Op::Div, vec![dividend, zero], quotient);
    world.model.functions.insert(f, vec![(vec![Value::Int(6.into())], Value::Int(7.into()))]);
    assert_eq!([five, six].map(|n| world.number(Op::Div, &[n, TermId::ZERO])), [9, 0]);
    assert_eq!([five, six].map(|n| world.number(Op::Mod, &[n, TermId::ZERO])), [5, 6]);
    assert_eq!([five, six].map(|n| world.number(Op::Symbol(f), &[n])), [0, 7]);
}

#[test]
fn huge_strings_are_never_expanded() {
    let mut world = World::default();
    let count = Int::power_of_two(64);
    let huge = |body: &str, end: &str| Rope::concat([Rope::from(body).repeat(&count), end.into()]);
    let (s, quote, doubled) = (world.text(huge("'", "a")), world.text("'"), world.text("''"));
    let (pair, letter) = (world.terms.app(Op::ToRe, &[doubled]), world.text("a"));
    assert_eq!(world.rope(Op::ReplaceAll, &[s, quote, doubled]).len(), &count * 2 + 1);
    assert_eq!(world.rope(Op::ReplaceReAll, &[s, pair, quote]).len(), (&count >> 1) + 1);
    let third = world.text(Rope::from("'").repeat(&count.div_euclid(&3.into())));
    assert_eq!(spelled(&world.rope(Op::ReplaceAll, &[s, third, letter])), "aaa'a");
    let letter = world.terms.app(Op::ToRe, &[letter]);
    assert_eq!(world.number(Op::IndexOfRe, &[s, letter, TermId::ZERO]), count);
    let [padded, spoiled, vast] =
        [huge("0", "42"), huge("1", "x"), huge("1", "")].map(|rope| world.text(rope));
    assert_eq!([padded, spoiled].map(|s| world.number(Op::ToInt, &[s])), [42, -1]);
    assert!(matches!(world.value(Op::ToInt, &[vast]), Err(Error::Stopped(base::Stop::HugeNumber))));
}

#[test]
fn long_chains_take_linear_time() {
    for leftward in [false, true] {
        let mut world = World::default();
        let letters = ["a", "b", "c"].map(|text| world.text(text));
        let (mut s, mut r) = (TermId::EMPTY, world.terms.app(Op::ToRe, &[TermId::EMPTY]));
        for &letter in letters.iter().cycle().take(100_000) {
            let ordered = |a, b| if leftward { [a, b] } else { [b, a] };
            let single = world.terms.app(Op::ToRe, &[letter]);
            s = world.terms.app(Op::Concat, &ordered(s, letter));
            r = world.terms.app(Op::ReConcat, &ordered(r, single));
        }
        assert_eq!(world.number(Op::InRe, &[s, r]), 1);
    }
}

#[test]
fn comparisons_with_long_numerals_agree_with_their_values() {
    let mut rng = Rng::with_seed(0);
    for _ in 0..200 {
        let mut world = World::default();
        let mut sides = [Int::ZERO, Int::ZERO];
        let sums = sides.each_mut().map(|side| {
            let summands = Vec::from_iter((0..rng.usize(2..4)).map(|_| {
                let zeros = Rope::from("0").repeat(&(5000 * rng.usize(..2)).into());
                let digits = "12".repeat([1, 1, 2047, 2049, 2050][rng.usize(..5)]);
                let (factor, text) =
                    (rng.i64(-2..3), world.text(Rope::concat([zeros, digits.as_str().into()])));
                *side += Int::parse(&digits, 10).unwrap() * factor;
                let args = [world.terms.int(factor), world.terms.app(Op::ToInt, &[text])];
                world.terms.app(Op::Mul, &args)
            }));
            world.terms.app(Op::Add, &summands)
        });
        let [a, b] = sides;
        for (op, truth) in [(Op::Lt, a < b), (Op::Le, a <= b), (Op::Eq, a == b)] {
            assert_eq!(world.value(op, &sums), Ok(Value::Bool(truth)));
        }
    }
}
