//! The most specific definition of one picture.

use super::background::Background;
use super::definition::Definition;
use super::example::Study;
use super::figure::Figure;
use super::pins::open_pins;
use super::reading::{MOST_STROKES, best_reading};
use super::silhouette::Silhouette;
use super::{Example, LearnError, Problem};
use crate::ink::geometry::rounded;
use crate::ink::plot::Plot;
use crate::ink::read::Page;
use crate::model::{Cost, Costs, Settings};
use crate::spot::Matcher;

/// A picture with more parts than this is a drawing, not a symbol.
pub const MOST_PARTS: usize = 150;
/// A figure lies on its own example within this many pixels.
const OWN_SLACK: f64 = 1.5;

pub fn describe(example: &Example, background: &Background) -> Result<Definition, LearnError> {
    let studies = example.studies()?;
    let silhouette = Silhouette::of(&studies[0]);
    let traced = traced(example, studies);
    let is_better = |silhouette: &Silhouette| match &traced {
        Ok((definition, _)) => silhouette.beats(&definition.figure),
        Err(_) => true,
    };
    let outlined = silhouette.filter(is_better).and_then(Silhouette::figure);
    let outlined =
        outlined.and_then(|(figure, study)| Some((defined(example, figure, &study).ok()?, study)));
    let (mut definition, study) = outlined.map_or(traced, Ok)?;
    definition.answers = background.answers(&study.scene, definition.figure.from_study);
    Ok(definition)
}

fn traced(example: &Example, studies: Vec<Study>) -> Result<(Definition, Study), LearnError> {
    let is_crowded = studies[0].scene.drawing().strokes.len() > MOST_STROKES;
    let problem = if is_crowded {
        Problem::TooRich
    } else {
        Problem::Shapeless
    };
    let (figure, study) = best_reading(studies).ok_or_else(|| example.fault(problem))?;
    let mut wired = figure.clone();
    open_pins(&mut wired.parts, wired.pen);
    // With a wire on every end, a few loose bars have nothing left to be found by.
    let definition =
        defined(example, wired, &study).or_else(|_| defined(example, figure, &study))?;
    Ok((definition, study))
}

fn defined(example: &Example, figure: Figure, study: &Study) -> Result<Definition, LearnError> {
    if figure.parts.len() > MOST_PARTS {
        return Err(example.fault(Problem::TooRich));
    }
    let shapeless = || example.fault(Problem::Shapeless);
    let to_picture = (figure.from_study * study.from_page).inverse();
    let mut definition =
        Definition::new(figure, example.poses, to_picture).ok_or_else(shapeless)?;
    definition.usual = usual_costs(&definition, &example.page).ok_or_else(shapeless)?;
    Ok(definition)
}

/// The costs that a definition has on the picture of its symbol. Only a find's excess over them tells.
fn usual_costs(definition: &Definition, picture: &Page) -> Option<Costs> {
    let matcher = Matcher {
        plot: &Plot::of(picture),
        settings: &Settings::default(),
        traits: &definition.traits(),
        rule: 0,
    };
    let amounts = matcher.amounts(&definition.template, definition.to_picture, OWN_SLACK)?;
    Some(Costs::from_fn(|cost| match cost {
        Cost::Plain | Cost::Roomy | Cost::Busy | Cost::Tilt | Cost::Lettering => 0.0,
        _ => rounded(amounts[cost], 2),
    }))
}
