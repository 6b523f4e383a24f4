//! Refines a candidate that gives transducers wrong values.
//!
//! The networks around those terms are taken level by level. An empty relation is a conflict. Otherwise
//! arithmetic is told the lengths of its tuples, and once the candidate has such lengths, a tuple is a hint.

use std::sync::Arc;

use base::{Budget, Map, Rope, Set, Stop};
use eval::Error;
use infer::{Candidate, Fault, Findings, Reason};
use lang::CharSet;
use lang::transducer::Relation;
use normal::schedule::{CONSTRUCTION, INSPECTION};
use normal::{Builder, Lemma, Linear, Rule};
use term::{Js, Op, Sort, TermId};

use super::application::{application, replaces};
use super::assemble::{Assembly, Track, assemble};
use super::fuse::fuse;
use super::lengths::Lengths;
use super::network::{self, Factor, Level, Network};
use super::split::split;
use super::unfold::unfolds;
use super::{Cache, Transducers, hints, is_derived, rules, substitution};

/// Linear sets share their atoms, so a disjunction of this many is still cheap.
const MAX_LINEAR_SETS: usize = 2000;
/// After this many rounds in a row with hints and no lemma, terms are unfolded as well.
const PATIENT_ROUNDS: u32 = 3;
/// From this round on, terms are also unfolded in each round that is a power of two, for fairness.
const FAIR_ROUND: u64 = 32;
/// From this round on a capture is also defined as a window, which ties it to the other positions in its subject.
const CAPTURE_ROUND: u64 = 4;

/// What is known of networks, whatever the query.
#[derive(Default)]
pub struct Analyses {
    done: Map<Network, Arc<Analysis>>,
    /// Networks that were too large, and the turn that each had.
    abandoned: Map<Network, u64>,
}

/// What the earlier rounds of a query have tried.
#[derive(Default)]
pub struct Progress {
    /// The terms that have had a wrong value.
    faulty: Set<TermId>,

    hints: Set<TermId>,
    rounds: u64,
    rounds_without_lemma: u32,
}

impl Progress {
    /// Whether no transducer has had a wrong value yet.
    pub fn is_new(&self) -> bool {
        self.rounds == 0
    }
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
    analyses: &'a mut Analyses,
    progress: &'a mut Progress,
    build: &'a mut Builder,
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

/// Adds lemmas and hints for the faults of transducers. Removes those that need no more.
pub fn refine(
    Transducers { analyses, progress, .. }: &mut Transducers,
    build: &mut Builder,
    candidate: &Candidate,
    faults: &mut Vec<Fault>,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Error> {
    let is_ours = |build: &Builder, term| {
        let op = build.terms.op(term);
        unfolds(op) || replaces(build, op) || application(build, term).is_some_and(|link| link.is_open)
    };
    let seeds: Vec<TermId> =
        faults.iter().map(|fault| fault.term).filter(|&term| is_ours(build, term)).collect();
    if seeds.is_empty() {
        return Ok(());
    }
    let results = candidate.facts.terms.iter().copied().filter(|&term| is_ours(build, term)).collect();
    let mut round = Round {
        analyses,
        progress,
        build,
        candidate,
        findings,
        budget,
        results,
        sources: Map::default(),
        learned: false,
        hinted: false,
    };
    let is_enough = round.run(&seeds)?;
    findings.gap.get_or_insert(Reason::NoProgressOn(build.terms.op(seeds[0])));
    let is_settled = |term| {
        let is_overdue = progress.rounds >= CAPTURE_ROUND
            && build
                .matches(term, Op::SeqNth)
                .is_some_and(|[result, _]| matches!(build.terms.op(result), Op::Js(Js::Exec, _)));
        is_enough
            && !is_overdue
            && application(build, term).is_some()
            && build.terms.sort(term) == Sort::String
    };
    faults.retain(|fault| !is_settled(fault.term));
    Ok(())
}

impl Round<'_, '_> {
    /// Returns whether this round has done enough for the terms that have a transducer.
    fn run(&mut self, seeds: &[TermId]) -> Result<bool, Error> {
        self.progress.rounds += 1;
        let round = self.progress.rounds;
        let known = self.progress.faulty.len();
        self.progress.faulty.extend(seeds.iter().filter(|&&seed| !is_derived(self.build, seed)));
        let is_first = self.progress.faulty.len() > known;
        if is_first {
            self.hint_sources()?;
        }
        // Rounds that go on may be trying one replacement after another.
        for &seed in seeds.iter().filter(|_| round.is_power_of_two()) {
            let restrict = || substitution::restrict(self.build, self.candidate, seed, self.budget);
            self.findings.lemmas.extend(INSPECTION.run(self.budget, restrict)?.flatten());
        }
        let mut steps = Vec::new();
        for &term in &self.candidate.facts.terms {
            self.budget.charge(1 + self.build.take_ticks())?;
            steps.extend(network::step(self.build, self.candidate, term));
        }
        fuse(self.build, self.candidate, &mut steps, self.budget)?;
        // A fault inside a fused chain is one of the whole.
        let ends = steps.iter().filter_map(|step| match step {
            Factor::Step { result, subject, .. }
                if application(self.build, *result).is_some_and(|link| link.subject != *subject) =>
            {
                Some(*result)
            }
            _ => None,
        });
        let seeds = &Vec::from_iter(seeds.iter().copied().chain(ends));
        let mut seen: Vec<(Network, Arc<Analysis>)> = Vec::new();
        for level in [Level::Transducers, Level::Languages, Level::Positions] {
            let alike = |c| {
                seen.iter().fold(CharSet::all(), |class, (_, analysis)| analysis.possible.alike(c, class))
            };
            let factors = network::factors(self.build, self.candidate, &steps, level, alike);
            self.budget.charge(16 * factors.len())?;
            for network in network::networks(self.build, &factors, seeds) {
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
        let idle = if self.learned { 0 } else { self.progress.rounds_without_lemma + 1 };
        self.progress.rounds_without_lemma = idle;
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

    fn analysis(&mut self, network: &Network) -> Result<Option<Arc<Analysis>>, Stop> {
        let (budget, turn) = (self.budget, CONSTRUCTION.ticks(self.budget.spent()));
        if let Some(known) = self.analyses.done.get(network) {
            return Ok(Some(known.clone()));
        } else if self.analyses.abandoned.get(network).is_some_and(|&tried| turn < 4 * tried) {
            return Ok(None);
        }
        let Some(assembly) = CONSTRUCTION.run(budget, || assemble(self.build, network, budget))? else {
            self.analyses.abandoned.insert(network.clone(), turn);
            return Ok(None);
        };
        let Assembly { tracks, possible, certain, loose } = assembly;
        let forms: Vec<Linear> = tracks.iter().filter_map(|track| track.length.clone()).collect();
        for factor in network {
            if let Factor::Language { s, language, fact } = *factor
                && loose.contains(&s)
                && let Some(cases) = CONSTRUCTION.run(budget, || split(self.build, s, language, budget))?
            {
                self.findings.add(Lemma::new(rules::SplitMembership, [fact], cases));
            }
        }
        let tuples = CONSTRUCTION
            .run(budget, || possible.lengths(budget))?
            .filter(|tuples| tuples.sets.len() <= MAX_LINEAR_SETS);
        let lengths = tuples.map(|tuples| Lengths::new(self.build, tuples, &forms));

        let analysis = Arc::new(Analysis { tracks, forms, possible, certain, lengths });
        self.analyses.done.insert(network.clone(), analysis.clone());
        Ok(Some(analysis))
    }

    /// Adds the lemma of a network, or else takes new sources from it.
    fn conclude(&mut self, network: &Network, analysis: &Analysis, level: Level) -> Result<(), Stop> {
        if analysis.possible.is_empty() {
            let core = self.core(network)?;
            self.learn(rules::RelationConflict, &core, TermId::FALSE);
            return Ok(());
        }
        let is_new =
            |this: &mut Self, lengths: &Lengths| this.learn(rules::RelationLengths, network, lengths.formula);
        if analysis.lengths.as_ref().is_some_and(|lengths| is_new(self, lengths)) {
            return Ok(());
        }
        let exact = self.with_exact_reads(network, level)?;
        let pumped =
            analysis.lengths.as_ref().and_then(|lengths| lengths.witness(self.build, self.candidate));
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
                CONSTRUCTION.run(self.budget, || relation.search(&free, |_| true, self.budget))?.flatten();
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
        let with_copies = self.progress.rounds_without_lemma % 2 == 1;
        let is_wanted = |track: &Track| track.is_source && (with_copies || !track.is_copy);
        let values = analysis.tracks.iter().zip(tuple).filter(|(track, _)| is_wanted(track));
        self.sources.extend(values.filter_map(|(track, text)| Some((track.term?, text.clone()))));
    }

    /// Asks arithmetic for lengths at which a relation that is only good for hints has a tuple.
    fn hint_lengths(&mut self, analysis: &Analysis, relation: Option<&Relation>) -> Result<(), Stop> {
        let Some(relation) = relation.filter(|_| self.progress.rounds_without_lemma == 1) else {
            return Ok(());
        };
        let tuples = CONSTRUCTION.run(self.budget, || relation.lengths(self.budget))?;
        if let Some(tuples) = tuples.filter(|tuples| tuples.sets.len() <= MAX_LINEAR_SETS) {
            let formula = Lengths::new(self.build, tuples, &analysis.forms).formula;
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
        let assembly = CONSTRUCTION.run(self.budget, || assemble(self.build, &exact, self.budget))?;
        Ok(assembly.map(|assembly| assembly.certain.unwrap_or(assembly.possible)))
    }

    /// A tuple with the candidate's lengths, or none. The outer `None` means that the search gave up.
    fn search(&self, relation: &Relation, forms: &[Linear]) -> Result<Option<Option<Vec<Rope>>>, Stop> {
        let wanted: Option<Vec<u32>> = forms.iter().map(|form| self.candidate.form(form).to_u32()).collect();
        let Some(wanted) = wanted else { return Ok(None) };
        let limits: Vec<Option<u32>> = wanted.iter().copied().map(Some).collect();
        INSPECTION.run(self.budget, || relation.search(&limits, |lengths| lengths == wanted, self.budget))
    }

    fn exclude_lengths(&mut self, network: &Network, forms: &[Linear]) {
        let gap = |form: &Linear| form - Linear::constant(self.candidate.form(form));
        let gaps: Vec<Linear> = forms.iter().map(gap).collect();
        let same: Vec<TermId> = gaps.into_iter().map(|gap| self.build.is_zero(gap)).collect();
        let same = self.build.and(same);
        let moved = self.build.not(same);
        self.learn(rules::RelationAtLengths, network, moved);
    }

    /// Drops factors of an empty network, the latest first, while the rest stay empty.
    fn core(&mut self, network: &Network) -> Result<Network, Stop> {
        let mut core = network.clone();
        for index in (0..network.len()).rev() {
            if matches!(network[index], Factor::Step { fixed: TermId::TRUE, .. } | Factor::Concat(_)) {
                continue;
            }
            let fewer = [&core[..index], &core[index + 1..]].concat();
            let assembly = INSPECTION.run(self.budget, || assemble(self.build, &fewer, self.budget))?;
            if assembly.is_some_and(|assembly| assembly.possible.is_empty()) {
                core = fewer;
            }
        }
        Ok(core)
    }

    /// Adds `network → conclusion`, and says whether that is new.
    fn learn(&mut self, rule: Rule, network: &[Factor], conclusion: TermId) -> bool {
        let (mut facts, mut conditions) = (Vec::new(), Vec::new());
        network.iter().for_each(|factor| factor.premises(self.build, &mut facts, &mut conditions));
        let condition = self.build.and(conditions);
        let lemma = Lemma::new(rule, facts, self.build.implies(condition, conclusion));
        let is_new = !self.candidate.knows(&lemma) && !self.findings.lemmas.contains(&lemma);
        self.findings.add(lemma);
        self.learned |= is_new;
        is_new
    }

    fn hint(&mut self, formula: TermId) {
        if formula != TermId::TRUE {
            self.hinted |= self.progress.hints.insert(formula);
            self.findings.hints.push(formula);
        }
    }

    fn hint_sources(&mut self) -> Result<(), Error> {
        let hint = hints::forward(self.build, self.candidate, &self.sources, &self.results, self.budget)?;
        self.hint(hint);
        Ok(())
    }

    /// Tries the candidate's own results, and then its own subjects.
    fn hint_from_candidate(&mut self) -> Result<(), Error> {
        let hint = hints::backward(self.build, self.candidate, &self.outermost());
        self.hint(hint);
        self.sources.clear();
        self.hint_sources()
    }

    /// The results that are not just a stage in a chain.
    fn outermost(&self) -> Vec<TermId> {
        let inner: Set<TermId> = self
            .results
            .iter()
            .filter_map(|&result| Some(application(self.build, result)?.subject))
            .collect();
        let is_outermost = |result: &TermId| !inner.contains(result) && !is_derived(self.build, *result);
        self.results.iter().copied().filter(is_outermost).collect()
    }

    /// Tells the search the language of each outermost result whose value is outside it.
    fn restrict_to_images(&mut self, seen: &[(Network, Arc<Analysis>)]) -> Result<(), Stop> {
        for result in self.outermost() {
            let Some(text) = self.candidate.values.strings.get(&result) else { continue };
            for (network, analysis) in seen {
                let Some(track) = analysis.tracks.iter().position(|track| track.term == Some(result)) else {
                    continue;
                };
                let budget = self.budget;
                let image = INSPECTION
                    .run(budget, || analysis.possible.language(track, self.build.languages(), budget))?;
                if let Some(image) = image
                    && !self.build.languages().matches(image, text, budget)?
                {
                    let image = self.build.language(image);
                    let atom = self.build.terms.app(Op::InRe, &[result, image]);
                    self.build.cache::<Cache>().derived.insert(atom);
                    self.learn(rules::RelationImage, network, atom);
                    break;
                }
            }
        }
        Ok(())
    }
}
