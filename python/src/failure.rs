//! Errors, as the exceptions of `glyphlog/_messages.py`.

use std::fmt::Display;

use glyphlog::{ErrorKind, project};
use pyo3::prelude::*;

pub const MESSAGES: &str = "glyphlog._messages";

/// An exception that has yet to be raised.
pub struct Failure {
    /// With none, the fault is glyphlog's own.
    pub kind: Option<ErrorKind>,
    pub text: String,
}

impl Failure {
    pub fn new(kind: ErrorKind, cause: impl Display) -> Self {
        Self {
            kind: Some(kind),
            text: cause.to_string(),
        }
    }

    pub fn in_prolog(cause: impl Display) -> Self {
        Self::new(ErrorKind::Prolog, cause)
    }
}

impl From<project::Error> for Failure {
    fn from(cause: project::Error) -> Self {
        let error = glyphlog::Error::of(cause);
        Self::new(error.kind(), error)
    }
}

impl From<Failure> for PyErr {
    fn from(Failure { kind, text }: Failure) -> Self {
        let class = kind.map_or("Error".to_owned(), |kind| format!("{kind:?}Error"));
        Python::attach(|py| {
            let raised =
                (py.import(MESSAGES)).and_then(|module| module.call_method1(class, (text,)));
            raised.map_or_else(|error| error, Self::from_value)
        })
    }
}
