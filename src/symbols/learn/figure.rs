//! An example as a list of parts, in the rule's own units and in the order in which a reader meets them.

use kurbo::{Affine, Point, Rect};

use super::decompose::decompose;
use super::ends::name_ends;
use super::example::Study;
use super::fair::{fair_copy, redrawn};
use super::part::{Kind, Part, marks_of};
use super::patterns::gather_patterns;
use super::pins::open_pins;
use super::stubs::stubs;
use super::tags::{is_part_of_a_tag, room_for_a_tag};
use crate::ink::geometry::{distance, polygon, quantile};
use crate::ink::scene::{Mark, Patch, Probe};
use crate::ink::trace::{opened, subtract};

/// A stroke is only called thick if it is this many times the common pen.
const BOLD: f64 = 2.2;
/// A lead this short, in pens, is a stub.
const STUB_IN_PENS: f64 = 3.0;
/// In a figure with more parts than this, a fill under this many pens square is no part.
const BUSY_PARTS: usize = 10;
const BLOT_IN_PENS: f64 = 1.6;
/// A part under this share of the size is a detail.
const DETAIL: f64 = 0.1;
/// A picture with more strokes than this is a drawing, not a symbol.
pub const MOST_STROKES: usize = 400;

/// What one example shows.
#[derive(Clone, Debug)]
pub struct Figure {
    pub parts: Vec<Part>,
    pub pen: f64,
    /// The box round all the example's ink.
    pub extent: Rect,
    /// From the pixels of the example's study to the figure.
    pub from_study: Affine,
    /// How many letters stand inside it.
    pub letters: usize,
}

impl Figure {
    /// The figure that explains an example best for its length, with the study that it came from.
    pub fn best(mut studies: Vec<Study>) -> Option<(Self, Study)> {
        let plain = &studies[0];
        let traceable = (studies.iter().enumerate())
            .filter(|(_, study)| study.scene.drawing().strokes.len() <= MOST_STROKES);
        let costs = traceable.filter_map(|(rank, study)| {
            let mut parts = decompose(&study.scene);
            parts.retain(|part| !is_part_of_a_tag(part, &study.scene.drawing().words));
            let figure = Self::of(
                parts.clone(),
                study,
                thin_pen(study, plain),
                plain.scene.pen(),
            )?;
            // The plain reading wins unless another is clearly better.
            let cost = figure.cost(study, plain) + if rank == 0 { 0.0 } else { 2.0 };
            Some((cost, rank, parts))
        });
        let (_, rank, traced) = costs.min_by(|one, other| one.0.total_cmp(&other.0))?;
        let (mut ignored, pen) = (plain.scene.drawing().lettering.clone(), plain.scene.pen());
        let mut graphics = plain.scene.ink().clone();
        subtract(&mut graphics, &ignored);
        let stubs = stubs(&graphics, plain.bounds, pen);
        for Rect { x0, y0, x1, y1 } in stubs
            .iter()
            .map(|stub| stub.bounds().intersect(plain.bounds))
        {
            (y0 as usize..y1 as usize)
                .for_each(|y| ignored.set_run(y, x0 as usize..x1 as usize, true));
        }
        let mut traced = traced;
        stubs.iter().for_each(|stub| stub.join(&mut traced, pen));
        let (mut parts, copy) = match fair_copy(&studies, &mut traced, &ignored) {
            Some((mut parts, pen)) => {
                stubs.iter().for_each(|stub| stub.join(&mut parts, pen));
                let copy = redrawn(&parts, pen, plain);
                (parts, Some(copy))
            }
            None => (traced, None),
        };
        parts.retain(|part| !is_part_of_a_tag(part, &plain.scene.drawing().words));
        let study = copy.as_ref().unwrap_or(&studies[rank]);
        let own_pen = if copy.is_some() {
            study.scene.pen()
        } else {
            thin_pen(study, plain)
        };
        let mut figure = Self::of(parts, study, own_pen, pen.max(own_pen))?;
        figure.drop_blots();
        open_pins(&mut figure.parts, figure.pen);
        if let Some(room) =
            room_for_a_tag(&figure).filter(|_| !plain.scene.drawing().words.is_empty())
        {
            figure.letters = plain.scene.letters_within(
                figure.from_study.inverse() * Point::ZERO,
                room / plain.unit(),
            );
        }
        Some((figure, copy.unwrap_or_else(|| studies.swap_remove(rank))))
    }

    /// The length of a description: its points, and the ink of the `plain` study that it gets wrong.
    fn cost(&self, study: &Study, plain: &Study) -> f64 {
        let (scene, pen) = (&plain.scene, plain.scene.pen());
        let mut drawn = Patch::new(scene.ink(), plain.bounds.inflate(pen, pen));
        let marks: Vec<Mark> = self
            .marks()
            .iter()
            .map(|mark| mark.mapped(self.from_study.inverse()))
            .collect();
        let mut rest = scene.ink().clone();
        marks.iter().for_each(|mark| {
            Probe {
                scene,
                pen: study.scene.pen(),
            }
            .draw(&mut drawn, mark)
        });
        let mut explained = scene.drawing().lettering.clone();
        drawn.stamp(&mut explained);
        subtract(&mut rest, &explained);
        // A ragged edge leaves slivers that no description could or should explain.
        let unexplained = opened(&rest, (0.15 * pen).round().max(1.0) as usize).count() as f64;
        let missing: f64 = marks
            .iter()
            .map(|mark| scene.probe().read(mark, 0.0))
            .map(|reading| (1.0 - reading.share) * reading.length * pen)
            .sum();
        let points: usize = self
            .parts
            .iter()
            .map(|part| {
                if part.kind == Kind::Lead {
                    2
                } else {
                    1 + part.points.len()
                }
            })
            .sum();
        points as f64 + 4.0 * (unexplained + missing) / (pen * pen)
    }

    /// The figure of the `parts` of `study`, or `None` if it has no body.
    fn of(mut parts: Vec<Part>, study: &Study, pen: f64, plain_pen: f64) -> Option<Self> {
        for part in &mut parts {
            part.width = part.width.filter(|&width| width >= BOLD * plain_pen);
        }
        gather_patterns(&mut parts, pen);
        let named = name_ends(&parts, pen);
        let mut parts = in_reading_order(
            if named.iter().any(Part::is_body) {
                named
            } else {
                parts
            },
            pen,
        );
        parts.iter_mut().for_each(put_tip_last);
        let from_study =
            study.to_units * Affine::translate(-natural_origin(parts.first()?).to_vec2());
        let parts = parts.iter().map(|part| part.mapped(from_study)).collect();
        Some(Self {
            parts,
            pen: pen * study.unit(),
            extent: from_study.transform_rect_bbox(study.bounds),
            from_study,
            letters: 0,
        })
    }

    /// Among many strokes, a tiny fill is ink that ran together where they meet.
    fn drop_blots(&mut self) {
        let (is_busy, least) = (self.parts.len() > BUSY_PARTS, BLOT_IN_PENS * self.pen);
        let is_blot = |part: &Part| {
            part.kind == Kind::Solid && polygon::signed_area(&part.points).abs() < least * least
        };
        self.parts.retain(|part| !(is_busy && is_blot(part)));
    }

    /// The figure without the fills that are mere details of it, if it has any.
    pub fn without_small_fills(&self) -> Option<Self> {
        let is_detail = |part: &Part| {
            matches!(part.kind, Kind::Solid | Kind::Disc) && part.size() < DETAIL * self.size()
        };
        let mut plainer = self.clone();
        plainer.parts.retain(|part| !is_detail(part));
        (plainer.parts.len() < self.parts.len()).then_some(plainer)
    }

    pub fn marks(&self) -> Vec<Mark> {
        marks_of(&self.parts)
    }

    pub fn body(&self) -> Vec<Mark> {
        self.marks().into_iter().filter(Mark::is_body).collect()
    }

    /// The diagonal of the body's box.
    pub fn size(&self) -> f64 {
        polygon::bounds(self.body().iter().flat_map(Mark::outline))
            .size()
            .to_vec2()
            .hypot()
    }

    /// Points nearer than this are one point.
    pub fn grain(&self) -> f64 {
        let lines = || {
            self.parts
                .iter()
                .filter(|part| part.is_straight())
                .map(Part::line)
        };
        let pairs = lines().flat_map(|one| lines().map(move |other| (one, other)));
        let apart = pairs.filter_map(|(one, other)| {
            let [near, far] = other.ends().map(|end| one.distance(end));
            (near.min(far) > 0.6 * self.pen && other.length() > 3.0 * self.pen)
                .then_some(near.max(far))
        });
        // The two strokes of a double line must stay two.
        (0.45 * self.pen)
            .max(0.006 * self.size())
            .min(apart.fold(f64::INFINITY, f64::min) / 4.0)
    }

    /// The richer the body, the less likely it is to occur by chance, and the more it may vary.
    pub fn play(&self) -> Play {
        let (scale, stretch) = match self.richness() {
            ..=4 => (1.1, 1.25),
            5..=6 => (1.4, 1.5),
            7..=9 => (1.8, 1.5),
            _ => (2.5, 1.5),
        };
        Play { scale, stretch }
    }

    /// Whether a find needs a wire at `lead`. A stub only shows where one wire happened to come, so it is
    /// asked for only where the body says too little.
    pub fn needs(&self, lead: &Part) -> bool {
        let is_plain =
            self.richness() < 4 || self.parts.iter().filter(|part| part.is_body()).count() < 2;
        is_plain || lead.line().length() > (STUB_IN_PENS * self.pen).max(0.07 * self.size())
    }

    /// About how many strokes of some size the body has.
    fn richness(&self) -> usize {
        let least = (0.05 * self.size()).max(3.3 * self.pen);
        let strokes = |mark: &Mark| match (mark, mark.curve()) {
            (Mark::Solid(corners), _) if polygon::signed_area(corners).abs() >= least * least => 3,
            (_, Some(curve)) if curve.length() >= least => {
                1 + usize::from(!curve.is_line()) + usize::from(curve.is_circle())
            }
            _ => 0,
        };
        self.body().iter().map(strokes).sum()
    }
}

/// How many times larger or smaller than its sheet's other symbols, and how stretched, a find may be.
#[derive(Clone, Copy, Debug)]
pub struct Play {
    pub scale: f64,
    pub stretch: f64,
}

/// The width of the thin strokes of `study`, whose own pen may be a guess that was made to bring out small fills.
fn thin_pen(study: &Study, plain: &Study) -> f64 {
    let strokes = study
        .scene
        .drawing()
        .strokes
        .iter()
        .filter(|stroke| !stroke.is_edge);
    let mut widths: Vec<f64> = strokes
        .flat_map(|stroke| vec![stroke.width; 1 + stroke.curve.length() as usize / 4])
        .collect();
    let usual = quantile(&mut widths, 0.3).unwrap_or(0.0);
    usual.min(plain.scene.pen()).max(study.scene.pen())
}

/// The largest shape first, then each time the part that is most plainly tied to those before, leads last.
fn in_reading_order(mut parts: Vec<Part>, pen: f64) -> Vec<Part> {
    let mut ordered: Vec<Part> = Vec::new();
    while !parts.is_empty() {
        let rank = |part: &Part| {
            let weight = if part.is_straight() && part.width.is_none() {
                1.0
            } else {
                1.6
            };
            let is_tied = part
                .points
                .iter()
                .any(|&point| ordered.iter().any(|earlier| earlier.distance(point) < pen));
            let size = (part.size() * weight * if is_tied { 1.3 } else { 1.0 } / pen).round();
            let middle = polygon::centre(&part.points).to_vec2() / pen;
            let size = if part.is_body() { size as i64 } else { -1 };
            (-size, (middle.x + middle.y).round() as i64)
        };
        let next = (0..parts.len())
            .min_by_key(|&index| rank(&parts[index]))
            .unwrap_or(0);
        ordered.push(parts.remove(next));
    }
    ordered
}

/// Turns a triangle's corners so that the last is the one between its most equal sides.
fn put_tip_last(part: &mut Part) {
    if let (Kind::Triangle | Kind::Solid, &[a, b, c]) = (part.kind, &part.points[..]) {
        let lopsidedness = |[one, other, tip]: &[Point; 3]| {
            let base = *other - *one;
            // Of an equilateral triangle's sides, the base is the one that lies square.
            (distance(*one, *tip) - distance(*other, *tip)).abs()
                + 0.5 * base.x.abs().min(base.y.abs())
        };
        let best = [[a, b, c], [b, c, a], [c, a, b]]
            .into_iter()
            .min_by(|one, other| lopsidedness(one).total_cmp(&lopsidedness(other)));
        part.points = best.map_or(vec![a, b, c], Vec::from);
    }
}

/// The point that a part is most simply built from.
fn natural_origin(part: &Part) -> Point {
    match (part.kind, &part.points[..]) {
        (Kind::Circle | Kind::Disc, _) => part.points[0],
        (Kind::Arrowhead, _) => part.points[1],
        (Kind::Arc, &[from, _, to]) => from.midpoint(to),
        (_, [_, _, _, _, ..]) => polygon::centre(&part.points),
        _ => part.line().middle(),
    }
}
