//! The rows and columns of a symbol, and the equations that move them.

use kurbo::{Affine, Point, Vec2};
use smallvec::SmallVec;

const MOST_KNOTS: usize = 10;
/// The turn, and the stretch along each axis, come before the knots among the unknowns.
const FIRST_KNOT: usize = 3;
pub const UNKNOWNS: usize = FIRST_KNOT + 2 * MOST_KNOTS;

/// Each axis is cut at knots. A point moves with the two knots on either side of it.
pub struct Warp {
    /// From the symbol, centred and one unit across, to the page.
    map: Affine,
    knots: [Vec<f64>; 2],
    pub unknowns: [f64; UNKNOWNS],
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
        let share = ((value - knots[low]) / (knots[high] - knots[low]).max(1e-9)).clamp(0.0, 1.0);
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
    pub fn intervals(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        (0..2).flat_map(move |axis| {
            let pairs = self.knots[axis].windows(2).enumerate();
            pairs.map(move |(at, pair)| (FIRST_KNOT + axis * MOST_KNOTS + at, pair[1] - pair[0]))
        })
    }

    /// How many times longer an interval has become, and how many times longer the whole symbol.
    pub fn growth(&self, (unknown, length): (usize, f64)) -> (f64, f64) {
        let axis = (unknown - FIRST_KNOT) / MOST_KNOTS;
        let own = (self.unknowns[unknown + 1] - self.unknowns[unknown]) / length;
        (
            1.0 + self.unknowns[1 + axis] + own,
            1.0 + (self.unknowns[1] + self.unknowns[2]) / 2.0,
        )
    }
}

/// Normal equations, with their right-hand side as the last column.
pub struct Equations(pub [[f64; UNKNOWNS + 1]; UNKNOWNS]);

impl Equations {
    pub fn ask(&mut self, row: &[(usize, f64)], amount: f64, weight: f64) {
        for &(one, factor) in row {
            let equation = &mut self.0[one];
            row.iter()
                .for_each(|&(other, term)| equation[other] += weight * factor * term);
            equation[UNKNOWNS] += weight * factor * amount;
        }
    }
}
