//! Finding symbols on a sheet by votes: each region is put to the vote, and the regions compete.

use std::f64::consts::FRAC_PI_4;

use kurbo::{Affine, Line, Rect};

use super::ballot::Venue;
use crate::ink::geometry::{BoxIndex, norm};
use crate::ink::scene::{Mark, simplified};
use crate::ink::sketch::{Glyph, Pose, Sketch, Wires};
use crate::logic::syntax::SourceError;
use crate::symbols::{Find, Rules, Sheet};

/// The vote lost for each factor of e by which a size lies outside its class's `scale_play`.
const ODD_SIZE: f64 = 7.0;
/// Two regions are rivals when they share this much of the smaller one's box, or when this much of either's
/// ink lies in the other's box.
const MOST_SHARED: f64 = 0.4;
const MOST_BORROWED: f64 = 0.12;
/// A rival with this share of a region's area is likely to be writing in it, and keeps this share of its worth.
const WRITING_AREA: f64 = 0.125;
const WRITING_WORTH: f64 = 0.3;
/// A region's worth grows with this power of its ink, so that a whole beats a letter in it but not all its parts.
const INK_POWER: f64 = 0.5;
/// A region whose best vote is this far below that of none is not worth keeping, even as a near miss.
const HOPELESS: f32 = 3.0;

/// A region that was put to the vote.
pub struct Region {
    /// In the sheet's pixels, with its leads cut short.
    pub sketch: Sketch,
    pub bounds: Rect,
    /// Each party's best pose, and its vote there.
    pub votes: Vec<(Pose, f32)>,
    /// What its size takes from each of those.
    pub handicaps: Vec<f32>,
}

impl Region {
    pub fn net_votes(&self) -> Vec<(Pose, f32)> {
        let votes = self.votes.iter().zip(&self.handicaps);
        votes
            .map(|(&(pose, vote), handicap)| (pose, vote - handicap))
            .collect()
    }

    /// The party with the highest vote, and that vote.
    pub fn leader(&self) -> (usize, f32) {
        let votes = self
            .votes
            .iter()
            .zip(&self.handicaps)
            .map(|((_, vote), handicap)| vote - handicap);
        votes
            .enumerate()
            .rev()
            .max_by(|one, other| one.1.total_cmp(&other.1))
            .unwrap_or_default()
    }

    /// The wires that leave it, clockwise from the left of the symbol as its examples lie.
    fn leads(&self, wires: &Wires<'_>, pose: Pose) -> Vec<Line> {
        // The count starts off the axes, where leads seldom lie.
        let upright = Affine::translate(-self.bounds.center().to_vec2());
        let upright = Affine::rotate(FRAC_PI_4) * pose.map().inverse() * upright;
        let angle = |lead: &Line| (upright * lead.p0).to_vec2().atan2();
        let mut leads = wires.leaving(&self.sketch);
        leads.sort_by(|one, other| angle(one).total_cmp(&angle(other)));
        leads
    }

    fn rivals(&self, other: &Self) -> bool {
        let borrows = |one: &Self, from: &Self| {
            let inside = one
                .sketch
                .points()
                .filter(|&point| from.bounds.contains(point));
            inside.count() as f64 > MOST_BORROWED * one.sketch.points().count() as f64
        };
        overlap(self.bounds, other.bounds) || borrows(self, other) || borrows(other, self)
    }
}

fn overlap(one: Rect, other: Rect) -> bool {
    one.intersect(other).area() > MOST_SHARED * one.area().min(other.area())
}

impl Rules {
    /// The regions of a sheet that have any hope or that `is_wanted` by their box, with their sizes judged.
    pub(super) fn regions(
        &self,
        page: &Sketch,
        is_wanted: impl Fn(Rect) -> bool + Sync,
    ) -> Result<Vec<Region>, SourceError> {
        let read = |sketch: Sketch| {
            let sketch = sketch.trimmed();
            let bounds = sketch.bounds().inflate(page.pen, page.pen);
            let votes = self
                .ballot
                .votes(&Glyph::of_trimmed(sketch.clone())?.views());
            let region = votes.map(|votes| Region {
                sketch,
                bounds,
                handicaps: vec![0.0; votes.len()],
                votes,
            });
            let is_hopeless =
                |region: &Region| region.leader().1 < self.ballot.none(Venue::Sheet) - HOPELESS;
            (is_wanted(bounds) || !region.as_ref().is_ok_and(is_hopeless)).then_some(region)
        };
        let mut regions = page
            .regions(read)
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        self.judge_sizes(&mut regions);
        Ok(regions)
    }

    /// The size of a box over that of a party's examples, if the file gives that.
    fn scale(&self, party: usize, bounds: Rect) -> Option<f64> {
        let extent = self.classes[self.ballot.parties[party].class].extent?;
        Some(norm(bounds.size().to_vec2()) / norm(extent.size().to_vec2()))
            .filter(|scale| scale.is_normal())
    }

    /// How much a region is worth as a find. It is about its lead over none, times its ink.
    fn worth(&self, region: &Region) -> f64 {
        let lead = f64::from(region.leader().1 - self.ballot.none(Venue::Sheet));
        (lead.max(0.0) + (-lead.abs()).exp().ln_1p()) * region.sketch.length().powf(INK_POWER)
    }

    /// Takes the sheet's scale from its best finds, and handicaps the votes that are far from it.
    fn judge_sizes(&self, regions: &mut [Region]) {
        let witness = |winner: usize| {
            let region = &regions[winner];
            Some((
                self.scale(region.leader().0, region.bounds)?,
                self.worth(region),
            ))
        };
        let mut witnesses: Vec<(f64, f64)> = self
            .winners(regions, self.settings.least_score)
            .into_iter()
            .filter_map(witness)
            .collect();
        witnesses.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut half = witnesses.iter().map(|&(_, worth)| worth).sum::<f64>() / 2.0;
        let median = witnesses.into_iter().find(|&(_, worth)| {
            half -= worth;
            half <= 0.0
        });
        let Some((usual, _)) = median else { return };
        for region in regions {
            for (party, handicap) in region.handicaps.iter_mut().enumerate() {
                let play = self.classes[self.ballot.parties[party].class].scale_play;
                let odd = |(scale, play): (f64, f64)| {
                    ((scale / usual).ln().abs() - play.max(1.0).ln()).max(0.0)
                };
                *handicap =
                    (ODD_SIZE * self.scale(party, region.bounds).zip(play).map_or(0.0, odd)) as f32;
            }
        }
    }

    fn chance(&self, region: &Region) -> f64 {
        self.ballot.chances(&region.net_votes(), Venue::Sheet)[region.leader().0]
    }

    /// The positions of the regions that keep their place, of those with a chance of `least` or more.
    pub(super) fn winners(&self, regions: &[Region], least: f64) -> Vec<usize> {
        let (chances, worths): (Vec<f64>, Vec<f64>) = regions
            .iter()
            .map(|region| (self.chance(region), self.worth(region)))
            .unzip();
        let mut order: Vec<usize> = (0..regions.len())
            .filter(|&at| chances[at] >= least)
            .collect();
        let is_near_miss = |at: usize| chances[at] < self.settings.least_score;
        order.sort_by(|&one, &other| {
            is_near_miss(one).cmp(&is_near_miss(other)).then(
                regions[other]
                    .leader()
                    .1
                    .total_cmp(&regions[one].leader().1),
            )
        });
        let index = BoxIndex::new(regions.iter().map(|region| region.bounds));
        let mut has_place = vec![false; regions.len()];
        // Places go by vote first. Then a region takes those of its rivals if it is worth more than all of them.
        for may_oust in [false, true, false] {
            for &at in &order {
                let near = index.touching(regions[at].bounds);
                let rivals: Vec<usize> = near
                    .filter(|&other| has_place[other] && regions[at].rivals(&regions[other]))
                    .collect();
                let theirs = rivals
                    .iter()
                    .filter(|&&rival| !is_near_miss(rival))
                    .map(|&rival| {
                        let is_writing =
                            regions[rival].bounds.area() < WRITING_AREA * regions[at].bounds.area();
                        worths[rival] * if is_writing { WRITING_WORTH } else { 1.0 }
                    });
                if rivals.is_empty() || (may_oust && !is_near_miss(at) && worths[at] > theirs.sum())
                {
                    rivals
                        .into_iter()
                        .for_each(|rival| has_place[rival] = false);
                    has_place[at] = true;
                }
            }
        }
        order.retain(|&at| has_place[at]);
        order
    }

    /// Adds to `finds`, which definitions made, those that weighted clauses make in the rest of the sheet.
    pub(in crate::symbols) fn add_voted(
        &self,
        finds: &mut Vec<Find>,
        sheet: &Sheet,
        least: f64,
    ) -> Result<(), SourceError> {
        if self.ballot.is_empty() {
            return Ok(());
        }
        let page = Sketch::of(sheet.scene.ink());
        let (mut regions, wires) = (self.regions(&page, |_| false)?, Wires::of(&page));
        let to_pixels = sheet.to_units().inverse();
        let taken: Vec<Rect> = finds
            .iter()
            .filter(|find| find.counted)
            .map(|find| to_pixels.transform_rect_bbox(find.bounds))
            .collect();
        let index = BoxIndex::new(taken.iter().copied());
        regions.retain(|region| {
            !index
                .touching(region.bounds)
                .any(|at| overlap(region.bounds, taken[at]))
        });
        let mut winners = self.winners(&regions, least);
        winners.sort_by_key(|&at| {
            (
                regions[at].bounds.center().y as i64,
                regions[at].bounds.center().x as i64,
            )
        });
        finds.extend(
            winners
                .into_iter()
                .map(|at| self.voted(&regions[at], &wires, sheet)),
        );
        finds.sort_by_key(|find| !find.counted);
        Ok(())
    }

    fn voted(&self, region: &Region, wires: &Wires<'_>, sheet: &Sheet) -> Find {
        let (party, score) = (region.leader().0, self.chance(region));
        let pose = region.votes[party].0;
        let mut marks = Vec::new();
        for stroke in &region.sketch.strokes {
            let corners = simplified(&stroke.points, region.sketch.pen / 2.0);
            marks.extend(
                corners
                    .windows(2)
                    .map(|side| Mark::stroke(side[0], side[1])),
            );
        }
        marks.extend(region.leads(wires, pose).into_iter().map(Mark::Lead));
        Find {
            label: self.label(self.ballot.parties[party].class).to_owned(),
            bounds: sheet.to_units().transform_rect_bbox(region.bounds),
            angle: pose.degrees() as f64,
            mirrored: pose.is_mirrored(),
            scale: self
                .scale(party, region.bounds)
                .map_or(1.0, |scale| scale / sheet.zoom),
            score,
            sure: score >= self.settings.sure_score,
            twin: None,
            counted: score >= self.settings.least_score,
            marks: marks
                .iter()
                .map(|mark| mark.mapped(sheet.to_units()))
                .collect(),
        }
    }
}
