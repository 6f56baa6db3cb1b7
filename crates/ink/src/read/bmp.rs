//! BMP to pixels.

use image::DynamicImage;
use zune_bmp::BmpDecoder;
use zune_bmp::zune_core::bytestream::ZCursor;
use zune_bmp::zune_core::options::DecoderOptions;

use super::{Fault, limits, raster};

pub fn decode(bytes: &[u8]) -> Result<DynamicImage, Fault> {
    // The decoder would paint a missing part black.
    let declared = bytes
        .get(2..)
        .and_then(<[u8]>::first_chunk)
        .map(|&size| u32::from_le_bytes(size));
    if declared.is_none_or(|size| bytes.len() < size as usize) {
        return Err(Fault::Truncated);
    }
    let damaged = |error| Fault::Damaged(format!("{error:?}").trim().to_owned());
    let any_side = i32::MAX as usize;
    let options = DecoderOptions::default()
        .set_max_width(any_side)
        .set_max_height(any_side);
    let mut decoder = BmpDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let size = (width as u32, height as u32);
    limits::check_size(size)?;
    let channels = decoder
        .colorspace()
        .map_or(0, |space| space.num_components());
    limits::check_room((width * height * channels) as u64)?;
    let mut samples = decoder.decode().map_err(damaged)?;
    // Most programs write a fourth byte that they do not mean as alpha, and leave it zero.
    if channels == 4 && samples.iter().skip(3).step_by(4).all(|&alpha| alpha == 0) {
        samples
            .iter_mut()
            .skip(3)
            .step_by(4)
            .for_each(|alpha| *alpha = u8::MAX);
    }
    raster::from_samples(size, channels, samples)
}

#[cfg(test)]
mod tests {
    use crate::read::testing::first_page;

    #[test]
    fn rows_run_upward_and_a_fourth_byte_of_zero_is_not_alpha() {
        let header = [86, 0, 54, 40, 4, 2, 32 << 16 | 1, 0, 32, 0, 0, 0, 0_u32]
            .map(u32::to_le_bytes)
            .concat();
        let file = [&b"BM"[..], &header, &[0; 16], &[255, 255, 255, 0].repeat(4)].concat();

        assert_eq!(
            *first_page("a.bmp", &file).unwrap().grey.as_raw(),
            [[255; 4], [0; 4]].concat()
        );
        assert!(first_page("a.bmp", &file[..80]).is_err());
    }
}
