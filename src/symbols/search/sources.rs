//! The files that an index was made from, so that a search can tell when they have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::symbols::labels::seen_from;

#[derive(Debug, Serialize, Deserialize)]
pub struct Sources {
    /// The way from the index to the folder that the other paths start from, so that all can move together.
    start: String,
    folders: Vec<String>,
    /// A file that could not be read has no stamp.
    files: BTreeMap<String, Option<Stamp>>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Stamp {
    length: u64,
    modified: Option<Duration>,
    checksum: u32,
}

fn length_and_time(file: &Path) -> Option<(u64, Option<Duration>)> {
    let about = file.metadata().ok().filter(|about| about.is_file())?;
    let time = about.modified().ok();
    let time = time.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    Some((about.len(), time))
}

impl Stamp {
    fn of(file: &Path) -> Option<Self> {
        let (length, modified) = length_and_time(file)?;
        Some(Self {
            length,
            modified,
            checksum: crc32fast::hash(&std::fs::read(file).ok()?),
        })
    }

    /// A file is read only if its time has changed, as it does in a copy.
    fn fits(&self, file: &Path) -> bool {
        length_and_time(file) == Some((self.length, self.modified))
            || Self::of(file).is_some_and(|now| now.checksum == self.checksum)
    }
}

fn text(path: &Path) -> String {
    path.display().to_string()
}

impl Sources {
    /// Of an `index` of the `files` that the paths of a `collection` stand for. Take it before they are read.
    pub fn new(index: &Path, collection: &[PathBuf], files: &[PathBuf]) -> Self {
        let folders = collection.iter().filter(|path| path.is_dir());
        let stamps = files.par_iter().map(|file| (text(file), Stamp::of(file)));
        Self {
            start: text(&seen_from(index, ".".as_ref())),
            folders: folders.map(|folder| text(folder)).collect(),
            files: stamps.collect(),
        }
    }

    /// What has happened to them, in words, if anything has. `list` gives the drawings in a folder.
    pub fn changes(&self, index: &Path, list: impl Fn(&Path) -> Vec<PathBuf>) -> Option<String> {
        let index = index.canonicalize().ok()?;
        let start = index.with_file_name("").join(&self.start);
        let mut added = BTreeSet::new();
        for folder in &self.folders {
            let place = start.join(folder);
            let name = |file: &PathBuf| {
                let below = file.strip_prefix(&place).ok()?;
                Some(text(&Path::new(folder).join(below)))
            };
            added.extend(list(&place).iter().filter_map(name));
        }
        added.retain(|name| !self.files.contains_key(name));
        let differs = |(name, stamp): &(&String, &Option<Stamp>)| match stamp {
            Some(stamp) => !stamp.fits(&start.join(name)),
            None => Stamp::of(&start.join(name)).is_some(),
        };
        let differing = self.files.par_iter().filter(differs).map(|(name, _)| name);
        let (changed, gone): (Vec<_>, Vec<_>) =
            differing.partition(|name| start.join(name).exists());
        let added = added.iter().collect();
        let phrase = |(what, names): (&str, Vec<&String>)| match names[..] {
            [] => None,
            [name] => Some(format!("{name} is {what}")),
            [name, ref others @ ..] => Some(format!("{name} and {} more are {what}", others.len())),
        };
        let all = [("changed", changed), ("gone", gone), ("new", added)];
        let phrases: Vec<_> = all.into_iter().filter_map(phrase).collect();
        (!phrases.is_empty()).then(|| phrases.join(", "))
    }
}
