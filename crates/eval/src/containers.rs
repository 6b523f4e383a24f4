//! Datatypes, arrays, sets and sequences.

use base::{Budget, Rope};
use term::{Array, Data, Op, Sequence, Sort, Value};

use crate::semantics::Args;
use crate::{Error, Operand, strings};

fn data(operand: &Operand) -> Option<&Data> {
    if let Operand::Value(Value::Data(data)) = operand { Some(data) } else { None }
}

fn array(operand: &Operand) -> Option<&Array> {
    if let Operand::Value(Value::Array(array)) = operand { Some(array) } else { None }
}

pub(crate) fn sequence(operand: &Operand) -> Option<&Sequence> {
    if let Operand::Value(Value::Seq(sequence)) = operand { Some(sequence) } else { None }
}

/// A result that the standard leaves open is the default of its sort. `Store` takes any number of stores.
pub(crate) fn apply(args: Args, budget: &Budget) -> Result<Value, Error> {
    let value = |index| args.get(index, Operand::as_value);
    let default = |sort| Value::default_of(sort).ok_or_else(|| Error::undefined(args.op));
    Ok(match args.op {
        Op::Construct(id, constructor) => {
            Data::new(id, constructor, args.all(|field| field.as_value().cloned())?).into()
        }
        Op::Is(constructor) => Value::Bool(args.get(0, data)?.constructor() == constructor),
        Op::Field(constructor, field) => match args.get(0, data)? {
            data if data.constructor() == constructor => data.fields()[field as usize].clone(),
            data => default(data.sort().constructors()[constructor as usize].fields[field as usize].sort)?,
        },
        Op::ConstArray(id) => Array::constant(id, value(0)?.clone()).into(),
        Op::Select => args.get(0, array)?.get(value(1)?).clone(),
        Op::Store => {
            let (array, values) = (args.get(0, array)?, args.all(Operand::as_value)?);
            budget.charge(4 * (array.entries().len() + values.len()))?;
            array.with(values[1..].chunks_exact(2).map(|store| (store[0].clone(), store[1].clone()))).into()
        }
        Op::Union | Op::Inter | Op::Minus | Op::Recast(_) => {
            pointwise(args.op, &args.all(array)?, budget)?.into()
        }
        Op::SeqEmpty(id) => Sequence::new(id, Vec::new()).into(),
        Op::SeqUnit => {
            let id = Sort::seq(value(0)?.sort()).id().ok_or_else(|| Error::undefined(args.op))?;
            Sequence::new(id, vec![value(0)?.clone()]).into()
        }
        Op::SeqLen => Value::Int(args.get(0, sequence)?.len()),
        Op::SeqNth => {
            let items = args.get(0, sequence)?;
            items.get(args.int(1)?).cloned().map_or_else(|| default(items.sort().element()), Ok)?
        }
        _ => as_strings(args, budget)?,
    })
}

fn pointwise(op: Op, sets: &[&Array], budget: &Budget) -> Result<Array, Error> {
    let (first, last) = (sets[0], sets[sets.len() - 1]);
    budget.charge(8 * (first.entries().len() + last.entries().len()))?;
    let combine = |a: &Value, b: &Value| {
        let [a, b] = [a, b].map(|member| matches!(member, Value::Bool(true)));
        Value::Bool(match op {
            Op::Union => a || b,
            Op::Minus => a && !b,
            _ => a && b,
        })
    };
    let indices = sets.iter().flat_map(|set| set.entries()).map(|entry| &entry[0]);
    let entries = indices.map(|index| (index.clone(), combine(first.get(index), last.get(index))));
    let sort = if let Op::Recast(sort) = op { sort } else { first.sort() };
    Ok(Array::new(sort, combine(first.default(), last.default()), entries))
}

/// A string operator on sequences: with one code for each different item, they are strings.
fn as_strings(args: Args, budget: &Budget) -> Result<Value, Error> {
    let (sort, sequences) = (args.get(0, sequence)?.sort(), args.operands.iter().filter_map(sequence));
    let mut palette: Vec<Value> = sequences.clone().flat_map(Sequence::palette).cloned().collect();
    budget.charge(8 * palette.len() + sequences.map(|items| items.codes().size()).sum::<usize>())?;
    palette.sort_unstable();
    palette.dedup();
    let coded = |items: &Sequence| -> Rope {
        let codes: Vec<u32> =
            items.palette().iter().map(|item| palette.partition_point(|other| other < item) as u32).collect();
        items.codes().map(|code| codes[code as usize])
    };
    let operand = |operand: &Operand| {
        sequence(operand).map_or_else(|| operand.clone(), |items| Value::Str(coded(items)).into())
    };
    let operands: Vec<Operand> = args.operands.iter().map(operand).collect();
    Ok(match strings::apply(Args { op: args.op, operands: &operands }, budget)? {
        Value::Str(codes) => Sequence::coded(sort, palette, &codes).into(),
        other => other,
    })
}
