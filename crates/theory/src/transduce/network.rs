//! The constraints of a candidate around its transducers, as *factors* that automata can express.
//!
//! Invariant: a factor holds wherever its premises do, so any subset of the factors is sound. A factor that
//! defines a term comes before the factors that use it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use base::{Int, Map, Set};
use eval::Operand;
use infer::Candidate;
use lang::{CharSet, Regex};
use normal::{Builder, Linear};
use term::{Op, Sort, TermId, Value};

use super::application::{Application, application, replaces, transducer};
use super::{TransducerId, is_derived};

/// A network stops growing at this many factors, nearest first.
const MAX_FACTORS: usize = 48;
/// A string with more windows and reads than this is not cut.
const MAX_SPANS: usize = 12;

/// How much of the candidate a network takes in. The lemmas of a lower level apply more widely.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Transducers,
    /// Also memberships, concatenations and equations.
    Languages,
    /// Also windows and reads, in the order that the candidate has them in.
    Positions,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Span {
    Window(TermId),
    /// A read, and the characters that it may be.
    Read(TermId, CharSet),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Factor {
    /// `result` is the output for `subject`, or for an integer, `excess` less than the output's length.
    /// `fixed` says that the other arguments have the values that the transducer was built for.
    Step {
        result: TermId,
        subject: TermId,
        transducer: TransducerId,
        excess: i64,
        fixed: TermId,
    },
    Concat(TermId),
    Language {
        s: TermId,
        language: Regex,
        fact: TermId,
    },
    /// `base` is cut at the ascending `cuts`, from 0 to its length, and each span covers a range of pieces.
    /// `ties` says that the ends of the spans are at those cuts.
    Cuts {
        base: TermId,
        cuts: Vec<Linear>,
        spans: Vec<(Span, Range<usize>)>,
        ties: TermId,
    },
    Equation {
        sides: [TermId; 2],
        holds: bool,
        fact: TermId,
    },
}

/// Connected factors.
pub type Network = Vec<Factor>;

impl Factor {
    /// The strings that the factor relates. Literals connect nothing.
    fn terms(&self, build: &Builder) -> Vec<TermId> {
        let mut terms = match self {
            Self::Step { result, subject, .. } => vec![*result, *subject],
            Self::Concat(whole) => [&[*whole], build.terms.args(*whole)].concat(),
            Self::Language { s, .. } => vec![*s],
            Self::Cuts { base, spans, .. } => spans
                .iter()
                .map(|(Span::Window(term) | Span::Read(term, _), _)| *term)
                .chain([*base])
                .collect(),
            Self::Equation { sides, .. } => sides.to_vec(),
        };
        terms.retain(|&term| !build.is_constant(term));
        terms
    }

    /// Arguments have smaller ids than their terms, and equations between whole relations come last.
    fn order(&self) -> (bool, TermId, u8) {
        match *self {
            Self::Step { result: term, .. } | Self::Concat(term) => (false, term, 0),
            Self::Language { s, .. } => (false, s, 1),
            Self::Cuts { base, .. } => (false, base, 2),
            Self::Equation { sides, .. } => (true, sides[1], 0),
        }
    }

    /// Adds what the factor rests on: facts and relevant terms, and conditions that may not be atoms yet.
    pub fn premises(&self, build: &mut Builder, facts: &mut Vec<TermId>, conditions: &mut Vec<TermId>) {
        match self {
            Self::Step { result, fixed, .. } => {
                facts.push(*result);
                conditions.push(*fixed);
            }
            Self::Concat(_) => {}
            Self::Language { fact, .. } | Self::Equation { fact, .. } => facts.push(*fact),
            Self::Cuts { cuts, spans, ties, .. } => {
                conditions.push(*ties);
                conditions.extend(cuts.windows(2).map(|pair| build.at_most(&pair[0], &pair[1])));
                conditions.extend(spans.iter().map(|(span, _)| match span {
                    Span::Window(window) => {
                        let length = build.length(*window);
                        build.non_negative(length - 1)
                    }
                    Span::Read(read, codes) => build.has_code(&build.linear(*read), codes),
                }));
            }
        }
    }
}

/// The step for `term` at the candidate's values of its other arguments, if it has a transducer there.
pub fn step(build: &mut Builder, candidate: &Candidate, term: TermId) -> Option<Factor> {
    let (op, mut args) = (build.terms.op(term), build.args(term));
    let mut fixed = Vec::new();
    if replaces(build, op) {
        for arg in &mut args[1..] {
            let value = match build.terms.sort(*arg) {
                Sort::Int => Value::Int(candidate.int(build, *arg)),
                _ if let Some(text) = candidate.values.strings.get(arg) => Value::Str(text.clone()),
                _ => continue,
            };
            let literal = build.literal(&Operand::Value(value))?;
            fixed.push(build.eq(*arg, literal));
            *arg = literal;
        }
    }
    let instance = if fixed.is_empty() { term } else { build.terms.app(op, &args) };
    let Application { subject, excess, .. } =
        application(build, instance).filter(|link| link.is_open || op == Op::Replace)?;
    Some(Factor::Step {
        result: term,
        subject,
        transducer: transducer(build, instance)?,
        excess,
        fixed: build.and(fixed),
    })
}

/// The factors up to `level`. `alike` gives the characters that a read may be in place of its own.
pub fn factors(
    build: &mut Builder,
    candidate: &Candidate,
    steps: &[Factor],
    level: Level,
    alike: impl Fn(u32) -> CharSet,
) -> Vec<Factor> {
    let mut factors = steps.to_vec();
    if level == Level::Transducers {
        return factors;
    }
    factors.retain(|step| !matches!(step, Factor::Step { result, .. } if is_derived(build, *result)));
    add_facts(build, candidate, &mut factors);
    let mut used: BTreeSet<TermId> = factors.iter().flat_map(|factor| factor.terms(build)).collect();
    let mut spans = BTreeMap::<TermId, Vec<Span>>::new();
    for &read in candidate.facts.terms.iter().filter(|_| level == Level::Positions) {
        if let Some([base, index]) = build.matches(read, Op::Read)
            && (Int::ZERO..candidate.length(build, base)).contains(&candidate.int(build, index))
            && let Some(code) = candidate.atom(read).to_u32()
            && !build.has_markers(base)
        {
            spans.entry(base).or_default().push(Span::Read(read, alike(code)));
            used.insert(base);
        }
    }
    while let Some(term) = used.pop_last() {
        if build.terms.op(term) == Op::Concat {
            factors.push(Factor::Concat(term));
            used.extend(build.terms.args(term));
        } else if let Some([base, _, _]) =
            build.matches(term, Op::Substr).filter(|_| level == Level::Positions)
            && candidate.length(build, term).is_positive()
        {
            spans.entry(base).or_default().push(Span::Window(term));
            used.insert(base);
        }
    }
    let spans = spans.into_iter().filter(|(_, spans)| spans.len() <= MAX_SPANS);
    factors.extend(spans.map(|(base, spans)| cut(build, candidate, base, spans)));
    factors
}

fn add_facts(build: &mut Builder, candidate: &Candidate, factors: &mut Vec<Factor>) {
    let facts = &candidate.facts;
    let negatives = facts.disequations.iter().chain(&facts.absences).map(|&atom| (atom, false));
    let literals = facts.equations.iter().map(|&atom| (atom, true)).chain(negatives);
    for (atom, holds) in literals.chain(facts.memberships.iter().copied()) {
        let fact = build.signed(atom, holds);
        if is_derived(build, atom) || build.terms.args(atom).iter().any(|&s| build.has_markers(s)) {
            continue;
        } else if let Some((s, language)) = build.as_membership(atom) {
            let language = if holds { language } else { build.languages().complement(language) };
            factors.push(Factor::Language { s, language, fact });
        } else if let Some([a, b]) =
            build.matches(atom, Op::Eq).filter(|&[a, _]| build.terms.sort(a) == Sort::String)
            && !defines_replace(build, a, b)
            && !defines_replace(build, b, a)
        {
            factors.push(Factor::Equation { sides: [a, b], holds, fact });
        }
    }
}

/// Whether `result = value` has the form of the definition of `str.replace`, which its step says better.
fn defines_replace(build: &Builder, result: TermId, value: TermId) -> bool {
    let is_window = |&part: &TermId| build.terms.op(part) == Op::Substr;
    build.terms.op(result) == Op::Replace
        && application(build, result)
            .is_some_and(|link| value == link.subject || build.parts(value).iter().any(is_window))
}

fn cut(build: &mut Builder, candidate: &Candidate, base: TermId, mut spans: Vec<Span>) -> Factor {
    spans.sort_by_key(|(Span::Window(term) | Span::Read(term, _))| *term);
    let ends = spans.iter().map(|span| {
        let (term, size) = match *span {
            Span::Window(window) => (window, build.length(window)),
            Span::Read(read, _) => (read, Linear::constant(1)),
        };
        let start = build.linear(build.terms.args(term)[1]);
        [start.clone(), start + size]
    });
    let ends: Vec<[Linear; 2]> = ends.collect();
    let mut points = vec![Linear::default(), build.length(base)];
    points.extend(ends.iter().flatten().cloned());
    points.sort_by_cached_key(|point| candidate.form(point));
    // Points that the candidate puts together are one cut. Otherwise each could fall anywhere in an output.
    let (mut cuts, mut ties) = (Vec::<Linear>::new(), Vec::new());
    for point in points {
        match cuts.last().filter(|last| candidate.form(last) == candidate.form(&point)) {
            Some(last) => ties.push(build.same(last, &point)),
            None => cuts.push(point),
        }
    }
    let piece = |end: &Linear| cuts.partition_point(|cut| candidate.form(cut) < candidate.form(end));
    let spans =
        spans.into_iter().zip(&ends).map(|(span, [start, end])| (span, piece(start)..piece(end))).collect();
    Factor::Cuts { base, cuts, spans, ties: build.and(ties) }
}

/// The networks of the `seeds`. A disequation joins only sides that are connected without it.
pub fn networks(build: &Builder, factors: &[Factor], seeds: &[TermId]) -> Vec<Network> {
    let is_disequation = |factor: &Factor| matches!(factor, Factor::Equation { holds: false, .. });
    let mut incident = Map::<TermId, Vec<usize>>::default();
    for (index, factor) in factors.iter().enumerate() {
        factor.terms(build).into_iter().for_each(|term| incident.entry(term).or_default().push(index));
    }
    let (mut taken, mut networks) = (Set::default(), Vec::new());
    for &seed in seeds {
        let (mut terms, mut members, mut next) = (vec![seed], Vec::new(), 0);
        while let Some(term) = terms.get(next).copied() {
            next += 1;
            for &index in incident.get(&term).into_iter().flatten() {
                let mut fresh = factors[index].terms(build);
                fresh.retain(|term| !terms.contains(term));
                if members.len() < MAX_FACTORS
                    && (fresh.is_empty() || !is_disequation(&factors[index]))
                    && taken.insert(index)
                {
                    members.push(index);
                    terms.extend(fresh);
                }
            }
        }
        let fact = |factor: &Factor| match *factor {
            Factor::Language { fact, .. } | Factor::Equation { fact, .. } => Some(fact),
            _ => None,
        };
        let mut network: Network = members.into_iter().map(|index| factors[index].clone()).collect();
        network.sort_by_key(|factor| (factor.order(), fact(factor)));
        if network.iter().any(|factor| matches!(factor, Factor::Step { .. })) {
            networks.push(network);
        }
    }
    networks
}
