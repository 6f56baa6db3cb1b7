//! A figure as one clause of `symbol/2`, and the text that it is written as.

use std::collections::BTreeMap;
use std::sync::Arc;

use kurbo::{Affine, Rect, Vec2};

use super::background::{Answer, Background};
use super::clause::literals;
use super::example::Poses;
use super::figure::Figure;
use super::fold::{Goal, absorb, fold};
use super::invent::{Invention, invent};
use super::part::ShapeKind;
use super::sentence::{phrase, summary};
use super::symmetry::Symmetry;
use super::terms::{frame, goal, number, substituted, variables, written};
use crate::ink::scene::mark;
use crate::logic::syntax::{Term, Variable};
use crate::model::{Costs, Traits};
use crate::spot::{Claim, Template};

/// Where the rule's ink fills less than this share of the example's box, that box is written down too.
const MOST_OF_THE_BOX: f64 = 0.8;
/// Comments wrap at this column.
const WIDTH: usize = 100;

#[derive(Clone, Debug)]
pub struct Definition {
    pub(super) figure: Figure,
    poses: Poses,
    /// The ink that it asks for, and the map that lays that on its example.
    pub template: Arc<Template>,
    pub to_picture: Affine,
    /// The costs that its own example has.
    pub usual: Costs,
    /// What the user's compounds hold of.
    pub(super) answers: Vec<Answer>,
}

/// One way in which a class is drawn.
pub struct Form {
    pub class: String,
    /// It counts the forms of one class from 0.
    pub number: usize,
    pub definition: Definition,
    pub traits: Traits,
    /// Comment lines for under its summary.
    pub remark: String,
}

impl Definition {
    /// `None` if the figure has no body.
    pub(super) fn new(figure: Figure, poses: Poses, to_picture: Affine) -> Option<Self> {
        figure.parts.first().filter(|first| first.is_body())?;
        let claims = figure.parts.iter().flat_map(|part| {
            let is_optional = part.kind == ShapeKind::Lead && !figure.needs(part);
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
            answers: Vec::new(),
        })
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

    /// The box round all its example's ink.
    pub fn extent(&self) -> Rect {
        self.figure.extent
    }

    /// Its literals, as few as the background and the `inventions` allow.
    fn body(&self, background: &Background, inventions: &[Invention]) -> Vec<Goal> {
        let ((mut body, points), grain) = (literals(&self.figure), self.figure.grain);
        for Answer {
            definition,
            points: own,
        } in &self.answers
        {
            let own = own
                .iter()
                .map(|&point| Some(points.variable(points.find(point)?)));
            let (name, _) = (definition.root().head_and_body().0.functor()).unwrap_or_default();
            if let Some(own) = own.collect::<Option<Vec<_>>>() {
                absorb(&mut body, definition, &goal(name, own));
            }
        }
        let compounds = background
            .compounds()
            .chain(inventions.iter().map(|one| &one.definition));
        compounds.for_each(|compound| fold(&mut body, compound, &[], grain));
        background
            .parts()
            .for_each(|part| fold(&mut body, part, &[], 0.0));
        body
    }
}

impl Form {
    /// What its frames and its traits are filed under.
    fn key(&self) -> Term {
        match self.number {
            0 => Term::atom(&self.class),
            earlier => goal(
                "form",
                [Term::atom(&self.class), number(earlier as f64 + 1.0)],
            ),
        }
    }

    fn paragraph(&self, body: Vec<Goal>) -> String {
        let Definition { figure, poses, .. } = &self.definition;
        let poses = [(poses.upright, "upright"), (poses.unmirrored, "unmirrored")];
        let poses = poses
            .into_iter()
            .filter(|(is_wanted, _)| *is_wanted)
            .map(|(_, name)| goal(name, [frame()]));
        let first = [goal("placed", [self.key(), frame()])]
            .into_iter()
            .chain(poses);
        let body: Vec<Goal> = first
            .map(|term| Goal::new(term, None))
            .chain(body)
            .collect();
        let clause = clause_text(
            &goal("symbol", [Term::atom(&self.class), frame()]),
            &body,
            figure,
        );
        let (said, key) = (comment(&summary(figure), ""), written(&self.key()));
        format!(
            "\n{said}{}{clause}traits({key}, {}).\n",
            self.remark, self.traits
        )
    }
}

/// The paragraph of each form. That of a part which some of them share stands before the first of those.
pub fn paragraphs(forms: &mut [Form], background: &Background) -> Vec<String> {
    let inventions = invent(forms, background);
    let mut unwritten: Vec<&Invention> = inventions.iter().collect();
    let paragraph = |form: &Form| {
        let body = form.definition.body(background, &inventions);
        let is_called = |one: &mut &Invention| {
            let head = one.definition.root().head_and_body().0;
            body.iter()
                .any(|goal| goal.term.root().functor() == head.functor())
        };
        let shared: String = (unwritten
            .extract_if(.., is_called)
            .map(|one| &*one.paragraph))
        .collect();
        shared + &form.paragraph(body)
    };
    forms.iter().map(paragraph).collect()
}

/// A clause, with a comment over the literals of each part of its `figure`.
pub(super) fn clause_text(head: &Term, body: &[Goal], figure: &Figure) -> String {
    let mut uses = BTreeMap::<&str, usize>::new();
    let terms = [head].into_iter().chain(body.iter().map(|goal| &goal.term));
    terms
        .flat_map(variables)
        .for_each(|name| *uses.entry(name).or_default() += 1);
    let shown = |one: Variable<'_>| Term::variable(if uses[one.name] > 1 { one.name } else { "_" });
    let mut last = Vec::new();
    let line = |goal: &Goal| {
        let said = match goal.parts[..] {
            [only] if figure.parts[only].is_body() => phrase(figure, only),
            [first, ..] if figure.parts[first].kind == ShapeKind::Lead => "leads".to_owned(),
            // A compound's name says what it is.
            _ => String::new(),
        };
        let is_lead = |parts: &[usize]| {
            parts
                .iter()
                .any(|&at| figure.parts[at].kind == ShapeKind::Lead)
        };
        let is_new = goal.parts != last && !(is_lead(&goal.parts) && is_lead(&last));
        last.clone_from(&goal.parts);
        let heading = if is_new {
            comment(&said, "    ")
        } else {
            String::new()
        };
        format!(
            "\n{heading}    {}",
            written(&substituted(goal.term.root(), &shown))
        )
    };
    let lines: Vec<String> = body.iter().map(line).collect();
    format!("{} :-{}.\n", written(head), lines.join(","))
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
