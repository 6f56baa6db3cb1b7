//! Shapes that reach far off the canvas. tiny-skia clips in single precision, and can end the process on them.

use kurbo::{BezPath, PathEl, Point, Rect};
use tiny_skia::{Path, Transform};

use super::skia;
use crate::geometry::polygon::sides;

/// Single precision holds a coordinate up to this many pixels to a sixteenth of one.
const FAR: f64 = 1e6;
/// A curve is followed to this share of its size, which is all that its coordinates hold.
const PRECISION: f64 = 1e-7;

/// Whether a box in pixels reaches too far to be painted as it is.
pub fn is_far(bounds: Rect) -> bool {
    !Rect::new(-FAR, -FAR, FAR, FAR).contains_rect(bounds)
}

/// A polygon in pixels that fills `window` as the transformed path does, and stays within it.
pub fn within(window: Rect, path: &Path, transform: Transform) -> Option<Path> {
    let size = skia::rect(path.bounds().transform(transform)?).abs();
    let reach = [size.x0, size.y0, size.x1, size.y1]
        .into_iter()
        .map(f64::abs)
        .fold(FAR, f64::max);
    let mut rings: Vec<Vec<Point>> = Vec::new();
    kurbo::flatten(
        skia::elements(path, transform),
        PRECISION * reach,
        |element| match element {
            PathEl::MoveTo(start) => rings.push(vec![start]),
            other => rings
                .last_mut()
                .into_iter()
                .for_each(|ring| ring.extend(other.end_point())),
        },
    );
    let mut polygon = BezPath::new();
    for ring in &rings {
        polygon.move_to(pressed(ring[0], window));
        for (from, to) in sides(ring) {
            // Between the lines of the window's sides, pressing keeps a side straight.
            let across = [window.x0, window.x1].map(|x| (x - from.x) / (to.x - from.x));
            let down = [window.y0, window.y1].map(|y| (y - from.y) / (to.y - from.y));
            let mut shares: Vec<f64> = across
                .into_iter()
                .chain(down)
                .filter(|share| (0.0..1.0).contains(share))
                .collect();
            shares.sort_by(f64::total_cmp);
            let corners = shares
                .into_iter()
                .map(|share| from.lerp(to, share))
                .chain([to]);
            corners.for_each(|corner| polygon.line_to(pressed(corner, window)));
        }
    }
    skia::path(&polygon)
}

fn pressed(point: Point, window: Rect) -> Point {
    Point::new(
        point.x.clamp(window.x0, window.x1),
        point.y.clamp(window.y0, window.y1),
    )
}
