//! Finding symbols on a sheet by votes: each region is put to the vote, and the regions compete.

use kurbo::Rect;

use super::ballot::Venue;
use super::region::{Region, crowd};
use crate::ink::geometry::BoxIndex;
use crate::ink::scene::{Mark, simplified};
use crate::ink::sketch::{Glyph, Sketch, Wires};
use crate::logic::syntax::SourceError;
use crate::symbols::{Find, Rules, Sheet};

/// A region whose best vote is this far below that of none is not worth keeping, even as a near miss.
const HOPELESS: f32 = 3.0;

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
                .any(|at| crowd(region.bounds, taken[at]))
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
            source: crate::symbols::Source::Rule,
            counted: score >= self.settings.least_score,
            marks: marks
                .iter()
                .map(|mark| mark.mapped(sheet.to_units()))
                .collect(),
        }
    }
}
