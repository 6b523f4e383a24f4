//! Rewrites that remove transducers from atoms, or move them out of the way.
//!
//! A *chain* is a nest of terms that each depend on one string. Only chains with an open operator are
//! rewritten: the search does better on the others by positions.

use std::ops::Range;

use base::{Budget, CharSet, MAX_CHAR, Rope, Stop};
use lang::transducer::{Agreement, Relation, Transducer};
use lang::{Regex, View};
use normal::{Args, Builder, Linear, Phase, Rewrite, Rewrites};
use term::{Js, Op, Recoding, Sort, TermId};

use super::application::{application, foreign, transducer};
use super::{Cache, recode, rules};

/// How many operators that are not open may lie above an open one. Every string atom pays for this look.
const MAX_CLOSED_LINKS: usize = 6;
/// Longer chains are not composed into one transducer.
const MAX_COMPOSED_LINKS: usize = 256;

/// What an equation between two chains comes to.
#[derive(Clone, Copy)]
pub(super) enum Equivalent {
    Membership(TermId, Regex),
    Equation(TermId, TermId),
}

pub struct Rewriter;

impl Rewrites for Rewriter {
    #[inline]
    fn rewrite(&self, build: &mut Builder, phase: Phase, op: Op, args: &[TermId]) -> Rewrite {
        if phase == Phase::AfterCore { rewrite(build, op, args) } else { None }
    }

    fn range(&self, build: &mut Builder, atom: TermId, depth: u32) -> Option<normal::Range> {
        let [s, _, _] = build.matches(atom, Op::IndexOfRe)?;
        Some(normal::Range::new(-1, build.measure(s, depth).high))
    }
}

fn rewrite(build: &mut Builder, op: Op, args: &[TermId]) -> Rewrite {
    match (op, args) {
        (Op::Eq, &[a, _]) if build.terms.sort(a) != Sort::String => None,
        (Op::Eq, &[a, b]) if !build.is_constant(a) && !build.is_constant(b) => {
            recode::equal_encodings(build, a, b).or_else(|| equate_chains(build, a, b))
        }
        (Op::Recode(Recoding::DecodeUri), &[s]) => recode::round_trip(build, s),
        (Op::Contains | Op::InRe, &[s, test])
            if let Some(cases) = character_of_replacement(build, op, s, test) =>
        {
            Some((rules::CharacterOfReplacement, cases))
        }
        (Op::InRe | Op::Eq | Op::Contains | Op::PrefixOf | Op::SuffixOf, &[a, b]) => {
            pull_back(build, op, a, b)
        }
        (Op::ReplaceAll, &[s, pattern, with]) => {
            let idle = pattern == TermId::EMPTY || pattern == with || s == TermId::EMPTY;
            if idle {
                return Some((rules::NothingMatches, s));
            }
            Some((rules::ReplaceInLiteral, replace_in_literal(build, s, pattern, with)?))
        }
        (Op::IndexOfRe, &[s, pattern, start]) if start != TermId::ZERO => {
            Some((rules::IndexFromStart, index_from_start(build, s, pattern, start)))
        }
        (Op::Substr, &[s, start, count]) => {
            Some((rules::WindowOfMapping, window_of_mapping(build, s, start, count)?))
        }
        (Op::Reverse, &[s]) => Some((rules::ReverseInward, reverse_inward(build, s)?)),
        _ => None,
    }
}

/// Where only the replacement is unknown, the result is a concatenation.
fn replace_in_literal(build: &mut Builder, s: TermId, pattern: TermId, with: TermId) -> Option<TermId> {
    let (text, word) = (build.terms.as_word(s)?.clone(), build.terms.as_word(pattern)?.clone());
    let ranges = build.attempt(|_, budget| {
        let (size, mut ranges) = (word.len(), Vec::<Range<usize>>::new());
        let (text, word) = (Rope::from(text.clone()), Rope::from(word));
        while let Some(at) = text.find(&word, &ranges.last().map_or(0, |last| last.end).into(), budget)? {
            let at = at.to_usize().ok_or(Stop::Effort)?;
            ranges.push(at..at + size);
        }
        Ok::<_, Stop>(ranges)
    })?;
    Some(replace_ranges(build, &text, &ranges, with))
}

/// `text` with `with` in the place of each of the ascending `ranges`.
fn replace_ranges(build: &mut Builder, text: &[u32], ranges: &[Range<usize>], with: TermId) -> TermId {
    let (mut parts, mut copied) = (Vec::new(), 0);
    for range in ranges {
        parts.extend([build.terms.string(&text[copied..range.start]), with]);
        copied = range.end;
    }
    parts.push(build.terms.string(&text[copied..]));
    build.concat(&parts)
}

/// Whether `term` is a chain with an open operator near its top.
pub(super) fn is_open_chain(build: &Builder, term: TermId) -> bool {
    let links = std::iter::successors(application(build, term), |link| application(build, link.subject));
    links.take(MAX_CLOSED_LINKS + 1).any(|link| link.is_open)
}

/// `f(s) ∈ r` is `s ∈ f⁻¹(r)`, also where the membership is spelt as a test against a literal.
fn pull_back(build: &mut Builder, op: Op, a: TermId, b: TermId) -> Rewrite {
    let is_candidate = |s| build.terms.op(s) == Op::Reverse || is_open_chain(build, s);
    if !((build.is_constant(a) && is_candidate(b)) || (build.is_constant(b) && is_candidate(a))) {
        return None;
    }
    let atom = build.terms.app(op, &[a, b]);
    let (mut s, mut language) = build.as_membership(atom)?;
    if let Some([inner]) = build.matches(s, Op::Reverse) {
        let reversed = build.languages().reverse(language);
        return Some((rules::Preimage, build.member(inner, reversed)));
    }
    let top = s;
    while let Some(link) = application(build, s)
        && (is_open_chain(build, s) || (s != top && build.terms.op(s) == Op::Replace))
        && let Some(preimage) = preimage(build, s, language)
    {
        (s, language) = (link.subject, preimage);
    }
    (s != top).then(|| (rules::Preimage, build.member(s, language)))
}

/// With an unknown replacement, a character of the result is left over or comes from the replacement.
fn character_of_replacement(build: &mut Builder, op: Op, result: TermId, test: TermId) -> Option<TermId> {
    let replace = build.terms.op(result);
    let [s, .., with] = *build.terms.args(result) else { return None };
    if !matches!(replace, Op::ReplaceAll | Op::Js(Js::Replace { expand: false }, _))
        || build.is_constant(with)
    {
        return None;
    }
    let (class, is_universal) = tested_class(build, op, test)?;
    let (rest, found) = if let Op::Js(_, pattern) = replace {
        // Halves of pairs may join or part at the ends of a match.
        let halves = CharSet::range(0xD800, 0xDFFF).union(&CharSet::range(0x1_0000, MAX_CHAR));
        if !class.intersect(&halves).is_empty() && !halves.minus(&class).is_empty() {
            return None;
        }
        (build.apply(replace, &[s, TermId::EMPTY]), build.apply(Op::Js(Js::Test, pattern), &[s]))
    } else {
        let pattern = build.terms.args(result)[1];
        build.terms.as_word(pattern).filter(|word| !word.is_empty())?;
        (build.apply(replace, &[s, pattern, TermId::EMPTY]), build.contains(s, pattern))
    };
    let [left, inserted] = [rest, with].map(|part| {
        let holds = build.apply(op, &[part, test]);
        build.signed(holds, !is_universal)
    });
    let inserted = build.and([found, inserted]);
    let some = build.or([left, inserted]);
    Some(build.signed(some, !is_universal))
}

/// The class of which a test asks for some character, or with `true` for all.
fn tested_class(build: &mut Builder, op: Op, test: TermId) -> Option<(CharSet, bool)> {
    if op == Op::Contains {
        let [c] = build.terms.as_word(test)?[..] else { return None };
        return Some((CharSet::single(c), false));
    }
    let language = build.as_language(test)?;
    let languages = build.languages();
    let (class, is_universal) = match languages.view(language) {
        View::Loop(class, least, None) if least.is_zero() => (class, true),
        View::Concat(Regex::ALL, rest) if let View::Concat(class, Regex::ALL) = languages.view(rest) => {
            (class, false)
        }
        _ => return None,
    };
    if let View::Chars(set) = languages.view(class) { Some((set.clone(), is_universal)) } else { None }
}

/// The subjects for which `term` lies in `language`.
pub fn preimage(build: &mut Builder, term: TermId, language: Regex) -> Option<Regex> {
    let Some(id) = transducer(build, term) else {
        if let Op::Recode(recoding) = build.terms.op(term) {
            return build.attempt(|build, budget| recode::preimage(build, recoding, language, budget));
        }
        let foreign = foreign(build)?;
        return build.attempt(|build, budget| foreign.preimage(build, term, language, budget));
    };
    if let Some(&known) = build.cache::<Cache>().preimages.get(&(id, language)) {
        return known;
    }
    let transducer = build.cache::<Cache>().get(id);
    let preimage = build.attempt(|build, budget| transducer.preimage(build.languages(), language, budget));
    build.cache::<Cache>().preimages.insert((id, language), preimage);
    preimage
}

/// `f(s) = g(s)` is a membership of `s` where the agreeing inputs can be told, and `f(s) = f(t)` is
/// `s = t` for an injective `f`.
pub(super) fn equate_chains(build: &mut Builder, a: TermId, b: TermId) -> Rewrite {
    if let (Some([a]), Some([b])) = (build.matches(a, Op::Reverse), build.matches(b, Op::Reverse)) {
        return Some((rules::Injective, build.eq(a, b)));
    } else if !is_open_chain(build, a) && !is_open_chain(build, b) {
        return None;
    }
    let key = [a.min(b), a.max(b)];
    if !build.cache::<Cache>().equations.contains_key(&key) {
        let chains = key.map(|side| chain(build, side));
        let equivalent = agreeing_inputs(build, &chains).or_else(|| cancel_injective(build, &chains));
        build.cache::<Cache>().equations.insert(key, equivalent);
    }
    Some(match build.cache::<Cache>().equations[&key]? {
        Equivalent::Membership(s, language) => (rules::ChainsAgree, build.member(s, language)),
        Equivalent::Equation(s, t) => (rules::Injective, build.eq(s, t)),
    })
}

/// `term`, its subject, the subject of that, and so on.
pub(super) fn chain(build: &Builder, term: TermId) -> Vec<TermId> {
    let terms = std::iter::successors(Some(term), |&term| Some(application(build, term)?.subject));
    terms.take(MAX_COMPOSED_LINKS).collect()
}

/// The function of `links`, of which the last is applied first.
fn compose(build: &mut Builder, links: &[TermId], budget: &Budget) -> Result<Relation, Stop> {
    let mut whole = Transducer::identity(budget)?;
    for &link in links.iter().rev() {
        let id = transducer(build, link).ok_or(Stop::Effort)?;
        whole = whole.then(&build.cache::<Cache>().get(id), budget)?;
    }
    Ok(Relation::of_transducer(&whole))
}

fn agreeing_inputs(build: &mut Builder, [left, right]: &[Vec<TermId>; 2]) -> Option<Equivalent> {
    let meeting = |(i, term)| Some((i, right.iter().position(|other| other == term)?));
    let (i, j) = left.iter().enumerate().find_map(meeting)?;
    let language = build.attempt(|build, budget| {
        let (f, g) = (compose(build, &left[..i], budget)?, compose(build, &right[..j], budget)?);
        let comparison = f.join(0, &g, 0, budget)?.compare([1, 2], budget)?;
        if comparison.has(Agreement::Undecided) {
            return Err(Stop::Effort);
        }
        comparison.select(&[Agreement::Same], budget)?.language(0, build.languages(), budget)
    })?;
    Some(Equivalent::Membership(left[i], language))
}

/// Cancels the longest injective run of the operators that both chains begin with. An escaper is often
/// injective only as a whole.
fn cancel_injective(build: &mut Builder, [left, right]: &[Vec<TermId>; 2]) -> Option<Equivalent> {
    let mut shared = 0;
    while shared + 1 < left.len().min(right.len())
        && left[shared] != right[shared]
        && transducer(build, left[shared]).is_some_and(|id| transducer(build, right[shared]) == Some(id))
    {
        shared += 1;
    }
    let depth = build.attempt(|build, budget| {
        for depth in (1..=shared).rev() {
            let f = compose(build, &left[..depth], budget)?;
            let comparison = f.join(1, &f, 1, budget)?.compare([0, 2], budget)?;
            if !comparison.has(Agreement::Different) && !comparison.has(Agreement::Undecided) {
                return Ok(depth);
            }
        }
        Err(Stop::Effort)
    })?;
    Some(Equivalent::Equation(left[depth], right[depth]))
}

/// A search from `start` is a search of the suffix.
fn index_from_start(build: &mut Builder, s: TermId, pattern: TermId, start: TermId) -> TermId {
    let (start, length) = (build.linear(start), build.length(s));
    let rest = build.suffix(s, &start);
    let index = build.apply(Op::IndexOfRe, &[rest, pattern, TermId::ZERO]);
    let index = build.linear(index);
    let conditions = [build.between(&Linear::default(), &start, &length), build.non_negative(index.clone())];
    let (found, shifted, missing) = (build.and(conditions), build.sum(&(index + start)), build.terms.int(-1));
    build.ite(found, shifted, missing)
}

/// A window of a string that is mapped position by position is the mapping of a window.
fn window_of_mapping(build: &mut Builder, s: TermId, start: TermId, count: TermId) -> Option<TermId> {
    let op = build.terms.op(s);
    let [inner] = build.matches(s, op).filter(|_| matches!(op, Op::ToLower | Op::ToUpper | Op::Reverse))?;
    if op != Op::Reverse {
        let window = build.apply(Op::Substr, &[inner, start, count]);
        return Some(build.apply(op, &[window]));
    }
    let (start, count) = (build.linear(start), build.linear(count));
    let end = build.length(inner) - &start;
    let (valid, fits) = (build.non_negative(start), build.at_most(&count, &end));
    let (whole, clamped) = (build.window(inner, &(&end - &count), &count), build.prefix(inner, &end));
    let [whole, clamped] = [whole, clamped].map(|window| build.apply(Op::Reverse, &[window]));
    let window = build.ite(fits, whole, clamped);
    Some(build.ite(valid, window, TermId::EMPTY))
}

/// Reversing twice changes nothing, and reversing a concatenation reverses its parts and their order.
fn reverse_inward(build: &mut Builder, s: TermId) -> Option<TermId> {
    match (build.terms.op(s), &build.args(s)[..]) {
        (Op::Reverse, &[inner]) => Some(inner),
        (Op::Concat, parts) => {
            let parts: Args = parts.iter().rev().map(|&part| build.apply(Op::Reverse, &[part])).collect();
            Some(build.concat(&parts))
        }
        (op @ (Op::ToLower | Op::ToUpper), &[inner]) => {
            let reversed = build.apply(Op::Reverse, &[inner]);
            Some(build.apply(op, &[reversed]))
        }
        _ => {
            let slack = -&build.length(s) + 1;
            build.is_plainly_non_negative(&slack).then_some(s)
        }
    }
}
