//! Teaching a rules file from labels, as `learn` and `review` both do it.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kurbo::Rect;

use super::selection::Selection;
use super::{Error, drawing, message};
use crate::logic::syntax::read_text;
use crate::symbols::Rules;
use crate::symbols::labels::{self, Kind, Label, seen_from};
use crate::symbols::ledger::Ledger;
use crate::symbols::teach::{Board, Boxed, Tally, Teacher, legend};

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
        let (mut boards, mut boxes) = (Vec::<Arc<Board>>::new(), Vec::new());
        for label in labels {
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
        self.teacher.poses.clone_from(&ledger.poses);
        let taught =
            (self.teacher).teach(&rules.to_string_lossy(), ledger.body(), &boards, &boxes)?;
        ledger.record(&source_name(rules, source), &taught.text);
        Ok(Outcome {
            tallies: taught.tallies,
            unmet: taught.unmet,
        })
    }
}
