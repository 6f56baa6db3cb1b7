//! What the arguments of drawing predicates can be.

use kurbo::{Point, Vec2};

use crate::ink::scene::{Frame, Place};
use crate::logic::plan::Arguments;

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

/// A direction is the number of its degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Place(Place),
    Frame(Frame),
}

impl Default for Value {
    fn default() -> Self {
        Self::Number(0.0)
    }
}

impl Value {
    /// Whether the two could stand for the same thing.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Place(one), Self::Place(other)) => one.meets(*other),
            _ => self == other,
        }
    }
}

/// An argument was not of the kind named here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expected(pub &'static str);

pub type Checked<T = ()> = Result<T, Expected>;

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
        let degrees = self.number().map_err(|_| Expected("direction"))?;
        Ok(Vec2::from_angle(degrees.to_radians()) * self.number()?)
    }
}
