//! What the rule book says of a class that has weighted clauses.

use serde::Serialize;

use super::form::Part;
use super::{Book, sketch, zones};
use crate::ink::sketch::Statement;
use crate::symbols::Rules;
use crate::symbols::weighted::{Worded, described};
use crate::symbols::wording::sentence;

#[derive(Serialize)]
pub(super) struct Weighted {
    pub summary: String,
    /// An SVG file.
    pub picture: String,
    pub sketches: Vec<Drawn>,
    /// Whether a clause is about a zone, so that the picture shows anything.
    #[serde(skip)]
    pub has_zones: bool,
    clauses: Vec<Clause>,
    pub tolerances: Vec<String>,
    pub cover: String,
    #[serde(skip)]
    pub parts: Vec<Part>,
}

#[derive(Serialize)]
pub(super) struct Drawn {
    pub sentence: String,
    /// An SVG file.
    pub picture: String,
}

#[derive(Serialize)]
struct Clause {
    line: usize,
    weight: f32,
    body: String,
    english: String,
}

impl Weighted {
    /// None if the class has no weighted clause.
    pub fn of(rules: &Rules, class: &str, is_edited: bool) -> Option<Self> {
        let mut clauses = rules.weighted_clauses(class);
        let cover = cover(class, &clauses.first()?.comment, is_edited);
        clauses.sort_by(|one, other| other.weight.total_cmp(&one.weight));
        let for_it = clauses.iter().filter(|clause| clause.weight > 0.0).count();
        let size = rules.classes[class].scale_play.map_or("It may have any size.".to_owned(), |tolerance| {
            format!("It loses votes if it is over {tolerance} times larger or smaller than the other symbols of its sheet.")
        });
        let drawn = |shapes: &Vec<_>| Drawn {
            sentence: sentence(&described(shapes)),
            picture: sketch::picture(class, shapes),
        };
        let sketches: Vec<Drawn> = rules.sketches_of(class).iter().map(drawn).collect();
        let vote = format!(
            "It is named by a vote, with {for_it} of its {} clauses for it.",
            clauses.len()
        );
        Some(Self {
            summary: sketches
                .first()
                .map_or(vote.clone(), |first| format!("{} {vote}", first.sentence)),
            sketches,
            has_zones: zones::has_any(&clauses),
            picture: zones::picture(class, &clauses),
            tolerances: vec![poses(&clauses), size],
            cover,
            parts: clauses.iter().map(part).collect(),
            clauses: clauses.into_iter().map(Clause::from).collect(),
        })
    }
}

impl From<Worded> for Clause {
    fn from(clause: Worded) -> Self {
        Self {
            line: clause.line,
            weight: clause.weight,
            body: clause.body,
            english: clause.english,
        }
    }
}

impl Book {
    pub(super) fn preface_on_votes(&self) -> Option<String> {
        let is_wanted = self.classes.iter().any(|class| class.weighted.is_some());
        is_wanted.then(|| "A class with weighted clauses is named by a vote, mostly on how well its sketches can be bent onto the ink. Each statement is true to a degree from 0 to 1, and a clause gives its weight times the truth of all its statements. The class with the highest sum wins, unless that is under the vote of none of these. A picture of zones shows in blue what they ask for in each zone of the symbol's box, and in red what they speak against. The bolder a mark, the more it weighs.".to_owned())
    }
}

fn part(clause: &Worded) -> Part {
    Part {
        name: "clause".to_owned(),
        sentence: format!("{:+.2}: {}", clause.weight, sentence(&clause.english)),
        places: Vec::new(),
    }
}

fn poses(clauses: &[Worded]) -> String {
    let cost = |body: &[Statement]| -> f32 {
        let own = clauses.iter().filter(|clause| clause.statements == body);
        own.fold(0.0, |cost, clause| cost - clause.weight)
    };
    let [turned, tilted, mirrored, pictured] = [
        Statement::Turned,
        Statement::Tilted,
        Statement::Mirrored,
        Statement::TurnedPicture,
    ]
    .map(|pose| cost(&[pose]));
    let aslant = pictured + cost(&[Statement::TurnedPicture, Statement::Tilted]);
    let more = match aslant {
        0.0 => String::new(),
        _ => format!(
            " A picture of one symbol that is not upright pays another {pictured:.2}, or {aslant:.2} if it is out of square."
        ),
    };
    format!(
        "It may lie any way. Being turned costs {turned:.2} votes, being out of square {tilted:.2} more, and being mirrored {mirrored:.2}.{more}"
    )
}

/// The first sentence of the comment over a learned class says how it fared on trial.
fn cover(class: &str, comment: &str, is_edited: bool) -> String {
    let learned = comment
        .strip_prefix(class)
        .and_then(|rest| rest.strip_prefix(": "));
    match learned.and_then(|rest| rest.split_once('.')) {
        None => "The clauses have not been tried on examples.".to_owned(),
        Some((cover, _)) if is_edited => format!("Before it was edited: {}", sentence(cover)),
        Some((cover, _)) => sentence(cover),
    }
}
