//! The text of a rules file.

use std::fmt::Write;

use super::Cover;
use super::definition::{Definition, comment};
use crate::logic::syntax::quote_atom;
use crate::model::FORMAT;
use crate::model::{Costs, Settings, Traits};

const HEADER: &str = "\
% Symbols for glyphlog. Edit freely: this file is the whole model.
% symbol/2 says what a symbol is, at any place, angle, size and hand.
% Lengths are in pixels of the example, and directions are as the example shows them.

:- discontiguous symbol/2, traits/2.
";

/// The file for some classes, each with its clauses.
pub fn file(classes: &[Vec<(Cover, Definition)>]) -> String {
    let mut text = format!(
        "{HEADER}\nglyphlog_format({FORMAT}).\n{}",
        Settings::default()
    );
    for clauses in classes {
        for (variant, (cover, definition)) in clauses.iter().enumerate() {
            let (summary, covered) = (
                comment(&definition.summary(), ""),
                comment(&covered(cover), ""),
            );
            write!(
                text,
                "\n{summary}{covered}{}",
                definition.clauses(&cover.label, variant)
            )
            .ok();
        }
        if let Some(traits) = clauses
            .iter()
            .map(|(_, definition)| definition.traits())
            .reduce(in_common)
        {
            writeln!(
                text,
                "traits({}, {traits}).",
                quote_atom(&clauses[0].0.label)
            )
            .ok();
        }
    }
    text
}

fn covered(cover: &Cover) -> String {
    let Cover {
        positives_covered,
        positives,
        negatives_covered,
        negatives,
        ..
    } = cover;
    let mut text = format!(
        "Covers {positives_covered} of {positives} positives and {negatives_covered} of {negatives} negatives."
    );
    let commonplace: Vec<String> = cover
        .commonplace
        .iter()
        .map(|&name| name.to_owned())
        .collect();
    for (words, names) in [
        ("It loses to", &cover.loses_to),
        ("It cannot be told from", &cover.twins),
        ("It also fits", &commonplace),
    ] {
        if !names.is_empty() {
            write!(text, " {words}: {}.", names.join(", ")).ok();
        }
    }
    text
}

/// Traits that allow all that either allows.
fn in_common(one: Traits, other: Traits) -> Traits {
    let greater =
        |one: Option<f64>, other: Option<f64>| one.zip(other).map(|(one, other)| one.max(other));
    Traits {
        pen: greater(one.pen, other.pen),
        scale_play: greater(one.scale_play, other.scale_play),
        stretch_play: greater(one.stretch_play, other.stretch_play),
        usual: one
            .usual
            .zip(other.usual)
            .map(|(one, other)| Costs::from_fn(|cost| one[cost].max(other[cost]))),
        turns: one.turns.filter(|_| one.turns == other.turns),
        mirror: one.mirror.filter(|_| one.mirror == other.mirror),
        least_score: None,
        precedence: None,
        extent: one.extent.filter(|_| one.extent == other.extent),
    }
}

/// A rules file with no classes.
pub fn header() -> String {
    file(&[])
}
