//! Turning the examples of a class so that they lie alike.

use crate::ink::sketch::{Grade, Grades, Pose};

/// The squared distance between two lists of degrees.
pub fn apart(one: &[f32], other: impl Iterator<Item = f32>) -> f32 {
    one.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum()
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
    for at in (0..views.len()).rev().cycle().take(2 * views.len()) {
        count(&mut others, at, poses[at], -share);
        let cost = |pose: Pose| (pose, apart(&others, degrees(at, pose)) * handicap(pose));
        let best = Pose::all()
            .map(cost)
            .min_by(|one, other| one.1.total_cmp(&other.1));
        poses[at] = best.map_or(poses[at], |(pose, _)| pose);
        count(&mut others, at, poses[at], share);
    }
    poses
}

/// Most examples lie as they should, so a turn must help clearly.
fn handicap(pose: Pose) -> f32 {
    match pose {
        Pose { tilt: 0, square: 0 } => 1.0,
        Pose { tilt: 0, .. } => 1.15,
        _ => 1.5,
    }
}
