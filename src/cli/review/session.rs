//! What the review page asks, and what its corrections do.
//!
//! The labels file and the rules file are the state. Each step reads them again, so an edit made
//! meanwhile is kept, and saves the labels before it learns.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use kurbo::{Point, Rect};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::cli::Error;
use crate::cli::course::{Course, check_own, ledger_of, saved_labels, source_name};
use crate::cli::drawing::rounded_box;
use crate::cli::output::OutputFile;
use crate::cli::selection::Selection;
use crate::cli::spot::uncounted;
use crate::report::review::{Pyramid, classes, data_url, explained, marked, thumbnail};
use crate::report::tally::{Findings, Place};
use crate::symbols::Rules;
use crate::symbols::labels::{self, Kind, Label};
use crate::symbols::ledger::Change;
use crate::symbols::teach::{Board, Spotted};

pub enum Reply {
    Json(Value),
    Png(Vec<u8>),
}

pub struct Session {
    rules_path: PathBuf,
    labels_path: PathBuf,
    sheets: Vec<(PathBuf, usize)>,
    /// Apart from the state, so that tiles need not wait for learning.
    pictures: Vec<OnceLock<(Arc<Board>, Pyramid)>>,
    state: Mutex<State>,
}

struct State {
    course: Course,
    rules: Rules,
    labels: Vec<Label>,
    /// The labels before each step.
    history: Vec<Vec<Label>>,
    unmet: Vec<(usize, String)>,
    message: String,
    /// The sheet that was last spotted with these rules.
    shown: Option<(usize, Spotted, Findings)>,
}

#[derive(Deserialize)]
struct Correction {
    kind: Kind,
    label: String,
    #[serde(rename = "box")]
    bounds: [f64; 4],
}

fn numbers<T: FromStr, const N: usize>(text: &str) -> Option<[T; N]> {
    let all: Option<Vec<T>> = text.split(',').map(|number| number.parse().ok()).collect();
    all?.try_into().ok()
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
        OutputFile::claim(&self.rules_path, self.files())?;
        OutputFile::claim(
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

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn picture(&self, sheet: usize) -> Result<&(Arc<Board>, Pyramid), Error> {
        if let Some(picture) = self.pictures[sheet].get() {
            return Ok(picture);
        }
        let (file, page) = &self.sheets[sheet];
        let board = self.state().course.board(file, *page)?;
        Ok(
            self.pictures[sheet]
                .get_or_init(|| (Arc::clone(&board), Pyramid::of(&board.page.grey))),
        )
    }

    /// A path is a sheet's position, a word, and perhaps some numbers.
    fn route<'a>(&self, path: &'a str) -> Option<(usize, &'a str, &'a str)> {
        let mut parts = path.split('/');
        let sheet = parts
            .next()?
            .parse()
            .ok()
            .filter(|&sheet| sheet < self.sheets.len())?;
        Some((sheet, parts.next()?, parts.next().unwrap_or_default()))
    }

    pub fn get(&self, path: &str) -> Result<Option<Reply>, Error> {
        let Some((sheet, word, rest)) = self.route(path) else {
            return Ok(None);
        };
        let (board, pyramid) = self.picture(sheet)?;
        let explanation = match word {
            "view" => return Ok(Some(Reply::Json(self.view(sheet)?))),
            "tile" => {
                return Ok(numbers(rest)
                    .and_then(|place| pyramid.tile(&board.page.grey, place))
                    .map(Reply::Png));
            }
            "crop" => {
                let area = numbers(rest)
                    .map(|[x0, y0, x1, y1]| Rect { x0, y0, x1, y1 })
                    .filter(Rect::is_finite);
                return Ok(area.map(|area| Reply::Png(thumbnail(&board.page.grey, area))));
            }
            "find" if let Some([id]) = numbers::<usize, 1>(rest) => {
                let state = self.spotted(sheet, board)?;
                state.shown.as_ref().and_then(|(_, spotted, findings)| {
                    board.proof(
                        &state.rules,
                        spotted,
                        &findings.finds.get(id.checked_sub(1)?)?.0,
                    )
                })
            }
            "box" if let Some([position]) = numbers::<usize, 1>(rest) => {
                let state = self.state();
                let Some(label) = state.labels.get(position) else {
                    return Ok(None);
                };
                let class =
                    Some(&*label.class).filter(|class| state.rules.classes.contains_key(*class));
                board.explain(&state.rules, label.bounds_on(&board.page).center(), class)?
            }
            // The classes count from 1, and 0 is any.
            "point" if let Some([x, y, class]) = numbers::<f64, 3>(rest) => {
                let state = self.state();
                let class = (class as usize)
                    .checked_sub(1)
                    .map(|class| state.rules.label(class));
                board.explain(
                    &state.rules,
                    board.sheet.to_units() * Point::new(x, y),
                    class,
                )?
            }
            _ => return Ok(None),
        };
        Ok(Some(Reply::Json(explained(explanation.as_ref(), board))))
    }

    /// The state, with the finds of `sheet` in it.
    fn spotted(&self, sheet: usize, board: &Board) -> Result<MutexGuard<'_, State>, Error> {
        let (mut state, file) = (self.state(), &self.sheets[sheet].0);
        if state
            .shown
            .as_ref()
            .is_none_or(|(shown, ..)| *shown != sheet)
        {
            let spotted = board.spot(&state.rules)?;
            let (finds, left_out) = (
                board.finds(&state.rules, &spotted)?,
                uncounted(&state.labels, file, &board.page),
            );
            let findings =
                Findings::new(Place::of(file, &board.page), finds, &board.sheet, &left_out);
            state.shown = Some((sheet, spotted, findings));
        }
        Ok(state)
    }

    fn view(&self, sheet: usize) -> Result<Value, Error> {
        let ((board, pyramid), (file, page)) = (self.picture(sheet)?, &self.sheets[sheet]);
        let mut state = self.spotted(sheet, board)?;
        let message = std::mem::take(&mut state.message);
        let (_, _, findings) = state.shown.as_ref().expect("it was just spotted");
        let own = (state.labels.iter().enumerate()).filter(|(_, label)| label.is_on(file, *page));
        let boxes = own.map(|(position, label)| {
            let problem = state.unmet.iter().find(|(unmet, _)| *unmet == position);
            marked(
                sheet,
                position,
                label,
                board,
                problem.map(|(_, why)| why.as_str()),
            )
        });
        let title = |(file, page): &(PathBuf, usize)| {
            format!(
                "{}, page {page}",
                file.file_name().unwrap_or_default().display()
            )
        };
        let doubtful = findings.counted().filter(|(find, _)| !find.sure).count();
        let message = match state.rules.defines_symbols() {
            true => format!(
                "{} found, {doubtful} doubtful. {message}",
                findings.finds.len()
            ),
            false => "There are no rules yet. Drag with Shift round a symbol or a legend table."
                .to_owned(),
        };
        Ok(json!({
            "sheets": self.sheets.iter().map(title).collect::<Vec<_>>(),
            "shape": pyramid.shape(&board.page.grey),
            "classes": classes(sheet, &state.rules, board, findings),
            "boxes": boxes.collect::<Vec<_>>(),
            "can_undo": !state.history.is_empty(),
            "message": message,
        }))
    }

    pub fn post(&self, path: &str, body: &[u8]) -> Result<Option<Reply>, Error> {
        let Some((sheet, word @ ("mark" | "undo"), "")) = self.route(path) else {
            return Ok(None);
        };
        let ((board, _), (file, page)) = (self.picture(sheet)?, &self.sheets[sheet]);
        let mut state = self.state();
        check_own(&self.labels_path)?;
        let (before, mut warnings) = (saved_labels(&self.labels_path, &self.files())?, Vec::new());
        let mut after = before.clone();
        if word == "mark" {
            let Correction {
                kind,
                label,
                bounds: [x0, y0, x1, y1],
            } = serde_json::from_slice(body)?;
            let bounds = board
                .sheet
                .to_units()
                .transform_rect_bbox(Rect { x0, y0, x1, y1 });
            let label = Label {
                file: file.clone(),
                page: *page,
                kind,
                class: label,
                bounds: rounded_box(bounds.intersect(board.sheet.bounds), board.page.size),
                is_relative: false,
                origin: "Nothing was changed".to_owned(),
            };
            labels::add(&mut after, label.checked()?);
            warnings = state.course.cut_legends(&mut after)?;
        } else {
            after = state
                .history
                .last()
                .ok_or("There is nothing to undo.")?
                .clone();
        }
        OutputFile::claim(&self.labels_path, self.files())?
            .write(labels::to_table(&after, &self.labels_path))?;
        match word {
            "mark" => state.history.push(before),
            _ => drop(state.history.pop()),
        }
        state.labels = after;
        self.learn(&mut state)?;
        state
            .message
            .extend(warnings.iter().map(|warning| format!("{warning}. ")));
        drop(state);
        Ok(Some(Reply::Json(self.view(sheet)?)))
    }

    fn learn(&self, state: &mut State) -> Result<(), Error> {
        let earlier = ledger_of(&self.rules_path)?;
        let mut ledger = earlier.clone();
        ledger.forget(|source| source == source_name(&self.labels_path));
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
        if ledger != earlier {
            OutputFile::claim(&self.rules_path, self.files())?.write(ledger.to_string())?;
        }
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

    /// All that a read-only page can ask, by path.
    pub fn every_answer(&self) -> Result<Map<String, Value>, Error> {
        let answer = |path: &String| {
            let value = match self.get(path)? {
                Some(Reply::Png(bytes)) => data_url("image/png", &bytes).into(),
                Some(Reply::Json(value)) => value,
                None => Value::Null,
            };
            Ok::<_, Error>((path.clone(), value))
        };
        let mut answers = Map::new();
        for sheet in 0..self.sheets.len() {
            let ((board, pyramid), view) = (self.picture(sheet)?, self.view(sheet)?);
            let each = |list: &Value| list.as_array().cloned().unwrap_or_default();
            let finds: Vec<Value> = each(&view["classes"])
                .iter()
                .flat_map(|class| each(&class["finds"]))
                .collect();
            let paths = |key: &str| -> Vec<String> {
                finds
                    .iter()
                    .filter_map(|find| Some(find[key].as_str()?.to_owned()))
                    .collect()
            };
            let tiles = pyramid.places(&board.page.grey).into_iter();
            let pictures: Vec<String> = (tiles
                .map(|[level, column, row]| format!("{sheet}/tile/{level},{column},{row}")))
            .chain(paths("picture"))
            .collect();
            answers.extend(
                pictures
                    .par_iter()
                    .map(answer)
                    .collect::<Result<Vec<_>, _>>()?,
            );
            answers.extend(
                paths("why")
                    .iter()
                    .map(answer)
                    .collect::<Result<Vec<_>, _>>()?,
            );
            answers.insert(format!("{sheet}/view"), view);
        }
        Ok(answers)
    }
}
