//! How finely a vector drawing is drawn.
//!
//! A page is drawn at 300 dpi of its physical size. Its common thin pen, the width at the first quartile of the strokes'
//! length, can change that.
//!
//! | When | The page is drawn |
//! | --- | --- |
//! | That pen would be under 1.5 pixels | Larger until it is 1.5, but not past 40 million pixels |
//! | That pen would be over 8 pixels | Smaller until it is 8 |
//! | Pictures of 69 dpi or more cover half the page | At their resolution, or larger for a thin pen |
//! | The page would pass 150 million pixels, or 60,000 on a side | Smaller until it fits |

use kurbo::Size;

use super::survey::Survey;

/// The widths in pixels at which a pen traces well. Thinner ones break up, and wider ones only
/// cost time.
const PEN_PIXELS: (f64, f64) = (1.5, 8.0);

/// Thin pens raise the resolution no further than this many pixels, for a hairline has no width
/// worth resolving.
const MAX_RAISED_PIXELS: f64 = 40e6;

/// A larger page is drawn at a lower resolution. A0 at 300 dpi has 139 million pixels.
const MAX_DRAWN_PIXELS: f64 = 150e6;

/// A picture with less than this share of 300 dpi is a backdrop, and no scan.
const COARSEST_SCAN: f64 = 0.23;

/// Bounds a page that is one long strip.
const MAX_SIDE: f64 = 60_000.0;

/// Pixels in one unit, for a page of this size that has `usual_scale` of them at 300 dpi.
pub fn choose(size: Size, usual_scale: f64, survey: &Survey) -> f64 {
    let scale_for = |pixels: f64| (pixels / size.area()).sqrt();
    let scan_scale = survey
        .scan_scale
        .filter(|&scale| scale >= COARSEST_SCAN * usual_scale);
    let mut scale = scan_scale.unwrap_or(usual_scale);
    if let Some(pen) = survey.thin_pen {
        let (thinnest, widest) = PEN_PIXELS;
        scale = scale.max((thinnest / pen).min(scale_for(MAX_RAISED_PIXELS)));
        if scan_scale.is_none() {
            scale = scale.min(widest / pen);
        }
    }
    scale
        .min(scale_for(MAX_DRAWN_PIXELS))
        .min(MAX_SIDE / size.max_side())
}
