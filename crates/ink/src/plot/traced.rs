//! The shapes of a picture.

use std::ops::Range;

use kurbo::Point;

use super::{Loop, Shapes};
use crate::bitmap::Bitmap;
use crate::geometry::polygon;
use crate::trace::{self, chains_of, grown_strokes, outlines, thick_ink, thick_parts, usual_break};

/// The tracer's tolerances are set for this pen whatever the sheet's is, so that distant ink changes nothing.
/// Each stroke is still followed at its own width.
const PEN: f64 = 2.0;
/// A chain gives its heading over this many pixels.
const CHORD_STEPS: usize = 4;
/// Letters that touch a rim bite into its hole. One with this radius is listed by its hull too, if that is so much wider.
const LEAST_MENDED: f64 = 12.0;
const BITTEN: Range<f64> = 1.02..1.3;

pub(super) fn shapes(ink: &Bitmap) -> Shapes {
    if trace::is_noise(ink) {
        return Shapes {
            is_noise: true,
            ..Shapes::default()
        };
    }
    let (thin, rest) = rayon::join(|| strokes(ink), || fills_and_holes(ink));
    thin.joined(rest)
}

/// Only the ways that the ink runs, which take far less to find.
pub(super) fn chords(ink: &Bitmap) -> Shapes {
    let mut shapes = Shapes::default();
    let (thin, thick) = (chains_of(ink, PEN), outlines(&thick_ink(ink, PEN)));
    thin.iter()
        .chain(&thick)
        .for_each(|chain| shapes.add_chain(chain));
    shapes
}

fn strokes(ink: &Bitmap) -> Shapes {
    let (mut shapes, chains) = (Shapes::default(), chains_of(ink, PEN));
    chains.iter().for_each(|chain| shapes.add_chain(chain));
    for stroke in grown_strokes(ink, &chains, PEN, usual_break(PEN)) {
        shapes.add_curve(&stroke.curve, stroke.width);
        // A skeleton bends at every corner and junction, where the stroke itself runs straight.
        let points: Vec<Point> = stroke.curve.outline().collect();
        points
            .windows(2)
            .for_each(|ends| shapes.add_chord(ends[0], ends[1]));
    }
    shapes
}

fn fills_and_holes(ink: &Bitmap) -> Shapes {
    let mut shapes = Shapes::default();
    let (thick, _, edges) = thick_parts(ink, PEN);
    for edge in edges {
        shapes.add_span(&edge.curve);
        (shapes.loops)
            .extend(Loop::within(&edge.curve, 0.0).and_then(|disc| disc.grown(PEN / 2.0, false)));
    }
    for outline in outlines(&thick) {
        shapes.add_chain(&outline);
        shapes
            .loops
            .extend(Loop::of_outline(&outline).filter(|one| !one.is_hole));
    }
    for outline in outlines(ink) {
        let Some(own) = Loop::of_outline(&outline) else {
            continue;
        };
        shapes.loops.push(own);
        if own.is_hole && own.radius > LEAST_MENDED {
            let hull = Loop::of(&polygon::hull(outline)).and_then(|hull| hull.grown(0.0, true));
            (shapes.loops).extend(hull.filter(|hull| BITTEN.contains(&(hull.radius / own.radius))));
        }
    }
    shapes
}

impl Shapes {
    fn add_chain(&mut self, chain: &[Point]) {
        for start in (0..chain.len().saturating_sub(2)).step_by(CHORD_STEPS) {
            let end = (start + CHORD_STEPS).min(chain.len() - 1);
            self.add_chord(chain[end.saturating_sub(CHORD_STEPS)], chain[end]);
        }
    }
}
