//! What it costs a class to lie otherwise than its examples do.

use std::ops::Range;

use super::clause::Clause;
use super::trials::TurnCosts;
use crate::ink::geometry::{distance, polygon};
use crate::ink::sketch::{Glyph, Pose, Sketch, Statement};

/// The votes against lying turned or mirrored. They only break ties.
const TURNED: f32 = 0.3;
const MIRRORED: f32 = 0.5;
/// The vote against lying out of square. A bare outline that does passes for another, as a box does for a diamond.
const TILTED: f32 = 2.5;
const TILTED_OUTLINE: f32 = 8.0;
/// A pose costs nothing but this share once this share of the examples lie so.
const LEAST_COST: f32 = 0.1;
const USUAL_POSE: f32 = 0.4;

/// The clauses on poses of a class, given the poses in which its examples lay.
pub fn pose_clauses(examples: &[Glyph], poses: &[Pose]) -> [Clause; 3] {
    let bare = examples.iter().filter(|one| is_bare_outline(&one.sketch));
    let tilted = if 2 * bare.count() > examples.len() {
        TILTED_OUTLINE
    } else {
        TILTED
    };
    let clause = |statement, votes: f32, is_odd: fn(&&Pose) -> bool| {
        let share = poses.iter().filter(is_odd).count() as f32 / examples.len() as f32;
        Clause::new(
            -votes * (1.0 - share / USUAL_POSE).max(LEAST_COST),
            [statement],
        )
    };
    [
        clause(Statement::Turned, TURNED, |pose| pose.degrees() > 0),
        clause(Statement::Mirrored, MIRRORED, |pose| pose.is_mirrored()),
        clause(Statement::Tilted, tilted, |pose| pose.tilt > 0),
    ]
}

/// The clauses that charge a picture, but no find on a sheet, for not being upright.
pub fn turn_clauses([turned, slanted]: TurnCosts) -> [Clause; 2] {
    [
        Clause::new(-turned, [Statement::TurnedPicture]),
        Clause::new(-slanted, [Statement::TurnedPicture, Statement::Tilted]),
    ]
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
