//! Which pixels a set of marks explains, and which it leaves unexplained.

use kurbo::{Point, Rect, Vec2};

use super::primitives::runs_parallel;
use super::probe::FATTEST;
use super::{Mark, Patch, Probe};
use crate::geometry::{Curve, diagonal, polygon, quantile};
use crate::trace::{is_inked, touches};

/// Ink this many pens outside a body's hull counts as hanging on it.
const RIM_IN_PENS: f64 = 3.0;
/// A line whose ends are both this many pens outside the hull only passes through.
const CLEARANCE_IN_PENS: f64 = 2.0;
/// Parallel strokes within this many pens are compared, and may share their ink where they are within this many.
const BESIDE_IN_PENS: f64 = 2.5;
const DOUBLED_IN_PENS: f64 = 1.5;
/// A stroke runs on if there is ink at each of these many pens past its end. A corner's swelling reaches only the first.
const RUN_ON_IN_PENS: [f64; 4] = [1.2, 2.0, 3.5, 5.0];
/// A wire may well run on from either end of a lone stroke, so a symbol counts as having at least this many ends.
const FEWEST_ENDS: i32 = 6;
/// The rest of a letter is looked for in a band this many pens wide along a stroke.
const LETTER_BAND_IN_PENS: f64 = 5.0;
/// The ink of a thin mark is at most this many pens wide.
const WIDEST_IN_PENS: f64 = 2.5;
/// A mark's ink is ragged by a pixel, or by this many pens.
const MARGIN_IN_PENS: f64 = 0.35;
/// Junctions only widen a stroke, so its width is taken a little below the median.
const WIDTH_QUANTILE: f64 = 0.4;

/// The ink in and about one symbol.
#[derive(Clone, Debug)]
pub struct Account {
    /// The ink of the marks, leads aside.
    pub body: Patch,
    /// How many pixels the marks explain, leads included.
    pub explained: usize,
    /// How many pixels within the body's hull are not marks, lettering or strokes passing through.
    pub stray: usize,
    /// How many such pixels lie just outside the hull, walls and dots aside.
    pub attached: usize,
    /// The length of the marks that lie on a piece of a letter. A part that only looks like a letter is all explained.
    pub borrowed: f64,
    /// The length of the straight strokes that lie on the same ink as a parallel one.
    pub doubled: f64,
}

impl Probe<'_> {
    pub fn account(&self, marks: &[Mark]) -> Account {
        let body_marks = || marks.iter().filter(|mark| mark.is_body());
        let mut drawn = Patch::new(self.scene.ink(), self.reach_of(marks));
        let (mut inside, mut rim) = (drawn.clone(), drawn.clone());
        body_marks().for_each(|mark| self.draw(&mut drawn, mark));
        let body = drawn.clone().filtered(self.scene.ink(), true);
        marks
            .iter()
            .filter(|mark| !mark.is_body())
            .for_each(|mark| self.draw(&mut drawn, mark));
        let explained = drawn.count_in(self.scene.ink());

        let curves = marks.iter().filter_map(Mark::curve);
        let borrowed = curves
            .filter(|curve| self.borrows_lettering(curve, &drawn))
            .map(|curve| curve.length())
            .sum();

        let hull = polygon::hull(body_marks().flat_map(Mark::outline).collect());
        inside.fill(&hull);
        polygon::lines(&hull).for_each(|side| rim.draw(&side, 2.0 * RIM_IN_PENS * self.pen));
        self.draw_passing(&mut drawn, &hull);
        let drawing = self.scene.drawing();
        let unexplained = |patch: Patch| {
            patch
                .without(&drawn)
                .filtered(&drawing.lettering, false)
                .count_in(&drawing.ink)
        };
        let attached = unexplained(rim.without(&inside).filtered(&drawing.thick, false));
        let stray = unexplained(inside);
        Account {
            body,
            explained,
            stray,
            attached,
            borrowed,
            doubled: self.doubled(marks),
        }
    }

    /// Adds to `patch` the lines that pass through `hull`, or close by.
    fn draw_passing(&self, patch: &mut Patch, hull: &[Point]) {
        let bounds = polygon::bounds(hull.iter().copied());
        let margin = RIM_IN_PENS * self.pen;
        let reach = diagonal(bounds) / 2.0 + margin;
        let is_outside = |end| polygon::depth(hull, end) < -CLEARANCE_IN_PENS * self.pen;
        for stroke in self.scene.strokes_near(bounds.inflate(margin, margin)) {
            let curve = stroke.curve;
            if !stroke.is_edge && curve.is_line() && curve.ends().into_iter().all(is_outside) {
                patch.draw(&curve.about(bounds.center(), reach), stroke.width + 2.0);
            }
        }
    }

    fn doubled(&self, marks: &[Mark]) -> f64 {
        const SAMPLES: usize = 4;
        let share_of = |(index, line): (usize, Curve)| {
            let way = line.at(0.0).1;
            let is_beside = |other: &Curve| {
                runs_parallel(other, way) && line.aside(other.middle()) < BESIDE_IN_PENS * self.pen
            };
            let beside: Vec<Curve> = body_lines(marks).take(index).filter(is_beside).collect();
            let is_doubled = |&(point, _): &(Point, Vec2)| {
                beside.iter().any(|other| {
                    let foot = other.nearest(point);
                    (foot - point).dot(way).abs() < 1.0
                        && (foot - point).cross(way).abs() < DOUBLED_IN_PENS * self.pen
                        && is_inked(self.scene.ink(), foot.midpoint(point))
                })
            };
            line.length() * line.samples(SAMPLES).filter(is_doubled).count() as f64 / SAMPLES as f64
        };
        body_lines(marks).enumerate().map(share_of).sum()
    }

    /// The share of the ends of straight strokes where a stroke runs on, as in a table or among wires.
    pub fn overrun_share(&self, marks: &[Mark]) -> f64 {
        let drawing = self.scene.drawing();
        let ends =
            body_lines(marks).flat_map(|line| [(line, line.length(), 1.0), (line, 0.0, -1.0)]);
        let runs_on = |(line, end, way): (Curve, f64, f64)| {
            RUN_ON_IN_PENS
                .into_iter()
                .map(|pens| line.at(end + way * pens * self.pen))
                .all(|(point, tangent)| {
                    touches(&drawing.ink, point, tangent.turn_90(), 0.5)
                        && !is_inked(&drawing.thick, point)
                        && marks.iter().all(|mark| mark.distance(point) > self.pen)
                })
        };
        let (overrun, count) = ends.fold((0, 0), |(overrun, count), end| {
            (overrun + usize::from(runs_on(end)), count + 1)
        });
        overrun as f64 / f64::from(count.max(FEWEST_ENDS))
    }

    /// Whether half of `curve` lies on lettering, and a third of the lettering about it is left unexplained.
    fn borrows_lettering(&self, curve: &Curve, explained: &Patch) -> bool {
        const SAMPLES: usize = 8;
        let lettering = &self.scene.drawing().lettering;
        let is_lettered =
            |&(point, tangent): &(Point, Vec2)| touches(lettering, point, tangent.turn_90(), 1.0);
        if curve.samples(SAMPLES).filter(is_lettered).count() * 2 < SAMPLES {
            return false;
        }
        let mut around = explained.clone().without(explained);
        around.draw(curve, LETTER_BAND_IN_PENS * self.pen);
        let near = around.count_in(lettering);
        3 * around.without(explained).count_in(lettering) > near
    }

    /// The ink that `marks` explain.
    pub fn ink_of(&self, marks: &[Mark]) -> Patch {
        let mut patch = Patch::new(self.scene.ink(), self.reach_of(marks));
        marks.iter().for_each(|mark| self.draw(&mut patch, mark));
        patch.filtered(self.scene.ink(), true)
    }

    /// The upright box round the ink of `marks`.
    pub fn bounds_of(&self, marks: &[Mark]) -> Rect {
        let boxes = marks.iter().filter_map(|mark| {
            let half = mark.half_width().max(self.scene.pen() / 2.0);
            let outline = mark.outline();
            (!outline.is_empty()).then(|| polygon::bounds(outline).inflate(half, half))
        });
        boxes
            .reduce(|all, next| all.union(next))
            .unwrap_or_default()
    }

    fn reach_of(&self, marks: &[Mark]) -> Rect {
        let margin = RIM_IN_PENS * self.pen + 2.0;
        self.bounds_of(marks).inflate(margin, margin)
    }

    /// Adds to `patch` the pixels that the ink of `mark` may cover.
    pub fn draw(&self, patch: &mut Patch, mark: &Mark) {
        let margin = self.margin();
        if let Mark::Solid(_) = mark {
            patch.draw_mark(mark, self.pen + margin);
        } else if let Some(curve) = mark.curve() {
            let widest = if let Mark::Thick(_, width) = mark {
                FATTEST * width
            } else {
                self.widest_thin_mark()
            };
            patch.draw(&curve, self.width_of(&curve, widest) + margin);
        }
    }

    pub fn widest_thin_mark(&self) -> f64 {
        WIDEST_IN_PENS * self.pen
    }

    fn margin(&self) -> f64 {
        (MARGIN_IN_PENS * self.pen).max(1.0)
    }

    /// The width of the stroke along `curve`, where it is no more than `widest`.
    pub fn width_of(&self, curve: &Curve, widest: f64) -> f64 {
        const SAMPLES: usize = 9;
        let cuts =
            (curve.samples(SAMPLES)).filter_map(|sample| self.cut(sample, self.margin(), widest));
        let mut widths: Vec<f64> = cuts
            .map(|cut| cut.width())
            .filter(|&width| width <= widest)
            .collect();
        quantile(&mut widths, WIDTH_QUANTILE).unwrap_or(self.pen)
    }
}

/// The straight strokes of a symbol's own.
fn body_lines(marks: &[Mark]) -> impl Iterator<Item = Curve> + '_ {
    let body = marks.iter().filter(|mark| mark.is_body());
    body.filter_map(Mark::curve).filter(Curve::is_line)
}
