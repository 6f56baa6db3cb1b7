//! A sitting at the review page: its sheets, and what its corrections do.
//!
//! The project's files are the state. Each step reads them again, so what others saved meanwhile is kept, and saves its
//! mark before it learns.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use kurbo::{Point, Rect};
use serde::Deserialize;

use crate::cli::output::OutputFile;
use crate::cli::selection::Selection;
use crate::cli::{Error, message};
use crate::ink::threads::apart;
use crate::project::pages::rounded_box;
use crate::project::{Editor, Findings, Opened, Project, Report, Step};
use crate::report::review::Pyramid;
use crate::symbols::labels::{Kind, Label};
use crate::symbols::ledger::Change;
use crate::symbols::teach::Board;
use crate::symbols::weighted::Votes;
use crate::symbols::{Rules, Spotted};

pub struct Session {
    rules_path: PathBuf,
    /// Each is a file and the number of a page.
    pub sheets: Vec<(PathBuf, usize)>,
    /// Apart from the state, so that tiles need not wait for learning.
    pictures: Vec<OnceLock<(Opened, Pyramid)>>,
    state: Mutex<State>,
}

pub struct State {
    editor: Editor,
    pub project: Project,
    pub history: Vec<Step>,
    /// The marks that the rules do not bear out, each with the reason.
    pub unmet: Vec<(Label, String)>,
    /// What the last step did, until the page has been told.
    pub message: String,
    shown: Option<Arc<Shown>>,
}

/// The sheet that was last spotted with these rules.
pub struct Shown {
    sheet: usize,
    pub spotted: Spotted,
    pub findings: Findings,
    /// Of each find. They take a reading of the whole sheet, so they wait until one is asked for.
    votes: OnceLock<Vec<Option<Votes>>>,
}

impl Shown {
    /// The votes for the find at a position, if weighted clauses made it.
    pub fn votes(&self, rules: &Rules, board: &Board, at: usize) -> Result<Option<&Votes>, Error> {
        if self.votes.get().is_none() && rules.weighs(None) {
            let finds = self.findings.finds.iter().map(|one| &one.find);
            _ = self.votes.set(rules.votes_for_finds(&board.sheet, finds)?);
        }
        Ok(self.votes.get().and_then(|all| all.get(at)?.as_ref()))
    }
}

/// A box that the user drew, in the sheet's pixels.
#[derive(Deserialize)]
pub struct Correction {
    kind: Kind,
    label: String,
    #[serde(rename = "box")]
    bounds: [f64; 4],
    /// Unless it is false, the rules learn from it.
    teaches: Option<bool>,
}

impl Session {
    pub fn new(
        rules: &Path,
        labels: Option<&Path>,
        sheets: Vec<(PathBuf, usize)>,
        selection: &Selection,
    ) -> Result<Self, Error> {
        let mut files: Vec<PathBuf> = sheets.iter().map(|(file, _)| file.clone()).collect();
        files.dedup();
        let editor = Editor::new(rules, labels, &files, selection.reading());
        let state = State {
            project: editor.project(false)?,
            editor,
            history: Vec::new(),
            unmet: Vec::new(),
            message: String::new(),
            shown: None,
        };
        Ok(Self {
            rules_path: rules.to_owned(),
            pictures: sheets.iter().map(|_| OnceLock::new()).collect(),
            sheets,
            state: Mutex::new(state),
        })
    }

    /// Checks that corrections can be saved. Rules that exist are left as they are, and missing ones are learned from the marks.
    pub fn start(&self) -> Result<(), Error> {
        let (mut state, files) = (self.state(), self.sheets.iter().map(|(file, _)| file));
        OutputFile::check_to_amend(&self.rules_path, files.clone())?;
        OutputFile::check_to_amend(&state.editor.labels_file(), files.chain([&self.rules_path]))?;
        state.editor.check_labels()?;
        message::notices(&state.project.notices);
        if !self.rules_path.exists() && state.project.marks.labels().iter().any(Label::teaches) {
            let report = state.editor.learn_from(&mut Step::default())?;
            state.catch_up(report)?;
        }
        Ok(())
    }

    pub fn where_saved(&self) -> String {
        format!(
            "Corrections are saved in {}, and the rules in {}.",
            self.state().editor.labels_file().display(),
            self.rules_path.display()
        )
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn opened(&self, sheet: usize) -> Result<&(Opened, Pyramid), Error> {
        if let Some(picture) = self.pictures[sheet].get() {
            return Ok(picture);
        }
        let ((file, page), mut state) = (&self.sheets[sheet], self.state());
        let State {
            editor, project, ..
        } = &mut *state;
        let opened = editor.open(project, file, *page)?;
        drop(state);
        let pyramid = || apart(|| Pyramid::of(&opened.board.page.grey));
        Ok(self.pictures[sheet].get_or_init(|| (opened.clone(), pyramid())))
    }

    pub fn picture(&self, sheet: usize) -> Result<(&Board, &Pyramid), Error> {
        let (opened, pyramid) = self.opened(sheet)?;
        Ok((&opened.board, pyramid))
    }

    /// The state, and the count of `sheet` in its project.
    pub fn spotted(&self, sheet: usize) -> Result<(MutexGuard<'_, State>, Arc<Shown>), Error> {
        let ((opened, _), mut state) = (self.opened(sheet)?, self.state());
        if let Some(shown) = state.shown.clone().filter(|shown| shown.sheet == sheet) {
            return Ok((state, shown));
        }
        let (findings, spotted) = state.project.count_opened(opened)?;
        let shown = Arc::new(Shown {
            sheet,
            spotted,
            findings,
            votes: OnceLock::new(),
        });
        state.shown = Some(Arc::clone(&shown));
        Ok((state, shown))
    }

    pub fn mark(&self, sheet: usize, correction: Correction) -> Result<(), Error> {
        let (board, _) = self.picture(sheet)?;
        let [x0, y0, x1, y1] = correction.bounds;
        let bounds = (board.sheet.to_units()).transform_rect_bbox(Rect { x0, y0, x1, y1 });
        let label = Label {
            kind: correction.kind,
            class: correction.label,
            bounds: rounded_box(bounds.intersect(board.sheet.bounds), board.page.size),
            is_exception: correction.teaches == Some(false) && correction.kind.is_about_a_find(),
            origin: "Nothing was changed".to_owned(),
            ..Label::default()
        };
        self.step(sheet, &[label], &[])
    }

    /// Removes the mark at a point, which is in the sheet's pixels.
    pub fn unmark(&self, sheet: usize, [x, y]: [f64; 2]) -> Result<(), Error> {
        let (board, _) = self.picture(sheet)?;
        self.step(sheet, &[], &[board.sheet.to_units() * Point::new(x, y)])
    }

    fn step(&self, sheet: usize, added: &[Label], removed: &[Point]) -> Result<(), Error> {
        let ((opened, _), mut state) = (self.opened(sheet)?, self.state());
        let marked = state.editor.mark(opened, added, removed)?;
        let (notices, state) = (marked.notices.clone(), &mut *state);
        state.history.push(marked.step.clone());
        state.catch_up(marked)?;
        if let Some(step) = (state.history.last_mut())
            .filter(|step| step.teaches() && !added.iter().any(|label| label.is_exception))
        {
            let mut learned = state.editor.learn_from(step)?;
            learned.notices.extend(notices);
            state.catch_up(learned)?;
        }
        Ok(())
    }

    pub fn undo(&self) -> Result<(), Error> {
        let state = &mut *self.state();
        let report =
            (state.editor).undo(state.history.last().ok_or("There is nothing to undo.")?)?;
        state.history.pop();
        state.catch_up(report)
    }
}

impl State {
    /// Takes in the files as a step has left them.
    fn catch_up(&mut self, report: Report) -> Result<(), Error> {
        (self.project, self.shown) = (self.editor.project(false)?, None);
        if !report.tallies.is_empty() || !report.unmet.is_empty() {
            self.unmet = report.unmet;
        }
        let changes = report
            .changes
            .iter()
            .filter(|(_, change)| *change != Change::Kept);
        let changes = changes.map(|(class, change)| format!("{class}: {change}. "));
        self.message = (changes.chain(
            report
                .notices
                .iter()
                .map(|notice| format!("{}. ", notice.text())),
        ))
        .collect();
        Ok(())
    }
}
