//! A hatch's boundary, and its pattern's lines cut to that.

use kurbo::{BezPath, Line, PathEl, Point, Shape, Vec2};

use super::curves::{self, LEAST_SIZE, Vertex};
use super::record::{Groups, Pair, numbers, runs, split_at};

/// A pattern that takes more steps than this to lay out is too fine to show.
const MAX_STEPS: f64 = 20e6;

/// Nor may it have more lines or dashes than this in one direction.
const MAX_DASHES: f64 = 200e3;
/// The chords of a boundary stray from it by this share of its size.
const ACCURACY: f64 = 1e-4;

/// Its loops, to be filled by the even-odd rule.
pub fn boundary(hatch: &[Pair]) -> Option<BezPath> {
    let (loops, _) = split_at(split_at(hatch, 91).1, 75);
    let mut boundary = BezPath::new();
    for groups in runs(loops, 92) {
        let mut path = BezPath::new();
        if groups.has_flag(92, 2) {
            let vertices: Vec<_> = runs(groups, 10)
                .map(|run| Vertex::of(run, [0.0; 2]))
                .collect();
            path = curves::polyline(&vertices, true);
        } else {
            for groups in runs(groups, 72) {
                curves::join(&mut path, edge(groups)?);
            }
        }
        boundary.extend(curves::closed(path));
    }
    Some(boundary)
}

fn edge(groups: &[Pair]) -> Option<BezPath> {
    let centre = groups.point(10);
    // A clockwise edge has its angles measured clockwise too.
    let hand = if groups.integer(73) == 0 { -1.0 } else { 1.0 };
    let size = groups.number(40).unwrap_or(0.0);
    let (start, end) = (groups.angle(50), groups.angle(51));
    match groups.integer(72) {
        1 => Some(curves::through([groups.point(10), groups.point(11)])),
        2 => Some(curves::arc(
            centre,
            size,
            hand * start,
            hand * curves::sweep(start, end),
        )),
        3 => {
            let major = groups.point(11).to_vec2();
            let [start, end] = [start, end].map(|angle| angle.sin().atan2(size * angle.cos()));
            let minor = major.turn_90() * size * hand;
            Some(curves::elliptic_arc(
                centre,
                major,
                minor,
                start,
                curves::sweep(start, end),
            ))
        }
        _ => curves::spline(groups, 94, 42),
    }
}

/// The pattern's lines inside the boundary, or `None` if there are too many.
pub fn lines(hatch: &[Pair], boundary: &BezPath) -> Option<Vec<Line>> {
    let mut sides = Vec::new();
    let (mut start, mut last) = (Point::ZERO, Point::ZERO);
    let tolerance = ACCURACY * boundary.bounding_box().size().max_side().max(LEAST_SIZE);
    kurbo::flatten(boundary, tolerance, |element| {
        let next = element.end_point().unwrap_or(start);
        match element {
            PathEl::MoveTo(_) => start = next,
            _ => sides.push([last, next]),
        }
        last = next;
    });
    let mut lines = Vec::new();
    for groups in runs(split_at(hatch, 78).1, 53) {
        Family::of(groups).cut_to(&sides, &mut lines)?;
    }
    Some(lines)
}

/// Parallel lines with the same dashes.
struct Family {
    base: Point,
    along: Vec2,
    /// From one line to the next.
    offset: Vec2,
    /// Gaps are negative.
    dashes: Vec<f64>,
}

impl Family {
    fn of(groups: &[Pair]) -> Self {
        let pair = |code| {
            Vec2::new(
                groups.number(code).unwrap_or(0.0),
                groups.number(code + 1).unwrap_or(0.0),
            )
        };
        Self {
            base: pair(43).to_point(),
            along: Vec2::from_angle(groups.angle(53)),
            offset: pair(45),
            dashes: numbers(groups, 49).collect(),
        }
    }

    fn cut_to(&self, sides: &[[Point; 2]], lines: &mut Vec<Line>) -> Option<()> {
        let spacing = self.along.cross(self.offset);
        let rank = |point: Point| self.along.cross(point - self.base) / spacing;
        let ranks = || sides.iter().map(|side| rank(side[0]));
        let (first, last) = (
            ranks().fold(f64::MAX, f64::min).ceil(),
            ranks().fold(f64::MIN, f64::max),
        );
        if spacing == 0.0 || last - first > MAX_DASHES.min(MAX_STEPS / sides.len() as f64) {
            return None;
        }
        let before = lines.len();
        for number in first as i64..=last.floor() as i64 {
            let origin = self.base + self.offset * number as f64;
            let crossing = |&[from, to]: &[Point; 2]| {
                let [one, other] = [from, to].map(|end| self.along.cross(end - origin));
                ((one > 0.0) != (other > 0.0))
                    .then(|| self.along.dot(from.lerp(to, one / (one - other)) - origin))
            };
            let mut crossings: Vec<f64> = sides.iter().filter_map(crossing).collect();
            crossings.sort_by(f64::total_cmp);
            for &[from, to] in crossings.as_chunks().0 {
                let room = MAX_DASHES - (lines.len() - before) as f64;
                let inked = self.dashes_between(from, to, room)?;
                lines.extend(inked.iter().map(|&[from, to]| {
                    Line::new(origin + self.along * from, origin + self.along * to)
                }));
            }
        }
        Some(())
    }

    fn dashes_between(&self, from: f64, to: f64, room: f64) -> Option<Vec<[f64; 2]>> {
        let period: f64 = self.dashes.iter().map(|dash| dash.abs()).sum();
        if period == 0.0 {
            return Some(vec![[from, to]]);
        }
        let count = (((to - from) / period).ceil() + 1.0) * self.dashes.len() as f64;
        if count > room {
            return None;
        }
        let mut at = (from / period).floor() * period;
        let place = |&dash: &f64| {
            let (start, end) = (at.max(from), (at + dash).min(to));
            at += dash.abs();
            (dash >= 0.0 && start <= end).then_some([start, end])
        };
        Some(
            self.dashes
                .iter()
                .cycle()
                .take(count as usize)
                .filter_map(place)
                .collect(),
        )
    }
}
