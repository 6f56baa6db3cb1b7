//! Making a page ready for rules, and giving places on it.

use std::path::Path;

use kurbo::{Affine, Rect, Size};

use super::Error;
use crate::ink::geometry::rounded;
use crate::ink::read::{Page, threshold};
use crate::ink::trace::is_noise;
use crate::symbols::Sheet;

/// Traces a page, unless no rule could get through it.
pub fn sheet(path: &Path, page: &Page) -> Result<Sheet, Error> {
    let sheet = Sheet::new(page);
    check_is_drawn(&sheet, path, page.number)?;
    Ok(sheet)
}

/// Refuses a page that no rule could get through.
pub fn check_is_drawn(sheet: &Sheet, path: &Path, number: usize) -> Result<(), Error> {
    if sheet.plot.is_noise {
        return Err(noise(path, number));
    }
    Ok(())
}

/// The same for a picture of one symbol, which is not traced as a sheet is.
pub fn check_picture(path: &Path, page: &Page) -> Result<(), Error> {
    /// A smaller picture is soon dealt with, whatever it shows.
    const LARGE: usize = 1_000_000;
    if page.grey.len() > LARGE && is_noise(&threshold(&page.grey)) {
        return Err(noise(path, page.number));
    }
    Ok(())
}

pub fn noise(path: &Path, page: usize) -> Error {
    Error::Noise {
        file: path.to_owned(),
        page,
    }
}

/// The decimals that give five figures of a page's size, whatever its units are.
pub fn decimals(page: Size) -> i32 {
    (4 - page.max_side().log10().floor() as i32).max(1)
}

pub fn rounded_box(Rect { x0, y0, x1, y1 }: Rect, page: Size) -> Rect {
    let [x0, y0, x1, y1] = [x0, y0, x1, y1].map(|length| rounded(length, decimals(page)));
    Rect { x0, y0, x1, y1 }
}

/// The size of a whole page as rows give it. Boxes are scaled by it, so it has two more `decimals` than they have.
pub fn rounded_size(whole: Size, decimals: i32) -> [f64; 2] {
    [whole.width, whole.height].map(|length| rounded(length, decimals + 2))
}

/// The map from the file's coordinates to those of an overlay.
pub fn to_picture(page: &Page) -> Affine {
    page.to_units()
        .inverse()
        .then_scale(page.pixels_per_unit.recip())
}
