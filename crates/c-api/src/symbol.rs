//! Symbols, which belong to no context and last until the process ends.
//!
//! A symbol is the name that the shared term layer knows. What tells it from others of the same text follows a
//! NUL, which no C string has.

use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::sync::{Arc, LazyLock, Mutex};

use base::Map;

use crate::context::{Context, lock};
use crate::error::{Result, expected};
use crate::ffi::Handle;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(Arc<str>);

#[derive(Clone, Copy)]
pub enum Mark {
    /// It was made from a number.
    Number = b'n' as isize,
    /// It is not UTF-8, and has a character for each byte.
    Bytes = b'b' as isize,
    /// No symbol of the caller's names the same thing.
    Fresh = b'f' as isize,
    /// It names a character, which is stored as a code.
    Character = b'c' as isize,
    TypeVariable = b'v' as isize,
}

#[derive(Default)]
struct Published {
    handles: Map<Symbol, usize>,
    symbols: Vec<(Symbol, CString)>,
}

static PUBLISHED: LazyLock<Mutex<Published>> = LazyLock::new(Mutex::default);

impl From<&str> for Symbol {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl Symbol {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let spread =
            |_| Self::from(&*String::from_iter(bytes.iter().copied().map(char::from))).with(Mark::Bytes);
        str::from_utf8(bytes).map_or_else(spread, Self::from)
    }

    pub fn of_number(number: i32) -> Self {
        Self::from(&*format!("k!{number}")).with(Mark::Number)
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    pub fn text(&self) -> &str {
        self.0.split('\0').next().unwrap_or_default()
    }

    /// As a script writes it.
    pub fn quoted(&self) -> impl Display {
        term::display_name(self.text())
    }

    pub fn number(&self) -> Option<i32> {
        self.text().strip_prefix("k!").filter(|_| self.has(Mark::Number))?.parse().ok()
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.0.split('\0').skip(1).any(|part| part.as_bytes() == [mark as u8])
    }

    pub fn with(&self, mark: Mark) -> Self {
        Self(format!("{}\0{}", self.0, char::from(mark as u8)).into())
    }

    pub fn without(&self, mark: Mark) -> Self {
        Self(self.0.replace(&format!("\0{}", char::from(mark as u8)), "").into())
    }

    /// Its text, which is never freed.
    pub fn c_string(self, c: &Context) -> *const c_char {
        let handle = self.publish(c);
        lock(&PUBLISHED).symbols[handle / 16 - 1].1.as_ptr()
    }
}

impl Handle for Symbol {
    fn find(_: &Context, handle: usize) -> Result<Self> {
        let Some(at) = (handle / 16).checked_sub(1) else { return Ok("".into()) };
        lock(&PUBLISHED).symbols.get(at).map(|entry| entry.0.clone()).ok_or_else(|| expected("a symbol"))
    }

    fn publish(self, _: &Context) -> usize {
        let Published { handles, symbols } = &mut *lock(&PUBLISHED);
        *handles.entry(self).or_insert_with_key(|symbol| {
            let text = symbol.text();
            let bytes = if symbol.has(Mark::Bytes) {
                text.chars().map(|c| c as u8).collect()
            } else {
                Vec::from(text)
            };
            symbols.push((symbol.clone(), CString::new(bytes).unwrap_or_default()));
            symbols.len() * 16
        })
    }
}
