//! Where ink ends and paper begins in each tile.

use super::grid::{Grid, quantile};
use super::tiles::Tiles;

/// A wider spread than this is not noise, but hatching or a screen all over the picture.
const MAX_NOISE: u8 = 96;

/// How far ink lies below the paper at least, beyond the noise. Stains and creases are fainter.
const MIN_DEPTH: u8 = 14;

/// The share of that margin which suffices beside a clear mark, where a pencil line may fade.
const MARGIN_BESIDE_INK: f32 = 0.6;

/// The sheet's full ink is as deep as this share of its inked tiles.
const FULL_INK_SHARE: f64 = 0.8;

/// A broad patch at least this light, against the paper around it, is a tint or a shadow.
const DARKEST_TINT: f32 = 0.55;

/// Patches up to twice this many tiles wide are judged against the paper around them.
const WALL_REACH: usize = 6;

/// A patch of any width that is darker than this, against the lightest paper, is solid ink.
const DARKEST_SHADOW: f32 = 0.3;

/// The lightest paper is lighter than this share of the tiles, which leaves out glints.
const LIGHTEST_PAPER_SHARE: f64 = 0.97;

/// The levels that decide each tile's pixels, for dark ink on light paper.
pub struct Cuts {
    /// The level of bare paper.
    pub paper: Grid,
    /// A pixel below this is ink.
    pub sure: Grid,
    /// A pixel below this is ink if it is the middle of a thin stroke.
    pub faint: Grid,
}

impl Cuts {
    /// Cuts half way between the paper and the ink nearby, and clear of the noise and of the share `faintest` of full ink.
    pub fn choose(tiles: &Tiles, noise: u8, faintest: f32) -> Self {
        let noise = noise.min(MAX_NOISE);
        let noise_depth = noise + MIN_DEPTH;

        let lightest_paper = quantile(tiles.lightest.levels.iter().copied(), LIGHTEST_PAPER_SHARE);
        let paper = paper_levels(&tiles.lightest, lightest_paper, noise);
        let depths = paper.zip(&tiles.darkest, u8::saturating_sub);
        let clear_depths = depths
            .levels
            .iter()
            .copied()
            .filter(|&depth| depth > noise_depth);
        let full_depth = quantile(clear_depths, FULL_INK_SHARE);
        // Shade dims ink and paper alike, so the faintest ink is a share of the paper's level.
        let faintest = faintest * f32::from(full_depth) / f32::from(lightest_paper.max(1));

        let deepest_nearby = depths.inverted().darkest_within(1).inverted();
        let faint = paper.zip(&deepest_nearby, |paper, depth| {
            let beside_ink = depth > noise_depth;
            let margin = scaled(
                noise_depth,
                if beside_ink { MARGIN_BESIDE_INK } else { 1.0 },
            );
            paper.saturating_sub(margin.max(scaled(paper, faintest)))
        });
        let half_way = paper.zip(&tiles.darkest.darkest_within(1), |paper, ink| {
            paper.midpoint(ink).saturating_add(1)
        });
        Self {
            sure: half_way.zip(&faint, u8::min),
            faint,
            paper,
        }
    }
}

/// The level that the paper has, or would have if no ink covered it.
fn paper_levels(lightest: &Grid, lightest_paper: u8, noise: u8) -> Grid {
    // A tile on the edge of a shadow takes the darker side, or its shaded part would be ink.
    let paper_within = |reach| lightest.closed(reach).darkest_within(1);
    paper_within(1).zip(&paper_within(WALL_REACH), |near, far| {
        let level = if far < scaled(lightest_paper, DARKEST_SHADOW) {
            lightest_paper
        } else if near < scaled(far, DARKEST_TINT) {
            far
        } else {
            near
        };
        // A tile's lightest pixel is the top of the noise.
        level.saturating_sub(noise / 2)
    })
}

fn scaled(level: u8, share: f32) -> u8 {
    (f32::from(level) * share) as u8
}
