//! What must be known about a drawing before painting it: its pens and its scans.

use kurbo::Size;

use super::item::each_leaf;
use super::skia::mean_scale;
use super::{Content, Item, Shape, Style};

/// The common thin pen is the widest of those that draw this share of all the strokes' length.
const THIN_SHARE: f64 = 0.25;

/// Pictures over this share of the page are a scan, and the rest is notes on it.
const SCAN_SHARE: f64 = 0.5;

/// The findings of one walk over a page's items. Lengths are in its units.
#[derive(Default)]
pub struct Survey {
    /// The width of the thinnest pen that is in common use.
    pub thin_pen: Option<f64>,
    /// The resolution of an embedded scan, which may be cut into strips.
    pub scan_scale: Option<f64>,
}

impl Survey {
    pub fn of(items: &[Item], page: Size) -> Self {
        let (mut pens, mut pictures) = (Vec::new(), Vec::new());
        each_leaf(items, 1.0, &mut |item, _| match &item.content {
            Content::Shape(shape) => pens.extend(width_and_length(shape)),
            Content::Picture(_, place) => {
                // The finer axis, for a fax has half as many rows as columns to the inch.
                let [a, b, c, d, ..] = place.as_coeffs();
                let pixel = a.hypot(b).min(c.hypot(d));
                pictures.push((pixel, item.bounds.intersect(page.to_rect()).area()));
            }
            Content::Group(_) => {}
        });
        let length: f64 = pens.iter().map(|(_, length)| length).sum();
        Self {
            thin_pen: size_past(pens, THIN_SHARE * length),
            scan_scale: size_past(pictures, SCAN_SHARE * page.area()).map(f64::recip),
        }
    }
}

/// `None` for a fill, and for a hairline, which has no width to resolve.
fn width_and_length(shape: &Shape) -> Option<(f64, f64)> {
    let Style::Stroke(pen) = &shape.style else {
        return None;
    };
    let scale = mean_scale(shape.transform);
    // The control polygon is near enough to weigh one pen against another.
    let sides = shape.path.points().windows(2);
    let length: f32 = sides.map(|pair| pair[0].distance(pair[1])).sum();
    (pen.width > 0.0 && shape.opacity > 0.0)
        .then(|| ((pen.width * scale).into(), (length * scale).into()))
}

/// The size at which the weights, summed from the smallest size up, pass `amount`.
fn size_past(mut weighted: Vec<(f64, f64)>, mut amount: f64) -> Option<f64> {
    weighted.sort_by(|one, other| one.0.total_cmp(&other.0));
    weighted.into_iter().find_map(|(size, weight)| {
        amount -= weight;
        (amount < 0.0).then_some(size)
    })
}
