//! Knowing a file by its content, whatever it is called.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use rustc_hash::FxHashMap;

/// A larger file is read only once while its length and time stay, for it may have hundreds of pages.
const LARGE: u64 = 1 << 20;

/// The folder that a drawing in memory is said to be in. Its name there is its id.
pub const MEMORY: &str = "<memory>";

/// Its length and checksum. It starts with a letter, so that a spreadsheet takes it for no number.
fn written(length: u64, sum: u32) -> String {
    format!("v{length:x}.{sum:08x}")
}

pub fn id_of_bytes(bytes: &[u8]) -> String {
    written(bytes.len() as u64, crc32fast::hash(bytes))
}

/// A pipe or a device has none, since reading would use it up.
pub fn id_of_file(path: &Path) -> io::Result<String> {
    if !path.metadata()?.is_file() {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let (mut length, mut sum) = (0, crc32fast::Hasher::new());
    loop {
        let bytes = file.fill_buf()?;
        let count = bytes.len();
        if count == 0 {
            return Ok(written(length, sum.finalize()));
        }
        sum.update(bytes);
        length += count as u64;
        file.consume(count);
    }
}

/// The length of the file with an `id`. No file of another length needs to be read to look for it.
pub fn length_in(id: &str) -> Option<u64> {
    u64::from_str_radix(id.strip_prefix('v')?.split_once('.')?.0, 16).ok()
}

/// The ids of drawings.
#[derive(Debug, Default)]
pub struct Ids(Mutex<FxHashMap<(PathBuf, u64, SystemTime), String>>);

impl Ids {
    /// It is empty for what cannot be read.
    pub fn of(&self, path: &Path) -> String {
        if path.starts_with(MEMORY) {
            return path.file_stem().unwrap_or_default().display().to_string();
        }
        let stamp =
            |about: fs::Metadata| Some((path.to_owned(), about.len(), about.modified().ok()?));
        let stamp = (path.metadata().ok().filter(|about| about.len() > LARGE)).and_then(stamp);
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(id) = stamp.as_ref().and_then(|stamp| known().get(stamp).cloned()) {
            return id;
        }
        let id = id_of_file(path).unwrap_or_default();
        known().extend(stamp.map(|stamp| (stamp, id.clone())));
        id
    }
}
