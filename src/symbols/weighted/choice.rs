//! Whether some examples call for weighted clauses, or definitions will do.

use fastrand::Rng;
use indexmap::IndexMap;
use rayon::prelude::*;

use super::augmentation::redrawn;
use super::trials::{ENOUGH_EXAMPLES, can_hold_out};
use crate::ink::geometry::quantile;
use crate::ink::read::Page;
use crate::ink::shape::likeness::picture;
use crate::ink::sketch::{Glyph, Leads, Sketch, SymbolInk};
use crate::symbols::Rules;
use crate::symbols::learn::{self, Example};

/// How many examples are looked at for signs of a free hand.
const LOOKED_AT: usize = 24;
/// With less squareness than the first, a legend is freehand. Up to the second it is rough, or drawn with a mouse.
const SQUARENESS: (f64, f64) = (0.32, 0.65);
/// Then it is printed if its usual example is this true to lines and circles, or this symmetric.
const RULED: f64 = 0.5;
const SYMMETRIC: f64 = 0.76;
/// No hand draws its usual symbol with strokes so many times as long as its size, as a plotter does a tree.
const INTRICATE: f64 = 4.0;
/// Definitions are tried on this many classes. Each is learned from its first example, and tried on this many pictures.
const TRIED_CLASSES: usize = 4;
const TRIALS: usize = 4;
/// The share of the trials that they must name. Freehand they must do better, since fewer of their misses are near ones.
const LEAST_NAMED: f64 = 0.7;
const LEAST_NAMED_FREEHAND: f64 = 0.9;
/// A trial counts as named from this score. One that barely holds would be lost among rivals.
const WELL_NAMED: f64 = 0.9;
/// A redrawn example is painted this many pixels across.
const PAINTED: f64 = 160.0;

/// What definitions were validated on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Trial {
    #[error("examples that were held out")]
    HeldOut,
    #[error("copies of the freehand examples, as other people might draw them")]
    Redrawn,
}

/// Why definitions will not do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("definitions named only {named} of {tried} {trial}")]
pub struct Reason {
    pub named: usize,
    pub tried: usize,
    pub trial: Trial,
}

/// Validates definitions on a few classes. None if they will do.
pub fn reason_to_weigh(examples: &[Example]) -> Option<Reason> {
    let mut classes = IndexMap::<&str, Vec<&Example>>::new();
    for example in examples {
        classes.entry(&example.class).or_default().push(example);
    }
    let is_freehand = is_freehand(examples);
    let trial = if can_hold_out(classes.values().map(Vec::len)) {
        classes.retain(|_, own| own.len() >= ENOUGH_EXAMPLES);
        Trial::HeldOut
    } else {
        // A few printed examples are styles, and each gets its definition. Votes are cast on skeletons, which say little of a pictogram.
        (is_freehand && !are_pictograms(examples)).then_some(Trial::Redrawn)?
    };
    let chosen = classes
        .values()
        .step_by(classes.len().div_ceil(TRIED_CLASSES));
    let trials: Vec<_> = chosen.map(|own| (own[0], trial.pictures(own))).collect();
    let count: usize = trials.iter().map(|(_, pictures)| pictures.len()).sum();
    let least = if is_freehand {
        LEAST_NAMED_FREEHAND
    } else {
        LEAST_NAMED
    };
    let (mut named, mut tried) = (0, 0);
    // Learning a definition is slow, so this stops once too many are missed.
    trials.iter().find_map(|(example, pictures)| {
        named += count_named(example, pictures);
        tried += pictures.len();
        ((tried - named) as f64 > (1.0 - least) * count as f64).then_some(Reason {
            named,
            tried,
            trial,
        })
    })
}

impl Trial {
    /// What to try the definition of the first of a class's examples on.
    fn pictures(self, own: &[&Example]) -> Vec<Page> {
        if self == Self::HeldOut {
            return own[1..]
                .iter()
                .take(TRIALS)
                .map(|example| example.page.clone())
                .collect();
        }
        let whole = Glyph::of(
            Sketch::of(&SymbolInk::of(&own[0].page.grey).ink),
            Leads::Kept,
        );
        let random = &mut Rng::with_seed(0);
        let copy = |glyph| picture(&redrawn(glyph, 1.0, random).painted(PAINTED), 0).into();
        whole.iter().cycle().take(TRIALS).map(copy).collect()
    }
}

fn sample(examples: &[Example]) -> impl IndexedParallelIterator<Item = &Example> {
    (examples.par_iter()).step_by(examples.len().div_ceil(LOOKED_AT).max(1))
}

fn are_pictograms(examples: &[Example]) -> bool {
    let heavy = sample(examples).filter(|one| learn::pictogram_pen(&one.page).is_some());
    2 * heavy.count() > sample(examples).len()
}

fn is_freehand(examples: &[Example]) -> bool {
    let sketches: Vec<Sketch> = sample(examples)
        .map(|example| Sketch::without_edges(&SymbolInk::of(&example.page.grey).ink))
        .collect();
    let all = |measure: fn(&Sketch) -> Option<f64>| {
        sketches
            .par_iter()
            .filter_map(measure)
            .collect::<Vec<f64>>()
    };
    let lacks =
        |measure, least: f64| quantile(&mut all(measure), 0.5).is_some_and(|usual| usual < least);
    // Two more that could be either keep one odd example from deciding.
    let shares = all(Sketch::squareness);
    let squareness = (shares.iter().sum::<f64>() + 1.0) / (shares.len() + 2) as f64;
    if !lacks(|sketch| Some(sketch.length() / sketch.size()), INTRICATE) {
        return false;
    }
    squareness < SQUARENESS.0
        || (squareness < SQUARENESS.1
            && lacks(Sketch::ruled_share, RULED)
            && lacks(Sketch::symmetry, SYMMETRIC))
}

/// How many of some pictures the definition of `example` holds of.
fn count_named(example: &Example, pictures: &[Page]) -> usize {
    let learned = learn::learn(std::slice::from_ref(example), || ()).ok();
    let Some(rules) = learned.and_then(|learned| Rules::parse("rules.pl", &learned.text).ok())
    else {
        return 0;
    };
    let holds = |page: &&Page| {
        (rules.name(page)).is_ok_and(|naming| naming.ranking.iter().any(|one| one.1 >= WELL_NAMED))
    };
    pictures.par_iter().filter(holds).count()
}
