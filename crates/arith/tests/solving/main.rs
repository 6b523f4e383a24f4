//! Arithmetic against enumeration and elimination, and on the families that it must find easy.

extern crate ropewalk_arith as arith;

mod driver;
mod elimination;
mod families;
mod random;
mod reals;
