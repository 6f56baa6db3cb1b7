//! Holding a figure's parts to its example: each has its ink, and all the ink has a part.

use kurbo::Point;

use super::describe::MOST_PARTS;
use super::part::{Part, ShapeKind};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Curve, distance};
use crate::ink::scene::{Patch, Scene};
use crate::ink::trace::{
    chains_of, components, is_inked, is_surely_round, pieces, subtract, tolerance,
};

/// A part is no part of the example if less than this share of it has ink.
const LEAST_INKED: f64 = 0.7;
/// Ink whose middle is within this many pens of a part's is that part's own.
const OWN_IN_PENS: f64 = 1.0;
/// A shorter stretch of other ink, in pens, is a ragged edge.
const LEAST_IN_PENS: f64 = 1.0;

/// Drops the parts that `scene` does not show, and adds plain ones for the ink that they leave over.
pub fn complete(parts: &mut Vec<Part>, scene: &Scene, pen: f64) {
    let is_shown = |part: &Part| {
        let mut body = part
            .marks()
            .into_iter()
            .filter(|mark| mark.is_body() && mark.curve().is_some());
        body.all(|mark| scene.probe().read(&mark, pen / 2.0).share >= LEAST_INKED)
    };
    // A stroke that is no longer than it is wide is a dot.
    parts.retain(|part| is_shown(part) && (part.kind != ShapeKind::Stroke || part.size() > pen));
    let mut graphics = scene.ink().clone();
    subtract(&mut graphics, &scene.drawing().lettering);
    let mut explained = Bitmap::new(graphics.width(), graphics.height());
    parts
        .iter()
        .for_each(|part| explain(part, pen, &mut explained));
    let mut more = dots(&graphics, &explained, pen);
    more.iter()
        .for_each(|part| explain(part, pen, &mut explained));
    for chain in chains_of(&graphics, pen) {
        more.extend(
            bare_stretches(&chain, &explained, pen).flat_map(|points| strokes(points, pen)),
        );
    }
    more.sort_by(|one, other| other.size().total_cmp(&one.size()));
    more.truncate((MOST_PARTS * 3 / 4).saturating_sub(parts.len()));
    parts.extend(more);
}

fn explain(part: &Part, pen: f64, explained: &mut Bitmap) {
    let reach = part.width.unwrap_or(pen) + 2.0 * OWN_IN_PENS * pen;
    let mut patch = Patch::new(explained, part.bounds().inflate(reach, reach));
    for mark in part.marks() {
        patch.draw_mark(
            &mark,
            2.0 * OWN_IN_PENS * pen + (2.0 * mark.half_width() - pen).max(0.0),
        );
    }
    patch.stamp(explained);
}

/// A disc for each round piece of ink that no part touches.
fn dots(graphics: &Bitmap, explained: &Bitmap, pen: f64) -> Vec<Part> {
    /// A disc fills 0.79 of its box.
    const LEAST_FILL: f64 = 0.68;
    let dots = components(graphics).into_iter().filter(|piece| {
        let size = piece.bounds.size();
        piece.area as f64 >= LEAST_FILL * size.max_side().powi(2)
            && size.min_side() >= 1.2 * pen
            && !is_inked(explained, piece.bounds.center())
    });
    dots.map(|dot| {
        Part::disc(
            dot.bounds.center(),
            ((dot.bounds.size().max_side() - pen) / 2.0).max(pen / 4.0),
        )
    })
    .collect()
}

/// The stretches of a chain that nothing explains, each carried on to the parts that it leaves.
fn bare_stretches<'a>(
    chain: &'a [Point],
    explained: &Bitmap,
    pen: f64,
) -> impl Iterator<Item = &'a [Point]> {
    let bare: Vec<usize> = (0..chain.len())
        .filter(|&at| !is_inked(explained, chain[at]))
        .collect();
    let reach = (OWN_IN_PENS * pen) as usize;
    let stretches = bare.chunk_by(|one, next| next - one <= 2 * reach + 1);
    let long = stretches.filter(|stretch| stretch.len() as f64 >= LEAST_IN_PENS * pen);
    let spans: Vec<_> = long
        .map(|stretch| {
            stretch[0].saturating_sub(reach)
                ..chain.len().min(stretch[stretch.len() - 1] + reach + 1)
        })
        .collect();
    spans.into_iter().map(|span| &chain[span])
}

fn strokes(points: &[Point], pen: f64) -> Vec<Part> {
    let (mut parts, mut round): (Vec<Part>, &[Point]) = (Vec::new(), &[]);
    for piece in pieces(points, tolerance(pen)) {
        let ends = [piece.points[0], piece.points[piece.points.len() - 1]];
        match piece.curve {
            _ if round.as_ptr_range().contains(&piece.points.as_ptr()) => {}
            Curve::Arc(arc) if is_surely_round(&arc, tolerance(pen)) => {
                round = &piece.points[..piece.points.len() - 1];
                parts.push(Part::along(piece.curve));
            }
            Curve::Line(_) if distance(ends[0], ends[1]) >= LEAST_IN_PENS * pen => {
                parts.push(Part::new(ShapeKind::Stroke, ends))
            }
            _ => {}
        }
    }
    parts
}
