//! Turning the examples of a class so that they lie alike.

use std::ops::Range;

use rayon::prelude::*;

use super::clause::Clause;
use crate::ink::geometry::{distance, polygon};
use crate::ink::sketch::{Glyph, Grade, Grades, Pose, Sketch, Statement};

/// Most examples lie as they should, so a likeness counts as this much farther if it needs a quarter turn or a mirror, or a tilt.
const TURNED_FARTHER: f32 = 1.15;
const TILTED_FARTHER: f32 = 1.5;
/// Where under this share of all the examples seem turned, most of those are only drawn otherwise. Then both count to this power.
const SELDOM_TURNED: f32 = 0.25;
const RELUCTANCE: i32 = 4;
/// Each example is turned this often, since the others may have moved after its first turn.
const ROUNDS: usize = 2;

/// One example in this many is held out to validate on.
pub const FOLDS: usize = 3;
/// The votes against lying turned or mirrored. On a sheet they only break ties, but pictures mostly lie as their examples do.
const TURNED: f32 = 0.3;
const MIRRORED: f32 = 0.5;
const TURNED_PICTURE: f32 = 3.5;
/// The vote against lying out of square. A bare outline that does passes for another, as a box does for a diamond.
const TILTED: f32 = 2.5;
const TILTED_OUTLINE: f32 = 8.0;
/// A pose costs nothing but this share once this share of the examples lie so.
const LEAST_COST: f32 = 0.1;
const USUAL_POSE: f32 = 0.4;

/// The examples of a class, all lying one way.
pub struct Aligned {
    pub glyphs: Vec<Glyph>,
    /// How each lay.
    poses: Vec<Pose>,
}

impl Aligned {
    /// The examples of each class.
    pub fn all(classes: &[Vec<Glyph>]) -> Vec<Self> {
        let both = |examples: &Vec<Glyph>| {
            let views: Vec<_> = examples.par_iter().map(Glyph::views).collect();
            [1, RELUCTANCE].map(|reluctance| poses(&views, reluctance))
        };
        let poses: Vec<_> = classes.par_iter().map(both).collect();
        let eager = || poses.iter().flat_map(|[eager, _]| eager);
        let turned = eager().filter(|&&pose| pose != Pose::default()).count();
        let is_upright = (turned as f32) < SELDOM_TURNED * eager().count() as f32;
        let aligned = |(examples, [eager, reluctant]): (&Vec<Glyph>, [Vec<Pose>; 2])| {
            let poses = if is_upright { reluctant } else { eager };
            let upright =
                |(glyph, pose): (&Glyph, &Pose)| glyph.clone().mapped(pose.map().inverse());
            let glyphs = examples.iter().zip(&poses).map(upright).collect();
            Self { glyphs, poses }
        };
        classes.iter().zip(poses).map(aligned).collect()
    }

    pub fn holds_out(&self, example: usize) -> bool {
        self.glyphs.len() >= FOLDS && example % FOLDS == 1
    }

    pub fn held_out(&self) -> impl Iterator<Item = &Glyph> {
        (0..self.glyphs.len())
            .filter(|&at| self.holds_out(at))
            .map(|at| &self.glyphs[at])
    }

    /// Its examples. On trial, not those that are held out.
    pub fn learned(&self, is_trial: bool) -> impl Iterator<Item = &Glyph> {
        let kept = (0..self.glyphs.len()).filter(move |&at| !(is_trial && self.holds_out(at)));
        kept.map(|at| &self.glyphs[at])
    }

    /// What lying otherwise than the examples costs. It is little if they lay many ways themselves.
    pub fn pose_clauses(&self) -> [Clause; 4] {
        let is_bare = 2 * self
            .glyphs
            .iter()
            .filter(|one| is_bare_outline(&one.sketch))
            .count()
            > self.glyphs.len();
        let cost = |votes: f32, is_odd: fn(&&Pose) -> bool| {
            let share = self.poses.iter().filter(is_odd).count() as f32 / self.poses.len() as f32;
            -votes * (1.0 - share / USUAL_POSE).max(LEAST_COST)
        };
        [
            (Statement::Turned, cost(TURNED, |pose| pose.degrees() > 0)),
            (
                Statement::Mirrored,
                cost(MIRRORED, |pose| pose.is_mirrored()),
            ),
            (
                Statement::Tilted,
                cost(if is_bare { TILTED_OUTLINE } else { TILTED }, |pose| {
                    pose.tilt > 0
                }),
            ),
            (
                Statement::TurnedPicture,
                cost(TURNED_PICTURE, |pose| **pose != Pose::default()),
            ),
        ]
        .map(|(statement, weight)| Clause::new(weight, [statement]))
    }
}

/// Whether its strokes run once round its hull, and nowhere else.
fn is_bare_outline(sketch: &Sketch) -> bool {
    const LENGTHS: Range<f64> = 0.85..1.2;
    let hull = polygon::hull(sketch.points().collect());
    let perimeter: f64 = polygon::sides(&hull)
        .map(|(from, to)| distance(from, to))
        .sum();
    LENGTHS.contains(&(sketch.length() / perimeter))
}

/// The squared distance between two lists of degrees. None as soon as it passes `limit`.
pub fn apart(one: &[f32], other: impl Iterator<Item = f32>, limit: f32) -> Option<f32> {
    (one.iter().zip(other)).try_fold(0.0, |sum, (a, b)| {
        Some(sum + (a - b) * (a - b)).filter(|&sum| sum < limit)
    })
}

/// The pose of each example, given by its views, in which it is most like the others.
fn poses(views: &[Vec<Grades>], reluctance: i32) -> Vec<Pose> {
    let handicap = |pose: Pose| handicap(pose).powi(reluctance);
    let degrees = |at: usize, pose: Pose| views[at][pose.tilt].degrees(pose.square);
    let mut poses = vec![Pose::default(); views.len()];
    let mut others = vec![0.0; Grade::COUNT];
    let share = 1.0 / (views.len() as f32 - 1.0);
    let count = |others: &mut [f32], at: usize, pose: Pose, share: f32| {
        others
            .iter_mut()
            .zip(degrees(at, pose))
            .for_each(|(mean, degree)| *mean += share * degree);
    };
    if views.len() < 2 {
        return poses;
    }
    (0..views.len()).for_each(|at| count(&mut others, at, poses[at], share));
    // The first example goes last, so that of two it is the one that stays.
    for at in (0..views.len()).rev().cycle().take(ROUNDS * views.len()) {
        count(&mut others, at, poses[at], -share);
        let mut least = f32::INFINITY;
        for pose in Pose::all() {
            if let Some(distance) = apart(&others, degrees(at, pose), least / handicap(pose)) {
                (poses[at], least) = (pose, distance * handicap(pose));
            }
        }
        count(&mut others, at, poses[at], share);
    }
    poses
}

fn handicap(pose: Pose) -> f32 {
    match pose {
        Pose { tilt: 0, square: 0 } => 1.0,
        Pose { tilt: 0, .. } => TURNED_FARTHER,
        _ => TILTED_FARTHER,
    }
}
