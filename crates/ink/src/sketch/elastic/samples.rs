//! A glyph as evenly spaced points, each with what the stroke does there.

use kurbo::{Point, Vec2};

use super::SAMPLES;
use crate::geometry::{distance, heading, norm};
use crate::sketch::{Glyph, Stroke};

/// What was cut from a lead counts for this share. It may be a wire of any length, or the stem of a letter.
const LEAD_WEIGHT: f64 = 0.1;
/// So its samples lie this many times as far apart.
const LEAD_STRIDE: f64 = 2.0;
/// Ends and thick ink are felt from this far, in sizes of the glyph.
const REACH: f64 = 0.09;
/// Until the samples fit, their step grows this many times.
const GROWTH: f64 = 1.08;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub at: Point,
    pub way: Vec2,
    /// The length that it stands for.
    pub weight: f64,
    pub is_lead: bool,
    /// From 0 to 1: how near a loose end is, and how much thick ink.
    pub end: f64,
    pub thick: f64,
    /// Which way the ink narrows, as in an arrowhead.
    pub taper: Vec2,
}

#[derive(Clone, Debug)]
pub struct Samples(pub(super) Vec<Sample>);

impl Samples {
    pub fn of(Glyph { sketch, leads }: &Glyph) -> Self {
        let own = sketch.strokes.iter().map(|stroke| (stroke, false));
        let mut strokes: Vec<_> = own.chain(leads.iter().map(|lead| (lead, true))).collect();
        // Each has at least one sample.
        strokes.sort_by(|one, other| other.0.length().total_cmp(&one.0.length()));
        strokes.truncate(SAMPLES);
        let spaced = |step: f64| {
            let stride = |is_lead| if is_lead { LEAD_STRIDE * step } else { step };
            let own =
                |&(stroke, is_lead): &(&Stroke, _)| (stroke.resampled(stride(is_lead)), is_lead);
            Vec::from_iter(strokes.iter().map(own))
        };
        let first = (sketch.length() / (SAMPLES - 2) as f64).max(Glyph::STEP / 4.0);
        let spaced = std::iter::successors(Some(first), |step| Some(GROWTH * step))
            .map(spaced)
            .find(|all| all.iter().map(|one| one.0.points.len() - 1).sum::<usize>() <= SAMPLES)
            .unwrap_or_default();
        let ends: Vec<Point> = sketch.strokes.iter().flat_map(Stroke::loose_ends).collect();
        let mut samples = Vec::with_capacity(SAMPLES);
        for (Stroke { points, .. }, is_lead) in spaced {
            for pair in points.windows(2) {
                let at = pair[0].midpoint(pair[1]);
                let near = |other: Point| {
                    f64::from(super::bell(
                        (2.0 * (other - at).hypot2() / (REACH * REACH)) as f32,
                    ))
                };
                let fills = sketch
                    .fills
                    .iter()
                    .map(|fill| fill.area * near(fill.centre));
                let wedges = (sketch.wedges.iter()).map(|one| (one.p1 - one.p0) * near(one.p0));
                let taper = wedges.sum::<Vec2>() / REACH;
                samples.push(Sample {
                    at,
                    way: heading(pair[0], pair[1]),
                    weight: distance(pair[0], pair[1]) * if is_lead { LEAD_WEIGHT } else { 1.0 },
                    is_lead,
                    end: ends.iter().map(|&end| near(end)).fold(0.0, f64::max),
                    thick: (fills.sum::<f64>().sqrt() / REACH).min(1.0),
                    taper: taper / (1.0 + norm(taper)),
                });
            }
        }
        Self(samples)
    }
}
