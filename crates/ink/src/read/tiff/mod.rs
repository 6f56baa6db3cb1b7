//! TIFF to pixels, a page at a time.

mod fax;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::io::Cursor;
use std::ops::{Range, RangeInclusive};

use image::DynamicImage;
use image::imageops::FilterType;
use image::metadata::Orientation;
use tiff::decoder::ifd::Value;
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::{ByteOrder, Tag};
use tiff::{ColorType, TiffError};

use super::{Fault, limits, raster};

type Directory<'a> = Decoder<Cursor<&'a [u8]>>;

const WHITE_IS_ZERO: u32 = 0;
const BLACK_IS_ZERO: u16 = 1;
const PALETTE: u32 = 3;
const JPEG: u32 = 7;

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
    let file = &*in_usual_bit_order(file, position)?;
    let mut directory = open(file, position)?;
    limits::check_size(directory.dimensions()?)?;
    let mut picture = if fax::is_fax(&mut directory) {
        fax::decode(&mut directory, file)?.into()
    } else if tag(
        &mut directory,
        Tag::PhotometricInterpretation,
        WHITE_IS_ZERO,
    ) == PALETTE
    {
        paletted(&mut directory, file, position)?
    } else {
        direct(open(file, position)?)?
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

fn open(file: &[u8], position: usize) -> Result<Directory<'_>, Fault> {
    let mut directory = Decoder::new(Cursor::new(file))?;
    directory.seek_to_image(position)?;
    Ok(directory)
}

/// Where each strip or tile lies in the file.
fn chunks(directory: &mut Directory, file: &[u8]) -> Result<Vec<Range<usize>>, Fault> {
    let [offsets, lengths] = match directory.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
    };
    let place = |(offset, length): (u64, u64)| {
        let end = offset
            .checked_add(length)
            .filter(|&end| end <= file.len() as u64);
        Ok(offset as usize..end.ok_or(Fault::Truncated)? as usize)
    };
    directory
        .get_tag_u64_vec(offsets)?
        .into_iter()
        .zip(directory.get_tag_u64_vec(lengths)?)
        .map(place)
        .collect()
}

/// The file with the page's data highest bit first, which is all that the decoders read.
fn in_usual_bit_order(file: &[u8], position: usize) -> Result<Cow<'_, [u8]>, Fault> {
    let mut directory = open(file, position)?;
    let mut usual = Cow::Borrowed(file);
    if tag(&mut directory, Tag::FillOrder, 1) == 2
        && tag(&mut directory, Tag::Compression, 1) != JPEG
    {
        for chunk in chunks(&mut directory, file)? {
            for at in chunk {
                usual.to_mut()[at] = file[at].reverse_bits();
            }
        }
    }
    Ok(usual)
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

/// A byte for each sample of `bits`, with each pixel's samples together. Short ones are not scaled.
fn samples(directory: Directory, channels: usize, bits: u8) -> Result<Vec<u8>, Fault> {
    // The usual limits keep a damaged tag from taking all memory, but A0 is past them.
    let mut directory = directory.with_limits(Limits::unlimited());
    let (width, height) = directory.dimensions()?;
    let (width, pixels) = (width as usize, width as usize * height as usize);
    limits::check_room((pixels * channels * usize::from(bits.div_ceil(8))) as u64)?;
    let mut stored = DecodingResult::U8(Vec::new());
    let planes = directory.read_image_to_buffer(&mut stored)?.planes.max(1);
    let row_samples = width * channels / planes;
    let samples: Vec<u8> = match stored {
        DecodingResult::U8(bytes) if bits == 8 => bytes,
        DecodingResult::U16(words) if bits == 16 => {
            words.iter().map(|word| (word >> 8) as u8).collect()
        }
        DecodingResult::U8(packed) if matches!(bits, 1 | 2 | 4) => {
            let bits = usize::from(bits);
            let unpack = |row: &[u8], index: usize| {
                row[index * bits / 8] << (index * bits % 8) >> (8 - bits)
            };
            let rows = packed.chunks_exact((row_samples * bits).div_ceil(8));
            rows.flat_map(|row| (0..row_samples).map(move |index| unpack(row, index)))
                .collect()
        }
        _ => {
            return Err(Fault::Unsupported(format!(
                "a TIFF with such samples of {bits} bits"
            )));
        }
    };
    if planes == 1 || samples.len() != pixels * channels {
        return Ok(samples);
    }
    Ok((0..samples.len())
        .map(|index| samples[index % channels * pixels + index / channels])
        .collect())
}

fn direct(mut directory: Directory) -> Result<DynamicImage, Fault> {
    let kind = directory.colortype()?;
    let (channels, bits) = match kind {
        ColorType::Gray(bits) => (1, bits),
        ColorType::GrayA(bits)
        | ColorType::Multiband {
            bit_depth: bits,
            num_samples: 2,
        } => (2, bits),
        ColorType::RGB(bits) | ColorType::YCbCr(bits) => (3, bits),
        ColorType::RGBA(bits) | ColorType::CMYK(bits) => (4, bits),
        other => {
            return Err(Fault::Unsupported(format!(
                "a TIFF in the colours {other:?}"
            )));
        }
    };
    let size = directory.dimensions()?;
    let mut samples = samples(directory, channels, bits)?;
    if bits < 8 {
        let step = u8::MAX / ((1 << bits) - 1);
        samples.iter_mut().for_each(|sample| *sample *= step);
    }
    match kind {
        ColorType::CMYK(_) => samples.as_chunks_mut().0.iter_mut().for_each(from_cmyk),
        ColorType::YCbCr(_) => samples.as_chunks_mut().0.iter_mut().for_each(from_ycbcr),
        _ => {}
    }
    raster::from_samples(size, channels, samples)
}

fn from_cmyk(pixel: &mut [u8; 4]) {
    let left = |ink: u8| (u16::from(!ink) * u16::from(!pixel[3]) / 255) as u8;
    *pixel = [left(pixel[0]), left(pixel[1]), left(pixel[2]), u8::MAX];
}

/// By the coefficients that JPEG uses.
fn from_ycbcr(pixel: &mut [u8; 3]) {
    let [level, blue, red] = pixel.map(f32::from);
    let (blue, red) = (blue - 128.0, red - 128.0);
    *pixel =
        [1.402 * red, -0.344 * blue - 0.714 * red, 1.772 * blue].map(|shift| (level + shift) as u8);
}

/// The `tiff` crate refuses a palette, so it is given a copy that calls the indices greys.
fn paletted(
    directory: &mut Directory,
    file: &[u8],
    position: usize,
) -> Result<DynamicImage, Fault> {
    let palette = directory.get_tag_u16_vec(Tag::ColorMap)?;
    let bits = tag(directory, Tag::BitsPerSample, 1);
    let copy = relabelled(directory, file).filter(|_| bits <= 8 && palette.len() == 3 << bits);
    let copy = copy.ok_or_else(|| Fault::Unsupported("this kind of TIFF palette".to_owned()))?;
    let indices = samples(open(&copy, position)?, 1, bits as u8)?;
    let colour = |&index: &u8| {
        [0, 1, 2].map(|channel| (palette[(channel << bits) + usize::from(index)] >> 8) as u8)
    };
    raster::from_samples(
        directory.dimensions()?,
        3,
        indices.iter().flat_map(colour).collect(),
    )
}

fn relabelled(directory: &mut Directory, file: &[u8]) -> Option<Vec<u8>> {
    let encode = match directory.byte_order() {
        ByteOrder::LittleEndian => u16::to_le_bytes,
        ByteOrder::BigEndian => u16::to_be_bytes,
    };
    let is_big = file[2..4] == encode(43);
    let (count_bytes, entry_bytes, value_at) = if is_big { (8, 20, 12) } else { (2, 12, 8) };
    let mut copy = file.to_vec();
    let entries = copy.get_mut(directory.ifd_pointer()?.0 as usize + count_bytes..)?;
    let wanted = encode(Tag::PhotometricInterpretation.to_u16());
    let entry = entries
        .chunks_exact_mut(entry_bytes)
        .find(|entry| entry[..2] == wanted)?;
    entry[value_at..][..2].copy_from_slice(&encode(BLACK_IS_ZERO));
    Some(copy)
}
