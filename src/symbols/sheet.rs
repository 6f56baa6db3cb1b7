//! A page that is traced and ready for rules.

use kurbo::{Affine, Rect};

use crate::facts::Notation;
use crate::ink::read::{Page, threshold};
use crate::ink::scene::{Notes, Scene};
use crate::ink::trace::{Drawing, trace, trace_with_pen};

/// A traced page, and how its pixels relate to its file's units.
#[derive(Debug)]
pub struct Sheet {
    pub scene: Scene,
    to_units: Affine,
    /// What was read of the page, in the file's coordinates.
    pub bounds: Rect,
    /// Pixels to one pixel of a legend drawn at the same physical size.
    pub zoom: f64,
}

impl Sheet {
    pub fn new(page: &Page) -> Self {
        Self::of(page, trace(threshold(&page.grey)))
    }

    /// A picture that has no lettering, and shows nothing of its `pen`.
    pub(super) fn with_pen(page: &Page, pen: f64) -> Self {
        Self::of(page, trace_with_pen(threshold(&page.grey), pen))
    }

    fn of(page: &Page, traced: Drawing) -> Self {
        let drawing = Drawing {
            fills_known: page.fills_known,
            ..traced
        };
        let mut scene = Scene::new(drawing);
        scene.pixels_per_unit = page.pixels_per_unit;
        scene.notes = Notes::of(page).into();
        let to_units = page.to_units();
        Self {
            scene,
            to_units,
            bounds: to_units.transform_rect_bbox((page.size * page.pixels_per_unit).to_rect()),
            zoom: page.zoom,
        }
    }

    /// Whether the page is so thick with junctions that it is noise or a halftone, and no line drawing.
    pub fn is_noise(&self) -> bool {
        self.scene.drawing().is_noise()
    }

    /// How the scene's values are written as terms.
    pub fn notation(&self) -> Notation<'_> {
        Notation {
            scene: &self.scene,
            to_units: self.to_units(),
        }
    }

    /// The same for what symbols are sought in: the page without its tiles and hatching.
    pub fn foreground(&self) -> Notation<'_> {
        Notation {
            scene: self.scene.foreground(),
            ..self.notation()
        }
    }

    /// The map from pixels to the file's units.
    pub fn to_units(&self) -> Affine {
        self.to_units
    }
}
