//! A sketch as evenly spaced points that each know their direction, and pairing those of two sketches.

use kurbo::{Affine, Point, Vec2};

use super::Sketch;
use super::dabs::{Dab, dabs, moments};
use crate::ink::geometry::{heading, norm};

/// About how many beads a sketch is given. One of many short strokes gets more, but never so many that
/// a bead's position does not fit in the last bits of a distance.
const BEADS: f64 = 200.0;
const MOST_BEADS: usize = 512;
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
pub fn closeness(squared: f64, half: f64) -> f64 {
    1.0 / (1.0 + (squared / (half * half)).powi(2))
}

/// Each of `own` with its nearest in `other`, and each of `other` with its nearest in `own`. Own beads come first in a pair.
///
/// Most of a loose reading's time goes here. A distance carries a position in its last bits, so that finding the
/// nearest is only taking the least, and compiles to vector instructions.
pub fn pairs(own: &[Bead], other: &[Bead]) -> [Vec<Pair>; 2] {
    const LANES: usize = 8;
    const MASK: u32 = MOST_BEADS as u32 - 1;
    // The floor keeps the sum clear of subnormal numbers, which are slow.
    let tagged =
        |apart: f32, at: usize| f32::from_bits((apart + 1e-9).to_bits() & !MASK | at as u32);
    let untagged = |least: f32| ((least.to_bits() & MASK) as usize, f64::from(least));
    let lesser = |one: f32, other: f32| if one < other { one } else { other };
    let block = |beads: &[Bead]| -> [[f32; LANES]; 7] {
        let numbers: [_; LANES] =
            std::array::from_fn(|lane| beads.get(lane).map_or([1e6; 7], Bead::numbers));
        std::array::from_fn(|at| numbers.map(|bead| bead[at]))
    };
    let blocks: Vec<_> = other.chunks(LANES).map(block).collect();
    let mut back = vec![[f32::MAX; LANES]; blocks.len()];
    let mut forth = Vec::with_capacity(own.len());
    for (from, bead) in own.iter().enumerate() {
        let ([x, y, u, v, swell, p, q], mut least) = (bead.numbers(), [f32::MAX; LANES]);
        for (number, ([xs, ys, us, vs, swells, ps, qs], back)) in
            blocks.iter().zip(&mut back).enumerate()
        {
            for lane in 0..LANES {
                let parts = [
                    x - xs[lane],
                    y - ys[lane],
                    u * vs[lane] - v * us[lane],
                    swell - swells[lane],
                    p - ps[lane],
                    q - qs[lane],
                ];
                let [a, b, c, d, e, f] = parts;
                let apart = a * a + b * b + c * c + d * d + e * e + f * f;
                least[lane] = lesser(least[lane], tagged(apart, number * LANES + lane));
                back[lane] = lesser(back[lane], tagged(apart, from));
            }
        }
        let (to, apart) = untagged(least.into_iter().fold(f32::MAX, lesser));
        forth.push((from, to, apart));
    }
    let back = back.as_flattened()[..other.len()]
        .iter()
        .map(|&least| untagged(least));
    [
        forth,
        back.enumerate()
            .map(|(to, (from, apart))| (from, to, apart))
            .collect(),
    ]
}
