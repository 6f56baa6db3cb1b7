//! `glyphlog explain`

use std::io::Write;
use std::path::PathBuf;

use kurbo::Point;
use serde::Serialize;

use super::output::{Inputs, stdout};
use super::selection::Selection;

use super::{Error, Status, drawing, message};
use crate::report::explanation::{in_english, marks, rows};
use crate::report::overlay::overlay_of_classes;
use crate::report::rows::{Format, Rows};
use crate::report::votes;

use crate::symbols::weighted::Votes;

/// Gives the proof of the find at a point, or the nearest miss
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  glyphlog explain rules.pl sheet.png --at 410,385")]
pub struct Explain {
    /// The rules, learned or written by hand
    rules: PathBuf,

    /// The drawing
    file: PathBuf,

    /// A point of the symbol, in the file's units, as `spot` gives them. Leave it out for the votes on a picture of one symbol
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    at: Option<Point>,

    /// Ask why it is, or is not, this class
    #[arg(long, value_name = "CLASS")]
    label: Option<String>,

    /// Draw the symbol on the page in this file, with the ink that each cost is charged for
    #[arg(long, value_name = "OUT.svg", requires = "at")]
    overlay: Option<PathBuf>,

    /// A table is a page in English; JSONL and CSV give a row for each literal
    #[arg(long, value_enum, default_value = "table")]
    format: Format,

    #[command(flatten)]
    selection: Selection,
}

pub(super) fn point(text: &str) -> Result<Point, &'static str> {
    let numbers = text
        .split_once(',')
        .and_then(|(x, y)| x.trim().parse::<f64>().ok().zip(y.trim().parse().ok()));
    numbers
        .map(Point::from)
        .ok_or("give two numbers with a comma between them, as in 410,385")
}

impl Explain {
    pub fn run(self) -> Result<Status, Error> {
        let project = drawing::project(&self.rules, None, std::slice::from_ref(&self.file))?;
        let rules = &project.rules;
        if let Some(label) = self
            .label
            .as_ref()
            .filter(|&label| !rules.classes.contains_key(label))
        {
            let known = rules
                .classes
                .keys()
                .map(String::as_str)
                .collect::<Vec<_>>()
                .join(", ");
            return Err(format!(
                "{}: there is no class {label}; the classes are {known}",
                self.rules.display()
            )
            .into());
        }
        let page = self.selection.page_for(&self.file, Some(&project))?;
        let label = self.label.as_deref();
        let Some(at) = self.at else {
            if !rules.weighs(label) {
                return Err(
                    "give --at X,Y: only weighted clauses are explained for a whole picture".into(),
                );
            }
            return self.print_votes(rules.votes_for(&page, label)?);
        };
        let sheet = drawing::sheet(&self.file, &page)?;
        let (Point { x, y }, bounds) = (at, sheet.bounds);
        if !bounds.contains(at) {
            return Err(format!(
                "{}: {x},{y} is off the page, which runs from {},{} to {},{}",
                self.file.display(),
                bounds.x0,
                bounds.y0,
                bounds.x1,
                bounds.y1
            )
            .into());
        }
        message::notices(&project.marks_at(&self.file, &page, &sheet, at));
        let explanation = rules.explain(&sheet, at, label)?;
        if rules.is_for_votes(explanation.as_ref(), label) {
            return self.print_votes(rules.votes_at(&sheet, at, label)?);
        }
        if let Some(path) = &self.overlay {
            let marks = explanation
                .iter()
                .flat_map(|one| marks(one, drawing::to_picture(&page)));
            let inputs = Inputs::new(rules.files.iter().chain([&self.file]));
            inputs.claim(path)?.write(overlay_of_classes(
                &page,
                &Vec::from_iter(marks),
                &project.classes,
            ))?;
        }
        let nothing =
            format!("Nothing is found at {x},{y}: no rule has a shape to start from there.\n");
        let english = explanation.as_ref().map_or(nothing, in_english);
        self.print(&english, explanation.iter().flat_map(rows))
    }

    fn print_votes(&self, found: Option<Votes>) -> Result<Status, Error> {
        let nothing = "Nothing is found: there is no ink there that could be a symbol.\n";
        let english = found.as_ref().map_or(nothing.to_owned(), votes::in_english);
        self.print(&english, found.iter().flat_map(votes::rows))
    }

    fn print(
        &self,
        english: &str,
        rows: impl Iterator<Item = impl Serialize>,
    ) -> Result<Status, Error> {
        match self.format {
            Format::Table => stdout().write_all(english.as_bytes())?,
            format => Rows::new(format, stdout()).write(rows)?,
        }
        Ok(Status::Done)
    }
}
