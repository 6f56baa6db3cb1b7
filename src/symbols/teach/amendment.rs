//! Demands as text: literals for the end of a clause, and traits for the end of the file.

use std::collections::BTreeMap;
use std::fmt::Write;

use kurbo::Point;

use super::counter::{Case, Demand};
use super::draft::Draft;
use super::oddities::ends_of;
use super::pen_between;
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
    if amendments.is_empty() {
        return Ok(());
    }
    let mut text = draft.text.clone();
    for (&rule, amendment) in amendments.iter().rev() {
        let span = draft.rules.rules[rule].clause.term.root().span();
        text.insert_str(span.unwrap_or_default().end, &amendment.literals);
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
                Demand::Pen(pens) => {
                    namer.add(pen_between(&namer.frame, *pens.start(), *pens.end()));
                    "it has the size of the sheet's other symbols".to_owned()
                }
                Demand::Tag(point, reach, letters, is_wanted) => {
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
                Demand::Paper(marks, _) => {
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
                Demand::Paper(_, Some(rival)) => {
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
        let rule = &self.draft.rules.rules[self.wrong.rule];
        let form = rule.key().filter(|key| key.functor() == Some(("form", 2)));
        let owner = form.map_or(
            quote_atom(self.draft.class(self.wrong.rule)).into_owned(),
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
        let rule = &case.draft.rules.rules[case.wrong.rule];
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
            grain: 0.7 * case.pen,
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
            .find(|(_, own)| norm(own.to_vec2()) < 1e-6);
        let origin = origin.map(|(name, _)| name.clone()).unwrap_or_else(|| {
            let name = self.fresh("Origin", Point::ZERO);
            write!(self.literals, ",\n    origin({}, {name})", self.frame).ok();
            name
        });
        if norm(point.to_vec2()) <= self.grain {
            return origin;
        }
        let [x, y] = [point.x, point.y].map(|length| rounded(length, i32::from(self.grain < 2.0)));
        let name = self.fresh("Spot", point);
        write!(
            self.literals,
            ",\n    offset({}, {origin}, {x}, {y}, {name})",
            self.frame
        )
        .ok();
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
