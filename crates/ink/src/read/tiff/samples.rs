//! Gathers a page's samples from its strips or tiles.
//!
//! The `tiff` crate reads only the directories, since it misreads some tiles, planes and extra samples.

use std::io::ErrorKind;

use tiff::tags::{ByteOrder, Tag};

use super::chunks::chunks;
use super::{Directory, tag};
use crate::read::{Fault, limits};

const UNSIGNED: u32 = 1;
const PLANAR: u32 = 2;
const DIFFERENCES: u32 = 2;

/// The first value of a tag that has one for each sample.
pub fn per_sample(directory: &mut Directory, tag: Tag) -> u32 {
    let values = directory.get_tag_u32_vec(tag).unwrap_or_default();
    values.first().copied().unwrap_or(1)
}

/// For each pixel, a byte for each of the samples that are `wanted`.
///
/// A longer sample gives its highest bits, and a shorter one is not scaled.
pub fn read(directory: &mut Directory, file: &[u8], wanted: &[usize]) -> Result<Vec<u8>, Fault> {
    let bits = per_sample(directory, Tag::BitsPerSample) as usize;
    let is_predicted = tag(directory, Tag::Predictor, 1) == DIFFERENCES;
    if per_sample(directory, Tag::SampleFormat) != UNSIGNED {
        return Err(Fault::Unsupported(
            "a TIFF with signed or floating-point samples".to_owned(),
        ));
    }
    if !(1..=32).contains(&bits) || (is_predicted && !bits.is_multiple_of(8)) {
        return Err(Fault::Unsupported(format!(
            "a TIFF with such samples of {bits} bits"
        )));
    }
    let count = tag(directory, Tag::SamplesPerPixel, 1) as usize;
    let (planes, together) = match tag(directory, Tag::PlanarConfiguration, 1) {
        PLANAR => (count, 1),
        _ => (1, count),
    };
    let coding = Coding {
        bits,
        is_little_endian: directory.byte_order() == ByteOrder::LittleEndian,
        predictor_step: is_predicted.then_some(together),
    };
    let compression = tag(directory, Tag::Compression, 1);
    let tables = directory
        .get_tag_u8_vec(Tag::JPEGTables)
        .unwrap_or_default();
    let (width, height) = directory.dimensions()?;
    let row_length = width as usize * wanted.len();
    let row_samples = directory.chunk_dimensions().0 as usize * together;
    limits::check_room(row_length as u64 * u64::from(height) + 5 * row_samples as u64)?;

    let mut picture = vec![0; row_length * height as usize];
    let (mut stored, mut row) = (
        vec![0; (row_samples * bits).div_ceil(8)],
        vec![0; row_samples],
    );
    let is_copied = wanted.iter().copied().eq(0..together);
    for chunk in chunks(directory, file, planes)? {
        let chunk = chunk?;
        let mut source = chunk.expanded(compression, &tables, stored.len())?;
        let lines = picture[chunk.top as usize * row_length..].chunks_exact_mut(row_length);
        for line in lines.take(chunk.rows as usize) {
            source
                .read_exact(&mut stored)
                .map_err(|error| match error.kind() {
                    ErrorKind::UnexpectedEof => Fault::Truncated,
                    _ => Fault::Damaged(error.to_string()),
                })?;
            coding.unpack(&mut stored, &mut row);
            let line = &mut line[chunk.left as usize * wanted.len()..];
            if is_copied && chunk.plane == 0 {
                let length = line.len().min(row.len());
                line[..length].copy_from_slice(&row[..length]);
                continue;
            }
            for (channel, &sample) in wanted.iter().enumerate() {
                if sample / together == chunk.plane {
                    let targets = line[channel..].iter_mut().step_by(wanted.len());
                    let sources = row[sample % together..].iter().step_by(together);
                    targets
                        .zip(sources)
                        .for_each(|(target, source)| *target = *source);
                }
            }
        }
    }
    Ok(picture)
}

/// How a row's samples are stored.
struct Coding {
    bits: usize,
    is_little_endian: bool,
    /// Each sample is stored as its difference from the one so far before it.
    predictor_step: Option<usize>,
}

impl Coding {
    fn unpack(&self, stored: &mut [u8], row: &mut [u8]) {
        match self.bits {
            8 => {
                row.copy_from_slice(stored);
                if let Some(step) = self.predictor_step {
                    (step..row.len()).for_each(|at| row[at] = row[at].wrapping_add(row[at - step]));
                }
            }
            1 => {
                for (samples, byte) in row.chunks_mut(8).zip(stored) {
                    let all = [7, 6, 5, 4, 3, 2, 1, 0].map(|shift| *byte >> shift & 1);
                    samples.copy_from_slice(&all[..samples.len()]);
                }
            }
            16 | 24 | 32 => self.unpack_words(stored, row),
            bits => {
                for (index, sample) in row.iter_mut().enumerate() {
                    let (at, shift) = (index * bits / 8, index * bits % 8);
                    let pair = u16::from_be_bytes([stored[at], *stored.get(at + 1).unwrap_or(&0)]);
                    *sample = (pair << shift >> (16 - bits.min(8))) as u8;
                }
            }
        }
    }

    fn unpack_words(&self, stored: &mut [u8], row: &mut [u8]) {
        let size = self.bits / 8;
        // Where the lowest byte of a word is, and then each higher one.
        let place = |rank: usize| {
            if self.is_little_endian {
                rank
            } else {
                size - 1 - rank
            }
        };
        for (index, sample) in row.iter_mut().enumerate() {
            if let Some(before) = self.predictor_step.and_then(|step| index.checked_sub(step)) {
                let mut sum = 0;
                for byte in (0..size).map(place) {
                    let [own, earlier] = [index, before].map(|word| word * size + byte);
                    sum = (sum >> 8) + u16::from(stored[own]) + u16::from(stored[earlier]);
                    stored[own] = sum as u8;
                }
            }
            *sample = stored[index * size + place(size - 1)];
        }
    }
}
