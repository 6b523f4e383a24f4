//! Operators on values: the core theory, and the way to each of the others.

use base::{Budget, Int, Ratio, Rope, Set, Stop};
use lang::{Languages, Regex};
use term::{Op, PatternId, Terms, Value};

use crate::javascript::Patterns;
use crate::{Error, bit_vectors, containers, integers, reals, regexes, strings};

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
    pub fn as_value(&self) -> Option<&Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Value(Value::Bool(value)) = self { Some(*value) } else { None }
    }

    pub fn as_int(&self) -> Option<&Int> {
        if let Self::Value(Value::Int(value)) = self { Some(value) } else { None }
    }

    pub fn as_real(&self) -> Option<&Ratio> {
        if let Self::Value(Value::Real(value)) = self { Some(value) } else { None }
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
    if let (Value::Str(a), Value::Str(b)) = (a, b) { a.equals(b, budget) } else { Ok(a == b) }
}

/// Whether `op` is a free function at these arguments: a declared one, or one whose result is left open there.
pub fn is_free(op: Op, args: &[Operand]) -> bool {
    match (op, args) {
        (Op::Div | Op::Mod, [_, Operand::Value(Value::Int(divisor))]) => divisor.is_zero(),
        (Op::Divide, [_, Operand::Value(Value::Real(divisor))]) => divisor.is_zero(),
        (Op::Field(constructor, _), [Operand::Value(Value::Data(data))]) => data.constructor() != constructor,
        (Op::SeqNth, [Operand::Value(Value::Seq(items)), Operand::Value(Value::Int(index))]) => {
            items.get(index).is_none()
        }
        _ => matches!(op, Op::Symbol(_)) && !args.is_empty(),
    }
}

/// The meaning of every interpreted operator. It keeps the languages and patterns that it has built.
#[derive(Default)]
pub struct Semantics {
    pub languages: Languages,
    pub patterns: Patterns,
}

impl Semantics {
    /// Whether an ECMAScript pattern matches all of `subject`. It may have a backreference, and so no language.
    pub fn matches_whole(
        &mut self,
        terms: &Terms,
        pattern: PatternId,
        subject: &Rope,
        budget: &Budget,
    ) -> Result<Operand, Error> {
        Ok(Value::Bool(self.patterns.accepts(
            terms,
            (pattern, true),
            subject,
            &mut self.languages,
            budget,
        )?)
        .into())
    }

    /// A result that the standard leaves open is the default of its sort, but a remainder by zero is the dividend.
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
            Real(..) => terms.ratio(op).ok_or_else(|| Error::undefined(op))?.into(),
            RealAdd | RealMul | RealLe | Divide | ToReal | Floor => reals::apply(args, budget)?,
            Variable(_) | Forall(_) | Trigger | Recursive | Symbol(_) | Language(_) | Read | Unit(_)
            | Item(_) | Codes | Witness(..) => {
                return Err(Error::undefined(op));
            }

            Not => Value::Bool(!args.get(0, Operand::as_bool)?),
            And => Value::Bool(!args.all(Operand::as_bool)?.contains(&false)),
            Or => Value::Bool(args.all(Operand::as_bool)?.contains(&true)),
            Eq => Value::Bool(self.same(args.get(0, Some)?, args.get(1, Some)?, budget)?),
            Distinct => Value::Bool(self.distinct(args.operands, budget)?),
            Ite => return args.get(if args.get(0, Operand::as_bool)? { 1 } else { 2 }, Some).cloned(),

            Add | Neg | Mul | Div | Mod | Abs | Le | Lt => integers::apply(args, budget)?,

            Join => crate::javascript::join(args, budget)?,
            _ if args.operands.first().and_then(containers::sequence).is_some() => {
                containers::apply(args, budget)?
            }
            Concat | Len | At | Substr | Contains | PrefixOf | SuffixOf | IndexOf | LastIndexOf | Replace
            | ReplaceAll | Update | Reverse | ToLower | ToUpper | Repeat | StrLt | StrLe | ToCode
            | FromCode | ToInt | FromInt | IsDigit => strings::apply(args, budget)?,

            Recode(recoding) => crate::recode::apply(recoding, args, budget)?,

            InRe | IndexOfRe | ReplaceRe | ReplaceReAll => regexes::apply(&mut self.languages, args, budget)?,
            ReNone | ReAll | ReAllChar | ToRe | ReRange | ReConcat | ReUnion | ReInter | ReComp | ReLoop => {
                return regexes::build(&mut self.languages, args, budget).map(Operand::Language);
            }

            ReEcma(id) => {
                return self.patterns.language(terms, id, &mut self.languages, budget).map(Operand::Language);
            }
            SeqEmpty(_) | SeqUnit | SeqLen | SeqNth | Construct(..) | Is(_) | Field(..) | ConstArray(_)
            | Select | Store | Union | Inter | Minus | Recast(_) => containers::apply(args, budget)?,
            Js(..) => return self.patterns.apply(terms, args, &mut self.languages, budget),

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
        if let Some(values) = operands.iter().map(Operand::as_value).collect::<Option<Set<_>>>() {
            return Ok(values.len() == operands.len());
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
