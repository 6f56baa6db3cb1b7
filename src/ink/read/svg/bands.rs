//! Paints a page one band of rows at a time.
//!
//! tiny-skia paints only in RGBA, so a band keeps its memory small and in cache. Bands have a fixed
//! height, which makes the pixels the same for any number of threads.

use std::ops::Range;

use image::GrayImage;
use rayon::prelude::*;
use tiny_skia::{Pixmap, Transform};
use usvg::{Group, Node, Tree};

use super::paint::{Painter, needs_layer, outer_bounds, part_within};

const BAND_ROWS: u32 = 64;

/// Something that is painted as a whole, and the rows that it may touch.
struct Piece<'a> {
    node: &'a Node,
    transform: Transform,
    rows: Range<u32>,
}

/// Paints the whole page over white, with `scale` pixels in a CSS pixel.
pub fn paint(tree: &Tree, scale: f64, painter: Painter) -> GrayImage {
    let pixels = |length: f32| ((f64::from(length) * scale).round() as u32).max(1);
    let (width, height) = (pixels(tree.size().width()), pixels(tree.size().height()));
    let mut pieces = Vec::new();
    list_pieces(
        tree.root(),
        Transform::from_scale(scale as f32, scale as f32),
        (width, height),
        &mut pieces,
    );

    let mut grey = GrayImage::new(width, height);
    let new_canvas = || Pixmap::new(width, BAND_ROWS).expect("the width is bounded and not zero");
    let bands = grey
        .par_chunks_mut((width * BAND_ROWS) as usize)
        .enumerate();
    bands.for_each_init(new_canvas, |canvas, (band, levels)| {
        let top = band as u32 * BAND_ROWS;
        canvas.data_mut().fill(u8::MAX);
        for piece in &pieces {
            if piece.rows.start < top + BAND_ROWS && top < piece.rows.end {
                painter.node(
                    piece.node,
                    piece.transform.post_translate(0.0, -(top as f32)),
                    canvas,
                );
            }
        }
        for (level, &pixel) in levels.iter_mut().zip(canvas.data().as_chunks::<4>().0) {
            *level = u32::from_le_bytes(pixel) as u8;
        }
    });
    grey
}

/// Lists what shows on a page of this size in paint order, so that no band walks the whole tree.
fn list_pieces<'a>(
    group: &'a Group,
    outer: Transform,
    size: (u32, u32),
    pieces: &mut Vec<Piece<'a>>,
) {
    let transform = outer.pre_concat(group.transform());
    for node in group.children() {
        if let Node::Group(inner) = node
            && !needs_layer(inner)
        {
            list_pieces(inner, transform, size, pieces);
        } else if let Some(area) =
            outer_bounds(node).and_then(|bounds| part_within(bounds, transform, size))
        {
            let rows = area.top() as u32..area.bottom() as u32;
            pieces.push(Piece {
                node,
                transform,
                rows,
            });
        }
    }
}
