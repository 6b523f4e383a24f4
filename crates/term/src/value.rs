//! Values, and models that give them to symbols.

use std::sync::Arc;

use base::{Int, Map, Rope};

use crate::{Sort, SortId, SymbolId, TermId};

/// The value of a term of any sort but `RegLan`.
#[derive(Clone, Debug)]
pub enum Value {
    Bool(bool),
    Int(Int),
    Str(Rope),
    /// A number in `0..2^width`, and the width.
    Bv(Int, u32),
    Seq(Arc<[Rope]>),
    /// An element of an uninterpreted sort, by number.
    Element(SortId, u32),
}

impl Value {
    /// The value of a symbol that nothing constrains. `RegLan` has none.
    pub fn default_of(sort: Sort) -> Option<Self> {
        Some(match sort {
            Sort::Bool => Self::Bool(false),
            Sort::Int => Self::Int(Int::ZERO),
            Sort::String => Self::Str(Rope::EMPTY),
            Sort::BitVec(width) => Self::Bv(Int::ZERO, width),
            Sort::Seq => Self::Seq(Arc::new([])),
            Sort::Free(id) => Self::Element(id, 0),
            Sort::RegLan => return None,
        })
    }
}

/// A function as rows of arguments and a result. The first row that matches counts, and where none does
/// the result is the default of its sort.
pub type Table = Vec<(Vec<Value>, Value)>;

/// An interpretation. Whatever it leaves out has the default of its sort, and a language is then empty.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub constants: Map<SymbolId, Value>,
    pub functions: Map<SymbolId, Table>,
    /// The term that defines each `RegLan` constant. No definition depends on itself.
    pub languages: Map<SymbolId, TermId>,
    /// `(div n 0)` by `n`, and 0 elsewhere.
    pub div_by_zero: Map<Int, Int>,
    /// `(mod n 0)` by `n`, and `n` elsewhere.
    pub mod_by_zero: Map<Int, Int>,
}
