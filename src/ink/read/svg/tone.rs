//! Colours to the grey levels that tell ink from paper.

use usvg::{Color, Paint, Stop};

use crate::ink::read::raster::luma;

/// A colour at least this light is a tint on the paper, like the yellow inside a KiCad symbol.
const PALE: u8 = 190;

/// What a colour is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Fill,
    Stroke,
}

/// How a document's colours become grey.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Toning {
    /// Dark or coloured ink on light paper.
    #[default]
    Positive,
    /// Light or coloured ink on a dark ground, which is drawn as paper.
    Negative,
    /// Colours keep their lightness, as a mask needs.
    Plain,
}

impl Toning {
    /// The toning for a page whose ground has this colour.
    pub fn for_ground(colour: [u8; 3]) -> Self {
        if luma(colour) < 128 {
            Self::Negative
        } else {
            Self::Positive
        }
    }

    /// The grey that a pen or a fill leaves.
    pub fn level(self, colour: [u8; 3], role: Role) -> u8 {
        let level = match (self, role) {
            (Self::Plain, _) => return luma(colour),
            (Self::Negative, _) => {
                return Self::Positive.level(colour.map(|channel| !channel), role);
            }
            (Self::Positive, Role::Fill) => luma(colour),
            // The darkest channel makes a yellow wire as much ink as a blue one.
            (Self::Positive, Role::Stroke) => colour.into_iter().fold(u8::MAX, u8::min),
        };
        if level >= PALE { u8::MAX } else { level }
    }
}

/// The one colour and the opacity that stand for a paint, or `None` for a pattern.
pub fn flat_colour(paint: &Paint) -> Option<([u8; 3], f32)> {
    match paint {
        Paint::Color(colour) => Some((channels(*colour), 1.0)),
        Paint::LinearGradient(gradient) => Some(mean_colour(gradient.stops())),
        Paint::RadialGradient(gradient) => Some(mean_colour(gradient.stops())),
        Paint::Pattern(_) => None,
    }
}

/// A gradient is drawn flat, since cutting it at some level would make an edge that nobody drew.
fn mean_colour(stops: &[Stop]) -> ([u8; 3], f32) {
    let mean =
        |part: &dyn Fn(&Stop) -> f32| stops.iter().map(part).sum::<f32>() / stops.len() as f32;
    let colour =
        [0, 1, 2].map(|channel| mean(&|stop| channels(stop.color())[channel].into()) as u8);
    (colour, mean(&|stop| stop.opacity().get()))
}

fn channels(colour: Color) -> [u8; 3] {
    [colour.red, colour.green, colour.blue]
}
