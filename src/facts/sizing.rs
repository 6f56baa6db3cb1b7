//! The predicates by which a rule bounds a symbol's size.

use super::parts::entry;
use super::predicate::{Predicate, Way};

/// A learned rule allows about three times its example's pen, so this allows ten times its size.
const PEN_RANGE: f64 = 36.0;
/// However thin the strokes, pixels blur a symbol as a pen this wide would.
const PIXEL_PEN: f64 = 1.6;

pub const PEN_WITHIN: Predicate = entry(
    "pen_within(Frame, Width)",
    "the sheet's pen is no wider than {Width} in {Frame}",
    "A symbol drawn much smaller would be a blot, and any blot would pass for it. A hairline counts as 1.6 pixels. \
     Nor may the pen be under a 36th of `Width`: a shape so large is a room or a frame, and in a busy drawing any would pass.",
    &[Way::function("++", |scene, mut given, answers| {
        let widest = given.frame()?.scale() * given.number()?;
        answers.succeed_if((widest / PEN_RANGE..=widest).contains(&scene.pen().max(PIXEL_PEN)));
        Ok(())
    })],
);

pub const PEN_BETWEEN: Predicate = entry(
    "pen_between(Frame, Thinnest, Widest)",
    "the sheet's pen is from {Thinnest} to {Widest} wide in {Frame}",
    "This holds a plain symbol to about one size, at any resolution.",
    &[Way::function("+++", |scene, mut given, answers| {
        let pen = scene.pen() / given.frame()?.scale();
        answers.succeed_if((given.number()?..=given.number()?).contains(&pen));
        Ok(())
    })],
);
