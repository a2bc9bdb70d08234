//! The extension module `cubelab._native`, on which the typed package in `python/` stands.
//!
//! Settings cross as JSON and are read by the library's own types, so Python has no defaults or
//! checks of its own. States cross as (N, 20) arrays of places, which are [`Cube`](crate::cube::Cube)s
//! byte for byte.

mod arrays;
mod cubes;
mod data;
mod experiment;
mod heuristic;
mod model;
mod solver;
mod work;

use std::{ffi::OsString, io::Write};

use pyo3::{
    exceptions::{PyBrokenPipeError, PyKeyboardInterrupt, PyRuntimeError, PyValueError},
    prelude::*,
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result, sample, support::progress};

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(message) => PyValueError::new_err(message),
            Error::Failed(message) | Error::Unwritable(message) => PyRuntimeError::new_err(message),
            Error::Interrupted => PyKeyboardInterrupt::new_err(()),
            Error::ClosedPipe => PyBrokenPipeError::new_err(()),
        }
    }
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    let value: serde_json::Value = serde_json::from_str(json).map_err(Error::input)?;
    serde_path_to_error::deserialize(value).map_err(Error::input)
}

fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::failed)
}

/// A choice such as a puzzle or a metric, by name.
fn named<T: DeserializeOwned>(name: &str) -> Result<T> {
    serde_json::from_value(name.to_lowercase().into()).map_err(Error::input)
}

/// Runs the command line and returns its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = crate::cli::main(arguments);
        // Python's exit does not flush Rust's buffer. A closed pipe is no error by now.
        let _ = std::io::stdout().flush();
        status
    })
}

#[pyfunction]
fn show_progress(shown: bool) {
    progress::show(shown);
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("DEFAULT_SEED", sample::DEFAULT_SEED)?;
    module.add("TEST_SHARE", sample::TEST_SHARE)?;
    macro_rules! add_functions {
        ($($function:path),*) => { $(module.add_function(wrap_pyfunction!($function, module)?)?;)* };
    }
    add_functions!(main, show_progress, work::set_threads, data::split, data::load_table);
    add_functions!(cubes::read, cubes::read_file, cubes::from_facelets, cubes::random, cubes::apply);
    add_functions!(cubes::facelets, cubes::letters, cubes::svg, cubes::encode, cubes::feature_names);
    add_functions!(cubes::solved, cubes::moves, cubes::overlap, experiment::shipped, experiment::read_report);
    module.add_class::<data::Dataset>()?;
    module.add_class::<model::Model>()?;
    module.add_class::<solver::Solver>()?;
    module.add_class::<experiment::Plan>()
}
