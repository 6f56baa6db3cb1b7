//! Whether some ink stands in a line of lettering. Such ink is never set aside, but it is likelier to be a letter.

use kurbo::{Point, Rect};

/// A line of lettering is no taller than this many pixels.
const TALLEST: f64 = 120.0;
/// The next letter has ink at each of these shares of the height, and none at these.
const WITHIN: [f64; 4] = [0.16, 0.39, 0.61, 0.84];
const BEYOND: [f64; 2] = [-0.22, 1.22];
/// It starts within this many heights, and a letter is at most this many wide.
const NEXT: f64 = 0.75;
const WIDEST: f64 = 2.5;

/// The share of the two sides of `bounds` on which a letter of its height follows, across the page or down it.
pub fn lettered_sides(bounds: Rect, is_dark: impl Fn(Point) -> bool) -> f64 {
    let upended = Rect::new(bounds.y0, bounds.x0, bounds.y1, bounds.x1);
    let down = sides_in_row(upended, |x, y| is_dark(Point::new(y, x)));
    sides_in_row(bounds, |x, y| is_dark(Point::new(x, y))).max(down)
}

fn sides_in_row(bounds: Rect, is_dark: impl Fn(f64, f64) -> bool) -> f64 {
    let height = bounds.height();
    if height > TALLEST || bounds.width() > WIDEST * height {
        return 0.0;
    }
    let is_lettered = |&(edge, way): &(f64, f64)| {
        let is_met = |share: &f64| {
            (2..=(NEXT * height) as u32)
                .any(|step| is_dark(edge + way * f64::from(step), bounds.y0 + share * height))
        };
        // A word may be underlined, but a wall or a wire runs on both ways.
        WITHIN.iter().all(is_met) && !BEYOND.iter().all(is_met)
    };
    [(bounds.x0, -1.0), (bounds.x1, 1.0)]
        .iter()
        .filter(|side| is_lettered(side))
        .count() as f64
        / 2.0
}
