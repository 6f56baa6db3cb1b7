//! Colours to the grey levels that tell ink from paper.

use super::Style;
use crate::read::colour::{Rgb, luma};

/// A colour at least this light is a tint on the paper, like the yellow inside a KiCad symbol.
const PALE: u8 = 190;

/// What a colour is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Fill,
    Stroke,
}

impl Role {
    pub fn of(style: &Style) -> Self {
        match style {
            Style::Fill(_) => Self::Fill,
            Style::Stroke(_) => Self::Stroke,
        }
    }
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
    pub fn for_ground(colour: Rgb) -> Self {
        if luma(colour) < 128 {
            Self::Negative
        } else {
            Self::Positive
        }
    }

    /// The grey that a pen or a fill leaves.
    pub fn level(self, colour: Rgb, role: Role) -> u8 {
        let level = match (self, role) {
            (Self::Plain, _) => return luma(colour),
            (Self::Negative, _) => {
                return Self::Positive.level(colour.map(|channel| !channel), role);
            }
            (Self::Positive, Role::Fill) => luma(colour),
            // The darkest channel makes a yellow wire as much ink as a blue one.
            (Self::Positive, Role::Stroke) => colour.into_iter().fold(u8::MAX, u8::min),
        };
        match (level, role) {
            (PALE.., _) => u8::MAX,
            // A thin grey line would be ink or not by how it falls on the pixels.
            (_, Role::Stroke) => level / 2,
            (_, Role::Fill) => level,
        }
    }
}
