//! Checks the crate against a naive matcher and enumeration, and at sizes that only arithmetic can reach.

mod enumerated;
mod huge;
mod naive;
mod numerals;
mod systems;
