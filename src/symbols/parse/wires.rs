//! The strokes that may be wires: those outside the symbols' bodies, and the symbols' leads.

use kurbo::{Line, Point, Vec2};

use super::Subject;
use crate::ink::geometry::{BoxIndex, Curve, polygon};
use crate::ink::scene::{Mark, Scene};
use crate::ink::trace::Stroke;

/// A body reaches this many pens, and a pixel, beyond the centre lines of its ink.
const MARGIN_IN_PENS: f64 = 1.0;

/// What is left of a stroke outside a body is a scrap of that body if it is shorter than this many pens.
const SHORTEST_REMNANT: f64 = 2.0;

/// A find places its lead this near the wire that carries it on,
const LEAD_ASIDE_IN_PENS: f64 = 1.2;
/// and this near the place where that wire leaves its body.
const LEAD_REACH_IN_PENS: f64 = 3.0;

/// A find, in pixels.
pub struct Body {
    pub marks: Vec<Mark>,
    /// Convex and clockwise, without the leads.
    pub outline: Vec<Point>,
}

impl Body {
    pub fn leads(&self) -> impl Iterator<Item = Line> + '_ {
        self.marks.iter().filter_map(|mark| match mark {
            Mark::Lead(line) => Some(*line),
            _ => None,
        })
    }

    /// The stretch of a straight `curve`'s line that lies within the outline.
    fn stretch_of(&self, curve: &Curve) -> Option<[f64; 2]> {
        let (start, way) = curve.at(0.0);
        let [mut from, mut to] = [f64::NEG_INFINITY, f64::INFINITY];
        for (one, other) in polygon::sides(&self.outline) {
            let (depth, gain) = ((other - one).cross(start - one), (other - one).cross(way));
            if gain > 0.0 {
                from = from.max(-depth / gain);
            } else if gain < 0.0 {
                to = to.min(-depth / gain);
            } else if depth < 0.0 {
                return None;
            }
        }
        (from < to && from < curve.length() && to > 0.0).then_some([from, to])
    }
}

pub fn bodies(subject: Subject) -> Vec<Body> {
    let to_pixels = subject.sheet.to_units().inverse();
    let margin = MARGIN_IN_PENS * subject.sheet.scene.pen() + 1.0;
    let body = |find: &crate::symbols::Find| {
        let marks: Vec<Mark> = find
            .marks
            .iter()
            .map(|mark| mark.mapped(to_pixels))
            .collect();
        let mut points = Vec::new();
        for mark in marks.iter().filter(|mark| mark.is_body()) {
            let reach = margin + mark.half_width();
            let around = |point: Point| {
                (0..8).map(move |eighth| {
                    point
                        + Vec2::from_angle(f64::from(eighth) * std::f64::consts::FRAC_PI_4) * reach
                })
            };
            points.extend(mark.outline().into_iter().flat_map(around));
        }
        if points.is_empty() {
            let bounds = to_pixels.transform_rect_bbox(find.bounds);
            let (xs, ys) = ([bounds.x0, bounds.x1], [bounds.y0, bounds.y1]);
            points.extend(xs.into_iter().flat_map(|x| ys.map(|y| Point::new(x, y))));
        }
        Body {
            marks,
            outline: polygon::hull(points),
        }
    };
    subject.symbols.finds.iter().map(body).collect()
}

#[derive(Default)]
pub struct Wiring {
    pub wires: Vec<Stroke>,
    /// A wire that is a lead, with its find and the number of its port.
    pub leads: Vec<(usize, usize, usize)>,
    /// A wire that ends on a body where that has no lead, with the find and the place.
    pub touches: Vec<(usize, usize, Point)>,
}

/// A stretch of a stroke that a body hides.
struct Cut {
    stretch: [f64; 2],
    find: usize,
}

impl Wiring {
    pub fn of(scene: &Scene, bodies: &[Body]) -> Self {
        let mut wiring = Self::default();
        for (find, body) in bodies.iter().enumerate() {
            for (number, lead) in (1..).zip(body.leads()) {
                wiring.leads.push((wiring.wires.len(), find, number));
                wiring.wires.push(Stroke {
                    curve: Curve::Line(lead),
                    width: scene.pen(),
                    is_edge: false,
                });
            }
        }
        let index = BoxIndex::new(
            bodies
                .iter()
                .map(|body| polygon::bounds(body.outline.iter().copied())),
        );
        for stroke in scene
            .drawing()
            .strokes
            .iter()
            .filter(|stroke| !stroke.is_edge)
        {
            let mut near: Vec<usize> = index.touching(stroke.curve.bounds()).collect();
            near.sort_unstable();
            if stroke.curve.is_line() {
                wiring.add_line(stroke, &near, bodies, scene.pen());
            } else if !near
                .iter()
                .any(|&find| polygon::contains(&bodies[find].outline, stroke.curve.middle()))
            {
                wiring.wires.push(*stroke);
            }
        }
        wiring
    }

    /// Adds what the bodies leave of a line. One that only passes over a body is left whole.
    fn add_line(&mut self, stroke: &Stroke, near: &[usize], bodies: &[Body], pen: f64) {
        let (curve, length) = (stroke.curve, stroke.curve.length());
        let is_along = |lead: &Line| {
            [lead.p0, lead.p1]
                .iter()
                .all(|&end| curve.aside(end) <= 1.0 + LEAD_ASIDE_IN_PENS * pen)
        };
        let mut cuts = Vec::new();
        for &find in near {
            let body = &bodies[find];
            let Some(stretch @ [from, to]) = body.stretch_of(&curve) else {
                continue;
            };
            let is_passing = from > SHORTEST_REMNANT * pen && to < length - SHORTEST_REMNANT * pen;
            if !is_passing
                || body.leads().any(|lead| is_along(&lead))
                || body.leads().next().is_none()
            {
                cuts.push(Cut { stretch, find });
            }
        }
        cuts.sort_by(|one, other| one.stretch[0].total_cmp(&other.stretch[0]));
        let (mut start, mut behind) = (0.0, None);
        for ahead in cuts.iter().map(Some).chain([None]) {
            let end = ahead.map_or(length, |cut| cut.stretch[0]);
            if cuts.is_empty() || end - start >= SHORTEST_REMNANT * pen {
                for (cut, along) in [(behind, start), (ahead, end)] {
                    let (Some(&Cut { find, .. }), (at, _)) = (cut, curve.at(along)) else {
                        continue;
                    };
                    let is_its_lead = |lead: Line| {
                        is_along(&lead)
                            && Curve::Line(lead).distance(at) < LEAD_REACH_IN_PENS * pen + 2.0
                    };
                    if !bodies[find].leads().any(is_its_lead) {
                        self.touches.push((self.wires.len(), find, at));
                    }
                }
                self.wires.push(Stroke {
                    curve: curve.stretch(start, end),
                    ..*stroke
                });
            }
            if let Some(cut) = ahead.filter(|cut| cut.stretch[1] > start) {
                (start, behind) = (cut.stretch[1], ahead);
            }
        }
    }
}
