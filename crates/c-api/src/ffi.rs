//! Arguments, results, errors and panics at the border with C.
//!
//! Invariant: only this file and `calls/contexts.rs` follow a pointer of the caller's.

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::panic::{self, AssertUnwindSafe};

use crate::context::Context;
use crate::error::{Code, Result, expected};

/// Defines C functions whose first argument is a context. A body gives the result, and may fail with `?`.
/// `items: Vec<T> [count]` is an array whose length is the argument `count`.
macro_rules! export {
    ($(
        $(#[$note:meta])*
        fn $name:ident($c:ident $(, $arg:ident: $type:ty $([$count:ident])?)*) $(-> $reply:ty)? $body:block
    )*) => {$(
        $(#[$note])*
        #[allow(unsafe_code, unused_parens, clippy::needless_question_mark, clippy::unit_arg)]
        // SAFETY: no other function has this name, unless it is Z3's, which this one is meant to replace.
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $name(
            context: *const $crate::context::Context,
            $($arg: <$type as $crate::ffi::Arg>::Raw),*
        ) -> <($($reply)?) as $crate::ffi::Reply>::Raw {
            let work = |$c: &$crate::context::Context| -> $crate::error::Result<($($reply)?)> {
                // SAFETY: the interface has the caller pass valid pointers, with as many items as it says.
                $(let $arg = unsafe { <$type as $crate::ffi::Arg>::read($c, $arg, 1 $(* $count)?) }?;)*
                Ok($body)
            };
            // SAFETY: the interface has the caller pass a context that it has not deleted.
            unsafe { $crate::ffi::guard(context, stringify!($name), work) }
        }
    )*};
}

/// What a function takes.
pub trait Arg: Sized {
    type Raw: Copy;

    /// # Safety
    ///
    /// A pointer must be null, or valid for `count` items for as long as the call lasts.
    unsafe fn read(c: &Context, raw: Self::Raw, count: u32) -> Result<Self>;
}

/// What a function gives.
pub trait Reply {
    type Raw;
    /// Goes with an error, and so means nothing.
    const FAILED: Self::Raw;

    fn write(self, c: &Context) -> Self::Raw;
}

/// What C knows by an opaque pointer, which here is a number.
pub trait Handle: Sized {
    fn find(c: &Context, handle: usize) -> Result<Self>;
    fn publish(self, c: &Context) -> usize;
}

/// Runs the body of an exported function, and reports its error or its panic.
///
/// # Safety
///
/// `context` must be null or alive.
pub unsafe fn guard<T: Reply>(
    context: *const Context,
    name: &str,
    work: impl FnOnce(&Context) -> Result<T>,
) -> T::Raw {
    // SAFETY: the caller vouches for it.
    let Some(c) = (unsafe { context.as_ref() }) else { return T::FAILED };
    // A garbage collector may release something between a call and the look at its error.
    let is_release = name.ends_with("dec_ref");
    if !is_release {
        c.clear_error();
    }
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(c).map(|reply| reply.write(c))));
    let (raw, has_failed) = match outcome.unwrap_or_else(|_| Err(Code::Internal.says("internal error"))) {
        Ok(raw) => (raw, !is_release && c.error_code() != 0),
        Err(error) => {
            c.set_error(error.code as u32, &format!("{name}: {}", error.message));
            (T::FAILED, true)
        }
    };
    // The handler may throw or jump, so nothing here is left to be dropped.
    if has_failed && let Some(handler) = c.handler() {
        // SAFETY: the caller gave this function to be called so.
        unsafe { handler(context, c.error_code()) };
    }
    raw
}

macro_rules! plain {
    ($($type:ty = $failed:expr,)*) => {$(
        impl Arg for $type {
            type Raw = Self;

            unsafe fn read(_: &Context, raw: Self, _: u32) -> Result<Self> {
                Ok(raw)
            }
        }

        impl Reply for $type {
            type Raw = Self;
            const FAILED: Self = $failed;

            fn write(self, _: &Context) -> Self {
                self
            }
        }
    )*};
}

plain! {
    () = (),
    bool = false,
    u8 = 0,
    i32 = 0,
    u32 = 0,
    i64 = 0,
    u64 = 0,
    usize = 0,
    f32 = 0.0,
    f64 = 0.0,
    *const c_char = c"".as_ptr(),
    Option<crate::context::Handler> = None,
}

impl<T: Handle> Arg for T {
    type Raw = usize;

    unsafe fn read(c: &Context, raw: usize, _: u32) -> Result<Self> {
        T::find(c, raw)
    }
}

impl<T: Handle> Reply for T {
    type Raw = usize;
    const FAILED: usize = 0;

    fn write(self, c: &Context) -> usize {
        self.publish(c)
    }
}

/// `None` is the null pointer.
impl<T: Handle> Handle for Option<T> {
    fn find(c: &Context, handle: usize) -> Result<Self> {
        (handle != 0).then(|| T::find(c, handle)).transpose()
    }

    fn publish(self, c: &Context) -> usize {
        self.map_or(0, |handle| handle.publish(c))
    }
}

impl<T: Arg> Arg for Vec<T> {
    type Raw = *const T::Raw;

    unsafe fn read(c: &Context, raw: Self::Raw, count: u32) -> Result<Self> {
        if raw.is_null() && count > 0 {
            return Err(expected("an array, not a null pointer"));
        }
        // SAFETY: the caller vouches for `count` items.
        (0..count as usize).map(|at| unsafe { T::read(c, raw.add(at).read(), 1) }).collect()
    }
}

/// An array that may be left out. It is then empty.
pub struct Optional<T>(pub Vec<T>);

impl<T: Arg> Arg for Optional<T> {
    type Raw = *const T::Raw;

    unsafe fn read(c: &Context, raw: Self::Raw, count: u32) -> Result<Self> {
        // SAFETY: the caller vouches for it.
        unsafe { Vec::read(c, raw, if raw.is_null() { 0 } else { count }) }.map(Self)
    }
}

/// A C string. The null pointer is the empty one.
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    /// # Safety
    ///
    /// `raw` must be null, or lead to a NUL.
    pub unsafe fn at(raw: *const c_char) -> Self {
        // SAFETY: the caller vouches for it.
        Self(if raw.is_null() { Vec::new() } else { unsafe { CStr::from_ptr(raw) }.to_bytes().to_vec() })
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0).into()
    }
}

impl Arg for Bytes {
    type Raw = *const c_char;

    unsafe fn read(_: &Context, raw: Self::Raw, _: u32) -> Result<Self> {
        // SAFETY: the caller vouches for it.
        Ok(unsafe { Self::at(raw) })
    }
}

impl Reply for Bytes {
    type Raw = *const c_char;
    const FAILED: Self::Raw = c"".as_ptr();

    fn write(self, c: &Context) -> Self::Raw {
        c.lend(self.0)
    }
}

impl Reply for String {
    type Raw = *const c_char;
    const FAILED: Self::Raw = c"".as_ptr();

    fn write(self, c: &Context) -> Self::Raw {
        c.lend(self.into_bytes())
    }
}

/// The caller's place for further results. Nothing is written to a null pointer.
pub struct Out<T: Reply>(*mut T::Raw, u32);

impl<T: Reply> Arg for Out<T> {
    type Raw = *mut T::Raw;

    unsafe fn read(_: &Context, raw: Self::Raw, count: u32) -> Result<Self> {
        Ok(Self(raw, if raw.is_null() { 0 } else { count }))
    }
}

impl<T: Reply> Out<T> {
    pub fn set(&self, c: &Context, value: T) {
        self.fill(c, [value]);
    }

    /// Writes as many values as there is room for.
    pub fn fill(&self, c: &Context, values: impl IntoIterator<Item = T>) {
        for (at, value) in (0..self.1 as usize).zip(values) {
            // SAFETY: `read` was promised this many places.
            unsafe { self.0.add(at).write(value.write(c)) };
        }
    }
}

/// A context other than the call's own.
pub struct Target(*const Context);

impl Arg for Target {
    type Raw = *const Context;

    unsafe fn read(_: &Context, raw: Self::Raw, _: u32) -> Result<Self> {
        if raw.is_null() { Err(expected("a context")) } else { Ok(Self(raw)) }
    }
}

impl std::ops::Deref for Target {
    type Target = Context;

    fn deref(&self) -> &Context {
        // SAFETY: `read` was promised a live context, and this does not outlast the call.
        unsafe { &*self.0 }
    }
}

/// A function of the caller's, and the pointer that it is to be given.
#[derive(Clone, Copy)]
pub struct Callback(Option<unsafe extern "C-unwind" fn(usize)>, usize);

impl Arg for Callback {
    type Raw = Option<unsafe extern "C-unwind" fn(usize)>;

    unsafe fn read(_: &Context, raw: Self::Raw, _: u32) -> Result<Self> {
        Ok(Self(raw, 0))
    }
}

impl Callback {
    pub fn with(self, data: usize) -> Self {
        Self(self.0, data)
    }

    pub fn call(self) {
        // SAFETY: the caller gave this function to be called so, for as long as it is registered.
        self.0.inspect(|function| unsafe { function(self.1) });
    }
}
