//! A colour for each of any number of classes.

use crate::project::Classes;

/// Colours that differ from each other and from grey ink, and are dark enough for text on white.
const PALETTE: [&str; 14] = [
    "#1565d8", "#e02424", "#12963c", "#f07c00", "#8e2fd0", "#00a0b0", "#e0309c", "#8a5220",
    "#8f9a00", "#1c2a80", "#8c1040", "#0a5c50", "#c89a00", "#7c78f0",
];

/// Stepping round the hue circle by this many degrees keeps any number of further colours apart.
const GOLDEN_ANGLE: f64 = 137.508;

/// Further colours take these lightnesses in turn, in per cent, so that like hues still differ.
const LIGHTNESSES: [u8; 3] = [30, 42, 54];

/// The one colour that a class of a project has, wherever it is shown.
pub fn colour_of(class: &str, classes: &Classes) -> Option<String> {
    classes.position(class).map(colour)
}

pub fn colour(index: usize) -> String {
    match PALETTE.get(index) {
        Some(&colour) => colour.to_owned(),
        None => format!(
            "hsl({:.0}, 65%, {}%)",
            index as f64 * GOLDEN_ANGLE % 360.0,
            LIGHTNESSES[index % LIGHTNESSES.len()]
        ),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_two_of_a_hundred_labels_share_a_colour() {
        assert_eq!((0..100).map(colour).collect::<BTreeSet<_>>().len(), 100);
    }
}
