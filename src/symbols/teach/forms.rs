//! New clauses for the boxes that the rules miss. Each is tried on the real sheets before it is kept.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::cut::{Cut, Cutting, cuttings};
use super::draft::Draft;
use super::judge::Judge;
use super::offers::{Offer, PLAINEST, WELL_FOUND, try_out};
use super::paragraph::{paragraph, reference};
use super::variety::{Variety, varieties};
use super::{Coverage, Teacher, is_fixed_mark};
use crate::facts::tag_near;
use crate::ink::geometry::{quantile, rounded};
use crate::ink::read::Page;
use crate::logic::engine::LoadError;
use crate::logic::syntax::quote_atom;
use crate::model::{Cost, Traits};
use crate::spot::Match;
use crate::symbols::Rules;
use crate::symbols::labels::Kind;
use crate::symbols::learn::{Example, LearnError, Problem, Single};

/// So many boxes of a class are learned from in one round.
const TRIED: usize = 5;
/// A symbol's mark is sought within so many of its sizes. On a sheet it is farther, as it must dodge other ink.
const MARK_IN_LEGEND: f64 = 1.5;
const MARK_ON_SHEET: f64 = 2.0;

pub struct Search<'a> {
    teacher: &'a Teacher,
    /// For each board, its pixels to one unit of the rules that were there at the start.
    zooms: Vec<f64>,
    varieties: BTreeMap<String, Variety>,
    tried: BTreeSet<usize>,
    /// The classes that some clause of several strokes finds in several boxes.
    shaped: BTreeSet<String>,
    pub problems: BTreeMap<usize, Problem>,
}

impl<'a> Search<'a> {
    pub fn new(teacher: &'a Teacher, draft: &Draft) -> Self {
        // All the rules of a file share a unit, or they would disagree about each sheet's scale.
        let zoom = |board: usize| {
            let finds = draft.finds.iter().filter(|found| found.board == board);
            let answers = finds.map(|found| draft.measured(found));
            let middling = |least: f64| {
                let good = answers.clone().filter(|one| one.score() >= least);
                quantile(&mut good.map(Match::scale).collect::<Vec<_>>(), 0.5)
            };
            let scale = middling(draft.rules.settings.sure_score).or(middling(0.0));
            scale.map_or(draft.boards[board].page.zoom, |scale| rounded(scale, 2))
        };
        // A box whose clause is in the rules already has been edited, and must not come back as it was.
        let edited = draft.of_kind(Kind::Symbol);
        let edited = edited.filter(|(_, boxed)| draft.text.contains(&reference(boxed, draft)));
        let zooms: Vec<f64> = (0..draft.boards.len()).map(zoom).collect();
        Self {
            teacher,
            varieties: varieties(draft, &zooms),
            zooms,
            tried: edited.map(|(index, _)| index).collect(),
            shaped: BTreeSet::new(),
            problems: BTreeMap::new(),
        }
    }

    /// One round. Tells whether there was any box to try.
    pub fn add_forms(&mut self, draft: &mut Draft) -> Result<bool, LoadError> {
        let mut missed = IndexMap::<&str, Vec<usize>>::new();
        for (index, boxed) in draft.of_kind(Kind::Symbol) {
            let score = |found| draft.score(found);
            if draft.own_find(boxed).map(score) < Some(WELL_FOUND) {
                missed.entry(&boxed.class).or_default().push(index);
            }
        }
        let untried = missed.values().flat_map(|own| {
            let untried: Vec<_> = own.iter().filter(|one| !self.tried.contains(one)).collect();
            let count = untried.len().min(TRIED);
            (0..count).map(move |step| *untried[step * untried.len() / count])
        });
        let sources: Vec<usize> = untried.collect();
        if sources.is_empty() {
            return Ok(false);
        }
        self.tried.extend(&sources);
        let mut offers = self.offers(draft, &sources, Cut::Clean)?;
        let is_useless = |source: &usize| {
            let mut own = offers.iter().filter(|offer| offer.source == *source);
            !own.any(|offer| offer.holds.contains_key(source))
        };
        let spoilt: Vec<usize> = sources.iter().copied().filter(is_useless).collect();
        offers.extend(self.offers(draft, &spoilt, Cut::LastResort)?);

        let (mut text, mut forms) = (draft.text.clone(), forms(&draft.rules));
        let judge = Judge::new(draft, &offers, self.teacher.coverage == Coverage::Complete);
        for (class, boxes) in missed {
            for offer in judge.chosen(class, boxes) {
                let variant = (0..).find(|&variant| forms.insert((class.to_owned(), variant)));
                text += &paragraph(
                    offer,
                    variant.unwrap_or(0),
                    judge.telling_letters(offer),
                    draft,
                );
            }
        }
        draft.rewrite(text)?;
        Ok(true)
    }

    /// The clauses that some boxes give.
    fn offers(
        &mut self,
        draft: &Draft,
        sources: &[usize],
        cut: Cut,
    ) -> Result<Vec<Offer>, LoadError> {
        let learn = |&source: &usize| {
            let cuttings = cuttings(draft, source, cut);
            let define = |(rank, cutting)| {
                let single = self.definition(draft, source, cutting);
                (
                    source,
                    single.map(|single| self.offer(draft, source, rank, single, cutting)),
                )
            };
            cuttings
                .par_iter()
                .enumerate()
                .map(define)
                .collect::<Vec<_>>()
        };
        let mut offers = Vec::new();
        for (source, offer) in sources.par_iter().flat_map(learn).collect::<Vec<_>>() {
            match offer {
                // A leaner cut that leaves next to nothing has lost the symbol.
                Ok(offer) if offer.rank > 0 && offer.single.strokes() < PLAINEST => {}
                // So has one that leaves only a junction dot, unless no other cut will do.
                Ok(offer) if matches!(cut, Cut::Clean) && is_blot(&offer.traits) => {}
                Ok(offer) => offers.push(offer),
                Err(problem) => self.problems.extend([(source, problem)]),
            }
        }
        (self.problems).retain(|source, _| offers.iter().all(|offer| offer.source != *source));
        for offer in offers
            .iter_mut()
            .filter(|offer| offer.single.strokes() <= PLAINEST)
        {
            offer.limits = self.limits(draft, offer);
        }
        try_out(&mut offers, draft, &self.zooms)?;
        // Where several boxes show a whole shape, one bare stroke is a cutting that has lost it.
        let class = |offer: &Offer| &draft.boxes[offer.source].class;
        let is_shape = |offer: &&Offer| offer.single.strokes() > PLAINEST && offer.holds.len() > 1;
        (self.shaped).extend(offers.iter().filter(is_shape).map(class).cloned());
        offers.retain(|offer| offer.single.strokes() > 1 || !self.shaped.contains(class(offer)));
        Ok(offers)
    }

    /// A definition, with traits that allow for what the other boxes of its class show.
    fn offer(
        &self,
        draft: &Draft,
        source: usize,
        rank: usize,
        single: Single,
        cutting: &Cutting,
    ) -> Offer {
        let class = &draft.boxes[source].class;
        let (own, variety) = (single.traits(), self.varieties[class]);
        let is_inscribed = cutting.inscribed > 0;
        let traits = Traits {
            scale_play: Some(rounded(variety.size, 1)),
            stretch_play: Some(rounded(variety.stretch, 1)).filter(|&play| play > 1.0),
            ..own
        };
        Offer {
            is_inscribed,
            is_varied: !variety.is_slight(),
            ..Offer::new(source, rank, single, traits)
        }
    }

    /// What else a plain symbol of a legend is known by: the mark that is written at it.
    fn limits(&self, draft: &Draft, offer: &Offer) -> Vec<String> {
        let boxed = &draft.boxes[offer.source];
        let (board, zoom) = (draft.boards[boxed.board], self.zooms[boxed.board]);
        let (scene, area) = (&board.sheet.scene, board.to_pixels(boxed.bounds));

        let tag = tag_near(
            scene,
            area.center(),
            MARK_IN_LEGEND * area.size().max_side(),
        )
        .filter(|&tag| is_fixed_mark(tag) && draft.is_in_legend(boxed));
        let tagged = tag.map(|(letters, _)| {
            let reach = (MARK_ON_SHEET * area.size().max_side() / zoom).round();
            format!(
                "origin(Frame, Tagged),\n    tagged(Frame, Tagged, {reach}, {})",
                quote_atom(letters)
            )
        });
        tagged.into_iter().collect()
    }

    fn definition(
        &self,
        draft: &Draft,
        source: usize,
        cutting: &Cutting,
    ) -> Result<Single, Problem> {
        let boxed = &draft.boxes[source];
        let page = Page {
            zoom: self.zooms[boxed.board],
            ..cutting.picture(draft.boards[boxed.board]).into()
        };
        let poses = self
            .teacher
            .poses
            .get(&boxed.class)
            .copied()
            .unwrap_or_default();
        let looks = (page.grey.as_raw(), page.grey.width(), page.zoom.to_bits());
        let key = FxBuildHasher.hash_one((looks, poses.upright, poses.unmirrored));
        let known = || self.teacher.definitions.lock().expect("no holder panics");
        if let Some(single) = known().get(&key) {
            return single.clone();
        }
        let example = Example {
            poses,
            ..Example::new("", "", page)
        };
        let single = Single::of(&example).map_err(|error| match error {
            LearnError::Example { problem, .. } => problem,
            _ => Problem::Shapeless,
        });
        known().insert(key, single.clone());
        single
    }
}

/// The forms that are taken, as classes with numbers from 0. A class that is there at all has its first.
fn forms(rules: &Rules) -> BTreeSet<(String, usize)> {
    let numbered = rules.rules.iter().filter_map(|rule| {
        let [_, number] = rule.key()?.args_of("form")?;
        Some((
            rules.label(rule.class).to_owned(),
            (number.as_integer()? as usize).checked_sub(1)?,
        ))
    });
    numbered
        .chain(rules.classes.keys().map(|class| (class.clone(), 0)))
        .collect()
}

/// Whether a symbol is under about eight pens across.
fn is_blot(traits: &Traits) -> bool {
    traits.usual.is_some_and(|usual| usual[Cost::Small] > 0.7)
}
