//! A project's two files: finding them, and reading and writing them as one.
//!
//! When both change, the new rules are first put aside, and the change takes effect when the labels are replaced.
//! After a kill between the two files, readers take the rules that were put aside, and the next writer finishes the job.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::{private_beside, text_so_far, write_private, write_whole};
use super::identity::id_of_bytes;
use super::{Error, Notice, Project, SavedMarks};
use crate::ink::read::has_extension;
use crate::symbols::labels::{self, Label, LabelKind, Table, folder_of, is_own_table, seen_from};
use crate::symbols::ledger::Ledger;

const ENDING: &str = "labels.csv";

/// The labels file that goes with a rules file. It holds what was marked on sheets for those rules.
pub fn labels_beside(rules: &Path) -> PathBuf {
    rules.with_extension(ENDING)
}

/// What the ledger of some `rules` calls a labels file, which need not be there yet.
pub fn source_name(rules: &Path, labels: &Path) -> String {
    let way = match labels.file_name().filter(|_| !labels.is_dir()) {
        Some(name) => seen_from(rules, &folder_of(labels)).join(name),
        None => seen_from(rules, labels),
    };
    way.display().to_string()
}

/// Rules that hold once the files have these ids.
#[derive(Serialize, Deserialize)]
struct Pending {
    old_rules: String,
    new_labels: String,
    text: String,
}

fn pending_place(rules: &Path) -> PathBuf {
    let mut name = labels::true_name(rules)
        .file_name()
        .unwrap_or_default()
        .to_owned();
    name.push(".pending");
    private_beside(rules, name)
}

/// The text of an ordinary file. Anything else has none to keep.
fn kept_text(path: &Path) -> Result<String, Error> {
    if path.is_file() {
        text_so_far(path)
    } else {
        Ok(String::new())
    }
}

/// A project, with what its files held.
pub struct Stored {
    pub project: Project,
    pub rules: PathBuf,
    /// Where marks are saved. They may have been read from where they were before the rules were renamed.
    pub labels: PathBuf,
    /// What the ledger calls the file that they were read from, if it knows it by another name.
    pub former_source: Option<String>,
    /// Whether marks have followed a class that was renamed in the rules.
    has_renamed: bool,
    rules_text: String,
    labels_text: String,
}

impl Stored {
    /// Whether a writer was killed before it had put the first rules of a project in place.
    pub fn is_pending(rules: &Path) -> bool {
        pending_place(rules).exists()
    }

    /// A file that is not there yet is empty.
    pub fn read(rules: &Path, labels: Option<&Path>, drawings: &[PathBuf]) -> Result<Self, Error> {
        Self::read_as(rules, labels, drawings, text_so_far, false)
    }

    /// The same for a writer, which may start the rules afresh.
    pub fn read_to_amend(
        rules: &Path,
        labels: Option<&Path>,
        drawings: &[PathBuf],
        is_fresh: bool,
    ) -> Result<Self, Error> {
        let read = if is_fresh {
            |path: &Path| Ok(kept_text(path).unwrap_or_default())
        } else {
            kept_text
        };
        Self::read_as(rules, labels, drawings, read, is_fresh).map_err(|error| match error {
            Error::Rules(cause) => Error::RulesToMend(cause),
            other => other,
        })
    }

    fn read_as(
        rules: &Path,
        labels: Option<&Path>,
        drawings: &[PathBuf],
        read_rules: fn(&Path) -> Result<String, Error>,
        is_fresh: bool,
    ) -> Result<Self, Error> {
        let own = labels.map_or_else(|| labels_beside(rules), Path::to_owned);
        // In the order of writing, so that rules are never older than the labels that they are read with.
        let mut labels_text = kept_text(&own)?;
        let pending = fs::read(pending_place(rules)).ok();
        let rules_text = read_rules(rules)?;
        let text = match pending.and_then(|bytes| serde_json::from_slice::<Pending>(&bytes).ok()) {
            Some(Pending {
                old_rules,
                new_labels,
                text,
            }) if old_rules == id_of_bytes(rules_text.as_bytes())
                && new_labels == id_of_bytes(labels_text.as_bytes()) =>
            {
                text
            }
            _ => rules_text.clone(),
        };
        let ledger = Ledger::read(&text);
        let mut project = Project::of_text(
            &rules.to_string_lossy(),
            if is_fresh { String::new() } else { text },
        )?;
        project.rules.files.insert(0, rules.to_owned());
        let (mut source, mut former_source) = (own.clone(), None);
        if labels.is_none() && !own.exists() && !is_fresh {
            match former_labels(rules, &ledger, drawings) {
                Some((name, Some(file))) => {
                    labels_text = kept_text(&file)?;
                    (source, former_source) = (file, Some(name));
                }
                Some((name, None)) => project.notices.push(Notice::Note(format!(
                    "{}: its marks in {name} are not beside it, so none holds and no legend is left out",
                    rules.display()
                ))),
                None => {}
            }
        }
        let mut table = Table::default();
        if !source.is_file() || has_extension(&source, "json") || has_extension(&source, "txt") {
            table.labels = if source.exists() {
                labels::read(&source, drawings)?
            } else {
                Vec::new()
            };
        } else {
            table = Table::parse(&source, &labels_text, drawings)?;
        }
        let has_renamed = name_classes(&mut project, &mut table.labels);
        project.marks = SavedMarks::new(&source, table, drawings)?;
        project
            .notices
            .extend(project.marks.lost_sheets().into_iter().map(|sheet| {
                let (labels, sheet) = (source.display(), sheet.display());
                Notice::Note(format!(
                    "{labels}: {sheet} has marks, and is not to be found"
                ))
            }));
        let former_source = former_source.or_else(|| renamed_together(rules, &own, &project));
        Ok(Self {
            project,
            rules: rules.to_owned(),
            labels: own,
            former_source,
            has_renamed,
            rules_text,
            labels_text,
        })
    }

    /// Whether the marks have to be saved though no step changes them, since the rules will no longer say what became of them.
    pub fn has_moved_marks(&self) -> bool {
        self.project.marks.file != self.labels || (self.has_renamed && self.has_own_labels())
    }

    /// Whether marks may be saved over what was read.
    pub fn has_own_labels(&self) -> bool {
        is_own_table(&self.labels_text) && !self.labels.is_dir()
    }

    /// Whether an editor has saved neither file since they were read.
    pub fn is_current(&self) -> Result<bool, Error> {
        Ok(
            kept_text(&self.rules).unwrap_or_default() == self.rules_text
                && kept_text(&self.project.marks.file)? == self.labels_text,
        )
    }

    /// Saves the `ledger` if it has changed, and the marks if `has_new_marks`. The caller holds the lock.
    pub fn write(&self, ledger: &Ledger, has_new_marks: bool) -> Result<(), Error> {
        let pending = pending_place(&self.rules);
        let write = |path: &Path, text: &str| {
            write_whole(path, text.as_bytes()).map_err(Error::writing(path))
        };
        if pending.exists() {
            if self.project.text != self.rules_text && !self.project.text.is_empty() {
                write(&self.rules, &self.project.text)?;
            }
            fs::remove_file(&pending).map_err(Error::writing(&pending))?;
        }
        let old = kept_text(&self.rules).unwrap_or_default();
        let rules = (*ledger != Ledger::read(&old)).then(|| ledger.to_string());
        let labels = has_new_marks.then(|| self.project.marks.table().text(&self.labels));
        if let (Some(text), Some(labels)) = (&rules, &labels) {
            let [old_rules, new_labels] = [&old, labels].map(|text| id_of_bytes(text.as_bytes()));
            let both = serde_json::to_vec(&Pending {
                old_rules,
                new_labels,
                text: text.clone(),
            });
            write_private(
                &pending,
                &both.map_err(|cause| Error::writing(&pending)(cause.into()))?,
            )?;
        }
        labels
            .iter()
            .try_for_each(|text| write(&self.labels, text))?;
        rules.iter().try_for_each(|text| write(&self.rules, text))?;
        // Both files are in place, so one that is left over says nothing.
        _ = fs::remove_file(pending);
        Ok(())
    }
}

/// What the ledger calls the marks that the `rules` had under another name or in another folder, and their file if it is found.
fn former_labels(
    rules: &Path,
    ledger: &Ledger,
    drawings: &[PathBuf],
) -> Option<(String, Option<PathBuf>)> {
    let name =
        (ledger.named_sources().rev()).find(|source| source.ends_with(&format!(".{ENDING}")))?;
    let above = (drawings.iter().map(PathBuf::as_path).chain([rules]))
        .flat_map(|file| [folder_of(file), folder_of(file).join("..")]);
    let folders: BTreeSet<PathBuf> = above.chain([PathBuf::new()]).collect();
    let elsewhere =
        (folders.into_iter()).filter_map(|folder| Some(folder.join(Path::new(name).file_name()?)));
    // Labels that still have rules beside them are those of another project.
    let left_behind =
        elsewhere.filter(|file| !file.with_extension("").with_extension("pl").exists());
    let mut places = [rules.with_file_name("").join(name)]
        .into_iter()
        .chain(left_behind);
    let is_marks =
        |file: &PathBuf| file.is_file() && kept_text(file).is_ok_and(|text| is_own_table(&text));
    Some((name.to_owned(), places.find(is_marks)))
}

/// What the ledger still calls the `labels`, if they were renamed with their `rules`.
fn renamed_together(rules: &Path, labels: &Path, project: &Project) -> Option<String> {
    let (ledger, own) = (&project.ledger, source_name(rules, labels));
    let is_marked = |class: &String| {
        project
            .marks
            .labels()
            .iter()
            .any(|label| label.class == *class)
    };
    let was_it = |source: &&str| {
        source.ends_with(&format!(".{ENDING}"))
            && !rules.with_file_name("").join(source).exists()
            && ledger.classes_from(source).iter().all(is_marked)
    };
    let is_known = !labels.exists() || ledger.named_sources().any(|source| source == own);
    (ledger.named_sources().filter(|_| !is_known).find(was_it)).map(str::to_owned)
}

/// Spells the classes of some `labels` as the project does, also those that the user has renamed in the rules. Tells whether there are any.
pub(super) fn name_classes(project: &mut Project, labels: &mut [Label]) -> bool {
    let named = || {
        labels
            .iter()
            .filter(|label| label.kind.is_about_a_find() && !label.class.is_empty())
    };
    let ruleless = named().filter(|label| project.classes.get(&label.class).is_none());
    let ruleless: BTreeSet<String> = ruleless.map(|label| label.class.clone()).collect();
    let renamed = |old: String| Some((project.ledger.renamed_by_hand(&old)?, old));
    let renamed: Vec<_> = ruleless.into_iter().filter_map(renamed).collect();
    for label in labels
        .iter_mut()
        .filter(|label| label.kind.is_about_a_find())
    {
        if let Some((new, _)) = renamed.iter().find(|(_, old)| *old == label.class) {
            label.class.clone_from(new);
        }
        if label.kind == LabelKind::Symbol {
            label.class = project.classes.add(&label.class);
        }
    }
    for label in labels
        .iter_mut()
        .filter(|label| label.kind == LabelKind::Wrong)
    {
        label.class = project
            .classes
            .get(&label.class)
            .unwrap_or(&label.class)
            .to_owned();
    }
    !renamed.is_empty()
}
