//! Which pixels a set of marks explains, and which it leaves unexplained.

use kurbo::Rect;

use super::{Mark, Patch, Probe};
use crate::ink::geometry::{Curve, polygon, quantile};

/// The ink in and about one symbol.
#[derive(Clone, Debug)]
pub struct Account {
    /// The ink of the marks, leads aside.
    pub body: Patch,
    /// How many pixels the marks explain, leads included.
    pub explained: usize,
    /// How many pixels within the body's hull are not marks, lettering or strokes passing through.
    pub stray: usize,
}

impl Probe<'_> {
    pub fn account(&self, marks: &[Mark]) -> Account {
        let body_marks = || marks.iter().filter(|mark| mark.is_body());
        let mut drawn = Patch::new(self.scene.ink(), self.reach_of(marks));
        let mut inside = drawn.clone();
        body_marks().for_each(|mark| self.draw(&mut drawn, mark));
        let body = drawn.clone().filtered(self.scene.ink(), true);
        marks
            .iter()
            .filter(|mark| !mark.is_body())
            .for_each(|mark| self.draw(&mut drawn, mark));
        let explained = drawn.count_in(self.scene.ink());

        let hull = polygon::hull(body_marks().flat_map(Mark::outline).collect());
        inside.fill(&hull);
        let bounds = polygon::bounds(hull.iter().copied());
        let clearance = 2.0 * self.pen;
        for stroke in self
            .scene
            .strokes_near(bounds)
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
        let stray = inside
            .without(&drawn)
            .filtered(&self.scene.drawing().lettering, false)
            .count_in(self.scene.ink());
        Account {
            body,
            explained,
            stray,
        }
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
        let margin = 2.0 * self.pen + 2.0;
        self.bounds_of(marks).inflate(margin, margin)
    }

    /// Adds to `patch` the pixels that the ink of `mark` may cover.
    fn draw(&self, patch: &mut Patch, mark: &Mark) {
        let margin = 1.0_f64.max(0.35 * self.pen);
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
            let cuts = curve
                .samples(9)
                .filter_map(|sample| self.cut(sample, margin, widest));
            let mut widths: Vec<f64> = cuts
                .map(|cut| cut.width())
                .filter(|&width| width <= widest)
                .collect();
            patch.draw(
                &curve,
                quantile(&mut widths, 0.4).unwrap_or(self.pen) + margin,
            );
        }
    }
}
