//! The files that `spot` writes beside what it prints.

use std::collections::BTreeMap;
use std::mem::replace;
use std::path::{Path, PathBuf};

use image::GrayImage;
use kurbo::Affine;

use super::Error;
use super::copies::{Copies, Treatment};
use super::inputs::{MARKED, REMAINDER};
use super::output::{self, Inputs, make_folder};
use crate::ink::read::{Page, has_extension, is_drawing};
use crate::project::{Classes, Findings, SheetName, Split, Totals};
use crate::report::gallery::{Gallery, picture};
use crate::report::rows::{Format, Rows};
use crate::report::tally::{self, Coco};
use crate::report::workbook::{Counts, best_finds};
use crate::symbols::labels::{CLASS_LIST, yolo_name};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Files to write", about = None, long_about = None)]
pub struct Deliveries {
    /// The sheet with its finds marked. For several sheets, name a folder
    #[arg(long, value_name = "FOUND.svg")]
    pub overlay: Option<PathBuf>,

    /// The original with a mark-up on each find. For several files, name a folder
    #[arg(long, value_name = "MARKED.pdf")]
    pdf: Option<PathBuf>,

    /// The original with the counted symbols whited out, so that what was missed stands out. For several files, name a folder
    #[arg(long, value_name = "REST.pdf")]
    remainder: Option<PathBuf>,

    /// The counts by file, page and class, or with .xlsx a workbook that also has the totals, zones and finds
    #[arg(long, value_name = "COUNTS.csv")]
    counts: Option<PathBuf>,

    /// A picture of every find, by class
    #[arg(long, value_name = "FINDS.html")]
    contact_sheet: Option<PathBuf>,

    /// The finds as a COCO data set
    #[arg(long, value_name = "FOUND.json")]
    coco: Option<PathBuf>,

    /// The finds as YOLO labels, a file for each page
    #[arg(long, value_name = "FOLDER")]
    yolo: Option<PathBuf>,
}

/// A page's pixels, and the map to them from its file's units.
pub type Picture = (GrayImage, Affine);

/// What the files need of a page besides its finds.
pub struct Parcel {
    whole: Option<Picture>,
    /// For each counted find, if it is wanted.
    pictures: Vec<Option<Vec<u8>>>,
}

/// The files, as pages come in.
pub struct Exporter<'a> {
    wanted: &'a Deliveries,
    classes: &'a Classes,
    inputs: &'a Inputs,
    split: Option<Split>,
    counts: Rows<Vec<u8>>,
    workbook: Option<Counts<'a>>,
    gallery: Gallery,
    coco: Coco,
    copies: Vec<Copies<'a>>,
    /// Until a page has come, there is nothing to put in place of an old file.
    has_pages: bool,
}

/// Where the output for each of `files` goes, given the `target` of an `option` and the outputs' `ending`.
pub fn places<'a>(
    files: &'a [PathBuf],
    inputs: &Inputs,
    (option, target): (&str, Option<&PathBuf>),
    ending: &str,
) -> Result<BTreeMap<&'a Path, PathBuf>, Error> {
    let Some(target) = target else {
        return Ok(BTreeMap::new());
    };
    let is_new_folder = !target.exists()
        && !is_drawing(target)
        && (files.len() > 1 || target.extension().is_none());
    if is_new_folder || target.is_dir() {
        make_folder(target)?;
    } else if files.len() > 1 {
        let (target, count) = (target.display(), files.len());
        return Err(
            format!("{target}: there are {count} sheets, so {option} must name a folder").into(),
        );
    } else {
        output::check_ending(target, ending.rsplit('.').next().unwrap_or(ending))?;
    }
    let mut uses = BTreeMap::<String, usize>::new();
    let claim = |file: &'a PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        // Sheets in different folders may share a name.
        let count = uses
            .entry(name.to_lowercase())
            .and_modify(|count| *count += 1)
            .or_insert(1);
        let path = match *count {
            _ if !target.is_dir() => target.clone(),
            1 => target.join(format!("{name}.{ending}")),
            count => target.join(format!("{name}.{count}.{ending}")),
        };
        inputs.claim(&path)?;
        Ok((file.as_path(), path))
    };
    files.iter().map(claim).collect()
}

impl Deliveries {
    fn workbook(&self) -> Option<&Path> {
        self.counts
            .as_deref()
            .filter(|path| has_extension(path, "xlsx"))
    }

    pub fn names_sheets(&self) -> bool {
        self.workbook().is_some() || self.contact_sheet.is_some()
    }

    /// Takes from a page what its files will need, so that it can be dropped.
    pub fn parcel(&self, findings: &Findings, page: &Page) -> Parcel {
        let finds: Vec<_> = findings.counted().collect();
        let best = self.workbook().map_or(Vec::new(), |_| best_finds(findings));
        let is_wanted = |at: usize| self.contact_sheet.is_some() || best.contains(&at);
        let needs_whole = self.pdf.is_some() || self.remainder.is_some();
        Parcel {
            whole: needs_whole.then(|| ((*page.grey).clone(), page.to_units().inverse())),
            pictures: (0..finds.len())
                .map(|at| is_wanted(at).then(|| picture(page, finds[at].find.bounds)))
                .collect(),
        }
    }

    /// Checks every place before the work. `inputs` are the `files` and whatever else is read.
    pub fn exporter<'a>(
        &'a self,
        classes: &'a Classes,
        files: &'a [PathBuf],
        inputs: &'a Inputs,
        split: Option<Split>,
    ) -> Result<Exporter<'a>, Error> {
        if [
            &self.overlay,
            &self.pdf,
            &self.remainder,
            &self.contact_sheet,
            &self.counts,
            &self.coco,
            &self.yolo,
        ]
        .iter()
        .any(|path| path.is_some())
        {
            output::outlast_reader();
        }
        self.contact_sheet
            .iter()
            .try_for_each(|path| output::check_ending(path, "html"))?;
        for path in [&self.counts, &self.coco, &self.contact_sheet]
            .into_iter()
            .flatten()
        {
            inputs.claim(path)?;
        }
        if let Some(folder) = &self.yolo {
            let mut stems = BTreeMap::new();
            for file in files {
                if let Some(other) = stems.insert(yolo_name(file, 1).to_lowercase(), file) {
                    let (one, other) = (file.display(), other.display());
                    return Err(format!(
                        "{one}: its YOLO labels would have the same name as those of {other}"
                    )
                    .into());
                }
            }
            make_folder(folder)?;
            for file in files {
                inputs.claim(&folder.join(yolo_name(file, 1)))?;
            }
            inputs.claim(&folder.join(CLASS_LIST))?;
        }
        let pdfs = [
            (Treatment::Marked, ("--pdf", self.pdf.as_ref()), MARKED),
            (
                Treatment::Erased,
                ("--remainder", self.remainder.as_ref()),
                REMAINDER,
            ),
        ];
        let mut copies = Vec::new();
        for (treatment, option, ending) in
            pdfs.into_iter().filter(|(_, (_, path), _)| path.is_some())
        {
            copies.push(Copies::new(
                treatment,
                places(files, inputs, option, ending)?,
                inputs,
            ));
        }
        if self
            .pdf
            .as_ref()
            .is_some_and(|path| !path.is_dir() && self.pdf == self.remainder)
        {
            return Err("--pdf and --remainder name one file".into());
        }
        let workbook = self
            .workbook()
            .map(|path| Counts::new(classes, split).map_err(failed(path)));
        Ok(Exporter {
            wanted: self,
            classes,
            inputs,
            split,
            counts: Rows::new(Format::Csv, Vec::new()),
            workbook: workbook.transpose()?,
            gallery: Gallery::default(),
            coco: Coco::default(),
            copies,
            has_pages: false,
        })
    }
}

fn failed<E: std::fmt::Display>(path: &Path) -> impl Fn(E) -> String {
    move |cause| format!("{}: cannot write: {cause}", path.display())
}

impl Exporter<'_> {
    fn write(&self, path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        Ok(self.inputs.claim(path)?.write(contents)?)
    }

    /// Takes the next page. An error spoils only that page's files.
    pub fn add(
        &mut self,
        findings: &Findings,
        name: &SheetName,
        parcel: Parcel,
    ) -> Result<(), Error> {
        let (place, is_first) = (&findings.place, !replace(&mut self.has_pages, true));
        if let Some((workbook, path)) = self.workbook.as_mut().zip(self.wanted.workbook()) {
            workbook
                .add(findings, name, &parcel.pictures)
                .map_err(failed(path))?;
        } else if self.wanted.counts.is_some() {
            (self.counts).write(tally::counts(
                findings,
                &Totals::of(findings, self.split),
                self.classes,
            ))?;
        }
        if self.wanted.contact_sheet.is_some() {
            let file = place.file.file_name().unwrap_or_default().display();
            let name =
                (name.number.clone()).unwrap_or_else(|| format!("{file}, page {}", place.number));
            self.gallery
                .add(findings, &name, &parcel.pictures, self.classes);
        }
        if let Some(path) = &self.wanted.coco {
            self.coco.add(findings, self.classes, path);
        }
        if let Some(folder) = &self.wanted.yolo {
            if is_first {
                let names = self
                    .classes
                    .names()
                    .map(|name| name.replace(['\n', '\r'], " ") + "\n");
                self.write(&folder.join(CLASS_LIST), String::from_iter(names))?;
            }
            self.write(
                &folder.join(yolo_name(&place.file, place.number)),
                tally::yolo(findings, self.classes),
            )?;
        }
        let count = self.copies.len();
        let wholes = parcel
            .whole
            .into_iter()
            .flat_map(|whole| std::iter::repeat_n(whole, count));
        for (copies, whole) in self.copies.iter_mut().zip(wholes) {
            (copies.add(findings, self.classes, whole)).map_err(|cause| {
                format!("{}: it cannot be marked up: {cause}", place.file.display())
            })?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), Error> {
        if !self.has_pages {
            return Ok(());
        }
        self.copies.iter_mut().try_for_each(Copies::finish)?;
        if let Some(path) = &self.wanted.coco {
            self.write(path, self.coco.text(self.classes))?;
        }
        if let Some(path) = &self.wanted.contact_sheet {
            let html = std::mem::take(&mut self.gallery).html(self.classes);
            self.write(path, html)?;
        }
        match (&self.wanted.counts, self.workbook.take()) {
            (Some(path), Some(workbook)) => {
                self.write(path, workbook.finish().map_err(failed(path))?)
            }
            (Some(path), None) => self.write(path, self.counts.written()),
            (None, _) => Ok(()),
        }
    }
}
