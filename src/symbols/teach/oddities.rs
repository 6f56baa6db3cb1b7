//! The ink at a wrong find that its rule does not account for.

use std::f64::consts::TAU;

use kurbo::{Affine, Line, Point, Vec2};

use super::counter::{Case, Demand};
use crate::ink::geometry::{Curve, distance, heading, polygon};
use crate::ink::scene::Mark;

/// A find's surroundings reach this share of its size beyond its body.
const SURROUNDINGS: f64 = 0.6;

impl Case<'_> {
    /// Strokes that run on past the wrong find's ends, and strokes about it that it does not explain.
    /// Each has a weight, which is 1 or more if the stroke is long and belongs with the body.
    pub fn oddities(&self) -> Vec<(Demand, f64)> {
        let body = || self.marks.iter().filter(|mark| mark.is_body());
        let leads = || {
            self.marks
                .iter()
                .filter(|mark| !mark.is_body())
                .filter_map(Mark::curve)
        };
        let is_on_wire = |point: Point| {
            leads().any(|lead| {
                lead.distance(point) < 2.0 * self.pen
                    || (lead.along(point) > lead.length() - 2.0 * self.pen
                        && lead.aside(point) < self.size)
            })
        };
        let lines = body().filter_map(Mark::curve).filter(Curve::is_line);
        let ends = lines.flat_map(|line| {
            let [one, other] = line.ends();
            [Line::new(one, other), Line::new(other, one)]
        });
        let stops = ends.filter(|line| {
            let beyond = line.p1 + heading(line.p0, line.p1) * 3.0 * self.pen;
            !is_on_wire(beyond) && self.gap(beyond) > 1.5 * self.pen
        });
        let mut oddities: Vec<(Mark, f64)> = stops.map(|line| (Mark::Stop(line), 1.2)).collect();

        let hull = polygon::hull(body().flat_map(Mark::outline).collect());
        let (map, reach) = (self.answer().map, SURROUNDINGS * self.size);
        let area = polygon::bounds(hull.iter().copied()).inflate(reach, reach);
        let scene = &self.draft.boards[self.wrong.board].sheet.scene;
        let mut strokes: Vec<Curve> = (scene.strokes_near(map.transform_rect_bbox(area)))
            .map(|stroke| stroke.curve.mapped(map.inverse()))
            .collect();
        strokes.sort_by(|one, other| other.length().total_cmp(&one.length()));
        for curve in strokes {
            let samples = curve.samples(2 + (2.0 * curve.length() / self.pen) as usize);
            let points: Vec<Point> = samples.map(|(point, _)| point).collect();
            let is_foreign = |&point: &Point| {
                area.contains(point) && self.gap(point) > 1.8 * self.pen && !is_on_wire(point)
            };
            // A stroke that reaches far is a wire or a wall, which may as well pass a true symbol.
            let belonging = if curve.ends().iter().all(|&end| area.contains(end)) {
                1.0
            } else {
                0.4
            };
            for mut run in points
                .split(|point| !is_foreign(point))
                .filter(|run| run.len() > 5)
            {
                while polygon::farthest_from_chord(run).1 > 0.3 * self.pen && run.len() > 5 {
                    run = &run[1..run.len() - 1];
                }
                let line = Line::new(run[1], run[run.len() - 2]);
                let apart = run
                    .iter()
                    .map(|&point| -polygon::depth(&hull, point))
                    .fold(f64::MAX, f64::min);
                let nearness = if apart < 3.0 * self.pen { 1.0 } else { 0.6 };
                let length =
                    (distance(line.p0, line.p1) / (0.25 * self.size).max(4.0 * self.pen)).min(1.8);
                oddities.push((
                    Mark::Clear(Curve::Line(line)),
                    belonging * nearness * length,
                ));
            }
        }
        let symmetries = self.symmetries();
        let all_round =
            |(mark, weight)| (Demand::Paper(self.images(&mark, &symmetries), None), weight);
        oddities.into_iter().map(all_round).collect()
    }

    /// Where the `symmetries` take a mark of paper, each place once.
    pub fn images(&self, mark: &Mark, symmetries: &[Affine]) -> Vec<Mark> {
        // Two strokes may share a middle and still stop at different ends.
        let along = if matches!(mark, Mark::Stop(_)) {
            0.8
        } else {
            0.5
        };
        let place = |mark: &Mark| ends_of(mark)[0].lerp(ends_of(mark)[1], along);
        let mut images: Vec<Mark> = Vec::new();
        for image in symmetries.iter().map(|&map| mark.mapped(map)) {
            let is_apart = |other| distance(place(other), place(&image)) > 1.5 * self.pen;
            if images.iter().all(is_apart) {
                images.push(image);
            }
        }
        images
    }

    /// How far `point` is from the clause's own ink.
    fn gap(&self, point: Point) -> f64 {
        let gaps = self
            .marks
            .iter()
            .map(|mark| mark.distance(point) - mark.half_width());
        gaps.fold(f64::INFINITY, f64::min)
    }

    /// The maps of the clause's ink onto itself. It may be found in any of those poses.
    pub fn symmetries(&self) -> Vec<Affine> {
        let outlines = self.marks.iter().flat_map(|mark| match mark.curve() {
            Some(curve) => curve.samples(6).map(|(point, _)| point).collect(),
            None => mark.outline(),
        });
        let points: Vec<Point> = outlines.collect();
        let centre = polygon::centre(&points);
        let turns = [0, 6, 3, 9, 4, 8]
            .map(|twelfths| Affine::rotate_about(TAU * f64::from(twelfths) / 12.0, centre));
        let flips = [0, 6, 3, 9, 2, 4, 8, 10]
            .map(|step| Affine::reflect(centre, Vec2::from_angle(TAU * f64::from(step) / 24.0)));
        let keeps = |map: &Affine| {
            points
                .iter()
                .all(|&point| self.gap(*map * point) <= self.pen.max(0.03 * self.size))
        };
        let mut maps: Vec<Affine> = turns.into_iter().chain(flips).filter(keeps).collect();
        // A circle has them all, and eight are enough to go round it.
        maps.truncate(8);
        maps
    }
}

pub fn ends_of(mark: &Mark) -> [Point; 2] {
    match mark {
        Mark::Stop(line) => [line.p0, line.p1],
        Mark::Clear(curve) => curve.ends(),
        _ => unreachable!("only these are demanded"),
    }
}
