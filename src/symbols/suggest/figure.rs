//! Some ink that a page has in several places, and how much it looks like a symbol.

use kurbo::{Affine, Point, Rect, Vec2};

use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{BoxIndex, Curve, greatest, heading, polygon};
use crate::ink::plot::Plot;
use crate::ink::shape::likeness::{Descriptor, Edges, Glyph};
use crate::ink::trace::paint;

/// A figure is described from a sketch of this many pixels, with this margin and pen.
const SKETCH: usize = 64;
const SKETCH_MARGIN: usize = 4;
const SKETCH_PEN: f64 = 2.0;
/// Its box is sampled at so many points each way.
const GRID: u32 = 14;
/// Lines whose directions differ by a smaller sine are parallel.
const PARALLEL: f64 = 0.1;
/// No letter is larger than this many pixels at 300 dpi, nor covers more of its box.
const LARGEST_LETTER: f64 = 70.0;
const BOLDEST_LETTER: f64 = 0.6;
/// Most symbols are about this many pixels across at 300 dpi.
const USUAL_SIZE: f64 = 70.0;
/// Their sizes spread by this much, in natural logarithms.
const SIZE_SPREAD: f64 = 1.3;
/// Strokes of more than so many times its size make a figure no likelier, and one more slender than this is less likely.
const RICHEST: f64 = 6.0;
const SLENDER: f64 = 4.0;
/// Places within this share of their size adjoin, as the pieces of a pattern do. That costs this share of the promise.
const ADJOINING: f64 = 0.15;
const PATTERN: f64 = 0.85;

/// Lengths are in pixels.
pub struct Figure {
    /// Those of the copy in the first place.
    pub curves: Vec<Curve>,
    pub pen: f64,
    /// It is all filled outlines, as glyphs are, on a page whose lines are drawn with pens.
    pub is_outlined: bool,
    pub places: Vec<Rect>,
}

impl Figure {
    pub fn length(&self) -> f64 {
        self.curves.iter().map(Curve::length).sum()
    }

    pub fn size(&self) -> f64 {
        self.places[0].size().max_side()
    }

    /// Points all over its first place.
    pub fn grid(&self) -> impl Iterator<Item = Point> {
        let place = self.places[0];
        (0..GRID * GRID).map(move |cell| {
            let [across, down] =
                [cell % GRID, cell / GRID].map(|step| (f64::from(step) + 0.5) / f64::from(GRID));
            place.origin() + Vec2::new(across * place.width(), down * place.height())
        })
    }

    /// The share of its first place that is ink. It tells a disc from a ring.
    pub fn cover(&self, plot: &Plot) -> f64 {
        let shades: Vec<f32> = self.grid().map(|point| plot.shade.at(point)).collect();
        let darkest = shades.iter().copied().fold(1.0, f32::max);
        f64::from(shades.iter().sum::<f32>() / darkest) / shades.len() as f64
    }

    /// Its own strokes, without whatever else lies there.
    pub fn looks(&self) -> Option<Edges> {
        let bounds = polygon::bounds(self.curves.iter().flat_map(Curve::outline));
        let map = Affine::translate(-bounds.origin().to_vec2())
            .then_scale(SKETCH as f64 / bounds.size().max_side().max(1.0))
            .then_translate(Vec2::splat(SKETCH_MARGIN as f64));
        let mut ink = Bitmap::new(SKETCH + 2 * SKETCH_MARGIN, SKETCH + 2 * SKETCH_MARGIN);
        (self.curves.iter()).for_each(|curve| paint(&mut ink, &curve.mapped(map), SKETCH_PEN));
        Some(Edges::of(&Glyph::of_ink(&ink)?))
    }

    /// Whether it is more than a bare line, a corner, or a few lines of a hatching.
    fn has_form(&self) -> bool {
        let way = |curve: &Curve| heading(curve.ends()[0], curve.ends()[1]);
        let longest = greatest(&self.curves, |curve| curve.length());
        let crosses = |curve: &Curve| {
            longest.is_some_and(|longest| way(longest).cross(way(curve)).abs() > PARALLEL)
        };
        self.curves
            .iter()
            .any(|curve| matches!(curve, Curve::Arc(_)))
            || (self.curves.len() > 2 && self.curves.iter().any(crosses))
    }

    /// The share of its places that adjoin another.
    fn crowding(&self) -> f64 {
        let (index, reach) = (
            BoxIndex::new(self.places.iter().copied()),
            ADJOINING * self.size(),
        );
        let adjoins = |place: &&Rect| index.touching(place.inflate(reach, reach)).nth(1).is_some();
        self.places.iter().filter(adjoins).count() as f64 / self.places.len() as f64
    }

    /// How much one copy looks like a symbol: it is dark, has a symbol's size and several parts, and stands alone.
    ///
    /// A letter, a piece of hatching and what a mask hides have none.
    pub fn promise(&self, plot: &Plot, zoom: f64) -> f64 {
        let (size, shape) = (self.size() / zoom, self.places[0].size());
        if !self.has_form()
            || (self.is_outlined && size < LARGEST_LETTER && self.cover(plot) < BOLDEST_LETTER)
        {
            return 0.0;
        }
        let middles = (self.curves.iter().step_by(self.curves.len() / 8 + 1)).map(Curve::middle);
        let tone = f64::from(
            middles
                .map(|point| plot.shade.at(point))
                .fold(0.0, f32::max),
        ) / 255.0;
        let oddness = (size / USUAL_SIZE).ln() / SIZE_SPREAD;
        let richness = (self.length() / self.size()).min(RICHEST);
        let stoutness = (SLENDER * shape.min_side() / shape.max_side()).min(1.0);
        tone.sqrt()
            * (-oddness * oddness / 2.0).exp()
            * richness
            * stoutness
            * (1.0 - PATTERN * self.crowding())
    }
}
