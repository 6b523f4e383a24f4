//! `js.join`, unfolded one item at a time.
//!
//! Here the sequence is a string of codes, and a third argument is the index of the first item that is joined.
//! A candidate that breaks no unfolding of a relevant join gives each its right value.

use base::{Budget, Rope, chars};
use eval::Operand;
use infer::{Candidate, Findings, Reason};
use normal::{Builder, Lemma, Linear, Rewrite};
use term::{Js, Op, Pattern, SortId, TermId, Value};

use super::codebook::book;
use super::rules;

/// A sequence of a known length up to this one is written out at once.
const MAX_WRITTEN_ITEMS: usize = 4096;

fn item(build: &mut Builder, codes: TermId, index: usize) -> TermId {
    let index = build.terms.int(index);
    build.apply(Op::Item(SortId::STRINGS), &[codes, index])
}

/// Joining what `split` gives replaces the separators, and joining a known number of items is a concatenation.
pub fn rewrite(build: &mut Builder, codes: TermId, separator: TermId) -> Rewrite {
    if let Some([result]) = build.matches(codes, Op::Codes)
        && let (Op::Js(Js::Split, id), &[s]) = (build.terms.op(result), build.terms.args(result))
        && let Ok(pattern) = build.semantics.patterns.compiled(&build.terms, id)
        && pattern.groups() == 0
        && pattern.shortest_match() > 0
    {
        let own = build.terms.pattern(id).clone();
        let flags = Vec::from_iter(
            own.flags.iter().copied().filter(|flag| !chars("gy").contains(flag)).chain(chars("g")),
        );
        let global = build.terms.intern_pattern(Pattern { flags: flags.into(), ..own });
        return Some((
            rules::JoinOfSplit,
            build.apply(Op::Js(Js::Replace { expand: false }, global), &[s, separator]),
        ));
    }
    let Linear { summands, constant } = build.length(codes);
    let count = constant.to_usize().filter(|&count| summands.is_empty() && count <= MAX_WRITTEN_ITEMS)?;
    let parts = Vec::from_iter((0..count).flat_map(|index| [separator, item(build, codes, index)]).skip(1));
    Some((rules::JoinItems, build.concat(&parts)))
}

pub fn evaluate(build: &mut Builder, args: &[Operand]) -> Option<Value> {
    let (codes, separator) = (args[0].as_str()?.to_vec(1 << 20)?, args[1].as_str()?);
    let mut parts = Vec::new();
    for &code in codes.iter().skip(args.get(2).map_or(Some(0), |first| first.as_int()?.to_usize())?) {
        let Value::Str(item) = book(build, SortId::STRINGS).item(code)? else { return None };
        parts.extend([separator.clone(), item]);
    }
    Some(Value::Str(Rope::concat(parts.into_iter().skip(1))))
}

/// Unfolds each relevant join that has not been.
pub fn verify(
    build: &mut Builder,
    candidate: &Candidate,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Reason> {
    for &term in &candidate.facts.terms {
        if build.terms.op(term) == Op::Join {
            budget.charge(64 + build.take_ticks())?;
            let lemma = Lemma::new(rules::UnfoldJoin, [term], unfolding(build, term));
            if !candidate.knows(&lemma) {
                findings.add(lemma);
                findings.gap.get_or_insert(Reason::NoProgressOn(Op::Join));
            }
        }
    }
    Ok(())
}

fn unfolding(build: &mut Builder, term: TermId) -> TermId {
    let args = build.args(term);
    let (codes, separator) = (args[0], args[1]);
    let first = args.get(2).and_then(|&first| build.terms.as_int(first)?.to_usize()).unwrap_or(0);
    let (head, next) = (item(build, codes, first), build.terms.int(first + 1));
    let rest = build.terms.app(Op::Join, &[codes, separator, next]);
    let several = build.concat(&[head, separator, rest]);
    let [none, one, several] = [TermId::EMPTY, head, several].map(|text| build.plain_equation(term, text));
    let gaps = build.length(codes) - Linear::constant(first + 1);
    let (has_one, has_several) = (build.non_negative(gaps.clone()), build.non_negative(&gaps - 1));
    let some = build.ite(has_several, several, one);
    let unfolded = build.ite(has_one, some, none);
    // The separators that are still to come bound how many items a result can have.
    let (least, length) = (build.terms.as_word(separator).map_or(1, |word| word.len()), build.length(term));
    let (has_room, is_empty) =
        (build.at_most(&gaps.scaled(&least.into()), &length), build.is_empty(separator));
    let bounded = build.or([has_room, is_empty]);
    build.and([unfolded, bounded])
}
