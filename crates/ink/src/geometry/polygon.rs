//! Polygons as slices of their corners.

use kurbo::{Point, Rect};

use super::Curve;

/// Each side as its two ends, the closing side last.
pub fn sides(corners: &[Point]) -> impl Iterator<Item = (Point, Point)> + '_ {
    corners
        .iter()
        .copied()
        .zip(corners.iter().copied().cycle().skip(1))
}

/// Each side as a curve.
pub fn lines(corners: &[Point]) -> impl Iterator<Item = Curve> + '_ {
    sides(corners).map(|(from, to)| Curve::line(from, to))
}

/// The area, positive if the corners run clockwise on the page.
pub fn signed_area(corners: &[Point]) -> f64 {
    sides(corners)
        .map(|(from, to)| (from - corners[0]).cross(to - from))
        .sum::<f64>()
        / 2.0
}

/// The mean of the points.
pub fn centre(points: &[Point]) -> Point {
    let sum = points
        .iter()
        .fold(Point::ZERO, |sum, point| sum + point.to_vec2());
    (sum.to_vec2() / points.len().max(1) as f64).to_point()
}

/// The upright box round the points. With none it is an empty box at the origin.
pub fn bounds(points: impl IntoIterator<Item = Point>) -> Rect {
    let boxes = points
        .into_iter()
        .map(|point| Rect::from_points(point, point));
    boxes
        .reduce(|all, next| all.union(next))
        .unwrap_or_default()
}

/// Intersection over union.
pub fn overlap(one: Rect, other: Rect) -> f64 {
    let shared = one.intersect(other).area();
    shared / (one.area() + other.area() - shared)
}

/// Whether a side crosses the ray that runs to the right from `point`.
pub fn crosses_ray(from: Point, to: Point, point: Point) -> bool {
    (from.y > point.y) != (to.y > point.y)
        && ((to - from).cross(point - from) > 0.0) == (to.y > from.y)
}

pub fn contains(corners: &[Point], point: Point) -> bool {
    let crossed = sides(corners).filter(|&(from, to)| crosses_ray(from, to, point));
    crossed.count() % 2 == 1
}

/// The distance from `point` to the outline: positive inside, negative outside.
pub fn depth(corners: &[Point], point: Point) -> f64 {
    let distances = lines(corners).map(|side| side.distance(point));
    let nearest = distances.fold(f64::INFINITY, f64::min);
    if contains(corners, point) {
        nearest
    } else {
        -nearest
    }
}

/// The convex hull, clockwise on the page.
pub fn hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by(|one, other| one.x.total_cmp(&other.x).then(one.y.total_cmp(&other.y)));
    let mut hull: Vec<Point> = Vec::new();
    for _ in 0..2 {
        let floor = hull.len();
        for &point in &points {
            while let [.., before, last] = hull[floor..]
                && (last - before).cross(point - last) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

/// The point of an open chain that lies farthest from its chord, and how far.
pub fn farthest_from_chord(chain: &[Point]) -> (usize, f64) {
    let chord = Curve::line(chain[0], chain[chain.len() - 1]);
    let distances = chain.iter().map(|&point| chord.distance(point)).enumerate();
    distances.fold(
        (0, 0.0),
        |best, next| if next.1 > best.1 { next } else { best },
    )
}

/// The corners of a chain that follows `chain` within `tolerance`, all but its last (Douglas and Peucker).
pub fn corners_of_chain(chain: &[Point], tolerance: f64) -> Vec<Point> {
    let (mut corners, mut waiting) = (Vec::new(), vec![chain]);
    while let Some(stretch) = waiting.pop() {
        match farthest_from_chord(stretch) {
            (cut, deviation) if deviation > tolerance => {
                waiting.extend([&stretch[cut..], &stretch[..=cut]]);
            }
            _ => corners.push(stretch[0]),
        }
    }
    corners
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hull_keeps_the_outer_points_and_holds_the_inner() {
        let points = [(0.0, 0.0), (2.0, 1.0), (4.0, 0.0), (4.0, 4.0), (0.0, 4.0)].map(Point::from);
        let hull = hull(points.to_vec());
        assert_eq!((hull.len(), signed_area(&hull)), (4, 16.0));
        assert_eq!(depth(&hull, points[1]), 1.0);
        assert_eq!(depth(&hull, Point::new(7.0, 2.0)), -3.0);
    }
}
