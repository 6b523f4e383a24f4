//! How far formulas are from true under a model.

use base::{Budget, Int, Map};
use eval::{Error, Operand};
use normal::{Builder, Leaf, Valuation};
use term::{Model, Op, Sort, TermId, Value};

/// What a false atom counts. One between numbers counts up to twice as much, by the size of its gap.
const FALSE_ATOM: u64 = 1 << 20;
/// A gap of this size counts half of what the greatest does.
const WIDE_GAP: u64 = 64;
/// Connectives are followed this deep.
const DEEPEST: u32 = 8;

/// Zero just if all `formulas` hold.
pub fn distance(
    build: &mut Builder,
    formulas: &[TermId],
    model: &Model,
    budget: &Budget,
) -> Result<u64, Error> {
    let mut measure = Measure { build, valuation: Valuation::new(model, budget), known: Map::default() };
    formulas
        .iter()
        .try_fold(0u64, |sum, &formula| Ok(sum.saturating_add(measure.of(formula, true, DEEPEST)?)))
}

struct Measure<'a> {
    build: &'a mut Builder,
    valuation: Valuation<'a>,
    known: Map<(TermId, bool), u64>,
}

impl Measure<'_> {
    fn value(&mut self, term: TermId) -> Result<Operand, Error> {
        self.valuation.value(self.build, term, |_, _| Leaf::Compute)
    }

    /// The distance of `formula` from the `wanted` truth: the sum over a conjunction, the least over a disjunction.
    fn of(&mut self, formula: TermId, wanted: bool, depth: u32) -> Result<u64, Error> {
        if self.value(formula)?.as_bool() == Some(wanted) {
            return Ok(0);
        } else if let Some(&known) = self.known.get(&(formula, wanted)) {
            return Ok(known);
        }
        let distance = match (self.build.terms.op(formula), &self.build.args(formula)[..]) {
            (Op::Not, &[inner]) if depth > 0 => self.of(inner, !wanted, depth - 1)?,
            (op @ (Op::And | Op::Or), args) if depth > 0 => {
                let parts =
                    args.iter().map(|&arg| self.of(arg, wanted, depth - 1)).collect::<Result<Vec<_>, _>>()?;
                let join = if (op == Op::And) == wanted { u64::saturating_add } else { u64::min };
                parts.into_iter().reduce(join).unwrap_or(FALSE_ATOM)
            }
            (Op::Le | Op::Eq, &[a, b]) if matches!(self.build.terms.sort(a), Sort::Int | Sort::String) => {
                let gap = (self.size(a)? - self.size(b)?).abs().to_u32().map_or(u32::MAX.into(), u64::from);
                FALSE_ATOM + FALSE_ATOM * gap / (gap + WIDE_GAP)
            }
            _ => FALSE_ATOM,
        };
        self.known.insert((formula, wanted), distance);
        Ok(distance)
    }

    fn size(&mut self, term: TermId) -> Result<Int, Error> {
        Ok(match self.value(term)? {
            Operand::Value(Value::Int(n)) => n,
            Operand::Value(Value::Str(s)) => s.len(),
            _ => Int::ZERO,
        })
    }
}
