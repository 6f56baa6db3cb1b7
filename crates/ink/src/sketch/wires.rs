//! Where wires leave a symbol that was cut out of a sketched page.

use kurbo::{Line, Point};

use super::Sketch;
use crate::geometry::{BoxIndex, distance, polygon};

/// A wire comes within this many pens of its symbol's ink, since hands leave small gaps.
const TOUCH: f64 = 2.0;
/// It then gets this many pens clear of the symbol's hull. A stroke that only overshoots a corner does not.
const CLEAR: f64 = 6.0;

/// The strokes of a page, by their place.
pub struct Wires<'a> {
    page: &'a Sketch,
    index: BoxIndex,
}

impl<'a> Wires<'a> {
    pub fn of(page: &'a Sketch) -> Self {
        let boxes =
            (page.strokes.iter()).map(|stroke| polygon::bounds(stroke.points.iter().copied()));
        Self {
            page,
            index: BoxIndex::new(boxes),
        }
    }

    /// The first stretch of each wire that leaves `symbol`, running outwards.
    pub fn leaving(&self, symbol: &Sketch) -> Vec<Line> {
        let (touch, clear) = (TOUCH * self.page.pen, CLEAR * self.page.pen);
        let hull = polygon::hull(symbol.points().collect());
        let area = symbol.bounds().inflate(clear, clear);
        let outside = |point: Point| {
            if area.contains(point) {
                -polygon::depth(&hull, point)
            } else {
                clear
            }
        };
        let mut leads: Vec<Line> = Vec::new();
        for stroke in self.index.touching(area) {
            let points = &self.page.strokes[stroke].points;
            let mut places: Vec<(Point, f64)> = points
                .iter()
                .map(|&point| (point, outside(point)))
                .collect();
            for _ in 0..2 {
                places.reverse();
                let mut root = None;
                for &(point, outside) in &places {
                    if outside < touch && symbol.points().any(|own| distance(own, point) < touch) {
                        // Of the points that touch, the last one within the hull, or else the first.
                        root = root
                            .filter(|_| outside > self.page.pen / 2.0)
                            .or(Some(point));
                    } else if outside >= clear {
                        let is_new = |root: &Point| {
                            leads.iter().all(|lead| distance(lead.p0, *root) > clear)
                        };
                        let lead = root
                            .take()
                            .filter(is_new)
                            .map(|root| Line::new(root, point));
                        leads.extend(lead);
                    }
                }
            }
        }
        leads
    }
}
