//! Which way the edges of the ink face, in each cell of a grid over the symbol's body.

use std::array::from_fn;
use std::f64::consts::FRAC_PI_2;
use std::sync::LazyLock;

use kurbo::{Affine, Point, Vec2};
use serde::{Deserialize, Serialize};

use super::body::body;
use super::{Descriptor, Glyph, byte, sectors};
use crate::geometry::polygon;

/// The symbol is redrawn this many pixels a side, which smooths a shaky hand.
const CANVAS: usize = 48;
const GRID: usize = 8;
const WAYS: usize = 8;
const LENGTH: usize = GRID * GRID * WAYS;
/// The canvas reaches this many standard deviations of the body from its centre.
const REACH: f64 = 2.1;
/// How far a long body is squeezed towards a square: 0 not at all, and 1 wholly.
const SQUEEZE: f64 = 0.7;
/// The standard deviation, in cells, of the area that a cell gathers from.
const GATHER: f32 = 0.55;
/// No entry of a unit vector of this length comes near a third, so bytes are spent on less.
const GAIN: f32 = 3.0;
/// A likeness that needs a quarter turn or a mirror counts as this much farther,
const TURNED: f32 = 1.13;
/// and one that needs any other angle as this much.
const SLANTED: f32 = 1.28;
/// A body is long if its two variances differ by this share of their sum, as at about five to three.
const LONG: f64 = 0.5;
/// The edges' main direction is sought among so many in a quarter turn.
const SLANTS: usize = 18;
/// Their votes are smoothed so many times, so that a direction which falls between two is not split.
const SMOOTHINGS: usize = 2;

type Canvas = [[f32; CANVAS]; CANVAS];

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Grid(#[serde(with = "serde_bytes")] [u8; LENGTH]);

/// Holds at any position and size, and nearly as well turned or mirrored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edges {
    as_drawn: Grid,
    /// After the turn that brings a long body, or else most edges, level or upright.
    squared: Grid,
}

impl Descriptor for Edges {
    fn of(glyph: &Glyph) -> Self {
        let body = body(glyph);
        let draw = |turn, squeeze| glyph.drawn(framing(&body, turn, squeeze));
        let slant = long_axis(&body).unwrap_or_else(|| main_slant(&draw(0.0, 0.0)));
        Self {
            as_drawn: Grid::of(&draw(0.0, SQUEEZE)),
            squared: Grid::of(&draw(-slant, SQUEEZE)),
        }
    }

    fn distance(&self, other: &Self) -> f32 {
        self.measurer()(other)
    }

    fn measurer(&self) -> impl Fn(&Self) -> f32 + Sync {
        let (as_drawn, squared) = (self.as_drawn.poses(), self.squared.poses());
        move |other| {
            let [upright, turned] = other.as_drawn.distances(&as_drawn);
            let slanted = other.squared.distances(&squared).into_iter();
            slanted.fold(upright.min(TURNED * turned), |least, next| {
                least.min(SLANTED * next)
            })
        }
    }
}

/// The map that turns the body and fits it to the canvas.
fn framing(body: &[Point], turn: f64, squeeze: f64) -> Affine {
    let turned = Affine::rotate(turn).pre_translate(-polygon::centre(body).to_vec2());
    let offsets = body.iter().map(|&point| turned * point);
    let squares: Vec2 = offsets.map(|at| Vec2::new(at.x * at.x, at.y * at.y)).sum();
    // The added pixel keeps a bare line from being stretched without end.
    let [wide, tall] = [squares.x, squares.y].map(|sum| (sum / body.len() as f64).sqrt() + 1.0);
    let mean = (wide * wide).midpoint(tall * tall).sqrt();
    let half = CANVAS as f64 / 2.0;
    let scale = |own: f64| half / (REACH * mean * (own / mean).powf(squeeze));
    turned
        .then_scale_non_uniform(scale(wide), scale(tall))
        .then_translate(Vec2::new(half, half))
}

/// The column, row, strength and direction of the slope at each pixel that has one.
fn slopes(canvas: &Canvas) -> impl Iterator<Item = (usize, usize, f32, f32)> {
    /// A small blur followed by Sobel's filter, across and along the slope.
    const SMOOTH: [f32; 5] = [1.0, 4.0, 6.0, 4.0, 1.0];
    const DIFFER: [f32; 5] = [-1.0, -2.0, 0.0, 2.0, 1.0];
    let across = filtered(&filtered(canvas, DIFFER), SMOOTH);
    let down = filtered(&filtered(canvas, SMOOTH), DIFFER);
    (0..CANVAS * CANVAS).filter_map(move |at| {
        let (x, y) = (at % CANVAS, at / CANVAS);
        let (across, down) = (across[y][x], down[y][x]);
        let strength = (across * across + down * down).sqrt();
        (strength > 0.0).then(|| (x, y, strength, down.atan2(across)))
    })
}

/// Filters the rows and gives them as columns, so that two calls filter both ways.
fn filtered(canvas: &Canvas, kernel: [f32; 5]) -> Canvas {
    let mut result = [[0.0; CANVAS]; CANVAS];
    for (y, row) in canvas.iter().enumerate() {
        let mut padded = [0.0; CANVAS + 4];
        padded[2..CANVAS + 2].copy_from_slice(row);
        let mut sums = [-0.0; CANVAS];
        for (shift, by) in kernel.into_iter().enumerate() {
            add_times(&mut sums, &padded[shift..], by);
        }
        for (column, sum) in result.iter_mut().zip(sums) {
            column[y] = sum;
        }
    }
    result
}

/// Whole rows are added at once, since no sum then waits for the one before it.
fn add_times(sums: &mut [f32], values: &[f32], weight: f32) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * weight;
    }
}

/// The direction of the body's length, if it is long.
fn long_axis(body: &[Point]) -> Option<f64> {
    let centre = polygon::centre(body);
    let offsets = || body.iter().map(|&point| point - centre);
    // Doubling the angles makes opposite offsets add up.
    let doubled: Vec2 = offsets()
        .map(|at| Vec2::new(at.x * at.x - at.y * at.y, 2.0 * at.x * at.y))
        .sum();
    (doubled.hypot() > LONG * offsets().map(Vec2::hypot2).sum::<f64>())
        .then(|| doubled.atan2() / 2.0)
}

/// The angle, within a quarter turn, that most edges face.
fn main_slant(canvas: &Canvas) -> f64 {
    let mut votes = [0.0; SLANTS];
    for (.., strength, direction) in slopes(canvas) {
        // Four times the angle is the same for edges a quarter turn apart.
        let folded = (4.0 * direction).rem_euclid(std::f32::consts::TAU);
        for (slant, share) in sectors(folded, SLANTS) {
            votes[slant] += share * strength;
        }
    }
    let around =
        |of: &[f32; SLANTS], at: usize| [SLANTS - 1, 0, 1].map(|by| of[(at + by) % SLANTS]);
    for _ in 0..SMOOTHINGS {
        votes = from_fn(|at| around(&votes, at).iter().sum::<f32>() + votes[at]);
    }
    let peak = (0..SLANTS).max_by(|&one, &other| votes[one].total_cmp(&votes[other]));
    let peak = peak.unwrap_or(0);
    // The top of the parabola through the peak and its neighbours.
    let [before, top, after] = around(&votes, peak);
    let past = (after - before) / (2.0 * (2.0 * top - before - after)).max(f32::MIN_POSITIVE);
    (peak as f64 + f64::from(past)) / SLANTS as f64 * FRAC_PI_2
}

impl Grid {
    fn of(canvas: &Canvas) -> Self {
        let gathered: [[f32; GRID]; CANVAS] = from_fn(|pixel| {
            let place = (pixel as f32 + 0.5) / CANVAS as f32 * GRID as f32 - 0.5;
            from_fn(|cell| (-0.5 * ((place - cell as f32) / GATHER).powi(2)).exp())
        });
        let mut rows = [[[0.0_f32; GRID]; WAYS]; CANVAS];
        for (x, y, strength, direction) in slopes(canvas) {
            for (way, share) in sectors(direction, WAYS) {
                for (sum, weight) in rows[y][way].iter_mut().zip(gathered[x]) {
                    *sum += weight * share * strength;
                }
            }
        }
        let mut bands = [[[0.0; GRID]; WAYS]; GRID];
        for (row, weights) in rows.iter().zip(gathered) {
            for (band, weight) in bands.iter_mut().zip(weights) {
                add_times(band.as_flattened_mut(), row.as_flattened(), weight);
            }
        }
        let cells: [[f32; WAYS]; GRID * GRID] =
            from_fn(|cell| from_fn(|way| bands[cell / GRID][way][cell % GRID]));
        let usual = cells.as_flattened().iter().sum::<f32>() / cells.len() as f32;
        let entries: [f32; LENGTH] = from_fn(|at| {
            let (cell, way) = (at / WAYS, at % WAYS);
            let [x, y] =
                [cell % GRID, cell / GRID].map(|at| (2 * at + 1) as f32 / GRID as f32 - 1.0);
            // Bold and faint strokes count nearly alike. The middle counts most, for many symbols
            // differ only in what a circle or a box holds, and strays lie at the rim.
            let share = cells[cell][way] / (cells[cell].iter().sum::<f32>() + usual);
            share.sqrt() * (-x * x - y * y).exp()
        });
        let norm = entries
            .iter()
            .map(|entry| entry * entry)
            .sum::<f32>()
            .sqrt();
        Self(entries.map(|entry| byte(GAIN * entry / norm)))
    }

    /// To the first of another grid's poses, and to the nearest of the rest.
    fn distances(&self, poses: &Poses) -> [f32; 2] {
        let own = self.0.map(i16::from);
        let squares = dot(&own, &own) + poses.square;
        let [first, rest @ ..] = poses.grids.each_ref().map(|pose| dot(pose, &own));
        [first, rest.into_iter().fold(0, i32::max)]
            .map(|product| ((squares - 2 * product) as f32).sqrt() / (255.0 * GAIN))
    }

    /// Itself first, and then its other quarter turns and their mirror images.
    fn poses(&self) -> Poses {
        let mut grids = [[0; LENGTH]; 8];
        for (entry, &source) in grids.as_flattened_mut().iter_mut().zip(&*POSED) {
            *entry = i16::from(self.0[usize::from(source)]);
        }
        let square = dot(&grids[0], &grids[0]);
        Poses { grids, square }
    }
}

/// For each entry of each pose, the entry of the grid that it comes from.
static POSED: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let source = |pose: usize, at: usize| {
        let (mut x, mut y, mut way) = (at / WAYS % GRID, at / WAYS / GRID, at % WAYS);
        if pose >= 4 {
            (x, way) = (GRID - 1 - x, WAYS + WAYS / 2 - way);
        }
        for _ in 0..pose % 4 {
            (x, y, way) = (GRID - 1 - y, x, way + WAYS / 4);
        }
        ((y * GRID + x) * WAYS + way % WAYS) as u16
    };
    Vec::from_iter((0..8 * LENGTH).map(|at| source(at / LENGTH, at % LENGTH)))
});

/// A grid in its eight poses, and the square of its length.
struct Poses {
    grids: [[i16; LENGTH]; 8],
    square: i32,
}

/// Most of a search's time goes here. As plain loops over fixed blocks, it compiles to eight
/// products an instruction. One loop gives four, and iterators may not be inlined at all.
#[inline(never)]
fn dot(one: &[i16; LENGTH], other: &[i16; LENGTH]) -> i32 {
    const BLOCK: usize = 32;
    let mut total = 0;
    for block in 0..LENGTH / BLOCK {
        let mut sum = 0;
        for at in 0..BLOCK {
            sum += i32::from(one[block * BLOCK + at]) * i32::from(other[block * BLOCK + at]);
        }
        total += sum;
    }
    total
}
