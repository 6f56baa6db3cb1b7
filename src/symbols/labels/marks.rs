//! The user has the last word: a boxed symbol counts and a rejected one does not, whatever the rules manage.

use kurbo::{Point, Rect};

use super::{Label, LabelKind};
use crate::ink::geometry::polygon::{overlap, signed_area};
use crate::ink::geometry::{distance, greatest, least};
use crate::symbols::Find;

/// Boxes that overlap by this much are one place.
const SAME_PLACE: f64 = 0.5;
/// So are those that overlap by this much, if one lies within the other.
const NESTED_OVERLAP: f64 = 0.3;
/// A box lies within another that holds this share of it.
const WITHIN: f64 = 0.85;
/// A roomy box is about a find within it that is near its middle and no mere detail. Both are shares of its size.
const OFF_CENTRE: f64 = 0.15;
const SMALLEST_FIND: f64 = 0.55;

/// Whether a find with these bounds is what a box is about. People draw boxes with room to spare.
pub fn is_about(drawn: Rect, found: Rect) -> bool {
    let shared = drawn.intersect(found).area();
    let (size, overlap) = (drawn.size().max_side(), overlap(drawn, found));
    let is_centred = distance(drawn.center(), found.center()) < OFF_CENTRE * size
        && found.size().max_side() > SMALLEST_FIND * size;
    overlap >= SAME_PLACE
        || (overlap >= NESTED_OVERLAP && shared >= WITHIN * found.area().min(drawn.area()))
        || (is_centred && shared >= WITHIN * found.area())
}

/// Whether a find is a rejected one in a pose a little aside, as it may be once the rules have changed.
fn is_shifted(rejected: Rect, found: Rect) -> bool {
    let sizes = [rejected, found].map(|one| one.size().max_side());
    rejected.contains(found.center())
        && found.contains(rejected.center())
        && sizes[0].min(sizes[1]) > SMALLEST_FIND * sizes[0].max(sizes[1])
}

/// The labels of one page, each with its box in the file's units.
#[derive(Clone, Debug, Default)]
pub struct Marks(Vec<Label>);

impl Marks {
    /// Of two labels that contradict each other, the later holds.
    pub fn new(labels: impl IntoIterator<Item = Label>) -> Self {
        let mut kept: Vec<Label> = Vec::new();
        for label in labels {
            // Two boxes of one file may lie closely on two symbols. Two of different revisions are one mark, made twice.
            kept.retain(|old| old.drawing == label.drawing || !label.replaces(old));
            kept.push(label);
        }
        Self(kept)
    }

    fn of_kind(&self, kind: LabelKind) -> impl Iterator<Item = (&str, Rect)> {
        let own = self.0.iter().filter(move |label| label.kind == kind);
        own.map(|label| (label.class.as_str(), label.bounds))
    }

    /// How many times the page counts in a total.
    pub fn times(&self) -> usize {
        let stated = self.of_kind(LabelKind::Times).last();
        stated
            .and_then(|(times, _)| times.parse().ok())
            .unwrap_or(1)
    }

    /// The smallest zone that holds a point, so that the zones' counts add up to the page's.
    pub fn zone_at(&self, point: Point) -> Option<&str> {
        let zones =
            (self.0.iter()).filter(|label| label.kind == LabelKind::Zone && label.contains(point));
        let area = |zone: &&Label| match &zone.corners[..] {
            [] => zone.bounds.area(),
            corners => signed_area(corners).abs(),
        };
        least(zones, area).map(|zone| zone.class.as_str())
    }

    /// Whether a point lies in a legend, or wherever else nothing is counted.
    pub fn is_uncounted(&self, point: Point) -> bool {
        (self.0.iter()).any(|label| label.kind.is_uncounted() && label.contains(point))
    }

    /// The count of a page whose part `read` has these `finds`: less what is rejected or uncounted, plus what is boxed.
    pub fn settle(&self, mut finds: Vec<Find>, read: Rect) -> Vec<Find> {
        finds.retain(|find| {
            let mut wrong = self.of_kind(LabelKind::Wrong);
            !wrong.any(|(class, drawn)| {
                (class.is_empty() || class == find.label) && is_about(drawn, find.bounds)
                    || class == find.label && is_shifted(drawn, find.bounds)
            })
        });
        let mut is_vouched = vec![false; finds.len()];
        let mut missed = Vec::new();
        for (class, drawn) in self
            .of_kind(LabelKind::Symbol)
            .filter(|(_, drawn)| read.contains(drawn.center()))
        {
            let own = (0..finds.len()).filter(|&at| {
                let find = &finds[at];
                find.counted
                    && !is_vouched[at]
                    && find.label == class
                    && is_about(drawn, find.bounds)
            });
            match greatest(own, |&at| overlap(drawn, finds[at].bounds)) {
                Some(at) => (is_vouched[at], finds[at].sure) = (true, true),
                None => missed.push(Find::marked(class, drawn)),
            }
        }
        // A box that no find of its class bears out has relabelled whatever lies there.
        let mut is_vouched = is_vouched.into_iter();
        finds.retain(|find| {
            is_vouched.next() == Some(true)
                || !missed.iter().any(|one| is_about(one.bounds, find.bounds))
        });
        let counted = finds.partition_point(|find| find.counted);
        finds.splice(counted..counted, missed);
        finds.retain(|find| !self.is_uncounted(find.bounds.center()));
        finds
    }
}
