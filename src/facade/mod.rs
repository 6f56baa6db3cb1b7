//! The library's documented surface. Its types wrap those of the layers, which are then free to change.

#![warn(missing_docs)]

mod error;
mod find;
pub mod induction;
mod page;
mod project;
mod prolog;
mod rules;

pub use error::{Error, ErrorKind};
pub use find::Find;
pub use page::Page;
pub use project::{Count, Mark, Project};
pub use prolog::Prolog;
pub use rules::Rules;
