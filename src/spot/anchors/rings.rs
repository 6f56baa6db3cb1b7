//! The closed outlines of a template.

use std::f64::consts::TAU;

use kurbo::{Affine, Point, Rect, Vec2};

use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::polygon;
use crate::ink::plot::Loop;
use crate::ink::scene::{Mark, Patch};
use crate::ink::trace::outlines;
use crate::spot::Template;

/// A template is painted this many pixels across to find its loops.
const PAINTED: f64 = 100.0;
/// A ring has about so many corners at most.
const CORNERS: usize = 48;

/// The outline of some ink or, if it is a hole, of some paper.
pub(super) struct Ring {
    corners: Vec<Point>,
    is_hole: bool,
    /// The loop lies this far outside the corners.
    margin: f64,
}

impl Ring {
    pub fn mapped(&self, map: Affine) -> Option<Loop> {
        let corners: Vec<Point> = self.corners.iter().map(|&corner| map * corner).collect();
        Loop::of(&corners)?.grown(self.margin, self.is_hole)
    }
}

/// The loops that a page would list of the template's ink: of all of it, and of each circle and fill alone.
pub(super) fn rings_of(template: &Template) -> Vec<Ring> {
    let alone = template.body().filter_map(|mark| {
        if let Mark::Solid(corners) = mark {
            return Some(Ring {
                corners: corners.clone(),
                is_hole: false,
                margin: template.pen / 2.0,
            });
        }
        let within = Loop::within(&mark.curve()?, template.pen.max(2.0 * mark.half_width()))?;
        let corner = |at: usize| {
            within.centre + Vec2::from_angle(TAU * at as f64 / CORNERS as f64) * within.radius
        };
        Some(Ring {
            corners: (0..CORNERS).map(corner).collect(),
            is_hole: true,
            margin: 0.0,
        })
    });
    let zoom = PAINTED / template.size;
    let paper = Rect::new(0.0, 0.0, 1.4 * PAINTED, 1.4 * PAINTED);
    let map = Affine::translate(-template.bounds.center().to_vec2())
        .then_scale(zoom)
        .then_translate(paper.center().to_vec2());
    let mut ink = Bitmap::new(paper.width() as usize, paper.height() as usize);
    let mut patch = Patch::new(&ink, paper);
    for mark in template.body() {
        let mark = match mark.mapped(map) {
            Mark::Thick(curve, width) => Mark::Thick(curve, (width - 1.0).clamp(1.0, PAINTED)),
            other => other,
        };
        // Painting swells a stroke by a pixel.
        patch.draw_mark(&mark, (template.pen * zoom - 1.0).max(0.8));
    }
    patch.stamp(&mut ink);
    let painted = outlines(&ink).into_iter().map(|outline| {
        let corners = outline.iter().step_by(outline.len().div_ceil(CORNERS));
        Ring {
            corners: corners.map(|&corner| map.inverse() * corner).collect(),
            is_hole: polygon::signed_area(&outline) < 0.0,
            margin: 0.0,
        }
    });
    alone.chain(painted).collect()
}
