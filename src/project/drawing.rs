//! A drawing that is a file, or only bytes in memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Error;
use super::files::{private_beside, write_private};
use super::identity::{MEMORY, id_of_bytes};
use crate::ink::read::{Document, extension_of};

/// Bytes are named by their content, so they have the marks of any file that holds the same.
#[derive(Clone, Debug)]
pub struct Drawing {
    path: PathBuf,
    bytes: Option<Arc<Vec<u8>>>,
}

impl Drawing {
    pub fn file(path: PathBuf) -> Self {
        Self { path, bytes: None }
    }

    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        let name = Path::new(MEMORY).join(id_of_bytes(&bytes));
        Self {
            path: name.with_added_extension(extension_of(&bytes).unwrap_or_default()),
            bytes: Some(bytes.into()),
        }
    }

    /// What messages, rows and a [`Project`](super::Project) call it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn open(&self) -> Result<Document, Error> {
        Ok(match &self.bytes {
            Some(bytes) => Document::of_bytes(&self.path, Arc::clone(bytes))?,
            None => Document::open(&self.path)?,
        })
    }

    /// A file to put marks on. Learning reads every marked sheet again, so bytes are kept beside the `rules`.
    pub fn file_beside(&self, rules: &Path) -> Result<PathBuf, Error> {
        let Some(bytes) = &self.bytes else {
            return Ok(self.path.clone());
        };
        let file = private_beside(rules, self.path.file_name().unwrap_or_default());
        if !file.exists() {
            self.open()?;
            write_private(&file, bytes)?;
        }
        Ok(file)
    }
}
