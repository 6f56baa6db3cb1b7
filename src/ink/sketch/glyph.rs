//! One symbol's strokes at a standard size, and the degree of each grade for them.

use std::f64::consts::{SQRT_2, TAU};

use kurbo::{Affine, Point, Vec2};

use super::dabs::{Dab, dabs, depths, moments, shear, unevenness};
use super::grades::{Grades, Measure, Trace};
use super::zones::Amounts;
use super::{Pose, Sketch, Stroke, ramp};
use crate::ink::geometry::{heading, norm};

/// A box reaches this many standard deviations of its ink each way.
const BOX: f64 = 1.75;
/// How closely the whole's box, and the inner ink's, fit a long shape. At 0 a box is square.
const FIT: f64 = 0.8;
const INNER_FIT: f64 = 0.5;
/// How much of its box's stretch a stroke's direction takes on.
const LEAN: f64 = 0.15;
/// Slanting strokes count this many times over, since a slight slant tells much.
const SLANT: f64 = 1.7;
/// The depths, in half boxes, between which a stroke goes from outer to inner.
const INNER_FROM: f64 = 0.19;
const INNER_TO: f64 = 0.4;
/// A bend is judged over this many steps each way.
const REACH: usize = 2;
/// What each trace amounts to, where half a box of outer stroke is 1: an inner stroke, a radian of
/// curve or of corner, an end, junction or hole, a taper, and an area of fill.
const INNER_AMOUNT: f64 = 2.0;
const CURVE_AMOUNT: f64 = 0.5;
const CORNER_AMOUNT: f64 = 0.3;
const MARK_AMOUNT: f64 = 0.3;
const WEDGE_AMOUNT: f64 = 3.0;
const FILL_AMOUNT: f64 = 6.0;

/// A sketch of one symbol, one unit across, with its leads cut short.
#[derive(Clone, Debug)]
pub struct Glyph {
    pub sketch: Sketch,
}

/// The box of some ink, by its moments, so that a stray stroke hardly moves it.
#[derive(Clone, Copy)]
struct Extent {
    centre: Point,
    half: Vec2,
}

impl Extent {
    fn new(centre: Point, spread: Vec2, fit: f64) -> Self {
        let long = spread.x.max(spread.y).max(1e-6);
        let half = |side: f64| BOX * long * (side / long).max(0.1).powf(fit);
        Self {
            centre,
            half: Vec2::new(half(spread.x), half(spread.y)),
        }
    }

    /// The box runs from -1 to 1.
    fn place(self, at: Point) -> Point {
        Point::new(
            (at.x - self.centre.x) / self.half.x,
            (at.y - self.centre.y) / self.half.y,
        )
    }
}

impl Glyph {
    /// The distance between the points of its strokes.
    pub const STEP: f64 = 1.0 / 32.0;

    /// None if there is no stroke.
    pub fn of(sketch: Sketch) -> Option<Self> {
        Self::of_trimmed(sketch.trimmed())
    }

    /// For a sketch whose leads are short already.
    pub fn of_trimmed(sketch: Sketch) -> Option<Self> {
        let (size, centre) = (sketch.size(), sketch.bounds().center());
        let unit = Affine::translate(-centre.to_vec2()).then_scale(1.0 / size);
        (size > 0.0).then(|| Self {
            sketch: sketch.mapped(unit).resampled(Self::STEP),
        })
    }

    /// The grades at each tilt.
    pub fn views(&self) -> Vec<Grades> {
        let view = |tilt| {
            Self::grade(
                self.sketch
                    .clone()
                    .mapped(Pose { tilt, square: 0 }.map().inverse()),
            )
        };
        (0..Pose::TILTS).map(view).collect()
    }

    /// The grades of a glyph's sketch, or of a copy of one, as it lies.
    pub fn grade(mut sketch: Sketch) -> Grades {
        let own = dabs(&sketch);
        let (centre, spread) = moments(own.iter().map(|dab| (dab.at, dab.length)));
        let (aspect, shear, pen) = (
            (spread.x + 0.01) / (spread.y + 0.01),
            shear(&own),
            sketch.pen,
        );
        let extent = Extent::new(centre, spread, FIT);
        sketch.warp(1.0 / (extent.half.x * extent.half.y), |at| extent.place(at));
        let mut tally = Tally {
            unstretch: (extent.half.x / extent.half.y).powf(1.0 - LEAN),
            ..Tally::default()
        };
        let boxed = dabs(&sketch);
        tally.lines(&boxed);
        for stroke in &sketch.strokes {
            tally.bends(&stroke.points);
            tally.ends(stroke);
        }
        tally.marks(&sketch);
        Grades::new(tally.amounts.degrees(), |measure| match measure {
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
        })
    }
}

/// What has been seen so far of a sketch that lies in its box.
#[derive(Default)]
struct Tally {
    /// The factor for a step's x that gives it nearly its direction on the page.
    unstretch: f64,
    amounts: Amounts,
    ends: f64,
    holes: f64,
    corners: f64,
    winding: f64,
    inside: f64,
    outlined: f64,
}

impl Tally {
    fn heading(&self, from: Point, to: Point) -> Vec2 {
        heading(
            Point::ZERO,
            Point::new((to.x - from.x) * self.unstretch, to.y - from.y),
        )
    }

    /// Shares an amount between the two square ways between which `way` points.
    fn pointing(&mut self, trace: fn(usize) -> Trace, at: Point, way: Vec2, amount: f64) {
        self.amounts.add(
            trace(if way.x > 0.0 { 0 } else { 2 }),
            at,
            amount * way.x * way.x,
        );
        self.amounts.add(
            trace(if way.y > 0.0 { 1 } else { 3 }),
            at,
            amount * way.y * way.y,
        );
    }

    fn lines(&mut self, dabs: &[Dab]) {
        /// The outline of a box of ink is about this many half boxes long.
        const PERIMETER: f64 = 6.0;
        let depths = depths(dabs);
        let inner = |dab: &Dab, depth: f64| dab.length * ramp(depth, INNER_FROM, INNER_TO);
        let (centre, spread) = moments(
            dabs.iter()
                .zip(&depths)
                .map(|(dab, &depth)| (dab.at, inner(dab, depth))),
        );
        let within = Extent::new(centre, spread + Vec2::new(0.05, 0.05), INNER_FIT);
        for (dab, &depth) in dabs.iter().zip(&depths) {
            let inner = inner(dab, depth);
            self.inside += inner / 2.0;
            self.outlined += dab.length * ramp(depth, 0.2, 0.1) / PERIMETER;
            let (across, down) = (dab.step.x.abs() * self.unstretch, dab.step.y.abs());
            let (square, slanting) = ((across - down).abs(), SLANT * SQRT_2 * across.min(down));
            let lines = [
                (if across > down { 0 } else { 2 }, square),
                (if dab.step.x * dab.step.y > 0.0 { 1 } else { 3 }, slanting),
            ];
            for (line, part) in lines {
                let share = part / (square + slanting).max(1e-12);
                self.amounts
                    .add(Trace::Outer(line), dab.at, share * (dab.length - inner));
                self.amounts.add(
                    Trace::Inner(line),
                    within.place(dab.at),
                    share * inner * INNER_AMOUNT,
                );
            }
        }
    }

    fn bends(&mut self, points: &[Point]) {
        let last = points.len() - 1;
        for at in 1..last {
            let bulge = self.heading(points[at.saturating_sub(REACH)], points[at])
                - self.heading(points[at], points[(at + REACH).min(last)]);
            // This is about the angle in radians. Each bend is seen from `REACH` points.
            let angle = norm(bulge);
            let (way, turn) = (bulge / angle.max(1e-9), angle / REACH as f64);
            let (bent, sharp) = (turn * ramp(angle, 0.08, 0.25), ramp(angle, 0.5, 1.0));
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

    fn ends(&mut self, Stroke { points, loose }: &Stroke) {
        let last = points.len() - 1;
        for ((tip, root), &is_loose) in [(0, last.min(3)), (last, last.saturating_sub(3))]
            .into_iter()
            .zip(loose)
        {
            if is_loose {
                self.ends += 1.0;
                self.pointing(
                    Trace::End,
                    points[tip],
                    heading(points[root], points[tip]),
                    MARK_AMOUNT,
                );
            }
        }
    }

    fn marks(&mut self, sketch: &Sketch) {
        for &junction in &sketch.junctions {
            self.amounts.add(Trace::Junction, junction, MARK_AMOUNT);
        }
        for hole in &sketch.holes {
            // A pinhole is more likely a slip of the pen.
            let count = ramp(hole.area, 0.0, 0.05);
            self.holes += count;
            self.amounts
                .add(Trace::Hole, hole.centre, MARK_AMOUNT * count);
        }
        for fill in &sketch.fills {
            self.amounts
                .add(Trace::Fill, fill.centre, FILL_AMOUNT * fill.area);
        }
        for wedge in &sketch.wedges {
            self.pointing(
                Trace::Wedge,
                wedge.p0,
                heading(wedge.p0, wedge.p1),
                WEDGE_AMOUNT * norm(wedge.p1 - wedge.p0),
            );
        }
    }
}
