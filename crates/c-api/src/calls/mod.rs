//! The exported functions, by what they work on. Z3's own documentation says what each does.

/// The functions that count the references to a kind of object.
macro_rules! counted {
    ($($hold:ident $release:ident,)*) => {
        export! {$(
            fn $hold(c, handle: usize) { c.hold(handle)? }
            fn $release(c, handle: usize) { c.release(handle)? }
        )*}
    };
}

/// The functions that apply an operator to all their arguments, with any indices first.
macro_rules! operators {
    ($($name:ident$([$($index:ident),*])?($($arg:ident),*) = $operator:literal;)*) => {
        export! {$(
            fn $name(c $($(, $index: u32)*)? $(, $arg: Ast)*) -> Ast {
                c.indexed($operator, &[$($($index),*)?], &[$($arg),*])?
            }
        )*}
    };
}

/// The functions that pass an array of terms to a method of the context.
macro_rules! lists {
    ($($name:ident = $method:ident $operator:literal;)*) => {
        export! {$(
            fn $name(c, count: u32, args: Vec<Ast> [count]) -> Ast { c.$method($operator, &args)? }
        )*}
    };
}

mod bit_vectors;
mod collections;
mod containers;
mod contexts;
mod datatypes;
mod floats;
mod inspection;
mod missing;
mod models;
mod numerals;
mod optimize;
mod parameters;
mod quantifiers;
mod solvers;
mod sorts;
mod strings;
mod tactics;
mod terms;
mod text;
