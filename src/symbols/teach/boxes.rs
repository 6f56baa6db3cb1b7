//! From a box on a sheet to a definition: its ink is isolated, generalised over its repeats, and described.

use std::hash::BuildHasher;

use kurbo::{Affine, Point, Rect, Vec2};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::draft::Draft;
use super::forms::Described;
use super::generalise::{Generalisation, part_twins};
use super::isolate::Bottom;
use super::repeats::{Repeat, repeats};
use super::{Boxed, Teacher};
use crate::ink::geometry::polygon::overlap;
use crate::ink::geometry::{quantile, rounded, scale_of};
use crate::ink::read::Page;
use crate::model::{Cost, Costs, Traits};
use crate::spot::{Match, Matcher};
use crate::symbols::learn::{Background, Definition, Example, LearnError, Problem, describe};

/// A box is roomy if its symbol's own box overlaps it by less than this.
const ROOMY: f64 = 0.6;
/// What is usual for a symbol is measured at so many of its instances.
const MEASURED: usize = 9;
/// The costs that come of how a symbol is plotted.
const OF_PLOTTING: [Cost; 6] = [
    Cost::Small,
    Cost::Pale,
    Cost::Uneven,
    Cost::Misfit,
    Cost::Tone,
    Cost::Crowding,
];
/// Those that come of where it stands, which it takes so many instances to show.
const OF_STANDING: [Cost; 3] = [Cost::Foreign, Cost::RunOn, Cost::Overrun];
const LEAST_MEASURED: usize = 3;
/// A clause that fits its own symbol worse than this describes it badly, and would fit much else if forgiven more.
const MOST_FORGIVEN: f64 = 0.25;
/// An instance lies within this many pixels of where the repeat put it.
const SLACK: f64 = 1.5;

impl Teacher {
    pub(super) fn described(&self, draft: &Draft, sources: &[usize]) -> Vec<Described> {
        let isolate = |&source: &usize| {
            let Boxed { board, bounds, .. } = draft.boxes[source];
            (
                source,
                Bottom::of(draft.boards[board], draft.boards[board].to_pixels(bounds)),
            )
        };
        let (mut bottoms, mut described) = (Vec::new(), Vec::new());
        for (source, bottom) in sources.par_iter().map(isolate).collect::<Vec<_>>() {
            match bottom {
                Ok(bottom) => bottoms.push((source, bottom)),
                Err(problem) => described.push((source, Err(problem))),
            }
        }
        let repeats = repeats(draft, &bottoms);
        let mut symbols: Vec<Generalisation> = (bottoms.into_par_iter().zip(repeats))
            .map(|((source, bottom), repeats)| Generalisation::new(draft, source, bottom, repeats))
            .collect();
        part_twins(draft, &mut symbols);
        let background = Background::of(&draft.rules);
        described.par_extend(
            (symbols.par_iter()).map(|one| (one.source, self.definition(draft, one, &background))),
        );
        described
    }

    fn definition(
        &self,
        draft: &Draft,
        symbol: &Generalisation,
        background: &Background,
    ) -> Result<(Definition, Traits), Problem> {
        let (picture, to_page) = symbol
            .bottom
            .picture(&symbol.kept(), usual_darkness(draft, symbol));
        let Boxed { class, board, .. } = &draft.boxes[symbol.source];
        let (poses, zoom) = (
            self.poses.get(class).copied().unwrap_or_default(),
            zoom(draft, *board) / scale_of(to_page),
        );
        let looks = (picture.as_raw(), picture.width(), zoom.to_bits());
        let key =
            FxBuildHasher.hash_one((looks, poses.upright, poses.unmirrored, background.text()));
        let known = || self.definitions.lock().expect("no holder panics");
        let remembered = known().get(&key).cloned();
        let definition = remembered.unwrap_or_else(|| {
            let example = Example {
                poses,
                is_isolated: true,
                is_exact: symbol.bottom.is_drawn,
                ..Example::new(
                    "",
                    "",
                    Page {
                        zoom,
                        ..picture.into()
                    },
                )
            };
            describe(&example, background).map_err(|error| match error {
                LearnError::Example { problem, .. } => problem,
                _ => Problem::Blank,
            })
        });
        known().insert(key, definition.clone());
        let definition = definition?;
        let traits = traits(draft, symbol, &definition, to_page * definition.to_picture);
        Ok((definition, traits))
    }
}

/// A few of a symbol's instances, from the likest to the least like.
fn measured(symbol: &Generalisation) -> Vec<&Repeat> {
    let all: Vec<&Repeat> = symbol.instances().collect();
    let step = all.len().div_ceil(MEASURED).max(1);
    all.into_iter().step_by(step).collect()
}

/// How dark most instances are at a point of the box's page. `None` if there are too few.
fn usual_darkness(draft: &Draft, symbol: &Generalisation) -> Option<impl Fn(Point) -> f64> {
    /// An instance may lie so many pixels off.
    const ABOUT: [(f64, f64); 5] = [(0.0, 0.0), (0.7, 0.0), (0.0, 0.7), (-0.7, 0.0), (0.0, -0.7)];
    let instances = Some(measured(symbol)).filter(|all| all.len() >= LEAST_MEASURED)?;
    Some(move |point: Point| {
        let darkest = |one: &&Repeat| {
            let shade = &draft.boards[one.board].sheet.plot.shade;
            (ABOUT
                .iter()
                .map(|&way| f64::from(shade.at(one.map * (point + way)))))
            .fold(0.0, f64::max)
        };
        quantile(&mut instances.iter().map(darkest).collect::<Vec<_>>(), 0.5).unwrap_or(f64::MAX)
    })
}

/// A board's pixels to one unit of the rules. They all share a unit, or they would disagree about each sheet's scale.
pub fn zoom(draft: &Draft, board: usize) -> f64 {
    let finds = draft.finds.iter().filter(|found| found.board == board);
    let answers = finds.map(|found| draft.measured(found));
    let sure = answers.filter(|one| one.score() >= draft.rules.settings.sure_score);
    let scale = quantile(&mut sure.map(Match::scale).collect::<Vec<_>>(), 0.5);
    scale.map_or(draft.boards[board].page.zoom, |scale| rounded(scale, 2))
}

/// The traits of a definition that `map` lays on its box, with the tolerances that its instances show.
fn traits(draft: &Draft, symbol: &Generalisation, definition: &Definition, map: Affine) -> Traits {
    let mut traits = definition.traits();
    let amounts = |board: usize, moved: Affine| {
        let matcher = Matcher {
            plot: &draft.boards[board].sheet.plot,
            settings: &draft.rules.settings,
            traits: &traits,
            rule: 0,
        };
        matcher.amounts(&definition.template, moved * map, SLACK)
    };
    let home = amounts(draft.boxes[symbol.source].board, Affine::IDENTITY).unwrap_or_default();
    let others: Vec<Costs> = (measured(symbol)
        .iter()
        .filter_map(|one| amounts(one.board, one.map)))
    .collect();
    let of_standing = OF_STANDING
        .into_iter()
        .filter(|_| others.len() >= LEAST_MEASURED);
    for cost in OF_PLOTTING.into_iter().chain(of_standing) {
        // The box may be untidy, and the repeats may be other things, so a cost is usual only as far as both have it.
        let usual = quantile(
            &mut others.iter().map(|one| one[cost]).collect::<Vec<_>>(),
            0.5,
        );
        let usual = home[cost].min(usual.unwrap_or(f64::MAX));
        let own = &mut traits.usual_mut()[cost];
        *own = own.max(rounded(usual, 2));
    }
    for cost in [Cost::Misfit, Cost::Uneven] {
        let own = &mut traits.usual_mut()[cost];
        *own = own.min(MOST_FORGIVEN);
    }
    let drawn: Rect = map.inverse().transform_rect_bbox(symbol.bottom.area);
    if overlap(definition.extent(), drawn) < ROOMY {
        // Adding zero leaves no minus sign on a zero.
        traits.extent = Some(drawn.round() + Vec2::ZERO);
    }
    traits
}

/// Names a box in a comment, without saying where it lies.
pub fn reference(boxed: &Boxed, draft: &Draft) -> String {
    let board = draft.boards[boxed.board];
    let (page, place) = (board.page.number, board.to_pixels(boxed.bounds).round());
    let identity = format!("{} {page} {} {place}", board.name, boxed.class);
    format!("#{:08x}", crc32fast::hash(identity.as_bytes()))
}
