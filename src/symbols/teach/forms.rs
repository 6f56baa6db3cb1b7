//! New clauses for the boxes that the rules miss. Each is tried on the real sheets before it is kept.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::constant::constant_part;
use super::cutting::Cutting;
use super::draft::Draft;
use super::{Boxed, Teacher};
use crate::ink::geometry::{quantile, rounded};
use crate::ink::read::Page;
use crate::logic::engine::LoadError;
use crate::logic::syntax::quote_atom;
use crate::symbols::labels::Kind;
use crate::symbols::learn::{Example, LearnError, Problem, Single, comment, header};
use crate::symbols::{Rules, Traits};

/// A box whose find scores less still gets a clause of its own, for its like may score less again.
const WELL_FOUND: f64 = 0.7;
/// So many boxes of a class are learned from in one round, and so many others show what is constant in each.
const TRIED: usize = 3;
const PEERS: usize = 4;
/// No symbol has a box with more pixels than this.
const LARGEST_BOX: f64 = 16e6;

pub struct Search<'a> {
    teacher: &'a Teacher,
    /// For each board, its pixels to one unit of the rules that were there at the start.
    zooms: Vec<f64>,
    tried: BTreeSet<usize>,
    pub problems: BTreeMap<usize, Problem>,
}

/// A clause that might be added.
struct Offer {
    /// The box that it was learned from.
    source: usize,
    single: Single,
    /// Its score and its scale in each box of the class that it holds in.
    holds: BTreeMap<usize, (f64, f64)>,
}

/// Names a box in a comment, without saying where it lies.
fn reference(boxed: &Boxed, draft: &Draft) -> String {
    let board = draft.boards[boxed.board];
    let size = board.to_pixels(boxed.bounds).round();
    let identity = format!(
        "{} {} {} {size}",
        board.name, board.page.number, boxed.class
    );
    format!("#{:08x}", crc32fast::hash(identity.as_bytes()))
}

impl<'a> Search<'a> {
    pub fn new(teacher: &'a Teacher, draft: &Draft) -> Self {
        // All the rules of a file share a unit, or they would disagree about each sheet's scale.
        let zoom = |board: usize| {
            let finds = draft.finds.iter().filter(|found| found.board == board);
            let answers = finds.map(|found| draft.measured(found));
            let votes = |one: &_| vec![rounded(crate::symbols::measure::Measured::scale(one), 2)];
            let sure = (answers.clone())
                .filter(|one| one.score.total() >= draft.rules.settings.sure_score);
            quantile(&mut sure.flat_map(votes).collect::<Vec<_>>(), 0.5)
                .or_else(|| quantile(&mut answers.flat_map(votes).collect::<Vec<_>>(), 0.5))
                .unwrap_or(draft.boards[board].page.zoom)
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

        let (mut text, mut keys) = (draft.text.clone(), keys(&draft.rules));
        for (class, boxes) in missed {
            let own = offers
                .iter()
                .filter(|one| draft.boxes[one.source].class == class);
            for offer in chosen(own.collect(), boxes) {
                let variant = (0..).find(|&variant| keys.insert(key(class, variant)));
                text += &self.paragraph(offer, variant.unwrap_or(0), draft);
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
            let define = |cutting| (source, self.definition(draft, source, cutting));
            cuttings.par_iter().map(define).collect::<Vec<_>>()
        };
        let mut offers = Vec::new();
        for (source, single) in sources.par_iter().flat_map(learn).collect::<Vec<_>>() {
            match single {
                Ok(single) => offers.push(Offer {
                    source,
                    single,
                    holds: BTreeMap::new(),
                }),
                Err(problem) => self.problems.extend([(source, problem)]),
            }
        }
        self.problems
            .retain(|source, _| offers.iter().all(|offer| offer.source != *source));

        let clause = |(number, offer): (usize, &Offer)| {
            let (class, traits) = (format!("offer{number}"), offer.single.traits());
            format!(
                "{}traits({class}, {traits}).\n",
                offer.single.text(&class, 0, "")
            )
        };
        let clauses: String = offers.iter().enumerate().map(clause).collect();
        let rules = Rules::parse(draft.file, &(header() + &clauses))?;
        for (number, board) in draft.boards.iter().enumerate() {
            for answer in board.answers(&rules, draft.rules.settings.least_score)? {
                let (offer, bounds) = (
                    &mut offers[answer.rule],
                    rules.find(&answer, &board.sheet).bounds,
                );
                let class = &draft.boxes[offer.source].class;
                for (index, boxed) in draft.of_kind(Kind::Symbol) {
                    if boxed.board == number && boxed.class == *class && boxed.is_about(bounds) {
                        let fit = (answer.score.total(), answer.scale() / self.zooms[number]);
                        let best = offer.holds.entry(index).or_insert(fit);
                        *best = if fit.0 > best.0 { fit } else { *best };
                    }
                }
            }
        }
        Ok(offers)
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

    fn paragraph(&self, offer: &Offer, variant: usize, draft: &Draft) -> String {
        let boxed = &draft.boxes[offer.source];
        let (name, reference) = (&draft.boards[boxed.board].name, reference(boxed, draft));
        let remark = comment(&format!("Learned from a box on {name} ({reference})."), "");
        // The boxes show how much the symbol's size varies.
        let own = offer.single.traits();
        let spread = offer
            .holds
            .values()
            .map(|(_, scale)| scale.max(scale.recip()));
        let spread = rounded(spread.fold(1.0, f64::max) + 0.04, 1);
        let traits = Traits {
            scale_play: own.scale_play.map(|play| play.max(spread)),
            ..own
        };
        format!(
            "\n{}traits({}, {traits}).\n",
            offer.single.text(&boxed.class, variant, &remark),
            written_key(&boxed.class, variant)
        )
    }
}

/// The ways to cut the symbol out of a box, the most general first.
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
    if is_last_resort {
        return vec![
            cleaned(own).lettered(board),
            Cutting::whole(board, own.bounds),
        ];
    }
    let peers = (draft.of_kind(Kind::Symbol))
        .filter(|&(index, boxed)| index != source && boxed.class == own.class && is_usable(boxed));
    let peers: Vec<Cutting> = peers.take(PEERS).map(|(_, boxed)| cleaned(boxed)).collect();
    let plain = cleaned(own);
    let constant = constant_part(&plain, &peers.iter().collect::<Vec<_>>());
    constant.into_iter().chain([plain]).collect()
}

/// Few offers that between them hold well in the `missed` boxes.
fn chosen(offers: Vec<&Offer>, mut missed: Vec<usize>) -> Vec<&Offer> {
    let mut chosen: Vec<&Offer> = Vec::new();
    loop {
        let worth = |offer: &&Offer| {
            let scores = missed.iter().filter_map(|one| offer.holds.get(one));
            // Of two that hold as well, the shorter is the more general.
            scores.map(|(score, _)| score.min(0.9)).sum::<f64>()
                - 1e-3 * offer.single.length() as f64
        };
        let is_new = |offer: &&Offer| {
            missed.contains(&offer.source) && offer.holds.contains_key(&offer.source)
        };
        let best = (offers.iter().copied().filter(is_new))
            .min_by(|one, other| worth(other).total_cmp(&worth(one)));
        let Some(best) = best else {
            return chosen;
        };
        let is_met = |one: &usize| best.holds.get(one).is_some_and(|fit| fit.0 >= WELL_FOUND);
        missed.retain(|one| *one != best.source && !is_met(one));
        chosen.push(best);
    }
}

fn written_key(class: &str, variant: usize) -> String {
    match variant {
        0 => quote_atom(class).into_owned(),
        _ => format!("form({}, {})", quote_atom(class), variant + 1),
    }
}

fn key(class: &str, variant: usize) -> (String, usize) {
    (class.to_owned(), variant)
}

/// The forms that are taken. A class that is there at all has its first.
fn keys(rules: &Rules) -> BTreeSet<(String, usize)> {
    let forms = rules.rules.iter().filter_map(|rule| {
        let [_, number] = rule.key()?.args_of("form")?;
        Some(key(
            rules.label(rule.class),
            (number.as_integer()? as usize).checked_sub(1)?,
        ))
    });
    let first = rules.classes.keys().map(|class| key(class, 0));
    forms.chain(first).collect()
}
