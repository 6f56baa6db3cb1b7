//! The library's documented surface. Its types wrap those of the layers, which are then free to change.

#![warn(missing_docs)]

mod page;
mod prolog;
mod rules;

pub use page::Page;
pub use prolog::Prolog;
pub use rules::{Find, Rules};

/// Whatever went wrong. Its text names the file, the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(crate::cli::Error);

impl Error {
    fn new(cause: impl Into<crate::cli::Error>) -> Self {
        Self(cause.into())
    }
}
