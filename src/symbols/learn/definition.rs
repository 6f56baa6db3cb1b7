//! A figure with its anchors: one clause of `symbol/2`, and the text that it is written as.

use std::fmt::Write;

use kurbo::Vec2;

use super::anchors::{self, Anchor};
use super::clause::literals;
use super::construct::rounded;
use super::example::Poses;
use super::figure::Figure;
use super::part::{Kind, Part};
use super::sentence::{phrase, summary};
use super::symmetry::Symmetry;
use super::tags::room_for_a_tag;
use super::trials::{Mishap, Trial};
use crate::ink::geometry::{TINY, quantile};
use crate::ink::scene::mark;
use crate::logic::syntax::quote_atom;
use crate::symbols::Traits;
use crate::symbols::laying::tight_slack;
use crate::symbols::measure::forgiven_share;

/// A literal is kept if it holds this well in this share of the unmarred trials.
const HOLDS: f64 = 0.85;
const STABLE: f64 = 0.8;
/// A sheet's pen may be this many times as heavy as the example's, while the body is this many pens across.
const HEAVIEST_PEN: f64 = 3.5;
const FEWEST_PENS: f64 = 7.0;
/// However small the body, the pen may be this many times as heavy, for a scan spreads the ink.
const SPREAD_PEN: f64 = 1.6;
/// A rule's pen is written to about this many of its units.
const PEN_GRAIN: f64 = 0.5;
/// Crowding is written in so many steps, since it is no better known.
const CROWDING_STEPS: f64 = 20.0;
/// Where the rule's ink fills less than this share of the example's box, that box is written down too.
const MOST_OF_THE_BOX: f64 = 0.8;
/// Comments wrap at this column.
const WIDTH: usize = 100;
/// Values are often lettered inside a symbol, and may touch its outline.
const CLUTTER: f64 = 0.6;

#[derive(Clone, Debug)]
pub struct Definition {
    pub figure: Figure,
    pub anchors: Vec<Anchor>,
    poses: Poses,
    crowding: f64,
    /// The least and most letters inside it, where nothing else tells it from a rival.
    pub letters: Option<(usize, usize)>,
    /// The class that each of the figure's last parts tells it from.
    rivals: Vec<String>,
}

/// Whether what `part` says holds in nearly all the unmarred trials.
pub fn is_stable(part: &Part, figure: &Figure, trials: &[Trial]) -> bool {
    // Ink that a small copy blurs is still there, but what is said of ends and widths must survive that.
    let is_fair = |trial: &&Trial| {
        trial.mishap == Mishap::None
            || (trial.mishap == Mishap::Shrunk && part.weakened().is_some())
    };
    let (marks, clean) = (part.marks(), || trials.iter().filter(is_fair));
    let holds = |trial: &&Trial| {
        let slack = tight_slack(&trial.scene, trial.truth.transform_rect_bbox(figure.extent));
        marks.iter().all(|mark| {
            forgiven_share(
                mark,
                &trial.scene.probe().read(&mark.mapped(trial.truth), slack),
                0.0,
            ) >= HOLDS
        })
    };
    clean().filter(holds).count() as f64 >= STABLE * clean().count() as f64
}

/// The share of the figure's strokes that runs into other ink, in the middling trial.
fn crowding(figure: &Figure, trials: &[Trial]) -> f64 {
    let marks = figure.marks();
    let share = |trial: &Trial| {
        let readings = marks
            .iter()
            .map(|mark| trial.scene.probe().read(&mark.mapped(trial.truth), 1.0));
        let (crowded, length) = readings.fold((0.0, TINY), |(crowded, length), next| {
            (crowded + next.crowded * next.length, length + next.length)
        });
        crowded / length
    };
    let mut shares: Vec<f64> = trials
        .iter()
        .filter(|trial| trial.mishap == Mishap::None)
        .map(share)
        .collect();
    (CROWDING_STEPS * quantile(&mut shares, 0.5).unwrap_or(0.0)).round() / CROWDING_STEPS
}

impl Definition {
    /// Generalises `figure` over its trials, and finds its anchors. `None` if nothing of it is stable.
    pub fn learn(mut figure: Figure, poses: Poses, trials: &[Trial]) -> Option<Self> {
        let stable = |part: &Part| {
            std::iter::successors(Some(part.clone()), Part::weakened)
                .find(|part| is_stable(part, &figure, trials))
        };
        figure.parts = figure.parts.iter().filter_map(stable).collect();
        figure.parts.first().filter(|first| first.is_body())?;
        let anchors = anchors::search(&figure, trials);
        let crowding = crowding(&figure, trials);
        (!anchors.is_empty()).then_some(Self {
            figure,
            anchors,
            poses,
            crowding,
            letters: None,
            rivals: Vec::new(),
        })
    }

    /// Adds a literal that `rival` fails.
    pub fn add_difference(&mut self, part: Part, rival: &str) {
        self.figure.parts.push(part);
        self.rivals.push(rival.to_owned());
    }

    /// The literals that say which frames will do.
    fn pose_literals(&self) -> impl Iterator<Item = String> {
        let (pen, size) = (self.figure.pen, self.figure.size());
        let heaviest = (HEAVIEST_PEN * pen)
            .min(size / FEWEST_PENS)
            .max(SPREAD_PEN * pen);
        let literals = [
            (self.poses.upright, "upright(Frame)"),
            (self.poses.unmirrored, "unmirrored(Frame)"),
        ];
        let wanted = literals
            .into_iter()
            .filter(|(is_wanted, _)| *is_wanted)
            .map(|(_, literal)| literal.to_owned());
        [format!(
            "pen_within(Frame, {})",
            rounded(heaviest, PEN_GRAIN)
        )]
        .into_iter()
        .chain(wanted)
    }

    /// How many literals the clause has.
    pub fn length(&self) -> usize {
        1 + self.pose_literals().count()
            + usize::from(self.letters.is_some())
            + literals(&self.figure).iter().map(Vec::len).sum::<usize>()
    }

    pub fn traits(&self) -> Traits {
        let figure = &self.figure;
        let Symmetry { turns, mirror, .. } = figure.symmetry();
        let claimed = mark::bounds(&figure.marks()).inflate(figure.pen, figure.pen);
        let is_mostly_claimed =
            claimed.intersect(figure.extent).area() >= MOST_OF_THE_BOX * figure.extent.area();
        // Adding nothing turns -0 into 0.
        let extent = figure.extent.round() + Vec2::ZERO;
        Traits {
            pen: Some((figure.pen * 10.0).round().max(1.0) / 10.0),
            scale_play: Some(figure.play().scale),
            stretch: Some(figure.play().stretch),
            clutter: Some(CLUTTER),
            crowding: Some(self.crowding),
            turns: (turns > 1).then_some(turns as f64),
            mirror,
            least_score: None,
            precedence: None,
            extent: (!is_mostly_claimed).then_some(extent),
        }
    }

    pub fn summary(&self) -> String {
        summary(&self.figure)
    }

    /// The clause and its anchors. `variant` counts the definitions of one class from 0.
    pub fn clauses(&self, class: &str, variant: usize) -> String {
        let class = quote_atom(class);
        let key = if variant == 0 {
            class.to_string()
        } else {
            format!("form({class}, {})", variant + 1)
        };
        let mut text = format!("symbol({class}, Frame) :-\n    anchor({key}, Frame)");
        self.pose_literals()
            .for_each(|literal| text += &format!(",\n    {literal}"));
        for (index, literals) in literals(&self.figure).into_iter().enumerate() {
            let is_more_leads = index > 0
                && self.figure.parts[index - 1..=index]
                    .iter()
                    .all(|part| part.kind == Kind::Lead);
            let heading = match self.figure.parts[index].kind {
                _ if is_more_leads => String::new(),
                Kind::Lead => "    % leads\n".to_owned(),
                Kind::Clear | Kind::Hollow => {
                    let rival = &self.rivals[index + self.rivals.len() - self.figure.parts.len()];
                    comment(
                        &format!("unlike {rival}, {}", phrase(&self.figure, index)),
                        "    ",
                    )
                }
                _ => comment(&phrase(&self.figure, index), "    "),
            };
            write!(text, ",\n{heading}    {}", literals.join(",\n    ")).ok();
        }
        if let Some(((least, most), room)) = self.letters.zip(room_for_a_tag(&self.figure)) {
            text += &format!(
                ",\n    % only its lettering tells it from another class\n    letters_within(Frame, {room}, {least}, {most})"
            );
        }
        text += ".\n";
        for anchor in &self.anchors {
            writeln!(
                text,
                "anchor({key}, Frame) :-\n    {}.",
                anchor.literals(&self.figure).join(",\n    ")
            )
            .ok();
        }
        text
    }
}

/// `text` as comment lines. Whatever it holds, it cannot end the comment.
pub fn comment(text: &str, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text
        .split(|letter: char| letter.is_whitespace() || letter.is_control())
        .filter(|word| !word.is_empty())
    {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!("{indent}% {word}")),
        }
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}
