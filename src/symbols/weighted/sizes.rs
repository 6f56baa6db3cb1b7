//! What a region's size takes from its votes.

use kurbo::Rect;

use super::region::Region;
use crate::ink::geometry::{BoxIndex, norm};
use crate::symbols::{Rules, Sheet};

/// The vote lost for each factor of e by which a size lies outside its class's `scale_play`.
const ODD_SIZE: f64 = 7.0;
/// A region with this share of the area of one about it is likely to be writing in that.
const WRITING_AREA: f64 = 0.125;

impl Rules {
    /// Marks the regions that are small, and lie in one that may count.
    pub(super) fn mark_writing(&self, regions: &mut [Region]) {
        let likely = regions
            .iter()
            .filter(|one| self.chance(one) >= self.settings.least_score);
        let boxes: Vec<Rect> = likely.map(|one| one.bounds).collect();
        let index = BoxIndex::new(boxes.iter().copied());
        for Region {
            bounds, is_writing, ..
        } in regions
        {
            let holds = |about: Rect| {
                about.contains(bounds.center()) && bounds.area() < WRITING_AREA * about.area()
            };
            *is_writing = index.touching(*bounds).any(|at| holds(boxes[at]));
        }
    }

    /// The size of a box over that of a class's examples, if the file gives that.
    pub(super) fn scale(&self, class_rules: usize, bounds: Rect) -> Option<f64> {
        let extent = self.classes[self.ballot.classes[class_rules].class].extent?;
        Some(norm(bounds.size().to_vec2()) / norm(extent.size().to_vec2()))
            .filter(|scale| scale.is_normal())
    }

    /// Takes the sheet's scale from its best finds, and handicaps the votes that are far from it.
    pub(super) fn judge_sizes(&self, regions: &mut [Region], sheet: &Sheet) {
        let witness = |winner: usize| {
            let region = &regions[winner];
            let (chance, merit) = self.standing(region);
            let scale = self.scale(region.leader().0, region.bounds)?;
            (chance >= self.settings.least_score).then_some((scale, merit.exp()))
        };
        let winners = self.compete(&[], regions, sheet, |_| false).regions;
        let mut witnesses: Vec<(f64, f64)> = winners.into_iter().filter_map(witness).collect();
        witnesses.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut half = witnesses.iter().map(|&(_, worth)| worth).sum::<f64>() / 2.0;
        let median = witnesses.into_iter().find(|&(_, worth)| {
            half -= worth;
            half <= 0.0
        });
        let Some((usual, _)) = median else { return };
        for region in regions {
            for (class_rules, handicap) in region.handicaps.iter_mut().enumerate() {
                let tolerance = self.classes[self.ballot.classes[class_rules].class].scale_play;
                let odd = |(scale, tolerance): (f64, f64)| {
                    ((scale / usual).ln().abs() - tolerance.max(1.0).ln()).max(0.0)
                };
                *handicap = (ODD_SIZE
                    * self
                        .scale(class_rules, region.bounds)
                        .zip(tolerance)
                        .map_or(0.0, odd)) as f32;
            }
        }
    }
}
