//! Teaching a rules file from labels, as `learn` and `review` both do it.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use kurbo::Rect;

use super::selection::Selection;
use super::{Error, drawing, message};
use crate::logic::syntax::read_text;
use crate::symbols::Rules;
use crate::symbols::labels::{self, Kind, Label, seen_from};
use crate::symbols::ledger::Ledger;
use crate::symbols::teach::{Board, Boxed, Coverage, Tally, Teacher, legend};

/// A sheet is not read for the sake of a class that has this many boxes already.
const ENOUGH_BOXES: usize = 30;

/// The labels file that goes with a rules file. It holds what was marked on sheets for those rules.
pub fn labels_beside(rules: &Path) -> PathBuf {
    rules.with_extension("labels.csv")
}

/// What the ledger of some `rules` calls a labels file, which need not be there yet.
pub fn source_name(rules: &Path, labels: &Path) -> String {
    let way = match labels.file_name().filter(|_| !labels.is_dir()) {
        Some(name) => seen_from(rules, &Path::new(".").join(labels).with_file_name("")).join(name),
        None => seen_from(rules, labels),
    };
    way.display().to_string()
}

/// The text of a file, which is empty if the file is not there yet.
pub fn text_so_far(path: &Path) -> Result<String, Error> {
    if path.exists() && !path.is_file() {
        return Ok(String::new());
    }
    match read_text(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(String::new()),
        text => text.map_err(|cause| format!("{}: {cause}", path.display()).into()),
    }
}

/// The rules that are to be learned again. A mistake in them stops that, for they may hold the user's work.
pub fn ledger_of(rules: &Path) -> Result<Ledger, Error> {
    let text = text_so_far(rules)?;
    Rules::parse(&rules.to_string_lossy(), &text).map_err(|cause| {
        format!("{cause}\nLearning keeps your edits, so mend this first, or start over with `learn --fresh`")
    })?;
    Ok(Ledger::read(&text))
}

/// Says what learning did to each class of a file that had rules `before`.
pub fn say_changes(before: &Ledger, after: &Ledger) {
    if before.body().is_empty() {
        return;
    }
    let changes = after.changes_since(before);
    (changes.iter()).for_each(|(class, change)| message::say(&format!("{class}: {change}")));
    if changes.is_empty() {
        message::say("No rule changed.");
    }
}

/// The labels that are saved at `path`, which new ones will be added to.
pub fn saved_labels(path: &Path, drawings: &[PathBuf]) -> Result<Vec<Label>, Error> {
    Ok(if path.exists() {
        labels::read(path, drawings)?
    } else {
        Vec::new()
    })
}

/// Refuses to save labels over a file that has other columns, or none of ours.
pub fn check_own(path: &Path) -> Result<(), Error> {
    if labels::is_own_table(&text_so_far(path)?) {
        return Ok(());
    }
    Err(format!(
        "{}: glyphlog did not write this file, so it will not add to it",
        path.display()
    )
    .into())
}

/// The sheets that have been read, and what has been learned on them.
pub struct Course {
    pub teacher: Teacher,
    /// The labels box every symbol of their sheets.
    pub is_complete: bool,
    selection: Selection,
    boards: HashMap<(PathBuf, usize), Arc<Board>>,
}

/// How a labels file fared.
pub struct Outcome {
    pub tallies: Vec<Tally>,
    /// The positions of the labels that the rules do not bear out, each with the reason.
    pub unmet: Vec<(usize, String)>,
}

impl Course {
    pub fn new(selection: &Selection) -> Self {
        Self {
            teacher: Teacher::default(),
            is_complete: false,
            selection: selection.clone(),
            boards: HashMap::new(),
        }
    }

    pub fn board(&mut self, file: &Path, page: usize) -> Result<Arc<Board>, Error> {
        let key = (
            file.canonicalize().unwrap_or_else(|_| file.to_owned()),
            page,
        );
        if !self.boards.contains_key(&key) {
            let name = file.file_name().unwrap_or_default().display().to_string();
            let board = Board::new(name, self.selection.numbered(file, page)?);
            drawing::check_is_drawn(&board.sheet, file, page)?;
            self.boards.insert(key.clone(), Arc::new(board));
        }
        Ok(Arc::clone(&self.boards[&key]))
    }

    /// The board of a label, and its box there.
    fn place(&mut self, label: &Label) -> Result<(Arc<Board>, Rect), Error> {
        let origin = &label.origin;
        let board =
            (self.board(&label.file, label.page)).map_err(|cause| format!("{origin}: {cause}"))?;
        let (bounds, page) = (label.bounds_on(&board.page), board.sheet.bounds);
        if bounds.intersect(page).area() <= 0.0 {
            let Rect { x0, y0, x1, y1 } = page.round();
            return Err(format!(
                "{origin}: the box is off the page, which runs from {x0},{y0} to {x1},{y1}"
            )
            .into());
        }
        Ok((board, bounds.intersect(page)))
    }

    /// Gives each legend that has no boxes in it one for each of its symbols. Tells what was passed over.
    pub fn cut_legends(&mut self, labels: &mut Vec<Label>) -> Result<Vec<String>, Error> {
        let mut warnings = Vec::new();
        for table in labels
            .clone()
            .iter()
            .filter(|label| label.kind == Kind::Legend)
        {
            let is_entry = |label: &Label| {
                label.kind == Kind::Symbol
                    && label.is_on(&table.file, table.page)
                    && table.bounds.contains(label.bounds.center())
            };
            if labels.iter().any(is_entry) {
                continue;
            }
            let (board, region) = self.place(table)?;
            let legend = legend(&board, region);
            warnings.extend(legend.warnings);
            if legend.entries.is_empty() {
                return Err(format!(
                    "{}: no symbol with a name beside it is in that box. {}",
                    table.origin,
                    warnings.join(". ")
                )
                .trim()
                .into());
            }
            labels.extend(legend.entries.into_iter().map(|(class, bounds)| Label {
                kind: Kind::Symbol,
                class,
                bounds: drawing::rounded_box(bounds, board.page.size),
                notes: Vec::new(),
                ..table.clone()
            }));
        }
        Ok(warnings)
    }

    /// Adds to the rules of `ledger`, which are in the file `rules`, what the `labels` of `source` teach.
    pub fn teach(
        &mut self,
        ledger: &mut Ledger,
        rules: &Path,
        source: &Path,
        labels: &[Label],
    ) -> Result<Outcome, Error> {
        let positions = needed(labels, source);
        let (mut boards, mut boxes) = (Vec::<Arc<Board>>::new(), Vec::new());
        for label in positions.iter().map(|&index| &labels[index]) {
            let (board, bounds) = self.place(label)?;
            let known = boards.iter().position(|other| Arc::ptr_eq(other, &board));
            boxes.push(Boxed {
                board: known.unwrap_or(boards.len()),
                kind: label.kind,
                class: label.class.clone(),
                bounds,
            });
            boards.extend(known.is_none().then_some(board));
        }
        let boards: Vec<&Board> = boards.iter().map(|board| &**board).collect();
        let is_corrections = !source.is_dir() && check_own(source).is_ok();
        self.teacher.coverage = match (self.is_complete, is_corrections) {
            (true, _) => Coverage::Complete,
            (false, true) => Coverage::Partial,
            (false, false) => Coverage::Unknown,
        };
        self.teacher.poses.clone_from(&ledger.poses);
        let taught =
            (self.teacher).teach(&rules.to_string_lossy(), ledger.body(), &boards, &boxes)?;
        ledger.record(&source_name(rules, source), &taught.text);
        Ok(Outcome {
            tallies: taught.tallies,
            unmet: (taught
                .unmet
                .into_iter()
                .map(|(index, why)| (positions[index], why)))
            .collect(),
        })
    }
}

/// The positions of the labels of `source`, sheet by sheet, less those on sheets that would teach nothing more.
fn needed(labels: &[Label], source: &Path) -> Vec<usize> {
    let mut by_sheet = IndexMap::<(&Path, usize), Vec<usize>>::new();
    for (index, label) in labels.iter().enumerate() {
        by_sheet
            .entry((&label.file, label.page))
            .or_default()
            .push(index);
    }
    let (mut counts, mut positions, mut skipped) = (HashMap::<&str, usize>::new(), Vec::new(), 0);
    for own in by_sheet.values() {
        let mut symbols =
            (own.iter().map(|&index| &labels[index])).filter(|label| label.kind == Kind::Symbol);
        let is_wanted = |label: &Label| counts.get(&*label.class) < Some(&ENOUGH_BOXES);
        let has_wrong = own.iter().any(|&index| labels[index].kind == Kind::Wrong);
        if has_wrong || symbols.clone().any(is_wanted) {
            symbols.for_each(|label| *counts.entry(&label.class).or_default() += 1);
            positions.extend(own);
        } else {
            skipped += usize::from(symbols.next().is_some());
        }
    }
    if skipped > 0 {
        message::warning(
            source,
            format!(
                "{skipped} sheets were not read: each of their classes has {ENOUGH_BOXES} boxes already"
            ),
        );
    }
    positions
}
