//! Arithmetic against enumeration, and on the families that it must find easy.

extern crate ropewalk_arith as arith;

mod driver;
mod families;
mod random;
