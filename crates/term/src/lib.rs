//! Sorts, hash-consed terms and values. Internal to Ropewalk, with no stable API.

mod op;
mod print;
mod sort;
mod store;
mod value;

pub use op::{Js, Op};
pub use print::{display_bits, display_chars, display_int, display_name};
pub use sort::{Sort, SortId};
pub use store::{IntId, Mark, Pattern, PatternId, Symbol, SymbolId, TermId, Terms, WordId};
pub use value::{Model, Table, Value};
