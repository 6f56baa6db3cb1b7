//! Clauses that might be added, how each fares on the real sheets, and the choice among them.

use std::collections::{BTreeMap, BTreeSet};

use kurbo::{Affine, Point, Rect};

use super::draft::Draft;
use super::overlap;
use crate::ink::geometry::{BoxIndex, polygon, quantile};
use crate::ink::scene::Mark;
use crate::logic::engine::LoadError;
use crate::symbols::Rules;
use crate::symbols::labels::Kind;
use crate::symbols::learn::{Single, header};

/// A box whose find scores less still gets a clause of its own, for its like may score less again.
pub const WELL_FOUND: f64 = 0.7;
/// A symbol of no more strokes than this is in any drawing, at some size.
pub const PLAINEST: usize = 3;
/// With fewer boxes than this, a class's other symbols must be guessed from what its clauses find.
const FEW_BOXES: usize = 3;
/// A clause that explains this share of the ink that another does is its equal there.
const AS_MUCH: f64 = 0.95;
/// An unboxed place speaks for a clause if it scores this well, at no more than this ratio to the box's size.
const LIKE_THE_BOX: (f64, f64) = (0.85, 1.13);

/// Boxes that overlap by this much are one place.
const SAME_PLACE: f64 = 0.5;

/// Twins are told apart by their lettering if they usually differ by this many letters.
const TELLING_LETTERS: f64 = 2.0;
/// A twin's clause may claim some of its letters, so a rival that explains this share of its ink is one.
const ALL_BUT_LETTERS: f64 = 0.8;

/// What things are worth, beside the 0.9 of a box that is well found.
const DOUBLING_THE_FINDS: f64 = 0.25;
const A_RIVAL_TAKEN: f64 = -0.5;
const A_STRAY: f64 = -0.15;
const A_LEANER_CUT: f64 = -0.02;
const A_LITERAL: f64 = -0.001;

pub struct Offer {
    /// The box that it was learned from.
    pub source: usize,
    /// How many other ways to cut that box are preferred.
    pub rank: usize,
    pub single: Single,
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
    /// The sheet's pen, in the clause's units.
    pub pen: f64,
    /// From the clause's frame to the board's pixels.
    pub map: Affine,
    /// Half the size of its body, in pixels.
    radius: f64,
    explained: f64,
    /// The box of any class that it lies in.
    boxed: Option<usize>,
}

impl Offer {
    pub fn new(source: usize, rank: usize, single: Single) -> Self {
        Self {
            source,
            rank,
            single,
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
        let (class, traits) = (format!("offer{number}"), offer.single.traits());
        format!("{}traits({class}, {traits}).\n", offer.text(&class, 0, ""))
    };
    let clauses: String = offers.iter().enumerate().map(clause).collect();
    let rules = Rules::parse(draft.file, &(header() + &clauses))?;
    for (number, board) in draft.boards.iter().enumerate() {
        let mut answers = board.answers_on(
            board.sheet.notation(),
            &rules,
            draft.rules.settings.least_score,
        )?;
        answers.sort_by(|one, other| {
            one.rule
                .cmp(&other.rule)
                .then(other.score.total().total_cmp(&one.score.total()))
        });
        for own in answers.chunk_by(|one, next| one.rule == next.rule) {
            let offer = &mut offers[own[0].rule];
            let places: Vec<Rect> = own
                .iter()
                .map(|one| rules.find(one, &board.sheet).bounds)
                .collect();
            let index = BoxIndex::new(places.iter().copied());
            for (at, (answer, &bounds)) in own.iter().zip(&places).enumerate() {
                if index
                    .touching(bounds)
                    .any(|better| better < at && overlap(places[better], bounds) > SAME_PLACE)
                {
                    continue;
                }
                let mut boxes = draft.of_kind(Kind::Symbol);
                let boxed =
                    boxes.find(|(_, boxed)| boxed.board == number && boxed.is_about(bounds));
                let hit = Hit {
                    board: number,
                    bounds,
                    score: answer.score.total(),
                    scale: answer.scale() / zooms[number],
                    pen: board.sheet.scene.pen() / answer.scale(),
                    map: answer.map,
                    radius: polygon::bounds(
                        answer
                            .marks()
                            .iter()
                            .filter(|mark| mark.is_body())
                            .flat_map(Mark::outline),
                    )
                    .size()
                    .max_side()
                        / 2.0,
                    explained: answer.account.explained as f64,
                    boxed: boxed.map(|(index, _)| index),
                };
                if let Some((index, _)) =
                    boxed.filter(|(_, boxed)| boxed.class == draft.boxes[offer.source].class)
                {
                    offer.holds.entry(index).or_insert(hit);
                }
                offer.hits.push(hit);
            }
        }
    }
    Ok(())
}

/// Weighs offers against each other.
pub struct Judge<'a> {
    draft: &'a Draft<'a>,
    offers: &'a [Offer],
    is_complete: bool,
    /// Every hit, with the position of its offer.
    hits: Vec<(usize, &'a Hit)>,
    index: BoxIndex,
    /// The most ink that any clause of its class explains in each box.
    fullest: BTreeMap<usize, f64>,
    /// Of the finds that the rules already have.
    finds: BoxIndex,
}

impl<'a> Judge<'a> {
    pub fn new(draft: &'a Draft, offers: &'a [Offer], is_complete: bool) -> Self {
        let own =
            |(number, offer): (usize, &'a Offer)| offer.hits.iter().map(move |hit| (number, hit));
        let hits: Vec<_> = offers.iter().enumerate().flat_map(own).collect();
        let found = draft.of_kind(Kind::Symbol).filter_map(|(index, boxed)| {
            Some((
                index,
                draft.measured(draft.own_find(boxed)?).account.explained as f64,
            ))
        });
        let mut fullest: BTreeMap<usize, f64> = found.collect();
        for (&index, hit) in offers.iter().flat_map(|offer| &offer.holds) {
            let most = fullest.entry(index).or_default();
            *most = most.max(hit.explained);
        }
        let index = BoxIndex::new(hits.iter().map(|(_, hit)| hit.bounds));
        Self {
            draft,
            offers,
            is_complete,
            hits,
            index,
            fullest,
            finds: BoxIndex::new(draft.finds.iter().map(|found| found.bounds)),
        }
    }

    fn class(&self, offer: &Offer) -> &str {
        &self.draft.boxes[offer.source].class
    }

    /// The hits of all offers at the place of `hit`.
    fn beside(&self, hit: &Hit) -> impl Iterator<Item = (&Offer, &Hit)> {
        let near = self.index.touching(hit.bounds).map(|at| self.hits[at]);
        near.filter(|(_, other)| {
            other.board == hit.board
                && other.bounds.intersect(hit.bounds).area() > 0.5 * hit.bounds.area()
        })
        .map(|(number, other)| (&self.offers[number], other))
    }

    /// Whether a find of another class already explains as much as `hit` does.
    fn is_taken(&self, hit: &Hit, class: &str) -> bool {
        let mut near = self
            .finds
            .touching(hit.bounds)
            .map(|at| &self.draft.finds[at]);
        near.any(|found| {
            found.board == hit.board
                && self.draft.class(found.rule) != class
                && found.bounds.intersect(hit.bounds).area() > 0.5 * hit.bounds.area()
                && self.draft.measured(found).account.explained as f64 >= AS_MUCH * hit.explained
        })
    }

    /// The offer's hits in boxes of other classes, where it explains this `share` of what their own clauses do.
    fn rivals_taken<'b>(
        &'b self,
        offer: &'b Offer,
        share: f64,
    ) -> impl Iterator<Item = (&'b str, &'b Hit)> {
        offer.hits.iter().filter_map(move |hit| {
            let (class, most) = (
                &*self.draft.boxes[hit.boxed?].class,
                self.fullest.get(&hit.boxed?)?,
            );
            (class != self.class(offer) && hit.score >= WELL_FOUND && hit.explained >= share * most)
                .then_some((class, hit))
        })
    }

    /// The literal that tells an offer's boxes from those of its twins by how much is written in them, if one does.
    pub fn telling_letters(&self, offer: &Offer) -> Option<String> {
        let usual = |hits: &mut dyn Iterator<Item = &Hit>| {
            let count = |hit: &Hit| {
                let scene = &self.draft.boards[hit.board].sheet.scene;
                scene.letters_within(hit.map * Point::ZERO, hit.radius) as f64
            };
            quantile(&mut hits.map(count).collect::<Vec<_>>(), 0.5)
        };
        let twins: BTreeSet<&str> = self
            .rivals_taken(offer, ALL_BUT_LETTERS)
            .map(|(class, _)| class)
            .collect();
        let own = twins
            .first()
            .and_then(|_| usual(&mut offer.holds.values()))?;
        let of_twin = |twin: &&str| {
            usual(
                &mut self
                    .rivals_taken(offer, ALL_BUT_LETTERS)
                    .filter(|(class, _)| class == twin)
                    .map(|(_, hit)| hit),
            )
        };
        let counts = twins
            .iter()
            .filter_map(of_twin)
            .filter(|count| (count - own).abs() >= TELLING_LETTERS);
        let (fewer, more): (Vec<f64>, Vec<f64>) = counts.partition(|&count| count < own);
        let between = |count: f64| ((count + own) / 2.0).floor();
        let least = fewer
            .into_iter()
            .reduce(f64::max)
            .map(|count| between(count) + 1.0);
        let most = more.into_iter().reduce(f64::min).map(between);
        let source = offer.holds[&offer.source];
        let radius = (source.radius / source.map.determinant().abs().sqrt()).round();
        least.or(most).map(|_| {
            format!(
                "letters_within(Frame, {radius}, {}, {})",
                least.unwrap_or(0.0),
                most.unwrap_or(3.0 * own)
            )
        })
    }

    /// What an offer is worth apart from the boxes of its class.
    fn elsewhere(&self, offer: &Offer, boxes: usize, alike: usize) -> f64 {
        let class = self.class(offer);
        let is_twin = self.is_taken(&offer.holds[&offer.source], class) && offer.rank > 0;
        let rivals = self.rivals_taken(offer, AS_MUCH).count() + usize::from(is_twin);
        let is_free = |hit: &&Hit| {
            let is_better = |(other, theirs): (&Offer, &Hit)| {
                // A leaner cut that fits a piece of a symbol has not found another.
                let is_other =
                    self.class(other) != class || overlap(theirs.bounds, hit.bounds) < SAME_PLACE;
                is_other
                    && other.rank == 0
                    && theirs.score >= WELL_FOUND
                    && theirs.explained >= AS_MUCH * hit.explained
            };
            hit.boxed.is_none() && !self.beside(hit).any(is_better) && !self.is_taken(hit, class)
        };
        let free = offer.hits.iter().filter(is_free);
        let unboxed = if boxes < FEW_BOXES && !self.is_complete {
            let is_like = |hit: &&Hit| {
                hit.score >= LIKE_THE_BOX.0 && hit.scale.max(hit.scale.recip()) <= LIKE_THE_BOX.1
            };
            DOUBLING_THE_FINDS * (1.0 + free.filter(is_like).count() as f64).log2()
        } else {
            // A place that most clauses of the class find is a symbol that was not boxed.
            let is_stray = |hit: &&Hit| {
                let seconds = self
                    .beside(hit)
                    .filter(|(other, _)| self.class(other) == class);
                self.is_complete || 2 * seconds.count() <= alike
            };
            A_STRAY * free.filter(is_stray).count() as f64
        };
        unboxed
            + A_RIVAL_TAKEN * rivals.min(2) as f64
            + A_LEANER_CUT * offer.rank as f64
            + A_LITERAL * offer.single.length() as f64
    }

    /// Few offers that between them hold well in the `missed` boxes of a class.
    pub fn chosen(&self, class: &str, mut missed: Vec<usize>) -> Vec<&'a Offer> {
        let own = (self.offers.iter())
            .filter(|one| self.class(one) == class && one.holds.contains_key(&one.source));
        let boxes = self
            .draft
            .of_kind(Kind::Symbol)
            .filter(|(_, boxed)| boxed.class == class)
            .count();
        // A plain clause that holds in one box of many has lost the symbol, and kept some of its strokes.
        let richest = own
            .clone()
            .map(|one| one.single.strokes())
            .max()
            .unwrap_or(0);
        let is_fragment = |one: &Offer| {
            boxes >= FEW_BOXES
                && one.holds.len() == 1
                && one.single.strokes() <= PLAINEST
                && richest > PLAINEST
        };
        let own = own.filter(|one| !is_fragment(one));
        let alike = own.clone().count();
        let own: Vec<_> = own
            .map(|offer| (offer, self.elsewhere(offer, boxes, alike)))
            .collect();
        let mut chosen = Vec::new();
        loop {
            let worth = |&(offer, elsewhere): &(&'a Offer, f64)| {
                let fit = |index: &usize| {
                    let hit = offer.holds.get(index)?;
                    Some(hit.score.min(0.9) * hit.explained / self.fullest[index])
                };
                (
                    offer,
                    missed.iter().filter_map(fit).sum::<f64>() + elsewhere,
                )
            };
            let best = (own
                .iter()
                .filter(|(offer, _)| missed.contains(&offer.source))
                .map(worth))
            .min_by(|one, other| other.1.total_cmp(&one.1));
            // A clause that does more harm than good is taken only if its class would have none.
            let is_needed = chosen.is_empty()
                && (boxes < FEW_BOXES || !self.draft.rules.classes.contains_key(class));
            let Some((best, _)) = best.filter(|&(_, worth)| worth > -1.0 || is_needed) else {
                return chosen;
            };
            let is_met = |one: &usize| {
                best.holds
                    .get(one)
                    .is_some_and(|hit| hit.score >= WELL_FOUND)
            };
            missed.retain(|one| *one != best.source && !is_met(one));
            chosen.push(best);
        }
    }
}
