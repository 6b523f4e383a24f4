//! Literals for the elements of declared sorts.
//!
//! No operator names an element. So a query holds an unknown for each such literal, and assumes that those of
//! one sort differ. The solver numbers the elements of its model as it likes, and a permutation between its
//! numbers and the caller's gives each literal its own number back.

use base::Map;
use term::{Op, Sort, SortId, SymbolId, TermId, Terms, Value};

/// A declared sort and a number.
pub(super) type Element = (SortId, u32);

/// How an element is written.
pub(super) fn name((sort, number): Element) -> String {
    format!("{}!val!{number}", sort.sort().to_string().replace('|', ""))
}

/// For each sort with several of `symbols`, the formula that they differ.
pub(super) fn distinctions(terms: &mut Terms, symbols: impl Iterator<Item = SymbolId>) -> Vec<TermId> {
    let (mut places, mut classes) = (Map::<Sort, usize>::default(), Vec::<Vec<TermId>>::new());
    for symbol in symbols {
        let at = *places.entry(terms.symbol(symbol).sort).or_insert(classes.len());
        classes.resize_with(classes.len().max(at + 1), Vec::new);
        classes[at].push(terms.app(Op::Symbol(symbol), &[]));
    }
    classes.iter().filter(|class| class.len() > 1).map(|class| terms.app(Op::Distinct, class)).collect()
}

/// A permutation of the elements, which moves only those that it lists.
#[derive(Default)]
pub(super) struct Numbering {
    outward: Map<Element, u32>,
    inward: Map<Element, u32>,
}

fn image(map: &Map<Element, u32>, element: Element) -> u32 {
    map.get(&element).copied().unwrap_or(element.1)
}

impl Numbering {
    /// `literals` has the unknown for each element that the query named.
    pub fn new(model: &term::Model, literals: impl Iterator<Item = (Element, SymbolId)>) -> Self {
        let mut numbering = Self::default();
        for ((sort, outer), symbol) in literals {
            let inner = if let Some(&Value::Element(_, at)) = model.constants.get(&symbol) { at } else { 0 };
            // Whichever element had this number takes the one that is given up.
            let displaced =
                (image(&numbering.inward, (sort, outer)), image(&numbering.outward, (sort, inner)));
            for (inner, outer) in [displaced, (inner, outer)] {
                numbering.outward.insert((sort, inner), outer);
                numbering.inward.insert((sort, outer), inner);
            }
        }
        numbering
    }

    /// A value of the solver's in the caller's numbers.
    pub fn outward(&self, value: &Value) -> Value {
        renumbered(value, &self.outward)
    }

    /// A value of the caller's in the solver's numbers.
    pub fn inward(&self, value: &Value) -> Value {
        renumbered(value, &self.inward)
    }
}

fn renumbered(value: &Value, map: &Map<Element, u32>) -> Value {
    if map.is_empty() {
        return value.clone();
    }
    fold(value, |value, parts| match *value {
        Value::Element(sort, number) => Value::Element(sort, image(map, (sort, number))),
        _ => value.with_parts(parts),
    })
}

/// What `combine` makes of a value and of its results for the value's parts. A shared part is visited once.
pub(super) fn fold<T: Clone>(root: &Value, mut combine: impl FnMut(&Value, Vec<T>) -> T) -> T {
    let address = |value: &Value| value.parts().as_ptr().addr();
    let (mut pending, mut done, mut known) = (vec![(root, false)], Vec::new(), Map::<usize, T>::default());
    while let Some((value, expanded)) = pending.pop() {
        if value.parts().is_empty() {
            done.push(combine(value, Vec::new()));
        } else if expanded {
            let result = combine(value, done.split_off(done.len() - value.parts().len()));
            known.insert(address(value), result.clone());
            done.push(result);
        } else if let Some(result) = known.get(&address(value)) {
            done.push(result.clone());
        } else {
            pending.push((value, true));
            pending.extend(value.parts().iter().rev().map(|part| (part, false)));
        }
    }
    done.swap_remove(0)
}
