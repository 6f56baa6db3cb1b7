//! `glyphlog._native`, which the Python files beside it wrap. `glyphlog/_native.pyi` gives its types.
//!
//! Each call copies its arguments, does its work as a [`job`] without the GIL, and hands back plain rows.

mod counting;
mod drawing;
mod editing;
mod failure;
mod induce;
mod job;
mod query;
mod rows;

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

/// Runs the command, and gives its exit status.
#[pyfunction]
fn main(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = glyphlog::cli::run(words);
        // Only a Rust program does this as it ends.
        _ = std::io::stdout().flush();
        status as u8
    })
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        counting::Project,
        drawing::{Drawing, Overlay},
        editing::{edit_classes, learn, mark, save},
        induce::induce,
        job::set_threads,
        main,
        query::query,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
