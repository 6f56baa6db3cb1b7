//! What there is to learn a class from: its examples, and copies of them in other hands.

use std::ops::Range;

use fastrand::Rng;
use kurbo::Affine;
use rayon::prelude::*;

use super::align::{self, apart};
use super::augmentation::redrawn;
use super::clause::Clause;
use super::rows::mean;
use crate::ink::sketch::{Glyph, Grade, Grades, Pose, Statement};
use crate::symbols::chance::uniform;

/// The classes share this many copies of their examples, but each gets at least and at most so many.
const ALL_COPIES: usize = 2400;
const COPIES: (usize, usize) = (200, 600);
/// For every so many of those it gets one more, far from square, which its rivals learn against.
const COPIES_A_TILT: usize = 4;
/// How loose a copy is, and how much looser for a lone example.
const LOOSENESS: f64 = 0.4;
const LONE_LOOSENESS: f64 = 0.6;
/// The chance that the thick ink of a lone example is only blots. More examples show that for themselves.
const LONE_BLOTS: f64 = 0.6;
/// A glyph nearer to a class's mean than this share of its scatter is no negative for it.
const TWIN: f32 = 0.7;
/// The votes against lying turned or mirrored. They only break ties, unless that is all that tells a class from a rival.
const TURNED: f32 = 1.0;
const MIRRORED: f32 = 0.6;
const TELLING_POSE: f32 = 2.5;
/// The clauses of a lone example are less sure, so its pose counts for this much more.
const LONE_POSE: f32 = 1.0;
/// The vote against lying out of square. Five poses in six do, so a wrong class has most chances there.
const TILTED: f32 = 2.0;
/// That vote for a class that, tilted, passes for a rival, as a diamond does for a box.
const TELLING_TILT: f32 = 4.0;
/// A pose costs nothing but this share once this share of the examples lie so.
const LEAST_COST: f32 = 0.1;
const USUAL_POSE: f32 = 0.4;
/// The degrees by which a copy that is far from square is turned.
const FAR_FROM_SQUARE: Range<f64> = 22.0..68.0;
/// One example in this many is held out to validate on.
pub const FOLDS: usize = 3;

/// An example as another hand might draw it.
pub struct Copy {
    pub example: usize,
    /// Far from square. It is a negative for the other classes, and nothing to its own.
    pub is_tilted: bool,
    pub grades: Grades,
}

/// The examples of a class, all lying one way, and copies of them.
pub struct Class {
    pub glyphs: Vec<Glyph>,
    /// How each lay.
    poses: Vec<Pose>,
    pub copies: Vec<Copy>,
    pub mean: Vec<f32>,
    /// The usual squared distance of a copy from the mean.
    pub scatter: f32,
}

impl Class {
    pub fn of(examples: &[Glyph], classes: usize, random: &mut Rng) -> Self {
        let poses = align::poses(&examples.par_iter().map(Glyph::views).collect::<Vec<_>>());
        let upright = |(glyph, pose): (&Glyph, &Pose)| Glyph {
            sketch: glyph.sketch.clone().mapped(pose.map().inverse()),
        };
        let glyphs: Vec<Glyph> = examples.iter().zip(&poses).map(upright).collect();
        let count = (ALL_COPIES / classes)
            .clamp(COPIES.0, COPIES.1)
            .max(glyphs.len());
        // The fewer the examples, the more of the variety must be made up.
        let looseness = LOOSENESS + LONE_LOOSENESS / glyphs.len() as f64;
        let copy = |at: usize| {
            let (example, is_tilted) = (at % glyphs.len(), at >= count);
            let mut sketch = redrawn(
                &glyphs[example],
                if at < glyphs.len() { 0.0 } else { looseness },
                random,
            );
            if random.f64() < LONE_BLOTS / glyphs.len().pow(2) as f64 {
                sketch.lose_thick_ink();
            }
            let tilt = if is_tilted {
                uniform(FAR_FROM_SQUARE, random)
            } else {
                0.0
            };
            Copy {
                example,
                is_tilted,
                grades: Grades::of(sketch.mapped(Affine::rotate(tilt.to_radians()))),
            }
        };
        let copies: Vec<Copy> = (0..count + count / COPIES_A_TILT).map(copy).collect();
        let mean = mean(
            copies[..count].iter().map(|copy| copy.grades.degrees(0)),
            Grade::COUNT,
        );
        let distances = copies[..count]
            .iter()
            .filter_map(|copy| apart(&mean, copy.grades.degrees(0), f32::INFINITY));
        Self {
            poses,
            scatter: distances.sum::<f32>() / count as f32,
            glyphs,
            copies,
            mean,
        }
    }

    /// Whether a glyph in the pose `square` is so like this class that it would be wrong to teach against it.
    pub fn resembles(&self, grades: &Grades, square: usize) -> bool {
        apart(&self.mean, grades.degrees(square), TWIN * self.scatter).is_some()
    }

    pub fn holds_out(&self, example: usize) -> bool {
        self.glyphs.len() >= FOLDS && example % FOLDS == 1
    }

    /// Its copies. On trial, not those of the examples that are held out.
    pub fn lessons(&self, is_trial: bool) -> impl Iterator<Item = &Copy> + Clone {
        self.copies
            .iter()
            .filter(move |copy| !(is_trial && self.holds_out(copy.example)))
    }

    /// Those of them that lie as the examples do.
    pub fn positives(&self, is_trial: bool) -> impl Iterator<Item = &Grades> + Clone {
        self.lessons(is_trial)
            .filter(|copy| !copy.is_tilted)
            .map(|copy| &copy.grades)
    }

    /// The poses in which `rival` would pass for this class.
    pub fn twin_poses(&self, rival: &Self) -> Vec<usize> {
        let is_twin = |&square: &usize| self.resembles(&rival.copies[0].grades, square);
        (1..Pose::SQUARES).filter(is_twin).collect()
    }

    /// What lying otherwise than the examples costs. It is little if they lay many ways themselves.
    pub fn pose_clauses(&self, has_twin: bool, has_tilted_twin: bool) -> [Clause; 3] {
        let habit = |is_odd: fn(&&Pose) -> bool| {
            let share = self.poses.iter().filter(is_odd).count() as f32 / self.poses.len() as f32;
            (1.0 - share / USUAL_POSE).max(LEAST_COST)
        };
        let [turned, mirrored] = if has_twin {
            [TELLING_POSE; 2]
        } else {
            [TURNED, MIRRORED].map(|cost| cost * (1.0 + LONE_POSE / self.poses.len() as f32))
        };
        let tilted = if has_tilted_twin {
            TELLING_TILT
        } else {
            TILTED
        };
        let (cost, tilted) = (
            turned * habit(|pose| pose.degrees() > 0),
            tilted * habit(|pose| pose.tilt > 0),
        );
        [
            Clause::new(-cost, [Statement::Turned]),
            Clause::new(
                -mirrored * habit(|pose| pose.is_mirrored()),
                [Statement::Mirrored],
            ),
            // Examples that lie at quarter turns are no excuse for a diamond to pass for a square.
            Clause::new(-tilted - (turned - cost), [Statement::Tilted]),
        ]
    }
}
