//! One symbol's strokes at a standard size.

use kurbo::Affine;

use super::{Grades, Pose, Sketch, Stroke};

/// In sizes of the glyph, from its middle. What runs on farther is surely a wire.
const LEAD_REACH: f64 = 0.8;

/// What a straight stroke that stands out of a symbol is taken for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Leads {
    /// A wire, whose length says nothing.
    #[default]
    Cut,
    /// A part of the symbol, as the stem of a note is.
    Kept,
}

/// A sketch of one symbol, one unit across.
#[derive(Clone, Debug)]
pub struct Glyph {
    pub sketch: Sketch,
    /// What was cut off, as far as [`LEAD_REACH`].
    pub leads: Vec<Stroke>,
}

impl Glyph {
    /// The distance between the points of its strokes.
    pub const STEP: f64 = 1.0 / 32.0;

    /// None if there is no stroke.
    pub fn of(sketch: Sketch, leads: Leads) -> Option<Self> {
        let (sketch, leads) = match leads {
            Leads::Cut => sketch.without_leads(),
            Leads::Kept => (sketch, Vec::new()),
        };
        Self { sketch, leads }.normalised()
    }

    fn normalised(self) -> Option<Self> {
        let (size, centre) = (self.sketch.size(), self.sketch.bounds().center());
        if size == 0.0 {
            return None;
        }
        let unit = self.mapped(Affine::translate(-centre.to_vec2()).then_scale(1.0 / size));
        let leads = Sketch {
            strokes: unit.leads,
            ..Sketch::default()
        }
        .resampled(Self::STEP);
        Some(Self {
            sketch: unit.sketch.resampled(Self::STEP),
            leads: leads
                .within(|point| point.to_vec2().hypot() < LEAD_REACH)
                .strokes,
        })
    }

    pub fn mapped(mut self, map: Affine) -> Self {
        let points = self.leads.iter_mut().flat_map(|lead| &mut lead.points);
        points.for_each(|point| *point = map * *point);
        self.sketch = self.sketch.mapped(map);
        self
    }

    /// Its grades, if it lies at a tilt.
    pub fn view(&self, tilt: usize) -> Grades {
        Grades::of((self.sketch.clone()).mapped(Pose { tilt, square: 0 }.map().inverse()))
    }

    pub fn views(&self) -> Vec<Grades> {
        (0..Pose::TILTS).map(|tilt| self.view(tilt)).collect()
    }
}
