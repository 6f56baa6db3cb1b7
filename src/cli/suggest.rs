//! `glyphlog suggest`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use kurbo::Rect;
use serde::Serialize;

use super::journal::Journal;
use super::output::{self, Inputs, stdout};
use super::selection::Selection;
use super::{Error, Status, drawing, message};
use crate::ink::read::{Document, Page, has_extension};
use crate::project::{Place, Project};
use crate::report::overlay::{Mark, overlay};
use crate::report::rows::{Format, Rows, corners};
use crate::symbols::suggest::gathered;

/// Groups the repeated shapes that no rule counts, the likeliest symbol first
#[derive(Debug, clap::Args)]
#[command(
    override_usage = "glyphlog suggest [OPTIONS] [RULES.pl] <FILE>...",
    after_help = "Examples:\n  glyphlog suggest plan.pdf --overlay groups.svg\n  glyphlog suggest rules.pl set/ --format csv"
)]
pub struct Suggest {
    /// Perhaps the rules whose finds are left out, and then drawings or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// How many groups to give
    #[arg(long, value_name = "N", default_value = "40")]
    groups: NonZeroUsize,

    /// Write the sheet with each group in a colour
    #[arg(long, value_name = "GROUPS.svg")]
    overlay: Option<PathBuf>,

    /// A table gives each group's size and a box to teach it by; JSONL and CSV list every instance
    #[arg(long, value_enum, default_value = "table")]
    format: Format,

    #[command(flatten)]
    selection: Selection,
}

#[derive(Serialize)]
struct Row {
    group: usize,
    file: String,
    page: usize,
    page_size: Option<[f64; 2]>,
    #[serde(rename = "box")]
    bounds: [f64; 4],
}

#[derive(Serialize)]
struct Summary {
    group: usize,
    count: usize,
    file: String,
    page: usize,
    /// As `learn --box` takes it.
    #[serde(rename = "box")]
    bounds: String,
}

impl Suggest {
    pub fn run(self) -> Result<Status, Error> {
        let (rules, drawings) = match &self.files[..] {
            [rules] if has_extension(rules, "pl") => {
                return Err("name a drawing after the rules".into());
            }
            [rules, drawings @ ..] if has_extension(rules, "pl") => (Some(rules), drawings),
            all => (None, all),
        };
        let files = drawing::sheets(drawings)?;
        let project = match rules {
            Some(rules) => drawing::project(rules, None, &files)?,
            None => Project::of_text("no rules", String::new())?,
        };
        let inputs = Inputs::new(files.iter().chain(&project.files()));
        if let Some(path) = &self.overlay {
            if files.len() > 1 {
                return Err(
                    format!("there are {} sheets, and an overlay is of one", files.len()).into(),
                );
            }
            output::check_ending(path, "svg")?;
            inputs.claim(path)?;
            output::outlast_reader();
        }
        let work = |path: &Path, page: Page| {
            let (mut groups, notices) =
                project.suggest(path, &page, &drawing::sheet(path, &page)?)?;
            groups.truncate(self.groups.get());
            Ok((Place::of(path, &page), groups, notices))
        };
        let (mut places, mut groups) = (Vec::new(), Vec::new());
        let status = Journal::default().pages_for(
            "searching",
            &files,
            (&self.selection, Some(&project)),
            work,
            |_, (place, own, notices)| {
                message::notices(&notices);
                groups.extend(
                    own.into_iter()
                        .map(|group| group.map(|bounds| (places.len(), bounds))),
                );
                places.push(place);
                Ok(())
            },
        )?;
        let groups = if places.len() > 1 {
            gathered(groups)
        } else {
            groups
        };
        let groups: Vec<_> = groups
            .into_iter()
            .take(self.groups.get())
            .map(|group| group.places)
            .collect();
        self.print(&groups, &places)?;
        if groups.is_empty() && status == Status::Done {
            message::say("No shape that is not counted repeats.");
        }
        for (at, place) in places.iter().enumerate() {
            self.draw(&project, &inputs, (at, place), &groups)?;
        }
        Ok(status)
    }

    fn print(&self, groups: &[Vec<(usize, Rect)>], places: &[Place]) -> Result<(), Error> {
        let mut rows = Rows::new(self.format, stdout());
        for (group, members) in (1..).zip(groups) {
            let row = |&(at, bounds): &(usize, Rect)| {
                let (place, decimals) = (&places[at], drawing::decimals(places[at].size));
                Row {
                    group,
                    file: place.file.display().to_string(),
                    page: place.number,
                    page_size: (place.page_size).map(|size| drawing::rounded_size(size, decimals)),
                    bounds: corners(bounds, decimals),
                }
            };
            let summary = |Row {
                               file,
                               page,
                               bounds: [x0, y0, x1, y1],
                               ..
                           }| Summary {
                group,
                count: members.len(),
                file,
                page,
                bounds: format!("{x0},{y0},{x1},{y1}"),
            };
            match self.format {
                Format::Table => rows.write(members.first().map(row).map(summary))?,
                _ => rows.write(members.iter().map(row))?,
            }
        }
        Ok(rows.finish()?)
    }

    /// The groups are numbered only when every page is done, so the page is read again.
    fn draw(
        &self,
        project: &Project,
        inputs: &Inputs,
        (at, place): (usize, &Place),
        groups: &[Vec<(usize, Rect)>],
    ) -> Result<(), Error> {
        let Some(path) = &self.overlay else {
            return Ok(());
        };
        let reading = project.reading(&place.file, place.number, &self.selection.reading());
        let page = reading.page(&Document::open(&place.file)?, &place.file, place.number)?;
        let mut marks = Vec::new();
        for (group, members) in (1..).zip(groups) {
            marks.extend(
                members
                    .iter()
                    .filter(|(own, _)| *own == at)
                    .map(|(_, bounds)| Mark {
                        label: format!("{group:02}"),
                        bounds: drawing::to_picture(&page).transform_rect_bbox(*bounds),
                        sure: true,
                        tooltip: format!("group {group}, of {}", members.len()),
                        ink: Vec::new(),
                    }),
            );
        }
        let output = inputs.claim(&self.selection.output_of(place.number, path))?;
        Ok(output.write(overlay(&page, &marks))?)
    }
}
