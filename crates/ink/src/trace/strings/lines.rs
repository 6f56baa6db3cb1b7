//! Rubbing out long strokes, which frees the letters that touch them.

use kurbo::Rect;

use super::LINE_IN_PENS;
use crate::bitmap::Bitmap;
use crate::geometry::BoxIndex;
use crate::trace::{Component, Drawing, Stroke, paint, section, subtract};

/// In pixels. Painting takes every pixel that it touches, so a stroke is painted this much narrower than it is rubbed out.
const PAINT_SPREAD: f64 = 0.8;

/// The ends of two strokes that make a corner lie in a square of this side.
const CORNER_IN_WIDTHS: f64 = 3.0;

/// The serifs of a few letters may run together into a long stroke. Such ink is at most this many times as long as high.
const LONGEST_BLEND: f64 = 4.0;

/// The ink, which is made of these `components`, less its long strokes, but for the stretches where something crosses them.
pub fn without_lines(drawing: &Drawing, components: &[Component]) -> Bitmap {
    let mut lines = Bitmap::new(drawing.ink.width(), drawing.ink.height());
    let (long, short): (Vec<Stroke>, Vec<Stroke>) = (drawing.strokes.iter())
        .filter(|stroke| !stroke.is_edge)
        .partition(|stroke| {
            stroke.curve.length() > LINE_IN_PENS * drawing.pen.max(0.5 * stroke.width)
        });
    let ends = Vec::from_iter(long.iter().flat_map(|stroke| stroke.curve.ends()));
    let ends = BoxIndex::new(ends.into_iter().map(|end| Rect::from_points(end, end)));
    // The short sides of a box would pass for brackets round what is written in it.
    let is_side = |stroke: &&Stroke| {
        let side = CORNER_IN_WIDTHS * stroke.width;
        let is_corner = |end| {
            ends.touching(Rect::from_center_size(end, (side, side)))
                .next()
                .is_some()
        };
        stroke.curve.ends().into_iter().all(is_corner)
    };
    for stroke in long.iter().chain(short.iter().filter(is_side)) {
        let mut crossings = Vec::new();
        let samples = stroke.curve.samples(stroke.curve.length() as usize);
        for (step, (point, tangent)) in samples.enumerate() {
            let cut = section(
                &drawing.ink,
                point,
                tangent.turn_90(),
                1.0,
                stroke.width + 2.0,
            );
            // Ink on both sides is a stroke that passes through, and must stay in one piece.
            if cut.is_some_and(|cut| cut.high.min(-cut.low) > stroke.width / 2.0 + 1.0) {
                crossings.push(step as f64);
            }
        }
        let width = stroke.width + 1.0;
        let starts = [-width / 2.0]
            .into_iter()
            .chain(crossings.iter().map(|step| step + 1.0));
        for (from, to) in starts.zip(
            crossings
                .iter()
                .copied()
                .chain([stroke.curve.length() + width / 2.0]),
        ) {
            if to - from > width {
                paint(
                    &mut lines,
                    &stroke.curve.stretch(from + width / 2.0, to - width / 2.0),
                    width - PAINT_SPREAD,
                );
            }
        }
    }
    let mut rest = drawing.ink.clone();
    subtract(&mut rest, &lines);
    for component in components {
        let size = component.bounds.size();
        if size.min_side() < LINE_IN_PENS * drawing.pen
            && size.max_side() < LONGEST_BLEND * size.min_side()
        {
            component.paint(&mut rest, true);
        }
    }
    rest
}
