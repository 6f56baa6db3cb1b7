//! The predicate by which a rule bounds a symbol's size both ways.

use super::parts::entry;
use super::predicate::{Predicate, Way};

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
