//! The files that `spot` writes beside what it prints.

use std::collections::BTreeMap;
use std::mem::replace;
use std::path::{Path, PathBuf};

use image::GrayImage;
use kurbo::Affine;

use super::Error;
use super::inputs::MARKED;
use super::output::{self, Inputs, make_folder};
use crate::ink::read::{Document, has_extension, is_drawing};
use crate::report::captions::Captions;
use crate::report::markup::MarkUp;
use crate::report::revision::Original;
use crate::report::rows::{Format, Rows};
use crate::report::tally::{Coco, Findings, Split};
use crate::symbols::Rules;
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

    /// The counts by file, page and class
    #[arg(long, value_name = "COUNTS.csv")]
    counts: Option<PathBuf>,

    /// The finds as a COCO data set
    #[arg(long, value_name = "FOUND.json")]
    coco: Option<PathBuf>,

    /// The finds as YOLO labels, a file for each page
    #[arg(long, value_name = "FOLDER")]
    yolo: Option<PathBuf>,
}

/// A page's pixels, and the map to them from its file's units.
pub type Picture = (GrayImage, Affine);

/// The files, as pages come in.
pub struct Courier<'a> {
    wanted: &'a Deliveries,
    rules: &'a Rules,
    inputs: &'a Inputs,
    split: Option<Split>,
    counts: Rows<Vec<u8>>,
    coco: Coco,
    /// Until a page has come, there is nothing to put in place of an old file.
    has_pages: bool,
    pdf_paths: BTreeMap<&'a Path, PathBuf>,
    /// The drawing that is being marked up, and the same as its reader has it, if it is a PDF.
    marking: Option<(PathBuf, MarkUp, Option<Document>)>,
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
    pub fn needs_picture(&self) -> bool {
        self.pdf.is_some()
    }

    /// Checks every place before the work. `inputs` are the `files` and whatever else is read.
    pub fn courier<'a>(
        &'a self,
        rules: &'a Rules,
        files: &'a [PathBuf],
        inputs: &'a Inputs,
        split: Option<Split>,
    ) -> Result<Courier<'a>, Error> {
        if [
            &self.overlay,
            &self.pdf,
            &self.counts,
            &self.coco,
            &self.yolo,
        ]
        .iter()
        .any(|path| path.is_some())
        {
            output::outlast_reader();
        }
        for path in self.counts.iter().chain(&self.coco) {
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
        Ok(Courier {
            wanted: self,
            rules,
            inputs,
            split,
            counts: Rows::new(Format::Csv, Vec::new()),
            coco: Coco::default(),
            has_pages: false,
            pdf_paths: places(files, inputs, ("--pdf", self.pdf.as_ref()), MARKED)?,
            marking: None,
        })
    }
}

impl Courier<'_> {
    fn write(&self, path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        Ok(self.inputs.claim(path)?.write(contents)?)
    }

    /// Takes the next page. An error spoils only that page's files.
    pub fn add(&mut self, findings: &Findings, picture: Option<Picture>) -> Result<(), Error> {
        let (place, is_first) = (&findings.place, !replace(&mut self.has_pages, true));
        if self.wanted.counts.is_some() {
            self.counts.write(findings.counts(self.rules, self.split))?;
        }
        if let Some(path) = &self.wanted.coco {
            self.coco.add(findings, self.rules, path);
        }
        if let Some(folder) = &self.wanted.yolo {
            if is_first {
                let names = self.rules.classes.keys();
                let names = names.map(|name| name.replace(['\n', '\r'], " ") + "\n");
                self.write(&folder.join(CLASS_LIST), String::from_iter(names))?;
            }
            self.write(
                &folder.join(yolo_name(&place.file, place.number)),
                findings.yolo(self.rules),
            )?;
        }
        if let Some(picture) = picture {
            let failed =
                |cause| format!("{}: it cannot be marked up: {cause}", place.file.display());
            self.mark_up(findings, picture).map_err(failed)?;
        }
        Ok(())
    }

    fn mark_up(&mut self, findings: &Findings, (grey, to_pixels): Picture) -> Result<(), Error> {
        let place = &findings.place;
        if self
            .marking
            .as_ref()
            .is_some_and(|(file, ..)| *file != place.file)
        {
            self.finish_pdf()?;
        }
        let (_, pdf, original) = match &mut self.marking {
            Some(marking) => marking,
            none if !has_extension(&place.file, "pdf") => {
                none.insert((place.file.clone(), MarkUp::blank(), None))
            }
            none => {
                let original = Original::open(std::fs::read(&place.file)?)?;
                if let Some(objection) = original.objection() {
                    super::message::warning(&place.file, objection);
                }
                let pdf = MarkUp::of(original);
                none.insert((place.file.clone(), pdf, Some(Document::open(&place.file)?)))
            }
        };
        let boxes = findings.counted().map(|(find, _)| find.bounds);
        let mut captions = Captions::on(&grey, to_pixels, boxes);
        let target = match original {
            None => pdf.add_picture(grey, to_pixels),
            Some(original) => {
                (original.pdf_space(place.number)).and_then(|map| pdf.page(place.number, map))
            }
        };
        let target = target.ok_or_else(|| format!("page {} is damaged", place.number))?;
        for (find, tag) in findings.counted() {
            let class = self
                .rules
                .classes
                .get_index_of(&find.label)
                .unwrap_or_default();
            pdf.mark(
                target,
                class,
                find,
                tag,
                place.page_size.is_none(),
                &mut captions,
            )?;
        }
        Ok(())
    }

    fn finish_pdf(&mut self) -> Result<(), Error> {
        match self.marking.take() {
            Some((file, pdf, _)) => self.write(&self.pdf_paths[&*file], pdf.finish()?),
            None => Ok(()),
        }
    }

    pub fn finish(mut self) -> Result<(), Error> {
        if !self.has_pages {
            return Ok(());
        }
        self.finish_pdf()?;
        if let Some(path) = &self.wanted.coco {
            self.write(path, self.coco.text(self.rules))?;
        }
        match &self.wanted.counts {
            Some(path) => self.write(path, self.counts.written()),
            None => Ok(()),
        }
    }
}
