//! The places on the sheets that look like a box, and which of its pieces each has.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use kurbo::{Affine, Point, Rect};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::draft::Draft;
use super::isolate::{Bottom, Piece, middling};
use crate::ink::geometry::{distance, greatest, scale_of};
use crate::ink::scene::Mark;
use crate::model::Traits;
use crate::spot::anchors::{Anchors, Proposal, propose_copies};
use crate::spot::{Claim, Matcher, Template};
use crate::symbols::labels::{LabelKind, is_about};

/// The search is for a box's longest strokes, so many at most.
const MOST_STROKES: usize = 48;
/// So many places on a sheet are compared with a box, besides those that have boxes, in so many poses each.
const MOST_PLACES: usize = 40;
const MOST_POSES: usize = 8;
/// Poses whose middles are within this share of the box's size are at one place.
const SAME_PLACE: f64 = 0.25;
/// A stroke is there within this many pixels or this share of the size, and at this share of its depth.
const SLACK: (f64, f64) = (1.0, 0.02);
const LEAST_DEPTH: f32 = 0.5;
/// A place is another thing if more than this share of what is bare in the box has ink there.
const MOST_INKED: f64 = 0.3;
/// A stroke of this many pens is a thick one.
const THICK: f64 = 2.0;

/// Another place that has much of the ink in a box.
#[derive(Clone, Debug)]
pub struct Repeat {
    pub board: usize,
    /// From the box's board to this one, in pixels.
    pub map: Affine,
    /// For each piece, the share of it that is there.
    pub shares: Vec<f64>,
    /// From 0 to 1: how much of the likely ink that is.
    pub likeness: f64,
    /// The position of the box that it lies in.
    pub boxed: Option<usize>,
}

impl Repeat {
    /// Whether it has all the `kept` pieces of the box, give or take a scrap.
    pub fn has(&self, bottom: &Bottom, kept: &FixedBitSet) -> bool {
        /// Shares of all the ink and of each piece that must be there, and of the size under which a piece is a scrap.
        const ALL: f64 = 0.9;
        const EACH: f64 = 0.7;
        const SCRAP: f64 = 0.08;
        let (mut there, mut whole) = (0.0, 0.0);
        for at in kept.ones() {
            let (piece, share) = (&bottom.pieces[at], self.shares[at]);
            let (length, least) = (
                piece.length(),
                if piece.word.is_some() { ALL } else { EACH },
            );
            if share < least && length > SCRAP * bottom.size() {
                return false;
            }
            (there, whole) = (there + share * length, whole + length);
        }
        there >= ALL * whole
    }

    /// `TIC` has most of the ink of `FIC`, but a file's own text says that it is another word.
    fn read_words(&mut self, draft: &Draft, source: usize, bottom: &Bottom) {
        /// The most of a word's ink that another word is taken to have.
        const ANOTHER_WORD: f64 = 0.5;
        let word_at = |board: usize, point: Point| {
            let mut texts = draft.boards[board].page.texts.iter();
            let line = texts.find(|line| line.place.gap_to(point) <= 0.0)?;
            Some(line.text.trim())
        };
        let words = bottom.pieces.iter().zip(&mut self.shares);
        for (piece, share) in words.filter(|(piece, _)| piece.word.is_some()) {
            let middle = piece.bounds.center();
            let own = word_at(draft.boxes[source].board, middle);
            if own
                .zip(word_at(self.board, self.map * middle))
                .is_some_and(|(own, other)| own != other)
            {
                *share = share.min(ANOTHER_WORD);
            }
        }
    }
}

/// The repeats of each of some boxes, the likest first. Each is given by its position, with its ink.
pub fn repeats(draft: &Draft, sources: &[(usize, Bottom)]) -> Vec<Vec<Repeat>> {
    let prepare = |(at, (_, bottom)): (usize, &(usize, Bottom))| {
        templates(bottom)
            .into_iter()
            .map(move |one| (at, Anchors::of(&one, false, false), one))
    };
    let sought: Vec<(usize, Anchors, Template)> = sources
        .par_iter()
        .enumerate()
        .flat_map_iter(prepare)
        .collect();
    let mut repeats = vec![Vec::new(); sources.len()];
    for (number, board) in draft.boards.iter().enumerate() {
        let mut by_scale = IndexMap::<u64, Vec<_>>::new();
        for one in &sought {
            if let Some(scale) = draft.enlargement(draft.boxes[sources[one.0].0].board, number) {
                by_scale.entry(scale.to_bits()).or_default().push(one);
            }
        }
        for (scale, own) in by_scale {
            let anchors: Vec<&Anchors> = own.iter().map(|(_, anchors, _)| anchors).collect();
            let mut places = vec![Vec::new(); own.len()];
            for alike in propose_copies(&anchors, &board.sheet.plot, f64::from_bits(scale)) {
                places[alike[0].template].push(alike);
            }
            let compare = |((at, _, template), places): (&(usize, _, _), _)| {
                let (source, bottom) = &sources[*at];
                let comparison = Comparison {
                    draft,
                    board: number,
                    source: *source,
                    bottom,
                    template,
                };
                comparison.repeats(places)
            };
            let found: Vec<_> = own.par_iter().copied().zip(places).map(compare).collect();
            (own.iter().zip(found)).for_each(|((at, ..), found)| repeats[*at].extend(found));
        }
    }
    let distinct = |(mut all, (source, bottom)): (Vec<Repeat>, &(usize, Bottom))| {
        all.sort_by(|one, other| other.likeness.total_cmp(&one.likeness));
        let (middle, mut best) = (bottom.area.center(), Vec::<Repeat>::new());
        for one in all {
            let is_same = |other: &Repeat| {
                other.board == one.board
                    && distance(other.map * middle, one.map * middle)
                        < SAME_PLACE * bottom.size() * scale_of(one.map)
            };
            best.extend((!best.iter().any(is_same)).then_some(one));
        }
        (best.iter_mut()).for_each(|one| one.read_words(draft, *source, bottom));
        best
    };
    repeats.into_iter().zip(sources).map(distinct).collect()
}

/// One of all the pieces that are presumed to be the symbol's, and one of its outline if that is much less.
///
/// A grid or a wall in the box would otherwise lead the search to its own repeats.
fn templates(bottom: &Bottom) -> Vec<Template> {
    /// Less than the first share of the ink is too little to go by, and more than the second is the same search.
    const SHARES: std::ops::Range<f64> = 0.25..0.85;
    let presumed: Vec<&Piece> = (bottom
        .pieces
        .iter()
        .filter(|one| one.standing.is_presumed()))
    .collect();
    let mut outline = presumed.clone();
    outline.retain(|one| one.weight(&bottom.pieces, bottom.size()) > 1.0);
    let [part, whole] =
        [&outline, &presumed].map(|all| all.iter().map(|one| one.length()).sum::<f64>());
    let all = [presumed]
        .into_iter()
        .chain(SHARES.contains(&(part / whole)).then_some(outline));
    all.filter_map(|pieces| template(&pieces)).collect()
}

/// The longest strokes of some pieces. It lies where the box does.
fn template(pieces: &[&Piece]) -> Option<Template> {
    let presumed = || pieces.iter().copied();
    let pen = middling(presumed(), |piece| piece.width).max(1.0);
    let mut strokes: Vec<_> = presumed()
        .flat_map(|piece| piece.curves.iter().map(move |curve| (piece, curve)))
        .collect();
    let worth = |(piece, curve): &(&Piece, &crate::ink::geometry::Curve)| {
        piece.standing.weight() * curve.length()
    };
    strokes.sort_by(|one, other| worth(other).total_cmp(&worth(one)));
    let claims = strokes
        .into_iter()
        .take(MOST_STROKES)
        .map(|(piece, &curve)| Claim {
            mark: match piece.width > THICK * pen {
                true => Mark::Thick(curve, piece.width),
                false => Mark::Stroke(curve),
            },
            literal: 0,
            is_optional: false,
        });
    Template::new(claims.collect(), Some(pen), true)
}

/// One box, compared with one board.
struct Comparison<'a> {
    draft: &'a Draft<'a>,
    board: usize,
    source: usize,
    bottom: &'a Bottom,
    template: &'a Template,
}

impl Comparison<'_> {
    /// The box of the symbols that a pose lies in.
    fn box_at(&self, map: Affine) -> Option<usize> {
        let to_units = self.draft.boards[self.board].sheet.to_units();
        let bounds: Rect = (to_units * map).transform_rect_bbox(self.bottom.area);
        let mut boxes = self.draft.of_kind(LabelKind::Symbol);
        let found =
            boxes.find(|(_, boxed)| boxed.board == self.board && is_about(boxed.bounds, bounds));
        found.map(|(index, _)| index)
    }

    /// The best pose at each of the most promising `places`, other than the box's own.
    fn repeats(&self, mut places: Vec<Vec<Proposal>>) -> Vec<Repeat> {
        let (middle, near) = (
            self.template.bounds.center(),
            SAME_PLACE * self.bottom.size(),
        );
        // Exact copies are all as promising, and those that lie together are apt to share their surroundings.
        places.sort_by_cached_key(|alike| {
            let place = (alike[0].map * middle).round();
            let promise = Reverse((100.0 * alike[0].promise) as u32);
            (
                promise,
                FxBuildHasher.hash_one((place.x as i64, place.y as i64)),
            )
        });
        let is_home = self.draft.boxes[self.source].board == self.board;
        let (mut repeats, mut tried) = (Vec::<Repeat>::new(), 0);
        for alike in places {
            let place = alike[0].map * middle;
            let boxed = self.box_at(alike[0].map);
            let known = (repeats.iter())
                .position(|one| distance(one.map * middle, place) < near * scale_of(one.map));
            let is_own = is_home && distance(place, middle) < near;
            if is_own || boxed == Some(self.source) || (tried >= MOST_PLACES && boxed.is_none()) {
                continue;
            }
            tried += usize::from(known.is_none());
            let poses = alike
                .iter()
                .take(MOST_POSES)
                .filter_map(|one| self.compared(one, boxed));
            match (greatest(poses, |one| one.likeness), known) {
                (Some(best), None) => repeats.push(best),
                (Some(best), Some(at)) if best.likeness > repeats[at].likeness => {
                    repeats[at] = best
                }
                _ => {}
            }
        }
        repeats
    }

    fn compared(&self, proposal: &Proposal, boxed: Option<usize>) -> Option<Repeat> {
        let (plot, bottom) = (&*self.draft.boards[self.board].sheet.plot, self.bottom);
        let matcher = Matcher {
            plot,
            settings: &self.draft.rules.settings,
            traits: &Traits::default(),
            rule: 0,
        };
        let fitted = matcher.aligned(self.template, proposal.map, proposal.slack)?;
        let slack = SLACK.0.max(SLACK.1 * bottom.size());
        let home = &self.draft.boards[self.draft.boxes[self.source].board]
            .sheet
            .plot
            .shade;
        let least = f64::from(bottom.paper())
            + f64::from(LEAST_DEPTH) * middling(&bottom.pieces, Piece::tone);
        let inked =
            (bottom.bare.iter()).filter(|&&point| f64::from(plot.shade.at(fitted * point)) > least);
        if inked.count() as f64 > 1.0 + MOST_INKED * bottom.bare.len() as f64 {
            return None;
        }
        let compare = |map: Affine| {
            let share = |piece: &Piece| {
                let there = piece.probes.iter().filter(|probe| {
                    // Black ink has every stroke, unless the box's own lies in as much.
                    let flank =
                        |shade, map| probe.flank(shade, map, piece.width / 2.0 + 2.0 * slack);
                    let ground = (flank(&plot.shade, map) - flank(home, Affine::IDENTITY)).max(0.0);
                    probe.darkest(&plot.shade, map, slack)
                        > bottom.paper() + ground + LEAST_DEPTH * probe.depth
                });
                there.count() as f64 / piece.probes.len().max(1) as f64
            };
            let is_asked = |piece: &Piece| piece.standing > super::isolate::Standing::Foreign;
            let shares: Vec<f64> = (bottom.pieces.iter())
                .map(|piece| if is_asked(piece) { share(piece) } else { 0.0 })
                .collect();
            let weights =
                (bottom.pieces.iter()).map(|piece| piece.standing.weight() * piece.length());
            let there: f64 = weights
                .clone()
                .zip(&shares)
                .map(|(weight, share)| weight * share)
                .sum();
            Repeat {
                board: self.board,
                map,
                likeness: there / weights.sum::<f64>(),
                shares,
                boxed,
            }
        };
        // Ink that is not the symbol's may have pulled the fit aside.
        greatest([compare(proposal.map), compare(fitted)], |one| one.likeness)
    }
}
