//! From the solver's values, in which a sequence is a string of codes, to the caller's.

use base::{Budget, Map};
use eval::Operand;
use infer::Reason;
use normal::Builder;
use term::{Model, Op, Sequence, Sort, SortId, Table, Value};

use super::codebook::{self, CODE, Codebooks, book};
use super::{InUse, is_container};

/// A value of the solver, with the sort that it has for the caller.
type Sorted = (Value, Sort);

/// Takes the codes that the search chose out of `model`, so that terms can be evaluated under it and decoded.
pub fn adopt_codes(build: &mut Builder, model: &Model) {
    if build.cached::<InUse>().is_none() {
        return;
    }
    build.cache::<Codebooks>().forget_models();
    for (&op, rows) in &model.unspecified {
        let Some(sort) = build.witness_number(op, &CODE).map(SortId::from_bits) else { continue };
        for (args, code) in rows {
            if let Value::Int(code) = code {
                book(build, sort).insert(args[0].clone(), code.to_u32().unwrap_or_default());
            }
        }
    }
}

pub struct Decoder<'a> {
    build: &'a mut Builder,
    budget: &'a Budget,
    /// `None` while the value is on the path.
    decoded: Map<Sorted, Option<Value>>,
}

impl<'a> Decoder<'a> {
    pub fn new(build: &'a mut Builder, budget: &'a Budget) -> Self {
        Self { build, budget, decoded: Map::default() }
    }

    /// The caller's value for one of the solver's, which has this sort for the caller.
    pub fn value(&mut self, root: Value, sort: Sort) -> Result<Value, Reason> {
        if !is_container(sort) {
            return Ok(root);
        }
        let mut pending = vec![((root.clone(), sort), false)];
        while let Some((key, is_entered)) = pending.pop() {
            if !is_entered && self.decoded.contains_key(&key) {
                continue;
            }
            let (parts, letters) = self.parts(&key)?;
            self.budget.charge(8 + 4 * parts.len())?;
            if !is_entered {
                self.decoded.insert(key.clone(), None);
                pending.push((key, true));
                pending
                    .extend(parts.into_iter().filter(|part| is_container(part.1)).map(|part| (part, false)));
                continue;
            }
            let decoded = |part: Sorted| {
                if is_container(part.1) { self.decoded[&part].clone() } else { Some(part.0) }
            };
            let parts = parts.into_iter().map(decoded).collect::<Option<Vec<Value>>>();
            let parts = parts.ok_or(Reason::Incomplete("sequences that hold one another"))?;
            let value = match &key {
                (Value::Str(codes), Sort::Seq(id)) => Sequence::coded(
                    *id,
                    parts,
                    &codes.map(|code| letters.partition_point(|&other| other < code) as u32),
                )
                .into(),
                (value, _) => value.with_parts(parts),
            };
            self.decoded.insert(key, Some(value));
        }
        Ok(self.decoded[&(root.clone(), sort)].clone().unwrap_or(root))
    }

    /// The values in a container with their sorts, and for a sequence the codes that they have, in order.
    fn parts(&mut self, (value, sort): &Sorted) -> Result<(Vec<Sorted>, Vec<u32>), Reason> {
        let own = value.parts().iter().cloned();
        Ok(match (value, *sort) {
            (Value::Str(codes), Sort::Seq(id)) => {
                let mut letters: Vec<u32> = codebook::letters(codes).into_iter().collect();
                letters.sort_unstable();
                let items =
                    letters.iter().map(|&code| Some((book(self.build, id).item(code)?, id.element())));
                (items.collect::<Option<_>>().ok_or(Reason::TooLarge)?, letters)
            }
            (Value::Data(data), _) => {
                let fields = &data.sort().constructors()[data.constructor() as usize].fields;
                (own.zip(fields.iter().map(|field| field.sort)).collect(), Vec::new())
            }
            (Value::Array(array), _) => (
                own.zip([array.sort().element(), array.sort().index()].into_iter().cycle()).collect(),
                Vec::new(),
            ),
            _ => (Vec::new(), Vec::new()),
        })
    }

    /// The rows of a function with these parameters and this result.
    pub fn table(&mut self, rows: Table, params: &[Sort], sort: Sort) -> Result<Table, Reason> {
        let row = |(args, result): (Vec<Value>, Value)| {
            let args = args
                .into_iter()
                .zip(params)
                .map(|(arg, &sort)| self.value(arg, sort))
                .collect::<Result<_, _>>()?;
            Ok((args, self.value(result, sort)?))
        };
        rows.into_iter().map(row).collect()
    }

    /// Adds to `model` those of the solver's rows for `op` in which the standard leaves the result open.
    pub fn unspecified(&mut self, op: Op, rows: Table, model: &mut Model) -> Result<(), Reason> {
        for (args, result) in rows {
            if !Builder::is_free(op, &args.iter().cloned().map(Operand::Value).collect::<Vec<_>>()) {
                continue;
            }
            let (op, params, sort) = match (op, &args[0]) {
                (Op::Item(id), _) => (Op::SeqNth, [Sort::Seq(id), Sort::Int], id.element()),
                (Op::Field(constructor, field), Value::Data(data)) => (
                    op,
                    [args[0].sort(); 2],
                    data.sort().constructors()[constructor as usize].fields[field as usize].sort,
                ),
                _ => (op, [Sort::Int; 2], Sort::Int),
            };
            for (args, result) in self.table(vec![(args, result)], &params, sort)? {
                model.add_row(op, args, result);
            }
        }
        Ok(())
    }
}
