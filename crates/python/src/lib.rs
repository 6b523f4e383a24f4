//! The native half of the Python package, over the public API of `ropewalk`. The half that users see is in
//! `python/ropewalk`, where `_native.pyi` declares what is here. The module also exports Z3's C
//! interface, for `ropewalk.as_z3`.

mod convert;
mod function;
mod limits;
mod model;
mod parts;
mod session;
mod solver;
mod sort;
mod term;
mod threads;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<sort::Sort>()?;
    module.add_class::<sort::Constructor>()?;
    module.add_class::<term::Term>()?;
    module.add_class::<limits::Interrupt>()?;
    module.add_class::<limits::Limits>()?;
    module.add_class::<function::Function>()?;
    module.add_class::<model::Model>()?;
    module.add_class::<model::Models>()?;
    module.add_function(wrap_pyfunction!(parts::spelling, module)?)?;
    module.add_function(wrap_pyfunction!(parts::operator, module)?)?;
    module.add_function(wrap_pyfunction!(parts::assemble, module)?)?;
    module.add_function(wrap_pyfunction!(session::verify, module)?)?;
    module.add_class::<session::Session>()?;
    module.add_class::<solver::Solver>()
}
