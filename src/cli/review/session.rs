//! A sitting at the review page: its sheets, and what its corrections do.
//!
//! The labels file and the rules file are the state. Each step reads them again, so an edit made
//! meanwhile is kept, and saves the labels before it learns.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use kurbo::Rect;
use serde::Deserialize;

use crate::cli::Error;
use crate::cli::course::{Course, check_own, ledger_of, saved_labels, source_name};
use crate::cli::drawing::rounded_box;
use crate::cli::output::OutputFile;
use crate::cli::selection::Selection;
use crate::ink::threads::apart;
use crate::report::review::Pyramid;
use crate::report::tally::{Findings, Place};
use crate::symbols::Rules;
use crate::symbols::Spotted;
use crate::symbols::labels::{self, Kind, Label, Marks};
use crate::symbols::ledger::{Change, Ledger};
use crate::symbols::teach::Board;
use crate::symbols::weighted::Votes;

pub struct Session {
    rules_path: PathBuf,
    labels_path: PathBuf,
    /// Each is a file and the number of a page.
    pub sheets: Vec<(PathBuf, usize)>,
    /// Apart from the state, so that tiles need not wait for learning.
    pictures: Vec<OnceLock<(Arc<Board>, Pyramid)>>,
    state: Mutex<State>,
}

pub struct State {
    course: Course,
    pub rules: Rules,
    pub labels: Vec<Label>,
    /// The labels before each step.
    pub history: Vec<Vec<Label>>,
    /// The positions of the labels that the rules do not bear out, each with the reason.
    pub unmet: Vec<(usize, String)>,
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
            let finds = self.findings.finds.iter().map(|(find, _)| find);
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
}

impl Session {
    pub fn new(
        rules: &Path,
        labels: &Path,
        sheets: Vec<(PathBuf, usize)>,
        selection: &Selection,
    ) -> Result<Self, Error> {
        let files: Vec<PathBuf> = sheets.iter().map(|(file, _)| file.clone()).collect();
        let state = State {
            course: Course::new(selection),
            rules: Rules::parse(&rules.to_string_lossy(), ledger_of(rules)?.body())?,
            labels: saved_labels(labels, &files)?,
            history: Vec::new(),
            unmet: Vec::new(),
            message: String::new(),
            shown: None,
        };
        Ok(Self {
            rules_path: rules.to_owned(),
            labels_path: labels.to_owned(),
            pictures: sheets.iter().map(|_| OnceLock::new()).collect(),
            sheets,
            state: Mutex::new(state),
        })
    }

    /// Checks that corrections can be saved, and catches up with those that were saved before.
    pub fn start_learning(&self) -> Result<(), Error> {
        OutputFile::claim_to_amend(&self.rules_path, self.files())?;
        OutputFile::claim_to_amend(
            &self.labels_path,
            self.files().iter().chain([&self.rules_path]),
        )?;
        check_own(&self.labels_path)?;
        let mut state = self.state();
        if !state.labels.is_empty() {
            self.learn(&mut state)?;
        }
        Ok(())
    }

    pub fn where_saved(&self) -> String {
        format!(
            "Corrections are saved in {}, and the rules in {}.",
            self.labels_path.display(),
            self.rules_path.display()
        )
    }

    fn files(&self) -> Vec<PathBuf> {
        self.sheets.iter().map(|(file, _)| file.clone()).collect()
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn picture(&self, sheet: usize) -> Result<&(Arc<Board>, Pyramid), Error> {
        if let Some(picture) = self.pictures[sheet].get() {
            return Ok(picture);
        }
        let (file, page) = &self.sheets[sheet];
        let board = self.state().course.board(file, *page)?;
        Ok(self.pictures[sheet]
            .get_or_init(|| (Arc::clone(&board), apart(|| Pyramid::of(&board.page.grey)))))
    }

    /// The state, and the finds of `sheet` under its rules.
    pub fn spotted(&self, sheet: usize) -> Result<(MutexGuard<'_, State>, Arc<Shown>), Error> {
        let ((board, _), (file, _)) = (self.picture(sheet)?, &self.sheets[sheet]);
        let mut state = self.state();
        if let Some(shown) = state.shown.clone().filter(|shown| shown.sheet == sheet) {
            return Ok((state, shown));
        }
        let spotted = board.spot(&state.rules)?;
        let finds = board.finds(&state.rules, &spotted)?;
        let marks = Marks::on(&state.labels, file, &board.page);
        let findings = Findings::new(Place::of(file, &board.page), finds, &board.sheet, &marks);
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
        let ((board, _), (file, page)) = (self.picture(sheet)?, &self.sheets[sheet]);
        let [x0, y0, x1, y1] = correction.bounds;
        let bounds = (board.sheet.to_units()).transform_rect_bbox(Rect { x0, y0, x1, y1 });
        let label = Label {
            file: file.clone(),
            page: *page,
            kind: correction.kind,
            class: correction.label,
            bounds: rounded_box(bounds.intersect(board.sheet.bounds), board.page.size),
            is_relative: false,
            notes: Vec::new(),
            origin: "Nothing was changed".to_owned(),
        };
        let mut state = self.state();
        let before = self.saved()?;
        let mut after = before.clone();
        labels::add(&mut after, label.checked()?);
        let warnings = state.course.cut_legends(&mut after)?;
        self.save(&mut state, after)?;
        state.history.push(before);
        self.learn(&mut state)?;
        (state.message).extend(warnings.iter().map(|warning| format!("{warning}. ")));
        Ok(())
    }

    pub fn undo(&self) -> Result<(), Error> {
        let mut state = self.state();
        // A file that someone has spoilt or replaced meanwhile is not written over.
        self.saved()?;
        let before = state
            .history
            .last()
            .ok_or("There is nothing to undo.")?
            .clone();
        self.save(&mut state, before)?;
        state.history.pop();
        self.learn(&mut state)
    }

    fn saved(&self) -> Result<Vec<Label>, Error> {
        check_own(&self.labels_path)?;
        saved_labels(&self.labels_path, &self.files())
    }

    fn save(&self, state: &mut State, labels: Vec<Label>) -> Result<(), Error> {
        if !self.labels_path.exists() {
            let earlier = ledger_of(&self.rules_path)?;
            let mut ledger = earlier.clone();
            ledger.set_aside(&source_name(&self.rules_path, &self.labels_path));
            self.save_rules(&earlier, &ledger)?;
        }
        let output = OutputFile::claim_to_amend(&self.labels_path, self.files())?;
        output.write(labels::to_table(&labels, &self.labels_path))?;
        state.labels = labels;
        Ok(())
    }

    fn save_rules(&self, earlier: &Ledger, ledger: &Ledger) -> Result<(), Error> {
        if ledger != earlier {
            OutputFile::claim_to_amend(&self.rules_path, self.files())?
                .write(ledger.to_string())?;
        }
        Ok(())
    }

    fn learn(&self, state: &mut State) -> Result<(), Error> {
        let earlier = ledger_of(&self.rules_path)?;
        let mut ledger = earlier.clone();
        ledger.forget(|source| source == source_name(&self.rules_path, &self.labels_path));
        (state.shown, state.unmet) = (None, Vec::new());
        if !state.labels.is_empty() {
            state.course.cut_legends(&mut state.labels)?;
            state.unmet = (state.course.teach(
                &mut ledger,
                &self.rules_path,
                &self.labels_path,
                &state.labels,
            )?)
            .unmet;
        }
        self.save_rules(&earlier, &ledger)?;
        state.rules = Rules::parse(&self.rules_path.to_string_lossy(), ledger.body())?;
        let changes = ledger
            .changes_since(&earlier)
            .into_iter()
            .filter(|(_, change)| *change != Change::Kept);
        state.message = changes
            .map(|(class, change)| format!("{class}: {change}. "))
            .collect();
        Ok(())
    }
}
