//! Implications between the regular atoms on one string, as the statements of an access policy give them.
//!
//! A round finds one of these at a cost that grows with the number of atoms. Where there are many, all are
//! looked for at once, and the SAT core does the rest.

use std::collections::BTreeMap;

use base::{Budget, Map, Rope, Set, Stop};
use lang::Regex;
use term::TermId;

use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};
use crate::search::{Candidate, Findings};

/// Rounds alone do well on fewer atoms, and on a query that ends in fewer rounds.
const MANY_ATOMS: usize = 12;
const FIRST_ROUND: u64 = 8;
/// The least effort for all atoms together, and the most for one pair.
const LEAST_TURN: u64 = 500_000;
const PAIR_TICKS: u64 = 20_000;
/// Atoms are indexed by at most this many of the characters that all their words start with.
const MAX_PREFIX: usize = 64;

type Atom = (TermId, Regex);

#[derive(Default)]
pub struct Inclusions {
    failed_rounds: u64,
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
        rw: &mut Rewriter,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.failed_rounds += 1;
        if self.failed_rounds < FIRST_ROUND || !self.failed_rounds.is_power_of_two() {
            return Ok(());
        }
        let mut subjects = BTreeMap::<TermId, Vec<TermId>>::new();
        for atom in candidate.original_atoms() {
            budget.charge(1)?;
            rw.regular_subject(atom).inspect(|&s| subjects.entry(s).or_default().push(atom));
        }
        // A complement holds no word with a marker.
        subjects.retain(|&s, atoms| atoms.len() >= MANY_ATOMS && !rw.has_markers(s));
        budget.turn(LEAST_TURN.max(4 * budget.spent()), || {
            subjects.values().try_for_each(|atoms| self.relate(rw, atoms, findings, budget))
        })?;
        Ok(())
    }

    /// A language that includes another holds its shortest word, so few pairs need a closer look.
    fn relate(
        &mut self,
        rw: &mut Rewriter,
        atoms: &[TermId],
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if atoms.iter().all(|atom| self.examined.contains(atom)) {
            return Ok(());
        }
        let atoms: Vec<Atom> =
            atoms.iter().filter_map(|&atom| Some((atom, rw.as_membership(atom)?.1))).collect();
        let mut by_prefix = Map::<Vec<u32>, Vec<Atom>>::default();
        for &atom in &atoms {
            by_prefix.entry(forced_prefix(rw, atom.1, budget)?).or_default().push(atom);
        }
        for (atom, narrow) in atoms {
            if self.examined.contains(&atom) {
                continue;
            }
            let word = budget.turn(PAIR_TICKS, || rw.languages().witness(narrow, budget))?.flatten();
            if let Some(word) = word {
                let start: Vec<u32> = word.chunks().flatten().copied().take(MAX_PREFIX).collect();
                for &(other, wide) in
                    (0..=start.len()).filter_map(|end| by_prefix.get(&start[..end])).flatten()
                {
                    if other != atom && includes(rw, wide, narrow, &word, budget)? {
                        findings.add(Lemma::new(Rule::LanguageInclusion, [atom], other));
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
    rw: &mut Rewriter,
    wide: Regex,
    narrow: Regex,
    sample: &Rope,
    budget: &Budget,
) -> Result<bool, Stop> {
    let languages = rw.languages();
    let test = || {
        if !languages.matches(wide, sample, budget)? {
            return Ok(false);
        }
        let outside = languages.complement(wide);
        let excess = languages.inter(&[narrow, outside]);
        Ok(languages.witness(excess, budget)?.is_none())
    };
    Ok(budget.turn(PAIR_TICKS, test)? == Some(true))
}

fn forced_prefix(rw: &mut Rewriter, mut language: Regex, budget: &Budget) -> Result<Vec<u32>, Stop> {
    let mut prefix = Vec::new();
    while prefix.len() < MAX_PREFIX
        && !rw.languages().nullable(language)
        && let [(on, next)] = &rw.languages().transitions(language, budget)?[..]
        && let Some(c) = on.as_single()
    {
        budget.charge(2)?;
        prefix.push(c);
        language = *next;
    }
    Ok(prefix)
}
