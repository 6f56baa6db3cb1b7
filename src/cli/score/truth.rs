//! The files that are scored: JSON lines, and the true class of each picture.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use unicode_normalization::UnicodeNormalization;

use crate::cli::{Error, inputs, message};
use crate::logic::syntax::read_text;
use crate::score::spelling::{Spelling, plain};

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
    label: Name,
}

/// A label, trimmed and with each accent as one character.
#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Name(pub String);

impl From<String> for Name {
    fn from(typed: String) -> Self {
        Self(typed.trim().nfc().collect())
    }
}

/// A whole number, which pandas may have written as 1.0.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if number < 0.0 || number.fract() != 0.0 {
            return Err(format!("expected a whole number, not {number}"));
        }
        Ok(Self(number as usize))
    }
}

impl Truth {
    /// From a folder as `learn` takes it, or from JSON lines.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let lines = if path.is_dir() {
            let labelled = |file: PathBuf| Line {
                label: inputs::class_of(path, &file).into(),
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
            .map(|line: Line| (full(&line.file), line.label.0)))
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
        names.find_map(|name| self.class_called(name.to_str()?))
    }

    /// The class of this name, or else the only one that is spelt like it.
    fn class_called(&self, name: &str) -> Option<&str> {
        let alike = Vec::from_iter(self.labels().filter(|class| plain(class) == plain(name)));
        match alike[..] {
            [only] => Some(only),
            _ => alike.into_iter().find(|&class| class == name),
        }
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.sizes.keys().map(String::as_str)
    }
}

/// How the labels of the truth at `path` are to be read. Warns of like ones that are counted apart.
pub fn spelling<'a>(
    path: &Path,
    truth: impl IntoIterator<Item = &'a str>,
    results: impl IntoIterator<Item = &'a str>,
) -> Spelling {
    let spelling = Spelling::of(truth, results);
    for labels in &spelling.doubtful {
        let labels =
            Vec::from_iter(labels.iter().map(|label| format!("\"{label}\""))).join(" and ");
        let warning = format!(
            "{labels} differ only in letter case, spacing or how they are typed, and count as different classes; if they are one, spell them alike"
        );
        message::warning(path, warning);
    }
    spelling
}

/// One spelling for each file.
pub fn full(file: &Path) -> PathBuf {
    (file.canonicalize().or_else(|_| std::path::absolute(file))).unwrap_or_else(|_| file.to_owned())
}

pub fn json_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, Error> {
    let failed = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
    let text = read_text(path).map_err(|cause| failed(&cause))?;
    let text = text.trim_start_matches('\u{feff}');
    if text.trim_start().starts_with('[') {
        return Err(failed(&"expected a JSON object on each line, not one list of them").into());
    }
    if text.trim_start().starts_with(|first| first != '{') {
        return Err(failed(
            &"expected a JSON object on each line, as `--format jsonl` prints, not CSV or a table",
        )
        .into());
    }
    let lines = serde_json::Deserializer::from_str(text).into_iter();
    Ok(lines
        .collect::<Result<_, _>>()
        .map_err(|cause| failed(&cause))?)
}
