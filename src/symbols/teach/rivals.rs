//! Telling a clause from the classes whose boxes it nearly wins.
//!
//! A plain valve also holds of a valve with a ring. It loses there by a little ink, and on the next sheet it may
//! win. So it is made to ask for paper where the boxes of the rival have ink and its own have none.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use kurbo::{Affine, Line, Point, Rect, Vec2};
use rayon::prelude::*;

use super::amendment::{Amendment, amend};
use super::case::{Case, Demand};
use super::contest::contests;
use super::draft::{Draft, Found};
use crate::ink::geometry::{Curve, polygon};
use crate::ink::scene::Mark;
use crate::ink::trace::touches;
use crate::logic::engine::LoadError;

/// An answer with this share of the merit of a box's best answer might win a box like it.
const CLOSE: f64 = 0.72;
/// Paper is sought up to this share of the symbol's size outside its body, at so many points along it.
const SURROUNDINGS: f64 = 0.25;
const STEPS: f64 = 20.0;
/// The stretch of paper is this many pens long, and lies in one of so many directions.
const LENGTH_IN_PENS: f64 = 1.6;
const DIRECTIONS: u32 = 4;
/// Ink is sought at so many points of it, which is several to a pen.
const SAMPLES: usize = 6;
/// The clause's own boxes must have no ink within this many pens of it, but for this share of its length.
const CLEARANCE_IN_PENS: f64 = 0.7;
const SMUDGED: f64 = 0.35;
/// It lies this many pens from the clause's own strokes at least, for other sheets have bolder ones.
const APART_IN_PENS: f64 = 2.0;
/// At this many times that distance, no pen will reach it.
const SAFELY_APART: f64 = 2.0;
/// The rival's boxes must have ink along this share of it, on average.
const TELLING: f64 = 0.8;
/// What a stretch is worth less if it is smudged all along, or only just apart.
const RISK: f64 = 0.3;
/// What a place outside the body is worth less. A label may stand there.
const OUTSIDE: f64 = 0.1;

/// One box does not show where a class always has paper.
const LEAST_OWN: usize = 2;

/// A clause's answer in a box, and the best answer of the box's own class.
struct Meeting {
    found: Found,
    rightful: Found,
}

/// Adds to each new clause what tells it from the rivals that it comes close to.
pub fn separate(draft: &mut Draft) -> Result<(), LoadError> {
    let contests = contests(draft);
    let mut close = BTreeMap::<usize, BTreeMap<&str, Vec<Meeting>>>::new();
    for contest in &contests {
        let Some(&(rightful, best)) = contest.rightful(draft) else {
            continue;
        };
        for &(found, merit) in &contest.answers {
            if draft.is_new(found.rule) && merit >= CLOSE * best {
                let by_class = close.entry(found.rule).or_default();
                by_class
                    .entry(contest.class)
                    .or_default()
                    .push(Meeting { found, rightful });
            }
        }
    }
    let amendment = |(&rule, by_class): (&usize, &BTreeMap<&str, Vec<Meeting>>)| {
        let class = draft.class(rule);
        let own: Vec<Found> = by_class.get(class)?.iter().map(|one| one.found).collect();
        (own.len() >= LEAST_OWN).then_some(())?;
        let case = Case::new(draft, &own[0]);
        let mut demands: Vec<Demand> = Vec::new();
        for (&rival, theirs) in by_class.iter().filter(|(other, _)| **other != class) {
            let is_left = |met: &&Meeting| demands.iter().all(|one| case.meets(&met.found, one));
            let left: Vec<&Meeting> = theirs.iter().filter(is_left).collect();
            let marks = case.telling_paper(&own, &left);
            demands.extend(marks.map(|marks| Demand::Paper {
                marks,
                rival: Some(rival.to_owned()),
            }));
        }
        (!demands.is_empty()).then(|| (rule, case.amendment(&demands)))
    };
    let amendments: BTreeMap<usize, Amendment> = close.par_iter().filter_map(amendment).collect();
    amend(draft, &amendments)
}

impl Case<'_> {
    /// The stretch that is paper at all the `own` answers and ink at `theirs`, in each symmetric pose.
    fn telling_paper(&self, own: &[Found], theirs: &[&Meeting]) -> Option<Vec<Mark>> {
        (!theirs.is_empty()).then_some(())?;
        let (hull, area) = self.surroundings(SURROUNDINGS);
        let symmetries = self.symmetries();
        let rightful: Vec<Vec<Mark>> = theirs
            .iter()
            .map(|met| self.draft.measured(&met.rightful).marks())
            .collect();
        let worth = |line: Line| {
            let apart = self.apart(line.p0).min(self.apart(line.p1));
            (apart >= 1.0).then_some(())?;
            let inked = |found: &Found, pens: f64| {
                let images = symmetries.iter().map(|&map| map * line);
                images
                    .map(|image| self.inked(found, image, pens))
                    .fold(0.0, f64::max)
            };
            let telling =
                theirs.iter().map(|met| inked(&met.found, 0.0)).sum::<f64>() / theirs.len() as f64;
            (telling >= TELLING).then_some(())?;
            let smudged = own.iter().map(|found| inked(found, CLEARANCE_IN_PENS));
            let smudged = smudged.fold(0.0, f64::max);
            (smudged <= SMUDGED).then_some(())?;
            // The ink must be a part of the rival, and no tag that its boxes happen to share.
            let claimed = (theirs.iter().zip(&rightful)).filter(|(met, marks)| {
                self.is_claimed(line.midpoint(), &symmetries, &met.found, marks)
            });
            (2 * claimed.count() >= theirs.len()).then_some(())?;
            let is_outside = polygon::depth(&hull, line.midpoint()) < 0.0;
            let risk = RISK * (smudged + (SAFELY_APART - apart).max(0.0));
            Some((line, telling - risk - OUTSIDE * f64::from(is_outside)))
        };
        let lines = grid(area, self.size / STEPS).flat_map(|middle| {
            (0..DIRECTIONS).map(move |turn| {
                let way = Vec2::from_angle(PI * f64::from(turn) / f64::from(DIRECTIONS));
                let half = way * LENGTH_IN_PENS * self.pen / 2.0;
                Line::new(middle - half, middle + half)
            })
        });
        let (best, _) = (lines.filter_map(worth)).max_by(|one, other| one.1.total_cmp(&other.1))?;
        Some(self.images(&Mark::Clear(Curve::Line(best)), &symmetries))
    }

    /// Whether a point of the frame, in any symmetric pose at `found`, lies on the body among a rival's `marks`.
    fn is_claimed(
        &self,
        point: Point,
        symmetries: &[Affine],
        found: &Found,
        marks: &[Mark],
    ) -> bool {
        let measured = self.draft.measured(found);
        let reach = self.pen * measured.scale();
        symmetries.iter().any(|&map| {
            let point = measured.map * map * point;
            (marks.iter())
                .any(|mark| mark.is_body() && mark.distance(point) <= reach + mark.half_width())
        })
    }

    /// How far `point` is from the clause's own ink, where 1 is just enough. A fill does not swell with the pen.
    fn apart(&self, point: Point) -> f64 {
        let apart = |mark: &Mark| {
            let pens = if matches!(mark, Mark::Solid(_)) {
                1.0
            } else {
                APART_IN_PENS
            };
            (mark.distance(point) - mark.half_width()) / (pens * self.pen)
        };
        self.marks.iter().map(apart).fold(f64::MAX, f64::min)
    }

    /// The share of a line in the clause's frame that has ink within some `pens` of it at `found`.
    fn inked(&self, found: &Found, line: Line, pens: f64) -> f64 {
        let scene = &self.draft.boards[found.board].sheet.scene;
        let samples = Curve::Line(self.draft.measured(found).map * line).samples(SAMPLES);
        let is_inked = |&(point, way): &(Point, Vec2)| {
            touches(scene.ink(), point, way.turn_90(), pens * scene.pen())
        };
        samples.filter(is_inked).count() as f64 / SAMPLES as f64
    }
}

/// Points a `step` apart in `area`, one of them in its middle.
fn grid(area: Rect, step: f64) -> impl Iterator<Item = Point> {
    let [across, down] = [area.width(), area.height()].map(|side| (side / step / 2.0) as i32);
    (-down..=down).flat_map(move |y| {
        (-across..=across).map(move |x| area.center() + Vec2::new(x.into(), y.into()) * step)
    })
}
