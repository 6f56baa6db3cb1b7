//! The extent of a part: a point, an open chain of sides, or the region that a closed chain bounds.

use std::sync::OnceLock;

use kurbo::{Point, Rect};

use crate::geometry::{BoxIndex, Curve, TINY, distance, polygon};

/// An outline with more sides than this gets an index of them.
const MOST_SCANNED: usize = 48;

/// One or more points, joined by straight sides.
#[derive(Debug)]
pub struct Outline {
    points: Vec<Point>,
    closed: bool,
    bounds: Rect,
    index: OnceLock<Box<BoxIndex>>,
}

impl Outline {
    /// A chain through `points`, of which there must be one or more.
    pub fn open(points: Vec<Point>) -> Self {
        Self {
            bounds: polygon::bounds(points.iter().copied()),
            points,
            closed: false,
            index: OnceLock::new(),
        }
    }

    /// The region within `corners`, of which there must be one or more.
    pub fn closed(corners: Vec<Point>) -> Self {
        Self {
            closed: true,
            ..Self::open(corners)
        }
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn is_point(&self) -> bool {
        self.points.len() == 1
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// A point has one side, of no length.
    fn side_count(&self) -> usize {
        (self.points.len() - usize::from(!self.closed)).max(1)
    }

    fn side(&self, number: usize) -> [Point; 2] {
        let next = self.points.get(number + 1).unwrap_or(&self.points[0]);
        [self.points[number], *next]
    }

    pub fn sides(&self) -> impl Iterator<Item = [Point; 2]> + '_ {
        (0..self.side_count()).map(|number| self.side(number))
    }

    /// The sides whose boxes touch `area`.
    pub fn sides_near(&self, area: Rect) -> impl Iterator<Item = [Point; 2]> + '_ {
        let index = (self.side_count() > MOST_SCANNED).then(|| {
            let boxes = (0..self.side_count()).map(|number| box_of(self.side(number)));
            self.index.get_or_init(|| Box::new(BoxIndex::new(boxes)))
        });
        let scanned = if index.is_some() {
            0
        } else {
            self.side_count()
        };
        let indexed = index
            .into_iter()
            .flat_map(move |index| index.touching(area));
        (0..scanned)
            .chain(indexed)
            .map(|number| self.side(number))
            .filter(move |&side| box_of(side).overlaps(area))
    }

    pub fn length(&self) -> f64 {
        self.sides().map(|[from, to]| distance(from, to)).sum()
    }

    pub fn area(&self) -> f64 {
        if self.closed {
            polygon::signed_area(&self.points).abs()
        } else {
            0.0
        }
    }

    /// The centre of gravity of the region, or else of the chain.
    pub fn centre(&self) -> Point {
        let first = self.points[0];
        let (mut sum, mut total) = (kurbo::Vec2::ZERO, 0.0);
        for [from, to] in self.sides().map(|side| side.map(|point| point - first)) {
            let (weight, centre) = if self.closed {
                (from.cross(to), (from + to) / 3.0)
            } else {
                ((to - from).hypot(), (from + to) / 2.0)
            };
            sum += centre * weight;
            total += weight;
        }
        if total.abs() > TINY {
            first + sum / total
        } else {
            self.bounds.center()
        }
    }

    /// Whether `point` lies in the region. Nothing lies in an open chain.
    pub fn surrounds(&self, point: Point) -> bool {
        let ray = Rect::new(point.x, point.y, self.bounds.x1, point.y);
        let crosses = |&[from, to]: &[Point; 2]| polygon::crosses_ray(from, to, point);
        self.closed
            && self.bounds.contains(point)
            && self.sides_near(ray).filter(crosses).count() % 2 == 1
    }

    /// Whether a side passes within `reach` of `point`.
    pub fn passes(&self, point: Point, reach: f64) -> bool {
        self.sides_near(box_of([point; 2]).inflate(reach, reach))
            .any(|[from, to]| Curve::line(from, to).distance(point) <= reach)
    }

    /// The least distance between the sides of the two, if it is at most `reach`.
    pub fn gap(&self, other: &Self, reach: f64) -> Option<f64> {
        if self.side_count() > other.side_count() {
            return other.gap(self, reach);
        }
        let mut least = None;
        for own in self.sides() {
            let reach = least.unwrap_or(reach);
            let near = other.sides_near(box_of(own).inflate(reach, reach));
            let gaps = near.map(|side| between(own, side));
            least = gaps
                .filter(|&gap| gap <= reach)
                .chain(least)
                .reduce(f64::min);
        }
        least
    }

    /// `count` points that are evenly spaced along the sides.
    pub fn beads(&self, count: usize) -> Vec<Point> {
        let spacing = self.length() / count as f64;
        let (mut beads, mut start) = (Vec::with_capacity(count), 0.0);
        for [from, to] in self.sides() {
            let side = Curve::line(from, to);
            let end = start + side.length();
            while beads.len() < count && (beads.len() as f64 + 0.5) * spacing <= end {
                beads.push(side.at((beads.len() as f64 + 0.5) * spacing - start).0);
            }
            start = end;
        }
        beads
    }

    /// About `count` points that are evenly spread over the region, or along a chain or a sliver.
    pub fn spread(&self, count: usize) -> Vec<Point> {
        let spacing = (self.area() / count as f64).sqrt();
        if spacing <= self.length() / (4 * count) as f64 {
            return self.beads(if self.is_point() { 1 } else { count });
        }
        let steps = |middle: f64, size: f64| {
            let count = (size / spacing).ceil();
            (0..count as usize)
                .map(move |step| middle + (step as f64 + 0.5 - count / 2.0) * spacing)
        };
        let (middle, size) = (self.bounds.center(), self.bounds.size());
        let grid = steps(middle.y, size.height)
            .flat_map(|y| steps(middle.x, size.width).map(move |x| Point::new(x, y)));
        let within: Vec<Point> = grid.filter(|&point| self.surrounds(point)).collect();
        if within.is_empty() {
            self.beads(count)
        } else {
            within
        }
    }
}

fn box_of([from, to]: [Point; 2]) -> Rect {
    Rect::from_points(from, to)
}

/// The distance between two sides.
fn between(one: [Point; 2], other: [Point; 2]) -> f64 {
    let straddles = |[from, to]: [Point; 2], [first, second]: [Point; 2]| {
        (to - from).cross(first - from) * (to - from).cross(second - from) < 0.0
    };
    if straddles(one, other) && straddles(other, one) {
        return 0.0;
    }
    let to_ends = |[from, to]: [Point; 2], ends: [Point; 2]| {
        ends.map(|end| Curve::line(from, to).distance(end))
    };
    let gaps = to_ends(one, other).into_iter().chain(to_ends(other, one));
    gaps.fold(f64::INFINITY, f64::min)
}

/// The corners of a polygon that follows the closed chain `points` within `tolerance`.
pub fn simplified(points: &[Point], tolerance: f64) -> Vec<Point> {
    // The chain is cut where it is surely no straight stretch.
    let centre = polygon::centre(points);
    let reach = |index: &usize| distance(points[*index], centre);
    let first = (0..points.len()).max_by(|one, other| reach(one).total_cmp(&reach(other)));
    let Some(first) = first else {
        return Vec::new();
    };
    let round = [&points[first..], &points[..=first]].concat();
    // Most of a drawing's edges are straight runs of pixels, within which no corner lies.
    let turning = round
        .windows(3)
        .filter(|run| run[1] - run[0] != run[2] - run[1]);
    let mut chain = vec![round[0]];
    chain.extend(turning.map(|run| run[1]).chain([round[0]]));
    polygon::corners_of_chain(&chain, tolerance)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn star(x: f64, radii: &[f64]) -> Vec<Point> {
        let step = std::f64::consts::TAU / radii.len() as f64;
        let corner = |(index, radius): (usize, &f64)| {
            Point::new(x, 0.0) + kurbo::Vec2::from_angle(index as f64 * step) * *radius
        };
        radii.iter().enumerate().map(corner).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_index_of_sides_changes_no_answer(
            radii in prop::collection::vec(5.0..50.0, 3..120),
            x in -90.0..90.0,
        ) {
            let (one, other) = (star(0.0, &radii), star(x, &radii[..3]));
            let (big, small) = (Outline::closed(one.clone()), Outline::closed(other.clone()));
            let pairs = big.sides().flat_map(|own| small.sides().map(move |side| between(own, side)));

            prop_assert_eq!(big.gap(&small, 1e3), pairs.reduce(f64::min));
            prop_assert_eq!(big.surrounds(other[1]), polygon::contains(&one, other[1]));
        }
    }
}
