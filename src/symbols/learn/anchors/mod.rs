//! The search for anchors: short clauses that say where a symbol may be, and how it lies.
//!
//! Each shape that a generator lists in the example is a candidate. Those that are found again in the
//! most trials, for the least work on a sheet, are kept.

mod candidates;
mod choice;

use std::sync::LazyLock;

use kurbo::Point;

use super::construct::rounded;
use super::figure::Figure;
use super::saturate::Lister;
use crate::ink::geometry::{self, angle_at, distance, polygon};
pub use choice::search;

/// A generator that costs this much is only used where the trials need it.
const COSTLY: f64 = 1.0;
/// A short side fixes the frame poorly, however far off the other points are, so this share of it counts in a span.
const SHORTEST_SIDE_WEIGHT: f64 = 0.3;

/// A generator that anchors may use.
struct Source {
    lister: Lister,
    /// How many of its points pin the frame.
    pins: usize,
    /// How many candidates it may put forward.
    quota: usize,
    /// What trying it on a whole sheet costs, counted in trials that it must cover to be worth that.
    cost: f64,
}

static SOURCES: LazyLock<Vec<Source>> = LazyLock::new(|| {
    let source = |name, arity, pins, quota, cost| Source {
        lister: Lister::new(name, arity),
        pins,
        quota,
        cost,
    };
    vec![
        source("rectangle", 4, 3, 4, 0.1),
        source("triangle", 3, 3, 4, 0.1),
        source("circle", 2, 2, 5, 0.15),
        source("bar", 2, 2, 3, 0.35),
        source("corner", 3, 3, 20, 0.25),
        source("arc", 3, 3, 3, 0.3),
        source("gap", 2, 2, 2, 0.45),
        source("abreast", 2, 2, 4, COSTLY),
        source("stub", 2, 2, 4, COSTLY),
        source("stroke", 2, 2, 3, 2.5),
        source("tip", 2, 2, 8, 0.1),
    ]
});

/// A shape of the figure, by its points.
#[derive(Clone, Debug)]
pub struct Anchor {
    source: usize,
    points: Vec<Point>,
    /// Whether it is its own mirror image and the figure's, so that one hand of it is enough.
    is_even: bool,
    /// Whether it is only of use on a sheet in another style.
    is_restyled: bool,
}

impl Anchor {
    fn source(&self) -> &'static Source {
        &SOURCES[self.source]
    }

    pub fn literals(&self, figure: &Figure) -> Vec<String> {
        let (source, grain) = (self.source(), figure.grain());
        let stretch = if source.pins > 2 {
            format!("{}, ", figure.play().stretch)
        } else {
            String::new()
        };
        let name = |index: usize| {
            if index < source.pins {
                ["A", "B", "C"][index]
            } else {
                "_"
            }
        };
        let mut arguments: Vec<String> = (0..self.points.len())
            .map(|index| name(index).to_owned())
            .collect();
        if let ("corner", &[one, vertex, other]) = (source.lister.name, &self.points[..]) {
            let degrees = angle_at(one, vertex, other).to_degrees().round();
            let ratio = geometry::rounded(distance(one, vertex) / distance(other, vertex), 2);
            arguments.extend([degrees, ratio].map(|number| number.to_string()));
        }
        let pin = |(index, point): (usize, &Point)| {
            format!(
                "at({}, {}, {})",
                name(index),
                rounded(point.x, grain),
                rounded(point.y, grain)
            )
        };
        let pins: Vec<String> = self
            .points
            .iter()
            .take(source.pins)
            .enumerate()
            .map(pin)
            .collect();
        let mut literals = vec![
            format!("{}({})", source.lister.name, arguments.join(", ")),
            format!("frame([{}], {stretch}Frame)", pins.join(", ")),
        ];
        literals.extend(self.is_even.then(|| "unmirrored(Frame)".to_owned()));
        literals.extend(self.is_restyled.then(|| "restyled(Frame)".to_owned()));
        literals
    }

    /// How widely its points are spread. The wider, the better it fixes the frame.
    fn span(&self) -> f64 {
        let centre = polygon::centre(&self.points);
        let shortest = polygon::sides(&self.points)
            .map(|(from, to)| distance(from, to))
            .fold(f64::INFINITY, f64::min);
        self.points
            .iter()
            .map(|&point| distance(point, centre))
            .sum::<f64>()
            / self.points.len() as f64
            + SHORTEST_SIDE_WEIGHT * shortest
    }

    /// Three points make three corners, which differ by their vertex. Other shapes do not depend on order.
    fn is_same(&self, other: &Self, reach: f64) -> bool {
        let is_corner = self.source().lister.name == "corner";
        self.shared(other, reach) == self.points.len()
            && (!is_corner || distance(self.points[1], other.points[1]) <= reach)
    }

    /// How many of its points are also points of `other`.
    fn shared(&self, other: &Self, reach: f64) -> usize {
        self.points
            .iter()
            .filter(|&&own| {
                other
                    .points
                    .iter()
                    .any(|&point| distance(own, point) <= reach)
            })
            .count()
    }
}
