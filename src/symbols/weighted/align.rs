//! Turning the examples of a class so that they lie alike.

use crate::ink::sketch::{Grade, Grades, Pose};

/// Most examples lie as they should, so a likeness counts as this much farther if it needs a quarter turn or a mirror, or a tilt.
const TURNED_FARTHER: f32 = 1.15;
const TILTED_FARTHER: f32 = 1.5;
/// Each example is turned this often, since the others may have moved after its first turn.
const ROUNDS: usize = 2;

/// The squared distance between two lists of degrees. None as soon as it passes `limit`.
pub fn apart(one: &[f32], other: impl Iterator<Item = f32>, limit: f32) -> Option<f32> {
    (one.iter().zip(other)).try_fold(0.0, |sum, (a, b)| {
        Some(sum + (a - b) * (a - b)).filter(|&sum| sum < limit)
    })
}

/// The pose of each example, given by its views, in which it is most like the others.
pub fn poses(views: &[Vec<Grades>]) -> Vec<Pose> {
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
