//! The rows of the command's JSON lines, as dictionaries.

use pyo3::prelude::*;
use serde::Serialize;

/// They are written without the GIL, and become a list when they are returned.
#[derive(Default)]
pub struct Rows(Vec<String>);

impl Rows {
    pub fn of(rows: impl IntoIterator<Item = impl Serialize>) -> Self {
        let line = |row| serde_json::to_string(&row).expect("a row's keys are text");
        Self(rows.into_iter().map(line).collect())
    }

    pub fn append(&mut self, mut more: Self) {
        self.0.append(&mut more.0);
    }
}

impl<'py> IntoPyObject<'py> for Rows {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let array = format!("[{}]", self.0.join(","));
        py.import("json")?.call_method1("loads", (array,))
    }
}
