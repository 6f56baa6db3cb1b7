//! Rules, marks, sheets and options together. Every count comes from here.
//!
//! A count is the rules' finds, less what the user rejected, plus what the user marked. A [`Project`] only reads
//! and counts. An [`Editor`] is the one way to change its files.

mod align;
mod classes;
mod compare;
mod count;
mod draft;
mod drawing;
mod editor;
mod error;
mod fields;
pub mod files;
mod following;
mod identity;
pub mod inputs;
mod learning;
mod marks;
pub mod outputs;
pub mod pages;
mod patch;
mod pictures;
mod reading;
mod renaming;
mod shelf;
mod snapshot;
mod store;
mod subscripts;
mod titles;
mod totals;
mod trainer;

pub use classes::Classes;
pub use compare::{Comparison, Difference, What};
pub use count::{Counted, Findings, Place};
pub use drawing::Drawing;
pub use editor::{Editor, Report, Step};
pub use error::{Error, Notice};
pub use following::Revision;
pub use identity::id_of_file;
pub use learning::{FromPictures, Lesson};
pub use marks::{Fate, Placed, SavedMarks};
pub use pictures::{Picture, Study};
pub use reading::Reading;
pub use shelf::{Shelf, locked};
pub use snapshot::Snapshot;
pub use store::labels_beside;
pub use subscripts::Subscripts;
pub use titles::{SheetName, page_labels};
pub use totals::{Split, Sum, Totals};
pub use trainer::Opened;

use std::path::{Path, PathBuf};

use crate::symbols::Rules;
use crate::symbols::labels;
use crate::symbols::ledger::Ledger;
use store::Stored;

/// A rules file and its marks, as they were when it was opened.
pub struct Project {
    pub rules: Rules,
    pub ledger: Ledger,
    pub marks: SavedMarks,
    /// Those of the rules, and then those that only marks have.
    pub classes: Classes,
    /// What the user should know of the two files.
    pub notices: Vec<Notice>,
    /// The rules as they are written.
    pub text: String,
}

impl Project {
    /// Opens the `rules` with the marks in `labels`, or else their own. A marked sheet that has moved is sought among `drawings`.
    pub fn open(rules: &Path, labels: Option<&Path>, drawings: &[PathBuf]) -> Result<Self, Error> {
        for path in labels
            .into_iter()
            .chain([rules])
            .filter(|path| !Stored::is_pending(path))
        {
            path.metadata().map_err(Error::reading(path))?;
        }
        Ok(Stored::read(rules, labels, drawings)?.project)
    }

    /// Rules that are in no file, and so have no marks.
    pub fn of_text(name: &str, text: String) -> Result<Self, Error> {
        let rules = Rules::parse(name, &text)?;
        Ok(Self {
            classes: rules.classes.keys().collect(),
            notices: rules.warnings.iter().map(Notice::warning).collect(),
            ledger: Ledger::read(&text),
            marks: SavedMarks::default(),
            rules,
            text,
        })
    }

    /// The files that a count depends on, but for its drawings.
    pub fn files(&self) -> Vec<PathBuf> {
        [self.rules.files.clone(), labels::files(&self.marks.file)].concat()
    }
}
