//! Colours, and the names that filters and rules know them by.

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// Channels that differ by less than this make a neutral colour, allowing for a scanner's tinge.
const LEAST_CHROMA: u8 = 40;
/// The levels at which neutral colours turn from black to grey, and from grey to white.
const GREY: u8 = 70;
const WHITE: u8 = 230;

/// The name of a range of colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Colour {
    Black,
    Grey,
    White,
    Red,
    Orange,
    Yellow,
    Green,
    Cyan,
    Blue,
    Magenta,
}

impl Colour {
    pub const ALL: [Self; 10] = [
        Self::Black,
        Self::Grey,
        Self::White,
        Self::Red,
        Self::Orange,
        Self::Yellow,
        Self::Green,
        Self::Cyan,
        Self::Blue,
        Self::Magenta,
    ];

    /// The range that a colour falls in. Dark and pale colours go by their hue.
    pub fn of(rgb: Rgb) -> Self {
        let [red, green, blue] = rgb;
        let (darkest, lightest) = (red.min(green).min(blue), red.max(green).max(blue));
        let chroma = lightest - darkest;
        if chroma < LEAST_CHROMA {
            return match luma(rgb) {
                ..GREY => Self::Black,
                GREY..WHITE => Self::Grey,
                WHITE.. => Self::White,
            };
        }
        let lean = |to: u8, from: u8| 60 * (i32::from(to) - i32::from(from)) / i32::from(chroma);
        let hue = if lightest == red {
            lean(green, blue)
        } else if lightest == green {
            120 + lean(blue, red)
        } else {
            240 + lean(red, green)
        };
        // In degrees. Each range lies about the hue of its name.
        match hue.rem_euclid(360) {
            18..45 => Self::Orange,
            45..72 => Self::Yellow,
            72..165 => Self::Green,
            165..198 => Self::Cyan,
            198..265 => Self::Blue,
            265..335 => Self::Magenta,
            _ => Self::Red,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Black => "black",
            Self::Grey => "grey",
            Self::White => "white",
            Self::Red => "red",
            Self::Orange => "orange",
            Self::Yellow => "yellow",
            Self::Green => "green",
            Self::Cyan => "cyan",
            Self::Blue => "blue",
            Self::Magenta => "magenta",
        }
    }

    /// The name for a pixel. A black line's edge is grey, so pixels do not tell the two apart.
    pub fn of_pixel(rgb: Rgb) -> Self {
        match Self::of(rgb) {
            Self::Grey => Self::Black,
            other => other,
        }
    }
}

/// How light a colour looks, by the weights that JPEG uses.
pub fn luma([red, green, blue]: Rgb) -> u8 {
    ((77 * u16::from(red) + 150 * u16::from(green) + 29 * u16::from(blue) + 128) >> 8) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dark_and_pale_colours_keep_their_hue() {
        for (rgb, name) in [
            ([132, 0, 0], "red"),
            ([255, 190, 200], "red"),
            ([0, 150, 0], "green"),
            ([0, 100, 100], "cyan"),
            ([0, 0, 128], "blue"),
            ([255, 127, 0], "orange"),
            ([255, 255, 194], "yellow"),
            ([128, 0, 128], "magenta"),
            ([20, 25, 40], "black"),
            ([128, 128, 128], "grey"),
        ] {
            assert_eq!(Colour::of(rgb).name(), name, "{rgb:?}");
        }
    }
}
