//! From a page to the symbols on it: itself if it shows one, or else its regions.

use kurbo::Rect;
use rayon::prelude::*;

use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::polygon;
use crate::ink::read::{Page, threshold};
use crate::ink::shape::likeness::{Descriptor, Edges, Glyph};
use crate::ink::shape::regions::{Scissors, apart, collide, regions, shaped_seeds, stroke_seeds};
use crate::ink::trace::{outlines, pen_width};
use crate::symbols::Sheet;

/// A sheet is at least so many pixels long, and has so many figures and holes,
const SHEET_SIDE: u32 = 600;
const SHEET_PIECES: usize = 30;
/// each more than so many pens long.
const PIECE_IN_PENS: f64 = 4.0;
/// Two regions show one shape if their sizes are within this ratio and their edges this near.
const TWIN_SIZES: f64 = 1.25;
const TWIN_DISTANCE: f32 = 0.3;
/// Between regions that overlap, the number of places counts to this power, and the ink in full.
const REPEATS_POWER: f64 = 0.85;

/// What the pages of a collection show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Pages {
    /// A lone page, or a large one with many figures on it, is a sheet; any other is a symbol
    #[default]
    Auto,
    /// One symbol each
    Symbols,
    /// Whole sheets, whose regions are used
    Sheets,
}

impl Pages {
    pub fn is_sheet(self, page: &Page) -> bool {
        let is_crowded = || {
            let ink = threshold(&page.grey);
            let least = PIECE_IN_PENS * pen_width(&ink);
            let boxes = outlines(&ink).into_iter().map(polygon::bounds);
            boxes
                .filter(|piece| piece.size().max_side() > least)
                .count()
                >= SHEET_PIECES
        };
        match self {
            Self::Auto => page.grey.width().max(page.grey.height()) >= SHEET_SIDE && is_crowded(),
            chosen => chosen == Self::Sheets,
        }
    }
}

/// A region, cut out of its sheet.
#[derive(Clone, Debug)]
pub struct Cutting {
    /// In the file's coordinates.
    pub bounds: Rect,
    /// At the sheet's own resolution.
    pub ink: Bitmap,
    pub glyph: Glyph,
}

impl Sheet {
    /// Every region that may hold a symbol, the smaller first. They overlap.
    pub fn cuttings(&self) -> Vec<Cutting> {
        let drawing = self.scene.drawing();
        self.cut_out(&[shaped_seeds(drawing), stroke_seeds(drawing)])
    }

    /// The shapes that occur more than once, from the top. No two overlap.
    pub fn repeats(&self) -> Vec<Cutting> {
        // Plain strokes would add every bend of a wire.
        repeated(self.cut_out(&[shaped_seeds(self.scene.drawing())]))
    }

    fn cut_out(&self, seeds: &[Vec<Rect>]) -> Vec<Cutting> {
        let scissors = Scissors::new(self.scene.drawing());
        let cut = |region: Rect| {
            let ink = scissors.cut(region);
            Some(Cutting {
                bounds: self.to_units().transform_rect_bbox(region),
                glyph: Glyph::of_ink(&ink)?,
                ink,
            })
        };
        regions(seeds, self.scene.pen())
            .into_par_iter()
            .filter_map(cut)
            .collect()
    }
}

/// Half a symbol repeats as often as the whole but has less ink, and a pair of symbols has more ink
/// but repeats less, so where regions overlap, both count.
fn repeated(mut cuttings: Vec<Cutting>) -> Vec<Cutting> {
    let size = |cutting: &Cutting| cutting.bounds.size().max_side();
    cuttings.sort_by(|one, other| size(one).total_cmp(&size(other)));
    let edges: Vec<Edges> = cuttings
        .par_iter()
        .map(|one| Edges::of(&one.glyph))
        .collect();
    let twins = |own: usize| -> Vec<usize> {
        let (distance, bounds) = (edges[own].measurer(), cuttings[own].bounds);
        let [first, last] = [TWIN_SIZES.recip(), TWIN_SIZES].map(|ratio| {
            cuttings.partition_point(|other| size(other) < ratio * size(&cuttings[own]))
        });
        let is_twin = |&other: &usize| {
            !collide(bounds, cuttings[other].bounds) && distance(&edges[other]) < TWIN_DISTANCE
        };
        (first..last).filter(is_twin).collect()
    };
    let boxes = |some: &[usize]| Vec::from_iter(some.iter().map(|&at| cuttings[at].bounds));
    let twins: Vec<Vec<usize>> = (0..cuttings.len()).into_par_iter().map(twins).collect();
    let merit = |at: usize| {
        let places = apart(&boxes(&twins[at]), collide).len() + 1;
        (places as f64).powf(REPEATS_POWER) * cuttings[at].ink.count() as f64
    };
    let merits: Vec<f64> = (0..cuttings.len()).into_par_iter().map(merit).collect();
    let mut ranked: Vec<usize> = (0..cuttings.len())
        .filter(|&at| !twins[at].is_empty())
        .collect();
    ranked.sort_by(|&one, &other| merits[other].total_cmp(&merits[one]));
    let mut is_chosen = vec![false; cuttings.len()];
    for at in apart(&boxes(&ranked), collide) {
        is_chosen[ranked[at]] = true;
    }
    let is_kept = |at: usize| is_chosen[at] && twins[at].iter().any(|&twin| is_chosen[twin]);
    let kept = cuttings
        .into_iter()
        .enumerate()
        .filter(|(at, _)| is_kept(*at));
    let mut kept: Vec<Cutting> = kept.map(|(_, cutting)| cutting).collect();
    kept.sort_by(|one, other| one.bounds.y0.total_cmp(&other.bounds.y0));
    kept
}
