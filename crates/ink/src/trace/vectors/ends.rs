//! Moves each end to where its stroke truly stops: a tangent point, a junction, or its own tip.

use kurbo::Point;

use super::follow::closed;
use super::survey::{Paper, Station};
use crate::geometry::{Curve, Vector, distance, heading};

/// Curves that pass within this many pixels of touching are tangent.
const TANGENT_TOLERANCE: f64 = 1.3;
/// Circles whose centres are no more pixels apart run together all the way round, and touch at no one point.
const CONCENTRIC: f64 = 3.0 * TANGENT_TOLERANCE;

/// The sine of the flattest angle at which a crossing marks a point.
const FLATTEST: f64 = 0.2;

/// A stroke that runs smoothly into another is in the same pen, so it has at least this share of its width.
const LIKE_WIDTH: f64 = 0.7;
/// Ink is taken for a stroke's own tip for at most this many widths past its end.
const LONGEST_TIP: f64 = 2.0;
/// A poor scan eats so much of a stroke's end.
const POOR_SLACK_IN_PENS: f64 = 1.5;

/// Where two curves touch.
#[derive(Clone, Copy)]
pub struct Touch {
    pub at: Point,
    /// The radius of a circle that would leave a line as fast as these two part.
    radius: f64,
}

impl Touch {
    pub fn of(one: &Curve, other: &Curve) -> Option<Self> {
        let (miss, touch) = match (one, other) {
            (Curve::Line(_), Curve::Line(_)) => return None,
            (line @ Curve::Line(_), Curve::Arc(arc)) | (Curve::Arc(arc), line @ Curve::Line(_)) => {
                let (at, _) = line.at(line.along(arc.centre));
                (
                    line.aside(arc.centre) - arc.radius,
                    Self {
                        at,
                        radius: arc.radius,
                    },
                )
            }
            (Curve::Arc(one), Curve::Arc(other)) => {
                let (small, large) = if one.radius < other.radius {
                    (one, other)
                } else {
                    (other, one)
                };
                let apart = distance(small.centre, large.centre);
                let signed = if apart > large.radius {
                    small.radius
                } else {
                    -small.radius
                };
                let at = large.centre + heading(large.centre, small.centre) * large.radius;
                let radius = small.radius * large.radius / (large.radius + signed);
                (
                    apart - large.radius - signed,
                    Self {
                        at,
                        radius: Some(radius).filter(|_| apart > CONCENTRIC)?,
                    },
                )
            }
        };
        (miss.abs() <= TANGENT_TOLERANCE).then_some(touch)
    }

    /// How far from the point the two are still one blur of ink.
    fn blur(self, width: f64) -> f64 {
        (2.0 * self.radius * (width + 1.0)).sqrt() + 2.0
    }
}

/// How far `point` lies beyond the nearer end. It is negative between the ends.
fn overshoot(curve: &Curve, point: Point) -> f64 {
    let along = curve.along(point);
    if curve.is_circle() {
        f64::NEG_INFINITY
    } else {
        (-along).max(along - curve.length())
    }
}

/// The vector's curve with its ends settled among its neighbours.
pub fn settled(paper: Paper, vector: &Vector, neighbours: &[&Vector]) -> Curve {
    if vector.curve.is_circle() {
        return vector.curve;
    }
    let [before, after] = [-1.0, 1.0].map(|way| {
        let end = End { vector, way };
        end.to_tangent(neighbours).map_or_else(
            || end.to_junction_or_tip(paper, neighbours),
            |(shift, _)| shift,
        )
    });
    let length = vector.curve.length();
    if length + before + after < 1.0 {
        return vector.curve;
    }
    closed(vector.curve.stretch(-before, length + after), vector.width)
}

/// The neighbours that the vector's ends run into smoothly.
pub fn tangents<'a>(vector: &Vector, neighbours: &[&'a Vector]) -> Vec<&'a Vector> {
    let ways = [-1.0, 1.0]
        .into_iter()
        .filter(|_| !vector.curve.is_circle());
    ways.filter_map(|way| Some(End { vector, way }.to_tangent(neighbours)?.1))
        .collect()
}

/// The far end (`way` 1) or the near end (-1). Its methods give how far it moves outward.
struct End<'a> {
    vector: &'a Vector,
    way: f64,
}

impl End<'_> {
    fn along(&self) -> f64 {
        if self.way > 0.0 {
            self.vector.curve.length()
        } else {
            0.0
        }
    }

    fn shift_to(&self, point: Point) -> f64 {
        (self.vector.curve.along(point) - self.along()) * self.way
    }

    fn to_tangent<'a>(&self, neighbours: &[&'a Vector]) -> Option<(f64, &'a Vector)> {
        let Vector { curve, width, .. } = self.vector;
        let shifts = neighbours.iter().filter_map(|&other| {
            let touch = Touch::of(curve, &other.curve)?;
            let (shift, blur) = (self.shift_to(touch.at), touch.blur(*width));
            let is_near = shift.abs() <= blur
                && -shift < curve.length() / 2.0
                && overshoot(&other.curve, touch.at) <= blur;
            (is_near && other.width > LIKE_WIDTH * width).then_some((shift, other))
        });
        shifts.min_by(|one, other| one.0.abs().total_cmp(&other.0.abs()))
    }

    fn to_junction_or_tip(&self, paper: Paper, neighbours: &[&Vector]) -> f64 {
        let Vector { curve, width, .. } = self.vector;
        let station = |shift: f64| {
            let (point, tangent) = curve.at(self.along() + self.way * shift);
            paper.station(point, tangent, *width)
        };
        let steps = (0..paper.longest_gap() as u32).map(|step| f64::from(step) + 0.5);
        let tip = steps
            .take_while(|&shift| station(shift) != Station::Gap)
            .count() as f64;
        let slack = if paper.is_poor {
            POOR_SLACK_IN_PENS * paper.pen
        } else {
            1.0
        };
        let crossings = neighbours.iter().flat_map(|other| {
            curve
                .crossings(&other.curve)
                .into_iter()
                .filter_map(move |point| {
                    let tangent = |curve: &Curve| curve.at(curve.along(point)).1;
                    let sine = tangent(curve).cross(tangent(&other.curve)).abs();
                    let (shift, blur) = (
                        self.shift_to(point),
                        (width + other.width) / sine.max(FLATTEST),
                    );
                    let is_met = sine >= FLATTEST && overshoot(&other.curve, point) <= blur + slack;
                    // Ink that goes on past the far side of the other stroke is this one's.
                    let is_last =
                        shift >= tip.min(LONGEST_TIP * width) - blur - 1.0 && shift >= -0.5 * blur;
                    (is_met && is_last && shift <= tip + slack)
                        .then_some((shift, other.width * sine))
                })
        });
        let boldest = crossings.max_by(|one, other| one.1.total_cmp(&other.1));
        boldest.map_or(tip.min(LONGEST_TIP * width) - width / 2.0, |(shift, _)| {
            shift
        })
    }
}
