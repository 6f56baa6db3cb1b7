//! A clause's own ink, and the ink about its finds that it does not account for.

use std::f64::consts::TAU;

use kurbo::{Affine, Line, Point, Vec2};

use crate::ink::geometry::{Curve, Text, distance, greatest, heading, polygon, scale_of};
use crate::ink::scene::Mark;
use crate::ink::trace::{Component, components, lettering, pen_width, subtract, trace_with_pen};
use crate::model::Cost;
use crate::symbols::teach::draft::{Draft, Found};
use crate::symbols::teach::window::Window;

/// A find's surroundings reach this share of its size beyond its body.
const SURROUNDINGS: f64 = 0.6;
/// Ink within this many pens of the clause's strokes is theirs, as a bolder pen would draw them.
const OWN_IN_PENS: f64 = 1.8;
/// A stroke is asked to stop only if the place this many pens past its end is free of the symbol and its wires.
const BEYOND_IN_PENS: f64 = 3.0;
/// A stretch of other ink is this many pens long at least, and counts in full at this share of the symbol's size.
const SHORTEST_IN_PENS: f64 = 2.0;
const LONG: f64 = 0.25;
/// What a stretch weighs if its stroke reaches far, as a wire or a wall does, and if it lies outside, where a label may.
const PASSING: f64 = 0.4;
const OUTSIDE: f64 = 0.6;
/// One word shows what the other letters of a tag look like.
const LETTERS_IN_A_TAG: usize = 3;
/// So many of a find's stretches are weighed, and so many finds are searched for a regular extra part.
const MOST_STRAYS: usize = 12;
const MOST_SEARCHED: usize = 6;
/// A find is searched if this share more of the ink in it is foreign than in the boxes.
const MUCH_FOREIGN: f64 = 0.08;
/// A symbol's symmetries are sought among so many turns, and as many axes. So many are enough to go round a circle.
const TURNS: [u8; 6] = [0, 6, 3, 9, 4, 8];
const AXES: [u8; 8] = [0, 6, 3, 9, 2, 4, 8, 10];
const MOST_SYMMETRIES: usize = 8;

/// The ink of one clause, in its frame.
pub struct Shape<'a> {
    pub draft: &'a Draft<'a>,
    pub rule: usize,
    marks: Vec<Mark>,
    hull: Vec<Point>,
    /// The middle and the longer side of its body's box.
    pub centre: Point,
    pub size: f64,
    pub pen: f64,
    /// The maps of its ink onto itself. It may be found in any of those poses.
    symmetries: Vec<Affine>,
}

impl<'a> Shape<'a> {
    /// That of the clause which gave a find.
    pub fn of(draft: &'a Draft, found: &Found) -> Self {
        let measured = draft.measured(found);
        let claims = measured
            .template
            .claims
            .iter()
            .map(|claim| claim.mark.clone());
        let marks: Vec<Mark> = claims.filter(Mark::is_ink).collect();
        let body = marks.iter().filter(|mark| mark.is_body());
        let bounds = measured.template.bounds;
        let mut shape = Self {
            draft,
            rule: found.rule,
            hull: polygon::hull(body.flat_map(Mark::outline).collect()),
            centre: bounds.center(),
            size: bounds.size().max_side(),
            pen: measured.pen.max(1.5) / measured.scale(),
            marks,
            symmetries: Vec::new(),
        };
        shape.symmetries = shape.find_symmetries();
        shape
    }

    fn find_symmetries(&self) -> Vec<Affine> {
        let outlines = self.marks.iter().flat_map(|mark| match mark.curve() {
            Some(curve) => curve.samples(6).map(|(point, _)| point).collect(),
            None => mark.outline(),
        });
        let points: Vec<Point> = outlines.collect();
        let centre = polygon::centre(&points);
        let turns =
            TURNS.map(|twelfths| Affine::rotate_about(TAU * f64::from(twelfths) / 12.0, centre));
        let flips = AXES
            .map(|step| Affine::reflect(centre, Vec2::from_angle(TAU * f64::from(step) / 24.0)));
        let tolerance = self.pen.max(0.03 * self.size);
        let keeps = |map: &Affine| {
            points
                .iter()
                .all(|&point| self.gap(*map * point) <= tolerance)
        };
        (turns.into_iter().chain(flips).filter(keeps))
            .take(MOST_SYMMETRIES)
            .collect()
    }

    /// How far `point` is from the clause's own ink.
    fn gap(&self, point: Point) -> f64 {
        let gaps = self
            .marks
            .iter()
            .map(|mark| mark.distance(point) - mark.half_width());
        gaps.fold(f64::INFINITY, f64::min)
    }

    /// Whether a point lies on a lead or past its end, where a true symbol has wiring too.
    fn is_on_wire(&self, point: Point) -> bool {
        let (leads, reach) = (
            self.marks.iter().filter(|mark| !mark.is_body()),
            OWN_IN_PENS * self.pen,
        );
        leads.filter_map(Mark::curve).any(|lead| {
            lead.distance(point) < reach
                || (lead.along(point) > lead.length() - reach && lead.aside(point) < self.size)
        })
    }

    /// Whether a line lies within the body, or starts at its ink.
    pub fn is_attached(&self, line: Line) -> bool {
        polygon::contains(&self.hull, line.midpoint())
            || self.gap(line.p0).min(self.gap(line.p1)) < BEYOND_IN_PENS * self.pen
    }

    /// The body's lines, each towards an end past which the clause has no ink.
    pub fn free_ends(&self) -> impl Iterator<Item = Line> {
        let body = self.marks.iter().filter(|mark| mark.is_body());
        let lines = body.filter_map(Mark::curve).filter(Curve::is_line);
        let ends = lines.flat_map(|line| {
            let [one, other] = line.ends();
            [Line::new(one, other), Line::new(other, one)]
        });
        ends.filter(|line| {
            let beyond = line.p1 + heading(line.p0, line.p1) * BEYOND_IN_PENS * self.pen;
            !self.is_on_wire(beyond) && self.gap(beyond) > OWN_IN_PENS * self.pen
        })
    }

    /// Where the symmetries take a mark of paper, each place once.
    pub fn images(&self, mark: &Mark) -> Vec<Mark> {
        // Two strokes may share a middle and still stop at different ends.
        let along = if matches!(mark, Mark::Stop(_)) {
            0.8
        } else {
            0.5
        };
        let place = |mark: &Mark| ends_of(mark)[0].lerp(ends_of(mark)[1], along);
        let mut images: Vec<Mark> = Vec::new();
        for image in self.symmetries.iter().map(|&map| mark.mapped(map)) {
            let is_apart = |other| distance(place(other), place(&image)) > OWN_IN_PENS * self.pen;
            images.extend(images.iter().all(is_apart).then_some(image.clone()));
        }
        images
    }

    /// The share of a line of the frame that has ink at a find.
    pub fn inked(&self, found: &Found, line: &Curve) -> f64 {
        const SAMPLES: usize = 8;
        let (measured, plot) = (
            self.draft.measured(found),
            &self.draft.boards[found.board].sheet.plot,
        );
        let samples = line.mapped(measured.map).samples(SAMPLES);
        samples
            .filter(|&(point, _)| plot.shade.at(point) > measured.least_dark)
            .count() as f64
            / SAMPLES as f64
    }

    /// Whether a find has other ink inside it.
    pub fn is_inscribed(&self, found: &Found) -> bool {
        self.foreign(found) > MUCH_FOREIGN
    }

    fn foreign(&self, found: &Found) -> f64 {
        let usual = self.draft.rules.rules[self.rule].traits.usual;
        self.draft.measured(found).costs[Cost::Foreign]
            + usual.map_or(0.0, |usual| usual[Cost::Foreign])
    }

    /// Straight stretches of the strokes at a find that the clause does not explain, the weightiest first.
    /// One that is long, inside the body and ends near it has the weight 1.
    pub fn strays(&self, found: &Found) -> Vec<(Line, f64)> {
        let (measured, plot) = (
            self.draft.measured(found),
            &self.draft.boards[found.board].sheet.plot,
        );
        let reach = SURROUNDINGS * self.size;
        let area = polygon::bounds(self.hull.iter().copied()).inflate(reach, reach);
        let window = Window::of(
            plot,
            measured
                .map
                .transform_rect_bbox(area.inflate(reach / 2.0, reach / 2.0)),
        );
        let to_frame = measured.map.inverse() * window.to_page();
        let near = |text: &&Text| text.place.bounds().overlaps(window.area);
        let texts: Vec<&Text> = (self.draft.boards[found.board]
            .sheet
            .notes
            .texts
            .iter()
            .filter(near))
        .collect();
        let is_foreign = |&point: &Point| {
            area.contains(point)
                && self.gap(point) > OWN_IN_PENS * self.pen
                && !self.is_on_wire(point)
                && !texts
                    .iter()
                    .any(|text| text.place.gap_to(measured.map * point) < measured.pen)
        };
        let mut strays = Vec::new();
        // A tag is another at each symbol.
        let (mut ink, pen) = (window.ink(), measured.pen.max(1.0));
        let (tags, _) = lettering(&ink, pen, LETTERS_IN_A_TAG);
        subtract(&mut ink, &tags);
        for stroke in trace_with_pen(ink, pen).strokes {
            let curve = stroke.curve.mapped(to_frame);
            let samples = curve.samples(2 + (2.0 * curve.length() / self.pen) as usize);
            let points: Vec<Point> = samples.map(|(point, _)| point).collect();
            let is_passing = !curve.ends().iter().all(|&end| area.contains(end));
            for mut run in points
                .split(|point| !is_foreign(point))
                .filter(|run| run.len() > 1)
            {
                while run.len() > 3 && polygon::farthest_from_chord(run).1 > self.pen / 3.0 {
                    run = &run[1..run.len() - 1];
                }
                let line = Line::new(run[0], run[run.len() - 1]);
                let is_outside = polygon::depth(&self.hull, line.midpoint()) < 0.0;
                let weight = (line.length() / (LONG * self.size)).min(1.0)
                    * if is_passing { PASSING } else { 1.0 }
                    * if is_outside { OUTSIDE } else { 1.0 };
                strays.extend(
                    (line.length() >= SHORTEST_IN_PENS * self.pen).then_some((line, weight)),
                );
            }
        }
        strays.sort_by(|one, other| other.1.total_cmp(&one.1));
        strays.truncate(MOST_STRAYS);
        strays
    }

    /// The strokes of the nearest small piece of ink at a find that touches nothing, and stands in no word.
    pub fn badge(&self, found: &Found) -> Option<Vec<Curve>> {
        /// In sizes of the symbol: how large it is, and how far off its middle may be.
        const SIZES: std::ops::Range<f64> = 0.12..0.7;
        const FARTHEST: f64 = 0.6;
        let (measured, plot) = (
            self.draft.measured(found),
            &self.draft.boards[found.board].sheet.plot,
        );
        let area = polygon::bounds(self.hull.iter().copied()).inflate(self.size, self.size);
        let (mut ink, to_page) =
            Window::of(plot, measured.map.transform_rect_bbox(area)).fine_ink(measured.pen);
        let (to_frame, blobs) = (measured.map.inverse() * to_page, components(&ink));
        let size = |blob: &Component| blob.bounds.size().max_side();
        let depth = |blob: &&Component| polygon::depth(&self.hull, to_frame * blob.bounds.center());
        let letters = || {
            (blobs.iter())
                .filter(|blob| SIZES.contains(&(size(blob) * scale_of(to_frame) / self.size)))
        };
        let is_badge = |blob: &&Component| {
            let about = blob.bounds.inflate(size(blob) / 2.0, size(blob) / 2.0);
            (-FARTHEST * self.size..-self.pen).contains(&depth(blob))
                && letters()
                    .filter(|other| other.bounds.overlaps(about))
                    .count()
                    == 1
        };
        let badge = greatest(letters().filter(is_badge), depth)?;
        (blobs.iter().filter(|other| other.bounds != badge.bounds))
            .for_each(|other| other.paint(&mut ink, false));
        let pen = pen_width(&ink);
        let strokes = trace_with_pen(ink, pen)
            .strokes
            .into_iter()
            .filter(|one| !one.is_edge);
        Some(strokes.map(|one| one.curve.mapped(to_frame)).collect())
            .filter(|all: &Vec<_>| !all.is_empty())
    }

    /// The longest line across a fill that a find has inside the body, and the clause has not, with its weight.
    pub fn filled(&self, found: &Found) -> Option<(Line, f64)> {
        const STEPS: u32 = 24;
        let (measured, plot) = (
            self.draft.measured(found),
            &self.draft.boards[found.board].sheet.plot,
        );
        let is_dark = |point: Point| plot.shade.at(measured.map * point) > measured.least_dark;
        let is_filled = |&point: &Point| {
            let mut about = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)].into_iter();
            about.all(|way| is_dark(point + Vec2::from(way) * self.pen))
                && polygon::contains(&self.hull, point)
                && self.gap(point) > OWN_IN_PENS * self.pen
        };
        let at = |step: u32| (f64::from(step) / f64::from(STEPS) - 0.5) * self.size;
        let rows = (0..=STEPS).flat_map(|row| {
            let points = || (0..=STEPS).map(move |step| Vec2::new(at(step), at(row)));
            [
                points().collect(),
                points().map(Vec2::turn_90).collect::<Vec<_>>(),
            ]
        });
        let longest = |row: Vec<Vec2>| {
            let row: Vec<Point> = row.into_iter().map(|way| self.centre + way).collect();
            let run = row
                .split(|point| !is_filled(point))
                .max_by_key(|run| run.len())?;
            Some(Line::new(*run.first()?, *run.last()?))
        };
        let line = greatest(rows.filter_map(longest), |line| line.length())?;
        (line.length() >= SHORTEST_IN_PENS * self.pen).then_some((line, 1.0))
    }

    /// The `unmarked` finds that have the same long strokes inside them as another does, where the `positives` have none.
    pub fn richer(&self, positives: &[Found], unmarked: &[Found]) -> Vec<Found> {
        let usual = positives
            .iter()
            .map(|one| self.foreign(one))
            .fold(0.0, f64::max);
        let mut suspects: Vec<&Found> = unmarked.iter().collect();
        suspects.retain(|one| self.foreign(one) > usual + MUCH_FOREIGN);
        if suspects.len() < 2 || usual > MUCH_FOREIGN {
            return Vec::new();
        }
        let mut richer = Vec::new();
        for &suspect in suspects.iter().take(MOST_SEARCHED) {
            let mut extra = self.strays(suspect);
            extra.retain(|&(_, weight)| weight == 1.0);
            let has_all = |found: &Found| {
                let in_pose = |map: &Affine| {
                    extra
                        .iter()
                        .all(|&(line, _)| self.inked(found, &Curve::Line(*map * line)) == 1.0)
                };
                self.symmetries.iter().any(in_pose)
            };
            // One stroke may be a wire or a leader, which often ends in the middle of a symbol.
            let alike: Vec<Found> = suspects.iter().copied().copied().filter(has_all).collect();
            if extra.len() > 1 && alike.len() > 1 && !richer.contains(suspect) {
                richer.extend(alike);
            }
        }
        richer
    }
}

pub fn ends_of(mark: &Mark) -> [Point; 2] {
    match mark {
        Mark::Stop(line) => [line.p0, line.p1],
        Mark::Clear(curve) => curve.ends(),
        _ => unreachable!("only these are asked for"),
    }
}
