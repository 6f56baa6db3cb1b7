//! First guesses at blots, for fitting to improve.

use std::f64::consts::{PI, TAU};

use kurbo::{Point, Vec2};

use super::blot::{Blot, Form};
use crate::ink::geometry::{Arc, Curve, polygon};
use crate::ink::scene::mark;

/// Lines and triangles about a seed are offered in so many directions.
const WAYS: usize = 12;
/// Half the lengths of those lines, a tick and a stroke, and their width, in pens. They start inside the ink.
const SEED_HALF_LENGTHS: [f64; 2] = [0.6, 2.5];
const SEED_WIDTH: f64 = 0.8;
/// How far each triangle's centre lies behind the seed, and its radius, in pens.
/// A bare spot is as likely a barb of an arrowhead as its middle.
const SEED_TRIANGLES: [(f64, f64); 3] = [(0.0, 1.9), (1.2, 1.9), (1.8, 3.0)];
/// The radius of the disc, in pens: just enough to be sound.
const SEED_RADIUS: f64 = 1.3;
/// A triangle may be a dot on a stroke. That lies this share of the way to a corner, and has this share of the radius.
const DOT_ASIDE: f64 = 0.15;
const DOT_RADIUS: f64 = 0.8;
/// A disc with a radius under this many pens may be a blurred triangle, whose corners lie this many radii out.
const BLURRED_IN_PENS: f64 = 3.0;
const CORNER_IN_RADII: f64 = 1.5;

/// Small blots of each form about a point.
pub fn about(seed: Point, pen: f64) -> impl Iterator<Item = Blot> {
    let lines = (0..WAYS).flat_map(move |turn| {
        let way = Vec2::from_angle(PI * turn as f64 / WAYS as f64) * pen;
        SEED_HALF_LENGTHS.map(|half| {
            let line = Curve::line(seed - way * half, seed + way * half);
            Blot::along(line, SEED_WIDTH * pen)
        })
    });
    let triangles = (0..WAYS).flat_map(move |turn| {
        let turn = turn as f64 / WAYS as f64;
        SEED_TRIANGLES.map(|(back, radius)| {
            let centre = seed - Vec2::from_angle(TAU * turn) * back * pen;
            triangle(centre, radius * pen, turn)
        })
    });
    (lines.chain(triangles)).chain([Blot::disc(seed, SEED_RADIUS * pen)])
}

/// The equilateral triangle whose first corner lies this share of a `turn` round its centre.
fn triangle(centre: Point, radius: f64, turn: f64) -> Blot {
    let corner = |third: u8| Vec2::from_angle(TAU * (turn + f64::from(third) / 3.0));
    Blot::fill(
        (0..3)
            .map(|third| centre + corner(third) * radius)
            .collect(),
    )
}

/// Other blots that may stand for the same ink.
pub fn other_forms(blot: &Blot, pen: f64) -> Vec<Blot> {
    let like = |curve: Curve| Blot::along(curve, blot.width);
    match (blot.form, blot.curve()) {
        (Form::Arc, Some(curve @ Curve::Arc(arc))) => {
            let [from, to] = curve.ends();
            let whole = Curve::Arc(Arc::circle(arc.centre, arc.radius));
            vec![like(Curve::line(from, to)), like(whole)]
        }
        (Form::Fill, _) if blot.points.len() == 4 => (0..4)
            .map(|corner| {
                let [one, other, third, fourth] =
                    [0, 1, 2, 3].map(|next| blot.points[(corner + next) % 4]);
                Blot::fill(vec![one.midpoint(other), third, fourth])
            })
            .collect(),
        (Form::Fill, _) => {
            let radius = (polygon::signed_area(&blot.points) / PI).sqrt();
            let centre = polygon::centre(&blot.points);
            let dot = |&corner| Blot::disc(centre.lerp(corner, DOT_ASIDE), DOT_RADIUS * radius);
            blot.points.iter().map(dot).collect()
        }
        (Form::Disc, Some(Curve::Arc(arc))) if arc.radius < BLURRED_IN_PENS * pen => (0..4)
            .map(|quarter| f64::from(quarter) / 4.0)
            .map(|turn| triangle(arc.centre, CORNER_IN_RADII * arc.radius, turn))
            .collect(),
        _ => Vec::new(),
    }
}

/// Single blots that may stand for `own` and `other` together.
pub fn joined(own: &Blot, other: &Blot) -> Vec<Blot> {
    let mut offers = vec![own.clone()];
    let is_open = |blot: &Blot| matches!(blot.form, Form::Line | Form::Arc);
    if let (true, Some(one), Some(next)) =
        (is_open(own) && is_open(other), own.curve(), other.curve())
    {
        let pairs = one
            .ends()
            .into_iter()
            .flat_map(|from| next.ends().map(|to| (from, to)));
        let length = |&(from, to): &(Point, Point)| from.distance_squared(to);
        if let Some((from, to)) = pairs.max_by(|one, other| length(one).total_cmp(&length(other))) {
            let bow = mark::bow(from, one.middle(), to);
            let passes = |curve: &Curve| {
                [one, next]
                    .iter()
                    .all(|part| curve.distance(part.middle()) < own.width)
            };
            let curves = [Curve::line(from, to), bow].into_iter().filter(passes);
            offers.extend(curves.map(|curve| Blot::along(curve, own.width)));
        }
    }
    offers
}
