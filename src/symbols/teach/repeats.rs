//! The places on the sheets that look like a box, and which of its pieces each has.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use fixedbitset::FixedBitSet;
use kurbo::{Affine, Rect};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::draft::Draft;
use super::isolate::{Bottom, Piece, middling};
use crate::ink::geometry::{distance, greatest};
use crate::ink::scene::Mark;
use crate::model::Traits;
use crate::spot::anchors::{Anchors, Proposal, propose_copies};
use crate::spot::{Claim, Matcher, Template};
use crate::symbols::labels::{Kind, is_about};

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
        const SCRAP: f64 = 0.15;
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
}

/// The repeats of each of some boxes, the likest first. Each is given by its position, with its ink.
pub fn repeats(draft: &Draft, sources: &[(usize, Bottom)]) -> Vec<Vec<Repeat>> {
    let sought: Vec<Option<(Template, Anchors)>> = (sources.par_iter())
        .map(|(_, bottom)| template(bottom).map(|one| (Anchors::of(&one, false, false), one)))
        .map(|prepared| prepared.map(|(anchors, template)| (template, anchors)))
        .collect();
    let mut repeats = vec![Vec::new(); sources.len()];
    for (number, board) in draft.boards.iter().enumerate() {
        let own: Vec<usize> = (0..sources.len())
            .filter(|&at| sought[at].is_some() && draft.is_like_board(sources[at].0, number))
            .collect();
        let anchors: Vec<&Anchors> = own
            .iter()
            .filter_map(|&at| Some(&sought[at].as_ref()?.1))
            .collect();
        let mut places = vec![Vec::new(); own.len()];
        for alike in propose_copies(&anchors, &board.sheet.plot) {
            places[alike[0].template].push(alike);
        }
        let compare = |(&at, places): (&usize, Vec<Vec<Proposal>>)| {
            let ((source, bottom), (template, _)) = (&sources[at], sought[at].as_ref()?);
            let comparison = Comparison {
                draft,
                board: number,
                source: *source,
                bottom,
                template,
            };
            Some(comparison.repeats(places))
        };
        let found: Vec<_> = own.par_iter().zip(places).map(compare).collect();
        for (&at, found) in own.iter().zip(found) {
            repeats[at].extend(found.into_iter().flatten());
        }
    }
    for own in &mut repeats {
        own.sort_by(|one: &Repeat, other| other.likeness.total_cmp(&one.likeness));
    }
    repeats
}

/// The longest strokes of the pieces that are presumed to be the symbol's. It lies where the box does.
fn template(bottom: &Bottom) -> Option<Template> {
    let presumed = || {
        bottom
            .pieces
            .iter()
            .filter(|one| one.standing.is_presumed())
    };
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
        let bounds: Rect = (to_units * map).transform_rect_bbox(self.template.bounds);
        let mut boxes = self.draft.of_kind(Kind::Symbol);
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
            let known = (repeats.iter()).position(|one| distance(one.map * middle, place) < near);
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
        let compare = |map: Affine| {
            let share = |piece: &Piece| {
                let there = piece.probes.iter().filter(|probe| {
                    probe.darkest(&plot.shade, map, slack)
                        > bottom.paper() + LEAST_DEPTH * probe.depth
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
