//! Where results go: stdout, or a file that is written whole or not at all.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashSet;

use super::Error;
use super::progress::ClearOfBars;
use crate::ink::read::has_extension;
use crate::symbols::labels::is_own_table;

static OUTLASTS_READER: AtomicBool = AtomicBool::new(false);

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
    is_sealed: bool,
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
pub struct Inputs(FxHashSet<PathBuf>);

impl Inputs {
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(paths.into_iter().flat_map(fs::canonicalize).collect())
    }

    /// Checks that `path` is in a folder that exists, is none of these files by any name, and holds no rules or corrections.
    pub fn claim(&self, path: &Path) -> Result<OutputFile, OutputError> {
        let file = self.place(path)?;
        let is_work = |text: String| has_extension(path, "pl") || is_own_table(&text);
        let may_be_work = ["pl", "csv"]
            .iter()
            .any(|ending| has_extension(path, ending));
        if may_be_work && file.old_text().is_some_and(is_work) {
            return Err(file.refusal("it holds rules or labels; choose another name"));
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
            is_sealed: false,
        };
        let objection = if file.target.is_dir() {
            "it is a folder"
        } else if !file.folder().is_dir() {
            "its folder does not exist"
        } else if self.0.contains(&file.target) {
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

    /// The same for rules or labels that the command reads first, and keeps.
    pub fn claim_to_amend(
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, OutputError> {
        Inputs::new(inputs).place(path)
    }

    /// The same for Prolog that is written whole. It replaces only such a file that nobody has edited.
    pub fn claim_program(
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, OutputError> {
        let mut file = Inputs::new(inputs).place(path)?;
        if file.old_text().is_some_and(|text| !is_as_sealed(&text)) {
            return Err(
                file.refusal("it may hold your own work; delete it, or choose another name")
            );
        }
        file.is_sealed = true;
        Ok(file)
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
        if self.is_sealed {
            let seal = seal(&contents);
            contents.to_mut().extend(seal.bytes());
        }
        let written = match fs::metadata(&self.target) {
            // A device or a pipe must be written to, not replaced.
            Ok(old) if !old.is_file() => fs::write(&self.target, contents),
            old => self.replace(&contents, old.ok()),
        };
        written.map_err(|cause| self.error(cause))
    }

    fn replace(&self, contents: &[u8], old: Option<fs::Metadata>) -> io::Result<()> {
        let fill = |file: &mut fs::File| {
            if let Some(old) = &old {
                file.set_permissions(old.permissions())?;
            }
            file.write_all(contents)?;
            file.sync_all()
        };
        let draft = tempfile::Builder::new().make_in(self.folder(), |path| {
            named_once_whole(self.folder(), path, fill).or_else(|_| {
                // Created as any file is, since tempfile's own way lets only the owner read it.
                let mut file = fs::File::create_new(path)?;
                fill(&mut file).inspect_err(|_| drop(fs::remove_file(path)))
            })
        })?;
        Ok(draft.persist(&self.target)?)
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

/// Fills a file that has no name until then, so that not even a kill leaves part of it.
#[cfg(target_os = "linux")]
fn named_once_whole(
    folder: &Path,
    name: &Path,
    fill: impl Fn(&mut fs::File) -> io::Result<()>,
) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, OFlags, linkat, open};

    let mut file = open(
        folder,
        OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC,
        0o666.into(),
    )?
    .into();
    fill(&mut file)?;
    let nameless = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(linkat(CWD, nameless, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn named_once_whole(
    _: &Path,
    _: &Path,
    _: impl Fn(&mut fs::File) -> io::Result<()>,
) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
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
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_draft_has_no_name_while_it_is_filled() {
        let folder = tempfile::tempdir().unwrap();
        let name = folder.path().join("draft");
        let fill = |file: &mut fs::File| {
            assert_eq!(fs::read_dir(&folder)?.count(), 0);
            file.write_all(b"whole")
        };

        // Some file systems have no files without names.
        match named_once_whole(folder.path(), &name, fill) {
            Ok(()) => assert_eq!(fs::read(&name).unwrap(), b"whole"),
            Err(_) => assert!(!name.exists()),
        }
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
        OutputFile::claim_to_amend(&link, NO_INPUTS)
            .unwrap()
            .write("new")
            .unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read(&rules).unwrap(), b"new");
        assert_eq!(
            rules.metadata().unwrap().permissions().mode() & 0o777,
            0o640
        );
    }
}
