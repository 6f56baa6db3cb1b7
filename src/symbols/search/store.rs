//! An index as a file: a line with the format's version, the index and perhaps its sources in postcard's
//! encoding, and a checksum.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Index;

const SIGNATURE: &str = "glyphlog index ";
/// Stored descriptors are compared with fresh ones, so this changes whenever a descriptor does.
const FORMAT: u32 = 1;

/// A file that cannot serve as an index.
#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    #[error(transparent)]
    Unread(#[from] io::Error),
    #[error(
        "the index has format {0}, and this glyphlog reads only format {FORMAT}; update glyphlog, or run `glyphlog index` again"
    )]
    OtherFormat(u32),
    #[error("the index is damaged or cut short; run `glyphlog index` again")]
    Damaged,
}

/// Whether `path` is a file that starts as an index does.
pub fn is_index(path: &Path) -> bool {
    let mut start = [0; SIGNATURE.len()];
    path.is_file()
        && (File::open(path).and_then(|mut file| file.read_exact(&mut start)))
            .is_ok_and(|()| start == SIGNATURE.as_bytes())
}

impl Index {
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = format!("{SIGNATURE}{FORMAT}\n").into_bytes();
        let mut bytes = postcard::to_extend(self, header).expect("memory takes any write");
        if let Some(sources) = &self.sources {
            bytes = postcard::to_extend(sources, bytes).expect("memory takes any write");
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn load(path: &Path) -> Result<Self, IndexError> {
        Self::from_bytes(&std::fs::read(path)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, IndexError> {
        let header = bytes
            .split(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let number = str::from_utf8(header)
            .ok()
            .and_then(|line| line.strip_prefix(SIGNATURE));
        match number.and_then(|number| number.parse().ok()) {
            Some(FORMAT) => {}
            Some(other) => return Err(IndexError::OtherFormat(other)),
            None => return Err(IndexError::Damaged),
        }
        (bytes.split_last_chunk())
            .filter(|(checked, sum)| crc32fast::hash(checked).to_le_bytes() == **sum)
            .and_then(|(checked, _)| Self::decode(checked.get(header.len() + 1..)?).ok())
            .filter(|index: &Self| index.entries.len() == index.descriptors.count())
            .ok_or(IndexError::Damaged)
    }

    fn decode(bytes: &[u8]) -> postcard::Result<Self> {
        let (index, rest) = postcard::take_from_bytes(bytes)?;
        let sources = (!rest.is_empty()).then(|| postcard::from_bytes(rest));
        Ok(Self {
            sources: sources.transpose()?,
            ..index
        })
    }
}
