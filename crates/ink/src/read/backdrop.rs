//! Whether a picture with a transparent ground was made to be shown on a dark one.

use image::{DynamicImage, GenericImageView, Rgba};

/// So many rows, spread evenly, are looked at.
const ROWS: u32 = 256;
/// A pixel with less alpha is ground.
const CLEAR: u8 = 64;
/// A pixel with no darker channel would be paper.
const PALE: u8 = 190;
/// A pixel with no lighter channel would be lost on a dark ground.
const DARK: u8 = 127;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tone {
    Clear,
    Pale,
    Coloured,
    Dark,
}

impl Tone {
    fn of(Rgba([red, green, blue, alpha]): Rgba<u8>) -> Self {
        match (alpha, red.min(green).min(blue), red.max(green).max(blue)) {
            (..CLEAR, ..) => Self::Clear,
            (_, PALE.., _) => Self::Pale,
            (.., ..=DARK) => Self::Dark,
            _ => Self::Coloured,
        }
    }
}

/// Whether its pale pixels are ink. They are if white paper would hide far more edges than it
/// shows, unless they are a sheet of paper themselves.
pub fn has_pale_ink(picture: &DynamicImage) -> bool {
    if !picture.color().has_alpha() {
        return false;
    }
    let (mut hidden, mut shown, mut areas) = (0, 0, [0; 4]);
    for y in (0..picture.height()).step_by(picture.height().div_ceil(ROWS).max(1) as usize) {
        let mut last = Tone::Clear;
        for x in 0..picture.width() {
            let tone = Tone::of(picture.get_pixel(x, y));
            match (last.min(tone), last.max(tone)) {
                (one, other) if one == other => {}
                (Tone::Clear, Tone::Pale) => hidden += 1,
                (Tone::Clear, Tone::Coloured) => {}
                _ => shown += 1,
            }
            areas[tone as usize] += 1;
            last = tone;
        }
    }
    let [clear, pale, coloured, dark] = areas;
    // Ink may cover most of a pictogram, but then there is nothing else.
    hidden > 2 * shown && (clear > pale || (10 * clear > pale && coloured + dark == 0))
}

#[cfg(test)]
mod tests {
    use image::RgbaImage;

    use crate::read::{Choice, raster};

    /// The ink that is read from a row of clear, white, black and red pixels.
    fn ink(row: &str) -> String {
        let pixel = |sign| match sign {
            'w' => [255; 4],
            'b' => [0, 0, 0, 255],
            'r' => [255, 0, 0, 255],
            _ => [0; 4],
        };
        let samples = row.chars().flat_map(pixel).collect();
        let picture = RgbaImage::from_raw(row.len() as u32, 1, samples).unwrap();
        let grey = raster::grey(picture.into(), &Choice::default());
        grey.iter()
            .map(|&level| if level < 128 { '#' } else { '.' })
            .collect()
    }

    #[test]
    fn white_is_ink_only_where_it_stands_alone_on_a_clear_ground() {
        for (row, expected) in [
            ("__w__w_r__", "..#..#.#.."),
            ("_wwwwww_", ".######."),
            ("___bwwb___", "...#..#..."),
            ("___wbw____", "....#....."),
            ("_wwwbwww_", "....#...."),
            ("wwww", "...."),
        ] {
            assert_eq!(ink(row), expected, "{row}");
        }
    }
}
