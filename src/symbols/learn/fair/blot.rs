//! A simple shape of ink, with the few numbers that a search may vary.

use std::f64::consts::TAU;

use kurbo::{Point, Rect, Vec2};

use crate::ink::geometry::{Curve, distance, heading, polygon};
use crate::ink::scene::mark;

/// A ring or a disc may be this many times longer one way, as a resized picture leaves it.
const MOST_OVAL: f64 = 1.18;
/// Strokes are between these many pens wide.
const WIDTH_IN_PENS: (f64, f64) = (0.4, 3.6);
/// A fill holds a circle with a radius of this many pens. Less is the swelling where strokes meet.
const LEAST_DEPTH_IN_PENS: f64 = 0.85;
/// Its perimeter is at most this many times that radius. A longer sliver is a stroke that swells.
const SLENDEREST: f64 = 18.0;
/// A round outline is a polygon with this many corners.
const CORNERS: usize = 28;
/// A line is at least this share of its width long, or it has no direction.
const SQUATTEST: f64 = 0.6;
/// An arc has a radius of this many pens, and rises this many from its chord. Less is a corner or a line.
const LEAST_RADIUS_IN_PENS: f64 = 1.5;
const LEAST_RISE_IN_PENS: f64 = 0.7;
/// A junction's swelling is round, so a disc needs this many times the depth of other fills.
const DISC_DEEPER_BY: f64 = 1.3;
/// A round cap holds as much ink as a square one that is this share of half the width long.
const CAP: f64 = 0.8;

// What each form must explain, in square pens. The more ways it can bend to the ink, the more.
const TRIANGLE_COST: f64 = 0.9;
const DISC_COST: f64 = 1.0;
const LINE_COST: f64 = 1.1;
const RING_COST: f64 = 1.5;
const ARC_COST: f64 = 2.2;
const QUADRANGLE_COST: f64 = 4.0;
const COST_OF_ANOTHER_CORNER: f64 = 1.5;

/// What a blot is. Each says what its points are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Its ends.
    Line,
    /// An end, the middle and the other end.
    Arc,
    /// Opposite corners of the box round its centre line.
    Ring,
    /// Opposite corners of the box round it.
    Disc,
    /// Its corners, clockwise.
    Fill,
}

#[derive(Clone, Debug)]
pub struct Blot {
    pub form: Form,
    pub points: Vec<Point>,
    /// A disc or a fill has none.
    pub width: f64,
}

impl Blot {
    pub fn along(curve: Curve, width: f64) -> Self {
        let [from, to] = curve.ends();
        let (form, points) = match curve {
            Curve::Line(_) => (Form::Line, vec![from, to]),
            Curve::Arc(arc) if arc.is_circle() => (Form::Ring, square(arc.centre, arc.radius)),
            Curve::Arc(_) => (Form::Arc, vec![from, curve.middle(), to]),
        };
        Self {
            form,
            points,
            width,
        }
    }

    pub fn disc(centre: Point, radius: f64) -> Self {
        Self {
            form: Form::Disc,
            points: square(centre, radius),
            width: 0.0,
        }
    }

    pub fn fill(mut points: Vec<Point>) -> Self {
        if polygon::signed_area(&points) < 0.0 {
            points.reverse();
        }
        Self {
            form: Form::Fill,
            points,
            width: 0.0,
        }
    }

    pub fn is_solid(&self) -> bool {
        matches!(self.form, Form::Disc | Form::Fill)
    }

    pub fn is_triangle(&self) -> bool {
        self.form == Form::Fill && self.points.len() == 3
    }

    pub fn bounds(&self) -> Rect {
        polygon::bounds(self.outline())
    }

    fn radii(&self) -> Vec2 {
        (self.points[1] - self.points[0]) / 2.0
    }

    /// The centre line of a stroke, or the rim of a disc. An oval is taken for a circle.
    pub fn curve(&self) -> Option<Curve> {
        match (self.form, &self.points[..]) {
            (Form::Line, &[from, to]) => Some(Curve::line(from, to)),
            (Form::Arc, &[from, via, to]) => Some(mark::bow(from, via, to)),
            (Form::Ring | Form::Disc, &[one, other]) => {
                let (centre, radii) = (one.midpoint(other), self.radii());
                let rim = centre + Vec2::new((radii.x + radii.y) / 2.0, 0.0);
                Some(mark::circle(centre, rim))
            }
            _ => None,
        }
    }

    /// How many square pens of ink it must explain to be worth saying.
    pub fn cost(&self) -> f64 {
        match (self.form, self.points.len()) {
            (Form::Line, _) => LINE_COST,
            (Form::Disc, _) => DISC_COST,
            (Form::Fill, 3) => TRIANGLE_COST,
            (Form::Ring, _) => RING_COST,
            (Form::Arc, _) => ARC_COST,
            (Form::Fill, corners) => {
                QUADRANGLE_COST + COST_OF_ANOTHER_CORNER * (corners as f64 - 4.0)
            }
        }
    }

    /// Whether a draughtsman with this pen would draw it.
    pub fn is_sound(&self, pen: f64) -> bool {
        let is_stroke = (WIDTH_IN_PENS.0 * pen..WIDTH_IN_PENS.1 * pen).contains(&self.width);
        let is_round = |least: f64| {
            let Vec2 { x, y } = self.radii();
            x.min(y) >= least && x.max(y) <= MOST_OVAL * x.min(y)
        };
        match (self.form, &self.points[..]) {
            (Form::Line, &[from, to]) => is_stroke && distance(from, to) >= SQUATTEST * self.width,
            (Form::Arc, &[from, via, to]) => {
                let least = self.width.max(LEAST_RADIUS_IN_PENS * pen);
                let is_wide = matches!(self.curve(), Some(Curve::Arc(arc)) if arc.radius >= least);
                is_stroke && is_wide && Curve::line(from, to).aside(via) >= LEAST_RISE_IN_PENS * pen
            }
            (Form::Ring, _) => is_stroke && is_round(self.width),
            (Form::Disc, _) => is_round(DISC_DEEPER_BY * LEAST_DEPTH_IN_PENS * pen),
            (_, corners) => {
                let sides = || polygon::sides(corners).map(|(from, to)| to - from);
                let last = corners[0] - corners[corners.len() - 1];
                let mut turns = [last].into_iter().chain(sides()).zip(sides());
                let perimeter: f64 = sides().map(|side| side.hypot2().sqrt()).sum();
                turns.all(|(one, next)| one.cross(next) > 0.0)
                    && 2.0 * polygon::signed_area(corners)
                        >= (LEAST_DEPTH_IN_PENS * pen).max(perimeter / SLENDEREST) * perimeter
            }
        }
    }

    /// The edge of its ink, clockwise. That of a ring's hole follows, the other way round.
    pub fn outline(&self) -> Vec<Point> {
        let half = self.width / 2.0;
        let oval = |wider: f64| {
            let centre = self.points[0].midpoint(self.points[1]);
            let (radii, turn) = (self.radii(), Vec2::from_angle(TAU / CORNERS as f64));
            let ways = std::iter::successors(Some(Vec2::new(1.0, 0.0)), move |way| {
                Some(*way * turn.x + way.turn_90() * turn.y)
            });
            ways.take(CORNERS + 1).map(move |way| {
                centre + Vec2::new(way.x * (radii.x + wider), way.y * (radii.y + wider))
            })
        };
        match (self.form, self.curve()) {
            (Form::Disc, _) => oval(0.0).collect(),
            (Form::Ring, _) => {
                let hole: Vec<Point> = oval(-half).collect();
                oval(half).chain(hole.into_iter().rev()).collect()
            }
            (_, Some(curve)) => {
                let whole = curve.stretch(-CAP * half, curve.length() + CAP * half);
                let steps = if curve.is_line() { 1 } else { CORNERS / 2 };
                let cuts: Vec<(Point, Vec2)> = (0..=steps)
                    .map(|step| whole.at(whole.length() * step as f64 / steps as f64))
                    .collect();
                let edge =
                    |aside: f64| move |&(point, way): &(Point, Vec2)| point + way.turn_90() * aside;
                let back = cuts.iter().rev().map(edge(half));
                cuts.iter().map(edge(-half)).chain(back).collect()
            }
            _ => self.points.clone(),
        }
    }

    /// How many ways `nudged` knows.
    pub fn freedoms(&self) -> usize {
        2 * self.points.len() + 2 + usize::from(self.form != Form::Disc)
    }

    /// The blot with one point moved, or all, or made wider.
    pub fn nudged(&self, freedom: usize, step: f64) -> Self {
        let (mut blot, count) = (self.clone(), self.points.len());
        let axis = match self.form {
            Form::Line | Form::Arc => heading(self.points[0], self.points[count - 1]),
            _ => Vec2::new(1.0, 0.0),
        };
        let shift = [axis, axis.turn_90()][freedom % 2] * step;
        let centre = polygon::centre(&self.points);
        match freedom / 2 {
            point if point < count => blot.points[point] += shift,
            all if all == count => blot.points.iter_mut().for_each(|point| *point += shift),
            _ if self.is_solid() => {
                (blot.points.iter_mut()).for_each(|point| *point += heading(centre, *point) * step)
            }
            _ => blot.width += step / 2.0,
        }
        blot
    }
}

fn square(centre: Point, radius: f64) -> Vec<Point> {
    vec![centre - (radius, radius), centre + (radius, radius)]
}
