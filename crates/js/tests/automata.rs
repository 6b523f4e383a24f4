//! Checks the automata against the reference matcher, on every short subject.

mod common;

use std::ops::Range;

use base::{Budget, Dialect, chars};
use common::engines::DIALECTS;
use common::engines::random::Random;
use common::{Generator, codes};
use ropewalk_js::Pattern;
use ropewalk_js::automaton::{Automaton, Event, Scan};
use ropewalk_js::utf16::{Offsets, to_units};

const PATTERNS: u64 = 600;
/// Random patterns with larger automata are passed over.
const TICKS: u64 = 300_000;

/// The range of each group of each match.
type Matches = Vec<Vec<Option<Range<usize>>>>;

fn runs(automaton: &Automaton, groups: usize, subject: &[u32]) -> Vec<Matches> {
    let record = |mut matches: Matches, events: &[Event], at: usize| {
        for &event in events {
            if event == Event::Open(0) {
                matches.push(vec![None; groups + 1]);
            }
            match event {
                Event::Open(group) => matches.last_mut().unwrap()[group] = Some(at..usize::MAX),
                Event::Close(group) => matches.last_mut().unwrap()[group].as_mut().unwrap().end = at,
            }
        }
        matches
    };
    let offsets = Offsets::new(subject);
    let mut live = vec![(0, Matches::new())];
    for (at, &char) in subject.iter().enumerate() {
        let (at, mut next) = (offsets.offset(at), Vec::new());
        for (state, matches) in live {
            let edges = automaton.states[state].edges.iter().filter(|edge| edge.on.contains(char));
            next.extend(edges.map(|edge| {
                (edge.to, record(record(matches.clone(), &edge.events, at), &edge.inside, at + 1))
            }));
        }
        live = next;
    }
    let mut complete = Vec::new();
    for (state, matches) in live {
        complete.extend(
            automaton.states[state].endings.iter().map(|end| record(matches.clone(), end, offsets.end())),
        );
    }
    complete
}

/// Calls `check` with random patterns, their source, and subjects. It says whether it checked anything.
fn for_patterns(backreferences: bool, check: impl Fn(&Pattern, &str, &[Vec<u32>]) -> Option<()>) {
    let short =
        (1..32u32).map(|code| (0..code.ilog2()).map(|bit| 0x61 + (code >> bit & 1)).collect::<Vec<_>>());
    let mut checked = 0;
    for seed in 0.. {
        let mut random =
            Generator { rng: fastrand::Rng::with_seed(seed), exotic: backreferences, astral: seed % 3 == 0 };
        let (source, flags) = (random.pattern(1 + seed as u32 % 2), random.flags());
        let Ok(pattern) = Pattern::parse(&codes(&source), &codes(&flags)) else { continue };
        if pattern.has_backreference() == backreferences && !source.contains(r"\p") {
            let subjects: Vec<_> = short.clone().chain((0..20).map(|_| random.subject(6))).collect();
            checked += u64::from(check(&pattern, &format!("/{source}/{flags}"), &subjects).is_some());
        }
        if checked == PATTERNS / if backreferences { 4 } else { 1 } {
            return;
        }
        assert!(seed < 100 * PATTERNS, "too few patterns have automata");
    }
}

fn followed_groups(pattern: &Pattern) -> Vec<usize> {
    (0..=pattern.groups()).filter(|&group| !pattern.captures_in_lookaround(group)).collect()
}

fn expected_matches(pattern: &Pattern, groups: &[usize], subject: &[u32], limit: usize) -> Matches {
    let matches = pattern.matches(subject, limit, &Budget::unlimited()).unwrap();
    let ranges = |found: ropewalk_js::Match| {
        let all = [Some(found.range)].into_iter().chain(found.groups).enumerate();
        all.map(|(group, range)| range.filter(|_| groups.contains(&group))).collect()
    };
    matches.into_iter().map(ranges).collect()
}

fn check_exact(pattern: &Pattern, name: &str, subjects: &[Vec<u32>]) -> Option<()> {
    let (groups, count, budget) = (followed_groups(pattern), pattern.groups(), &Budget::unlimited());
    let build = |scan, groups: &[usize]| pattern.automaton(scan, groups, &Budget::of_ticks(TICKS)).ok();
    let (all, first) = (build(Scan::Matches(None), &groups)?, build(Scan::Matches(Some(1)), &groups)?);
    let (whole, anywhere) = (build(Scan::Whole, &[])?, build(Scan::Anywhere, &[])?);
    let separators = build(Scan::Separators(None), &[0])?;
    let splits = pattern.dialect() == Dialect::JavaScript;
    for subject in subjects {
        let case = (name, subject);
        assert_eq!(
            runs(&all, count, subject),
            [expected_matches(pattern, &groups, subject, usize::MAX)],
            "{case:?}"
        );
        assert_eq!(
            runs(&first, count, subject),
            [expected_matches(pattern, &groups, subject, 1)],
            "{case:?}"
        );
        assert_eq!(
            Ok(!runs(&whole, 0, subject).is_empty()),
            pattern.matches_whole(subject, budget),
            "{case:?}"
        );
        assert_eq!(Ok(!runs(&anywhere, 0, subject).is_empty()), pattern.test(subject, budget), "{case:?}");
        if !splits {
            continue;
        }
        let parts: Vec<_> = pattern.split(subject, budget).unwrap().into_iter().step_by(count + 1).collect();
        let mut between: Matches =
            parts.windows(2).map(|pair| vec![Some(pair[0].end..pair[1].start)]).collect();
        between.extend(parts.is_empty().then(|| vec![Some(0..0)]));
        assert_eq!(runs(&separators, 0, subject), [between], "{case:?}");
    }
    Some(())
}

#[test]
fn every_subject_has_exactly_the_run_of_the_matcher() {
    for_patterns(false, check_exact);
}

#[test]
fn backreferences_to_groups_of_few_texts_are_exact() {
    for_patterns(true, check_exact);
}

#[test]
fn the_other_dialects_have_exact_automata() {
    let mut checked = 0;
    for (seed, dialect) in (0..3 * PATTERNS).zip(DIALECTS.iter().flat_map(|&each| [each; 3]).cycle()) {
        let mut random = Random::new(dialect, seed);
        let request = random.request(1 + (seed / 2 % 2) as u32, 0);
        let Ok(pattern) = Pattern::parse_in(dialect, &chars(&request.source), &chars(&request.flags)) else {
            continue;
        };
        let subjects = Vec::from_iter((0..30).map(|_| chars(&random.subject(5))));
        checked += u64::from(check_exact(&pattern, &format!("{dialect:?} {request:?}"), &subjects).is_some());
    }
    assert!(checked > PATTERNS, "only {checked} patterns have automata");
}

#[test]
fn the_longest_match_is_the_longest_whole_one() {
    let (budget, mut checked) = (&Budget::unlimited(), 0);
    for seed in 0..PATTERNS {
        let mut random = Generator { rng: fastrand::Rng::with_seed(seed), exotic: false, astral: false };
        let source = codes(&random.pattern(1).replace("(?:", "(").replace('(', "(?:"));
        let parse = |flags| Pattern::parse_in(Dialect::Ostrich, &source, &chars(flags));
        let (Ok(plain), Ok(longest)) = (parse(""), parse("gl")) else { continue };
        let automaton = longest.automaton(Scan::Matches(None), &[0], budget).unwrap();
        for subject in (0..20).map(|_| random.subject(6)) {
            let (mut expected, mut at) = (Matches::new(), 0);
            while at < subject.len() {
                let end = (at + 1..=subject.len())
                    .rfind(|&end| plain.matches_whole(&subject[at..end], budget).unwrap());
                expected.extend(end.map(|end| vec![Some(at..end)]));
                at = end.unwrap_or(at + 1);
            }
            assert_eq!(
                expected_matches(&longest, &[0], &subject, usize::MAX),
                expected,
                "{source:?} {subject:?}"
            );
            assert_eq!(runs(&automaton, 0, &subject), [expected], "{source:?} {subject:?}");
        }
        checked += 1;
    }
    assert!(checked > PATTERNS / 3);
}

#[test]
fn approximations_enclose_the_pattern() {
    for_patterns(true, |pattern, name, subjects| {
        let (relaxed, restricted, budget) = (pattern.relaxed(), pattern.restricted(), &Budget::unlimited());
        let groups = followed_groups(&relaxed.pattern);
        let ways = relaxed.pattern.automaton(Scan::Anywhere, &groups, &Budget::of_ticks(TICKS)).ok()?;
        for subject in subjects {
            let Some(best) = expected_matches(pattern, &groups, subject, 1).pop() else {
                assert_eq!(restricted.test(subject, budget), Ok(false), "{name} {subject:?}");
                continue;
            };
            let units = to_units(subject);
            let text = |range: &Option<Range<usize>>| &units[range.clone().unwrap_or(0..0)];
            let is_best = |run: &Matches| {
                let copied = |&(group, copy): &(usize, usize)| {
                    run[0][copy].is_none() || text(&run[0][copy]) == text(&run[0][group])
                };
                run[0].starts_with(&best) && relaxed.copies.iter().all(copied)
            };
            assert!(runs(&ways, relaxed.pattern.groups(), subject).iter().any(is_best), "{name} {subject:?}");
        }
        Some(())
    });
}
