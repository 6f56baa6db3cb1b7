//! What the review page asks for, by path, and the replies.
//!
//! A find is asked about by its box, never by its place in a list, for another tab may have changed the list.

use std::str::FromStr;

use kurbo::{Point, Rect};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::session::{Latest, Session};
use crate::cli::Error;
use crate::ink::geometry::greatest;
use crate::ink::geometry::polygon::overlap;
use crate::project::{Notice, Split, Sum, Totals, locked};
use crate::report::embed::data_url;
use crate::report::palette::colour_of;
use crate::report::review::why::Why;
use crate::report::review::{asset, overruled, tiles};
use crate::symbols::Source;
use crate::symbols::explain::Outcome;
use crate::symbols::labels::is_about;

pub enum Reply {
    Json(Value),
    /// With whether the browser may keep it.
    Png(Vec<u8>, bool),
    /// With its media type.
    File(&'static str, Vec<u8>),
}

/// What is at a point of the sheet's pixels, or why it is not of a class.
#[derive(Deserialize)]
struct Question {
    at: [f64; 2],
    class: Option<String>,
}

fn numbers<T: FromStr, const N: usize>(text: &str) -> Option<[T; N]> {
    let all: Option<Vec<T>> = text.split(',').map(|number| number.parse().ok()).collect();
    all?.try_into().ok()
}

fn rect(text: &str) -> Option<Rect> {
    let [x0, y0, x1, y1] = numbers(text)?;
    Some(Rect { x0, y0, x1, y1 }.abs()).filter(Rect::is_finite)
}

impl Session {
    /// A sheet's position, and the words after it.
    fn route<'a>(&self, path: &'a str) -> Option<(usize, Vec<&'a str>)> {
        let mut words = path.split('/');
        let sheet = words
            .next()?
            .parse()
            .ok()
            .filter(|&at| at < self.sheets.len())?;
        Some((sheet, words.collect()))
    }

    pub fn get(&self, path: &str) -> Result<Option<Reply>, Error> {
        if let Some((kind, text)) = asset(path) {
            return Ok(Some(Reply::File(kind, text.into())));
        }
        let route = self.route(path);
        if let Some((sheet, words)) = &route
            && let [kind @ ("tile" | "crop"), place, look] = words[..]
        {
            return self.picture(*sheet, kind, place, look);
        }
        let latest = &self.refreshed();
        let Some((sheet, words)) = route else {
            const WORKBOOK: &str =
                "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
            return Ok(match path {
                "version" => Some(Reply::Json(latest.version.into())),
                "project" => Some(Reply::Json(self.project(latest))),
                "workbook" => Some(Reply::File(WORKBOOK, self.workbook(latest)?)),
                "book" => Some(Reply::File("text/html; charset=utf-8", self.book(latest)?)),
                _ => None,
            });
        };
        Ok(Some(Reply::Json(match words[..] {
            ["view"] => {
                // With no rules nothing has needed the sheet's strokes yet, and the first box should not wait for them.
                let plot = self.open(latest, sheet)?.board.sheet.plot.clone();
                std::thread::spawn(move || _ = &*plot);
                self.view(latest, sheet)?
            }
            ["count"] => self.row(latest, sheet),
            ["changes"] => self.changes(latest, sheet)?.into(),
            ["switches"] => self.switches(latest, sheet)?,
            ["suggest"] => {
                let (opened, count) = (self.open(latest, sheet)?, self.count(latest, sheet)?);
                let groups = count
                    .findings
                    .suggest(&opened.board.page, &opened.board.sheet);
                latest.shown(sheet, &opened).groups(&groups)
            }
            ["why", place] if let Some(area) = rect(place) => {
                json!(self.why_found(latest, sheet, area)?)
            }
            ["marked"] => {
                return Ok(Some(Reply::File(
                    "application/pdf",
                    self.marked_pdf(latest, sheet)?,
                )));
            }
            _ => return Ok(None),
        })))
    }

    pub fn post(&self, path: &str, body: &[u8]) -> Result<Option<Reply>, Error> {
        let Some((sheet, words)) = self.route(path) else {
            return Ok(None);
        };
        Ok(Some(Reply::Json(match words[..] {
            ["step"] => self.step(sheet, serde_json::from_slice(body)?)?,
            ["why"] => {
                let Question { at: [x, y], class } = serde_json::from_slice(body)?;
                json!(self.why_at(&self.refreshed(), sheet, Point::new(x, y), class.as_deref())?)
            }
            _ => return Ok(None),
        })))
    }

    fn picture(
        &self,
        sheet: usize,
        kind: &str,
        place: &str,
        look: &str,
    ) -> Result<Option<Reply>, Error> {
        let latest = self.latest();
        let opened = self.open(&latest, sheet)?;
        let png = match kind {
            "tile" => numbers(place).and_then(|place| tiles::tile(&opened.board.page, place)),
            _ => {
                rect(place).map(|area| tiles::thumbnail(&opened.board.page, area, tiles::THUMBNAIL))
            }
        };
        Ok(png.map(|png| Reply::Png(png, look == latest.shown(sheet, &opened).look())))
    }

    fn project(&self, latest: &Latest) -> Value {
        let sheets = self
            .sheets
            .iter()
            .map(|one| json!({"name": one.name, "file": one.file.display().to_string()}));
        let notices = latest.project.notices.iter().map(Notice::text);
        json!({
            "version": latest.version,
            "name": self.rules.file_stem().unwrap_or_default().display().to_string(),
            "sheets": Vec::from_iter(sheets),
            "notices": Vec::from_iter(latest.fault.as_deref().into_iter().chain(notices)),
            "undo": latest.undo,
            "redo": latest.redo,
        })
    }

    fn view(&self, latest: &Latest, sheet: usize) -> Result<Value, Error> {
        let opened = self.open(latest, sheet)?;
        let proofs = self.proofs(latest, sheet, &opened)?;
        Ok(latest
            .shown(sheet, &opened)
            .view(&proofs.count.findings, &latest.unmet))
    }

    /// A sheet's row of the table, or why it has none.
    fn row(&self, latest: &Latest, sheet: usize) -> Value {
        let count = match self.count(latest, sheet) {
            Ok(count) => count,
            Err(fault) => return json!({"fault": fault.to_string()}),
        };
        let (classes, before) = (&latest.project.classes, locked(&self.before)[sheet].clone());
        let sums = |findings, split| {
            let sum = |(label, zone, sum): (&str, Option<&str>, Sum)| json!({"label": label, "colour": colour_of(label, classes), "zone": zone, "count": sum.count, "doubtful": sum.doubtful});
            Vec::from_iter(Totals::of(findings, split).rows(classes).map(sum))
        };
        json!({
            "number": count.name.number,
            "times": count.findings.times,
            "sums": sums(&count.findings, Some(Split::Zone)),
            "before": before.as_ref().map(|before| sums(&before.findings, None)),
        })
    }

    /// The proof of the find that has a box in pixels, or its votes. If it is a find no more, whatever is there now.
    fn why_found(&self, latest: &Latest, sheet: usize, area: Rect) -> Result<Why, Error> {
        let (opened, rules) = (self.open(latest, sheet)?, &latest.project.rules);
        let (proofs, board) = (self.proofs(latest, sheet, &opened)?, &opened.board);
        let bounds = board.sheet.to_units().transform_rect_bbox(area);
        let finds = || proofs.count.findings.finds.iter().map(|one| &one.find);
        let there = finds()
            .enumerate()
            .filter(|(_, find)| is_about(bounds, find.bounds));
        let Some((at, find)) = greatest(there, |(_, find)| overlap(bounds, find.bounds)) else {
            return self.why_at(latest, sheet, area.center(), None);
        };
        if find.source == Source::User {
            return Ok(Why::plain(format!(
                "You marked this as {}. It counts, though no rule finds it.",
                find.label
            )));
        }
        if let Some(mut proof) = board.proof(rules, &proofs.spotted, find) {
            proof.settle(find);
            return Ok(Why::of(&proof, board));
        }
        if proofs.votes.get().is_none() {
            _ = proofs
                .votes
                .set(rules.votes_for_finds(&board.sheet, finds())?);
        }
        let votes = proofs.votes.get().and_then(|all| all.get(at)?.as_ref());
        Ok(votes.map_or_else(
            || Why::plain(format!("Found {}.", find.label)),
            Why::of_votes,
        ))
    }

    /// The find or the nearest miss at a point in pixels. A `class` that the rules lack stands for any.
    fn why_at(
        &self,
        latest: &Latest,
        sheet: usize,
        at: Point,
        class: Option<&str>,
    ) -> Result<Why, Error> {
        let (opened, rules) = (self.open(latest, sheet)?, &latest.project.rules);
        let (proofs, board) = (self.proofs(latest, sheet, &opened)?, &opened.board);
        let (at, class) = (
            board.sheet.to_units() * at,
            class.filter(|&class| rules.classes.contains_key(class)),
        );
        let explanation = rules.explain_among(&proofs.spotted, &board.sheet, at, class)?;
        let found = explanation
            .iter()
            .filter(|one| matches!(one.outcome, Outcome::Found));
        let found = found
            .flat_map(|one| &one.scored)
            .next()
            .map(|(find, _)| find);
        if let Some(reason) = overruled(&proofs.count.findings, at, found) {
            return Ok(Why::plain(reason));
        }
        if rules.is_for_votes(explanation.as_ref(), class)
            && let Some(votes) = rules.votes_at(&board.sheet, at, class)?
        {
            return Ok(Why::of_votes(&votes));
        }
        let nothing = || {
            format!(
                "Nothing here is like {}.",
                class.unwrap_or("a class that has been taught")
            )
        };
        Ok(explanation
            .as_ref()
            .map_or_else(|| Why::plain(nothing()), |one| Why::of(one, board)))
    }

    /// All that a read-only page can ask, by path.
    pub fn every_answer(&self) -> Result<Map<String, Value>, Error> {
        let answer = |path: &String| {
            let value = match self.get(path)? {
                Some(Reply::Png(bytes, _)) => data_url("image/png", &bytes).into(),
                Some(Reply::Json(value)) => value,
                _ => Value::Null,
            };
            Ok::<_, Error>((path.clone(), value))
        };
        let latest = self.latest();
        let mut answers = Map::from_iter([answer(&"project".to_owned())?]);
        for sheet in 0..self.sheets.len() {
            let (opened, view) = (self.open(&latest, sheet)?, self.view(&latest, sheet)?);
            let look = latest.shown(sheet, &opened).look();
            let tile = |[level, column, row]: [u32; 3]| {
                format!("{sheet}/tile/{level},{column},{row}/{look}")
            };
            let finds = || items(&view["classes"]).flat_map(|class| items(&class["finds"]));
            let path = |value: &Value| value.as_str().unwrap_or_default().to_owned();
            let crops = finds()
                .chain(items(&view["marks"]))
                .map(|one| path(&one["picture"]));
            let pictures: Vec<String> = tiles::places(&opened.board.page)
                .map(tile)
                .chain(crops)
                .collect();
            answers.extend(
                pictures
                    .par_iter()
                    .map(answer)
                    .collect::<Result<Vec<_>, _>>()?,
            );
            for path in finds()
                .map(|one| path(&one["why"]))
                .chain([format!("{sheet}/count")])
            {
                answers.extend([answer(&path)?]);
            }
            answers.insert(format!("{sheet}/view"), view);
        }
        Ok(answers)
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
