//! The files that are scored: JSON lines, and the true class of each picture.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::cli::{Error, inputs};

/// The class of each picture, by its full path.
pub struct Truth {
    path: PathBuf,
    classes: BTreeMap<PathBuf, String>,
    /// How many pictures each class has.
    pub sizes: BTreeMap<String, usize>,
}

#[derive(Deserialize)]
struct Line {
    file: PathBuf,
    label: String,
}

impl Truth {
    /// From a folder as `learn` takes it, or from JSON lines.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let lines = if path.is_dir() {
            let labelled = |file: PathBuf| Line {
                label: inputs::class_of(path, &file),
                file,
            };
            inputs::drawings(&[path])?
                .into_iter()
                .map(labelled)
                .collect()
        } else {
            json_lines(path)?
        };
        let classes: BTreeMap<_, _> = (lines
            .into_iter()
            .map(|line: Line| (full(&line.file), line.label)))
        .collect();
        let mut sizes = BTreeMap::new();
        for class in classes.values() {
            *sizes.entry(class.clone()).or_default() += 1;
        }
        Ok(Self {
            path: path.to_owned(),
            classes,
            sizes,
        })
    }

    pub fn count(&self) -> usize {
        self.classes.len()
    }

    pub fn class_of(&self, file: &Path) -> Result<&str, Error> {
        let class = self.classes.get(&full(file)).ok_or_else(|| {
            format!(
                "{}: it gives no class for {}",
                self.path.display(),
                file.display()
            )
        });
        Ok(class?)
    }

    /// The class that a file's folder, or else its own name, is called after.
    pub fn class_named_by(&self, file: &Path) -> Option<&str> {
        let names = [file.parent().and_then(Path::file_name), file.file_stem()];
        let mut names = names.into_iter().flatten();
        names.find_map(|name| Some(self.sizes.get_key_value(name.to_str()?)?.0.as_str()))
    }
}

/// One spelling for each file.
pub fn full(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.to_owned())
}

pub fn json_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, Error> {
    let failed = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
    let text = std::fs::read_to_string(path).map_err(|cause| failed(&cause))?;
    if text.trim_start().starts_with('[') {
        return Err(failed(&"expected a JSON object on each line, not one list of them").into());
    }
    let lines = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}')).into_iter();
    Ok(lines
        .collect::<Result<_, _>>()
        .map_err(|cause| failed(&cause))?)
}
