//! The facts that a user's marks add to a class with sketches.

use kurbo::Rect;

use super::region::Region;
use super::sketches::Drawn;
use super::writing;
use crate::facts::graded::{MISTAKEN, SKETCHED};
use crate::ink::geometry::greatest;
use crate::ink::geometry::polygon::overlap;
use crate::ink::sketch::{Glyph, Leads, Pose, Sketch, Source};
use crate::logic::syntax::SourceError;
use crate::symbols::{Find, Rules, Sheet, Spotted};

/// A region is the symbol in a box if the two overlap by this much.
const IN_THE_BOX: f64 = 0.5;
/// Unless it fits the class already, it must also have this share of the strokes there.
const MOST_INK: f64 = 0.8;
/// A size is clearly odd once it costs so many votes.
const ODD_SIZE: f32 = 1.0;

impl Rules {
    /// Whether a class has sketches, which its marks can add to.
    pub fn is_sketched(&self, label: &str) -> bool {
        self.weighted_class(Some(label)).is_some() && !self.sketches_of(label).is_empty()
    }

    /// A paragraph with a sketch of the symbol in a box, which is in the file's units. None if the box has no strokes.
    pub(in crate::symbols) fn sketch_of_box(
        &self,
        sheet: &Sheet,
        label: &str,
        boxed: Rect,
        origin: &str,
    ) -> Result<Option<String>, SourceError> {
        let Some(class) = self.weighted_class(Some(label)) else {
            return Ok(None);
        };
        let boxed = sheet.to_units().inverse().transform_rect_bbox(boxed);
        let is_boxed = |bounds: Rect| overlap(bounds, boxed) > IN_THE_BOX;
        let whole = Sketch::of(sheet.scene.ink()).within(|point| boxed.contains(point));
        let most = MOST_INK * whole.clone().trimmed().length();
        // Some other part of the symbol, such as three sides of a box, would make a sketch that fits any wire.
        let is_symbol = |one: &Region| {
            is_boxed(one.bounds)
                && (one.votes[class].1 > self.ballot.none(Source::Sheet)
                    || one.sketch.length() > most)
        };
        let regions = self.regions(sheet, is_boxed)?.into_iter().filter(is_symbol);
        let (sketch, pose) = match greatest(regions, |one: &Region| one.votes[class].1.into()) {
            Some(region) => (region.sketch, region.votes[class].0),
            None => (whole, Pose::default()),
        };
        Ok(paragraph(
            SKETCHED,
            label,
            sketch,
            pose,
            &format!("Learned from {origin}"),
        ))
    }

    /// A paragraph that keeps the likes of a find out of its class. None if the class has no sketches,
    /// or the find has an odd size: that may be all that tells an o from a circle, and then its shape would refuse the right ones too.
    pub(in crate::symbols) fn look_alike_of(
        &self,
        sheet: &Sheet,
        spotted: &Spotted,
        find: &Find,
        origin: &str,
    ) -> Option<String> {
        let mut winners = spotted.voted.iter().map(|&at| &spotted.regions[at]);
        let is_own =
            |region: &&Region| sheet.to_units().transform_rect_bbox(region.bounds) == find.bounds;
        let is_odd = |region: &Region| region.handicaps[region.leader().0] > ODD_SIZE;
        let region = winners
            .find(is_own)
            .filter(|region| self.is_sketched(&find.label) && !is_odd(region))?;
        let pose = region.votes[region.leader().0].0;
        paragraph(
            MISTAKEN,
            &find.label,
            region.sketch.clone(),
            pose,
            &format!("Marked wrong by {origin}"),
        )
    }
}

fn paragraph(
    predicate: &str,
    label: &str,
    sketch: Sketch,
    pose: Pose,
    remark: &str,
) -> Option<String> {
    let drawn = Drawn::of(
        &Glyph::of(sketch, Leads::Kept)?.mapped(pose.map().inverse()),
        Leads::Cut,
    )?;
    Some(format!(
        "\n{}",
        writing::sketch(predicate, label, &drawn.shapes, &format!(" {remark}."))
    ))
}
