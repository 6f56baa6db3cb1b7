//! A page that is ready for rules.

use std::sync::{Arc, LazyLock};

use kurbo::{Affine, Rect};

use crate::facts::Notation;
use crate::ink::bitmap::Bitmap;
use crate::ink::plot::Plot;
use crate::ink::read::{Deferred, Page, threshold};
use crate::ink::scene::{Notes, Scene};
use crate::ink::threads::apart;
use crate::ink::trace::{Drawing, trace};

/// A page, and how its pixels relate to its file's units. Each view of it is made when it is first used.
#[derive(Debug)]
pub struct Sheet {
    /// What the matcher sees.
    pub plot: Deferred<Plot>,
    /// What queries, grammars and the literals that the matcher leaves to Prolog see.
    pub scene: Deferred<Scene>,
    /// A scene with no ink, for the literals that ask only about text.
    lettered: Scene,
    pub notes: Arc<Notes>,
    to_units: Affine,
    /// What was read of the page, in the file's coordinates.
    pub bounds: Rect,
    /// Pixels to one pixel of a legend drawn at the same physical size.
    pub zoom: f64,
}

impl Sheet {
    pub fn new(page: &Page) -> Self {
        let (to_units, notes) = (page.to_units(), Arc::new(Notes::of(page)));
        let (plotted, traced, noted) = (page.clone(), page.clone(), Arc::clone(&notes));
        let scene = move || {
            let mut scene = Scene::new(Drawing {
                fills_known: traced.fills_known,
                ..trace(threshold(&traced.grey))
            });
            (scene.pixels_per_unit, scene.notes) = (traced.pixels_per_unit, noted);
            scene
        };
        let mut lettered = blank().clone();
        lettered.notes = Arc::clone(&notes);
        Self {
            lettered,
            plot: Deferred::new(move || Plot::of(&plotted)),
            scene: Deferred::new(scene),
            notes,
            to_units,
            bounds: to_units.transform_rect_bbox((page.size * page.pixels_per_unit).to_rect()),
            zoom: page.zoom,
        }
    }

    /// A sheet in black and white.
    pub(super) fn of_ink(ink: &Bitmap) -> Self {
        Self::new(&page_of(ink))
    }

    /// The same with a plot that can only be probed.
    pub(super) fn for_probing(ink: &Bitmap) -> Self {
        let page = page_of(ink);
        let mut sheet = Self::new(&page);
        sheet.plot = Plot::for_probing(&page).into();
        sheet
    }

    /// How the scene's values are written as terms.
    pub fn notation(&self) -> Notation<'_> {
        Notation {
            scene: &self.scene,
            to_units: self.to_units(),
        }
    }

    /// The same for literals that ask only about frames and text.
    pub(super) fn text_notation(&self) -> Notation<'_> {
        Notation {
            scene: &self.lettered,
            to_units: Affine::IDENTITY,
        }
    }

    /// The map from pixels to the file's units.
    pub fn to_units(&self) -> Affine {
        self.to_units
    }
}

fn page_of(ink: &Bitmap) -> Page {
    let level = |x, y| {
        image::Luma([if ink.get(x as i32, y as i32) {
            0
        } else {
            u8::MAX
        }])
    };
    image::GrayImage::from_fn(ink.width() as u32, ink.height() as u32, level).into()
}

/// A scene for the literals that ask nothing of the ink.
pub(super) fn blank() -> &'static Scene {
    static BLANK: LazyLock<Scene> = LazyLock::new(|| apart(|| Scene::of_ink(Bitmap::new(8, 8))));
    &BLANK
}
