//! The JavaScript operations, whose pattern and flags are checked here and become part of the operator.

use base::Dialect::JavaScript;
use base::{Dialect, Word};
use term::{Js, Op, Pattern, PatternId, TermId, Terms};

use super::Kind::{Int as I, Str as S};
use super::{Built, Misuse, operators, spelled};

operators! {
    "js.test" => spelled(&[S, S, S], |terms, _, args| operation(terms, JavaScript, Js::Test, args)),
    "js.search" => spelled(&[S, S, S], |terms, _, args| operation(terms, JavaScript, Js::Search, args)),
    "js.split" => spelled(&[S, S, S], |terms, _, args| operation(terms, JavaScript, Js::Split, args)),
    "js.match" => spelled(&[S, S, S], |terms, _, args| operation(terms, JavaScript, Js::Match, args)),
    "js.exec" => spelled(&[S, S, S], |terms, _, args| operation(terms, JavaScript, Js::Exec, args)),
    "js.replace" => spelled(&[S, S, S, S], |terms, _, args| replacement(terms, JavaScript, args)),
    "js.replace_n" => spelled(&[S, S, S, S, I], |terms, _, args| replacement(terms, JavaScript, args)),
    "re.from_ecma2020" => spelled(&[S], |terms, _, args| language(terms, JavaScript, args)),
    "re.from_ecma2020_flags" => spelled(&[S, S], |terms, _, args| language(terms, JavaScript, args)),
}

/// With a fifth argument, only that many matches are replaced.
pub(super) fn replacement(terms: &mut Terms, dialect: Dialect, args: &[TermId]) -> Built {
    let expand = terms.as_word(args[3]).is_some();
    operation(
        terms,
        dialect,
        if args.len() > 4 { Js::ReplaceN { expand } } else { Js::Replace { expand } },
        args,
    )
}

pub(super) fn operation(terms: &mut Terms, dialect: Dialect, js: Js, args: &[TermId]) -> Built {
    let (id, pattern) = pattern(terms, dialect, args, 1)?;
    let refusal = |argument, what: &str, error: &js::SyntaxError| Misuse {
        character: Some(error.offset),
        ..Misuse::at(argument, format!("{what}: {}", error.message))
    };
    if let Some(doubt) = pattern.doubt().filter(|_| !matches!(js, Js::Test | Js::Search)) {
        return Err(refusal(1, "needs the end and the captures of a match", doubt));
    }
    if args.len() > 3 && pattern.flags().sticky && !matches!(dialect, JavaScript | Dialect::Ostrich) {
        return Err(Misuse::at(2, "takes neither of the flags w and y"));
    }
    if let Some(Err(error)) = args.get(3).and_then(|&with| Some(pattern.check_template(terms.as_word(with)?)))
    {
        return Err(refusal(3, "has an invalid replacement", &error));
    }
    Ok(terms.app(Op::Js(js, id), &[&args[..1], &args[3..]].concat()))
}

/// The flags may be left out.
pub(super) fn language(terms: &mut Terms, dialect: Dialect, args: &[TermId]) -> Built {
    let (id, _) = pattern(terms, dialect, &[args[0], args.get(1).copied().unwrap_or(TermId::EMPTY)], 0)?;
    Ok(terms.app(Op::ReEcma(id), &[]))
}

/// The pattern that is argument `first`, with the flags that follow it.
fn pattern(
    terms: &mut Terms,
    dialect: Dialect,
    args: &[TermId],
    first: usize,
) -> Result<(PatternId, js::Pattern), Misuse> {
    let (source, flags) =
        (literal(terms, args, first, "pattern")?, literal(terms, args, first + 1, "flags")?);
    let parsed = js::Pattern::parse_in(dialect, &source, &flags).map_err(|error| {
        let what = match error.in_flags {
            true => "invalid flags",
            false if error.message.contains("not modelled") => "a pattern that cannot be read",
            false => "an invalid pattern",
        };
        let misuse =
            Misuse::at(first + usize::from(error.in_flags), format!("has {what}: {}", error.message));
        Misuse { character: Some(error.offset), ..misuse }
    })?;
    Ok((terms.intern_pattern(Pattern { source, flags, dialect }), parsed))
}

/// The argument at `index`, which has to be a literal.
pub(crate) fn literal(terms: &Terms, args: &[TermId], index: usize, role: &str) -> Result<Word, Misuse> {
    let word = terms.as_word(args[index]).cloned();
    word.ok_or_else(|| Misuse::at(index, format!("needs a string literal as its {role}")))
}
