//! Naming each point of a figure from those named before it, by the plainest relation that holds.
//!
//! Every point is worked out as the rule will work it out, so rounding never adds up.

use kurbo::{Point, Vec2};

use crate::facts::DIRECTIONS;
use crate::ink::geometry::{self, Curve, distance, least, polygon};

// These are in grains.
/// A number is rounded by up to this much, so that two of them move a point by less than a grain.
const ROUNDING: f64 = 0.45;
/// A named point stands for any within this distance, for each of the two may be most of a grain out.
const SAME_POINT: f64 = 1.6;
/// A step may end this far aside of its target, which leaves room to round its length.
const STEP_ASIDE: f64 = 0.7;
/// Two lines are alike, and a side is square, within this much at their far end.
const SAME_LINE: f64 = 1.5;

/// Among more points than this, any target is midway between some two by chance.
const MOST_PAIRED: usize = 8;

/// The literals of a clause's body, with the points that they have named so far.
pub struct Draft {
    pub literals: Vec<String>,
    known: Vec<(String, Point)>,
    /// Pairs of known points that a stroke joins.
    lines: Vec<(usize, usize)>,
    /// Points nearer than this are one point.
    grain: f64,
}

/// A position in the list of known points.
pub type Known = usize;

/// A literal that would name a point, without its last argument, and where that point would be.
type Construction = (String, Point);

/// `value` as it is written: whole if it nearly is, else to a half or a tenth.
pub fn rounded(value: f64, grain: f64) -> f64 {
    let near = |step: f64| {
        Some((value / step).round() * step)
            .filter(|round| (round - value).abs() <= ROUNDING * grain)
    };
    near(1.0)
        .or_else(|| near(0.5))
        .unwrap_or(geometry::rounded(value, 1))
        + 0.0
}

/// The word for the direction of `way`, or its degrees, and the unit vector that this stands for.
pub fn direction(way: Vec2, grain: f64) -> (String, Vec2) {
    let unit = |degrees: f64| Vec2::from_angle(degrees.to_radians());
    match square_direction(way, grain) {
        Some((word, unit)) => (word.to_owned(), unit),
        None => {
            let degrees = way.atan2().to_degrees().round().rem_euclid(360.0);
            (degrees.to_string(), unit(degrees))
        }
    }
}

/// The word for `way` if it runs along an axis, give or take `grain` at its end.
pub fn square_direction(way: Vec2, grain: f64) -> Option<(&'static str, Vec2)> {
    let units = DIRECTIONS
        .iter()
        .map(|&(word, degrees)| (word, Vec2::from_angle(degrees.to_radians())));
    units
        .into_iter()
        .find(|(_, unit)| unit.dot(way) > unit.cross(way).abs() && unit.cross(way).abs() <= grain)
}

impl Draft {
    pub fn new(origin: &str, grain: f64) -> Self {
        let mut draft = Self {
            literals: Vec::new(),
            known: Vec::new(),
            lines: Vec::new(),
            grain,
        };
        draft.define(("origin(Frame".to_owned(), Point::ZERO), origin);
        draft
    }

    pub fn name(&self, known: Known) -> &str {
        &self.known[known].0
    }

    pub fn point(&self, known: Known) -> Point {
        self.known[known].1
    }

    pub fn join(&mut self, from: Known, to: Known) {
        self.lines.push((from, to));
    }

    /// The known point nearest to `target`, if it is within `reach` grains.
    pub fn find(&self, target: Point, reach: f64) -> Option<Known> {
        let apart = |known: &Known| distance(self.point(*known), target);
        least(0..self.known.len(), apart).filter(|known| apart(known) <= reach * self.grain)
    }

    fn add(&mut self, wanted: &str, point: Point) -> Known {
        let is_taken =
            |name: &String| name == "Frame" || self.known.iter().any(|(own, _)| own == name);
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let name = [wanted.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(|name| !is_taken(name))
            .unwrap_or_default();
        self.known.push((name, point));
        self.known.len() - 1
    }

    /// Writes a literal whose last arguments are new points.
    fn define_all<const N: usize>(
        &mut self,
        start: &str,
        points: [(&str, Point); N],
    ) -> [Known; N] {
        let known = points.map(|(name, point)| self.add(name, point));
        self.literals.push(format!(
            "{start}, {})",
            known.map(|known| self.name(known)).join(", ")
        ));
        known
    }

    fn define(&mut self, (start, point): Construction, name: &str) -> Known {
        self.define_all(&start, [(name, point)])[0]
    }

    /// Names `target`, if it has no name yet. `near` are the points of the same part.
    pub fn place(&mut self, target: Point, name: &str, near: &[Known]) -> Known {
        self.find(target, SAME_POINT).unwrap_or_else(|| {
            let construction = self
                .relation(target, near)
                .unwrap_or_else(|| self.offset(target, near));
            self.define(construction, name)
        })
    }

    /// The plainest relation that gives `target`.
    fn relation(&self, target: Point, near: &[Known]) -> Option<Construction> {
        let mut starts: Vec<Known> = (0..self.known.len()).collect();
        starts.sort_by_key(|known| {
            (
                !near.contains(known),
                (distance(self.point(*known), target) / self.grain) as i64,
            )
        });
        let lines = || self.lines.iter().rev().copied();
        let pairs = || (0..self.known.len()).flat_map(|to| (0..to).map(move |from| (from, to)));
        let fourth = near.windows(3).last().map(|corners| self.opposite(corners));
        let images = near
            .iter()
            .flat_map(|&point| lines().map(move |line| self.reflected(point, line)));
        (lines().map(|line| self.along(line, 0.5)))
            .chain(fourth)
            .chain(starts.iter().filter_map(|&from| self.step(from, target)))
            .chain(lines().filter_map(|line| self.foot(line, target)))
            .chain(images)
            .chain(
                pairs()
                    .filter(|_| self.known.len() <= MOST_PAIRED)
                    .map(|pair| self.along(pair, 0.5)),
            )
            .find(|(_, point)| distance(*point, target) <= self.grain)
    }

    fn along(&self, (from, to): (Known, Known), share: f64) -> Construction {
        let ends = format!("{}, {}", self.name(from), self.name(to));
        let start = if share == 0.5 {
            format!("midpoint({ends}")
        } else {
            format!("along({ends}, {share}")
        };
        (start, self.point(from).lerp(self.point(to), share))
    }

    fn foot(&self, (from, to): (Known, Known), target: Point) -> Option<Construction> {
        let line = Curve::line(self.point(from), self.point(to));
        let share = geometry::rounded(line.along(target) / line.length(), 2);
        (0.0..=1.0)
            .contains(&share)
            .then(|| self.along((from, to), share))
    }

    fn opposite(&self, corners: &[Known]) -> Construction {
        let names: Vec<&str> = corners.iter().map(|&known| self.name(known)).collect();
        (
            format!("opposite({}", names.join(", ")),
            self.point(corners[0]) + (self.point(corners[2]) - self.point(corners[1])),
        )
    }

    fn reflected(&self, known: Known, (from, to): (Known, Known)) -> Construction {
        let (point, mirror) = (
            self.point(known),
            Curve::line(self.point(from), self.point(to)),
        );
        let start = format!(
            "reflected({}, {}, {}",
            self.name(known),
            self.name(from),
            self.name(to)
        );
        (start, point.lerp(mirror.at(mirror.along(point)).0, 2.0))
    }

    fn step(&self, from: Known, target: Point) -> Option<Construction> {
        let way = target - self.point(from);
        let (word, unit) = square_direction(way, STEP_ASIDE * self.grain)?;
        let length = rounded(way.dot(unit), self.grain);
        Some((
            format!("step(Frame, {}, {word}, {length}", self.name(from)),
            self.point(from) + unit * length,
        ))
    }

    /// Coordinates: the last resort.
    fn offset(&self, target: Point, near: &[Known]) -> Construction {
        let from = near.last().copied().unwrap_or(0);
        let way = target - self.point(from);
        let way = Vec2::new(rounded(way.x, self.grain), rounded(way.y, self.grain));
        (
            format!("offset(Frame, {}, {}, {}", self.name(from), way.x, way.y),
            self.point(from) + way,
        )
    }

    /// Names the two ends of a line, about its middle if neither is known.
    pub fn place_ends(
        &mut self,
        ends: [Point; 2],
        names: [&str; 2],
        middle_name: &str,
    ) -> [Known; 2] {
        let (middle, way) = (ends[0].midpoint(ends[1]), ends[1] - ends[0]);
        let is_new = ends.iter().all(|&end| self.find(end, SAME_POINT).is_none());
        let is_centred = self.find(middle, 1.0).is_some()
            || (square_direction(way, self.grain).is_some()
                && self.relation(middle, &[]).is_some());
        if !is_new || !is_centred {
            let is_tied = |end: Point| {
                (
                    self.find(end, SAME_POINT).is_some(),
                    self.relation(end, &[]).is_some(),
                )
            };
            let first = usize::from(is_tied(ends[1]) > is_tied(ends[0]));
            let one = self.place(ends[first], names[first], &[]);
            let other = self.place(ends[1 - first], names[1 - first], &[one]);
            return if first == 0 {
                [one, other]
            } else {
                [other, one]
            };
        }
        let middle = self.place(middle, middle_name, &[]);
        self.span(middle, way, names)
    }

    /// Names the ends of the line that runs `way` through `middle`: as the twin of an earlier line, if it has one.
    fn span(&mut self, middle: Known, way: Vec2, names: [&str; 2]) -> [Known; 2] {
        let both_ways = self
            .lines
            .iter()
            .flat_map(|&(from, to)| [(from, to), (to, from)]);
        let twin = both_ways.into_iter().find(|&(from, to)| {
            (self.point(to) - self.point(from) - way).hypot() <= SAME_LINE * self.grain
        });
        let (start, whole, flipped) = match twin {
            Some((from, to)) => {
                let start = format!(
                    "parallel_through({}, {}, {}",
                    self.name(middle),
                    self.name(from),
                    self.name(to)
                );
                (start, self.point(to) - self.point(from), false)
            }
            None => {
                let flipped = way.x + way.y < 0.0;
                let (word, unit) = direction(if flipped { -way } else { way }, self.grain);
                let word = word
                    .replace("right", "horizontal")
                    .replace("down", "vertical");
                let length = rounded(way.hypot(), 2.0 * self.grain);
                (
                    format!("span(Frame, {}, {word}, {length}", self.name(middle)),
                    unit * length,
                    flipped,
                )
            }
        };
        let (first, at) = (usize::from(flipped), self.point(middle));
        let [from, to] = self.define_all(
            &start,
            [
                (names[first], at - whole / 2.0),
                (names[1 - first], at + whole / 2.0),
            ],
        );
        if flipped { [to, from] } else { [from, to] }
    }

    /// Names the corners of an upright box all at once, clockwise from the top left, if they are new.
    pub fn place_box(&mut self, corners: &[Point], prefix: &str) -> Option<[Known; 4]> {
        let bounds = polygon::bounds(corners.iter().copied());
        let is_square = |(from, to): (Point, Point)| {
            square_direction(to - from, SAME_LINE * self.grain).is_some()
        };
        let known = corners
            .iter()
            .filter(|&&corner| self.find(corner, SAME_POINT).is_some())
            .count();
        if corners.len() != 4 || known > 1 || !polygon::sides(corners).all(is_square) {
            return None;
        }
        let centre = self.place(polygon::centre(corners), &format!("{prefix}Centre"), &[]);
        let half = |of: fn(Vec2) -> f64| {
            corners
                .iter()
                .map(|&corner| of(corner - bounds.center()).abs())
                .sum::<f64>()
                / 4.0
        };
        let [width, height] = [half(|way| way.x), half(|way| way.y)]
            .map(|half| rounded(2.0 * half, 2.0 * self.grain));
        let names = ["TopLeft", "TopRight", "BottomRight", "BottomLeft"]
            .map(|corner| format!("{prefix}{corner}"));
        let signs = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        let at = self.point(centre);
        let points = [0, 1, 2, 3].map(|corner| {
            (
                names[corner].as_str(),
                at + Vec2::new(signs[corner].0 * width, signs[corner].1 * height),
            )
        });
        Some(self.define_all(
            &format!("box(Frame, {}, {width}, {height}", self.name(centre)),
            points,
        ))
    }
}
