//! The ink in one box, coarsely, so that it can be known again on a revision or a scan.

use kurbo::{Affine, Point, Rect};
use serde::{Deserialize, Serialize};

use crate::ink::geometry::quantile;
use crate::symbols::Sheet;

/// A cell is about so many pixels wide, and a side has between so many cells. Ink may be off by one cell.
const CELL: f64 = 1.5;
const CELLS: (f64, f64) = (8.0, 64.0);
/// A cell is probed at each pixel, but no more often than this each way.
const MOST_PROBES: f64 = 6.0;
/// Ink is darker than the paper by this many levels, and has this share of the darkest ink's depth.
const FAINTEST: f64 = 25.0;
const LEAST_DEPTH: f64 = 0.25;
/// The same ink keeps this share of its cells. A line may have been drawn over it, so less of the new ink need be old.
const KEPT: f64 = 0.92;
const EXPLAINED: f64 = 0.75;

/// Paper stretches in a scanner, so the ink is also sought this many pixels to each side.
const WARP: f64 = 2.5;

/// A bit for each cell that has ink, row by row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    columns: u32,
    rows: Vec<u64>,
}

impl Patch {
    /// The ink of a box in the file's units.
    pub fn of(sheet: &Sheet, bounds: Rect) -> Self {
        let size = sheet
            .to_units()
            .inverse()
            .transform_rect_bbox(bounds)
            .size();
        let cells =
            [size.width, size.height].map(|side| (side / CELL).clamp(CELLS.0, CELLS.1) as u32);
        Self::sampled(sheet, bounds, Affine::IDENTITY, cells)
    }

    /// Whether the ink that was in `bounds` is on a `sheet`, where a `map` between the files' units takes it.
    pub fn is_on(&self, sheet: &Sheet, bounds: Rect, map: Affine) -> bool {
        let cells = [self.columns, self.rows.len() as u32].map(|count| count.min(u64::BITS));
        let is_at = |(x, y): (f64, f64)| {
            let nudge = sheet.to_units()
                * Affine::translate((WARP * x, WARP * y))
                * sheet.to_units().inverse();
            let new = Self::sampled(sheet, bounds, nudge * map, cells);
            self.share_near(&new) >= KEPT && new.share_near(self) >= EXPLAINED
        };
        let steps = [0.0, -1.0, 1.0];
        (steps.iter()).any(|&y| steps.iter().any(|&x| is_at((x, y))))
    }

    fn sampled(sheet: &Sheet, bounds: Rect, map: Affine, [columns, rows]: [u32; 2]) -> Self {
        let cell = (
            bounds.width() / f64::from(columns),
            bounds.height() / f64::from(rows),
        );
        let to_pixels = sheet.to_units().inverse()
            * map
            * Affine::translate(bounds.origin().to_vec2())
            * Affine::scale_non_uniform(cell.0, cell.1);
        let side = to_pixels
            .transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0))
            .size()
            .max_side();
        let probes = side.ceil().clamp(1.0, MOST_PROBES) as u32;
        let darkest = |cell: u32| {
            let along = |whole: u32, part: u32| {
                f64::from(whole) + (f64::from(part) + 0.5) / f64::from(probes)
            };
            let point = |probe| {
                Point::new(
                    along(cell % columns, probe % probes),
                    along(cell / columns, probe / probes),
                )
            };
            let shades =
                (0..probes * probes).map(|probe| sheet.plot.shade.at(to_pixels * point(probe)));
            f64::from(shades.fold(0.0, f32::max))
        };
        let shades: Vec<f64> = (0..columns * rows).map(darkest).collect();
        let [paper, ink] =
            [0.05, 1.0].map(|share| quantile(&mut shades.clone(), share).unwrap_or(0.0));
        let least = paper + FAINTEST.max(LEAST_DEPTH * (ink - paper));
        let bits = |row: &[f64]| {
            row.iter()
                .fold(0, |bits, &shade| bits << 1 | u64::from(shade > least))
        };
        Self {
            columns,
            rows: shades.chunks(columns.max(1) as usize).map(bits).collect(),
        }
    }

    /// The share of its inked cells that are, or touch, an inked cell of `other`. With none, it is all of them.
    fn share_near(&self, other: &Self) -> f64 {
        let (mut near, mut all) = (0, 0);
        for (at, row) in self.rows.iter().enumerate() {
            let about = other.rows.iter().take(at + 2).skip(at.saturating_sub(1));
            let spread = about.fold(0, |spread, bits| spread | bits | bits << 1 | bits >> 1);
            (near, all) = (near + (row & spread).count_ones(), all + row.count_ones());
        }
        if all == 0 {
            1.0
        } else {
            f64::from(near) / f64::from(all)
        }
    }
}
