//! What stops the work on a project, and what is only worth saying.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use kurbo::Rect;

use super::inputs::InputError;
use crate::ink::read::ReadError;
use crate::ink::trace::ocr::OcrError;
use crate::logic::engine::LoadError;
use crate::logic::syntax::SourceError;
use crate::symbols::labels::LabelsError;

/// Its text names the file, the place and the cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Drawing(#[from] ReadError),
    #[error("{}: {cause}", file.display())]
    Ocr { file: PathBuf, cause: OcrError },
    #[error("{}: page {page} is noise or a halftone, not a line drawing", file.display())]
    Noise { file: PathBuf, page: usize },
    #[error(transparent)]
    Rules(#[from] LoadError),
    /// Rules with a mistake are not written over, for they may hold the user's work.
    #[error(
        "{0}\nLearning keeps your edits, so mend this first, or start over with `learn --fresh`"
    )]
    RulesToMend(LoadError),
    /// A clause failed while it ran on a sheet.
    #[error("{}: {cause}", file.display())]
    Clause {
        file: PathBuf,
        cause: Box<SourceError>,
    },
    #[error(transparent)]
    Labels(#[from] LabelsError),
    #[error("{}: glyphlog did not write this file, so it will not add to it", .0.display())]
    ForeignLabels(PathBuf),
    /// The sheet of the label that was written at `origin` cannot be used.
    #[error("{origin}: {cause}")]
    SheetOfLabel { origin: String, cause: Box<Error> },
    #[error("{origin}: the box is off the page, which runs from {},{} to {},{}", page.x0, page.y0, page.x1, page.y1)]
    OffPage { origin: String, page: Rect },
    #[error("{origin}: no symbol with a name beside it is in that box{remarks}")]
    EmptyLegend { origin: String, remarks: String },
    #[error("{}: there is no mark at {x},{y} on page {page}", file.display())]
    NoMark {
        file: PathBuf,
        page: usize,
        x: f64,
        y: f64,
    },
    #[error("{}: there is no class {class}; the classes are {known}", rules.display())]
    NoClass {
        rules: PathBuf,
        class: String,
        known: String,
    },
    #[error("{}: {class} {cause}", rules.display())]
    Class {
        rules: PathBuf,
        class: String,
        cause: &'static str,
    },
    #[error("{}: no rule could be learned, so nothing was written{}", rules.display(), lines_of(causes))]
    NothingLearned { rules: PathBuf, causes: Vec<String> },
    #[error("{}: it keeps changing while glyphlog works on it, so nothing was written", .0.display())]
    Unsettled(PathBuf),
    #[error("{}: it has been changed since that class was renamed or removed, so the step cannot be taken back", .0.display())]
    EditedSince(PathBuf),
    #[error("{}: page {page} cannot be aligned with {}, so they are not revisions of one sheet", new.display(), old.display())]
    Unaligned {
        old: PathBuf,
        new: PathBuf,
        page: usize,
    },
    #[error("{}: it holds {what} that these rules lack, so nothing was written; choose another name, or force it", file.display())]
    WouldLose { file: PathBuf, what: &'static str },
    #[error(
        "these rules are damaged, or were packed by another version of glyphlog; pass them on as a rules file"
    )]
    ForeignSnapshot,
    #[error("{}: the work was interrupted, so nothing was written", .0.display())]
    Interrupted(PathBuf),
    #[error("{}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("{}: cannot write: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
}

impl Error {
    pub(super) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Read {
            path: path.to_owned(),
            source,
        }
    }

    pub(super) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Write {
            path: path.to_owned(),
            source,
        }
    }

    pub(super) fn running_on(file: &Path) -> impl FnOnce(SourceError) -> Self {
        |cause| Self::Clause {
            file: file.to_owned(),
            cause: cause.into(),
        }
    }
}

/// Something to tell the user. Its text names its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// How something was read, where they may want it otherwise.
    Note(String),
    /// What may make a count wrong.
    Warning(String),
}

impl Notice {
    pub(super) fn warning(text: impl Display) -> Self {
        Self::Warning(text.to_string())
    }

    pub fn text(&self) -> &str {
        let (Self::Note(text) | Self::Warning(text)) = self;
        text
    }
}

fn lines_of(causes: &[String]) -> String {
    causes.iter().flat_map(|cause| ["\n  ", cause]).collect()
}
