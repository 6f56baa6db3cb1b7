//! The ink at a wrong find that its rule does not account for.

use std::f64::consts::TAU;

use kurbo::{Affine, Line, Point, Vec2};

use super::case::{Case, Demand};
use super::demands::Weighed;
use crate::ink::geometry::{Curve, distance, heading, polygon};
use crate::ink::scene::Mark;

/// A find's surroundings reach this share of its size beyond its body.
const SURROUNDINGS: f64 = 0.6;
/// Ink within this many pens of a lead, or past its end, is wiring that a true symbol has too.
const WIRE_IN_PENS: f64 = 2.0;

/// A stroke is asked to stop only if the place this many pens past its end is free of the symbol and its wires.
const BEYOND_IN_PENS: f64 = 3.0;
/// Places within this many pens of each other, or of the clause's ink, are not told apart.
const APART_IN_PENS: f64 = 1.5;
/// A stroke that runs on weighs a little more than a stray one, for it shows the find to be a part of something else.
const STOP_WEIGHT: f64 = 1.2;

/// A stroke is foreign where it is this many pens from the clause's own ink, clear of a bolder pen's edge.
const FOREIGN_IN_PENS: f64 = 1.8;
/// Strokes are sampled this often a pen, and a stretch of no more samples than `SPECK` is a speck.
const SAMPLES_A_PEN: f64 = 2.0;
const SPECK: usize = 5;
/// A stretch is straight enough for `clear` if it stays within this many pens of its chord.
const STRAIGHT_IN_PENS: f64 = 0.3;
/// The weight of a stroke that reaches far. It is a wire or a wall, which may as well pass a true symbol.
const PASSING_WEIGHT: f64 = 0.4;
/// The weight of one that keeps `NEAR_IN_PENS` or more from the body, where a label may stand.
const DISTANT_WEIGHT: f64 = 0.6;
const NEAR_IN_PENS: f64 = 3.0;
/// A stretch has the weight 1 at this share of the symbol's size, or at so many pens if that is longer.
const LONG: f64 = 0.25;
const LONG_IN_PENS: f64 = 4.0;
/// No length gives more weight than this, or one stroke would outweigh all the rest.
const LONGEST_WEIGHT: f64 = 1.8;

/// Two strokes may share a middle and still stop at different ends, so stops are compared this far along.
const STOP_PLACE: f64 = 0.8;
/// The turns of oblongs, squares and triangles in twelfths of a circle, and their axes in twelfths of a half.
const TURNS: [u8; 6] = [0, 6, 3, 9, 4, 8];
const AXES: [u8; 8] = [0, 6, 3, 9, 2, 4, 8, 10];
/// A symmetry takes so many points of each stroke to within a pen of the ink, or within this share of the size.
const SYMMETRY_SAMPLES: usize = 6;
const SYMMETRY_SLACK: f64 = 0.03;
/// A circle has every symmetry, and so many are enough to go round it.
const MOST_SYMMETRIES: usize = 8;

impl Case<'_> {
    /// Strokes that run on past the find's ends, and strokes about it that it does not explain.
    /// Each has a weight, which is 1 or more if the stroke is long and belongs with the body.
    pub fn oddities(&self) -> Vec<Weighed> {
        let symmetries = self.symmetries();
        let all_round = |(mark, weight)| {
            let (marks, rival) = (self.images(&mark, &symmetries), None);
            let demand = Demand::Paper { marks, rival };
            Weighed { demand, weight }
        };
        let stops = self.free_ends().map(|line| (Mark::Stop(line), STOP_WEIGHT));
        stops.chain(self.strays()).map(all_round).collect()
    }

    fn is_on_wire(&self, point: Point) -> bool {
        let (leads, reach) = (
            self.marks.iter().filter(|mark| !mark.is_body()),
            WIRE_IN_PENS * self.pen,
        );
        leads.filter_map(Mark::curve).any(|lead| {
            lead.distance(point) < reach
                || (lead.along(point) > lead.length() - reach && lead.aside(point) < self.size)
        })
    }

    /// The body's lines, each towards an end past which the clause has no ink.
    fn free_ends(&self) -> impl Iterator<Item = Line> {
        let body = self.marks.iter().filter(|mark| mark.is_body());
        let lines = body.filter_map(Mark::curve).filter(Curve::is_line);
        let ends = lines.flat_map(|line| {
            let [one, other] = line.ends();
            [Line::new(one, other), Line::new(other, one)]
        });
        ends.filter(|line| {
            let beyond = line.p1 + heading(line.p0, line.p1) * BEYOND_IN_PENS * self.pen;
            !self.is_on_wire(beyond) && self.gap(beyond) > APART_IN_PENS * self.pen
        })
    }

    /// Marks of paper along the sheet's strokes that the clause does not explain, with their weights.
    fn strays(&self) -> Vec<(Mark, f64)> {
        let ((hull, area), map) = (self.surroundings(SURROUNDINGS), self.answer().map);
        let scene = &self.draft.boards[self.found.board].sheet.scene;
        let mut strokes: Vec<Curve> = (scene.strokes_near(map.transform_rect_bbox(area)))
            .map(|stroke| stroke.curve.mapped(map.inverse()))
            .collect();
        strokes.sort_by(|one, other| other.length().total_cmp(&one.length()));
        let is_foreign = |&point: &Point| {
            area.contains(point)
                && self.gap(point) > FOREIGN_IN_PENS * self.pen
                && !self.is_on_wire(point)
        };
        let long = (LONG * self.size).max(LONG_IN_PENS * self.pen);
        let mut strays = Vec::new();
        for curve in strokes {
            let samples = curve.samples(2 + (SAMPLES_A_PEN * curve.length() / self.pen) as usize);
            let points: Vec<Point> = samples.map(|(point, _)| point).collect();
            let belongs = curve.ends().iter().all(|&end| area.contains(end));
            let belonging = if belongs { 1.0 } else { PASSING_WEIGHT };
            let runs = points.split(|point| !is_foreign(point));
            for run in runs.filter(|run| run.len() > SPECK) {
                let run = self.straight_middle(run);
                let line = Line::new(run[1], run[run.len() - 2]);
                let is_near =
                    |&point: &Point| -polygon::depth(&hull, point) < NEAR_IN_PENS * self.pen;
                let nearness = if run.iter().any(is_near) {
                    1.0
                } else {
                    DISTANT_WEIGHT
                };
                let length = (distance(line.p0, line.p1) / long).min(LONGEST_WEIGHT);
                strays.push((
                    Mark::Clear(Curve::Line(line)),
                    belonging * nearness * length,
                ));
            }
        }
        strays
    }

    fn straight_middle<'r>(&self, mut run: &'r [Point]) -> &'r [Point] {
        while polygon::farthest_from_chord(run).1 > STRAIGHT_IN_PENS * self.pen && run.len() > SPECK
        {
            run = &run[1..run.len() - 1];
        }
        run
    }

    /// Where the `symmetries` take a mark of paper, each place once.
    pub fn images(&self, mark: &Mark, symmetries: &[Affine]) -> Vec<Mark> {
        let along = if matches!(mark, Mark::Stop(_)) {
            STOP_PLACE
        } else {
            0.5
        };
        let place = |mark: &Mark| ends_of(mark)[0].lerp(ends_of(mark)[1], along);
        let mut images: Vec<Mark> = Vec::new();
        for image in symmetries.iter().map(|&map| mark.mapped(map)) {
            let is_apart = |other| distance(place(other), place(&image)) > APART_IN_PENS * self.pen;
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
            Some(curve) => curve
                .samples(SYMMETRY_SAMPLES)
                .map(|(point, _)| point)
                .collect(),
            None => mark.outline(),
        });
        let points: Vec<Point> = outlines.collect();
        let centre = polygon::centre(&points);
        let turns =
            TURNS.map(|twelfths| Affine::rotate_about(TAU * f64::from(twelfths) / 12.0, centre));
        let flips = AXES
            .map(|step| Affine::reflect(centre, Vec2::from_angle(TAU * f64::from(step) / 24.0)));
        let keeps = |map: &Affine| {
            points
                .iter()
                .all(|&point| self.gap(*map * point) <= self.pen.max(SYMMETRY_SLACK * self.size))
        };
        let mut maps: Vec<Affine> = turns.into_iter().chain(flips).filter(keeps).collect();
        maps.truncate(MOST_SYMMETRIES);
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
