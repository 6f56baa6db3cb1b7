//! Cutting leads short, since their length says nothing of the symbol.

use kurbo::{Point, Vec2};

use super::{Sketch, Stroke};
use crate::geometry::{distance, heading};

/// A lead is cut to this share of the breadth of its symbol.
const STUB: f64 = 0.25;
/// A stroke that runs right through may stand out this many times as far.
const THROUGH: f64 = 4.0;
/// A lead may stray from its line by this share of the size, and by this share of its own length.
const ASIDE: f64 = 0.03;
const DRIFT: f64 = 0.06;
/// Its direction is taken towards the points these shares of the size from its end, since it may be short or wavy.
const SIGHTS: [f64; 3] = [0.1, 0.22, 0.4];
/// Its line is checked for ink at so many stations a size. With ink at nearly all of them, it runs right through.
const STATIONS: f64 = 40.0;
const NEARLY_ALL: f64 = 0.9;
/// Strokes are given so many points a size before they are cut.
const FINE_STEPS: f64 = 96.0;
/// A stroke of no more points is a speck, which must not hide a lead that it lies beside.
const SPECK: usize = 3;

/// A straight stroke that stands out alone beyond all the other ink.
#[derive(Clone, Copy, Debug)]
pub struct Lead {
    pub end: Point,
    /// Outwards.
    pub way: Vec2,
    /// How far it stands out.
    pub length: f64,
    /// The extent of the whole sketch across it.
    pub breadth: f64,
}

impl Lead {
    /// Whether a point is left when the lead's length is cut off.
    pub fn spares(&self, point: Point) -> bool {
        (self.end - point).dot(self.way) >= self.length
    }
}

impl Sketch {
    pub fn leads(&self) -> Vec<Lead> {
        let size = self.size();
        let ends = self
            .strokes
            .iter()
            .flat_map(|stroke| [(stroke, 0), (stroke, 1)]);
        let loose = ends.filter(|&(stroke, end)| stroke.loose[end]);
        loose
            .filter_map(|(stroke, end)| self.lead(stroke, end, size))
            .collect()
    }

    fn lead(&self, stroke: &Stroke, end: usize, size: f64) -> Option<Lead> {
        let count = stroke.points.len();
        let inwards =
            (0..count).map(|at| stroke.points[if end == 0 { at } else { count - 1 - at }]);
        let end = inwards.clone().next()?;
        let towards = |share: f64| {
            let root = inwards
                .clone()
                .find(|&point| distance(point, end) > share * size)?;
            self.lead_along(end, heading(root, end), size)
        };
        SIGHTS
            .into_iter()
            .filter_map(towards)
            .max_by(|a, b| a.length.total_cmp(&b.length))
    }

    fn lead_along(&self, end: Point, way: Vec2, size: f64) -> Option<Lead> {
        let (mut length, mut left, mut right) = (f64::INFINITY, 0.0_f64, 0.0_f64);
        let (mut inked, mut depth) = (0_u64, 0.0_f64);
        for stroke in self
            .strokes
            .iter()
            .filter(|stroke| stroke.points.len() > SPECK)
        {
            for &point in &stroke.points {
                let (back, aside) = ((end - point).dot(way), (end - point).cross(way));
                (left, right, depth) = (left.max(aside), right.max(-aside), depth.max(back));
                if aside.abs() > ASIDE * size + DRIFT * back {
                    length = length.min(back);
                } else {
                    inked |= 1 << ((back / size * STATIONS) as u32).min(u64::BITS - 1);
                }
            }
        }
        // A stroke that runs right through, such as a long plate, is part of the body.
        let is_through = f64::from(inked.trailing_ones()) > NEARLY_ALL * depth / size * STATIONS;
        (length > 0.0 && length.is_finite()).then_some(Lead {
            end,
            way,
            length,
            breadth: (left + right) * if is_through { THROUGH } else { 1.0 },
        })
    }

    /// With no lead longer than a stub.
    pub fn trimmed(self) -> Self {
        self.without_leads().0
    }

    /// The same, and the strokes that were cut off.
    pub(super) fn without_leads(self) -> (Self, Vec<Stroke>) {
        let size = self.size();
        if size == 0.0 {
            return (self, Vec::new());
        }
        let fine = self.resampled(size / FINE_STEPS);
        let mut leads = fine.leads();
        for lead in &mut leads {
            lead.length -= STUB * lead.breadth;
        }
        leads.retain(|lead| lead.length > 0.0);
        let is_spared = |point: Point| leads.iter().all(|lead| lead.spares(point));
        let rest = fine.within(is_spared);
        if rest.strokes.is_empty() {
            return (self, Vec::new());
        }
        (rest, fine.within(|point| !is_spared(point)).strokes)
    }
}
