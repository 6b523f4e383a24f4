//! Numbers, ropes, character sets, typed ids and the budget. Internal to Ropewalk, with no stable API.

mod budget;
mod char_set;
mod dialect;
mod id;
mod int;
mod linear;
mod lit;
mod ratio;
mod rope;

pub use budget::{Budget, Limits, MOST_BITS, Stop};
pub use char_set::CharSet;
pub use dialect::Dialect;
pub use int::Int;
pub use linear::{Linear, Summands};
pub use lit::{Lit, Var};
pub use ratio::Ratio;
pub use rope::{Needle, Rope, Shape, Word};
pub use rustc_hash::{FxHashMap as Map, FxHashSet as Set};

/// The largest character of the SMT-LIB alphabet.
pub const MAX_CHAR: u32 = 0x2FFFF;

/// The characters of `text`.
pub fn chars(text: &str) -> Vec<u32> {
    text.chars().map(u32::from).collect()
}
