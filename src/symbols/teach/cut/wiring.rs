//! Telling a symbol's own strokes from the wires, walls and dots that share its box.

use kurbo::{Affine, Point, Rect};

use super::cutting::Cutting;
use super::pixels::{middle, pixels_of, widened, window};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Curve, polygon};
use crate::ink::trace::{Stroke, components, is_inked, paint, subtract};
use crate::symbols::teach::Board;

/// A junction's dot is at most this many pens across.
const DOT_IN_PENS: f64 = 9.0;
/// A wall, or the fill of a neighbour, is more than this many pens wide.
const WALL_IN_PENS: f64 = 2.8;
/// A thick part is the symbol's own if the box holds this share of it.
const UNCUT: f64 = 0.75;
/// So is one that fills more than this share of the box's middle, whatever it has run into.
const MOST_IN_CORE: f64 = 0.1;
/// Opening rounds a thick part off, so a fringe of this many pens and a pixel must go with it.
const FRINGE_IN_PENS: f64 = 0.4;

/// A stroke within this many pens of the box's edge runs along it.
const EDGE_IN_PENS: f64 = 1.8;
/// In a box that is no wider than this many pens, the symbol's own strokes run along the edge.
const NARROW_IN_PENS: f64 = 4.0 * EDGE_IN_PENS;
/// A stroke with no more pens of its length in the box than this shows no direction.
const STUB_IN_PENS: usize = 3;
/// A wire that passes the box's middle within this share of its width is in line with the symbol.
pub const IN_LINE: f64 = 0.15;
/// A wire turns off from a lead within this share of the box from the middle of a side.
const MID_SIDE: f64 = 0.7 * IN_LINE;
/// A wire in line that spans this share of the box's length is the symbol's two leads.
const LENGTHWISE: f64 = 0.7;
/// A wire that comes this many pens within the symbol's hull runs through it, and not past it.
const DEEP_IN_PENS: f64 = 1.5;
/// A stroke is erased this many pixels wider than it was measured, so that its ragged edges go too.
const RAGGED: f64 = 2.0;

/// A traced stroke, as a box sees it.
pub struct Seen {
    pub stroke: Stroke,
    /// Points a pen apart on the stretch of it that is kept ink.
    pub points: Vec<Point>,
    /// How many of its ends lie outside the box.
    pub exits: usize,
}

impl Seen {
    fn is_stub(&self) -> bool {
        self.points.len() <= STUB_IN_PENS
    }
}

impl Cutting {
    pub(super) fn strokes(&self, board: &Board) -> Vec<Seen> {
        let near = board.sheet.scene.strokes_near(self.area);
        let seen = |stroke: &Stroke| {
            let curve = stroke.curve.mapped(Affine::translate(-self.offset()));
            let samples = curve.samples(1 + (curve.length() / self.pen) as usize);
            let is_out = |end: &&Point| {
                !self
                    .frame()
                    .inflate(0.5 * self.pen, 0.5 * self.pen)
                    .contains(**end)
            };
            Seen {
                stroke: Stroke { curve, ..*stroke },
                points: (samples
                    .map(|(point, _)| point)
                    .filter(|&point| is_inked(&self.ink, point)))
                .collect(),
                exits: if curve.is_circle() {
                    0
                } else {
                    curve.ends().iter().filter(is_out).count()
                },
            }
        };
        let all = near.filter(|stroke| !stroke.is_edge).map(seen);
        all.filter(|seen| !seen.points.is_empty()).collect()
    }

    pub(super) fn is_along_edge(&self, seen: &Seen) -> bool {
        let Rect { x0, y0, x1, y1 } = self.frame();
        let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from);
        let depth = |point: Point| polygon::depth(&corners, point);
        !seen.is_stub()
            && seen
                .points
                .iter()
                .all(|&point| depth(point) < EDGE_IN_PENS * self.pen)
    }

    /// Whether a stroke leaves along the box's edge from the middle of a side, as a wire does from the end of a lead.
    fn turns_off(&self, seen: &Seen) -> bool {
        let (frame, curve) = (self.frame(), seen.stroke.curve);
        let is_mid_side = |end: &Point| {
            let off = *end - frame.center();
            (off.x / frame.width())
                .abs()
                .min((off.y / frame.height()).abs())
                < MID_SIDE
        };
        curve.is_line()
            && seen.exits == 1
            && frame.size().min_side() > NARROW_IN_PENS * self.pen
            && self.is_along_edge(seen)
            && curve
                .ends()
                .iter()
                .any(|end| frame.inflate(self.pen, self.pen).contains(*end) && is_mid_side(end))
    }

    /// The ink of some strokes, each `margin` pixels wider.
    pub(super) fn painted<'a>(
        &self,
        strokes: impl IntoIterator<Item = &'a Seen>,
        margin: f64,
    ) -> Bitmap {
        let mut ink = self.blank();
        for Seen { stroke, .. } in strokes {
            let ends = stroke.curve.ends().map(|end| {
                Curve::line(
                    end - (0.5 * stroke.width, 0.0),
                    end + (0.5 * stroke.width, 0.0),
                )
            });
            (ends.iter().chain([&stroke.curve]))
                .for_each(|curve| paint(&mut ink, curve, stroke.width + margin));
        }
        ink
    }

    /// Takes out the ink of the `unwanted` strokes, but for what the `wanted` ones share.
    pub(super) fn erase(&mut self, unwanted: &[Seen], wanted: &[Seen]) {
        let mut ink = self.painted(unwanted, RAGGED);
        subtract(&mut ink, &self.painted(wanted, 0.0));
        subtract(&mut self.ink, &ink);
    }

    /// Takes out wires and walls that only pass the symbol, and the dots of junctions.
    pub(super) fn drop_wiring(&mut self, board: &Board) {
        let (own, passing) = self.own_and_passing(board);
        self.erase(&passing, &own);
        self.drop_dots_and_walls(&passing, board);
    }

    /// The strokes of the symbol and its leads, and those that only pass it.
    fn own_and_passing(&self, board: &Board) -> (Vec<Seen>, Vec<Seen>) {
        let (frame, pen) = (self.frame(), self.pen);
        let is_through = |seen: &Seen| seen.exits == 2 && seen.stroke.curve.is_line();
        let (through, own): (Vec<_>, Vec<_>) =
            self.strokes(board).into_iter().partition(is_through);
        let (turning, mut own): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|seen| self.turns_off(seen));
        let hull = polygon::hull(own.iter().flat_map(|seen| seen.points.clone()).collect());
        let is_in_line = |seen: &Seen| {
            seen.stroke.curve.aside(frame.center()) < IN_LINE * frame.size().min_side()
        };
        let is_lengthwise =
            |seen: &Seen| seen.points.len() as f64 * pen > LENGTHWISE * frame.size().max_side();
        let leaving = (own.iter()).filter(|seen| seen.exits > 0 && !self.is_along_edge(seen));
        let axes = (through.iter()).filter(|seen| is_in_line(seen) && is_lengthwise(seen));
        let has_leads = leaving.chain(axes).any(|seen| !seen.is_stub());
        let is_leads = |seen: &Seen| {
            let is_deep = |&point: &Point| {
                hull.len() > 2 && polygon::depth(&hull, point) > DEEP_IN_PENS * pen
            };
            match is_in_line(seen) {
                true => is_lengthwise(seen) || !has_leads,
                false => !has_leads && seen.points.iter().any(is_deep),
            }
        };
        let (leads, mut passing): (Vec<_>, Vec<_>) = through.into_iter().partition(is_leads);
        own.extend(leads);
        passing.extend(turning);
        (own, passing)
    }

    /// Takes out the dots on `passing` wires, and thick parts that the box cuts.
    fn drop_dots_and_walls(&mut self, passing: &[Seen], board: &Board) {
        let (frame, core, pen) = (self.frame(), self.core(), self.pen);
        // Thick parts are judged whole, so they are sought in a wider window.
        let margin = (DOT_IN_PENS * pen).ceil();
        let around = window(
            &board.sheet.scene.drawing().thick,
            self.area.inflate(margin, margin),
        );
        let mut foreign = self.blank();
        for piece in components(&around) {
            let points = pixels_of(&piece).map(|pixel| middle(pixel) - (margin, margin));
            let within: Vec<Point> = points.filter(|&point| frame.contains(point)).collect();
            let centre = piece.bounds.center() - (margin, margin);
            let is_dot = piece.bounds.size().max_side() < DOT_IN_PENS * pen
                && (passing.iter()).any(|wire| wire.stroke.curve.distance(centre) < pen);
            let in_core = within.iter().filter(|&&point| core.contains(point)).count();
            // A bold pipe is thick too, and so may be the side of the symbol that it joins.
            let is_cut = piece.stroke_width() > WALL_IN_PENS * pen
                && (within.len() as f64) < UNCUT * piece.area as f64
                && in_core as f64 <= MOST_IN_CORE * core.area();
            for point in within.iter().filter(|_| is_dot || is_cut) {
                foreign.set(point.x as usize, point.y as usize, true);
            }
        }
        subtract(
            &mut self.ink,
            &widened(&foreign, 1 + (FRINGE_IN_PENS * pen) as i32),
        );
    }
}
