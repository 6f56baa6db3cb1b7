//! A sitting at the review page: its project as that now is, and the count of each sheet.
//!
//! The project's files are the state, so what others save is taken in. Nothing here waits for a step that is learning.

use std::hash::{BuildHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxBuildHasher;

use super::sheets::Listed;
use super::steps::History;
use crate::cli::output::OutputFile;
use crate::cli::{Error, message};
use crate::project::{Editor, Findings, Opened, Project, Reading, SheetName, Shelf, Step, locked};
use crate::report::gallery::picture;
use crate::report::review::Shown;
use crate::report::workbook::best_finds;
use crate::symbols::Spotted;
use crate::symbols::labels::Label;
use crate::symbols::weighted::Votes;

pub struct Session {
    pub rules: PathBuf,
    pub sheets: Vec<Listed>,
    /// The options of the command, which hold for every sheet.
    pub given: Reading,
    pub shelf: Shelf,
    /// It only reads, while that of the history makes a step.
    reader: Editor,
    pub history: Mutex<History>,
    latest: Mutex<Latest>,
    /// Of each sheet that has been counted.
    counts: Vec<Mutex<Option<Arc<Count>>>>,
    /// Those that held before the last step.
    pub before: Mutex<Vec<Option<Arc<Count>>>>,
    /// Of the sheet that was last looked at.
    proofs: Mutex<Option<Arc<Proofs>>>,
}

/// The project as it was last read.
#[derive(Clone)]
pub struct Latest {
    /// It grows with each change, so that a page can tell that it is behind.
    pub version: u64,
    pub project: Arc<Project>,
    /// Checksums of the files of its rules, and of its marks.
    sums: [u64; 2],
    /// Why the files cannot be read any more.
    pub fault: Option<String>,
    /// The marks that the rules do not bear out, each with the reason.
    pub unmet: Vec<(Label, String)>,
    /// What would be undone, and what redone.
    pub undo: Option<String>,
    pub redo: Option<String>,
}

/// What is kept of a counted sheet. It has no ink, so that a large set takes little memory.
pub struct Count {
    /// A checksum of all that it depends on.
    key: u64,
    pub findings: Findings,
    pub name: SheetName,
    /// Of the find that shows each class best, as the workbook takes them.
    pub pictures: Vec<Option<Vec<u8>>>,
}

/// What it takes to explain the finds of a sheet.
pub struct Proofs {
    pub count: Arc<Count>,
    pub spotted: Spotted,
    /// Of each find. They take a reading of the whole sheet, so they wait until one is asked for.
    pub votes: OnceLock<Vec<Option<Votes>>>,
}

impl Latest {
    pub fn shown<'a>(&'a self, number: usize, opened: &'a Opened) -> Shown<'a> {
        Shown {
            number,
            opened,
            classes: &self.project.classes,
        }
    }
}

impl Session {
    pub fn new(
        rules: &Path,
        labels: Option<&Path>,
        sheets: Vec<Listed>,
        given: Reading,
    ) -> Result<Self, Error> {
        let mut files: Vec<PathBuf> = sheets.iter().map(|one| one.file.clone()).collect();
        files.dedup();
        let (editor, shelf) = (
            || Editor::new(rules, labels, &files, given.clone()),
            Shelf::bounded(),
        );
        let project = editor().project(false)?;
        let latest = Latest {
            version: 0,
            sums: sums(&project, &editor()),
            project: project.into(),
            fault: None,
            unmet: Vec::new(),
            undo: None,
            redo: None,
        };
        Ok(Self {
            rules: rules.to_owned(),
            reader: editor(),
            history: Mutex::new(History::new(editor().sharing(&shelf))),
            latest: Mutex::new(latest),
            counts: sheets.iter().map(|_| Mutex::default()).collect(),
            before: Mutex::new(vec![None; sheets.len()]),
            proofs: Mutex::default(),
            sheets,
            given,
            shelf,
        })
    }

    /// Checks that corrections can be saved. Rules that exist are left as they are, and missing ones are learned from the marks.
    pub fn start(&self) -> Result<(), Error> {
        let (project, files) = (
            self.latest().project,
            self.sheets.iter().map(|one| &one.file),
        );
        OutputFile::check_to_amend(&self.rules, files.clone())?;
        OutputFile::check_to_amend(&self.reader.labels_file(), files.chain([&self.rules]))?;
        self.reader.check_labels()?;
        message::notices(&project.notices);
        if !self.rules.exists() && project.marks.labels().iter().any(Label::teaches) {
            let report = locked(&self.history)
                .editor
                .learn_from(&mut Step::default())?;
            self.update(|latest| latest.unmet = report.unmet);
        }
        Ok(())
    }

    pub fn where_saved(&self) -> String {
        let labels = self.reader.labels_file();
        format!(
            "Corrections are saved in {}, and the rules in {}.",
            labels.display(),
            self.rules.display()
        )
    }

    pub fn latest(&self) -> Latest {
        locked(&self.latest).clone()
    }

    /// The project as its files now have it. While they cannot be read, it stays as it was.
    pub fn refreshed(&self) -> Latest {
        let mut latest = locked(&self.latest);
        let now = sums(&latest.project, &self.reader);
        if now != latest.sums {
            (latest.version, latest.sums) = (latest.version + 1, now);
            match self.reader.project(false) {
                Ok(project) => (latest.project, latest.fault) = (project.into(), None),
                Err(fault) => latest.fault = Some(fault.to_string()),
            }
        }
        latest.clone()
    }

    /// Takes in what a step has done.
    pub fn update(&self, edit: impl FnOnce(&mut Latest)) -> Latest {
        let mut latest = locked(&self.latest);
        edit(&mut latest);
        latest.version += 1;
        drop(latest);
        self.refreshed()
    }

    pub fn reading(&self, latest: &Latest, sheet: usize) -> Reading {
        let Listed { file, page, .. } = &self.sheets[sheet];
        latest.project.reading(file, *page, &self.given)
    }

    /// A sheet that the user works on, which stays at hand for a while.
    pub fn open(&self, latest: &Latest, sheet: usize) -> Result<Opened, Error> {
        let Listed { file, page, .. } = &self.sheets[sheet];
        Ok(self.shelf.open(file, *page, &self.reading(latest, sheet))?)
    }

    pub fn at_hand(&self, latest: &Latest, sheet: usize) -> Option<Opened> {
        let Listed { file, page, .. } = &self.sheets[sheet];
        self.shelf.get(file, *page, &self.reading(latest, sheet))
    }

    /// The count of a sheet, if it has been made and still holds.
    pub fn known_count(&self, latest: &Latest, sheet: usize) -> Option<Arc<Count>> {
        let count = locked(&self.counts[sheet]).clone();
        count.filter(|count| count.key == self.key(latest, sheet))
    }

    /// The count of a sheet. One that is read only for this is not kept.
    pub fn count(&self, latest: &Latest, sheet: usize) -> Result<Arc<Count>, Error> {
        if let Some(count) = self.known_count(latest, sheet) {
            return Ok(count);
        }
        let Listed { file, page, .. } = &self.sheets[sheet];
        let opened = match self.at_hand(latest, sheet) {
            Some(opened) => opened,
            None => self.shelf.read(file, *page, &self.reading(latest, sheet))?,
        };
        Ok(self.count_anew(latest, sheet, &opened)?.count)
    }

    pub fn proofs(
        &self,
        latest: &Latest,
        sheet: usize,
        opened: &Opened,
    ) -> Result<Arc<Proofs>, Error> {
        let known = locked(&self.proofs).clone();
        if let Some(known) = known.filter(|known| known.count.key == self.key(latest, sheet)) {
            return Ok(known);
        }
        let proofs = Arc::new(self.count_anew(latest, sheet, opened)?);
        *locked(&self.proofs) = Some(Arc::clone(&proofs));
        Ok(proofs)
    }

    fn count_anew(&self, latest: &Latest, sheet: usize, opened: &Opened) -> Result<Proofs, Error> {
        let (key, page) = (self.key(latest, sheet), &opened.board.page);
        let (mut findings, spotted) = latest.project.count_opened(opened)?;
        (findings.finds.iter_mut()).for_each(|one| one.find.marks = Vec::new());
        let best = best_finds(&findings);
        let finds = findings.counted().enumerate();
        let count = Arc::new(Count {
            key,
            name: SheetName::of(page),
            pictures: (finds
                .map(|(at, one)| best.contains(&at).then(|| picture(page, one.find.bounds))))
            .collect(),
            findings,
        });
        *locked(&self.counts[sheet]) = Some(Arc::clone(&count));
        Ok(Proofs {
            count,
            spotted,
            votes: OnceLock::new(),
        })
    }

    fn key(&self, latest: &Latest, sheet: usize) -> u64 {
        let (Listed { file, page, .. }, mut hasher) =
            (&self.sheets[sheet], FxBuildHasher.build_hasher());
        let about = file
            .metadata()
            .ok()
            .map(|about| (about.len(), about.modified().ok()));
        (sheet, about, &latest.project.text, latest.sums[0]).hash(&mut hasher);
        for label in latest.project.marks.concerning(file, *page) {
            // Its row moves when another is removed.
            let origin = String::new();
            format!(
                "{:?}",
                Label {
                    origin,
                    ..label.clone()
                }
            )
            .hash(&mut hasher);
        }
        hasher.finish()
    }
}

fn sums(project: &Project, editor: &Editor) -> [u64; 2] {
    let sum = |files: &[PathBuf]| {
        let files = files.iter().filter(|file| file.is_file());
        FxBuildHasher.hash_one(Vec::from_iter(files.map(|file| std::fs::read(file).ok())))
    };
    [
        sum(&project.rules.files),
        sum(&[editor.labels_file(), project.marks.file.clone()]),
    ]
}
