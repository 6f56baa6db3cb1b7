//! A page that is traced and ready for rules.

use kurbo::{Affine, Size};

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
        let scene = Scene::of_ink(threshold(&page.grey));
        Self {
            scene,
            pixels_per_unit: page.pixels_per_unit,
            size: page.size,
            zoom: page.zoom,
        }
    }

    /// The map from pixels to the file's units.
    pub fn to_units(&self) -> Affine {
        Affine::scale(1.0 / self.pixels_per_unit)
    }
}
