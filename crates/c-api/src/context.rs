//! A context: its terms, its other objects, its last error and the strings that it has lent.
//!
//! Invariant: no lock of the context is held during a query, so another thread can interrupt or release.

use std::any::Any;
use std::collections::VecDeque;
use std::ffi::c_char;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use base::Map;
use ropewalk::{Datatype, Interrupt, Session};

use crate::ast::Table;
use crate::error::{Code, Result, expected};
use crate::ffi::Handle;
use crate::options::Options;

/// The interface keeps only the newest string, and the newest object that nobody holds. Programs count on a few.
const GRACE: usize = 16;

pub type Handler = unsafe extern "C-unwind" fn(*const Context, u32);

#[derive(Default)]
pub struct Context {
    objects: Mutex<Objects>,
    pub table: Mutex<Table>,
    pub interrupt: Interrupt,
    pub options: Mutex<Options>,
    /// The group in which each datatype was last defined.
    pub datatypes: Mutex<Map<String, Arc<[Datatype]>>>,
    pub session: Object<Option<Session>>,
    /// Whether models are printed in SMT-LIB.
    pub prints_standard: AtomicBool,
    pub fresh_names: AtomicU32,
    handler: Mutex<Option<Handler>>,
    error_code: AtomicU32,
    error_message: Mutex<Vec<u8>>,
    lent: Mutex<VecDeque<Vec<u8>>>,
}

#[derive(Default)]
struct Objects {
    /// Each with the number of references that the caller holds.
    by_handle: Map<usize, (Arc<dyn Any + Send + Sync>, u32)>,
    newest: VecDeque<usize>,
}

/// A panic is reported as an error, and the context goes on.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// No two things have the same, whatever their contexts.
pub fn new_handle() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(16);
    NEXT.fetch_add(16, Relaxed)
}

impl Context {
    pub fn handler(&self) -> Option<Handler> {
        *lock(&self.handler)
    }

    pub fn set_handler(&self, handler: Option<Handler>) {
        *lock(&self.handler) = handler;
    }

    pub fn error_code(&self) -> u32 {
        self.error_code.load(Relaxed)
    }

    pub fn clear_error(&self) {
        self.error_code.store(0, Relaxed);
    }

    pub fn set_error(&self, code: u32, message: &str) {
        self.error_code.store(code, Relaxed);
        *lock(&self.error_message) = message.replace('\0', "").into_bytes();
    }

    /// The message of the last error, if that has this code.
    pub fn error_message(&self, code: u32) -> Option<Vec<u8>> {
        Some(lock(&self.error_message).clone())
            .filter(|text| code != 0 && code == self.error_code() && !text.is_empty())
    }

    /// A C string that lasts for a few more strings.
    pub fn lend(&self, mut text: Vec<u8>) -> *const c_char {
        text.push(0);
        let (mut lent, start) = (lock(&self.lent), text.as_ptr().cast());
        lent.truncate(GRACE);
        lent.push_front(text);
        start
    }

    pub fn hold(&self, handle: usize) -> Result<()> {
        if handle != 0 {
            lock(&self.objects).by_handle.get_mut(&handle).ok_or_else(|| expected(LIVE))?.1 += 1;
        }
        Ok(())
    }

    pub fn release(&self, handle: usize) -> Result<()> {
        let mut objects = lock(&self.objects);
        let unheld = match objects.by_handle.get_mut(&handle) {
            None if handle == 0 => None,
            None | Some((_, 0)) => return Err(Code::Release.says("the object is not held")),
            Some((_, 1)) => objects.by_handle.remove(&handle),
            Some((_, count)) => {
                *count -= 1;
                None
            }
        };
        drop((objects, unheld));
        Ok(())
    }
}

const LIVE: &str = "an object of this context and of the right type, which has not been released";

/// Anything but a term, a sort, a declaration or a symbol.
#[derive(Default)]
pub struct Object<T>(Arc<Mutex<T>>);

impl<T> Clone for Object<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> From<T> for Object<T> {
    fn from(value: T) -> Self {
        Self(Arc::new(Mutex::new(value)))
    }
}

impl<T> Object<T> {
    pub fn get(&self) -> Result<MutexGuard<'_, T>> {
        self.0.try_lock().map_err(|error| match error {
            TryLockError::Poisoned(_) => Code::InvalidUsage.says("the object was lost to an internal error"),
            TryLockError::WouldBlock => Code::InvalidUsage.says("another call is using this object"),
        })
    }
}

impl<T: Send + 'static> Handle for Object<T> {
    fn find(c: &Context, handle: usize) -> Result<Self> {
        let found = lock(&c.objects).by_handle.get(&handle).map(|entry| entry.0.clone());
        found.and_then(|object| object.downcast().ok()).map(Self).ok_or_else(|| expected(LIVE))
    }

    fn publish(self, c: &Context) -> usize {
        let (handle, mut objects) = (new_handle(), lock(&c.objects));
        objects.by_handle.insert(handle, (self.0, 0));
        objects.newest.push_back(handle);
        if objects.newest.len() > GRACE
            && let Some(old) = objects.newest.pop_front()
            && objects.by_handle.get(&old).is_some_and(|entry| entry.1 == 0)
        {
            objects.by_handle.remove(&old);
        }
        handle
    }
}
