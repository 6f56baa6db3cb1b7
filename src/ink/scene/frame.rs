//! Points that know how uncertain they are, and the frames that place a symbol on a page.

use kurbo::{Affine, Point, Vec2};

use crate::ink::geometry::{distance, norm, polygon};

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

/// A pin may miss its place by this share of the pins' span, besides its own slack.
const PIN_PLAY: f64 = 0.07;

impl Frame {
    /// The frame that carries each point of the symbol to its place without stretching, if any does.
    pub fn pinned(pins: &[(Place, Point)], mirrored: bool) -> Option<Self> {
        let flip = if mirrored {
            Affine::FLIP_X
        } else {
            Affine::IDENTITY
        };
        let count = pins.len() as f64;
        let mean = |of: fn(&(Place, Point)) -> Point| {
            (pins
                .iter()
                .fold(Vec2::ZERO, |sum, pin| sum + of(pin).to_vec2())
                / count)
                .to_point()
        };
        let (hub, centre) = (mean(|pin| pin.0.point), flip * mean(|pin| pin.1));
        let (mut turn, mut size, mut slack) = (Vec2::ZERO, 0.0, 0.0);
        for (place, own) in pins {
            let (own, seen) = (flip * *own - centre, place.point - hub);
            turn += Vec2::new(own.dot(seen), own.cross(seen));
            size += own.hypot2();
            slack += place.slack / count;
        }
        turn /= size;
        let span = norm(turn) * (size / count).sqrt();
        // A span within the slack gives no direction; this also refuses a NaN.
        (span > 2.0 * slack).then_some(())?;
        let linear = Affine::new([turn.x, turn.y, -turn.y, turn.x, hub.x, hub.y]);
        let map = linear.pre_translate(-centre.to_vec2()) * flip;
        let misses = pins
            .iter()
            .map(|(place, own)| distance(map * *own, place.point));
        let worst = misses.fold(0.0, f64::max);
        let slack_at_hub = 0.5 * slack + 0.5 * worst;
        let spread = 0.015 + (0.6 * slack + 0.5 * worst) / span;
        (worst <= slack + PIN_PLAY * span).then_some(Self {
            map,
            hub,
            slack: slack_at_hub,
            spread,
        })
    }

    /// The frame whose origin is midway from `left` to `right`, 100 units apart, with `above` up.
    pub fn on_base(left: Place, right: Place, above: Place) -> Option<Self> {
        let mirrored = polygon::signed_area(&[left.point, right.point, above.point]) > 0.0;
        Self::pinned(
            &[
                (left, Point::new(-50.0, 0.0)),
                (right, Point::new(50.0, 0.0)),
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
        self.map.determinant().abs().sqrt()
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
        assert_eq!(
            Frame::pinned(&pins(truth.pre_scale_non_uniform(1.0, 1.6)), true),
            None
        );
    }
}
