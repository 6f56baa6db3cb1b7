//! One find of a clause beside its others, and what can be demanded of them.

use kurbo::{Point, Rect};

use super::draft::{Draft, Found};
use crate::facts::tag_near;
use crate::ink::geometry::polygon;
use crate::ink::scene::Mark;
use crate::spot::{Claim, Match};

/// Something that can be asked of a clause's finds. Points are in the clause's frame.
#[derive(Clone, Debug)]
pub enum Demand {
    Paper {
        /// The same mark in each of the symbol's symmetric poses.
        marks: Vec<Mark>,
        /// The class that has ink there, unless it is a wrong find that has.
        rival: Option<String>,
    },
    /// That the text within `reach` of a point starts with some letters, or that it does not.
    Tag {
        point: Point,
        reach: f64,
        letters: String,
        is_wanted: bool,
    },
    LeastScore(f64),
}

/// The find that demands are worked out at.
pub struct Case<'a> {
    pub draft: &'a Draft<'a>,
    pub found: &'a Found,
    /// The clause's own ink, the middle and the size of its body, and the sheet's pen, in its frame.
    pub marks: Vec<Mark>,
    pub centre: Point,
    pub size: f64,
    pub pen: f64,
}

/// The points that outline the body among some marks.
pub fn body_of(marks: &[Mark]) -> impl Iterator<Item = Point> {
    let body = marks.iter().filter(|mark| mark.is_body());
    body.flat_map(Mark::outline)
}

impl<'a> Case<'a> {
    pub fn new(draft: &'a Draft, found: &'a Found) -> Self {
        let measured = draft.measured(found);
        let mut marks: Vec<Mark> = measured.marks();
        marks.retain(|mark| !mark.outline().is_empty());
        (marks.iter_mut()).for_each(|mark| *mark = mark.mapped(measured.map.inverse()));
        let bounds = polygon::bounds(body_of(&marks));
        Self {
            draft,
            found,
            centre: bounds.center(),
            size: bounds.size().max_side(),
            pen: draft.pen_at(found),
            marks,
        }
    }

    pub fn answer(&self) -> &Match {
        self.draft.measured(self.found)
    }

    /// The hull of the body, and its box grown by a `share` of its size.
    pub fn surroundings(&self, share: f64) -> (Vec<Point>, Rect) {
        let (hull, reach) = (
            polygon::hull(body_of(&self.marks).collect()),
            share * self.size,
        );
        let area = polygon::bounds(hull.iter().copied()).inflate(reach, reach);
        (hull, area)
    }

    pub fn meets(&self, found: &Found, demand: &Demand) -> bool {
        let measured = self.draft.measured(found);
        match demand {
            Demand::Paper { marks, .. } => {
                let claim = |mark: &Mark| Claim {
                    mark: mark.clone(),
                    literal: 0,
                    is_optional: false,
                };
                let (rules, sheet) = (&self.draft.rules, &self.draft.boards[found.board].sheet);
                let mut amended =
                    rules.with_claims(measured, marks.iter().map(claim).collect(), sheet);
                rules.judge_scale(&mut amended, &self.draft.spotted[found.board].zones);
                rules.may_count(&amended)
            }
            Demand::Tag {
                point,
                reach,
                letters,
                is_wanted,
            } => {
                self.tag_at(found, *point, *reach)
                    .is_some_and(|(own, _)| own == letters)
                    == *is_wanted
            }
            Demand::LeastScore(least) => measured.score() >= *least,
        }
    }

    /// The letters and the whole of the text near a point of the frame, at some find.
    pub fn tag_at(&self, found: &Found, point: Point, reach: f64) -> Option<(&str, &str)> {
        let (measured, scene) = (
            self.draft.measured(found),
            &self.draft.boards[found.board].sheet.scene,
        );
        tag_near(scene, measured.map * point, reach * measured.scale())
    }
}
