//! The user has the last word: a boxed symbol counts and a rejected one does not, whatever the rules manage.

use std::path::Path;

use kurbo::Rect;

use super::{Kind, Label};
use crate::ink::geometry::polygon::overlap;
use crate::ink::geometry::{distance, greatest};
use crate::ink::read::Page;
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

/// The labels of one page, each with its box in the file's units.
#[derive(Clone, Debug, Default)]
pub struct Marks(Vec<(Kind, String, Rect)>);

impl Marks {
    pub fn on(labels: &[Label], file: &Path, page: &Page) -> Self {
        let own = labels.iter().filter(|label| label.is_on(file, page.number));
        Self((own.map(|label| (label.kind, label.class.clone(), label.bounds_on(page)))).collect())
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (&str, Rect)> {
        let own = self.0.iter().filter(move |(own, ..)| *own == kind);
        own.map(|(_, class, bounds)| (class.as_str(), *bounds))
    }

    /// The count of a page whose part `read` has these `finds`: less what is rejected or uncounted, plus what is boxed.
    pub fn settle(&self, mut finds: Vec<Find>, read: Rect) -> Vec<Find> {
        finds.retain(|find| {
            let mut wrong = self.of_kind(Kind::Wrong);
            !wrong.any(|(class, drawn)| {
                (class.is_empty() || class == find.label) && is_about(drawn, find.bounds)
            })
        });
        let mut is_vouched = vec![false; finds.len()];
        let mut missed = Vec::new();
        for (class, drawn) in self
            .of_kind(Kind::Symbol)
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
                || !missed
                    .iter()
                    .any(|one| overlap(one.bounds, find.bounds) >= SAME_PLACE)
        });
        let counted = finds.partition_point(|find| find.counted);
        finds.splice(counted..counted, missed);
        let uncounted = self.0.iter().filter(|(kind, ..)| kind.is_uncounted());
        finds.retain(|find| {
            !uncounted
                .clone()
                .any(|(.., area)| area.contains(find.bounds.center()))
        });
        finds
    }
}
