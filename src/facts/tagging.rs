//! The predicate by which a rule asks for a symbol's tag.

use kurbo::Point;

use super::parts::entry;
use super::predicate::{Predicate, Way};
use super::value::Value;
use crate::ink::scene::Scene;

pub const TAGGED: Predicate = entry(
    "tagged(Frame, Point, Reach, Letters)",
    "the nearest text within {Reach} of {Point} starts with the letters {Letters}",
    "`'FD'` for `FD` and for `FD-12`, at any angle. Text that starts with no letter is passed over.",
    &[Way::generator("+++-", 900, |scene, mut given, answers| {
        let (scale, point) = (given.frame()?.scale(), given.place()?.point);
        if let Some((letters, _)) = tag_near(scene, point, scale * given.number()?) {
            answers.push([Value::named(letters)]);
        }
        Ok(())
    })],
);

/// The letters that a tag starts with, which say what kind of thing it names: `FD` of `FD-12`.
pub fn letters(tag: &str) -> &str {
    let end = tag.find(|letter: char| !letter.is_alphabetic());
    &tag[..end.unwrap_or(tag.len())]
}

/// The letters and the whole of the nearest tag within `reach` pixels.
pub fn tag_near(scene: &Scene, point: Point, reach: f64) -> Option<(&str, &str)> {
    let texts = scene.notes.texts.iter();
    let gaps = texts.map(|text| (text.place.gap_to(point), text.text.as_str()));
    let near = gaps.filter(|&(gap, text)| gap <= reach && !letters(text).is_empty());
    let (_, text) = near.min_by(|one, other| one.0.total_cmp(&other.0))?;
    Some((letters(text), text))
}
