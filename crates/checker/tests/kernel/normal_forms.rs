//! The kernel's term for each operator has the operator's value, and each language is what its edges say.

use base::{Map, Set, chars};
use fastrand::Rng;
use ropewalk_checker::Script;
use ropewalk_checker::store::{Fun, Images, Store, Term, is_number};
use term::{Op, Sort, TermId};

use crate::meaning::Meaning;
use crate::samples::{OPERANDS, applications, picks, read, script};

/// Each application on up to `most` choices of operands.
pub fn variants(script: &mut Script, most: usize, random: &mut Rng) -> Vec<TermId> {
    let (mut operands, mut variants) = (Map::<Sort, Vec<TermId>>::default(), Vec::new());
    for operand in read(script, OPERANDS) {
        operands.entry(script.terms.sort(operand)).or_default().push(operand);
    }
    for application in applications(script) {
        let terms = &mut script.terms;
        let choices = |&arg: &TermId| {
            if terms.op(arg).is_literal() { vec![arg] } else { operands[&terms.sort(arg)].clone() }
        };
        let choices = Vec::from_iter(terms.args(application).iter().map(choices));
        variants
            .extend(picks(&choices, most, random).iter().map(|args| terms.app(terms.op(application), args)));
    }
    variants
}

fn assert_images(mut script: Script, originals: &[TermId], most: usize) {
    let (mut store, mut images, random) =
        (Store::default(), Images::new(&script.terms), &mut Rng::with_seed(1));
    let images = Vec::from_iter(originals.iter().map(|&term| images.of(&mut store, term).unwrap()));
    let mut meaning = Meaning::new(&mut store, &mut script);
    for (&original, image) in originals.iter().zip(images) {
        // As reals, so that the image of a bit-vector must not need wrapping around.
        let sort = Some(meaning.terms.sort(original)).filter(|&sort| !is_number(sort)).unwrap_or(Sort::Real);
        let sides = [meaning.convert(original, sort), meaning.of_sort(image, sort)];
        let equation = meaning.terms.app(Op::Eq, &sides);
        meaning.assert_valid(equation, |_| false, most, random);
    }
}

#[test]
fn each_operator_keeps_its_value_on_all_small_values() {
    let mut script = script();
    let originals = applications(&mut script);
    assert_images(script, &originals, 5000);
}

#[test]
fn each_operator_keeps_its_value_on_operands_that_simplify() {
    let mut script = script();
    let originals = variants(&mut script, 130, &mut Rng::with_seed(2));
    assert_images(script, &originals, 10);
}

#[test]
fn what_is_too_large_to_fold_keeps_its_value() {
    let (mut script, long, huge) = (script(), "a0".repeat(9000), "9".repeat(20_000));
    let sum = String::from_iter((0..300).map(|at| format!(" (f (+ i {at}))")));
    let text = format!(
        r#"(+{sum}) (* 2 (+{sum})) (* {huge} {huge} i) (* {huge}.0 r) (str.++ "{long}" "a") (str.indexof "{long}" "0" 2)
        (str.replace_all "{long}" "a" "") (str.to_int "{huge}") (str.from_int {huge}) (str.in_re x (str.to_re "{long}"))
        (str.in_re x (re.++ (str.to_re "{long}") (str.to_re "a"))) (distinct{sum}) (str.len (str.repeat x {huge}))
        (bvand ((_ sign_extend 300) b) ((_ zero_extend 300) c)) (bvashr ((_ sign_extend 300) b) ((_ zero_extend 300) c))
        (bvxor ((_ sign_extend 61) b) #xf0f0f0f0f0f0f0f3) (str.in_re x ((_ re.loop 1 99999999999999999999) re.allchar))"#
    );
    let originals = read(&mut script, &text);
    assert_images(script, &originals, 8);
}

#[test]
fn a_language_is_the_union_of_its_edges() {
    let (mut script, random) = (script(), &mut Rng::with_seed(3));
    let originals = variants(&mut script, 60, random);
    let (mut store, mut images) = (Store::default(), Images::new(&script.terms));
    let mut languages = Vec::from_iter(originals.iter().filter_map(|&term| images.of(&mut store, term)));
    languages.retain(|&language| store.nullable(language).is_some());
    for _ in 0..600 {
        let parts = [0; 2].map(|_| languages[random.usize(..languages.len())]);
        languages.push(match random.u8(..5) {
            0 => store.union(&parts),
            1 => store.inter(&parts),
            2 => store.sequence(&parts),
            3 => store.complement(parts[0]),
            _ => store.repeat(parts[0], random.u64(..3), random.bool().then(|| random.u64(..4))),
        });
    }
    let closure =
        |&language: &Term| store.closure(language, |_, _| false).unwrap().unwrap().into_iter().take(6);
    let states = Set::from_iter(languages.iter().flat_map(closure));
    let kinds = Set::from_iter(states.iter().map(|&state| std::mem::discriminant::<Fun>(store.fun(state))));
    assert_eq!(kinds.len(), 7, "all but Reach and Preimage, which are tested by their axioms");
    let mut meaning = Meaning::new(&mut store, &mut script);
    for state in states {
        let start = if meaning.store.nullable(state).unwrap() { Term::EPSILON } else { Term::NONE };
        let mut ways = vec![meaning.write(start)];
        for edge in meaning.store.edges(state).unwrap().iter() {
            let first = meaning.store.range(edge.low, edge.high);
            let parts = [meaning.write(first), meaning.write(edge.target)];
            ways.push(meaning.terms.app(Op::ReConcat, &parts));
        }
        let sides = [meaning.write(state), meaning.terms.app(Op::ReUnion, &ways)];
        let equation = meaning.terms.app(Op::Eq, &sides);
        meaning.assert_valid(equation, |_| false, 1, random);
    }
}

/// Patterns that overlap themselves are the hard case, and need longer subjects than the axioms are tried on.
#[test]
fn a_preimage_has_the_words_whose_replacement_is_in_the_language() {
    let (mut script, random) = (script(), &mut Rng::with_seed(11));
    let languages = r#"(re.++ re.all (str.to_re "a0") re.all) (re.* (str.to_re "0a")) (re.comp (re.* ((_ re.^ 2) re.allchar)))"#;
    let languages = read(&mut script, languages);
    let (mut store, mut images) = (Store::default(), Images::new(&script.terms));
    let languages = Vec::from_iter(languages.iter().map(|&term| images.of(&mut store, term).unwrap()));
    let mut words = |lengths: std::ops::RangeInclusive<usize>| {
        Vec::from_iter(
            lengths
                .flat_map(|length| picks(&vec![vec!['a', '0']; length], usize::MAX, random))
                .map(String::from_iter),
        )
    };
    let (patterns, replacements, subjects) = (words(1..=4), words(0..=2), words(0..=7));
    for (pattern, with) in
        patterns.iter().flat_map(|pattern| replacements.iter().map(move |with| (pattern, with)))
    {
        for &language in &languages {
            let args = [language, store.word(chars(pattern)), store.word(chars(with))];
            let preimage = store.preimage(0, args).unwrap();
            for s in &subjects {
                let [outer, inner] =
                    [(language, &s.replace(pattern, with)), (preimage, s)].map(|(start, s)| {
                        let end = store.after(start, &chars(s)).unwrap();
                        store.nullable(end).unwrap()
                    });
                assert_eq!(outer, inner, "{s} {pattern} {with}");
            }
        }
    }
}
