//! Boxes on sheets that users have labelled, and the files that hold them: CSV, COCO and YOLO.

mod coco;
mod data_set;
mod marks;
mod sheets;
mod table;
mod yolo;

pub use marks::{Marks, is_about};
pub use table::{is_own_table, to_table};
pub use yolo::{CLASS_LIST, is_yolo_folder, yolo_name};

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use kurbo::{Affine, Rect};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::ink::read::{Page, has_extension};
use crate::logic::syntax::read_text;
use sheets::Places;

/// What a label says of its box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// It holds a symbol of the class.
    #[default]
    Symbol,
    /// It holds no symbol of the class, or without a class none at all.
    Wrong,
    /// It holds a legend table, in which nothing is counted.
    Legend,
    /// Nothing in it is counted.
    Ignore,
}

impl Kind {
    const NAMED: [(Self, &str); 4] = [
        (Self::Symbol, "symbol"),
        (Self::Wrong, "wrong"),
        (Self::Legend, "legend"),
        (Self::Ignore, "ignore"),
    ];

    fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }

    /// Whether finds within the box are left out.
    pub fn is_uncounted(self) -> bool {
        matches!(self, Self::Legend | Self::Ignore)
    }
}

/// One box on one page.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub file: PathBuf,
    pub page: usize,
    pub kind: Kind,
    pub class: String,
    /// In the file's units, or if `is_relative` in shares of the page from its top left.
    pub bounds: Rect,
    pub is_relative: bool,
    /// Where it was written, for messages.
    pub origin: String,
    /// The heading and the cell of each column that the user has added to its table.
    pub notes: Vec<(String, String)>,
}

impl Label {
    /// Its box in the file's units.
    pub fn bounds_on(&self, page: &Page) -> Rect {
        if self.is_relative {
            from_shares(page).transform_rect_bbox(self.bounds)
        } else {
            self.bounds
        }
    }

    pub fn is_on(&self, file: &Path, page: usize) -> bool {
        self.page == page && is_same_file(&self.file, file)
    }

    /// Refuses what cannot be meant.
    pub fn checked(mut self) -> Result<Self, LabelsError> {
        (self.bounds, self.class) = (self.bounds.abs(), self.class.trim().to_owned());
        let cause = if !self.bounds.area().is_normal() {
            "the box has no area"
        } else if self.page == 0 {
            "pages count from 1"
        } else if self.kind == Kind::Symbol && self.class.is_empty() {
            "the symbol has no name"
        } else if self.class.contains(char::is_control) {
            "a name must be one line of text"
        } else {
            return Ok(self);
        };
        Err(LabelsError::new(&self.origin, cause))
    }
}

/// Boxes that have this share of the larger one in common are one box, drawn twice.
const SAME_BOX: f64 = 0.6;

/// Adds `label` in place of any that it repeats or contradicts, whose notes it takes.
pub fn add(labels: &mut Vec<Label>, mut label: Label) {
    labels.retain(|old| {
        let shared = old.bounds.intersect(label.bounds).area();
        let is_same_box = shared >= SAME_BOX * old.bounds.area().max(label.bounds.area());
        let is_about_same = match (old.kind, label.kind) {
            (Kind::Symbol, Kind::Symbol) => true,
            (Kind::Symbol | Kind::Wrong, Kind::Symbol | Kind::Wrong) => {
                old.class == label.class || old.class.is_empty() || label.class.is_empty()
            }
            (one, other) => one == other,
        };
        let is_replaced = is_same_box && is_about_same && old.is_on(&label.file, label.page);
        if is_replaced {
            label.notes.clone_from(&old.notes);
        }
        !is_replaced
    });
    labels.push(label);
}

/// The map from shares of a page to its file's units. Of a DXF file, the page is what it draws.
pub fn from_shares(page: &Page) -> Affine {
    let Rect { x0, y0, x1, y1 } = page.whole;
    let (top, bottom) = match page.page_size {
        Some(_) => (y0, y1),
        None => (y1, y0),
    };
    Affine::new([x1 - x0, 0.0, 0.0, bottom - top, x0, top])
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other
        || (one.canonicalize()).is_ok_and(|one| other.canonicalize().is_ok_and(|own| own == one))
}

/// The way from the folder of `file` to `target`, so that the two can be moved together.
pub fn seen_from(file: &Path, target: &Path) -> PathBuf {
    let whole = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = whole(&Path::new(".").join(file).with_file_name(""));
    let target = whole(target);
    let shared = folder.iter().zip(&target).take_while(|(a, b)| a == b);
    let shared = shared.count();
    if shared <= 1 {
        return target;
    }
    let up = folder.iter().skip(shared).map(|_| "..".as_ref());
    up.chain(target.iter().skip(shared)).collect()
}

/// A mistake in a labels file.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct LabelsError {
    place: String,
    cause: String,
}

impl LabelsError {
    fn new(place: impl std::fmt::Display, cause: impl ToString) -> Self {
        Self {
            place: place.to_string(),
            cause: cause.to_string(),
        }
    }
}

/// Whether `path` is named like a labels file, or is a folder of YOLO labels.
pub fn is_labels(path: &Path) -> bool {
    let endings = ["csv", "tsv", "json", "txt", "yaml", "yml"];
    endings.iter().any(|ending| has_extension(path, ending)) || is_yolo_folder(path)
}

/// The files that [`read`] takes labels from.
pub fn files(path: &Path) -> Vec<PathBuf> {
    if yolo::is_named_by(path) {
        yolo::files(path)
    } else {
        vec![path.to_owned()]
    }
}

/// Reads labels in the format that the name implies. A sheet that is not where they say is sought among `drawings`.
pub fn read(path: &Path, drawings: &[PathBuf]) -> Result<Vec<Label>, LabelsError> {
    let labels = if yolo::is_named_by(path) {
        yolo::read(path, drawings)?
    } else if has_extension(path, "json") {
        Places::of_coco(path, drawings).resolve(coco::read(path, &text_of(path)?)?)?
    } else {
        Places::of_table(path, drawings).resolve(table::read(path, &text_of(path)?)?)?
    };
    // An accent may be one character or two. The first spelling stands, for rules may already have it.
    let mut spellings = HashMap::<String, String>::new();
    let checked = |label: Label| {
        let mut label = label.checked()?;
        let spelling = spellings.entry(label.class.nfc().collect());
        label.class = spelling.or_insert(label.class).clone();
        Ok(label)
    };
    labels.into_iter().map(checked).collect()
}

fn text_of(path: &Path) -> Result<String, LabelsError> {
    let text = read_text(path).map_err(|cause| LabelsError::new(path.display(), cause))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}
