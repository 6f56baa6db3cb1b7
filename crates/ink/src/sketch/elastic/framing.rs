//! Samples in one pose, centred and scaled by their moments.

use kurbo::{Affine, Point, Vec2};

use super::samples::Sample;
use super::{Column, SAMPLES, Samples};
use crate::geometry::{heading, norm, product};
use crate::sketch::dabs::{TINY, moments};
use crate::sketch::extent::Extent;
use crate::sketch::ramp;

/// How far a long glyph is squeezed towards a square, and how much of that its strokes' directions take on.
const SQUEEZE: f64 = 0.6;
const LEAN: f64 = 0.5;
/// A bare line counts as this share of its length wide.
const NARROWEST: f64 = 0.1;
/// Strokes that are this many degrees out of square are clearly meant to be. More says little more.
const CLEAR_SHEAR: f64 = 15.0;
/// Strokes go from flat to steep as the cosine of their doubled angle falls from this to nothing.
const FLAT: f64 = 0.6;
/// Each of the two starts with a square stroke of this share of the ink, so a glyph that lacks one has no shear.
const SQUARE_START: f64 = 0.03;
/// The places past the last sample, which nothing is near.
const NOWHERE: f32 = 1e3;

/// The box runs from about -1 to 1.
#[derive(Clone)]
pub(super) struct Framed {
    pub count: usize,
    pub x: Column,
    pub y: Column,
    /// The lengths within the box, so the ends of a long glyph count as much as its sides. They add up to 1.
    pub weights: Column,
    /// The cosine and the sine of each doubled angle, which are the same whichever way a stroke was drawn.
    pub doubled: [Column; 2],
    /// The logarithm of its width over its height.
    pub aspect: f32,
    /// From -1 to 1: how clearly its straight sides are out of square, as a parallelogram's are.
    pub shear: f32,
}

impl Framed {
    /// `upright` turns or flips the samples.
    pub fn of(Samples(samples): &Samples, upright: Affine) -> Self {
        let (centre, spread) = moments(samples.iter().map(|one| (upright * one.at, one.weight)));
        let extent = Extent::new(centre, spread, SQUEEZE);
        let stretch = (extent.half.y / extent.half.x).powf(LEAN);
        let length = |one: &Sample| {
            let way = upright * one.way.to_point();
            one.weight * norm(Vec2::new(way.x / extent.half.x, way.y / extent.half.y))
        };
        let total = samples.iter().map(length).sum::<f64>() + TINY;
        let least = NARROWEST * spread.x.max(spread.y) + TINY;
        let mut framed = Self {
            count: samples.len(),
            x: [NOWHERE; SAMPLES],
            y: [NOWHERE; SAMPLES],
            weights: [0.0; SAMPLES],
            doubled: [[0.0; SAMPLES]; 2],
            aspect: (spread.x.max(least) / spread.y.max(least)).ln() as f32,
            shear: shear(samples, upright) as f32,
        };
        for (at, one) in samples.iter().enumerate() {
            let (place, way) = (extent.place(upright * one.at), upright * one.way.to_point());
            let Vec2 { x, y } = heading(Point::ZERO, Point::new(way.x * stretch, way.y));
            (framed.x[at], framed.y[at]) = (place.x as f32, place.y as f32);
            framed.weights[at] = (length(one) / total) as f32;
            framed.doubled[0][at] = (x * x - y * y) as f32;
            framed.doubled[1][at] = (2.0 * x * y) as f32;
        }
        framed
    }

    /// The weight of a sample, shared among level, falling, upright and rising.
    #[inline]
    pub fn runs(&self, at: usize) -> [f32; 4] {
        let [cosine, sine] = [self.doubled[0][at], self.doubled[1][at]];
        [cosine, sine, -cosine, -sine].map(|part| part.max(0.0).powi(2) * self.weights[at])
    }
}

fn shear(samples: &[Sample], upright: Affine) -> f64 {
    let total = samples.iter().map(|one| one.weight).sum::<f64>() + TINY;
    let mut sides = [(Vec2::new(SQUARE_START, 0.0), SQUARE_START); 2];
    for one in samples {
        let way = (upright * one.way.to_point()).to_vec2();
        let doubled = product(way, way);
        let steepness = ramp(doubled.x, FLAT, 0.0);
        for ((sum, weight), (sign, share)) in sides
            .iter_mut()
            .zip([(1.0, 1.0 - steepness), (-1.0, steepness)])
        {
            *sum += doubled * (sign * share * one.weight / total);
            *weight += share * one.weight / total;
        }
    }
    let [(flat, flat_weight), (steep, steep_weight)] = sides;
    let degrees = (steep.atan2() - flat.atan2()).to_degrees() / 2.0;
    // Curved strokes point every way, and so count for little.
    (degrees / CLEAR_SHEAR).tanh() * (norm(flat) / flat_weight * norm(steep) / steep_weight).powi(4)
}
