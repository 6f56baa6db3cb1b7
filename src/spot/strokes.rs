//! Some marks as straight pieces and fills, to ask how far a point is from their ink.

use kurbo::{Line, Point, Rect};

use crate::ink::geometry::{TINY, polygon};
use crate::ink::scene::Mark;

/// So many pieces are measured at a time.
const PACK: usize = 8;

/// Some pieces by coordinate, which compiles to vector instructions: start, way, one over its square, and swell.
type Pack = [[f32; PACK]; 6];

#[derive(Clone, Debug, Default)]
pub struct Strokes {
    /// Each with how far its ink reaches beyond what the thin pen's would.
    pieces: Vec<(Line, f64)>,
    packs: Vec<Pack>,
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
        strokes.packs = packs(&strokes.pieces);
        strokes
    }

    /// The pieces of the first `count` marks that come within `area`.
    pub fn earlier(&self, count: usize, area: Rect) -> Self {
        let pieces = self.pieces[..self.starts[count]].iter().copied();
        let is_near = |&(line, swell): &(Line, f64)| {
            Rect::from_points(line.p0, line.p1)
                .inflate(swell, swell)
                .overlaps(area)
        };
        let pieces: Vec<_> = pieces.filter(is_near).collect();
        Self {
            packs: packs(&pieces),
            pieces,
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
        let mut least = [f32::INFINITY; PACK];
        for [xs, ys, across, down, per_square, swell] in &self.packs {
            for at in 0..PACK {
                let (x, y) = (point.x as f32 - xs[at], point.y as f32 - ys[at]);
                let share = ((x * across[at] + y * down[at]) * per_square[at]).clamp(0.0, 1.0);
                let (x, y) = (x - across[at] * share, y - down[at] * share);
                let gap = (x * x + y * y).sqrt() - swell[at];
                least[at] = if gap < least[at] { gap } else { least[at] };
            }
        }
        let least = least.into_iter().fold(f32::INFINITY, f32::min);
        least.max(0.0).into()
    }
}

/// The last pack repeats its pieces to be full.
fn packs(pieces: &[(Line, f64)]) -> Vec<Pack> {
    let pack = |pieces: &[(Line, f64)]| {
        let mut pack = Pack::default();
        for (at, &(line, swell)) in pieces.iter().cycle().take(PACK).enumerate() {
            let way = line.p1 - line.p0;
            let values = [
                line.p0.x,
                line.p0.y,
                way.x,
                way.y,
                way.hypot2().max(TINY).recip(),
                swell,
            ];
            (pack.iter_mut().zip(values)).for_each(|(row, value)| row[at] = value as f32);
        }
        pack
    };
    pieces.chunks(PACK).map(pack).collect()
}
