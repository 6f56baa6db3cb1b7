//! Labels as YOLO has them: a text file for each picture, and a list of the classes' names.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use kurbo::Rect;
use walkdir::WalkDir;
use yaml_rust2::scanner::{Scanner, TokenType};
use yaml_rust2::{Yaml, YamlLoader};

use super::{Kind, Label, LabelsError, text_of};
use crate::ink::geometry::polygon;
use crate::ink::read::{has_extension, is_drawing};

/// The file that names the classes, one a line.
pub const CLASS_LIST: &str = "classes.txt";
const CLASS_LISTS: [&str; 3] = [CLASS_LIST, "obj.names", "data.yaml"];

/// The list of names in a folder, or in one of the two above it.
fn class_list(folder: &Path) -> Option<PathBuf> {
    let folders = ["", "..", "../.."].map(|up| folder.join(up));
    let mut lists = (folders.iter()).flat_map(|folder| CLASS_LISTS.map(|name| folder.join(name)));
    lists.find(|list| list.is_file())
}

pub fn is_yolo_folder(path: &Path) -> bool {
    path.is_dir() && class_list(path).is_some() && !label_files(path).is_empty()
}

/// The name of the file for one page's labels.
pub fn yolo_name(sheet: &Path, page: usize) -> String {
    let stem = sheet.file_stem().unwrap_or_default().display();
    match page {
        1 => format!("{stem}.txt"),
        _ => format!("{stem}.page{page}.txt"),
    }
}

pub(super) fn label_files(path: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(path).sort_by_file_name().into_iter().flatten();
    // Lists of names or of pictures, and notes, lie among them.
    let holds_boxes = |file: &PathBuf| {
        let first = |text: String| text.split_whitespace().next()?.parse::<usize>().ok();
        has_extension(file, "txt")
            && !file.ends_with(CLASS_LIST)
            && (file == path || text_of(file).ok().and_then(first).is_some())
    };
    let files = walk.map(|entry| entry.into_path());
    files.filter(holds_boxes).collect()
}

fn names(list: &Path) -> Result<BTreeMap<usize, String>, LabelsError> {
    let text = text_of(list)?;
    if !has_extension(list, "yaml") {
        return Ok(text.lines().map(str::to_owned).enumerate().collect());
    }
    check_is_plain(&text).map_err(|cause| LabelsError::new(list.display(), cause))?;
    let documents = YamlLoader::load_from_str(&text)
        .map_err(|cause| LabelsError::new(list.display(), cause))?;
    let name = |item: &Yaml| {
        item.as_str()
            .map(str::to_owned)
            .or(item.as_i64().map(|number| number.to_string()))
    };
    let names = match documents.first().map(|document| &document["names"]) {
        Some(Yaml::Array(names)) => (0..)
            .zip(names)
            .map(|(number, item)| Some((number, name(item)?)))
            .collect(),
        Some(Yaml::Hash(names)) => names
            .iter()
            .map(|(number, item)| Some((number.as_i64()? as usize, name(item)?)))
            .collect(),
        _ => None,
    };
    names.ok_or_else(|| LabelsError::new(list.display(), "`names` must list the classes"))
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

pub(super) fn read(path: &Path, drawings: &[PathBuf]) -> Result<Vec<Label>, LabelsError> {
    let fault = |cause: String| LabelsError::new(path.display(), cause);
    path.metadata().map_err(|cause| fault(cause.to_string()))?;
    let folder = if path.is_dir() {
        path.to_owned()
    } else {
        Path::new(".").join(path).with_file_name("")
    };
    let list = class_list(&folder)
        .ok_or_else(|| fault(format!("no {} names the classes", CLASS_LISTS.join(" or "))))?;
    let names = names(&list)?;
    let (mut labels, mut sheets_by_folder) = (Vec::new(), BTreeMap::new());
    for file in label_files(if path.ends_with(CLASS_LIST) {
        &folder
    } else {
        path
    }) {
        let sheets = sheets_by_folder
            .entry(file.with_file_name(""))
            .or_insert_with(|| sheets_for(&file, drawings));
        let (sheet, page) = sheet_of(&file, sheets).ok_or_else(|| {
            LabelsError::new(
                file.display(),
                "no drawing of this name lies beside it or in images/: name the drawing too",
            )
        })?;
        let text = text_of(&file)?;
        let lines = (1..).zip(text.lines());
        for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
            let origin = format!("{}:{number}", file.display());
            let (class, bounds) = boxed(line).map_err(|cause| LabelsError::new(&origin, cause))?;
            let class = names.get(&class).ok_or_else(|| {
                LabelsError::new(&origin, format!("{} has no class {class}", list.display()))
            })?;
            labels.push(Label {
                file: sheet.clone(),
                page,
                kind: Kind::Symbol,
                class: class.clone(),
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
fn boxed(line: &str) -> Result<(usize, Rect), &'static str> {
    const FORM: &str = "expected a class's number, then x, y, width and height from 0 to 1";
    let mut words = line.split_whitespace();
    let class = words.next().and_then(|word| word.parse().ok());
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
    Ok((class.ok_or(FORM)?, bounds))
}

/// The drawings that a labels file may be about, by the name of their first page's labels.
fn sheets_for(file: &Path, drawings: &[PathBuf]) -> BTreeMap<String, PathBuf> {
    let own = std::path::absolute(file)
        .unwrap_or_default()
        .with_file_name("");
    let swap = |part| {
        if part == "labels" {
            "images".as_ref()
        } else {
            part
        }
    };
    let folders = [own.iter().map(swap).collect(), own.clone()];
    let near = folders.into_iter().flat_map(|folder: PathBuf| {
        let walk = WalkDir::new(folder).max_depth(1).sort_by_file_name();
        walk.into_iter().flatten().map(|entry| entry.into_path())
    });
    let sheets = near.chain(drawings.iter().cloned());
    (sheets.filter(|sheet| is_drawing(sheet)))
        .map(|sheet| (yolo_name(&sheet, 1), sheet))
        .collect()
}

fn sheet_of<'a>(
    file: &Path,
    sheets: &'a BTreeMap<String, PathBuf>,
) -> Option<(&'a PathBuf, usize)> {
    let stem = file.file_stem()?.to_str()?;
    let sheet = |stem: &str| sheets.get(&format!("{stem}.txt"));
    sheet(stem).map(|sheet| (sheet, 1)).or_else(|| {
        let (stem, page) = stem.rsplit_once(".page")?;
        sheet(stem).zip(page.parse().ok())
    })
}
