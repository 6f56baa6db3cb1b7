//! Cuttings without the ink that may or may not be the symbol's. With one box, only trying them tells.

use kurbo::Point;

use super::LETTER_IN_PENS;
use super::cutting::Cutting;
use super::pixels::{middle, pixels, pixels_of, widened, window};
use super::wiring::{IN_LINE, Seen};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{polygon, quantile};
use crate::ink::trace::{components, is_inked, subtract};
use crate::symbols::teach::Board;

/// No stroke of a letter is longer than this many letter heights.
const LETTER_STROKE: f64 = 1.15;
/// A twig may be a letter if it is under the first of these across and over the second long, in letter heights.
const WIDEST_TWIG: f64 = 1.3;
const SHORTEST_TWIG: f64 = 0.55;
/// A stroke from outside is a lead if it comes within this many pens of the symbol's own.
const JOINED_IN_PENS: f64 = 1.5;
/// Opening rounds a thick part off, so a fringe of this many pens and a pixel is kept with it.
const FRINGE_IN_PENS: f64 = 0.5;
/// Main strokes are painted this many pixels wider, so that their ragged edges are no twigs.
const MAIN_MARGIN: f64 = 1.2;

/// Leads are long, and surely the symbol's own, if its body has less than this share of the box.
const LEAST_BODY: f64 = 0.55;

/// An outline is the whole body if the paper in it spans this share of the box.
const OUTLINED: f64 = 0.3;
/// An outline is taken to be as wide as this share of the ink, for it is often bolder than what it holds.
const OUTLINE_WIDTH: f64 = 0.6;
/// The hole is found this many pixels short of the ink: one by widening, and a half to a pixel's middle.
const HOLE_SHORTFALL: f64 = 1.5;

/// A cut that keeps less than this share of the ink has lost the symbol.
const LEAST_KEPT: f64 = 0.4;

impl Cutting {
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
            .partition(|seen| self.is_along_edge(seen) && length(seen) < LETTER_STROKE * letter);
        let thick = widened(
            &window(&drawing.thick, self.area),
            1 + (FRINGE_IN_PENS * self.pen) as i32,
        );
        let is_lead = |seen: &Seen| {
            let is_joined = |&point: &Point| {
                is_inked(&thick, point)
                    || (inner.iter())
                        .any(|own| own.stroke.curve.distance(point) < JOINED_IN_PENS * self.pen)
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
            seen.exits > 0 || seen.stroke.curve.is_circle() || length(seen) > LETTER_STROKE * letter
        };
        let mut main = self.painted(inner.iter().filter(is_main), MAIN_MARGIN);
        pixels(&thick).for_each(|(x, y)| main.set(x, y, true));
        own.drop_twigs(&main, letter);
        self.keeping(|point| is_inked(&own.ink, point), board)
    }

    /// Takes out what hangs on the `main` ink and has about the size of a `letter`.
    fn drop_twigs(&mut self, main: &Bitmap, letter: f64) {
        let mut rest = self.ink.clone();
        subtract(&mut rest, main);
        let pieces = components(main);
        for twig in components(&rest) {
            // Short strokes that join two parts, as at the ends of a zigzag, are the symbol's own.
            let mut near = self.blank();
            twig.paint(&mut near, true);
            let near = widened(&near, 1);
            let joined = pieces
                .iter()
                .filter(|piece| pixels_of(piece).any(|pixel| is_inked(&near, middle(pixel))));
            let size = twig.bounds.size();
            let is_letter =
                size.min_side() < WIDEST_TWIG * letter && size.max_side() > SHORTEST_TWIG * letter;
            twig.paint(&mut self.ink, !is_letter || joined.count() > 1);
        }
    }

    /// Without its leads, for a symbol that wires may meet anywhere.
    pub fn bare(&self, board: &Board) -> Self {
        let strokes = self.strokes(board);
        let body = strokes
            .iter()
            .filter(|seen| seen.exits == 0)
            .flat_map(|seen| seen.points.clone());
        let hull = polygon::hull(body.collect());
        if hull.len() < 3
            || polygon::bounds(hull.iter().copied()).area() < LEAST_BODY * self.frame().area()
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
        let rim = quantile(&mut widths, OUTLINE_WIDTH).unwrap_or(self.pen) + HOLE_SHORTFALL;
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
        if (own.ink.count() as f64 / self.ink.count() as f64) < LEAST_KEPT {
            self.clone()
        } else {
            own
        }
    }
}
