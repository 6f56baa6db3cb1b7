//! Labels as YOLO has them: a text file for each picture, and a list of the classes' names.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use kurbo::Rect;

use super::data_set::{DataSet, descriptions, files_under, is_yaml};
use super::sheets::only;
use super::{Label, LabelKind, LabelsError, is_same_file, text_of};
use crate::ink::geometry::polygon;
use crate::ink::read::{has_extension, is_drawing};

/// The file that names the classes, one a line.
pub const CLASS_LIST: &str = "classes.txt";

pub fn is_yolo_folder(path: &Path) -> bool {
    let is_blank = |file: &PathBuf| {
        has_extension(file, "txt") && file.metadata().is_ok_and(|about| about.len() == 0)
    };
    let has_blanks = || files_under(path, usize::MAX).iter().any(is_blank);
    path.is_dir()
        && !descriptions(path).is_empty()
        && (!label_files(path).is_empty() || has_blanks())
}

/// Whether labels at `path` would be YOLO's.
pub(super) fn is_named_by(path: &Path) -> bool {
    path.is_dir() || has_extension(path, "txt") || is_yaml(path)
}

/// The name of the file for one page's labels.
pub fn yolo_name(sheet: &Path, page: usize) -> String {
    let stem = sheet.file_stem().unwrap_or_default().display();
    match page {
        1 => format!("{stem}.txt"),
        _ => format!("{stem}.page{page}.txt"),
    }
}

/// The reverse: the sheet's name less its extension, and the page. A sheet may have such a name itself.
fn readings(file: &Path) -> impl Iterator<Item = (&str, usize)> {
    let stem = file.file_stem().and_then(|stem| stem.to_str());
    let paged = || {
        let (stem, page) = stem?.rsplit_once(".page")?;
        Some((stem, page.parse().ok()?))
    };
    stem.map(|stem| (stem, 1)).into_iter().chain(paged())
}

/// Lists of names or of pictures, and notes, lie among the labels.
fn label_files(folder: &Path) -> Vec<PathBuf> {
    let starts_with_box = |text: String| {
        let mut words = text.split_whitespace();
        let first = words.next().unwrap_or_default();
        let mut numbers = [first, words.next().unwrap_or_default()].into_iter();
        first.parse::<usize>().is_ok() || numbers.all(|word| word.parse::<f64>().is_ok())
    };
    let mut files = files_under(folder, usize::MAX);
    files.retain(|file| {
        has_extension(file, "txt")
            && !file.ends_with(CLASS_LIST)
            && text_of(file).is_ok_and(starts_with_box)
    });
    files
}

/// The folder of a file with its last part that is called `old` renamed, and that folder as it is.
fn folders(file: &Path, old: &str, new: &str) -> [PathBuf; 2] {
    let own = std::path::absolute(file).unwrap_or_default();
    let mut parts: Vec<_> = own.parent().unwrap_or(&own).iter().collect();
    if let Some(part) = parts.iter_mut().rfind(|part| **part == old) {
        *part = new.as_ref();
    }
    [parts.iter().collect(), own.with_file_name("")]
}

/// The files that hold the labels of these pictures. One with none shows no symbols.
fn labels_of(pictures: &[PathBuf]) -> Vec<PathBuf> {
    let mut stems = BTreeMap::<PathBuf, BTreeSet<_>>::new();
    for picture in pictures.iter().filter(|file| !has_extension(file, "txt")) {
        let [apart, beside] = folders(picture, "images", "labels");
        let folder = if apart.is_dir() { apart } else { beside };
        let stem = picture.file_stem().and_then(|stem| stem.to_str());
        stems.entry(folder).or_default().extend(stem);
    }
    let in_folder = |(folder, stems): (PathBuf, BTreeSet<&str>)| {
        let mut files = files_under(&folder, 1);
        files.retain(|file| {
            has_extension(file, "txt") && readings(file).any(|(stem, _)| stems.contains(stem))
        });
        files
    };
    stems.into_iter().flat_map(in_folder).collect()
}

/// The data set that `path` stands for, and its files of labels.
fn open(path: &Path) -> Result<(DataSet, Vec<PathBuf>), LabelsError> {
    (path.metadata()).map_err(|cause| LabelsError::new(path.display(), cause))?;
    let folder = Path::new(".").join(path).with_file_name("");
    if path.is_dir() {
        Ok((DataSet::near(path)?, label_files(path)))
    } else if is_yaml(path) || path.ends_with(CLASS_LIST) {
        let set = DataSet::open(path)?;
        let files = match set.pictures()? {
            Some(pictures) => labels_of(&pictures),
            None => label_files(&folder),
        };
        Ok((set, files))
    } else {
        Ok((DataSet::near(&folder)?, vec![path.to_owned()]))
    }
}

/// All that [`read`] would open. A fault is left for that to report.
pub(super) fn files(path: &Path) -> Vec<PathBuf> {
    let all = open(path).map(|(set, files)| [vec![set.file], files].concat());
    all.unwrap_or_else(|_| vec![path.to_owned()])
}

pub(super) fn read(path: &Path, drawings: &[PathBuf]) -> Result<Vec<Label>, LabelsError> {
    let (set, files) = open(path)?;
    let named = by_stem(drawings.to_vec());
    let (mut labels, mut sheets_by_folder) = (Vec::new(), BTreeMap::new());
    for file in files {
        let [apart, beside] = sheets_by_folder
            .entry(file.with_file_name(""))
            .or_insert_with(|| {
                folders(&file, "labels", "images").map(|folder| by_stem(files_under(&folder, 1)))
            });
        let (sheet, page) = sheet_of(&file, [beside, apart], &named)
            .map_err(|cause| LabelsError::new(file.display(), cause))?;
        let text = text_of(&file)?;
        let lines = (1..).zip(text.lines());
        for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
            let origin = format!("{}:{number}", file.display());
            let fault = |cause: &str| LabelsError::new(&origin, cause);
            let (class, bounds) = boxed(line, set.has_key_points()).map_err(fault)?;
            let unknown = || fault(&format!("{} has no class {class}", set.file.display()));
            labels.push(Label {
                file: sheet.clone(),
                page,
                kind: LabelKind::Symbol,
                class: set.names.get(&class).ok_or_else(unknown)?.clone(),
                bounds,
                is_relative: true,
                origin,
                ..Label::default()
            });
        }
    }
    Ok(labels)
}

/// A box may reach a little off its page. A number farther out is in pixels, by mistake.
const SHARES: Range<f64> = -0.1..1.1;

/// A line holds a class and then a centre and a size, perhaps with a score, or the corners of an outline.
fn boxed(line: &str, has_key_points: bool) -> Result<(usize, Rect), &'static str> {
    const FORM: &str = "expected a class's number, then x, y, width and height from 0 to 1";
    let count = if has_key_points { 5 } else { usize::MAX };
    let mut words = line.split_whitespace().take(count);
    // numpy writes the class as it does the other numbers.
    let class = words.next().and_then(|word| word.parse::<f64>().ok());
    let class = class.filter(|class| *class >= 0.0 && class.fract() == 0.0);
    let share = |word: &str| word.parse().ok().filter(|one| SHARES.contains(one));
    let shares: Vec<f64> = words.map(share).collect::<Option<_>>().ok_or(FORM)?;
    let bounds = match shares[..] {
        [x, y, width, height] | [x, y, width, height, _] => {
            Rect::from_center_size((x, y), (width, height))
        }
        [_, _, _, _, _, _, ..] => {
            polygon::bounds(shares.chunks_exact(2).map(|at| (at[0], at[1]).into()))
        }
        _ => return Err(FORM),
    };
    Ok((class.ok_or(FORM)? as usize, bounds))
}

/// Drawings by their names less the extension.
type Sheets = BTreeMap<String, Vec<PathBuf>>;

fn by_stem(files: Vec<PathBuf>) -> Sheets {
    let mut sheets = Sheets::new();
    for file in files.into_iter().filter(|file| is_drawing(file)) {
        let stem = file.file_stem().unwrap_or_default().display().to_string();
        sheets.entry(stem).or_default().push(file);
    }
    sheets
}

/// A data set's own picture comes before a `named` drawing, since splits often repeat names.
fn sheet_of(file: &Path, near: [&Sheets; 2], named: &Sheets) -> Result<(PathBuf, usize), String> {
    for (stem, page) in readings(file) {
        let [beside, apart, named] =
            [near[0], near[1], named].map(|sheets| sheets.get(stem).cloned().unwrap_or_default());
        let is_near = |sheet: &&PathBuf| {
            let mut near = beside.iter().chain(&apart);
            near.any(|own| is_same_file(own, sheet))
        };
        let chosen = named.iter().filter(is_near).cloned().collect();
        for sheets in [chosen, beside, apart, named] {
            if let Some(sheet) = only(sheets)? {
                return Ok((sheet, page));
            }
        }
    }
    Err("no drawing of this name lies beside it or in images/: name the drawing too".to_owned())
}
