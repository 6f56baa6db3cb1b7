//! Laying one sketch over another, to see how much of each the other has.

use std::f64::consts::TAU;

use kurbo::{Affine, Point, Vec2};

use super::Sketch;
use super::dabs::{dabs, moments};
use crate::ink::geometry::{Registration, heading, norm};

/// About how many beads a sketch is given, and how many of them a first look uses.
const BEADS: f64 = 200.0;
const GLANCE: usize = 24;
/// A fit uses one bead in this many.
const SKIP: usize = 2;
/// A first look tries this many angles of each hand.
const ANGLES: usize = 36;
/// With a lesser share on the ink, it does not look the other way round.
const HOPELESS: f64 = 0.45;
/// The cells along each side of a [`Field`], which reaches this many radii each way.
const CELLS: usize = 24;
const REACH: f64 = 2.0;
/// Strokes that cross squarely are as unlike as parallel ones this many radii apart.
const CROSSING: f64 = 0.25;
/// The distances, in radii, at which a bead is half matched: at first look, and at each step of a fit.
const ROUGH: f64 = 0.2;
const STEPS: [f64; 4] = [0.25, 0.17, 0.12, 0.1];
const FINE: f64 = 0.08;
/// What a difference of width counts for, against a distance.
const SWELL: f64 = 1.2;
/// And what a difference of taper counts for.
const TAPER: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
struct Bead {
    at: Point,
    way: Vec2,
    /// How much wider than the pen the ink is about here.
    swell: f64,
    /// Which way it narrows, and how fast.
    taper: Vec2,
}

/// Evenly spaced points of a sketch, with its middle at the origin and a radius of gyration of 1.
#[derive(Clone, Debug)]
pub struct Beads {
    beads: Vec<Bead>,
    /// The area of its fills.
    fill: f64,
}

/// The nearest bead to each cell of a grid.
pub struct Field(Vec<Bead>);

impl Bead {
    fn mapped(self, map: Affine) -> Self {
        let at = map * self.at;
        Self {
            at,
            way: heading(at, map * (self.at + self.way)),
            taper: map * (self.at + self.taper) - at,
            ..self
        }
    }

    /// The squared distance, with the difference of direction counted in.
    #[inline]
    fn apart(&self, other: &Self) -> f64 {
        (self.at - other.at).hypot2()
            + (CROSSING * self.way.cross(other.way)).powi(2)
            + (self.swell - other.swell).powi(2)
            + (self.taper - other.taper).hypot2()
    }
}

/// From 1 for no distance towards 0.
fn closeness(squared: f64, half: f64) -> f64 {
    1.0 / (1.0 + (squared / (half * half)).powi(2))
}

/// For each bead of either list, the position of its nearest in the other, and the squared distance.
fn pairs(own: &[Bead], other: &[Bead]) -> [Vec<(usize, f64)>; 2] {
    let [mut forth, mut back] =
        [own.len(), other.len()].map(|count| vec![(0, f64::INFINITY); count]);
    for (at, (bead, nearest)) in own.iter().zip(&mut forth).enumerate() {
        for (to, (mate, mates)) in other.iter().zip(&mut back).enumerate() {
            let apart = bead.apart(mate);
            if apart < nearest.1 {
                *nearest = (to, apart);
            }
            if apart < mates.1 {
                *mates = (at, apart);
            }
        }
    }
    [forth, back]
}

impl Beads {
    /// None if the sketch has no extent.
    pub fn of(sketch: &Sketch) -> Option<Self> {
        let step = Some(sketch.length() / BEADS).filter(|step| step.is_normal())?;
        let dabs = dabs(&sketch.resampled(step));
        let (centre, spread) = moments(dabs.iter().map(|dab| (dab.at, dab.length)));
        let radius = Some(norm(spread)).filter(|radius| radius.is_normal())?;
        let swell = |at: Point| {
            let near = sketch
                .fills
                .iter()
                .filter(|fill| (fill.centre - at).hypot2() < (FINE * radius).powi(2));
            (SWELL * near.map(|fill| fill.area).sum::<f64>() / (2.0 * FINE * radius * radius))
                .min(FINE)
        };
        let taper = |at: Point| {
            let near = sketch
                .wedges
                .iter()
                .filter(|wedge| (wedge.p0 - at).hypot2() < (FINE * radius).powi(2));
            near.map(|wedge| wedge.p1 - wedge.p0).sum::<Vec2>() * (TAPER / (2.0 * FINE * radius))
        };
        let beads = dabs.iter().map(|dab| Bead {
            at: ((dab.at - centre) / radius).to_point(),
            way: dab.step / dab.length,
            swell: swell(dab.at),
            taper: taper(dab.at),
        });
        Some(Self {
            beads: beads.collect(),
            fill: sketch.fills.iter().map(|fill| fill.area).sum::<f64>() / (radius * radius),
        })
    }

    pub fn field(&self) -> Field {
        let nearest = |cell: usize| {
            let [x, y] = [cell % CELLS, cell / CELLS]
                .map(|at| REACH * ((2 * at + 1) as f64 / CELLS as f64 - 1.0));
            let apart = |bead: &Bead| ((bead.at - Point::new(x, y)).hypot2(), *bead);
            let nearest = self
                .beads
                .iter()
                .step_by(SKIP)
                .map(apart)
                .reduce(|best, next| if next.0 < best.0 { next } else { best });
            nearest.map(|(_, bead)| bead)
        };
        Field((0..CELLS * CELLS).filter_map(nearest).collect())
    }

    /// Roughly what share of these beads lies on the ink of `field`, once `map` turns or flips them.
    fn glance(&self, map: Affine, field: &Field) -> f64 {
        let beads = self.beads.iter().step_by(self.beads.len().div_ceil(GLANCE));
        let [a, b, c, d, ..] = map.as_coeffs();
        let turned = |by: Vec2| Vec2::new(a * by.x + c * by.y, b * by.x + d * by.y);
        let (mut sum, mut count) = (0.0, 0.0);
        for bead in beads {
            let at = turned(bead.at.to_vec2());
            let cell = |at: f64| {
                (((at / REACH + 1.0) * (CELLS / 2) as f64) as u32 as usize).min(CELLS - 1)
            };
            let mate = &field.0[cell(at.y) * CELLS + cell(at.x)];
            let apart = (at - mate.at.to_vec2()).hypot2()
                + (CROSSING * turned(bead.way).cross(mate.way)).powi(2);
            (sum, count) = (sum + closeness(apart, ROUGH), count + 1.0);
        }
        sum / count
    }

    /// The turns and flips at which these beads seem to lie on `other`, each with how well. The fields are of the two.
    pub fn placings(&self, other: &Self, [own, theirs]: [&Field; 2]) -> Vec<(Affine, f64)> {
        let mut placings = Vec::new();
        for flip in [Affine::IDENTITY, Affine::FLIP_X] {
            let look = |step: usize| {
                let map = flip.then_rotate(TAU * step as f64 / ANGLES as f64);
                let present = self.glance(map, theirs);
                let explained = if present < HOPELESS {
                    present / 2.0
                } else {
                    other.glance(map.inverse(), own)
                };
                (map, present * explained)
            };
            let looks: [(Affine, f64); ANGLES] = std::array::from_fn(look);
            let is_peak = |&at: &usize| {
                [1, ANGLES - 1]
                    .iter()
                    .all(|step| looks[at].1 >= looks[(at + step) % ANGLES].1)
            };
            placings.extend((0..ANGLES).filter(is_peak).map(|at| looks[at]));
        }
        placings
    }

    /// Fits these beads to `other`, starting from `map`. Gives the share of either that the other has, multiplied.
    pub fn likeness(&self, other: &Self, mut map: Affine) -> f64 {
        let every = |beads: &[Bead], step, map| -> Vec<Bead> {
            beads
                .iter()
                .step_by(step)
                .map(|bead| bead.mapped(map))
                .collect()
        };
        let theirs = every(&other.beads, SKIP, Affine::IDENTITY);
        for half in STEPS {
            let (own, mut fit) = (
                every(&self.beads, SKIP, map),
                Registration::new(Point::ZERO, 1.0),
            );
            let [forth, back] = pairs(&own, &theirs);
            let forth = forth
                .into_iter()
                .enumerate()
                .map(|(from, (to, apart))| (from, to, apart));
            for (from, to, apart) in forth.chain(
                back.into_iter()
                    .enumerate()
                    .map(|(to, (from, apart))| (from, to, apart)),
            ) {
                let (shift, way) = (theirs[to].at - own[from].at, own[from].way);
                fit.pull(
                    own[from].at,
                    way.turn_90(),
                    shift.dot(way.turn_90()),
                    closeness(apart, half),
                );
                fit.pull(
                    own[from].at,
                    way,
                    shift.dot(way),
                    0.2 * closeness(apart, half),
                );
            }
            map = fit.solve(0.1) * map;
        }
        let [present, explained] = pairs(&every(&self.beads, 1, map), &other.beads).map(|pairs| {
            pairs
                .iter()
                .map(|&(_, apart)| closeness(apart, FINE))
                .sum::<f64>()
                / pairs.len() as f64
        });
        // Of two classes that differ only by a fill or by their proportions, the nearer must win.
        let [a, b, c, d, ..] = map.as_coeffs();
        let stretch = (a * a + b * b + c * c + d * d) / (2.0 * map.determinant().abs()) - 1.0;
        present * explained * (1.0 - 0.2 * (self.fill - other.fill).abs().min(1.0))
            / (1.0 + 2.0 * stretch)
    }
}
