//! What there is to learn a class from: its examples, and copies of them in other hands.

use fastrand::Rng;
use kurbo::Affine;
use rayon::prelude::*;

use super::align::{self, apart};
use super::clause::Clause;
use super::hand::redrawn;
use crate::ink::sketch::{Glyph, Grade, Grades, Pose, Statement};

/// How many copies of a class's examples it learns from, and how many few classes share among them.
const COPIES: usize = 200;
const ALL_COPIES: usize = 2400;
/// How loose a copy is, and how much looser for a lone example.
const LOOSENESS: f64 = 0.4;
const LONE_LOOSENESS: f64 = 0.6;
/// A glyph nearer to a class's mean than this share of its scatter is no negative for it.
const TWIN: f32 = 0.7;
/// The votes against lying turned, mirrored and out of square.
const TURNED: f32 = 2.5;
const MIRRORED: f32 = 2.0;
const TILTED: f32 = 2.0;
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
    /// The share of the examples that lay some other way.
    pub turned: f32,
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
            .clamp(COPIES, 3 * COPIES)
            .max(glyphs.len());
        // The fewer the examples, the more of the variety must be made up.
        let looseness = LOOSENESS + LONE_LOOSENESS / glyphs.len() as f64;
        let copy = |at: usize| {
            let (example, is_tilted) = (at % glyphs.len(), at >= count);
            let sketch = redrawn(
                &glyphs[example],
                if at < glyphs.len() { 0.0 } else { looseness },
                random,
            );
            let tilt = if is_tilted {
                22.0 + 46.0 * random.f64()
            } else {
                0.0
            };
            Copy {
                example,
                is_tilted,
                grades: Glyph::grade(sketch.mapped(Affine::rotate(tilt.to_radians()))),
            }
        };
        let copies: Vec<Copy> = (0..count + count / 4).map(copy).collect();
        let mut mean = vec![0.0; Grade::COUNT];
        for copy in &copies[..count] {
            mean.iter_mut()
                .zip(copy.grades.degrees(0))
                .for_each(|(mean, degree)| *mean += degree / count as f32);
        }
        let distances = copies[..count]
            .iter()
            .map(|copy| apart(&mean, copy.grades.degrees(0)));
        Self {
            turned: poses
                .iter()
                .filter(|&&pose| pose != Pose::default())
                .count() as f32
                / poses.len() as f32,
            scatter: distances.sum::<f32>() / count as f32,
            glyphs,
            copies,
            mean,
        }
    }

    /// Whether a glyph in the pose `square` is so like this class that it would be wrong to teach against it.
    pub fn resembles(&self, grades: &Grades, square: usize) -> bool {
        apart(&self.mean, grades.degrees(square)) < TWIN * self.scatter
    }

    pub fn holds_out(&self, example: usize) -> bool {
        self.glyphs.len() >= FOLDS && example % FOLDS == 1
    }

    /// What lying otherwise than the examples costs. It is little if they lay many ways themselves.
    pub fn pose_clauses(&self) -> [Clause; 3] {
        let habit = (1.0 - 2.5 * self.turned).max(0.1);
        [
            Clause::new(-TURNED * habit, [Statement::Turned]),
            Clause::new(-MIRRORED * habit, [Statement::Mirrored]),
            // Examples that lie at quarter turns are no excuse for a diamond to pass for a square.
            Clause::new(-TILTED - TURNED * (1.0 - habit), [Statement::Tilted]),
        ]
    }
}
