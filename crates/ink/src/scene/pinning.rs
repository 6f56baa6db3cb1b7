//! Fitting a frame to a few points of the page, by least squares.

use kurbo::{Affine, Point, Vec2};

use super::{Frame, Place};
use crate::geometry::{heading, norm};

/// A pin may miss its place by this share of the pins' span, besides its own slack.
const PIN_TOLERANCE: f64 = 0.07;
/// No two drawings of a symbol agree better than this share of its size.
const FLEX: f64 = 0.02;
/// A fit that misses by less than this share of the slack is left to the plain frame,
const LEAST_MISS_TO_STRETCH: f64 = 0.7;
/// and one that misses by this share of the span is of some other shape.
const MOST_MISS_TO_STRETCH: f64 = 0.3;
/// The turn and the two scales depend on each other, and settle in this many rounds.
const STRETCH_ROUNDS: usize = 3;
/// The pins' errors partly cancel, so only this share of their slack can turn the frame.
const TURNING_SLACK: f64 = 0.6;

/// Places on the page, each with the point of the symbol that it stands for, in one hand.
pub struct Pinning<'a> {
    pins: &'a [(Place, Point)],
    /// -1 if it is mirrored.
    hand: f64,
    /// The centre of the places, and that of the symbol's points.
    hub: Point,
    centre: Vec2,
    /// How the page's offsets go with the symbol's own x and y, and the squares of those.
    with_x: Vec2,
    with_y: Vec2,
    squares: Vec2,
    slack: f64,
    span: f64,
    /// The best fit without stretch, and the farthest that it leaves a pin from its place.
    plain: (Affine, f64),
}

impl<'a> Pinning<'a> {
    /// `None` if the pins lie too close together to give a direction.
    #[inline]
    pub fn new(pins: &'a [(Place, Point)], mirrored: bool) -> Option<Self> {
        let (hand, share) = (
            if mirrored { -1.0 } else { 1.0 },
            (pins.len() as f64).recip(),
        );
        let (mut hub, mut centre, mut slack) = (Point::ZERO, Vec2::ZERO, 0.0);
        for (place, own) in pins {
            hub += place.point.to_vec2() * share;
            centre += own.to_vec2() * share;
            slack += place.slack * share;
        }
        let [mut with_x, mut with_y, mut squares] = [Vec2::ZERO; 3];
        for (place, own) in pins {
            let (own, seen) = (*own - centre, place.point - hub);
            (with_x, with_y) = (with_x + seen * (hand * own.x), with_y + seen * own.y);
            squares += Vec2::new(own.x * own.x, own.y * own.y);
        }
        let size = squares.x + squares.y;
        let turn = (with_x - with_y.turn_90()) / size;
        let span = (turn.hypot2() * size * share).sqrt();
        // This also refuses a NaN.
        (span > 2.0 * slack).then_some(())?;
        let mut pinning = Self {
            pins,
            hand,
            hub,
            centre,
            with_x,
            with_y,
            squares,
            slack,
            span,
            plain: (Affine::IDENTITY, 0.0),
        };
        pinning.plain = pinning.fitted(turn, turn.turn_90());
        Some(pinning)
    }

    #[inline]
    pub fn plain(&self) -> Option<Frame> {
        self.frame(self.plain)
    }

    /// The frame with one of the symbol's axes up to `most` times the other.
    #[inline]
    pub fn stretched(&self, most: f64) -> Option<Frame> {
        let misses = LEAST_MISS_TO_STRETCH * self.slack..MOST_MISS_TO_STRETCH * self.span;
        let is_worth_it = misses.contains(&self.plain.1);
        (most > 1.0 && self.pins.len() > 2 && is_worth_it).then_some(())?;
        let (with_x, with_y, mut scales) =
            (self.with_x, self.with_y.turn_90(), Vec2::new(1.0, 1.0));
        let way = |scales: Vec2| with_x * scales.x - with_y * scales.y;
        for _ in 0..STRETCH_ROUNDS {
            let way = way(scales);
            scales = Vec2::new(
                with_x.dot(way) / self.squares.x,
                -with_y.dot(way) / self.squares.y,
            ) / norm(way);
        }
        (scales.x > 0.0 && (1.0 / most..most).contains(&(scales.x / scales.y))).then_some(())?;
        let way = heading(Point::ZERO, way(scales).to_point());
        self.frame(self.fitted(way * scales.x, way.turn_90() * scales.y))
    }

    #[inline]
    fn fitted(&self, x_axis: Vec2, y_axis: Vec2) -> (Affine, f64) {
        let x_axis = x_axis * self.hand;
        let origin = self.hub - x_axis * self.centre.x - y_axis * self.centre.y;
        let map = Affine::new([x_axis.x, x_axis.y, y_axis.x, y_axis.y, origin.x, origin.y]);
        let misses = (self.pins.iter()).map(|(place, own)| (map * *own - place.point).hypot2());
        (map, misses.fold(0.0, f64::max).sqrt())
    }

    #[inline]
    fn frame(&self, (map, worst): (Affine, f64)) -> Option<Frame> {
        (worst <= self.slack + PIN_TOLERANCE * self.span).then(|| Frame {
            map,
            hub: self.hub,
            slack: (self.slack + worst) / 2.0 + FLEX * self.span,
            spread: FLEX + (TURNING_SLACK * self.slack + worst / 2.0) / self.span,
        })
    }
}
