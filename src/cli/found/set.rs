//! The pages that are open for questions, and what the loaded rules find on them.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::cli::selection::Selection;
use crate::cli::{Error, drawing, message, parse};
use crate::ink::read::{Document, Page};
use crate::logic::engine::Program;
use crate::project::{Counted, Findings, Project};
use crate::symbols::parse::{Joining, Netlist, Subject, Symbols, join_pages};
use crate::symbols::{Rules, Sheet};

/// Some files that are open. Questions about ink are about the first page, and the others wait for one about symbols.
pub struct Drawing {
    pub files: Vec<PathBuf>,
    selection: Selection,
    /// The file and the number of every page.
    pages: Vec<(PathBuf, usize)>,
    pub page: Page,
    pub sheet: Arc<Sheet>,
}

impl Drawing {
    pub fn open(paths: &[PathBuf], selection: &Selection) -> Result<Self, Error> {
        let (files, mut pages) = (drawing::sheets(paths)?, Vec::new());
        for file in &files {
            let numbers = selection.numbers(Document::open(file)?.page_count());
            pages.extend(numbers.into_iter().map(|number| (file.clone(), number)));
        }
        let (file, number) = pages.first().ok_or("name a drawing")?;
        let page = selection.numbered(file, *number)?;
        if pages.len() > 1 {
            let note = format!(
                "only page {number} answers questions about ink; those about symbols span all {} pages",
                pages.len()
            );
            message::note(file, note);
        }
        Ok(Self {
            sheet: Arc::new(drawing::sheet(file, &page)?),
            selection: selection.clone(),
            files,
            pages,
            page,
        })
    }

    /// Counts a page with each project in turn. It is read as the marks of the first need.
    fn count(&self, at: usize, projects: &[Project]) -> Result<Sighted, Error> {
        let ((file, number), first) = (&self.pages[at], &projects[0]);
        let given = self.selection.reading();
        let (page, sheet) = if at == 0 && first.reading(file, *number, &given) == given {
            (self.page.clone(), self.sheet.clone())
        } else {
            let page = (self.selection).read(&Document::open(file)?, file, *number, Some(first))?;
            let sheet = Arc::new(drawing::sheet(file, &page)?);
            (page, sheet)
        };
        let fields = Vec::from_iter(projects.iter().flat_map(|one| one.rules.fields.clone()));
        let mut findings = first.count(file, &page, &sheet)?;
        for project in &projects[1..] {
            findings.add(project.count(file, &page, &sheet)?, &sheet, &fields);
        }
        message::notices(&findings.notices);
        Ok(Sighted {
            symbols: findings.symbols(),
            findings,
            sheet,
        })
    }
}

/// One page and its finds.
pub struct Sighted {
    pub sheet: Arc<Sheet>,
    pub findings: Findings,
    pub symbols: Symbols,
}

/// The position of a page, and that of a find on it.
pub type Position = (usize, usize);

pub struct Spotted {
    pub projects: Vec<Project>,
    pub pages: Vec<Sighted>,
    pub names: IndexMap<String, Position>,
    netlists: OnceCell<Vec<Netlist>>,
}

impl Spotted {
    /// With the rules that a `program` has from these `sources`.
    pub fn new(drawing: &Drawing, program: &Program, sources: &[&str]) -> Result<Self, Error> {
        let projects = projects(program, sources, &drawing.files)?;
        let pages = (0..drawing.pages.len()).map(|at| drawing.count(at, &projects));
        let mut pages = pages.collect::<Result<Vec<_>, _>>()?;
        Symbols::name_apart(&mut Vec::from_iter(
            pages.iter_mut().map(|page| &mut page.symbols),
        ));
        let mut names = IndexMap::new();
        for (at, page) in pages.iter().enumerate() {
            let own = page.symbols.names.iter().cloned();
            names.extend(own.zip((0..).map(|find| (at, find))));
        }
        Ok(Self {
            projects,
            pages,
            names,
            netlists: OnceCell::new(),
        })
    }

    /// The find with a name. On the first page, its class and its `id` always serve as one.
    pub fn position(&self, name: &str) -> Option<Position> {
        self.names.get(name).copied().or_else(|| {
            let (class, id) = name.rsplit_once('_')?;
            let at = id.parse::<usize>().ok()?.checked_sub(1)?;
            (self.pages[0].symbols.finds.get(at)?.label == class).then_some((0, at))
        })
    }

    pub fn at(&self, (page, find): Position) -> &Counted {
        &self.pages[page].findings.finds[find]
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.projects.iter().flat_map(|one| one.classes.names())
    }

    /// The nets of each page, joined by name and from page to page.
    pub fn netlists(&self) -> Result<&[Netlist], Error> {
        if let Some(netlists) = self.netlists.get() {
            return Ok(netlists);
        }
        let conventions = parse::grammar(Path::new("nets"))?;
        let joining = if self.pages.len() > 1 {
            Joining::Across
        } else {
            Joining::ByName
        };
        let wire = |page: &Sighted| {
            Subject::new(&page.sheet, &page.symbols).nets(conventions.clone(), joining)
        };
        let mut netlists = self.pages.iter().map(wire).collect::<Result<Vec<_>, _>>()?;
        if joining == Joining::Across {
            join_pages(&mut Vec::from_iter(&mut netlists));
        }
        Ok(self.netlists.get_or_init(|| netlists))
    }
}

/// A project for each rules file, which sees all the loaded clauses but those of the other rules files.
///
/// So each keeps its own marks and settings, and the parts that two of them call alike stay apart.
fn projects(
    program: &Program,
    sources: &[&str],
    drawings: &[PathBuf],
) -> Result<Vec<Project>, Error> {
    let open = |&source: &&str| match Path::new(source) {
        file if file.is_file() => drawing::project(file, None, drawings),
        // Clauses that were typed in have no file, and so no marks.
        _ => Ok(Project::of_text(source, String::new())?),
    };
    let opened = sources.iter().map(open).collect::<Result<Vec<_>, _>>()?;
    let reads = |reader: usize, source: usize| {
        let file = Path::new(sources[source]).canonicalize();
        reader == source || file.is_ok_and(|file| opened[reader].rules.files.contains(&file))
    };
    let all = 0..sources.len();
    let mut programs = Vec::new();
    for own in all.clone() {
        let is_within =
            |other: usize| other != own && reads(other, own) && (other < own || !reads(own, other));
        let mut program = program.clone();
        for other in all.clone().filter(|&other| !reads(own, other)) {
            program.consult_text(sources[other], "")?;
        }
        programs.push((!all.clone().any(is_within)).then_some(program));
    }
    let mut projects = Vec::new();
    for (mut project, program) in opened.into_iter().zip(programs) {
        if let Some(program) = program {
            project.rules = Rules::of_program(program)?;
            project
                .rules
                .classes
                .keys()
                .for_each(|class| drop(project.classes.add(class)));
            projects.push(project);
        }
    }
    Ok(projects)
}
