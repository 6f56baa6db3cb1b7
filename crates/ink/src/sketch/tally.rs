//! Finding the degree of each grade for a glyph's sketch.

use std::f64::consts::{SQRT_2, TAU};

use kurbo::{Point, Vec2};

use super::dabs::{Dab, LEAST_SPREAD, TINY, dabs, depths, moments, shear, unevenness};
use super::extent::Extent;
use super::parts::parts;
use super::zones::Amounts;
use super::{Grades, Measure, Sketch, Stroke, Trace, ramp};
use crate::geometry::{distance, heading, norm};

/// How closely the whole's box, and the inner ink's, fit a long shape.
const FIT: f64 = 0.8;
const INNER_FIT: f64 = 0.5;
/// Added to the inner ink's spread, so that a dot is not blown up to fill a box.
const INNER_SPREAD: Vec2 = Vec2::new(0.05, 0.05);
/// How much of its box's stretch a stroke's direction takes on.
const LEAN: f64 = 0.15;
/// Slanting strokes count this many times over, since a slight slant tells much.
const SLANT: f64 = 1.7;
/// The depths, in half boxes, between which a stroke goes from outer to inner, and comes onto the hull.
const INNER: (f64, f64) = (0.19, 0.4);
const ON_HULL: (f64, f64) = (0.2, 0.1);
/// The outline of a box of ink is about this many half boxes long.
const PERIMETER: f64 = 6.0;
/// A bend is judged over this many steps each way, and straightness over this many.
const REACH: usize = 2;
const STRAIGHT_REACH: usize = 4;
/// An end points away from the stroke this many steps back, since a last step may go any way.
const END_REACH: usize = 3;
/// The radians between which a waver becomes a bend, and a bend a corner.
const BENT: (f64, f64) = (0.08, 0.25);
const SHARP: (f64, f64) = (0.5, 1.0);
/// The lengths, in half boxes, between which a speck becomes a part, and the shares of it that make it an inner one.
const PART: (f64, f64) = (0.05, 0.25);
const INNER_PART: (f64, f64) = (0.4, 0.8);
/// A hole with less area counts for less, as it may be a slip of the pen.
const PINHOLE: f64 = 0.05;
/// What each trace amounts to, where half a box of outer stroke is 1: an inner stroke, a radian of curve or of
/// corner, an end, junction or hole, an inner end or junction, a taper, an area of fill, and a length of edge.
const INNER_AMOUNT: f64 = 2.0;
const CURVE_AMOUNT: f64 = 0.5;
const CORNER_AMOUNT: f64 = 0.3;
const MARK_AMOUNT: f64 = 0.3;
const INNER_MARK_AMOUNT: f64 = 0.5;
const WEDGE_AMOUNT: f64 = 8.0;
const FILL_AMOUNT: f64 = 6.0;
const EDGE_AMOUNT: f64 = 1.5;

impl Grades {
    /// The grades of a glyph's sketch, or of a copy of one, as it lies.
    pub fn of(mut sketch: Sketch) -> Self {
        let (own, parts, pen) = (dabs(&sketch), parts(&sketch.strokes), sketch.pen);
        let (centre, spread) = moments(own.iter().map(|dab| (dab.at, dab.length)));
        let (aspect, shear) = (
            (spread.x + LEAST_SPREAD) / (spread.y + LEAST_SPREAD),
            shear(&own),
        );
        let extent = Extent::new(centre, spread, FIT);
        sketch.warp(1.0 / (extent.half.x * extent.half.y), |at| extent.place(at));
        let mut tally = Tally {
            unstretch: (extent.half.x / extent.half.y).powf(1.0 - LEAN),
            ..Tally::default()
        };
        let boxed = dabs(&sketch);
        let inward = tally.lines(&boxed);
        // The length of each part, and how much of that is inner.
        let (mut lengths, mut first) = (vec![(0.0, 0.0); parts.len()], 0);
        for (stroke, part) in sketch.strokes.iter().zip(parts) {
            let steps = first..first + stroke.points.len() - 1;
            first = steps.end;
            tally.bends(&stroke.points);
            tally.straights(&stroke.points);
            tally.ends(stroke, &inward[steps.clone()]);
            for at in steps {
                lengths[part].0 += boxed[at].length;
                lengths[part].1 += boxed[at].length * inward[at];
            }
        }
        tally.junctions(&sketch.junctions, &boxed, &inward);
        tally.marks(&sketch);
        let parts = lengths.iter().filter(|(length, _)| *length > 0.0);
        let parts = parts.map(|&(length, inner)| {
            (
                ramp(length, PART.0, PART.1),
                ramp(inner / length, INNER_PART.0, INNER_PART.1),
            )
        });
        Self::new(tally.amounts.degrees(), |measure| match measure {
            Measure::Wide => aspect,
            Measure::Tall => 1.0 / aspect,
            Measure::Length => own.iter().map(|dab| dab.length).sum(),
            Measure::Ends => tally.ends,
            Measure::Junctions => sketch.junctions.len() as f64,
            Measure::Holes => tally.holes,
            Measure::Corners => tally.corners,
            Measure::Winding => tally.winding,
            Measure::Inside => tally.inside,
            Measure::Outlined => tally.outlined,
            Measure::Pens => 1.0 / pen,
            Measure::LeanRight => shear,
            Measure::LeanLeft => -shear,
            Measure::UnevenAcross => unevenness(&boxed, |way| way),
            Measure::UnevenDown => unevenness(&boxed, Vec2::turn_90),
            Measure::Parts => parts.clone().map(|(count, _)| count).sum(),
            Measure::InnerParts => parts.clone().map(|(count, inner)| count * inner).sum(),
        })
    }
}

/// What has been seen so far of a sketch that lies in its box.
#[derive(Default)]
struct Tally {
    /// The factor for a step's x that gives it nearly its direction on the page.
    unstretch: f64,
    /// The box of the inner ink.
    within: Extent,
    amounts: Amounts,
    ends: f64,
    holes: f64,
    corners: f64,
    winding: f64,
    inside: f64,
    outlined: f64,
}

impl Tally {
    fn step(&self, from: Point, to: Point) -> Vec2 {
        Vec2::new((to.x - from.x) * self.unstretch, to.y - from.y)
    }

    fn heading(&self, from: Point, to: Point) -> Vec2 {
        heading(Point::ZERO, self.step(from, to).to_point())
    }

    /// Shares an amount between the two square ways between which `way` points.
    fn pointing(&mut self, trace: fn(usize) -> Trace, at: Point, way: Vec2, amount: f64) {
        let [across, down] = [
            if way.x > 0.0 { 0 } else { 2 },
            if way.y > 0.0 { 1 } else { 3 },
        ];
        self.amounts.add(trace(across), at, amount * way.x * way.x);
        self.amounts.add(trace(down), at, amount * way.y * way.y);
    }

    /// Shares an amount between the square line and the slanting one between which `step` runs.
    fn running(&mut self, trace: fn(usize) -> Trace, at: Point, step: Vec2, amount: f64) {
        /// Keeps the shares finite for a step of no length.
        const NO_STEP: f64 = 1e-12;
        let (across, down) = (step.x.abs(), step.y.abs());
        let (square, slanting) = ((across - down).abs(), SLANT * SQRT_2 * across.min(down));
        let amount = amount / (square + slanting).max(NO_STEP);
        self.amounts.add(
            trace(if across > down { 0 } else { 2 }),
            at,
            amount * square,
        );
        self.amounts.add(
            trace(if step.x * step.y > 0.0 { 1 } else { 3 }),
            at,
            amount * slanting,
        );
    }

    /// Gives how far each dab is an inner one, from 0 to 1.
    fn lines(&mut self, dabs: &[Dab]) -> Vec<f64> {
        let depths = depths(dabs);
        let inward: Vec<f64> = depths
            .iter()
            .map(|&depth| ramp(depth, INNER.0, INNER.1))
            .collect();
        let inner = dabs
            .iter()
            .zip(&inward)
            .map(|(dab, share)| (dab.at, dab.length * share));
        let (centre, spread) = moments(inner.clone());
        self.within = Extent::new(centre, spread + INNER_SPREAD, INNER_FIT);
        for ((dab, depth), (_, inner)) in dabs.iter().zip(depths).zip(inner) {
            self.inside += inner / 2.0;
            self.outlined += dab.length * ramp(depth, ON_HULL.0, ON_HULL.1) / PERIMETER;
            let step = self.step(Point::ZERO, dab.step.to_point());
            self.running(Trace::Outer, dab.at, step, dab.length - inner);
            self.running(
                Trace::Inner,
                self.within.place(dab.at),
                step,
                inner * INNER_AMOUNT,
            );
        }
        inward
    }

    fn bends(&mut self, points: &[Point]) {
        let last = points.len() - 1;
        for at in 1..last {
            let bulge = self.heading(points[at.saturating_sub(REACH)], points[at])
                - self.heading(points[at], points[(at + REACH).min(last)]);
            // This is about the angle in radians. Each bend is seen from `REACH` points.
            let angle = norm(bulge);
            let (way, turn) = (bulge / angle.max(TINY), angle / REACH as f64);
            let (bent, sharp) = (
                turn * ramp(angle, BENT.0, BENT.1),
                ramp(angle, SHARP.0, SHARP.1),
            );
            self.pointing(
                Trace::Curve,
                points[at],
                way,
                CURVE_AMOUNT * bent * (1.0 - sharp),
            );
            self.pointing(Trace::Corner, points[at], way, CORNER_AMOUNT * turn * sharp);
            self.corners += turn * sharp / SQRT_2;
            self.winding += bent / TAU;
        }
    }

    fn straights(&mut self, points: &[Point]) {
        for stretch in points.windows(2 * STRAIGHT_REACH + 1) {
            let [first, at, next, last] =
                [0, STRAIGHT_REACH, STRAIGHT_REACH + 1, 2 * STRAIGHT_REACH].map(|at| stretch[at]);
            let (before, after) = (self.heading(first, at), self.heading(at, last));
            let amount = distance(at, next) * ramp(norm(before - after), BENT.1, BENT.0);
            self.running(Trace::Straight, at, before + after, amount);
        }
    }

    fn ends(&mut self, Stroke { points, loose }: &Stroke, inward: &[f64]) {
        let last = points.len() - 1;
        let ends = [
            (0, last.min(END_REACH)),
            (last, last.saturating_sub(END_REACH)),
        ];
        for ((tip, root), _) in ends
            .into_iter()
            .zip(loose)
            .filter(|&(_, &is_loose)| is_loose)
        {
            let (at, way) = (points[tip], heading(points[root], points[tip]));
            let inner = INNER_MARK_AMOUNT * inward[tip.min(last - 1)];
            self.ends += 1.0;
            self.pointing(Trace::End, at, way, MARK_AMOUNT);
            self.pointing(Trace::InnerEnd, self.within.place(at), way, inner);
        }
    }

    fn junctions(&mut self, junctions: &[Point], dabs: &[Dab], inward: &[f64]) {
        for &junction in junctions {
            let apart = dabs.iter().map(|dab| (dab.at - junction).hypot2());
            let nearest = apart
                .zip(inward)
                .min_by(|one, other| one.0.total_cmp(&other.0));
            let inner = nearest.map_or(0.0, |(_, share)| INNER_MARK_AMOUNT * share);
            self.amounts.add(Trace::Junction, junction, MARK_AMOUNT);
            self.amounts
                .add(Trace::InnerJunction, self.within.place(junction), inner);
        }
    }

    fn marks(&mut self, sketch: &Sketch) {
        for hole in &sketch.holes {
            let count = ramp(hole.area, 0.0, PINHOLE);
            self.holes += count;
            self.amounts
                .add(Trace::Hole, hole.centre, MARK_AMOUNT * count);
        }
        for fill in &sketch.fills {
            self.amounts
                .add(Trace::Fill, fill.centre, FILL_AMOUNT * fill.area);
        }
        for wedge in &sketch.wedges {
            let amount = WEDGE_AMOUNT * distance(wedge.p0, wedge.p1);
            self.pointing(Trace::Wedge, wedge.p0, heading(wedge.p0, wedge.p1), amount);
        }
        for edge in &sketch.edges {
            let outwards = -self.step(edge.p0, edge.p1).turn_90();
            let amount = EDGE_AMOUNT * distance(edge.p0, edge.p1);
            let eighths = 8.0 + 8.0 * outwards.atan2() / TAU;
            for (facing, share) in [
                (eighths as usize, 1.0 - eighths.fract()),
                (eighths as usize + 1, eighths.fract()),
            ] {
                self.amounts
                    .add(Trace::Edge(facing % 8), edge.p0, share * amount);
            }
        }
    }
}
