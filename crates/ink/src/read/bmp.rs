//! What BMP needs beyond its decoder.

use image::DynamicImage;

/// Many programs declare an alpha channel that they do not mean, and leave it zero.
pub fn drop_unused_alpha(picture: &mut DynamicImage) {
    if let DynamicImage::ImageRgba8(pixels) = picture
        && pixels.pixels().all(|pixel| pixel[3] == 0)
    {
        pixels.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    }
}

#[cfg(test)]
mod tests {
    use crate::read::testing::first_page;

    /// A picture of 2 by 2 pixels. `rest` follows the first 40 bytes of a header of this `length`.
    fn bmp(bits: u32, coding: u32, length: u32, rest: &[u32], rows: &[u8]) -> Vec<u8> {
        let start = 54 + 4 * rest.len() as u32;
        let header = [
            0,
            0,
            start,
            length,
            2,
            2,
            bits << 16 | 1,
            coding,
            0,
            0,
            0,
            0,
            0,
        ];
        let words = header
            .iter()
            .chain(rest)
            .flat_map(|word| word.to_le_bytes());
        b"BM"
            .iter()
            .copied()
            .chain(words)
            .chain(rows.iter().copied())
            .collect()
    }

    #[test]
    fn rows_run_upward_and_are_padded_at_every_depth() {
        let palette = |size: usize| [vec![0, 0xFF_FFFF], vec![0; size - 2]].concat();
        let wide = [[0; 4], [255, 255, 255, 0], [255, 255, 255, 0], [0; 4]].concat();
        let masks = [vec![0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000], vec![0; 13]].concat();
        for file in [
            bmp(1, 0, 40, &palette(2), &[0x40, 0, 0, 0, 0x80, 0, 0, 0]),
            bmp(4, 0, 40, &palette(16), &[0x01, 0, 0, 0, 0x10, 0, 0, 0]),
            bmp(16, 0, 40, &[], &[0, 0, 255, 127, 255, 127, 0, 0]),
            bmp(32, 0, 40, &[], &wide),
            bmp(32, 3, 108, &masks, &wide),
        ] {
            let page = first_page("a.bmp", &file).unwrap();

            assert_eq!(*page.grey.as_raw(), [255, 0, 0, 255]);
            assert!(first_page("a.bmp", &file[..file.len() - 4]).is_err());
        }
    }
}
