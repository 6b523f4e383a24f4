//! The unknowns that the solver introduces.
//!
//! Each is a function of its arguments, so equal ones are shared, and every lemma is true once they take
//! the values that their roles describe. The search never uses those values; the audit does.

use base::{Budget, Stop};
use eval::Operand;
use term::{Op, Sort, TermId, Value};

use crate::Builder;

/// What a kind of witness stands for. A theory declares each of its roles as a `static`.
pub struct Role {
    /// The least and the greatest value of an integer witness, where it has one.
    pub range: [Option<u32>; 2],
    /// Whether the search has to give equal arguments equal results, as for a declared function.
    pub is_function: bool,
    pub intended: Intended,
}

/// The value of the witness with this number on these arguments, unless it has none or is too large.
type Intended = fn(&mut Builder, u32, &[Operand], &Budget) -> Result<Option<Value>, Stop>;

impl Role {
    /// A role whose witnesses are applications of a free function.
    pub const fn function(intended: Intended) -> Self {
        Self { is_function: true, ..Self::new(intended) }
    }

    /// A role whose witnesses are integers that are not negative.
    pub const fn natural(intended: Intended) -> Self {
        Self { range: [Some(0), None], ..Self::new(intended) }
    }

    pub const fn new(intended: Intended) -> Self {
        Self { range: [None; 2], is_function: false, intended }
    }
}

impl Builder {
    pub fn witness(&mut self, role: &'static Role, number: u32, args: &[TermId], sort: Sort) -> TermId {
        let index = self.roles.iter().position(|&known| std::ptr::eq(known, role)).unwrap_or_else(|| {
            self.roles.push(role);
            self.roles.len() - 1
        });
        self.terms.app_of_sort(Op::Witness(index as u16, number), args, sort)
    }

    /// The role and the number of `term`, if it is a witness.
    pub(crate) fn role(&self, term: TermId) -> Option<(&'static Role, u32)> {
        let Op::Witness(index, number) = self.terms.op(term) else { return None };
        Some((self.roles[usize::from(index)], number))
    }

    /// The number of `term`, if it is a witness with this role.
    pub fn as_witness(&self, term: TermId, role: &'static Role) -> Option<u32> {
        self.witness_number(self.terms.op(term), role)
    }

    /// The number in `op`, if that makes witnesses with this role.
    pub fn witness_number(&self, op: Op, role: &'static Role) -> Option<u32> {
        let Op::Witness(index, number) = op else { return None };
        std::ptr::eq(self.roles[usize::from(index)], role).then_some(number)
    }
}
