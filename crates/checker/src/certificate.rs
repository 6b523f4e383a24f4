//! Reads a certificate, and checks it line by line. `docs/certificates.md` describes the format.
//!
//! Invariant: each clause that has been accepted follows from the query's formulas and the trusted clauses.

use std::rc::Rc;

use base::{Int, Map, Set};
use term::{Sort, TermId};

use crate::axioms::{self, Axiom, Clause};
use crate::store::{Images, Store, Term};
use crate::{Query, Script, constructors, inference};

/// The first line, which ends in the version of the format.
pub const HEADER: &str = "ropewalk certificate 1";
/// In bytes.
pub const LARGEST_CERTIFICATE: usize = 1 << 26;
/// In words.
const LONGEST_LINE: usize = 1 << 22;
/// In digits.
const LONGEST_NUMERAL: usize = 1 << 16;
/// The work that a certificate may ask for, besides the work on the script's own terms.
const MOST_WORK: u64 = 100_000_000;
/// The work that it may also ask for with each term of the query.
const WORK_PER_TERM: u64 = 4_000;

/// A clause that the certificate takes on trust: the script's formulas, with these values, contradict each other.
#[derive(Clone, Debug)]
pub struct TrustedStep {
    pub number: usize,
    /// The solver's rule that gave it.
    pub rule: String,
    pub contradictory: Vec<(TermId, bool)>,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// The query is unsatisfiable if the trusted steps are right, and so it is if there are none.
    Accepted(Vec<TrustedStep>),
    Rejected {
        line: usize,
        step: Option<usize>,
        reason: String,
    },
}

type Checked<T> = Result<T, String>;

/// Reads `script` up to the query that the certificate is for, and checks the one against the other.
pub fn check(script: &mut Script, certificate: &str) -> Verdict {
    let (mut line, mut step) = (0, None);
    let mut lines = certificate.lines().inspect(|_| line += 1);
    let mut run = || -> Checked<_> {
        if certificate.len() > LARGEST_CERTIFICATE {
            return Err(format!("a certificate has at most {LARGEST_CERTIFICATE} bytes"));
        }
        let query = find_query(script, [lines.next(), lines.next()].map(Option::unwrap_or_default))?;
        let mut checker = Checker::new(&query);
        for text in lines.by_ref() {
            step =
                text.starts_with(|first: char| first.is_ascii_digit()).then_some(checker.clauses.len() + 1);
            checker.line(text)?;
        }
        step = None;
        checker.finish()
    };
    match run() {
        Ok(trusted) => Verdict::Accepted(trusted),
        Err(reason) => Verdict::Rejected { line: line.max(1), step, reason },
    }
}

fn find_query<'a>(script: &'a mut Script, [header, line]: [&str; 2]) -> Checked<Query<'a>> {
    if header != HEADER {
        return Err(format!("the first line must be '{HEADER}'"));
    }
    let ["query", number, digest] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else {
        return Err("expected 'query', its number and its digest".into());
    };
    let number = index(number).filter(|&number| number > 0).ok_or("queries are numbered from 1")?;
    let skipped = (number - 1).checked_sub(script.queries);
    let formulas = skipped.and_then(|skipped| std::iter::from_fn(|| script.next_query()).nth(skipped));
    let query =
        Query::new(&script.terms, formulas.ok_or_else(|| format!("the script has no query {number}"))?);
    if digest != format!("{:016x}", query.digest()) {
        return Err(format!(
            "the certificate is for other formulas than those of the script's query {number}"
        ));
    }
    Ok(query)
}

/// A natural number, without a sign or leading zeros.
fn index(text: &str) -> Option<usize> {
    text.parse().ok().filter(|_| text == "0" || !text.starts_with(['0', '+']))
}

fn quoted(word: &str) -> String {
    format!("'{}'", String::from_iter(word.chars().take(40)).escape_debug())
}

struct Checker<'a> {
    query: &'a Query<'a>,
    formulas: Set<TermId>,
    store: Store,
    images: Images<'a>,
    terms: Vec<Term>,
    clauses: Vec<Clause>,
    /// The steps that no later one has used yet.
    unused: Set<usize>,
    /// The clauses of each instance, as many steps may take one each from it.
    instances: Map<(Axiom, Vec<Term>), Rc<Set<Clause>>>,
    trusted: Vec<TrustedStep>,
}

impl<'a> Checker<'a> {
    fn new(query: &'a Query<'a>) -> Self {
        let (mut store, mut images) = (Store::default(), Images::new(query.terms));
        for &formula in &query.formulas {
            images.of(&mut store, formula);
        }
        store.restrict(MOST_WORK + WORK_PER_TERM * query.subterms.len() as u64);
        let (terms, clauses, unused, instances, trusted) = Default::default();
        let formulas = query.formulas.iter().copied().collect();
        Self { query, formulas, store, images, terms, clauses, unused, instances, trusted }
    }

    fn finish(self) -> Checked<Vec<TrustedStep>> {
        match (self.clauses.last(), self.unused.iter().min()) {
            (Some(last), Some(&first)) if last.is_empty() && first == self.clauses.len() => Ok(self.trusted),
            (Some(last), Some(first)) if last.is_empty() => Err(format!("step {first} is never used")),
            _ => Err("the last step must derive the empty clause".into()),
        }
    }

    fn line(&mut self, text: &str) -> Checked<()> {
        let words = Vec::from_iter(text.split(' ').take(LONGEST_LINE + 1));
        let checked = match words[..] {
            _ if words.len() > LONGEST_LINE => Err(format!("a line has at most {LONGEST_LINE} words")),
            [name, constructor, ref args @ ..]
                if name.strip_prefix('t').and_then(index) == Some(self.terms.len() + 1) =>
            {
                self.build(constructor, args).map(|term| self.terms.push(term))
            }
            [number, rule, ref rest @ ..] if index(number) == Some(self.clauses.len() + 1) => {
                self.step(rule, rest).map(|clause| {
                    self.clauses.push(clause);
                    self.unused.insert(self.clauses.len());
                })
            }
            _ => Err(format!("expected term t{} or step {}", self.terms.len() + 1, self.clauses.len() + 1)),
        };
        self.charge(words.len()).and(checked)
    }

    fn charge(&mut self, work: usize) -> Checked<()> {
        self.store
            .charge(work)
            .map_err(|_| "the certificate asks for more work or memory than the checker allows".into())
    }

    fn subterm(&self, word: &str) -> Checked<TermId> {
        let subterm = word.strip_prefix('@').and_then(index).and_then(|at| self.query.subterms.get(at));
        subterm.copied().ok_or_else(|| format!("{} is no term of the query", quoted(word)))
    }

    /// A numeral, `@n` or `tn`. A formula may have a `-` for its negation.
    fn term(&mut self, word: &str) -> Checked<Term> {
        let name = word.strip_prefix('-').unwrap_or(word);
        let term = match name.as_bytes() {
            [b'0'..=b'9', ..]
                if name.len() <= LONGEST_NUMERAL && name.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                self.charge(name.len() * (1 + name.len() / 512))?;
                return Ok(self.store.numeral(Int::parse(word, 10).unwrap_or_default()));
            }
            [b'@', ..] => {
                let subterm = self.subterm(name)?;
                self.query
                    .terms
                    .is_closed(subterm)
                    .then(|| self.images.of(&mut self.store, subterm))
                    .flatten()
            }
            [b't', ..] => {
                index(&name[1..]).and_then(|number| self.terms.get(number.checked_sub(1)?).copied())
            }
            _ => None,
        };
        match term {
            Some(term) if name == word => Ok(term),
            Some(term) if self.store.sort(term) == Sort::Bool => Ok(!term),
            _ => Err(format!("{} is no term", quoted(word))),
        }
    }

    /// Each mention of a term is charged by its size, which bounds what a constructor or an axiom does with it.
    fn terms(&mut self, words: &[&str]) -> Checked<Vec<Term>> {
        let terms: Vec<Term> = words.iter().map(|word| self.term(word)).collect::<Checked<_>>()?;
        self.charge(terms.iter().map(|&term| self.store.size(term)).sum())?;
        Ok(terms)
    }

    fn build(&mut self, constructor: &str, args: &[&str]) -> Checked<Term> {
        let term = match (constructor, args) {
            ("like", [exemplar, args @ ..]) => {
                let (exemplar, args) = (self.subterm(exemplar)?, self.terms(args)?);
                self.store.like(self.query.terms, exemplar, &args)
            }
            _ => {
                let args = self.terms(args)?;
                constructors::build(&mut self.store, &self.images, constructor, &args)
            }
        };
        term.ok_or_else(|| format!("{} builds no term from these arguments", quoted(constructor)))
    }

    /// The clause of a step, whose words are the evidence, a colon and the literals.
    fn step(&mut self, rule: &str, words: &[&str]) -> Checked<Clause> {
        let colon = words.iter().position(|&word| word == ":").ok_or("expected ':' before the clause")?;
        let (evidence, spelled) = (&words[..colon], &words[colon + 1..]);
        let literals: Vec<Term> = spelled.iter().map(|word| self.term(word)).collect::<Checked<_>>()?;
        if literals.iter().any(|&literal| self.store.sort(literal) != Sort::Bool) {
            return Err("a clause consists of formulas".into());
        }
        let clause = axioms::clause(literals.iter().copied()).ok_or("the clause is a tautology")?;
        let (holds, failure) = match (rule, evidence, spelled) {
            ("assert", [], [only]) => {
                (self.formulas.contains(&self.subterm(only)?), "the query does not assert this")
            }
            ("trust", [name], _) => (self.trust(name, spelled)?, "a rule's name consists of letters"),
            ("resolve", ..) => {
                (self.resolves(&clause, evidence)?, "the premises do not resolve to the clause")
            }
            ("linear", ..) => {
                let factors = self
                    .terms(evidence)?
                    .into_iter()
                    .map_while(|factor| self.store.as_numeral(factor).cloned());
                let pairs = Vec::from_iter(literals.iter().copied().zip(factors));
                let cost =
                    |(literal, factor): &(Term, Int)| self.store.size(*literal) * (1 + factor.bit_len() / 64);
                self.charge(pairs.iter().map(cost).sum())?;
                let is_whole = pairs.len() == literals.len() && pairs.len() == evidence.len();
                (
                    is_whole && inference::is_linear(&self.store, &pairs),
                    "the inequalities add up to no contradiction",
                )
            }
            _ => (self.instance(rule, evidence)?.contains(&clause), "the axiom does not give this clause"),
        };
        if holds { Ok(clause) } else { Err(failure.into()) }
    }

    fn trust(&mut self, rule: &str, literals: &[&str]) -> Checked<bool> {
        let negation =
            |word: &&str| Ok((self.subterm(word.strip_prefix('-').unwrap_or(word))?, word.starts_with('-')));
        let contradictory = literals.iter().map(negation).collect::<Checked<_>>()?;
        self.trusted.push(TrustedStep { number: self.clauses.len() + 1, rule: rule.into(), contradictory });
        Ok((1..=64).contains(&rule.len()) && rule.bytes().all(|byte| byte.is_ascii_alphabetic()))
    }

    fn resolves(&mut self, clause: &[Term], premises: &[&str]) -> Checked<bool> {
        let earlier = |word: &&str| {
            let number = index(word).filter(|number| (1..=self.clauses.len()).contains(number));
            number.ok_or_else(|| format!("{} is no earlier step", quoted(word)))
        };
        let numbers: Vec<usize> = premises.iter().map(earlier).collect::<Checked<_>>()?;
        self.charge(numbers.iter().map(|number| self.clauses[number - 1].len() / 4).sum())?;
        numbers.iter().for_each(|number| _ = self.unused.remove(number));
        Ok(inference::resolves(clause, numbers.iter().map(|number| &*self.clauses[number - 1])))
    }

    fn instance(&mut self, rule: &str, evidence: &[&str]) -> Checked<Rc<Set<Clause>>> {
        let axiom = Axiom::ALL.iter().find(|axiom| axiom.name() == rule);
        let axiom =
            *axiom.ok_or_else(|| format!("{} is no rule, or is given the wrong evidence", quoted(rule)))?;
        let key = (axiom, evidence.iter().map(|word| self.term(word)).collect::<Checked<Vec<_>>>()?);
        if !self.instances.contains_key(&key) {
            self.terms(evidence)?;
            let clauses = axioms::instance(&mut self.store, &mut self.images, axiom, &key.1);
            let clauses = clauses.ok_or_else(|| format!("the evidence does not fit the axiom '{rule}'"))?;
            self.instances.insert(key.clone(), Rc::new(clauses.into_iter().collect()));
        }
        Ok(self.instances[&key].clone())
    }
}
