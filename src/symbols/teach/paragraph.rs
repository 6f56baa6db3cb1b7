//! The text of a clause that was chosen, with the limits and traits that its finds call for.

use kurbo::{Rect, Vec2};

use super::Boxed;
use super::draft::Draft;
use super::offers::{FEW_BOXES, Hit, Offer, WELL_FOUND};
use crate::ink::geometry::polygon::overlap;
use crate::ink::geometry::rounded;
use crate::logic::syntax::quote_atom;
use crate::model::Traits;
use crate::symbols::labels::Kind;
use crate::symbols::learn::comment;

/// If this many of a clause's finds, and half of them all, score under this, such finds are not counted.
const ODD_FINDS: usize = 5;
const POOR: f64 = 0.8;
/// Its own boxes must score this much more, or their like would go with the poor finds.
const CLEAR_OF_POOR: f64 = 0.1;
/// A box is roomy if its symbol's own box overlaps it by less than this.
const ROOMY: f64 = 0.6;
/// The box is carried to the frame only if the find has this slope and this change of size at most, or it would swell.
const MOST_SLANT: f64 = 0.1;
const MOST_RESIZING: f64 = 0.1;
/// With this added, rounding to a tenth goes up unless the excess is a mere hundredth.
const ROUNDING_UP: f64 = 0.04;

/// Names a box in a comment, without saying where it lies.
pub fn reference(boxed: &Boxed, draft: &Draft) -> String {
    let board = draft.boards[boxed.board];
    let (page, place) = (board.page.number, board.to_pixels(boxed.bounds).round());
    let identity = format!("{} {page} {} {place}", board.name, boxed.class);
    format!("#{:08x}", crc32fast::hash(identity.as_bytes()))
}

/// The text of a chosen clause, with the sizes that its boxes show.
pub fn paragraph(offer: &Offer, variant: usize, letters: Option<String>, draft: &Draft) -> String {
    let boxed = &draft.boxes[offer.source];
    let (name, reference) = (&draft.boards[boxed.board].name, reference(boxed, draft));
    let remark = comment(&format!("Learned from a box on {name} ({reference})."), "");
    // What it fits within other symbols is settled by competition.
    let is_free = |hit: &&Hit| {
        let mut others = (draft.of_kind(Kind::Symbol)).filter(|(_, one)| one.class != boxed.class);
        !others.any(|(_, one)| one.holds_middle(hit.board, hit.bounds))
    };
    let hits: Vec<&Hit> = offer.hits.iter().filter(is_free).collect();
    let spread = offer
        .holds
        .values()
        .map(Hit::size_ratio)
        .fold(1.0, f64::max);
    let spread = rounded(spread + ROUNDING_UP, 1);
    let traits = Traits {
        extent: roomy_extent(offer, draft).or(offer.traits.extent),
        scale_play: offer.traits.scale_play.map(|play| play.max(spread)),
        least_score: least_score(offer, &hits, draft),
        ..offer.traits
    };
    let mut limits = offer.limits.clone();
    limits.extend(letters);
    let key = match (quote_atom(&boxed.class), variant) {
        (class, 0) => class.into_owned(),
        (class, _) => format!("form({class}, {})", variant + 1),
    };
    format!(
        "\n{}traits({key}, {traits}).\n",
        offer.single.text(&boxed.class, variant, &remark, &limits)
    )
}

/// The score under which the clause's `hits` are look-alikes, if they or the boxes show one.
fn least_score(offer: &Offer, hits: &[&Hit], draft: &Draft) -> Option<f64> {
    // A clause that fits its boxes well and much else poorly is meeting chance likenesses.
    let fits_well = offer
        .holds
        .values()
        .all(|hit| hit.score > POOR + CLEAR_OF_POOR);
    let poor = hits.iter().filter(|hit| hit.score < POOR).count();
    let is_loose = fits_well && poor >= ODD_FINDS.max(hits.len() / 2);
    // Any box that scores less gets a clause of its own, so among many boxes a poorer fit is a look-alike.
    let class = &draft.boxes[offer.source].class;
    let is_well_known = draft.is_data_set() && draft.boxes_of(class) >= FEW_BOXES;
    (is_loose.then_some(POOR)).or(is_well_known.then_some(WELL_FOUND))
}

/// The user's box in the clause's frame, if it has much room about the ink. Finds then get boxes like it.
fn roomy_extent(offer: &Offer, draft: &Draft) -> Option<Rect> {
    let (boxed, source) = (&draft.boxes[offer.source], offer.holds[&offer.source]);
    let drawn = draft.boards[boxed.board].to_pixels(boxed.bounds);
    let [a, b, ..] = source.map.as_coeffs().map(f64::abs);
    let is_as_boxed =
        a.min(b) < MOST_SLANT * a.max(b) && (source.scale - 1.0).abs() < MOST_RESIZING;
    // Adding zero leaves no minus sign on a zero.
    (is_as_boxed && overlap(source.bounds, boxed.bounds) < ROOMY)
        .then(|| source.map.inverse().transform_rect_bbox(drawn).round() + Vec2::ZERO)
}
