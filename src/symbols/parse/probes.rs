//! Measures of the ink that guards may call.

use std::ops::RangeInclusive;

use kurbo::{Point, Vec2};

use crate::ink::geometry::{Curve, heading, rounded};
use crate::ink::scene::Scene;
use crate::ink::trace::{is_inked, touches};
use crate::logic::engine::{ForeignError, Machine};
use crate::logic::syntax::{Term, TermRef};
use crate::symbols::Sheet;

type Probe = fn(&Scene, Point, Point) -> f64;

/// Each takes two points, and answers with a number.
const PROBES: [(&str, Probe); 3] = [
    ("inked", inked),
    ("ink_around", ink_around),
    ("barbs", barbs),
];

/// No barb is longer than this many pens. One that reaches back by fewer is a line across the shaft.
const LONGEST_BARB: f64 = 30.0;
const SHORTEST_BARB: f64 = 4.0;

pub fn defines(name: &str, arity: usize) -> bool {
    arity == 3 && PROBES.iter().any(|&(own, _)| own == name)
}

pub fn define_on<'a>(sheet: &'a Sheet, machine: &mut Machine<'a>) {
    let to_pixels = sheet.to_units().inverse();
    let page = sheet
        .bounds
        .inflate(sheet.bounds.width(), sheet.bounds.height());
    let point =
        move |term: TermRef<'_>| {
            let mut numbers = term.args().map(TermRef::as_number);
            let point = numbers
                .next()
                .flatten()
                .zip(numbers.next().flatten())
                .map(Point::from);
            let point = point.filter(|&point| page.contains(point));
            Ok(to_pixels
                * point.ok_or_else(|| ForeignError::wrong_type("point_on_the_sheet", term))?)
        };
    for (name, probe) in PROBES {
        machine.define_foreign(name, 3, move |goal| {
            let measure = probe(
                &sheet.scene,
                point(goal.args().at(0))?,
                point(goal.args().at(1))?,
            );
            let free = || Term::variable("_");
            Ok([Term::compound(
                name,
                [free(), free(), Term::float(rounded(measure, 2))],
            )])
        });
    }
}

/// The share of the way from one point to the other that has ink within half a pen.
fn inked(scene: &Scene, from: Point, to: Point) -> f64 {
    let way = Curve::line(from, to);
    let count = way.length() as usize + 1;
    let has_ink = |&(point, tangent): &(Point, Vec2)| {
        touches(
            scene.ink(),
            point,
            tangent.turn_90(),
            0.5 + scene.pen() / 2.0,
        )
    };
    way.samples(count).filter(has_ink).count() as f64 / count as f64
}

/// The inked share of the disc about `centre` that reaches `rim`.
fn ink_around(scene: &Scene, centre: Point, rim: Point) -> f64 {
    let radius = centre.distance(rim).max(1.0);
    let steps = || (-radius as i32..=radius as i32).map(f64::from);
    let offsets = steps().flat_map(|y| steps().map(move |x| Vec2::new(x, y)));
    let (mut all, mut inked) = (0.0, 0.0);
    for offset in offsets.filter(|offset| offset.hypot2() <= radius * radius) {
        all += 1.0;
        inked += f64::from(is_inked(scene.ink(), centre + offset));
    }
    inked / all
}

/// A tip is often lost in the line that it points at, so it is sought so many steps each way, of this many pens.
const TIP_STEPS: i32 = 3;
const TIP_STEP: f64 = 0.7;

/// How many pens an arrowhead at about `tip` stands out on its narrower side. Its shaft comes from `back`.
fn barbs(scene: &Scene, tip: Point, back: Point) -> f64 {
    let (pen, way) = (scene.pen(), heading(tip, back));
    let from = |shift: f64| {
        [-1.0, 1.0]
            .map(|side| {
                barb(
                    scene,
                    tip + way * shift,
                    way,
                    side,
                    SHORTEST_BARB * pen - shift.min(0.0),
                )
            })
            .into_iter()
            .fold(f64::INFINITY, f64::min)
    };
    (-TIP_STEPS..=TIP_STEPS)
        .map(|step| from(f64::from(step) * TIP_STEP * pen))
        .fold(0.0, f64::max)
        / pen
}

/// The angles between a barb and its shaft that are tried, and the step between them. Flatter rays stay in the shaft.
const BARB_DEGREES: RangeInclusive<u32> = 8..=56;
const DEGREES_APART: usize = 3;
/// A ray may cross a pixel of paper and this share of its length, since a drawn barb is neither straight nor whole.
const MOST_MISSED: f64 = 0.12;

/// How far aside the best ray on one side stays in ink. That is a barb, or the edge of a filled head.
fn barb(scene: &Scene, tip: Point, shaft: Vec2, side: f64, shortest: f64) -> f64 {
    let pen = scene.pen();
    let reach = |degrees: u32| {
        let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
        let way = shaft * cosine + shaft.turn_90() * (side * sine);
        let (mut length, mut missed) = (0.0, 0.0);
        for step in (1..=(LONGEST_BARB * pen) as u32).map(f64::from) {
            if is_inked(scene.ink(), tip + way * step) {
                length = step;
            } else if missed > 1.0 + MOST_MISSED * step {
                // A ray that never leaves the ink follows some other line.
                return if length * cosine >= shortest {
                    length * sine
                } else {
                    0.0
                };
            } else {
                missed += 1.0;
            }
        }
        0.0
    };
    BARB_DEGREES
        .step_by(DEGREES_APART)
        .map(reach)
        .fold(0.0, f64::max)
}
