//! Case over all of Unicode, URI escapes and tables.
//!
//! The URI escapes are transducers too, but of tens of thousands of edges, as a hexadecimal digit is no
//! character plus a constant. So languages are pulled back through them directly, and their lengths are those of
//! a few replacements.

mod case;
mod table;
mod uri;

use base::{Budget, CharSet, Stop, chars};
use js::utf16;
use lang::Regex;
use lang::transducer::{Out, Transducer};
use normal::{Builder, Lemma, Rewrite};
use term::{Op, Recoding, TermId};

use super::rules;

/// `table` is the arguments after the subject.
pub fn transducer(
    recoding: Recoding,
    table: &[Vec<u32>],
    budget: &Budget,
) -> Result<Option<Transducer>, Stop> {
    Ok(Some(match recoding {
        Recoding::Lower | Recoding::Upper => case::transducer(recoding == Recoding::Upper, budget)?,
        Recoding::Table => table::transducer(table, budget)?,
        Recoding::Units => units(budget)?,
        Recoding::EncodeUri | Recoding::DecodeUri => return Ok(None),
    }))
}

fn units(budget: &Budget) -> Result<Transducer, Stop> {
    Transducer::explore((), budget, |(), moves| {
        moves.read(utf16::code_units(), &[Out::Copy(0)], ());
        for start in utf16::astral().ranges().iter().flat_map(|&(low, high)| (low..=high).step_by(0x400)) {
            let Some([lead, trail]) = utf16::halves(start) else { continue };
            moves.read(
                CharSet::range(start, start + 0x3FF),
                &[Out::Char(lead), Out::Copy(trail as i32 - start as i32)],
                (),
            );
        }
        moves.finish(&[]);
        Ok(())
    })
}

/// The subjects for which a recoding without a transducer gives a word of `language`.
pub fn preimage(
    build: &mut Builder,
    recoding: Recoding,
    language: Regex,
    budget: &Budget,
) -> Result<Regex, Stop> {
    let pull = match recoding {
        Recoding::EncodeUri => uri::before_encoding,
        Recoding::DecodeUri => uri::before_decoding,
        _ => return Err(Stop::Effort),
    };
    let languages = build.languages();
    let valid = pull(languages, language, budget)?;
    if !languages.nullable(language) {
        return Ok(valid);
    }
    // Where JavaScript throws, the result is empty.
    let domain = pull(languages, Regex::ALL, budget)?;
    let invalid = languages.complement(domain);
    Ok(languages.union(&[valid, invalid]))
}

/// `decode(encode(s))` is the code units of `s` if that is well-formed, and otherwise empty.
pub fn round_trip(build: &mut Builder, encoded: TermId) -> Rewrite {
    let [s] = build.matches(encoded, Op::Recode(Recoding::EncodeUri))?;
    let valid = build.attempt(|build, budget| uri::before_encoding(build.languages(), Regex::ALL, budget))?;
    let unit = build.languages().chars(utf16::code_units());
    let units = build.languages().star(unit);
    let (is_valid, is_units) = (build.member(s, valid), build.member(s, units));
    let spelt = build.apply(Op::Recode(Recoding::Units), &[s]);
    let text = build.ite(is_units, s, spelt);
    Some((rules::DecodeEncoded, build.ite(is_valid, text, TermId::EMPTY)))
}

/// Two encodings are equal just if they decode alike.
pub fn equal_encodings(build: &mut Builder, a: TermId, b: TermId) -> Rewrite {
    if [a, b].iter().any(|&side| build.terms.op(side) != Op::Recode(Recoding::EncodeUri)) {
        return None;
    }
    let (a, b) = (round_trip(build, a)?.1, round_trip(build, b)?.1);
    Some((rules::DecodeEncoded, build.eq(a, b)))
}

/// An encoding has only escapes and the characters that need none.
pub fn define_encoding(build: &mut Builder, term: TermId) -> TermId {
    let languages = build.languages();
    let [percent, digit, plain] = [set("%%"), set("09AF"), uri::unreserved()].map(|set| languages.chars(set));
    let escape = languages.concat_all(&[percent, digit, digit]);
    let either = languages.union(&[plain, escape]);
    let all = languages.star(either);
    let all = build.language(all);
    build.terms.app(Op::InRe, &[term, all])
}

/// The length of a URI operation, as that of replacements which write as much for each character or escape.
pub fn measure(build: &mut Builder, term: TermId, budget: &Budget) -> Result<Option<Lemma>, Stop> {
    let (languages, op, s) =
        (&mut build.semantics.languages, build.terms.op(term), build.terms.args(term)[0]);
    let (valid, steps) = match op {
        Op::Recode(Recoding::EncodeUri) => {
            let [one, two, three, four] = uri::FORMS.map(|form| form.codes());
            let sets = [
                one.minus(&uri::unreserved()),
                two.union(&utf16::surrogates()),
                three,
                four.intersect(&CharSet::all()),
            ];
            let steps =
                sets.into_iter().zip([3, 6, 9, 12]).map(|(set, size)| (languages.chars(set), size)).collect();
            (uri::before_encoding(languages, Regex::ALL, budget)?, steps)
        }
        Op::Recode(Recoding::DecodeUri) => {
            let percent = languages.chars(set("%%"));
            let escapes = [("89ABab", 0), ("FFff", 2), ("07CEce", 1)].map(|(firsts, size)| {
                let first = languages.chars(set(firsts));
                (languages.concat_all(&[percent, first, Regex::ANY_CHAR]), size)
            });
            (uri::before_decoding(languages, Regex::ALL, budget)?, escapes.to_vec())
        }
        _ => return Ok(None),
    };
    let outline = steps.into_iter().fold(s, |text, (pattern, size)| {
        let args = [text, build.language(pattern), build.terms.string(vec![u32::from('a'); size])];
        build.apply(Op::ReplaceReAll, &args)
    });
    let (length, expected, is_valid) = (build.length(term), build.length(outline), build.member(s, valid));
    let (same, empty) = (build.same(&length, &expected), build.is_zero(length));
    Ok(Some(Lemma::new(rules::UriLength, [term], build.ite(is_valid, same, empty))))
}

/// The ranges whose first and last characters are listed.
fn set(ends: &str) -> CharSet {
    CharSet::from_ranges(chars(ends).chunks(2).map(|ends| (ends[0], ends[1])))
}
