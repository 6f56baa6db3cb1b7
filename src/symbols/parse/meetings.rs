//! Where wires meet or nearly meet. This only measures: a grammar says which meetings join.

use std::f64::consts::TAU;

use kurbo::{Point, Vec2};
use rayon::prelude::*;

use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::Curve;
use crate::ink::scene::Scene;
use crate::ink::trace::{Stroke, index_of, is_inked};

/// The longest gap between two wires in line, and the most that one may stop short of another, in pens.
const LONGEST_GAP: f64 = 14.0;
const LONGEST_SHORTFALL: f64 = 8.0;

/// The sine of the angle under which two wires run the same way.
const IN_LINE: f64 = 0.26;

/// A blob is measured up to this radius, in pens.
const LARGEST_BLOB: f64 = 8.0;

/// A wire's heading is known to about two degrees, so it may drift this far for each pixel of a gap.
const DRIFT: f64 = 0.03;

pub enum Meeting {
    /// Their lines cross. Each runs on past that point by its overrun, the first by less.
    /// `blob` is the width of the round patch of ink there.
    Across {
        wires: [usize; 2],
        overruns: [f64; 2],
        at: Point,
        degrees: f64,
        blob: f64,
    },
    /// One carries the other on, from one of `ends` to the other. The gap is 0 where they overlap.
    InLine {
        wires: [usize; 2],
        ends: [Point; 2],
        gap: f64,
    },
}

pub fn meetings(scene: &Scene, wires: &[Stroke]) -> Vec<Meeting> {
    let (pen, index) = (scene.pen(), index_of(wires, 0.0));
    let with_later = |first: usize| {
        let area = wires[first]
            .curve
            .bounds()
            .inflate(LONGEST_GAP * pen, LONGEST_GAP * pen);
        let mut near: Vec<usize> = index
            .touching(area)
            .filter(|&second| second > first)
            .collect();
        near.sort_unstable();
        let mut found = Vec::new();
        for pair in near.into_iter().map(|second| [first, second]) {
            match in_line(pair, wires, pen) {
                Some(meeting) => found.push(meeting),
                None => found.extend(across(pair, wires, scene)),
            }
        }
        found
    };
    (0..wires.len())
        .into_par_iter()
        .flat_map_iter(with_later)
        .collect()
}

fn in_line(pair: [usize; 2], wires: &[Stroke], pen: f64) -> Option<Meeting> {
    // The longer one has the surer direction, so the shorter one's end is held against it.
    let [short, long] = if wires[pair[0]].curve.length() < wires[pair[1]].curve.length() {
        pair
    } else {
        [pair[1], pair[0]]
    };
    let (own, other) = (wires[short].curve, wires[long].curve);
    let ends = [0.0, own.length()].map(|along| own.at(along));
    let [near, far] = ends.map(|(end, _)| other.distance(end));
    let (end, way) = ends[usize::from(far < near)];
    let along = other.along(end);
    let abreast = along.clamp(0.0, other.length());
    let ((facing, other_way), gap) = (other.at(abreast), (along - abreast).abs());
    // A pixel, and half their mean width.
    let slack = 1.0 + (wires[short].width + wires[long].width) / 4.0 + DRIFT * gap;
    (way.cross(other_way).abs() < IN_LINE && other.aside(end) <= slack && gap <= LONGEST_GAP * pen)
        .then_some(Meeting::InLine {
            wires: [short, long],
            ends: [end, facing],
            gap,
        })
}

fn across(pair: [usize; 2], wires: &[Stroke], scene: &Scene) -> impl Iterator<Item = Meeting> {
    let curves = pair.map(|wire| wires[wire].curve);
    curves[0]
        .crossings(&curves[1])
        .into_iter()
        .filter_map(move |at| {
            let measure = |curve: Curve| {
                let along = curve.along(at);
                let overrun = if curve.is_circle() {
                    curve.length() / 2.0
                } else {
                    along.min(curve.length() - along)
                };
                (overrun, curve.at(along).1)
            };
            let [(one, way), (other, other_way)] = curves.map(measure);
            let sine = way.cross(other_way).abs().min(1.0);
            (sine >= IN_LINE && one.min(other) >= -LONGEST_SHORTFALL * scene.pen()).then(|| {
                Meeting::Across {
                    wires: if one <= other {
                        pair
                    } else {
                        [pair[1], pair[0]]
                    },
                    overruns: [one.min(other), one.max(other)],
                    at,
                    degrees: sine.asin().to_degrees().round(),
                    blob: blob(scene.ink(), at, LARGEST_BLOB * scene.pen()),
                }
            })
        })
}

/// The diameter of the ink about a point, from the shortest rays out of it. One ray may meet a pinhole.
fn blob(ink: &Bitmap, at: Point, longest: f64) -> f64 {
    const RAYS: usize = 12;
    let ways: [Vec2; RAYS] =
        std::array::from_fn(|ray| Vec2::from_angle((ray as f64 + 0.5) * TAU / RAYS as f64));
    let radius = |centre: Point| {
        let radii = (0..(2.0 * longest) as u32).map(|half| f64::from(half) / 2.0);
        let mut ended = [false; RAYS];
        let is_out = |radius: &f64| {
            for (ended, &way) in ended.iter_mut().zip(&ways) {
                *ended |= !is_inked(ink, centre + way * *radius);
            }
            ended.iter().filter(|&&ended| ended).count() > 1
        };
        radii.into_iter().find(is_out).unwrap_or(longest)
    };
    let centres = [
        (0.0, 0.0),
        (1.0, 1.0),
        (1.0, -1.0),
        (-1.0, 1.0),
        (-1.0, -1.0),
    ]
    .map(|shift| at + Vec2::from(shift));
    2.0 * centres.map(radius).into_iter().fold(0.0, f64::max)
}
