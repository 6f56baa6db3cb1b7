//! What keeps a task from being learned.

use crate::engine::LoadError;
use crate::syntax::SourceError;

#[derive(Debug, thiserror::Error)]
pub enum TaskError {
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The text names the place and the cause.
    #[error("{0}")]
    Invalid(String),
}

impl From<SourceError> for TaskError {
    fn from(error: SourceError) -> Self {
        Self::Load(error.into())
    }
}
