//! A TIFF's strips or tiles: where each lies in the picture, and its bytes without their compression.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use tiff::decoder::ChunkType;
use tiff::tags::Tag;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Directory, tag};
use crate::read::{Fault, limits};

const PLAIN: u32 = 1;
const LZW: u32 = 5;
pub const JPEG: u32 = 7;
const DEFLATE: u32 = 8;
const PACKBITS: u32 = 32773;
const OLD_DEFLATE: u32 = 32946;

/// A strip or a tile.
pub struct Chunk<'a> {
    /// As they are stored, but highest bit first.
    pub bytes: Cow<'a, [u8]>,
    /// Which sample of each pixel it holds, where those are stored apart.
    pub plane: usize,
    pub left: u32,
    pub top: u32,
    /// A tile may reach past the picture's right edge.
    pub columns: u32,
    /// Only those within the picture.
    pub rows: u32,
}

/// Those of a page whose samples are stored in so many `planes`.
pub fn chunks<'a>(
    directory: &mut Directory,
    file: &'a [u8],
    planes: usize,
) -> Result<impl Iterator<Item = Result<Chunk<'a>, Fault>> + use<'a>, Fault> {
    let (width, height) = directory.dimensions()?;
    let (columns, rows) = directory.chunk_dimensions();
    limits::check_size((columns, rows.min(height)))?;
    let [offsets, lengths] = match directory.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
    }
    .map(|tag| directory.get_tag_u64_vec(tag));
    let mut places = offsets?.into_iter().zip(lengths?);
    let is_reversed =
        tag(directory, Tag::FillOrder, 1) == 2 && tag(directory, Tag::Compression, PLAIN) != JPEG;
    let across = width.div_ceil(columns) as usize;
    let in_plane = across * height.div_ceil(rows) as usize;
    Ok((0..planes * in_plane).map(move |index| {
        let stored = places.next().and_then(|(offset, length)| {
            let rest = file.get(offset as usize..)?;
            Some(rest.get(..length as usize).unwrap_or(rest))
        });
        let mut bytes = Cow::Borrowed(stored.ok_or(Fault::Truncated)?);
        if is_reversed {
            bytes = bytes.iter().map(|byte| byte.reverse_bits()).collect();
        }
        let top = (index % in_plane / across) as u32 * rows;
        Ok(Chunk {
            bytes,
            plane: index / in_plane,
            left: (index % across) as u32 * columns,
            top,
            columns,
            rows: rows.min(height - top),
        })
    }))
}

impl Chunk<'_> {
    /// Its rows of `row_bytes` each. They are streamed, since one strip may be the whole picture.
    pub fn expanded(
        &self,
        compression: u32,
        jpeg_tables: &[u8],
        row_bytes: usize,
    ) -> Result<Box<dyn Read + '_>, Fault> {
        let bytes = &*self.bytes;
        Ok(match compression {
            PLAIN => Box::new(bytes),
            LZW => Box::new(Lzw(
                bytes,
                weezl::decode::Decoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8),
            )),
            DEFLATE | OLD_DEFLATE => Box::new(flate2::bufread::ZlibDecoder::new(bytes)),
            PACKBITS => Box::new(PackBits {
                rest: bytes,
                run: Cursor::default(),
            }),
            JPEG => Box::new(Cursor::new(jpeg(bytes, jpeg_tables, row_bytes)?)),
            other => {
                return Err(Fault::Unsupported(format!(
                    "a TIFF with compression {other}"
                )));
            }
        })
    }
}

struct Lzw<'a>(&'a [u8], weezl::decode::Decoder);

impl Read for Lzw<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let step = self.1.decode_bytes(self.0, out);
            self.0 = &self.0[step.consumed_in..];
            // What follows the last row need not be sound.
            if step.consumed_out > 0
                || !matches!(step.status.map_err(io::Error::other)?, weezl::LzwStatus::Ok)
            {
                return Ok(step.consumed_out);
            }
        }
    }
}

struct PackBits<'a> {
    rest: &'a [u8],
    run: Cursor<Vec<u8>>,
}

impl Read for PackBits<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.run.position() == self.run.get_ref().len() as u64 {
            let Some(&header) = self.rest.split_off_first() else {
                return Ok(0);
            };
            let (stored, length) = match usize::from(header) {
                copied @ ..128 => (copied + 1, copied + 1),
                128 => continue,
                repeated => (1, 257 - repeated),
            };
            let stored = self.rest.split_off(..stored).unwrap_or_default();
            self.run.set_position(0);
            self.run.get_mut().clear();
            self.run
                .get_mut()
                .extend(stored.iter().cycle().take(length));
        }
        self.run.read(out)
    }
}

/// The samples as they are stored, for the directory says what they mean.
fn jpeg(bytes: &[u8], tables: &[u8], row_bytes: usize) -> Result<Vec<u8>, Fault> {
    // The shared tables go in place of the marker that starts the chunk.
    let whole = match tables {
        [tables @ .., _, _] => [tables, bytes.get(2..).unwrap_or_default()].concat(),
        _ => bytes.to_vec(),
    };
    let damaged = |error: zune_jpeg::errors::DecodeErrors| Fault::Damaged(error.to_string());
    let any_side = usize::from(u16::MAX);
    let options = DecoderOptions::default()
        .set_max_width(any_side)
        .set_max_height(any_side);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(whole), options);
    decoder.decode_headers().map_err(damaged)?;
    let (space, (width, height)) = (decoder.input_colorspace())
        .zip(decoder.output_dimensions())
        .filter(|(space, (width, _))| width * space.num_components() == row_bytes)
        .ok_or_else(|| Fault::Damaged("its JPEG data do not fit its size".to_owned()))?;
    limits::check_size((width as u32, height as u32))?;
    decoder.set_options(options.jpeg_set_out_colorspace(space));
    decoder.decode().map_err(damaged)
}
