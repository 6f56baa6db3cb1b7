//! What only reads a project: counts, proofs, nets and the rule book.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glyphlog::ErrorKind;
use glyphlog::ink::read::Page;
use glyphlog::logic::rewrite::Grammar;
use glyphlog::project::{self, Reading, Snapshot, Subscripts, Totals, pages};
use glyphlog::report::book::Book;
use glyphlog::report::overlay::Mark;
use glyphlog::report::{explanation, finds, nets, tally, votes};
use glyphlog::symbols::Sheet;
use glyphlog::symbols::parse::{Joining, Subject, host};
use kurbo::Point;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::drawing::{Drawing, Leaf, Options, Overlay};
use crate::editing::class_in;
use crate::failure::Failure;
use crate::job::{self, Job};
use crate::rows::Rows;

#[pyclass(frozen, from_py_object, module = "glyphlog._native")]
#[derive(Clone)]
pub struct Project(pub Arc<project::Project>);

/// The sheets of one call.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Batch {
    drawings: Vec<Drawing>,
    pages: Option<Vec<usize>>,
    /// A sheet that fails is only a warning.
    keep_going: bool,
}

impl Batch {
    /// What `work` makes of each page, in order. No more files are open than there are threads.
    fn each_page<T: Send>(
        &self,
        job: &Job,
        (project, reading): (&project::Project, &Reading),
        work: impl Fn(Leaf, &Page, &Sheet) -> Result<T, Failure> + Sync,
    ) -> Result<Vec<T>, Failure> {
        let spared = |outcome: Result<Vec<T>, Failure>| match outcome {
            Err(failure) if self.keep_going => {
                job.warn([failure.text]);
                Ok(Vec::new())
            }
            outcome => outcome,
        };
        let of_file = |Drawing(drawing): &Drawing| {
            job.check();
            let document = drawing.open()?;
            let of_page = |number| {
                let (drawing, reading) = (drawing.clone(), reading.clone());
                let leaf = Leaf {
                    drawing,
                    number,
                    reading,
                }
                .within(job, project);
                let page = leaf.read(job, &document)?;
                let sheet = pages::sheet(leaf.drawing.path(), &page)?;
                Ok(vec![work(leaf, &page, &sheet)?])
            };
            let all = || (1..=document.page_count()).collect();
            let mut results = Vec::new();
            for number in self.pages.clone().unwrap_or_else(all) {
                results.extend(spared(of_page(number))?);
            }
            Ok(results)
        };
        let files = self.drawings.iter().enumerate().par_bridge();
        let results: Result<BTreeMap<_, _>, Failure> = files
            .map(|(position, drawing)| Ok((position, spared(of_file(drawing))?)))
            .collect();
        Ok(results?.into_values().flatten().collect())
    }
}

impl Project {
    fn opened(
        py: Python<'_>,
        open: impl FnOnce() -> Result<project::Project, project::Error> + Send + 'static,
    ) -> PyResult<Self> {
        job::run(py, |job| {
            let project = open()?;
            job.tell(project.notices.iter().cloned());
            Ok(Self(project.into()))
        })
    }
}

#[pymethods]
impl Project {
    #[staticmethod]
    fn open(py: Python<'_>, rules: PathBuf) -> PyResult<Self> {
        Self::opened(py, move || project::Project::open(&rules, None, &[]))
    }

    #[staticmethod]
    fn parse(py: Python<'_>, text: String) -> PyResult<Self> {
        Self::opened(py, || project::Project::of_text("rules", text))
    }

    #[staticmethod]
    fn unpack(py: Python<'_>, packed: &[u8]) -> PyResult<Self> {
        let packed = packed.to_vec();
        Self::opened(py, move || Snapshot::from_bytes(&packed)?.open())
    }

    fn pack(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let project = Arc::clone(&self.0);
        job::run(py, move |_| Ok(Snapshot::of(&project)?.to_bytes()?))
    }

    fn text(&self) -> &str {
        self.0.ledger.body()
    }

    fn classes(&self) -> Vec<&str> {
        self.0.classes.names().collect()
    }

    fn book(&self, py: Python<'_>) -> PyResult<String> {
        let project = Arc::clone(&self.0);
        job::run(py, move |_| {
            Ok(Book::new("Symbols".to_owned(), &project, &BTreeMap::new()).html())
        })
    }

    /// The finds, their totals, and a picture of each page.
    fn spot(
        &self,
        py: Python<'_>,
        batch: Batch,
        options: Options,
        near_misses: bool,
        subscript: Option<&str>,
    ) -> PyResult<(Rows, Rows, Vec<Overlay>)> {
        let (project, reading) = (Arc::clone(&self.0), options.reading()?);
        let subscripts = (subscript.map(str::parse::<Subscripts>).transpose())
            .map_err(|cause| PyValueError::new_err(format!("subscript: {cause}")))?;
        job::run(py, move |job| {
            if project.classes.names().next().is_none() && !project.rules.defines_symbols() {
                let cause = "the rules have no clause of symbol/2 to spot with";
                return Err(Failure::in_prolog(cause));
            }
            let count = |leaf: Leaf, page: &Page, sheet: &Sheet| {
                let mut findings =
                    project.count_with(leaf.drawing.path(), page, sheet, near_misses)?;
                for fault in findings.faults.drain(..) {
                    if !batch.keep_going {
                        return Err(fault.into());
                    }
                    job.warn([format!("{fault}; its class is not counted")]);
                }
                (subscripts.iter()).for_each(|pattern| pattern.read(&mut findings, sheet));
                job.tell(findings.notices.drain(..));
                let overlay = Overlay::new(leaf, finds::marks(&findings, page), &project.classes);
                Ok((Rows::of(finds::rows(&findings)), findings, overlay))
            };
            let (mut rows, mut totals, mut overlays) =
                (Rows::default(), Totals::new(None), Vec::new());
            for (own, findings, overlay) in batch.each_page(job, (&project, &reading), count)? {
                rows.append(own);
                totals.add(&findings);
                overlays.push(overlay);
            }
            let totals = Rows::of(tally::totals(&totals, &project.classes));
            Ok((rows, totals, overlays))
        })
    }

    /// The nets, and a picture of each page.
    fn nets(
        &self,
        py: Python<'_>,
        batch: Batch,
        options: Options,
        by_name: bool,
        conventions: PathBuf,
    ) -> PyResult<(Rows, Vec<Overlay>)> {
        let (project, reading) = (Arc::clone(&self.0), options.reading()?);
        job::run(py, move |job| {
            let grammar = Grammar::load(&conventions, &host()).map_err(Failure::in_prolog)?;
            job.warn(&grammar.warnings);
            let grammar = Arc::new(grammar);
            let wire = |leaf: Leaf, page: &Page, sheet: &Sheet| {
                let file = leaf.drawing.path();
                let mut findings = project.count(file, page, sheet)?;
                job.tell(findings.notices.drain(..));
                let symbols = findings.symbols();
                let joining = if by_name {
                    Joining::ByName
                } else {
                    Joining::Drawn
                };
                let netlist = (Subject::new(sheet, &symbols).nets(grammar.clone(), joining))
                    .map_err(|cause| Failure::in_prolog(format!("{}: {cause}", file.display())))?;
                let marks = nets::marks(&netlist.nets, pages::to_picture(page));
                let wired = nets::Wired {
                    place: findings.place,
                    symbols,
                    netlist,
                };
                let rows = Rows::of(wired.net_rows());
                Ok((rows, Overlay::new(leaf, marks, &project.classes)))
            };
            let (mut rows, mut overlays) = (Rows::default(), Vec::new());
            for (own, overlay) in batch.each_page(job, (&project, &reading), wire)? {
                rows.append(own);
                overlays.push(overlay);
            }
            Ok((rows, overlays))
        })
    }

    /// A row for each literal, the same in English, and a picture.
    fn explain(
        &self,
        py: Python<'_>,
        sheet: (Drawing, Option<usize>),
        options: Options,
        at: [f64; 2],
        label: Option<String>,
    ) -> PyResult<(Rows, String, Overlay)> {
        let (project, reading) = (Arc::clone(&self.0), options.reading()?);
        let (Drawing(drawing), page) = sheet;
        job::run(py, move |job| {
            let document = drawing.open()?;
            let leaf = Leaf::chosen(job, (drawing, &document), page, reading).within(job, &project);
            let page = leaf.read(job, &document)?;
            let at = Point::new(at[0], at[1]);
            let (rows, english, marks) = explained(
                job,
                &project,
                leaf.drawing.path(),
                &page,
                at,
                label.as_deref(),
            )?;
            Ok((rows, english, Overlay::new(leaf, marks, &project.classes)))
        })
    }
}

fn explained(
    job: &Job,
    project: &project::Project,
    file: &Path,
    page: &Page,
    at: Point,
    label: Option<&str>,
) -> Result<(Rows, String, Vec<Mark>), Failure> {
    let (rules, sheet, Point { x, y }) = (&project.rules, pages::sheet(file, page)?, at);
    let label = label.map(|label| class_in(project, label));
    let label = label.transpose()?;
    if !sheet.bounds.contains(at) {
        let cause = format!("{}: {x},{y} is off the page", file.display());
        return Err(Failure::new(ErrorKind::Drawing, cause));
    }
    let marked = project.marks_at(file, page, &sheet, at);
    let preface: String = marked.iter().flat_map(|one| [one.text(), "\n"]).collect();
    job.check();
    let found = (rules.explain(&sheet, at, label)).map_err(Failure::in_prolog)?;
    let (rows, english, marks) = if rules.is_for_votes(found.as_ref(), label) {
        let found = (rules.votes_at(&sheet, at, label)).map_err(Failure::in_prolog)?;
        let rows = Rows::of(found.iter().flat_map(votes::rows));
        (rows, found.as_ref().map(votes::in_english), Vec::new())
    } else {
        let marks = (found.iter()).flat_map(|one| explanation::marks(one, pages::to_picture(page)));
        let rows = Rows::of(found.iter().flat_map(explanation::rows));
        (
            rows,
            found.as_ref().map(explanation::in_english),
            marks.collect(),
        )
    };
    let english = english.unwrap_or_else(|| format!("Nothing is found at {x},{y}.\n"));
    Ok((rows, preface + &english, marks))
}
