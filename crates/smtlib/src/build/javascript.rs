//! The JavaScript operations, whose pattern and flags are checked here and become part of the operator.

use base::Word;
use term::{Js, Op, Pattern, PatternId, TermId, Terms};

use super::Kind::{Int as I, Str as S};
use super::{Built, Misuse, operators, spelled};

operators! {
    "js.test" => spelled(&[S, S, S], |terms, _, args| operation(terms, Js::Test, args)),
    "js.search" => spelled(&[S, S, S], |terms, _, args| operation(terms, Js::Search, args)),
    "js.split" => spelled(&[S, S, S], |terms, _, args| operation(terms, Js::Split, args)),
    "js.match" => spelled(&[S, S, S], |terms, _, args| operation(terms, Js::Match, args)),
    "js.exec" => spelled(&[S, S, S], |terms, _, args| operation(terms, Js::Exec, args)),
    "js.replace" => spelled(&[S, S, S, S], |terms, _, args| {
        operation(terms, Js::Replace { expand: terms.as_word(args[3]).is_some() }, args)
    }),
    "js.replace_n" => spelled(&[S, S, S, S, I], |terms, _, args| {
        operation(terms, Js::ReplaceN { expand: terms.as_word(args[3]).is_some() }, args)
    }),
    "re.from_ecma2020" => spelled(&[S], |terms, _, args| language(terms, &[args[0], TermId::EMPTY])),
    "re.from_ecma2020_flags" => spelled(&[S, S], |terms, _, args| language(terms, args)),
}

fn operation(terms: &mut Terms, js: Js, args: &[TermId]) -> Built {
    let pattern = pattern(terms, args, 1)?;
    Ok(terms.app(Op::Js(js, pattern), &[&args[..1], &args[3..]].concat()))
}

fn language(terms: &mut Terms, args: &[TermId]) -> Built {
    let pattern = pattern(terms, args, 0)?;
    Ok(terms.app(Op::ReEcma(pattern), &[]))
}

/// The pattern that is argument `first`, with the flags that follow it.
fn pattern(terms: &mut Terms, args: &[TermId], first: usize) -> Result<PatternId, Misuse> {
    let literal = |index: usize, role: &str| -> Result<Word, Misuse> {
        let word = terms.as_word(args[index]).cloned();
        word.ok_or_else(|| Misuse::at(index, format!("needs a string literal as its {role}")))
    };
    let (source, flags) = (literal(first, "pattern")?, literal(first + 1, "flags")?);
    if let Err(error) = js::Pattern::parse(&source, &flags) {
        let what = if error.in_flags { "invalid flags" } else { "an invalid pattern" };
        let misuse =
            Misuse::at(first + usize::from(error.in_flags), format!("has {what}: {}", error.message));
        return Err(Misuse { character: Some(error.offset), ..misuse });
    }
    Ok(terms.intern_pattern(Pattern { source, flags }))
}
