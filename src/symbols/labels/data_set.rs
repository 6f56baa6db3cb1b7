//! The file that describes a YOLO data set: a list of names, or Ultralytics' YAML.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use yaml_rust2::scanner::{Scanner, TokenType};
use yaml_rust2::{Yaml, YamlLoader};

use super::{CLASS_LIST, LabelsError, text_of};
use crate::ink::read::has_extension;

const USUAL_NAMES: [&str; 3] = [CLASS_LIST, "obj.names", "data.yaml"];

/// Each part of a data set, and whether Ultralytics needs it to exist.
const SPLITS: [(&str, bool); 3] = [("train", true), ("val", true), ("test", false)];

pub struct DataSet {
    pub file: PathBuf,
    pub names: BTreeMap<usize, String>,
    /// Null for a list of names.
    yaml: Yaml,
}

pub fn is_yaml(path: &Path) -> bool {
    has_extension(path, "yaml") || has_extension(path, "yml")
}

/// The files that may describe the labels in a folder, from it or the nearer of the two above it.
pub fn descriptions(folder: &Path) -> Vec<PathBuf> {
    let in_folder = |up: &str| {
        let folder = folder.join(up);
        let mut usual = USUAL_NAMES.iter().map(|name| folder.join(name));
        if let Some(file) = usual.find(|file| file.is_file()) {
            return vec![file];
        }
        let has_names = |text: String| text.lines().any(|line| line.starts_with("names"));
        let mut files = files_under(&folder, 1);
        files.retain(|file| is_yaml(file) && text_of(file).is_ok_and(has_names));
        files
    };
    let mut found = ["", "..", "../.."].into_iter().map(in_folder);
    found.find(|files| !files.is_empty()).unwrap_or_default()
}

/// In order of name, and to this depth.
pub fn files_under(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).max_depth(depth).follow_links(true);
    let entries = walk.sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|entry| entry.into_path()).collect()
}

impl DataSet {
    pub fn open(file: &Path) -> Result<Self, LabelsError> {
        let fault = |cause: String| LabelsError::new(file.display(), cause);
        let text = text_of(file)?;
        let (names, yaml) = if is_yaml(file) {
            check_is_plain(&text).map_err(fault)?;
            let all = YamlLoader::load_from_str(&text).map_err(|cause| fault(cause.to_string()))?;
            let yaml = all.into_iter().next().unwrap_or(Yaml::Null);
            let names = names(&yaml["names"]);
            let names = names.ok_or_else(|| fault("`names` must list the classes".to_owned()))?;
            (names, yaml)
        } else {
            let names = text.lines().map(str::to_owned);
            (names.enumerate().collect(), Yaml::Null)
        };
        let file = file.to_owned();
        Ok(Self { file, names, yaml })
    }

    /// The one that the labels in `folder` belong to.
    pub fn near(folder: &Path) -> Result<Self, LabelsError> {
        let fault = |cause: String| LabelsError::new(folder.display(), cause);
        let files = descriptions(folder);
        let mut sets = files.iter().map(|file| Self::open(file));
        let missing = || fault("no classes.txt, obj.names or YAML file names the classes".into());
        let first = sets.next().ok_or_else(missing)??;
        for other in sets {
            let other = other?;
            if other.names != first.names {
                let (one, other) = (first.file.display(), other.file.display());
                return Err(fault(format!(
                    "{one} and {other} name different classes: give the one that you mean in place of the labels"
                )));
            }
        }
        Ok(first)
    }

    /// Whether points follow each box, which would otherwise be taken for an outline.
    pub fn has_key_points(&self) -> bool {
        !self.yaml["kpt_shape"].is_badvalue()
    }

    /// The files of all its splits, or `None` if it states none.
    pub fn pictures(&self) -> Result<Option<Vec<PathBuf>>, LabelsError> {
        let mut pictures = None;
        for (split, is_needed) in SPLITS {
            let entries = match &self.yaml[split] {
                Yaml::Array(entries) => entries.as_slice(),
                entry => std::slice::from_ref(entry),
            };
            for entry in entries.iter().filter_map(scalar) {
                let found = match self.locate(&entry.replace('\\', "/")) {
                    Some(folder) if folder.is_dir() => files_under(&folder, usize::MAX),
                    Some(list) => listed(&list)?,
                    None if !is_needed => continue,
                    None => {
                        let cause = format!("`{split}` is {entry}, which does not exist");
                        return Err(LabelsError::new(self.file.display(), cause));
                    }
                };
                pictures.get_or_insert_with(Vec::new).extend(found);
            }
        }
        Ok(pictures)
    }

    /// `path` is often that of another machine, and Roboflow starts each split with a spare `../`.
    fn locate(&self, split: &str) -> Option<PathBuf> {
        let own = self.file.with_file_name("");
        let stated = scalar(&self.yaml["path"]).map(|path| path.replace('\\', "/"));
        let stated = stated.iter().flat_map(|path| [own.join(path), path.into()]);
        let splits = [split, split.strip_prefix("../").unwrap_or(split)];
        (stated.chain([own.clone()]))
            .flat_map(|root| splits.map(|split| root.join(split)))
            .find(|path| path.exists())
    }
}

/// The pictures that a file lists, one a line.
fn listed(list: &Path) -> Result<Vec<PathBuf>, LabelsError> {
    let text = text_of(list)?.replace('\\', "/");
    let picture = |(number, name): (usize, &str)| {
        let mut places = [list.with_file_name("").join(name), name.into()].into_iter();
        let place = format!("{}:{number}", list.display());
        (places.find(|path| path.is_file()))
            .ok_or_else(|| LabelsError::new(place, format!("{name} does not exist")))
    };
    let lines = (1..).zip(text.lines().map(str::trim));
    let named = lines.filter(|(_, name)| !name.is_empty());
    named.map(picture).collect()
}

fn scalar(item: &Yaml) -> Option<String> {
    match item {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

fn names(names: &Yaml) -> Option<BTreeMap<usize, String>> {
    match names {
        Yaml::Array(names) => (names.iter().enumerate())
            .map(|(number, name)| Some((number, scalar(name)?)))
            .collect(),
        Yaml::Hash(names) => (names.iter())
            .map(|(number, name)| Some((scalar(number)?.parse().ok()?, scalar(name)?)))
            .collect(),
        _ => None,
    }
}

/// Far deeper than any list of names, and far short of filling the stack.
const DEEPEST: usize = 64;

/// The loader copies what each alias names and recurses into each level, so a few lines could take all memory.
fn check_is_plain(yaml: &str) -> Result<(), String> {
    let mut depth = 0_usize;
    for token in Scanner::new(yaml.chars()) {
        let line = token.0.line();
        match token.1 {
            TokenType::Alias(name) => {
                return Err(format!(
                    "line {line}: the alias *{name} is not read; write out its value"
                ));
            }
            TokenType::BlockSequenceStart | TokenType::BlockMappingStart => depth += 1,
            TokenType::BlockEnd => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > DEEPEST {
            return Err(format!("line {line}: lists may nest {DEEPEST} deep"));
        }
    }
    Ok(())
}
