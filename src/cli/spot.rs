//! `glyphlog spot`

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::mem::take;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::deliveries::{Deliveries, Parcel, places};
use super::journal::Resume;
use super::output::{Inputs, OutputFile, stdout};
use super::selection::Selection;
use super::{Error, Status, drawing, inputs, message};
use crate::ink::read::Page;
use crate::project::{Findings, Project, SheetName, Split, Subscripts, Totals, page_labels};
use crate::report::overlay::overlay_of_classes;
use crate::report::rows::{Format, Rows};
use crate::report::{finds, tally};
use crate::symbols::labels;

/// Finds symbols on whole sheets
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  glyphlog spot rules.pl sheet.png --overlay found.svg
  glyphlog spot rules.pl plan.pdf --counts counts.csv --pdf marked.pdf --format csv > finds.csv
  glyphlog spot rules.pl set/ --counts take-off.xlsx --subscript 'GFI|WP' --remainder unmarked/")]
// These files gather what a run finds, and a resumed run finds only the rest.
#[command(mut_arg("resume", |resume| resume.conflicts_with_all(["pdf", "remainder", "counts", "contact_sheet", "coco", "yolo", "totals"])))]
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

    /// Split each class's count by the text at its finds, or by zone
    #[arg(long, value_enum)]
    by: Option<Split>,

    /// Split it by the words beside the finds that this regular expression matches, as in '\d+CD|GFI|WP'
    #[arg(
        long,
        value_name = "PATTERN",
        required_if_eq("by", "subscript"),
        allow_hyphen_values = true
    )]
    subscript: Option<Subscripts>,

    /// Print only the totals of all the sheets
    #[arg(long, conflicts_with_all = ["list", "near_misses"])]
    totals: bool,

    /// The marks that overrule the rules [default: RULES.labels.csv]
    #[arg(long, value_name = "LABELS.csv")]
    labels: Option<PathBuf>,

    #[command(flatten)]
    resume: Resume,

    #[command(flatten)]
    deliveries: Box<Deliveries>,

    #[command(flatten)]
    selection: Selection,
}

/// One line of the list of a set's sheets.
#[derive(Serialize)]
struct SheetRow {
    file: String,
    page: usize,
    sheet: Option<String>,
    title: Option<String>,
    times: usize,
    count: usize,
}

impl Spot {
    pub fn run(mut self) -> Result<Status, Error> {
        let files = drawing::sheets(&take(&mut self.files))?;
        let project = drawing::project(&self.rules, self.labels.as_deref(), &files)?;
        if !project.rules.defines_symbols() && project.classes.names().next().is_none() {
            return Err(format!(
                "{}: there is no clause of symbol/2 to spot with",
                self.rules.display()
            )
            .into());
        }
        self.by = self
            .by
            .or(self.subscript.as_ref().map(|_| Split::Subscript));
        let journal = take(&mut self.resume).open(self.format, &self, &project.files())?;
        // Finds must not replace the labels that the rules were learned from.
        let taught =
            (project.ledger.sources()).map(|source| self.rules.with_file_name("").join(source));
        let taught = taught.filter(|source| labels::is_labels(source));
        let taught: Vec<_> = taught.flat_map(|source| labels::files(&source)).collect();
        let inputs = Inputs::new(files.iter().chain(&project.files()).chain(&taught));
        let overlays = places(
            &files,
            &inputs,
            ("--overlay", self.deliveries.overlay.as_ref()),
            inputs::FOUND,
        )?;
        let mut exporter =
            (self.deliveries).exporter(&project.classes, &files, &inputs, self.by)?;
        let work = |path: &Path, page: Page| {
            let overlay = overlays
                .get(path)
                .map(|output| self.selection.output_of(page.number, output));
            let overlay = overlay.map(|output| inputs.claim(&output)).transpose()?;
            self.spot_page(&project, path, &page, overlay)
        };
        let mut rows = Rows::new(self.format, journal.stdout());
        let (mut totals, mut sheets, mut delivered) =
            (Totals::new(self.by), Vec::new(), Status::Done);
        let mut labels = (PathBuf::new(), BTreeMap::new());
        let emit = |path: &Path, (findings, mut name, parcel): (Findings, SheetName, Parcel)| {
            for fault in &findings.faults {
                message::error(format!("{fault}; its class is not counted"));
                delivered = Status::Error;
            }
            self.print(&findings, &project, &mut rows)?;
            totals.add(&findings);
            if self.names_sheets() && (name.number.is_none() || name.title.is_none()) {
                if labels.0 != path {
                    labels = (path.to_owned(), page_labels(path));
                }
                name = name.or_label(labels.1.get(&findings.place.number).map(String::as_str));
            }
            if let Err(error) = exporter.add(&findings, &name, parcel) {
                message::error(error);
                delivered = Status::Error;
            }
            sheets.extend((self.format == Format::Table).then(|| SheetRow::of(&findings, name)));
            Ok(())
        };
        let status = journal.pages_for(
            "spotting",
            &files,
            (&self.selection, Some(&project)),
            work,
            emit,
        )?;
        exporter.finish()?;
        rows.finish()?;
        self.print_totals(&sheets, &totals, &project, status)?;
        Ok(status.max(delivered))
    }

    fn names_sheets(&self) -> bool {
        self.format == Format::Table || self.deliveries.names_sheets()
    }

    /// The finds of a page, its name, and what the deliveries need of it. Draws the finds in `output`, if there is one.
    fn spot_page(
        &self,
        project: &Project,
        path: &Path,
        page: &Page,
        output: Option<OutputFile>,
    ) -> Result<(Findings, SheetName, Parcel), Error> {
        let sheet = drawing::sheet(path, page)?;
        let mut findings = project.count_with(path, page, &sheet, self.near_misses)?;
        if let Some(subscripts) = &self.subscript {
            subscripts.read(&mut findings, &sheet);
        }
        if let Some(output) = output {
            let marks = finds::marks(&findings, page);
            output.write(overlay_of_classes(page, &marks, &project.classes))?;
        }
        let name = if self.names_sheets() {
            SheetName::of(page)
        } else {
            SheetName::default()
        };
        let parcel = self.deliveries.parcel(&findings, page);
        Ok((findings, name, parcel))
    }

    fn print(
        &self,
        findings: &Findings,
        project: &Project,
        rows: &mut Rows<impl Write>,
    ) -> io::Result<()> {
        let place = &findings.place;
        message::notices(&findings.notices);
        if self.list || self.near_misses || (self.format != Format::Table && !self.totals) {
            rows.write(finds::rows(findings))?;
        } else if !self.totals {
            rows.write(tally::counts(
                findings,
                &Totals::of(findings, self.by),
                &project.classes,
            ))?;
        }
        let (number, times) = (place.number, findings.times);
        if times != 1 && self.format != Format::Table {
            message::note(
                &place.file,
                format!("page {number} counts {times} times in a total"),
            );
        }
        if findings.counted().next().is_none() {
            message::warning(
                &place.file,
                format!("no symbol was found on page {number}; `glyphlog explain` says why not"),
            );
        }
        Ok(())
    }

    /// A table of more than one sheet ends with the list of them, and their totals.
    fn print_totals(
        &self,
        sheets: &[SheetRow],
        totals: &Totals,
        project: &Project,
        status: Status,
    ) -> io::Result<()> {
        let is_set = sheets.len() > 1 || sheets.iter().any(|sheet| sheet.times != 1);
        if !self.totals && (!is_set || self.list || self.near_misses) {
            return Ok(());
        }
        if !self.totals {
            let mut rows = Rows::new(self.format, stdout());
            writeln!(stdout())?;
            rows.write(sheets)?;
            rows.finish()?;
            writeln!(stdout())?;
        }
        let mut rows = Rows::new(self.format, stdout());
        rows.write(tally::totals(totals, &project.classes))?;
        rows.finish()?;
        if status == Status::Error {
            message::say("warning: the totals lack the sheets that could not be read");
        }
        Ok(())
    }
}

impl SheetRow {
    fn of(findings: &Findings, name: SheetName) -> Self {
        Self {
            file: findings.place.file.display().to_string(),
            page: findings.place.number,
            sheet: name.number,
            title: name.title,
            times: findings.times,
            count: findings.counted().count(),
        }
    }
}
