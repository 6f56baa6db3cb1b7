//! Finding symbols on a sheet by votes: each region is put to the vote, and then competes as a match does.

use kurbo::Rect;

use super::lettering::mark_writing;
use super::region::Region;
use crate::ink::geometry::greatest;
use crate::ink::scene::{Mark, simplified};
use crate::ink::sketch::{Sketch, Source, Wires};
use crate::logic::syntax::SourceError;
use crate::symbols::{Find, Rules, Sheet, Spotted};

/// A region whose best vote is this far below that of none is not worth keeping, even as a near miss.
const HOPELESS: f32 = 3.0;
/// A region explains its lead over none times this power of its ink, or a loop of wires would beat the symbols on it.
const INK_POWER: f64 = 0.5;
/// One that is likely to be writing keeps this share of that.
const WRITING_WORTH: f64 = 0.3;

impl Rules {
    /// The regions of a sheet that have any hope or that `is_wanted` by their box, with their sizes judged.
    pub(in crate::symbols) fn regions(
        &self,
        sheet: &Sheet,
        is_wanted: impl Fn(Rect) -> bool + Sync,
    ) -> Result<Vec<Region>, SourceError> {
        if self.ballot.is_empty() {
            return Ok(Vec::new());
        }
        let page = Sketch::of(sheet.scene.ink());
        let read = |sketch: Sketch| {
            let sketch = sketch.trimmed();
            let bounds = sketch.bounds().inflate(page.pen, page.pen);
            let votes = self
                .ballot
                .votes(&self.ballot.read(sketch.clone(), Source::Sheet)?);
            let region = votes.map(|votes| Region {
                sketch,
                bounds,
                handicaps: vec![0.0; votes.len()],
                votes,
                is_writing: false,
            });
            let is_hopeless =
                |region: &Region| region.leader().1 < self.ballot.none(Source::Sheet) - HOPELESS;
            (is_wanted(bounds) || !region.as_ref().is_ok_and(is_hopeless)).then_some(region)
        };
        let mut regions = page
            .regions(read)
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        mark_writing(&mut regions, sheet, page.pen);
        self.judge_sizes(&mut regions, sheet);
        Ok(regions)
    }

    pub(super) fn chance(&self, region: &Region) -> f64 {
        self.ballot.chances(&region.net_votes(), Source::Sheet)[region.leader().0]
    }

    /// How far its best vote is above that of none. This stays above zero, so near misses have an order too.
    pub(super) fn lead(&self, region: &Region) -> f64 {
        let lead = f64::from(region.leader().1 - self.ballot.none(Source::Sheet));
        lead.max(0.0) + (-lead.abs()).exp().ln_1p()
    }

    /// A region's chance, and its merit in the competition.
    pub(in crate::symbols) fn standing(&self, region: &Region) -> (f64, f64) {
        let ink = region.sketch.length() * region.sketch.pen;
        let explained = self.lead(region)
            * ink.powf(INK_POWER)
            * if region.is_writing {
                WRITING_WORTH
            } else {
                1.0
            };
        (self.chance(region), explained.ln())
    }

    /// The finds and the near misses that weighted clauses made.
    pub(in crate::symbols) fn voted_finds(&self, spotted: &Spotted, sheet: &Sheet) -> Vec<Find> {
        if spotted.voted.is_empty() {
            return Vec::new();
        }
        let page = Sketch::of(sheet.scene.ink());
        let wires = Wires::of(&page);
        let winners = spotted.voted.iter().map(|&at| &spotted.regions[at]);
        winners
            .map(|region| self.voted(region, &wires, sheet))
            .collect()
    }

    /// The next class, if its chance alone keeps the leader from being sure.
    fn runner_up(&self, region: &Region) -> Option<String> {
        let chances = self.ballot.chances(&region.net_votes(), Source::Sheet);
        let others = (0..self.ballot.classes.len()).filter(|&at| at != region.leader().0);
        let next = greatest(others, |&at| chances[at])
            .filter(|&at| chances[at] > 1.0 - self.settings.sure_score)?;
        Some(self.label(self.ballot.classes[next].class).to_owned())
    }

    fn voted(&self, region: &Region, wires: &Wires<'_>, sheet: &Sheet) -> Find {
        let (leader, score) = (region.leader().0, self.chance(region));
        let pose = region.votes[leader].0;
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
            label: self.label(self.ballot.classes[leader].class).to_owned(),
            bounds: sheet.to_units().transform_rect_bbox(region.bounds),
            angle: pose.degrees() as f64,
            mirrored: pose.is_mirrored(),
            scale: self
                .scale(leader, region.bounds)
                .map_or(1.0, |scale| scale / sheet.zoom),
            score,
            sure: score >= self.settings.sure_score,
            twin: self.runner_up(region),
            source: crate::symbols::Source::Rule,
            counted: score >= self.settings.least_score,
            marks: marks
                .iter()
                .map(|mark| mark.mapped(sheet.to_units()))
                .collect(),
        }
    }
}
