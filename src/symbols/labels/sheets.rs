//! Finds the sheets that a CSV or COCO file names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Label, LabelsError, is_same_file};

/// Where the sheets of one labels file may be.
pub struct Places<'a> {
    labels: &'a Path,
    /// The folders that are tried first, in order.
    own: Vec<PathBuf>,
    named: &'a [PathBuf],
    /// Folders of pictures, which hold a picture whatever folder it was once in.
    pictures: Vec<PathBuf>,
}

impl<'a> Places<'a> {
    pub fn of_table(labels: &'a Path, named: &'a [PathBuf]) -> Self {
        let beside = |folder: &str| labels.with_file_name("").join(folder);
        Self {
            labels,
            own: vec![beside(""), PathBuf::new()],
            named,
            pictures: ["images", "../images"].map(beside).into(),
        }
    }

    /// `annotations/instances_val.json` is for `val`, `images/val` or `val/images`.
    pub fn of_coco(labels: &'a Path, named: &'a [PathBuf]) -> Self {
        let beside = |folder: &str| labels.with_file_name("").join(folder);
        let stem = labels.file_stem().unwrap_or_default().to_string_lossy();
        let endings = stem
            .match_indices(['_', '-'])
            .map(|(at, _)| &stem[at + 1..]);
        let splits = [&*stem].into_iter().chain(endings);
        let layouts = |split: &str| {
            let split = Path::new(split);
            let folders = [
                Path::new("images").join(split),
                split.join("images"),
                split.into(),
            ];
            ["", ".."].map(|up| folders.clone().map(|folder| beside(up).join(folder)))
        };
        let mut own: Vec<_> = splits.flat_map(layouts).flatten().collect();
        own.retain(|folder| folder.is_dir());
        own.insert(0, beside(""));
        let usual = ["images", "../images", "data", "JPEGImages", ".."].map(beside);
        Self {
            labels,
            pictures: [&own[..], &usual].concat(),
            own: [own, vec![PathBuf::new()]].concat(),
            named,
        }
    }

    /// Gives each label the path of its sheet. One that is nowhere is said to be beside the labels.
    pub fn resolve(&self, mut labels: Vec<Label>) -> Result<Vec<Label>, LabelsError> {
        let mut sheets = BTreeMap::new();
        for label in &labels {
            if !sheets.contains_key(&label.file) {
                let found = self.find(&label.file);
                let found = found.map_err(|cause| LabelsError::new(&label.origin, cause))?;
                sheets.insert(label.file.clone(), found);
            }
        }
        // Of `old/a.png` and `new/a.png`, a sheet belongs to the name that fits it better, or to neither.
        let mut fits = BTreeMap::<PathBuf, Vec<usize>>::new();
        let identity = |sheet: &Path| sheet.canonicalize().unwrap_or_default();
        for (sheet, dropped) in sheets.values().flatten() {
            fits.entry(identity(sheet)).or_default().push(*dropped);
        }
        for found in sheets.values_mut() {
            found.take_if(|(sheet, dropped)| {
                let as_good = fits[&identity(sheet)]
                    .iter()
                    .filter(|fit| **fit <= *dropped);
                *dropped > 0 && as_good.count() > 1
            });
        }
        for label in &mut labels {
            label.file = match &sheets[&label.file] {
                Some((sheet, _)) => sheet.clone(),
                None => self.labels.with_file_name("").join(&label.file),
            };
        }
        Ok(labels)
    }

    /// The sheet, and how many folders had to be dropped from the start of its name.
    fn find(&self, name: &Path) -> Result<Option<(PathBuf, usize)>, String> {
        let among = |folders: &[PathBuf], name: &Path| {
            let mut paths = folders.iter().map(|folder| folder.join(name));
            paths.find(|path| path.is_file())
        };
        if let Some(sheet) = among(&self.own, name) {
            return Ok(Some((sheet, 0)));
        }
        for dropped in 0..name.iter().count() {
            let rest: PathBuf = name.iter().skip(dropped).collect();
            let named = self.named.iter().filter(|sheet| sheet.ends_with(&rest));
            let named = only(named.filter(|sheet| sheet.is_file()).cloned().collect())?;
            if let Some(sheet) = named.or_else(|| among(&self.pictures, &rest)) {
                return Ok(Some((sheet, dropped)));
            }
        }
        Ok(None)
    }
}

/// The one file among `sheets`, if there is any.
pub fn only(sheets: Vec<PathBuf>) -> Result<Option<PathBuf>, String> {
    let mut sheets = sheets.into_iter();
    let Some(first) = sheets.next() else {
        return Ok(None);
    };
    match sheets.find(|other| !is_same_file(&first, other)) {
        None => Ok(Some(first)),
        Some(other) => Err(format!(
            "the labels may be for {} or for {}: name only the one that is meant, or rename the other",
            first.display(),
            other.display()
        )),
    }
}
