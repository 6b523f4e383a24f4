//! The rules that make the terms of one formula: a random selection of the productions, at its sorts.

use term::{Op, Sort, SortId};

use crate::productions::{Domain, GENERIC_PRODUCTIONS, Maker, PRODUCTIONS};
use crate::profile::{Group, Profile};
use crate::sorts::as_array;
use crate::values::Values;

/// A rule of this weight is what its group is about, and is never left out.
const ESSENTIAL: u32 = 5;
const FAVOURED: u32 = 30;

/// An argument or the result of a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    /// As in a signature.
    Letter(char),
    /// A container, or a part of one.
    Of(Sort),
}

#[derive(Clone)]
pub struct Rule {
    pub weight: u32,
    pub maker: Maker,
    pub params: Vec<Slot>,
    pub result: Slot,
}

impl Rule {
    fn new(weight: u32, maker: Maker, signature: &str, slot: impl Fn(char) -> Slot) -> Self {
        let mut params: Vec<Slot> = signature.chars().filter(|&letter| letter != ':').map(slot).collect();
        let result = params.pop().expect("a signature has a result");
        Self { weight, maker, params, result }
    }

    fn plain(weight: u32, op: Op, params: impl IntoIterator<Item = Sort>, result: Sort) -> Self {
        let params = params.into_iter().map(Slot::Of).collect();
        Self { weight, maker: Maker::Plain(op), params, result: Slot::Of(result) }
    }

    /// Whether a parameter is one of these letters.
    pub fn takes(&self, letters: &str) -> bool {
        letters.chars().any(|letter| self.params.contains(&Slot::Letter(letter)))
    }
}

pub fn rules(profile: &Profile, sorts: &[Sort], values: &mut Values) -> Vec<Rule> {
    let of_group = |&group| PRODUCTIONS.iter().filter(move |production| production.0 == group);
    let productions = profile.groups.iter().chain(&[Group::Core]).flat_map(of_group);
    let mut rules: Vec<Rule> = productions
        .filter(|production| profile.subjects.contains('V') || !production.3.contains('V'))
        .map(|&(_, weight, maker, signature)| Rule::new(weight, maker, signature, Slot::Letter))
        .collect();
    for &sort in sorts {
        rules.extend(generic_rules(sort));
        if let Sort::Datatype(id) = sort {
            rules.extend(datatype_rules(id));
        }
        if let Some(array) = as_array(sort).filter(|array| sorts.contains(array)) {
            let recast = |from, to: Sort| Some(Rule::plain(ESSENTIAL, Op::Recast(to.id()?), [from], to));
            rules.extend([recast(sort, array), recast(array, sort)].into_iter().flatten());
        }
    }
    // Leaving out some rules makes the others meet each other more often.
    let odds_of_leaving_out = values.pick(&[2, 3, 100]);
    rules.retain(|rule| rule.weight >= ESSENTIAL || !values.one_in(odds_of_leaving_out));
    // So does favouring a few, which makes a rare pair of operators common in some formulas.
    let share = values.pick(&[6, 12, 1000]);
    rules.iter_mut().filter(|_| values.one_in(share)).for_each(|rule| rule.weight = FAVOURED);
    rules
}

fn generic_rules(sort: Sort) -> impl Iterator<Item = Rule> {
    let applies = move |domain| match (domain, sort) {
        (Domain::Any, _) => !matches!(sort, Sort::Bool | Sort::Int | Sort::String),
        (Domain::Arrays, Sort::Array(id)) => !id.is_set(),
        (Domain::Sets, Sort::Array(id)) => id.element() == Sort::Bool,
        (Domain::BitVectors, Sort::BitVec(_)) | (Domain::Sequences, Sort::Seq(_)) => true,
        _ => false,
    };
    let slot = move |letter| match (letter, sort.id()) {
        ('C', _) => Slot::Of(sort),
        ('X', Some(id)) => Slot::Of(id.index()),
        ('E', Some(id)) => Slot::Of(id.element()),
        _ => Slot::Letter(letter),
    };
    let productions = GENERIC_PRODUCTIONS.iter().filter(move |production| applies(production.0));
    productions.map(move |&(_, weight, maker, signature)| Rule::new(weight, maker, signature, slot))
}

/// A selector takes any term of its datatype, so it often meets the wrong constructor.
fn datatype_rules(id: SortId) -> Vec<Rule> {
    let (sort, mut rules) = (id.sort(), Vec::new());
    for (tag, constructor) in (0..).zip(id.constructors()) {
        let fields = constructor.fields.iter().map(|field| field.sort);
        let weight = if constructor.fields.is_empty() { 1 } else { 10 };
        rules.push(Rule::plain(weight, Op::Construct(id, tag), fields.clone(), sort));
        rules.push(Rule::plain(7, Op::Is(tag), [sort], Sort::Bool));
        for (index, field) in (0..).zip(fields) {
            // One whose result is plain has many more rules to compete with.
            let weight = if field.id().is_some() { 8 } else { 24 };
            rules.push(Rule::plain(weight, Op::Field(tag, index), [sort], field));
        }
    }
    rules
}
