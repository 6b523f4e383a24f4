//! OSTRICH's operators, spelled with patterns.
//!
//! A capture, a lazy loop and an anchor are each a small pattern, which stands among the other regular
//! expressions. The operator that needs their priority or their context writes the whole expression as one
//! pattern. Anywhere else, the evaluator refuses a pattern that depends on its context.

use base::{CharSet, Dialect, Int, Map, Set, chars};
use js::{capture_name, class_source};
use term::{Js, Op, Pattern, PatternId, PostOrder, Sort, TermId, Terms};

use super::Kind::{Int as I, Re as R, Str as S};
use super::strings::repetition;
use super::{Built, Misuse, core, javascript, operators, spelled};
use crate::pace::Pace;

/// The longest pattern that an expression is written as. Shared parts are written out each time.
const LONGEST_SOURCE: usize = 1 << 20;

operators! {
    "re.capture" => spelled(&[R], capture).indexed(1),
    "re.reference" => spelled(&[], |terms, number, _| Ok(leaf(terms, reference(&number[0]), ""))).indexed(1),
    "re.begin-anchor" => spelled(&[], |terms, _, _| Ok(leaf(terms, chars("^"), ""))),
    "re.end-anchor" => spelled(&[], |terms, _, _| Ok(leaf(terms, chars("$"), ""))),
    "re.*?" => spelled(&[R], |terms, _, args| lazy(terms, &[Int::ZERO], args)),
    "re.+?" => spelled(&[R], |terms, _, args| lazy(terms, &[Int::ONE], args)),
    "re.opt?" => spelled(&[R], |terms, _, args| lazy(terms, &[Int::ZERO, Int::ONE], args)),
    "re.loop?" => spelled(&[R], lazy).indexed(2),
    "re.case_insensitive" => spelled(&[R], |terms, _, args| {
        let (id, _) = compile(terms, args, 0, "i")?;
        Ok(terms.app(Op::ReEcma(id), &[]))
    }),
    "re.from.str" => spelled(&[S], |terms, _, args| javascript::language(terms, Dialect::Ostrich, args)),
    "re.eps" => spelled(&[], |terms, _, _| Ok(terms.app(Op::ToRe, &[TermId::EMPTY]))),
    "re.charrange" => core(&[S, S], Op::ReRange),
    "char.from-int" => spelled(&[I], |terms, _, args| {
        let code = terms.as_int(args[0]).and_then(Int::to_u32).filter(|&code| code <= base::MAX_CHAR);
        Ok(if let Some(code) = code { terms.string([code]) } else { terms.app(Op::FromCode, args) })
    }),
    "str.reverse" => core(&[S], Op::Reverse),
    "str.extract" => spelled(&[S, R], extract).indexed(1),
    "str.replace_cg" => spelled(&[S, R, R], |terms, _, args| replace_captures(terms, args, "")),
    "str.replace_cg_all" => spelled(&[S, R, R], |terms, _, args| replace_captures(terms, args, "g")),
    "str.replace_re_longest" => spelled(&[S, R, S], |terms, _, args| replace_longest(terms, args, "l")),
    "str.replace_re_longest_all" => spelled(&[S, R, S], |terms, _, args| replace_longest(terms, args, "gl")),
}

fn leaf(terms: &mut Terms, source: Vec<u32>, flags: &str) -> TermId {
    let id = terms.intern_pattern(Pattern {
        source: source.into(),
        flags: chars(flags).into(),
        dialect: Dialect::Ostrich,
    });
    terms.app(Op::ReEcma(id), &[])
}

/// A reference is no valid pattern until it stands beside its group.
fn reference(number: &Int) -> Vec<u32> {
    chars(&format!("\\k<{}>", capture_name(number)))
}

/// The number in `term`, if it is a reference.
fn as_reference(terms: &Terms, term: TermId) -> Option<Int> {
    let Op::ReEcma(id) = terms.op(term) else { return None };
    let pattern = Some(terms.pattern(id)).filter(|pattern| pattern.dialect == Dialect::Ostrich)?;
    referenced(&pattern.source)
}

/// `re.from_ostrich`, which is also how a reference prints.
pub(super) fn pattern(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    match terms.as_word(args[0]).and_then(|source| referenced(source)) {
        Some(number) if args[1..].iter().all(|&flags| flags == TermId::EMPTY) => {
            Ok(leaf(terms, reference(&number), ""))
        }
        _ => javascript::language(terms, Dialect::Ostrich, args),
    }
}

fn referenced(source: &[u32]) -> Option<Int> {
    let digits = source.strip_prefix(&chars("\\k<$")[..])?.strip_suffix(&['>'.into()])?;
    Int::parse(
        &digits
            .iter()
            .map(|&code| char::from_u32(code).filter(char::is_ascii_digit))
            .collect::<Option<String>>()?,
        10,
    )
}

fn parse(source: &[u32], flags: &[u32], argument: usize) -> Result<js::Pattern, Misuse> {
    js::Pattern::parse_in(Dialect::Ostrich, source, flags).map_err(|error| {
        Misuse::at(argument, format!("cannot read its expression as one pattern: {}", error.message))
    })
}

/// The expression `root`, which is the argument with this number, as the source of a pattern.
fn source(terms: &Terms, root: TermId, argument: usize) -> Result<Vec<u32>, Misuse> {
    enum Step {
        Term(TermId),
        Text(String),
    }
    let refusal = |what: &str| Misuse::at(argument, format!("cannot have {what} in its expression"));
    let literal = |term| terms.as_word(term).ok_or_else(|| refusal("a string that is not a literal"));
    let (mut text, mut steps, mut work) = (Vec::new(), vec![Step::Term(root)], 0);
    while let Some(step) = steps.pop() {
        work += 1;
        if text.len().max(work) > LONGEST_SOURCE {
            return Err(refusal(&format!("more than {LONGEST_SOURCE} parts")));
        }
        let term = match step {
            Step::Term(term) => term,
            Step::Text(more) => {
                text.extend(chars(&more));
                continue;
            }
        };
        match (terms.op(term), terms.args(term)) {
            (Op::ReNone, _) => text.extend(chars("[]")),
            (Op::ReAllChar, _) => text.extend(chars("[^]")),
            (Op::ReAll, _) => text.extend(chars("[^]*")),
            (Op::ToRe, &[word]) => {
                text.extend(literal(word)?.iter().flat_map(|&code| class_source(&CharSet::single(code))))
            }
            (Op::ReRange, &[low, high]) => {
                text.extend(class_source(&match (&literal(low)?[..], &literal(high)?[..]) {
                    (&[low], &[high]) => CharSet::range(low, high),
                    _ => CharSet::empty(),
                }))
            }
            (Op::ReConcat, parts) => steps.extend(parts.iter().rev().map(|&part| Step::Term(part))),
            (Op::ReUnion, parts) => {
                steps.push(Step::Text(")".into()));
                for (index, &part) in parts.iter().enumerate().rev() {
                    steps.extend([Step::Term(part), Step::Text(if index == 0 { "(?:" } else { "|" }.into())]);
                }
            }
            (Op::ReLoop, &[body, ref bounds @ ..]) => {
                let count =
                    |&bound: &TermId| terms.as_int(bound)?.to_u32().filter(|&count| count < i32::MAX as u32);
                let close = match bounds.iter().map(count).collect::<Option<Vec<_>>>().as_deref() {
                    Some([min]) => format!("){{{min},}}"),
                    Some([min, max]) if min <= max => format!("){{{min},{max}}}"),
                    Some(_) => "[]){1}".into(),
                    None => return Err(refusal("a count of 2^31 - 1 or more")),
                };
                steps.extend([Step::Text(close), Step::Term(body), Step::Text("(?:".into())]);
            }
            _ if let Some(number) = as_reference(terms, term) => text.extend(reference(&number)),
            (Op::ReEcma(id), _)
                if matches!(terms.pattern(id).dialect, Dialect::JavaScript | Dialect::Ostrich) =>
            {
                let pattern = parse(&terms.pattern(id).source, &terms.pattern(id).flags, argument)?;
                text.extend(pattern.embedded().ok_or_else(|| refusal("a backreference that ignores case"))?);
            }
            (Op::ReEcma(_), _) => return Err(refusal("a pattern of another dialect")),
            (Op::ReInter | Op::ReComp, _) => return Err(refusal("an intersection or a complement")),
            _ => return Err(refusal("an unknown language, a parameter or an ite")),
        }
    }
    Ok(text)
}

/// The pattern that argument `index` is.
fn compile(
    terms: &mut Terms,
    args: &[TermId],
    index: usize,
    flags: &str,
) -> Result<(PatternId, js::Pattern), Misuse> {
    let (source, flags) = (source(terms, args[index], index)?, chars(flags));
    let parsed = parse(&source, &flags, index)?;
    Ok((
        terms.intern_pattern(Pattern {
            source: source.into(),
            flags: flags.into(),
            dialect: Dialect::Ostrich,
        }),
        parsed,
    ))
}

fn checked_leaf(terms: &mut Terms, source: Vec<u32>) -> Built {
    parse(&source, &[], 0).map(|_| leaf(terms, source, ""))
}

fn capture(terms: &mut Terms, number: &[Int], args: &[TermId]) -> Built {
    if number[0].is_zero() {
        return Err(Misuse::new("needs a number from 1 on, as 0 is the match"));
    }
    let open = chars(&format!("(?<{}>", capture_name(&number[0])));
    checked_leaf(terms, [open, source(terms, args[0], 0)?, chars(")")].concat())
}

fn lazy(terms: &mut Terms, bounds: &[Int], args: &[TermId]) -> Built {
    let greedy = repetition(terms, args[0], bounds);
    checked_leaf(terms, [source(terms, greedy, 0)?, chars("?")].concat())
}

/// The place of the capture with this number among the groups of `pattern`.
fn group(pattern: &js::Pattern, number: &Int) -> Result<usize, Misuse> {
    let name = chars(&capture_name(number));
    let found = pattern.names().find(|&(own, _)| own == name).map(|(_, group)| group);
    found
        .or(number.is_zero().then_some(0))
        .ok_or_else(|| Misuse::at(1, format!("has no capture {number} in its expression")))
}

/// `str.in_re`. An anchor, a lookaround or a reference sees the whole subject.
#[inline]
pub(super) fn membership(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    if terms.has_patterns() && !terms.args(args[1]).is_empty() && needs_context(terms, args[1]) {
        let (id, _) = compile(terms, args, 1, "")?;
        let language = terms.app(Op::ReEcma(id), &[]);
        return Ok(terms.app(Op::InRe, &[args[0], language]));
    }
    Ok(terms.app(Op::InRe, args))
}

fn needs_context(terms: &Terms, root: TermId) -> bool {
    let (mut seen, mut walk) = (Set::default(), PostOrder::new(root));
    while let Some(term) = walk.next(terms, |term| terms.sort(term) != Sort::RegLan || seen.contains(&term)) {
        if let Op::ReEcma(id) = terms.op(term)
            && let Pattern { source, flags, dialect: Dialect::Ostrich } = terms.pattern(id)
            && !parse(source, flags, 0)
                .is_ok_and(|pattern| !pattern.looks_around() && !pattern.has_backreference())
        {
            return true;
        }
        seen.insert(term);
    }
    false
}

fn extract(terms: &mut Terms, number: &[Int], args: &[TermId]) -> Built {
    let (id, pattern) = compile(terms, args, 1, "w")?;
    let parts = [terms.app(Op::Js(Js::Exec, id), &args[..1]), terms.int(group(&pattern, &number[0])?)];
    Ok(terms.app(Op::SeqNth, &parts))
}

/// An extraction has a value only if its subject matches, and an atom about one that has none is false.
pub(crate) fn where_defined(terms: &mut Terms, atom: TermId, pace: &Pace<'_>) -> Built {
    if terms.sort(atom) != Sort::Bool || terms.args(atom).is_empty() || terms.op(atom) == Op::Trigger {
        return Ok(atom);
    }
    let (mut conditions, mut walk) = (Map::<TermId, TermId>::default(), PostOrder::new(atom));
    while let Some(term) = walk.next(terms, |term| {
        conditions.contains_key(&term) || (term != atom && terms.sort(term) == Sort::Bool)
    }) {
        let args = terms.args(term).to_vec();
        pace.charge(1 + args.len())?;
        let mut parts =
            Vec::from_iter(args.iter().map(|arg| conditions.get(arg).copied().unwrap_or(TermId::TRUE)));
        match terms.op(term) {
            Op::Ite if parts[1] != parts[2] => {
                parts = vec![terms.app(Op::Ite, &[args[0], parts[1], parts[2]])]
            }
            Op::Js(Js::Exec, id)
                if terms.pattern(id).dialect == Dialect::Ostrich
                    && terms.pattern(id).flags[..] == chars("w") =>
            {
                parts.push(terms.app(Op::Js(Js::Test, id), &args));
            }
            _ => {}
        }
        parts.retain(|&part| part != TermId::TRUE);
        parts.extend((term == atom).then_some(atom));
        let all =
            if parts.len() > 1 { terms.app(Op::And, &parts) } else { parts.pop().unwrap_or(TermId::TRUE) };
        conditions.insert(term, all);
    }
    Ok(conditions[&atom])
}

fn replace_captures(terms: &mut Terms, args: &[TermId], flags: &str) -> Built {
    let (id, pattern) = compile(terms, args, 1, flags)?;
    let (mut template, mut pending, mut work) = (Vec::new(), vec![args[2]], 0);
    while let Some(term) = pending.pop() {
        work += 1;
        match (terms.op(term), terms.args(term)) {
            _ if template.len().max(work) > LONGEST_SOURCE => {
                return Err(Misuse::at(2, "has too long a replacement"));
            }
            (Op::ReConcat, parts) => pending.extend(parts.iter().rev()),
            (Op::ToRe, &[text]) if let Some(word) = terms.as_word(text) => {
                template
                    .extend(word.iter().flat_map(|&code| vec![code; if code == '$'.into() { 2 } else { 1 }]));
            }
            _ if let Some(number) = as_reference(terms, term) => {
                template.extend(match group(&pattern, &number)? {
                    0 => chars("$&"),
                    _ => chars(&format!("$<{}>", capture_name(number))),
                })
            }
            _ => {
                return Err(Misuse::at(
                    2,
                    "needs a concatenation of literals and references as its replacement",
                ));
            }
        }
    }
    let template = terms.string(template);
    Ok(terms.app(Op::Js(Js::Replace { expand: true }, id), &[args[0], template]))
}

fn replace_longest(terms: &mut Terms, args: &[TermId], flags: &str) -> Built {
    let (id, _) = compile(terms, args, 1, flags)?;
    Ok(terms.app(Op::Js(Js::Replace { expand: false }, id), &[args[0], args[2]]))
}
