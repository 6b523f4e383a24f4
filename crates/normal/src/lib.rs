//! Builds terms in normal form. Internal to Ropewalk, with no stable API.
//!
//! This is the solver's lowest layer. It knows the core operators, and nothing of the search. A theory adds
//! its own rules through `Rewrites`, and its own unknowns through `Role`.

mod boolean;
mod bounds;
mod builder;
mod coding;
mod concat;
mod extension;
mod integer;
mod journal;
mod lemma;

mod occurrence;
mod real;
mod regular;
mod rule;
pub mod schedule;
mod traverse;
mod valuation;
mod window;
mod witness;

pub use bounds::Range;
pub use builder::{Args, Builder, Rewrite};
pub use coding::listed;
pub use extension::{Phase, Rewrites};
pub use integer::Linear;
pub use journal::{Journal, Step};
pub use lemma::Lemma;
pub use real::Affine;
pub use rule::Rule;
pub use traverse::{Memo, Source};
pub use valuation::{Leaf, Valuation};
pub use witness::Role;

rules! {
    // Booleans and integers.
    NormalConnective FoldConstants SameSides BooleanEquality DistinctPairs IteCondition IteBranches BooleanIte
    LiftIte NormalSum NormalComparison AbsAsIte DivideExactly
    // Reals.
    NormalRealSum NormalRealComparison FloorAsQuotient

    // Strings.
    NormalConcat FactorIte NormalLength NormalRead StripEqualEnds ClashingEnds EmptyEquation UnequalLengths
    MissingComponent AtAsWindow EmptyWindow WholeWindow WindowToEnd WindowSkipsPart WindowTakesPart
    WindowDropsPart ContainsComponent ContainsTooLong ContainsCharacter ContainsThroughReplace
    ContainsStripsEnd AffixAsEquation IndexKnown IndexMissing ReplaceKnown ReplaceNothing UpdateAsWindows
    OrderAsStrict DigitAsMembership CodeRoundTrip

    // Memberships.
    NormalLanguage TrivialLanguage ComplementAsNegation WordAsEquation LoopAsLength ConsumeConstantEnds
    CutAtCounter DistributeMembership
}
