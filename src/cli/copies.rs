//! The PDF copies of its drawings that `spot` writes: with the finds marked, or with them taken out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kurbo::{Point, Rect};

use super::Error;
use super::deliveries::Picture;
use super::output::Inputs;
use crate::ink::geometry::{polygon, scale_of};
use crate::ink::read::{Document, has_extension};
use crate::ink::scene::Mark;
use crate::project::{Classes, Counted, Findings};
use crate::report::captions::Captions;
use crate::report::markup::MarkUp;
use crate::report::revision::Original;
use crate::symbols::Find;

/// A symbol is erased to this many pixels beyond the middles of its strokes.
const ERASED_MARGIN: f64 = 3.0;
/// One that is turned by more degrees than this from upright has much else in its box.
const SLANTING: f64 = 10.0;

/// What is done to each find.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Treatment {
    Marked,
    Erased,
}

/// One copy for each drawing, written when its last page has come.
pub struct Copies<'a> {
    treatment: Treatment,
    paths: BTreeMap<&'a Path, PathBuf>,
    inputs: &'a Inputs,
    /// The drawing that is being marked up.
    marking: Option<(PathBuf, Marking)>,
}

/// The copy of one drawing.
pub struct Marking {
    treatment: Treatment,
    pdf: MarkUp,
    /// The drawing as its reader has it, if it is a PDF.
    original: Option<Document>,
}

impl<'a> Copies<'a> {
    pub fn new(
        treatment: Treatment,
        paths: BTreeMap<&'a Path, PathBuf>,
        inputs: &'a Inputs,
    ) -> Self {
        Self {
            treatment,
            paths,
            inputs,
            marking: None,
        }
    }

    pub fn add(
        &mut self,
        findings: &Findings,
        classes: &Classes,
        picture: Picture,
    ) -> Result<(), Error> {
        let place = &findings.place;
        if self
            .marking
            .as_ref()
            .is_some_and(|(file, ..)| *file != place.file)
        {
            self.finish()?;
        }
        let (_, copy) = match &mut self.marking {
            Some(marking) => marking,
            none => none.insert((
                place.file.clone(),
                Marking::of(&place.file, self.treatment)?,
            )),
        };
        copy.add(findings, classes, picture)
    }

    /// Writes the copy that is in hand.
    pub fn finish(&mut self) -> Result<(), Error> {
        if let Some((file, copy)) = self.marking.take() {
            self.inputs
                .claim(&self.paths[&*file])?
                .write(copy.finish()?)?;
        }
        Ok(())
    }
}

impl Marking {
    pub fn of(file: &Path, treatment: Treatment) -> Result<Self, Error> {
        let (pdf, original) = if has_extension(file, "pdf") {
            let original = Original::open(std::fs::read(file)?)?;
            if let Some(objection) = original.objection() {
                super::message::warning(file, objection);
            }
            (MarkUp::of(original), Some(Document::open(file)?))
        } else {
            (MarkUp::blank(), None)
        };
        Ok(Self {
            treatment,
            pdf,
            original,
        })
    }

    pub fn add(
        &mut self,
        findings: &Findings,
        classes: &Classes,
        (grey, to_pixels): Picture,
    ) -> Result<(), Error> {
        let (place, pdf, original) = (&findings.place, &mut self.pdf, &self.original);
        let boxes = findings.counted().map(|one| one.find.bounds);
        let captions =
            (self.treatment == Treatment::Marked).then(|| Captions::on(&grey, to_pixels, boxes));
        let target = match original {
            None => pdf.add_picture(grey, to_pixels),
            Some(original) => {
                (original.pdf_space(place.number)).and_then(|map| pdf.page(place.number, map))
            }
        };
        let target = target.ok_or_else(|| format!("page {} is damaged", place.number))?;
        let Some(mut captions) = captions else {
            let outlines: Vec<_> = findings.counted().map(|one| outline(&one.find)).collect();
            return Ok(pdf.erase(target, &outlines, ERASED_MARGIN / scale_of(to_pixels))?);
        };
        for Counted { find, tag, .. } in findings.counted() {
            let class = classes.position(&find.label).unwrap_or_default();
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

    pub fn finish(self) -> Result<Vec<u8>, Error> {
        Ok(self.pdf.finish()?)
    }
}

/// What to erase of a find.
fn outline(find: &Find) -> Vec<Point> {
    let is_slanting = (find.angle + SLANTING).rem_euclid(90.0) > 2.0 * SLANTING;
    if is_slanting && !find.marks.is_empty() {
        return polygon::hull(find.marks.iter().flat_map(Mark::outline).collect());
    }
    let Rect { x0, y0, x1, y1 } = find.bounds;
    [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
        .map(Point::from)
        .into()
}
