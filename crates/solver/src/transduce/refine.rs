//! Refines a candidate that gives transducers wrong values.
//!
//! The networks around those terms are taken level by level. An empty relation is a conflict. Otherwise
//! arithmetic is told the lengths of its tuples, and once the candidate has such lengths, a tuple is a hint.

use std::sync::Arc;

use base::{Budget, Map, Rope, Set, Stop};
use eval::Error;
use lang::CharSet;
use lang::transducer::Relation;
use term::{Op, Sort, TermId};

use super::assemble::{Assembly, Track, assemble};
use super::lengths::Lengths;
use super::network::{self, Factor, Level, Network};
use super::split::split;
use super::{Transducers, hints};
use crate::linear::Linear;
use crate::refine::Fault;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};
use crate::search::{Candidate, Findings};

/// The first turn of each construction. One that fails gets another when as much has been spent elsewhere.
const FIRST_TURN: u64 = 1_000_000;
/// Linear sets share their atoms, so a disjunction of this many is still cheap.
const MAX_LINEAR_SETS: usize = 2000;
/// After this many rounds in a row with hints and no lemma, terms are unfolded as well.
const PATIENT_ROUNDS: u32 = 3;
/// From this round on, terms are also unfolded in each round that is a power of two, for fairness.
const FAIR_ROUND: u64 = 32;

/// What the earlier rounds have worked out and tried.
#[derive(Default)]
pub struct Progress {
    analyses: Map<Network, Arc<Analysis>>,
    /// Networks that were too large, and the turn that each had.
    abandoned: Map<Network, u64>,
    /// The terms that have had a wrong value.
    faulty: Set<TermId>,
    lemmas: Set<Lemma>,
    hints: Set<TermId>,
    rounds: u64,
    rounds_without_lemma: u32,
}

/// The relation of a network, on the tracks whose lengths matter.
struct Analysis {
    tracks: Vec<Track>,
    forms: Vec<Linear>,
    possible: Relation,
    certain: Option<Relation>,
    lengths: Option<Lengths>,
}

struct Round<'a, 'b> {
    rw: &'a mut Rewriter,
    candidate: &'a Candidate<'b>,
    findings: &'a mut Findings,
    budget: &'a Budget,
    /// The relevant terms that are open transducers.
    results: Vec<TermId>,
    /// New values for the strings that the results are computed from.
    sources: Map<TermId, Rope>,
    learned: bool,
    hinted: bool,
}

/// Adds lemmas and hints for the faults of transducers. Returns the faults that still need a correction.
pub fn refine<'f>(
    rw: &mut Rewriter,
    candidate: &Candidate,
    faults: &'f [Fault],
    findings: &mut Findings,
    budget: &Budget,
) -> Result<Vec<&'f Fault>, Error> {
    let is_ours = |rw: &Rewriter, term| {
        let op = rw.terms.op(term);
        super::unfolds(op) || super::replaces(op) || rw.application(term).is_some_and(|link| link.is_open)
    };
    let seeds: Vec<TermId> =
        faults.iter().map(|fault| fault.term).filter(|&term| is_ours(rw, term)).collect();
    if seeds.is_empty() {
        return Ok(faults.iter().collect());
    }
    let results = candidate.facts.terms.iter().copied().filter(|&term| is_ours(rw, term)).collect();
    let mut round = Round {
        rw,
        candidate,
        findings,
        budget,
        results,
        sources: Map::default(),
        learned: false,
        hinted: false,
    };
    let is_enough = round.run(&seeds)?;
    findings.gap.get_or_insert_with(|| format!("no progress on {:?}", rw.terms.op(seeds[0])));
    let is_settled =
        |term| is_enough && rw.application(term).is_some() && rw.terms.sort(term) == Sort::String;
    Ok(faults.iter().filter(|fault| !is_settled(fault.term)).collect())
}

impl Round<'_, '_> {
    /// Returns whether this round has done enough for the terms that have a transducer.
    fn run(&mut self, seeds: &[TermId]) -> Result<bool, Error> {
        self.progress().rounds += 1;
        let round = self.progress().rounds;
        let Transducers { derived, progress, .. } = &mut self.rw.transducers;
        let known = progress.faulty.len();
        progress.faulty.extend(seeds.iter().filter(|seed| !derived.contains(seed)));
        let is_first = progress.faulty.len() > known;
        if is_first {
            self.hint_sources()?;
        }
        let mut steps = Vec::new();
        for &term in &self.candidate.facts.terms {
            self.budget.charge(1 + self.rw.take_ticks())?;
            steps.extend(network::step(self.rw, self.candidate, term));
        }
        let mut seen: Vec<(Network, Arc<Analysis>)> = Vec::new();
        for level in [Level::Transducers, Level::Languages, Level::Positions] {
            let alike = |c| {
                seen.iter().fold(CharSet::all(), |class, (_, analysis)| analysis.possible.alike(c, class))
            };
            let factors = network::factors(self.rw, self.candidate, &steps, level, alike);
            self.budget.charge(16 * factors.len())?;
            for network in network::networks(self.rw, &factors, seeds) {
                if let Some(analysis) = self.analysis(&network)? {
                    self.conclude(&network, &analysis, level)?;
                    seen.push((network, analysis));
                }
            }
            if self.learned {
                break;
            } else if level > Level::Transducers && !self.sources.is_empty() {
                self.hint_sources()?;
            }
        }
        let idle = if self.learned { 0 } else { self.progress().rounds_without_lemma + 1 };
        self.progress().rounds_without_lemma = idle;
        let is_stuck = !self.learned && (!self.hinted || idle >= PATIENT_ROUNDS);
        if is_first || is_stuck {
            self.restrict_to_images(&seen)?;
        }
        let is_enough = (!is_stuck || self.learned) && !(round >= FAIR_ROUND && round.is_power_of_two());
        if !is_enough {
            self.hint_from_candidate()?;
        }
        Ok(is_enough)
    }

    fn progress(&mut self) -> &mut Progress {
        &mut self.rw.transducers.progress
    }

    fn turn(&self) -> u64 {
        FIRST_TURN.max(self.budget.spent() / 4)
    }

    fn analysis(&mut self, network: &Network) -> Result<Option<Arc<Analysis>>, Stop> {
        let (budget, turn) = (self.budget, self.turn());
        if let Some(known) = self.progress().analyses.get(network) {
            return Ok(Some(known.clone()));
        } else if self.progress().abandoned.get(network).is_some_and(|&tried| turn < 4 * tried) {
            return Ok(None);
        }
        let Some(assembly) = budget.turn(turn, || assemble(self.rw, network, budget))? else {
            self.progress().abandoned.insert(network.clone(), turn);
            return Ok(None);
        };
        let Assembly { tracks, possible, certain, loose } = assembly;
        let forms: Vec<Linear> = tracks.iter().filter_map(|track| track.length.clone()).collect();
        for factor in network {
            if let Factor::Language { s, language, fact } = *factor
                && loose.contains(&s)
                && let Some(cases) = budget.turn(turn, || split(self.rw, s, language, budget))?
            {
                self.findings.add(Lemma::new(Rule::SplitMembership, [fact], cases));
            }
        }
        let tuples = budget
            .turn(turn, || possible.lengths(budget))?
            .filter(|tuples| tuples.sets.len() <= MAX_LINEAR_SETS);
        let lengths = tuples.map(|tuples| Lengths::new(self.rw, tuples, &forms));

        let analysis = Arc::new(Analysis { tracks, forms, possible, certain, lengths });
        self.progress().analyses.insert(network.clone(), analysis.clone());
        Ok(Some(analysis))
    }

    /// Adds the lemma of a network, or else takes new sources from it.
    fn conclude(&mut self, network: &Network, analysis: &Analysis, level: Level) -> Result<(), Stop> {
        if analysis.possible.is_empty() {
            let core = self.core(network)?;
            self.learn(Rule::RelationConflict, &core, TermId::FALSE);
            return Ok(());
        }
        let is_new =
            |this: &mut Self, lengths: &Lengths| this.learn(Rule::RelationLengths, network, lengths.formula);
        if analysis.lengths.as_ref().is_some_and(|lengths| is_new(self, lengths)) {
            return Ok(());
        }
        let exact = self.with_exact_reads(network, level)?;
        let pumped = analysis.lengths.as_ref().and_then(|lengths| lengths.witness(self.rw, self.candidate));
        let narrower = exact.as_ref().or(analysis.certain.as_ref());
        let mut tuple = match narrower {
            Some(relation) => self.search(relation, &analysis.forms)?.flatten(),
            None => pumped.clone(),
        };
        if tuple.is_none() && pumped.is_none() {
            match self.search(&analysis.possible, &analysis.forms)? {
                Some(None) => self.exclude_lengths(network, &analysis.forms),
                found => tuple = found.flatten(),
            }
        }
        if tuple.is_none() {
            let (relation, free) = (narrower.unwrap_or(&analysis.possible), vec![None; analysis.forms.len()]);
            tuple =
                self.budget.turn(self.turn(), || relation.search(&free, |_| true, self.budget))?.flatten();
            if let Some(tuple) = &tuple {
                self.take_sources(analysis, tuple);
                self.hint_lengths(analysis, narrower)?;
            }
        }
        tuple.or(pumped).inspect(|tuple| self.take_sources(analysis, tuple));
        Ok(())
    }

    fn take_sources(&mut self, analysis: &Analysis, tuple: &[Rope]) {
        // Where the copies of a string differ, the rounds take turns at trying the first and the last.
        let with_copies = self.progress().rounds_without_lemma % 2 == 1;
        let is_wanted = |track: &Track| track.is_source && (with_copies || !track.is_copy);
        let values = analysis.tracks.iter().zip(tuple).filter(|(track, _)| is_wanted(track));
        self.sources.extend(values.filter_map(|(track, text)| Some((track.term?, text.clone()))));
    }

    /// Asks arithmetic for lengths at which a relation that is only good for hints has a tuple.
    fn hint_lengths(&mut self, analysis: &Analysis, relation: Option<&Relation>) -> Result<(), Stop> {
        let Some(relation) = relation.filter(|_| self.progress().rounds_without_lemma == 1) else {
            return Ok(());
        };
        let tuples = self.budget.turn(self.turn(), || relation.lengths(self.budget))?;
        if let Some(tuples) = tuples.filter(|tuples| tuples.sets.len() <= MAX_LINEAR_SETS) {
            let formula = Lengths::new(self.rw, tuples, &analysis.forms).formula;
            self.hint(formula);
        }
        Ok(())
    }

    /// The relation of `network` with each read held to its own code, if that is narrower.
    fn with_exact_reads(&mut self, network: &Network, level: Level) -> Result<Option<Relation>, Stop> {
        let mut exact = network.clone();
        for factor in exact.iter_mut().filter(|_| level == Level::Positions) {
            let Factor::Cuts { spans, .. } = factor else { continue };
            for (span, _) in spans {
                if let network::Span::Read(read, codes) = span {
                    *codes = CharSet::single(self.candidate.atom(*read).to_u32().unwrap_or_default());
                }
            }
        }
        if exact == *network {
            return Ok(None);
        }
        let assembly = self.budget.turn(self.turn(), || assemble(self.rw, &exact, self.budget))?;
        Ok(assembly.map(|assembly| assembly.certain.unwrap_or(assembly.possible)))
    }

    /// A tuple with the candidate's lengths, or none. The outer `None` means that the search gave up.
    fn search(&self, relation: &Relation, forms: &[Linear]) -> Result<Option<Option<Vec<Rope>>>, Stop> {
        let wanted: Option<Vec<u32>> = forms.iter().map(|form| self.candidate.form(form).to_u32()).collect();
        let Some(wanted) = wanted else { return Ok(None) };
        let limits: Vec<Option<u32>> = wanted.iter().copied().map(Some).collect();
        self.budget
            .turn(self.turn() / 4, || relation.search(&limits, |lengths| lengths == wanted, self.budget))
    }

    fn exclude_lengths(&mut self, network: &Network, forms: &[Linear]) {
        let gap = |form: &Linear| form - Linear::constant(self.candidate.form(form));
        let gaps: Vec<Linear> = forms.iter().map(gap).collect();
        let same: Vec<TermId> = gaps.into_iter().map(|gap| self.rw.is_zero(gap)).collect();
        let same = self.rw.and(same);
        let moved = self.rw.not(same);
        self.learn(Rule::RelationAtLengths, network, moved);
    }

    /// Drops factors of an empty network, the latest first, while the rest stay empty.
    fn core(&mut self, network: &Network) -> Result<Network, Stop> {
        let mut core = network.clone();
        for index in (0..network.len()).rev() {
            if matches!(network[index], Factor::Step { fixed: TermId::TRUE, .. } | Factor::Concat(_)) {
                continue;
            }
            let fewer = [&core[..index], &core[index + 1..]].concat();
            let assembly = self.budget.turn(self.turn() / 4, || assemble(self.rw, &fewer, self.budget))?;
            if assembly.is_some_and(|assembly| assembly.possible.is_empty()) {
                core = fewer;
            }
        }
        Ok(core)
    }

    /// Adds `network → conclusion`, and says whether that is new.
    fn learn(&mut self, rule: Rule, network: &[Factor], conclusion: TermId) -> bool {
        let (mut facts, mut conditions) = (Vec::new(), Vec::new());
        network.iter().for_each(|factor| factor.premises(self.rw, &mut facts, &mut conditions));
        let condition = self.rw.and(conditions);
        let lemma = Lemma::new(rule, facts, self.rw.implies(condition, conclusion));
        let is_new = lemma.conclusion != TermId::TRUE && self.progress().lemmas.insert(lemma.clone());
        self.findings.add(lemma);
        self.learned |= is_new;
        is_new
    }

    fn hint(&mut self, formula: TermId) {
        if formula != TermId::TRUE {
            self.hinted |= self.progress().hints.insert(formula);
            self.findings.hints.push(formula);
        }
    }

    fn hint_sources(&mut self) -> Result<(), Error> {
        let hint = hints::forward(self.rw, self.candidate, &self.sources, &self.results, self.budget)?;
        self.hint(hint);
        Ok(())
    }

    /// Tries the candidate's own results, and then its own subjects.
    fn hint_from_candidate(&mut self) -> Result<(), Error> {
        let hint = hints::backward(self.rw, self.candidate, &self.outermost());
        self.hint(hint);
        self.sources.clear();
        self.hint_sources()
    }

    /// The results that are not just a stage in a chain.
    fn outermost(&self) -> Vec<TermId> {
        let inner: Set<TermId> =
            self.results.iter().filter_map(|&result| Some(self.rw.application(result)?.subject)).collect();
        let is_outermost =
            |result: &TermId| !inner.contains(result) && !self.rw.transducers.derived.contains(result);
        self.results.iter().copied().filter(is_outermost).collect()
    }

    /// Tells the search the language of each outermost result whose value is outside it.
    fn restrict_to_images(&mut self, seen: &[(Network, Arc<Analysis>)]) -> Result<(), Stop> {
        for result in self.outermost() {
            let Some(text) = self.candidate.strings.get(&result) else { continue };
            for (network, analysis) in seen {
                let Some(track) = analysis.tracks.iter().position(|track| track.term == Some(result)) else {
                    continue;
                };
                let (budget, turn) = (self.budget, self.turn() / 4);
                let image =
                    budget.turn(turn, || analysis.possible.language(track, self.rw.languages(), budget))?;
                if let Some(image) = image
                    && !self.rw.languages().matches(image, text, budget)?
                {
                    let image = self.rw.language(image);
                    let atom = self.rw.terms.app(Op::InRe, &[result, image]);
                    self.rw.transducers.derived.insert(atom);
                    self.learn(Rule::RelationImage, network, atom);
                    break;
                }
            }
        }
        Ok(())
    }
}
