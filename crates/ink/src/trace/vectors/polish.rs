//! Fits a vector to a fraction of a pixel, on the ink that no other vector touches.

use kurbo::{Point, Vec2};

use super::survey::{Cut, Paper, Station};
use crate::geometry::{Arc, Curve, Moments, Vector, distance, heading};

/// Neighbours are looked up once for this many stations.
const STRETCH: usize = 16;

/// With fewer cuts than this, a fit is left as it is.
const FEWEST_CUTS: usize = 5;
/// So is one with less than a cut in this many pixels, which may all lie at one end.
const PIXELS_A_CUT: usize = 8;
/// A fit that would move a vector by this many pixels has gone wrong, since the vector lay on its ink before.
const FARTHEST_MOVE: f64 = 2.0;

/// A tangent neighbour holds an arc as firmly as this share of its own length in cuts would.
const TANGENT_WEIGHT: f64 = 0.25;

/// Pixels of paper between two strokes, without which their sections run together.
const CLEARANCE: f64 = 1.2;
/// Cuts within so many stations of a gap are left out, since a dash narrows towards its tips.
const TIP: usize = 2;

/// The cuts across `vector` that show it alone and at its full width.
pub fn own_cuts(paper: Paper, vector: &Vector, neighbours: &[&Vector]) -> Vec<Cut> {
    let stations = paper.survey(&vector.curve, vector.width);
    let samples: Vec<_> = vector.curve.samples(stations.len()).collect();
    let clearance = |other: &Vector| f64::midpoint(vector.width, other.width) + CLEARANCE;
    let mut cuts = Vec::new();
    for (number, stretch) in samples.chunks(STRETCH).enumerate() {
        let middle = stretch[stretch.len() / 2].0;
        let is_near = |other: &&&Vector| {
            let reach = clearance(other) + STRETCH as f64 / 2.0 + 1.0;
            other.curve.aside(middle) < reach && other.curve.distance(middle) < reach
        };
        let near: Vec<_> = neighbours.iter().filter(is_near).collect();
        for (index, &(point, tangent)) in (number * STRETCH..).zip(stretch) {
            let around = &stations[index.saturating_sub(TIP)..stations.len().min(index + TIP + 1)];
            if !around.contains(&Station::Gap)
                && !near
                    .iter()
                    .any(|other| crowds(other, point, tangent, clearance(other)))
            {
                cuts.extend(stations[index].plausible());
            }
        }
    }
    cuts
}

/// The sine of the widest angle at which one stroke carries another on.
const CARRIES_ON: f64 = 0.5;

/// Whether `other` adds ink at a point. One that only carries on from there does not.
fn crowds(other: &Vector, point: Point, tangent: Vec2, clearance: f64) -> bool {
    let along = other.curve.along(point);
    let within = along.clamp(0.0, other.curve.length());
    let (nearest, way) = other.curve.at(within);
    distance(point, nearest) < clearance
        && (along == within || way.cross(tangent).abs() > CARRIES_ON)
}

pub fn polished(vector: &Vector, cuts: &[Cut], tangents: &[&Vector]) -> Vector {
    if cuts.len() < FEWEST_CUTS.max(vector.curve.length() as usize / PIXELS_A_CUT) {
        return *vector;
    }
    let curve = match vector.curve {
        Curve::Line(_) => cuts
            .iter()
            .map(|cut| cut.middle)
            .collect::<Moments>()
            .refit(&vector.curve),
        Curve::Arc(arc) => fitted_arc(arc, cuts, tangents).map(Curve::Arc),
    };
    let stays_close = |curve: &Curve| {
        vector
            .curve
            .outline()
            .all(|point| curve.aside(point) < FARTHEST_MOVE)
    };
    Vector {
        curve: curve.filter(stays_close).unwrap_or(vector.curve),
        width: cuts.iter().map(|cut| cut.width).sum::<f64>() / cuts.len() as f64,
        ..*vector
    }
}

/// One Gauss-Newton step on the centre and radius, by true distances and not Kåsa's squares.
fn fitted_arc(arc: Arc, cuts: &[Cut], tangents: &[&Vector]) -> Option<Arc> {
    let mut equations = Equations::default();
    let mut pull = |point: Point, weight: f64| {
        let outward = heading(arc.centre, point);
        equations.add(
            [outward.x, outward.y, 1.0],
            distance(arc.centre, point) - arc.radius,
            weight,
        );
    };
    cuts.iter().for_each(|cut| pull(cut.middle, 1.0));
    for other in tangents {
        let touch = super::ends::Touch::of(&Curve::Arc(arc), &other.curve)?;
        pull(
            other.curve.at(other.curve.along(touch.at)).0,
            TANGENT_WEIGHT * other.curve.length(),
        );
    }
    let [x, y, growth] = equations.solve()?;
    let circle = Arc::circle(arc.centre + Vec2::new(x, y), arc.radius + growth);
    let ([from, to], via) = (Curve::Arc(arc).ends(), Curve::Arc(arc).middle());
    (circle.radius > 0.0).then(|| {
        if arc.is_circle() {
            circle
        } else {
            circle.between(from, via, to)
        }
    })
}

/// The normal equations of a least-squares problem in three unknowns.
#[derive(Default)]
struct Equations {
    columns: [[f64; 3]; 3],
    wanted: [f64; 3],
}

impl Equations {
    fn add(&mut self, row: [f64; 3], value: f64, weight: f64) {
        for (index, factor) in row.into_iter().enumerate() {
            self.wanted[index] += weight * factor * value;
            for (sum, other) in self.columns[index].iter_mut().zip(row) {
                *sum += weight * factor * other;
            }
        }
    }

    /// By Cramer's rule.
    fn solve(&self) -> Option<[f64; 3]> {
        let determinant = |[a, b, c]: [[f64; 3]; 3]| {
            a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0])
                + a[2] * (b[0] * c[1] - b[1] * c[0])
        };
        let whole = determinant(self.columns);
        // Cuts that lie in a line settle nothing.
        (whole > 1e-9).then(|| {
            [0, 1, 2].map(|index| {
                let mut columns = self.columns;
                columns[index] = self.wanted;
                determinant(columns) / whole
            })
        })
    }
}
