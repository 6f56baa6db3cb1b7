//! What the user's steps do to the project. Each is saved whole or not at all, and can be undone and redone.

use kurbo::{Point, Rect};
use serde::Deserialize;
use serde_json::{Value, json};

use super::session::{Latest, Session};
use super::switches::Switches;
use crate::cli::Error;
use crate::project::pages::{decimals, rounded_box};
use crate::project::{Editor, Notice, Opened, Report, Step, locked};
use crate::symbols::labels::{Label, LabelKind};

#[derive(Deserialize)]
#[serde(tag = "step", rename_all = "lowercase")]
pub enum Request {
    Mark {
        /// That of the sheet as the boxes were drawn on it.
        frame: Option<String>,
        #[serde(default)]
        add: Vec<Drawn>,
        #[serde(default)]
        remove: Vec<Drawn>,
        /// Unless it is false, the rules learn from it.
        teaches: Option<bool>,
    },
    Times {
        times: u16,
    },
    Switch(Switches),
    Rename {
        old: String,
        new: String,
    },
    Remove {
        class: String,
    },
    Undo,
    Redo,
}

/// A mark, in the sheet's pixels.
#[derive(Deserialize)]
pub struct Drawn {
    kind: LabelKind,
    label: String,
    #[serde(rename = "box")]
    bounds: [f64; 4],
    #[serde(default)]
    corners: Vec<[f64; 2]>,
}

/// The steps of this sitting. Its holder is the one who makes a step.
pub struct History {
    pub editor: Editor,
    done: Vec<Entry>,
    undone: Vec<Entry>,
}

struct Entry {
    step: Step,
    sheet: usize,
    /// What the user did, as in `reject 2 × valve`.
    title: String,
}

impl History {
    pub fn new(editor: Editor) -> Self {
        Self {
            editor,
            done: Vec::new(),
            undone: Vec::new(),
        }
    }
}

impl Drawn {
    fn label(&self, on: &Opened) -> Label {
        let ([x0, y0, x1, y1], board) = (self.bounds, &on.board);
        let (to_units, size) = (board.sheet.to_units(), board.page.size);
        let corner = |&[x, y]: &[f64; 2]| {
            let scale = 10_f64.powi(decimals(size));
            ((to_units * Point::new(x, y)).to_vec2() * scale).round() / scale
        };
        Label {
            kind: self.kind,
            class: self.label.clone(),
            bounds: rounded_box(to_units.transform_rect_bbox(Rect { x0, y0, x1, y1 }), size),
            corners: self
                .corners
                .iter()
                .map(|own| corner(own).to_point())
                .collect(),
            origin: "Your box".to_owned(),
            ..Label::default()
        }
    }
}

fn title_of_marks(added: &[Drawn], removed: &[Drawn]) -> String {
    let Some(Drawn { kind, label, .. }) = added.first() else {
        return match removed.len() {
            1 => "remove a mark".to_owned(),
            count => format!("remove {count} marks"),
        };
    };
    match (kind, added.len()) {
        (LabelKind::Symbol, 1) => format!("mark {label}"),
        (LabelKind::Symbol, count) => format!("mark {count} × {label}"),
        (LabelKind::Wrong, 1) => format!("reject {label}"),
        (LabelKind::Wrong, count) => format!("reject {count} × {label}"),
        (LabelKind::Legend, _) => "learn a legend table".to_owned(),
        (LabelKind::Ignore, _) => "leave an area out".to_owned(),
        (LabelKind::Zone | LabelKind::Times | LabelKind::Unlabelled, _) => {
            format!("add the zone {label}")
        }
    }
}

impl Session {
    /// Makes a step on a sheet, and tells what became of the counts. After an error, nothing has been saved.
    pub fn step(&self, sheet: usize, request: Request) -> Result<Value, Error> {
        let history = &mut *locked(&self.history);
        let latest = self.refreshed();
        let sheet = match request {
            Request::Undo => history.done.last().ok_or("there is nothing to undo")?.sheet,
            Request::Redo => {
                history
                    .undone
                    .last()
                    .ok_or("there is nothing to redo")?
                    .sheet
            }
            _ => sheet,
        };
        // A sheet that cannot be counted has no changes to show, but the step may be what mends it.
        _ = self
            .open(&latest, sheet)
            .and_then(|opened| self.proofs(&latest, sheet, &opened));
        let before: Vec<_> = (0..self.sheets.len())
            .map(|at| self.known_count(&latest, at))
            .collect();
        let (title, report) = match request {
            Request::Undo => turn(
                &mut history.editor,
                &mut history.done,
                &mut history.undone,
                "undo",
            )?,
            Request::Redo => turn(
                &mut history.editor,
                &mut history.undone,
                &mut history.done,
                "redo",
            )?,
            request => {
                let (title, report) = self.make(&mut history.editor, &latest, sheet, request)?;
                history.undone.clear();
                history.done.push(Entry {
                    step: report.step.clone(),
                    sheet,
                    title: title.clone(),
                });
                (title, report)
            }
        };
        *locked(&self.before) = before.clone();
        let is_new = |(label, _): &&(Label, String)| {
            !latest
                .unmet
                .iter()
                .any(|(old, _)| old.bounds == label.bounds)
        };
        let unmet = report
            .unmet
            .iter()
            .filter(is_new)
            .map(|(_, why)| why.as_str());
        let mut notices = Vec::from_iter(
            unmet
                .chain(report.notices.iter().map(Notice::text))
                .map(str::to_owned),
        );
        let latest = self.update(|latest| {
            if !report.tallies.is_empty() || !report.unmet.is_empty() {
                latest.unmet = report.unmet;
            }
            [latest.undo, latest.redo] =
                [&history.done, &history.undone].map(|all| Some(all.last()?.title.clone()));
        });
        let changes = self
            .changes(&latest, sheet)
            .map_err(|fault| notices.push(fault.to_string()));
        // Sheets that are at hand are soon counted again. The others wait for the table.
        let stale = (0..self.sheets.len())
            .filter(|&at| at != sheet && self.known_count(&latest, at).is_none());
        let (near, far): (Vec<_>, Vec<_>) =
            stale.partition(|&at| before[at].is_some() && self.at_hand(&latest, at).is_some());
        Ok(json!({
            "title": title, "sheet": sheet, "changes": changes.unwrap_or_default(), "notices": notices,
            "others": near, "uncounted": far.len(),
        }))
    }

    /// What the last step did to the count of a sheet.
    pub fn changes(&self, latest: &Latest, sheet: usize) -> Result<Vec<Value>, Error> {
        let opened = self.open(latest, sheet)?;
        let after = &self.proofs(latest, sheet, &opened)?.count.findings;
        let before = locked(&self.before)[sheet].clone();
        let changes = before.map(|before| {
            latest
                .shown(sheet, &opened)
                .changes(&before.findings, after)
        });
        Ok(changes.unwrap_or_default())
    }

    fn make(
        &self,
        editor: &mut Editor,
        latest: &Latest,
        sheet: usize,
        request: Request,
    ) -> Result<(String, Report), Error> {
        let times_mark = |on: &Opened, times: usize| Label {
            kind: LabelKind::Times,
            class: times.to_string(),
            bounds: on.board.sheet.bounds,
            ..Label::default()
        };
        Ok(match request {
            Request::Mark {
                frame,
                add,
                remove,
                teaches,
            } => {
                let on = self.open(latest, sheet)?;
                if frame.is_some_and(|frame| frame != latest.shown(sheet, &on).frame()) {
                    return Err("the drawing has changed since you saw it, so look again".into());
                }
                let added = add.iter().map(|one| one.label(&on)).map(|label| Label {
                    is_exception: teaches == Some(false) && label.kind.is_about_a_find(),
                    bounds: label
                        .bounds
                        .intersect(rounded_box(on.board.sheet.bounds, on.board.page.size)),
                    ..label
                });
                let removed = Vec::from_iter(remove.iter().map(|one| one.label(&on)));
                (
                    title_of_marks(&add, &remove),
                    editor.correct(&on, &Vec::from_iter(added), &removed)?,
                )
            }
            Request::Times { times } => {
                let on = self.open(latest, sheet)?;
                let report = editor.correct(&on, &[times_mark(&on, times.into())], &[])?;
                (format!("count the sheet {times} times"), report)
            }
            // A page is read as it was for its last mark, so the one that says how often it counts is made anew.
            Request::Switch(switches) => {
                let (listed, times) = (
                    &self.sheets[sheet],
                    self.count(latest, sheet)?.findings.times,
                );
                let reading = self
                    .given
                    .or(switches.applied_to(self.reading(latest, sheet))?);
                let on = self.shelf.open(&listed.file, listed.page, &reading)?;
                (
                    "change what is read".to_owned(),
                    editor.correct(&on, &[times_mark(&on, times)], &[])?,
                )
            }
            Request::Rename { old, new } => {
                let classes = &latest.project.classes;
                let title = match classes
                    .position(&new)
                    .filter(|&at| Some(at) != classes.position(&old))
                {
                    Some(_) => format!("merge {old} into {new}"),
                    None => format!("rename {old} to {new}"),
                };
                (title, editor.edit_classes(&[(old, new)], &[])?)
            }
            Request::Remove { class } => (
                format!("remove {class}"),
                editor.edit_classes(&[], &[class])?,
            ),
            Request::Undo | Request::Redo => unreachable!("these are no new steps"),
        })
    }
}

/// Takes back the last step of one list, and puts that on the other.
fn turn(
    editor: &mut Editor,
    from: &mut Vec<Entry>,
    to: &mut Vec<Entry>,
    verb: &str,
) -> Result<(String, Report), Error> {
    let last = from.last().ok_or("there is no such step")?;
    let (report, title) = (editor.undo(&last.step)?, format!("{verb} “{}”", last.title));
    let step = report.step.clone();
    to.extend(from.pop().map(|last| Entry { step, ..last }));
    Ok((title, report))
}
