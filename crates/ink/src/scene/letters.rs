//! Counting the letters inside a symbol.

use kurbo::{Affine, Point, Rect};

use super::Scene;
use crate::bitmap::Bitmap;
use crate::geometry::distance;
use crate::trace::{Component, components, paint, subtract};

/// A letter is about this many times as wide as it is tall. A much wider piece is several run together.
const LETTER_WIDTH: f64 = 0.75;
/// Only ink within this share of the radius is looked at, which frees the letters that touch the outline.
const WITHIN: f64 = 0.87;
/// No letter, nor any word that has run together, is this many radii long. A line that is, is no part of one.
const LONGEST: f64 = 1.2;
/// An outline with a radius of more pens than this is a room or a vessel.
const WIDEST_IN_PENS: f64 = 100.0;
/// A piece shorter than this many radii is a speck or a full stop.
const SHORTEST: f64 = 0.12;
/// A piece within this many pixels of where the looking stops was cut there.
const CUT_MARGIN: f64 = 1.5;
/// What is left of an outline or a lead is a sliver or a thin bend. A cut letter is this many radii tall and wide,
const LEAST_HEIGHT: f64 = 0.2;
const LEAST_WIDTH: f64 = 0.1;
/// and fills this share of its box.
const LEAST_FILL: f64 = 0.3;
/// Not even an M is this many times as wide as it is tall.
const WIDEST_LETTER: f64 = 1.25;

impl Scene {
    /// How many pieces of ink, each far smaller than the circle, stand within it.
    pub fn letters_within(&self, centre: Point, radius: f64) -> usize {
        if !(1.0..WIDEST_IN_PENS * self.pen()).contains(&radius) {
            return 0;
        }
        let area = Rect::from_center_size(centre, (2.0 * radius, 2.0 * radius)).expand();
        let offset = area.origin().to_vec2();
        let mut ink = Bitmap::new(area.width() as usize, area.height() as usize);
        let mut lines = ink.clone();
        let (middle, reach) = (centre - offset, WITHIN * radius);
        for y in 0..ink.height() {
            let half = (reach.powi(2) - (y as f64 + 0.5 - middle.y).powi(2))
                .max(0.0)
                .sqrt();
            for x in (middle.x - half).round() as usize..(middle.x + half).round() as usize {
                if self
                    .ink()
                    .get(area.x0 as i32 + x as i32, area.y0 as i32 + y as i32)
                {
                    ink.set(x, y, true);
                }
            }
        }
        for stroke in self.strokes_near(area) {
            let curve = stroke.curve.mapped(Affine::translate(-offset));
            if curve.length() > LONGEST * radius && curve.distance(middle) < reach {
                let near = match curve.is_line() {
                    true => curve.about(middle, radius),
                    false => curve,
                };
                paint(&mut lines, &near, stroke.width + 2.0);
            }
        }
        let depth = |x: usize, y: usize| {
            reach - distance(Point::new(x as f64 + 0.5, y as f64 + 0.5), middle)
        };
        let whole = components(&ink);
        subtract(&mut ink, &lines);
        let is_letter = |piece: &Component| {
            let size = piece.bounds.size();
            let is_cut = !whole.iter().any(|own| own.bounds == piece.bounds)
                || (piece.runs.iter())
                    .any(|(y, run)| depth(run.start, *y).min(depth(run.end - 1, *y)) < CUT_MARGIN);
            let is_shaped = size.height > LEAST_HEIGHT * radius
                && size.width > LEAST_WIDTH * radius
                && piece.area as f64 > LEAST_FILL * size.area();
            (SHORTEST * radius..LONGEST * radius).contains(&size.max_side())
                && (is_shaped || !is_cut)
        };
        let run_together = |bounds: Rect| match bounds.width() / bounds.height() {
            ratio if ratio > WIDEST_LETTER && bounds.height() > LEAST_HEIGHT * radius => {
                (ratio / LETTER_WIDTH).round() as usize
            }
            _ => 1,
        };
        let letters = components(&ink).into_iter().filter(is_letter);
        letters.map(|piece| run_together(piece.bounds)).sum()
    }
}
