//! The rows and columns of a symbol, and the equations that move them.

use kurbo::{Affine, Point, Vec2};
use smallvec::SmallVec;

use crate::geometry::{TINY, solve};

/// More rows or columns than this would let a symbol bend to any ink.
const MOST_KNOTS: usize = 10;
/// The turn, and the stretch along each axis, come before the knots among the unknowns.
const FIRST_KNOT: usize = 3;
const UNKNOWNS: usize = FIRST_KNOT + 2 * MOST_KNOTS;

/// The stiffness between neighbouring rows or columns, against the pull of ink.
const ROW_SPRING: f64 = 0.01;
/// Stretching the whole symbol is cheaper.
const STRETCH_SPRING: f64 = 0.002;
/// Short springs are stiffer, but none more so than one of this share of the symbol's size.
const SHORTEST_SPRING: f64 = 0.1;
/// This keeps still the unknowns that nothing pulls.
const DAMPING: f64 = 5e-4;
/// No row or column may close up or open out by more than this factor,
const MOST_SQUEEZE: f64 = 3.2;
/// nor may the whole shrink to this share.
const SMALLEST: f64 = 0.5;

/// Each axis is cut at knots. A point moves with the two knots on either side of it.
pub struct Warp {
    /// From the symbol, centred and one unit across, to the page.
    map: Affine,
    knots: [Vec<f64>; 2],
    unknowns: [f64; UNKNOWNS],
}

pub type Row = SmallVec<[(usize, f64); 16]>;

impl Warp {
    pub fn new(map: Affine, points: &[Point], grain: f64) -> Self {
        let knots = |of: fn(&Point) -> f64| {
            let mut values: Vec<f64> = points.iter().map(of).collect();
            values.sort_by(f64::total_cmp);
            values.dedup_by(|next, kept| *next - *kept < grain);
            while values.len() > MOST_KNOTS {
                let room = |at: &usize| values[at + 1] - values[at - 1];
                let tightest =
                    (1..values.len() - 1).min_by(|one, other| room(one).total_cmp(&room(other)));
                values.remove(tightest.unwrap_or(1));
            }
            values
        };
        Self {
            map,
            knots: [knots(|point| point.x), knots(|point| point.y)],
            unknowns: [0.0; UNKNOWNS],
        }
    }

    /// The unknowns that move a coordinate along `axis`, each with its weight.
    fn levers(&self, axis: usize, value: f64) -> [(usize, f64); 3] {
        let (knots, first) = (&self.knots[axis], FIRST_KNOT + axis * MOST_KNOTS);
        let high = knots
            .partition_point(|&knot| knot < value)
            .min(knots.len() - 1);
        let low = high.saturating_sub(1);
        let share = ((value - knots[low]) / (knots[high] - knots[low]).max(TINY)).clamp(0.0, 1.0);
        [
            (1 + axis, value),
            (first + low, 1.0 - share),
            (first + high, share),
        ]
    }

    pub fn turned(&self) -> Affine {
        self.map
            .then_rotate_about(self.unknowns[0], self.map * Point::ZERO)
    }

    pub fn moved(&self, own: Point) -> Point {
        let shift = |axis, value| {
            self.levers(axis, value)
                .iter()
                .map(|&(unknown, weight)| self.unknowns[unknown] * weight)
                .sum::<f64>()
        };
        own + Vec2::new(shift(0, own.x), shift(1, own.y))
    }

    /// How each unknown moves the symbol's point `own` along the page's `way`, times `share`.
    pub fn add_levers(&self, row: &mut Row, turned: Affine, own: Point, way: Vec2, share: f64) {
        let [a, b, c, d, ..] = turned.as_coeffs();
        row.push((0, share * (turned * own - turned * Point::ZERO).cross(way)));
        for (axis, value, rate) in [
            (0, own.x, way.dot(Vec2::new(a, b))),
            (1, own.y, way.dot(Vec2::new(c, d))),
        ] {
            row.extend(
                self.levers(axis, value)
                    .map(|(unknown, weight)| (unknown, share * weight * rate)),
            );
        }
    }

    /// Each pair of neighbouring knots: the first's unknown, and how far apart they are.
    fn intervals(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        (0..2).flat_map(move |axis| {
            let pairs = self.knots[axis].windows(2).enumerate();
            pairs.map(move |(at, pair)| (FIRST_KNOT + axis * MOST_KNOTS + at, pair[1] - pair[0]))
        })
    }

    /// How much an interval has opened, besides the stretch of its axis.
    fn opening(&self, unknown: usize) -> f64 {
        self.unknowns[unknown + 1] - self.unknowns[unknown]
    }

    /// Moves as far as the ink's `equations` ask, against springs of this `stiffness`.
    pub fn settle(&mut self, mut equations: Equations, stiffness: f64) {
        let mut spring = |row: &[(usize, f64)], weight: f64| {
            let terms = (row.iter()).map(|&(unknown, factor)| self.unknowns[unknown] * factor);
            equations.ask(row, -terms.sum::<f64>(), weight);
        };
        for (unknown, length) in self.intervals() {
            let weight = ROW_SPRING * stiffness / length.max(SHORTEST_SPRING);
            spring(&[(unknown, -1.0), (unknown + 1, 1.0)], weight);
        }
        spring(&[(1, 1.0), (2, -1.0)], STRETCH_SPRING * stiffness);
        (0..UNKNOWNS).for_each(|unknown| equations.0[unknown][unknown] += DAMPING);
        for (unknown, step) in self.unknowns.iter_mut().zip(solve(&mut equations.0)) {
            *unknown += step;
        }
    }

    /// Whether it is still the same symbol.
    pub fn is_sound(&self) -> bool {
        let all = 1.0 + (self.unknowns[1] + self.unknowns[2]) / 2.0;
        self.intervals().all(|(unknown, length)| {
            let axis = (unknown - FIRST_KNOT) / MOST_KNOTS;
            let own = 1.0 + self.unknowns[1 + axis] + self.opening(unknown) / length;
            (1.0 / MOST_SQUEEZE..MOST_SQUEEZE).contains(&(own / all)) && all > SMALLEST
        })
    }

    /// The stretch that all rows and all columns share.
    pub fn stretch(&self) -> Affine {
        Affine::scale_non_uniform(1.0 + self.unknowns[1], 1.0 + self.unknowns[2])
    }

    /// How far the rows and columns moved besides, as a share of the size.
    pub fn strain(&self) -> f64 {
        let energy = |(unknown, length): (usize, f64)| {
            let opened = self.opening(unknown);
            opened.powi(2) / (length + opened / 2.0).max(SHORTEST_SPRING)
        };
        self.intervals().map(energy).sum::<f64>().sqrt()
    }
}

/// Normal equations, with their right-hand side as the last column.
pub struct Equations([[f64; UNKNOWNS + 1]; UNKNOWNS]);

impl Equations {
    pub fn new() -> Self {
        Self([[0.0; UNKNOWNS + 1]; UNKNOWNS])
    }

    pub fn ask(&mut self, row: &[(usize, f64)], amount: f64, weight: f64) {
        for &(one, factor) in row {
            let equation = &mut self.0[one];
            row.iter()
                .for_each(|&(other, term)| equation[other] += weight * factor * term);
            equation[UNKNOWNS] += weight * factor * amount;
        }
    }
}
