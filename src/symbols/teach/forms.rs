//! New clauses for the boxes that the rules miss.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use indexmap::IndexMap;
use kurbo::{Affine, Rect, Vec2};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::draft::Draft;
use super::generalise::{Generalisation, part_twins};
use super::isolate::Bottom;
use super::repeats::repeats;
use super::{Boxed, Teacher};
use crate::ink::geometry::polygon::overlap;
use crate::ink::geometry::{quantile, rounded};
use crate::ink::read::Page;
use crate::logic::engine::LoadError;
use crate::model::{Cost, Traits};
use crate::spot::{Match, Matcher};
use crate::symbols::Rules;
use crate::symbols::labels::Kind;
use crate::symbols::learn::{Definition, Example, LearnError, Problem, comment, describe};

/// Each round learns from twice as many boxes of a class as the last.
const ROUNDS: u32 = 5;
/// A box is roomy if its symbol's own box overlaps it by less than this.
const ROOMY: f64 = 0.6;
/// What is usual for a symbol is measured at so many of its instances, if there are this many.
const MEASURED: usize = 9;
const LEAST_MEASURED: usize = 3;
/// The costs that come of where a symbol stands, and those that come of how it is plotted.
const OF_INSTANCES: [Cost; 6] = [
    Cost::Crowding,
    Cost::Foreign,
    Cost::RunOn,
    Cost::Overrun,
    Cost::Misfit,
    Cost::Tone,
];
/// An instance lies within this many pixels of where the repeat put it.
const SLACK: f64 = 1.5;

/// Gives each box that the rules miss a clause, unless an earlier box's finds it. Tells why some boxes gave none.
pub fn add_forms(
    teacher: &Teacher,
    draft: &mut Draft,
) -> Result<BTreeMap<usize, Problem>, LoadError> {
    let zooms: Vec<f64> = (0..draft.boards.len())
        .map(|board| zoom(draft, board))
        .collect();
    // A box whose clause is in the rules already has been edited, and must not come back as it was.
    let edited = (draft.of_kind(Kind::Symbol))
        .filter(|(_, boxed)| draft.text.contains(&reference(boxed, draft)));
    let mut tried: BTreeSet<usize> = edited.map(|(index, _)| index).collect();
    let mut problems = BTreeMap::new();
    for round in 0..ROUNDS {
        let sources = missed(draft, &tried, 1 << round);
        if sources.is_empty() {
            break;
        }
        tried.extend(&sources);
        let symbols = generalised(draft, &sources, &mut problems);
        let define = |one: &Generalisation| {
            teacher.definition(draft, one, zooms[draft.boxes[one.source].board])
        };
        let definitions: Vec<_> = symbols.par_iter().map(define).collect();
        let (mut text, mut forms) = (draft.text.clone(), forms(&draft.rules));
        for (one, definition) in symbols.iter().zip(definitions) {
            let boxed = &draft.boxes[one.source];
            match definition {
                Ok((definition, traits)) => {
                    let variant =
                        (0..).find(|&variant| forms.insert((boxed.class.clone(), variant)));
                    let (name, reference) =
                        (&draft.boards[boxed.board].name, reference(boxed, draft));
                    let remark =
                        comment(&format!("Learned from a box on {name} ({reference})."), "");
                    text +=
                        &definition.paragraph(&boxed.class, variant.unwrap_or(0), &remark, &traits);
                }
                Err(problem) => problems.extend([(one.source, problem)]),
            }
        }
        draft.rewrite(text)?;
    }
    Ok(problems)
}

/// A board's pixels to one unit of the rules. They all share a unit, or they would disagree about each sheet's scale.
fn zoom(draft: &Draft, board: usize) -> f64 {
    let finds = draft.finds.iter().filter(|found| found.board == board);
    let answers = finds.map(|found| draft.measured(found));
    let middling = |least: f64| {
        let good = answers.clone().filter(|one| one.score() >= least);
        quantile(&mut good.map(Match::scale).collect::<Vec<_>>(), 0.5)
    };
    let scale = middling(draft.rules.settings.sure_score).or(middling(0.0));
    scale.map_or(draft.boards[board].page.zoom, |scale| rounded(scale, 2))
}

/// The first `count` boxes of each class that no clause of it explains, and that have not been `tried`.
fn missed(draft: &Draft, tried: &BTreeSet<usize>, count: usize) -> Vec<usize> {
    let mut missed = IndexMap::<&str, Vec<usize>>::new();
    for (index, boxed) in draft.of_kind(Kind::Symbol) {
        if !tried.contains(&index) && !draft.explains(boxed) {
            missed.entry(&boxed.class).or_default().push(index);
        }
    }
    missed
        .into_values()
        .flat_map(|own| own.into_iter().take(count))
        .collect()
}

fn generalised(
    draft: &Draft,
    sources: &[usize],
    problems: &mut BTreeMap<usize, Problem>,
) -> Vec<Generalisation> {
    let isolate = |&source: &usize| {
        let Boxed { board, bounds, .. } = draft.boxes[source];
        (
            source,
            Bottom::of(draft.boards[board], draft.boards[board].to_pixels(bounds)),
        )
    };
    let mut bottoms = Vec::new();
    for (source, bottom) in sources.par_iter().map(isolate).collect::<Vec<_>>() {
        match bottom {
            Ok(bottom) => bottoms.push((source, bottom)),
            Err(problem) => problems.extend([(source, problem)]),
        }
    }
    let repeats = repeats(draft, &bottoms);
    let mut all: Vec<Generalisation> = (bottoms.into_par_iter().zip(repeats))
        .map(|((source, bottom), repeats)| Generalisation::new(draft, source, bottom, repeats))
        .collect();
    part_twins(draft, &mut all);
    all
}

impl Teacher {
    /// The definition of the symbol in a box, on a board with `zoom` pixels to a unit, and its traits.
    fn definition(
        &self,
        draft: &Draft,
        symbol: &Generalisation,
        zoom: f64,
    ) -> Result<(Definition, Traits), Problem> {
        let (picture, to_page) = symbol.bottom.picture(&symbol.kept());
        let class = &draft.boxes[symbol.source].class;
        if let Ok(dir) = std::env::var("DBG") {
            symbol.dump(&dir, class);
            let name = format!("{dir}/cut_{}.png", class.replace('/', ""));
            if !std::path::Path::new(&name).exists() {
                picture.save(name).unwrap();
            }
        } // DBG
        let poses = self.poses.get(class).copied().unwrap_or_default();
        let looks = (picture.as_raw(), picture.width(), zoom.to_bits());
        let key = FxBuildHasher.hash_one((looks, poses.upright, poses.unmirrored));
        let known = || self.definitions.lock().expect("no holder panics");
        let remembered = known().get(&key).cloned();
        let definition = remembered.unwrap_or_else(|| {
            let example = Example {
                poses,
                is_isolated: true,
                ..Example::new(
                    "",
                    "",
                    Page {
                        zoom,
                        ..picture.into()
                    },
                )
            };
            describe(&example)
                .map(|(definition, _)| definition)
                .map_err(|error| match error {
                    LearnError::Example { problem, .. } => problem,
                    LearnError::NoExamples => Problem::Blank,
                })
        });
        known().insert(key, definition.clone());
        let definition = definition?;
        let traits = traits(draft, symbol, &definition, to_page * definition.to_picture);
        Ok((definition, traits))
    }
}

/// The traits of a definition that `map` lays on its box, with the tolerances that its instances show.
fn traits(draft: &Draft, symbol: &Generalisation, definition: &Definition, map: Affine) -> Traits {
    let mut traits = definition.traits();
    let home = (draft.boxes[symbol.source].board, Affine::IDENTITY);
    let instances: Vec<_> = symbol.instances().map(|one| (one.board, one.map)).collect();
    let spread = instances
        .iter()
        .step_by(instances.len().div_ceil(MEASURED).max(1));
    let amounts = |&(board, moved): &(usize, Affine)| {
        let matcher = Matcher {
            plot: &draft.boards[board].sheet.plot,
            settings: &draft.rules.settings,
            traits: &traits,
            rule: 0,
        };
        matcher.amounts(&definition.template, moved * map, SLACK)
    };
    let amounts: Vec<_> = spread.chain([&home]).filter_map(amounts).collect();
    for cost in OF_INSTANCES
        .into_iter()
        .filter(|_| amounts.len() >= LEAST_MEASURED)
    {
        let usual = quantile(
            &mut amounts.iter().map(|one| one[cost]).collect::<Vec<_>>(),
            0.5,
        );
        let own = &mut traits.usual_mut()[cost];
        *own = own.max(rounded(usual.unwrap_or(0.0), 2));
    }
    let drawn: Rect = map.inverse().transform_rect_bbox(symbol.bottom.area);
    if overlap(definition.extent(), drawn) < ROOMY {
        // Adding zero leaves no minus sign on a zero.
        traits.extent = Some(drawn.round() + Vec2::ZERO);
    }
    traits
}

/// Names a box in a comment, without saying where it lies.
fn reference(boxed: &Boxed, draft: &Draft) -> String {
    let board = draft.boards[boxed.board];
    let (page, place) = (board.page.number, board.to_pixels(boxed.bounds).round());
    let identity = format!("{} {page} {} {place}", board.name, boxed.class);
    format!("#{:08x}", crc32fast::hash(identity.as_bytes()))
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
