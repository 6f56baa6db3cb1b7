//! The folders that `cluster` fills, which appear whole or not at all.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::cli::Error;
use crate::symbols::search::Entry;

/// What goes into a group's folder for one symbol.
pub enum Picture {
    /// A file that shows nothing else.
    Copy(PathBuf),
    Png(Vec<u8>),
}

/// A place for the folders. Claim it before the work, so that a mistyped path costs no wait.
pub struct Folders {
    named: PathBuf,
    target: PathBuf,
}

impl Folders {
    /// Groups may have been sorted and renamed by hand since, so an old folder is never written over.
    pub fn claim(path: &Path) -> Result<Self, Error> {
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let is_empty = || {
            target
                .read_dir()
                .is_ok_and(|mut entries| entries.next().is_none())
        };
        let objection = if target.exists() && !is_empty() {
            "it exists and is not an empty folder; choose another name"
        } else if !target.parent().is_some_and(Path::is_dir) {
            "its folder does not exist"
        } else {
            let named = path.to_owned();
            return Ok(Self { named, target });
        };
        Err(format!("{}: cannot write: {objection}", path.display()).into())
    }

    /// Takes each symbol with the name of its group.
    pub fn fill<'a>(
        &self,
        symbols: impl Iterator<Item = (&'a str, &'a Entry, &'a Picture)>,
    ) -> Result<(), Error> {
        let write = || -> io::Result<()> {
            let draft = tempfile::tempdir_in(self.target.parent().unwrap_or(&self.target))?;
            let groups = draft.path().join("groups");
            // The number keeps apart the files of one name, and the regions of one sheet.
            for (number, (group, entry, picture)) in (1..).zip(symbols) {
                let (folder, file) = (groups.join(group), Path::new(&entry.file));
                fs::create_dir_all(&folder)?;
                let name = format!(
                    "{number}-{}",
                    file.file_name().unwrap_or_default().display()
                );
                match picture {
                    Picture::Copy(original) => fs::write(folder.join(name), fs::read(original)?)?,
                    Picture::Png(bytes) => {
                        fs::write(folder.join(name).with_extension("png"), bytes)?
                    }
                }
            }
            fs::rename(groups, &self.target)
        };
        Ok(write().map_err(|cause| format!("{}: cannot write: {cause}", self.named.display()))?)
    }
}
