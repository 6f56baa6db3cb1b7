//! Least-squares fits: a line or a circle to points, and a placement to offsets.

use kurbo::{Affine, Point, Vec2};

use super::{Arc, Curve, norm};

/// Points whose covariances have a smaller determinant than this are in line.
const LEAST_SPREAD: f64 = 1e-6;

/// Running sums of points, from which the best line and the best circle follow at any time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    /// The first point. Sums are taken about it to keep their precision.
    origin: Point,
    count: f64,
    sum: Vec2,
    xx: f64,
    xy: f64,
    yy: f64,
    /// Each offset times its squared length.
    cubic: Vec2,
}

impl Moments {
    #[inline]
    pub fn add(&mut self, point: Point) {
        if self.count == 0.0 {
            self.origin = point;
        }
        let offset = point - self.origin;
        self.count += 1.0;
        self.sum += offset;
        self.xx += offset.x * offset.x;
        self.xy += offset.x * offset.y;
        self.yy += offset.y * offset.y;
        self.cubic += offset * offset.hypot2();
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// The mean offset and the covariances xx, xy and yy.
    fn spread(&self) -> (Vec2, [f64; 3]) {
        let mean = self.sum / self.count;
        let xx = self.xx / self.count - mean.x * mean.x;
        let xy = self.xy / self.count - mean.x * mean.y;
        (mean, [xx, xy, self.yy / self.count - mean.y * mean.y])
    }

    /// The best line, between the feet of `from` and `to`.
    pub fn line(&self, from: Point, to: Point) -> Option<Curve> {
        let (mean, [xx, xy, yy]) = self.spread();
        let root = norm(Vec2::new(xx - yy, 2.0 * xy));
        let axis = if xx > yy {
            Vec2::new(xx - yy + root, 2.0 * xy)
        } else {
            Vec2::new(2.0 * xy, yy - xx + root)
        };
        let (centre, way) = (self.origin + mean, axis / norm(axis));
        let foot = |point: Point| centre + way * (point - centre).dot(way);
        way.is_finite().then(|| Curve::line(foot(from), foot(to)))
    }

    /// The best circle by Kåsa's method, or `None` for points in a line.
    pub fn circle(&self) -> Option<Arc> {
        let (mean, [xx, xy, yy]) = self.spread();
        let squared = (self.xx + self.yy) / self.count;
        let pull = (self.cubic / self.count - mean * squared) / 2.0;
        let determinant = xx * yy - xy * xy;
        let centre = Vec2::new(pull.x * yy - pull.y * xy, pull.y * xx - pull.x * xy) / determinant;
        let radius = (squared - 2.0 * mean.dot(centre) + centre.hypot2()).sqrt();
        (determinant > LEAST_SPREAD && radius > 0.0)
            .then(|| Arc::circle(self.origin + centre, radius))
    }

    /// The best curve of the same kind as `old`, with its ends abreast of those of `old`.
    pub fn refit(&self, old: &Curve) -> Option<Curve> {
        let [from, to] = old.ends();
        match old {
            Curve::Line(_) => self.line(from, to),
            Curve::Arc(arc) if arc.is_circle() => self.circle().map(Curve::Arc),
            Curve::Arc(_) => Some(Curve::Arc(self.circle()?.between(from, old.middle(), to))),
        }
    }
}

impl FromIterator<Point> for Moments {
    fn from_iter<T: IntoIterator<Item = Point>>(points: T) -> Self {
        let mut moments = Self::default();
        points.into_iter().for_each(|point| moments.add(point));
        moments
    }
}

/// Shift (2), scale, turn and stretch (2).
const FREEDOMS: usize = 6;
/// This share of the pulls keeps still whatever they leave open, such as sliding along parallel lines.
const DAMPING: f64 = 0.002;
/// With no pulls at all, this keeps the equations solvable.
const LEAST_DAMPING: f64 = 1e-6;

/// Finds the small affine map that best moves points by wanted amounts along given directions.
#[derive(Clone, Debug)]
pub struct Registration {
    centre: Point,
    radius: f64,
    /// The normal equations, with their right-hand side as the last column.
    equations: [[f64; FREEDOMS + 1]; FREEDOMS],
    weight: f64,
}

impl Registration {
    /// For points within about `radius` of `centre`.
    pub fn new(centre: Point, radius: f64) -> Self {
        Self {
            centre,
            radius: radius.max(1.0),
            equations: Default::default(),
            weight: 0.0,
        }
    }

    /// Asks that `point` move by `amount` along the unit vector `way`.
    #[inline]
    pub fn pull(&mut self, point: Point, way: Vec2, amount: f64, weight: f64) {
        let at = (point - self.centre) / self.radius;
        let stretches = [at.x * way.x - at.y * way.y, at.y * way.x + at.x * way.y];
        let row = [
            way.x,
            way.y,
            at.dot(way),
            at.cross(way),
            stretches[0],
            stretches[1],
            amount,
        ];
        for (equation, factor) in self.equations.iter_mut().zip(row) {
            for (cell, term) in equation.iter_mut().zip(row) {
                *cell += weight * factor * term;
            }
        }
        self.weight += weight;
    }

    /// The best map. `stiffness` resists stretching: 0 not at all, 1 about as much as the pulls.
    pub fn solve(mut self, stiffness: f64) -> Affine {
        let damping = DAMPING * self.weight + LEAST_DAMPING;
        for pivot in 0..FREEDOMS {
            let resistance = if pivot >= 4 {
                stiffness * self.weight
            } else {
                0.0
            };
            self.equations[pivot][pivot] += damping + resistance;
        }
        let [x, y, rest @ ..] = solve(&mut self.equations);
        let [scale, turn, stretch, shear] = rest.map(|amount| amount / self.radius);
        let linear = [
            1.0 + scale + stretch,
            turn + shear,
            shear - turn,
            1.0 + scale - stretch,
        ];
        let about_origin = Affine::new([linear[0], linear[1], linear[2], linear[3], x, y]);
        let centre = self.centre.to_vec2();
        Affine::translate(centre) * about_origin * Affine::translate(-centre)
    }
}

/// Solves normal equations whose right-hand side is their last column, and spoils them.
pub fn solve<const N: usize, const COLUMNS: usize>(
    equations: &mut [[f64; COLUMNS]; N],
) -> [f64; N] {
    for pivot in 0..N {
        let (row, inverse) = (equations[pivot], 1.0 / equations[pivot][pivot]);
        for equation in &mut equations[pivot + 1..] {
            let factor = equation[pivot] * inverse;
            if factor != 0.0 {
                for (cell, term) in equation.iter_mut().zip(&row) {
                    *cell -= factor * term;
                }
            }
        }
    }
    let mut unknowns = [0.0; N];
    for (at, equation) in equations.iter().enumerate().rev() {
        let mut rest = equation[N];
        for later in at + 1..N {
            rest -= equation[later] * unknowns[later];
        }
        unknowns[at] = rest / equation[at];
    }
    unknowns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quarter_of_a_circle_gives_the_whole_circle() {
        let arc = Arc {
            centre: Point::new(900.0, 40.0),
            radius: 12.0,
            start: 1.0,
            sweep: 1.6,
        };
        let moments: Moments = Curve::Arc(arc)
            .samples(20)
            .map(|(point, _)| point)
            .collect();
        let circle = moments.circle().unwrap();
        assert!(circle.centre.distance(arc.centre) < 1e-6 && (circle.radius - 12.0).abs() < 1e-6);
    }

    #[test]
    fn pulls_on_the_corners_of_a_square_recover_a_small_turn_and_shift() {
        let wanted = Affine::rotate(0.05)
            .then_scale(1.03)
            .then_translate(Vec2::new(1.0, -2.0));
        let corners = [(0.0, 0.0), (20.0, 0.0), (20.0, 20.0), (0.0, 20.0)].map(Point::from);
        let mut registration = Registration::new(Point::new(10.0, 10.0), 14.0);
        for corner in corners {
            for way in [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)] {
                registration.pull(corner, way, (wanted * corner - corner).dot(way), 1.0);
            }
        }
        let map = registration.solve(1.0);
        assert!(
            corners
                .iter()
                .all(|&corner| (map * corner).distance(wanted * corner) < 0.02)
        );
    }
}
