//! Makes the declared sorts that quantifiers range over finite: they get just the elements that the model names.

use base::{Budget, Map, Set, Stop};
use term::{Model, Op, Sort, SortId, TermId, Terms, Value};

pub struct Universes(Set<SortId>);

impl Universes {
    /// A sort that indexes arrays stays infinite, as two arrays with different defaults count as different.
    pub fn of(terms: &Terms, formulas: &[TermId], budget: &Budget) -> Result<Self, Stop> {
        let all = terms.subterms(formulas.iter().copied(), budget)?;
        let reached = |roots: Set<Sort>| Set::from_iter(roots.into_iter().flat_map(Sort::reachable));
        let declared = |sorts: Set<Sort>| {
            Set::from_iter(
                sorts.into_iter().filter_map(|sort| if let Sort::Free(id) = sort { Some(id) } else { None }),
            )
        };
        let variables = all.iter().filter(|&&term| matches!(terms.op(term), Op::Variable(_)));
        let mut finite = declared(reached(variables.map(|&variable| terms.sort(variable)).collect()));
        if !finite.is_empty() {
            let sorts = reached(all.iter().map(|&term| terms.sort(term)).collect());
            let indices = sorts
                .into_iter()
                .filter_map(|sort| if let Sort::Array(id) = sort { Some(id.index()) } else { None });
            let infinite = declared(reached(indices.collect()));
            finite.retain(|sort| !infinite.contains(sort));
        }
        Ok(Self(finite))
    }

    /// Numbers the elements from 0, and returns the element that each one was.
    pub fn close(&self, model: &mut Model) -> Map<Value, Value> {
        if self.0.is_empty() {
            return Map::default();
        }
        // The default of a sort is its element 0, and whatever the model leaves out has it.
        let mut named: Map<SortId, Set<u32>> = self.0.iter().map(|&sort| (sort, Set::default())).collect();
        for value in values(model) {
            value.map_leaves(|leaf| {
                if let Value::Element(sort, number) = leaf {
                    named.get_mut(sort).map(|numbers| numbers.insert(*number));
                }
                leaf.clone()
            });
        }
        let mut renamed = Map::default();
        for (sort, numbers) in named {
            let mut numbers = Vec::from_iter(numbers);
            numbers.sort_unstable();
            model.universes.insert(sort, numbers.len().max(1) as u32);
            renamed.extend(
                (0..).zip(numbers).map(|(new, old)| (Value::Element(sort, old), Value::Element(sort, new))),
            );
        }
        values(model)
            .for_each(|value| *value = value.map_leaves(|leaf| renamed.get(leaf).unwrap_or(leaf).clone()));
        renamed.into_iter().map(|(old, new)| (new, old)).collect()
    }
}

fn values(model: &mut Model) -> impl Iterator<Item = &mut Value> {
    let rows = model.functions.values_mut().chain(model.unspecified.values_mut()).flatten();
    let witnesses = model.witnesses.iter_mut().flatten().map(|witness| &mut witness.1);
    rows.flat_map(|(args, result)| args.iter_mut().chain([result]))
        .chain(model.constants.values_mut())
        .chain(witnesses)
}
