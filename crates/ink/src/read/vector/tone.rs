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
    /// As one of the first two, but grey lines stay as pale as they are. That tells an underlay from the ink over it.
    Shaded { is_negative: bool },
}

impl Toning {
    pub fn shaded(self) -> Self {
        Self::Shaded {
            is_negative: self.is_negative(),
        }
    }

    pub fn is_negative(self) -> bool {
        matches!(self, Self::Negative | Self::Shaded { is_negative: true })
    }

    /// The grey that a pen or a fill leaves.
    pub fn level(self, colour: Rgb, role: Role) -> u8 {
        if self == Self::Plain {
            return luma(colour);
        }
        let colour = if self.is_negative() {
            colour.map(|channel| !channel)
        } else {
            colour
        };
        let level = match role {
            Role::Fill => luma(colour),
            // The darkest channel makes a yellow wire as much ink as a blue one.
            Role::Stroke => colour.into_iter().fold(u8::MAX, u8::min),
        };
        match (level, role) {
            (PALE.., _) => u8::MAX,
            // In one bit a pixel, a thin grey line would be ink or not by how it falls on them.
            (_, Role::Stroke) if !matches!(self, Self::Shaded { .. }) => level / 2,
            _ => level,
        }
    }
}
