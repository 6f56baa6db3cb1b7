//! The painter that all vector formats share: survey the items, choose a resolution, and paint.

mod bands;
mod far;
pub mod font;
mod ground;
mod index;
mod item;
mod lines;
mod paint;
mod paths;
mod pen;
mod picture;
mod resolution;
pub mod skia;
mod survey;
mod tone;

use std::collections::BTreeSet;
use std::sync::Arc;

use kurbo::{Affine, Rect, Size};

use super::{Deferred, Fault, Filter, Origins, Page};
use crate::geometry::Text;
pub use index::ItemIndex;
pub use item::{Brush, Content, Group, Item, Shape, Stencil, Style, Tile};
pub use lines::Lines;
pub use paths::{Contour, Inked, Paths};
pub use picture::{Picture, PixelBudget};
use survey::Survey;
use tone::{Role, Toning};

/// Items on one page, at most. Each takes some 300 bytes.
pub const MAX_ITEMS: usize = 3_000_000;

/// The resolution of most scans and exports, in dots an inch.
pub const USUAL_DPI: f64 = 300.0;

/// A page of a vector file, in its units, with the origin at the top left.
#[derive(Debug, Default)]
pub struct Artwork {
    pub items: Vec<Item>,
    pub size: Size,
    /// It has no paper of its own, so it may be meant for a dark ground.
    pub is_transparent: bool,
    /// Pixels in one unit at 300 dpi.
    pub usual_scale: f64,
    /// Only those that the filter's layers and colours keep.
    pub texts: Deferred<Vec<Text>>,
    pub warnings: BTreeSet<String>,
}

impl Artwork {
    /// The page that holds what the filter keeps.
    pub fn draw(mut self, filter: &Filter) -> Result<Page, Fault> {
        let whole = self.size.to_rect();
        let region = Fault::unless_apart(filter.region.unwrap_or(whole), whole)?;
        let survey = Survey::of(&self.items, self.size);
        let toning = ground::toning(&self.items, self.size, self.is_transparent);
        let scale = resolution::choose(region.size(), self.usual_scale, &survey);
        // A region keeps the pixel grid of the whole page, and so its ink.
        let pixels = region.scale_from_origin(scale).round();
        let shown = match filter.region {
            Some(_) => pixels.scale_from_origin(scale.recip()),
            None => whole,
        };
        self.apply(filter, toning, region);
        let to_pixels = Affine::scale(scale).then_translate(-pixels.origin().to_vec2());
        let paths = Arc::new(Paths {
            items: self.items,
            to_pixels,
            toning,
            size: Size::new(pixels.width().max(1.0), pixels.height().max(1.0)),
            index: Default::default(),
        });
        let [painted, indexed] = [(); 2].map(|()| Arc::clone(&paths));
        let texts = self.texts;
        let shown_texts = move || {
            let inside = texts
                .iter()
                .filter(|text| region.contains(text.place.centre()));
            inside.map(|text| text.mapped(to_pixels)).collect()
        };
        Ok(Page {
            texts: Deferred::new(shown_texts),
            origins: Deferred::new(move || {
                Origins::of_items(ItemIndex::new(&indexed.items, toning, to_pixels.inverse()))
            }),
            pixels_per_unit: scale,
            size: shown.size(),
            corner: shown.origin(),
            page_size: Some(self.size),
            whole,
            zoom: scale / self.usual_scale,
            warnings: self.warnings.into_iter().collect(),
            grey: Deferred::new(move || painted.paint(painted.size.to_rect())),
            paths: Some(paths),
            ..image::GrayImage::default().into()
        })
    }

    fn apply(&mut self, filter: &Filter, toning: Toning, region: Rect) {
        if !filter.layers.keeps_all() {
            let mut present = BTreeSet::new();
            item::each_leaf(&self.items, 1.0, &mut |item, _| {
                present.extend(item.layers.names());
            });
            self.warnings
                .extend(filter.missing_layers(&Vec::from_iter(present)));
        }
        item::retain_leaves(&mut self.items, &|item| {
            let colour_is_kept = match item.content {
                Content::Shape(Shape {
                    brush: Brush::Colour(rgb),
                    ref style,
                    ..
                }) => {
                    // What is drawn as paper goes on hiding what lies under it.
                    toning.level(rgb, Role::of(style)) == u8::MAX || filter.keeps_colour(rgb)
                }
                _ => true,
            };
            colour_is_kept && item.bounds.overlaps(region) && filter.keeps_layers(&item.layers)
        });
        if self.items.is_empty() {
            self.warnings.insert("nothing is drawn here".to_owned());
        }
    }
}
