//! `glyphlog spot`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kurbo::{Affine, BezPath, Size};
use serde::Serialize;

use super::drawing::{self, rounded};
use super::output::{OutputFile, stdout};
use super::selection::Selection;
use super::{Error, Status, batch, inputs, message};
use crate::ink::read::Page;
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

    /// Also list what nearly was a symbol. It is not counted
    #[arg(long)]
    near_misses: bool,

    #[command(flatten)]
    selection: Selection,
}

impl Spot {
    pub fn run(self) -> Result<Status, Error> {
        let rules = drawing::rules(&self.rules)?;
        if !rules.defines_symbols() {
            return Err(format!(
                "{}: there is no clause of symbol/2 to spot with",
                self.rules.display()
            )
            .into());
        }
        let files = inputs::drawings(&self.files)?;
        let overlays = self.overlays(&files)?;
        let work = |path: &Path, page: Page| {
            let place = Place {
                number: page.number,
                page_size: page.page_size,
                size: page.size,
            };
            let sheet = Sheet::new(&page);
            if sheet.is_noise() {
                return Err(format!(
                    "{}: page {} is noise or a halftone, not a line drawing",
                    path.display(),
                    page.number
                )
                .into());
            }
            // Only an overlay needs the grey pixels again.
            let picture = overlays.get(path).map(|output| (output, page));
            let finds = if self.near_misses {
                rules.spot_with_near_misses(&sheet)
            } else {
                rules.spot(&sheet)
            };
            let finds = finds.map_err(|cause| format!("{}: {cause}", path.display()))?;
            if let Some((output, page)) = picture {
                let to_picture = page
                    .to_units()
                    .inverse()
                    .then_scale(page.pixels_per_unit.recip());
                let marks: Vec<_> = finds
                    .iter()
                    .enumerate()
                    .filter(|(_, find)| find.counted)
                    .map(|(index, find)| mark(index, find, to_picture))
                    .collect();
                OutputFile::claim(&self.selection.output_of(page.number, output), &files)?
                    .write(overlay(&page, &marks))?;
            }
            Ok((finds, place))
        };
        let mut rows = Rows::new(self.format, stdout());
        let is_count = matches!(self.format, Format::Table) && !self.list && !self.near_misses;
        let status = batch::pages(
            "spotting",
            &files,
            &self.selection,
            work,
            |path, (finds, place)| {
                let file = path.display().to_string();
                if is_count {
                    rows.write(
                        rules
                            .classes
                            .keys()
                            .map(|label| Count::of(&file, place.number, label, &finds)),
                    )?;
                } else {
                    rows.write(
                        finds
                            .iter()
                            .enumerate()
                            .map(|(index, find)| Row::of(&file, place, index, find)),
                    )?;
                }
                if !finds.iter().any(|find| find.counted) {
                    message::warning(
                        path,
                        format!(
                            "no symbol was found on page {}; `glyphlog explain` says why not",
                            place.number
                        ),
                    );
                }
                Ok(())
            },
        )?;
        rows.finish()?;
        Ok(status)
    }

    /// Where the overlay of each file goes.
    fn overlays<'a>(&self, files: &'a [PathBuf]) -> Result<BTreeMap<&'a Path, PathBuf>, Error> {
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
            OutputFile::claim(&path, &inputs)?;
            Ok((file.as_path(), path))
        };
        files.iter().map(claim).collect()
    }
}

/// The page that some finds are on.
#[derive(Clone, Copy)]
struct Place {
    number: usize,
    page_size: Option<Size>,
    /// Of the part that was read.
    size: Size,
}

#[derive(Serialize)]
struct Count<'a> {
    file: &'a str,
    page: usize,
    label: &'a str,
    count: usize,
    doubtful: usize,
}

impl<'a> Count<'a> {
    fn of(file: &'a str, page: usize, label: &'a str, finds: &[Find]) -> Self {
        let own = || finds.iter().filter(|find| find.label == label);
        Self {
            file,
            page,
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
    page_size: Option<[f64; 2]>,
    id: usize,
    label: &'a str,
    #[serde(rename = "box")]
    bounds: [f64; 4],
    angle: f64,
    mirrored: bool,
    scale: f64,
    score: f64,
    sure: bool,
    twin: Option<&'a str>,
    counted: bool,
}

impl<'a> Row<'a> {
    fn of(file: &'a str, place: Place, index: usize, find: &'a Find) -> Self {
        // Five figures of the page's size, whatever its units are.
        let decimals = (4 - place.size.max_side().log10().floor() as i32).max(1);
        let kurbo::Rect { x0, y0, x1, y1 } = find.bounds;
        Self {
            file,
            page: place.number,
            page_size: place
                .page_size
                .map(|size| [size.width, size.height].map(|length| rounded(length, decimals + 2))),
            id: index + 1,
            label: &find.label,
            bounds: [x0, y0, x1, y1].map(|coordinate| rounded(coordinate, decimals)),
            angle: rounded(find.angle, 0).rem_euclid(360.0),
            mirrored: find.mirrored,
            scale: rounded(find.scale, 2),
            score: rounded(find.score, 3),
            sure: find.sure,
            twin: find.twin.as_deref(),
            counted: find.counted,
        }
    }
}

fn mark(index: usize, find: &Find, to_picture: Affine) -> overlay::Mark {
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
        bounds: to_picture.transform_rect_bbox(*bounds),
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
            .filter_map(|mark| Some(to_picture * mark.path()?))
            .collect::<Vec<BezPath>>(),
    }
}
