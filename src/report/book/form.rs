//! What the rule book says of one clause: a sentence and a picture, and apart from those its measures.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Serialize;

use super::{blueprint, picture};
use crate::model::Traits;
use crate::symbols::PLACED;
use crate::symbols::parts::{self, body_of, counted, described};
use crate::symbols::sketch::{Sketch, Step};
use crate::symbols::wording::{listed, sentence};

/// How the learner knows the box that a clause came from. It means nothing to a reader.
static BOX_REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r" ?\(#[0-9a-f]{8}\)").expect("the pattern is valid"));

#[derive(Serialize)]
pub struct Form {
    pub summary: String,
    /// The comment over it, less the cover.
    pub comment: String,
    /// SVG files: the symbol alone, and with its parts numbered and its points named.
    pub symbol: String,
    pub picture: String,
    pub parts: Vec<Part>,
    /// What it asks that is not ink.
    pub conditions: Vec<String>,
    pub tolerances: Vec<String>,
    traits: String,
    pub cover: String,
    literals: Vec<String>,
}

/// A literal that tests ink, with those that lead up to it.
#[derive(Serialize)]
pub struct Part {
    pub name: String,
    pub sentence: String,
    /// Where its points lie.
    pub places: Vec<String>,
}

impl Part {
    /// Its places in sentences, unless those are too many to read.
    pub fn placing(&self) -> String {
        const MOST_PLACES: usize = 5;
        match self.places.len() {
            ..=MOST_PLACES => self.places.join(" "),
            _ => "Its points lie as the picture shows.".to_owned(),
        }
    }
}

impl Form {
    pub fn of(sketch: &Sketch, is_edited: bool) -> Self {
        let (comment, cover) = (sketch.comment.find("Covers "))
            .map_or((&*sketch.comment, ""), |at| sketch.comment.split_at(at));
        // What follows is the learner's note on rivals, which the book shows better.
        let cover = cover.split_inclusive('.').next().unwrap_or_default();
        let (parts, conditions) = measures(sketch);
        let shapes = sketch.parts();
        Self {
            summary: summary(sketch, &shapes),
            comment: BOX_REFERENCE.replace_all(comment.trim(), "").into_owned(),
            symbol: picture::symbol(&sketch.class, &shapes),
            picture: blueprint::picture(sketch),
            parts,
            conditions,
            tolerances: tolerances(sketch),
            traits: sketch.traits.to_string(),
            cover: match cover {
                "" => "The rule has not been tried on examples.".to_owned(),
                _ if is_edited => format!("Before it was edited: {cover}"),
                _ => cover.to_owned(),
            },
            literals: sketch.steps.iter().map(|step| step.text.clone()).collect(),
        }
    }
}

fn summary(sketch: &Sketch, shapes: &[parts::Part]) -> String {
    let body = Vec::from_iter(shapes.iter().filter(|part| part.is_body()));
    let mut phrases = described(&body, body_of(shapes));
    phrases.extend(counted(
        parts::leads(shapes).iter().map(|lead| (lead.noun, "")),
    ));
    let conditions = Vec::from_iter(sketch.conditions().map(str::to_owned));
    let mut words = match (&phrases[..], &conditions[..]) {
        ([], _) => return "Its rule names no stroke that can be drawn.".to_owned(),
        (_, []) => format!("Its rule asks for {}.", listed(&phrases)),
        _ => format!(
            "Its rule asks for {}, and that {}.",
            listed(&phrases),
            listed(&conditions)
        ),
    };
    if sketch.has_choice {
        words += " It allows a choice of parts, so not all of these need be there.";
    }
    if !sketch.is_exact {
        words += " It leaves the proportions open, so the picture shows one shape of many.";
    }
    words
}

/// What a literal is called in the picture: its one part, or else its predicate.
pub fn name_of(step: &Step) -> String {
    match &step.parts()[..] {
        [only] => only.noun.to_owned(),
        _ if step.predicate.starts_with(char::is_alphabetic) && step.predicate != "at_least" => {
            step.predicate.replace('_', " ")
        }
        _ => "choice of parts".to_owned(),
    }
}

/// Each literal in a sentence: those that test ink, and the others.
fn measures(sketch: &Sketch) -> (Vec<Part>, Vec<String>) {
    let (mut parts, mut places, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
    let mut named = BTreeSet::new();
    let steps = sketch.steps.iter();
    for step in steps.filter(|step| !matches!(&*step.predicate, "anchor" | PLACED)) {
        let points = (step.variables.iter()).filter(|name| sketch.points.contains_key(*name));
        let new_points = points.filter(|name| named.insert(*name)).count();
        if !step.marks.is_empty() {
            parts.push(Part {
                name: name_of(step),
                sentence: sentence(&step.english),
                places: std::mem::take(&mut places),
            });
        } else if new_points > 0 {
            places.push(sentence(&step.english));
        } else {
            conditions.extend(places.drain(..).chain([sentence(&step.english)]));
        }
    }
    conditions.extend(places);
    (parts, conditions)
}

fn tolerances(sketch: &Sketch) -> Vec<String> {
    let has = |name: &str| sketch.steps.iter().any(|step| step.predicate == name);
    let mentions = |name: &str| {
        sketch
            .steps
            .iter()
            .any(|step| step.text.contains(&format!("{name}(")))
    };
    let pose = match (has("upright"), has("unmirrored")) {
        plain if plain != (mentions("upright"), mentions("unmirrored")) => {
            "Its rule has a condition on how it is turned or mirrored."
        }
        (false, false) => "It may be turned to any angle, and mirrored.",
        (false, true) => "It may be turned to any angle, but not mirrored.",
        (true, false) => "It must stand upright, but may be mirrored.",
        (true, true) => "It must stand upright, and not be mirrored.",
    };
    let Traits {
        scale_play,
        stretch_play,
        least_score,
        ..
    } = sketch.traits;
    let size = match scale_play {
        _ if has("pen_between") || has("pen_within") => {
            "Its size must suit the width of the sheet's strokes.".to_owned()
        }
        None => "It may have any size.".to_owned(),
        Some(tolerance) if tolerance > 1.0 => {
            format!(
                "It may be {tolerance} times larger or smaller than the scale of the symbols round it."
            )
        }
        Some(_) => "It should have the scale of the symbols round it.".to_owned(),
    };
    let others = [
        (stretch_play.filter(|&most| most > 1.0))
            .map(|most| format!("It may be {most} times longer one way.")),
        least_score.map(|least| format!("It must score {least} or more.")),
    ];
    [pose.to_owned(), size]
        .into_iter()
        .chain(others.into_iter().flatten())
        .collect()
}
