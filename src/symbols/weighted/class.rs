//! What there is to learn a class from: its examples, and copies of them as others might draw them.

use std::ops::Range;

use fastrand::Rng;
use kurbo::Affine;

use super::augmentation::redrawn;
use super::rows::{apart, mean};
use crate::ink::sketch::{Glyph, Grade, Grades, Pose};
use crate::symbols::chance::uniform;

/// The classes share this many copies of their examples, but each gets at least and at most so many.
const ALL_COPIES: usize = 2400;
const COPIES: (usize, usize) = (200, 600);
/// For every so many of those it gets one more, far from square, which its rivals learn against.
const COPIES_A_TILT: usize = 4;
/// How loose a copy is, and how much looser for a lone example.
const LOOSENESS: f64 = 0.4;
const LONE_LOOSENESS: f64 = 0.6;
/// A glyph nearer to a class's mean than this share of its scatter is no negative for it.
const TWIN: f32 = 0.7;
/// The degrees by which a copy that is far from square is turned.
const FAR_FROM_SQUARE: Range<f64> = 22.0..68.0;

/// An example as another hand might draw it.
pub struct Copy {
    /// Far from square. It is a negative for the other classes, and nothing to its own.
    pub is_tilted: bool,
    pub grades: Grades,
}

/// Copies of the examples of a class, all lying one way.
pub struct Class {
    pub copies: Vec<Copy>,
    pub mean: Vec<f32>,
    /// The usual squared distance of a copy from the mean.
    pub scatter: f32,
}

impl Class {
    pub fn of(glyphs: &[Glyph], classes: usize, random: &mut Rng) -> Self {
        let count = (ALL_COPIES / classes)
            .clamp(COPIES.0, COPIES.1)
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
                uniform(FAR_FROM_SQUARE, random)
            } else {
                0.0
            };
            Copy {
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
            scatter: distances.sum::<f32>() / count as f32,
            copies,
            mean,
        }
    }

    /// Whether a glyph in the pose `square` is so like this class that it would be wrong to teach against it.
    pub fn resembles(&self, grades: &Grades, square: usize) -> bool {
        apart(&self.mean, grades.degrees(square), TWIN * self.scatter).is_some()
    }

    /// The copies that lie as the examples do.
    pub fn positives(&self) -> impl Iterator<Item = &Grades> + Clone {
        let square = self.copies.iter().filter(|copy| !copy.is_tilted);
        square.map(|copy| &copy.grades)
    }

    /// The poses in which `rival` would pass for this class.
    pub fn twin_poses(&self, rival: &Self) -> Vec<usize> {
        let is_twin = |&square: &usize| self.resembles(&rival.copies[0].grades, square);
        (1..Pose::SQUARES).filter(is_twin).collect()
    }
}
