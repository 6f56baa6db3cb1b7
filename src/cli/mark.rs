//! `glyphlog mark`

use std::path::PathBuf;
use std::slice;

use kurbo::Point;
use serde::Serialize;

use super::explain::point;
use super::output::{OutputFile, stdout};
use super::selection::{Selection, region};
use super::teaching::Boxes;
use super::{Error, Status, drawing, message};
use crate::project::{Editor, Fate, Project};
use crate::report::rows::{Format, Rows, corners};
use crate::symbols::Sheet;
use crate::symbols::labels::{Label, LabelKind};

/// Corrects the count of a sheet and teaches nothing, or names its zones. With no option, lists its marks
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glyphlog mark rules.pl plan.pdf --box valve=120,80,160,110 --wrong 400,80,440,110
  glyphlog mark rules.pl plan.pdf --zone 'East wing=500,0,900,0,900,600,700,600'
  glyphlog mark rules.pl set.pdf --page 7 --times 0")]
pub struct Mark {
    /// The rules whose marks these are
    rules: PathBuf,

    /// The drawing
    file: PathBuf,

    /// How to list the marks
    #[arg(long, value_enum, default_value = "table")]
    format: Format,

    #[command(flatten)]
    boxes: Boxes,

    /// A part of the sheet with a count of its own: a box, or the corners of a polygon. May be repeated
    #[arg(long, value_name = "NAME=X,Y,X,Y,...", value_parser = zone, allow_hyphen_values = true)]
    zone: Vec<Label>,

    /// The sheet counts so many times in a total: 0 leaves it out, and more stand for typical floors
    #[arg(long, value_name = "N")]
    times: Option<u16>,

    /// Remove the smallest mark at this point. May be repeated
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    remove: Vec<Point>,

    /// Take over the marks of an earlier revision that has another name
    #[arg(long, value_name = "OLD", conflicts_with_all = ["symbols", "wrong", "ignore", "zone", "times", "remove"])]
    from: Option<PathBuf>,

    #[command(flatten)]
    selection: Selection,
}

fn zone(text: &str) -> Result<Label, &'static str> {
    const ADVICE: &str =
        "give a name and a box or three corners or more, as in East=0,0,300,0,300,200";
    let (name, places) = text.rsplit_once('=').ok_or(ADVICE)?;
    let number = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
    };
    let numbers = places
        .split(',')
        .map(number)
        .collect::<Option<Vec<_>>>()
        .ok_or(ADVICE)?;
    let mut zone = Label {
        kind: LabelKind::Zone,
        class: name.to_owned(),
        origin: format!("--zone {name}"),
        ..Label::default()
    };
    match numbers.as_chunks() {
        ([_, _], []) => zone.bounds = region(places)?,
        (corners @ [_, _, _, ..], []) => {
            zone.corners = corners.iter().map(|&[x, y]| Point::new(x, y)).collect()
        }
        _ => return Err(ADVICE),
    }
    Ok(zone)
}

#[derive(Serialize)]
struct Row<'a> {
    page: usize,
    kind: LabelKind,
    label: &'a str,
    #[serde(rename = "box")]
    bounds: [f64; 4],
    teaches: bool,
    state: Fate,
}

impl Mark {
    pub fn run(self) -> Result<Status, Error> {
        let drawings = slice::from_ref(&self.file);
        let project = drawing::project(&self.rules, None, drawings)?;
        let exception = |label: Label| Label {
            is_exception: label.kind.is_about_a_find(),
            ..label
        };
        let marks: Vec<Label> = (self.boxes.labels().into_iter().map(exception))
            .chain(self.zone.clone())
            .collect();
        if marks.is_empty() && self.times.is_none() && self.remove.is_empty() && self.from.is_none()
        {
            return self.list(&project);
        }
        self.boxes.check_wronged(&self.rules, &project.classes)?;
        let mut editor = Editor::new(&self.rules, None, drawings, self.selection.reading());
        OutputFile::check_to_amend(&self.rules, drawings)?;
        let opened = editor.open(&project, &self.file, self.selection.only_page()?)?;
        let times = self.times.map(|times| Label {
            kind: LabelKind::Times,
            class: times.to_string(),
            bounds: opened.board.sheet.bounds,
            origin: "--times".to_owned(),
            ..Label::default()
        });
        let report = match &self.from {
            Some(old) => {
                let old = editor.open(&project, old, opened.board.page.number)?;
                editor.carry(&old, &opened)?
            }
            None => editor.mark(
                &opened,
                &Vec::from_iter(marks.into_iter().chain(times)),
                &self.remove,
            )?,
        };
        message::notices(&report.notices);
        message::say(&format!(
            "The marks are saved in {}.",
            editor.labels_file().display()
        ));
        Ok(Status::Done)
    }

    fn list(&self, project: &Project) -> Result<Status, Error> {
        let mut rows = Rows::new(self.format, stdout());
        for page in self.selection.pages_for(&self.file, Some(project))? {
            let page = page?;
            let marks = project.marks_on(&self.file, &page, &Sheet::new(&page));
            rows.write(marks.iter().map(|one| Row {
                page: page.number,
                kind: one.label.kind,
                label: &one.label.class,
                bounds: corners(one.label.bounds, drawing::decimals(page.size)),
                teaches: one.label.teaches(),
                state: one.fate,
            }))?;
        }
        rows.finish()?;
        Ok(Status::Done)
    }
}
