//! A first look at the angles at which one sketch may lie on another.

use std::f64::consts::TAU;

use kurbo::{Affine, Point, Vec2};

use super::beads::{Beads, CROSSING, closeness};

/// It uses this many beads, at this many angles of each hand.
const GLANCE: usize = 24;
const ANGLES: usize = 36;
/// With a lesser share on the ink, it does not look the other way round.
const HOPELESS: f64 = 0.45;
/// The cells along each side of a [`Field`], which reaches this many radii each way, and the most beads that it holds.
const CELLS: usize = 24;
const REACH: f64 = 2.0;
const FIELD_BEADS: usize = 100;
/// The distance, in radii, at which a bead is half matched.
const ROUGH: f64 = 0.2;

/// The place and direction of the nearest bead to each cell of a grid, and of a few beads for a glance.
pub struct Field {
    nearest: Vec<(Point, Vec2)>,
    few: Vec<(Point, Vec2)>,
}

impl Field {
    pub fn of(Beads { beads, .. }: &Beads) -> Self {
        let some = |count: usize| -> Vec<_> {
            let spaced = beads.iter().step_by((beads.len() / count).max(1));
            spaced.map(|bead| (bead.at, bead.way)).collect()
        };
        let beads = some(FIELD_BEADS);
        let nearest = |cell: usize| {
            let [x, y] = [cell % CELLS, cell / CELLS]
                .map(|at| REACH * ((2 * at + 1) as f64 / CELLS as f64 - 1.0));
            // Numbers that are not negative are in the order of their bits.
            beads
                .iter()
                .min_by_key(|(at, _)| (*at - Point::new(x, y)).hypot2().to_bits())
                .copied()
        };
        Self {
            nearest: (0..CELLS * CELLS).filter_map(nearest).collect(),
            few: some(GLANCE),
        }
    }

    /// Roughly what share of these beads lies on the ink of `other`, once `map` turns or flips them.
    fn glance(&self, map: Affine, other: &Self) -> f64 {
        let [a, b, c, d, ..] = map.as_coeffs();
        let turned = |by: Vec2| Vec2::new(a * by.x + c * by.y, b * by.x + d * by.y);
        let cell =
            |at: f64| (((at / REACH + 1.0) * (CELLS / 2) as f64) as u32 as usize).min(CELLS - 1);
        let share = |&(at, way): &(Point, Vec2)| {
            let at = turned(at.to_vec2()).to_point();
            let (mate, its_way) = other.nearest[cell(at.y) * CELLS + cell(at.x)];
            closeness(
                (at - mate).hypot2() + (CROSSING * turned(way).cross(its_way)).powi(2),
                ROUGH,
            )
        };
        self.few.iter().map(share).sum::<f64>() / self.few.len() as f64
    }

    /// The turns and flips at which this sketch seems to lie on `other`, each with how well.
    pub fn placings(&self, other: &Self) -> Vec<(Affine, f64)> {
        let mut placings = Vec::new();
        for flip in [Affine::IDENTITY, Affine::FLIP_X] {
            let look = |step: usize| {
                let map = flip.then_rotate(TAU * step as f64 / ANGLES as f64);
                let present = self.glance(map, other);
                let explained = if present < HOPELESS {
                    present / 2.0
                } else {
                    other.glance(map.inverse(), self)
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
}
