//! Boxes on sheets that users have labelled, and the files that hold them: CSV, COCO and YOLO.

mod coco;
mod data_set;
mod marks;
mod sheets;
mod table;
mod yolo;

pub use marks::{Marks, is_about};
pub use table::{Table, is_own_table};
pub use yolo::{CLASS_LIST, is_yolo_folder, yolo_name};

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use kurbo::{Affine, Point, Rect};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::ink::geometry::polygon;
use crate::ink::read::{Page, has_extension};
use crate::logic::syntax::read_text;
use sheets::Places;

/// What a label says of its box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LabelKind {
    /// It holds a symbol of the class.
    #[default]
    Symbol,
    /// It holds no symbol of the class, or without a class none at all.
    Wrong,
    /// It holds a legend table, in which nothing is counted.
    Legend,
    /// Nothing in it is counted.
    Ignore,
    /// It is a part of the sheet with a name and a count of its own.
    Zone,
    /// The whole sheet counts so many times in a total. The number stands in place of a class.
    Times,
    /// The whole sheet shows the symbols as they are used, with no box round any.
    Unlabelled,
}

impl LabelKind {
    const NAMED: [(Self, &str); 7] = [
        (Self::Symbol, "symbol"),
        (Self::Wrong, "wrong"),
        (Self::Legend, "legend"),
        (Self::Ignore, "ignore"),
        (Self::Zone, "zone"),
        (Self::Times, "times"),
        (Self::Unlabelled, "unlabelled"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }

    /// Whether the box is round one symbol, or one wrong find.
    pub fn is_about_a_find(self) -> bool {
        matches!(self, Self::Symbol | Self::Wrong)
    }

    /// Whether it speaks of a whole page, whatever its box.
    pub fn is_of_a_page(self) -> bool {
        matches!(self, Self::Times | Self::Unlabelled)
    }

    /// Whether finds within the box are left out.
    pub fn is_uncounted(self) -> bool {
        matches!(self, Self::Legend | Self::Ignore)
    }
}

/// One box on one page.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub file: PathBuf,
    pub page: usize,
    pub kind: LabelKind,
    pub class: String,
    /// In the file's units, or if `is_relative` in shares of the page from its top left.
    pub bounds: Rect,
    pub is_relative: bool,
    /// The outline of a zone that is not its box.
    pub corners: Vec<Point>,
    /// It holds for its own place, and no rule is learned from it.
    pub is_exception: bool,
    /// What tells the content of the file that it was drawn on from any other. It is empty if that is not known.
    pub drawing: String,
    /// The options that its page was read with.
    pub read_with: String,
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

    /// The same label where a `map` takes it. A box keeps its sides upright.
    pub fn mapped(&self, map: Affine) -> Self {
        Self {
            bounds: map.transform_rect_bbox(self.bounds),
            corners: self.corners.iter().map(|&corner| map * corner).collect(),
            ..self.clone()
        }
    }

    pub fn contains(&self, point: Point) -> bool {
        self.bounds.contains(point)
            && (self.corners.is_empty() || polygon::contains(&self.corners, point))
    }

    /// Whether rules are learned from it.
    pub fn teaches(&self) -> bool {
        self.kind.is_about_a_find() && !self.is_exception
    }

    /// Whether the learner is given it.
    pub fn is_in_lessons(&self) -> bool {
        self.teaches() || self.kind.is_uncounted() || self.kind == LabelKind::Unlabelled
    }

    /// Whether it repeats or contradicts an `old` label of the same page, and so takes its place.
    pub fn replaces(&self, old: &Self) -> bool {
        /// Boxes that have this share of the larger one in common are one box, drawn twice.
        const SAME_BOX: f64 = 0.6;
        let shared = old.bounds.intersect(self.bounds).area();
        let is_same_box = shared >= SAME_BOX * old.bounds.area().max(self.bounds.area());
        let is_same_class = class_key(&old.class) == class_key(&self.class);
        match (old.kind, self.kind) {
            (LabelKind::Times, LabelKind::Times) => true,
            (LabelKind::Zone, LabelKind::Zone) => is_same_class && is_same_box,
            (LabelKind::Symbol | LabelKind::Wrong, LabelKind::Symbol | LabelKind::Wrong)
                if old.kind != self.kind =>
            {
                is_same_box && (is_same_class || old.class.is_empty() || self.class.is_empty())
            }
            (LabelKind::Wrong, LabelKind::Wrong) => {
                is_same_box && (is_same_class || self.class.is_empty())
            }
            (one, other) => is_same_box && one == other,
        }
    }

    pub fn is_on(&self, file: &Path, page: usize) -> bool {
        self.page == page && is_same_file(&self.file, file)
    }

    /// Refuses what cannot be meant.
    pub fn checked(mut self) -> Result<Self, LabelsError> {
        (self.bounds, self.class) = (self.bounds.abs(), self.class.trim().to_owned());
        if !self.corners.is_empty() {
            self.bounds = polygon::bounds(self.corners.iter().copied());
        }
        let cause = if !self.bounds.area().is_normal() {
            "the box has no area"
        } else if !self.corners.iter().all(|corner| corner.is_finite()) {
            "a corner of the outline is not a number"
        } else if self.page == 0 {
            "pages count from 1"
        } else if self.kind == LabelKind::Symbol && self.class.is_empty() {
            "the symbol has no name"
        } else if self.kind == LabelKind::Zone && self.class.is_empty() {
            "the zone has no name"
        } else if (1..3).contains(&self.corners.len()) {
            "an outline has three corners or more"
        } else if self.kind == LabelKind::Times && self.class.parse::<u16>().is_err() {
            "a sheet counts a whole number of times, from 0 to 65535"
        } else if self.class.contains(char::is_control) {
            "a name must be one line of text"
        } else {
            return Ok(self);
        };
        Err(LabelsError::new(&self.origin, cause))
    }
}

/// A name less what typing changes: case, the width and composition of its letters, and a full stop at its end.
pub fn folded(name: &str) -> String {
    let name = name.trim().nfkc().collect::<String>().to_lowercase();
    match name.strip_suffix('.') {
        Some(rest) if rest.ends_with(char::is_alphanumeric) => rest.to_owned(),
        _ => name,
    }
}

/// What the spellings of one class have in common. Spacing tells no two apart either.
pub fn class_key(name: &str) -> String {
    folded(name).split_whitespace().collect()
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
    one == other || true_name(one) == true_name(other)
}

/// The folder that a file is in, or would be in.
pub fn folder_of(file: &Path) -> PathBuf {
    Path::new(".").join(file).with_file_name("")
}

/// The one name of a file, with links followed. Of a file that is not there, it is that of its place.
pub fn true_name(path: &Path) -> PathBuf {
    let in_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    let whole = || std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    (path.canonicalize().ok().or_else(in_folder)).unwrap_or_else(whole)
}

/// The way from the folder of `file` to `target`, so that the two can be moved together.
pub fn seen_from(file: &Path, target: &Path) -> PathBuf {
    let (folder, target) = (true_name(&folder_of(file)), true_name(target));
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
    pub fn new(place: impl std::fmt::Display, cause: impl ToString) -> Self {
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
        return Ok(Table::parse(path, &text_of(path)?, drawings)?.labels);
    };
    checked(labels)
}

/// The labels of the table at `path`, checked, and each with the way to its sheet.
fn on_their_sheets(
    labels: Vec<Label>,
    path: &Path,
    drawings: &[PathBuf],
) -> Result<Vec<Label>, LabelsError> {
    checked(Places::of_table(path, drawings).resolve(labels)?)
}

fn checked(labels: Vec<Label>) -> Result<Vec<Label>, LabelsError> {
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
