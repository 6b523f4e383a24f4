//! Operators on values: the core theory, and the way to each of the others.

use base::{Budget, Int, Rope, Set, Stop};
use lang::{Languages, Regex};
use term::{Op, Terms, Value};

use crate::javascript::Patterns;
use crate::{Error, bit_vectors, integers, regexes, strings};

/// What a term of any sort stands for.
#[derive(Clone, Debug)]
pub enum Operand {
    Value(Value),
    Language(Regex),
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl Operand {
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Value(Value::Bool(value)) = self { Some(*value) } else { None }
    }

    pub fn as_int(&self) -> Option<&Int> {
        if let Self::Value(Value::Int(value)) = self { Some(value) } else { None }
    }

    pub fn as_str(&self) -> Option<&Rope> {
        if let Self::Value(Value::Str(value)) = self { Some(value) } else { None }
    }

    pub fn as_language(&self) -> Option<Regex> {
        if let Self::Language(language) = self { Some(*language) } else { None }
    }
}

/// The arguments of one application. One that is missing or of another sort is an error.
#[derive(Clone, Copy)]
pub(crate) struct Args<'a> {
    pub op: Op,
    pub operands: &'a [Operand],
}

impl<'a> Args<'a> {
    pub fn get<T>(self, index: usize, view: impl Fn(&'a Operand) -> Option<T>) -> Result<T, Error> {
        self.operands.get(index).and_then(view).ok_or_else(|| Error::undefined(self.op))
    }

    pub fn all<T>(self, view: impl Fn(&'a Operand) -> Option<T>) -> Result<Vec<T>, Error> {
        self.operands.iter().map(view).collect::<Option<_>>().ok_or_else(|| Error::undefined(self.op))
    }

    pub fn int(self, index: usize) -> Result<&'a Int, Error> {
        self.get(index, Operand::as_int)
    }

    pub fn str(self, index: usize) -> Result<&'a Rope, Error> {
        self.get(index, Operand::as_str)
    }

    pub fn language(self, index: usize) -> Result<Regex, Error> {
        self.get(index, Operand::as_language)
    }
}

/// Whether two values are the same. Values of different sorts never are.
pub fn equal(a: &Value, b: &Value, budget: &Budget) -> Result<bool, Stop> {
    budget.charge(1)?;
    Ok(match (a, b) {
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Str(a), Value::Str(b)) => a.equals(b, budget)?,
        (Value::Bv(a, m), Value::Bv(b, n)) => a == b && m == n,
        (Value::Element(s, a), Value::Element(t, b)) => a == b && s == t,
        (Value::Seq(a), Value::Seq(b)) => a
            .iter()
            .zip(&**b)
            .try_fold(a.len() == b.len(), |same, (a, b)| Ok(same && a.equals(b, budget)?))?,
        _ => false,
    })
}

/// A key that is the same exactly for equal values of one sort, where that is cheap.
fn identity(operand: &Operand) -> Option<(Int, &[u32])> {
    match operand {
        Operand::Value(Value::Int(number) | Value::Bv(number, _)) => Some((number.clone(), &[])),
        Operand::Value(Value::Element(_, number)) => Some(((*number).into(), &[])),
        Operand::Value(Value::Str(rope)) => Some((Int::ZERO, rope.as_flat()?)),
        _ => None,
    }
}

/// The meaning of every interpreted operator. It keeps the languages and patterns that it has built.
#[derive(Default)]
pub struct Semantics {
    pub languages: Languages,
    pub patterns: Patterns,
}

impl Semantics {
    /// Division by zero gives 0, and the remainder by zero gives the dividend.
    pub fn apply(
        &mut self,
        terms: &Terms,
        op: Op,
        args: &[Operand],
        budget: &Budget,
    ) -> Result<Operand, Error> {
        use Op::*;
        budget.charge(1 + args.len())?;
        let args = Args { op, operands: args };
        Ok(Operand::Value(match op {
            Bool(value) => Value::Bool(value),
            Int(id) => Value::Int(terms.numeral(id).clone()),
            Str(id) => Value::Str(terms.word(id).clone().into()),
            Bv(id, width) => Value::Bv(terms.numeral(id).clone(), width),
            Symbol(_) | Language(_) | Read | Witness(..) => return Err(Error::undefined(op)),

            Not => Value::Bool(!args.get(0, Operand::as_bool)?),
            And => Value::Bool(!args.all(Operand::as_bool)?.contains(&false)),
            Or => Value::Bool(args.all(Operand::as_bool)?.contains(&true)),
            Eq => Value::Bool(self.same(args.get(0, Some)?, args.get(1, Some)?, budget)?),
            Distinct => Value::Bool(self.distinct(args.operands, budget)?),
            Ite => return args.get(if args.get(0, Operand::as_bool)? { 1 } else { 2 }, Some).cloned(),

            Add | Neg | Mul | Div | Mod | Abs | Le | Lt => integers::apply(args, budget)?,

            Concat | Len | At | Substr | Contains | PrefixOf | SuffixOf | IndexOf | LastIndexOf | Replace
            | ReplaceAll | Update | Reverse | ToLower | ToUpper | Repeat | StrLt | StrLe | ToCode
            | FromCode | ToInt | FromInt | IsDigit => strings::apply(args, budget)?,

            InRe | IndexOfRe | ReplaceRe | ReplaceReAll => regexes::apply(&mut self.languages, args, budget)?,
            ReNone | ReAll | ReAllChar | ToRe | ReRange | ReConcat | ReUnion | ReInter | ReComp | ReLoop => {
                return regexes::build(&mut self.languages, args).map(Operand::Language);
            }

            ReEcma(id) => {
                return self.patterns.language(terms, id, &mut self.languages, budget).map(Operand::Language);
            }
            Js(..) | SeqLen | SeqNth => return self.patterns.apply(terms, args, &mut self.languages, budget),

            BvNot | BvAnd | BvOr | BvXor | BvNeg | BvAdd | BvSub | BvMul | BvUdiv | BvUrem | BvSdiv
            | BvSrem | BvSmod | BvShl | BvLshr | BvAshr | BvConcat | BvExtract(..) | BvZeroExtend(_)
            | BvSignExtend(_) | BvUlt | BvSlt | IntToBv(_) | UbvToInt | SbvToInt => {
                bit_vectors::apply(args, budget)?
            }
        }))
    }

    fn same(&mut self, a: &Operand, b: &Operand, budget: &Budget) -> Result<bool, Error> {
        Ok(match (a, b) {
            (Operand::Value(a), Operand::Value(b)) => equal(a, b, budget)?,
            (Operand::Language(a), Operand::Language(b)) => self.languages.equivalent(*a, *b, budget)?,
            _ => return Err(Error::undefined(Op::Eq)),
        })
    }

    fn distinct(&mut self, operands: &[Operand], budget: &Budget) -> Result<bool, Error> {
        if let Some(identities) = operands.iter().map(identity).collect::<Option<Set<_>>>() {
            return Ok(identities.len() == operands.len());
        }
        for (index, a) in operands.iter().enumerate() {
            for b in &operands[..index] {
                if self.same(a, b, budget)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
