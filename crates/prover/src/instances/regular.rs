//! Memberships. Languages flow from parts to wholes, and are only split from wholes to parts when that refutes nothing.

use base::{Map, Set, Stop};
use checker::axioms::Axiom;
use checker::store::{Exhausted, Fun, Store, Term};
use term::Sort;

use super::equality::Classes;
use super::forward::{self, Derivation, Fact, Kind};

use super::lengths::{Gap, Lengths};
use crate::candidate::Round;
use crate::proof::Proof;

/// The store's work for a first look at a language, and for a look that may decide the query.
pub const GLANCE: u64 = 50_000;
pub const SCRUTINY: u64 = 10_000_000;
/// The most facts, and levels of concatenations, under one string.
const MOST_FACTS: usize = 600;
const DEEPEST_PART: usize = 64;
/// The intersection of more facts is not explored as a whole.
const FEW_FACTS: usize = 6;
/// The most cases of one split.
const MOST_STATES: usize = 300;
/// The most lemmas of one round.
const MOST_LEMMAS: usize = 8;

#[derive(Default)]
pub struct Regular {
    /// For each language that was looked at: the number of its derivatives if it is empty, and the work allowed.
    sizes: Map<Term, (Option<usize>, u64)>,
    lengths: Map<Term, Option<Lengths>>,
    /// By class, for this round: the memberships that the candidate gives it.
    given: Map<Term, Vec<Fact>>,
    /// A member of each of those classes, and of each other one that equates concatenations.
    pub subjects: Vec<Term>,
}

/// A word of a constant language, by a depth-first search.
pub fn example(store: &mut Store, language: Term) -> Result<Option<Vec<u32>>, Exhausted> {
    let (mut pending, mut parents) = (vec![language], Map::from_iter([(language, None)]));
    while let Some(state) = pending.pop() {
        if store.nullable(state) == Some(true) {
            let steps = std::iter::successors(parents[&state], |(parent, _)| parents[parent]);
            let mut codes = Vec::from_iter(steps.map(|(_, code)| code));
            codes.reverse();
            return Ok(Some(codes));
        }
        for edge in &*store.edges(state)? {
            parents.entry(edge.target).or_insert_with(|| {
                pending.push(edge.target);
                Some((state, edge.low))
            });
        }
        store.charge(2)?;
    }
    Ok(None)
}

/// Of many facts, a few that may contradict each other: each one excludes a word that those before it allow. `None`
/// if all of them allow one word.
fn select(store: &mut Store, mut facts: Vec<Fact>) -> Result<Option<Vec<Fact>>, Exhausted> {
    let (mut languages, mut chosen) =
        (Vec::from_iter(facts.iter().map(|fact| fact.language(store))), Vec::new());
    let mut all = Term::ALL;
    while let Some(word) = example(store, all)? {
        let mut excluding = None;
        for (at, &language) in languages.iter().enumerate() {
            let rest = store.after(language, &word)?;
            if store.nullable(rest) == Some(false) {
                excluding = Some(at);
                break;
            }
        }
        let Some(at) = excluding else { return Ok(None) };
        all = store.inter(&[all, languages.remove(at)]);
        chosen.push(facts.remove(at));
    }
    Ok(Some(chosen))
}

impl Regular {
    /// The number of derivatives of a language, if that much work shows it to be empty.
    fn emptiness(&mut self, proof: &mut Proof, language: Term, work: u64) -> Option<usize> {
        if let Some(&(size, tried)) = self.sizes.get(&language)
            && (size.is_some() || tried >= work)
        {
            return size;
        }
        let closure = proof
            .within(work, |store| store.closure(language, |store, it| store.nullable(it) != Some(false)));
        let size = closure.as_ref().and_then(|states| Some(states.as_ref()?.len()));
        self.sizes.insert(language, (size, if closure.is_some() { u64::MAX } else { work }));
        size
    }

    pub fn contradict(&mut self, proof: &mut Proof, facts: &[Fact], work: u64) -> bool {
        let language = forward::language(&mut proof.store, facts);
        self.emptiness(proof, language, work).is_some()
    }

    /// If the facts about the class of `s` contradict each other, adds a lemma about the fewest that do.
    pub fn refute(
        &mut self,
        round: &mut Round,
        classes: &Classes,
        s: Term,
        mut facts: Vec<Fact>,
        work: u64,
    ) -> bool {
        if facts.len() > FEW_FACTS {
            let Some(chosen) = round.proof.within(work, |store| select(store, facts)).flatten() else {
                return false;
            };
            facts = chosen;
        }
        let start = round.store().work;
        if !self.contradict(round.proof, &facts, work) {
            return false;
        }
        let work = (round.store().work - start).clamp(GLANCE / 8, GLANCE);
        forward::minimise(&mut facts, |rest| self.contradict(round.proof, rest, work));
        let s = facts.first().map_or(s, |fact| fact.subject);
        let mut derivation = Derivation { classes, chain: Vec::new(), anchors: Vec::new() };
        let languages = derivation.each(round, s, &facts);
        let all = round.proof.store.inter(&languages);
        let size = self.emptiness(round.proof, all, SCRUTINY).unwrap_or_default();
        let evidence = [&[s, round.proof.store.numeral(size)], &languages[..]].concat();
        derivation.finish(round, Axiom::Empty, &evidence);
        true
    }

    /// The candidate's memberships. If there are any, or replacements, searches for literals, conversions
    /// and false equations with literals count as such too.
    fn gather(&mut self, round: &mut Round, classes: &Classes, pulls_back: bool) {
        (self.given, self.subjects) = Default::default();

        for term in round.with(|fun| matches!(fun, Fun::Member | Fun::IndexOf | Fun::ToInt)) {
            let node = round.store().node(term);
            let fails =
                if node.fun == Fun::Member { term.is_negated() } else { round.integer(term).is_negative() };
            let store = &mut round.proof.store;
            let language = match (&node.fun, &node.args[..]) {
                (Fun::Member, &[_, language]) if store.nullable(language).is_some() => language,
                (Fun::Member, _) => continue,
                _ if self.given.is_empty() && !pulls_back => continue,
                (Fun::IndexOf, &[_, pattern, start])
                    if store.as_word(pattern).is_some() && store.form(start).is_zero() =>
                {
                    let pattern = store.text(pattern, 0).unwrap_or(Term::ALL);
                    store.sequence(&[Term::ALL, pattern, Term::ALL])
                }
                (Fun::ToInt, _) => {
                    let digit = store.range('0'.into(), '9'.into());
                    store.repeat(digit, 1, None)
                }
                _ => continue,
            };
            let (subject, language) =
                (node.args[0], if fails { store.complement(language) } else { language });
            let kind = if node.fun == Fun::Member {
                Kind::Given(language)
            } else {
                Kind::Derived(language, Axiom::Regular, vec![term])
            };
            self.give(classes, Fact { subject, kind });
        }
        for equation in round.with(|fun| *fun == Fun::Eq).into_iter().filter(|fact| fact.is_negated()) {
            let (store, is_literal) = (round.store(), |side: Term| round.store().as_word(side).is_some());
            let (subject, word) = match *store.args(equation) {
                [subject, word] | [word, subject] if is_literal(word) && !self.given.is_empty() => {
                    (subject, word)
                }
                _ => continue,
            };
            let language =
                round.proof.store.text(word, 0).map_or(Term::ALL, |only| round.proof.store.complement(only));
            self.give(classes, Fact { subject, kind: Kind::Given(language) });
        }
        let mut seen = Set::from_iter(self.given.keys().copied());
        for whole in round.with(|fun| *fun == Fun::Concat && !self.given.is_empty()) {
            let is_spelled =
                |&it: &Term| it != whole && matches!(round.store().fun(it), Fun::Concat | Fun::Word(_));
            if round.store().sort(whole) == Sort::String
                && classes.members(&whole).iter().any(is_spelled)
                && seen.insert(classes.root(whole))
            {
                self.subjects.push(whole);
            }
        }
    }

    fn give(&mut self, classes: &Classes, fact: Fact) {
        let facts = self.given.entry(classes.root(fact.subject)).or_default();
        self.subjects.extend(facts.is_empty().then_some(fact.subject));
        facts.push(fact);
    }

    /// The facts about the class of `s` and, through its concatenations, about their parts. With `lengths`, a part
    /// that is at most that long in the candidate has its length as a fact.
    pub fn facts(&self, round: &mut Round, classes: &Classes, s: Term, lengths: Option<u64>) -> Vec<Fact> {
        self.facts_under(round, classes, s, lengths, &mut Vec::new(), &mut 0)
    }

    fn facts_under(
        &self,
        round: &mut Round,
        classes: &Classes,
        s: Term,
        lengths: Option<u64>,
        above: &mut Vec<Term>,
        count: &mut usize,
    ) -> Vec<Fact> {
        let (root, members) = (classes.root(s), classes.members(&s));
        let mut facts = self.given.get(&root).cloned().unwrap_or_default();
        let word = members.iter().copied().find(|&member| round.store().as_word(member).is_some());
        if let Some(subject) = word {
            let own =
                Fact { subject, kind: Kind::Given(round.proof.store.text(subject, 0).unwrap_or(Term::ALL)) };
            if !above.is_empty() {
                return vec![own];
            }
            facts.push(own);
        }
        *count += 1 + facts.len();
        if !above.contains(&root) && above.len() < DEEPEST_PART {
            above.push(root);
            for &subject in members {
                let node = round.store().node(subject);
                if node.fun == Fun::Concat && *count < MOST_FACTS {
                    let parts = node
                        .args
                        .iter()
                        .map(|&part| self.facts_under(round, classes, part, lengths, above, count));
                    let parts = Vec::from_iter(parts);
                    facts.extend(
                        parts
                            .iter()
                            .any(|facts| !facts.is_empty())
                            .then_some(Fact { subject, kind: Kind::Parts(parts) }),
                    );
                }
            }
            above.pop();
        }
        if let Some(length) = length(round, s).filter(|&length| Some(length) <= lengths && word.is_none()) {
            facts.push(Fact::size(&mut round.proof.store, s, length, Some(0), 1));
        }
        facts
    }

    /// Refutes a string whose language is empty, lacks its length, or is empty where its empty parts are.
    pub fn check(&mut self, round: &mut Round, classes: &Classes, pulls_back: bool) -> Result<(), Stop> {
        self.gather(round, classes, pulls_back);
        let subjects = self.subjects.clone();
        let trees = Vec::from_iter(subjects.iter().map(|&s| (s, self.facts(round, classes, s, None))));
        for stage in 0..4 {
            for (s, facts) in trees.iter().cloned() {
                match stage {
                    0 => _ = self.refute(round, classes, s, facts, GLANCE),
                    1 => _ = self.refute(round, classes, s, facts, SCRUTINY),
                    2 => self.check_length(round, classes, s, facts),
                    _ => {
                        let facts = self.facts(round, classes, s, Some(0));
                        self.refute(round, classes, s, facts, GLANCE);
                    }
                }
                round.proof.pay(round.budget)?;
                if round.findings.len() >= MOST_LEMMAS {
                    break;
                }
            }
            if round.has_findings() {
                break;
            }
        }
        Ok(())
    }

    fn check_length(&mut self, round: &mut Round, classes: &Classes, s: Term, mut facts: Vec<Fact>) {
        let (language, length) = (forward::language(&mut round.proof.store, &facts), length(round, s));
        let lengths = self
            .lengths
            .entry(language)
            .or_insert_with(|| round.proof.within(SCRUTINY / 8, |store| Lengths::of(store, language)));
        if let Some(Gap { least, most, period }) =
            lengths.as_ref().zip(length).and_then(|(all, length)| all.gap(length))
        {
            facts.push(Fact::size(&mut round.proof.store, s, least, most, period));
            self.refute(round, classes, s, facts, SCRUTINY);
        }
    }

    /// Splits the memberships of a class over the first part of each of its concatenations and the rest.
    pub fn split(&mut self, round: &mut Round, classes: &Classes) {
        for s in &self.subjects {
            let Some(facts) = self.given.get(&classes.root(*s)) else { continue };
            for &whole in classes.members(s) {
                if *round.store().fun(whole) != Fun::Concat {
                    continue;
                }
                let (all, mut count) = (forward::language(&mut round.proof.store, facts), 0);
                let is_many = |_: &Store, _| {
                    count += 1;
                    count > MOST_STATES
                };
                if round.proof.within(GLANCE, |store| store.closure(all, is_many)).flatten().is_some() {
                    let mut derivation = Derivation { classes, chain: Vec::new(), anchors: vec![whole] };
                    let evidence = [whole, round.proof.store.numeral(1), derivation.all(round, whole, facts)];
                    derivation.finish(round, Axiom::Split, &evidence);
                }
            }
        }
    }

    /// Gives the subject of each replacement the preimages of what is known about its result.
    pub fn pull_back(&self, round: &mut Round, classes: &Classes) {
        for result in round.replacements() {
            if round.store().sort(result) != Sort::String {
                continue;
            }
            for fact in self.facts(round, classes, result, None) {
                let mut derivation = Derivation { classes, chain: Vec::new(), anchors: vec![result] };
                let language = derivation.all(round, result, &[fact]);
                let premise = !round.proof.store.member(result, language);
                let steps = round.proof.axiom(Axiom::Preimage, &[result, language]);
                let step = steps.iter().find(|&&step| round.proof[step].clause.contains(&premise));
                derivation.finish_with(round, step.copied());
            }
        }
    }

    /// Makes a window a part of its base, if either has a language.
    pub fn cut(&self, round: &mut Round, classes: &Classes) {
        for window in round.with(|fun| *fun == Fun::Window) {
            let &[base, start, count] = round.store().args(window) else { continue };
            let is_spoken_of = |s: Term| self.given.contains_key(&classes.root(s));
            if !is_spoken_of(window) && !is_spoken_of(base) || round.length(window).is_zero() {
                continue;
            }
            let store = &mut round.proof.store;
            let rest = store.suffix(base, &store.form(start));
            let inner = store.prefix(rest, &store.form(count));
            let is_same = store.eq(window, inner);
            round.instantiate(Axiom::Cut, &[base, start], &[window]);
            if rest != window {
                round.instantiate(Axiom::Cut, &[rest, count], &[window]);
                round.split(is_same, &[window]);
            }
        }
    }
}

fn length(round: &mut Round, s: Term) -> Option<u64> {
    round.length(s).to_u32().map(u64::from)
}
