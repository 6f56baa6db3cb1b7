//! Laying one sketch over another, to see how much of each the other has.

use kurbo::{Affine, Point};

use super::beads::{Bead, Beads, Pair, closeness, pairs};
use crate::geometry::Registration;

/// A fit uses one bead in this many.
const SKIP: usize = 2;
/// The distances, in radii, at which a bead is half matched: at each step of a fit, and after it.
const STEPS: [f64; 4] = [0.25, 0.17, 0.12, 0.1];
const FINE: f64 = 0.11;
/// A bead slides along its stroke, so it pulls that way with only this share of its force.
const ALONG: f64 = 0.2;
/// How much a step of the fit is held back.
const DAMPING: f64 = 0.1;
/// What a whole unit of difference in fill, and of stretch, take from a likeness.
const UNLIKE_FILL: f64 = 0.2;
const STRETCHED: f64 = 2.0;
/// Blur and wear take ink away more often than they add it, so the share that is present counts only to this power.
const PRESENT: f64 = 0.45;

impl Beads {
    fn every(&self, step: usize, map: Affine) -> Vec<Bead> {
        self.beads
            .iter()
            .step_by(step)
            .map(|bead| bead.mapped(map))
            .collect()
    }

    /// Fits these beads to `other`, from the map `start`. Gives how much of either the other has, from 0 to 1.
    pub fn likeness(&self, other: &Self, start: Affine) -> f64 {
        let (mut map, theirs) = (start, other.every(SKIP, Affine::IDENTITY));
        for half in STEPS {
            let (own, mut fit) = (self.every(SKIP, map), Registration::new(Point::ZERO, 1.0));
            for (from, to, apart) in pairs(&own, &theirs).into_iter().flatten() {
                let (Bead { at, way, .. }, force) = (own[from], closeness(apart, half));
                let shift = theirs[to].at - at;
                fit.pull(at, way.turn_90(), shift.dot(way.turn_90()), force);
                fit.pull(at, way, shift.dot(way), ALONG * force);
            }
            map = fit.solve(DAMPING) * map;
        }
        let share = |pairs: Vec<Pair>| {
            pairs
                .iter()
                .map(|&(.., apart)| closeness(apart, FINE))
                .sum::<f64>()
                / pairs.len() as f64
        };
        let [present, explained] = pairs(&self.every(1, map), &other.beads).map(share);
        // Of two classes that differ only by a fill or by their proportions, the nearer must win.
        let [a, b, c, d, ..] = map.as_coeffs();
        let stretch = (a * a + b * b + c * c + d * d) / (2.0 * map.determinant().abs()) - 1.0;
        present.powf(PRESENT)
            * explained
            * (1.0 - UNLIKE_FILL * (self.fill - other.fill).abs().min(1.0))
            / (1.0 + STRETCHED * stretch)
    }
}
