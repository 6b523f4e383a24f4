//! Checks the automata against the reference matcher, on every short subject.

mod common;

use std::ops::Range;

use base::{Budget, chars};
use common::Generator;
use ropewalk_js::Pattern;
use ropewalk_js::automaton::{Automaton, Event, Scan};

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
    let mut live = vec![(0, Matches::new())];
    for (at, &char) in subject.iter().enumerate() {
        let mut next = Vec::new();
        for (state, matches) in live {
            let edges = automaton.states[state].edges.iter().filter(|edge| edge.on.contains(char));
            next.extend(edges.map(|edge| (edge.to, record(matches.clone(), &edge.events, at))));
        }
        live = next;
    }
    let mut complete = Vec::new();
    for (state, matches) in live {
        complete.extend(
            automaton.states[state].endings.iter().map(|end| record(matches.clone(), end, subject.len())),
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
        let mut random = Generator { rng: fastrand::Rng::with_seed(seed), exotic: backreferences };
        let (source, flags) = (random.pattern(1 + seed as u32 % 2), random.flags());
        let Ok(pattern) = Pattern::parse(&chars(&source), &chars(&flags)) else { continue };
        if pattern.has_backreference() == backreferences && !source.contains(r"\p") {
            let subjects: Vec<_> = short.clone().chain((0..20).map(|_| chars(&random.subject(6)))).collect();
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
            let text = |range: &Option<Range<usize>>| &subject[range.clone().unwrap_or(0..0)];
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
