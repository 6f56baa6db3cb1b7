//! How many pixels a drawing's unit gets, since a DXF file has no page.

use std::ops::RangeInclusive;

use kurbo::{Point, Rect};

use super::figure::{Figure, Ink};
use crate::geometry::quantile;
use crate::read::USUAL_DPI;

/// A drawing whose longer side has this many inches may be drawn at its size on paper.
const PAPER_INCHES: RangeInclusive<f64> = 0.1..=50.0;

/// On paper, most strokes are longer than the first of these inches, and a quarter shorter than the second.
/// Otherwise the file's units are wrong, as when a plan in metres comes from a template in millimetres.
const STROKE_INCHES: (f64, f64) = (0.025, 1.5);

/// Any other is scaled so that its middling figure is this many pixels across.
const FIGURE_PIXELS: f64 = 40.0;

/// That scale gives the longer side no fewer pixels than this.
const LEAST_SIDE: f64 = 200.0;

/// Nor does it give the page more pixels than this.
const MOST_PIXELS: f64 = 70e6;

/// A drawing that is one straight line has no area, so none counts as more than this many times as long as it is wide.
const SLENDEREST: f64 = 40.0;

/// A middling figure of fewer pixels than this shows no detail.
const LEGIBLE_PIXELS: f64 = 4.0;

pub struct Scale {
    extents: Rect,
    /// Pixels in a unit, if the drawing has its size on paper.
    on_paper: Option<f64>,
    /// The median size of the figures.
    middling: Option<f64>,
}

impl Scale {
    pub fn of(list: &[Figure], extents: Rect, inches_per_unit: Option<f64>) -> Self {
        let (mut figures, mut strokes) = sizes(list);
        let [short, median] = [0.25, 0.5].map(|share| quantile(&mut strokes, share));
        let is_on_paper = |inches: &f64| {
            PAPER_INCHES.contains(&(inches * extents.size().max_side()))
                && median.is_none_or(|size| size * inches >= STROKE_INCHES.0)
                && short.is_none_or(|size| size * inches <= STROKE_INCHES.1)
        };
        Self {
            extents,
            on_paper: inches_per_unit
                .filter(is_on_paper)
                .map(|inches| inches * USUAL_DPI),
            middling: quantile(&mut figures, 0.5),
        }
    }

    /// Pixels in one unit, where a `region` or all is drawn.
    pub fn pixels(&self, region: Option<Rect>) -> f64 {
        let side = self.extents.size().max_side();
        if let Some(pixels) = self.on_paper.or((side == 0.0).then_some(1.0)) {
            return pixels;
        }
        let shown = region.map_or(self.extents, |region| region.intersect(self.extents));
        let room = shown
            .area()
            .max(shown.size().max_side().powi(2) / SLENDEREST);
        (FIGURE_PIXELS / self.middling.unwrap_or(side))
            .max(LEAST_SIDE / side)
            .min((MOST_PIXELS / room).sqrt())
    }

    pub fn is_legible(&self, pixels: f64) -> bool {
        self.on_paper.is_some()
            || self
                .middling
                .is_none_or(|size| size * pixels >= LEGIBLE_PIXELS)
    }
}

/// The sizes of the figures but for hatching and text, and of the strokes that they make where one
/// goes on from the last, as the pieces of an exploded curve do.
fn sizes(list: &[Figure]) -> (Vec<f64>, Vec<f64>) {
    let (mut figures, mut strokes) = (Vec::new(), Vec::new());
    let mut last: Option<(Option<Point>, Rect)> = None;
    for figure in list
        .iter()
        .filter(|figure| !matches!(figure.ink, Ink::Hatching | Ink::Letters(..)))
    {
        let Some(mut bounds) = figure
            .bounds()
            .filter(|bounds| bounds.size().max_side() > 0.0)
        else {
            continue;
        };
        figures.push(bounds.size().max_side());
        let elements = figure.path.elements();
        if let Some((_, before)) = last.filter(|(end, _)| *end == elements[0].end_point()) {
            strokes.pop();
            bounds = bounds.union(before);
        }
        strokes.push(bounds.size().max_side());
        last = Some((elements[elements.len() - 1].end_point(), bounds));
    }
    (figures, strokes)
}
