//! How a command ends.

use std::io;
use std::process::ExitCode;

use super::message;

/// Whatever stops a command or spoils one of its files. Its text is the whole message, so it names
/// the file, the place and the cause.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// A command's exit status. The worse of two is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// The work was done, even if it found nothing.
    Done = 0,
    /// A query or a parse has no answer.
    NoAnswer = 1,
    /// Something went wrong, and a message has said what.
    Error = 2,
}

impl Status {
    /// Reports a command's error, unless it is only that the reader has gone, as `head` does.
    pub(super) fn conclude(outcome: Result<Self, Error>) -> Self {
        outcome.unwrap_or_else(|error| {
            if is_closed_pipe(&*error) {
                return Self::Done;
            }
            message::error(error);
            Self::Error
        })
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    std::iter::successors(Some(error), |error| error.source())
        .filter_map(|error| error.downcast_ref::<io::Error>())
        .any(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_closed_pipe_ends_quietly() {
        let conclude = |kind| Status::conclude(Err(io::Error::from(kind).into()));

        assert_eq!(conclude(io::ErrorKind::BrokenPipe), Status::Done);
        assert_eq!(conclude(io::ErrorKind::StorageFull), Status::Error);
    }
}
