//! From the paths that a user names to the drawings that are meant.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::ink::read::{EXTENSIONS, has_extension, is_drawing};

/// What stands for a list of files on standard input.
pub(super) const LIST: &str = "-";

/// What `spot` puts after a drawing's name, for its overlay, its marked copy and what is left of it.
pub const FOUND: &str = "found.svg";
pub const MARKED: &str = "marked.pdf";
pub const REMAINDER: &str = "remainder.pdf";

/// The endings of pictures that cannot be read.
const UNREAD: [&str; 16] = [
    "gif", "webp", "heic", "heif", "avif", "jp2", "jxl", "tga", "pcx", "pbm", "pgm", "ppm", "psd",
    "emf", "wmf", "eps",
];

/// A folder or a list that cannot serve as input.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    /// It, or a folder inside it, cannot be listed.
    #[error(transparent)]
    Unlisted(#[from] walkdir::Error),
    /// Nothing in it is named like a drawing.
    #[error("{}: the folder holds no drawings ({})", .0.display(), EXTENSIONS.join(", "))]
    NoDrawings(PathBuf),
    #[error("the list of files on standard input cannot be read: {0}")]
    UnreadList(io::Error),
    #[error("the list of files on standard input is empty")]
    EmptyList,
}

/// Replaces each folder by the drawings under it, sorted by name, and `-` by the paths on stdin.
///
/// Any other path is kept as it is, so that reading it says what is wrong with it.
pub fn drawings(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>, InputError> {
    let mut files = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let named = if path == LIST {
            listed()?
        } else {
            vec![path.to_owned()]
        };
        for path in named {
            if path.is_dir() {
                files.extend(files_under(&path, is_drawing)?);
            } else {
                files.push(path);
            }
        }
    }
    Ok(files)
}

/// As [`drawings`], with a folder's pictures in other formats too, so that no class goes missing without a word.
pub fn examples(path: &Path) -> Result<Vec<PathBuf>, InputError> {
    let is_picture =
        |file: &Path| is_drawing(file) || UNREAD.iter().any(|ending| has_extension(file, ending));
    if path.is_dir() {
        files_under(path, is_picture)
    } else {
        drawings(&[path])
    }
}

/// The paths on stdin, one a line.
fn listed() -> Result<Vec<PathBuf>, InputError> {
    let text = io::read_to_string(io::stdin()).map_err(InputError::UnreadList)?;
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    let paths: Vec<_> = lines
        // A drawing's name ends with its extension.
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .map(PathBuf::from)
        .collect();
    if paths.is_empty() {
        return Err(InputError::EmptyList);
    }
    Ok(paths)
}

/// The folder that a file lies in below that of the `examples`, or else its own name.
///
/// A file from a list is of the class of the folder that holds it.
pub fn class_of(examples: &Path, path: &Path) -> String {
    let above = path.parent().and_then(Path::parent);
    let examples = above.filter(|_| examples == LIST).unwrap_or(examples);
    let mut below = path.strip_prefix(examples).unwrap_or(path).iter();
    let name = below
        .next()
        .filter(|_| below.next().is_some())
        .or(path.file_stem());
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether a name is one that file managers hide, such as `.git` or `._sheet.png`.
pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Whether `spot` wrote the file for a drawing with one of these `names`, as `a.pdf.found.page2.svg` for `a.pdf`.
fn is_marked_copy(file: &Path, names: &BTreeSet<String>) -> bool {
    let name = name_of(file);
    [FOUND, MARKED, REMAINDER].iter().any(|ending| {
        let (word, extension) = ending.split_once('.').unwrap_or_default();
        let (sheet, _) = name.rsplit_once(&format!(".{word}.")).unwrap_or_default();
        let unnumbered =
            sheet.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        has_extension(file, extension) && names.contains(unnumbered)
    })
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().display().to_string()
}

fn files_under(folder: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>, InputError> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()))
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            // A link to nowhere spoils no more than itself.
            Err(error) => match error.path().filter(|path| !path.exists()) {
                Some(link) if link.file_name().is_some_and(is_hidden) => {}
                Some(link) => files.push(link.to_owned()),
                None => return Err(error.into()),
            },
        }
    }
    files.retain(|file| is_wanted(file));
    let names = files.iter().map(|file| name_of(file)).collect();
    files.retain(|file| !is_marked_copy(file, &names));
    if files.is_empty() {
        return Err(InputError::NoDrawings(folder.to_owned()));
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn folder_of(names: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for name in names {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        folder
    }

    #[test]
    fn a_folder_gives_its_visible_drawings_in_order() {
        let folder = folder_of(&[
            "b.PNG",
            "a/é 2.svg",
            "a/1.jpeg",
            "Thumbs.db",
            "._b.PNG",
            ".old/c.png",
            "d.png/README",
        ]);
        let expected = ["a/1.jpeg", "a/é 2.svg", "b.PNG"].map(|name| folder.path().join(name));

        assert_eq!(drawings(&[folder.path()]).unwrap(), expected);
    }

    #[test]
    fn a_named_file_is_kept_whatever_it_is() {
        let names = ["z.txt", ".missing.png"];

        assert_eq!(drawings(&names).unwrap(), names.map(PathBuf::from));
    }

    #[test]
    fn a_folder_without_drawings_is_an_error() {
        let folder = folder_of(&["notes.txt"]);
        let message = drawings(&[folder.path()]).unwrap_err().to_string();

        assert!(message.starts_with(&format!(
            "{}: the folder holds no drawings",
            folder.path().display()
        )));
    }

    #[cfg(unix)]
    #[test]
    fn a_broken_link_does_not_hide_its_neighbours() {
        let folder = folder_of(&["b.png"]);
        for link in ["a.png", ".#b.png", "notes"] {
            std::os::unix::fs::symlink("gone", folder.path().join(link)).unwrap();
        }

        assert_eq!(
            drawings(&[folder.path()]).unwrap(),
            ["a.png", "b.png"].map(|name| folder.path().join(name))
        );
    }
}
