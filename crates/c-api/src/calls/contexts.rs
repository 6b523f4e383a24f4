//! Contexts, their configurations and errors, and the functions that take no context.
//!
//! SAFETY, for each `no_mangle` here: no other function has the name, unless it is Z3's, which this one replaces.

#![allow(unsafe_code)]

use std::ffi::{CString, c_char};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use crate::ast::Any;
use crate::context::{Context, Handler, lock};
use crate::error::{Code, not_offered};
use crate::ffi::Bytes;
use crate::options::{GLOBAL, Options, WARNS, normal_name};

const VERSION: [u32; 4] = [5, 5, 0, 0];
const FULL_VERSION: &str =
    concat!("Ropewalk ", env!("CARGO_PKG_VERSION"), ", with the interface of Z3 5.5.0.0\0");

/// What each `Z3_error_code` means.
const ERRORS: [&str; 13] = [
    "ok",
    "type error",
    "index out of bounds",
    "invalid argument",
    "parser error",
    "parser (data) is not available",
    "invalid pattern",
    "out of memory",
    "file access error",
    "internal error",
    "invalid usage",
    "invalid dec_ref command",
    "exception",
];

/// A program that has set no handler does not look for errors, so it must not go on.
unsafe extern "C-unwind" fn report_and_exit(context: *const Context, code: u32) {
    // SAFETY: a handler is called with the context that failed.
    let message = unsafe { &*context }.error_message(code).unwrap_or_default();
    eprintln!("Error: {}", String::from_utf8_lossy(&message));
    std::process::exit(1);
}

fn new_context(config: Option<&Options>, is_counted: bool) -> Box<Context> {
    let c = Box::<Context>::default();
    lock(&c.table).is_counted = is_counted;
    *lock(&c.options) = config.cloned().unwrap_or_default();
    c.set_handler(Some(report_and_exit));
    c
}

#[unsafe(no_mangle)]
extern "C" fn Z3_mk_config() -> Box<Options> {
    Box::default()
}

#[unsafe(no_mangle)]
extern "C" fn Z3_del_config(_config: Option<Box<Options>>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn Z3_set_param_value(
    config: Option<&mut Options>,
    name: *const c_char,
    value: *const c_char,
) {
    // SAFETY: the interface has the caller pass C strings.
    let [name, value] = [name, value].map(|text| unsafe { Bytes::at(text) }.text());
    config.into_iter().for_each(|config| config.set_or_refuse_queries(&name, &value));
}

#[unsafe(no_mangle)]
extern "C" fn Z3_mk_context(config: Option<&Options>) -> Box<Context> {
    new_context(config, false)
}

#[unsafe(no_mangle)]
extern "C" fn Z3_mk_context_rc(config: Option<&Options>) -> Box<Context> {
    new_context(config, true)
}

#[unsafe(no_mangle)]
extern "C" fn Z3_del_context(_context: Option<Box<Context>>) {}

/// It comes from another thread, so it leaves the error of the running call alone.
#[unsafe(no_mangle)]
extern "C" fn Z3_interrupt(context: Option<&Context>) {
    context.inspect(|c| c.interrupt.raise());
}

#[unsafe(no_mangle)]
extern "C" fn Z3_get_error_code(context: Option<&Context>) -> u32 {
    context.map_or(Code::InvalidArgument as u32, Context::error_code)
}

#[unsafe(no_mangle)]
extern "C" fn Z3_get_error_msg(context: Option<&Context>, code: u32) -> *const c_char {
    let general = || Vec::from(*ERRORS.get(code as usize).unwrap_or(&"unknown"));
    context.map_or(c"there is no context".as_ptr(), |c| c.lend(c.error_message(code).unwrap_or_else(general)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn Z3_global_param_set(name: *const c_char, value: *const c_char) {
    // SAFETY: the interface has the caller pass C strings.
    let [name, value] = [name, value].map(|text| unsafe { Bytes::at(text) }.text());
    lock(&GLOBAL).set_or_refuse_queries(&name, &value);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn Z3_global_param_get(name: *const c_char, value: Option<&mut *const c_char>) -> bool {
    static LAST: Mutex<Option<CString>> = Mutex::new(None);
    // SAFETY: the interface has the caller pass a C string.
    let (name, mut last) = (normal_name(&unsafe { Bytes::at(name) }.text()), lock(&LAST));
    *last = lock(&GLOBAL).get(&name).and_then(|text| CString::new(text).ok());
    value.into_iter().for_each(|value| *value = last.as_ref().map_or(std::ptr::null(), |text| text.as_ptr()));
    last.is_some()
}

#[unsafe(no_mangle)]
extern "C" fn Z3_global_param_reset_all() {
    *lock(&GLOBAL) = Options::default();
}

#[unsafe(no_mangle)]
unsafe extern "C" fn Z3_get_version(major: *mut u32, minor: *mut u32, build: *mut u32, revision: *mut u32) {
    for (place, number) in
        [major, minor, build, revision].into_iter().zip(VERSION).filter(|(place, _)| !place.is_null())
    {
        // SAFETY: the interface has the caller pass a place for each number.
        unsafe { place.write(number) };
    }
}

#[unsafe(no_mangle)]
extern "C" fn Z3_get_full_version() -> *const c_char {
    FULL_VERSION.as_ptr().cast()
}

#[unsafe(no_mangle)]
extern "C" fn Z3_toggle_warning_messages(enabled: bool) {
    WARNS.store(enabled, Relaxed);
}

/// No log is kept, so none can be opened.
#[unsafe(no_mangle)]
extern "C" fn Z3_open_log(_path: *const c_char) -> bool {
    false
}

/// Allocations are not counted, and this has no context to say so through.
#[unsafe(no_mangle)]
extern "C" fn Z3_get_estimated_alloc_size() -> u64 {
    eprintln!("ropewalk: Z3_get_estimated_alloc_size is not offered, and gives 0");
    0
}

/// Functions about a log, traces and memory that is kept outside contexts, none of which there is.
macro_rules! idle {
    ($($name:ident($($arg:ident)?))*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($arg: *const c_char)?) {}
    )*};
}

idle! {
    Z3_append_log(_text) Z3_close_log() Z3_enable_trace(_tag) Z3_disable_trace(_tag) Z3_reset_memory()
    Z3_finalize_memory()
}

export! {
    fn Z3_set_error_handler(c, handler: Option<Handler>) { c.set_handler(handler) }
    fn Z3_set_error(c, code: u32) { c.set_error(code, "") }
    fn Z3_update_param_value(c, name: Bytes, value: Bytes) {
        lock(&c.options).set(&name.text(), &value.text())?
    }
    /// That is always so.
    fn Z3_enable_concurrent_dec_ref(_c) {}
    fn Z3_inc_ref(_c, ast: Option<Any>) { ast.iter().for_each(|ast| ast.0.hold()) }
    fn Z3_dec_ref(_c, ast: Option<Any>) { ast.map_or(Ok(()), |ast| ast.0.release())? }

    fn Z3_set_ast_print_mode(c, mode: u32) {
        if !matches!(mode, 0 | 2) {
            return Err(not_offered("any way of printing but SMT-LIB"));
        }
        c.prints_standard.store(mode == 2, Relaxed);
    }
}
