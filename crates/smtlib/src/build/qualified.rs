//! The operators whose sort is stated, as in `(as set.empty (Set Int))`, since their arguments do not tell it.

use term::{Op, Sort, TermId, Terms};

use super::{Built, Misuse, arrays, coerce, sorts};
use crate::pace::Pace;

/// An operator at a stated sort.
#[derive(Clone, Copy)]
pub(crate) struct Qualified {
    op: Op,
    param: Option<Sort>,
}

/// Applies `const`, `set.empty`, `seq.empty` or `seq.unit` so that the result has `sort`.
pub fn apply_as(terms: &mut Terms, name: &str, sort: Sort, args: &[TermId]) -> Built {
    sorts::made(sort)?;
    let qualified = Qualified::named(name.as_bytes(), sort);
    let qualified = qualified.ok_or_else(|| Misuse::new(format!("cannot have the sort {sort}")))?;
    qualified.apply(terms, args, &Pace::unlimited())
}

impl Qualified {
    pub fn named(name: &[u8], sort: Sort) -> Option<Self> {
        let (op, param) = match (name, sort) {
            (b"const", Sort::Array(id)) => (Op::ConstArray(id), Some(id.element())),
            (b"set.empty", Sort::Array(id)) if arrays::is_set(sort) => (Op::ConstArray(id), None),
            (b"seq.empty", Sort::Seq(id)) => (Op::SeqEmpty(id), None),
            (b"seq.unit", Sort::Seq(id)) => (Op::SeqUnit, Some(id.element())),
            _ => return None,
        };
        Some(Self { op, param })
    }

    pub fn apply(self, terms: &mut Terms, args: &[TermId], pace: &Pace<'_>) -> Built {
        let params = self.param.as_slice();
        let args = coerce::arguments(terms, params.len(), |_, index| params[index], args, pace)?;
        Ok(match (self.op, &args[..]) {
            (Op::ConstArray(_), []) => terms.app(self.op, &[TermId::FALSE]),
            (op, args) => terms.app(op, args),
        })
    }
}
