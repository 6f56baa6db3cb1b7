//! What the review page asks for, by path, and the replies.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use kurbo::{Point, Rect};
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::session::Session;
use crate::cli::Error;
use crate::project::{Fate, Placed};
use crate::report::embed::data_url;
use crate::report::review::{classes, explained, marked, thumbnail, voted};
use crate::symbols::Source;
use crate::symbols::labels::Label;

pub enum Reply {
    Json(Value),
    Png(Vec<u8>),
}

fn numbers<T: FromStr, const N: usize>(text: &str) -> Option<[T; N]> {
    let all: Option<Vec<T>> = text.split(',').map(|number| number.parse().ok()).collect();
    all?.try_into().ok()
}

impl Session {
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
        let grey = &board.page.grey;
        Ok(match word {
            "view" => Some(Reply::Json(self.view(sheet)?)),
            "tile" if let Some(place) = numbers(rest) => pyramid.tile(grey, place).map(Reply::Png),
            "crop" if let Some([x0, y0, x1, y1]) = numbers(rest) => {
                let area = Some(Rect { x0, y0, x1, y1 }).filter(Rect::is_finite);
                area.map(|area| Reply::Png(thumbnail(grey, area)))
            }
            "find" if let Some([id]) = numbers(rest) => {
                Some(Reply::Json(self.why_found(sheet, id)?))
            }
            "box" if let Some([position]) = numbers::<usize, 1>(rest) => {
                let shown = self.spotted(sheet)?.1;
                let label = shown.findings.marks.get(position).map(|one| &one.label);
                let why = label.map(|label| {
                    self.why_at(
                        sheet,
                        label.bounds_on(&board.page).center(),
                        Some(&label.class),
                    )
                });
                why.transpose()?.map(Reply::Json)
            }
            // The classes count from 1, and 0 is any.
            "point" if let Some([x, y, class]) = numbers::<f64, 3>(rest) => {
                let class = (class as usize).checked_sub(1);
                let class = class.and_then(|class| {
                    self.state()
                        .project
                        .classes
                        .names()
                        .nth(class)
                        .map(str::to_owned)
                });
                let at = board.sheet.to_units() * Point::new(x, y);
                Some(Reply::Json(self.why_at(sheet, at, class.as_deref())?))
            }
            _ => None,
        })
    }

    pub fn post(&self, path: &str, body: &[u8]) -> Result<Option<Reply>, Error> {
        let Some((sheet, word, "")) = self.route(path) else {
            return Ok(None);
        };
        match word {
            "mark" => self.mark(sheet, serde_json::from_slice(body)?)?,
            "unmark" => self.unmark(sheet, serde_json::from_slice(body)?)?,
            "undo" => self.undo()?,
            _ => return Ok(None),
        }
        Ok(Some(Reply::Json(self.view(sheet)?)))
    }

    /// The proof of a find, or its votes. Their ids count from 1.
    fn why_found(&self, sheet: usize, id: NonZeroUsize) -> Result<Value, Error> {
        let ((board, _), (state, shown)) = (self.picture(sheet)?, self.spotted(sheet)?);
        let at = id.get() - 1;
        let find = shown.findings.finds.get(at).map(|one| &one.find);
        if let Some(find) = find.filter(|find| find.source == Source::User) {
            let verdict = format!(
                "You marked this as {}. It counts, though no rule finds it.",
                find.label
            );
            return Ok(
                json!({"label": find.label, "verdict": verdict, "details": "", "literals": []}),
            );
        }
        let proof = find.and_then(|find| board.proof(&state.project.rules, &shown.spotted, find));
        if proof.is_none()
            && let Some(votes) = shown.votes(&state.project.rules, board, at)?
        {
            return Ok(voted(votes));
        }
        Ok(explained(proof.as_ref(), board))
    }

    /// The find or the nearest miss at a point in the file's units. A `class` that the rules lack stands for any.
    fn why_at(&self, sheet: usize, at: Point, class: Option<&str>) -> Result<Value, Error> {
        let ((board, _), state) = (self.picture(sheet)?, self.state());
        let class = class.filter(|&class| state.project.rules.classes.contains_key(class));
        let explanation = board.explain(&state.project.rules, at, class)?;
        if state
            .project
            .rules
            .is_for_votes(explanation.as_ref(), class)
            && let Some(votes) = state.project.rules.votes_at(&board.sheet, at, class)?
        {
            return Ok(voted(&votes));
        }
        Ok(explained(explanation.as_ref(), board))
    }

    fn view(&self, sheet: usize) -> Result<Value, Error> {
        let (board, pyramid) = self.picture(sheet)?;
        let (mut state, shown) = self.spotted(sheet)?;
        let message = std::mem::take(&mut state.message);
        let findings = &shown.findings;
        let boxes =
            (findings.marks.iter().enumerate()).map(|(position, Placed { label, fate, .. })| {
                let is_it = |other: &Label| {
                    (
                        &other.drawing,
                        other.page,
                        other.kind,
                        &other.class,
                        other.bounds,
                    ) == (
                        &label.drawing,
                        label.page,
                        label.kind,
                        &label.class,
                        label.bounds,
                    )
                };
                let unmet = state.unmet.iter().find(|(other, _)| is_it(other));
                let lost = (*fate == Fate::Lost)
                    .then_some("The sheet has been revised, and this mark's ink is not found.");
                marked(
                    sheet,
                    position,
                    label,
                    board,
                    lost.or(unmet.map(|(_, why)| why.as_str())),
                )
            });
        let title = |(file, page): &(PathBuf, usize)| {
            format!(
                "{}, page {page}",
                file.file_name().unwrap_or_default().display()
            )
        };
        let doubtful = findings.counted().filter(|one| !one.find.sure).count();
        let message = match state.project.classes.names().next().is_some() {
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
            "classes": classes(sheet, &state.project.classes, board, findings),
            "boxes": boxes.collect::<Vec<_>>(),
            "can_undo": !state.history.is_empty(),
            "message": message,
        }))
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
            let tile =
                |[level, column, row]: [u32; 3]| format!("{sheet}/tile/{level},{column},{row}");
            let tiles = pyramid.places(&board.page.grey).into_iter().map(tile);
            let pictures: Vec<String> = tiles.chain(paths_of_finds(&view, "picture")).collect();
            let pictures: Result<Vec<_>, _> = pictures.par_iter().map(answer).collect();
            answers.extend(pictures?);
            for path in paths_of_finds(&view, "why") {
                answers.extend([answer(&path)?]);
            }
            answers.insert(format!("{sheet}/view"), view);
        }
        Ok(answers)
    }
}

/// The path that each find of a `view` has under a `key`.
fn paths_of_finds(view: &Value, key: &str) -> Vec<String> {
    let classes = view["classes"].as_array().into_iter().flatten();
    let finds = classes
        .filter_map(|class| class["finds"].as_array())
        .flatten();
    finds
        .filter_map(|find| Some(find[key].as_str()?.to_owned()))
        .collect()
}
