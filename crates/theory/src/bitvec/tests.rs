//! Circuits, rewrites and the integer view, each against the evaluator on every input of small widths.

use base::{Budget, Int, Lit};
use eval::Operand;
use infer::{Clauses, Options};
use normal::{Builder, Leaf, Lemma, Memo, Rule, Source, Valuation};
use sat::{Outcome, Sat};
use search::{Answer, Engine};
use term::{Model, Op, Sort, TermId, Value};

use super::blast::Blaster;
use super::integers::{integer_atom, integer_value};
use super::{Preference, width};
use crate::{builder, theories};

const SAME_WIDTH: [Op; 16] = [
    Op::BvAnd,
    Op::BvOr,
    Op::BvXor,
    Op::BvAdd,
    Op::BvSub,
    Op::BvMul,
    Op::BvUdiv,
    Op::BvUrem,
    Op::BvSdiv,
    Op::BvSrem,
    Op::BvSmod,
    Op::BvShl,
    Op::BvLshr,
    Op::BvAshr,
    Op::BvNot,
    Op::BvNeg,
];
const PREDICATES: [Op; 3] = [Op::Eq, Op::BvUlt, Op::BvSlt];

/// A SAT core for circuits that mention no formula.
struct Gates {
    sat: Sat,
    one: Lit,
}

impl Gates {
    fn new() -> Self {
        let mut sat = Sat::default();
        let one = Lit::new(sat.new_var(), true);
        sat.add_clause(&[one]);
        Self { sat, one }
    }
}

impl Clauses for Gates {
    fn literal(&mut self, _: &mut Builder, formula: TermId) -> Lit {
        assert_eq!(formula, TermId::TRUE);
        self.one
    }

    fn fresh(&mut self, _: bool) -> Lit {
        Lit::new(self.sat.new_var(), true)
    }

    fn add_clause(&mut self, _: &mut Builder, _: Rule, clause: &[Lit]) {
        self.sat.add_clause(clause);
    }

    fn add_lemma(&mut self, _: &mut Builder, _: Lemma) -> bool {
        unreachable!("a circuit has no lemmas")
    }
}

fn unknowns(build: &mut Builder, bits: u32) -> [TermId; 2] {
    ["x", "y"].map(|name| build.terms.constant(name, Sort::BitVec(bits)))
}

/// The application as it stands, without the second argument if `op` takes one.
fn raw(build: &mut Builder, op: Op, args: [TermId; 2]) -> TermId {
    let is_unary =
        matches!(op, Op::BvNot | Op::BvNeg | Op::BvExtract(..) | Op::BvZeroExtend(_) | Op::BvSignExtend(_));
    build.terms.app(op, &args[..if is_unary { 1 } else { 2 }])
}

/// Every operator on two unknowns, on one twice, and on an unknown and each constant.
fn applications(build: &mut Builder, [x, y]: [TermId; 2]) -> Vec<TermId> {
    let bits = width(&build.terms, x);
    let mut pairs = vec![[x, y], [x, x]];
    for value in 0..1 << bits {
        let constant = build.terms.bit_vector(&Int::small(value), bits);
        pairs.extend([[x, constant], [constant, y]]);
    }
    let extracts = (0..bits).flat_map(|high| (0..=high).map(move |low| Op::BvExtract(high, low)));
    let resizing = [Op::BvConcat, Op::BvZeroExtend(2), Op::BvSignExtend(2)];
    let ops = SAME_WIDTH.into_iter().chain(PREDICATES).chain(resizing).chain(extracts);
    let mut terms: Vec<TermId> = ops
        .flat_map(|op| pairs.iter().map(move |&args| (op, args)))
        .map(|(op, args)| raw(build, op, args))
        .collect();
    terms.sort_unstable();
    terms.dedup();
    terms
}

fn assignments(bits: u32) -> impl Iterator<Item = [i64; 2]> {
    (0..1 << bits).flat_map(move |x| (0..1 << bits).map(move |y| [x, y]))
}

/// The values of `terms` as numbers.
fn evaluate(build: &mut Builder, terms: &[TermId], unknowns: [TermId; 2], values: [i64; 2]) -> Vec<Int> {
    let (model, budget) = (Model::default(), Budget::unlimited());
    let mut valuation = Valuation::new(&model, &budget);
    let leaf = |build: &mut Builder, term| match unknowns.iter().position(|&unknown| unknown == term) {
        Some(at) => Leaf::Value(Value::Bv(values[at].into(), width(&build.terms, term))),
        None => Leaf::Compute,
    };
    let number = |&term: &TermId| match valuation.value(build, term, leaf) {
        Ok(Operand::Value(Value::Bv(number, _) | Value::Int(number))) => number,
        Ok(Operand::Value(Value::Bool(holds))) => u32::from(holds).into(),
        _ => panic!("{} has no number as its value", build.terms.display(term)),
    };
    terms.iter().map(number).collect()
}

fn random_term(build: &mut Builder, rng: &mut fastrand::Rng, leaves: [TermId; 2], depth: u32) -> TermId {
    let bits = width(&build.terms, leaves[0]);
    if depth == 0 || rng.u8(..8) == 0 {
        let constant = build.terms.bit_vector(&rng.i64(0..1 << bits).into(), bits);
        return [leaves[0], leaves[1], constant][rng.usize(..3)];
    }
    let args = [depth - 1, rng.u32(..depth)].map(|depth| random_term(build, rng, leaves, depth));
    match rng.u8(..8) {
        0 => {
            let condition = raw(build, PREDICATES[rng.usize(..3)], args);
            build.terms.app(Op::Ite, &[condition, args[1], leaves[rng.usize(..2)]])
        }
        1 | 2 => {
            let wide = raw(
                build,
                [Op::BvConcat, Op::BvZeroExtend(bits), Op::BvSignExtend(bits)][rng.usize(..3)],
                args,
            );
            let low = rng.u32(..=bits);
            build.terms.app(Op::BvExtract(low + bits - 1, low), &[wide])
        }
        3 | 4 => raw(build, [Op::BvAdd, Op::BvSub, Op::BvMul][rng.usize(..3)], args),
        _ => raw(build, SAME_WIDTH[rng.usize(..SAME_WIDTH.len())], args),
    }
}

fn random_atom(build: &mut Builder, rng: &mut fastrand::Rng, leaves: [TermId; 2]) -> TermId {
    let sides = [3, 2].map(|depth| random_term(build, rng, leaves, depth));
    raw(build, PREDICATES[rng.usize(..3)], sides)
}

#[test]
fn circuits_compute_their_operators() {
    for bits in 1..=5 {
        let (mut build, mut gates, mut blaster) = (builder(), Gates::new(), Blaster::default());
        let (inputs, budget) = (unknowns(&mut build, bits), Budget::unlimited());
        let terms = applications(&mut build, inputs);
        terms.iter().for_each(|&term| _ = blaster.blast(&mut gates, &mut build, term, &budget).unwrap());
        for values in assignments(bits) {
            let mut assumed: Vec<Lit> = Vec::new();
            for (input, value) in inputs.into_iter().zip(values) {
                let lits = blaster.bits(input).unwrap().iter().enumerate();
                assumed.extend(lits.map(|(at, &lit)| if value >> at & 1 == 1 { lit } else { !lit }));
            }
            assert_eq!(gates.sat.solve(&mut (), &assumed, &budget), Ok(Outcome::Justified));
            for (&term, right) in terms.iter().zip(evaluate(&mut build, &terms, inputs, values)) {
                assert_eq!(
                    blaster.value(term, |bit| gates.sat.value(bit)),
                    Some(right),
                    "{} at {values:?}",
                    build.terms.display(term)
                );
            }
        }
    }
}

#[test]
fn rewrites_and_integer_views_keep_values() {
    let mut rng = fastrand::Rng::with_seed(1);
    let natural = (1..=4).map(|bits| (bits, Preference::Natural));
    for (bits, preference) in natural.chain([(3, Preference::Integers)]) {
        let (mut input, mut build) = (builder(), builder());
        preference.apply_to(&mut build);
        let inputs = unknowns(&mut input, bits);
        let mut originals = applications(&mut input, inputs);
        originals.extend((0..500).map(|_| random_atom(&mut input, &mut rng, inputs)));
        for _ in 0..500 {
            let term = random_term(&mut input, &mut rng, inputs, 3);
            originals.extend([term, input.terms.app(Op::SbvToInt, &[term])]);
        }
        let (mut symbols, mut memo, budget) = (Default::default(), Memo::default(), Budget::unlimited());
        let source = &mut Source::Input(&input.terms, &mut symbols);
        let mut import = |term| build.rewrite(term, source, &mut memo, &budget).unwrap();
        let own_inputs = inputs.map(&mut import);
        let rewritten: Vec<TermId> = originals.iter().copied().map(import).collect();
        let translate = |&term: &TermId| match build.terms.sort(term) {
            Sort::BitVec(_) => integer_value(&mut build, Op::UbvToInt, term),
            _ if super::is_atom(&build.terms, term) => integer_atom(&mut build, term),
            _ => term,
        };
        let translated: Vec<TermId> = rewritten.iter().map(translate).collect();
        for values in assignments(bits) {
            let right = evaluate(&mut input, &originals, inputs, values);
            for terms in [&rewritten, &translated] {
                for (at, value) in evaluate(&mut build, terms, own_inputs, values).iter().enumerate() {
                    let (original, result) =
                        (input.terms.display(originals[at]), build.terms.display(terms[at]));
                    assert_eq!(*value, right[at], "{original} became {result}, at {values:?}");
                }
            }
        }
    }
}

#[test]
fn every_preference_gives_the_verdict_of_enumeration() {
    let (mut rng, options, budget) = (fastrand::Rng::with_seed(2), Options::default(), Budget::unlimited());
    let mut refuted = 0;
    for _ in 0..500 {
        let mut input = builder();
        let inputs = unknowns(&mut input, 3);
        let mut formulas =
            vec![random_atom(&mut input, &mut rng, inputs), random_atom(&mut input, &mut rng, inputs)];
        if rng.bool() {
            let [a, b] = [Op::UbvToInt, Op::SbvToInt].map(|op| {
                let term = random_term(&mut input, &mut rng, inputs, 2);
                input.terms.app(op, &[term])
            });
            let sum = input.terms.app(Op::Add, &[a, b]);
            let wrapped = input.terms.app(Op::IntToBv(3), &[sum]);
            formulas.extend([
                input.terms.app(Op::Le, &[a, b]),
                random_atom(&mut input, &mut rng, [inputs[0], wrapped]),
            ]);
        }
        let all = input.terms.app(Op::And, &formulas);
        let has_model = assignments(3).any(|values| evaluate(&mut input, &[all], inputs, values)[0] == 1);
        refuted += usize::from(!has_model);
        for preference in [Preference::Natural, Preference::Integers, Preference::Bits] {
            let (mut build, mut engine) = (builder(), Engine::new(theories()));
            preference.apply_to(&mut build);
            let (mut symbols, mut memo) = (Default::default(), Memo::default());
            let source = &mut Source::Input(&input.terms, &mut symbols);
            let [x, y, formula] = [inputs[0], inputs[1], all]
                .map(|term| build.rewrite(term, source, &mut memo, &budget).unwrap());
            engine.assert(&mut build, None, formula);
            let is_right = match engine.solve(&mut build, &[], &[x, y], &options, &budget).unwrap() {
                Answer::Sat(model) => {
                    let value =
                        |unknown| match Valuation::new(&model, &budget)
                            .value(&mut build, unknown, |_, _| Leaf::Compute)
                        {
                            Ok(Operand::Value(Value::Bv(number, _))) => number.to_i64().unwrap(),
                            _ => panic!("an unknown has no value"),
                        };
                    evaluate(&mut input, &[all], inputs, [x, y].map(value))[0] == 1
                }
                Answer::Unsat(_) => !has_model,
            };
            assert!(is_right, "{}", input.terms.display(all));
        }
    }
    assert!((100..400).contains(&refuted), "{refuted} of the queries have no model");
}
