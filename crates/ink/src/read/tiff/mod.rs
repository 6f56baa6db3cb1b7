//! TIFF to pixels, a page at a time.

mod chunks;
mod colours;
mod fax;
mod samples;
#[cfg(test)]
mod tests;

use std::io::Cursor;
use std::ops::RangeInclusive;

use image::DynamicImage;
use image::imageops::FilterType;
use image::metadata::Orientation;
use tiff::TiffError;
use tiff::decoder::Decoder;
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::{Fault, limits};

type Directory<'a> = Decoder<Cursor<&'a [u8]>>;

const WHITE_IS_ZERO: u32 = 0;

/// Bits of `NewSubfileType` that mark a thumbnail or a mask, which are no pages.
const NO_PAGE: u32 = 0b101;

impl From<TiffError> for Fault {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::IoError(io) if io.kind() == std::io::ErrorKind::UnexpectedEof => {
                Self::Truncated
            }
            TiffError::UnsupportedError(what) => {
                Self::Unsupported(format!("this kind of TIFF ({what})"))
            }
            other => Self::Damaged(other.to_string()),
        }
    }
}

/// The position of each page among the file's directories.
pub fn pages(file: &[u8]) -> Result<Vec<usize>, Fault> {
    let mut directory = Decoder::new(Cursor::new(file))?;
    let mut pages = Vec::new();
    for position in 0.. {
        if tag(&mut directory, Tag::NewSubfileType, 0) & NO_PAGE == 0 {
            pages.push(position);
        }
        if !directory.more_images() {
            break;
        }
        directory.next_image()?;
    }
    Ok(if pages.is_empty() { vec![0] } else { pages })
}

/// A page upright and with square pixels, as a viewer shows it.
pub fn decode(file: &[u8], position: usize) -> Result<DynamicImage, Fault> {
    let mut directory = Decoder::new(Cursor::new(file))?;
    directory.seek_to_image(position)?;
    limits::check_size(directory.dimensions()?)?;
    let mut picture = if fax::is_fax(&mut directory) {
        fax::decode(&mut directory, file)?.into()
    } else {
        colours::decode(&mut directory, file)?
    };
    if let Some((across, down)) = stretch(&mut directory) {
        let size = [
            f64::from(picture.width()) * across,
            f64::from(picture.height()) * down,
        ]
        .map(|side| side.round() as u32);
        limits::check_size(size.into())?;
        picture = picture.resize_exact(size[0], size[1], FilterType::Nearest);
    }
    let turn = tag(&mut directory, Tag::Orientation, 1) as u8;
    picture.apply_orientation(Orientation::from_exif(turn).unwrap_or(Orientation::NoTransforms));
    Ok(picture)
}

fn tag(directory: &mut Directory, tag: Tag, default: u32) -> u32 {
    directory.get_tag_u32(tag).unwrap_or(default)
}

/// The ratios of resolutions that are made up for, either way round. Nearer ones are not worth resampling, and farther ones are a slip.
const FINER: RangeInclusive<f64> = 1.02..=8.0;
const COARSER: RangeInclusive<f64> = 0.125..=0.98;

/// How much each axis must be enlarged to match the finer one, as for a fax of 204 by 98 dpi.
fn stretch(directory: &mut Directory) -> Option<(f64, f64)> {
    let [across, down] =
        [Tag::XResolution, Tag::YResolution].map(|tag| match directory.get_tag(tag) {
            Ok(Value::Rational(dots, inches)) => f64::from(dots) / f64::from(inches),
            _ => f64::NAN,
        });
    match across / down {
        ratio if FINER.contains(&ratio) => Some((1.0, ratio)),
        ratio if COARSER.contains(&ratio) => Some((ratio.recip(), 1.0)),
        _ => None,
    }
}
