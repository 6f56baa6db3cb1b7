//! A page that is traced and ready for rules.

use kurbo::{Affine, Size};

use crate::facts::Notation;
use crate::ink::read::{Page, threshold};
use crate::ink::scene::Scene;

/// A traced page, and how its pixels relate to its file's units.
#[derive(Debug)]
pub struct Sheet {
    pub scene: Scene,
    pub pixels_per_unit: f64,
    /// In the file's units.
    pub size: Size,
    /// Pixels to one pixel of a legend drawn at the same physical size.
    pub zoom: f64,
}

impl Sheet {
    pub fn new(page: &Page) -> Self {
        let mut scene = Scene::of_ink(threshold(&page.grey));
        scene.pixels_per_unit = page.pixels_per_unit;
        Self {
            scene,
            pixels_per_unit: page.pixels_per_unit,
            size: page.size,
            zoom: page.zoom,
        }
    }

    /// How the scene's values are written as terms.
    pub fn notation(&self) -> Notation<'_> {
        Notation {
            scene: &self.scene,
            to_units: self.to_units(),
        }
    }

    /// The map from pixels to the file's units.
    pub fn to_units(&self) -> Affine {
        Affine::scale(1.0 / self.pixels_per_unit)
    }
}
