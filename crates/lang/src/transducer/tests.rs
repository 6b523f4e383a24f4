//! Random chains of operators against naive implementations, on all short words.

use base::{Budget, Int, Rope, Set, chars};
use fastrand::Rng;

use super::Agreement::{Different, Same, Undecided};
use super::{Out, Part, Relation, Transducer};
use crate::{CharSet, Languages, Regex};

const LETTERS: [u32; 3] = ['a' as u32, 'b' as u32, 'A' as u32];

type Word = Vec<u32>;

#[derive(Clone, Debug)]
enum Operator {
    Replace { pattern: Regex, with: Word, all: bool },
    Surround(Word, Word),
    Substr(usize, Option<usize>),
    Lower,
    Upper,
}

struct Bench {
    rng: Rng,
    languages: Languages,
    budget: Budget,
}

fn words(longest: usize) -> Vec<Word> {
    let mut words = vec![Word::new()];
    let mut next = 0;
    while words[next].len() < longest {
        words.extend(LETTERS.map(|c| [&words[next][..], &[c]].concat()));
        next += 1;
    }
    words
}

fn flat(tuple: &[Rope]) -> Vec<Word> {
    tuple.iter().map(|rope| rope.to_vec(usize::MAX).unwrap()).collect()
}

impl Bench {
    fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), languages: Languages::default(), budget: Budget::unlimited() }
    }

    fn word(&mut self, longest: usize) -> Word {
        (0..self.rng.usize(..=longest)).map(|_| LETTERS[self.rng.usize(..3)]).collect()
    }

    fn regex(&mut self, depth: usize) -> Regex {
        if depth == 0 {
            let word = self.word(2);
            return if self.rng.u8(..5) == 0 { Regex::ANY_CHAR } else { self.languages.word(&word) };
        }
        let (a, b) = (self.regex(depth - 1), self.regex(depth - 1));
        match self.rng.u8(..6) {
            0 => self.languages.star(a),
            1 => self.languages.complement(a),
            2 | 3 => self.languages.union(&[a, b]),
            _ => self.languages.concat(a, b),
        }
    }

    fn chain(&mut self, longest: usize) -> (Vec<Operator>, Transducer) {
        let mut whole = Transducer::identity(&self.budget).unwrap();
        let mut chain = Vec::new();
        for _ in 0..self.rng.usize(1..=longest) {
            let operator = match self.rng.usize(..11) {
                0 => Operator::Lower,
                1 => Operator::Upper,
                2 => Operator::Surround(self.word(1), self.word(1)),
                3 => Operator::Substr(self.rng.usize(..2), self.rng.bool().then(|| self.rng.usize(..4))),
                n => Operator::Replace { pattern: self.regex(n % 3), with: self.word(3), all: n > 5 },
            };
            let budget = &self.budget;
            let next = match &operator {
                Operator::Replace { pattern, with, all } => {
                    Transducer::replace(&mut self.languages, *pattern, with, *all, budget)
                }
                Operator::Surround(prefix, suffix) => Transducer::surround(prefix, suffix, budget),
                Operator::Substr(start, count) => Transducer::substr(*start, *count, budget),
                Operator::Lower => Transducer::to_lower(budget),
                Operator::Upper => Transducer::to_upper(budget),
            };
            whole = whole.then(&next.unwrap(), budget).unwrap();
            chain.push(operator);
        }
        (chain, whole)
    }

    fn matches(&mut self, regex: Regex, word: &[u32]) -> bool {
        self.languages.matches(regex, &word.into(), &self.budget).unwrap()
    }

    fn naive(&mut self, chain: &[Operator], input: &[u32]) -> Word {
        let recase = |word: &[u32], map: fn(&char) -> char| {
            word.iter().map(|&c| char::from_u32(c).map_or(c, |c| map(&c).into())).collect()
        };
        chain.iter().fold(input.to_vec(), |word, operator| match operator {
            Operator::Replace { pattern, with, all } => self.naive_replace(&word, *pattern, with, *all),
            Operator::Surround(prefix, suffix) => [&prefix[..], &word, suffix].concat(),
            Operator::Substr(start, count) => {
                word.into_iter().skip(*start).take(count.unwrap_or(usize::MAX)).collect()
            }
            Operator::Lower => recase(&word, char::to_ascii_lowercase),
            Operator::Upper => recase(&word, char::to_ascii_uppercase),
        })
    }

    fn naive_replace(&mut self, word: &[u32], pattern: Regex, with: &[u32], all: bool) -> Word {
        for start in 0..=word.len() {
            for end in start + usize::from(all)..=word.len() {
                if self.matches(pattern, &word[start..end]) {
                    let rest = &word[end..];
                    let rest = if all { self.naive_replace(rest, pattern, with, all) } else { rest.to_vec() };
                    return [&word[..start], with, &rest].concat();
                }
            }
        }
        word.to_vec()
    }

    fn language(&mut self, relation: &Relation, track: usize) -> Regex {
        relation.language(track, &mut self.languages, &self.budget).unwrap()
    }

    fn member(&self, relation: &Relation) -> Option<Vec<Word>> {
        relation
            .search(&vec![None; relation.arity()], |_| true, &self.budget)
            .unwrap()
            .map(|tuple| flat(&tuple))
    }

    fn holds(&mut self, relation: &Relation, tuple: &[&[u32]]) -> bool {
        let mut relation = relation.clone();
        for (track, word) in tuple.iter().enumerate() {
            let word = self.languages.word(word);
            let word = Relation::of_language(&mut self.languages, word, &self.budget).unwrap();
            relation = relation.join(track, &word, 0, &self.budget).unwrap();
        }
        !relation.is_empty()
    }
}

#[test]
fn chains_preimages_and_images_follow_the_definitions() {
    for seed in 0..300 {
        let mut bench = Bench::new(seed);
        let (chain, transducer) = bench.chain(3);
        let language = bench.regex(2);
        let preimage = transducer.preimage(&mut bench.languages, language, &bench.budget).unwrap();
        let image = transducer.image(&mut bench.languages, language, &bench.budget).unwrap();
        for input in words(4) {
            let output = bench.naive(&chain, &input);
            assert_eq!(transducer.apply(&input, &bench.budget), Ok(Some(output.clone())), "seed {seed}");
            assert_eq!(bench.matches(preimage, &input), bench.matches(language, &output), "seed {seed}");
            assert!(!bench.matches(language, &input) || bench.matches(image, &output), "seed {seed}");
        }
        for output in words(2) {
            let word = bench.languages.word(&output);
            let inputs = transducer.preimage(&mut bench.languages, word, &bench.budget).unwrap();
            let inputs = bench.languages.inter(&[inputs, language]);
            let reached = bench.languages.witness(inputs, &bench.budget).unwrap().is_some();
            assert_eq!(bench.matches(image, &output), reached, "seed {seed}");
        }
    }
}

#[test]
fn length_tuples_are_exact_and_have_witnesses() {
    for seed in 0..300 {
        let mut bench = Bench::new(seed);
        let (chain, transducer) = bench.chain(2);
        let language = bench.regex(2);
        let inputs = Relation::of_language(&mut bench.languages, language, &bench.budget).unwrap();
        let relation = inputs.join(0, &Relation::of_transducer(&transducer), 0, &bench.budget).unwrap();
        let tuples = relation.lengths(&bench.budget).unwrap();
        let mut seen = Set::default();
        for input in words(5) {
            if bench.matches(language, &input) {
                seen.insert([input.len(), bench.naive(&chain, &input).len()].map(|n| n as u32));
            }
        }
        for pair in seen {
            let (set, counts) =
                tuples.decompose(&pair, &bench.budget).unwrap().expect("every pair is covered");
            let tuple = flat(&tuples.witness(set, &counts.into_iter().map(Int::from).collect::<Vec<_>>()));
            assert_eq!([tuple[0].len() as u32, tuple[1].len() as u32], pair, "seed {seed}");
            let found = relation.search(&pair.map(Some), |lengths| lengths == pair, &bench.budget).unwrap();
            let found = flat(&found.unwrap());
            assert_eq!((found[0].len() as u32, &bench.naive(&chain, &found[0])), (pair[0], &found[1]));
        }
        for set in &tuples.sets {
            let counts: Vec<u32> = set.periods.iter().map(|_| bench.rng.u32(..3)).collect();
            let big: Vec<Int> = counts.iter().map(|&count| Int::from(count)).collect();
            let tuple = flat(&tuples.witness(set, &big));
            assert!(bench.matches(language, &tuple[0]), "seed {seed}");
            assert_eq!(bench.naive(&chain, &tuple[0]), tuple[1], "seed {seed}");
            for (track, word) in tuple.iter().enumerate() {
                let pumped: u32 = set.periods.iter().zip(&counts).map(|(period, k)| period[track] * k).sum();
                assert_eq!(word.len() as u32, set.base[track] + pumped, "seed {seed}");
            }
        }
    }
}

#[test]
fn comparing_two_chains_is_sound_and_proves_equal_ones() {
    for seed in 0..200 {
        let mut bench = Bench::new(seed);
        let ((first, f), (second, g)) = (bench.chain(2), bench.chain(1));
        let (f, g) = (Relation::of_transducer(&f), Relation::of_transducer(&g));
        let itself = f.join(0, &f, 0, &bench.budget).unwrap().compare([1, 2], &bench.budget).unwrap();
        assert!(!itself.has(Different) && !itself.has(Undecided), "seed {seed}");
        let parts = f.join(0, &g, 0, &bench.budget).unwrap().compare([1, 2], &bench.budget).unwrap();
        let [same, different, undecided] = [Same, Different, Undecided]
            .map(|part| bench.language(&parts.select(&[part], &bench.budget).unwrap(), 0));
        for input in words(4) {
            let agree = bench.naive(&first, &input) == bench.naive(&second, &input);
            let (right, wrong) = if agree { (same, different) } else { (different, same) };
            assert!(!bench.matches(wrong, &input), "seed {seed}");
            assert!(bench.matches(right, &input) || bench.matches(undecided, &input), "seed {seed}");
        }
    }
}

#[test]
fn a_chain_is_proved_injective_or_has_a_collision() {
    let mut injective = 0;
    for seed in 0..200 {
        let mut bench = Bench::new(seed);
        let (chain, f) = bench.chain(1);
        let f = Relation::of_transducer(&f);
        let pairs = f.join(1, &f, 1, &bench.budget).unwrap();
        let parts = pairs.compare([0, 2], &bench.budget).unwrap();
        if !parts.has(Different) && !parts.has(Undecided) {
            let outputs: Set<Word> = words(4).iter().map(|input| bench.naive(&chain, input)).collect();
            assert_eq!(outputs.len(), words(4).len(), "seed {seed}");
            injective += 1;
        } else {
            let sampled = pairs.sample().compare([0, 2], &bench.budget).unwrap();
            let tuple = bench.member(&sampled.select(&[Different], &bench.budget).unwrap()).unwrap();
            assert_ne!(tuple[0], tuple[2], "seed {seed}");
            assert_eq!(bench.naive(&chain, &tuple[0]), bench.naive(&chain, &tuple[2]), "seed {seed}");
        }
    }
    assert!(injective > 10);
}

#[test]
fn concatenation_keeps_the_parts_and_joins_them() {
    for seed in 0..30 {
        let mut bench = Bench::new(seed);
        let ((chain, f), language) = (bench.chain(1), bench.regex(2));
        let second = Relation::of_language(&mut bench.languages, language, &bench.budget).unwrap();
        let whole =
            Relation::concat(&[(Relation::of_transducer(&f), 1), (second, 0)], &bench.budget).unwrap();
        let parts =
            [Part::Word(chars("b").into()), Part::Track(0), Part::Word(chars("A").into()), Part::Track(2)];
        let glued = whole.glue(&parts, &bench.budget).unwrap().unwrap().project(&[0, 2, 4]);
        let backwards = whole.glue(&[Part::Track(2), Part::Track(0)], &bench.budget).unwrap();
        for _ in 0..20 {
            let (x, y) = (bench.word(3), bench.word(2));
            let fx = bench.naive(&chain, &x);
            let (joined, swapped) = ([&fx[..], &y].concat(), [&y[..], &fx].concat());
            let allowed = bench.matches(language, &y);
            let framed = [&chars("b")[..], &x, &chars("A"), &y].concat();
            assert_eq!(bench.holds(&glued, &[&x, &y, &framed]), allowed, "seed {seed}");
            assert!(!bench.holds(&glued, &[&x, &y, &framed[1..]]), "seed {seed}");
            assert!(backwards.is_none() || !allowed || y.is_empty(), "seed {seed}");
            assert_eq!(bench.holds(&whole, &[&x, &fx, &y, &joined]), allowed, "seed {seed}");
            assert_eq!(bench.holds(&whole, &[&x, &fx, &y, &swapped]), allowed && joined == swapped);
        }
    }
}

#[test]
fn a_character_written_twice_stays_one_character() {
    let mut bench = Bench::new(0);
    let double = Transducer::explore((), &bench.budget, |(), moves| {
        moves.read(CharSet::range(LETTERS[0], LETTERS[1]), &[Out::Copy(0), Out::Copy(0)], ());
        moves.finish(&[]);
        Ok(())
    });
    let image = double.unwrap().image(&mut bench.languages, Regex::ALL, &bench.budget).unwrap();
    assert!(bench.matches(image, &chars("aabb")) && !bench.matches(image, &chars("ab")));
}

#[test]
fn the_index_is_that_of_the_leftmost_match() {
    for seed in 0..100 {
        let mut bench = Bench::new(seed);
        let pattern = bench.regex(2);
        let index = Transducer::index_of(&mut bench.languages, pattern, &bench.budget).unwrap();
        let starts = bench.languages.concat(pattern, Regex::ALL);
        for input in words(4) {
            let first = (0..=input.len()).find(|&at| bench.matches(starts, &input[at..]));
            let output = index.apply(&input, &bench.budget).unwrap().unwrap();
            assert_eq!(output.len().checked_sub(1), first, "seed {seed}");
        }
    }
}

#[test]
fn pieces_are_all_the_ways_to_cut_a_string() {
    let mut bench = Bench::new(0);
    let pieces = Relation::pieces(3, &[0..2, 1..3]);
    let whole = chars("aba");
    for front in words(3) {
        for back in words(3) {
            let overlap =
                whole.starts_with(&front) && whole.ends_with(&back) && front.len() + back.len() >= 3;
            assert_eq!(bench.holds(&pieces, &[&whole, &front, &back]), overlap);
        }
    }
}
