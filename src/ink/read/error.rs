//! Why a drawing could not be read.

use std::path::PathBuf;

use super::MAX_PIXELS;

/// A file that could not be read, and why.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct ReadError {
    /// The file, as it was named.
    pub path: PathBuf,
    /// What is wrong with it.
    pub fault: Fault,
}

/// What is wrong with a drawing.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// The system would not give the file.
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// The path names a folder.
    #[error("this is a folder, not a drawing")]
    Folder,
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The file is in no format that is read.
    #[error("this is not a PNG, JPEG or SVG file; export the drawing as one of those")]
    UnknownFormat,
    /// The file stops before its picture does.
    #[error("the file ends before the picture does; it may have been cut short in copying")]
    Truncated,
    /// The picture declares more than [`MAX_PIXELS`].
    #[error(
        "the picture is {width} by {height} pixels, and the limit is {} million pixels in all",
        MAX_PIXELS / 1_000_000
    )]
    TooLarge {
        /// Pixels across.
        width: u32,
        /// Pixels down.
        height: u32,
    },
    /// The decoder refused the picture.
    #[error("the picture is damaged: {0}")]
    Damaged(image::ImageError),
    /// An SVG file is in another encoding.
    #[error("the text is not UTF-8: {0}")]
    NotUtf8(#[from] std::str::Utf8Error),
    /// An SVG file is faulty at a known place.
    #[error("line {line}, column {column}: {cause}")]
    Syntax {
        /// Counts from 1.
        line: u32,
        /// Counts characters from 1.
        column: u32,
        /// What is wrong there.
        cause: String,
    },
}

impl From<image::ImageError> for Fault {
    fn from(error: image::ImageError) -> Self {
        match error {
            image::ImageError::IoError(io) if io.kind() == std::io::ErrorKind::UnexpectedEof => {
                Self::Truncated
            }
            other => Self::Damaged(other),
        }
    }
}
