//! Sorts, hash-consed terms and values. Internal to Ropewalk, with no stable API.

mod literals;
mod names;
mod op;
mod print;
mod sort;
mod store;
mod syntax;
mod value;
mod variables;
mod walk;

pub use literals::{Literals, rope_term};
pub use op::{Js, Op, Recoding};
pub use print::OUT_OF_RANGE;
pub use sort::{Constructor, Datatype, Field, Flaw, MOST_REACHED_SORTS, Shape, Sort, SortId};
pub use store::{IntId, Mark, Pattern, PatternId, Symbol, SymbolId, TermId, Terms, WordId};
pub use syntax::{Syntax, display_bits, display_name};
pub use value::{Array, Data, Model, Sequence, Table, Value};
pub use walk::PostOrder;
