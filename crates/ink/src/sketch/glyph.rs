//! One symbol's strokes at a standard size.

use kurbo::Affine;

use super::{Grades, Pose, Sketch};

/// A sketch of one symbol, one unit across, with its leads cut short.
#[derive(Clone, Debug)]
pub struct Glyph {
    pub sketch: Sketch,
}

impl Glyph {
    /// The distance between the points of its strokes.
    pub const STEP: f64 = 1.0 / 32.0;

    /// None if there is no stroke.
    pub fn of(sketch: Sketch) -> Option<Self> {
        Self::of_trimmed(sketch.trimmed())
    }

    /// For a sketch whose leads are short already.
    pub fn of_trimmed(sketch: Sketch) -> Option<Self> {
        let (size, centre) = (sketch.size(), sketch.bounds().center());
        let unit = Affine::translate(-centre.to_vec2()).then_scale(1.0 / size);
        (size > 0.0).then(|| Self {
            sketch: sketch.mapped(unit).resampled(Self::STEP),
        })
    }

    /// The grades at each tilt.
    pub fn views(&self) -> Vec<Grades> {
        let upright = |tilt| Pose { tilt, square: 0 }.map().inverse();
        let view = |tilt| Grades::of(self.sketch.clone().mapped(upright(tilt)));
        (0..Pose::TILTS).map(view).collect()
    }
}
