//! Proposing poses for a picture of one symbol, whose hull is its anchor however bent or broken its strokes are.

use std::f64::consts::TAU;

use kurbo::{Affine, Point, Vec2};

use super::Proposal;
use crate::ink::geometry::polygon;
use crate::ink::plot::{Level, Loop, Plot, heading_of};
use crate::ink::scene::Mark;
use crate::spot::Template;

/// Each hand is tried at so many turns, with about so many probes.
const TURNS: usize = 36;
const PROBES: usize = 32;
/// A stroke may lie this share of the hull's radius from its place.
const SLACK: f64 = 0.16;

/// The hull of a template's ink, and some of its strokes about the middle of that.
#[derive(Clone, Debug)]
pub struct Whole {
    hull: Loop,
    probes: Vec<(Point, u8)>,
}

impl Whole {
    pub fn of(template: &Template) -> Option<Self> {
        let marks = template.claims.iter().map(|claim| &claim.mark);
        let inked = marks.filter(|mark| mark.is_ink());
        let hull = hull_of(inked.flat_map(Mark::outline), template.pen / 2.0)?;
        let samples = template
            .samples
            .iter()
            .step_by(template.samples.len().div_ceil(PROBES));
        let probes = samples.map(|sample| (sample.point, heading_of(sample.normal.turn_90())));
        Some(Self {
            hull,
            probes: probes.collect(),
        })
    }

    /// The turns at which it lies best on the ink within a `hull`, the best first, for the `template` at that position.
    pub fn propose(&self, template: usize, hull: &Loop, plot: &Plot) -> Vec<Proposal> {
        let slack = SLACK * hull.radius;
        let levels = plot.headings.within(slack as f32);
        let levels = &levels[levels.len().saturating_sub(2)..];
        let mut proposals = Vec::new();
        for hand in [1.0, -1.0] {
            let sized = Affine::scale_non_uniform(1.0, hand)
                .then_scale(hull.radius / self.hull.radius)
                * Affine::translate(-self.hull.centre.to_vec2());
            let pose = |step: usize| {
                let map = sized
                    .then_rotate(TAU * step as f64 / TURNS as f64)
                    .then_translate(hull.centre.to_vec2());
                let turned = (512 * step / TURNS) as u8;
                let hits = |&(point, heading): &(Point, u8)| {
                    let heading = if hand < 0.0 {
                        heading.wrapping_neg()
                    } else {
                        heading
                    }
                    .wrapping_add(turned);
                    let Point { x, y } = map * point;
                    let has = |level: &&Level| {
                        level.has(
                            x as f32 * level.per_pixel,
                            y as f32 * level.per_pixel,
                            heading,
                        )
                    };
                    levels.iter().filter(has).count()
                };
                Proposal {
                    template,
                    map,
                    slack,
                    is_clear: true,
                    promise: self.probes.iter().map(hits).sum::<usize>() as f64
                        / (levels.len() * self.probes.len()) as f64,
                }
            };
            let poses: Vec<Proposal> = (0..TURNS).map(pose).collect();
            let is_peak = |&at: &usize| {
                let promise = |step: usize| poses[(at + step) % TURNS].promise;
                promise(0) >= promise(1) && (promise(0) > promise(TURNS - 1) || at == 0)
            };
            proposals.extend((0..TURNS).filter(is_peak).map(|at| poses[at]));
        }
        proposals.sort_by(|one, other| other.promise.total_cmp(&one.promise));
        proposals
    }
}

/// The loop of the hull of some points, each of which stands for a dot of this `radius`.
pub fn hull_of(points: impl Iterator<Item = Point>, radius: f64) -> Option<Loop> {
    let square = |point: Point| {
        [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)]
            .map(|way| point + Vec2::from(way) * radius)
    };
    Loop::of(&polygon::hull(points.flat_map(square).collect()))
}
