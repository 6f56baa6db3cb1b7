//! A page as the matcher sees it: the shapes to start from, and the ink to test.
//!
//! Paths and pictures give the same shapes and answer the same probes. Nothing here depends on distant
//! ink: there is no pen of the sheet, and no ink is set aside as lettering or as a backdrop.

mod contours;
mod headings;
mod loops;
mod shade;
mod strips;
mod traced;

pub use contours::{curves_of, smooth_runs};
pub use headings::{Headings, LEVELS, Level, bin_of, heading_of};
pub use loops::{HARMONICS, Loop};
pub use shade::{Cut, Shade};

use kurbo::{Point, Rect, Size, Vec2};
use rayon::prelude::*;

use crate::bitmap::Bitmap;
use crate::geometry::Curve;
use crate::read::{Page, threshold_by_tone};

/// A shorter line or arc has no direction to speak of.
const SHORTEST_SPAN: f64 = 5.0;

/// One page, in pixels.
#[derive(Debug)]
pub struct Plot {
    pub size: Size,
    /// Lines and arcs from end to end.
    pub spans: Vec<Span>,
    pub loops: Vec<Loop>,
    pub headings: Headings,
    pub shade: Shade,
    /// Some files hold bare lines only. There, any outline may stand for a fill and any line for a thick one.
    pub fills_known: bool,
    /// It is noise or a halftone, and so has no shapes.
    pub is_noise: bool,
}

/// A line or an arc.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub ends: [Point; 2],
    /// How far its middle lies to the right of its chord, as a share of the chord.
    pub bulge: f64,
}

/// What is listed of some ink.
#[derive(Default)]
struct Shapes {
    spans: Vec<Span>,
    loops: Vec<Loop>,
    /// Short straight pieces along all of it.
    chords: Vec<[[f32; 2]; 2]>,
    is_noise: bool,
}

impl Span {
    pub fn of(curve: &Curve) -> Self {
        let ends = curve.ends();
        let chord = ends[1] - ends[0];
        let bulge = match curve {
            Curve::Line(_) => 0.0,
            Curve::Arc(_) => chord.cross(curve.middle() - ends[0]) / chord.hypot2(),
        };
        Self { ends, bulge }
    }

    pub fn reversed(self) -> Self {
        Self {
            ends: [self.ends[1], self.ends[0]],
            bulge: -self.bulge,
        }
    }

    pub fn chord(&self) -> Vec2 {
        self.ends[1] - self.ends[0]
    }
}

impl Shapes {
    /// Lists a stroke that a pen of this width drew.
    fn add_curve(&mut self, curve: &Curve, width: f64) {
        self.loops.extend(Loop::within(curve, width));
        self.add_span(curve);
    }

    fn add_span(&mut self, curve: &Curve) {
        if !curve.is_circle() && curve.length() >= SHORTEST_SPAN {
            self.spans.push(Span::of(curve));
        }
    }

    fn add_chord(&mut self, from: Point, to: Point) {
        (self.chords).push([from, to].map(|end| [end.x as f32, end.y as f32]));
    }

    fn joined(mut self, other: Self) -> Self {
        self.spans.extend(other.spans);
        self.loops.extend(other.loops);
        self.chords.extend(other.chords);
        self.is_noise |= other.is_noise;
        self
    }

    fn moved(mut self, by: Vec2) -> Self {
        (self.spans.iter_mut().flat_map(|span| &mut span.ends)).for_each(|end| *end += by);
        self.loops.iter_mut().for_each(|one| one.centre += by);
        for [x, y] in self.chords.as_flattened_mut() {
            (*x, *y) = (*x + by.x as f32, *y + by.y as f32);
        }
        self
    }
}

impl Plot {
    pub fn of(page: &Page) -> Self {
        let Some(paths) = &page.paths else {
            return Self::of_picture(page, traced::shapes);
        };
        let pictures = paths.pictures();
        let trace = |area: Rect| {
            traced::shapes(&strips::ink(&pictures, area)).moved(area.origin().to_vec2())
        };
        let (pictures, mut shapes): (Vec<Shapes>, _) = rayon::join(
            || pictures.areas().into_par_iter().map(trace).collect(),
            || contours::shapes(paths),
        );
        // A photograph on a sheet is no reason to refuse the sheet.
        let is_drawn = !shapes.chords.is_empty();
        shapes = pictures.into_iter().fold(shapes, Shapes::joined);
        shapes.is_noise &= !is_drawn;
        Self::new(page, shapes, Shade::of_paths(paths), paths.size)
    }

    /// A picture with no shapes to start from, for one who has poses already.
    pub fn for_probing(page: &Page) -> Self {
        Self::of_picture(page, traced::chords)
    }

    fn of_picture(page: &Page, list: fn(&Bitmap) -> Shapes) -> Self {
        let (ink, is_negative) = threshold_by_tone(&page.grey);
        let size = Size::new(ink.width() as f64, ink.height() as f64);
        Self::new(
            page,
            list(&ink),
            Shade::of_picture(&page.grey, is_negative),
            size,
        )
    }

    fn new(page: &Page, shapes: Shapes, shade: Shade, size: Size) -> Self {
        Self {
            headings: Headings::of(&shapes.chords, size),
            size,
            spans: shapes.spans,
            loops: shapes.loops,
            shade,
            fills_known: page.fills_known,
            is_noise: shapes.is_noise,
        }
    }
}
