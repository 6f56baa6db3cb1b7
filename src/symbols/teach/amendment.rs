//! Demands as text: literals for the end of a clause, and traits for the end of the file.

use std::collections::BTreeMap;
use std::fmt::Write;

use kurbo::Point;

use super::case::{Case, Demand};
use super::draft::Draft;
use super::oddities::ends_of;
use crate::ink::geometry::{distance, norm, rounded};
use crate::ink::scene::Mark;
use crate::logic::engine::LoadError;
use crate::logic::syntax::quote_atom;
use crate::symbols::learn::comment;
use crate::symbols::ledger::CORRECTION;

#[derive(Default)]
pub struct Amendment {
    pub literals: String,
    pub facts: String,
}

/// Makes each amendment to the clause at its position.
pub fn amend(draft: &mut Draft, amendments: &BTreeMap<usize, Amendment>) -> Result<(), LoadError> {
    let mut text = draft.text.clone();
    for (&rule, amendment) in amendments.iter().rev() {
        text.insert_str(draft.span(rule).end, &amendment.literals);
    }
    text.extend(amendments.values().map(|one| one.facts.as_str()));
    draft.rewrite(text)
}

impl Case<'_> {
    pub fn amendment(&self, demands: &[Demand]) -> Amendment {
        let (mut namer, mut amendment) = (Namer::new(self), Amendment::default());
        for demand in demands {
            let said = match demand {
                Demand::LeastScore(least) => {
                    amendment.facts += &self.least_score(*least);
                    continue;
                }
                Demand::Tag {
                    point,
                    reach,
                    letters,
                    is_wanted,
                } => {
                    let (negation, not) = if *is_wanted {
                        ("", "")
                    } else {
                        ("\\+ ", "not ")
                    };
                    let (point, letters) = (namer.name(*point), quote_atom(letters));
                    namer.add(format!(
                        "{negation}tagged({}, {point}, {reach}, {letters})",
                        namer.frame
                    ));
                    format!("it is {not}tagged {letters}")
                }
                Demand::Paper { marks, .. } => {
                    let (name, said) = match marks[0] {
                        Mark::Stop(_) => ("stops", "its strokes do not run on"),
                        _ => ("clear", "it has no stroke here"),
                    };
                    for mark in marks {
                        let [from, to] = ends_of(mark).map(|end| namer.name(end));
                        namer.add(format!("{name}({from}, {to})"));
                    }
                    said.to_owned()
                }
            };
            // The comment stands in place of the first comma.
            let literals = std::mem::take(&mut namer.literals);
            let heading = match demand {
                Demand::Paper {
                    rival: Some(rival), ..
                } => {
                    let remark = comment(&format!("unlike {rival}, {said}"), "    ");
                    format!(",\n{}", remark.trim_end())
                }
                _ => format!("{CORRECTION}, {said}"),
            };
            amendment.literals += &(heading + &literals[1..]);
        }
        amendment
    }

    fn least_score(&self, least: f64) -> String {
        let rule = &self.draft.rules.rules[self.found.rule];
        let form = rule.key().filter(|key| key.functor() == Some(("form", 2)));
        let owner = form.map_or(
            quote_atom(self.draft.class(self.found.rule)).into_owned(),
            |form| rule.clause.text(form),
        );
        let mut facts = "\n% A find that was marked wrong scored less.\n".to_owned();
        // A form's traits stand in place of its class's, so it needs them all.
        if form.is_some() && !self.draft.text.contains(&format!("traits({owner}")) {
            facts += &format!("traits({owner}, {}).\n", rule.traits);
        }
        facts + &format!("traits({owner}, [least_score({least})]).\n")
    }
}

/// Points within this many pens are one, so a demand uses a name that the reader knows already.
const GRAIN_IN_PENS: f64 = 0.7;
/// Where the grain is under this many units, whole coordinates would miss the place, so they get a decimal.
const FINE_GRAIN: f64 = 2.0;
/// A point this near the origin is the origin, but for rounding.
const ROUNDING: f64 = 1e-6;

/// Names points by the clause's own variables where it has them, and otherwise by their coordinates.
struct Namer {
    frame: String,
    known: Vec<(String, Point)>,
    taken: Vec<String>,
    grain: f64,
    literals: String,
}

impl Namer {
    fn new(case: &Case) -> Self {
        let rule = &case.draft.rules.rules[case.found.rule];
        let (sketch, clause) = (case.draft.rules.sketch(rule), &rule.clause.term);
        Self {
            frame: clause
                .root()
                .head_and_body()
                .0
                .args()
                .at(1)
                .as_variable()
                .map_or("Frame", |frame| frame.name)
                .to_owned(),
            known: (sketch.points.into_iter().filter(|_| sketch.is_exact)).collect(),
            taken: clause.variables().map(|one| one.name.to_owned()).collect(),
            grain: GRAIN_IN_PENS * case.pen,
            literals: String::new(),
        }
    }

    fn add(&mut self, literal: String) {
        write!(self.literals, ",\n    {literal}").ok();
    }

    fn name(&mut self, point: Point) -> String {
        let known = self
            .known
            .iter()
            .find(|(_, own)| distance(*own, point) <= self.grain);
        if let Some((name, _)) = known {
            return name.clone();
        }
        let origin = self
            .known
            .iter()
            .find(|(_, own)| norm(own.to_vec2()) < ROUNDING);
        let origin = origin.map(|(name, _)| name.clone()).unwrap_or_else(|| {
            let name = self.fresh("Origin", Point::ZERO);
            self.add(format!("origin({}, {name})", self.frame));
            name
        });
        if norm(point.to_vec2()) <= self.grain {
            return origin;
        }
        let [x, y] =
            [point.x, point.y].map(|length| rounded(length, i32::from(self.grain < FINE_GRAIN)));
        let name = self.fresh("Spot", point);
        self.add(format!(
            "offset({}, {origin}, {x}, {y}, {name})",
            self.frame
        ));
        name
    }

    fn fresh(&mut self, stem: &str, point: Point) -> String {
        let mut names = (1..).map(|number| format!("{stem}{number}"));
        let name = names
            .find(|name| !self.taken.contains(name))
            .unwrap_or_default();
        self.taken.push(name.clone());
        self.known.push((name.clone(), point));
        name
    }
}
