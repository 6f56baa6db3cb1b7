//! How the regions of a sheet compete: by vote, by size, and for their place.

use kurbo::Rect;

use super::ballot::Venue;
use super::region::Region;
use crate::ink::geometry::{BoxIndex, norm};
use crate::symbols::Rules;

/// The vote lost for each factor of e by which a size lies outside its class's `scale_play`.
const ODD_SIZE: f64 = 7.0;
/// A rival with this share of a region's area is likely to be writing in it, and keeps this share of its worth.
const WRITING_AREA: f64 = 0.125;
const WRITING_WORTH: f64 = 0.3;
/// A region's worth grows with this power of its ink, so that a whole beats a letter in it but not all its parts.
const INK_POWER: f64 = 0.5;

impl Rules {
    /// The size of a box over that of a party's examples, if the file gives that.
    pub(super) fn scale(&self, party: usize, bounds: Rect) -> Option<f64> {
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
    pub(super) fn judge_sizes(&self, regions: &mut [Region]) {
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

    pub(super) fn chance(&self, region: &Region) -> f64 {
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
}
