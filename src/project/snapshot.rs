//! A project as one value, to send to another process or to save under another name.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::draft::Draft;
use super::files::{private_beside, write_private};
use super::following::Print;
use super::store::source_name;
use super::{Editor, Error, Project, Report, SavedMarks, labels_beside};
use crate::symbols::labels::{Label, Table, folder_of, is_same_file, seen_from, true_name};
use crate::symbols::ledger::Ledger;

const HEADER: &[u8] = b"glyphlog snapshot 1\n";
/// Both texts are written as for a project here, so that every path in them is a whole one.
const AT_ROOT: &str = "/rules.pl";

/// All that a project's counts depend on, but for the sheets that are files of the user's.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    /// Where the rules were, since they name the files that they consult from there.
    rules: PathBuf,
    text: String,
    labels: String,
    consulted: BTreeMap<PathBuf, ByteBuf>,
    /// By name, the prints of the marked pages.
    prints: BTreeMap<PathBuf, ByteBuf>,
    /// By name, the marked sheets that were given as bytes.
    sheets: BTreeMap<PathBuf, ByteBuf>,
}

fn name_of(path: &Path) -> PathBuf {
    path.file_name().unwrap_or_default().into()
}

/// The ledger of the rules `from` one place, with their marks in `labels`, as it reads when they are moved `to` another.
fn moved(ledger: &Ledger, (from, labels): (&Path, &Path), to: &Path) -> Ledger {
    let own = source_name(from, labels);
    ledger.with_paths(|source| match source == own {
        true => source_name(to, &labels_beside(to)),
        false => {
            let way = seen_from(to, &folder_of(from).join(source));
            way.display().to_string()
        }
    })
}

impl Snapshot {
    pub fn of(project: &Project) -> Result<Self, Error> {
        let (marks, root) = (&project.marks, Path::new(AT_ROOT));
        let first = project.rules.files.first();
        let rules = true_name(first.map_or(Path::new("rules.pl"), |file| file));
        let read = |path: &Path| {
            let bytes = fs::read(path).map_err(Error::reading(path))?;
            Ok::<_, Error>(ByteBuf::from(bytes))
        };
        let mut snapshot = Self {
            text: moved(&project.ledger, (&rules, &marks.file), root).to_string(),
            labels: marks.table().text(&labels_beside(root)),
            consulted: BTreeMap::new(),
            prints: BTreeMap::new(),
            sheets: BTreeMap::new(),
            rules,
        };
        for file in project.rules.files.iter().map(|file| true_name(file)) {
            if file != snapshot.rules {
                snapshot.consulted.insert(file.clone(), read(&file)?);
            }
        }
        for page in marks.by_page(0..marks.labels().len()) {
            let label = &marks.labels()[page[0]];
            let (print, name) = (Print::place(&marks.file, label), name_of(&label.file));
            // Marks do without a print that is missing, as they do on disk.
            (snapshot.prints).extend(read(&print).ok().map(|bytes| (name_of(&print), bytes)));
            if label.file.exists()
                && is_same_file(&label.file, &private_beside(&snapshot.rules, &name))
            {
                snapshot.sheets.insert(name, read(&label.file)?);
            }
        }
        Ok(snapshot)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        postcard::to_extend(self, HEADER.to_vec())
            .map_err(|cause| Error::writing(&self.rules)(std::io::Error::other(cause)))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let body = bytes.strip_prefix(HEADER);
        (body.and_then(|body| postcard::from_bytes(body).ok())).ok_or(Error::ForeignSnapshot)
    }

    fn table(&self) -> Result<Table, Error> {
        let place = labels_beside(Path::new(AT_ROOT));
        Ok(Table::parse(&place, &self.labels, &[])?)
    }

    /// The project, to count with. It needs none of its files.
    pub fn open(&self) -> Result<Project, Error> {
        let parse = |file: &Path| Project::of_text(&file.to_string_lossy(), self.text.clone());
        let mut project = if self.consulted.is_empty() {
            parse(&name_of(&self.rules))?
        } else {
            let copy = tempfile::tempdir().map_err(Error::writing(&std::env::temp_dir()))?;
            let mirrored = |file: &Path| {
                let parts = file.components();
                let names = parts.filter(|part| matches!(part, Component::Normal(_)));
                copy.path().join(PathBuf::from_iter(names))
            };
            // The way to a consulted file may lead through the rules' own folder.
            write_private(&mirrored(&self.rules), self.text.as_bytes())?;
            (self.consulted.iter())
                .try_for_each(|(file, bytes)| write_private(&mirrored(file), bytes))?;
            parse(&mirrored(&self.rules))?
        };
        let mut table = self.table()?;
        super::store::name_classes(&mut project, &mut table.labels);
        project.marks = SavedMarks::new(&labels_beside(&self.rules), table, &[])?;
        project.marks.prints = (self.prints.iter())
            .filter_map(|(name, bytes)| Some((name.clone(), Print::parse(bytes)?)))
            .collect();
        Ok(project)
    }

    /// What saving this over the project of a `draft` would lose of the user's work.
    fn loss(&self, draft: &Draft, labels: &[Label]) -> Result<Option<&'static str>, Error> {
        let old = Ledger::read(&super::files::text_so_far(&draft.stored.rules)?);
        let is_kept = |old: &Label| {
            labels.iter().any(|new| {
                (&new.drawing, new.page) == (&old.drawing, old.page)
                    && (new.replaces(old) || new.bounds == old.bounds)
            })
        };
        Ok(if !old.edits_are_in(&Ledger::read(&self.text)) {
            Some("edits")
        } else {
            (!draft.labels().iter().all(is_kept)).then_some("marks")
        })
    }
}

impl Editor {
    /// Puts a snapshot in the project's place. Unless that `is_forced`, it refuses to drop an edit or a mark.
    pub fn replace(&mut self, snapshot: &Snapshot, is_forced: bool) -> Result<Report, Error> {
        self.change(true, |editor, draft| {
            let (rules, root) = (&editor.rules, Path::new(AT_ROOT));
            let mut labels = snapshot.table()?.labels;
            let refusal = |rules: &Path, what| Error::WouldLose {
                file: rules.to_owned(),
                what,
            };
            if !is_forced && let Some(what) = snapshot.loss(draft, &labels)? {
                return Err(refusal(rules, what));
            }
            for (file, bytes) in &snapshot.consulted {
                let Ok(way) = file.strip_prefix(folder_of(&snapshot.rules)) else {
                    continue;
                };
                let place = folder_of(rules).join(way);
                match fs::read(&place) {
                    Ok(old) if old == **bytes => {}
                    Ok(_) if !is_forced => return Err(refusal(&place, "text")),
                    _ => write_private(&place, bytes)?,
                }
            }
            for (name, bytes) in snapshot.prints.iter().chain(&snapshot.sheets) {
                write_private(&private_beside(rules, name_of(name)), bytes)?;
            }
            for label in &mut labels {
                if snapshot.sheets.contains_key(&name_of(&label.file)) {
                    label.file = private_beside(rules, name_of(&label.file));
                }
            }
            if !labels.is_empty() || !draft.labels().is_empty() {
                draft.edit_marks(|old| *old = labels);
            }
            let ledger = Ledger::read(&snapshot.text);
            draft.ledger = moved(&ledger, (root, &labels_beside(root)), rules);
            Ok(())
        })
    }
}
