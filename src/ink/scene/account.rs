//! Which pixels a set of marks explains, and which it leaves unexplained.

use kurbo::{Point, Rect, Vec2};

use super::{Mark, Patch, Probe};
use crate::ink::geometry::{Curve, polygon, quantile};
use crate::ink::trace::{is_inked, touches};

/// Ink this many pens outside a body's hull counts as hanging on it.
const RIM_IN_PENS: f64 = 3.0;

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
    /// The share of the ends of its straight strokes where a stroke runs on, as in a table or among wires.
    pub overrun: f64,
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

        let overrun = self.overrun_share(marks);
        let hull = polygon::hull(body_marks().flat_map(Mark::outline).collect());
        inside.fill(&hull);
        polygon::sides(&hull)
            .for_each(|(from, to)| rim.draw(&Curve::line(from, to), 2.0 * RIM_IN_PENS * self.pen));
        let bounds = polygon::bounds(hull.iter().copied());
        let clearance = 2.0 * self.pen;
        let margin = RIM_IN_PENS * self.pen;
        for stroke in self
            .scene
            .strokes_near(bounds.inflate(margin, margin))
            .filter(|stroke| !stroke.is_edge && stroke.curve.is_line())
        {
            if stroke
                .curve
                .ends()
                .iter()
                .all(|&end| polygon::depth(&hull, end) < -clearance)
            {
                let middle = stroke.curve.along(bounds.center());
                let reach = bounds.width() + bounds.height();
                let near = stroke.curve.stretch(
                    (middle - reach).max(0.0),
                    (middle + reach).min(stroke.curve.length()),
                );
                drawn.draw(&near, stroke.width + 2.0);
            }
        }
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
            overrun,
            doubled: self.doubled(marks),
        }
    }

    fn doubled(&self, marks: &[Mark]) -> f64 {
        let lines = || {
            marks
                .iter()
                .filter(|mark| mark.is_body())
                .filter_map(Mark::curve)
                .filter(Curve::is_line)
        };
        let share_of = |(index, line): (usize, Curve)| {
            let way = line.at(0.0).1;
            let is_beside = |other: &Curve| {
                other.at(0.0).1.cross(way).abs() < 0.1
                    && line.aside(other.middle()) < 2.5 * self.pen
            };
            let beside: Vec<Curve> = lines().take(index).filter(is_beside).collect();
            let is_doubled = |&(point, _): &(Point, Vec2)| {
                beside.iter().any(|other| {
                    let foot = other.at(other.along(point).clamp(0.0, other.length())).0;
                    (foot - point).dot(way).abs() < 1.0
                        && (foot - point).cross(way).abs() < 1.5 * self.pen
                        && is_inked(self.scene.ink(), foot.midpoint(point))
                })
            };
            line.length() * line.samples(4).filter(is_doubled).count() as f64 / 4.0
        };
        lines().enumerate().map(share_of).sum()
    }

    fn overrun_share(&self, marks: &[Mark]) -> f64 {
        let drawing = self.scene.drawing();
        let lines = marks
            .iter()
            .filter(|mark| mark.is_body())
            .filter_map(Mark::curve)
            .filter(Curve::is_line);
        let ends = lines.flat_map(|line| [(line, line.length(), 1.0), (line, 0.0, -1.0)]);
        let runs_on = |(line, end, way): (Curve, f64, f64)| {
            [1.2, 2.0, 3.5, 5.0]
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
        // A wire may well run on from either end of a lone stroke.
        overrun as f64 / f64::from(count.max(6))
    }

    fn borrows_lettering(&self, curve: &Curve, explained: &Patch) -> bool {
        const SAMPLES: usize = 8;
        let lettering = &self.scene.drawing().lettering;
        let is_lettered =
            |&(point, tangent): &(Point, Vec2)| touches(lettering, point, tangent.turn_90(), 1.0);
        if curve.samples(SAMPLES).filter(is_lettered).count() * 2 < SAMPLES {
            return false;
        }
        let mut around = explained.clone().without(explained);
        around.draw(curve, 5.0 * self.pen);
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
        if let Mark::Solid(corners) = mark {
            patch.fill(corners);
            for (from, to) in polygon::sides(corners) {
                patch.draw(&Curve::line(from, to), self.pen + margin);
            }
        } else if let Some(curve) = mark.curve() {
            let widest = if let Mark::Thick(_, width) = mark {
                1.5 * width
            } else {
                2.5 * self.pen
            };
            patch.draw(&curve, self.width_of(&curve, widest) + margin);
        }
    }

    fn margin(&self) -> f64 {
        1.0_f64.max(0.35 * self.pen)
    }

    /// The width of the stroke along `curve`, where it is no more than `widest`.
    pub fn width_of(&self, curve: &Curve, widest: f64) -> f64 {
        let cuts = (curve.samples(9)).filter_map(|sample| self.cut(sample, self.margin(), widest));
        let mut widths: Vec<f64> = cuts
            .map(|cut| cut.width())
            .filter(|&width| width <= widest)
            .collect();
        quantile(&mut widths, 0.4).unwrap_or(self.pen)
    }
}
