//! Plane geometry that kurbo lacks: circular arcs, least-squares fits and polygons.
//!
//! Coordinates are pixels with y down, so positive angles turn clockwise on the page.

mod curve;
mod fit;
mod index;
pub mod polygon;
mod text;
mod vector;

pub use curve::{Arc, Curve};
pub use fit::{Moments, Registration, solve};
pub use index::BoxIndex;
pub use text::{Text, TextBox};
pub use vector::{LineStyle, Vector};

use kurbo::{Affine, Point, Rect, Vec2};

/// Keeps a divisor from being zero, and is lost in any real length or weight.
pub const TINY: f64 = 1e-9;

/// The length of `vector`. `Vec2::hypot` guards against overflow, which costs too much here.
#[inline]
pub fn norm(vector: Vec2) -> f64 {
    vector.hypot2().sqrt()
}

/// The distance between two points.
#[inline]
pub fn distance(one: Point, other: Point) -> f64 {
    norm(one - other)
}

/// The direction from `from` to `to`, or the x axis if they coincide.
#[inline]
pub fn heading(from: Point, to: Point) -> Vec2 {
    let length = distance(from, to);
    if length > 0.0 {
        (to - from) / length
    } else {
        Vec2::new(1.0, 0.0)
    }
}

/// The angle at `vertex` between its arms to `one` and `other`, from 0 to π.
pub fn angle_at(one: Point, vertex: Point, other: Point) -> f64 {
    let (first, second) = (one - vertex, other - vertex);
    first.cross(second).abs().atan2(first.dot(second))
}

/// The length of the diagonal of `rect`, which is the size of a symbol.
#[inline]
pub fn diagonal(rect: Rect) -> f64 {
    norm(rect.size().to_vec2())
}

/// How many times longer `map` makes things, between its two axes.
#[inline]
pub fn scale_of(map: Affine) -> f64 {
    map.determinant().abs().sqrt()
}

/// The first of the items whose `measure` is least.
pub fn least<T>(items: impl IntoIterator<Item = T>, measure: impl Fn(&T) -> f64) -> Option<T> {
    let measured = items.into_iter().map(|item| (measure(&item), item));
    Some(measured.min_by(|one, other| one.0.total_cmp(&other.0))?.1)
}

/// The first of the items whose `measure` is greatest.
pub fn greatest<T>(items: impl IntoIterator<Item = T>, measure: impl Fn(&T) -> f64) -> Option<T> {
    least(items, |item| -measure(item))
}

/// The value that `share` of `values` lie below. Reorders them.
pub fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    let last = values.len().checked_sub(1)?;
    let rank = ((values.len() as f64 * share) as usize).min(last);
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}

/// `value` with no more decimals than mean anything.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let factor = 10_f64.powi(decimals);
    (value * factor).round() / factor + 0.0
}

/// The product of two vectors as complex numbers: their lengths multiply and their angles add.
#[inline]
pub fn product(one: Vec2, other: Vec2) -> Vec2 {
    one * other.x + one.turn_90() * other.y
}
