//! The fax codings of TIFF.

use std::ops::Range;

use hayro_ccitt::{DecodeSettings, EncodingMode};
use image::GrayImage;
use tiff::tags::Tag;

use super::chunks::{Chunk, chunks};
use super::{Directory, WHITE_IS_ZERO, tag};
use crate::read::Fault;

const MODIFIED_HUFFMAN: u32 = 2;
const GROUP_3: u32 = 3;
const GROUP_4: u32 = 4;
const T4_OPTIONS: Tag = Tag::Unknown(292);

pub fn is_fax(directory: &mut Directory) -> bool {
    (MODIFIED_HUFFMAN..=GROUP_4).contains(&tag(directory, Tag::Compression, 1))
}

pub fn decode(directory: &mut Directory, file: &[u8]) -> Result<GrayImage, Fault> {
    let (width, height) = directory.dimensions()?;
    let compression = tag(directory, Tag::Compression, 1);
    let encoding = match compression {
        GROUP_4 => EncodingMode::Group4,
        GROUP_3 if tag(directory, T4_OPTIONS, 0) & 1 == 1 => EncodingMode::Group3_2D,
        _ => EncodingMode::Group3_1D,
    };
    let paper = if tag(directory, Tag::PhotometricInterpretation, WHITE_IS_ZERO) == WHITE_IS_ZERO {
        u8::MAX
    } else {
        0
    };

    let mut picture = GrayImage::from_pixel(width, height, [paper].into());
    for chunk in chunks(directory, file, 1)? {
        let Chunk {
            bytes,
            left,
            top,
            columns,
            rows,
            ..
        } = chunk?;
        let settings = DecodeSettings {
            columns,
            rows,
            end_of_block: true,
            end_of_line: compression == GROUP_3,
            rows_are_byte_aligned: compression == MODIFIED_HUFFMAN,
            encoding,
            strict: false,
            cancel: None,
        };
        let mut rows = Rows {
            picture: &mut picture,
            columns: left as usize..left.saturating_add(columns).min(width) as usize,
            next: top,
            ink: !paper,
        };
        let outcome = hayro_ccitt::decode(&bytes, &mut rows, &settings);
        if outcome.is_err() || rows.next < top + settings.rows {
            return Err(Fault::Damaged(format!(
                "its fax data break off at row {}",
                rows.next
            )));
        }
    }
    Ok(picture)
}

/// Paints the rows of one strip or tile.
struct Rows<'a> {
    picture: &'a mut GrayImage,
    columns: Range<usize>,
    next: u32,
    ink: u8,
}

impl hayro_ccitt::Decoder for Rows<'_> {
    fn push_row(&mut self, changes: &[u32]) {
        let width = self.picture.width() as usize;
        if let Some(row) = self.picture.chunks_exact_mut(width).nth(self.next as usize) {
            let row = &mut row[self.columns.clone()];
            for run in changes.chunks(2) {
                let end = run
                    .get(1)
                    .map_or(row.len(), |&end| row.len().min(end as usize));
                row[end.min(run[0] as usize)..end].fill(self.ink);
            }
        }
        self.next += 1;
    }
}
