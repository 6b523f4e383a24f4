//! Ties the items of sequences to their codes. All else about a sequence is the string procedure's.

use base::{Budget, CharSet, Int, MAX_CHAR, Map, Rope, Set, Stop};
use eval::Operand;
use infer::{Candidate, Findings, Reason};
use normal::{Builder, Lemma, Linear, Rewrite};
use term::{Data, Op, Sort, SortId, TermId, Value};

use super::codebook::{self, alphabet, book};
use super::{arrays, rules, value};

/// How many items of one JavaScript result a round ties to their codes.
const ITEMS_PER_ROUND: usize = 64;

/// A sequence of one literal is a literal string.
pub fn rewrite_unit(build: &mut Builder, sort: SortId, item: TermId) -> Rewrite {
    let value = match (build.terms.op(item), build.terms.args(item)) {
        (Op::Construct(id, constructor), []) => Data::new(id, constructor, Vec::new()).into(),
        _ => build.operand(item)?.as_value()?.clone(),
    };
    build.cache::<super::InUse>();
    let code = book(build, sort).name(item, value)?;
    Some((rules::LiteralItem, build.terms.string([code])))
}

/// An item of a JavaScript result is read from that. Any other is known if the window at its index is.
pub fn rewrite_item(build: &mut Builder, sort: SortId, s: TermId, index: TermId) -> Rewrite {
    if let Some([result]) = build.matches(s, Op::Codes) {
        // A read that may be out of range has to stay, as those of all equal sequences depend on it.
        let item = build.apply(Op::SeqNth, &[result, index]);
        return (item != TermId::EMPTY).then_some((rules::ItemOfResult, item));
    }
    let (mut rest, mut found) = (build.terms.as_int(index)?.to_usize()?, None);
    for part in build.parts(s) {
        match (build.terms.op(part), build.terms.as_word(part)) {
            (Op::Unit(_), _) if rest == 0 => found = Some(build.terms.args(part)[0]),
            (Op::Unit(_), _) => rest -= 1,
            (_, Some(word)) if let Some(&code) = word.get(rest) => {
                found = Some(book(build, sort).literal(code)?)
            }
            (_, Some(word)) => rest -= word.len(),
            _ => return None,
        }
        if found.is_some() {
            break;
        }
    }
    Some((rules::KnownItem, found?))
}

pub fn evaluate(build: &mut Builder, op: Op, args: &[Operand]) -> Option<Value> {
    match (op, args[0].as_value()?) {
        (Op::Unit(sort), item) => Some(Value::Str(vec![book(build, sort).code(item)?].into())),
        (Op::Item(sort), Value::Str(codes)) => book(build, sort).item(codes.at(args[1].as_int()?)?),
        (Op::Codes, Value::Seq(items)) => {
            let book = book(build, SortId::STRINGS);
            let codes: Vec<u32> =
                items.palette().iter().map(|item| book.code(item)).collect::<Option<_>>()?;
            Some(Value::Str(items.codes().map(|index| codes[index as usize])))
        }
        _ => None,
    }
}

/// Within the range of `s`, the character at `index` is the code of `item`.
fn has_item(build: &mut Builder, sort: SortId, s: TermId, index: &Linear, item: TermId) -> TermId {
    let (inside, read, code) =
        (build.is_index(s, index), build.read(s, index), codebook::code(build, sort, item));
    let same = build.same(&read, &build.linear(code));
    build.implies(inside, same)
}

/// The lemma that comes with a term about items.
pub fn define(build: &mut Builder, term: TermId) -> Option<Lemma> {
    let (rule, formula) = match (build.terms.op(term), &build.args(term)[..]) {
        (Op::Unit(sort), &[item]) => {
            (rules::DefineUnit, has_item(build, sort, term, &Linear::default(), item))
        }
        (Op::Item(_), &[s, index]) if let Some([result]) = build.matches(s, Op::Codes) => {
            let item = build.apply(Op::SeqNth, &[result, index]);
            (rules::ItemOfResult, build.plain_equation(term, item))
        }
        (Op::Item(sort), &[s, index]) => return Some(define_item(build, term, sort, s, index)),
        (Op::Read, &[s, index]) => {
            let update = build.matches::<3>(s, Op::Update).map(|[_, _, unit]| build.terms.op(unit));
            let sort = if let Some(Op::Unit(sort)) = update { sort } else { SortId::STRINGS };
            let item = build.apply(Op::Item(sort), &[s, index]);
            (rules::DefineItemCode, has_item(build, sort, s, &build.linear(index), item))
        }
        (Op::Codes, &[result]) => {
            let (count, length) = (build.apply(Op::SeqLen, &[result]), build.length(term));
            (rules::DefineResult, build.same(&length, &build.linear(count)))
        }
        _ => {
            let (sort, item) = codebook::as_code(build, term)?;
            let decoded = codebook::item(build, sort, term);
            (rules::CodeIsInjective, build.plain_equation(decoded, item))
        }
    };
    Some(Lemma::axiom(rule, term, formula))
}

/// In range, an item of an update is the new item or an old one, and any other has the code that is there.
fn define_item(build: &mut Builder, term: TermId, sort: SortId, s: TermId, index: TermId) -> Lemma {
    // An item that is a formula would only be a premise where it is true.
    let premises = if build.terms.sort(term) == Sort::Bool { Vec::new() } else { vec![term] };
    let Some([base, at, unit]) = build.matches(s, Op::Update) else {
        return Lemma::new(
            rules::DefineItemCode,
            premises,
            has_item(build, sort, s, &build.linear(index), term),
        );
    };
    let (inside, here, old) = (
        build.is_index(s, &build.linear(index)),
        build.eq(at, index),
        build.apply(Op::Item(sort), &[base, index]),
    );
    let [changed, kept] = [build.terms.args(unit)[0], old].map(|item| build.plain_equation(term, item));
    let same = build.ite(here, changed, kept);
    Lemma::new(rules::ItemOfUpdate, premises, build.implies(inside, same))
}

/// Lays out an update whose items were not enough, and with it the updates below, as windows of their subjects.
pub fn define_updates(
    build: &mut Builder,
    mut term: TermId,
    defined: &mut Set<TermId>,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Stop> {
    while let Some([s, index, unit]) = build.matches(term, Op::Update).filter(|_| defined.insert(term)) {
        budget.charge(64 + build.take_ticks())?;
        let windows = build.update(s, index, unit);
        findings.add(Lemma::axiom(rules::DefineUpdate, term, build.plain_equation(term, windows)));
        term = s;
    }
    Ok(())
}

/// Checks the codes of a candidate against the literals, the sizes of sorts, and JavaScript's results.
pub fn verify(
    build: &mut Builder,
    candidate: &Candidate,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Reason> {
    let (known, mut strings) = (findings.lemmas.len(), Map::default());
    for &term in &candidate.facts.applications {
        let Some((sort, item)) = codebook::as_code(build, term) else { continue };
        let (code, value) =
            (candidate.atom(term).to_u32().unwrap_or_default(), value(build, candidate, item, budget)?);
        let book = book(build, sort);
        let own = book.literal_code(&value);
        let wrong = [own, Some(code)].map(|code| code.and_then(|code| Some((code, book.literal(code)?))));
        // An item is a literal exactly if it has its code.
        for (code, literal) in wrong.into_iter().flatten().filter(|_| own != Some(code)) {
            let (same, coded) =
                (build.eq(item, literal), build.same(&build.linear(term), &Linear::constant(code)));
            findings.add(Lemma::new(rules::CodeOfLiteral, [term], build.iff(same, coded)));
        }
        strings.extend((sort == SortId::STRINGS).then_some((code, value)));
    }
    let mut sequences: Vec<(TermId, &Rope)> =
        candidate.values.strings.iter().map(|(&term, text)| (term, text)).collect();
    sequences.sort_unstable_by_key(|sequence| sequence.0);
    for (term, text) in sequences {
        budget.charge(2)?;
        if let Some([result]) = build.matches(term, Op::Codes) {
            verify_result(build, candidate, (term, result), &strings, findings, budget)?;
        } else if let Sort::Seq(sort) =
            arrays::witness_sort(build, term).unwrap_or_else(|| build.declared_sort(term))
            && alphabet(sort) <= MAX_CHAR
            && codebook::letters(text).into_iter().any(|code| code >= alphabet(sort))
        {
            let codes = build.languages().chars(CharSet::range(0, alphabet(sort) - 1));
            let words = build.languages().star(codes);
            findings.add(Lemma::new(rules::FewCodes, [term], build.member(term, words)));
        }
    }
    verify_outside(build, candidate, findings, budget)?;
    if findings.lemmas.len() > known {
        findings.gap.get_or_insert(Reason::NoProgressOn(Op::SeqUnit));
    }
    Ok(())
}

/// The string `codes` spells the items of `result`.
fn verify_result(
    build: &mut Builder,
    candidate: &Candidate,
    (codes, result): (TermId, TermId),
    strings: &Map<u32, Value>,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Reason> {
    let (Value::Seq(items), text) =
        (value(build, candidate, result, budget)?, &candidate.values.strings[&codes])
    else {
        return Ok(());
    };
    let mut wrong = 0;
    for (index, (item, &code)) in items.items().zip(text.chunks().flatten()).enumerate() {
        budget.charge(8 + build.take_ticks())?;
        if strings.get(&code) != Some(item) && book(build, SortId::STRINGS).literal_code(item) != Some(code) {
            let at = build.terms.int(index);
            let item = build.apply(Op::SeqNth, &[result, at]);
            findings.add(Lemma::new(
                rules::DefineItemCode,
                [codes],
                has_item(build, SortId::STRINGS, codes, &Linear::constant(index), item),
            ));
            wrong += 1;
            if wrong == ITEMS_PER_ROUND {
                break;
            }
        }
    }
    Ok(())
}

/// A sequence that equals a JavaScript result has `""` out of range. The result may have no codes yet, as each
/// read of a constant that it defines has become a read of the result.
fn verify_outside(
    build: &mut Builder,
    candidate: &Candidate,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Reason> {
    for &term in &candidate.facts.applications {
        let Some([s, index]) = build.matches(term, Op::Item(SortId::STRINGS)) else { continue };
        let length = candidate.length(build, s);
        if (Int::ZERO..length.clone()).contains(&candidate.int(build, index))
            || candidate.length(build, term).is_zero()
        {
            continue;
        }
        budget.charge(candidate.facts.terms.len())?;
        for &user in &candidate.facts.terms {
            let (Op::Codes | Op::SeqNth, &[result, ..]) = (build.terms.op(user), build.terms.args(user))
            else {
                continue;
            };
            if matches!(value(build, candidate, result, budget)?, Value::Seq(items) if items.len() == length)
            {
                let codes = build.apply(Op::Codes, &[result]);
                let (same, inside, empty) =
                    (build.eq(s, codes), build.is_index(s, &build.linear(index)), build.is_empty(term));
                let either = build.or([inside, empty]);
                let lemma = Lemma::new(rules::OutsideResult, [term, user], build.implies(same, either));
                findings.lemmas.extend((!candidate.knows(&lemma)).then_some(lemma));
            }
        }
    }
    Ok(())
}
