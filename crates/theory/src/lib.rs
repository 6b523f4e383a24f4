//! The theories, one folder each. Internal to Ropewalk, with no stable API.
//!
//! A folder holds a theory's rule names, its rewrites (`normal::Rewrites`), and its definitions, checks and
//! state (`infer::Theory`). Its modules are private. One theory may build on what another exports, but
//! never both ways, which `tests/layers.rs` checks.

mod bitvec;
mod containers;
mod convert;
mod distinct;
mod javascript;
mod languages;
mod overlaps;
mod products;
mod quantifiers;
mod strings;
mod transduce;

use infer::Theory;
use normal::{Builder, Rule};

pub use bitvec::{BitVectors, Preference, has_bit_vectors};
pub use containers::{Decoder, adopt_codes};
pub use quantifiers::{Quantifiers, Skolems, skolemize};
pub use strings::MANY_PATTERNS;

/// A builder with the rewrites of all theories.
pub fn builder() -> Builder {
    Builder::new(&(
        (bitvec::Rewriter, (strings::Rewriter, containers::Rewriter)),
        (transduce::Rewriter, (javascript::Rewriter, (convert::Rewriter, quantifiers::Rewriter))),
    ))
}

/// The theories of one search, in the order in which they are asked.
pub fn theories() -> Vec<Box<dyn Theory>> {
    vec![
        Box::<bitvec::BitVectors>::default(),
        Box::<strings::Strings>::default(),
        Box::<overlaps::Overlaps>::default(),
        Box::<containers::Containers>::default(),
        Box::<convert::Conversions>::default(),
        Box::<products::Products>::default(),
        Box::<transduce::Transducers>::default(),
        Box::<javascript::Javascript>::default(),
        Box::<languages::Languages>::default(),
        Box::new(distinct::Distinct),
        Box::<Quantifiers>::default(),
    ]
}

/// The rules of all theories.
pub fn rules() -> Vec<Rule> {
    [
        bitvec::rules::ALL,
        strings::rules::ALL,
        overlaps::rules::ALL,
        containers::rules::ALL,
        convert::rules::ALL,
        products::rules::ALL,
        transduce::rules::ALL,
        javascript::rules::ALL,
        languages::rules::ALL,
        distinct::rules::ALL,
        quantifiers::rules::ALL,
    ]
    .concat()
}
