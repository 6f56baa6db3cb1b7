//! The sheets of a sitting, and where its project is kept.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::cli::Error;
use crate::cli::selection::Selection;
use crate::ink::read::Document;
use crate::project::labels_beside;
use crate::symbols::labels::true_name;

/// One page of a file.
pub struct Listed {
    pub file: PathBuf,
    pub page: usize,
    /// No other sheet has it.
    pub name: String,
}

/// The chosen pages of some `files`. One that cannot be opened stays, to say so when it is looked at, unless none can be.
pub fn list(files: &[PathBuf], selection: &Selection) -> Result<Vec<Listed>, Error> {
    let mut seen = BTreeSet::new();
    let files: Vec<&PathBuf> = files
        .iter()
        .filter(|file| seen.insert(true_name(file)))
        .collect();
    let whole: Vec<PathBuf> = files
        .iter()
        .map(std::path::absolute)
        .collect::<Result<_, _>>()?;
    let (mut sheets, mut faults) = (Vec::new(), Vec::new());
    for (&file, own) in files.iter().zip(&whole) {
        let count = Document::open(file).map(|document| document.page_count());
        let (count, name) = (
            count.map_err(|fault| faults.push(fault)).unwrap_or(1),
            shortest_name(own, &whole),
        );
        sheets.extend(selection.numbers(count).into_iter().map(|page| Listed {
            file: file.clone(),
            page,
            name: match (count, page) {
                (1, 1) => name.clone(),
                _ => format!("{name}, page {page}"),
            },
        }));
    }
    if faults.len() == files.len() {
        return Err(faults.remove(0).into());
    }
    Ok(sheets)
}

/// A file's name, with as many of its folders as tell it from `all` the others.
fn shortest_name(file: &Path, all: &[PathBuf]) -> String {
    let endings = file
        .ancestors()
        .skip(1)
        .filter_map(|folder| file.strip_prefix(folder).ok());
    let is_own = |ending: &&Path| {
        all.iter()
            .all(|other| other == file || !other.ends_with(ending))
    };
    endings
        .into_iter()
        .find(is_own)
        .unwrap_or(file)
        .display()
        .to_string()
}

/// The rules of some `paths` that were named with none: those that one of them has, in whatever order they come, or else the first's.
pub fn own_rules(paths: &[PathBuf]) -> PathBuf {
    let rules_of = |path: &PathBuf| {
        PathBuf::from(path.file_name().unwrap_or("rules".as_ref())).with_extension("pl")
    };
    let is_begun = |rules: &PathBuf| rules.exists() || labels_beside(rules).exists();
    (paths.iter().map(rules_of).find(is_begun)).unwrap_or_else(|| rules_of(&paths[0]))
}
