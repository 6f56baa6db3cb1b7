//! Telling a symbol's own strokes from the wires, walls and dots that share its box.

use kurbo::{Affine, Point};

use super::Board;
use super::cutting::{Cutting, corners, middle, pixels, pixels_of, widened, window};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Curve, polygon, quantile};
use crate::ink::trace::{Stroke, components, is_inked, paint, subtract};

/// A junction's dot is at most this many pens across.
const DOT_IN_PENS: f64 = 9.0;
/// A wall, or the fill of a neighbour, is more than this many pens wide.
const WALL_IN_PENS: f64 = 2.8;
/// An outline is the whole body if the paper in it spans this share of the box.
const OUTLINED: f64 = 0.3;
/// A stroke within this many pens of the box's edge runs along it.
const EDGE_IN_PENS: f64 = 1.8;
/// A wire that passes the box's middle within this share of its width is in line with the symbol.
const IN_LINE: f64 = 0.15;
/// Where no letters show their height, it is taken for this many pens.
const LETTER_IN_PENS: f64 = 8.0;

/// A traced stroke, as a box sees it.
struct Seen {
    stroke: Stroke,
    /// Points a pen apart on the stretch of it that is kept ink.
    points: Vec<Point>,
    /// How many of its ends lie outside the box.
    exits: usize,
}

impl Cutting {
    fn strokes(&self, board: &Board) -> Vec<Seen> {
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

    fn is_along_edge(&self, seen: &Seen) -> bool {
        let depth = |point: Point| polygon::depth(&corners(self.frame()), point);
        seen.points.len() > 3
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
                < 0.7 * IN_LINE
        };
        curve.is_line()
            && seen.exits == 1
            && frame.size().min_side() > 4.0 * EDGE_IN_PENS * self.pen
            && self.is_along_edge(seen)
            && curve
                .ends()
                .iter()
                .any(|end| frame.inflate(self.pen, self.pen).contains(*end) && is_mid_side(end))
    }

    fn painted<'a>(&self, strokes: impl IntoIterator<Item = &'a Seen>, margin: f64) -> Bitmap {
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
    fn erase(&mut self, unwanted: &[Seen], wanted: &[Seen]) {
        let mut ink = self.painted(unwanted, 2.0);
        subtract(&mut ink, &self.painted(wanted, 0.0));
        subtract(&mut self.ink, &ink);
    }

    /// Takes out wires and walls that only pass the symbol, and the dots of junctions.
    pub(super) fn drop_wiring(&mut self, board: &Board) {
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
            |seen: &Seen| seen.points.len() as f64 * pen > 0.7 * frame.size().max_side();
        let has_leads = (own
            .iter()
            .filter(|seen| seen.exits > 0 && !self.is_along_edge(seen)))
        .chain(
            through
                .iter()
                .filter(|seen| is_in_line(seen) && is_lengthwise(seen)),
        )
        .any(|seen| seen.points.len() > 3);
        let is_leads = |seen: &Seen| {
            let is_deep =
                |&point: &Point| hull.len() > 2 && polygon::depth(&hull, point) > 1.5 * pen;
            match is_in_line(seen) {
                true => is_lengthwise(seen) || !has_leads,
                false => !has_leads && seen.points.iter().any(is_deep),
            }
        };
        let (leads, mut passing): (Vec<_>, Vec<_>) = through.into_iter().partition(is_leads);
        own.extend(leads);
        passing.extend(turning);
        self.erase(&passing, &own);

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
            // Thick ink in the middle of the box is the symbol itself, whatever it has run into.
            let in_core = within
                .iter()
                .filter(|&&point| self.core().contains(point))
                .count();
            // A bold pipe is thick too, and so may be the side of the symbol that it joins.
            let is_cut = piece.stroke_width() > WALL_IN_PENS * pen
                && 4 * within.len() < 3 * piece.area
                && in_core as f64 <= 0.1 * self.core().area();
            for point in within.iter().filter(|_| is_dot || is_cut) {
                foreign.set(point.x as usize, point.y as usize, true);
            }
        }
        // Opening rounds a thick part off, so its fringe must go with it.
        subtract(&mut self.ink, &widened(&foreign, 1 + (0.4 * pen) as i32));
    }

    /// Without what may well be something else's: letters that touch it, and strokes that come in from the edge.
    pub fn tidied(&self, board: &Board) -> Self {
        let drawing = board.sheet.scene.drawing();
        let mut heights: Vec<f64> = drawing
            .words
            .iter()
            .map(|word| word.size().min_side())
            .collect();
        let letter = quantile(&mut heights, 0.5).unwrap_or(LETTER_IN_PENS * self.pen);
        let length = |seen: &Seen| seen.stroke.curve.bounds().size().max_side();
        let (inner, outer): (Vec<_>, Vec<_>) =
            (self.strokes(board).into_iter()).partition(|seen| seen.exits == 0);
        let (by_edge, mut inner): (Vec<_>, Vec<_>) = inner
            .into_iter()
            .partition(|seen| self.is_along_edge(seen) && length(seen) < 1.15 * letter);
        let thick = widened(
            &window(&drawing.thick, self.area),
            1 + (0.5 * self.pen) as i32,
        );
        let is_lead = |seen: &Seen| {
            let is_joined = |&point: &Point| {
                is_inked(&thick, point)
                    || (inner.iter()).any(|own| own.stroke.curve.distance(point) < 1.5 * self.pen)
            };
            seen.stroke.curve.is_line()
                && !self.is_along_edge(seen)
                && seen.points.iter().any(is_joined)
        };
        let (leads, mut foreign): (Vec<_>, Vec<_>) = outer.into_iter().partition(is_lead);
        foreign.extend(by_edge);
        inner.extend(leads);
        let mut own = self.clone();
        own.erase(&foreign, &inner);
        pixels(&thick)
            .filter(|&pixel| is_inked(&self.ink, middle(pixel)))
            .for_each(|(x, y)| own.ink.set(x, y, true));

        let is_main = |seen: &&Seen| {
            seen.exits > 0 || seen.stroke.curve.is_circle() || length(seen) > 1.15 * letter
        };
        let mut main = self.painted(inner.iter().filter(is_main), 1.2);
        pixels(&thick).for_each(|(x, y)| main.set(x, y, true));
        let mut rest = own.ink.clone();
        subtract(&mut rest, &main);
        let pieces = components(&main);
        for twig in components(&rest) {
            // Short strokes that join two parts, as at the ends of a zigzag, are the symbol's own.
            let mut near = self.blank();
            twig.paint(&mut near, true);
            let near = widened(&near, 1);
            let joined = pieces
                .iter()
                .filter(|piece| pixels_of(piece).any(|pixel| is_inked(&near, middle(pixel))));
            let size = twig.bounds.size();
            let is_letter = size.min_side() < 1.3 * letter && size.max_side() > 0.55 * letter;
            twig.paint(&mut own.ink, !is_letter || joined.count() > 1);
        }
        self.keeping(|point| is_inked(&own.ink, point), board)
    }

    /// Without its leads, for a symbol that wires may meet anywhere. Long leads are surely its own.
    pub fn bare(&self, board: &Board) -> Self {
        let strokes = self.strokes(board);
        let body = strokes
            .iter()
            .filter(|seen| seen.exits == 0)
            .flat_map(|seen| seen.points.clone());
        let hull = polygon::hull(body.collect());
        if hull.len() < 3
            || polygon::bounds(hull.iter().copied()).area() < 0.55 * self.frame().area()
        {
            return self.clone();
        }
        let margin = strokes
            .iter()
            .map(|seen| 0.5 * seen.stroke.width)
            .fold(0.0, f64::max)
            + 1.0;
        self.keeping(|point| polygon::depth(&hull, point) > -margin, board)
    }

    /// Only the outline that fills most of the box, with what it holds and the leads in line with it.
    pub fn outlined(&self, board: &Board) -> Self {
        let mut paper = self.blank();
        (0..paper.height()).for_each(|y| paper.set_run(y, 0..self.ink.width(), true));
        subtract(&mut paper, &widened(&self.ink, 1));
        let inside = self.frame().inflate(-0.5, -0.5);
        let holes = components(&paper)
            .into_iter()
            .filter(|hole| inside.contains_rect(hole.bounds));
        let Some(hole) = holes
            .max_by_key(|hole| hole.area)
            .filter(|hole| hole.bounds.area() > OUTLINED * inside.area())
        else {
            return self.clone();
        };
        let hull = polygon::hull(pixels_of(&hole).map(middle).collect());
        let strokes = self.strokes(board);
        let is_lead = |seen: &&Seen| {
            seen.exits > 0
                && seen.stroke.curve.is_line()
                && seen.stroke.curve.aside(hole.bounds.center())
                    < IN_LINE * inside.size().min_side()
        };
        let leads = self.painted(strokes.iter().filter(is_lead), 1.0);
        let mut widths: Vec<f64> = strokes
            .iter()
            .flat_map(|seen| vec![seen.stroke.width; seen.points.len()])
            .collect();
        let rim = quantile(&mut widths, 0.6).unwrap_or(self.pen) + 1.5;
        self.keeping(
            |point| polygon::depth(&hull, point) > -rim || is_inked(&leads, point),
            board,
        )
    }

    /// Only the ink at some points, unless that is too little to be the symbol.
    fn keeping(&self, is_kept: impl Fn(Point) -> bool, board: &Board) -> Self {
        let mut own = self.clone();
        pixels(&self.ink).for_each(|(x, y)| own.ink.set(x, y, is_kept(middle((x, y)))));
        own.drop_neighbours(board);
        if 5 * own.ink.count() < 2 * self.ink.count() {
            self.clone()
        } else {
            own
        }
    }
}
