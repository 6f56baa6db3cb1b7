//! A picture summed up tile by tile, which is all that choosing its cuts needs.

use image::GrayImage;
use rayon::prelude::*;

use super::grid::{Grid, quantile};

/// The side of a tile in pixels: wider than most pens, yet light hardly changes across it.
pub const TILE: usize = 16;

/// A picture with no side longer than this may be one symbol, and so may be mostly ink.
const SYMBOL_PICTURE: u32 = 600;

/// The share of a picture, or of its rim, that a ground covers at least.
const GROUND_SHARE: f64 = 0.75;

/// The share of tiles taken to be bare paper, whose spread of levels is the noise.
const BARE_SHARE: f64 = 0.2;

/// A picture with fewer tiles than this may have ink in every one.
const FEW_TILES: usize = 150;

/// The side of the smaller tiles that then find bare paper between the strokes.
const SMALL_TILE: usize = 4;

/// Noise spreads at most this many times as far in a tile as in a small one.
const SPREAD_GROWTH: u8 = 3;

/// The levels found in each tile.
pub struct Tiles {
    pub darkest: Grid,
    pub lightest: Grid,
    mean: Grid,
}

impl Tiles {
    /// Sums up a picture that is not empty.
    pub fn of(grey: &GrayImage) -> Self {
        Self::with_side::<TILE>(grey)
    }

    fn with_side<const SIDE: usize>(grey: &GrayImage) -> Self {
        let width = grey.width() as usize;
        let bands = grey.par_chunks(width * SIDE);
        let tiles: Vec<[u8; 3]> = bands
            .flat_map_iter(|band| sum_up::<SIDE>(band, width))
            .collect();
        let [darkest, lightest, mean] = [0, 1, 2].map(|part| Grid {
            columns: width.div_ceil(SIDE),
            levels: tiles.iter().map(|tile| tile[part]).collect(),
        });
        Self {
            darkest,
            lightest,
            mean,
        }
    }

    /// The tiles of the picture's negative.
    pub fn inverted(&self) -> Self {
        Self {
            darkest: self.lightest.inverted(),
            lightest: self.darkest.inverted(),
            mean: self.mean.inverted(),
        }
    }

    /// How far the levels of `grey`'s bare paper spread within a tile.
    pub fn noise(&self, grey: &GrayImage) -> u8 {
        let spread = self.bare_spread();
        if self.mean.levels.len() >= FEW_TILES {
            return spread;
        }
        spread.min(
            Self::with_side::<SMALL_TILE>(grey)
                .bare_spread()
                .saturating_mul(SPREAD_GROWTH),
        )
    }

    fn bare_spread(&self) -> u8 {
        quantile(
            self.lightest
                .zip(&self.darkest, |light, dark| light - dark)
                .levels,
            BARE_SHARE,
        )
    }

    /// Whether `grey` shows light ink on a dark ground.
    pub fn ground_is_dark(&self, grey: &GrayImage) -> bool {
        let ground = if grey.width().max(grey.height()) <= SYMBOL_PICTURE {
            quantile(rim(grey), GROUND_SHARE)
        } else {
            quantile(self.mean.levels.iter().copied(), GROUND_SHARE)
        };
        let darkest = self.darkest.levels.iter().fold(u8::MAX, |a, &b| a.min(b));
        let lightest = self.lightest.levels.iter().fold(0, |a, &b| a.max(b));
        // The ground's level alone would take a dim photograph with a glint for a negative.
        ground - darkest < lightest - ground && self.detail_is_light()
    }

    /// Whether, where tiles have contrast, the lesser part of each is the light one.
    fn detail_is_light(&self) -> bool {
        let votes = (0..self.mean.levels.len()).map(|tile| {
            let [dark, light, mean] = [&self.darkest, &self.lightest, &self.mean]
                .map(|grid| i64::from(grid.levels[tile]));
            (light + dark - 2 * mean) * (light - dark)
        });
        votes.sum::<i64>() > 0
    }
}

/// The darkest, lightest and mean level of each tile in one row of tiles.
fn sum_up<const SIDE: usize>(band: &[u8], width: usize) -> Vec<[u8; 3]> {
    // Columns first, since whole rows at a time compile to vector instructions.
    let mut darkest = vec![u8::MAX; width];
    let mut lightest = vec![0; width];
    let mut sums = vec![0_u16; width];
    for row in band.chunks_exact(width) {
        for (((dark, light), sum), &level) in darkest
            .iter_mut()
            .zip(&mut lightest)
            .zip(&mut sums)
            .zip(row)
        {
            *dark = level.min(*dark);
            *light = level.max(*light);
            *sum += u16::from(level);
        }
    }
    let rows = band.len() / width;
    let tiles = darkest
        .chunks(SIDE)
        .zip(lightest.chunks(SIDE))
        .zip(sums.chunks(SIDE));
    tiles
        .map(|((dark, light), sums)| {
            [
                dark.iter().fold(u8::MAX, |a, &b| a.min(b)),
                light.iter().fold(0, |a, &b| a.max(b)),
                (sums.iter().sum::<u16>() / (rows * sums.len()) as u16) as u8,
            ]
        })
        .collect()
}

/// The pixels along the four edges.
fn rim(grey: &GrayImage) -> impl Iterator<Item = u8> {
    let (width, height) = grey.dimensions();
    let top_and_bottom = (0..width).flat_map(move |x| [(x, 0), (x, height - 1)]);
    let sides = (0..height).flat_map(move |y| [(0, y), (width - 1, y)]);
    top_and_bottom.chain(sides).map(|place| grey[place][0])
}
