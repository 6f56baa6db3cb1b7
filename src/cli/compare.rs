//! `glyphlog compare`

use std::path::{Path, PathBuf};

use kurbo::{Line, Shape};
use serde::Serialize;

use super::output::{self, Inputs, stdout};
use super::selection::Selection;
use super::{Error, Status, drawing, message};
use crate::ink::read::{Document, Page};
use crate::project::{Comparison, Counted, Difference, Project, Revision, What};
use crate::report::overlay::{Mark, overlay};
use crate::report::rows::{Format, Rows, corners};

/// Says which symbols a revision added, removed, moved or retagged
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  glyphlog compare rules.pl plan-A.pdf plan-B.pdf --overlay changes.svg"
)]
pub struct Compare {
    /// The rules that find the symbols
    rules: PathBuf,

    /// The earlier drawing
    old: PathBuf,

    /// The later one. Pages are compared by their numbers
    new: PathBuf,

    /// Write the later sheet with the changes marked
    #[arg(long, value_name = "CHANGES.svg")]
    overlay: Option<PathBuf>,

    /// How to print the changes
    #[arg(long, value_enum, default_value = "table")]
    format: Format,

    #[command(flatten)]
    selection: Selection,
}

#[derive(Serialize)]
struct Row<'a> {
    change: What,
    label: &'a str,
    page: usize,
    #[serde(rename = "box")]
    bounds: [f64; 4],
    tag: Option<&'a str>,
    value: Option<&'a str>,
    old_box: Option<[f64; 4]>,
    old_tag: Option<&'a str>,
    old_value: Option<&'a str>,
}

impl Compare {
    pub fn run(self) -> Result<Status, Error> {
        let files = [self.old.clone(), self.new.clone()];
        let project = drawing::project(&self.rules, None, &files)?;
        let inputs = Inputs::new(files.iter().chain(&project.files()));
        if let Some(path) = &self.overlay {
            output::check_ending(path, "svg")?;
            inputs.claim(path)?;
            output::outlast_reader();
        }
        let documents = [Document::open(&self.old)?, Document::open(&self.new)?];
        let last = documents[0].page_count().max(documents[1].page_count());
        let (mut rows, mut status, mut count) = (Rows::new(self.format, stdout()), Status::Done, 0);
        for number in self.selection.numbers(last) {
            match self.page(&project, &documents, number, &inputs) {
                Ok((differences, decimals)) => {
                    count += differences.len();
                    rows.write(differences.iter().map(|one| Row::of(one, number, decimals)))?;
                }
                Err(error) => {
                    message::error(error);
                    status = Status::Error;
                }
            }
        }
        rows.finish()?;
        if count == 0 && status == Status::Done {
            message::say("No symbol changed.");
        }
        Ok(status)
    }

    /// The differences on one page, and the decimals that its two revisions are given to. Marks them, if that is wanted.
    fn page(
        &self,
        project: &Project,
        [old, new]: &[Document; 2],
        number: usize,
        inputs: &Inputs,
    ) -> Result<(Vec<Difference>, [i32; 2]), Error> {
        let read = |document: &Document, file: &Path| {
            let page = self.selection.read(document, file, number, Some(project))?;
            Ok::<_, Error>((drawing::sheet(file, &page)?, page))
        };
        let alone = |what, document: &Document, file: &Path| {
            let (sheet, page) = read(document, file)?;
            let findings = project.count(file, &page, &sheet)?;
            message::warning(file, format!("the other revision has no page {number}"));
            let differences = findings
                .finds
                .into_iter()
                .map(|one| Difference::alone(what, one));
            Ok::<_, Error>((
                Comparison {
                    differences: differences.collect(),
                    notices: findings.notices,
                },
                page.size,
                page,
            ))
        };
        let (comparison, old_size, shown) = if number > old.page_count() {
            alone(What::Added, new, &self.new)?
        } else if number > new.page_count() {
            alone(What::Removed, old, &self.old)?
        } else {
            let ((old_sheet, old_page), (sheet, page)) =
                (read(old, &self.old)?, read(new, &self.new)?);
            let old = Revision {
                file: &self.old,
                page: &old_page,
                sheet: &old_sheet,
            };
            let new = Revision {
                file: &self.new,
                page: &page,
                sheet: &sheet,
            };
            (project.compare(old, new)?, old_page.size, page)
        };
        message::notices(&comparison.notices);
        if let Some(path) = &self.overlay {
            let marks = comparison.differences.iter().map(|one| mark(one, &shown));
            let output = inputs.claim(&self.selection.output_of(number, path))?;
            output.write(overlay(&shown, &Vec::from_iter(marks)))?;
        }
        Ok((
            comparison.differences,
            [old_size, shown.size].map(drawing::decimals),
        ))
    }
}

impl<'a> Row<'a> {
    fn of(difference: &'a Difference, page: usize, [old_decimals, decimals]: [i32; 2]) -> Self {
        let (old, new) = (difference.old.as_ref(), difference.new.as_ref());
        let tag = |one: &'a Counted| one.tag.tag.as_deref();
        let value = |one: &'a Counted| one.tag.value.as_deref();
        Self {
            change: difference.what,
            label: difference.label(),
            page,
            bounds: corners(difference.bounds, decimals),
            tag: new.and_then(tag),
            value: new.and_then(value),
            old_box: old.map(|one| corners(one.find.bounds, old_decimals)),
            old_tag: old.and_then(tag),
            old_value: old.and_then(value),
        }
    }
}

/// A moved symbol has a line from where it was.
fn mark(difference: &Difference, page: &Page) -> Mark {
    let (to_picture, what) = (
        drawing::to_picture(page),
        format!("{:?}", difference.what).to_lowercase(),
    );
    let tags = [("was", &difference.old), ("is", &difference.new)].into_iter();
    let tags = tags
        .filter_map(|(when, one)| Some(format!("\n{when} {}", one.as_ref()?.tag.tag.as_ref()?)));
    let way =
        (difference.origin).map(|origin| Line::new(origin.center(), difference.bounds.center()));
    Mark {
        label: format!("{what} {}", difference.label()),
        bounds: to_picture.transform_rect_bbox(difference.bounds),
        sure: true,
        tooltip: format!("{what} {}{}", difference.label(), String::from_iter(tags)),
        ink: Vec::from_iter(way.map(|line| to_picture * line.to_path(0.0))),
    }
}
