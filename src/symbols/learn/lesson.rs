//! One example with its trials and its definition, and testing that definition by running it.

use kurbo::Point;

use super::definition::Definition;
use super::example::Study;
use super::figure::Figure;
use super::negatives::differences;
use super::part::{distance_to, points_along};
use super::pins::open_pins;
use super::reading::{MOST_STROKES, best_reading};
use super::silhouette::Silhouette;
use super::tags::telling_letters;
use super::trials::{TRIALS, Trial, is_bare, trial};
use super::{Example, LearnError, Problem};
use crate::ink::geometry::{distance, greatest, rounded};
use crate::ink::plot::Plot;
use crate::ink::read::Page;
use crate::ink::scene::{Mark, mark};
use crate::logic::induce::coverage::Verdict;
use crate::model::{Cost, Costs, Settings};
use crate::spot::anchors::Sought;
use crate::spot::{Match, Matcher};
use crate::symbols::{Rules, Sheet};

/// A picture with more parts than this is a drawing, not a symbol.
pub const MOST_PARTS: usize = 150;
/// A rule that explains less of a rival than this simply loses to it wherever both hold.
const NEARLY_ALL: f64 = 0.8;
/// One that explains this much, with a score as high, cannot be told from the rival.
const ALL: f64 = 0.95;
/// A find is the trial's symbol if its middle is within this share of the size.
const SAME_PLACE: f64 = 0.15;
/// A stroke is explained by a claim within this many pens.
const CLAIMED_IN_PENS: f64 = 1.5;
/// A figure lies on its own example within this many pixels.
const OWN_SLACK: f64 = 1.5;
/// A symmetric rule needs one literal for each way in which it fits the rival.
const MOST_SEPARATING: usize = 4;

pub struct Lesson<'a> {
    pub example: &'a Example,
    pub definition: Definition,
    pub trials: Vec<Trial>,
}

/// How a definition fares on the example of another class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rivalry {
    Apart,
    /// It holds of a part of the rival, whose own rule explains more.
    Within,
    /// It holds of nearly all of the rival, or poorly of all.
    Close,
    /// It fits the rival as well as the rival's own rule does.
    Twin,
}

/// The definition of one example, and the study that it was read from.
pub fn describe(example: &Example) -> Result<(Definition, Study), LearnError> {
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
    outlined.map_or(traced, Ok)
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

impl<'a> Lesson<'a> {
    pub fn of(example: &'a Example) -> Result<Self, LearnError> {
        let (definition, study) = describe(example)?;
        let trial = |number| trial(&study, &definition.figure, example.poses, number);
        Ok(Self {
            example,
            trials: (0..TRIALS).map(trial).collect(),
            definition,
        })
    }

    /// The middle of the symbol's body in one of its trials.
    fn middle(&self, trial: &Trial) -> Point {
        middle(
            &self
                .definition
                .figure
                .body()
                .iter()
                .map(|mark| mark.mapped(trial.truth))
                .collect::<Vec<_>>(),
        )
    }

    /// The definition, with literals added that tell it from the `rivals` that it would be taken for.
    ///
    /// Its shape holds only of the `near` ones.
    pub fn separated(&self, rivals: &[&Lesson], near: &[&Lesson]) -> Definition {
        let mut definition = self.definition.clone();
        let figures = rivals.iter().map(|rival| &rival.definition.figure);
        definition.letters = telling_letters(&definition.figure, figures);
        let mut tester = Tester::new(&definition);
        for rival in near {
            for _ in 0..MOST_SEPARATING {
                let Some((Rivalry::Close | Rivalry::Twin, found)) = tester.rivalry(rival) else {
                    break;
                };
                let (own, laid_over) = (
                    &definition.figure,
                    found.map.inverse() * rival.trials[0].truth,
                );
                let mut offers = differences(own, &rival.definition.figure, laid_over).into_iter();
                let Some(part) = offers.find(|part| is_bare(part, own, &self.trials)) else {
                    break;
                };
                definition.add_difference(part, &rival.example.class);
                tester = Tester::new(&definition);
            }
        }
        definition
    }
}

fn middle(marks: &[Mark]) -> Point {
    mark::bounds(marks.iter().filter(|mark| mark.is_body())).center()
}

/// One definition as rules of its own. It is tested as `spot` will run it, from its text.
pub struct Tester(Rules);

impl Tester {
    pub fn new(definition: &Definition) -> Self {
        const CLASS: &str = "tested";
        let (clause, traits) = (definition.clauses(CLASS, 0), definition.traits());
        let text = format!("{clause}traits({CLASS}, {traits}).\n");
        Self(Rules::parse(CLASS, &text).expect("the learner writes well-formed rules"))
    }

    /// What it finds on a sheet that is drawn at a known `scale`.
    pub fn finds(&self, sheet: &Sheet, scale: f64) -> Option<Vec<Match>> {
        let mut matches = self.0.matches(sheet, Sought::At(scale)).ok()?;
        matches.retain(|one| self.0.may_count(one));
        Some(matches)
    }

    /// Whether it holds anywhere on a sheet, at any scale.
    pub fn holds_on(&self, sheet: &Sheet) -> bool {
        [Sought::At(1.0), Sought::Around(1.0)]
            .into_iter()
            .any(|sought| {
                let matches = self.0.matches(sheet, sought).unwrap_or_default();
                matches.iter().any(|one| self.0.may_count(one))
            })
    }

    /// Whether it finds the whole symbol of `lesson` in one of its trials.
    pub fn covers(&self, lesson: &Lesson, trial: &Trial) -> Verdict {
        let Some(finds) = self.finds(&trial.sheet, trial.scale()) else {
            return Verdict::OutOfSteps;
        };
        let size = lesson.definition.figure.size() * trial.scale();
        let is_it = |found: &Match| {
            distance(found.centre(), lesson.middle(trial)) <= SAME_PLACE * size
                && explained(found, lesson, trial) >= NEARLY_ALL
        };
        finds.iter().any(is_it).into()
    }

    /// The find that explains most of `rival`, among those of a size that a sheet would allow.
    pub fn rivalry(&self, rival: &Lesson) -> Option<(Rivalry, Match)> {
        let trial = &rival.trials[0];
        let finds = self.finds(&trial.sheet, trial.scale())?.into_iter();
        let shares = finds.map(|found| (explained(&found, rival, trial), found));
        let (share, found) = greatest(shares, |(share, _)| *share)?;
        let rivalry = match share {
            ALL.. if found.score() >= self.0.settings.sure_score => Rivalry::Twin,
            NEARLY_ALL.. => Rivalry::Close,
            _ => Rivalry::Within,
        };
        Some((rivalry, found))
    }
}

/// The share of the lesson's strokes and outlines that lie on what `found` claims.
fn explained(found: &Match, lesson: &Lesson, trial: &Trial) -> f64 {
    let figure = &lesson.definition.figure;
    let (points, marks) = (points_along(&figure.marks(), figure.pen), found.marks());
    let is_claimed = |&&point: &&Point| {
        distance_to(&marks, trial.truth * point) <= CLAIMED_IN_PENS * figure.pen * trial.scale()
    };
    points.iter().filter(is_claimed).count() as f64 / points.len().max(1) as f64
}
