//! Whether some examples call for weighted clauses, or definitions will do.

use indexmap::IndexMap;
use rayon::prelude::*;

use crate::ink::geometry::quantile;
use crate::ink::sketch::{Sketch, SymbolInk};
use crate::symbols::learn::{self, Example};
use crate::symbols::{Rules, Sheet};

/// How many examples are looked at for signs of a free hand.
const LOOKED_AT: usize = 24;
/// With less squareness than the first, a legend is freehand. Up to the second it is rough, or drawn with a mouse.
const SQUARENESS: (f64, f64) = (0.32, 0.65);
/// Then it is printed if its usual example is this true to lines and circles, or this symmetric.
const RULED: f64 = 0.5;
const SYMMETRIC: f64 = 0.6;
/// Definitions are tried on this many of the classes that have this many examples or more.
const TRIED_CLASSES: usize = 4;
const ENOUGH_EXAMPLES: usize = 3;
/// They are learned from the first of those, and must name this share of up to this many others.
const LEAST_NAMED: f64 = 0.7;
const TRIED_EXAMPLES: usize = 4;

/// Why definitions will not do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    #[error("the examples are drawn freehand")]
    Freehand,
    #[error("definitions named only {named} of {tried} examples that were held out")]
    Varied { named: usize, tried: usize },
}

/// None if definitions will do. It takes a small part of the time that learning those takes.
pub fn reason_to_weigh(examples: &[Example]) -> Option<Reason> {
    if is_freehand(examples) {
        return Some(Reason::Freehand);
    }
    let mut classes = IndexMap::<&str, Vec<&Example>>::new();
    examples
        .iter()
        .for_each(|example| classes.entry(&example.class).or_default().push(example));
    let count = classes.len();
    classes.retain(|_, own| own.len() >= ENOUGH_EXAMPLES);
    // Where few classes have several examples, those are styles, and each gets its definition.
    (2 * classes.len() > count).then_some(())?;
    let tried: Vec<&Vec<&Example>> = classes
        .values()
        .step_by(classes.len().div_ceil(TRIED_CLASSES))
        .collect();
    let (named, tried) = tried
        .into_par_iter()
        .map(|own| validate(own))
        .reduce(|| (0, 0), |one, other| (one.0 + other.0, one.1 + other.1));
    ((named as f64) < LEAST_NAMED * tried as f64).then_some(Reason::Varied { named, tried })
}

fn is_freehand(examples: &[Example]) -> bool {
    let sample = examples
        .par_iter()
        .step_by(examples.len().div_ceil(LOOKED_AT).max(1));
    let sketches: Vec<Sketch> = sample
        .map(|example| Sketch::of(&SymbolInk::of(&example.page.grey).ink))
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
    squareness < SQUARENESS.0
        || (squareness < SQUARENESS.1
            && lacks(Sketch::ruled_share, RULED)
            && lacks(Sketch::symmetry, SYMMETRIC))
}

/// How many of a class's other examples the definition of its first one holds of, and how many were tried.
fn validate(own: &[&Example]) -> (usize, usize) {
    let learned = learn::learn(&[own[0].clone()], || ()).ok();
    let rules = learned.and_then(|learned| Rules::parse("rules.pl", &learned.text).ok());
    let others = &own[1..own.len().min(1 + TRIED_EXAMPLES)];
    let holds = |example: &&&Example| {
        rules
            .as_ref()
            .is_some_and(|rules| matches!(rules.classify(&Sheet::new(&example.page)), Ok(Some(_))))
    };
    (others.iter().filter(holds).count(), others.len())
}
