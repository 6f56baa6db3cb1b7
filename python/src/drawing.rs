//! Drawings from paths, bytes and pixels, how they are read, and pictures of them.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use glyphlog::ErrorKind;
use glyphlog::ink::read::{Colour, Document, Page};
use glyphlog::project::outputs::take_outputs;
use glyphlog::project::{self, Classes, Notice, Reading, inputs};
use glyphlog::report::overlay::{Mark, overlay_of_classes};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::{Gray8, RGB8, RGBA8};

use crate::failure::Failure;
use crate::job::{self, Job};

#[pyclass(frozen, from_py_object, module = "glyphlog._native")]
#[derive(Clone)]
pub struct Drawing(pub project::Drawing);

#[pymethods]
impl Drawing {
    #[staticmethod]
    fn file(path: PathBuf) -> Self {
        Self(project::Drawing::file(path))
    }

    /// The drawings under a folder, less those that glyphlog wrote.
    #[staticmethod]
    fn all_in(py: Python<'_>, folder: PathBuf) -> PyResult<Vec<Self>> {
        job::run(py, move |_| {
            let named = [folder];
            let mut files = inputs::drawings(&named).map_err(project::Error::from)?;
            take_outputs(&mut files, &named);
            Ok(files.into_iter().map(Self::file).collect())
        })
    }

    #[staticmethod]
    fn of_bytes(py: Python<'_>, bytes: &[u8]) -> Self {
        py.detach(|| Self(project::Drawing::of_bytes(bytes.to_vec())))
    }

    /// Pixels become a TIFF without compression, which costs one copy, and can be marked and kept as any file is.
    #[staticmethod]
    fn of_pixels(py: Python<'_>, shape: (u32, u32, u8), samples: &[u8]) -> PyResult<Self> {
        let (height, width, channels) = shape;
        let drawing = py.detach(|| {
            let mut file = Cursor::new(Vec::with_capacity(samples.len() + (1 << 16)));
            let mut encoder = TiffEncoder::new(&mut file)?;
            match channels {
                1 => encoder.write_image::<Gray8>(width, height, samples),
                3 => encoder.write_image::<RGB8>(width, height, samples),
                _ => encoder.write_image::<RGBA8>(width, height, samples),
            }?;
            Ok(Self(project::Drawing::of_bytes(file.into_inner())))
        });
        drawing.map_err(|cause: tiff::TiffError| Failure::new(ErrorKind::Drawing, cause).into())
    }
}

/// `glyphlog.Reading`, with every key.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    region: Option<[f64; 4]>,
    layers: Vec<String>,
    skip_layers: Vec<String>,
    colours: Vec<String>,
    skip_colours: Vec<String>,
    scale: Option<f64>,
    annotations: bool,
    ocr: bool,
}

impl Options {
    pub fn reading(self) -> PyResult<Reading> {
        let refused = |name| move |cause| PyValueError::new_err(format!("{name}: {cause}"));
        let region = |[x0, y0, x1, y1]: [f64; 4]| Reading::region(&format!("{x0},{y0},{x1},{y1}"));
        let scale = |times: f64| Reading::scale(&times.to_string());
        let colour = |name: &String| {
            let known = Colour::ALL.into_iter().find(|own| own.name() == name);
            known.ok_or_else(|| {
                let all = Colour::ALL.map(Colour::name).join(", ");
                PyValueError::new_err(format!("there is no colour {name}; the colours are {all}"))
            })
        };
        Ok(Reading {
            region: (self.region.map(region).transpose()).map_err(refused("region"))?,
            layers: self.layers,
            skipped_layers: self.skip_layers,
            colours: self.colours.iter().map(colour).collect::<PyResult<_>>()?,
            skipped_colours: (self.skip_colours.iter().map(colour)).collect::<PyResult<_>>()?,
            scale: (self.scale.map(scale).transpose()).map_err(refused("scale"))?,
            annotations: self.annotations,
            ocr: self.ocr,
        })
    }
}

/// A page of a drawing, and the options that it is read with.
#[derive(Clone)]
pub struct Leaf {
    pub drawing: project::Drawing,
    pub number: usize,
    pub reading: Reading,
}

impl Leaf {
    /// The page with this number, or else the first, with a warning if there are more.
    pub fn chosen(
        job: &Job,
        (drawing, document): (project::Drawing, &Document),
        page: Option<usize>,
        reading: Reading,
    ) -> Self {
        if page.is_none() && document.page_count() > 1 {
            let file = drawing.path().display();
            job.warn([format!(
                "{file}: only page 1 is read; choose one with page="
            )]);
        }
        Self {
            drawing,
            number: page.unwrap_or(1),
            reading,
        }
    }

    /// The same page as a project reads it: in whatever the options leave open, as it was for its marks.
    pub fn within(self, job: &Job, project: &project::Project) -> Self {
        let (file, number) = (self.drawing.path(), self.number);
        let reading = project.reading(file, number, &self.reading);
        job.tell((reading != self.reading).then(|| {
            let file = file.display();
            Notice::Note(format!(
                "{file}: page {number} is read with {reading}, as it was for its marks"
            ))
        }));
        Self { reading, ..self }
    }

    pub fn read(&self, job: &Job, document: &Document) -> Result<Page, project::Error> {
        let (file, number) = (self.drawing.path(), self.number);
        job.check();
        let page = self.reading.page(document, file, number)?;
        let placed = |text| format!("{}: page {number}: {text}", file.display());
        job.warn(page.warnings.iter().map(placed));
        job.check();
        Ok(page)
    }
}

/// A picture of a result. Its page is read again if it is wanted, so results hold no pixels.
#[pyclass(frozen, module = "glyphlog._native")]
pub struct Overlay {
    leaf: Leaf,
    marks: Arc<[Mark]>,
    /// They decide the colours.
    classes: Classes,
}

impl Overlay {
    pub fn new(leaf: Leaf, marks: Vec<Mark>, classes: &Classes) -> Self {
        Self {
            leaf,
            marks: marks.into(),
            classes: classes.clone(),
        }
    }
}

#[pymethods]
impl Overlay {
    fn svg(&self, py: Python<'_>) -> PyResult<String> {
        let (
            Leaf {
                drawing,
                number,
                reading,
            },
            marks,
        ) = (self.leaf.clone(), self.marks.clone());
        let classes = self.classes.clone();
        job::run(py, move |_| {
            let page = reading.page(&drawing.open()?, drawing.path(), number)?;
            Ok(overlay_of_classes(&page, &marks, &classes))
        })
    }
}
