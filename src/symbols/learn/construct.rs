//! Naming each point of a figure from those named before it, by the plainest relation that holds.
//!
//! Every point is worked out as the rule will work it out, so rounding never adds up.

use kurbo::{Point, Vec2};

use super::terms::{frame, goal, number};
use crate::facts::DIRECTIONS;
use crate::ink::geometry::{self, Curve, distance, least, polygon};
use crate::logic::syntax::Term;

// These are in grains.
/// A number is rounded by up to this much, so that two of them move a point by less than a grain.
const ROUNDING: f64 = 0.45;
/// A named point stands for any within this distance, for each of the two may be most of a grain out.
const SAME_POINT: f64 = 1.6;
/// A step may end this far aside of its target, which leaves room to round its length.
const STEP_ASIDE: f64 = 0.7;
/// A side is square, and a tip is over the middle of its base, within this much.
const SAME_LINE: f64 = 1.5;

/// Among more points than this, any target is midway between some two by chance.
const MOST_PAIRED: usize = 8;

/// The literals of a clause's body, with the points that they have named so far.
pub struct Construction {
    pub literals: Vec<Term>,
    known: Vec<(String, Point)>,
    /// Pairs of known points that a stroke joins.
    lines: Vec<(usize, usize)>,
    rims: Vec<Known>,
    /// Points nearer than this are one point.
    grain: f64,
}

/// A position in the list of known points.
pub type Known = usize;

/// A literal that would name a point.
struct Constructor {
    name: &'static str,
    /// All but the last.
    arguments: Vec<Term>,
    point: Point,
}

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
pub fn direction(way: Vec2, grain: f64) -> (Term, Vec2) {
    match square_direction(way, grain) {
        Some((word, unit)) => (Term::atom(word), unit),
        None => {
            let degrees = way.atan2().to_degrees().round().rem_euclid(360.0);
            (number(degrees), Vec2::from_angle(degrees.to_radians()))
        }
    }
}

/// The same for a line, which runs both ways. The vector points right or down.
pub fn bearing(way: Vec2, grain: f64) -> (Term, Vec2) {
    let (word, unit) = direction(if way.x + way.y < 0.0 { -way } else { way }, grain);
    match word.root().as_atom() {
        Some("right") => (Term::atom("horizontal"), unit),
        Some("down") => (Term::atom("vertical"), unit),
        _ => (word, unit),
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

impl Construction {
    pub fn new(origin: &str, grain: f64) -> Self {
        let mut construction = Self {
            literals: Vec::new(),
            known: Vec::new(),
            lines: Vec::new(),
            rims: Vec::new(),
            grain,
        };
        construction.define_all("origin", [frame()], [(origin, Point::ZERO)]);
        construction
    }

    pub fn variable(&self, known: Known) -> Term {
        Term::variable(&self.known[known].0)
    }

    pub fn point(&self, known: Known) -> Point {
        self.known[known].1
    }

    pub fn join(&mut self, from: Known, to: Known) {
        self.lines.push((from, to));
    }

    /// The known point that stands for `target`, if any does.
    pub fn find(&self, target: Point) -> Option<Known> {
        let apart = |known: &Known| distance(self.point(*known), target);
        least(self.open(), apart).filter(|known| apart(known) <= SAME_POINT * self.grain)
    }

    /// A name that is taken gets a word for where this point lies from the other, and as a last resort a number.
    fn add(&mut self, wanted: &str, point: Point) -> Known {
        let taken = |name: &str| self.known.iter().find(|(own, _)| own == name);
        let way = taken(wanted).map_or(Vec2::ZERO, |(_, other)| point - *other);
        let mut places = [(way.y, ["Upper", "Lower"]), (way.x, ["Left", "Right"])];
        places.sort_by(|one, other| other.0.abs().total_cmp(&one.0.abs()));
        let places = (places.into_iter())
            .filter(|(off, words)| {
                off.abs() > self.grain && !words.iter().any(|word| wanted.contains(word))
            })
            .map(|(off, words)| format!("{}{wanted}", words[usize::from(off > 0.0)]));
        let others = ["Next", "Other"].map(|word| format!("{word}{wanted}"));
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let mut names = [wanted.to_owned()]
            .into_iter()
            .chain(places)
            .chain(others)
            .chain(numbered);
        let name = names.find(|name| taken(name).is_none()).unwrap_or_default();
        self.known.push((name, point));
        self.known.len() - 1
    }

    /// Writes a literal whose last arguments are new points.
    fn define_all<const N: usize>(
        &mut self,
        name: &str,
        arguments: impl IntoIterator<Item = Term>,
        points: [(&str, Point); N],
    ) -> [Known; N] {
        let known = points.map(|(name, point)| self.add(name, point));
        let outputs = known.map(|known| self.variable(known));
        (self.literals).push(goal(name, arguments.into_iter().chain(outputs)));
        known
    }

    fn define(&mut self, constructor: Constructor, name: &str) -> Known {
        self.define_all(
            constructor.name,
            constructor.arguments,
            [(name, constructor.point)],
        )[0]
    }

    /// Names `target`, if it has no name yet. `near` are the points of the same part.
    pub fn place(&mut self, target: Point, name: &str, near: &[Known]) -> Known {
        self.find(target).unwrap_or_else(|| {
            let constructor = self.relation(target, near);
            self.define(
                constructor.unwrap_or_else(|| self.offset(target, near)),
                name,
            )
        })
    }

    /// Names the root of a lead that goes some `way`, best from a point behind it.
    pub fn place_root(&mut self, root: Point, way: Vec2, name: &str) -> Known {
        let is_behind = |step: &(Known, Constructor)| {
            let own = root - self.point(step.0);
            own.dot(way) > own.cross(way).abs() && distance(step.1.point, root) <= self.grain
        };
        let mut steps = self
            .open()
            .filter_map(|from| Some((from, self.step(from, root)?)));
        let step = steps.find(is_behind).filter(|_| self.find(root).is_none());
        drop(steps);
        match step {
            Some((_, step)) => self.define(step, name),
            None => self.place(root, name, &[]),
        }
    }

    /// Names the far end of a stroke, by its direction and its length.
    pub fn reach(&mut self, from: Known, target: Point, name: &str) -> Known {
        let stride = |own: &Self| {
            own.stride(
                from,
                target,
                direction(target - own.point(from), STEP_ASIDE * own.grain),
            )
        };
        self.find(target)
            .unwrap_or_else(|| self.define(stride(self), name))
    }

    /// Names a point of a circle about `centre`. Nothing else is built on it.
    pub fn rim(&mut self, centre: Known, radius: f64, name: &str) -> Known {
        let target = self.point(centre) + (radius, 0.0);
        let rim = self.define(
            self.stride(centre, target, (Term::atom("right"), (1.0, 0.0).into())),
            name,
        );
        self.rims.push(rim);
        rim
    }

    /// The points that others may be built on.
    fn open(&self) -> impl Iterator<Item = Known> {
        (0..self.known.len()).filter(|known| !self.rims.contains(known))
    }

    /// The plainest relation that gives `target`.
    fn relation(&self, target: Point, near: &[Known]) -> Option<Constructor> {
        let mut starts: Vec<Known> = self.open().collect();
        starts.sort_by_key(|known| {
            let apart = distance(self.point(*known), target);
            (!near.contains(known), (apart / self.grain) as i64)
        });
        let lines = || self.lines.iter().rev().copied();
        let pairs = (self.open()).flat_map(|to| {
            self.open()
                .take_while(move |&from| from < to)
                .map(move |from| (from, to))
        });
        let pairs = pairs.take_while(|_| self.known.len() <= MOST_PAIRED);
        let fourth = near.windows(3).last().map(|corners| self.opposite(corners));
        let images =
            (near.iter()).flat_map(|&point| lines().map(move |line| self.reflected(point, line)));
        (fourth.into_iter())
            .chain(starts.iter().filter_map(|&from| self.step(from, target)))
            .chain(lines().map(|line| self.along(line, 0.5)))
            .chain(lines().filter_map(|line| self.foot(line, target)))
            .chain(images)
            .chain(pairs.map(|pair| self.along(pair, 0.5)))
            .find(|one| distance(one.point, target) <= self.grain)
    }

    fn on_points(&self, name: &'static str, points: &[Known], point: Point) -> Constructor {
        Constructor {
            name,
            arguments: points.iter().map(|&known| self.variable(known)).collect(),
            point,
        }
    }

    fn along(&self, (from, to): (Known, Known), share: f64) -> Constructor {
        let name = if share == 0.5 { "midpoint" } else { "along" };
        let mut constructor = self.on_points(
            name,
            &[from, to],
            self.point(from).lerp(self.point(to), share),
        );
        (constructor.arguments).extend((share != 0.5).then(|| number(share)));
        constructor
    }

    fn foot(&self, (from, to): (Known, Known), target: Point) -> Option<Constructor> {
        let line = Curve::line(self.point(from), self.point(to));
        let share = geometry::rounded(line.along(target) / line.length(), 2);
        (0.0..=1.0)
            .contains(&share)
            .then(|| self.along((from, to), share))
    }

    fn opposite(&self, corners: &[Known]) -> Constructor {
        let point = self.point(corners[0]) + (self.point(corners[2]) - self.point(corners[1]));
        self.on_points("opposite", corners, point)
    }

    fn reflected(&self, known: Known, (from, to): (Known, Known)) -> Constructor {
        let (point, mirror) = (
            self.point(known),
            Curve::line(self.point(from), self.point(to)),
        );
        let image = point.lerp(mirror.at(mirror.along(point)).0, 2.0);
        self.on_points("reflected", &[known, from, to], image)
    }

    /// A step along one of the axes.
    fn step(&self, from: Known, target: Point) -> Option<Constructor> {
        let (word, unit) = square_direction(target - self.point(from), STEP_ASIDE * self.grain)?;
        Some(self.stride(from, target, (Term::atom(word), unit)))
    }

    fn stride(&self, from: Known, target: Point, (word, unit): (Term, Vec2)) -> Constructor {
        let length = rounded((target - self.point(from)).dot(unit), self.grain);
        Constructor {
            name: "step",
            arguments: vec![frame(), self.variable(from), word, number(length)],
            point: self.point(from) + unit * length,
        }
    }

    /// Coordinates: the last resort.
    fn offset(&self, target: Point, near: &[Known]) -> Constructor {
        let from = near.last().copied().unwrap_or(0);
        let way = target - self.point(from);
        let way = Vec2::new(rounded(way.x, self.grain), rounded(way.y, self.grain));
        Constructor {
            name: "offset",
            arguments: vec![frame(), self.variable(from), number(way.x), number(way.y)],
            point: self.point(from) + way,
        }
    }

    /// Names the two ends of a line, about its middle if neither is known.
    pub fn place_ends(
        &mut self,
        ends: [Point; 2],
        names: [&str; 2],
        middle_name: &str,
    ) -> [Known; 2] {
        let (middle, way) = (ends[0].midpoint(ends[1]), ends[1] - ends[0]);
        let tie = |point: Point| {
            (
                self.find(point).is_some(),
                self.relation(point, &[]).is_some(),
            )
        };
        let first = usize::from(tie(ends[1]) > tie(ends[0]));
        let is_square = square_direction(way, self.grain).is_some();
        let is_centred = match (tie(ends[first]), tie(middle)) {
            ((true, _), _) => false,
            (_, (true, _)) => true,
            ((_, is_end_tied), (_, is_tied)) => is_square && (is_tied || !is_end_tied),
        };
        if !is_centred {
            let one = self.place(ends[first], "Foot", &[]);
            let mut known = [one, self.reach(one, ends[1 - first], "End")];
            known.rotate_left(first);
            return known;
        }
        let (middle, (word, unit)) = (
            self.place(middle, middle_name, &[]),
            bearing(way, self.grain),
        );
        let (length, at) = (rounded(way.hypot(), 2.0 * self.grain), self.point(middle));
        let first = usize::from(unit.dot(way) < 0.0);
        let mut known = self.define_all(
            "span",
            [frame(), self.variable(middle), word, number(length)],
            [
                (names[first], at - unit * length / 2.0),
                (names[1 - first], at + unit * length / 2.0),
            ],
        );
        known.rotate_left(first);
        known
    }

    /// Names the corners of an isosceles triangle from its tip, if the other two are new. Gives those two and the tip.
    ///
    /// The `names` are for the tip, the middle of the base and its ends.
    pub fn place_wedge(
        &mut self,
        [one, other, tip]: [Point; 3],
        names: [&str; 4],
    ) -> Option<[Known; 3]> {
        let (base, is_new) = (one.midpoint(other), |end| self.find(end).is_none());
        let is_isosceles =
            (tip - base).dot((other - one).normalize()).abs() <= SAME_LINE * self.grain;
        if !(is_isosceles && is_new(one) && is_new(other)) {
            return None;
        }
        let known = self.place(tip, names[0], &[]);
        let (word, unit) = direction(
            (other - one).turn_90() * (other - one).cross(tip - base).signum(),
            self.grain,
        );
        let length = rounded((self.point(known) - base).dot(unit), self.grain);
        let width = rounded(distance(one, other), 2.0 * self.grain);
        let (base, across) = (
            self.point(known) - unit * length,
            unit.turn_90() * width / 2.0,
        );
        let [_, one, other] = self.define_all(
            "wedge",
            [
                frame(),
                self.variable(known),
                word,
                number(length),
                number(width),
            ],
            [
                (names[1], base),
                (names[2], base - across),
                (names[3], base + across),
            ],
        );
        Some([one, other, known])
    }

    /// Names the corners of an upright box all at once, clockwise from the top left, if they are new.
    pub fn place_box(&mut self, corners: &[Point], prefix: &str) -> Option<[Known; 4]> {
        let bounds = polygon::bounds(corners.iter().copied());
        let is_square = |(from, to): (Point, Point)| {
            square_direction(to - from, SAME_LINE * self.grain).is_some()
        };
        let known = corners
            .iter()
            .filter_map(|&corner| self.find(corner))
            .count();
        if corners.len() != 4 || known > 1 || !polygon::sides(corners).all(is_square) {
            return None;
        }
        let centre = self.place(polygon::centre(corners), &format!("{prefix}Centre"), &[]);
        let halves = corners.iter().map(|&corner| corner - bounds.center());
        let sum = halves.fold(Vec2::ZERO, |sum, half| {
            sum + Vec2::new(half.x.abs(), half.y.abs())
        });
        let is_even = (sum.x - sum.y).abs() / 2.0 < self.grain;
        let sides = if is_even {
            [(sum.x + sum.y) / 2.0; 2]
        } else {
            [sum.x, sum.y]
        };
        let [width, height] = sides.map(|twice| rounded(twice / 2.0, 2.0 * self.grain));
        let names = ["TopLeft", "TopRight", "BottomRight", "BottomLeft"]
            .map(|corner| format!("{prefix}{corner}"));
        let (signs, at) = (
            [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)],
            self.point(centre),
        );
        let points = [0, 1, 2, 3].map(|corner| {
            let (x, y) = signs[corner];
            (
                names[corner].as_str(),
                at + Vec2::new(x * width, y * height),
            )
        });
        let arguments = [
            frame(),
            self.variable(centre),
            number(width),
            number(height),
        ];
        Some(self.define_all("box", arguments, points))
    }
}
