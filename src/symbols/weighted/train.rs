//! From the examples of some classes to the sketches and the weighted clauses of each.

use rayon::prelude::*;

use super::align::aligned;
use super::calibration::Calibration;
use super::clause::Clause;
use super::poses::{pose_clauses, turn_clauses};
use super::sketches::{self, Drawn};
use super::training_set::TrainingSet;
use super::trials::{Panel, can_hold_out};
use crate::ink::sketch::{Glyph, Leads, Pose, Sketch, Statement};

/// The weight of the fit. One that is half true gives no vote.
const FIT: f32 = 36.0;
/// The fit is calibrated alone and the clauses on zones are learned alone. Together they count for these shares.
const FIT_SHARE: f32 = 0.85;
const ZONES_SHARE: f32 = 0.5;
/// Leads are kept only if that spares the trials this much surprise, for the next picture may have longer wires.
const KEEPING_GAIN: f64 = 0.1;
/// Examples are turned for this share of what a picture pays, since the clauses on zones need them to lie alike.
const RELUCTANCE: f32 = 0.5;
/// The votes to beat in a picture, which refuses about four unknown symbols in five, and on a sheet, where most regions are no symbol.
const FLOORS: [f32; 2] = [-4.45, -2.0];
/// With too few examples to hold out, no sketches agree and no clauses on zones speak for a class.
const LONE_FLOORS: [f32; 2] = [-7.4, -8.1];
/// The floors follow this power of the sharpness. Where the votes are blunt the classes vary much, so a poorer fit must pass.
const FLOOR_POWER: f32 = 0.7;

/// What one class is written as.
pub struct ClassModel {
    pub sketches: Vec<Drawn>,
    pub clauses: Vec<Clause>,
}

/// The model of each class, and how a trial of their sketches went.
pub struct Trained {
    pub classes: Vec<ClassModel>,
    pub leads: Leads,
    /// The class of each trial, and the class that had the highest vote for it.
    pub outcomes: Vec<(usize, usize)>,
    /// Whether the trials were examples that had been held out. If not, they were distorted copies.
    pub is_held_out: bool,
    /// The vote that a class must pass to name a picture, and to be found on a sheet.
    pub floors: [f32; 2],
}

/// The examples as glyphs, and how well they name each other as they lie.
struct Survey {
    leads: Leads,
    glyphs: Vec<Vec<Glyph>>,
    calibration: Calibration,
    /// None if there are too few examples to hold any out.
    loss: Option<f64>,
}

/// Learns from the examples of each class. `advance` is called twice with the position of each.
pub fn train(examples: &[Vec<Sketch>], advance: impl Fn(usize)) -> Trained {
    let Survey {
        leads,
        glyphs,
        calibration,
        loss,
    } = Survey::best(examples);
    let is_held_out = loss.is_some();
    (0..examples.len()).for_each(&advance);

    let turns = turn_clauses(calibration.costs[0].map(|cost| cost * RELUCTANCE));
    let turned =
        |own: &Vec<Glyph>| aligned(own, &[&plain_clauses(0, own, &[])[..], &turns].concat());
    let (upright, poses): (Vec<_>, Vec<_>) = glyphs.par_iter().map(turned).unzip();

    let plain = |at: usize| plain_clauses(at, &upright[at], &poses[at]);
    let mut clauses = Vec::from_iter((0..upright.len()).map(plain));
    let panel = Panel {
        lying: &glyphs,
        sketched: &upright,
        clauses: &clauses,
        leads,
    };
    let trials = if is_held_out {
        panel.held_out()
    } else {
        panel.copies()
    };
    let calibration = calibration.by_class(&trials);
    (clauses.iter_mut().zip(&calibration.costs))
        .for_each(|(own, &costs)| own.extend(turn_clauses(costs)));

    // Copies are nearer to their example than another person's sketch is, so they say nothing of chances or of how a class varies.
    if is_held_out {
        let zones = TrainingSet::of(&upright).clauses();
        for ((own, zones), offset) in clauses
            .iter_mut()
            .zip(zones)
            .zip(calibration.offsets(&trials))
        {
            own[0].weight += offset;
            blend(own, calibration.sharpness, zones);
        }
    }
    (0..examples.len()).for_each(&advance);

    let model = |(own, clauses): (&Vec<Glyph>, _)| ClassModel {
        sketches: sketches::chosen(own, leads),
        clauses,
    };
    let floors = if is_held_out { FLOORS } else { LONE_FLOORS };
    Trained {
        classes: upright.par_iter().zip(clauses).map(model).collect(),
        leads,
        outcomes: trials.iter().map(|one| calibration.outcome(one)).collect(),
        is_held_out,
        floors: floors.map(|floor| floor * calibration.sharpness.powf(FLOOR_POWER)),
    }
}

impl Survey {
    /// With leads cut, or kept if the examples name each other better so.
    fn best(examples: &[Vec<Sketch>]) -> Self {
        if !can_hold_out(examples.iter().map(Vec::len)) {
            return Self::untried(examples, Leads::Cut);
        }
        let [cut, kept] =
            [Leads::Cut, Leads::Kept].map(|leads| Self::untried(examples, leads).tried());
        if kept.loss.map(|loss| loss + KEEPING_GAIN) < cut.loss {
            kept
        } else {
            cut
        }
    }

    fn untried(examples: &[Vec<Sketch>], leads: Leads) -> Self {
        let glyphs = |own: &Vec<Sketch>| {
            own.iter()
                .filter_map(|one| Glyph::of(one.clone(), leads))
                .collect()
        };
        Self {
            leads,
            glyphs: examples.par_iter().map(glyphs).collect(),
            calibration: Calibration::usual(examples.len()),
            loss: None,
        }
    }

    fn tried(self) -> Self {
        let (glyphs, leads) = (&self.glyphs, self.leads);
        let clauses =
            Vec::from_iter((0..glyphs.len()).map(|at| plain_clauses(at, &glyphs[at], &[])));
        let trials = Panel {
            lying: glyphs,
            sketched: glyphs,
            clauses: &clauses,
            leads,
        }
        .held_out();
        let calibration = Calibration::common(&trials, glyphs.len());
        Self {
            loss: Some(calibration.loss(&trials)),
            calibration,
            ..self
        }
    }
}

/// A constant, and then the clauses on the fit to a family and on poses. `poses` says how the examples lay.
fn plain_clauses(family: usize, examples: &[Glyph], poses: &[Pose]) -> Vec<Clause> {
    let fit = [
        Clause::new(-FIT / 2.0, []),
        Clause::new(FIT, [Statement::Fits(family)]),
    ];
    fit.into_iter()
        .chain(pose_clauses(examples, poses))
        .collect()
}

/// Sharpens some plain clauses, of which the first is the constant, and adds those on zones.
fn blend(clauses: &mut Vec<Clause>, sharpness: f32, zones: Vec<Clause>) {
    clauses
        .iter_mut()
        .for_each(|clause| clause.weight *= FIT_SHARE * sharpness);
    for Clause { weight, body } in zones {
        match body[..] {
            [] => clauses[0].weight += ZONES_SHARE * weight,
            _ => clauses.push(Clause::new(ZONES_SHARE * weight, body)),
        }
    }
}
