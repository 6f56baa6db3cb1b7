//! A record of what each finished file printed, so that an interrupted batch can resume.
//!
//! It is JSON lines: a header, and then a line for each file. A line that a kill cut short is dropped.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::Error;
use super::output::stdout;
use crate::report::rows::Format;

const FORMAT: u32 = 1;

/// Flatten this into a command that prints rows for each of many files.
#[derive(Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Resume {
    /// Note each finished file here, so that the same command, run again, does only the rest
    #[arg(long, value_name = "JOURNAL")]
    resume: Option<PathBuf>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Header {
    glyphlog_journal: u32,
    /// A checksum of all that the results depend on, but for the drawings.
    #[serde(default)]
    job: u32,
}

/// A file's name, and its length and time of change, if it has them.
type Version = (String, Option<(u64, u64, u32)>);

#[derive(Serialize, Deserialize)]
struct Record {
    file: Version,
    printed: String,
}

/// With no file behind it, it remembers nothing.
#[derive(Debug, Default)]
pub struct Journal {
    file: Option<(PathBuf, File)>,
    finished: BTreeMap<Version, String>,
    /// What the file in hand has printed.
    printed: RefCell<Vec<u8>>,
}

impl Resume {
    /// The results depend on `options`, and on what the `sources` hold if they exist.
    pub fn open(
        self,
        format: Format,
        options: &impl Debug,
        sources: &[PathBuf],
    ) -> Result<Journal, Error> {
        let Some(path) = self.resume else {
            return Ok(Journal::default());
        };
        if format != Format::Jsonl {
            return Err("--resume needs --format jsonl".into());
        }
        let mut job = crc32fast::Hasher::new();
        job.update(format!("{} {options:?}", env!("CARGO_PKG_VERSION")).as_bytes());
        (sources.iter().flat_map(fs::read)).for_each(|source| job.update(&source));
        let header = Header {
            glyphlog_journal: FORMAT,
            job: job.finalize(),
        };
        Journal::open(&path, &header).map_err(|cause| format!("{}: {cause}", path.display()).into())
    }
}

impl Journal {
    fn open(path: &Path, header: &Header) -> Result<Self, Error> {
        let mut file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)?;
        if !file.metadata()?.is_file() {
            return Err("a journal must be an ordinary file".into());
        }
        if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err("another run is using this journal".into());
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        if bytes.is_empty() {
            bytes = (serde_json::to_string(header)? + "\n").into_bytes();
            file.write_all(&bytes)?;
        }
        let mut lines =
            (bytes.split_inclusive(|&byte| byte == b'\n')).filter(|line| line.ends_with(b"\n"));
        let first = lines.next().unwrap_or_default();
        match serde_json::from_slice::<Header>(first) {
            Ok(old) if old == *header => {}
            Ok(Header {
                glyphlog_journal: FORMAT,
                ..
            }) => {
                return Err("the journal is of a run with other rules, labels or options; delete it or name another".into());
            }
            Ok(Header {
                glyphlog_journal: other,
                ..
            }) => {
                return Err(format!(
                    "the journal has format {other}, and this glyphlog reads only format {FORMAT}"
                )
                .into());
            }
            Err(_) => return Err("it is not a journal; name a new file".into()),
        }
        let (mut finished, mut sound) = (BTreeMap::new(), first.len());
        for line in lines {
            let Ok(Record { file, printed }) = serde_json::from_slice(line) else {
                break;
            };
            finished.insert(file, printed);
            sound += line.len();
        }
        file.set_len(sound as u64)?;
        Ok(Self {
            file: Some((path.to_owned(), file)),
            finished,
            ..Self::default()
        })
    }

    /// Standard output, through which the journal sees what each file prints.
    pub fn stdout(&self) -> impl Write {
        Watched(self)
    }

    /// What to do about a file. Ask before it is read, so that a later change to it is noticed.
    pub(super) fn task(&self, file: &Path) -> Task<'_> {
        let stamp = || {
            let metadata = self.file.as_ref().and_then(|_| file.metadata().ok())?;
            let changed = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
            Some((metadata.len(), changed.as_secs(), changed.subsec_nanos()))
        };
        let version = (file.display().to_string(), stamp());
        match self.finished.get(&version) {
            Some(printed) => Task::Repeat(printed),
            None => Task::Do(version),
        }
    }

    /// Ends the file in hand. One that had an error is not noted, so that it is tried again.
    pub(super) fn finish(&self, version: Version, is_sound: bool) -> Result<(), Error> {
        let printed = String::from_utf8(self.printed.take())?;
        if let Some((path, file)) = self
            .file
            .as_ref()
            .filter(|_| is_sound && version.1.is_some())
        {
            let line = serde_json::to_string(&Record {
                file: version,
                printed,
            })? + "\n";
            ((&*file).write_all(line.as_bytes()))
                .map_err(|cause| format!("{}: cannot write: {cause}", path.display()))?;
        }
        Ok(())
    }
}

pub(super) enum Task<'a> {
    /// An earlier run finished the file, and printed this.
    Repeat(&'a str),
    Do(Version),
}

struct Watched<'a>(&'a Journal);

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        stdout().write_all(bytes)?;
        if self.0.file.is_some() {
            self.0.printed.borrow_mut().extend(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        stdout().flush()
    }
}
