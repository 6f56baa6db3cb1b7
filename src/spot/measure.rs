//! The costs of a template as it lies on the ink. Only what its rule claimed is measured, and the paper about that.

use std::f64::consts::PI;

use kurbo::{Line, Point, Vec2};
use smallvec::SmallVec;

use super::lettering::lettered_sides;
use super::reading::{Inking, Reader, Reading};
use super::template::{Sample, SampleKind, Spot};
use crate::ink::geometry::{TINY, heading, polygon, product};
use crate::ink::scene::Mark;
use crate::ink::sketch::ramp;
use crate::model::{Cost, Costs};

/// Ink counts as there within this many pixels, or this share of the symbol's size. How far off it lies is misfit.
const SLACK: (f64, f64) = (0.9, 0.02);
/// Misfit is counted in units of so many pixels, this share of the symbol's size and this share of its pen.
const MISFIT_UNIT: (f64, f64, f64) = (0.5, 0.012, 0.12);
/// Pixels blur a thin stroke by about this much, so widths are compared with it added.
const BLUR: f64 = 1.5;
/// A stroke runs on if there is ink at each of these many pens past its end. A corner's swelling reaches only the first.
const RUN_ON_IN_PENS: [f64; 3] = [1.5, 3.0, 4.5];
/// A wire may well run on from a lone stroke, so a symbol counts as having at least this many corners.
const FEWEST_CORNERS: usize = 6;
/// A literal that asks for paper fails if more than this share of it is ink. Strokes and lettering may cross it.
const MOST_INKED: f64 = 0.65;
/// One that asks for ink fails if more than this share of a whole part is not there.
const MOST_LACKING: f64 = 0.62;
/// One peak or turn more or fewer costs as much as this bend.
const RECOUNT_BEND: f64 = 0.3;
/// Under the first of these many pens across, a symbol may be a blot. Over the second, it may be a room.
const SIZE_IN_PENS: (f64, f64) = (16.0, 50.0);
/// A printer or a scanner may spread a stroke by so many pixels, which makes no blot of its symbol.
const SPREAD: f64 = 1.0;
/// Past this much more in its logarithm, size makes it no likelier one.
const ROOMIEST: f64 = 1.2;
/// A letter is at most the first of these many pens across, and never the second.
const LETTER_IN_PENS: (f64, f64) = (16.0, 26.0);
/// Strokes that are paler than their example's by this share are only thinner.
pub(super) const NEARLY_AS_DARK: f64 = 0.15;
/// A stroke with this share of the depth of its symbol's darker ones has their tone.
const SAME_TONE: f32 = 0.68;
/// Blur may widen a stroke this many times, to the first of these many pixels and never to the second.
const MOST_WIDENING: f64 = 1.8;
const BLURRED_PEN: (f64, f64) = (3.0, 4.5);
/// The ink about a symbol lies between these shares of its size from it. It is busy with so many strokes to that size.
const BELT: (f64, f64) = (0.08, 0.48);
const BUSTLING: f64 = 10.0;
/// A symbol is square to the page up to the first sine, as on a skewed scan, and wholly tilted from the second.
const TILT: (f64, f64) = (0.06, 0.16);
/// With no other ink about, a tilt counts for this share.
const IN_THE_CLEAR: f64 = 0.2;

/// What the ink shows of a whole template.
#[derive(Clone, Debug)]
pub struct Measure {
    pub costs: Costs,
    /// For each claim, the share of it that holds.
    pub shares: Vec<f64>,
    /// How many pixels of ink it explains.
    pub explained: f64,
    /// Whether no literal fails outright.
    pub holds: bool,
    /// From 0 to 1: how much other ink there is about it.
    pub clutter: f64,
    /// Whether it is pale, and much darker ink is near.
    pub is_overshadowed: bool,
}

/// A weighted mean.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    fn add(&mut self, value: impl Into<f64>, weight: f64) {
        self.sum += value.into() * weight;
        self.weight += weight;
    }

    fn get(self) -> f64 {
        self.sum / self.weight.max(TINY)
    }
}

impl Reader<'_> {
    /// The symbol's size on the page.
    pub fn size(&self) -> f64 {
        self.template.size * self.pose.scale()
    }

    pub fn slack(&self) -> f64 {
        SLACK.0.max(SLACK.1 * self.size())
    }

    /// Some of the costs, from a few of the samples. That is enough to tell most poses from a match.
    pub fn glance(&self) -> Costs {
        const SAMPLES: usize = 20;
        let (samples, slack) = (&self.template.samples, self.slack());
        let few = samples.iter().step_by(samples.len().div_ceil(SAMPLES));
        let readings: SmallVec<[_; SAMPLES]> = (few.filter(|sample| !sample.is_spare))
            .map(|sample| (sample, self.read(sample, slack)))
            .collect();
        let (mut costs, mut missing) = (self.stroke_costs(&readings), Mean::default());
        (readings.iter()).for_each(|(sample, one)| missing.add(one.is_none(), sample.weight));
        costs[Cost::Missing] = missing.get();
        costs[Cost::Small] = self.smallness();
        self.add_pose_costs(&mut costs);
        costs
    }

    pub fn measure(&self) -> Measure {
        let (template, slack) = (self.template, self.slack());
        let readings: Vec<_> = (template.samples.iter())
            .map(|sample| (sample, self.read(sample, slack)))
            .collect();
        let mut costs = self.stroke_costs(&readings);
        let shares = self.shares(&readings);
        let (mut missing, mut explained, mut overrun) = (Mean::default(), 0.0, Mean::default());
        for (sample, reading) in &readings {
            if let SampleKind::End(..) = sample.kind {
                overrun.add(1.0 - shares[sample.claim], 1.0);
                continue;
            }
            // A fill is there only as far as it is filled.
            let share = f64::from(reading.is_some()).min(if sample.kind == SampleKind::Rim {
                shares[sample.claim]
            } else {
                1.0
            });
            missing.add(
                1.0 - share,
                if sample.is_spare { 0.0 } else { sample.weight },
            );
            let width = match sample.kind {
                SampleKind::Thick(width) => width * self.scale,
                SampleKind::Rim => self.inking.pen / 2.0,
                _ => self.inking.pen,
            };
            explained += share * f64::from(sample.is_fresh) * sample.weight * self.scale * width;
        }
        for (claim, mark) in &template.marks {
            if let Mark::Solid(corners) = mark {
                explained +=
                    shares[*claim] * polygon::signed_area(corners).abs() * self.scale.powi(2);
            }
        }
        let mut holds = true;
        for ((claim, (part, _)), share) in template.claims.iter().zip(&template.parts).zip(&shares)
        {
            match claim.mark {
                Mark::Clear(_) | Mark::Hollow(_) => holds &= 1.0 - share <= MOST_INKED,
                _ if claim.is_optional => {}
                _ => costs[Cost::Weakest] = costs[Cost::Weakest].max((1.0 - share) * part.min(1.0)),
            }
        }
        holds &= costs[Cost::Weakest] <= MOST_LACKING;
        costs[Cost::Missing] = missing.get();
        costs[Cost::Overrun] = overrun.sum / overrun.weight.max(2.0);
        self.add_paper_costs(&mut costs);
        let foreign = self.inked(&template.inside, slack) * template.area * self.scale.powi(2);
        costs[Cost::Foreign] = foreign / (foreign + explained + TINY);
        self.add_pose_costs(&mut costs);
        let clutter = self.clutter();
        self.add_chance_costs(&mut costs, &shares, clutter);
        Measure {
            costs,
            shares,
            explained,
            holds,
            clutter,
            is_overshadowed: costs[Cost::Pale] > NEARLY_AS_DARK && self.is_overshadowed(),
        }
    }

    /// The points of the page where ink is missing, lost in other ink, or foreign.
    pub fn faults(&self) -> Vec<(Cost, Point)> {
        let (template, slack) = (self.template, self.slack());
        let of_stroke = |sample: &Sample| match (self.read(sample, slack), sample.kind) {
            (Some(reading), SampleKind::End(..)) => {
                (reading.buried > 0).then_some((Cost::Overrun, sample.point))
            }
            _ if sample.is_spare => None,
            (Some(reading), _) => (reading.buried > 0).then_some((Cost::Crowding, sample.point)),
            (None, _) => Some((Cost::Missing, sample.point)),
        };
        let foreign = self
            .bare(&template.inside, slack)
            .filter(|&point| self.is_dark(point));
        (template.samples.iter().filter_map(of_stroke))
            .chain(foreign.map(|point| (Cost::Foreign, point)))
            .map(|(cost, point)| (cost, self.pose.at(point)))
            .collect()
    }

    fn shares(&self, readings: &[(&Sample, Option<Reading>)]) -> Vec<f64> {
        let claims = &self.template.claims;
        let mut lacking = vec![Mean::default(); claims.len()];
        for (sample, reading) in readings {
            let (lacks, counts) = match sample.kind {
                SampleKind::End(..) => (reading.is_some_and(|one| one.buried > 0), true),
                _ => (
                    reading.is_none(),
                    !sample.is_spare || claims[sample.claim].is_optional,
                ),
            };
            lacking[sample.claim].add(lacks, f64::from(counts));
        }
        let share = |(at, lacking): (usize, Mean)| {
            let spots = &self.template.parts[at].1;
            match claims[at].mark {
                Mark::Solid(_) if !spots.is_empty() => {
                    // Any bold outline inks the rim of a small fill, so a point counts for more the deeper it lies.
                    let mut filled = Mean::default();
                    (spots.iter())
                        .for_each(|spot| filled.add(self.is_dark(spot.point), spot.room + TINY));
                    filled.get().min(1.0 - lacking.get())
                }
                Mark::Clear(_) | Mark::Hollow(_) => 1.0 - self.inked(spots, 0.0),
                _ => 1.0 - lacking.get(),
            }
        };
        lacking.into_iter().enumerate().map(share).collect()
    }

    /// The costs of the ink that is there.
    fn stroke_costs(&self, readings: &[(&Sample, Option<Reading>)]) -> Costs {
        let unit = MISFIT_UNIT.0 + MISFIT_UNIT.1 * self.size() + MISFIT_UNIT.2 * self.inking.pen;
        let [mut misfit, mut crowding, mut uneven, mut tone] = [Mean::default(); 4];
        let darkest = self.inking.tone.max(self.inking.full_tone);
        for (sample, reading) in readings.iter().filter(|(sample, _)| !sample.is_spare) {
            let Some(reading) = reading else { continue };
            if let Some(offset) = reading.offset {
                misfit.add((offset.abs() / unit).min(2.0), sample.weight);
            }
            if let Some((width, expected)) = reading.widths.filter(|_| reading.open == 2) {
                uneven.add(
                    ((width + BLUR) / (expected + BLUR)).ln().abs(),
                    sample.weight,
                );
            }
            tone.add(
                (SAME_TONE - reading.depth / darkest).max(0.0),
                sample.weight,
            );
            crowding.sum += f64::from(reading.buried) * sample.weight;
            crowding.weight += f64::from(reading.open) * sample.weight;
        }
        let mut costs = Costs::default();
        costs[Cost::Misfit] = misfit.get();
        // With no edge to be seen, it is a blot.
        costs[Cost::Crowding] = if crowding.weight > 0.0 {
            crowding.get()
        } else {
            1.0
        };
        costs[Cost::Uneven] = uneven.get();
        costs[Cost::Tone] = tone.get();
        costs
    }

    /// Those of the `spots` that the symbol's own strokes leave bare by `margin` pixels.
    fn bare<'a>(&self, spots: &'a [Spot], margin: f64) -> impl Iterator<Item = Point> + use<'a> {
        let least = (self.inking.pen / 2.0 + margin) / self.scale;
        (spots.iter().filter(move |spot| spot.room > least)).map(|spot| spot.point)
    }

    /// The share of ink among those.
    fn inked(&self, spots: &[Spot], margin: f64) -> f64 {
        let mut inked = Mean::default();
        (self.bare(spots, margin)).for_each(|point| inked.add(self.is_dark(point), 1.0));
        inked.get()
    }

    fn add_paper_costs(&self, costs: &mut Costs) {
        let template = self.template;
        let pen = self.inking.pen.max(BLUR) / self.scale;
        let runs_on = |line: &&Line| {
            let beyond = |pens: f64| -> Point { line.p1 + heading(line.p0, line.p1) * pens * pen };
            RUN_ON_IN_PENS
                .into_iter()
                .all(|pens| self.is_dark(beyond(pens)))
        };
        let body = self
            .pose
            .map()
            .transform_rect_bbox(template.bounds)
            .inflate(self.inking.pen / 2.0, self.inking.pen / 2.0);
        let is_letter_sized = 1.0 - ramp(self.size_in_pens(), LETTER_IN_PENS.0, LETTER_IN_PENS.1);
        if is_letter_sized > 0.0 {
            let sides = lettered_sides(body, |point| self.is_dark_on_page(point));
            costs[Cost::Lettering] =
                2.0 * is_letter_sized * (sides / (1.0 + template.richness).max(2.0)).sqrt();
        }
        let corners = &template.corners;
        costs[Cost::RunOn] = corners.iter().filter(runs_on).count() as f64
            / corners.len().max(FEWEST_CORNERS) as f64;
    }

    fn size_in_pens(&self) -> f64 {
        self.size() / self.inking.pen.max(BLUR)
    }

    fn add_pose_costs(&self, costs: &mut Costs) {
        let [across, down] = self.pose.stretches();
        costs[Cost::Stretch] = (across / down).ln().abs();
        costs[Cost::Bend] = self.pose.bend() + RECOUNT_BEND * f64::from(self.template.is_recounted);
    }

    /// The costs of being a shape that other ink has by chance. Each port that has its wire tells against that.
    fn add_chance_costs(&self, costs: &mut Costs, shares: &[f64], clutter: f64) {
        let claims = self.template.claims.iter().zip(shares);
        let wired: f64 = claims
            .map(|(claim, share)| f64::from(claim.is_optional) * share)
            .sum();
        let plain = 2.0 / (1.0 + self.template.richness + wired);
        let [a, b, ..] = self.pose.rigid.as_coeffs();
        costs[Cost::Plain] = plain;
        let tilt = ramp(a.abs().min(b.abs()) / self.scale, TILT.0, TILT.1);
        costs[Cost::Tilt] = plain * tilt * (IN_THE_CLEAR + 2.0 * clutter).min(1.0);
        costs[Cost::Pale] = self.paleness();
        costs[Cost::Roomy] = plain
            * (self.size_in_pens() / SIZE_IN_PENS.1)
                .ln()
                .clamp(0.0, ROOMIEST);
        costs[Cost::Small] = self.smallness();
    }

    /// How near it is to a blot, once some of a pen that is bolder than its example's is put down to spread ink.
    fn smallness(&self) -> f64 {
        let spread = self.inking.pen - self.template.pen * self.scale;
        let pen = self.inking.pen - spread.clamp(0.0, SPREAD);
        (SIZE_IN_PENS.0 * pen.max(BLUR) / self.size()).ln().max(0.0)
    }

    /// From 0 to 1: how much paler than black its strokes were drawn. Blur makes a thin one paler as it makes it wider.
    fn paleness(&self) -> f64 {
        let Inking {
            paper,
            full_tone,
            pen,
            ..
        } = self.inking;
        let widening = (pen / (self.template.pen * self.scale)).clamp(1.0, MOST_WIDENING);
        let blurred = 1.0 - ramp(pen, BLURRED_PEN.0, BLURRED_PEN.1);
        let depth = f64::from(full_tone / (255.0 - paper).max(1.0));
        (1.0 - depth * widening.powf(blurred)).max(0.0)
    }

    /// Whether a much darker stroke crosses a ring about the symbol, or one twice as wide.
    fn is_overshadowed(&self) -> bool {
        const MUCH_DARKER: f32 = 1.4;
        const MOST_STEPS: f64 = 600.0;
        let (centre, least) = (
            self.pose.at(self.template.bounds.center()),
            self.inking.paper + MUCH_DARKER * self.inking.full_tone,
        );
        [1.0, 2.0].into_iter().any(|sizes| {
            let radius = sizes * self.size();
            let steps = (PI * radius).min(MOST_STEPS);
            let (mut arm, turn) = (Vec2::new(radius, 0.0), Vec2::from_angle(2.0 * PI / steps));
            (0..steps as u32).any(|_| {
                arm = product(arm, turn);
                self.shade.at(centre + arm) > least
            })
        })
    }

    /// The length of the strokes in a belt about the symbol, from the share of ink there.
    fn clutter(&self) -> f64 {
        const POINTS: u32 = 48;
        const GOLDEN_ANGLE: f64 = 2.4;
        let (bounds, mut inked) = (self.template.bounds, Mean::default());
        let (mut way, turn) = (Vec2::new(1.0, 0.0), Vec2::from_angle(GOLDEN_ANGLE));
        for at in (0..POINTS).map(f64::from) {
            let margin = self.template.size * (BELT.0 + (BELT.1 - BELT.0) * at / f64::from(POINTS));
            let reach =
                bounds.inflate(margin, margin).size() / (2.0 * way.x.abs().max(way.y.abs()));
            let point = bounds.center() + (way.x * reach.width, way.y * reach.height);
            inked.add(self.is_dark(point), 1.0);
            way = product(way, turn);
        }
        (inked.get() * self.size_in_pens() / BUSTLING).min(1.0)
    }
}
