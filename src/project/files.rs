//! Writing a file whole or not at all, and keeping other writers out meanwhile.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Error;
use crate::logic::syntax::read_text;
use crate::symbols::labels::{folder_of, true_name};

/// The place of something that glyphlog keeps for itself about the files beside `file`.
pub(super) fn private_beside(file: &Path, name: impl AsRef<Path>) -> PathBuf {
    folder_of(&true_name(file)).join(".glyphlog").join(name)
}

/// Writes what [`private_beside`] names.
pub(super) fn write_private(path: &Path, contents: &[u8]) -> Result<(), Error> {
    (fs::create_dir_all(folder_of(path)).and_then(|()| write_whole(path, contents)))
        .map_err(Error::writing(path))
}

/// The text of a file, which is empty if the file is not there yet.
pub fn text_so_far(path: &Path) -> Result<String, Error> {
    match read_text(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        text => text.map_err(Error::reading(path)),
    }
}

/// After a failure or a kill, the old file is as it was. Its permissions and the links to it are kept.
pub fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    let target = true_name(path);
    let (folder, old) = (folder_of(&target), fs::metadata(&target).ok());
    // A device or a pipe must be written to, not replaced.
    if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        return fs::write(path, contents);
    }
    let fill = |file: &mut fs::File| {
        if let Some(old) = &old {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(contents)?;
        file.sync_all()
    };
    let draft = tempfile::Builder::new().make_in(&folder, |path| {
        named_once_whole(&folder, path, fill).or_else(|_| {
            // Created as any file is, since tempfile's own way lets only the owner read it.
            let mut file = fs::File::create_new(path)?;
            fill(&mut file).inspect_err(|_| drop(fs::remove_file(path)))
        })
    })?;
    Ok(draft.persist(&target)?)
}

/// Waits until no other glyphlog is changing a project beside `file`, and keeps them waiting until the result is dropped.
///
/// The file itself cannot bear the lock, because writing replaces it. Its folder does, where the system allows that.
pub(super) fn lock_beside(file: &Path) -> Result<fs::File, Error> {
    let locked = |file: fs::File| file.lock().map(|()| file);
    let by_own_file = |_| {
        let path = private_beside(file, "lock");
        fs::create_dir_all(folder_of(&path))?;
        locked(fs::File::create(path)?)
    };
    let folder = fs::File::open(folder_of(&true_name(file)));
    (folder.and_then(locked).or_else(by_own_file)).map_err(Error::writing(file))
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

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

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
}
