//! Checks recorded rewrites and lemmas by enumeration, for the tests and the fuzzer.
//!
//! Every step must hold under all values of its constants, with each witness at its intended value. So a
//! wrong `unsat` is traced to the first rule that excludes a model.

use base::{Budget, Int, Rope, Set};
use eval::Operand;
use term::{Model, Op, Sort, SymbolId, TermId, Value};

use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule, Step};
use crate::valuation::{Leaf, Valuation};

/// How many uses of one rule are checked in a query.
const USES_PER_RULE: usize = 6;
/// A step with more assignments than this is checked on an even spread of them.
const MAX_ASSIGNMENTS: u128 = 1000;
/// Coprime to every domain size, so that a spread reaches every value of every constant.
const STRIDE: u128 = 2_147_483_647;
const EVALUATION_TICKS: u64 = 100_000;
const MAX_WORD_LENGTH: usize = 3;
/// How many characters and literals of a step join the domains.
const OWN_VALUES: usize = 2;

/// Describes the first recorded step that some assignment breaks.
pub fn first_fault(rw: &mut Rewriter) -> Option<String> {
    let mut uses = [0; Rule::ALL.len()];
    rw.journal.steps.take()?.into_iter().find_map(|step| {
        let (rule, claim) = match step {
            Step::Rewrite { rule, op, args, result } => {
                let original = rw.terms.app(op, &args);
                (rule, rw.terms.app(Op::Eq, &[original, result]))
            }
            Step::Lemma(Lemma { rule, mut premises, conclusion }) => {
                premises.retain(|&premise| rw.terms.sort(premise) == Sort::Bool);
                let premises = rw.terms.app(Op::And, &premises);
                (rule, rw.terms.app(Op::Ite, &[premises, conclusion, TermId::TRUE]))
            }
        };
        uses[rule as usize] += 1;
        let model = (uses[rule as usize] <= USES_PER_RULE).then(|| counterexample(rw, claim))??;
        let values: Vec<_> =
            model.constants.iter().map(|(&symbol, value)| (&rw.terms.symbol(symbol).name, value)).collect();
        Some(format!("{rule:?} claims {}, which is false for {values:?}", rw.terms.display(claim)))
    })
}

fn counterexample(rw: &mut Rewriter, claim: TermId) -> Option<Model> {
    let domains = domains(rw, claim);
    let total = domains.iter().fold(1u128, |total, (_, values)| total.saturating_mul(values.len() as u128));
    (0..total.min(MAX_ASSIGNMENTS)).find_map(|index| {
        let (mut digits, mut model) = (index * STRIDE.pow(3) % total, Model::default());
        for (symbol, values) in &domains {
            model.constants.insert(*symbol, values[(digits % values.len() as u128) as usize].clone());
            digits /= values.len() as u128;
        }
        let value = Valuation::new(&model, &Budget::of_ticks(EVALUATION_TICKS))
            .value(rw, claim, |_, _| Leaf::Compute);
        matches!(value, Ok(Operand::Value(Value::Bool(false)))).then_some(model)
    })
}

/// Small values for each constant of `claim`, over the claim's own alphabet.
fn domains(rw: &mut Rewriter, claim: TermId) -> Vec<(SymbolId, Vec<Value>)> {
    let (mut pending, mut seen, mut symbols) = (vec![claim], Set::default(), Vec::new());
    let (mut letters, mut literals, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(term) = pending.pop() {
        pending.extend(rw.terms.args(term).iter().filter(|&&arg| seen.insert(arg)));
        match rw.terms.op(term) {
            Op::Symbol(symbol) if rw.terms.args(term).is_empty() => symbols.push(symbol),
            Op::Int(id) => numbers.push(rw.terms.numeral(id).clone()),
            Op::Str(id) => literals.push(rw.terms.word(id).to_vec()),
            _ if let Some(regex) = rw.as_language(term) => {
                let word = rw.attempt(|rw, budget| rw.languages().witness(regex, budget)).flatten();
                literals.extend(word.and_then(|word| word.to_vec(MAX_ASSIGNMENTS as usize)));
            }
            _ => {}
        }
    }
    // No value holds a marker.
    literals.iter_mut().for_each(|word| word.retain(|&c| c <= base::MAX_CHAR));
    for letter in literals.iter().flatten().copied().chain(base::chars("ab")) {
        letters.extend((letters.len() < OWN_VALUES && !letters.contains(&letter)).then_some(letter));
    }
    let mut words = vec![Vec::new()];
    for index in 0.. {
        let Some(word) = words.get(index).filter(|word| word.len() < MAX_WORD_LENGTH).cloned() else { break };
        words.extend(letters.iter().map(|&letter| [&word[..], &[letter]].concat()));
    }
    words.extend(literals.into_iter().take(OWN_VALUES).chain(["z", "0", "17"].map(base::chars)));
    numbers.retain(|number| number.abs() > 4);
    let domain = |sort| match sort {
        Sort::Bool => vec![Value::Bool(false), Value::Bool(true)],
        Sort::Int => {
            (-2..=4).map(Int::small).chain(numbers.iter().take(OWN_VALUES).cloned()).map(Value::Int).collect()
        }
        Sort::String => words.iter().map(|word| Value::Str(Rope::from(&word[..]))).collect(),
        Sort::Free(sort) => (0..3).map(|element| Value::Element(sort, element)).collect(),
        Sort::BitVec(width) => {
            let size = Int::power_of_two(width as usize);
            let near = |centre: Int| (-3..3).map(move |offset| &centre + offset);
            near(Int::ZERO)
                .chain(near(&size >> 1))
                .map(|value| Value::Bv(value.rem_euclid(&size), width))
                .collect()
        }
        Sort::RegLan | Sort::Seq => Vec::new(),
    };
    let domains = symbols.into_iter().map(|symbol| (symbol, domain(rw.terms.symbol(symbol).sort)));
    domains.filter(|(_, values)| !values.is_empty()).collect()
}
