//! Which ways the strokes run near each point. One look-up tells whether a stroke may be there at all.

use std::f64::consts::PI;

use kurbo::{Size, Vec2};
use rayon::prelude::*;

pub const LEVELS: usize = 6;
/// The side of a cell at each level, as a power of two.
const SHIFTS: [u32; LEVELS] = [1, 2, 3, 4, 5, 6];
/// A heading is a byte, of which this many top bits choose one of eight bins.
const BIN_SHIFT: u8 = 5;

/// Grids of several sizes, with a bit in each cell for each eighth of a half turn.
#[derive(Debug)]
pub struct Headings {
    levels: Vec<Level>,
}

/// One grid. A stroke shows in the cells within about a cell's side of it.
#[derive(Debug)]
pub struct Level {
    pub side: f64,
    pub per_pixel: f32,
    rows: usize,
    pub columns: usize,
    pub cells: Vec<u8>,
}

/// The direction of a line, in 256ths of a half turn.
pub fn heading_of(way: Vec2) -> u8 {
    (way.atan2() * (256.0 / PI)).round() as i32 as u8
}

/// The bit of a cell that stands for a heading.
#[inline]
pub fn bin_of(heading: u8) -> u8 {
    1 << (heading >> BIN_SHIFT)
}

impl Headings {
    pub(super) fn of(chords: &[[[f32; 2]; 2]], size: Size) -> Self {
        let bins = |[from, to]: &[[f32; 2]; 2]| {
            let way = Vec2::new((to[0] - from[0]).into(), (to[1] - from[1]).into());
            let lower = heading_of(way).wrapping_sub(1 << (BIN_SHIFT - 1)) >> BIN_SHIFT;
            0b11_u8.rotate_left(lower.into())
        };
        let bins: Vec<u8> = chords.par_iter().map(bins).collect();
        let level = |shift: u32| {
            let mut level = Level::new(size, f64::from(1 << shift));
            (chords.iter().zip(&bins)).for_each(|(chord, &bins)| level.mark(chord, bins));
            level
        };
        Self {
            levels: SHIFTS.into_par_iter().with_max_len(1).map(level).collect(),
        }
    }

    /// The grids from the finest to the one whose reach is nearest to `slack` pixels.
    #[inline]
    pub fn within(&self, slack: f32) -> &[Level] {
        let nearest = ((slack * std::f32::consts::SQRT_2) as u32).max(2).ilog2() as usize;
        &self.levels[..nearest.min(SHIFTS.len())]
    }

    /// The grid at a position among those.
    #[inline]
    pub fn level(&self, level: usize) -> &Level {
        &self.levels[level]
    }

    pub fn coarsest(&self) -> &Level {
        &self.levels[SHIFTS.len() - 1]
    }
}

impl Level {
    fn new(size: Size, side: f64) -> Self {
        let [columns, rows] = [size.width, size.height].map(|length| (length / side) as usize + 3);
        Self {
            side,
            per_pixel: side.recip() as f32,
            rows,
            columns,
            cells: vec![0; columns * rows],
        }
    }

    fn mark(&mut self, chord: &[[f32; 2]; 2], bins: u8) {
        let per_pixel = self.per_pixel;
        let in_cells = |[x, y]: [f32; 2]| (x * per_pixel - 0.5, y * per_pixel - 0.5);
        let ((x, y), (to_x, to_y)) = (in_cells(chord[0]), in_cells(chord[1]));
        let (columns, rows) = (self.columns, self.rows);
        let steps = ((to_x - x).abs().max((to_y - y).abs()) as usize + 1).min(4 * (columns + rows));
        let (across, down) = ((to_x - x) / steps as f32, (to_y - y) / steps as f32);
        for step in (0..steps).map(|step| step as f32 + 0.5) {
            let (column, row) = (
                (x + across * step) as i32 as usize,
                (y + down * step) as i32 as usize,
            );
            if column < columns - 2 && row < rows - 2 {
                let cells = &mut self.cells[row * columns + column..][..columns + 2];
                [0, 1, columns, columns + 1]
                    .into_iter()
                    .for_each(|at| cells[at] |= bins);
            }
        }
    }

    /// Whether a stroke with about this heading runs near a point, which is given in cells. It takes no branch.
    #[inline(always)]
    pub fn has(&self, x: f32, y: f32, heading: u8) -> bool {
        self.cells[self.position(x, y) as usize] & bin_of(heading) != 0
    }

    /// The cells at some points, which are given in pixels.
    #[inline]
    pub fn at_each<const N: usize>(&self, xs: &[f32; N], ys: &[f32; N]) -> [u8; N] {
        // The positions come first, as that loop compiles to vector instructions.
        let (mut positions, mut cells) = ([0; N], [0; N]);
        for at in 0..N {
            positions[at] = self.position(xs[at] * self.per_pixel, ys[at] * self.per_pixel);
        }
        for (cell, &position) in cells.iter_mut().zip(&positions) {
            *cell = self.cells[position as usize];
        }
        cells
    }

    #[inline(always)]
    fn position(&self, x: f32, y: f32) -> u32 {
        /// Adding this leaves a number's whole part in its last bits. That is quicker than a cast.
        const WHOLE: f32 = 12_582_912.0;
        // A negative number wraps to a huge one, which is then taken for the last column or row, as those are bare.
        let whole = |number: f32, most: usize| {
            let whole = (number - 0.5 + WHOLE)
                .to_bits()
                .wrapping_sub(WHOLE.to_bits());
            whole.min(most as u32 - 1)
        };
        whole(y, self.rows) * self.columns as u32 + whole(x, self.columns)
    }
}
