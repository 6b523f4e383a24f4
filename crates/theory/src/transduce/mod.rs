//! Operators that are finite transducers: replacing, case mapping, and the index of a pattern.
//!
//! Rewrites pull regular constraints back through them. What is left is checked against each candidate,
//! and refined by the relation that the terms and facts around a wrong value define together.
//!
//! Invariant: the transducer of a term is total, and gives the term's value for every subject.

mod agree;
mod application;
mod assemble;
mod define;
mod fuse;
mod hints;
mod lengths;
mod network;
mod recode;
mod refine;
mod rewrite;
mod split;
mod substitution;
mod unfold;

use std::sync::Arc;

use base::{Budget, Map, Set};
use infer::{Candidate, Claim, Fault, Findings, Options, Reason, Theory};
use lang::Regex;
use lang::transducer::Transducer;
use normal::{Builder, Lemma};
use term::{Op, TermId};

pub use self::application::{Application, Operators, extend};
use self::lengths::Tuples;
pub use self::rewrite::Rewriter;
pub use self::unfold::derived_equation;

normal::rules! {
    Preimage ChainsAgree Injective NothingMatches ReplaceInLiteral WindowOfMapping ReverseInward
    IndexFromStart DefineMapping DefineMatchIndex ReplaceAllLength RelationConflict RelationLengths
    RelationAtLengths RelationImage SplitMembership CharacterOfReplacement UnfoldReplace EarlierMatch
    MapCharacter ReplacementImage DecodeEncoded DefineEncoding UriLength EqualChains TestOfEqualChain
}

base::id!(TransducerId);

/// What has been worked out about the transducers of one term store.
#[derive(Default)]
struct Cache {
    all: Vec<Arc<Transducer>>,
    ids: Map<Arc<Transducer>, TransducerId>,
    /// `None` where the transducer is too large.
    of_term: Map<TermId, Option<TransducerId>>,
    compositions: Map<[TransducerId; 2], Option<TransducerId>>,
    preimages: Map<(TransducerId, Regex), Option<Regex>>,
    equations: Map<[TermId; 2], Option<rewrite::Equivalent>>,
    /// The sets of lengths that lemmas have spoken of. Witnesses refer to them by number.
    tuples: Vec<Tuples>,
    /// Terms and atoms that the solver derived from others, and that a network has no use for.
    derived: Set<TermId>,
    /// The operators that another theory has made transducers of.
    foreign: Option<&'static dyn Operators>,
}

impl Cache {
    fn get(&self, id: TransducerId) -> Arc<Transducer> {
        self.all[id.index()].clone()
    }

    fn intern(&mut self, transducer: Transducer) -> TransducerId {
        *self.ids.entry(Arc::new(transducer)).or_insert_with_key(|transducer| {
            self.all.push(transducer.clone());
            TransducerId::new(self.all.len() - 1)
        })
    }
}

fn is_derived(build: &Builder, term: TermId) -> bool {
    build.cached::<Cache>().is_some_and(|cache| cache.derived.contains(&term))
}

#[derive(Default)]
pub struct Transducers {
    analyses: refine::Analyses,
    progress: refine::Progress,
    compared: Set<[TermId; 2]>,
    /// The equations that tests were carried across.
    carried: Set<TermId>,
}

impl Theory for Transducers {
    fn claim(&self, build: &Builder, term: TermId) -> Option<Claim> {
        match (build.terms.op(term), build.terms.args(term)) {
            (Op::Read, &[s, _]) if define::is_mapping(build.terms.op(s)) => Some(Claim::Settled),
            (op, _) => unfold::unfolds(op).then_some(Claim::Evaluated),
        }
    }

    fn start_query(&mut self, _: &Options, _: &Budget) {
        self.progress = refine::Progress::default();
    }

    fn define(&mut self, build: &mut Builder, term: TermId, lemmas: &mut Vec<Lemma>) {
        lemmas.extend(define::define(build, term));
    }

    fn correct(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        faults: &mut Vec<Fault>,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        if !self.progress.is_new() {
            agree::carry_tests(build, candidate, &mut self.carried, findings, budget)?;
        }
        if faults.iter().any(|fault| rewrite::is_open_chain(build, fault.term)) {
            agree::compare_read_strings(build, candidate, &mut self.compared, findings, budget)?;
        }
        refine::refine(self, build, candidate, faults, findings, budget)?;
        Fault::take(faults, build, findings, unfold::unfolds, |build, fault, findings| {
            Ok(unfold::unfold(build, candidate, fault, findings, budget)?)
        })
    }
}
