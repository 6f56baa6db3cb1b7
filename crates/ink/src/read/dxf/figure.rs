//! What entities are expanded to: paths in the file's coordinates, and how each is inked.

use std::collections::BTreeMap;
use std::rc::Rc;

use kurbo::{Affine, BezPath, Rect, Shape};

use super::look::Look;

/// How a figure's path is inked.
#[derive(Clone, Debug, PartialEq)]
pub enum Ink {
    /// With a plotter's pen.
    Line,
    /// With a width in the file's units.
    Band(f64),
    /// The lines of a hatch's pattern.
    Hatching,
    Solid,
    /// A solid hatch, which may be a pale tint.
    Area,
    /// A line of text, and the map from the font's space.
    Letters(String, Affine),
    /// It hides what was drawn before.
    Wipeout,
}

pub struct Figure {
    pub path: BezPath,
    pub ink: Ink,
    pub look: Look,
    /// Lengths in the file's units. Gaps are negative.
    pub dashes: Vec<f64>,
    pub clip: Option<Rc<Clip>>,
}

/// The boundary of a clipped insertion, within those of the insertions around it.
pub struct Clip {
    pub path: BezPath,
    /// A box around what all of them let through.
    pub bounds: Rect,
    pub outer: Option<Rc<Clip>>,
}

#[derive(Default)]
pub struct Figures {
    pub list: Vec<Figure>,
    /// How many there are of each thing that could not be drawn.
    pub left_out: BTreeMap<String, usize>,
}

impl Clip {
    pub fn within(outer: Option<Rc<Self>>, path: BezPath) -> Rc<Self> {
        let own = path.bounding_box();
        let bounds = outer
            .as_ref()
            .map_or(own, |outer| outer.bounds.intersect(own));
        Rc::new(Self {
            path,
            bounds,
            outer,
        })
    }
}

impl Figure {
    /// A box around what shows of it, if anything does.
    pub fn bounds(&self) -> Option<Rect> {
        let reach = if let Ink::Band(width) = self.ink {
            width / 2.0
        } else {
            0.0
        };
        let own =
            (!self.path.is_empty()).then(|| self.path.bounding_box().inflate(reach, reach))?;
        match &self.clip {
            Some(clip) => clip
                .bounds
                .overlaps(own)
                .then(|| clip.bounds.intersect(own)),
            None => Some(own),
        }
    }
}
