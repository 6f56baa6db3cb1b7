//! Arrowheads at the ends of vectors.

use std::ops::RangeInclusive;

use kurbo::{Point, Rect, Vec2};

use crate::bitmap::Bitmap;
use crate::geometry::{BoxIndex, Vector, distance};
use crate::trace::{is_inked, section};

/// No head is longer than this many pens.
const LONGEST: f64 = 24.0;

/// The angle between a barb and its shaft, in degrees.
const BARB_DEGREES: RangeInclusive<f64> = 8.0..=50.0;

/// Barbs and shaft merge near the tip, so their traced ends lie this far apart.
const TIP_IN_PENS: f64 = 4.0;
/// Heads with nearer tips that point the same way are one.
const SAME_TIP_IN_PENS: f64 = 5.0;
/// A barb is shorter than its shaft, or any fork would be an arrow.
const LONGEST_SHARE: f64 = 0.8;
/// In widths of the shaft. A barb's tail stands clear of it.
const LEAST_SPREAD: f64 = 1.2;
/// The two barbs of a head differ by less than this share of their length.
const BARB_MISMATCH: f64 = 0.35;
/// In pixels. A section that is wider than the shaft by no more is only ragged.
const SWELLING: f64 = 1.3;

#[derive(Clone, Copy, Debug)]
pub struct Arrowhead {
    pub tip: Point,
    /// Where the head starts on its shaft.
    pub base: Point,
    pub is_filled: bool,
}

pub fn arrowheads(vectors: &[Vector], ink: &Bitmap, pen: f64) -> Vec<Arrowhead> {
    let index = BoxIndex::new(vectors.iter().map(|vector| vector.curve.bounds()));
    let mut heads = Vec::<Arrowhead>::new();
    for shaft in vectors.iter().filter(|vector| !vector.curve.is_circle()) {
        for (along, sign) in [(0.0, -1.0), (shaft.curve.length(), 1.0)] {
            let (end, tangent) = shaft.curve.at(along);
            let near = index.touching(
                Rect::from_points(end, end).inflate(TIP_IN_PENS * pen, TIP_IN_PENS * pen),
            );
            let near: Vec<&Vector> = near.map(|number| &vectors[number]).collect();
            let head = open(shaft, end, tangent * sign, &near, ink, pen)
                .or_else(|| filled(shaft, along, sign, ink, pen));
            heads.extend(head);
        }
    }
    // A barb, or a stroke inside the head, may find it too, and takes where the barbs merge for a fill.
    heads.sort_by_key(|head| head.is_filled);
    let tips = BoxIndex::new(
        heads
            .iter()
            .map(|head| Rect::from_points(head.tip, head.base)),
    );
    let is_first = |&(number, head): &(usize, &Arrowhead)| {
        let is_same = |other: &Arrowhead| {
            distance(other.tip, head.tip) < SAME_TIP_IN_PENS * pen
                && (other.tip - other.base).dot(head.tip - head.base) > 0.0
        };
        !tips
            .touching(Rect::from_points(head.tip, head.base).inflate(pen, pen))
            .any(|other| other < number && is_same(&heads[other]))
    };
    heads
        .iter()
        .enumerate()
        .filter(is_first)
        .map(|(_, head)| *head)
        .collect()
}

/// Two like barbs that run back from the end, one on each side, with paper between.
fn open(
    shaft: &Vector,
    tip: Point,
    way: Vec2,
    near: &[&Vector],
    ink: &Bitmap,
    pen: f64,
) -> Option<Arrowhead> {
    let barbs = near
        .iter()
        .filter(|barb| barb.curve.is_line())
        .filter_map(|barb| {
            let [one, other] = barb.curve.ends();
            let (root, tail) = if distance(one, tip) < distance(other, tip) {
                (one, other)
            } else {
                (other, one)
            };
            let (back, side) = ((tip - tail).dot(way), way.cross(tail - tip));
            let is_barb = distance(root, tip) < TIP_IN_PENS * pen
                && barb.curve.aside(tip) < pen + 1.0
                && back < (LONGEST * pen).min(LONGEST_SHARE * shaft.curve.length())
                && !is_inked(ink, tail.midpoint(tip - way * back))
                && side.abs() > LEAST_SPREAD * shaft.width
                && BARB_DEGREES.contains(&side.abs().atan2(back).to_degrees());
            is_barb.then_some((back, side))
        });
    let (left, right): (Vec<_>, Vec<_>) = barbs.partition(|&(_, side)| side < 0.0);
    let mut pairs = left
        .iter()
        .flat_map(|one| right.iter().map(move |other| (one, other)));
    let (one, other) = pairs.find(|(one, other)| {
        (one.0 - other.0).abs() + (one.1 + other.1).abs() < BARB_MISMATCH * one.0 + pen
    })?;
    Some(Arrowhead {
        tip,
        base: tip - way * f64::midpoint(one.0, other.0),
        is_filled: false,
    })
}

/// The middle of a head lies within a pixel and this share of its width of the shaft. Ink to one side is a branch.
const OFF_CENTRE: f64 = 0.2;
/// A head is widest within so many pixels of the last plain shaft.
const BASE_STEPS: usize = 4;
/// Its widths stray from an even taper by less than so many pixels, and this share of the widest.
const UNEVEN_PIXELS: f64 = 1.2;
const UNEVEN_SHARE: f64 = 0.1;
/// It is more than this many times as wide as its shaft, which a ragged line is not.
const LEAST_WIDENING: f64 = 2.0;
/// It narrows to this share of its widest, and is longer than this share of that. A crossing stroke is neither.
const BLUNTEST: f64 = 0.5;
const STUBBIEST: f64 = 0.5;

/// Ink that widens all at once near the end, and then tapers evenly.
fn filled(shaft: &Vector, end: f64, sign: f64, ink: &Bitmap, pen: f64) -> Option<Arrowhead> {
    let longest = LONGEST * pen;
    let start = end - sign * longest.min(shaft.curve.length());
    let place = |step: f64| shaft.curve.at(start + sign * step);
    let width_at = |step: usize| {
        let (point, tangent) = place(step as f64);
        let cut = section(ink, point, tangent.turn_90(), 0.5, longest);
        cut.filter(|cut| cut.middle().abs() < 1.0 + OFF_CENTRE * cut.width())
            .map_or(0.0, |cut| cut.width())
    };
    let widths: Vec<f64> = (0..(2.0 * longest) as usize).map(width_at).collect();
    let is_shaft = |width: f64| width > 0.0 && width <= shaft.width + SWELLING;
    (0..widths.len().saturating_sub(BASE_STEPS))
        .filter(|&step| is_shaft(widths[step]) && !is_shaft(widths[step + 1]))
        .find_map(|step| {
            let base = (step + 1..step + BASE_STEPS)
                .rev()
                .max_by(|&one, &other| widths[one].total_cmp(&widths[other]))?;
            let (head, widest) = (&widths[base..], widths[base]);
            let length = head
                .iter()
                .take_while(|&&width| width > shaft.width + SWELLING && width <= widest + 1.0)
                .count();
            let last = head[length.checked_sub(1)?];
            let is_even = |(at, width): (usize, &f64)| {
                (widest + (last - widest) * at as f64 / length as f64 - width).abs()
                    < UNEVEN_PIXELS + UNEVEN_SHARE * widest
            };
            let is_head = widest > LEAST_WIDENING * shaft.width + 2.0
                && last < BLUNTEST * widest + 1.0
                && length as f64 > STUBBIEST * widest
                && head[..length].iter().enumerate().all(is_even);
            let to_tip = length as f64 * widest / (widest - last);
            is_head.then(|| Arrowhead {
                tip: place(base as f64 + to_tip).0,
                base: place(base as f64).0,
                is_filled: true,
            })
        })
}
