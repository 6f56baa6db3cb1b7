//! A figure as one clause of `symbol/2`, and the text that it is written as.

use std::fmt::Write;

use std::sync::Arc;

use crate::spot::{Claim, Template};
use kurbo::{Affine, Rect, Vec2};

use super::clause::literals;
use super::example::Poses;
use super::figure::Figure;
use super::part::{Kind, Part};
use super::sentence::{phrase, summary};
use super::symmetry::Symmetry;
use super::tags::room_for_a_tag;
use crate::ink::scene::mark;
use crate::logic::syntax::quote_atom;
use crate::model::{Costs, Traits};

/// Where the rule's ink fills less than this share of the example's box, that box is written down too.
const MOST_OF_THE_BOX: f64 = 0.8;
/// Comments wrap at this column.
const WIDTH: usize = 100;
#[derive(Clone, Debug)]
pub struct Definition {
    pub figure: Figure,
    poses: Poses,
    /// The ink that it asks for, and the map that lays that on its example.
    pub template: Arc<Template>,
    pub to_picture: Affine,
    /// The costs that its own example has.
    pub usual: Costs,
    /// The least and most letters inside it, where nothing else tells it from a rival.
    pub letters: Option<(usize, usize)>,
    /// The class that each of the figure's last parts tells it from.
    rivals: Vec<String>,
}

impl Definition {
    /// `None` if the figure has no body.
    pub fn new(figure: Figure, poses: Poses, to_picture: Affine) -> Option<Self> {
        figure.parts.first().filter(|first| first.is_body())?;
        let claims = figure.parts.iter().flat_map(|part| {
            let is_optional = part.kind == Kind::Lead && !figure.needs(part);
            part.marks().into_iter().map(move |mark| Claim {
                mark,
                literal: 0,
                is_optional,
            })
        });
        Some(Self {
            template: Arc::new(Template::new(claims.collect(), Some(figure.pen), true)?),
            to_picture,
            figure,
            poses,
            usual: Costs::default(),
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
        let literals = [
            (self.poses.upright, "upright(Frame)"),
            (self.poses.unmirrored, "unmirrored(Frame)"),
        ];
        let wanted = literals.into_iter().filter(|(is_wanted, _)| *is_wanted);
        wanted.map(|(_, literal)| literal.to_owned())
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
            scale_play: Some(1.0),
            stretch_play: None,
            usual: Some(self.usual),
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

    /// The box round all its example's ink.
    pub fn extent(&self) -> Rect {
        self.figure.extent
    }

    /// Its clause and its `traits`, with `remark` under the summary.
    pub fn paragraph(&self, class: &str, variant: usize, remark: &str, traits: &Traits) -> String {
        let (summary, clause) = (comment(&self.summary(), ""), self.clauses(class, variant));
        format!(
            "\n{summary}{remark}{clause}traits({}, {traits}).\n",
            key(class, variant)
        )
    }

    /// The clause. `variant` counts the definitions of one class from 0.
    pub fn clauses(&self, class: &str, variant: usize) -> String {
        let (key, class) = (key(class, variant), quote_atom(class));
        let mut text = format!("symbol({class}, Frame) :-\n    placed({key}, Frame)");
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
        text + ".\n"
    }
}

/// What the frames and the traits of one definition of a class are filed under.
fn key(class: &str, variant: usize) -> String {
    match variant {
        0 => quote_atom(class).into_owned(),
        _ => format!("form({}, {})", quote_atom(class), variant + 1),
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
