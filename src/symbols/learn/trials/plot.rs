//! Drawing one trial: the example's ink in its pose, its wires, and its mishap.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use fastrand::Rng;
use kurbo::{Affine, Point, Vec2};

use super::Mishap;
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Curve, heading, polygon};
use crate::ink::scene::Mark;
use crate::ink::trace::{is_inked, paint, subtract};
use crate::symbols::chance::uniform;
use crate::symbols::learn::example::Study;
use crate::symbols::learn::figure::Figure;
use crate::symbols::learn::part::points_along;

/// There are this many pens of paper round the symbol, so that its wires are longer than its leads.
const MARGIN_IN_PENS: f64 = 14.0;
/// A wire is painted a pixel thinner than the pen, since painting swells it, but never so thin that it breaks.
const THINNEST_WIRE: f64 = 0.9;
/// A stroke this short is a dot of its pen.
const DOT: f64 = 0.1;

/// The example has ink for a lead if it has some this share of the way out.
const DRAWN_AT: f64 = 0.7;
/// A wire runs straight for so many pens. Then this share of wires turn, for so many pens to either side.
const STRAIGHT_IN_PENS: Range<f64> = 2.0..20.0;
const TURNING_SHARE: f64 = 0.4;
const TURN_IN_PENS: Range<f64> = -8.0..8.0;
const JUNCTION_IN_PENS: f64 = 4.0;

/// A letter is a scrawl of so many strokes, on a circle with a radius of this many pens.
const LETTER_STROKES: usize = 4;
const LETTER_IN_PENS: f64 = 4.0;
/// The middle of a wall or a passing wire lies this many pens from the body, so that a wall just touches it.
const NEIGHBOUR_IN_PENS: f64 = 3.0;
const WALL_IN_PENS: f64 = 6.0;
/// A break is this many pens wide, which is enough to part a stroke.
const BREAK_IN_PENS: f64 = 1.5;

/// How the ink comes out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inking {
    Exact,
    /// Spread a little, as by a scan.
    Scanned,
    Heavy,
}

/// How far from a pixel's centre each inking looks for ink, in pixels.
const EXACT_REACH: f64 = 0.25;
const SCANNED_REACH: f64 = 0.35;
const HEAVY_REACH: f64 = 0.55;
/// Line work of more pens across than this is often plotted with a pen that is this many pens heavier on each side.
const FINE_IN_PENS: f64 = 50.0;
const HEAVY_REACH_IN_PENS: f64 = 0.45;
/// Four samples on a turned square meet a level or upright edge at four depths.
const SAMPLES: [(f64, f64); 4] = [(-1.0, -0.4), (0.4, -1.0), (1.0, 0.4), (-0.4, 1.0)];

pub struct Plot<'a> {
    study: &'a Study,
    figure: &'a Figure,
    /// From the figure to the sheet.
    pub truth: Affine,
    inking: Inking,
    pub ink: Bitmap,
    /// The example's pen, in the sheet's pixels.
    pen: f64,
    /// A length in the figure's units that reaches off the sheet.
    far: f64,
}

impl<'a> Plot<'a> {
    /// The example alone on a sheet, in a `pose` of this `scale`, and off the pixel grid by chance.
    pub fn new(
        (study, figure): (&'a Study, &'a Figure),
        (pose, scale): (Affine, f64),
        inking: Inking,
        random: &mut Rng,
    ) -> Self {
        let margin = MARGIN_IN_PENS * figure.pen * scale;
        let area = (pose.transform_rect_bbox(figure.extent)).inflate(margin, margin);
        let jitter = Vec2::new(uniform(0.0..1.0, random), uniform(0.0..1.0, random));
        let mut plot = Self {
            study,
            figure,
            truth: pose.then_translate(jitter - area.origin().to_vec2()),
            inking,
            ink: Bitmap::new(area.width() as usize + 1, area.height() as usize + 1),
            pen: figure.pen * scale,
            far: figure.size() + margin / scale,
        };
        plot.ink = plot.copy(study.scene.ink());
        plot
    }

    fn stroke(&mut self, from: Point, to: Point, width: f64) {
        let line = Curve::line(self.truth * from, self.truth * to);
        paint(&mut self.ink, &line, width);
    }

    fn wire(&mut self, from: Point, to: Point) {
        self.stroke(from, to, self.wire_width());
    }

    fn wire_width(&self) -> f64 {
        (self.pen - 1.0).max(THINNEST_WIRE)
    }

    /// Runs a wire from each lead.
    pub fn add_wires(&mut self, has_junctions: bool, random: &mut Rng) {
        let figure = self.figure;
        for lead in figure.leads() {
            let (root, port, way) = (lead.points[0], lead.points[1], lead.way());
            let bend = port + way * figure.pen * uniform(STRAIGHT_IN_PENS, random);
            // The example has no ink for a port past its edge, or past a pin's end.
            let probed = figure.from_study.inverse() * root.lerp(port, DRAWN_AT);
            let is_drawn = is_inked(self.study.scene.ink(), probed);
            self.wire(if is_drawn { port } else { root }, bend);
            if has_junctions {
                self.stroke(port, port + way * DOT, JUNCTION_IN_PENS * self.pen);
            }
            if uniform(0.0..1.0, random) < TURNING_SHARE {
                let aside = way.turn_90() * figure.pen * uniform(TURN_IN_PENS, random);
                self.wire(bend, bend + aside);
            }
        }
    }

    /// Lets `mishap` befall some spot or some side of the body.
    pub fn mar(&mut self, mishap: Mishap, random: &mut Rng) {
        let spots = points_along(&self.figure.body(), self.figure.pen);
        let spot = spots[(uniform(0.0..spots.len() as f64, random) as usize).min(spots.len() - 1)];
        let side = Vec2::from_angle(FRAC_PI_2 * uniform(0.0..4.0, random).floor());
        match mishap {
            Mishap::None | Mishap::Shrunk | Mishap::Stretched => {}
            Mishap::Crossed => self.wire(spot - side * self.far, spot + side * self.far),
            Mishap::Lettered => self.add_letter(spot, polygon::centre(&spots), random),
            Mishap::Crowded => self.add_neighbour(side),
            Mishap::Broken => {
                let mut flaw = Bitmap::new(self.ink.width(), self.ink.height());
                let dot = Curve::line(self.truth * spot, self.truth * spot + Vec2::new(DOT, 0.0));
                paint(&mut flaw, &dot, BREAK_IN_PENS * self.pen);
                subtract(&mut self.ink, &flaw);
            }
        }
    }

    fn add_letter(&mut self, spot: Point, centre: Point, random: &mut Rng) {
        let radius = LETTER_IN_PENS * self.figure.pen;
        let middle = spot + heading(centre, spot) * radius;
        let mut at = spot;
        for _ in 0..LETTER_STROKES {
            let next = middle + Vec2::from_angle(uniform(0.0..TAU, random)) * radius;
            self.wire(std::mem::replace(&mut at, next), next);
        }
    }

    fn add_neighbour(&mut self, side: Vec2) {
        let body = self.figure.body();
        let outline = body.iter().flat_map(Mark::outline);
        let edge = (outline.map(|point| point.to_vec2().dot(side))).fold(f64::MIN, f64::max);
        let middle = (side * (edge + NEIGHBOUR_IN_PENS * self.figure.pen)).to_point();
        let width = match self.figure.leads().next() {
            Some(_) => self.wire_width(),
            None => WALL_IN_PENS * self.pen,
        };
        let along = side.turn_90() * self.far;
        self.stroke(middle - along, middle + along, width);
    }

    /// Pixels of the study, as they come out on the sheet.
    fn copy(&self, source: &Bitmap) -> Bitmap {
        let is_fine = self.figure.size() > FINE_IN_PENS * self.figure.pen;
        // An exact pixel needs most of its five samples, and one that spreads needs any.
        let (reach, needed) = match self.inking {
            Inking::Exact => (EXACT_REACH, 3),
            Inking::Scanned => (SCANNED_REACH, 1),
            Inking::Heavy if is_fine => (HEAVY_REACH_IN_PENS * self.pen, 1),
            Inking::Heavy => (HEAVY_REACH, 1),
        };
        let back = (self.truth * self.figure.from_study).inverse();
        let around =
            SAMPLES.map(|(x, y)| back * Point::new(x * reach, y * reach) - back * Point::ZERO);
        let (width, height) = (self.ink.width(), self.ink.height());
        let mut copy = Bitmap::new(width, height);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let centre = back * Point::new(x as f64 + 0.5, y as f64 + 0.5);
            let inked = around
                .iter()
                .filter(|&&offset| is_inked(source, centre + offset))
                .count();
            if inked + usize::from(inked > 0 && is_inked(source, centre)) >= needed {
                copy.set(x, y, true);
            }
        }
        copy
    }
}
