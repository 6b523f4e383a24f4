//! The native half of the Python package, over the public API of `ropewalk`. The half that users see is in
//! `python/ropewalk`, where `_native.pyi` declares what is here.

mod convert;
mod limits;
mod session;
mod solver;
mod term;
mod threads;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<term::Term>()?;
    module.add_class::<limits::Interrupt>()?;
    module.add_class::<limits::Limits>()?;
    module.add_class::<solver::Model>()?;
    module.add_class::<session::Session>()?;
    module.add_class::<solver::Solver>()
}
