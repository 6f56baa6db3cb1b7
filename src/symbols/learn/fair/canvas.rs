//! An example's ink as a table of what covering each cell would gain.

use kurbo::Point;

use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::polygon;
use crate::ink::trace::pixel;

/// Covering paper loses this much for each 1 that covering ink gains, so that gaps are kept.
const PAPER: f32 = 1.3;
/// Covering ink twice loses a little, so that strokes do not wander into fills.
const OVERLAP: f32 = 0.02;
/// A spot is bare if one in so many of the cells about it is. Fewer are the fringe of a covered stroke.
const BARE_ONE_IN: usize = 7;
/// Bare spots are this many reaches apart, so that they are not all on one stroke's end.
const APART_IN_REACHES: usize = 3;

pub struct Canvas {
    /// The side of a cell, in the example's pixels.
    cell: f64,
    width: usize,
    worth: Vec<f32>,
    /// How many blots lie on each cell.
    layers: Vec<i8>,
    /// For each row, the running sum of its cells' gains. A polygon's gain is then a walk round its edge.
    sums: Vec<f32>,
}

impl Canvas {
    /// Covering the pixels of `ignored` gains and loses nothing.
    pub fn new(ink: &Bitmap, ignored: &Bitmap, cell: usize) -> Self {
        let (width, height) = (ink.width().div_ceil(cell), ink.height().div_ceil(cell));
        let (mut worth, share) = (vec![-PAPER; width * height], 1.0 / (cell * cell) as f32);
        for y in 0..ink.height() {
            for x in ink.runs(y).flatten() {
                let own = f32::from(!ignored.get(x as i32, y as i32));
                worth[y / cell * width + x / cell] += (PAPER + own) * share;
            }
        }
        let mut canvas = Self {
            cell: cell as f64,
            width,
            layers: vec![0; worth.len()],
            sums: vec![0.0; (width + 1) * height],
            worth,
        };
        (0..height).for_each(|row| canvas.sum(row));
        canvas
    }

    fn height(&self) -> usize {
        self.worth.len() / self.width
    }

    fn sum(&mut self, row: usize) {
        let cells = row * self.width..(row + 1) * self.width;
        let sums = &mut self.sums[row * (self.width + 1) + 1..];
        let mut total = 0.0;
        for ((sum, &worth), &layers) in (sums.iter_mut())
            .zip(&self.worth[cells.clone()])
            .zip(&self.layers[cells])
        {
            total += if layers > 0 { -OVERLAP } else { worth };
            *sum = total;
        }
    }

    /// Visits each row that a side of `outline` passes: where, and the signed share of the row's height.
    #[inline]
    fn walk(&self, outline: &[Point], mut visit: impl FnMut(usize, f64, f64)) {
        let scale = 1.0 / self.cell;
        for (from, to) in polygon::sides(outline).filter(|(from, to)| from.y != to.y) {
            let (slope, sign) = ((to.x - from.x) / (to.y - from.y), (to.y - from.y).signum());
            let (top, bottom) = (from.y.min(to.y) * scale, from.y.max(to.y) * scale);
            let at_zero = (from.x - slope * from.y) * scale;
            for row in pixel(top).max(0)..=pixel(bottom).min(self.height() as i32 - 1) {
                let (high, low) = (top.max(f64::from(row)), bottom.min(f64::from(row + 1)));
                let x = at_zero + slope * (high + low) / 2.0;
                visit(row as usize, x, sign * (low - high));
            }
        }
    }

    /// The new ink less the paper that a clockwise outline would cover, in pixels.
    pub fn gain(&self, outline: &[Point]) -> f64 {
        let (right, bottom) = (self.width as f64, self.height() as f64);
        let is_on = |point: &Point| {
            (0.0..right * self.cell).contains(&point.x)
                && (0.0..bottom * self.cell).contains(&point.y)
        };
        if !outline.iter().all(is_on) {
            return f64::NEG_INFINITY;
        }
        let mut gain = 0.0;
        self.walk(outline, |row, x, share| {
            let column = (x as usize).min(self.width - 1);
            let at = row * (self.width + 1) + column;
            let (before, after) = (f64::from(self.sums[at]), f64::from(self.sums[at + 1]));
            gain += share * (before + (after - before) * (x - column as f64));
        });
        gain * self.cell * self.cell
    }

    /// Lays an outline on the canvas with `layer` 1, or lifts it again with -1.
    pub fn lay(&mut self, outline: &[Point], layer: i8) {
        let bounds = polygon::bounds(outline.iter().copied());
        let cell = |coordinate: f64| (coordinate / self.cell + 0.5) as usize;
        let (rows, mut crossings) = (
            cell(bounds.y0)..cell(bounds.y1).min(self.height()),
            Vec::new(),
        );
        for row in rows {
            let y = (row as f64 + 0.5) * self.cell;
            let crossed = polygon::sides(outline).filter(|(from, to)| (from.y > y) != (to.y > y));
            crossings.clear();
            crossings.extend(crossed.map(|(from, to)| {
                let x = from.lerp(to, (y - from.y) / (to.y - from.y)).x;
                row * self.width + ((x / self.cell + 0.5) as usize).min(self.width)
            }));
            crossings.sort_unstable();
            for span in crossings.chunks_exact(2) {
                self.layers[span[0]..span[1]]
                    .iter_mut()
                    .for_each(|layers| *layers += layer);
            }
            self.sum(row);
        }
    }

    /// The worth of all that is covered, in pixels.
    pub fn covered(&self) -> f64 {
        let cells = self.worth.iter().zip(&self.layers);
        let worth: f32 = cells
            .map(|(&worth, &layers)| if layers > 0 { worth } else { 0.0 })
            .sum();
        f64::from(worth) * self.cell * self.cell
    }

    /// The points with the most bare ink within `reach`, best first and well apart.
    pub fn barest(&self, reach: f64, count: usize) -> Vec<Point> {
        let (reach, height) = ((reach / self.cell).ceil() as usize, self.height());
        let is_bare = |cell: usize| self.layers[cell] == 0 && self.worth[cell] > 0.5;
        let around = |at: usize, size: usize| at.saturating_sub(reach)..(at + reach + 1).min(size);
        let mut spots: Vec<(usize, usize, usize)> = (0..self.worth.len())
            .filter(|&cell| is_bare(cell))
            .map(|cell| (cell % self.width, cell / self.width))
            .map(|(x, y)| {
                let cells = around(y, height)
                    .flat_map(|y| around(x, self.width).map(move |x| y * self.width + x));
                (cells.filter(|&cell| is_bare(cell)).count(), x, y)
            })
            .filter(|&(bare, ..)| BARE_ONE_IN * bare >= (2 * reach + 1).pow(2))
            .collect();
        let mut chosen = Vec::new();
        while let Some(&(_, x, y)) = spots.iter().max().filter(|_| chosen.len() < count) {
            chosen.push(Point::new(
                (x as f64 + 0.5) * self.cell,
                (y as f64 + 0.5) * self.cell,
            ));
            spots.retain(|&(_, own_x, own_y)| {
                own_x.abs_diff(x).max(own_y.abs_diff(y)) > APART_IN_REACHES * reach
            });
        }
        chosen
    }
}
