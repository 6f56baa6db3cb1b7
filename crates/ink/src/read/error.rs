//! Why a drawing could not be read.

use std::path::PathBuf;

use kurbo::Rect;

use super::limits::{MAX_FILE_BYTES, MAX_PAGES, MAX_PIXELS, MAX_SIDE};

/// A file that could not be read, and why.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}{fault}", path.display(), page.map(|number| format!("page {number}: ")).unwrap_or_default())]
pub struct ReadError {
    /// The file, as it was named.
    pub path: PathBuf,
    /// The page at fault, in a file that has several.
    pub page: Option<usize>,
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
    #[error(
        "this is not a PNG, JPEG, TIFF, BMP, SVG, PDF, DXF, DWG or VEC file; export the drawing as one of those"
    )]
    UnknownFormat,
    /// A DWG file is too old or too new, or has a password.
    #[error("this DWG is not read ({0}); save the drawing as DXF, or plot it to PDF")]
    Dwg(String),
    /// A PDF file needs a password.
    #[error(
        "the PDF is encrypted; save a copy without its password, as with `qpdf --decrypt --password=...`"
    )]
    Encrypted,
    /// The page that was asked for is past the last.
    #[error("there is no page {wanted}; the file has {count}")]
    NoSuchPage {
        /// Counts from 1.
        wanted: usize,
        /// How many pages there are.
        count: usize,
    },
    /// The region that was asked for misses the drawing.
    #[error("the region is off the drawing, which runs from {},{} to {},{}", .0.x0, .0.y0, .0.x1, .0.y1)]
    RegionOff(Rect),
    /// A vector file expands to more than is drawn.
    #[error("{0}; split the drawing, or export it as a picture")]
    TooComplex(String),
    /// The file uses a part of its format that is not read.
    #[error("{0} is not read; export the drawing another way")]
    Unsupported(String),
    /// The file stops before its picture does.
    #[error("the file ends before the picture does; it may have been cut short in copying")]
    Truncated,
    /// The picture declares a size that is past the limits.
    #[error(
        "the picture is {width} by {height} pixels, and the limit is {} million pixels in all and {MAX_SIDE} a side",
        MAX_PIXELS / 1_000_000
    )]
    TooLarge {
        /// Pixels across.
        width: u32,
        /// Pixels down.
        height: u32,
    },
    /// The file has more bytes than any picture needs.
    #[error("the file is over the limit of {} GB", MAX_FILE_BYTES / 1_000_000_000)]
    TooLong,
    /// The file has this many pages.
    #[error("the file has {0} pages, and the limit is {MAX_PAGES}; split it")]
    TooManyPages(usize),
    /// The system would not give this many bytes.
    #[error("the picture needs {} MB of memory, which the system does not allow", .0 / 1_000_000)]
    OutOfMemory(u64),
    /// The decoder refused the file.
    #[error("the file is damaged: {0}; export or copy it again")]
    Damaged(String),
    /// An SVG file is not in this encoding, which it claims.
    #[error("the text is not {0}; save it as UTF-8")]
    Encoding(&'static str),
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

impl Fault {
    /// The part of `region` that lies on the drawing.
    pub(super) fn unless_apart(region: Rect, drawing: Rect) -> Result<Rect, Self> {
        let part = region.intersect(drawing);
        (part.area() > 0.0)
            .then_some(part)
            .ok_or(Self::RegionOff(drawing))
    }
}

impl From<image::ImageError> for Fault {
    fn from(error: image::ImageError) -> Self {
        match error {
            image::ImageError::IoError(io) if io.kind() == std::io::ErrorKind::UnexpectedEof => {
                Self::Truncated
            }
            other => Self::Damaged(other.to_string()),
        }
    }
}
