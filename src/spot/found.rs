//! A match: one template, laid on the ink and scored.

use std::sync::Arc;

use kurbo::{Affine, Point, Rect};

use super::strokes::Strokes;
use super::{Claim, Pose, Template};
use crate::ink::geometry::{polygon, scale_of};
use crate::ink::scene::Mark;
use crate::model::{Cost, Costs, Settings};

/// A port counts as wired if this share of its lead is there.
const WIRED: f64 = 0.6;
/// In the competition, this much of logarithmic odds is worth as much as explaining e times the ink.
const ODDS_A_MERIT: f64 = 10.0;

/// A template as it lies on the ink.
#[derive(Clone, Debug)]
pub struct Match {
    /// A position in the list of rules.
    pub rule: usize,
    pub template: Arc<Template>,
    pub pose: Pose,
    /// The affine map nearest to the pose.
    pub map: Affine,
    /// What it has of each cost, beyond what its class has for free.
    pub costs: Costs,
    /// The logarithm of the odds that it is right.
    pub odds: f64,
    /// The width of its thin strokes, in pixels.
    pub pen: f64,
    /// For each claim, the share of it that holds.
    pub shares: Vec<f64>,
    /// How many pixels of ink it explains. That is an estimate until its matcher counts them.
    pub explained: f64,
    /// A point of the page that is darker than this has its tone.
    pub least_dark: f32,
    /// Whether no literal fails outright, by ink where it asks for paper or by a whole part that is not there.
    pub holds: bool,
}

/// The chance that has these logarithmic `odds`.
pub fn chance(odds: f64) -> f64 {
    1.0 / (1.0 + (-odds).exp())
}

pub fn log_odds(chance: f64) -> f64 {
    (chance / (1.0 - chance)).ln()
}

impl Match {
    /// From 0 to 1: the chance that it is right.
    pub fn score(&self) -> f64 {
        if self.holds { chance(self.odds) } else { 0.0 }
    }

    /// What some of its costs take from its odds.
    pub fn charged(&self, costs: &[Cost], settings: &Settings) -> f64 {
        costs
            .iter()
            .map(|&cost| self.costs[cost] * settings.weights[cost])
            .sum()
    }

    /// Pixels to one of the rule's units.
    pub fn scale(&self) -> f64 {
        scale_of(self.map)
    }

    pub fn centre(&self) -> Point {
        self.map * self.template.bounds.center()
    }

    /// Whether `map` gives its template about its own place and size.
    pub fn is_near(&self, map: Affine) -> bool {
        const ABOUT: f64 = 0.18;
        let apart = (map * self.template.bounds.center()).distance(self.centre());
        apart < ABOUT * self.template.size * self.scale()
            && (scale_of(map) / self.scale() - 1.0).abs() < ABOUT
    }

    /// Its claims as they lie on the page, each with the share of it that holds. Ports without wires are left out.
    pub fn claims(&self) -> impl Iterator<Item = (Claim, f64)> + '_ {
        let claims = self.template.claims.iter().zip(self.shares.iter().copied());
        let made = claims.filter(|(claim, share)| !claim.is_optional || *share >= WIRED);
        made.map(|(claim, share)| {
            (
                Claim {
                    mark: self.pose.mark(&claim.mark),
                    ..*claim
                },
                share,
            )
        })
    }

    pub fn marks(&self) -> Vec<Mark> {
        self.claims().map(|(claim, _)| claim.mark).collect()
    }

    /// The upright box round the middles of its body's strokes.
    pub fn body(&self) -> Rect {
        self.map.transform_rect_bbox(self.template.bounds)
    }

    /// The upright box round its ink, leads included.
    pub fn bounds(&self) -> Rect {
        let boxes = self.marks().into_iter().filter_map(|mark| {
            let (half, outline) = (mark.half_width().max(self.pen / 2.0), mark.outline());
            (!outline.is_empty()).then(|| polygon::bounds(outline).inflate(half, half))
        });
        boxes
            .reduce(|all, next| all.union(next))
            .unwrap_or_default()
    }

    /// The share of its body that lies on the body of `other`.
    pub fn share_on(&self, other: &Self) -> f64 {
        let reach = (self.pen + other.pen) / 2.0 + 1.0;
        let marks: Vec<Mark> = other.marks().into_iter().filter(Mark::is_body).collect();
        let strokes = Strokes::of(&marks, other.pen);
        self.share_where(|point| strokes.gap(point) <= reach)
    }

    /// The share of its body whose points pass a test.
    pub(super) fn share_where(&self, is_taken: impl Fn(Point) -> bool) -> f64 {
        let Template {
            samples, claims, ..
        } = &*self.template;
        let body = samples
            .iter()
            .filter(|sample| claims[sample.claim].mark.is_body());
        let (taken, whole) = body.fold((0.0, 0.0), |(taken, whole), sample| {
            (
                taken + sample.weight * f64::from(is_taken(self.pose.at(sample.point))),
                whole + sample.weight,
            )
        });
        taken / whole
    }

    /// What decides between matches that claim the same ink: the odds, and how much ink each explains.
    pub fn merit(&self, precedence: f64) -> f64 {
        self.odds / ODDS_A_MERIT + (self.explained * precedence).max(1.0).ln()
    }
}
