//! The ways to cut the symbol out of a box. No one way suits every box, so each gives a clause to try.

mod constant;
mod cutting;
mod leaner;
mod lettering;
mod pixels;
mod wiring;

pub use cutting::Cutting;
pub use pixels::window;

use super::Boxed;
use super::draft::Draft;
use super::offers::FEW_BOXES;
use crate::symbols::labels::Kind;
use constant::constant_part;

/// So many other boxes of a class show what is constant in each.
const PEERS: usize = 4;
/// No symbol has a box with more pixels than this.
const LARGEST_BOX: f64 = 16e6;

/// Cuttings whose ink differs by no more square pens than this would give the same clause.
const OTHER_CUT: f64 = 3.0;

/// Where no letters show their height, it is taken for this many pens.
pub const LETTER_IN_PENS: f64 = 8.0;

/// How much of a box's ink may be taken out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// All that seems to be no part of the symbol.
    Clean,
    /// Little or nothing, for a box whose clean cuttings gave no clause that finds it.
    LastResort,
}

/// The cuttings of the box at `source`, the likeliest first.
pub fn cuttings(draft: &Draft, source: usize, cut: Cut) -> Vec<Cutting> {
    let own = &draft.boxes[source];
    let board = draft.boards[own.board];
    let is_usable =
        |boxed: &Boxed| draft.boards[boxed.board].to_pixels(boxed.bounds).area() < LARGEST_BOX;
    if !is_usable(own) {
        return Vec::new();
    }
    let cleaned = |boxed: &Boxed| {
        let board = draft.boards[boxed.board];
        Cutting::whole(board, boxed.bounds).cleaned(board)
    };
    let plain = cleaned(own);
    if cut == Cut::LastResort {
        return vec![plain.lettered(board), Cutting::whole(board, own.bounds)];
    }
    let peers = (draft.of_kind(Kind::Symbol))
        .filter(|&(index, boxed)| index != source && boxed.class == own.class && is_usable(boxed));
    let peers: Vec<Cutting> = peers.take(PEERS).map(|(_, boxed)| cleaned(boxed)).collect();
    let mut all: Vec<Cutting> = constant_part(&plain, &peers.iter().collect::<Vec<_>>())
        .into_iter()
        .collect();
    // With no others to compare, the doubtful ink is tried both in and out.
    let leaner = (peers.len() + 1 < FEW_BOXES).then(|| {
        let tidy = plain.tidied(board);
        [tidy.clone(), tidy.bare(board), plain.outlined(board)]
    });
    all.push(plain);
    for next in leaner.into_iter().flatten() {
        let differs = |other: &Cutting| {
            other.ink.count().abs_diff(next.ink.count()) as f64 > OTHER_CUT * next.pen * next.pen
        };
        if all.iter().all(differs) {
            all.push(next);
        }
    }
    all
}
