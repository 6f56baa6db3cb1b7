//! New clauses for the boxes that the rules miss. Each is tried on the real sheets before it is kept.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use indexmap::IndexMap;
use kurbo::Vec2;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::constant::constant_part;
use super::cutting::Cutting;
use super::draft::Draft;
use super::offers::{Judge, Offer, PLAINEST, WELL_FOUND, try_out};
use super::{Boxed, Teacher, is_fixed_mark, overlap, pen_between};
use crate::facts::tag_near;
use crate::ink::geometry::{quantile, rounded};
use crate::ink::read::Page;
use crate::logic::engine::LoadError;
use crate::logic::syntax::quote_atom;
use crate::symbols::labels::Kind;
use crate::symbols::learn::{Example, LearnError, Problem, Single, comment};
use crate::symbols::measure::Measured;
use crate::symbols::{Rules, Traits};

/// So many boxes of a class are learned from in one round, and so many others show what is constant in each.
const TRIED: usize = 3;
const PEERS: usize = 4;
/// No symbol has a box with more pixels than this.
const LARGEST_BOX: f64 = 16e6;
/// A clause that is held to the size of its boxes may be this many times larger or smaller.
const SIZE_PLAY: f64 = 1.4;
/// It is held so if this many of its finds, and a quarter of them all, have other sizes.
const ODD_FINDS: usize = 5;
/// If as many, and half of them all, score under this, such finds are not counted.
const POOR: f64 = 0.8;
/// A box is roomy if its symbol's own box overlaps it by less than this.
const ROOMY: f64 = 0.6;

pub struct Search<'a> {
    teacher: &'a Teacher,
    /// For each board, its pixels to one unit of the rules that were there at the start.
    zooms: Vec<f64>,
    tried: BTreeSet<usize>,
    pub problems: BTreeMap<usize, Problem>,
}

/// Names a box in a comment, without saying where it lies.
fn reference(boxed: &Boxed, draft: &Draft) -> String {
    let board = draft.boards[boxed.board];
    let (page, place) = (board.page.number, board.to_pixels(boxed.bounds).round());
    let identity = format!("{} {page} {} {place}", board.name, boxed.class);
    format!("#{:08x}", crc32fast::hash(identity.as_bytes()))
}

impl<'a> Search<'a> {
    pub fn new(teacher: &'a Teacher, draft: &Draft) -> Self {
        // All the rules of a file share a unit, or they would disagree about each sheet's scale.
        let zoom = |board: usize| {
            let finds = draft.finds.iter().filter(|found| found.board == board);
            let answers = finds.map(|found| draft.measured(found));
            let middling = |least: f64| {
                let good = answers.clone().filter(|one| one.score.total() >= least);
                quantile(&mut good.map(Measured::scale).collect::<Vec<_>>(), 0.5)
            };
            let scale = middling(draft.rules.settings.sure_score).or(middling(0.0));
            scale.map_or(draft.boards[board].page.zoom, |scale| rounded(scale, 2))
        };
        // A box whose clause is in the rules already has been edited, and must not come back as it was.
        let edited = draft.of_kind(Kind::Symbol);
        let edited = edited.filter(|(_, boxed)| draft.text.contains(&reference(boxed, draft)));
        Self {
            teacher,
            zooms: (0..draft.boards.len()).map(zoom).collect(),
            tried: edited.map(|(index, _)| index).collect(),
            problems: BTreeMap::new(),
        }
    }

    /// One round. Tells whether there was any box to try.
    pub fn add_forms(&mut self, draft: &mut Draft) -> Result<bool, LoadError> {
        let mut missed = IndexMap::<&str, Vec<usize>>::new();
        for (index, boxed) in draft.of_kind(Kind::Symbol) {
            let score = |found| draft.measured(found).score.total();
            if draft.own_find(boxed).map(score) < Some(WELL_FOUND) {
                missed.entry(&boxed.class).or_default().push(index);
            }
        }
        let untried = missed.values().flat_map(|own| {
            let untried: Vec<_> = own.iter().filter(|one| !self.tried.contains(one)).collect();
            let step = untried.len().div_ceil(TRIED).max(1);
            untried.into_iter().step_by(step).copied()
        });
        let sources: Vec<usize> = untried.collect();
        if sources.is_empty() {
            return Ok(false);
        }
        self.tried.extend(&sources);
        let mut offers = self.offers(draft, &sources, false)?;
        let is_useless = |source: &usize| {
            let mut own = offers.iter().filter(|offer| offer.source == *source);
            !own.any(|offer| offer.holds.contains_key(source))
        };
        let spoilt: Vec<usize> = sources.iter().copied().filter(is_useless).collect();
        offers.extend(self.offers(draft, &spoilt, true)?);

        let (mut text, mut forms) = (draft.text.clone(), forms(&draft.rules));
        let judge = Judge::new(draft, &offers, self.teacher.is_complete);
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

    /// The clauses that some boxes give: cleaned, or as a last resort with all their ink.
    fn offers(
        &mut self,
        draft: &Draft,
        sources: &[usize],
        is_last_resort: bool,
    ) -> Result<Vec<Offer>, LoadError> {
        let learn = |&source: &usize| {
            let cuttings = cuttings(draft, source, is_last_resort);
            let define = |(rank, cutting)| (source, rank, self.definition(draft, source, cutting));
            cuttings
                .par_iter()
                .enumerate()
                .map(define)
                .collect::<Vec<_>>()
        };
        let mut offers = Vec::new();
        for (source, rank, single) in sources.par_iter().flat_map(learn).collect::<Vec<_>>() {
            match single {
                // A leaner cut that leaves next to nothing has lost the symbol.
                Ok(single) if rank > 0 && single.strokes() < PLAINEST => {}
                Ok(single) => offers.push(Offer::new(source, rank, single)),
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
        Ok(offers)
    }

    /// What else the plainest symbol is known by: its size, and in a legend the mark that is written at it.
    fn limits(&self, draft: &Draft, offer: &Offer) -> Vec<String> {
        let boxed = &draft.boxes[offer.source];
        let (board, zoom) = (draft.boards[boxed.board], self.zooms[boxed.board]);
        let (scene, area) = (&board.sheet.scene, board.to_pixels(boxed.bounds));
        let is_legend = |(_, table): (usize, &Boxed)| {
            table.board == boxed.board && table.bounds.contains(boxed.bounds.center())
        };
        let tag = tag_near(scene, area.center(), 1.5 * area.size().max_side())
            .filter(|&tag| is_fixed_mark(tag) && draft.of_kind(Kind::Legend).any(is_legend));
        let tagged = tag.map(|(letters, _)| {
            let reach = (2.0 * area.size().max_side() / zoom).round();
            format!(
                "origin(Frame, Tagged),\n    tagged(Frame, Tagged, {reach}, {})",
                quote_atom(letters)
            )
        });
        let pen = scene.pen() / zoom;
        [pen_between("Frame", pen / SIZE_PLAY, pen * SIZE_PLAY)]
            .into_iter()
            .chain(tagged)
            .collect()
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

/// The text of a chosen clause, with the sizes that its boxes show.
fn paragraph(offer: &Offer, variant: usize, letters: Option<String>, draft: &Draft) -> String {
    let boxed = &draft.boxes[offer.source];
    let (name, reference) = (&draft.boards[boxed.board].name, reference(boxed, draft));
    let remark = comment(&format!("Learned from a box on {name} ({reference})."), "");
    let own = offer.single.traits();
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
    let poor = offer.hits.iter().filter(|hit| hit.score < POOR).count();
    let is_loose = fit > POOR + 0.1 && poor >= ODD_FINDS.max(offer.hits.len() / 2);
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
        least_score: is_loose.then_some(POOR),
        ..own
    };

    let pens = || offer.holds.values().map(|hit| hit.pen);
    let usual =
        pens().fold(f64::MAX, f64::min) / SIZE_PLAY..=pens().fold(0.0, f64::max) * SIZE_PLAY;
    let odd = offer
        .hits
        .iter()
        .filter(|hit| !usual.contains(&hit.pen))
        .count();
    let mut limits = offer.limits.clone();
    if limits.is_empty() && odd >= ODD_FINDS.max(offer.hits.len() / 4) {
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

/// The ways to cut the symbol out of a box, the likeliest first.
fn cuttings(draft: &Draft, source: usize, is_last_resort: bool) -> Vec<Cutting> {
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
    if is_last_resort {
        return vec![plain.lettered(board), Cutting::whole(board, own.bounds)];
    }
    let peers = (draft.of_kind(Kind::Symbol))
        .filter(|&(index, boxed)| index != source && boxed.class == own.class && is_usable(boxed));
    let peers: Vec<Cutting> = peers.take(PEERS).map(|(_, boxed)| cleaned(boxed)).collect();
    let mut all: Vec<Cutting> = constant_part(&plain, &peers.iter().collect::<Vec<_>>())
        .into_iter()
        .collect();
    // With no others to compare, the doubtful ink is tried both in and out.
    let leaner = (peers.len() < 2).then(|| {
        let tidy = plain.tidied(board);
        [tidy.clone(), tidy.bare(board)]
    });
    all.push(plain);
    for next in leaner.into_iter().flatten() {
        let last = &all[all.len() - 1];
        if (last.ink.count() as f64 - next.ink.count() as f64) > 3.0 * last.pen * last.pen {
            all.push(next);
        }
    }
    all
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
