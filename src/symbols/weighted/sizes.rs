//! What a region's size takes from its votes.

use kurbo::Rect;

use super::region::Region;
use crate::ink::geometry::norm;
use crate::symbols::{Rules, Sheet};

/// The vote lost for each factor of e by which a size lies outside its class's `scale_play`.
const ODD_SIZE: f64 = 4.5;
/// What may be writing is free to be only so many times smaller, and then loses this many times as much.
const WRITING_TOLERANCE: f64 = 1.25;
const SMALL_WRITING: f64 = 10.0;

impl Rules {
    /// The size of a box over that of a class's examples, if the file gives that.
    pub(super) fn scale(&self, class: usize, bounds: Rect) -> Option<f64> {
        let extent = self.classes[self.ballot.classes[class].class].extent?;
        Some(norm(bounds.size().to_vec2()) / norm(extent.size().to_vec2()))
            .filter(|scale| scale.is_normal())
    }

    /// Takes the sheet's scale from its best finds, and handicaps the votes that are far from it.
    /// A large find has no more say than a small one, since it may be a loop of wires.
    pub(super) fn judge_sizes(&self, regions: &mut [Region], sheet: &Sheet) {
        let witness = |winner: usize| {
            let region = &regions[winner];
            let scale = self.scale(region.leader().0, region.bounds)?;
            (self.chance(region) >= self.settings.least_score).then(|| (scale, self.lead(region)))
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
            let is_writing = region.is_writing;
            for (class, handicap) in region.handicaps.iter_mut().enumerate() {
                let tolerance = self.classes[self.ballot.classes[class].class].scale_play;
                let odd = |(scale, tolerance): (f64, f64)| {
                    let larger = (scale / usual).ln();
                    let smaller = if is_writing {
                        SMALL_WRITING * (-larger - WRITING_TOLERANCE.ln())
                    } else {
                        0.0
                    };
                    (larger.abs() - tolerance.max(1.0).ln())
                        .max(smaller)
                        .max(0.0)
                };
                *handicap = (ODD_SIZE
                    * self
                        .scale(class, region.bounds)
                        .zip(tolerance)
                        .map_or(0.0, odd)) as f32;
            }
        }
    }
}
