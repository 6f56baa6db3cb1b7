//! Where results go: stdout, or a file that is written whole or not at all.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::Error;
use super::progress::ClearOfBars;
use crate::ink::read::has_extension;
use crate::project::files::write_whole;
use crate::project::outputs::{Outputs, Purpose, record};
use crate::symbols::labels::is_own_table;

static OUTLASTS_READER: AtomicBool = AtomicBool::new(false);
static IS_FORCED: AtomicBool = AtomicBool::new(false);

const NOT_OURS: &str = "it may hold your own work, for it is not as glyphlog wrote it; choose another name, or replace it with --force";

/// Lets outputs replace files that glyphlog did not write. Inputs, rules and labels stay safe.
pub(super) fn allow_replacing(is_forced: bool) {
    IS_FORCED.store(is_forced, Ordering::Relaxed);
}

/// Standard output, kept clear of progress bars.
pub fn stdout() -> impl Write {
    ClearOfBars(Stdout)
}

/// Lets the command go on when stdout's reader has gone, as `head` does, because it has files yet to write.
pub fn outlast_reader() {
    OUTLASTS_READER.store(true, Ordering::Relaxed);
}

/// Makes a write past `ulimit -f` an error. By default it kills the process, and leaves the draft.
pub(super) fn survive_size_limit() -> io::Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default())?;
    Ok(())
}

struct Stdout;

impl Stdout {
    fn failed(source: io::Error) -> io::Result<()> {
        let (kind, path) = (source.kind(), "standard output".into());
        if kind == io::ErrorKind::BrokenPipe && OUTLASTS_READER.load(Ordering::Relaxed) {
            return Ok(());
        }
        Err(io::Error::new(kind, OutputError { path, source }))
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write_all(bytes).or_else(Self::failed)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().or_else(Self::failed)
    }
}

/// A file that cannot be written.
#[derive(Debug, thiserror::Error)]
#[error("{}: cannot write: {source}", path.display())]
pub struct OutputError {
    path: PathBuf,
    source: io::Error,
}

/// A place for a file. Claim it before the work, so that a mistyped path costs no wait.
#[derive(Debug)]
pub struct OutputFile {
    /// The path as the user gave it.
    named: PathBuf,
    /// The same with links followed, so that writing does not replace a link.
    target: PathBuf,
    /// `None` for Prolog, which bears its own checksum.
    purpose: Option<Purpose>,
}

/// Starts the last line of a program that is written whole. A checksum of the rest follows.
const SEAL: &str = "% glyphlog may write this file again, unless you edit it: ";

fn seal(text: &[u8]) -> String {
    format!("{SEAL}{:08x}\n", crc32fast::hash(text))
}

fn is_as_sealed(text: &str) -> bool {
    let (rest, last) = text.split_at(text.rfind(SEAL).unwrap_or(0));
    last == seal(rest.as_bytes())
}

/// The files that a command reads, by their true names. Keep this to claim many places.
#[derive(Debug)]
pub struct Inputs {
    files: FxHashSet<PathBuf>,
    outputs: Mutex<Outputs>,
}

impl Inputs {
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self {
            files: paths.into_iter().flat_map(fs::canonicalize).collect(),
            outputs: Mutex::default(),
        }
    }

    /// Checks that `path` is in a folder that exists, is none of these files by any name, and holds nothing but an earlier output.
    pub fn claim(&self, path: &Path) -> Result<OutputFile, OutputError> {
        let file = self.place(path)?;
        let is_work = |text: String| has_extension(path, "pl") || is_own_table(&text);
        let may_be_work = ["pl", "csv"]
            .iter()
            .any(|ending| has_extension(path, ending));
        if may_be_work && file.old_text().is_some_and(is_work) {
            return Err(file.refusal("it holds rules or labels; choose another name"));
        }
        let is_in_use = (file.target.metadata()).is_ok_and(|old| old.is_file() && old.len() > 0);
        let mut outputs = self.outputs.lock().unwrap_or_else(PoisonError::into_inner);
        if is_in_use && !IS_FORCED.load(Ordering::Relaxed) && !outputs.has(&file.target) {
            return Err(file.refusal(NOT_OURS));
        }
        Ok(file)
    }

    fn place(&self, path: &Path) -> Result<OutputFile, OutputError> {
        let file = OutputFile {
            named: path.to_owned(),
            target: path
                .canonicalize()
                .or_else(|_| std::path::absolute(path))
                .unwrap_or_default(),
            purpose: Some(Purpose::Report),
        };
        let objection = if file.target.is_dir() {
            "it is a folder"
        } else if !file.folder().is_dir() {
            "its folder does not exist"
        } else if self.files.contains(&file.target) {
            "it is also an input; choose another name"
        } else {
            return Ok(file);
        };
        Err(file.refusal(objection))
    }
}

impl OutputFile {
    /// As [`Inputs::claim`], for a command with few outputs.
    pub fn claim(
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, OutputError> {
        Inputs::new(inputs).claim(path)
    }

    /// Checks the place of rules or labels, which a project reads first and keeps.
    pub fn check_to_amend(
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<(), OutputError> {
        Inputs::new(inputs).place(path).map(drop)
    }

    /// The same for Prolog that is written whole. It replaces only such a file that nobody has edited.
    pub fn claim_program(
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, OutputError> {
        let mut file = Inputs::new(inputs).place(path)?;
        if file.old_text().is_some_and(|text| !is_as_sealed(&text))
            && !IS_FORCED.load(Ordering::Relaxed)
        {
            return Err(file.refusal(NOT_OURS));
        }
        file.purpose = None;
        Ok(file)
    }

    /// For an output that is a drawing in its own right.
    pub fn of_drawing(self) -> Self {
        Self {
            purpose: Some(Purpose::Drawing),
            ..self
        }
    }

    /// What would be replaced, unless that is nothing.
    fn old_text(&self) -> Option<String> {
        let bytes = self
            .target
            .is_file()
            .then(|| fs::read(&self.target))?
            .ok()?;
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        Some(text).filter(|text| !text.trim().is_empty())
    }

    /// Writes the file. After a failure or a kill, the old one is as it was.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<(), OutputError> {
        let mut contents = Cow::from(contents.as_ref());
        if self.purpose.is_none() {
            let seal = seal(&contents);
            contents.to_mut().extend(seal.bytes());
        }
        write_whole(&self.target, &contents).map_err(|cause| self.error(cause))?;
        if let Some(purpose) = self.purpose.filter(|_| self.target.is_file()) {
            // The output is whole. Without its record, replacing it takes --force.
            _ = record(&self.target, &contents, purpose);
        }
        Ok(())
    }

    fn folder(&self) -> &Path {
        self.target.parent().unwrap_or(&self.target)
    }

    /// Why the file is not to be written.
    pub fn refusal(&self, objection: &str) -> OutputError {
        self.error(io::Error::other(objection))
    }

    fn error(&self, source: io::Error) -> OutputError {
        OutputError {
            path: self.named.clone(),
            source,
        }
    }
}

/// Claims the place for a picture, whose name must say that it is SVG.
pub fn claim_svg<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<OutputFile, Error> {
    check_ending(path, "svg")?;
    Ok(OutputFile::claim(path, inputs)?)
}

/// Refuses a name that would belie the file's format. A device or a pipe may have any.
pub fn check_ending(path: &Path, ending: &str) -> Result<(), Error> {
    if has_extension(path, ending) || (path.exists() && !path.is_file()) {
        return Ok(());
    }
    let (path, format) = (path.display(), ending.to_uppercase());
    Err(format!("{path}: the picture is {format}, so end its name with .{ending}").into())
}

/// Makes a folder for outputs, unless it is there.
pub fn make_folder(path: &Path) -> Result<(), OutputError> {
    fs::create_dir_all(path).map_err(|source| OutputError {
        path: path.to_owned(),
        source,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const NO_INPUTS: [&str; 0] = [];

    #[test]
    fn bad_places_are_refused_before_any_work() {
        let folder = tempfile::tempdir().unwrap();
        let sheet = folder.path().join("sheet.svg");
        fs::write(&sheet, "drawing").unwrap();
        fs::create_dir(folder.path().join("sub")).unwrap();

        for (name, cause) in [
            ("sub/../sheet.svg", "also an input"),
            ("sub", "is a folder"),
            ("gone/out.svg", "does not exist"),
        ] {
            let message = OutputFile::claim(&folder.path().join(name), [&sheet])
                .unwrap_err()
                .to_string();
            assert!(
                message.contains(name) && message.contains(cause),
                "{message}"
            );
        }
    }

    #[test]
    fn a_new_file_is_like_any_other_and_no_draft_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let [plain, rules] = ["plain", "rules.pl"].map(|name| folder.path().join(name));
        fs::write(&plain, "").unwrap();
        OutputFile::claim(&rules, NO_INPUTS)
            .unwrap()
            .write("new")
            .unwrap();

        assert_eq!(fs::read(&rules).unwrap(), b"new");
        assert_eq!(
            rules.metadata().unwrap().permissions(),
            plain.metadata().unwrap().permissions()
        );
        let entries = fs::read_dir(folder.path()).unwrap().flatten();
        assert_eq!(entries.filter(|entry| entry.path().is_file()).count(), 2);
    }

    #[cfg(unix)]
    #[test]
    fn replacing_a_file_keeps_its_links_and_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let [rules, link] = ["rules.pl", "link.pl"].map(|name| folder.path().join(name));
        fs::write(&rules, "old").unwrap();
        fs::set_permissions(&rules, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&rules, &link).unwrap();
        write_whole(&link, b"new").unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read(&rules).unwrap(), b"new");
        assert_eq!(
            rules.metadata().unwrap().permissions().mode() & 0o777,
            0o640
        );
    }
}
