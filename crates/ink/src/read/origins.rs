//! The colour and the layer that the ink at a point was drawn in.

use std::sync::Arc;

use image::{DynamicImage, GenericImageView};
use kurbo::{Point, Rect};

use super::colour::{Colour, luma};
use super::vector::ItemIndex;

/// Where some ink came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// Unknown for a pattern, or a picture inside a vector file.
    pub colour: Option<Colour>,
    pub layer: Option<Arc<str>>,
}

/// What a page's grey pixels have lost. Points are in those pixels.
#[derive(Default)]
pub struct Origins(Kept);

#[derive(Default)]
enum Kept {
    #[default]
    Nothing,
    /// The whole picture, and where the page's part of it starts.
    Picture(DynamicImage, Point),
    Items(ItemIndex),
}

impl Origins {
    pub(super) fn of_picture(picture: DynamicImage, corner: Point) -> Self {
        Self(Kept::Picture(picture, corner))
    }

    pub(super) fn of_items(index: ItemIndex) -> Self {
        Self(Kept::Items(index))
    }

    /// That of the ink within `slack` of `point`.
    pub fn at(&self, point: Point, slack: f64) -> Origin {
        match &self.0 {
            Kept::Nothing => Origin::default(),
            Kept::Picture(picture, corner) => Origin {
                colour: ink_colour(picture, point + corner.to_vec2(), slack),
                layer: None,
            },
            Kept::Items(index) => index.origin_at(point, slack),
        }
    }
}

/// The colour of the most vivid pixel nearby, since a line's edges fade into the paper.
fn ink_colour(picture: &DynamicImage, point: Point, slack: f64) -> Option<Colour> {
    let Rect { x0, y0, x1, y1 } = Rect::from_points(point, point)
        .inflate(slack, slack)
        .expand();
    let span = |low: f64, high: f64, size: u32| low as u32..(high as u32).min(size);
    let places = span(y0, y1, picture.height())
        .flat_map(|y| span(x0, x1, picture.width()).map(move |x| (x, y)));
    let opaque = places
        .map(|(x, y)| picture.get_pixel(x, y).0)
        .filter(|pixel| pixel[3] >= 128);
    let colours = opaque.map(|[red, green, blue, _]| [red, green, blue]);
    colours
        .min_by_key(|&rgb| (rgb.into_iter().min(), luma(rgb)))
        .map(Colour::of_pixel)
}
