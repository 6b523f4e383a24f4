//! Writes the steps that a refutation uses, with the terms that they mention.

use std::fmt::Write;

use base::{Int, Map};
use checker::HEADER;
use checker::store::{Form, Fun, Term};
use term::{Op, Sort, TermId};

use crate::proof::{Proof, Reason, StepId};

/// An argument of a line that builds a term.
enum Word {
    Term(Term),
    Number(Int),
    Subterm(TermId),
}

#[derive(Clone, Copy)]
enum Name {
    /// A subterm of the query, and whether the term is its negation.
    Subterm(usize, bool),
    Line(usize),
}

struct Writer<'a> {
    proof: &'a Proof<'a>,
    numbers: Map<TermId, usize>,
    names: Map<Term, Name>,
    /// The oldest term of each sort, for the lines that give a sort by a term of it.
    oldest: Map<Sort, Term>,
    lines: usize,
    text: String,
}

pub fn certificate(proof: &Proof, last: StepId, number: usize) -> String {
    let (query, mut names) = (proof.query, Map::default());
    for (at, &subterm) in query.subterms.iter().enumerate() {
        if let Some(image) = proof.images.known(subterm) {
            names.entry(image.atom()).or_insert(Name::Subterm(at, image.is_negated()));
        }
    }
    let text = format!("{HEADER}\nquery {number} {:016x}\n", query.digest());
    let mut writer =
        Writer { proof, numbers: query.numbers(), names, oldest: Map::default(), lines: 0, text };
    let mut places = Map::default();
    for (place, step) in (1..).zip(proof.used(last)) {
        writer.step(step, place, &places);
        places.insert(step, place);
    }
    writer.text
}

impl Writer<'_> {
    fn step(&mut self, step: StepId, place: usize, places: &Map<StepId, usize>) {
        let step = &self.proof[step];
        let terms = |terms: &[Term]| Vec::from_iter(terms.iter().copied().map(Word::Term));
        let (rule, evidence, literals) = match &step.reason {
            Reason::Assertion(formula) => ("assert", Vec::new(), vec![Word::Subterm(*formula)]),
            Reason::Axiom(axiom, evidence) => (axiom.name(), terms(evidence), terms(&step.clause)),
            Reason::Resolution(premises) => (
                "resolve",
                premises.iter().map(|it| Word::Number(places[it].into())).collect(),
                terms(&step.clause),
            ),
            Reason::Linear(pairs) => {
                let words = pairs
                    .iter()
                    .map(|(literal, factor)| (Word::Number(factor.clone()), Word::Term(*literal)));
                let (factors, literals) = words.unzip();
                ("linear", factors, literals)
            }
            Reason::Trusted(rule, facts) => {
                _ = write!(self.text, "{place} trust {rule} :");
                for (formula, value) in facts {
                    _ = write!(self.text, " {}@{}", if *value { "-" } else { "" }, self.numbers[formula]);
                }
                return self.text.push('\n');
            }
            Reason::Arithmetic | Reason::Learned => {
                unreachable!("each used step has been given its evidence")
            }
        };
        evidence.iter().chain(&literals).for_each(|word| self.introduce(word));
        _ = write!(self.text, "{place} {rule}");
        self.words(&evidence);
        self.text += " :";
        self.words(&literals);
        self.text.push('\n');
    }

    fn unnamed(&self, word: &Word) -> Option<Term> {
        let Word::Term(term) = word else { return None };
        Some(term.atom())
            .filter(|&term| !self.names.contains_key(&term) && self.proof.store.as_numeral(term).is_none())
    }

    /// Writes the lines that build a term, unless it has a name.
    fn introduce(&mut self, word: &Word) {
        let mut pending = Vec::from_iter(self.unnamed(word));
        while let Some(&term) = pending.last() {
            let ((constructor, args), waiting) = (self.spelling(term), pending.len());
            pending.extend(args.iter().rev().filter_map(|arg| self.unnamed(arg)));
            if pending.len() == waiting && pending.pop().is_some() && !self.names.contains_key(&term) {
                self.lines += 1;
                _ = write!(self.text, "t{} {constructor}", self.lines);
                self.words(&args);
                self.text.push('\n');
                self.names.insert(term, Name::Line(self.lines));
            }
        }
    }

    fn words(&mut self, words: &[Word]) {
        let sign = |is_negated: bool| if is_negated { "-" } else { "" };
        for word in words {
            _ = match word {
                Word::Number(number) => write!(self.text, " {number}"),
                Word::Subterm(subterm) => write!(self.text, " @{}", self.numbers[subterm]),
                Word::Term(term) if let Some(number) = self.proof.store.as_numeral(*term) => {
                    write!(self.text, " {number}")
                }
                Word::Term(term) => match self.names[&term.atom()] {
                    Name::Subterm(at, is_negated) => {
                        write!(self.text, " {}@{at}", sign(is_negated != term.is_negated()))
                    }
                    Name::Line(line) => write!(self.text, " {}t{line}", sign(term.is_negated())),
                },
            };
        }
    }

    /// A term of the same sort that needs no other for its own spelling.
    fn sample(&mut self, term: Term) -> Word {
        let store = &self.proof.store;
        let oldest = || store.terms().find(|&other| store.sort(other) == store.sort(term)).unwrap_or(term);
        Word::Term(*self.oldest.entry(store.sort(term)).or_insert_with(oldest))
    }

    fn spelling(&mut self, term: Term) -> (&'static str, Vec<Word>) {
        let node = self.proof.store.node(term);
        let args = || node.args.iter().copied().map(Word::Term);
        let with = |numbers: &[u64]| {
            args().chain(numbers.iter().map(|&number| Word::Number(number.into()))).collect()
        };
        let form = |form: &Form| {
            let pairs = form
                .summands
                .iter()
                .flat_map(|(part, factor)| [Word::Number(factor.clone()), Word::Term(*part)]);
            Vec::from_iter([Word::Number(form.constant.clone())].into_iter().chain(pairs))
        };
        if let Some(&exemplar) = self.proof.store.exemplars.get(&term) {
            return ("like", [Word::Subterm(exemplar)].into_iter().chain(args()).collect());
        }
        let name = match &node.fun {
            Fun::Sum(sum, denominator) if *denominator == 1 => return ("sum", form(sum)),
            Fun::Sum(sum, denominator) => {
                return ("ratio", [Word::Number(denominator.clone())].into_iter().chain(form(sum)).collect());
            }
            Fun::AtMostZero(sum) => return ("le", form(sum)),
            Fun::Bits if let Sort::BitVec(width) = node.sort => return ("bits", with(&[width.into()])),
            Fun::Word(codes) => {
                return ("word", codes.iter().map(|&code| Word::Number(code.into())).collect());
            }
            Fun::Concat if node.args.is_empty() => return ("empty", vec![self.sample(term)]),

            &Fun::Range(low, high) => return ("range", with(&[low.into(), high.into()])),
            &Fun::Text(skipped) => return ("text", with(&[skipped as u64])),
            &Fun::Loop(least, most) => {
                return ("loop", with(&Vec::from_iter([least].into_iter().chain(most))));
            }
            &Fun::Preimage(held) => return ("preimage", with(&[held as u64])),
            &Fun::Witness(number) => return ("witness", with(&[number.into()])),
            &Fun::Input(Op::Is(constructor)) => return ("is", with(&[constructor.into()])),
            &Fun::Input(Op::Field(constructor, field)) => {
                return ("field", with(&[constructor.into(), field.into()]));
            }
            &Fun::Input(Op::Construct(_, constructor)) => {
                return (
                    "construct",
                    [self.sample(term), Word::Number(constructor.into())].into_iter().chain(args()).collect(),
                );
            }
            Fun::Input(Op::Select) => "select",
            Fun::Input(_) | Fun::Forall(_) | Fun::Unit | Fun::Bits => {
                unreachable!("only a term of the script makes this one")
            }
            Fun::And => "and",
            Fun::Eq => "eq",
            Fun::Ite => "ite",
            Fun::Named => "named",
            Fun::Product => "mul",
            Fun::Quotient => "div",
            Fun::Remainder => "mod",
            Fun::Floor => "floor",
            Fun::Concat => "concat",
            Fun::Window => "window",
            Fun::Length => "length",
            Fun::Read => "read",
            Fun::IndexOf => "indexof",
            Fun::Less => "less",
            Fun::FromCode => "from_code",
            Fun::ToInt => "to_int",
            Fun::FromInt => "from_int",
            Fun::Count => "count",
            Fun::Member => "member",
            Fun::Then => "then",
            Fun::Union => "union",
            Fun::Inter => "inter",
            Fun::Complement => "complement",
            Fun::Reach => "reach",
            Fun::Depth => "depth",
        };
        (name, args().collect())
    }
}
