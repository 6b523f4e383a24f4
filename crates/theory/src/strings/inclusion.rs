//! Implications between the regular atoms on one string, as the statements of an access policy give them.
//!
//! A round finds one of these at a cost that grows with the number of atoms. Where there are many, all are
//! looked for at once, and the SAT core does the rest.

use std::collections::BTreeMap;

use base::{Budget, CharSet, Map, Rope, Set, Stop};
use infer::{Candidate, Findings};
use lang::{Regex, View};
use normal::schedule::{GLANCE, SURVEY};
use normal::{Builder, Lemma};
use term::TermId;

use super::rules;

/// Rounds alone do well on a query that ends in fewer.
const FIRST_ROUND: u64 = 8;
/// A round with this many memberships is too costly to wait for those.
const MANY_MEMBERSHIPS: usize = 64;
/// Atoms are indexed by at most this many of the characters that all their words start with.
const MAX_PREFIX: usize = 64;

/// An atom is compared with the true memberships of its string if those are no more than this.
const MOST_TRUTHS: usize = 4;

type Atom = (TermId, Regex);

/// A bit for each pair of neighbouring characters, by its hash.
type Pairs = [u128; 4];

#[derive(Default)]
pub struct Inclusions {
    failed_rounds: u64,
    /// The end of the search's own turn cut the last survey short.
    is_interrupted: bool,
    /// The atoms whose consequences have been looked for.
    examined: Set<TermId>,
}

impl Inclusions {
    pub fn start_query(&mut self) {
        self.failed_rounds = 0;
    }

    /// Takes a turn each time that the number of failed candidates has doubled.
    pub fn examine(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.failed_rounds += 1;
        let first = if candidate.facts.memberships.len() < MANY_MEMBERSHIPS { FIRST_ROUND } else { 2 };
        if !(self.is_interrupted || self.failed_rounds >= first && self.failed_rounds.is_power_of_two()) {
            return Ok(());
        }
        self.is_interrupted = true;
        let mut subjects = BTreeMap::<TermId, Vec<TermId>>::new();
        for atom in candidate.assignment.original_atoms() {
            budget.charge(1)?;
            build.regular_subject(atom).inspect(|&s| subjects.entry(s).or_default().push(atom));
        }
        // A complement holds no word with a marker.
        subjects.retain(|&s, _| !build.has_markers(s));
        let held =
            Set::from_iter(candidate.facts.memberships.iter().filter(|fact| fact.1).map(|fact| fact.0));
        SURVEY.run(budget, || {
            subjects.values().try_for_each(|atoms| self.relate(build, atoms, &held, findings, budget))
        })?;
        self.is_interrupted = false;
        Ok(())
    }

    /// A language that includes another holds its shortest word, so few pairs need a closer look.
    fn relate(
        &mut self,
        build: &mut Builder,
        atoms: &[TermId],
        held: &Set<TermId>,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if atoms.iter().all(|atom| self.examined.contains(atom)) {
            return Ok(());
        }
        let atoms: Vec<Atom> =
            atoms.iter().filter_map(|&atom| Some((atom, build.as_membership(atom)?.1))).collect();
        let (count, truths) =
            (atoms.len(), Vec::from_iter(atoms.iter().copied().filter(|atom| held.contains(&atom.0))));
        let mut by_prefix = Map::<Vec<u32>, Vec<(Atom, Pairs)>>::default();
        for &atom in &atoms {
            by_prefix
                .entry(forced_prefix(build, atom.1, budget)?)
                .or_default()
                .push((atom, forced_pairs(build, atom.1)));
        }
        for (atom, narrow) in atoms {
            if self.examined.contains(&atom) {
                continue;
            }
            let word = GLANCE.run(budget, || build.languages().witness(narrow, budget))?.flatten();
            if let Some(word) = word {
                for &(truth, required) in
                    truths.iter().filter(|truth| truths.len() <= MOST_TRUTHS && truth.0 != atom)
                {
                    let outside = build.languages().complement(required);
                    if includes(build, outside, narrow, &word, budget)? {
                        findings.add(Lemma::new(rules::LanguageInclusion, [atom], build.not(truth)));
                    }
                }
                let start: Vec<u32> = word.chunks().flatten().copied().map(folded).take(MAX_PREFIX).collect();
                let present = word
                    .to_vec(MAX_PREFIX * MAX_PREFIX)
                    .map_or([u128::MAX; 4], |word| pairs(word.into_iter().map(folded).map(Some)));
                budget.charge(count / 16)?;
                for &((other, wide), needed) in
                    (0..=start.len()).filter_map(|end| by_prefix.get(&start[..end])).flatten()
                {
                    let has_pairs =
                        needed.iter().zip(present).all(|(needed, present)| needed & !present == 0);
                    if has_pairs && other != atom && includes(build, wide, narrow, &word, budget)? {
                        findings.add(Lemma::new(rules::LanguageInclusion, [atom], other));
                    }
                }
            }
            self.examined.insert(atom);
        }
        Ok(())
    }
}

/// Whether `wide` is seen to hold all words of `narrow`, of which `sample` is one.
fn includes(
    build: &mut Builder,
    wide: Regex,
    narrow: Regex,
    sample: &Rope,
    budget: &Budget,
) -> Result<bool, Stop> {
    let languages = build.languages();
    let test = || {
        if !languages.matches(wide, sample, budget)? {
            return Ok(false);
        }
        let outside = languages.complement(wide);
        let excess = languages.inter(&[narrow, outside]);
        Ok(languages.witness(excess, budget)?.is_none())
    };
    Ok(GLANCE.run(budget, test)? == Some(true))
}

/// The filters are blind to case, as many policies are.
fn folded(c: u32) -> u32 {
    u8::try_from(c).map_or(c, |byte| byte.to_ascii_lowercase().into())
}

/// The one character of `set`, but for its case.
fn only_letter(set: &CharSet) -> Option<u32> {
    match *set.ranges() {
        [(a, b), (c, d)] if a == b && c == d && folded(a) == c => Some(c),
        _ => set.as_single().map(folded),
    }
}

/// The pairs among `letters`, where `None` is a gap.
fn pairs(letters: impl Iterator<Item = Option<u32>>) -> Pairs {
    let (mut pairs, mut last) = (Pairs::default(), None);
    for letter in letters {
        if let Some((a, b)) = std::mem::replace(&mut last, letter).zip(letter) {
            let bit = (a.wrapping_mul(131).wrapping_add(b).wrapping_mul(0x9E37_79B1) >> 23) as usize;
            pairs[bit / 128] |= 1 << (bit % 128);
        }
    }
    pairs
}

/// The pairs that every word has, as far as the literal parts of a concatenation show them.
fn forced_pairs(build: &mut Builder, language: Regex) -> Pairs {
    let (languages, mut pending) = (build.languages(), vec![language]);
    let letters = std::iter::from_fn(|| {
        loop {
            match languages.view(pending.pop()?) {
                View::Concat(a, b) => pending.extend([b, a]),
                View::Chars(set) => return Some(only_letter(set)),
                _ => return Some(None),
            }
        }
    });
    pairs(letters.take(MAX_PREFIX * MAX_PREFIX))
}

fn forced_prefix(build: &mut Builder, mut language: Regex, budget: &Budget) -> Result<Vec<u32>, Stop> {
    let mut prefix = Vec::new();
    while prefix.len() < MAX_PREFIX
        && !build.languages().nullable(language)
        && let [(on, next)] = &build.languages().transitions(language, budget)?[..]
        && let Some(c) = only_letter(on)
    {
        budget.charge(2)?;
        prefix.push(c);
        language = *next;
    }
    Ok(prefix)
}
