//! `glyphlog score finds`

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use kurbo::Rect;
use serde::{Deserialize, Serialize};

use super::output::{Scope, short};
use super::truth::{Name, Whole, full, json_lines, spelling};
use crate::cli::drawing::to_picture;
use crate::cli::output::{OutputFile, outlast_reader, stdout};
use crate::cli::selection::Selection;
use crate::cli::{Error, Status, message};
use crate::report::overlay::{Mark, overlay};
use crate::report::rows::{Format, Rows};
use crate::score::finds::{Boxed, Figures, Matching, matching};

/// Gives precision, recall, F and average precision by class, against labelled boxes
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  glyphlog spot rules.pl sheet.png --format jsonl > found.jsonl\n  glyphlog score finds truth.jsonl found.jsonl --errors pictures/"
)]
pub struct Finds {
    /// The true symbols: JSON lines with the keys file, label and box, and page if not 1
    truth: PathBuf,

    /// What `spot --format jsonl` printed
    found: PathBuf,

    /// The least intersection over union of a right find
    #[arg(long, default_value_t = 0.5)]
    overlap: f64,

    /// A folder in which to draw each sheet that has misses or false finds
    #[arg(long, value_name = "FOLDER")]
    errors: Option<PathBuf>,

    /// How to print the figures
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
}

#[derive(Deserialize)]
struct Line {
    file: String,
    page: Option<Whole>,
    label: Name,
    #[serde(rename = "box")]
    bounds: [f64; 4],
    score: Option<f64>,
    counted: Option<bool>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    scope: Scope<'a>,
    wanted: usize,
    found: usize,
    right: usize,
    precision: Option<f64>,
    recall: Option<f64>,
    f: f64,
    average_precision: f64,
}

impl Finds {
    pub fn run(self) -> Result<Status, Error> {
        if self.errors.is_some() {
            outlast_reader();
        }
        let (mut truth, mut finds) = (read(&self.truth)?, read(&self.found)?);
        spell_files_alike(truth.iter_mut().chain(&mut finds));
        let [wanted, given] = [&truth, &finds].map(|boxes| boxes.iter().map(|boxed| &*boxed.label));
        let spelling = spelling(&self.truth, wanted, given);
        (truth.iter_mut()).for_each(|boxed| boxed.label = spelling.as_in_results(&boxed.label));
        let files = |boxes: &[Boxed]| {
            boxes
                .iter()
                .map(|boxed| boxed.file.clone())
                .collect::<BTreeSet<_>>()
        };
        for file in files(&finds).difference(&files(&truth)) {
            message::warning(
                &self.truth,
                format!("no symbol is labelled in {file}, so all its finds are false"),
            );
        }
        let matching = matching(&truth, &finds, self.overlap);
        let labels: BTreeSet<&str> = truth
            .iter()
            .chain(&finds)
            .map(|boxed| boxed.label.as_str())
            .collect();
        let mut rows = Rows::new(self.format, stdout());
        rows.write(labels.into_iter().map(Some).chain([None]).map(|label| {
            let Figures {
                tally,
                average_precision,
            } = matching.figures(&truth, &finds, label);
            Row {
                scope: Scope::of(label),
                wanted: tally.wanted,
                found: tally.found,
                right: tally.right,
                precision: tally.precision().map(short),
                recall: tally.recall().map(short),
                f: short(tally.f()),
                average_precision: short(average_precision),
            }
        }))?;
        rows.finish()?;
        if let Some(folder) = &self.errors {
            self.draw_errors(folder, &truth, &finds, &matching)?;
        }
        Ok(Status::Done)
    }

    fn draw_errors(
        &self,
        folder: &Path,
        truth: &[Boxed],
        finds: &[Boxed],
        matching: &Matching,
    ) -> Result<(), Error> {
        let misses = truth
            .iter()
            .zip(&matching.is_found)
            .map(|(boxed, &is_good)| (boxed, is_good, "missed"));
        let false_finds = finds
            .iter()
            .zip(&matching.is_right)
            .map(|(boxed, &is_good)| (boxed, is_good, "false"));
        let errors: Vec<_> = misses
            .chain(false_finds)
            .filter(|(_, is_good, _)| !is_good)
            .collect();
        let files: BTreeSet<&str> = errors
            .iter()
            .map(|(boxed, ..)| boxed.file.as_str())
            .collect();
        for (number, file) in (1..).zip(&files) {
            for page in Selection::default().pages(Path::new(file))? {
                let page = page?;
                let to_picture = to_picture(&page);
                let own = errors
                    .iter()
                    .filter(|(boxed, ..)| boxed.file == *file && boxed.page == page.number);
                let marks: Vec<Mark> = own
                    .map(|(boxed, _, kind)| Mark {
                        label: format!("{kind} {}", boxed.label),
                        bounds: to_picture.transform_rect_bbox(boxed.bounds),
                        sure: true,
                        tooltip: format!(
                            "{kind} {} at {:.1},{:.1}",
                            boxed.label,
                            boxed.bounds.center().x,
                            boxed.bounds.center().y
                        ),
                        ink: Vec::new(),
                    })
                    .collect();
                if !marks.is_empty() {
                    let stem = Path::new(file).file_stem().unwrap_or_default().display();
                    let path = folder.join(format!("{number}-{stem}-page-{}.svg", page.number));
                    OutputFile::claim(&path, &files)?.write(overlay(&page, &marks))?;
                }
            }
        }
        Ok(())
    }
}

/// Names each file as it was first named, so that `./a.png` is `a.png`.
fn spell_files_alike<'a>(boxes: impl Iterator<Item = &'a mut Boxed>) {
    let (mut by_name, mut by_path) = (BTreeMap::new(), BTreeMap::new());
    for boxed in boxes {
        let first = |name: &String| {
            by_path
                .entry(full(Path::new(name)))
                .or_insert(name.clone())
                .clone()
        };
        boxed.file = by_name
            .entry(boxed.file.clone())
            .or_insert_with_key(first)
            .clone();
    }
}

/// The boxes of a file of JSON lines. Near misses are not finds.
fn read(path: &Path) -> Result<Vec<Boxed>, Error> {
    let mut boxes = Vec::new();
    for line in json_lines(path)? {
        let Line {
            file,
            page,
            label,
            bounds: [x0, y0, x1, y1],
            score,
            counted,
        } = line;
        if counted != Some(false) {
            boxes.push(Boxed {
                file,
                page: page.map_or(1, |page| page.0),
                label: label.0,
                bounds: Rect::new(x0, y0, x1, y1).abs(),
                score: score.unwrap_or(1.0),
            });
        }
    }
    Ok(boxes)
}
