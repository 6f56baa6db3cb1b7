//! Which files glyphlog wrote. Only those may be replaced, and they are no sheets to count.
//!
//! Each folder of outputs has a hidden list of their contents, so a file that was edited since is no longer on it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::private_beside;
use super::identity::{id_of_bytes, id_of_file, length_in};
use crate::symbols::labels::folder_of;

const LIST: &str = "written";

/// What an output is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It shows results.
    Report,
    /// It is a drawing in its own right, which the user may ask to have counted.
    Drawing,
}

/// Notes that the file at `path` was written with these `contents`.
pub fn record(path: &Path, contents: &[u8], purpose: Purpose) -> io::Result<()> {
    let list = private_beside(path, LIST);
    fs::create_dir_all(folder_of(&list))?;
    let word = if purpose == Purpose::Drawing {
        " drawing"
    } else {
        ""
    };
    // One write, so that the lines of two processes do not mix.
    let line = format!("{}{word}\n", id_of_bytes(contents));
    (fs::File::options().append(true).create(true).open(list)?).write_all(line.as_bytes())
}

/// The outputs in the folders that have been looked at.
#[derive(Debug, Default)]
pub struct Outputs {
    purposes: FxHashMap<String, Purpose>,
    lengths: FxHashSet<u64>,
}

impl Outputs {
    fn read(&mut self, list: &Path) {
        for line in fs::read_to_string(list).unwrap_or_default().lines() {
            let (id, purpose) = line
                .split_once(' ')
                .map_or((line, Purpose::Report), |(id, _)| (id, Purpose::Drawing));
            self.lengths.extend(length_in(id));
            self.purposes.insert(id.to_owned(), purpose);
        }
    }

    fn purpose(&self, file: &Path) -> Option<Purpose> {
        let length = file.metadata().ok()?.len();
        let id = self.lengths.contains(&length).then(|| id_of_file(file))?;
        self.purposes.get(&id.ok()?).copied()
    }

    /// Whether a file is as glyphlog wrote it.
    pub fn has(&mut self, file: &Path) -> bool {
        if self.purpose(file).is_none() {
            self.read(&private_beside(file, LIST));
        }
        self.purpose(file).is_some()
    }
}

/// Takes glyphlog's own outputs out of some `files`, unless all are, and gives them. A drawing that is `named` itself stays.
pub fn take_outputs(files: &mut Vec<PathBuf>, named: &[PathBuf]) -> Vec<PathBuf> {
    let beside = files.iter().map(PathBuf::as_path).chain([Path::new(LIST)]);
    let lists: FxHashSet<PathBuf> = beside.map(|file| private_beside(file, LIST)).collect();
    let mut outputs = Outputs::default();
    lists.iter().for_each(|list| outputs.read(list));
    let is_output = |file: &PathBuf| match outputs.purpose(file) {
        Some(Purpose::Drawing) => !named.contains(file),
        other => other.is_some(),
    };
    let (own, sheets): (Vec<_>, Vec<_>) = files.iter().cloned().partition(is_output);
    if sheets.is_empty() {
        return Vec::new();
    }
    *files = sheets;
    own
}
