//! The small values that the audit gives to the constants and the free functions of a claim.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use base::{Int, Ratio, Rope, Set};
use eval::Operand;
use normal::{Builder, listed};
use term::{Array, Model, Op, PostOrder, Sort, SortId, SymbolId, TermId, Value};

/// Coprime to every domain size, so that a spread reaches every value of every constant.
const STRIDE: u128 = 2_147_483_647;
const MAX_WORD_LENGTH: usize = 3;
const MAX_LITERAL_LENGTH: usize = 1000;
/// How many characters and literals of a claim join the domains.
const OWN_VALUES: usize = 2;
/// How many different functions each assignment of the constants is tried with.
const INTERPRETATIONS: u128 = 16;

pub struct Domains {
    words: Vec<Vec<u32>>,
    numbers: Vec<Int>,
    constants: Vec<(SymbolId, Vec<Value>)>,
    has_functions: bool,
}

impl Domains {
    /// Small values for each constant of `claim`, over the claim's own alphabet.
    pub fn of(build: &mut Builder, claim: TermId) -> Self {
        let (mut walk, mut seen, mut symbols) = (PostOrder::new(claim), Set::default(), Vec::new());
        let (mut letters, mut literals, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        let mut has_functions = false;
        while let Some(term) = walk.next(&build.terms, |term| seen.contains(&term)) {
            seen.insert(term);
            match build.terms.op(term) {
                Op::Symbol(symbol) if build.terms.args(term).is_empty() => symbols.push(symbol),
                Op::Symbol(_) | Op::Divide | Op::Div | Op::Mod | Op::Field(..) | Op::Item(_) => {
                    has_functions = true
                }
                Op::Int(id) => numbers.push(build.terms.numeral(id).clone()),
                Op::Str(id) => literals.push(build.terms.word(id).to_vec()),
                _ if let Some(regex) = build.as_language(term) => {
                    let word =
                        build.attempt(|build, budget| build.languages().witness(regex, budget)).flatten();
                    literals.extend(word.and_then(|word| word.to_vec(MAX_LITERAL_LENGTH)));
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
            let Some(word) = words.get(index).filter(|word| word.len() < MAX_WORD_LENGTH).cloned() else {
                break;
            };
            words.extend(letters.iter().map(|&letter| [&word[..], &[letter]].concat()));
        }
        words.extend(literals.into_iter().take(OWN_VALUES).chain(["z", "0", "17"].map(base::chars)));
        // JavaScript's operators read an astral character as a pair, and may cut it in two.
        let (astral, lead, trail, own) = (0x1F600, 0xD83D, 0xDE00, letters[0]);
        words.extend([
            vec![astral],
            vec![astral, own],
            vec![own, astral, own],
            vec![astral, lead, trail],
            vec![trail, lead],
        ]);
        numbers.retain(|number| number.abs() > 4);

        let mut domains = Self { words, numbers, constants: Vec::new(), has_functions };
        let constants =
            symbols.into_iter().map(|symbol| (symbol, domains.values(build.terms.symbol(symbol).sort)));
        domains.constants = constants.filter(|(_, values)| !values.is_empty()).collect();
        domains
    }

    fn values(&self, sort: Sort) -> Vec<Value> {
        let Self { words, numbers, .. } = self;
        match sort {
            Sort::Bool => vec![Value::Bool(false), Value::Bool(true)],
            Sort::Int => (-2..=4)
                .map(Int::small)
                .chain(numbers.iter().take(OWN_VALUES).cloned())
                .map(Value::Int)
                .collect(),
            Sort::Real => {
                [-6, -3, -2, 0, 1, 2, 3, 5, 6].map(|thirds| Ratio::new(thirds.into(), 3.into()).into()).into()
            }
            Sort::String => words.iter().map(|word| Value::Str(Rope::from(&word[..]))).collect(),

            Sort::BitVec(width) => {
                let size = Int::power_of_two(width as usize);
                let near = |centre: Int| (-3..3).map(move |offset| &centre + offset);
                near(Int::ZERO)
                    .chain(near(&size >> 1))
                    .map(|value| Value::Bv(value.rem_euclid(&size), width))
                    .collect()
            }
            Sort::Free(_) => (0..3).filter_map(|index| Value::listed(sort, index)).collect(),
            Sort::Seq(id) => {
                let size = id.element().size().unwrap_or(u64::MAX);
                let is_code = |code: &u32| u64::from(*code) < size;
                let few = [&[0][..], &[1], &[0, 1], &[1, 0], &[0, 0], &[1, 0, 1]];
                let words =
                    words.iter().map(Vec::as_slice).chain(few).filter(|word| word.iter().all(is_code));
                words.map(|word| Value::Str(word.into())).collect()
            }
            Sort::Array(id) => {
                let indices = self.values(id.index());
                let entry = |index: u64, element| {
                    indices.get(index as usize).cloned().zip(listed(id.element(), element))
                };
                let array = |bits: u64| {
                    Some(Array::new(
                        id,
                        listed(id.element(), bits & 1)?,
                        (0..3).filter_map(|index| entry(index, bits >> (index + 1) & 1)),
                    ))
                };
                (0..16).filter_map(array).map(Value::from).collect()
            }
            _ => (0..8).filter_map(|index| listed(sort, index)).collect(),
        }
    }

    /// The number of assignments.
    pub fn size(&self) -> u128 {
        let functions = if self.has_functions { INTERPRETATIONS } else { 1 };
        self.constants.iter().fold(functions, |total, (_, values)| total.saturating_mul(values.len() as u128))
    }

    /// The constants of the assignment with this index, and its functions. A function's result is picked by a
    /// hash of its arguments, so it differs from one argument and one assignment to the next.
    pub fn assignment(&self, index: u128) -> (Model, impl Fn(Op, &[Operand], Sort) -> Option<Value>) {
        let (mut digits, mut model) = (index * STRIDE.pow(3) % self.size(), Model::default());
        for (symbol, values) in &self.constants {
            model.constants.insert(*symbol, values[(digits % values.len() as u128) as usize].clone());
            digits /= values.len() as u128;
        }
        let interpret = move |op, args: &[Operand], sort| {
            // Any sequence of strings may be a JavaScript result, which has "" out of range.
            if op == Op::Item(SortId::STRINGS) {
                return None;
            }
            let keys: Vec<_> = args.iter().map(Operand::as_value).collect();
            let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one((index, op, keys));
            let values = self.values(sort);
            values.get(hash as usize % values.len().max(1)).cloned()
        };
        (model, interpret)
    }
}
