//! Builds the strings of a candidate at the lengths that arithmetic proposes, or says why there are none.

mod absence;
mod cardinality;
mod clash;
mod define;
mod fill;
mod graph;
mod inclusion;
mod layout;
mod pieces;
mod regular;
mod spread;
mod trace;
mod updates;
mod witness;

use base::{Budget, Map, Rope, Set, Stop};
use infer::{Candidate, Claim, Findings, Options, Reason, Stage, Theory};
use lang::Regex;
use normal::schedule::{STEP, Turn, UNLIMITED};
use normal::{Builder, Lemma, Linear};
use term::{Op, TermId};

use self::absence::Negatives;
use self::fill::{Constraint, Filler};
use self::graph::{Graph, Via};
use self::layout::Layout;
use self::regular::Conflict;
use self::trace::Explanation;

pub use self::define::Rewriter;
use self::inclusion::Inclusions;
pub use self::spread::MANY_PATTERNS;

normal::rules! {
    // Definitions.
    DefineLength DefineWindow DefineEquation DefineContains DefineIndex DefineLastIndex DefineReplace DefineOrder
    DefineCode DefineRepeat MembershipLength

    // Inferences from a candidate.
    ConstantsClash ReadOfConstant ReadsAgree Mismatch Cardinality AbsentConstant AbsentCharacter AbsentAt
    MembershipConflict MembershipLengths LanguageInclusion RefuteArrangement
}

pub struct Strings {
    /// Negative facts about a literal word that are treated as memberships.
    promoted: Set<TermId>,
    /// The turn of an explanation. It doubles whenever it was not enough.
    turn: Turn,
    /// Whether a failure is explained by its arrangement.
    explains: bool,
    is_first_round: bool,
    inclusions: Inclusions,
    /// The first differences of the comparisons that no query has guessed at yet.
    mismatches: Vec<TermId>,
}

impl Default for Strings {
    fn default() -> Self {
        Self {
            promoted: Set::default(),
            turn: STEP,
            explains: true,
            is_first_round: true,
            inclusions: Inclusions::default(),
            mismatches: Vec::new(),
        }
    }
}

impl Theory for Strings {
    fn claim(&self, build: &Builder, term: TermId) -> Option<Claim> {
        define::is_defined(build, term).then_some(Claim::Settled)
    }

    fn start_query(&mut self, options: &Options, _: &Budget) {
        (self.explains, self.is_first_round, self.turn) = (options.arrangements, true, STEP);
        self.inclusions.start_query();
    }

    fn define(&mut self, build: &mut Builder, term: TermId, lemmas: &mut Vec<Lemma>) {
        if build.as_witness(term, &witness::MISMATCH) == Some(define::COMMON_PREFIX) {
            self.mismatches.push(term);
        }
        define::define(build, term, lemmas);
    }

    fn opening_hint(&mut self, build: &mut Builder) -> Option<TermId> {
        spread::differ_at_once(build, &std::mem::take(&mut self.mismatches))
    }

    fn check(
        &mut self,
        stage: Stage,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        match stage {
            Stage::Build => match self.build(build, candidate, findings, budget)? {
                Some(strings) => findings.values.strings = strings,
                None => findings.lacks_values = true,
            },
            Stage::Explain => self.inclusions.examine(build, candidate, findings, budget)?,
            Stage::Early | Stage::Verify => {}
        }
        Ok(())
    }
}

impl Strings {
    /// The value of every string term, if all string facts can hold. Otherwise the reasons go to `findings`.
    fn build(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<Option<Map<TermId, Rope>>, Stop> {
        if std::mem::take(&mut self.is_first_round)
            && let Some(hint) = spread::first_guess(build, candidate, budget)?
        {
            findings.hints.push(hint);
            return Ok(None);
        }
        let graph = Graph::new(build, candidate);
        budget.charge(4 * graph.nodes.len())?;
        let mut layout = Layout::new(&graph, budget)?;
        if !layout.clashes.is_empty() {
            for &clash in layout.clashes.iter().filter(|_| self.explains) {
                self.turn.run(budget, || clash::refute(build, &graph, clash, findings, budget))?;
            }
            self.ensure_progress(build, candidate, &graph, &[], findings);
            return Ok(None);
        }
        let (mut filler, earlier) = (Filler::new(build, candidate), findings.lemmas.len());
        loop {
            // What was broken under the last choice of words may hold under the next.
            findings.lemmas.truncate(earlier);

            let constraints = self.constraints(build, &graph, candidate);
            let satisfy = || filler.satisfy(build, &layout, &constraints, budget);
            let failed = match UNLIMITED.run(budget, satisfy)? {
                Some(failed) => failed,
                None if filler.guess(build, &mut layout, &constraints, budget)? => Vec::new(),
                None => {
                    findings.gap =
                        Some(Reason::Incomplete("a regular constraint on a very long periodic string"));
                    return Ok(None);
                }
            };
            if !failed.is_empty() {
                let mut shortest = None;
                for group in failed.iter().filter(|_| self.explains) {
                    let explain = || {
                        Conflict::new(build, &graph, group, &constraints, budget)?.explain(
                            build,
                            self.turn,
                            &mut shortest,
                            findings,
                        )
                    };
                    if self.turn.doubled(3).run(budget, explain)? == Some(false) {
                        self.turn = self.turn.doubled(1);
                    }
                }
                self.ensure_progress(build, candidate, &graph, &constraints, findings);
                return Ok(None);
            }
            let mut values = layout.values(|address, len| filler.text(address, len), budget)?;
            updates::compute(build, candidate, &graph, &constraints, &mut values, budget)?;
            let negatives =
                Negatives { graph: &graph, values: &values, absences: &candidate.facts.absences, budget };
            let promoted = self.check_negatives(build, candidate, &negatives, &constraints, findings)?;
            if findings.has_new_lemma(candidate) {
                return Ok(None);
            } else if !promoted {
                // A known lemma can still be broken where it rests on an operator that a later step corrects.
                findings.gap = findings.lemmas.first().map(|lemma| Reason::NoProgressBy(lemma.rule));
                return Ok(Some(graph.nodes.iter().map(|node| node.term).zip(values).collect()));
            }
        }
    }

    fn constraints(&self, build: &mut Builder, graph: &Graph, candidate: &Candidate) -> Vec<Constraint> {
        let facts = &candidate.facts;
        let promoted =
            facts.absences.iter().chain(&facts.disequations).filter(|atom| self.promoted.contains(atom));
        let literals = facts.memberships.iter().copied().chain(promoted.map(|&atom| (atom, false)));
        let constraint = |(atom, holds): (TermId, bool)| {
            let (subject, language): (TermId, Regex) = build.as_membership(atom)?;
            let language = if holds { language } else { build.languages().complement(language) };
            Some(Constraint { fact: build.signed(atom, holds), node: graph.id(subject), language })
        };
        literals.filter_map(constraint).collect()
    }

    /// Adds lemmas for the broken negative facts. Returns whether any was promoted instead.
    fn check_negatives(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        negatives: &Negatives,
        constraints: &[Constraint],
        findings: &mut Findings,
    ) -> Result<bool, Stop> {
        let known = self.promoted.len();
        for &atom in &candidate.facts.absences {
            if negatives.check_absence(build, atom, findings)? {
                self.promoted.insert(atom);
            }
        }
        let (disequations, mut counted) = (&candidate.facts.disequations, false);
        for &atom in disequations {
            if !negatives.is_broken(build, atom)? {
                continue;
            } else if build.as_membership(atom).is_some() {
                self.promoted.insert(atom);
            } else {
                if !std::mem::replace(&mut counted, true) {
                    let Negatives { graph, budget, .. } = negatives;
                    let count =
                        || cardinality::too_few_words(build, graph, disequations, constraints, atom, budget);
                    if let Some(lemma) = self.turn.run(budget, count)?.flatten() {
                        findings.add(lemma);
                        break;
                    }
                }
                findings.add(absence::mismatch(build, atom));
            }
        }
        Ok(self.promoted.len() > known)
    }

    /// The last resort when no explanation was found in time: these facts fail at exactly these numbers.
    fn ensure_progress(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        graph: &Graph,
        constraints: &[Constraint],
        findings: &mut Findings,
    ) {
        if findings.has_new_lemma(candidate) {
            return;
        }
        self.turn = self.turn.doubled(1);
        let mut why = Explanation {
            facts: constraints.iter().map(|constraint| constraint.fact).collect(),
            ..Explanation::default()
        };
        let mut fixed: Vec<Linear> = Vec::new();
        for node in &graph.nodes {
            match (build.terms.op(node.term), &node.text) {
                (Op::Read, Some(text)) => fixed.push(build.linear(node.term) - i64::from(text[0])),
                (Op::Concat | Op::Str(_), _) => {}
                _ => fixed.push(build.length(node.term) - Linear::constant(node.len.clone())),
            }
        }
        for link in &graph.links {
            match link.via {
                Via::Equation(equation) => why.facts.push(equation),
                Via::Window | Via::Read => {
                    fixed.push(graph.offset(build, link) - Linear::constant(link.offset.clone()))
                }
                Via::Part(_) => {}
            }
        }
        let fixed: Vec<TermId> = fixed.into_iter().map(|form| build.is_zero(form)).collect();
        let fixed = build.and(fixed);
        let moved = build.not(fixed);
        findings.add(why.lemma(build, rules::RefuteArrangement, moved));
    }
}
