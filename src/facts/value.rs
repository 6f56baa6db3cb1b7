//! What the arguments of drawing predicates can be.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Mutex;

use kurbo::{Point, Rect, Vec2};

use crate::ink::geometry::{Curve, LineStyle, diagonal, distance};
use crate::ink::read::Colour;
use crate::ink::scene::direction::Model;
use crate::ink::scene::{Frame, Outline, Part, PartKind, Place, Scene};
use crate::ink::shape::form::Form;
use crate::ink::shape::shading::Style;
use crate::logic::plan::Arguments;
use crate::logic::syntax::TermRef;

/// The words for directions, as the symbol's example shows it, with their degrees clockwise from right.
pub const DIRECTIONS: [(&str, f64); 6] = [
    ("right", 0.0),
    ("down", 90.0),
    ("left", 180.0),
    ("up", 270.0),
    ("horizontal", 0.0),
    ("vertical", 90.0),
];

/// No row, coil or zigzag has more parts than this.
const MOST_PARTS: f64 = 1_000.0;
/// A frame that was written as a term has been rounded. Two are the same if these points land within this many pixels.
const FRAME_POINTS: [(f64, f64); 3] = [(0.0, 0.0), (50.0, 0.0), (0.0, 50.0)];
const FRAME_ROUNDING: f64 = 0.05;

/// A direction is the number of its degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Place(Place),
    Frame(Frame),
    /// A position among the scene's parts. The whole drawing is the first.
    Part(usize),
    /// The box of a found symbol, and the direction of its axis in radians.
    Area(Rect, f64),
    /// An atom that the table knows, such as a kind of part.
    Word(&'static str),
}

impl Default for Value {
    fn default() -> Self {
        Self::Number(0.0)
    }
}

impl Value {
    /// The value of an atomic term, if it is the same in every drawing.
    pub fn constant(term: TermRef<'_>) -> Option<Self> {
        let Some(atom) = term.as_atom() else {
            return term
                .as_number()
                .filter(|number| number.is_finite())
                .map(Self::Number);
        };
        Self::of_atom(atom)
    }

    /// An atom as a word of the drawing, unless it may be a part's name or an empty list.
    pub fn word(term: TermRef<'_>) -> Option<Self> {
        let is_word =
            |atom: &&str| atom.starts_with(char::is_uppercase) || !atom.contains(['_', '[']);
        term.as_atom().filter(is_word).map(Self::named)
    }

    /// A word that a drawing supplies, such as a text or the name of a layer.
    pub fn named(name: &str) -> Self {
        // Values are copied by the million, so each name is kept once and for good.
        static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let mut names = NAMES.lock().expect("no holder panics");
        let kept = names
            .get(name)
            .copied()
            .unwrap_or_else(|| name.to_owned().leak());
        names.insert(kept);
        Self::Word(kept)
    }

    fn of_atom(atom: &str) -> Option<Self> {
        if atom == PartKind::Drawing.name() {
            return Some(Self::Part(0));
        }
        let mut words = (names(&PartKind::NAMED).chain(names(&Model::NAMED)))
            .chain(names(&Form::NAMED))
            .chain(names(&Style::NAMED))
            .chain(Colour::ALL.map(Colour::name))
            .chain([LineStyle::Dashed, LineStyle::Chain].map(LineStyle::name));
        let direction = || DIRECTIONS.iter().find(|(word, _)| *word == atom);
        (words.find(|&word| word == atom).map(Self::Word))
            .or_else(|| direction().map(|&(_, degrees)| Self::Number(degrees)))
    }

    /// Whether the two could stand for the same thing.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Place(one), Self::Place(other)) => one.meets(*other),
            (Self::Frame(one), Self::Frame(other)) => {
                let lands_alike =
                    |own: Point| distance(one.map * own, other.map * own) < FRAME_ROUNDING;
                FRAME_POINTS.map(Point::from).into_iter().all(lands_alike)
            }
            // A text may spell an atom that stands for something else, such as `up`.
            (Self::Word(word), value @ (Self::Number(_) | Self::Part(_)))
            | (value @ (Self::Number(_) | Self::Part(_)), Self::Word(word)) => {
                Self::of_atom(word) == Some(*value)
            }
            _ => self == other,
        }
    }
}

pub fn names<T>(named: &[(T, &'static str)]) -> impl Iterator<Item = &'static str> {
    named.iter().map(|&(_, name)| name)
}

/// What `word` stands for.
pub fn meaning<T: Copy>(named: &[(T, &str)], word: &str) -> Option<T> {
    named
        .iter()
        .find(|(_, name)| *name == word)
        .map(|&(meaning, _)| meaning)
}

/// An argument was not of the kind named here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expected(pub &'static str);

pub type Checked<T = ()> = Result<T, Expected>;

/// What a relation holds between.
pub enum Extent<'a> {
    /// With its position.
    Part(usize, &'a Part),
    Made(Box<Part>),
}

impl Deref for Extent<'_> {
    type Target = Part;

    fn deref(&self) -> &Part {
        match self {
            Self::Part(_, part) => part,
            Self::Made(part) => part,
        }
    }
}

/// A call's arguments, taken from left to right.
pub struct Given<'a> {
    arguments: Arguments<'a, Value>,
    next: usize,
}

impl<'a> Given<'a> {
    pub fn new(arguments: Arguments<'a, Value>) -> Self {
        Self { arguments, next: 0 }
    }

    pub fn left(&self) -> usize {
        self.arguments.count().saturating_sub(self.next)
    }

    #[inline]
    fn take(&mut self) -> Option<&'a Value> {
        self.next += 1;
        self.arguments.get(self.next - 1)
    }

    #[inline]
    pub fn place(&mut self) -> Checked<Place> {
        match self.take() {
            Some(Value::Place(place)) => Ok(*place),
            _ => Err(Expected("point")),
        }
    }

    #[inline]
    pub fn places<const N: usize>(&mut self) -> Checked<[Place; N]> {
        let mut places = [Place {
            point: Point::ZERO,
            slack: 0.0,
        }; N];
        for place in &mut places {
            *place = self.place()?;
        }
        Ok(places)
    }

    #[inline]
    pub fn points<const N: usize>(&mut self) -> Checked<[Point; N]> {
        Ok(self.places()?.map(|place| place.point))
    }

    /// All the remaining arguments, as the corners of a polygon.
    pub fn polygon(&mut self) -> Checked<Vec<Point>> {
        let corners: Vec<Point> = (0..self.left())
            .map(|_| Ok(self.place()?.point))
            .collect::<Checked<_>>()?;
        if corners.len() < 3 {
            Err(Expected("list of three or more points"))
        } else {
            Ok(corners)
        }
    }

    #[inline]
    pub fn frame(&mut self) -> Checked<&'a Frame> {
        match self.take() {
            Some(Value::Frame(frame)) => Ok(frame),
            _ => Err(Expected("frame")),
        }
    }

    #[inline]
    pub fn number(&mut self) -> Checked<f64> {
        match self.take() {
            Some(Value::Number(number)) => Ok(*number),
            _ => Err(Expected("number")),
        }
    }

    /// The position of a part.
    pub fn part(&mut self) -> Checked<usize> {
        match self.take() {
            Some(Value::Part(number)) => Ok(*number),
            _ => Err(Expected("part")),
        }
    }

    /// A part, a point or a found symbol, as relations see it.
    pub fn extent<'s>(&mut self, scene: &'s Scene) -> Checked<Extent<'s>> {
        let made = match self.take() {
            Some(Value::Part(number)) => {
                return Ok(Extent::Part(*number, &scene.parts().all()[*number]));
            }
            Some(Value::Place(place)) => Part::new(
                PartKind::Extremity,
                Outline::open(vec![place.point]),
                place.slack,
            ),
            Some(&Value::Area(bounds @ Rect { x0, y0, x1, y1 }, axis)) => {
                let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from);
                let (middle, half) = (
                    bounds.center(),
                    Vec2::from_angle(axis) * diagonal(bounds) / 2.0,
                );
                Part {
                    curve: Some(Curve::line(middle - half, middle + half)),
                    ..Part::new(
                        PartKind::Figure,
                        Outline::closed(corners.into()),
                        scene.traced(middle).slack,
                    )
                }
            }
            _ => return Err(Expected("part")),
        };
        Ok(Extent::Made(Box::new(made)))
    }

    pub fn word(&mut self) -> Option<&'static str> {
        match self.take() {
            Some(Value::Word(word)) => Some(word),
            _ => None,
        }
    }

    pub fn count(&mut self) -> Checked<usize> {
        let count = self
            .number()
            .ok()
            .filter(|count| count.fract() == 0.0 && (1.0..=MOST_PARTS).contains(count));
        count
            .map(|count| count as usize)
            .ok_or(Expected("whole number from 1 to 1000"))
    }

    /// A direction and then a distance.
    #[inline]
    pub fn stride(&mut self) -> Checked<Vec2> {
        Ok(self.direction()? * self.number()?)
    }

    #[inline]
    pub fn direction(&mut self) -> Checked<Vec2> {
        let degrees = self.number().map_err(|_| Expected("direction"))?;
        // Nearly every direction is square, and a sine costs as much as the rest of a step.
        Ok(match degrees {
            0.0 => Vec2::new(1.0, 0.0),
            90.0 => Vec2::new(0.0, 1.0),
            180.0 => Vec2::new(-1.0, 0.0),
            270.0 => Vec2::new(0.0, -1.0),
            _ => Vec2::from_angle(degrees.to_radians()),
        })
    }
}
