//! Between kurbo's geometry, which the readers use, and tiny-skia's, which paints.

use kurbo::{Affine, BezPath, PathEl, Point, Rect};
use tiny_skia::{Path, PathBuilder, PathSegment, Transform};

pub fn affine(
    Transform {
        sx,
        kx,
        ky,
        sy,
        tx,
        ty,
    }: Transform,
) -> Affine {
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}

pub fn transform(map: Affine) -> Transform {
    let [sx, ky, kx, sy, tx, ty] = map.as_coeffs().map(|entry| entry as f32);
    Transform::from_row(sx, ky, kx, sy, tx, ty)
}

pub fn rect(rect: tiny_skia::Rect) -> Rect {
    let [x0, y0, x1, y1] = [rect.left(), rect.top(), rect.right(), rect.bottom()].map(f64::from);
    Rect::new(x0, y0, x1, y1)
}

/// How much a transform enlarges lengths, averaged over directions.
pub fn mean_scale(transform: Transform) -> f32 {
    affine(transform).determinant().abs().sqrt() as f32
}

/// `None` for a path that is empty or not finite.
pub fn path(path: &BezPath) -> Option<Path> {
    let mut builder = PathBuilder::with_capacity(path.elements().len(), path.elements().len());
    let narrow = |point: Point| (point.x as f32, point.y as f32);
    for element in path {
        let (x, y) = narrow(element.end_point().unwrap_or_default());
        match element {
            PathEl::MoveTo(_) => builder.move_to(x, y),
            PathEl::LineTo(_) => builder.line_to(x, y),
            PathEl::QuadTo(control, _) => {
                let (x1, y1) = narrow(control);
                builder.quad_to(x1, y1, x, y);
            }
            PathEl::CurveTo(first, second, _) => {
                let [(x1, y1), (x2, y2)] = [first, second].map(narrow);
                builder.cubic_to(x1, y1, x2, y2, x, y);
            }
            PathEl::ClosePath => builder.close(),
        }
    }
    builder.finish()
}

/// The elements of `path` after `transform`.
pub fn elements(path: &Path, transform: Transform) -> impl Iterator<Item = PathEl> {
    let place = move |mut point: tiny_skia::Point| {
        transform.map_point(&mut point);
        Point::new(point.x.into(), point.y.into())
    };
    path.segments().map(move |segment| match segment {
        PathSegment::MoveTo(end) => PathEl::MoveTo(place(end)),
        PathSegment::LineTo(end) => PathEl::LineTo(place(end)),
        PathSegment::QuadTo(control, end) => PathEl::QuadTo(place(control), place(end)),
        PathSegment::CubicTo(first, second, end) => {
            PathEl::CurveTo(place(first), place(second), place(end))
        }
        PathSegment::Close => PathEl::ClosePath,
    })
}
