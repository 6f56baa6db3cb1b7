//! What a page's samples mean.

use image::DynamicImage;
use tiff::tags::Tag;

use super::chunks::JPEG;
use super::samples::{self, per_sample};
use super::{Directory, WHITE_IS_ZERO, tag};
use crate::read::{Fault, limits, raster};

const BLACK_IS_ZERO: u32 = 1;
const RGB: u32 = 2;
const PALETTE: u32 = 3;
const CMYK: u32 = 5;
const YCBCR: u32 = 6;
const SUBSAMPLING: Tag = Tag::Unknown(530);

/// The kinds of extra sample that are alpha. The colours have been multiplied by the first.
const ASSOCIATED: u32 = 1;
const UNASSOCIATED: u32 = 2;

pub fn decode(directory: &mut Directory, file: &[u8]) -> Result<DynamicImage, Fault> {
    let model = tag(directory, Tag::PhotometricInterpretation, WHITE_IS_ZERO);
    let count = tag(directory, Tag::SamplesPerPixel, 1) as usize;
    let colours = match model {
        WHITE_IS_ZERO | BLACK_IS_ZERO | PALETTE => Some(1),
        RGB => Some(3),
        YCBCR if has_full_chroma(directory) => Some(3),
        CMYK => Some(4),
        _ => None,
    };
    let colours = colours.filter(|&colours| colours <= count).ok_or_else(|| {
        Fault::Unsupported(format!(
            "a TIFF with such colours (photometric interpretation {model})"
        ))
    })?;
    let extras = directory
        .get_tag_u32_vec(Tag::ExtraSamples)
        .unwrap_or(vec![UNASSOCIATED]);
    let alpha = (colours..count)
        .zip(extras)
        .find(|(_, kind)| matches!(*kind, ASSOCIATED | UNASSOCIATED));
    let wanted = Vec::from_iter((0..colours).chain(alpha.map(|(sample, _)| sample)));
    let mut samples = samples::read(directory, file, &wanted)?;

    let (size, bits) = (
        directory.dimensions()?,
        per_sample(directory, Tag::BitsPerSample),
    );
    let mut channels = wanted.len();
    let greatest = u8::MAX >> 8_u32.saturating_sub(bits);
    let scaled: [u8; 256] =
        std::array::from_fn(|sample| (sample * 255 / usize::from(greatest)) as u8);
    if model == PALETTE {
        let samples = from_palette(directory, &samples, channels, &scaled)?;
        return raster::from_samples(size, channels + 2, samples);
    }
    if bits < 8 {
        samples
            .iter_mut()
            .for_each(|sample| *sample = scaled[usize::from(*sample)]);
    }
    if matches!(alpha, Some((_, ASSOCIATED))) {
        samples.chunks_exact_mut(channels).for_each(divide_by_alpha);
    }
    match model {
        WHITE_IS_ZERO if channels == 1 => samples.iter_mut().for_each(|grey| *grey = !*grey),
        WHITE_IS_ZERO => samples
            .iter_mut()
            .step_by(2)
            .for_each(|grey| *grey = !*grey),
        YCBCR => samples.chunks_exact_mut(channels).for_each(from_ycbcr),
        CMYK => {
            from_cmyk(&mut samples, channels);
            channels -= 1;
        }
        _ => {}
    }
    raster::from_samples(size, channels, samples)
}

/// Whether each pixel has its own. JPEG's decoder sees to that.
fn has_full_chroma(directory: &mut Directory) -> bool {
    tag(directory, Tag::Compression, 1) == JPEG
        || (directory.get_tag_u32_vec(SUBSAMPLING)).is_ok_and(|steps| steps == [1, 1])
}

fn divide_by_alpha(pixel: &mut [u8]) {
    if let [colours @ .., alpha @ 1..=254] = pixel {
        for colour in colours {
            *colour = (u16::from(*colour) * 255 / u16::from(*alpha)).min(255) as u8;
        }
    }
}

/// Leaves each pixel one channel fewer.
fn from_cmyk(samples: &mut Vec<u8>, channels: usize) {
    let pixels = samples.len() / channels;
    for index in 0..pixels {
        let (from, to) = (index * channels, index * (channels - 1));
        let unblackened = u16::from(!samples[from + 3]);
        for ink in 0..3 {
            samples[to + ink] = (u16::from(!samples[from + ink]) * unblackened / 255) as u8;
        }
        samples.copy_within(from + 4..from + channels, to + 3);
    }
    samples.truncate(pixels * (channels - 1));
}

/// By the coefficients that JPEG uses.
fn from_ycbcr(pixel: &mut [u8]) {
    let [level, blue, red] = [0, 1, 2].map(|at| f32::from(pixel[at]));
    let (blue, red) = (blue - 128.0, red - 128.0);
    let shifts = [1.402 * red, -0.344 * blue - 0.714 * red, 1.772 * blue];
    pixel[..3].copy_from_slice(&shifts.map(|shift| (level + shift) as u8));
}

/// Red, green and blue in place of each index. Alpha is `scaled`.
fn from_palette(
    directory: &mut Directory,
    samples: &[u8],
    channels: usize,
    scaled: &[u8; 256],
) -> Result<Vec<u8>, Fault> {
    let palette = directory.get_tag_u16_vec(Tag::ColorMap)?;
    let bits = per_sample(directory, Tag::BitsPerSample);
    if bits > 8 || palette.len() != 3 << bits {
        return Err(Fault::Unsupported("this kind of TIFF palette".to_owned()));
    }
    // Some old programs wrote levels up to 255, and not 65535.
    let shift = if palette.iter().all(|&level| level < 256) {
        0
    } else {
        8
    };
    let length = samples.len() / channels * (channels + 2);
    limits::check_room(length as u64)?;
    let mut pixels = Vec::with_capacity(length);
    for pixel in samples.chunks_exact(channels) {
        let level = |channel: usize| palette[(channel << bits) + usize::from(pixel[0])] >> shift;
        pixels.extend([0, 1, 2].map(|channel| level(channel) as u8));
        pixels.extend(pixel.get(1).map(|&alpha| scaled[usize::from(alpha)]));
    }
    Ok(pixels)
}
