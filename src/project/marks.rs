//! The saved marks, and which of them belong to a page.
//!
//! A mark belongs to the content that it was drawn on, under any name. Its row never changes when the sheet is
//! revised: it is followed to the revision each time, so an archived copy keeps it too.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::following::{Print, SAME_SHEET};
use super::identity::{Ids, MEMORY, length_in};
use super::{Error, Reading};
use crate::ink::geometry::greatest;
use crate::ink::read::{Page, is_drawing};
use crate::symbols::Sheet;
use crate::symbols::labels::{Label, LabelKind, LabelsError, Table, true_name};

/// A sheet of another name is the revision of a lost one if it has this share of its landmarks.
const RENAMED_REVISION: f64 = 0.8;
/// Every unmarked sheet is compared with each lost page, so only while those are no more than this.
const MOST_LOST_PAGES: usize = 8;

/// What became of a mark on the page at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    /// It was drawn on this very content.
    Drawn,
    /// It was drawn on another revision, and has followed its ink.
    Followed,
    /// Its ink is not on this revision, so it says nothing here.
    Lost,
}

/// A mark on the page at hand.
#[derive(Clone, Debug)]
pub struct Placed {
    /// Among the saved marks.
    pub position: usize,
    /// With its box on this page, in the file's units.
    pub label: Label,
    pub fate: Fate,
}

/// A labels file.
#[derive(Debug, Default)]
pub struct SavedMarks {
    /// Where it was read.
    pub file: PathBuf,
    table: Table,
    by_drawing: FxHashMap<String, Vec<usize>>,
    by_name: FxHashMap<PathBuf, Vec<usize>>,
    /// The marks whose sheets are nowhere to be found.
    strays: Vec<usize>,
    /// The drawings that the command names.
    drawings: Vec<PathBuf>,
    /// Those and the ones beside them, the marked sheets and the labels, by length.
    nearby: OnceLock<FxHashMap<u64, BTreeSet<PathBuf>>>,
    ids: Ids,
    /// By name, the prints that came with a snapshot.
    pub(super) prints: BTreeMap<PathBuf, Print>,
}

impl SavedMarks {
    pub(super) fn new(file: &Path, table: Table, drawings: &[PathBuf]) -> Result<Self, Error> {
        for label in &table.labels {
            (label.read_with.parse::<Reading>())
                .map_err(|cause| LabelsError::new(&label.origin, cause))?;
        }
        let mut marks = Self {
            file: file.to_owned(),
            table,
            drawings: drawings.to_vec(),
            ..Self::default()
        };
        // A file that is gone has moved to wherever its latest content is.
        let (mut moves, mut tried) = (FxHashMap::<PathBuf, PathBuf>::default(), BTreeSet::new());
        for label in marks.labels().iter().rev() {
            if tried.insert((&label.file, &label.drawing))
                && !moves.contains_key(&label.file)
                && !label.file.exists()
            {
                moves.extend(
                    marks
                        .find_content(label)
                        .map(|file| (label.file.clone(), file)),
                );
            }
        }
        for label in &mut marks.table.labels {
            if let Some(file) = moves.get(&label.file) {
                label.file.clone_from(file);
            }
        }
        marks.index();
        Ok(marks)
    }

    fn index(&mut self) {
        (self.by_drawing, self.by_name, self.strays) = Default::default();
        let mut names = FxHashMap::<&Path, (PathBuf, bool)>::default();
        for (at, label) in self.table.labels.iter().enumerate() {
            let (name, exists) = (names.entry(&label.file))
                .or_insert_with(|| (true_name(&label.file), label.file.exists()));
            self.by_name.entry(name.clone()).or_default().push(at);
            self.strays.extend((!*exists).then_some(at));
            if !label.drawing.is_empty() {
                self.by_drawing
                    .entry(label.drawing.clone())
                    .or_default()
                    .push(at);
            }
        }
    }

    pub fn labels(&self) -> &[Label] {
        &self.table.labels
    }

    pub(super) fn table(&self) -> &Table {
        &self.table
    }

    pub(super) fn edit<T>(&mut self, edit: impl FnOnce(&mut Vec<Label>) -> T) -> T {
        let result = edit(&mut self.table.labels);
        self.index();
        result
    }

    /// The files that have marks and cannot be found.
    pub(super) fn lost_sheets(&self) -> BTreeSet<&Path> {
        self.strays
            .iter()
            .map(|&at| &*self.labels()[at].file)
            .collect()
    }

    /// What tells the content of a file from any other. With no marks it is not worth reading for that.
    pub(super) fn id_of(&self, file: &Path) -> String {
        if self.labels().is_empty() {
            String::new()
        } else {
            self.ids.of(file)
        }
    }

    /// A file with the content that a label was drawn on: its own, or one nearby.
    pub(super) fn find_content(&self, label: &Label) -> Option<PathBuf> {
        let has_it = |file: &&PathBuf| self.ids.of(file) == label.drawing;
        let length = length_in(&label.drawing)?;
        let nearby = || {
            self.nearby
                .get_or_init(|| self.list_nearby())
                .get(&length)?
                .iter()
                .find(has_it)
        };
        Some(&label.file).filter(has_it).or_else(nearby).cloned()
    }

    fn list_nearby(&self) -> FxHashMap<u64, BTreeSet<PathBuf>> {
        let files = self.labels().iter().map(|label| &label.file);
        let files = files.chain(&self.drawings).chain([&self.file]);
        let folders: BTreeSet<PathBuf> = files.map(|file| file.with_file_name("")).collect();
        let listed = |folder: PathBuf| {
            let entries = Path::new(".")
                .join(&folder)
                .read_dir()
                .into_iter()
                .flatten()
                .flatten();
            entries.map(move |entry| folder.join(entry.file_name()))
        };
        let beside = folders
            .into_iter()
            .flat_map(listed)
            .filter(|file| is_drawing(file));
        let mut nearby = FxHashMap::<u64, BTreeSet<PathBuf>>::default();
        for file in beside.chain(self.drawings.iter().cloned()) {
            if let Ok(about) = file.metadata() {
                nearby.entry(about.len()).or_default().insert(file);
            }
        }
        nearby
    }

    /// The marks of a file with an `id`: those that were drawn on its content, and those of its other revisions.
    fn of_file(&self, file: &Path, id: &str) -> [Vec<usize>; 2] {
        let named = self
            .by_name
            .get(&true_name(file))
            .map_or(&[][..], Vec::as_slice);
        let is_named = |at: &usize| named.binary_search(at).is_ok();
        let mut drawn = self.by_drawing.get(id).cloned().unwrap_or_default();
        // Content that is known only under another name has taken this name from another sheet.
        let is_other_sheet = !drawn.is_empty() && !drawn.iter().any(is_named);
        // A copy of a sheet has its marks, but counts once however often the original does.
        drawn.retain(|at| {
            let label = &self.labels()[*at];
            let is_original = is_named(at) || file.starts_with(MEMORY);
            label.kind != LabelKind::Times || is_original || self.ids.of(&label.file) != id
        });
        let mut revised = Vec::new();
        for &at in named {
            let label = &self.labels()[at];
            if label.drawing.is_empty() {
                drawn.push(at);
            } else if label.drawing != id && !(is_other_sheet && self.find_content(label).is_some())
            {
                revised.push(at);
            }
        }
        drawn.sort_unstable();
        [drawn, revised]
    }

    /// The marks that may bear on a page, as far as can be told without reading its file.
    pub fn concerning(&self, file: &Path, page: usize) -> impl Iterator<Item = &Label> {
        let length = file.metadata().ok().map(|about| about.len());
        let copied = (self.by_drawing.iter()).filter(|(id, _)| length_in(id) == length);
        let all = (copied.map(|(_, own)| own))
            .chain(self.by_name.get(&true_name(file)))
            .chain([&self.strays]);
        let positions: BTreeSet<usize> = all.flatten().copied().collect();
        (positions.into_iter().map(|at| &self.labels()[at])).filter(move |label| label.page == page)
    }

    /// The options that a page was read with for its last mark.
    pub(super) fn reading(&self, file: &Path, id: &str, page: usize) -> Option<Reading> {
        let [drawn, revised] = self.of_file(file, id);
        let labels = revised.iter().chain(&drawn).map(|&at| &self.labels()[at]);
        let last = labels
            .rev()
            .find(|label| label.page == page && !label.drawing.is_empty())?;
        last.read_with.parse().ok()
    }

    /// The marks of a page of the `file` with an `id`. Those of older revisions come first.
    pub(super) fn on(&self, file: &Path, id: &str, page: &Page, sheet: &Sheet) -> Vec<Placed> {
        let [drawn, revised] = self.of_file(file, id);
        let is_here = |at: &usize| self.labels()[*at].page == page.number;
        let mut placed = Vec::new();
        for positions in self.by_page(revised.iter().copied().filter(is_here)) {
            let (share, followed) = self.followed(&positions, page, sheet);
            // Another sheet now has the name of theirs, which is safe under a new one.
            if share >= SAME_SHEET || self.find_content(&self.labels()[positions[0]]).is_none() {
                placed.extend(followed);
            }
        }
        if drawn.is_empty() && revised.is_empty() {
            placed = self.inherited(page, sheet);
        }
        placed.extend(drawn.into_iter().filter(is_here).map(|position| {
            let label = &self.labels()[position];
            let label = Label {
                bounds: label.bounds_on(page),
                is_relative: false,
                ..label.clone()
            };
            Placed {
                position,
                label,
                fate: Fate::Drawn,
            }
        }));
        placed
    }

    /// The marks of the lost page that an unmarked one is a revision of, if there is such a page.
    fn inherited(&self, page: &Page, sheet: &Sheet) -> Vec<Placed> {
        let strays = self.strays.iter().copied();
        let lost = self.by_page(strays.filter(|&at| self.labels()[at].page == page.number));
        let tried = lost.iter().filter(|_| lost.len() <= MOST_LOST_PAGES);
        let tried: Vec<_> = tried
            .map(|positions| self.followed(positions, page, sheet))
            .collect();
        let file = |placed: &[Placed]| placed[0].label.file.clone();
        let best =
            greatest(&tried, |(share, _)| *share).filter(|(share, _)| *share >= RENAMED_REVISION);
        let best = best.map(|(_, placed)| file(placed));
        (tried
            .into_iter()
            .filter(|(_, placed)| Some(file(placed)) == best))
        .flat_map(|(_, placed)| placed)
        .collect()
    }

    /// Some marks, gathered by the page and revision that they were drawn on, in the order of the file.
    pub(super) fn by_page(&self, positions: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut pages = BTreeMap::<_, Vec<usize>>::new();
        for at in positions {
            let label = &self.labels()[at];
            let name = label.drawing.is_empty().then_some(&label.file);
            pages
                .entry((&label.drawing, name, label.page))
                .or_default()
                .push(at);
        }
        let mut pages = Vec::from_iter(pages.into_values());
        pages.sort();
        pages
    }

    /// The share of their old page that is on this one, and the marks at some `positions` as they now lie.
    pub(super) fn followed(
        &self,
        positions: &[usize],
        page: &Page,
        sheet: &Sheet,
    ) -> (f64, Vec<Placed>) {
        let labels = positions.iter().map(|&at| (at, &self.labels()[at]));
        let lost = |(position, label): (usize, &Label)| Placed {
            position,
            label: label.clone(),
            fate: Fate::Lost,
        };
        let place = Print::place(&self.file, &self.labels()[positions[0]]);
        let carried = (place.file_name()).and_then(|name| self.prints.get(Path::new(name)));
        match carried.cloned().or_else(|| Print::load(&place)) {
            Some(print) => print.follow(labels, page, sheet),
            None => (0.0, labels.map(lost).collect()),
        }
    }
}
