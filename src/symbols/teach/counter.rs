//! What a wrong find has that the right ones lack, said as literals or as a trait.
//!
//! Many things tell one find from a few others. The one chosen is that which its like on the sheet share.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::fmt::Write;

use kurbo::{Affine, Line, Point, Vec2};

use super::draft::{Draft, Found};
use crate::ink::geometry::{Curve, distance, heading, norm, polygon, rounded};
use crate::ink::scene::Mark;
use crate::logic::engine::LoadError;
use crate::logic::syntax::quote_atom;
use crate::symbols::labels::Kind;
use crate::symbols::ledger::CORRECTION;
use crate::symbols::measure::Measured;

/// A find's surroundings reach this share of its size beyond its body.
const SURROUNDINGS: f64 = 0.6;
/// A find that has this share of the wrong one's oddities is of its kind.
const ALIKE: f64 = 0.6;
/// A tag lies within this many times the symbol's size from its middle.
const TAG_REACH: f64 = 2.0;
/// Sizes that differ by less than this ratio are the same.
const OTHER_SIZE: f64 = 1.2;

/// Something that can be asked of a clause's finds. Points are in the clause's frame.
#[derive(Clone, Debug)]
enum Demand {
    /// Marks of paper: the same in each of the symbol's symmetric poses.
    Paper(Vec<Mark>),
    /// The letters of the text at a point and within a reach, and whether they must be there or must not.
    Tag(Point, f64, String, bool),
    LeastScore(f64),
    ScalePlay(f64),
}

/// One clause's finds, and one of them that is wrong.
struct Case<'a> {
    draft: &'a Draft<'a>,
    wrong: &'a Found,
    /// Whether the wrong find is a symbol of another class.
    is_rival: bool,
    right: Vec<&'a Found>,
    unmarked: Vec<&'a Found>,
    /// The clause's own ink, the size of its body and the sheet's pen, in its frame.
    marks: Vec<Mark>,
    centre: Point,
    size: f64,
    pen: f64,
}

/// Adds one demand to each clause that has a wrong find. Tells whether it added any.
pub fn correct(draft: &mut Draft, is_complete: bool) -> Result<bool, LoadError> {
    let marked =
        (draft.of_kind(Kind::Wrong)).filter_map(|(_, boxed)| Some((draft.own_find(boxed)?, false)));
    let missed = (draft.of_kind(Kind::Symbol)).filter(|(_, boxed)| draft.own_find(boxed).is_none());
    let mistaken = missed.filter_map(|(_, boxed)| Some((draft.finds_in(boxed).next()?, true)));
    let is_unboxed = |found: &&Found| {
        let mut boxes = draft
            .boxes
            .iter()
            .filter(|boxed| boxed.board == found.board);
        is_complete && !boxes.any(|boxed| boxed.bounds.contains(found.bounds.center()))
    };
    let unboxed = draft
        .finds
        .iter()
        .filter(is_unboxed)
        .map(|found| (found, false));
    let right: Vec<&Found> = (draft
        .of_kind(Kind::Symbol)
        .filter_map(|(_, one)| draft.own_find(one)))
    .collect();

    let mut amendments = BTreeMap::new();
    for (wrong, is_rival) in marked.chain(mistaken).chain(unboxed) {
        let clause = &draft.rules.rules[wrong.rule].clause;
        if !amendments.contains_key(&wrong.rule) && clause.is_in(draft.file) {
            let case = Case::new(draft, wrong, is_rival, &right);
            amendments.extend(
                case.best()
                    .map(|demand| (wrong.rule, case.amendment(&demand))),
            );
        }
    }
    let mut text = draft.text.clone();
    for (&rule, (literals, _)) in amendments.iter().rev() {
        let span = draft.rules.rules[rule].clause.term.root().span();
        text.insert_str(span.unwrap_or_default().end, literals);
    }
    text.extend(amendments.values().map(|(_, facts)| facts.as_str()));
    let is_changed = !amendments.is_empty();
    if is_changed {
        draft.rewrite(text)?;
    }
    Ok(is_changed)
}

impl<'a> Case<'a> {
    fn new(draft: &'a Draft, wrong: &'a Found, is_rival: bool, right: &[&'a Found]) -> Self {
        let measured = draft.measured(wrong);
        let own = draft
            .finds
            .iter()
            .filter(|one| one.rule == wrong.rule && *one != wrong);
        let (right, unmarked) = own.partition(|one| right.contains(one));
        let mut marks: Vec<Mark> = measured.marks();
        marks.retain(|mark| !mark.outline().is_empty());
        (marks.iter_mut()).for_each(|mark| *mark = mark.mapped(measured.map.inverse()));
        let body = marks.iter().filter(|mark| mark.is_body());
        let bounds = polygon::bounds(body.flat_map(Mark::outline));
        Self {
            draft,
            wrong,
            is_rival,
            right,
            unmarked,
            centre: bounds.center(),
            size: bounds.size().max_side(),
            pen: draft.boards[wrong.board].sheet.scene.pen() / measured.scale(),
            marks,
        }
    }

    fn answer(&self) -> &Measured {
        self.draft.measured(self.wrong)
    }

    /// The demand that the wrong find fails and the right ones meet, and that best picks out its kind.
    fn best(&self) -> Option<Demand> {
        let parts = |demand: &Demand| {
            !self.meets(self.wrong, demand) && self.right.iter().all(|one| self.meets(one, demand))
        };
        let mut oddities = self.oddities();
        oddities.retain(|(demand, _)| parts(demand));
        let fails = |found: &Found| -> Vec<bool> {
            (oddities
                .iter()
                .map(|(demand, _)| !self.meets(found, demand)))
            .collect()
        };
        let failures: Vec<Vec<bool>> = self.unmarked.iter().map(|found| fails(found)).collect();
        let weight_of = |failed: &[bool]| -> f64 {
            let weights = oddities.iter().zip(failed).filter(|(_, failed)| **failed);
            weights.map(|((_, weight), _)| weight).sum()
        };
        let whole: f64 = oddities.iter().map(|(_, weight)| weight).sum();
        let is_kin: Vec<bool> = (failures
            .iter()
            .map(|failed| weight_of(failed) >= ALIKE * whole))
        .collect();
        let merit =
            |at: usize| {
                let misjudged = failures.iter().zip(&is_kin).map(|(failed, &is_kin)| {
                    match (failed[at], is_kin) {
                        (true, false) => 2.0,
                        (false, true) => 0.5,
                        _ => 0.0,
                    }
                });
                oddities[at].1 - misjudged.sum::<f64>()
            };
        let oddity = (0..oddities.len()).min_by(|&one, &other| merit(other).total_cmp(&merit(one)));
        let is_telling = oddity
            .is_some_and(|at| merit(at) > 0.0 && (is_kin.contains(&true) || oddities[at].1 >= 1.0));
        let oddity = oddity.map(|at| oddities[at].0.clone());

        let score = self.answer().score.total();
        let least = Demand::LeastScore(rounded(score + 0.025, 2));
        let is_doubtful = score < self.draft.rules.settings.sure_score;
        let (tag, is_fixed_mark) = self.tag().unzip();
        let in_order = [
            tag.clone().filter(|_| is_fixed_mark == Some(true)),
            oddity.clone().filter(|_| is_telling),
            tag.clone().filter(|_| self.is_rival),
            Some(least.clone()).filter(|_| is_doubtful),
            self.other_size(),
            oddity,
            tag,
            Some(least).filter(|_| score < 0.93),
        ];
        in_order.into_iter().flatten().find(parts)
    }

    fn meets(&self, found: &Found, demand: &Demand) -> bool {
        let (measured, scene) = (
            self.draft.measured(found),
            &self.draft.boards[found.board].sheet.scene,
        );
        match demand {
            Demand::Paper(marks) => {
                let slack = measured
                    .claims
                    .first()
                    .map_or(1.0, |(claim, _)| claim.slack);
                let share =
                    |mark: &Mark| scene.probe().read(&mark.mapped(measured.map), slack).share;
                measured.score.total() * marks.iter().map(share).fold(1.0, f64::min)
                    >= self.draft.rules.settings.least_score
            }
            Demand::Tag(point, reach, letters, is_wanted) => {
                (self
                    .letters_at(found, *point, *reach)
                    .is_some_and(|(own, _)| own == letters))
                    == *is_wanted
            }
            Demand::LeastScore(least) => measured.score.total() >= *least,
            Demand::ScalePlay(play) => self.size_apart(found) <= *play * 1.05,
        }
    }

    /// Strokes that run on past the wrong find's ends, and strokes about it that it does not explain.
    /// Each has a weight, which is 1 or more if the stroke is long and belongs with the body.
    fn oddities(&self) -> Vec<(Demand, f64)> {
        let body = || self.marks.iter().filter(|mark| mark.is_body());
        let leads = || {
            self.marks
                .iter()
                .filter(|mark| !mark.is_body())
                .filter_map(Mark::curve)
        };
        let is_on_wire = |point: Point| {
            leads().any(|lead| {
                lead.distance(point) < 2.0 * self.pen
                    || (lead.along(point) > lead.length() - 2.0 * self.pen
                        && lead.aside(point) < self.size)
            })
        };
        let lines = body().filter_map(Mark::curve).filter(Curve::is_line);
        let ends = lines.flat_map(|line| {
            let [one, other] = line.ends();
            [Line::new(one, other), Line::new(other, one)]
        });
        let stops = ends.filter(|line| {
            let beyond = line.p1 + heading(line.p0, line.p1) * 3.0 * self.pen;
            !is_on_wire(beyond) && self.gap(beyond) > 1.5 * self.pen
        });
        let mut oddities: Vec<(Mark, f64)> = stops.map(|line| (Mark::Stop(line), 1.2)).collect();

        let hull = polygon::hull(body().flat_map(Mark::outline).collect());
        let (map, reach) = (self.answer().map, SURROUNDINGS * self.size);
        let area = polygon::bounds(hull.iter().copied()).inflate(reach, reach);
        let scene = &self.draft.boards[self.wrong.board].sheet.scene;
        let mut strokes: Vec<Curve> = (scene.strokes_near(map.transform_rect_bbox(area)))
            .map(|stroke| stroke.curve.mapped(map.inverse()))
            .collect();
        strokes.sort_by(|one, other| other.length().total_cmp(&one.length()));
        for curve in strokes {
            let samples = curve.samples(2 + (2.0 * curve.length() / self.pen) as usize);
            let points: Vec<Point> = samples.map(|(point, _)| point).collect();
            let is_foreign = |&point: &Point| {
                area.contains(point) && self.gap(point) > 1.8 * self.pen && !is_on_wire(point)
            };
            // A stroke that reaches far is a wire or a wall, which may as well pass a true symbol.
            let belonging = if curve.ends().iter().all(|&end| area.contains(end)) {
                1.0
            } else {
                0.4
            };
            for mut run in points
                .split(|point| !is_foreign(point))
                .filter(|run| run.len() > 5)
            {
                while polygon::farthest_from_chord(run).1 > 0.3 * self.pen && run.len() > 5 {
                    run = &run[1..run.len() - 1];
                }
                let line = Line::new(run[1], run[run.len() - 2]);
                let apart = run
                    .iter()
                    .map(|&point| -polygon::depth(&hull, point))
                    .fold(f64::MAX, f64::min);
                let nearness = if apart < 3.0 * self.pen { 1.0 } else { 0.6 };
                let length =
                    (distance(line.p0, line.p1) / (0.25 * self.size).max(4.0 * self.pen)).min(1.8);
                oddities.push((
                    Mark::Clear(Curve::Line(line)),
                    belonging * nearness * length,
                ));
            }
        }
        let symmetries = self.symmetries();
        let all_round = |(mark, weight): (Mark, f64)| {
            let mut images: Vec<Mark> = Vec::new();
            for image in symmetries.iter().map(|&map| mark.mapped(map)) {
                let middle = |mark: &Mark| {
                    ends_of(mark)[0].lerp(
                        ends_of(mark)[1],
                        0.5 + 0.3 * f64::from(matches!(mark, Mark::Stop(_))),
                    )
                };
                if images
                    .iter()
                    .all(|other| distance(middle(other), middle(&image)) > 1.5 * self.pen)
                {
                    images.push(image);
                }
            }
            (Demand::Paper(images), weight)
        };
        oddities.into_iter().map(all_round).collect()
    }

    /// How far `point` is from the clause's own ink.
    fn gap(&self, point: Point) -> f64 {
        let gaps = self
            .marks
            .iter()
            .map(|mark| mark.distance(point) - mark.half_width());
        gaps.fold(f64::INFINITY, f64::min)
    }

    /// The maps of the clause's ink onto itself. It may be found in any of those poses.
    fn symmetries(&self) -> Vec<Affine> {
        let outlines = self.marks.iter().flat_map(|mark| match mark.curve() {
            Some(curve) => curve.samples(6).map(|(point, _)| point).collect(),
            None => mark.outline(),
        });
        let points: Vec<Point> = outlines.collect();
        let centre = polygon::centre(&points);
        let turns = [0, 6, 3, 9, 4, 8]
            .map(|twelfths| Affine::rotate_about(TAU * f64::from(twelfths) / 12.0, centre));
        let flips = [0, 6, 3, 9, 2, 4, 8, 10]
            .map(|step| Affine::reflect(centre, Vec2::from_angle(TAU * f64::from(step) / 24.0)));
        let keeps = |map: &Affine| {
            points
                .iter()
                .all(|&point| self.gap(*map * point) <= self.pen.max(0.03 * self.size))
        };
        let mut maps: Vec<Affine> = turns.into_iter().chain(flips).filter(keeps).collect();
        // A circle has them all, and eight are enough to go round it.
        maps.truncate(8);
        maps
    }

    fn letters_at(&self, found: &Found, point: Point, reach: f64) -> Option<(&str, &str)> {
        let measured = self.draft.measured(found);
        let scene = &self.draft.boards[found.board].sheet.scene;
        crate::facts::tag_near(scene, measured.map * point, reach * measured.scale())
    }

    /// A tag that the right finds share or the wrong one has, and whether it is a fixed mark with no number.
    fn tag(&self) -> Option<(Demand, bool)> {
        let reach = (TAG_REACH * self.size).round();
        let tag_of = |found: &Found| self.letters_at(found, self.centre, reach);
        let (found, is_wanted) = self
            .right
            .first()
            .map_or((self.wrong, false), |&right| (right, true));
        let (letters, whole) = tag_of(found)?;
        let is_fixed_mark = letters == whole && letters.len() <= 4 && (is_wanted || self.is_rival);
        Some((
            Demand::Tag(self.centre, reach, letters.to_owned(), is_wanted),
            is_fixed_mark,
        ))
    }

    /// How many times larger or smaller a find is than is usual on its sheet.
    fn size_apart(&self, found: &Found) -> f64 {
        let others = self
            .draft
            .finds
            .iter()
            .filter(|one| one.board == found.board);
        let mut scales: Vec<f64> = others.map(|one| self.draft.measured(one).scale()).collect();
        let usual = crate::ink::geometry::quantile(&mut scales, 0.5).unwrap_or(1.0);
        (self.draft.measured(found).scale() / usual)
            .ln()
            .abs()
            .exp()
    }

    fn other_size(&self) -> Option<Demand> {
        let play = rounded(self.size_apart(self.wrong) / OTHER_SIZE - 0.05, 1).max(1.05);
        let own = self.draft.rules.rules[self.wrong.rule].traits.scale_play;
        (own.is_none_or(|own| play < own) && self.size_apart(self.wrong) > OTHER_SIZE)
            .then_some(Demand::ScalePlay(play))
    }

    /// The literals to put at the end of the clause, and the facts to put at the end of the file.
    fn amendment(&self, demand: &Demand) -> (String, String) {
        let rule = &self.draft.rules.rules[self.wrong.rule];
        let mut namer = Namer::new(self);
        let own_traits = |item: String, what: &str| {
            let class = quote_atom(self.draft.class(self.wrong.rule));
            let form = rule.key().filter(|key| key.functor() == Some(("form", 2)));
            // A form's traits stand in place of its class's, so it needs them all.
            let (owner, rest) = match form {
                Some(form)
                    if !self
                        .draft
                        .text
                        .contains(&format!("traits({}", rule.clause.text(form))) =>
                {
                    (
                        rule.clause.text(form),
                        format!("traits({}, {}).\n", rule.clause.text(form), rule.traits),
                    )
                }
                Some(form) => (rule.clause.text(form), String::new()),
                None => (class.into_owned(), String::new()),
            };
            (
                String::new(),
                format!(
                    "\n% A find that was marked wrong {what}.\n{rest}traits({owner}, [{item}]).\n"
                ),
            )
        };
        let said = match demand {
            Demand::LeastScore(least) => {
                return own_traits(format!("least_score({least})"), "scored less");
            }
            Demand::ScalePlay(play) => {
                return own_traits(format!("scale_play({play})"), "had another size");
            }
            Demand::Tag(point, reach, letters, is_wanted) => {
                let (point, negation) = (namer.name(*point), if *is_wanted { "" } else { "\\+ " });
                let (frame, letters) = (&namer.frame, quote_atom(letters));
                write!(
                    namer.literals,
                    ",\n    {negation}tagged({frame}, {point}, {reach}, {letters})"
                )
                .ok();
                format!(
                    "it is {}tagged {letters}",
                    if *is_wanted { "" } else { "not " }
                )
            }
            Demand::Paper(marks) => {
                let is_stop = matches!(marks[0], Mark::Stop(_));
                for mark in marks {
                    let [from, to] = ends_of(mark).map(|end| namer.name(end));
                    write!(
                        namer.literals,
                        ",\n    {}({from}, {to})",
                        if is_stop { "stops" } else { "clear" }
                    )
                    .ok();
                }
                (if is_stop {
                    "its strokes do not run on"
                } else {
                    "it has no stroke here"
                })
                .to_owned()
            }
        };
        (
            format!("{CORRECTION}, {said}{}", &namer.literals[1..]),
            String::new(),
        )
    }
}

fn ends_of(mark: &Mark) -> [Point; 2] {
    match mark {
        Mark::Stop(line) => [line.p0, line.p1],
        Mark::Clear(curve) => curve.ends(),
        _ => unreachable!("only these are demanded"),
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
