//! `glyphlog spot`

use std::io::{self, Write};
use std::mem::take;
use std::path::{Path, PathBuf};

use kurbo::{Affine, BezPath};
use serde::Serialize;

use super::course::{labels_beside, saved_labels, text_so_far};
use super::deliveries::{Deliveries, Picture, places};
use super::drawing::{self, rounded};
use super::journal::Resume;
use super::output::{Inputs, OutputFile};

use super::selection::Selection;
use super::{Error, Status, inputs, message};
use crate::ink::read::Page;
use crate::report::overlay::{self, overlay};
use crate::report::rows::{Format, Rows, corners};
use crate::report::tally::{Findings, Place, Split};
use crate::symbols::labels::{self, Label};
use crate::symbols::ledger::Ledger;
use crate::symbols::tags::Tag;
use crate::symbols::{Find, Rules, Scaled};

/// Finds symbols on whole sheets
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glyphlog spot rules.pl sheet.png --overlay found.svg
  glyphlog spot rules.pl plan.pdf --counts counts.csv --pdf marked.pdf --format csv > finds.csv")]
// These files gather what a run finds, and a resumed run finds only the rest.
#[command(mut_arg("resume", |resume| resume.conflicts_with_all(["pdf", "counts", "coco", "yolo"])))]
pub struct Spot {
    /// The rules, learned or written by hand
    rules: PathBuf,

    /// Drawings, or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// A table counts the finds by class; JSONL and CSV list each one
    #[arg(long, value_enum, default_value = "table")]
    format: Format,

    /// List each find in the table too
    #[arg(long)]
    list: bool,

    /// Also list what nearly was a symbol. It is not counted
    #[arg(long)]
    near_misses: bool,

    /// Split each class's count by the text at its finds
    #[arg(long, value_enum)]
    by: Option<Split>,

    /// Count nothing in the legends and ignored parts that this file marks [default: RULES.labels.csv]
    #[arg(long, value_name = "LABELS.csv")]
    labels: Option<PathBuf>,

    #[command(flatten)]
    resume: Resume,

    #[command(flatten)]
    deliveries: Box<Deliveries>,

    #[command(flatten)]
    selection: Selection,
}

impl Spot {
    pub fn run(mut self) -> Result<Status, Error> {
        let rules = drawing::rules(&self.rules)?;
        if !rules.defines_symbols() {
            return Err(format!(
                "{}: there is no clause of symbol/2 to spot with",
                self.rules.display()
            )
            .into());
        }
        let files = inputs::drawings(&take(&mut self.files))?;
        let labels_file = self
            .labels
            .clone()
            .unwrap_or_else(|| labels_beside(&self.rules));
        let labels = match self.labels {
            Some(_) => labels::read(&labels_file, &files)?,
            None => saved_labels(&labels_file, &files)?,
        };
        let journal =
            take(&mut self.resume).open(self.format, &self, &[&self.rules, &labels_file])?;
        // Finds must not replace the labels that the rules were learned from.
        let ledger = Ledger::read(&text_so_far(&self.rules)?);
        let taught = ledger
            .sources()
            .map(|source| self.rules.with_file_name("").join(source));
        let taught = taught.filter(|source| labels::is_labels(source));
        let taught: Vec<_> = taught.flat_map(|source| labels::files(&source)).collect();
        let inputs = Inputs::new(
            files
                .iter()
                .chain(&rules.files)
                .chain(&taught)
                .chain(&labels::files(&labels_file)),
        );
        let overlays = places(
            &files,
            &inputs,
            ("--overlay", self.deliveries.overlay.as_ref()),
            inputs::FOUND,
        )?;
        let mut courier = self.deliveries.courier(&rules, &files, &inputs, self.by)?;
        let work = |path: &Path, page: Page| {
            let overlay = overlays
                .get(path)
                .map(|output| self.selection.output_of(page.number, output));
            let overlay = overlay.map(|output| inputs.claim(&output)).transpose()?;
            self.spot_page(&rules, &labels, path, page, overlay)
        };
        let mut rows = Rows::new(self.format, journal.stdout());
        let mut delivered = Status::Done;
        let emit = |_: &Path, (findings, (scales, faults), picture): (Findings, Notes, _)| {
            for fault in faults {
                message::error(format!("{fault}; its class is not counted"));
                delivered = Status::Error;
            }
            scales
                .iter()
                .for_each(|zone| note_scale(&findings.place, zone));
            self.print(&findings, &rules, &mut rows)?;
            if let Err(error) = courier.add(&findings, picture) {
                message::error(error);
                delivered = Status::Error;
            }
            Ok(())
        };
        let status = journal.pages("spotting", &files, &self.selection, work, emit)?;
        courier.finish()?;
        rows.finish()?;
        Ok(status.max(delivered))
    }

    /// The finds of a page, notes on it, and its pixels if a delivery needs them. Draws them in `output`, if there is one.
    fn spot_page(
        &self,
        rules: &Rules,
        labels: &[Label],
        path: &Path,
        page: Page,
        output: Option<OutputFile>,
    ) -> Result<(Findings, Notes, Option<Picture>), Error> {
        let (place, sheet) = (Place::of(path, &page), drawing::sheet(path, &page)?);
        let uncounted = labels::uncounted(labels, path, &page);
        // Few outputs need the grey pixels again.
        let needs_picture = self.deliveries.needs_picture();
        let page = (needs_picture || output.is_some()).then_some(page);
        let fault = |cause| format!("{}: {cause}", path.display());
        let (spotted, faults) = rules.spotted_despite_faults(&sheet).map_err(fault)?;
        let faults = faults.into_iter().map(fault).collect();
        let mut finds = rules.finds(&spotted, &sheet).map_err(fault)?;
        finds.retain(|find| find.counted || self.near_misses);
        let scales = spotted.other_scales(&sheet);
        let findings = Findings::new(place, finds, &sheet, &uncounted);
        if let Some((output, page)) = output.zip(page.as_ref()) {
            let to_picture = drawing::to_picture(page);
            let marks = findings.counted().enumerate();
            let marks: Vec<_> = marks
                .map(|(index, (find, _))| mark(index, find, to_picture))
                .collect();
            output.write(overlay(page, &marks))?;
        }
        let page = page.filter(|_| needs_picture);
        Ok((
            findings,
            (scales, faults),
            page.map(|page| ((*page.grey).clone(), sheet.to_units().inverse())),
        ))
    }

    fn print(
        &self,
        findings: &Findings,
        rules: &Rules,
        rows: &mut Rows<impl Write>,
    ) -> io::Result<()> {
        let (file, place) = (findings.place.file.display().to_string(), &findings.place);
        if self.format == Format::Table && !self.list && !self.near_misses {
            rows.write(findings.counts(rules, self.by))?;
        } else {
            let finds = findings.finds.iter().enumerate();
            rows.write(finds.map(|(index, (find, tag))| Row::of(&file, place, index, find, tag)))?;
        }
        if findings.counted().next().is_none() {
            let number = place.number;
            let warning =
                format!("no symbol was found on page {number}; `glyphlog explain` says why not");
            message::warning(&place.file, warning);
        }
        Ok(())
    }
}

/// The zones of a page at other scales, and the errors of the classes that failed on it.
type Notes = (Vec<Scaled>, Vec<String>);

fn note_scale(place: &Place, Scaled { bounds, scale }: &Scaled) {
    let [x0, y0, x1, y1] = corners(*bounds, drawing::decimals(place.size));
    let number = place.number;
    let note =
        format!("page {number}: {x0},{y0},{x1},{y1} is read at {scale:.2} times the legend's size");
    message::note(&place.file, note);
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
    tag: Option<&'a str>,
    value: Option<&'a str>,
}

impl<'a> Row<'a> {
    fn of(file: &'a str, place: &Place, index: usize, find: &'a Find, tag: &'a Tag) -> Self {
        let decimals = drawing::decimals(place.size);

        Self {
            file,
            page: place.number,
            page_size: place
                .page_size
                .map(|size| drawing::rounded_size(size, decimals)),
            id: index + 1,
            label: &find.label,
            bounds: corners(find.bounds, decimals),
            angle: rounded(find.angle, 0).rem_euclid(360.0),
            mirrored: find.mirrored,
            scale: rounded(find.scale, 2),
            score: rounded(find.score, 3),
            sure: find.sure,
            twin: find.twin.as_deref(),
            counted: find.counted,
            tag: tag.tag.as_deref(),
            value: tag.value.as_deref(),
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
