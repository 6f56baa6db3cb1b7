//! Pictures to grey pixels.

use std::io::Cursor;

use image::{
    ColorType, DynamicImage, GrayImage, ImageBuffer, ImageDecoder, ImageFormat, ImageReader, Luma,
    imageops,
};
use kurbo::{Point, Size};

use super::colour::{Colour, Rgb, luma};
use super::limits::{check_room, check_size};
use super::{Choice, Deferred, Fault, Filter, Origins, Page, backdrop, bmp};

/// Decodes a PNG, JPEG or BMP picture, and turns it as its EXIF orientation says.
pub fn decode(bytes: &[u8], format: ImageFormat) -> Result<DynamicImage, Fault> {
    if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
        return Err(Fault::Truncated);
    }
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    check_size(decoder.dimensions())?;
    check_room(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    if format == ImageFormat::Bmp {
        bmp::drop_unused_alpha(&mut picture);
    }
    Ok(picture)
}

/// A picture from interleaved bytes: grey or colour, and then perhaps alpha.
pub fn from_samples(
    (width, height): (u32, u32),
    channels: usize,
    samples: Vec<u8>,
) -> Result<DynamicImage, Fault> {
    let picture = match channels {
        1 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLuma8),
        2 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLumaA8),
        3 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgb8),
        _ => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba8),
    };
    picture.ok_or(Fault::Truncated)
}

/// The part of a picture that the filter asks for.
///
/// It is decoded again if its colours are asked about, which costs less than keeping them.
pub fn page(
    decode: impl Fn() -> Result<DynamicImage, Fault> + Send + 'static,
    filter: &Filter,
) -> Result<Page, Fault> {
    let mut page = Page::from(grey(decode()?, &filter.colours));
    page.warnings = filter.missing_layers(&[]);
    if let Some(region) = filter.region {
        let part = Fault::unless_apart(region, page.size.to_rect())?.expand();
        let (Point { x, y }, Size { width, height }) = (part.origin(), part.size());
        page.grey =
            imageops::crop_imm(&*page.grey, x as u32, y as u32, width as u32, height as u32)
                .to_image()
                .into();
        (page.corner, page.size) = (part.origin(), part.size());
    }
    let corner = page.corner;
    page.origins = Deferred::new(move || {
        Origins::of_picture(decode().expect("it was decoded before"), corner)
    });
    Ok(page)
}

/// The picture laid over white, with paper in place of the colours that are not kept.
///
/// Pale ink on a transparent ground is made dark.
pub fn grey(picture: DynamicImage, colours: &Choice<Colour>) -> GrayImage {
    let has_pale_ink = backdrop::has_pale_ink(&picture);
    let as_ink = |level: u8| level.min(!level);
    if colours.keeps_all() {
        return match picture {
            DynamicImage::ImageLuma8(grey) => grey,
            other if has_pale_ink => levels(other, |rgb| as_ink(luma(rgb))),
            other => levels(other, luma),
        };
    }
    let skips_grey = colours.skip.contains(&Colour::Grey);
    let kept = levels(picture, |rgb| {
        let own = Colour::of_pixel(rgb);
        let stands_for = |named| !skips_grey && (named, own) == (Colour::Grey, Colour::Black);
        // The darkest channel, so that yellow is ink when it is asked for.
        let darkest = rgb.into_iter().fold(u8::MAX, u8::min);
        match own {
            _ if !colours.keeps(|&named| named == own || stands_for(named)) => u8::MAX,
            _ if has_pale_ink => as_ink(darkest),
            Colour::Black | Colour::White => darkest,
            _ if skips_grey => 0,
            _ => darkest,
        }
    });
    if skips_grey {
        without_grey(&kept)
    } else {
        kept
    }
}

/// Clears grey pixels, but for those that touch a black one and so are the blurred edge of a black stroke.
fn without_grey(picture: &GrayImage) -> GrayImage {
    let is_black = |pixel: &Luma<u8>| Colour::of([pixel[0]; 3]) == Colour::Black;
    GrayImage::from_fn(picture.width(), picture.height(), |x, y| {
        let own = *picture.get_pixel(x, y);
        let mut about = (0..9).filter_map(|at| {
            picture.get_pixel_checked((x + at % 3).wrapping_sub(1), (y + at / 3).wrapping_sub(1))
        });
        if own[0] < u8::MAX && about.any(is_black) {
            own
        } else {
            Luma([u8::MAX])
        }
    })
}

fn levels(picture: DynamicImage, level: impl Fn(Rgb) -> u8) -> GrayImage {
    let (width, height, layout) = (picture.width(), picture.height(), picture.color());
    let reduce = match layout {
        ColorType::L8 => to_grey::<1, 1>,
        ColorType::La8 => to_grey::<2, 1>,
        ColorType::Rgb8 => to_grey::<3, 1>,
        ColorType::Rgba8 => to_grey::<4, 1>,
        ColorType::L16 => to_grey::<1, 2>,
        ColorType::La16 => to_grey::<2, 2>,
        ColorType::Rgb16 => to_grey::<3, 2>,
        ColorType::Rgba16 => to_grey::<4, 2>,
        _ => return levels(picture.into_rgba8().into(), level),
    };
    let mut samples = picture.into_bytes();
    reduce(&mut samples, level);
    GrayImage::from_raw(width, height, samples).expect("one byte is left for each pixel")
}

/// Leaves one grey byte for each pixel of `CHANNELS` samples of `BYTES` bytes.
///
/// It works in place, because a second copy of a large sheet takes hundreds of megabytes.
fn to_grey<const CHANNELS: usize, const BYTES: usize>(
    samples: &mut Vec<u8>,
    level: impl Fn(Rgb) -> u8,
) {
    let high_byte = if cfg!(target_endian = "little") {
        BYTES - 1
    } else {
        0
    };
    let pixels = samples.len() / (CHANNELS * BYTES);
    for index in 0..pixels {
        let pixel = &samples[index * CHANNELS * BYTES..][..CHANNELS * BYTES];
        let channel = |number: usize| pixel[number * BYTES + high_byte];
        let grey = level(if CHANNELS < 3 { [0; 3] } else { [0, 1, 2] }.map(channel));
        let alpha = if CHANNELS.is_multiple_of(2) {
            channel(CHANNELS - 1)
        } else {
            u8::MAX
        };
        samples[index] = !((u16::from(!grey) * u16::from(alpha) / 255) as u8);
    }
    samples.truncate(pixels);
    samples.shrink_to_fit();
}

/// Whether an end marker follows the picture's data. The decoder would paint a missing part grey.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    const APPLICATION_DATA: std::ops::RangeInclusive<u8> = 0xE0..=0xEF;
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    // Skip the application data, for a thumbnail in there has an end marker of its own.
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let &[0xFF, marker, high, low, ..] = rest
        && APPLICATION_DATA.contains(&marker)
    {
        let length = usize::from(u16::from_be_bytes([high, low]));
        rest = rest.get(2 + length..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == END_OF_IMAGE)
}

#[cfg(test)]
mod tests {
    use image::codecs::jpeg::JpegEncoder;
    use image::{ImageEncoder, RgbaImage};

    use super::*;

    fn decode(bytes: &[u8], format: ImageFormat) -> Result<GrayImage, Fault> {
        Ok(grey(super::decode(bytes, format)?, &Choice::default()))
    }

    fn through_png(picture: DynamicImage) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        picture.write_to(&mut file, ImageFormat::Png).unwrap();
        decode(file.get_ref(), ImageFormat::Png).unwrap().into_raw()
    }

    #[test]
    fn every_depth_gives_the_same_greys_over_white() {
        let pixels = [
            [0, 0, 0, 255],
            [0, 0, 0, 0],
            [0, 0, 0, 128],
            [90, 90, 90, 255],
        ];
        let source = DynamicImage::from(RgbaImage::from_raw(4, 1, pixels.concat()).unwrap());

        for with_alpha in [
            source.to_luma_alpha8().into(),
            source.to_luma_alpha16().into(),
            source.to_rgba16().into(),
            source.clone(),
        ] {
            assert_eq!(through_png(with_alpha), [0, 255, 127, 90]);
        }
        for opaque in [
            source.to_luma16().into(),
            source.to_rgb8().into(),
            source.to_rgb16().into(),
        ] {
            assert_eq!(through_png(opaque), [0, 0, 0, 90]);
        }
    }

    #[test]
    fn a_palette_may_have_a_transparent_entry() {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 2, 1);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(vec![0, 0, 0, 255, 0, 0]);
        encoder.set_trns(vec![0]);
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&[0, 1])
            .unwrap();

        assert_eq!(
            decode(&file, ImageFormat::Png).unwrap().into_raw(),
            [255, 77]
        );
    }

    #[test]
    fn a_photograph_is_turned_upright() {
        // One entry: the orientation tag, saying to turn a quarter clockwise.
        let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
        let dark_on_the_left =
            GrayImage::from_fn(32, 8, |x, _| [if x < 16 { 0 } else { 255 }].into());
        let mut file = Vec::new();
        let mut encoder = JpegEncoder::new(&mut file);
        encoder.set_exif_metadata(exif.to_vec()).unwrap();
        encoder.encode_image(&dark_on_the_left).unwrap();
        let upright = decode(&file, ImageFormat::Jpeg).unwrap();

        assert_eq!(upright.dimensions(), (8, 32));
        assert!(upright[(4, 4)][0] < 10 && upright[(4, 28)][0] > 245);
    }

    #[test]
    fn a_thumbnails_end_is_not_the_pictures() {
        let cut_short = b"\xFF\xD8\xFF\xE1\x00\x04\xFF\xD9\xFF\xDA\x00";

        assert!(!jpeg_is_whole(cut_short));
        assert!(jpeg_is_whole(
            &[cut_short, &b"\xFF\xD9 trailer"[..]].concat()
        ));
    }

    #[test]
    fn skipping_grey_keeps_black_strokes_with_their_blurred_edges() {
        let row = GrayImage::from_raw(7, 1, vec![150, 150, 255, 150, 0, 150, 255]).unwrap();
        assert_eq!(
            without_grey(&row).as_raw(),
            &[255, 255, 255, 150, 0, 150, 255]
        );
    }
}
