//! Integers, strings, files, names, verdicts and errors between the two languages.

use std::io;

use pyo3::import_exception;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt, PyString};
use ropewalk::{Error, ErrorKind, Integer, Rational, Text, Verdict};

import_exception!(ropewalk._errors, ArgumentError);
import_exception!(ropewalk._errors, RopewalkError);
import_exception!(ropewalk._errors, ScriptError);
import_exception!(ropewalk._errors, StateError);
import_exception!(ropewalk._errors, TermError);
import_exception!(ropewalk._errors, TooLongError);

/// With `surrogatepass`, this carries every Python string.
const ENCODING: (&str, &str) = ("utf-32-le", "surrogatepass");

pub fn exception(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Term => TermError::new_err(error.to_string()),
        ErrorKind::State => StateError::new_err(error.to_string()),
        ErrorKind::TooLong => TooLongError::new_err(error.to_string()),
        _ => RopewalkError::new_err(error.to_string()),
    }
}

/// The verdict, and the reason if that is unknown.
pub fn python_verdict(verdict: Verdict) -> (&'static str, String) {
    match verdict {
        Verdict::Sat => ("sat", String::new()),
        Verdict::Unsat => ("unsat", String::new()),
        Verdict::Unknown(reason) => ("unknown", reason.to_string()),
    }
}

/// Large numbers travel in hexadecimal, as Python limits the length of a decimal.
pub fn integer(number: &Bound<'_, PyInt>) -> PyResult<Integer> {
    if let Ok(small) = number.extract::<i64>() {
        return Ok(small.into());
    }
    let digits: String = number.call_method1("__format__", ("x",))?.extract()?;
    Integer::from_str_radix(&digits, 16).map_err(exception)
}

pub fn python_int<'py>(py: Python<'py>, number: &Integer) -> PyResult<Bound<'py, PyAny>> {
    match i64::try_from(number) {
        Ok(small) => Ok(PyInt::new(py, small).into_any()),
        Err(_) => py.get_type::<PyInt>().call1((format!("{number:x}"), 16)),
    }
}

/// A numerator and a denominator.
pub type Fraction<'py, T = PyInt> = (Bound<'py, T>, Bound<'py, T>);

pub fn rational((above, below): &Fraction<'_>) -> PyResult<Rational> {
    Rational::new(integer(above)?, integer(below)?).map_err(exception)
}

pub fn python_fraction<'py>(py: Python<'py>, number: &Rational) -> PyResult<Fraction<'py, PyAny>> {
    Ok((python_int(py, &number.numerator())?, python_int(py, &number.denominator())?))
}

pub fn text(string: &Bound<'_, PyString>) -> PyResult<Text> {
    let encoded = string.call_method1("encode", ENCODING)?;
    let (codes, _) = encoded.cast::<PyBytes>()?.as_bytes().as_chunks();
    Text::from_code_points(codes.iter().copied().map(u32::from_le_bytes)).map_err(exception)
}

/// The caller bounds the length.
pub fn python_str<'py>(py: Python<'py>, text: &Text) -> PyResult<Bound<'py, PyAny>> {
    let length = usize::try_from(&text.len()).map_err(exception)?;
    let size = length.saturating_mul(4).min(isize::MAX as usize);
    let encoded = PyBytes::new_with(py, size, |bytes| {
        let slots = bytes.as_chunks_mut().0.iter_mut();
        slots.zip(text.code_points()).for_each(|(slot, code)| *slot = code.to_le_bytes());
        Ok(())
    })?;
    encoded.call_method1("decode", ENCODING)
}

/// An object with a `write` method for bytes. Ctrl-C ends a long run of writes.
pub struct File<'py>(pub Bound<'py, PyAny>);

impl io::Write for File<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let py = self.0.py();
        let written =
            py.check_signals().and_then(|()| self.0.call_method1("write", (PyBytes::new(py, bytes),)));
        // An unbuffered file may take only a part, and a simple object may not say.
        Ok(written.map_err(io::Error::other)?.extract().map_or(bytes.len(), |count| bytes.len().min(count)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The name of a symbol or of a sort.
pub struct Name(pub String);

impl FromPyObject<'_, '_> for Name {
    type Error = PyErr;

    fn extract(name: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        name.extract()
            .map(Self)
            .map_err(|_| ArgumentError::new_err("a name must be a str without surrogates"))
    }
}
