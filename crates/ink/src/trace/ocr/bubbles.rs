//! The rows of lettering in instruments' bubbles. They are too short to be found as strings, and often touch the rim.

use std::ops::Range;

use image::GrayImage;
use kurbo::{Rect, Vec2};
use rayon::prelude::*;

use super::rim::Rim;
use super::strip::Strip;
use crate::bitmap::{Bitmap, middle};
use crate::geometry::{Curve, TextBox, distance};
use crate::trace::{Component, Drawing, Stroke, components};

const RADII_IN_PENS: Range<f64> = 7.0..70.0;
/// In radians. A shorter arc does not show where its circle is.
const LEAST_SWEEP: f64 = 1.2;
/// In radii.
const ROW_HEIGHTS: Range<f64> = 0.2..0.75;
/// A row of pixels that is inked over this share of the bubble's width divides it.
const DIVIDER: f64 = 0.9;
/// In radii from the middle. A long number runs out so far.
const FARTHEST: f64 = 1.4;
/// In heights of a row: the widest gap before a letter at or beyond the rim, and the least height of one.
const WIDEST_GAP: f64 = 0.7;
const LEAST_LETTER: f64 = 0.6;

pub struct Bubble {
    pub rim: Rim,
    pub rows: Vec<Strip>,
}

/// The circles that hold two rows of lettering or more, and nothing else.
pub fn bubbles(drawing: &Drawing, grey: &GrayImage) -> Vec<Bubble> {
    let lettered = |stroke: &Stroke| {
        let Curve::Arc(arc) = stroke.curve else {
            return None;
        };
        let may_be = arc.sweep > LEAST_SWEEP && RADII_IN_PENS.contains(&(arc.radius / drawing.pen));
        let rim = may_be.then(|| Rim::fit(arc, stroke.width, grey))??;
        Some((bands(&rim, &drawing.ink)?, rim))
    };
    let mut found: Vec<(Vec<Range<f64>>, Rim)> = Vec::new();
    for (bands, rim) in drawing
        .strokes
        .par_iter()
        .filter_map(lettered)
        .collect::<Vec<_>>()
    {
        if (found.iter()).all(|(_, other)| distance(other.centre, rim.centre) > rim.radius) {
            found.push((bands, rim));
        }
    }
    if found.is_empty() {
        return Vec::new();
    }
    let (mut grey, mut ink) = (grey.clone(), drawing.ink.clone());
    (found.iter()).for_each(|(bands, rim)| rim.rub_out(bands, &mut grey, &mut ink));
    let mut letters = Bitmap::new(ink.width(), ink.height());
    let centres = Vec::from_iter(found.iter().map(|(_, rim)| rim.centre));
    let bubble = |(bands, rim): (Vec<Range<f64>>, Rim)| {
        // The long numbers of bubbles side by side meet half way.
        let beside = centres
            .iter()
            .map(|&other| other - rim.centre)
            .filter(|offset| offset.y.abs() < rim.radius);
        let reach = [-1.0, 1.0].map(|side| {
            let halves = beside.clone().map(|offset| side * offset.x / 2.0);
            rim.centre.x
                + side
                    * halves
                        .filter(|&half| half > 0.0)
                        .fold(FARTHEST * rim.radius, f64::min)
        });
        let area = |band: Range<f64>| Rect::new(reach[0], band.start, reach[1], band.end).round();
        let places = Vec::from_iter(
            bands
                .into_iter()
                .filter_map(|band| row(&rim, area(band), &ink, &mut letters)),
        );
        let rows = places
            .into_iter()
            .map(|place| Strip::cut(place, &letters, Some(&grey)))
            .collect();
        Bubble { rim, rows }
    };
    found.into_iter().map(bubble).collect()
}

/// From the top to the bottom of each row of ink within a rim.
fn bands(rim: &Rim, ink: &Bitmap) -> Option<Vec<Range<f64>>> {
    let (bounds, inner) = (rim.bounds(), rim.radius - rim.reach);
    let is_lettered = |y: i32| {
        let row = (bounds.x0 as i32..bounds.x1 as i32)
            .filter(|&x| distance(middle((x, y)), rim.centre) < inner);
        let inked = row.filter(|&x| ink.get(x, y)).count();
        inked > 0 && (inked as f64) < DIVIDER * 2.0 * inner
    };
    let rows = Vec::from_iter((bounds.y0 as i32..bounds.y1 as i32).filter(|&y| is_lettered(y)));
    let bands = rows.chunk_by(|above, below| above + 1 == *below);
    let mut bands = Vec::from_iter(
        bands.map(|band| f64::from(band[0])..f64::from(band[0]) + band.len() as f64),
    );
    let height = |band: &Range<f64>| (band.end - band.start) / rim.radius;
    bands.retain(|band| height(band) >= ROW_HEIGHTS.start);
    (bands.len() > 1 && bands.iter().all(|band| height(band) < ROW_HEIGHTS.end)).then_some(bands)
}

/// The box of the row in an `area`, whose pieces of rimless `ink` are added to the `letters`.
fn row(rim: &Rim, area: Rect, ink: &Bitmap, letters: &mut Bitmap) -> Option<TextBox> {
    let height = area.height();
    let (corner, mut pieces) = (area.origin().to_vec2(), components(&ink.cropped(area)));
    let aside = |piece: &Component| (piece.bounds.center().x + corner.x - rim.centre.x).abs();
    pieces.sort_by(|one, other| aside(one).total_cmp(&aside(other)));
    let mut whole: Option<Rect> = None;
    for piece in pieces {
        let own = piece.bounds + corner;
        let is_clear =
            |(x, y)| distance(middle((x, y)) + corner, rim.centre) < rim.radius - rim.reach;
        let runs_on = || {
            let is_next = |whole: Rect| own.overlaps(whole.inflate(WIDEST_GAP * height, 0.0));
            // What is cut off by the band's edges is a pipe or another rim.
            let passes = |y: f64| ink.any_in_row(y as i32, own.x0 as i32, own.x1 as i32 - 1);
            whole.is_some_and(is_next)
                && own.height() > LEAST_LETTER * height
                && !(aside(&piece) > rim.radius + rim.reach
                    && passes(area.y0 - 3.0)
                    && passes(area.y1 + 2.0))
        };
        if piece.pixels().all(is_clear)
            || runs_on()
            || (whole.is_none() && own.height() > LEAST_LETTER * height)
        {
            whole = Some(whole.map_or(own, |whole| whole.union(own)));
            for (x, y) in piece.pixels() {
                letters.set(
                    (x + corner.x as i32) as usize,
                    (y + corner.y as i32) as usize,
                    true,
                );
            }
        }
    }
    let whole = whole?;
    let start = (whole.x0, area.y1).into();
    Some(TextBox {
        start,
        end: start + Vec2::new(whole.width(), 0.0),
        height,
    })
}
