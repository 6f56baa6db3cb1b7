//! Points that know how uncertain they are, and the frames that place a symbol on a page.

use kurbo::{Affine, Point, Vec2};

use super::Pinning;
use crate::geometry::{distance, polygon, scale_of};

/// Half of a base, in the symbol's units.
const HALF_BASE: f64 = 50.0;

/// A point, and how far from it the ink that it stands for may lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub point: Point,
    pub slack: f64,
}

impl Place {
    /// The place `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let slack = self.slack * (1.0 - share).abs() + other.slack * share.abs();
        Self {
            point: self.point.lerp(other.point, share),
            slack,
        }
    }

    /// Whether the two could be one point.
    pub fn meets(self, other: Self) -> bool {
        distance(self.point, other.point) <= self.slack + other.slack
    }
}

/// Where a symbol lies: the map from its own coordinates to the page.
///
/// The map was fitted to a few pins, so it is trusted less the farther one goes from them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub map: Affine,
    /// The centre of the pins on the page.
    pub hub: Point,
    /// The slack at the hub.
    pub slack: f64,
    /// What each pixel of distance from the hub adds to the slack.
    pub spread: f64,
}

impl Frame {
    /// The frame that carries each point of the symbol to its place, if any does.
    pub fn pinned(pins: &[(Place, Point)], mirrored: bool) -> Option<Self> {
        Pinning::new(pins, mirrored)?.plain()
    }

    /// The frame whose origin is midway from `left` to `right`, 100 units apart, with `above` up.
    pub fn on_base(left: Place, right: Place, above: Place) -> Option<Self> {
        let mirrored = polygon::signed_area(&[left.point, right.point, above.point]) > 0.0;
        Self::pinned(
            &[
                (left, Point::new(-HALF_BASE, 0.0)),
                (right, Point::new(HALF_BASE, 0.0)),
            ],
            mirrored,
        )
    }

    /// The page's `point`, with the slack that this frame has there.
    pub fn trusted(&self, point: Point) -> Place {
        Place {
            point,
            slack: self.slack + self.spread * distance(point, self.hub),
        }
    }

    /// The place that lies `offset`, in the symbol's units, from `from`.
    pub fn moved(&self, from: Place, offset: Vec2) -> Place {
        self.trusted(from.point + (self.map * offset.to_point() - self.origin()))
    }

    pub fn origin(&self) -> Point {
        self.map * Point::ZERO
    }

    /// Pixels to one of the symbol's units.
    pub fn scale(&self) -> f64 {
        scale_of(self.map)
    }

    pub fn is_mirrored(&self) -> bool {
        self.map.determinant() < 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_pins_give_one_hand_and_refuse_other_proportions() {
        let truth = Affine::FLIP_X
            .then_rotate(0.7)
            .then_scale(2.0)
            .then_translate((50.0, 9.0).into());
        let own = [(0.0, 0.0), (30.0, 0.0), (0.0, 20.0)].map(Point::from);
        let pins = |map: Affine| {
            own.map(|own| {
                (
                    Place {
                        point: map * own,
                        slack: 1.0,
                    },
                    own,
                )
            })
        };

        let frame = Frame::pinned(&pins(truth), true).unwrap();
        assert!(
            own.iter()
                .all(|&own| distance(frame.map * own, truth * own) < 1e-9)
        );
        assert_eq!(Frame::pinned(&pins(truth), false), None);

        let stretched = truth.pre_scale_non_uniform(1.0, 1.5);
        assert_eq!(
            Pinning::new(&pins(stretched), true).unwrap().stretched(1.2),
            None
        );
        let frame = Pinning::new(&pins(stretched), true)
            .unwrap()
            .stretched(1.6)
            .unwrap();
        assert!(
            own.iter()
                .all(|&own| distance(frame.map * own, stretched * own) < 0.5)
        );
    }
}
