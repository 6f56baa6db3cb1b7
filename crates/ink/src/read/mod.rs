//! Files to pages of grey pixels, and grey pixels to ink.
//!
//! A vector file keeps its paths, and is painted only where its pixels are asked for.

mod backdrop;
mod bmp;
mod colour;
mod deferred;
mod document;
mod dwg;
mod dxf;
mod error;
mod filter;
mod layer;
mod limits;
mod origins;
mod page;
mod pdf;
mod raster;
mod svg;
#[cfg(test)]
pub mod testing;
mod threshold;
mod tiff;
mod vec;
mod vector;

pub use colour::{Colour, Rgb};
pub use deferred::Deferred;
pub use document::{Document, EXTENSIONS, extension_of, has_extension, is_drawing, read};
pub use dxf::WEIGHT_A_PIXEL;
pub use error::{Fault, ReadError};
pub use filter::{Choice, Filter};
use layer::Layers;
pub use limits::MAX_PIXELS;
pub use origins::{Origin, Origins};
pub use page::Page;
pub use pdf::MARK_UPS_LEFT_OUT;
pub use svg::svg_page;
pub use threshold::{threshold, threshold_by_tone};
pub use vec::{VEC_HEADER, VEC_TO_PIXELS, VecFile};
pub use vector::{Contour, Inked, Paths, USUAL_DPI};
