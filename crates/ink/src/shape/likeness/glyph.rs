//! One symbol's ink, cleaned and cut out: what every descriptor starts from.

use image::imageops::{self, FilterType};
use image::{GrayImage, Luma};
use kurbo::{Affine, Point};
use serde::{Deserialize, Serialize};

use crate::bitmap::Bitmap;
use crate::geometry::{distance, polygon};
use crate::read::threshold;
use crate::trace::components;

/// Larger ink is reduced to this many pixels a side. No descriptor sees finer detail.
const SIDE: usize = 128;
/// A piece with less than this share of the largest one's ink is dirt.
const SPECK: f64 = 0.012;

/// A symbol of at most 128 pixels a side, as runs, so that a large collection fits in memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Glyph {
    /// Three bytes a run: its row, its first column and its length.
    #[serde(with = "serde_bytes")]
    runs: Vec<u8>,
}

impl Glyph {
    /// The symbol in a picture, or None if that is blank.
    pub fn of_picture(grey: &GrayImage) -> Option<Self> {
        // In a small picture, the greys say where an edge lies between the pixels.
        let times = SIDE as u32 / grey.width().max(grey.height()).max(1);
        if times < 2 {
            return Self::of_ink(&threshold(grey));
        }
        let (width, height) = (grey.width() * times, grey.height() * times);
        let enlarged = imageops::resize(grey, width, height, FilterType::CatmullRom);
        Self::of_ink(&threshold(&enlarged))
    }

    /// None if there is no ink.
    pub fn of_ink(ink: &Bitmap) -> Option<Self> {
        let mut pieces = components(ink);
        let largest = pieces.iter().map(|piece| piece.area).max()?;
        pieces.retain(|piece| piece.area as f64 >= SPECK * largest as f64);
        let boxes = pieces.iter().map(|piece| piece.bounds);
        let bounds = boxes.reduce(|all, next| all.union(next))?;
        let longest = (bounds.size().max_side() as usize).max(SIDE);
        let place = |pixel: usize, origin: f64| (pixel - origin as usize) * SIDE / longest;
        let mut reduced = Bitmap::new(SIDE, SIDE);
        for (y, run) in pieces.iter().flat_map(|piece| &piece.runs) {
            let columns = place(run.start, bounds.x0)..place(run.end - 1, bounds.x0) + 1;
            reduced.set_run(place(*y, bounds.y0), columns, true);
        }
        let runs =
            (0..SIDE).flat_map(|y| reduced.runs(y).map(move |run| [y, run.start, run.len()]));
        Some(Self {
            runs: runs.flatten().map(|number| number as u8).collect(),
        })
    }

    fn runs(&self) -> impl Iterator<Item = [usize; 3]> {
        let (runs, _) = self.runs.as_chunks();
        runs.iter().map(|run| run.map(usize::from))
    }

    /// The ink, with `margin` pixels of paper round it.
    pub fn ink(&self, margin: usize) -> Bitmap {
        let (width, height) = self.runs().fold((1, 1), |(width, height), [y, x, length]| {
            (width.max(x + length), height.max(y + 1))
        });
        let mut ink = Bitmap::new(width + 2 * margin, height + 2 * margin);
        for [y, x, length] in self.runs() {
            ink.set_run(y + margin, x + margin..x + margin + length, true);
        }
        ink
    }

    /// The middle of each inked pixel.
    fn points(&self) -> impl Iterator<Item = Point> {
        self.runs().flat_map(|[y, first, length]| {
            (first..first + length).map(move |x| Point::new(x as f64 + 0.5, y as f64 + 0.5))
        })
    }

    /// The inked pixels about their centroid, scaled so that the farthest is just within 1 of it.
    pub(super) fn in_unit_disc(&self) -> Vec<[f32; 2]> {
        let points: Vec<Point> = self.points().collect();
        let centre = polygon::centre(&points);
        let reaches = points.iter().map(|&point| distance(point, centre));
        let radius = reaches.fold(0.0, f64::max) + 0.5;
        let offsets = points.iter().map(|&point| (point - centre) / radius);
        offsets.map(|way| [way.x as f32, way.y as f32]).collect()
    }

    /// How much ink each cell of a square gets when `map` carries the pixels there.
    pub(super) fn drawn<const N: usize>(&self, map: Affine) -> [[f32; N]; N] {
        let [a, b, c, d, ..] = map.as_coeffs();
        // A pixel that covers several cells is spread in as many pieces.
        let pieces = (a.hypot(b).max(c.hypot(d)).ceil() as usize).clamp(1, N);
        let offset = |piece: usize| (piece as f64 + 0.5) / pieces as f64 - 0.5;
        let mut cells = [[0.0; N]; N];
        for piece in 0..pieces * pieces {
            let shifted =
                map.pre_translate((offset(piece % pieces), offset(piece / pieces)).into());
            for point in self.points().map(|point| shifted * point) {
                let (x, y) = (point.x as f32 - 0.5, point.y as f32 - 0.5);
                if [x, y].iter().all(|at| (0.0..(N - 1) as f32).contains(at)) {
                    let (column, row) = (x as usize, y as usize);
                    let (right, down) = (x - column as f32, y - row as f32);
                    for (row, share) in [(row, 1.0 - down), (row + 1, down)] {
                        cells[row][column] += share * (1.0 - right);
                        cells[row][column + 1] += share * right;
                    }
                }
            }
        }
        cells
    }
}

/// Black ink on white, with `margin` pixels of paper round it.
pub fn picture(ink: &Bitmap, margin: u32) -> GrayImage {
    let [width, height] = [ink.width(), ink.height()].map(|side| side as u32 + 2 * margin);
    GrayImage::from_fn(width, height, |x, y| {
        let is_ink = ink.get(x as i32 - margin as i32, y as i32 - margin as i32);
        Luma([if is_ink { 0 } else { 255 }])
    })
}
