//! A drawing, as the library's users hold it.

use std::path::{Path, PathBuf};

use image::GrayImage;

use super::{Error, ErrorKind};
use crate::ink::read::{self, Document, Filter};

/// One page of a drawing, or one picture of a symbol.
#[derive(Clone, Debug)]
pub struct Page {
    /// For messages, and to know its marks by.
    pub(super) path: PathBuf,
    pub(super) content: read::Page,
}

impl Page {
    /// Reads the first page of a PNG, JPEG, TIFF, BMP, SVG, PDF, DXF, DWG or VEC file.
    ///
    /// ```
    /// let error = glyphlog::Page::read("Cargo.toml").unwrap_err();
    ///
    /// assert!(error.to_string().starts_with("Cargo.toml: this is not a PNG"));
    /// ```
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref().to_owned();
        let content = read::read(&path).map_err(Error::of)?;
        Ok(Self { path, content })
    }

    /// Reads a file's pages, each when it is asked for. One that fails does not stop the next.
    pub fn read_all(
        path: impl AsRef<Path>,
    ) -> Result<impl Iterator<Item = Result<Self, Error>>, Error> {
        let path = path.as_ref().to_owned();
        let document = Document::open(&path).map_err(Error::of)?;
        Ok((1..=document.page_count()).map(move |number| {
            let content = document
                .page(number, &Filter::default())
                .map_err(Error::of)?;
            Ok(Self {
                path: path.clone(),
                content,
            })
        }))
    }

    /// Takes rows of pixels from the top, where 0 is black and 255 is white.
    ///
    /// ```
    /// use glyphlog::Page;
    ///
    /// assert!(Page::from_grey(3, 2, vec![255; 6]).is_ok());
    /// assert!(Page::from_grey(3, 2, vec![255; 5]).is_err());
    /// ```
    pub fn from_grey(width: u32, height: u32, pixels: Vec<u8>) -> Result<Self, Error> {
        let count = pixels.len();
        let fits = count > 0 && count as u64 == u64::from(width) * u64::from(height);
        let grey = GrayImage::from_raw(width, height, pixels)
            .filter(|_| fits)
            .ok_or_else(|| {
                Error::new(
                    ErrorKind::Drawing,
                    format!("{count} pixels make no picture of {width} by {height}"),
                )
            })?;
        Ok(Self {
            path: "pixels".into(),
            content: grey.into(),
        })
    }

    /// What the file holds that could not be drawn.
    pub fn warnings(&self) -> &[String] {
        &self.content.warnings
    }
}
