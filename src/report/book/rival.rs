//! The class whose rule asks for nearly the same ink, and where the two differ.

use std::f64::consts::FRAC_PI_2;

use kurbo::{Affine, Point, Rect};
use serde::Serialize;

use super::{counted, parts_of, sentence};
use crate::ink::geometry::polygon;
use crate::ink::scene::Mark;
use crate::symbols::sketch::{Sketch, Step};

/// Ink within this share of a symbol's size from the other's is the same ink.
const NEAR: f64 = 0.05;
/// A part with more than this share of its ink elsewhere is one that the other lacks.
const LACKING: f64 = 0.3;
/// About so many points stand for a symbol.
const SAMPLES: f64 = 32.0;

#[derive(Serialize)]
pub struct Rival {
    pub name: String,
    pub differences: Vec<String>,
}

/// A sketch, made ready for comparing.
pub struct Outline<'a> {
    sketch: &'a Sketch,
    /// Each part, with points on its ink.
    parts: Vec<(&'a Step, Vec<Point>)>,
    /// Each mark, with its box.
    marks: Vec<(&'a Mark, Rect)>,
    /// The boxes of the main part and of the whole body, by either of which two symbols may line up.
    main: Rect,
    body: Rect,
}

impl<'a> Outline<'a> {
    pub fn of(sketch: &'a Sketch) -> Self {
        let length: f64 = sketch
            .marks()
            .filter_map(Mark::curve)
            .map(|curve| curve.length())
            .sum();
        let points = |mark: &Mark| match (mark.curve(), mark.outline()) {
            (Some(curve), _) => (curve.samples(2 + (SAMPLES * curve.length() / length) as usize))
                .map(|(point, _)| point)
                .collect(),
            (None, corners) => (corners
                .iter()
                .map(|corner| corner.midpoint(polygon::centre(&corners))))
            .collect::<Vec<_>>(),
        };
        let parts =
            parts_of(sketch).map(|step| (step, step.marks.iter().flat_map(points).collect()));
        let main = parts_of(sketch).take(1).flat_map(|step| &step.marks);
        let body = sketch.marks().filter(|mark| mark.is_body());
        let bounds = |mark: &Mark| {
            mark.curve()
                .map_or_else(|| polygon::bounds(mark.outline()), |curve| curve.bounds())
        };
        Self {
            sketch,
            parts: parts.collect(),
            marks: sketch.marks().map(|mark| (mark, bounds(mark))).collect(),
            main: polygon::bounds(main.flat_map(Mark::outline)),
            body: polygon::bounds(body.flat_map(Mark::outline)),
        }
    }

    /// For each part, the share of it that `map` lays on no ink of `other`.
    fn strays<'s>(&'s self, other: &'s Self, map: Affine) -> impl Iterator<Item = (&'s Step, f64)> {
        self.parts
            .iter()
            .filter(|(_, points)| !points.is_empty())
            .map(move |(step, points)| {
                let stray = points.iter().filter(|&&point| other.lacks(map * point));
                (*step, stray.count() as f64 / points.len() as f64)
            })
    }

    /// The share of the two symbols' ink that differs at best, and the map that lays this on `other` so,
    /// if that share is less than `to_beat`.
    fn difference(&self, other: &Self, to_beat: f64) -> Option<(f64, Affine)> {
        let maps = [(self.main, other.main), (self.body, other.body)]
            .into_iter()
            .flat_map(|(own, theirs)| {
                (0..8).map(move |pose| {
                    let scale = theirs.size().max_side() / own.size().max_side();
                    let hand =
                        Affine::scale_non_uniform(if pose < 4 { scale } else { -scale }, scale);
                    (Affine::rotate(f64::from(pose) * FRAC_PI_2)
                        * hand
                        * Affine::translate(-own.center().to_vec2()))
                    .then_translate(theirs.center().to_vec2())
                })
            });
        let all = (self.points().count() + other.points().count()) as f64;
        let mut best = None;
        for map in maps.filter(|map| map.is_finite() && map.determinant() != 0.0) {
            let (to_beat, back) = (best.map_or(to_beat, |(share, _)| share), map.inverse());
            let own = self.points().filter(|&point| other.lacks(map * point));
            let theirs = other.points().filter(|&point| self.lacks(back * point));
            // Most pairs are far apart, and a few points show it.
            let stray = own
                .chain(theirs)
                .take((to_beat * all).ceil() as usize)
                .count();
            if stray as f64 / all < to_beat {
                best = Some((stray as f64 / all, map));
            }
        }
        best
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        self.parts.iter().flat_map(|(_, points)| points).copied()
    }

    fn lacks(&self, point: Point) -> bool {
        let near = NEAR * self.body.size().max_side();
        let is_near = |(mark, bounds): &(&Mark, Rect)| {
            bounds.inflate(near, near).contains(point) && mark.distance(point) <= near
        };
        !self.marks.iter().any(is_near)
    }
}

pub fn nearest(class: &str, outlines: &[Outline]) -> Option<Rival> {
    let own = outlines.iter().find(|one| one.sketch.class == class)?;
    let others = outlines.iter().filter(|one| one.sketch.class != class);
    let ((_, map), other) = others.fold(None, |best: Option<((f64, Affine), _)>, other| {
        let to_beat = best.map_or(f64::INFINITY, |((share, _), _)| share);
        own.difference(other, to_beat).zip(Some(other)).or(best)
    })?;
    let name = other.sketch.class.clone();
    let lacked = |one: &Outline, other: &Outline, map: Affine| {
        let parts = one.strays(other, map).filter(|&(_, share)| share > LACKING);
        Some(counted(parts.map(|(step, ..)| step))).filter(|parts| !parts.is_empty())
    };
    let is_distinction = |step: &&Step| {
        let is_shared = other
            .sketch
            .steps
            .iter()
            .any(|theirs| theirs.text == step.text);
        !is_shared
            && (matches!(
                &*step.predicate,
                "clear" | "blank_through" | "hollow" | "reads" | "\\+"
            ) || step.predicate.contains("tagged")
                || step.predicate.contains("letter"))
    };
    let mut differences: Vec<String> = [
        lacked(own, other, map).map(|parts| format!("It has {parts} that {name} lacks.")),
        lacked(other, own, map.inverse()).map(|parts| format!("It lacks {parts} that {name} has.")),
    ]
    .into_iter()
    .flatten()
    .chain(
        own.sketch
            .steps
            .iter()
            .filter(is_distinction)
            .map(|step| sentence(&step.english)),
    )
    .collect();
    if differences.is_empty() {
        differences.push("Their rules ask for the same strokes. Only exact size and proportions can tell them apart.".to_owned());
    }
    Some(Rival { name, differences })
}
