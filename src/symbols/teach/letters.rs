//! Telling classes with one outline apart by how many letters stand in it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use kurbo::Point;

use super::judge::Judge;
use super::offers::{FEW_BOXES, Hit, Offer};

/// A twin's clause may claim some of its letters, so a rival that explains this share of its ink is one.
const ALL_BUT_LETTERS: f64 = 0.8;
/// A bound must be right for this share of both classes' boxes, on average.
const TELLING: f64 = 0.75;
/// With no twin that has more, a symbol may hold this many times the letters of its fullest box, and one more.
const MOST_GROWTH: usize = 2;

impl Judge<'_> {
    /// The literal that tells an offer's boxes from those of its twins by how much is written in them, if one does.
    pub fn telling_letters(&self, offer: &Offer) -> Option<String> {
        let count = |hit: &Hit| {
            let scene = &self.draft.boards[hit.board].sheet.scene;
            scene.letters_within(hit.map * Point::ZERO, hit.radius)
        };
        // A clause that has taken in a scrap of its letters meets no twins here, but will on other sheets.
        let model = (self.offers.iter())
            .filter(|one| {
                offer.is_inscribed && one.is_inscribed && self.class(one) == self.class(offer)
            })
            .max_by_key(|one| one.holds.len() + self.rivals_taken(one, ALL_BUT_LETTERS).count())
            .unwrap_or(offer);
        // Clauses of other shapes have other middles, so only those like this one count the boxes that it misses.
        let in_boxes = |class: &str, given: Vec<&Hit>| {
            let is_alike = |one: &&Offer| {
                self.class(one) == class && one.single.strokes() == model.single.strokes()
            };
            let more = self
                .offers
                .iter()
                .filter(is_alike)
                .flat_map(|one| one.holds.values());
            let by_box: BTreeMap<_, _> = more.chain(given).map(|hit| (hit.boxed, hit)).collect();
            by_box.into_values().map(count).collect::<Vec<usize>>()
        };
        let is_lettered = |class: &str| {
            (self.offers.iter()).any(|one| one.is_inscribed && self.class(one) == class)
        };
        let mut taken = BTreeMap::<&str, Vec<&Hit>>::new();
        for (class, hit) in self.rivals_taken(model, ALL_BUT_LETTERS) {
            taken.entry(class).or_default().push(hit);
        }
        // Where neither has words in it, what is counted is scraps of the outline.
        taken.retain(|twin, _| model.is_inscribed || is_lettered(twin));
        let twins: Vec<Vec<usize>> = taken
            .into_iter()
            .map(|(twin, hits)| in_boxes(twin, hits))
            .collect();
        let own = in_boxes(self.class(model), model.holds.values().collect());
        let counts = telling(
            &own,
            &twins,
            offer.is_inscribed && self.draft.boxes_of(self.class(offer)) >= FEW_BOXES,
        )?;
        let source = offer.holds[&offer.source];
        let radius = (source.radius / source.map.determinant().abs().sqrt()).round();
        Some(format!(
            "letters_within(Frame, {radius}, {}, {})",
            counts.start(),
            counts.end()
        ))
    }
}

/// The counts of letters that tell some boxes from each of their `twins`, if any do.
///
/// An outline that `is_inscribed` is no symbol without its words, whether it has twins or not.
fn telling(
    own: &[usize],
    twins: &[Vec<usize>],
    is_inscribed: bool,
) -> Option<RangeInclusive<usize>> {
    let (mut least, mut most) = (None, None::<usize>);
    for twin in twins {
        least = least.max(divide(twin, own).map(|count| count + 1));
        most = divide(own, twin).into_iter().chain(most).min();
    }
    let (fewest, fullest) = (*own.iter().min()?, *own.iter().max()?);
    // Letters that touch the outline are not counted, so there may seem to be far fewer.
    let least = least.or((is_inscribed && fewest > 0).then_some(1));
    let counts = least
        .or(most)
        .map(|_| least.unwrap_or(0)..=most.unwrap_or(MOST_GROWTH * fullest + 1))?;
    // Bounds against several twins may leave no room between them.
    let within = own.iter().filter(|count| counts.contains(count)).count();
    (2 * within > own.len()).then_some(counts)
}

/// The count that the `fewer` stay within and the `more` exceed.
fn divide(fewer: &[usize], more: &[usize]) -> Option<usize> {
    let share_within = |counts: &[usize], bound: usize| {
        counts.iter().filter(|&&count| count <= bound).count() as f64 / counts.len() as f64
    };
    let rightness =
        |bound: usize| (1.0 + share_within(fewer, bound) - share_within(more, bound)) / 2.0;
    let bounds = 0..*more.iter().max()?;
    let best = bounds.clone().map(rightness).fold(TELLING, f64::max);
    let mut good = bounds.filter(|&bound| rightness(bound) == best);
    let (first, last) = (good.next()?, good.next_back());
    // With few boxes, a difference of one letter is chance.
    let is_shown = last.is_some() || fewer.len().min(more.len()) >= FEW_BOXES;
    // Counts err in proportion to their size.
    is_shown.then(|| (first * (last.unwrap_or(first) + 1)).isqrt())
}
