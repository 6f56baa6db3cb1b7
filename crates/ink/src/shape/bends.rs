//! Where the edge of a region turns: at corners, round the ends of strokes, or along curves.

use super::form::{Form, is_slender};
use super::hull::Hull;
use crate::geometry::{distance, polygon};
use crate::scene::{Outline, simplified};

/// An edge that strays less than this many pixels from a line is straight.
const STRAIGHT: f64 = 1.0;
/// Turns within this many pixels of each other, and this share of the region's length, are one.
const ONE_BEND_PIXELS: f64 = 4.0;
const ONE_BEND_SHARE: f64 = 0.05;
/// A bend of this many degrees or more is a corner.
const CORNER: f64 = 50.0;
/// A bend of this many degrees or more goes round the end of a stroke.
const END: f64 = 155.0;
/// Wiggles below this share of a region's length are texture rather than shape.
const TEXTURE: f64 = 0.08;

/// Each bend in degrees, positive where the region bulges.
#[derive(Clone, Debug)]
pub struct Bends {
    turns: Vec<f64>,
    /// The edge runs up one side of a stroke and down the other.
    is_stroke: bool,
}

impl Bends {
    pub fn of(outline: &Outline) -> Self {
        let corners = simplified(outline.points(), STRAIGHT);
        let closest = ONE_BEND_PIXELS.max(ONE_BEND_SHARE * Hull::of(outline).length);
        let sides: Vec<_> = polygon::sides(&corners).collect();
        let is_long = |&(from, to): &_| distance(from, to) > closest;
        let first = sides.iter().position(is_long).unwrap_or(0);
        let round = [&sides[first..], &sides[..=first]].concat();
        let mut turns: Vec<f64> = Vec::new();
        for pair in round.windows(2) {
            let [before, after] = [pair[0], pair[1]].map(|(from, to)| to - from);
            let turn = before.cross(after).atan2(before.dot(after)).to_degrees();
            match turns.last_mut() {
                Some(last) if !is_long(&pair[0]) && *last * turn > 0.0 => *last += turn,
                _ => turns.push(turn),
            }
        }
        // So few pixels make a small circle that it has no gentle bends.
        if Form::of(outline) == Some(Form::Round) {
            turns = vec![1.0; 360];
        }
        Self {
            turns,
            is_stroke: is_slender(outline),
        }
    }

    fn sharp(&self) -> impl Iterator<Item = f64> + '_ {
        let turns = self.turns.iter().map(|turn| turn.abs());
        turns.filter(|&turn| turn >= CORNER)
    }

    pub fn corners(&self) -> usize {
        if self.is_stroke {
            (self.sharp().count() - self.ends()) / 2
        } else {
            self.sharp().count()
        }
    }

    pub fn ends(&self) -> usize {
        self.turns.iter().filter(|&&turn| turn >= END).count()
    }

    /// The least angle within, in degrees. It is 180 if there are no corners.
    pub fn sharpest(&self) -> f64 {
        180.0
            - self
                .turns
                .iter()
                .copied()
                .filter(|&turn| turn >= CORNER)
                .fold(0.0, f64::max)
                .min(180.0)
    }

    /// The full turns that the edge makes away from its corners.
    pub fn curving(&self) -> f64 {
        let all: f64 = self.turns.iter().map(|turn| turn.abs()).sum();
        (all - self.sharp().sum::<f64>()) / 360.0
    }
}

/// The share of an edge's length that goes into small wiggles.
pub fn roughness(outline: &Outline) -> f64 {
    let tolerance = TEXTURE * Hull::of(outline).length;
    1.0 - Outline::closed(simplified(outline.points(), tolerance)).length() / outline.length()
}
