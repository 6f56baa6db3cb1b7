//! What a box has in common with its repeats: their least general generalisation.
//!
//! Wires, walls and circuit numbers differ between instances, and fall away. But the commonest subset is a bare
//! circle, so frequency cannot decide alone. What repeats is weighed against how likely the dropped ink was to be
//! the symbol's, and the rest must fill the box.

use fixedbitset::FixedBitSet;

use super::draft::Draft;
use super::isolate::{Bottom, Standing, Word};
use super::repeats::Repeat;
use crate::ink::geometry::greatest;

/// A repeat has a piece if this share of that is there.
const THERE: f64 = 0.8;
/// A piece is kept if one of these shares of the repeats have it.
const QUORUMS: [f64; 2] = [0.5, 0.85];
/// An unlikely piece needs the second, of this many repeats at least.
const LEAST_WITNESSES: usize = 3;
/// A symbol may fall short of its box by this share. Each share more costs this much.
const ROOM: f64 = 0.15;
const SHORTFALL_COST: f64 = 4.0;
/// Strokes no longer in all than so many boxes repeat by chance, as a corner does. With one box more, repeats count in full.
const BARE: f64 = 1.0;
/// What it is worth to hold in an earlier box of the class too.
const ANOTHER_BOX: f64 = 0.6;
/// What it costs to hold in a box of another class, whose instances are then among the repeats.
const A_RIVALS_BOX: f64 = 0.25;
/// No more merit than this is given up to tell a symbol from its twin.
const MOST_GIVEN_UP: f64 = 1.0;
/// A symbol with this share of another's ink is no mere part of it.
const AS_RICH: f64 = 0.85;

/// One box with its repeats, and the subsets of its pieces that may be the symbol.
pub struct Generalisation {
    /// The position of the box.
    pub source: usize,
    pub bottom: Bottom,
    repeats: Vec<Repeat>,
    /// Each with its merit, the best first. There is one at least.
    subsets: Vec<(FixedBitSet, f64)>,
}

impl Generalisation {
    pub fn new(draft: &Draft, source: usize, bottom: Bottom, repeats: Vec<Repeat>) -> Self {
        let is_earlier = |one: &&Repeat| {
            (one.boxed)
                .is_some_and(|at| at < source && draft.boxes[at].class == draft.boxes[source].class)
        };
        let earlier: Vec<&Repeat> = repeats.iter().filter(is_earlier).collect();
        let all: Vec<&Repeat> = repeats.iter().collect();
        let counts = (0..)
            .map(|power| 1 << power)
            .take_while(|&count| count < 2 * all.len());
        let voters = (counts.map(|count| &all[..count.min(all.len())]))
            .chain(earlier.chunks(1))
            .chain([&[][..]]);
        let mut subsets: Vec<FixedBitSet> = voters
            .flat_map(|voters| {
                QUORUMS.map(|quorum| voted(&bottom, voters, quorum, Standing::is_presumed))
            })
            .chain(
                [Standing::Likely, Standing::Certain]
                    .map(|least| voted(&bottom, &[], 0.0, |own| own >= least)),
            )
            .filter(|kept| !kept.is_clear())
            .collect();
        // What a few repeats have by chance is not there in the others that have the rest.
        let common = |kept: &FixedBitSet| {
            let instances: Vec<&Repeat> = repeats
                .iter()
                .filter(|one| one.has(&bottom, kept))
                .collect();
            kept & &voted(&bottom, &instances, QUORUMS[0], |_| true)
        };
        subsets.extend(Vec::from_iter(
            subsets.iter().map(common).filter(|kept| !kept.is_clear()),
        ));
        let is_rival = |one: &&Repeat| {
            (one.boxed).is_some_and(|at| draft.boxes[at].class != draft.boxes[source].class)
        };
        // What no repeat has may still be all that tells it from a rival.
        let mut telling = Vec::new();
        for rival in repeats.iter().filter(is_rival) {
            let own = differences(&bottom, rival);
            let shared = subsets.iter().filter(|kept| rival.has(&bottom, kept));
            telling.extend(shared.map(|kept| kept | &own));
        }
        subsets.extend(telling);
        subsets.sort_unstable();
        subsets.dedup();
        let weights: Vec<f64> = (0..bottom.pieces.len())
            .map(|at| weight(&bottom, at, &repeats))
            .collect();
        let with_merit = |kept: FixedBitSet| {
            let instances = repeats.iter().filter(|one| one.has(&bottom, &kept));
            let (rivals, own): (Vec<&Repeat>, Vec<&Repeat>) = instances.partition(is_rival);
            let is_shared = earlier.iter().any(|one| one.has(&bottom, &kept));
            let merit = merit(&bottom, &weights, &kept, own.len())
                + ANOTHER_BOX * f64::from(is_shared)
                - A_RIVALS_BOX * f64::from(!rivals.is_empty());
            (kept, merit)
        };
        let mut subsets: Vec<_> = subsets.into_iter().map(with_merit).collect();
        subsets.sort_by(|one, other| other.1.total_cmp(&one.1));
        Self {
            source,
            bottom,
            repeats,
            subsets,
        }
    }

    /// The repeats that have the symbol.
    pub fn instances(&self) -> impl Iterator<Item = &Repeat> {
        (self.repeats.iter()).filter(|one| one.has(&self.bottom, &self.subsets[0].0))
    }

    /// The pieces of the symbol.
    pub fn kept(&self) -> FixedBitSet {
        let instances: Vec<&Repeat> = self.instances().collect();
        let wires = (self.bottom.pieces.iter()).filter(|piece| piece.standing == Standing::Wire);
        let (is_witnessed, is_in_line) = (instances.len() >= LEAST_WITNESSES, wires.count() > 1);
        let is_asked = |standing| match standing {
            Standing::Unlikely => is_witnessed,
            Standing::Wire => is_witnessed || is_in_line,
            _ => false,
        };
        &self.subsets[0].0 | &voted(&self.bottom, &instances, QUORUMS[1], is_asked)
    }

    fn holds_in(&self, kept: &FixedBitSet, boxed: usize) -> bool {
        (self.repeats.iter()).any(|one| one.boxed == Some(boxed) && one.has(&self.bottom, kept))
    }

    fn length(&self) -> f64 {
        self.length_of(&self.subsets[0].0)
    }

    fn length_of(&self, kept: &FixedBitSet) -> f64 {
        kept.ones().map(|at| self.bottom.pieces[at].length()).sum()
    }

    /// Whether some pieces keep out of a box by what they add to the symbol. To give up half of it would do that too.
    fn leaves(&self, kept: &FixedBitSet, boxed: usize) -> bool {
        !self.holds_in(kept, boxed) && self.length_of(kept) > AS_RICH * self.length()
    }

    /// How much merit it would cost not to hold in a box.
    fn cost_of_leaving(&self, boxed: usize) -> f64 {
        let other = (self.subsets.iter()).find(|(kept, _)| self.leaves(kept, boxed));
        other.map_or(f64::INFINITY, |(_, merit)| self.subsets[0].1 - merit)
    }

    fn leave(&mut self, boxed: usize) {
        let mut subsets = self.subsets.clone();
        subsets.retain(|(kept, _)| self.leaves(kept, boxed));
        self.subsets = subsets;
    }
}

/// The pieces in a box that a `rival` lacks, and that may be the symbol's. Real text is left to the literals that read it.
fn differences(bottom: &Bottom, rival: &Repeat) -> FixedBitSet {
    let is_telling = |&at: &usize| {
        let piece = &bottom.pieces[at];
        rival.shares[at] < QUORUMS[0]
            && !matches!(piece.standing, Standing::Foreign | Standing::Wire)
            && bottom.area.contains_rect(piece.bounds)
            && piece
                .word
                .is_none_or(|word| word == Word::Mark && !bottom.is_drawn)
    };
    let mut telling: FixedBitSet = (0..bottom.pieces.len()).filter(is_telling).collect();
    telling.grow(bottom.pieces.len());
    telling
}

/// The pieces of some standing that the share `quorum` of the `voters` have.
fn voted(
    bottom: &Bottom,
    voters: &[&Repeat],
    quorum: f64,
    is_asked: impl Fn(Standing) -> bool,
) -> FixedBitSet {
    let mut kept = FixedBitSet::with_capacity(bottom.pieces.len());
    for (at, piece) in bottom.pieces.iter().enumerate() {
        let least = if piece.word.is_some() {
            (1.0 + THERE) / 2.0
        } else {
            THERE
        };
        let votes = voters.iter().filter(|one| one.shares[at] >= least).count();
        kept.set(
            at,
            is_asked(piece.standing) && votes as f64 >= quorum * voters.len() as f64,
        );
    }
    kept
}

/// How much it takes to drop the piece at some position. A word is a tag if repeats have others in its place, and none has it.
fn weight(bottom: &Bottom, at: usize, repeats: &[Repeat]) -> f64 {
    /// Another word has this share of a word's ink by chance.
    const BY_CHANCE: f64 = 0.15;
    const TAG: f64 = 0.15;
    let (piece, shares) = (&bottom.pieces[at], || {
        repeats.iter().map(|one| one.shares[at])
    });
    let own = piece.weight(&bottom.pieces, bottom.size());
    let varies = shares().all(|share| share < THERE)
        && shares().filter(|&share| share > BY_CHANCE).count() > 1;
    if piece.word.is_some() && varies {
        own.min(TAG)
    } else {
        own
    }
}

/// The merit of taking some pieces for the symbol, if `count` repeats have them.
fn merit(bottom: &Bottom, weights: &[f64], kept: &FixedBitSet, count: usize) -> f64 {
    let presumed = bottom
        .pieces
        .iter()
        .filter(|piece| piece.standing.is_presumed());
    let whole: f64 = presumed.map(|piece| piece.length()).sum();
    let dropped = kept.zeroes().map(|at| (&bottom.pieces[at], weights[at]));
    let dropped: f64 = dropped
        .map(|(piece, weight)| weight.powi(2) * piece.length() / whole)
        .sum();
    let shortfall = bottom.shortfall(kept.ones().map(|at| &bottom.pieces[at]));
    let length: f64 = kept.ones().map(|at| bottom.pieces[at].length()).sum();
    let telling = (length / bottom.size() - BARE).clamp(0.0, 1.0);
    // A few repeats show that ink belongs together, and many more show little more.
    telling * (1.0 - (1.0 + count as f64).sqrt().recip())
        - dropped.sqrt()
        - SHORTFALL_COST * (shortfall - ROOM).max(0.0)
}

/// Where boxes of two classes have come to the same symbol, one takes back the ink that tells them apart.
pub fn part_twins(draft: &Draft, all: &mut [Generalisation]) {
    let pairs = |count: usize| (0..count).flat_map(|one| (0..one).map(move |other| [one, other]));
    let mut is_parted = true;
    while std::mem::take(&mut is_parted) {
        for pair in pairs(all.len()) {
            let sides = [pair, [pair[1], pair[0]]].map(|[one, other]| (one, all[other].source));
            let holds =
                |&(one, boxed): &(usize, usize)| all[one].holds_in(&all[one].subsets[0].0, boxed);
            let lengths = pair.map(|one| all[one].length());
            let is_as_rich = lengths[0].min(lengths[1]) > AS_RICH * lengths[0].max(lengths[1]);
            let are_twins = draft.boxes[sides[0].1].class != draft.boxes[sides[1].1].class
                && (is_as_rich || sides.iter().all(holds));
            let cost = |&(one, boxed): &(usize, usize)| all[one].cost_of_leaving(boxed);
            let cheaper = greatest(
                sides.into_iter().filter(|side| are_twins && holds(side)),
                |side| -cost(side),
            );
            if let Some((one, boxed)) = cheaper.filter(|side| cost(side) < MOST_GIVEN_UP) {
                all[one].leave(boxed);
                is_parted = true;
            }
        }
    }
}
