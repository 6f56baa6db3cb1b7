//! The ink of one letter, or of a few that run together, and which glyphs are copies of each other.

use kurbo::{Point, Rect, Vec2};

/// A glyph is compared on a grid of this side, which spans so many times its radius of gyration.
const GRID: usize = 12;
const SPAN: f64 = 4.2;
/// The grids of two copies correlate this well,
const LIKENESS: f32 = 0.988;
/// their radii are within this ratio,
const SIZE_RATIO: f64 = 1.06;
/// and they stand equally high, to within this many radii and pixels.
const RISE_TOLERANCE: f64 = 0.5;
const RAGGED: f64 = 2.0;

/// Along its line, and up from the baseline.
#[derive(Clone)]
pub struct Glyph {
    pub bounds: Rect,
    /// Whether its left side is one straight stroke, as that of a B is and that of an 8 is not.
    pub has_stem: bool,
    centre: Point,
    radius: f64,
    /// Of length 1.
    grid: [f32; GRID * GRID],
}

impl Glyph {
    /// From its pixels, each with how inked it is.
    pub fn new(bounds: Rect, pixels: &[(Point, f64)]) -> Self {
        let mass = pixels
            .iter()
            .map(|pixel| pixel.1)
            .sum::<f64>()
            .max(f64::EPSILON);
        let moment = |sum: Vec2, &(at, shade): &(Point, f64)| sum + at.to_vec2() * shade;
        let centre = (pixels.iter().fold(Vec2::ZERO, moment) / mass).to_point();
        let spread = pixels
            .iter()
            .map(|(at, shade)| at.distance_squared(centre) * shade);
        let radius = (spread.sum::<f64>() / mass).sqrt().max(1.0);
        let cell = SPAN * radius / GRID as f64;
        // A tent as wide as a cell or a pixel hides where the pixels happen to fall.
        let reach = 1.3 * (1.0 / cell).max(1.0);
        let tent = |offset: f64| {
            let at = offset / cell + (GRID - 1) as f64 / 2.0;
            let cells = (at - reach).ceil() as usize..((at + reach + 1.0) as usize).min(GRID);
            cells.map(move |own| (own, (reach - (own as f64 - at).abs()).max(0.0)))
        };
        let mut grid = [0.0; GRID * GRID];
        for &(at, shade) in pixels {
            for (row, down) in tent(at.y - centre.y) {
                for (column, across) in tent(at.x - centre.x) {
                    grid[row * GRID + column] += (shade * down * across) as f32;
                }
            }
        }
        let length = dot(&grid, &grid).sqrt().max(f32::EPSILON);
        Self {
            bounds,
            has_stem: has_stem(bounds, pixels),
            centre,
            radius,
            grid: grid.map(|own| own / length),
        }
    }

    fn likeness(&self, other: &Self) -> Option<f32> {
        let may_be = self.radius.max(other.radius) < SIZE_RATIO * self.radius.min(other.radius)
            && (self.centre.y - other.centre.y).abs() < RISE_TOLERANCE * self.radius + RAGGED;
        (may_be.then(|| dot(&self.grid, &other.grid))).filter(|&likeness| likeness > LIKENESS)
    }
}

fn has_stem(bounds: Rect, pixels: &[(Point, f64)]) -> bool {
    /// The shares of its height at which a side is measured: the waist and the corners, and then the bellies.
    const HOLLOWS: [f64; 3] = [0.1, 0.52, 0.9];
    const BELLIES: [f64; 2] = [0.3, 0.74];
    /// The hollows of a straight side have this share of the ink of its bellies.
    const STRAIGHT: f64 = 0.95;
    let near = |offset: f64, reach: f64| (1.0 - offset.abs() / reach).max(0.0);
    // The ink in the first quarter of its width.
    let side = |share: f64| {
        let (y, width) = (bounds.y0 + share * bounds.height(), bounds.width());
        let weight = |at: &Point| {
            near(at.y - y, 1.0 + 0.03 * bounds.height())
                * near((at.x - bounds.x0).max(0.0), 0.35 * width)
        };
        pixels
            .iter()
            .map(|(at, shade)| shade * weight(at))
            .sum::<f64>()
    };
    let mean =
        |shares: &[f64]| shares.iter().map(|&share| side(share)).sum::<f64>() / shares.len() as f64;
    mean(&HOLLOWS) > STRAIGHT * mean(&BELLIES)
}

fn dot(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

/// The different glyphs of a page, each as its first copy.
#[derive(Default)]
pub struct Sorts(Vec<Glyph>);

impl Sorts {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The sort that a glyph is a copy of.
    pub fn find(&self, glyph: &Glyph) -> Option<usize> {
        let alike = (self.0.iter().enumerate())
            .filter_map(|(sort, own)| Some((sort, own.likeness(glyph)?)));
        alike
            .max_by(|one, other| one.1.total_cmp(&other.1))
            .map(|best| best.0)
    }

    /// The same, or else a new one.
    pub fn add(&mut self, glyph: &Glyph) -> usize {
        self.find(glyph).unwrap_or_else(|| {
            self.0.push(glyph.clone());
            self.0.len() - 1
        })
    }
}
