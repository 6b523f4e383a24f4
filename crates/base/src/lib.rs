//! Numbers, ropes, typed ids and the budget. Internal to Ropewalk, with no stable API.

mod budget;
mod id;
mod int;
mod lit;
mod rope;

pub use budget::{Budget, Limits, Stop};
pub use int::Int;
pub use lit::{Lit, Var};
pub use rope::{Needle, Rope, Shape, Word};
pub use rustc_hash::{FxHashMap as Map, FxHashSet as Set};

/// The largest character of the SMT-LIB alphabet.
pub const MAX_CHAR: u32 = 0x2FFFF;

/// The characters of `text`.
pub fn chars(text: &str) -> Vec<u32> {
    text.chars().map(u32::from).collect()
}
