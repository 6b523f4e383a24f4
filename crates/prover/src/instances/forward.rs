//! What memberships, literals and concatenations say about a string, as a tree of facts from the parts upwards.

use checker::axioms::Axiom;
use checker::store::{Fun, Store, Term};

use super::equality::Classes;
use crate::candidate::Round;
use crate::proof::StepId;

/// A fact about the string `subject`.
#[derive(Clone)]
pub struct Fact {
    pub subject: Term,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    /// It is in this language, as the candidate says or as it is that literal.
    Given(Term),
    /// It is in this language by an axiom, whose other premises hold in the candidate.
    Derived(Term, Axiom, Vec<Term>),
    /// It is a concatenation, and these facts are about each of its parts or about equal strings.
    Parts(Vec<Vec<Fact>>),
}

impl Fact {
    pub fn language(&self, store: &mut Store) -> Term {
        match &self.kind {
            Kind::Given(language) | Kind::Derived(language, ..) => *language,
            Kind::Parts(parts) => {
                let languages = Vec::from_iter(parts.iter().map(|facts| language(store, facts)));
                store.sequence(&languages)
            }
        }
    }

    /// That a string's length is `least` and at most `most` times `period` more.
    pub fn size(store: &mut Store, subject: Term, least: u64, most: Option<u64>, period: u64) -> Self {
        let (front, stride) = (store.any(least, Some(least)), store.any(period, Some(period)));
        let back = store.repeat(stride, 0, most);
        let most = most.map_or(-1, i128::from);
        let evidence = vec![subject, store.numeral(least), store.numeral(most), store.numeral(period)];
        Self { subject, kind: Kind::Derived(store.then(front, back), Axiom::Size, evidence) }
    }

    /// That a string has a character in this range at `index`.
    pub fn letter(store: &mut Store, subject: Term, index: Term, (low, high): (u32, u32)) -> Self {
        let after = store.length(subject) - store.form(index) - 1;
        let [before, after] =
            [store.form(index), after].map(|count| match count.as_constant().and_then(|it| it.to_u32()) {
                Some(count) => store.any(count.into(), Some(count.into())),
                None => Term::ALL,
            });
        let (letter, evidence) =
            (store.range(low, high), vec![subject, index, store.numeral(low), store.numeral(high)]);
        Self {
            subject,
            kind: Kind::Derived(store.sequence(&[before, letter, after]), Axiom::Letter, evidence),
        }
    }
}

/// The strings of which all the facts hold.
pub fn language(store: &mut Store, facts: &[Fact]) -> Term {
    let languages = Vec::from_iter(facts.iter().map(|fact| fact.language(store)));
    store.inter(&languages)
}

/// The list of facts that `route` leads to, which is pairs of a fact and one of its parts.
fn list<'a>(facts: &'a mut Vec<Fact>, route: &[(usize, usize)]) -> Option<&'a mut Vec<Fact>> {
    route.iter().try_fold(facts, |facts, &(fact, part)| match &mut facts.get_mut(fact)?.kind {
        Kind::Parts(parts) => parts.get_mut(part),
        _ => None,
    })
}

/// Drops each fact without which the rest are still `contradictory`, the last of each list first.
pub fn minimise(facts: &mut Vec<Fact>, mut contradictory: impl FnMut(&[Fact]) -> bool) {
    let mut pending = vec![Vec::new()];
    while let Some(route) = pending.pop() {
        for at in (0..list(facts, &route).map_or(0, |list| list.len())).rev() {
            let dropped = list(facts, &route).map(|list| list.remove(at));
            if !contradictory(facts) {
                list(facts, &route).into_iter().zip(dropped).for_each(|(list, fact)| list.insert(at, fact));
            }
        }
        for (at, fact) in list(facts, &route).into_iter().flatten().enumerate() {
            if let Kind::Parts(parts) = &fact.kind {
                pending.extend((0..parts.len()).map(|part| [&route[..], &[(at, part)]].concat()));
            }
        }
    }
}

/// The steps that lead to some memberships, each with its conclusion.
pub struct Derivation<'a> {
    pub classes: &'a Classes,
    pub chain: Vec<(StepId, Term)>,
    /// The terms that the steps speak of.
    pub anchors: Vec<Term>,
}

impl Derivation<'_> {
    fn conclude(&mut self, round: &mut Round, axiom: Axiom, evidence: &[Term], conclusion: Term) {
        let steps = round.proof.axiom(axiom, evidence);
        let is_right = |step: &&StepId| steps.len() == 1 || round.proof[**step].clause.contains(&conclusion);
        self.chain.extend(steps.iter().filter(is_right).map(|&step| (step, conclusion)));
    }

    fn conclude_member(
        &mut self,
        round: &mut Round,
        axiom: Axiom,
        evidence: &[Term],
        s: Term,
        language: Term,
    ) {
        let conclusion = round.proof.store.member(s, language);
        self.conclude(round, axiom, evidence, conclusion);
    }

    /// Shows that `s` is in the language of each fact, and gives those.
    pub fn each(&mut self, round: &mut Round, s: Term, facts: &[Fact]) -> Vec<Term> {
        let mut languages = Vec::new();
        for fact @ &Fact { subject, .. } in facts {
            let language = fact.language(&mut round.proof.store);
            match &fact.kind {
                Kind::Given(_) => {}
                Kind::Derived(_, axiom, evidence) => {
                    self.anchors.push(evidence[0]);
                    self.conclude_member(round, *axiom, evidence, subject, language);
                }
                Kind::Parts(parts) => {
                    let node = round.store().node(subject);
                    debug_assert!(node.fun == Fun::Concat);
                    let inner =
                        node.args.iter().zip(parts).map(|(&part, facts)| self.all(round, part, facts));
                    let evidence = Vec::from_iter([subject].into_iter().chain(inner));
                    self.conclude_member(round, Axiom::Join, &evidence, subject, language);
                }
            }
            if subject != s {
                let equation = round.proof.store.eq(subject, s);
                self.conclude(round, Axiom::Chain, &self.classes.chain(subject, s), equation);
                self.conclude_member(round, Axiom::Move, &[subject, s, language], s, language);
            }
            languages.push(language);
        }
        languages
    }

    /// Shows that `s` is in the intersection of the facts' languages, and gives that.
    pub fn all(&mut self, round: &mut Round, s: Term, facts: &[Fact]) -> Term {
        let languages = self.each(round, s, facts);
        let all = round.proof.store.inter(&languages);
        self.conclude_member(round, Axiom::Meet, &[&[s], &languages[..]].concat(), s, all);
        all
    }

    /// Adds the lemma that is left of an instance, once these steps have given its premises.
    pub fn finish(self, round: &mut Round, axiom: Axiom, evidence: &[Term]) {
        let step = round.proof.axiom(axiom, evidence).first().copied();
        self.finish_with(round, step);
    }

    /// There is no last step if two of its premises are plainly opposite. Then a conclusion contradicts the candidate.
    pub fn finish_with(mut self, round: &mut Round, last: Option<StepId>) {
        if last.is_none()
            && let Some(broken) = self.chain.iter_mut().rfind(|step| round.holds(!step.1))
        {
            broken.1 = Term::FALSE;
        }
        self.chain.extend(last.map(|step| (step, Term::FALSE)));
        if let Some(step) = round.proof.resolve(&self.chain) {
            round.add(step, &self.anchors);
        }
    }
}
