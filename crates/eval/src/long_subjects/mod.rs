//! The JavaScript operations on subjects that are too long to write out, at a cost in their descriptions.

mod marks;
#[cfg(test)]
mod tests;

use base::{Budget, Int, MAX_CHAR, Rope, Stop};
use js::automaton::{Event, Scan};
use js::{Pattern, Piece, utf16};
use term::{Js, Sequence, SortId, Value};

use self::marks::{Stretches, mark, marker};
use crate::strings::position;

/// The result of `operation`, which replaces at most `limit` matches by `template` if it replaces.
///
/// `Stop::Effort` where automata do not capture the operation, or the subject's repetitions do not carry over.
pub fn run(
    operation: Js,
    pattern: &Pattern,
    subject: &Rope,
    (template, limit): (&[Piece], Option<usize>),
    budget: &Budget,
) -> Result<Value, Stop> {
    let is_global = operation == Js::Match && pattern.flags().global;
    let is_read = |&group: &usize| match operation {
        Js::Exec | Js::Split | Js::Match => group == 0 || !is_global,
        _ => group == 0 || template.contains(&Piece::Group(group)),
    };
    let groups = Vec::from_iter((0..=pattern.groups()).filter(is_read));
    if pattern.may_reorder(&groups) || groups[1..].iter().any(|&group| pattern.captures_in_lookaround(group))
    {
        return Err(Stop::Effort);
    }
    let scan = match operation {
        Js::Split => Scan::Separators(None),
        Js::Replace { .. } | Js::ReplaceN { .. } => Scan::Matches(limit),
        _ => Scan::Matches((!is_global).then_some(1)),
    };
    let marked = mark(&pattern.automaton(scan, &groups, budget)?, subject, budget)?;
    budget.charge(marked.size())?;
    let Stretches { texts, order, rest } = Stretches::of(&marked);
    let part = |text: &Rope, group| part(text, group, budget);
    let sequence = |items: Vec<Rope>, order: &Rope| {
        Value::from(Sequence::coded(SortId::STRINGS, items.into_iter().map(Value::Str).collect(), order))
    };
    let all_of =
        |items: Vec<Rope>| Sequence::new(SortId::STRINGS, items.into_iter().map(Value::Str).collect()).into();
    Ok(match operation {
        Js::Test => Value::Bool(!texts.is_empty()),
        Js::Search => {
            let before = texts.first().map(|text| part(text, None)).transpose()?;
            let spell = |text: Rope| match pattern.flags().characters {
                true => Ok(text),
                false => map_leaves(&text, budget, |chars| Rope::from(&utf16::to_units(chars)[..])),
            };
            position(before.map(spell).transpose()?.map(|text| text.len()))
        }
        Js::Match if is_global => {
            sequence(texts.iter().map(|text| part(text, Some(0))).collect::<Result<_, _>>()?, &order)
        }
        Js::Exec | Js::Match => {
            let captures =
                texts.iter().flat_map(|text| groups.iter().map(move |&group| part(text, Some(group))));
            all_of(captures.collect::<Result<_, _>>()?)
        }
        Js::Split => {
            let fields = texts
                .iter()
                .flat_map(|text| groups.iter().map(move |&group| part(text, (group > 0).then_some(group))));
            let (items, stride) =
                (fields.chain([Ok(rest)]).collect::<Result<Vec<_>, _>>()?, groups.len() as u32);
            let spread = |indices: &[u32]| {
                Vec::from_iter(indices.iter().flat_map(|index| index * stride..(index + 1) * stride)).into()
            };
            let order =
                Rope::concat([map_leaves(&order, budget, spread)?, vec![items.len() as u32 - 1].into()]);
            sequence(items, &order)
        }
        Js::Replace { .. } | Js::ReplaceN { .. } => {
            let replace = |text: &Rope| {
                let pieces = template.iter().map(|piece| match *piece {
                    Piece::Text(ref word) => Ok(Rope::from(&word[..])),
                    Piece::Group(group) => part(text, Some(group)),
                    Piece::Before | Piece::After => Err(Stop::Effort),
                });
                Ok(Rope::concat([part(text, None)].into_iter().chain(pieces).collect::<Result<Vec<_>, _>>()?))
            };
            let texts = texts.iter().map(replace).collect::<Result<Vec<_>, Stop>>()?;
            let spell =
                |indices: &[u32]| Rope::concat(indices.iter().map(|&index| texts[index as usize].clone()));
            Value::Str(Rope::concat([map_leaves(&order, budget, spell)?, rest]))
        }
    })
}

/// The capture of a group in one stretch, or without a group the text before the match.
fn part(stretch: &Rope, group: Option<usize>, budget: &Budget) -> Result<Rope, Stop> {
    let find = |event| stretch.find(&vec![marker(event)].into(), &Int::ZERO, budget);
    let (start, end) = match group {
        None => (Some(Int::ZERO), find(Event::Open(0))?),
        Some(0) => (find(Event::Open(0))?, Some(stretch.len())),
        Some(group) => (find(Event::Open(group))?, find(Event::Close(group))?),
    };
    let text = start.zip(end).map_or(Rope::EMPTY, |(start, end)| stretch.slice(&start, &(end - &start)));
    map_leaves(&text, budget, |chars| Vec::from_iter(chars.iter().copied().filter(|&c| c <= MAX_CHAR)).into())
}

fn map_leaves(rope: &Rope, budget: &Budget, image: impl Fn(&[u32]) -> Rope) -> Result<Rope, Stop> {
    Ok(rope.transduce((), budget, |(), _, chars| Ok((Some(()), image(chars))))?.1)
}
