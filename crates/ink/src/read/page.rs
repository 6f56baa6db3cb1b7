//! One sheet of a file, as grey pixels and the paths that paint them.

use std::path::PathBuf;
use std::sync::Arc;

use image::GrayImage;
use kurbo::{Affine, Point, Rect, Size};

use super::{Deferred, Origins, Paths};
use crate::geometry::Text;

/// One sheet, or a region of it, as a viewer shows it.
#[derive(Clone, Debug)]
pub struct Page {
    /// The picture, with anything transparent laid over white.
    pub grey: Deferred<GrayImage>,
    /// What a vector file paints. Its `grey` is painted from these when it is first used.
    pub paths: Option<Arc<Paths>>,
    /// Pixels of `grey` in one of the file's units.
    pub pixels_per_unit: f64,
    /// The size of the picture in the file's units.
    pub size: Size,
    /// The file's coordinates of the picture's top left corner.
    pub corner: Point,
    /// The size of the whole page. A DXF file has no page, and its y axis points up.
    pub page_size: Option<Size>,
    /// The whole page in the file's coordinates, whatever region was read. Of a DXF file, it is all that is drawn.
    pub whole: Rect,
    /// It is empty for a page that came from no file.
    pub file: PathBuf,
    /// Which page of its file this is, counting from 1.
    pub number: usize,
    /// The resolution that a vector file was drawn at, over 300 dpi. It is 1 for a raster.
    pub zoom: f64,
    /// False for a file with no fills or pen widths at all, where an outline may stand for a solid.
    pub fills_known: bool,
    /// The lines of text that the file holds as characters, in pixels.
    pub texts: Deferred<Vec<Text>>,
    /// The colours and layers of the ink.
    pub origins: Deferred<Origins>,
    /// What the file holds that could not be read.
    pub warnings: Vec<String>,
}

impl Page {
    /// The map from pixels to the file's coordinates.
    pub fn to_units(&self) -> Affine {
        let down = if self.page_size.is_some() { 1.0 } else { -1.0 };
        let unit = self.pixels_per_unit.recip();
        Affine::scale_non_uniform(unit, down * unit).then_translate(self.corner.to_vec2())
    }
}

impl From<GrayImage> for Page {
    fn from(grey: GrayImage) -> Self {
        let size = Size::new(grey.width().into(), grey.height().into());
        Self {
            grey: grey.into(),
            paths: None,
            pixels_per_unit: 1.0,
            size,
            corner: Point::ZERO,
            page_size: Some(size),
            whole: size.to_rect(),
            file: PathBuf::new(),
            number: 1,
            zoom: 1.0,
            fills_known: true,
            texts: Deferred::default(),
            origins: Deferred::default(),
            warnings: Vec::new(),
        }
    }
}
