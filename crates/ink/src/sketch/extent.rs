//! The box of some ink, by its moments, so that a stray stroke hardly moves it.

use kurbo::{Point, Vec2};

/// A box reaches this many standard deviations of its ink each way.
const REACH: f64 = 1.75;
/// A bare line is given this share of its length as its breadth.
const NARROWEST: f64 = 0.1;
/// Even a lone point gets a box, so that places in it are finite.
const SMALLEST: f64 = 1e-6;

#[derive(Clone, Copy, Default)]
pub struct Extent {
    centre: Point,
    pub half: Vec2,
}

impl Extent {
    /// `fit` says how closely it fits a long shape: at 0 it is square, and at 1 as narrow as the ink.
    pub fn new(centre: Point, spread: Vec2, fit: f64) -> Self {
        let long = spread.x.max(spread.y).max(SMALLEST);
        let half = |side: f64| REACH * long * (side / long).max(NARROWEST).powf(fit);
        Self {
            centre,
            half: Vec2::new(half(spread.x), half(spread.y)),
        }
    }

    /// The box runs from -1 to 1.
    pub fn place(self, at: Point) -> Point {
        Point::new(
            (at.x - self.centre.x) / self.half.x,
            (at.y - self.centre.y) / self.half.y,
        )
    }
}
