//! A class beside the one that looks most like it, with what tells them apart.
//!
//! The nearest rival is the class whose ink differs least when it is laid on this one: in quarter turns, mirrored or not, at
//! its own size or resized. A part is named only if some of its ink lies where the other rule has none. Size and the number
//! of leads are given only where nothing else differs.

use serde::Serialize;

use super::differences::{Difference, Side, differences};
use super::likeness::{Figure, Laying};
use super::picture;
use crate::symbols::parts::leads;
use crate::symbols::wording::{in_words, listed};

/// Two classes look alike if less than this share of their ink differs.
const CLOSE: f64 = 0.4;
/// Sizes within this ratio are the same.
const SAME_SIZE: f64 = 1.1;

#[derive(Serialize)]
pub struct Rival {
    pub name: String,
    pub is_close: bool,
    /// SVG files of the class and of the rival, at one scale, with what differs in red.
    pub pictures: [String; 2],
    pub captions: [String; 2],
    pub differences: Vec<String>,
    /// The ink that the first of the differences are about, in the frame of the class's rule.
    marked: Vec<Difference>,
    /// The map from the rival's frame to that.
    map: [f64; 6],
}

pub fn nearest(class: &str, figures: &[Figure]) -> Option<Rival> {
    let (own, others): (Vec<_>, Vec<_>) = figures.iter().partition(|one| one.sketch.class == class);
    let mut best: Option<(&Figure, &Figure, Laying)> = None;
    for (own, other) in own
        .iter()
        .flat_map(|own| others.iter().map(move |other| (*own, *other)))
    {
        let to_beat = best.map_or(f64::INFINITY, |(.., laying)| laying.difference);
        best = other
            .laid_on(own, to_beat)
            .map(|laying| (own, other, laying))
            .or(best);
    }
    best.map(|(own, other, laying)| Rival::of(own, other, laying))
}

impl Rival {
    fn of(own: &Figure, other: &Figure, laying: Laying) -> Self {
        let is_close = laying.difference < CLOSE;
        // Between strangers the best pose is mere chance.
        let laying = if is_close {
            laying
        } else {
            other.plainly_on(own)
        };
        let laid = Vec::from_iter(other.parts.iter().map(|part| part.mapped(laying.map)));
        let sides = [(own, &own.parts), (other, &laid)].map(|(one, parts)| Side {
            name: &one.name,
            parts,
        });
        let marked = differences(sides);
        let mut differences = Vec::from_iter(marked.iter().map(|one| one.sentence.clone()));
        differences.extend(own_conditions(own, other).chain(own_conditions(other, own)));
        if differences.is_empty() {
            differences.push("Their rules ask for nearly the same shape.".to_owned());
            differences.extend(lesser_differences(own, other, laying));
        }
        let shown = picture::bounds(&own.parts).union(picture::bounds(&laid));
        let picture = |side: usize| {
            let red = marked
                .iter()
                .filter(|one| one.side == side)
                .flat_map(|one| one.parts.clone());
            picture::marked(
                sides[side].name,
                sides[side].parts,
                shown,
                &Vec::from_iter(red),
            )
        };
        Self {
            name: other.sketch.class.clone(),
            is_close,
            pictures: [0, 1].map(picture),
            captions: [own.name.clone(), caption(other, laying)],
            differences,
            map: laying.map.as_coeffs(),
            marked,
        }
    }
}

/// What the rule of `one` asks besides ink, and that of `other` does not.
fn own_conditions<'a>(one: &'a Figure, other: &'a Figure) -> impl Iterator<Item = String> + 'a {
    let is_own = |condition: &&str| other.sketch.conditions().all(|theirs| theirs != *condition);
    let conditions = one.sketch.conditions().filter(is_own);
    conditions.map(|condition| format!("Only the rule of {} asks that {condition}.", one.name))
}

/// What may still tell two figures of one shape apart.
fn lesser_differences(
    own: &Figure,
    other: &Figure,
    laying: Laying,
) -> impl Iterator<Item = String> {
    let [(larger, smaller), _] = match laying.scale > 1.0 {
        true => [(own, other), (other, own)],
        false => [(other, own), (own, other)],
    };
    let ratio = laying.scale.max(laying.scale.recip());
    let size = (ratio > SAME_SIZE).then(|| {
        format!(
            "The example of {} is {ratio:.1} times as large as that of {}.",
            larger.name, smaller.name
        )
    });
    let [mine, theirs] = [own, other].map(|one| in_words(leads(&one.parts).len()));
    let leads = (mine != theirs).then(|| {
        format!(
            "Of leads, {} has {mine} and {} has {theirs}.",
            own.name, other.name
        )
    });
    size.into_iter().chain(leads)
}

/// A figure's name, and what was done to it for the comparison.
fn caption(figure: &Figure, laying: Laying) -> String {
    let changes = [
        laying.is_mirrored.then(|| "mirrored".to_owned()),
        (laying.quarter_turns > 0).then(|| "turned".to_owned()),
        ((laying.scale - 1.0).abs() >= 0.05)
            .then(|| format!("at {:.0}% of its size", 100.0 * laying.scale)),
    ];
    match Vec::from_iter(changes.into_iter().flatten()) {
        changes if changes.is_empty() => figure.name.clone(),
        changes => format!("{}, {}", figure.name, listed(&changes)),
    }
}
