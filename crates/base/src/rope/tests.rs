//! Every operation against plain vectors, and on ropes that could never be written out.

use fastrand::Rng;

use super::recompress::recompress;
use super::{Node, Rope};
use crate::{Budget, Int};

/// A rope with sharing and repetition whose short joins are not flattened.
fn random_rope(rng: &mut Rng) -> Rope {
    let leaf =
        |rng: &mut Rng| Rope::from((0..rng.usize(1..4)).map(|_| rng.u32(0..3) / 2).collect::<Vec<_>>());
    let mut pool = vec![leaf(rng), leaf(rng)];
    for _ in 0..rng.usize(0..8) {
        let parts: Vec<Rope> = (0..rng.usize(2..4)).map(|_| pool[rng.usize(..pool.len())].clone()).collect();
        let count = Int::from(rng.u32(2..7));
        let rope = match rng.bool() {
            true => Rope::node(parts.iter().map(Rope::len).sum(), Node::Concat(parts)),
            false => Rope::node(parts[0].len() * &count, Node::Repeat(parts[0].clone(), count)),
        };
        pool.extend((rope.len() < 1500).then_some(rope));
    }
    pool.pop().unwrap()
}

fn written(rope: &Rope) -> Vec<u32> {
    rope.to_vec(usize::MAX).unwrap()
}

#[test]
fn operations_agree_with_vectors() {
    let (mut rng, budget) = (Rng::with_seed(1), Budget::unlimited());
    for _ in 0..6000 {
        let text = random_rope(&mut rng);
        let chars = written(&text);
        let start = rng.usize(..chars.len()) * rng.usize(0..3).min(1);
        let end = rng.usize(start + 1..=chars.len());
        let part = text.slice(&start.into(), &(end - start).into());
        assert_eq!(written(&part), chars[start..end]);
        assert_eq!(text.at(&end.into()), chars.get(end).copied());
        assert!(written(&text.reversed()).iter().eq(chars.iter().rev()));
        assert!(written(&text.map(|c| c + 5)).into_iter().eq(chars.iter().map(|c| c + 5)));

        let other = random_rope(&mut rng);
        for pattern in [Rope::concat([part.clone(), other.clone()]), part, other] {
            let word = written(&pattern);
            let mismatch = chars.iter().zip(&word).position(|(a, b)| a != b);
            assert_eq!(text.mismatch(&pattern, &budget), Ok(mismatch.map(Int::from)));
            assert_eq!(text.compare(&pattern, &budget), Ok(chars.cmp(&word)));
            let from = rng.usize(..=chars.len());
            let mut occurrences = (0..chars.len()).filter(|&at| chars[at..].starts_with(&word));
            let next = occurrences.clone().find(|&at| at >= from);
            assert_eq!(text.find(&pattern, &from.into(), &budget), Ok(next.map(Int::from)));
            assert_eq!(text.rfind(&pattern, &budget), Ok(occurrences.clone().next_back().map(Int::from)));

            let grammar = recompress(&text, &pattern, &budget).unwrap();
            let common = mismatch.unwrap_or(chars.len().min(word.len()));
            assert_eq!(grammar.common_prefix(&budget), Ok(common.into()));
            assert_eq!(grammar.first_occurrence(&budget), Ok(occurrences.next().map(Int::from)));
        }
    }
}

#[test]
fn a_transducer_jumps_over_cycles() {
    let (mut rng, budget) = (Rng::with_seed(2), Budget::unlimited());
    let running_sums = |mut sum: u32, chars: &[u32]| {
        let step = |&c: &u32| {
            sum = (sum + c + 1) % 3;
            sum
        };
        chars.iter().map(step).collect::<Vec<_>>()
    };
    for _ in 0..2000 {
        let text = random_rope(&mut rng);
        let run = text.transduce(0, &budget, |sum, _, chars| {
            let sums = running_sums(sum, chars);
            Ok((sums.last().copied(), sums.into()))
        });
        let ((state, output), expected) = (run.unwrap(), running_sums(0, &written(&text)));
        assert_eq!((state, written(&output)), (expected.last().copied(), expected));
    }
}

#[test]
fn huge_ropes_cost_their_description() {
    let budget = Budget::of_ticks(20_000_000);
    let doubled = |seed: &str| (0..64).fold(Rope::from(seed), |x, _| Rope::concat([x.clone(), x]));
    let count = Int::power_of_two(64);
    let left = Rope::concat([doubled("ab"), "ac".into()]);
    let right = Rope::concat(["a".into(), Rope::from("ba").repeat(&count), "d".into()]);
    assert_eq!(left.mismatch(&right, &budget), Ok(Some(&count * 2 + 1)));
    assert_eq!(left.find(&"bac".into(), &Int::ONE, &budget), Ok(Some(&count * 2 - 1)));
    let tail = Rope::concat([Rope::from("ba").repeat(&(&count >> 1)), "c".into()]);
    assert_eq!(left.find(&tail, &Int::ZERO, &budget), Ok(Some(&count + 1)));
    assert_eq!(right.find(&tail, &Int::ZERO, &budget), Ok(None));

    // Fibonacci words have no long repetition, and the last two commute but for their last two letters.
    let (a, b) =
        (0..92).fold((Rope::from("b"), Rope::from("a")), |(a, b), _| (b.clone(), Rope::concat([b, a])));
    let (ab, ba) = (Rope::concat([a.clone(), b.clone()]), Rope::concat([b.clone(), a.clone()]));
    assert_eq!(ab.mismatch(&ba, &budget), Ok(Some(ab.len() - 2)));
    assert_eq!(ba.find(&a, &Int::ONE, &budget), Ok(Some(a.len())));
}

#[test]
fn long_leaves_and_deep_ropes_take_linear_time() {
    let budget = Budget::of_ticks(20_000_000);
    let word = |len: usize| Rope::from([vec![0; len], vec![1]].concat());
    assert_eq!(word(2_000_000).find(&word(1_000_000), &Int::ZERO, &budget), Ok(Some(1_000_000.into())));
    let deep = (0..100_000).fold(word(0), |rope, _| Rope::concat([vec![0].into(), rope]));
    assert_eq!(deep.equals(&word(100_000), &budget), Ok(true));
    assert_eq!(deep.rfind(&word(20), &budget), Ok(Some(99_980.into())));
    assert_eq!(deep.slice(&99_999.into(), &2.into()).to_vec(2), Some(vec![0, 1]));
}
