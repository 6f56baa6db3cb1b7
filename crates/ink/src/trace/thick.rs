//! Thick parts: fills, walls and dots. Their edges are traced as if drawn with the pen.

use kurbo::{Point, Rect};

use super::chains::outlines;
use super::morphology::opened;
use super::pieces::{Piece, is_surely_round, pieces};
use super::section::{is_inked, section};
use super::{Stroke, tolerance};
use crate::bitmap::Bitmap;
use crate::geometry::{Arc, Curve, distance, polygon};

/// Two strokes side by side are two pens wide, and must not count as thick.
const RADIUS_IN_PENS: f64 = 1.1;
/// In squares of the least thickness. Anything smaller is only the swelling where strokes meet.
const LEAST_AREA: f64 = 1.8;
/// In least thicknesses. A narrower part is told by its centre line.
const WIDEST_BAR: f64 = 1.6;
/// In least thicknesses. Opening rounds every corner to about half of one.
const LEAST_ARC_RADIUS: f64 = 0.8;

/// A region of ink much wider than the pen.
#[derive(Clone, Debug)]
pub struct ThickPart {
    /// Clockwise, a point for each pixel of the way.
    pub outline: Vec<Point>,
    pub bounds: Rect,
    pub area: f64,
}

/// The radius of the smallest thick part, less half a pixel.
fn radius(pen: f64) -> usize {
    (RADIUS_IN_PENS * pen).round().max(2.0) as usize
}

/// The width from which ink counts as thick.
pub fn least_thickness(pen: f64) -> f64 {
    (2 * radius(pen) + 1) as f64
}

/// The pixels of the thick parts of `ink`.
pub fn thick_ink(ink: &Bitmap, pen: f64) -> Bitmap {
    opened(ink, radius(pen))
}

/// The pixels of the thick parts of `ink`, those parts, and their edges.
pub fn thick_parts(ink: &Bitmap, pen: f64) -> (Bitmap, Vec<ThickPart>, Vec<Stroke>) {
    let thick = thick_ink(ink, pen);
    let least = least_thickness(pen);
    let (mut parts, mut edges) = (Vec::new(), Vec::new());
    for mut outline in outlines(&thick) {
        let area = polygon::signed_area(&outline);
        if area.abs() < LEAST_AREA * least * least {
            continue;
        }
        start_at_a_corner(&mut outline);
        let mut round: &[Point] = &[];
        for piece in pieces(&outline, tolerance(pen)) {
            if round.as_ptr_range().contains(&piece.points.as_ptr()) && piece.points.len() > 1 {
                continue;
            }
            if matches!(piece.curve, Curve::Arc(arc) if is_surely_round(&arc, tolerance(pen))) {
                round = &piece.points[..piece.points.len() - 1];
            }
            edges.extend(edge(&thick, piece, pen));
        }
        if area > 0.0 {
            parts.push(ThickPart {
                bounds: polygon::bounds(outline.iter().copied()),
                outline,
                area,
            });
        }
    }
    (thick, parts, edges)
}

/// Turns a closed outline so that it does not start in the middle of a side.
fn start_at_a_corner(outline: &mut [Point]) {
    let centre = polygon::centre(outline);
    let reach = |index: &usize| distance(outline[*index], centre);
    let farthest = (0..outline.len()).max_by(|one, other| reach(one).total_cmp(&reach(other)));
    outline.rotate_left(farthest.unwrap_or(0));
}

/// A straight edge is sounded so many times, since a bar that is wide anywhere keeps its edges.
const SOUNDINGS: usize = 5;
/// In pixels. The ink is sought this far from an edge, which was fitted to a ragged outline.
const EDGE_SLACK: f64 = 1.5;

/// The line that a pen would follow to draw this piece of outline.
fn edge(thick: &Bitmap, piece: Piece, pen: f64) -> Option<Stroke> {
    let least = least_thickness(pen);
    let (middle, tangent) = piece.curve.at(piece.curve.length() / 2.0);
    let curve = match piece.curve {
        Curve::Line(line) if piece.curve.length() >= least => {
            // The two long edges of a bar say nothing that its centre line does not.
            let depth =
                |(point, _)| section(thick, point, tangent.turn_90(), EDGE_SLACK, 2.0 * least);
            if piece
                .curve
                .samples(SOUNDINGS)
                .filter_map(depth)
                .all(|cut| cut.width() < WIDEST_BAR * least)
            {
                return None;
            }
            Curve::Line(line + tangent.turn_90() * (pen / 2.0))
        }
        Curve::Arc(arc)
            if arc.radius >= LEAST_ARC_RADIUS * least && is_surely_round(&arc, tolerance(pen)) =>
        {
            let is_convex = is_inked(thick, middle + tangent.turn_90() * 2.0);
            Curve::Arc(Arc {
                radius: arc.radius + if is_convex { -pen / 2.0 } else { pen / 2.0 },
                ..arc
            })
        }
        _ => return None,
    };
    Some(Stroke {
        curve,
        width: pen,
        is_edge: true,
    })
}
