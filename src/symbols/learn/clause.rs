//! Writing a figure as the body of a clause: each part's points, then the literal that tests its ink.

use kurbo::{Point, Vec2};

use super::construct::{Construction, Known, direction, rounded};
use super::figure::Figure;
use super::fold::Goal;
use super::part::{Part, ShapeKind};
use super::terms::{frame, goal, number};
use crate::ink::geometry::{distance, polygon};
use crate::logic::syntax::Term;

/// A wire only has to start along a lead, so its direction and its length are rounded by this many grains.
const LEAD_ASIDE: f64 = 2.0;
const LEAD_ALONG: f64 = 3.0;

/// The literals of `figure`, which begin by naming the origin, and the points that they name.
pub fn literals(figure: &Figure) -> (Vec<Goal>, Construction) {
    let origin = match (figure.parts[0].kind, figure.parts[0].points.len()) {
        (ShapeKind::Triangle | ShapeKind::Solid | ShapeKind::Arrowhead, 3) => "Tip",
        (ShapeKind::Arc, _) => "Crest",
        _ if figure.parts[0].is_straight() => "Middle",
        _ => "Centre",
    };
    let mut writer = Writer {
        points: Construction::new(origin, figure.grain),
        figure,
    };
    let mut goals: Vec<Goal> = (writer.points.literals.drain(..))
        .map(|term| Goal::new(term, None))
        .collect();
    for index in 0..figure.parts.len() {
        writer.part(index);
        goals.extend((writer.points.literals.drain(..)).map(|term| Goal::new(term, Some(index))));
    }
    (goals, writer.points)
}

/// The side towards which `way` points most.
pub fn side(way: Vec2) -> &'static str {
    match (way.x.abs() > way.y.abs(), way.x > 0.0, way.y > 0.0) {
        (true, true, _) => "Right",
        (true, false, _) => "Left",
        (false, _, true) => "Bottom",
        (false, _, false) => "Top",
    }
}

struct Writer<'a> {
    points: Construction,
    figure: &'a Figure,
}

impl Writer<'_> {
    fn part(&mut self, index: usize) {
        let (part, grain) = (&self.figure.parts[index], self.figure.grain);
        let known = self.points(part, if index == 0 { "" } else { noun(part) });
        let points: Vec<Term> = known.iter().map(|&one| self.points.variable(one)).collect();
        let framed =
            |name, more: Vec<Term>| goal(name, [vec![frame()], points.clone(), more].concat());
        let counted =
            |name, count: usize| goal(name, [points.clone(), vec![number(count as f64)]].concat());
        let literal = match part.kind {
            kind if let Some(width) = part.width => {
                let name = match kind {
                    ShapeKind::Circle => "ring",
                    ShapeKind::Arc => "thick_arc",
                    ShapeKind::Bar => "plate",
                    _ => "thick",
                };
                framed(name, vec![number(rounded(width, grain))])
            }
            ShapeKind::Triangle => goal("triangle", points),
            ShapeKind::Rectangle => goal("rectangle", points),
            ShapeKind::Parallelogram => goal("parallelogram", points),
            ShapeKind::Circle => goal("circle", points),
            ShapeKind::Disc => goal("disc", points),
            ShapeKind::Solid => goal("solid", [Term::list(points)]),
            ShapeKind::Arc => goal("arc", points),
            ShapeKind::Zigzag(peaks) => counted("zigzag", peaks),
            ShapeKind::Coil(turns) => counted("coil", turns),
            ShapeKind::Row(count) => counted("row_of_strokes", count),
            ShapeKind::Arrowhead => goal("arrowhead", points),
            ShapeKind::Stroke => goal("stroke", points),
            ShapeKind::Spur => goal("spur", points),
            ShapeKind::Bar => goal("bar", points),
            ShapeKind::Lead => {
                let (word, unit) = direction(part.points[1] - part.points[0], LEAD_ASIDE * grain);
                let length = (part.points[1] - self.points.point(known[0])).dot(unit);
                let name = if self.figure.needs(part) {
                    "lead"
                } else {
                    "port"
                };
                framed(
                    name,
                    vec![word, number(rounded(length, LEAD_ALONG * grain))],
                )
            }
        };
        self.points.literals.push(literal);
        if part.is_polygon() || part.kind == ShapeKind::Solid {
            (0..known.len())
                .for_each(|at| self.points.join(known[at], known[(at + 1) % known.len()]));
        } else if part.is_straight() {
            self.points.join(known[0], known[1]);
        }
    }

    /// Names the points that the literal of `part` takes.
    fn points(&mut self, part: &Part, prefix: &str) -> Vec<Known> {
        let name = |own: &str| format!("{prefix}{own}");
        match (part.kind, &part.points[..]) {
            (ShapeKind::Lead, &[root, end]) => {
                let name = format!("{}Root", side(end - root));
                vec![self.points.place_root(root, end - root, &name)]
            }
            (ShapeKind::Circle | ShapeKind::Disc, &[centre, rim]) => {
                let known = self.points.place(centre, &name("Centre"), &[]);
                vec![
                    known,
                    self.points.rim(known, distance(centre, rim), &name("Rim")),
                ]
            }
            (ShapeKind::Arrowhead | ShapeKind::Arc, &[from, via, to]) => {
                let own = if part.kind == ShapeKind::Arc {
                    "Crest"
                } else {
                    "Tip"
                };
                let [from, to, via] = self.wedge([from, to, via], prefix, own);
                vec![from, via, to]
            }
            (ShapeKind::Triangle | ShapeKind::Solid, &[one, other, tip]) => {
                self.wedge([one, other, tip], prefix, "Tip").to_vec()
            }
            (kind, &[from, to, third]) => {
                let own = match kind {
                    ShapeKind::Zigzag(_) => "Peak",
                    ShapeKind::Coil(_) => "Crest",
                    _ => "Last",
                };
                let [from, to] = self.ends([from, to], prefix);
                vec![from, to, self.points.place(third, &name(own), &[from])]
            }
            (_, &[from, to]) => self.ends([from, to], prefix).to_vec(),
            (_, corners) => match self.points.place_box(corners, prefix) {
                Some(corners) => corners.to_vec(),
                None => self.corners(corners, prefix),
            },
        }
    }

    fn corners(&mut self, corners: &[Point], prefix: &str) -> Vec<Known> {
        let (centre, mut known) = (polygon::centre(corners), Vec::new());
        for &corner in corners {
            let name = format!("{prefix}{}", side(corner - centre));
            known.push(self.points.place(corner, &name, &known));
        }
        // A silhouette's corners within the grain are one point.
        let mut distinct = known.clone();
        distinct.dedup();
        if distinct.len() > 4 { distinct } else { known }
    }

    /// Two ends, and the point between them that is called `own`.
    fn wedge(&mut self, [one, other, tip]: [Point; 3], prefix: &str, own: &str) -> [Known; 3] {
        let across = (tip - one.midpoint(other)).turn_90();
        let names =
            [own, "Base", side(-across), side(across)].map(|name| format!("{prefix}{name}"));
        let placed =
            (self.points).place_wedge([one, other, tip], names.each_ref().map(String::as_str));
        placed.unwrap_or_else(|| {
            let [one, other] = self.ends([one, other], prefix);
            [one, other, self.points.place(tip, &names[0], &[one])]
        })
    }

    fn ends(&mut self, ends: [Point; 2], prefix: &str) -> [Known; 2] {
        let names =
            [ends[0] - ends[1], ends[1] - ends[0]].map(|way| format!("{prefix}{}", side(way)));
        (self.points).place_ends(ends, [&names[0], &names[1]], &format!("{prefix}Middle"))
    }
}

/// What the variables of a part begin with.
fn noun(part: &Part) -> &'static str {
    match part.kind {
        ShapeKind::Triangle => "Triangle",
        ShapeKind::Rectangle | ShapeKind::Parallelogram => "Box",
        ShapeKind::Circle => "Ring",
        ShapeKind::Disc => "Dot",
        ShapeKind::Arrowhead => "Arrow",
        ShapeKind::Solid if part.points.len() == 3 => "Arrow",
        ShapeKind::Solid => "Block",
        ShapeKind::Arc => "Arc",
        ShapeKind::Zigzag(_) => "Zigzag",
        ShapeKind::Coil(_) => "Coil",
        ShapeKind::Row(_) => "Row",
        ShapeKind::Stroke | ShapeKind::Spur | ShapeKind::Lead => "Stroke",
        ShapeKind::Bar => "Bar",
    }
}
