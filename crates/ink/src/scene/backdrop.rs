//! Tiles and hatching, which a reader looks past. Among them, some ink lies within the slack of anything.

use super::Scene;
use crate::bitmap::Bitmap;
use crate::geometry::{Curve, quantile};
use crate::threads::apart;
use crate::trace::vectors::families;
use crate::trace::{Drawing, Stroke, opened, paint, subtract, trace_graphics, usual_break};

/// A symbol's own hatching has fewer lines than this.
const FEWEST_LINES: usize = 24;
/// Tiles and hatching are drawn thinner than this many pens.
const HEAVIEST_IN_PENS: f64 = 2.0;
/// Ink that is wider than this share of the lines is a heavier stroke that runs along one, and was traced as that line.
const USUAL_WIDTH: f64 = 0.8;

impl Scene {
    /// The page without its tiles and hatching. What is drawn over them stays.
    pub fn foreground(&self) -> &Self {
        let bare = self.foreground.get_or_init(|| {
            Some(Self {
                pixels_per_unit: self.pixels_per_unit,
                notes: self.notes.clone(),
                ..Self::new(without_backdrop(self.drawing())?)
            })
        });
        bare.as_ref().unwrap_or(self)
    }
}

fn without_backdrop(drawing: &Drawing) -> Option<Drawing> {
    let (thin, rest): (Vec<&Stroke>, Vec<_>) = (drawing.strokes.iter())
        .filter(|stroke| !stroke.is_edge)
        .partition(|stroke| {
            stroke.curve.is_line() && stroke.width < HEAVIEST_IN_PENS * drawing.pen
        });
    let lines: Vec<Curve> = thin.iter().map(|stroke| stroke.curve).collect();
    let mut is_ruled = vec![false; lines.len()];
    for family in families(&lines, drawing.pen) {
        if family.ranks(&lines) >= FEWEST_LINES {
            (family.members.iter()).for_each(|&member| is_ruled[member] = true);
        }
    }
    is_ruled.contains(&true).then_some(())?;

    let blank = || Bitmap::new(drawing.ink.width(), drawing.ink.height());
    let (mut backdrop, mut over, mut widths) = (blank(), blank(), Vec::new());
    for (stroke, is_ruled) in thin.iter().zip(is_ruled) {
        if is_ruled {
            paint(&mut backdrop, &stroke.curve, stroke.width + 2.0);
            widths.push(stroke.width);
        } else {
            paint(&mut over, &stroke.curve, stroke.width);
        }
    }
    (rest.iter()).for_each(|stroke| paint(&mut over, &stroke.curve, stroke.width));
    subtract(&mut backdrop, &over);
    let radius = (quantile(&mut widths, USUAL_WIDTH)? / 2.0).round().max(1.0);
    subtract(&mut backdrop, &opened(&drawing.ink, radius as usize));
    let mut ink = drawing.ink.clone();
    subtract(&mut ink, &backdrop);
    let (lettering, words) = (drawing.lettering.clone(), drawing.words.clone());
    Some(Drawing {
        fills_known: drawing.fills_known,
        ..apart(|| trace_graphics(ink, lettering, words, drawing.pen, usual_break(drawing.pen)))
    })
}
