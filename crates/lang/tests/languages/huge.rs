//! Counts, lengths and depths far beyond enumeration, each within a budget of ticks.

use base::{Budget, Int, Rope, Stop, chars};
use ropewalk_lang::{CharSet, Item, Languages, Membership, Piece, Regex, System};

const BILLION: i64 = 1_000_000_000;
const DEEP: i64 = 100_000;

/// Builds expressions tersely.
#[derive(Default)]
struct Builder(std::cell::RefCell<Languages>);

impl Builder {
    fn word(&self, text: &str) -> Regex {
        self.0.borrow_mut().word(&chars(text))
    }

    fn range(&self, lo: char, hi: char) -> Regex {
        self.0.borrow_mut().chars(CharSet::range(lo.into(), hi.into()))
    }

    fn then(&self, factors: &[Regex]) -> Regex {
        self.0.borrow_mut().concat_all(factors)
    }

    fn or(&self, members: &[Regex]) -> Regex {
        self.0.borrow_mut().union(members)
    }

    fn and(&self, members: &[Regex]) -> Regex {
        self.0.borrow_mut().inter(members)
    }

    fn not(&self, r: Regex) -> Regex {
        self.0.borrow_mut().complement(r)
    }

    fn star(&self, r: Regex) -> Regex {
        self.0.borrow_mut().star(r)
    }

    fn times(&self, r: Regex, lo: i64, hi: i64) -> Regex {
        self.0.borrow_mut().repeat(r, lo.into(), Some(hi.into()))
    }

    fn containing(&self, text: &str) -> Regex {
        self.then(&[Regex::ALL, self.word(text), Regex::ALL])
    }

    /// The words with `text` at a distance from their end.
    fn before_end(&self, text: &str, distance: i64) -> Regex {
        self.then(&[Regex::ALL, self.word(text), self.times(Regex::ANY_CHAR, distance, distance)])
    }

    fn matches(&self, r: Regex, word: &Rope) -> Result<bool, Stop> {
        self.0.borrow_mut().matches(r, word, &Budget::of_ticks(200_000))
    }

    /// Whether there is a word, of `length` if that is given. The word is checked.
    fn inhabited(&self, r: Regex, length: Option<Int>, ticks: u64) -> Result<bool, Stop> {
        let (store, budget) = (&mut *self.0.borrow_mut(), &Budget::of_ticks(ticks));
        let word = match &length {
            Some(length) => store.witness_of_length(r, length, budget)?,
            None => store.witness(r, budget)?,
        };
        let Some(word) = word else { return Ok(false) };
        assert!(length.is_none_or(|length| word.len() == length));
        assert!(store.matches(r, &word, budget)?);
        Ok(true)
    }
}

fn power(text: &str, count: i64) -> Rope {
    Rope::from(text).repeat(&count.into())
}

#[test]
fn matching_jumps_counters() {
    let b = Builder::default();
    let (a, letter, n) = (b.word("a"), b.range('a', 'z'), BILLION);
    let row = b.then(&[b.times(a, DEEP, DEEP), b.word("b")]);
    let row_text = Rope::concat([power("a", DEEP), "b".into()]);
    let uneven = b.or(&[a, b.word("bc")]);
    for (index, (r, word, expected)) in [
        (b.times(letter, n, n), power("xy", n / 2), true),
        (b.times(uneven, n, n), power("abc", n / 2), true),
        (b.times(uneven, n, n), power("abc", n / 2 + 1), false),
        (b.times(uneven, 0, n), power("aabc", n / 3 + 1), false),
        (
            b.then(&[b.times(letter, 0, n), b.word("ab"), b.star(a)]),
            Rope::concat([power("ab", n / 2), "aa".into()]),
            true,
        ),
        (
            b.then(&[b.times(a, n, n), b.times(b.word("b"), 1, n), b.star(letter)]),
            Rope::concat([power("a", n), power("b", n)]),
            true,
        ),
        (b.star(row), row_text.repeat(&n.into()), true),
        (b.then(&[b.times(row, n, n), Regex::ALL]), row_text.repeat(&(n + 1).into()), true),
        (b.star(b.times(a, n, n)), power("a", n * n), true),
        (b.star(b.times(a, n, n)), power("a", n * n + 1), false),
        (b.then(&[b.star(letter), b.word("ab"), b.times(letter, n, n)]), power("ab", n), true),
        (b.not(b.times(uneven, 0, n)), power("a", n + 1), true),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(b.matches(r, &word), Ok(expected), "case {index}");
    }
}

#[test]
fn shared_ropes_are_read_once() {
    let b = Builder::default();
    let word = (0..100).fold(Rope::from("ab"), |half, _| Rope::concat([half.clone(), half]));
    assert_eq!(b.matches(b.star(b.word("abab")), &word), Ok(true));
    assert_eq!(b.matches(b.containing("bb"), &word), Ok(false));
    let only = b.0.borrow_mut().rope(&word);
    assert_eq!(b.0.borrow().length_bounds(only).0, word.len());
}

#[test]
fn emptiness_needs_no_unrolling_and_no_determinisation() {
    let b = Builder::default();
    let (a, letter, n) = (b.word("a"), b.range('a', 'z'), BILLION);
    let (pairs, triples) = (b.times(b.word("aa"), 1, n), b.times(b.word("aaa"), n / 2, n));
    for (index, (r, expected)) in [
        (b.and(&[b.times(letter, n, n), b.containing("mid"), b.before_end("end", 0)]), true),
        (b.and(&[b.times(letter, n, n), b.containing("m1d")]), false),
        (b.and(&[b.times(letter, 5, n), b.not(b.times(letter, 0, n - 1))]), true),
        (b.and(&[pairs, triples]), true),
        (b.and(&[pairs, b.then(&[a, pairs])]), false),
        (b.and(&[b.then(&[b.times(a, n, n), b.star(letter)]), b.containing("b")]), true),
        (b.and(&[b.then(&[b.times(a, n, n), b.star(letter)]), b.containing("0")]), false),
        (b.and(&[b.before_end("a", 1000), b.before_end("b", 1000)]), false),
        (b.and(&[b.before_end("a", 100), b.not(b.before_end("a", 99))]), true),
        (b.and(&[b.before_end("ba", 100), b.not(b.before_end("a", 100))]), false),
        (b.times(b.before_end("a", 0), 1000, 1000), true),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(b.inhabited(r, None, 500_000), Ok(expected), "case {index}");
    }
}

#[test]
fn words_of_huge_lengths() {
    let b = Builder::default();
    let (ab, n, huge) = (b.word("ab"), BILLION, Int::power_of_two(64));
    let nested = (0..3).fold(ab, |r, _| b.times(r, 2, 1000));
    let coins = b.or(&[b.word("aaa"), b.word("bbbbb"), b.word("ccccccccccc")]);
    for (index, (r, length, expected)) in [
        (b.times(ab, 1, 1_000_000), Int::small(2_000_000), true),
        (b.times(ab, 1, 1_000_000), Int::small(1_999_999), false),
        (nested, Int::small(2 * n), true),
        (b.star(coins), huge.clone(), true),
        (b.times(coins, n, n), Int::small(7 * n + 2), true),
        (b.times(coins, n, n), Int::small(7 * n + 1), false),
        (b.times(coins, 0, n), Int::small(11 * n - 6), true),
        (b.times(coins, 0, n), Int::small(11 * n - 7), false),
        (b.and(&[b.star(coins), b.containing("cb"), b.not(b.containing("aaaa"))]), huge.clone(), true),
        (b.and(&[b.star(ab), b.containing("ba")]), huge + 1, false),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(b.inhabited(r, Some(length), 3_000_000), Ok(expected), "case {index}");
    }
    let lengths = b.0.borrow_mut().lengths(nested, &Budget::of_ticks(1000)).expect("one progression");
    assert!(
        matches!(lengths.progressions(), [only] if only.first == 16 && only.step == 2 && only.last == Some((2 * n).into()))
    );
}

#[test]
fn depth_and_width_cost_linear_time_and_no_stack() {
    let b = Builder::default();
    let (classes, a, ticks) = ([b.range('a', 'z'), b.range('0', 'z')], b.word("a"), 300 * DEEP as u64);
    let class = |index: i64| classes[index as usize % 2];
    let words: Vec<Regex> =
        (0..DEEP).map(|index| b.word(&format!("w{}", index * 7919 % 1_000_003))).collect();
    let ending = b.before_end("w", 0);
    for (index, (r, expected)) in [
        ((0..DEEP).fold(Regex::ALL, |r, index| b.then(&[class(index), r])), true),
        ((0..DEEP).fold(a, |r, index| b.then(&[r, class(index)])), true),
        (b.or(&words), false),
        (words.iter().fold(Regex::NONE, |r, &word| b.or(&[r, word])), false),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(b.inhabited(b.and(&[r, ending]), None, ticks), Ok(expected), "case {index}");
        let store = &mut *b.0.borrow_mut();
        assert!(
            store.lengths(r, &Budget::of_ticks(ticks)).is_ok_and(|lengths| lengths.progressions().len() == 1)
        );
        assert!(store.alphabet(r).contains('w'.into()));
    }
    let nested = (0..DEEP).fold(a, |r, index| b.not(b.then(&[r, class(index)])));
    assert_eq!(b.0.borrow_mut().matches(nested, &"!".into(), &Budget::of_ticks(ticks)), Ok(true));
}

#[test]
fn systems_with_huge_pieces() -> Result<(), Stop> {
    let b = Builder::default();
    let (ab, huge) = (b.star(b.word("ab")), Int::power_of_two(64));
    let letters = b.times(b.range('a', 'z'), BILLION, BILLION);
    let membership = |pieces: &[usize], language| Membership {
        items: pieces.iter().copied().map(Item::Piece).collect(),
        language,
    };
    let memberships = vec![
        membership(&[0, 1], ab),
        membership(&[1, 0, 0], b.star(b.word("ba"))),
        Membership {
            items: vec![Item::Piece(2), Item::Word("mid".into()), Item::Piece(3)],
            language: letters,
        },
    ];
    let (store, budget) = (&mut *b.0.borrow_mut(), &Budget::of_ticks(100_000));
    let mut system = System { memberships, pieces: Vec::new() };
    for (lengths, solvable) in
        [([0.into(), huge.clone()], false), ([huge.clone(), 0.into()], false), ([0.into(), 0.into()], true)]
    {
        let lengths = lengths.into_iter().chain([BILLION / 2, BILLION / 2 - 3].map(Int::small));
        system.pieces = lengths.map(|length| Piece { length, is_character: false }).collect();
        assert_eq!(system.solve(store, budget)?.is_some(), solvable);
    }
    system.memberships[1].items.pop();
    (system.pieces[0].length, system.pieces[1].length) = (&huge + 1, &huge - 1);
    let values = system.solve(store, budget)?.expect("odd lengths make the pieces conjugate");
    assert!(store.matches(ab, &Rope::concat(values[..2].iter().cloned()), budget)?);
    assert!(store.matches(
        letters,
        &Rope::concat([values[2].clone(), "mid".into(), values[3].clone()]),
        budget
    )?);
    system.memberships.drain(..2);
    system.memberships[0].language = store.without_counters(letters);
    assert!(system.condition(store, budget)?.is_true());
    Ok(())
}

#[test]
fn a_cut_at_a_counter_leaves_one_half_of_one_length() {
    let b = Builder::default();
    let (letters, dash) = (b.times(b.range('a', 'z'), BILLION, BILLION), b.word("-"));
    let any = b.star(b.range('0', '9'));
    let cut = |factors: &[Regex]| {
        let whole = b.then(factors);
        b.0.borrow_mut().cut_at_counter(whole)
    };
    assert_eq!(cut(&[letters, any]), Some([letters, any]));
    assert_eq!(cut(&[any, letters]), Some([any, letters]));
    assert_eq!(cut(&[dash, letters, any]), Some([dash, b.then(&[letters, any])]));
    assert_eq!(cut(&[any, letters, dash]), Some([b.then(&[any, letters]), dash]));
    assert_eq!((cut(&[any, letters, any]), cut(&[letters])), (None, None));
}

#[test]
fn reversing_an_automaton_stops_with_the_budget() {
    let (mut store, size) = (Languages::default(), DEEP as usize);
    let cycle = (0..size).map(|state| (state == 0, vec![(CharSet::all(), (state + 1) % size)]));
    let language = store.automaton(cycle.collect(), 0);
    assert_eq!(store.before(language, &Rope::from("a"), &Budget::of_ticks(1000)), Err(Stop::Effort));
}

#[test]
fn a_repetition_lines_up_with_a_loop_over_an_ambiguous_body() {
    let b = Builder::default();
    let digits = b.then(&[b.range('0', '9'), b.star(b.range('0', '9'))]);
    let body = b.then(&[digits, b.word("&"), digits, Regex::ANY_CHAR, Regex::ALL]);
    let r = b.then(&[b.word("v"), digits, b.times(body, BILLION, BILLION), b.word("!")]);
    let word = |end: &str| Rope::concat(["v1".into(), power("0&0a", BILLION), end.into()]);
    assert_eq!(b.matches(r, &word("!")), Ok(true));
    assert_ne!(b.matches(r, &word("?")), Ok(true));
}
