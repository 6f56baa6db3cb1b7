//! Cutting a chain of points into straight and round pieces.

use std::f64::consts::TAU;

use kurbo::Point;

use crate::geometry::polygon::farthest_from_chord;
use crate::geometry::{Arc, Curve, Moments, distance};

/// In tolerances. A chord's ends stray too, so it is allowed more than a fitted line.
const CHORD_TOLERANCE: f64 = 1.25;
/// In tolerances. Any corner fits a smaller circle.
const LEAST_RADIUS: f64 = 2.5;
/// Two chords make a corner, so an arc must need clearly more.
const ROUND_IN_CHORDS: f64 = 2.6;
/// An arc of this share of a turn is round, however small it is.
const ROUND_TURN: f64 = 0.75;

/// A stretch of a chain, and the curve that fits it.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    pub curve: Curve,
    pub points: &'a [Point],
}

/// The pieces that follow `chain` within `tolerance`.
///
/// Where an arc fits, the lines that fit the same points follow it in the list.
pub fn pieces(chain: &[Point], tolerance: f64) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut waiting = vec![(chain, false)];
    while let Some((points, mut under_arc)) = waiting.pop() {
        if points.len() < 3 {
            continue;
        }
        let (cut, deviation) = farthest_from_chord(points);
        let moments = || points.iter().copied().collect::<Moments>();
        if deviation <= CHORD_TOLERANCE * tolerance {
            let line = moments().line(points[0], points[points.len() - 1]);
            pieces.extend(line.map(|curve| Piece { curve, points }));
            continue;
        }
        if !under_arc && let Some(curve) = arc(points, &moments(), tolerance) {
            pieces.push(Piece { curve, points });
            under_arc = true;
        }
        waiting.extend([(&points[cut..], under_arc), (&points[..=cut], under_arc)]);
    }
    pieces
}

/// In tolerances. A point this far from an arc is a stray, and one this far rules the arc out.
const STRAY: f64 = 0.9;
const FARTHEST: f64 = 2.0;
/// Junctions drag a skeleton aside, so one point in so many may stray.
const POINTS_A_STRAY: usize = 10;

fn arc(points: &[Point], moments: &Moments, tolerance: f64) -> Option<Curve> {
    let circle = moments
        .circle()
        .filter(|circle| circle.radius > LEAST_RADIUS * tolerance)?;
    let (from, to) = (points[0], points[points.len() - 1]);
    let arc = if distance(from, to) < 2.0 * tolerance {
        circle
    } else {
        circle.between(from, points[points.len() / 2], to)
    };
    let curve = Curve::Arc(arc);
    let mut strays = 0;
    for &point in points {
        match curve.aside(point) / tolerance {
            FARTHEST.. => return None,
            STRAY.. => strays += 1,
            _ => {}
        }
    }
    (strays * POINTS_A_STRAY <= points.len()).then_some(curve)
}

/// How far an arc bows from its chord.
pub fn bow(arc: &Arc) -> f64 {
    arc.radius * (1.0 - (arc.sweep / 2.0).cos())
}

/// Whether it would take three or more lines to follow `arc`, so that it is surely no corner.
pub fn is_surely_round(arc: &Arc, tolerance: f64) -> bool {
    let chord_angle = 2.0 * (1.0 - tolerance / arc.radius).max(0.0).acos();
    arc.sweep >= (ROUND_IN_CHORDS * chord_angle).min(ROUND_TURN * TAU)
}
