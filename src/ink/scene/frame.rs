//! Points that know how uncertain they are, and the frames that place a symbol on a page.

use kurbo::{Affine, Point, Vec2};

use crate::ink::geometry::{distance, heading, norm, polygon};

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
/// No two drawings of a symbol agree better than this share of its size.
const FLEX: f64 = 0.02;

impl Frame {
    /// The frame that carries each point of the symbol to its place, if any does.
    ///
    /// With a `stretch` over 1 it is a frame with one of the symbol's axes up to that many times the other.
    pub fn pinned(pins: &[(Place, Point)], mirrored: bool, stretch: f64) -> Option<Self> {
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
        // How the page's offsets go with the symbol's own x and y, and the squares of those.
        let (mut with_x, mut with_y, mut squares, mut slack) =
            (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO, 0.0);
        for (place, own) in pins {
            let (own, seen) = (flip * *own - centre, place.point - hub);
            (with_x, with_y) = (with_x + seen * own.x, with_y + seen * own.y);
            squares += Vec2::new(own.x * own.x, own.y * own.y);
            slack += place.slack / count;
        }
        let size = squares.x + squares.y;
        let turn = (with_x - with_y.turn_90()) / size;
        let span = norm(turn) * (size / count).sqrt();
        // A span within the slack gives no direction; this also refuses a NaN.
        (span > 2.0 * slack).then_some(())?;

        let fitted = |x_axis: Vec2, y_axis: Vec2| {
            let linear = Affine::new([x_axis.x, x_axis.y, y_axis.x, y_axis.y, hub.x, hub.y]);
            let map = linear.pre_translate(-centre.to_vec2()) * flip;
            (
                map,
                pins.iter()
                    .map(|(place, own)| distance(map * *own, place.point))
                    .fold(0.0, f64::max),
            )
        };
        let (mut map, mut worst) = fitted(turn, turn.turn_90());
        if stretch > 1.0 {
            // A fit that is nearly right unstretched is left to the frame that has no stretch.
            (worst > 0.7 * slack && worst < 0.3 * span && pins.len() > 2).then_some(())?;
            let (mut way, mut scales) = (turn / norm(turn), Vec2::ZERO);
            for _ in 0..3 {
                scales = Vec2::new(
                    with_x.dot(way) / squares.x,
                    with_y.dot(way.turn_90()) / squares.y,
                );
                way = heading(
                    Point::ZERO,
                    (with_x * scales.x - with_y.turn_90() * scales.y).to_point(),
                );
            }
            (scales.x > 0.0 && (1.0 / stretch..stretch).contains(&(scales.x / scales.y)))
                .then_some(())?;
            (map, worst) = fitted(way * scales.x, way.turn_90() * scales.y);
        }
        let spread = FLEX + (0.6 * slack + 0.5 * worst) / span;
        let slack_at_hub = 0.5 * (slack + worst) + FLEX * span;
        (worst <= slack + PIN_PLAY * span).then_some(Self {
            map,
            hub,
            slack: slack_at_hub,
            spread,
        })
    }

    /// The same frame for a symbol in another style: trusted less by `flex`, and `wider` across `axis`.
    pub fn loosened(self, flex: f64, axis: Vec2, wider: f64) -> Self {
        let along = Affine::rotate(axis.atan2()).then_translate(self.hub.to_vec2());
        Self {
            map: along * Affine::scale_non_uniform(1.0, wider) * along.inverse() * self.map,
            hub: self.hub,
            slack: self.slack + 0.3 * flex * norm(axis),
            spread: self.spread + flex,
        }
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
            1.0,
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

        let frame = Frame::pinned(&pins(truth), true, 1.0).unwrap();
        assert!(
            own.iter()
                .all(|&own| distance(frame.map * own, truth * own) < 1e-9)
        );
        assert_eq!(Frame::pinned(&pins(truth), false, 1.0), None);

        let stretched = truth.pre_scale_non_uniform(1.0, 1.5);
        assert_eq!(Frame::pinned(&pins(stretched), true, 1.2), None);
        let frame = Frame::pinned(&pins(stretched), true, 1.6).unwrap();
        assert!(
            own.iter()
                .all(|&own| distance(frame.map * own, stretched * own) < 0.5)
        );
    }
}
