//! Some marks as straight pieces and fills, to ask how far a point is from their ink.

use kurbo::{Line, Point, Rect};

use crate::ink::geometry::{TINY, polygon};
use crate::ink::scene::Mark;

#[derive(Clone, Debug, Default)]
pub struct Strokes {
    /// Each with how far its ink reaches beyond what the thin pen's would.
    pieces: Vec<(Line, f64)>,
    /// For each mark, how many pieces come before it.
    starts: Vec<usize>,
    fills: Vec<(Rect, Vec<Point>)>,
}

impl Strokes {
    pub fn of<'a>(marks: impl IntoIterator<Item = &'a Mark>, pen: f64) -> Self {
        let mut strokes = Self::default();
        for mark in marks {
            strokes.starts.push(strokes.pieces.len());
            if !mark.is_ink() {
                continue;
            }
            let mut points = mark.outline();
            if let Mark::Solid(corners) = mark {
                strokes
                    .fills
                    .push((polygon::bounds(points.iter().copied()), corners.clone()));
                points.push(corners[0]);
            }
            let swell = (mark.half_width() - pen / 2.0).max(0.0);
            (strokes.pieces).extend(
                points
                    .windows(2)
                    .map(|ends| (Line::new(ends[0], ends[1]), swell)),
            );
        }
        strokes
    }

    /// The pieces of the first `count` marks that come within `area`.
    pub fn earlier(&self, count: usize, area: Rect) -> Self {
        let pieces = self.pieces[..self.starts[count]].iter().copied();
        Self {
            pieces: pieces
                .filter(|&(line, swell)| {
                    Rect::from_points(line.p0, line.p1)
                        .inflate(swell, swell)
                        .overlaps(area)
                })
                .collect(),
            ..Self::default()
        }
    }

    pub fn is_filled(&self, point: Point) -> bool {
        (self.fills.iter())
            .any(|(bounds, corners)| bounds.contains(point) && polygon::contains(corners, point))
    }

    /// How far `point` is from the middle of the nearest stroke, were all drawn with the thin pen.
    pub fn gap(&self, point: Point) -> f64 {
        if self.is_filled(point) {
            return 0.0;
        }
        let gap = |&(line, swell): &(Line, f64)| {
            let (way, offset) = (line.p1 - line.p0, point - line.p0);
            let share = (offset.dot(way) / way.hypot2().max(TINY)).clamp(0.0, 1.0);
            (offset - way * share).hypot2().sqrt() - swell
        };
        self.pieces
            .iter()
            .map(gap)
            .fold(f64::INFINITY, f64::min)
            .max(0.0)
    }
}
