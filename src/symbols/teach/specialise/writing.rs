//! Literals as text: goals for the end of a clause, and traits for the end of the file.

use std::collections::BTreeMap;

use kurbo::Point;

use super::examples::Why;
use super::literal::Literal;
use super::surroundings::{Shape, ends_of};
use crate::ink::geometry::{Curve, distance, norm, rounded};
use crate::ink::scene::Mark;
use crate::logic::engine::LoadError;
use crate::logic::syntax::Term;
use crate::symbols::learn::{bearing, comment, goal, number, written};
use crate::symbols::ledger::CORRECTION;
use crate::symbols::teach::draft::Draft;

/// Points within this many pens are one, so a literal uses a name that the reader knows already.
const GRAIN_IN_PENS: f64 = 0.7;
/// Where the grain is under this many units, whole coordinates would miss the place, so they get a decimal.
const FINE_GRAIN: f64 = 2.0;

#[derive(Default)]
pub struct Amendment {
    goals: String,
    facts: String,
}

/// Makes each amendment to the clause at its position. The rest of the text, which may be the user's, stays as it is.
pub fn amend(draft: &mut Draft, amendments: &BTreeMap<usize, Amendment>) -> Result<(), LoadError> {
    let mut text = draft.text.clone();
    for (&rule, amendment) in amendments.iter().rev() {
        text.insert_str(draft.span(rule).end, &amendment.goals);
    }
    text.extend(amendments.values().map(|one| one.facts.as_str()));
    draft.rewrite(text)
}

impl Shape<'_> {
    pub fn amendment(&self, literals: &[(Literal, &Why)]) -> Amendment {
        let (mut namer, mut amendment) = (Namer::new(self), Amendment::default());
        for (literal, why) in literals {
            let said = match literal {
                Literal::LeastScore(least) => {
                    amendment.facts += &self.least_score(*least);
                    continue;
                }
                Literal::Reads {
                    word,
                    reach,
                    is_wanted,
                } => {
                    let point = namer.name(self.centre);
                    let reads = goal(
                        "reads",
                        [namer.frame.clone(), point, number(*reach), Term::atom(word)],
                    );
                    namer.goals.push(if *is_wanted {
                        reads
                    } else {
                        goal("\\+", [reads])
                    });
                    format!(
                        "{word} is {}written at it",
                        if *is_wanted { "" } else { "not " }
                    )
                }
                &Literal::Letters {
                    radius,
                    least,
                    most,
                } => {
                    let numbers = [radius, least as f64, most as f64].map(number);
                    (namer.goals).push(goal(
                        "letters_within",
                        [namer.frame.clone()].into_iter().chain(numbers),
                    ));
                    format!("it has from {least} to {most} letters in it")
                }
                Literal::Inscribed { word, reach } => {
                    let arguments = [
                        namer.frame.clone(),
                        namer.name(self.centre),
                        number(*reach),
                        Term::atom(word),
                    ];
                    namer.goals.push(goal("inscribed", arguments));
                    format!("{word} is written in it")
                }
                Literal::NoLetter { height } => {
                    let arguments = [
                        namer.frame.clone(),
                        namer.name(self.centre),
                        number(*height),
                    ];
                    namer.goals.push(goal("\\+", [goal("in_text", arguments)]));
                    "it is no letter of the text".to_owned()
                }
                Literal::Badge(strokes) => {
                    strokes.iter().for_each(|stroke| namer.draw(stroke));
                    "it has a letter or a sign beside it".to_owned()
                }
                Literal::Paper(marks) => {
                    marks.iter().for_each(|mark| namer.ask_for(mark));
                    match marks[0] {
                        Mark::Stop(_) => "its strokes do not run on".to_owned(),
                        _ => "it has no ink here".to_owned(),
                    }
                }
            };
            let unlike = |other: &str| {
                format!(
                    ",\n{}",
                    comment(&format!("unlike {other}, {said}"), "    ").trim_end()
                )
            };
            // The ledger knows by its heading what was added to a clause that came from elsewhere.
            amendment.goals += &match why {
                Why::Rival(class) | Why::Twin(class) if self.draft.is_new(self.rule) => {
                    unlike(class)
                }
                Why::Unmarked => unlike("other such shapes"),
                Why::Richer => unlike("a richer symbol on the sheet"),
                _ => format!("{CORRECTION}, {said}"),
            };
            let goals: Vec<String> = namer
                .goals
                .drain(..)
                .map(|one| format!("\n    {}", written(&one)))
                .collect();
            amendment.goals += &goals.join(",");
        }
        amendment
    }

    fn least_score(&self, least: f64) -> String {
        let rule = &self.draft.rules.rules[self.rule];
        let form = rule.key().filter(|key| key.functor() == Some(("form", 2)));
        let owner = written(
            &form.map_or(Term::atom(self.draft.class(self.rule)), |form| {
                form.to_term()
            }),
        );
        let mut facts = "\n% Finds that were marked wrong scored less.\n".to_owned();
        // A form's traits stand in place of its class's, so it needs them all.
        if form.is_some() && !self.draft.text.contains(&format!("traits({owner}")) {
            facts += &format!("traits({owner}, {}).\n", rule.traits);
        }
        facts + &format!("traits({owner}, [least_score({least})]).\n")
    }
}

/// Names points by the clause's own variables where it has them, and otherwise by their coordinates.
struct Namer {
    frame: Term,
    known: Vec<(String, Point)>,
    taken: Vec<String>,
    grain: f64,
    goals: Vec<Term>,
}

impl Namer {
    fn new(shape: &Shape) -> Self {
        let rule = &shape.draft.rules.rules[shape.rule];
        let (sketch, clause) = (shape.draft.rules.sketch(rule), &rule.clause.term);
        Self {
            frame: clause.root().head_and_body().0.args().at(1).to_term(),
            known: (sketch.points.into_iter().filter(|_| sketch.is_exact)).collect(),
            taken: clause.variables().map(|one| one.name.to_owned()).collect(),
            grain: GRAIN_IN_PENS * shape.pen,
            goals: Vec::new(),
        }
    }

    /// Adds the goals for a mark of paper.
    fn ask_for(&mut self, mark: &Mark) {
        let [from, to] = ends_of(mark);
        let literal = if let Mark::Stop(_) = mark {
            goal("stops", [from, to].map(|end| self.name(end)))
        } else {
            let (middle, (way, _)) = (self.name(from.midpoint(to)), bearing(to - from, self.grain));
            goal(
                "blank_through",
                [
                    self.frame.clone(),
                    middle,
                    way,
                    self.length(distance(from, to)),
                ],
            )
        };
        self.goals.push(literal);
    }

    /// Adds the goals for a stroke.
    fn draw(&mut self, curve: &Curve) {
        let [from, to] = curve.ends();
        let literal = match curve {
            Curve::Line(_) => goal("stroke", [from, to].map(|end| self.name(end))),
            Curve::Arc(arc) if arc.is_circle() => {
                goal("circle", [arc.centre, from].map(|point| self.name(point)))
            }
            Curve::Arc(_) => goal(
                "arc",
                [from, curve.middle(), to].map(|point| self.name(point)),
            ),
        };
        self.goals.push(literal);
    }

    fn length(&self, length: f64) -> Term {
        number(rounded(length, i32::from(self.grain < FINE_GRAIN)))
    }

    fn known(&self, point: Point, reach: f64) -> Option<Term> {
        let known = self
            .known
            .iter()
            .find(|(_, own)| distance(*own, point) <= reach);
        known.map(|(name, _)| Term::variable(name))
    }

    fn name(&mut self, point: Point) -> Term {
        if let Some(name) = self.known(point, self.grain) {
            return name;
        }
        let origin = self.known(Point::ZERO, 1e-6).unwrap_or_else(|| {
            let name = self.fresh("Origin", Point::ZERO);
            self.goals
                .push(goal("origin", [self.frame.clone(), name.clone()]));
            name
        });
        if norm(point.to_vec2()) <= self.grain {
            return origin;
        }
        let [x, y] = [point.x, point.y].map(|length| self.length(length));
        let name = self.fresh("Spot", point);
        self.goals.push(goal(
            "offset",
            [self.frame.clone(), origin, x, y, name.clone()],
        ));
        name
    }

    fn fresh(&mut self, stem: &str, point: Point) -> Term {
        let mut names = (1..).map(|number| format!("{stem}{number}"));
        let name = names
            .find(|name| !self.taken.contains(name))
            .unwrap_or_default();
        self.taken.push(name.clone());
        self.known.push((name.clone(), point));
        Term::variable(&name)
    }
}
