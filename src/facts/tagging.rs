//! The predicates by which a rule asks what is written at a symbol.

use kurbo::Point;

use super::parts::entry;
use super::predicate::{Predicate, Way};
use super::value::Value;
use crate::ink::geometry::{Text, TextBox};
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

pub const READS: Predicate = entry(
    "reads(Frame, Point, Reach, Word)",
    "{Word} is written within {Reach} of {Point}",
    "A whole word of the text, at any angle. Letters alone also stand for a tag that starts with them, as `'FD'` for `FD-12`.",
    &[Way::test("++++", 100, |scene, mut given, answers| {
        let (scale, point) = (given.frame()?.scale(), given.place()?.point);
        let (reach, word) = (scale * given.number()?, given.word().unwrap_or_default());
        answers.succeed_if(reads(&scene.notes.texts, point, reach, word));
        Ok(())
    })],
);

pub const INSCRIBED: Predicate = entry(
    "inscribed(Frame, Point, Reach, Word)",
    "{Word} is written within {Reach} of {Point}, if the page has any text",
    "As `reads`, but it always holds in a picture, where only the word's strokes can be asked for.",
    &[Way::test("++++", 100, |scene, mut given, answers| {
        let (scale, point, texts) = (
            given.frame()?.scale(),
            given.place()?.point,
            &scene.notes.texts,
        );
        let (reach, word) = (scale * given.number()?, given.word().unwrap_or_default());
        answers.succeed_if(texts.is_empty() || reads(texts, point, reach, word));
        Ok(())
    })],
);

pub const IN_TEXT: Predicate = entry(
    "in_text(Frame, Point, Height)",
    "{Point} lies in a line of text at least {Height} high",
    "Negated, it keeps a small ring from being found in every 8.",
    &[Way::test("+++", 100, |scene, mut given, answers| {
        let (scale, point) = (given.frame()?.scale(), given.place()?.point);
        answers.succeed_if(is_in_text(
            &scene.notes.texts,
            point,
            scale * given.number()?,
        ));
        Ok(())
    })],
);

pub fn is_in_text(texts: &[Text], point: Point, height: f64) -> bool {
    (texts.iter()).any(|line| line.place.height >= height && line.place.gap_to(point) < 1.0)
}

/// Whether a `word`, or a tag that starts with those letters, is written within `reach` pixels.
pub fn reads(texts: &[Text], point: Point, reach: f64, word: &str) -> bool {
    words_near(texts, point, reach).any(|(own, _)| own == word || letters(own) == word)
}

/// The words within `reach` pixels, each with how far it is. All the letters of a line are taken to be as wide.
pub fn words_near(texts: &[Text], point: Point, reach: f64) -> impl Iterator<Item = (&str, f64)> {
    let lines = texts
        .iter()
        .filter(move |line| line.place.gap_to(point) <= reach);
    let words = lines.flat_map(move |Text { text, place }| {
        let width = place.length() / text.chars().count() as f64;
        text.split(' ').scan(0.0, move |start, word| {
            let end = *start + word.chars().count() as f64;
            let own = TextBox {
                start: place.at(*start * width, 0.0),
                end: place.at(end * width, 0.0),
                ..*place
            };
            *start = end + 1.0;
            Some((word, own.gap_to(point)))
        })
    });
    words.filter(move |&(word, gap)| gap <= reach && !word.is_empty())
}

/// The letters that a tag starts with, which say what kind of thing it names: `FD` of `FD-12`.
pub fn letters(tag: &str) -> &str {
    let end = tag.find(|letter: char| !letter.is_alphabetic());
    &tag[..end.unwrap_or(tag.len())]
}

/// The letters and the whole of the nearest tag within `reach` pixels.
fn tag_near(scene: &Scene, point: Point, reach: f64) -> Option<(&str, &str)> {
    let texts = scene.notes.texts.iter();
    let gaps = texts.map(|text| (text.place.gap_to(point), text.text.as_str()));
    let near = gaps.filter(|&(gap, text)| gap <= reach && !letters(text).is_empty());
    let (_, text) = near.min_by(|one, other| one.0.total_cmp(&other.0))?;
    Some((letters(text), text))
}
