//! `glyphlog spot`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kurbo::{BezPath, Size};
use serde::Serialize;

use super::drawing::{self, rounded};
use super::output::{OutputFile, stdout};
use super::{Error, Status, batch, inputs, message};
use crate::report::overlay::{self, overlay};
use crate::report::rows::{Format, Rows};
use crate::symbols::{Find, Sheet};

/// Finds symbols on whole sheets
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  glyphlog spot rules.pl sheet.png --overlay found.svg")]
pub struct Spot {
    /// The rules, learned or written by hand
    rules: PathBuf,

    /// Drawings, or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// Write the sheet with its finds marked. For several sheets, name a folder
    #[arg(long, value_name = "FOUND.svg")]
    overlay: Option<PathBuf>,

    /// A table counts the finds by class; JSONL and CSV list each one
    #[arg(long, value_enum, default_value = "table")]
    format: Format,

    /// List each find in the table too
    #[arg(long)]
    list: bool,
}

impl Spot {
    pub fn run(self) -> Result<Status, Error> {
        let rules = drawing::rules(&self.rules)?;
        let files = inputs::drawings(&self.files)?;
        let overlays = self.overlays(&files)?;
        let work = |path: &Path| {
            let page = drawing::page(path)?;
            let sheet = Sheet::new(&page);
            // Only an overlay needs the grey pixels again.
            let picture = overlays.get(path).map(|output| (output, page));
            let finds = rules
                .spot(&sheet)
                .map_err(|cause| format!("{}: {cause}", path.display()))?;
            if let Some((output, page)) = picture {
                output.write(overlay(
                    &page,
                    &finds.iter().enumerate().map(mark).collect::<Vec<_>>(),
                ))?;
            }
            Ok((finds, sheet.size))
        };
        let mut rows = Rows::new(self.format, stdout());
        let is_count = matches!(self.format, Format::Table) && !self.list;
        let status = batch::run("spotting", &files, work, |path, (finds, size)| {
            let file = path.display().to_string();
            if is_count {
                rows.write(
                    rules
                        .classes
                        .keys()
                        .map(|label| Count::of(&file, label, &finds)),
                )?;
            } else {
                rows.write(
                    finds
                        .iter()
                        .enumerate()
                        .map(|(index, find)| Row::of(&file, size, index, find)),
                )?;
            }
            if finds.is_empty() {
                message::warning(path, "no symbol was found; `glyphlog explain` says why not");
            }
            Ok(())
        })?;
        rows.finish()?;
        Ok(status)
    }

    /// Where the overlay of each file goes.
    fn overlays<'a>(&self, files: &'a [PathBuf]) -> Result<BTreeMap<&'a Path, OutputFile>, Error> {
        let Some(target) = &self.overlay else {
            return Ok(BTreeMap::new());
        };
        if files.len() > 1 && !target.is_dir() {
            return Err(format!(
                "{}: there are {} sheets, so --overlay must name a folder that exists",
                target.display(),
                files.len()
            )
            .into());
        }
        let inputs: Vec<&PathBuf> = files.iter().chain([&self.rules]).collect();
        let mut uses = BTreeMap::<String, usize>::new();
        let claim = |file: &'a PathBuf| {
            let name = file
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            // Sheets in different folders may share a name.
            let count = uses
                .entry(name.to_lowercase())
                .and_modify(|count| *count += 1)
                .or_insert(1);
            let name = if *count == 1 {
                format!("{name}.found.svg")
            } else {
                format!("{name}.{count}.found.svg")
            };
            let path = if target.is_dir() {
                target.join(name)
            } else {
                target.clone()
            };
            Ok((file.as_path(), OutputFile::claim(&path, &inputs)?))
        };
        files.iter().map(claim).collect()
    }
}

#[derive(Serialize)]
struct Count<'a> {
    file: &'a str,
    label: &'a str,
    count: usize,
    doubtful: usize,
}

impl<'a> Count<'a> {
    fn of(file: &'a str, label: &'a str, finds: &[Find]) -> Self {
        let own = || finds.iter().filter(|find| find.label == label);
        Self {
            file,
            label,
            count: own().count(),
            doubtful: own().filter(|find| !find.sure).count(),
        }
    }
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    page: usize,
    page_size: [f64; 2],
    id: usize,
    label: &'a str,
    #[serde(rename = "box")]
    bounds: [f64; 4],
    angle: f64,
    mirrored: bool,
    scale: f64,
    score: f64,
    sure: bool,
}

impl<'a> Row<'a> {
    fn of(file: &'a str, size: Size, index: usize, find: &'a Find) -> Self {
        // Five figures of the page's size, whatever its units are.
        let decimals = (4 - size.max_side().log10().floor() as i32).max(1);
        let kurbo::Rect { x0, y0, x1, y1 } = find.bounds;
        Self {
            file,
            page: 1,
            page_size: [size.width, size.height].map(|length| rounded(length, decimals + 2)),
            id: index + 1,
            label: &find.label,
            bounds: [x0, y0, x1, y1].map(|coordinate| rounded(coordinate, decimals)),
            angle: rounded(find.angle, 0).rem_euclid(360.0),
            mirrored: find.mirrored,
            scale: rounded(find.scale, 2),
            score: rounded(find.score, 3),
            sure: find.sure,
        }
    }
}

fn mark((index, find): (usize, &Find)) -> overlay::Mark {
    let Find {
        label,
        bounds,
        score,
        angle,
        ..
    } = find;
    let hand = if find.mirrored { ", mirrored" } else { "" };
    let centre = bounds.center();
    overlay::Mark {
        label: label.clone(),
        bounds: *bounds,
        sure: find.sure,
        tooltip: format!(
            "{} {label}\nscore {score:.2}, turned {:.0}°{hand}\nat {:.1},{:.1}",
            index + 1,
            rounded(*angle, 0),
            centre.x,
            centre.y
        ),
        ink: find
            .marks
            .iter()
            .filter_map(|mark| mark.path())
            .collect::<Vec<BezPath>>(),
    }
}
