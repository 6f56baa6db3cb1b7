//! Telling strokes that were drawn with instruments from those of a free hand.

use kurbo::Point;

use super::Sketch;
use super::beads::Beads;
use super::pieces::{Piece, Pieces};
use super::placings::Field;
use crate::geometry::{Curve, Moments};

/// Strokes are judged in stretches of this share of the sketch's size.
const STRETCH: f64 = 0.4;
/// Each is given so many points, which is ample for a circle's three unknowns.
const STRETCH_POINTS: usize = 12;
/// A ruled stretch strays from its line or circle by no more than this share of the size, or this many pixels, on the whole.
const STRAY: f64 = 0.002;
const STRAY_PIXELS: f64 = 0.25;

/// A side is at least this share of the sketch's size, and this many pens.
const SIDE_SHARE: f64 = 0.12;
const SIDE_PENS: f64 = 3.5;
/// Sides within this many degrees of parallel or square were meant to be so, and within this many they are.
const MEANT: f64 = 10.0;
const EXACT: f64 = 0.8;
/// One part in so many is left off each end of a side, since a skeleton bends towards each junction and corner.
const BENT_PART: usize = 6;
/// A turn whose cosine is no less than this lays any sketch nearly on itself, and shows no symmetry.
const SLIGHT_TURN: f64 = 0.6;

impl Sketch {
    /// Of the pairs of its sides that were meant to be parallel or square, the share that are. None if there are none.
    pub fn squareness(&self) -> Option<f64> {
        let (pieces, size) = (Pieces::of(self), self.size());
        let side = |piece: &Piece| {
            (piece.length() > (SIDE_SHARE * size).max(SIDE_PENS * self.pen)).then_some(())?;
            let points = pieces.points(piece);
            let margin = (points.len() / BENT_PART)
                .max((self.pen / 2.0) as usize)
                .min((points.len() - 2) / 3);
            let [from, to] =
                Moments::from_iter(points[margin..points.len() - margin].iter().copied())
                    .line(piece.ends[0], piece.ends[1])?
                    .ends();
            Some(((to - from).atan2().to_degrees(), piece.length() / size))
        };
        let sides: Vec<(f64, f64)> = pieces.all.iter().filter_map(side).collect();
        let pairs = sides
            .iter()
            .enumerate()
            .flat_map(|(at, one)| sides[..at].iter().map(move |other| (one, other)));
        let misses = pairs.map(|(one, other)| {
            (
                ((one.0 - other.0 + 45.0).rem_euclid(90.0) - 45.0).abs(),
                one.1.min(other.1),
            )
        });
        let within = |limit: f64| {
            misses
                .clone()
                .filter(|&(miss, _)| miss < limit)
                .map(|(_, weight)| weight)
                .sum::<f64>()
        };
        Some(within(EXACT) / within(MEANT)).filter(|share| share.is_finite())
    }

    /// How like its own mirror image or half turn it is, from 0 to 1.
    pub fn symmetry(&self) -> Option<f64> {
        let beads = Beads::of(self)?;
        let field = Field::of(&beads);
        let placings = field.placings(&field).into_iter();
        let others =
            placings.filter(|(map, _)| map.determinant() < 0.0 || map.as_coeffs()[0] < SLIGHT_TURN);
        let (map, _) = others.max_by(|one, other| one.1.total_cmp(&other.1))?;
        Some(beads.likeness(&beads, map))
    }

    /// The share of its strokes that is true to a line or a circle. None if it has no stroke that is long enough to tell.
    pub fn ruled_share(&self) -> Option<f64> {
        let size = self.size();

        let (step, stray) = (
            STRETCH * size / STRETCH_POINTS as f64,
            STRAY_PIXELS.max(STRAY * size),
        );
        let (mut ruled, mut all) = (0, 0);
        for stroke in self
            .strokes
            .iter()
            .filter(|stroke| size > 0.0 && stroke.length() > STRETCH * size)
        {
            let points = stroke.resampled(step).points;
            let mut is_ruled = vec![false; points.len()];
            for (start, stretch) in points.windows(STRETCH_POINTS).enumerate() {
                if error(stretch) <= stray {
                    is_ruled[start..start + STRETCH_POINTS].fill(true);
                }
            }
            ruled += is_ruled.iter().filter(|&&is_ruled| is_ruled).count();
            all += points.len();
        }
        (all > 0).then(|| ruled as f64 / all as f64)
    }
}

/// The root mean square distance of some points from the best line or circle.
fn error(points: &[Point]) -> f64 {
    let moments: Moments = points.iter().copied().collect();
    let curves = [
        moments.line(points[0], points[points.len() - 1]),
        moments.circle().map(Curve::Arc),
    ];
    let error = |curve: Curve| {
        (points
            .iter()
            .map(|&point| curve.aside(point).powi(2))
            .sum::<f64>()
            / points.len() as f64)
            .sqrt()
    };
    curves
        .into_iter()
        .flatten()
        .map(error)
        .fold(f64::INFINITY, f64::min)
}
