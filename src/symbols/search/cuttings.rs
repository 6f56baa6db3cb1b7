//! From a page to the symbols on it: itself if it shows one, or else its regions.

use kurbo::Rect;
use rayon::prelude::*;

use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::polygon;
use crate::ink::read::{Page, threshold};
use crate::ink::shape::likeness::Glyph;
use crate::ink::shape::regions::{Cropper, regions, shaped_seeds, stroke_seeds};
use crate::ink::trace::{outlines, pen_width};
use crate::symbols::Sheet;
use crate::symbols::suggest::suggest;

/// A sheet is at least so many pixels long, and has so many figures and holes,
const SHEET_SIDE: u32 = 600;
const SHEET_PIECES: usize = 30;
/// each more than so many pens long.
const PIECE_IN_PENS: f64 = 4.0;

/// What the pages of a collection show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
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
        let seeds = [shaped_seeds(drawing), stroke_seeds(drawing)];
        self.cut_out(regions(&seeds, self.scene.pen()))
    }

    /// The shapes that [`suggest`] finds on its `page`, the likeliest symbols first.
    pub fn repeats(&self, page: &Page) -> Vec<Cutting> {
        let (pen, places) = (
            self.scene.pen(),
            suggest(page, self, &[])
                .into_iter()
                .flat_map(|group| group.places),
        );
        let region = |place| {
            (self.to_units().inverse().transform_rect_bbox(place))
                .inflate(pen, pen)
                .expand()
        };
        self.cut_out(places.map(region).collect())
    }

    fn cut_out(&self, regions: Vec<Rect>) -> Vec<Cutting> {
        let cropper = Cropper::new(self.scene.drawing());
        let cut = |region: Rect| {
            let ink = cropper.cut(region);
            Some(Cutting {
                bounds: self.to_units().transform_rect_bbox(region),
                glyph: Glyph::of_ink(&ink)?,
                ink,
            })
        };
        regions.into_par_iter().filter_map(cut).collect()
    }
}
