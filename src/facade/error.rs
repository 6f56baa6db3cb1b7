//! Errors, as the library's users get them.

use crate::project;

/// Whatever went wrong. Its text names the file, the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    kind: ErrorKind,
    cause: Box<dyn std::error::Error + Send + Sync>,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A drawing or a folder of them cannot be read, or is no line drawing.
    Drawing,
    /// Rules or other Prolog have a mistake, or raised an error while they ran.
    Prolog,
    /// A labels file or a mark cannot be used.
    Mark,
    /// A class is not there, or cannot be changed so.
    Class,
    /// No rule could be learned.
    Learning,
    /// A rules or labels file cannot be read or written.
    File,
}

impl Error {
    /// What it is about.
    ///
    /// ```
    /// use glyphlog::{ErrorKind, Page, Project};
    ///
    /// assert_eq!(Page::read("Cargo.toml").unwrap_err().kind(), ErrorKind::Drawing);
    /// assert_eq!(Project::open("no such rules.pl").unwrap_err().kind(), ErrorKind::File);
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(super) fn new(
        kind: ErrorKind,
        cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        Self {
            kind,
            cause: cause.into(),
        }
    }

    pub(super) fn in_prolog(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::new(ErrorKind::Prolog, cause)
    }

    #[doc(hidden)]
    pub fn of(cause: impl Into<project::Error>) -> Self {
        use project::Error as Cause;
        let cause = cause.into();
        let kind = match cause {
            Cause::Input(_)
            | Cause::Drawing(_)
            | Cause::Ocr { .. }
            | Cause::Noise { .. }
            | Cause::SheetOfLabel { .. }
            | Cause::Unaligned { .. } => ErrorKind::Drawing,
            Cause::Rules(_) | Cause::RulesToMend(_) | Cause::Clause { .. } => ErrorKind::Prolog,
            Cause::Labels(_)
            | Cause::ForeignLabels(_)
            | Cause::OffPage { .. }
            | Cause::EmptyLegend { .. }
            | Cause::NoMark { .. } => ErrorKind::Mark,
            Cause::NoClass { .. } | Cause::Class { .. } | Cause::EditedSince(_) => ErrorKind::Class,
            Cause::NothingLearned { .. } => ErrorKind::Learning,
            Cause::WouldLose { .. } | Cause::ForeignSnapshot | Cause::Interrupted(_) => {
                ErrorKind::File
            }
            Cause::Unsettled(_) | Cause::Read { .. } | Cause::Write { .. } => ErrorKind::File,
        };
        Self::new(kind, cause)
    }
}
