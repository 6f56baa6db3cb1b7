//! Clauses that might be added, and how each fares on the real sheets.

use std::collections::BTreeMap;

use kurbo::{Affine, Rect};

use super::SAME_PLACE;
use super::case::body_of;
use super::draft::Draft;
use crate::ink::geometry::BoxIndex;
use crate::ink::geometry::polygon::{self, overlap};
use crate::logic::engine::LoadError;
use crate::model::Traits;
use crate::spot::Match;
use crate::symbols::labels::Kind;
use crate::symbols::learn::{Single, header};
use crate::symbols::{Rules, Sheet};

/// A box whose find scores less still gets a clause of its own, for its like may score less again.
pub const WELL_FOUND: f64 = 0.7;
/// A symbol of no more strokes than this is in any drawing, at some size.
pub const PLAINEST: usize = 3;
/// With fewer boxes than this, a class's other symbols must be guessed from what its clauses find.
pub const FEW_BOXES: usize = 3;

pub struct Offer {
    /// The box that it was learned from.
    pub source: usize,
    /// How many other ways to cut that box are preferred.
    pub rank: usize,
    pub single: Single,
    pub traits: Traits,
    /// Its box has words inside the symbol.
    pub is_inscribed: bool,
    /// The boxes of its class differ in size or shape.
    pub is_varied: bool,
    /// Literals to follow its anchor.
    pub limits: Vec<String>,
    /// Its best answer at each place.
    pub hits: Vec<Hit>,
    /// Those in the boxes of its class.
    pub holds: BTreeMap<usize, Hit>,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub board: usize,
    pub bounds: Rect,
    pub score: f64,
    /// Over that of the clause's example.
    pub scale: f64,
    /// From the clause's frame to the board's pixels.
    pub map: Affine,
    /// Half the size of its body, in pixels.
    pub radius: f64,
    /// How many pixels it explains.
    pub explained: f64,
    /// The box of any class that it lies in.
    pub boxed: Option<usize>,
}

impl Hit {
    /// An answer within `bounds` on a board that has `zoom` pixels to a unit.
    fn new(draft: &Draft, board: usize, zoom: f64, answer: &Match, bounds: Rect) -> Self {
        let mut boxes = draft.of_kind(Kind::Symbol);
        let boxed = boxes.find(|(_, boxed)| boxed.board == board && boxed.is_about(bounds));
        Self {
            board,
            bounds,
            score: answer.score(),
            scale: answer.scale() / zoom,
            map: answer.map,
            radius: polygon::bounds(body_of(&answer.marks())).size().max_side() / 2.0,
            explained: answer.explained,
            boxed: boxed.map(|(index, _)| index),
        }
    }

    /// How many times larger or smaller it is than the clause's example.
    pub fn size_ratio(&self) -> f64 {
        self.scale.max(self.scale.recip())
    }

    /// Whether most of its box lies in some `bounds` on a `board`.
    pub fn is_mostly_in(&self, board: usize, bounds: Rect) -> bool {
        self.board == board && 2.0 * bounds.intersect(self.bounds).area() > self.bounds.area()
    }
}

impl Offer {
    pub fn new(source: usize, rank: usize, single: Single, traits: Traits) -> Self {
        Self {
            source,
            rank,
            single,
            traits,
            is_inscribed: false,
            is_varied: false,
            limits: Vec::new(),
            hits: Vec::new(),
            holds: BTreeMap::new(),
        }
    }

    /// Its clauses, with `remark` over them. `variant` counts the forms of one class from 0.
    pub fn text(&self, class: &str, variant: usize, remark: &str) -> String {
        self.single.text(class, variant, remark, &self.limits)
    }
}

/// Runs the offers on every board, whose pixels are `zooms` to a unit.
pub fn try_out(offers: &mut [Offer], draft: &Draft, zooms: &[f64]) -> Result<(), LoadError> {
    let clause = |(number, offer): (usize, &Offer)| {
        let (class, traits) = (format!("offer{number}"), offer.traits);
        format!("{}traits({class}, {traits}).\n", offer.text(&class, 0, ""))
    };
    let clauses: String = offers.iter().enumerate().map(clause).collect();
    let rules = Rules::parse(draft.file, &(header() + &clauses))?;
    for (number, board) in draft.boards.iter().enumerate() {
        let mut answers = board.spot(&rules)?.matches;
        answers.retain(|one| draft.rules.may_count(one));
        answers.sort_by(|one, other| {
            one.rule
                .cmp(&other.rule)
                .then(other.score().total_cmp(&one.score()))
        });
        for own in answers.chunk_by(|one, next| one.rule == next.rule) {
            let offer = &mut offers[own[0].rule];
            let class = &draft.boxes[offer.source].class;
            for (answer, bounds) in best_at_each_place(own, &rules, &board.sheet) {
                let hit = Hit::new(draft, number, zooms[number], answer, bounds);
                if let Some(index) = hit.boxed.filter(|&one| draft.boxes[one].class == *class) {
                    offer.holds.entry(index).or_insert(hit);
                }
                offer.hits.push(hit);
            }
        }
    }
    Ok(())
}

/// Of one rule's `answers`, the best first, those with no better one at their place. Each has its box.
fn best_at_each_place<'a>(
    answers: &'a [Match],
    rules: &Rules,
    sheet: &Sheet,
) -> Vec<(&'a Match, Rect)> {
    let places: Vec<Rect> = (answers.iter().map(|one| rules.find(one, sheet).bounds)).collect();
    let index = BoxIndex::new(places.iter().copied());
    let is_best = |&at: &usize| {
        let mut near = index.touching(places[at]);
        !near.any(|better| better < at && overlap(places[better], places[at]) > SAME_PLACE)
    };
    let best = (0..answers.len()).filter(is_best);
    best.map(|at| (&answers[at], places[at])).collect()
}
