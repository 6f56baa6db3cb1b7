//! A clean picture of the pieces that are kept.

use fixedbitset::FixedBitSet;
use image::{GrayImage, Luma};
use kurbo::{Affine, Point, Rect};

use super::piece::{Piece, Standing};
use super::{Bottom, bounds_of, middling};
use crate::ink::bitmap::{Bitmap, middle};
use crate::ink::scene::Patch;

/// The grey edge of a stroke reaches this many pixels past it. Beside other ink, only the first is surely its own.
const FRINGE: f64 = 2.0;
const OWN_FRINGE: f64 = 0.3;
/// A picture has this many pens of paper round it, so that no ink looks cut by its edge.
const MARGIN_IN_PENS: f64 = 3.0;
/// Where darker ink crosses the symbol, it is made no darker than this many times the symbol's own.
const DARKEST: f64 = 1.25;

/// Paths are painted with a pen this many pixels wide, unless the picture would then be longer than this.
const FINE_PEN: f64 = 6.0;
const FINE_LENGTH: f64 = 600.0;
/// A path shows where the page has this share of its tone, and a fill is black from this share.
const SHOWN: f64 = 0.15;
const BLACK: f64 = 0.6;

impl Bottom {
    /// The `kept` pieces on white paper, and the map from that picture to the page.
    ///
    /// `usual` gives the most darkness that the symbol's instances have at a point of the page, if there are enough to tell.
    pub fn picture(
        &self,
        kept: &FixedBitSet,
        usual: Option<impl Fn(Point) -> f64>,
    ) -> (GrayImage, Affine) {
        let own: Vec<&Piece> = kept.ones().map(|at| &self.pieces[at]).collect();
        let widest = own.iter().map(|piece| piece.width).fold(0.0, f64::max);
        let pen = middling(own.iter().copied().filter(|one| one.width > 0.0), |one| {
            one.width
        })
        .max(1.0);
        let margin = widest / 2.0 + FRINGE + MARGIN_IN_PENS * pen;
        let bounds = bounds_of(own.iter().copied());
        let area = if self.is_drawn {
            bounds
        } else {
            bounds.union(self.area)
        }
        .inflate(margin, margin)
        .expand();
        if self.is_drawn {
            let zoom = (FINE_PEN / pen).min(FINE_LENGTH / area.size().max_side());
            self.redrawn(&own, area, zoom.max(1.0))
        } else {
            self.cut_out(&own, kept, area, usual)
        }
    }

    /// Paths are painted afresh and larger, so that neither the page's pixels nor what crosses them leaves a trace.
    fn redrawn(&self, own: &[&Piece], area: Rect, zoom: f64) -> (GrayImage, Affine) {
        let to_page = Affine::scale(1.0 / zoom).then_translate(area.origin().to_vec2());
        let (size, map) = ((area.size() * zoom).ceil(), to_page.inverse());
        let mut inks = [(); 2].map(|()| Bitmap::new(size.width as usize, size.height as usize));
        let [mut strokes, mut fills] = [(); 2].map(|()| Patch::new(&inks[0], size.to_rect()));
        for piece in own {
            let curves = piece.curves.iter().filter(|_| piece.width > 0.0);
            // Every pixel that a pen touches is set, which adds one to its width.
            curves.for_each(|curve| strokes.draw(&curve.mapped(map), piece.width * zoom - 1.0));
            for corners in &piece.fills {
                fills.fill(
                    &corners
                        .iter()
                        .map(|&corner| map * corner)
                        .collect::<Vec<_>>(),
                );
            }
        }
        strokes.stamp(&mut inks[0]);
        fills.stamp(&mut inks[1]);
        let (to_window, tone) = (
            self.window.to_page().inverse() * to_page,
            middling(own.iter().copied(), Piece::tone),
        );
        // The page shows where a mask hides a path, where a fill has holes, and how pale it is.
        let depth = |x, y| self.window.depth(to_window * middle((x, y))) / tone.max(1.0);
        let level = |x: u32, y: u32| {
            let (x, y) = (x as i32, y as i32);
            let ink = match inks.each_ref().map(|ink| ink.get(x, y)) {
                [true, _] if depth(x, y) > SHOWN => 1.0,
                [_, true] => depth(x, y) / BLACK,
                _ => 0.0,
            };
            Luma([u8::MAX - (255.0 * ink) as u8])
        };
        (
            GrayImage::from_fn(size.width as u32, size.height as u32, level),
            to_page,
        )
    }

    /// The pixels of a picture that lie under its `own` pieces, or in the box and under no other.
    fn cut_out(
        &self,
        own: &[&Piece],
        kept: &FixedBitSet,
        area: Rect,
        usual: Option<impl Fn(Point) -> f64>,
    ) -> (GrayImage, Affine) {
        // Instances tell better than a tracing which pixels of the box are the symbol's.
        let mut other: Vec<&Piece> = kept.zeroes().map(|at| &self.pieces[at]).collect();
        other.retain(|piece| usual.is_none() || piece.standing < Standing::Likely);
        let [core, near] = [OWN_FRINGE, FRINGE].map(|fringe| self.painted(own, fringe));
        let foreign = self.painted(&other, FRINGE);

        let (window, paper) = (&self.window, f64::from(self.window.paper));
        let darkest = DARKEST * own.iter().map(|piece| piece.tone()).fold(0.0, f64::max);
        let corner = area.origin() - window.area.origin();
        let level = |x: u32, y: u32| {
            let (x, y) = (x as i32 + corner.x as i32, y as i32 + corner.y as i32);
            let point = window.to_page() * middle((x, y));
            let is_between = || near.get(x, y) || self.area.contains(point);
            let most = match core.get(x, y) {
                true => f64::MAX,
                false if foreign.get(x, y) || !is_between() => 0.0,
                false => usual
                    .as_ref()
                    .map_or(f64::MAX, |usual| usual(point) - paper),
            };
            let depth = window.depth(middle((x, y))).min(most);
            Luma([u8::MAX - (depth.min(darkest) * 255.0 / (255.0 - paper)) as u8])
        };
        (
            GrayImage::from_fn(area.width() as u32, area.height() as u32, level),
            Affine::translate(area.origin().to_vec2()),
        )
    }

    /// The pixels of the window within `fringe` of some pieces.
    fn painted(&self, pieces: &[&Piece], fringe: f64) -> Bitmap {
        let (mut ink, map) = (self.window.blank(), self.window.to_page().inverse());
        let (frame, size) = (
            self.window.area.size().to_rect(),
            self.window.area.size().max_side(),
        );
        let mut patch = Patch::new(&ink, frame);
        for piece in pieces {
            for curve in piece.curves.iter().map(|curve| curve.mapped(map)) {
                let near = if curve.is_line() {
                    curve.about(curve.nearest(frame.center()), size)
                } else {
                    curve
                };
                patch.draw(&near, piece.width + 2.0 * fringe);
            }
            for corners in &piece.fills {
                patch.fill(
                    &corners
                        .iter()
                        .map(|&corner| map * corner)
                        .collect::<Vec<_>>(),
                );
            }
        }
        patch.stamp(&mut ink);
        ink
    }
}
