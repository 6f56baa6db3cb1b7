//! The text of a file of weighted clauses.

use kurbo::Vec2;

use super::clause::Clause;
use super::nouns::noun_of;
use super::sentence::{described, most_usual};
use super::sketches::Drawn;
use crate::facts::graded::{self, SKETCHED, VOTE, leads_fact, shape_term};
use crate::ink::sketch::shapes::Shape;
use crate::ink::sketch::{Leads, Statement};
use crate::logic::syntax::quote_atom;
use crate::model::FORMAT;
use crate::model::{Settings, Traits};
use crate::symbols::learn::{Cover, comment};
use crate::symbols::wording::sentence;

const HEADER: &str = "\
% Symbols for glyphlog, as weighted clauses. Edit freely: this file is the whole model.
% sketched(Class, Shapes) is one way to draw a class. It is bent to fit, and y runs down.
% weighted(Class, Weight, G) adds to the vote of Class for the glyph G as far as its body is true.
% Each class is tried in every pose. Its chance is in proportion to e to the power of its best vote.

:- discontiguous weighted/3, sketched/2, mistaken_for/2, traits/2.
";

/// A sketch is written this many units across, about this middle.
const SIZE: f64 = 100.0;
const MIDDLE: Vec2 = Vec2::new(50.0, 50.0);

pub fn head([picture, sheet]: [f32; 2], leads: Leads) -> String {
    let (settings, leads) = (Settings::default().thresholds(), leads_fact(leads));
    format!(
        "{HEADER}\nglyphlog_format({FORMAT}).\n{settings}
% The vote that a class must beat.
none_of_these(picture, {picture:.2}).
none_of_these(sheet, {sheet:.2}).
% In a picture of one symbol, a straight stroke that stands out is cut as a wire, or kept as a part.
{leads}.

{VOTE}"
    )
}

/// A fact with the shapes of a glyph, under its sentence and a `remark`.
pub fn sketch(predicate: &str, class: &str, shapes: &[Shape], remark: &str) -> String {
    let line = |shape: &Shape| {
        format!(
            "    % {}\n    {}",
            noun_of(shape),
            shape_term(&shape.placed(SIZE, MIDDLE))
        )
    };
    let lines: Vec<String> = shapes.iter().map(line).collect();
    let said = comment(&(sentence(&described(shapes)) + remark), "");
    format!(
        "{said}{predicate}({}, [\n{}\n]).\n",
        quote_atom(class),
        lines.join(",\n")
    )
}

/// The sketches of one class, the most usual first, and then its clauses. `trials` says what they were tried on.
pub fn class(
    cover: &Cover,
    trials: &str,
    sketches: &[Drawn],
    clauses: &[Clause],
    traits: Traits,
) -> String {
    let name = quote_atom(&cover.label);
    let tried = format!(
        "{}: its sketches name {} of {} {trials}, and take {} of {} of other classes.",
        cover.label,
        cover.positives_covered,
        cover.positives,
        cover.negatives_covered,
        cover.negatives
    );
    let mut text = "\n".to_owned();
    let mut sketches: Vec<&[Shape]> = sketches.iter().map(|one| &one.shapes[..]).collect();
    if let Some(usual) = most_usual(&Vec::from_iter(sketches.iter().map(|one| described(one)))) {
        sketches[..=usual].rotate_right(1);
    }
    text.extend(
        sketches
            .into_iter()
            .map(|shapes| sketch(SKETCHED, &cover.label, shapes, "")),
    );
    text += &comment(&tried, "");
    for Clause { weight, body } in clauses {
        let joined = |words: &dyn Fn(Statement) -> String, joint: &str| {
            body.iter()
                .copied()
                .map(words)
                .collect::<Vec<_>>()
                .join(joint)
        };
        if body.is_empty() {
            text += &format!("weighted({name}, {weight:.2}, _).\n");
            continue;
        }
        let mut english = joined(&graded::in_english, ", and ");
        english[..1].make_ascii_uppercase();
        text += &format!(
            "% {english}.\nweighted({name}, {weight:.2}, G) :-\n    {}.\n",
            joined(&|one| graded::written(one, &cover.label), ",\n    ")
        );
    }
    text + &format!("traits({name}, {traits}).\n")
}
