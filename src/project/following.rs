//! Following the marks of an old revision of a page to the new one.
//!
//! The old file may be gone by then, so a print of each marked page is kept: its landmarks, and the ink in each box.

use std::fs;
use std::path::{Path, PathBuf};

use kurbo::Rect;
use serde::{Deserialize, Serialize};

use super::align::{Alignment, Landmarks};
use super::files::{private_beside, write_private};
use super::pages::rounded_box;
use super::patch::Patch;
use super::{Error, Fate, Placed};
use crate::ink::geometry::polygon::overlap;
use crate::ink::read::Page;
use crate::symbols::Sheet;
use crate::symbols::labels::Label;

/// A page with this share of an old one's landmarks is a revision of it. Two sheets of a set share little more than their frame.
pub const SAME_SHEET: f64 = 0.45;
/// A box that overlaps a printed one by this much is that box, as a spreadsheet may have rounded it.
const SAME_BOX: f64 = 0.95;

/// One page of a file.
#[derive(Clone, Copy)]
pub struct Revision<'a> {
    pub file: &'a Path,
    pub page: &'a Page,
    pub sheet: &'a Sheet,
}

/// The share of one revision that is on another, and the `marks` that hold on the first as they lie on the second.
pub fn carried(from: Revision, marks: &[Placed], to: Revision) -> (f64, Vec<Placed>) {
    let (mut print, holding) = (
        Print::of(from.page, from.sheet),
        marks.iter().filter(|one| one.fate != Fate::Lost),
    );
    holding
        .clone()
        .for_each(|one| print.add(from.sheet, &one.label));
    print.follow(
        holding.map(|one| (one.position, &one.label)),
        to.page,
        to.sheet,
    )
}

/// What is kept of a marked page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Print {
    landmarks: Landmarks,
    boxes: Vec<([f64; 4], Patch)>,
}

impl Print {
    pub fn of(page: &Page, sheet: &Sheet) -> Self {
        Self {
            landmarks: Landmarks::of(page, sheet),
            boxes: Vec::new(),
        }
    }

    /// Where the print of a label's page is kept, for the labels file at `labels`.
    pub fn place(labels: &Path, label: &Label) -> PathBuf {
        // The id comes from a cell that anything may have been typed into.
        let id = label
            .drawing
            .replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
        private_beside(labels, format!("{id}-{}.json", label.page))
    }

    /// One that is missing or spoilt is none. Its marks are then reported, and not followed.
    pub fn load(path: &Path) -> Option<Self> {
        Self::parse(&fs::read(path).ok()?)
    }

    pub fn parse(bytes: &[u8]) -> Option<Self> {
        serde_json::from_slice(bytes).ok()
    }

    pub fn save(&self, path: &Path) -> Result<(), Error> {
        write_private(
            path,
            &serde_json::to_vec(self).map_err(|cause| Error::writing(path)(cause.into()))?,
        )
    }

    fn patch(&self, bounds: Rect) -> Option<&Patch> {
        let is_same = |&&([x0, y0, x1, y1], _): &&([f64; 4], Patch)| {
            overlap(Rect { x0, y0, x1, y1 }, bounds) >= SAME_BOX
        };
        self.boxes.iter().find(is_same).map(|(_, patch)| patch)
    }

    /// Adds the ink of a label that is about a find.
    pub fn add(&mut self, sheet: &Sheet, label: &Label) {
        let bounds @ Rect { x0, y0, x1, y1 } = label.bounds;
        if label.kind.is_about_a_find() && self.patch(bounds).is_none() {
            self.boxes
                .push(([x0, y0, x1, y1], Patch::of(sheet, bounds)));
        }
    }

    /// The share of the printed page that is on a new one, and some of its `labels` as they lie there. Each is given with its position.
    pub fn follow<'a>(
        &self,
        labels: impl Iterator<Item = (usize, &'a Label)>,
        page: &Page,
        sheet: &Sheet,
    ) -> (f64, Vec<Placed>) {
        let alignment = Alignment::of(&self.landmarks, page, sheet);
        let share = alignment.share();
        let follow = |(position, old): (usize, &Label)| {
            let map = alignment.map_at(old.bounds.center());
            let mut label = old.mapped(map);
            label.bounds = if old.kind.is_of_a_page() {
                sheet.bounds
            } else {
                rounded_box(label.bounds, page.size)
            };
            let patch = self
                .patch(old.bounds)
                .filter(|_| old.kind.is_about_a_find());
            let holds = share >= SAME_SHEET
                && patch.is_none_or(|patch| patch.is_on(sheet, old.bounds, map));
            Placed {
                position,
                label,
                fate: if holds { Fate::Followed } else { Fate::Lost },
            }
        };
        (share, labels.map(follow).collect())
    }
}
