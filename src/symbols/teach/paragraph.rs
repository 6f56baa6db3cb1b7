//! The text of a clause that was chosen, with the limits and traits that its finds call for.

use kurbo::Vec2;

use super::draft::Draft;
use super::forms::SIZE_PLAY;
use super::offers::{FEW_BOXES, Hit, Offer, WELL_FOUND};
use super::{Boxed, pen_between};
use crate::ink::geometry::polygon::overlap;
use crate::ink::geometry::rounded;
use crate::logic::syntax::quote_atom;
use crate::symbols::Traits;
use crate::symbols::labels::Kind;
use crate::symbols::learn::comment;

/// A clause is held to the size of its boxes if this many of its finds, and a quarter of them all, have other sizes.
const ODD_FINDS: usize = 5;
/// If as many, and half of them all, score under this, such finds are not counted.
const POOR: f64 = 0.8;
/// A box is roomy if its symbol's own box overlaps it by less than this.
const ROOMY: f64 = 0.6;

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
    let own = offer.traits;
    let spread = offer
        .holds
        .values()
        .map(|hit| hit.scale.max(hit.scale.recip()));
    let spread = rounded(spread.fold(1.0, f64::max) + 0.04, 1);
    // A clause that fits its boxes well and much else poorly is meeting chance likenesses.
    let fit = offer
        .holds
        .values()
        .map(|hit| hit.score)
        .fold(1.0, f64::min);
    // What it fits within other symbols is settled by competition.
    let is_free = |hit: &&Hit| {
        let mut others = draft
            .of_kind(Kind::Symbol)
            .filter(|(_, one)| one.class != boxed.class);
        !others.any(|(_, one)| one.board == hit.board && one.bounds.contains(hit.bounds.center()))
    };
    let hits: Vec<&Hit> = offer.hits.iter().filter(is_free).collect();
    let poor = hits.iter().filter(|hit| hit.score < POOR).count();
    let is_loose = fit > POOR + 0.1 && poor >= ODD_FINDS.max(hits.len() / 2);
    // Any box that scores less gets a clause of its own, so among many boxes a poorer fit is a look-alike.
    let is_well_known = draft.is_data_set() && draft.boxes_of(&boxed.class) >= FEW_BOXES;
    // Its finds get boxes like the user's, if those have much room about the ink.
    let source = offer.holds[&offer.source];
    let drawn = draft.boards[boxed.board].to_pixels(boxed.bounds);
    let [a, b, ..] = source.map.as_coeffs().map(f64::abs);
    let is_as_boxed = a.min(b) < 0.1 * a.max(b) && (source.scale - 1.0).abs() < 0.1;
    let extent = (is_as_boxed && overlap(source.bounds, boxed.bounds) < ROOMY)
        .then(|| source.map.inverse().transform_rect_bbox(drawn).round() + Vec2::ZERO);
    let traits = Traits {
        extent: extent.or(own.extent),
        scale_play: own.scale_play.map(|play| play.max(spread)),
        least_score: is_loose
            .then_some(POOR)
            .or(is_well_known.then_some(WELL_FOUND)),
        ..own
    };

    let pens = || offer.holds.values().map(|hit| hit.pen);
    let usual =
        pens().fold(f64::MAX, f64::min) / SIZE_PLAY..=pens().fold(0.0, f64::max) * SIZE_PLAY;
    let odd = hits.iter().filter(|hit| !usual.contains(&hit.pen)).count();
    let mut limits = offer.limits.clone();
    if limits.is_empty() && odd >= ODD_FINDS.max(hits.len() / 4) {
        limits.push(pen_between("Frame", *usual.start(), *usual.end()));
    }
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
