//! Strokes that stick out of a symbol. Each looks like a bar or a spur, but may as well be a pin.

use kurbo::Point;

use super::ends::{beyond, is_square};
use super::part::{Part, ShapeKind, marks_of};
use crate::ink::geometry::{heading, polygon};
use crate::ink::scene::Mark;

/// A body with this many plain strokes besides is known without the ends of its pins.
const RICH: usize = 4;
/// With fewer parts than this, every end counts.
const FEWEST_PARTS: usize = 3;
/// Short enough that no find needs a wire there.
const PORT_IN_PENS: f64 = 2.5;
/// A pin runs as a lead does if the cosine between them is above this.
const LEAST_COSINE: f64 = 0.9;

/// Lets a wire carry on from each such end, where the stroke had to stop.
pub fn open_pins(parts: &mut Vec<Part>, pen: f64) {
    let outside = Outside::of(parts, pen);
    for index in 0..parts.len() {
        let part = parts[index].clone();
        if !outside.may_be_pin(&part) {
            continue;
        }
        let mut stopped = Vec::new();
        for end in usize::from(part.kind == ShapeKind::Spur)..2 {
            let (from, tip) = (part.points[1 - end], part.points[end]);
            if outside.leaves_the_body(from, tip) || outside.runs_with_the_leads(from, tip) {
                let port = tip + heading(from, tip) * PORT_IN_PENS * pen;
                parts.push(Part::new(ShapeKind::Lead, [tip, port]));
            } else {
                stopped.push([from, tip]);
            }
        }
        match stopped[..] {
            [] => parts[index].kind = ShapeKind::Stroke,
            [ends] => parts[index] = Part::new(ShapeKind::Spur, ends),
            _ => {}
        }
    }
}

struct Outside {
    pen: f64,
    leads: Vec<Part>,
    /// The hull of the body without its would-be pins, if that is rich.
    core: Option<Vec<Point>>,
    /// The hull of all the ink, if it has enough parts.
    whole: Option<Vec<Point>>,
}

impl Outside {
    fn of(parts: &[Part], pen: f64) -> Self {
        let hull = |marks: &[Mark]| polygon::hull(marks.iter().flat_map(Mark::outline).collect());
        let (body, leads): (Vec<Part>, Vec<Part>) = parts.iter().cloned().partition(Part::is_body);
        let mut outside = Self {
            pen,
            leads,
            core: None,
            whole: (body.len() >= FEWEST_PARTS).then(|| hull(&marks_of(parts))),
        };
        let core: Vec<Part> = (body.into_iter().filter(|part| !outside.may_be_pin(part))).collect();
        let core: Vec<Mark> = marks_of(&core).into_iter().filter(Mark::is_body).collect();
        let strokes = |mark: &Mark| match mark {
            Mark::Stroke(curve) if curve.is_line() => 1,
            _ => 2,
        };
        outside.core = (core.iter().map(strokes).sum::<usize>() >= RICH).then(|| hull(&core));
        outside
    }

    /// A bar that carries a lead is a plate.
    fn may_be_pin(&self, part: &Part) -> bool {
        (part.is_plain(ShapeKind::Bar) || part.is_plain(ShapeKind::Spur))
            && is_square(part.way())
            && (self.leads.iter()).all(|lead| part.distance(lead.points[0]) > self.pen)
    }

    fn leaves_the_body(&self, from: Point, tip: Point) -> bool {
        self.core.as_ref().is_some_and(|core| {
            polygon::depth(core, tip) < -self.pen
                && beyond(core, from, tip) < from.distance(tip) / 2.0
        })
    }

    /// Whether it ends at the symbol's edge and runs as its leads do, like the idle contact of a switch.
    fn runs_with_the_leads(&self, from: Point, tip: Point) -> bool {
        let is_parallel = |lead: &Part| lead.way().dot(heading(from, tip)).abs() > LEAST_COSINE;
        (self.whole.as_ref()).is_some_and(|whole| beyond(whole, from, tip) <= self.pen)
            && !self.leads.is_empty()
            && self.leads.iter().all(is_parallel)
    }
}
