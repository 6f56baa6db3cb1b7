//! A sketch as evenly spaced points that each know their direction, and pairing those of two sketches.

use kurbo::{Affine, Point, Vec2};

use super::Sketch;
use super::dabs::{Dab, dabs, moments};
use crate::geometry::{heading, norm};

/// About how many beads a sketch is given. One of many short strokes gets more, but never so many that
/// a bead's position does not fit in the last bits of a distance.
const BEADS: f64 = 200.0;
const MOST_BEADS: usize = 512;
const POSITION: i32 = MOST_BEADS as i32 - 1;
/// Strokes that cross squarely are as unlike as parallel ones this many radii apart.
pub const CROSSING: f64 = 0.25;
/// Thick ink counts for the beads within this many radii.
const NEAR: f64 = 0.08;
/// What a difference of width, and one of taper, count for against a distance.
const SWELL: f64 = 1.2;
const TAPER: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
pub struct Bead {
    pub at: Point,
    pub way: Vec2,
    /// How much wider than the pen the ink is about here.
    swell: f64,
    /// Which way it narrows, and how fast.
    taper: Vec2,
}

/// The beads of a sketch, with its middle at the origin and a radius of gyration of 1.
#[derive(Clone, Debug)]
pub struct Beads {
    pub(super) beads: Vec<Bead>,
    /// The area of its fills.
    pub(super) fill: f64,
}

/// The positions of a bead and of its nearest in another list, or the reverse, and their squared distance.
pub type Pair = (usize, usize, f64);

impl Bead {
    pub fn mapped(self, map: Affine) -> Self {
        let at = map * self.at;
        Self {
            at,
            way: heading(at, map * (self.at + self.way)),
            taper: map * (self.at + self.taper) - at,
            ..self
        }
    }

    #[inline]
    fn numbers(&self) -> [f32; 7] {
        let (at, way, taper) = (self.at, self.way * CROSSING.sqrt(), self.taper);
        [at.x, at.y, way.x, way.y, self.swell, taper.x, taper.y].map(|number| number as f32)
    }
}

impl Beads {
    /// None if the sketch has no extent.
    pub fn of(sketch: &Sketch) -> Option<Self> {
        let step = Some(sketch.length() / BEADS).filter(|step| step.is_normal())?;
        let dabs = dabs(&sketch.resampled(step));
        let (centre, spread) = moments(dabs.iter().map(|dab| (dab.at, dab.length)));
        let radius = Some(norm(spread)).filter(|radius| radius.is_normal())?;
        let bead = |dab: &Dab| {
            let is_near = |at: Point| (at - dab.at).hypot2() < (NEAR * radius).powi(2);
            let fills = sketch.fills.iter().filter(|fill| is_near(fill.centre));
            let wedges = sketch.wedges.iter().filter(|wedge| is_near(wedge.p0));
            let stretch = 2.0 * NEAR * radius;
            Bead {
                at: ((dab.at - centre) / radius).to_point(),
                way: dab.step / dab.length,
                swell: (SWELL * fills.map(|fill| fill.area).sum::<f64>() / (stretch * radius))
                    .min(NEAR),
                taper: wedges.map(|wedge| wedge.p1 - wedge.p0).sum::<Vec2>() * (TAPER / stretch),
            }
        };
        Some(Self {
            beads: dabs
                .iter()
                .step_by(dabs.len().div_ceil(MOST_BEADS))
                .map(bead)
                .collect(),
            fill: sketch.fills.iter().map(|fill| fill.area).sum::<f64>() / (radius * radius),
        })
    }
}

/// From 1 for no distance towards 0. It is a half at the distance `half`.
#[inline]
pub fn closeness(squared: f64, half: f64) -> f64 {
    1.0 / (1.0 + (squared / (half * half)).powi(2))
}

/// Each of `own` with its nearest in `other`, and each of `other` with its nearest in `own`. Own beads come first in a pair.
pub fn pairs(own: &[Bead], other: &[Bead]) -> [Vec<Pair>; 2] {
    let columns: [Vec<f32>; 7] =
        std::array::from_fn(|at| other.iter().map(|bead| bead.numbers()[at]).collect());
    let untagged = |least: i32| {
        (
            (least & POSITION) as usize,
            f64::from(f32::from_bits(least as u32)),
        )
    };
    let mut back = vec![i32::MAX; other.len()];
    let nearest = |(from, bead): (usize, &Bead)| {
        let (to, apart) = untagged(nearest(bead.numbers(), from as i32, &columns, &mut back));
        (from, to, apart)
    };
    let forth = own.iter().enumerate().map(nearest).collect();
    let back = back.into_iter().map(untagged).enumerate();
    [
        forth,
        back.map(|(to, (from, apart))| (from, to, apart)).collect(),
    ]
}

/// The least distance from the bead at position `from` to some others, whose own least distances are kept in `back`.
///
/// Most of the time goes here. A distance is kept as its bits, with a position in the last of them,
/// so that finding the nearest is only taking the least integer, and compiles to vector instructions.
#[inline(never)]
fn nearest(
    [x, y, u, v, swell, p, q]: [f32; 7],
    from: i32,
    columns: &[Vec<f32>; 7],
    back: &mut [i32],
) -> i32 {
    let count = back.len();
    let [xs, ys, us, vs, swells, ps, qs] = columns;
    let (xs, ys, us, vs) = (&xs[..count], &ys[..count], &us[..count], &vs[..count]);
    let (swells, ps, qs) = (&swells[..count], &ps[..count], &qs[..count]);
    let mut least = i32::MAX;
    for to in 0..count {
        let (a, b, c) = (x - xs[to], y - ys[to], u * vs[to] - v * us[to]);
        let (d, e, f) = (swell - swells[to], p - ps[to], q - qs[to]);
        let apart =
            (a * a + b * b + c * c + d * d + e * e + f * f).to_bits() as i32 & i32::MAX & !POSITION;
        least = least.min(apart | to as i32);
        back[to] = back[to].min(apart | from);
    }
    least
}
