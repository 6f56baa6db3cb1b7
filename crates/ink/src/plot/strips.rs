//! The ink of a vector page's pictures. Their grey is never held whole, for it takes eight times the memory.

use kurbo::Rect;
use rayon::prelude::*;

use crate::bitmap::Bitmap;
use crate::read::{Paths, threshold_by_tone};

/// So many rows are painted at a time, and so many more on each side, which tell where a stroke at the seam ends.
const ROWS: usize = 768;
const MARGIN: f64 = 16.0;

/// The ink in an `area` of whole pixels.
pub(super) fn ink(pictures: &Paths, area: Rect) -> Bitmap {
    let mut ink = Bitmap::new(area.width() as usize, area.height() as usize);
    let stride = ink.stride();
    let strips = ink.words_mut().par_chunks_mut(ROWS * stride).enumerate();
    strips.for_each(|(number, words)| {
        let top = area.y0 + (number * ROWS) as f64;
        let strip = Rect::new(area.x0, top, area.x1, top + ROWS as f64);
        let painted = strip.inflate(0.0, MARGIN).intersect(area);
        let (own, _) = threshold_by_tone(&pictures.paint(painted));
        words.copy_from_slice(&own.words()[(top - painted.y0) as usize * stride..][..words.len()]);
    });
    ink
}

#[cfg(test)]
mod tests {
    use base64::prelude::*;

    use super::*;
    use crate::read::svg_page;

    #[test]
    fn a_tall_picture_has_no_seams_and_none_of_the_paths_over_it() {
        let is_ink = |x: u32, y: u32| (x + y / 40) % 50 < 3;
        let picture = image::GrayImage::from_fn(100, 2000, |x, y| {
            [if is_ink(x, y) { 0 } else { 255 }].into()
        });
        let mut file = std::io::Cursor::new(Vec::new());
        picture
            .write_to(&mut file, image::ImageFormat::Png)
            .unwrap();
        let page = svg_page(&format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="32" height="640" viewBox="0 0 100 2000">
            <image width="100" height="2000" href="data:image/png;base64,{}"/>
            <path d="M0 500h100" stroke="black" stroke-width="3"/></svg>"#,
            BASE64_STANDARD.encode(file.get_ref())
        ));
        let pictures = page.unwrap().paths.unwrap().pictures();
        let ink = ink(&pictures, Rect::new(0.0, 0.0, 100.0, 2000.0));
        let mut pixels = picture.enumerate_pixels();

        assert!(pixels.all(|(x, y, _)| ink.get(x as i32, y as i32) == is_ink(x, y)));
    }
}
