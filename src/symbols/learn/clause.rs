//! Writing a figure as the body of a clause: each part's points, then the literal that tests its ink.

use kurbo::{Point, Vec2};

use super::construct::{Draft, Known, direction, rounded};
use super::figure::Figure;
use super::part::{Kind, Part};
use crate::ink::geometry::{distance, least, polygon};

/// A wire only has to start along a lead, so its direction and its length are rounded by this many grains.
const LEAD_ASIDE: f64 = 2.0;
const LEAD_ALONG: f64 = 3.0;

/// The literals of each part of `figure`. Those of the first begin by naming the origin.
pub fn literals(figure: &Figure) -> Vec<Vec<String>> {
    let origin = match (figure.parts[0].kind, figure.parts[0].points.len()) {
        (Kind::Triangle | Kind::Solid, 3) => "Base",
        (Kind::Arrowhead, _) => "Tip",
        _ if figure.parts[0].is_straight() => "Middle",
        _ => "Centre",
    };
    let mut writer = Writer {
        draft: Draft::new(origin, figure.grain),
        figure,
    };
    let written = (0..figure.parts.len()).map(|index| {
        writer.part(index);
        std::mem::take(&mut writer.draft.literals)
    });
    written.collect()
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
    draft: Draft,
    figure: &'a Figure,
}

impl Writer<'_> {
    fn part(&mut self, index: usize) {
        let part = &self.figure.parts[index];
        let grain = self.figure.grain;
        let prefix = if index == 0 { "" } else { noun(part) };
        let known = self.points(part, prefix);
        let names = known
            .iter()
            .map(|&known| self.draft.name(known))
            .collect::<Vec<_>>()
            .join(", ");
        let literal = match part.kind {
            kind if let Some(width) = part.width => {
                let name = match kind {
                    Kind::Circle => "ring",
                    Kind::Arc => "thick_arc",
                    Kind::Bar => "plate",
                    _ => "thick",
                };
                format!("{name}(Frame, {names}, {})", rounded(width, grain))
            }
            Kind::Triangle => format!("triangle({names})"),
            Kind::Rectangle => format!("rectangle({names})"),
            Kind::Parallelogram => format!("parallelogram({names})"),
            Kind::Circle => format!("circle({names})"),
            Kind::Disc => format!("disc({names})"),
            Kind::Solid => format!("solid([{names}])"),
            Kind::Hollow => format!("hollow([{names}])"),
            Kind::Arc => format!("arc({names})"),
            Kind::Zigzag(peaks) => format!("zigzag({names}, {peaks})"),
            Kind::Coil(turns) => format!("coil({names}, {turns})"),
            Kind::Row(count) => format!("row_of_strokes({names}, {count})"),
            Kind::Arrowhead => format!("arrowhead({names})"),
            Kind::Stroke => format!("stroke({names})"),
            Kind::Spur => format!("spur({names})"),
            Kind::Bar => format!("bar({names})"),
            Kind::Clear => format!("clear({names})"),
            Kind::Lead => {
                let (word, unit) = direction(part.points[1] - part.points[0], LEAD_ASIDE * grain);
                let length = rounded(
                    (part.points[1] - self.draft.point(known[0])).dot(unit),
                    LEAD_ALONG * grain,
                );
                let name = if self.figure.needs(part) {
                    "lead"
                } else {
                    "port"
                };
                format!("{name}(Frame, {names}, {word}, {length})")
            }
        };
        self.draft.literals.push(literal);
        if part.is_polygon() || part.kind == Kind::Solid {
            (0..known.len())
                .for_each(|at| self.draft.join(known[at], known[(at + 1) % known.len()]));
        } else if part.is_straight() {
            self.draft.join(known[0], known[1]);
        }
    }

    /// Names the points that the literal of `part` takes.
    fn points(&mut self, part: &Part, prefix: &str) -> Vec<Known> {
        let name = |own: &str| format!("{prefix}{own}");
        match (part.kind, &part.points[..]) {
            (Kind::Lead, &[root, end]) => {
                vec![
                    self.draft
                        .place(root, &format!("{}Root", side(end - root)), &[]),
                ]
            }
            (Kind::Circle | Kind::Disc, &[centre, rim]) => {
                let rim = self.rim(centre, distance(centre, rim)).unwrap_or(rim);
                let known = self.draft.place(centre, &name("Centre"), &[]);
                vec![known, self.draft.place(rim, &name("Rim"), &[known])]
            }
            (Kind::Arrowhead, &[barb, tip, other]) => {
                let tip = self.draft.place(tip, "Tip", &[]);
                let [barb, other] = self.ends([barb, other], "Barb", "Back");
                vec![barb, tip, other]
            }
            (Kind::Arc, &[from, via, to]) => {
                let [from, to] = self.ends([from, to], prefix, &name("Middle"));
                vec![from, self.draft.place(via, &name("Crest"), &[from]), to]
            }
            (kind, &[from, to, third]) => {
                let own = match kind {
                    Kind::Zigzag(_) => "Peak",
                    Kind::Coil(_) => "Crest",
                    Kind::Row(_) => "Last",
                    _ => "Tip",
                };
                let [from, to] = self.ends(
                    [from, to],
                    prefix,
                    &name(if own == "Tip" { "Base" } else { "Middle" }),
                );
                vec![from, to, self.draft.place(third, &name(own), &[from])]
            }
            (_, &[from, to]) => self.ends([from, to], prefix, &name("Middle")).to_vec(),
            (_, corners) => self
                .draft
                .place_box(corners, prefix)
                .map(Vec::from)
                .unwrap_or_else(|| {
                    let (centre, mut known) = (polygon::centre(corners), Vec::new());
                    for &corner in corners {
                        let next = self
                            .draft
                            .place(corner, &name(side(corner - centre)), &known);
                        known.push(next);
                    }
                    // A silhouette's corners within the grain are one point.
                    let mut distinct = known.clone();
                    distinct.dedup();
                    if distinct.len() > 4 { distinct } else { known }
                }),
        }
    }

    fn ends(&mut self, ends: [Point; 2], prefix: &str, middle: &str) -> [Known; 2] {
        let names =
            [ends[0] - ends[1], ends[1] - ends[0]].map(|way| format!("{prefix}{}", side(way)));
        self.draft.place_ends(ends, [&names[0], &names[1]], middle)
    }

    /// A point of a circle where another part starts, best one straight beside its centre.
    fn rim(&self, centre: Point, radius: f64) -> Option<Point> {
        let others = self
            .figure
            .parts
            .iter()
            .filter(|part| part.is_straight() || part.kind == Kind::Lead);
        let points = others.flat_map(|part| part.points.iter().copied());
        let slant = |point: &Point| (point.x - centre.x).abs().min((point.y - centre.y).abs());
        let on_rim =
            points.filter(|&point| (distance(point, centre) - radius).abs() <= self.figure.grain);
        let best = least(on_rim, slant)?;
        Some(centre + (best - centre).normalize() * radius)
    }
}

/// What the variables of a part begin with.
fn noun(part: &Part) -> &'static str {
    match part.kind {
        Kind::Triangle => "Triangle",
        Kind::Rectangle | Kind::Parallelogram => "Box",
        Kind::Circle => "Ring",
        Kind::Disc => "Dot",
        Kind::Solid if part.points.len() == 3 => "Head",
        Kind::Solid => "Block",
        Kind::Arc => "Arc",
        Kind::Zigzag(_) => "Zigzag",
        Kind::Coil(_) => "Coil",
        Kind::Row(_) => "Row",
        Kind::Stroke | Kind::Arrowhead | Kind::Lead => "Line",
        Kind::Spur => "Spur",
        Kind::Bar => "Bar",
        Kind::Clear | Kind::Hollow => "Paper",
    }
}
