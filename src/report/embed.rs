//! Pictures that stand within a page or an SVG file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::GrayImage;

/// The greys of a byte lie this far apart in a nibble.
const GREY_STEP: u16 = 17;
/// A low level of compression, since whole sheets are packed while the user waits.
const DEFLATE_LEVEL: u8 = 3;

pub fn data_url(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", STANDARD.encode(bytes))
}

/// A PNG of sixteen greys, which keeps edges smooth and drops most of a scan's noise.
pub fn compact_png(grey: &GrayImage) -> Vec<u8> {
    let nibble = |level: u8| ((u16::from(level) + GREY_STEP / 2) / GREY_STEP) as u8;
    let mut packed = Vec::with_capacity(grey.len() / 2 + grey.height() as usize);
    for row in grey.chunks_exact(grey.width() as usize) {
        let (pairs, odd) = row.as_chunks();
        packed.extend(
            pairs
                .iter()
                .map(|&[left, right]| nibble(left) << 4 | nibble(right)),
        );
        packed.extend(odd.iter().map(|&last| nibble(last) << 4));
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, grey.width(), grey.height());
    encoder.set_depth(png::BitDepth::Four);
    encoder.set_deflate_compression(png::DeflateCompression::Level(DEFLATE_LEVEL));
    encoder.set_filter(png::Filter::NoFilter);
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&packed));
    written.expect("a page has pixels, and memory takes any write");
    file
}
