//! The checker, tested as the trusted part that it is. The solver's evaluator is the oracle.

mod axioms;
mod hostile;
mod meaning;
mod models;
mod mutations;
mod normal_forms;
mod samples;
