//! The paths of each kind of entity that is not a block.

use std::f64::consts::{SQRT_2, TAU};

use kurbo::{Affine, BezPath, Point, Shape, Vec2};

use super::curves::{self, Vertex, polygon, through};
use super::figure::Ink;
use super::record::{Groups, Pair, Record, points, runs, split_at, texts};
use super::text::{self, Paragraph, Placed};
use super::{File, hatch};
use crate::geometry::{distance, heading};
use crate::read::vector::font;

/// The usual arrowhead of a leader is three times as long as it is wide.
const ARROW_SLENDERNESS: f64 = 6.0;

pub type Paths = Vec<(BezPath, Ink)>;

/// `None` for an entity that is unknown or faulty. `parts` are a polyline's vertices.
pub fn paths(entity: &Record, parts: &[Record], file: &File) -> Option<Paths> {
    let line = |path| vec![(path, Ink::Line)];
    let (centre, size) = (entity.point(10), entity.number(40).unwrap_or(0.0));
    let corners = |codes: [u16; 4]| {
        codes
            .into_iter()
            .filter(|&code| entity.number(code).is_some())
            .map(|code| entity.point(code))
    };
    Some(match &*entity.kind {
        "LINE" => line(through([entity.point(10), entity.point(11)])),
        "CIRCLE" => line(entity.plane() * curves::arc(centre, size, 0.0, TAU)),
        "ARC" => {
            let start = entity.angle(50);
            line(
                entity.plane()
                    * curves::arc(centre, size, start, curves::sweep(start, entity.angle(51))),
            )
        }
        "ELLIPSE" => line(ellipse(entity)),
        "SPLINE" => line(curves::spline(entity, 71, 41)?),
        "LWPOLYLINE" => {
            let widths = [entity.number(43).unwrap_or(0.0); 2];
            polyline(
                entity,
                runs(entity, 10)
                    .map(|run| Vertex::of(run, widths))
                    .collect(),
            )
        }
        "POLYLINE" => heavy_polyline(entity, parts),
        "SOLID" | "TRACE" => vec![(
            entity.plane() * polygon(corners([10, 11, 13, 12])),
            Ink::Solid,
        )],
        "3DFACE" => line(face(entity, &Vec::from_iter(corners([10, 11, 12, 13])))),
        "HATCH" => hatched(entity)?,
        "ATTRIB" | "ATTDEF" => attribute(entity, None),
        "TEXT" => letters([text::single(entity, entity.text(1).unwrap_or_default(), 73)]),
        "MTEXT" => paragraph(entity, None),
        "LEADER" => {
            let arrow =
                file.variable("$DIMASZ").unwrap_or(0.0) * file.variable("$DIMSCALE").unwrap_or(1.0);
            leader(
                &points(entity, 10),
                arrow * entity.number(71).unwrap_or(1.0),
            )
        }
        "MLINE" => multiline(entity),
        "WIPEOUT" => vec![(wipeout(entity), Ink::Wipeout)],
        // A viewport shows model space, which is a page of its own.
        "VIEWPORT" | "SEQEND" => Vec::new(),
        _ => return None,
    })
}

/// Its flags hide edges, such as those between the triangles of one surface.
fn face(entity: &Record, corners: &[Point]) -> BezPath {
    if entity.integer(70) == 0 {
        return polygon(corners.iter().copied());
    }
    let shown = (0..corners.len()).filter(|edge| !entity.has_flag(70, 1 << edge));
    let ends = shown.map(|edge| [corners[edge], corners[(edge + 1) % corners.len()]]);
    ends.filter(|[from, to]| from != to)
        .flat_map(through)
        .collect()
}

/// An attribute or its definition, perhaps with another `value` than its own.
pub fn attribute(entity: &Record, value: Option<&str>) -> Paths {
    match &entity.embedded {
        _ if entity.has_flag(70, 1) => Vec::new(),
        Some(lines) if lines.text(1).is_some() => paragraph(lines, value),
        _ => letters([text::single(
            entity,
            value.or(entity.text(1)).unwrap_or_default(),
            74,
        )]),
    }
}

fn paragraph(entity: &Record, value: Option<&str>) -> Paths {
    const FILLED: i64 = 0b11;
    const FRAMED: i64 = 0x10;
    let lines = text::multiple(entity, value);
    // Before 2018, the frame is an entity of its own.
    let is_apart = texts(entity, 1000).any(|note| note == "ACAD_MTEXT_TEXT_BORDERS_BEGIN");
    let inks = [
        entity.has_flag(90, FILLED).then_some(Ink::Wipeout),
        (entity.has_flag(90, FRAMED) && !is_apart).then_some(Ink::Line),
    ];
    let border = |ink| Some((text::border(entity, &lines)?, ink));
    let mut paths: Paths = inks.into_iter().flatten().filter_map(border).collect();
    paths.extend(letters(lines));
    paths
}

/// How the file shows a point at the origin. A bare dot is no symbol, and is left out.
pub fn point(file: &File) -> Paths {
    const CIRCLE: i64 = 32;
    const SQUARE: i64 = 64;
    /// A size of 0 stands for this percentage of the view's height.
    const USUAL_PERCENT: f64 = 5.0;
    let mode = file.variable("$PDMODE").unwrap_or(0.0) as i64;
    let size = match file.variable("$PDSIZE").unwrap_or(0.0) {
        size if size > 0.0 => size,
        0.0 => USUAL_PERCENT * file.view_height / 100.0,
        percent => -percent * file.view_height / 100.0,
    };
    let stroke = |x: f64, y: f64| through([Point::new(-x, -y), Point::new(x, y)]);
    let mut paths = match mode % CIRCLE {
        0 if mode != 0 => vec![stroke(0.0, 1e-3)],
        2 => vec![stroke(2.0, 0.0), stroke(0.0, 2.0)],
        3 => vec![stroke(SQRT_2, SQRT_2), stroke(SQRT_2, -SQRT_2)],
        4 => vec![through([Point::ZERO, Point::new(0.0, 1.0)])],
        _ => Vec::new(),
    };
    paths.extend((mode & CIRCLE != 0).then(|| curves::arc(Point::ZERO, 1.0, 0.0, TAU)));
    paths.extend(
        (mode & SQUARE != 0).then(|| curves::outline(&[(-1.0, -1.0).into(), (1.0, 1.0).into()])),
    );
    paths
        .into_iter()
        .map(|path| (Affine::scale(size / 2.0) * path, Ink::Line))
        .collect()
}

fn letters(lines: impl IntoIterator<Item = Placed>) -> Paths {
    let set = |(text, place): Placed| (place * font::outline(&text), Ink::Letters(text, place));
    lines.into_iter().map(set).collect()
}

fn ellipse(entity: &Record) -> BezPath {
    let (major, rise) = (entity.point(11).to_vec2(), entity.number(31).unwrap_or(0.0));
    let [x, y, z] = entity.normal();
    let minor = Vec2::new(y * rise - z * major.y, z * major.x - x * rise)
        * entity.number(40).unwrap_or(1.0);
    let [start, end] = [41, 42].map(|code| entity.number(code).unwrap_or(0.0));
    // A full turn is often written with too few digits, and then seems to be a tiny one.
    let sweep = if end - start >= TAU {
        TAU
    } else {
        curves::sweep(start, end)
    };
    curves::elliptic_arc(entity.point(10), major, minor, start, sweep)
}

fn polyline(entity: &Record, vertices: Vec<Vertex>) -> Paths {
    let (is_closed, plane) = (entity.has_flag(70, 1), entity.plane());
    let sides = || curves::sides(&vertices, is_closed);
    let ink = |width| {
        if width > 0.0 {
            Ink::Band(width)
        } else {
            Ink::Line
        }
    };
    let width = vertices.first().map_or(0.0, |first| first.widths[0]);
    if sides().all(|(from, _)| from.widths == [width; 2]) {
        return vec![(plane * curves::polyline(&vertices, is_closed), ink(width))];
    }
    let side = |(from, to): (Vertex, Point)| match from.widths {
        [start, end] if start == end => (plane * curves::side(from, to), ink(start)),
        _ => (plane * curves::tapered_side(from, to), Ink::Solid),
    };
    sides().map(side).collect()
}

/// A polyline of the old kind, whose vertices are records of their own. It may be a mesh.
fn heavy_polyline(entity: &Record, parts: &[Record]) -> Paths {
    const GRID: i64 = 16;
    const FACES: i64 = 64;
    const SPLINE_FRAME: i64 = 16;
    let widths = [40, 41].map(|code| entity.number(code).unwrap_or(0.0));
    let shown = parts
        .iter()
        .filter(|part| &*part.kind == "VERTEX" && !part.has_flag(70, SPLINE_FRAME));
    let (faces, corners): (Vec<_>, Vec<_>) =
        shown.partition(|part| entity.has_flag(70, FACES) && !part.has_flag(70, FACES));
    let vertices: Vec<_> = corners
        .iter()
        .map(|corner| Vertex::of(corner, widths))
        .collect();
    let at = |vertex: &Vertex| vertex.at;
    let wires: Vec<_> = if entity.has_flag(70, FACES) {
        let corner = |face: &Record, code| {
            vertices
                .get((face.integer(code).unsigned_abs() as usize).checked_sub(1)?)
                .map(at)
        };
        faces
            .iter()
            .map(|face| polygon((71..=74).filter_map(|code| corner(face, code))))
            .collect()
    } else if entity.has_flag(70, GRID) {
        let columns = (entity.integer(72) as usize).min(vertices.len()).max(1);
        let column = |first| through(vertices.iter().skip(first).step_by(columns).map(at));
        vertices
            .chunks(columns)
            .map(|row| through(row.iter().map(at)))
            .chain((0..columns).map(column))
            .collect()
    } else {
        return polyline(entity, vertices);
    };
    wires.into_iter().map(|wire| (wire, Ink::Line)).collect()
}

fn hatched(entity: &Record) -> Option<Paths> {
    let boundary = hatch::boundary(entity)?;
    if entity.has_flag(70, 1) {
        return Some(vec![(entity.plane() * boundary, Ink::Area)]);
    }
    let (lines, plane) = (hatch::lines(entity, &boundary)?, entity.plane());
    Some(
        lines
            .iter()
            .map(|line| (plane * line.to_path(0.0), Ink::Hatching))
            .collect(),
    )
}

/// A line with an arrowhead of this length at its start, if there is room for one.
fn leader(points: &[Point], arrow: f64) -> Paths {
    let mut paths = vec![(through(points.iter().copied()), Ink::Line)];
    if let &[tip, next, ..] = points
        && arrow > 0.0
        && distance(tip, next) >= arrow
    {
        let shaft = heading(tip, next) * arrow;
        let barb = shaft.turn_90() / ARROW_SLENDERNESS;
        paths.push((
            polygon([tip, tip + shaft + barb, tip + shaft - barb]),
            Ink::Solid,
        ));
    }
    paths
}

/// Its lines and its text.
pub fn multileader(entity: &Record) -> Paths {
    let (context, _) = split_at(split_at(entity, 300).1, 301);
    let (content, _) = split_at(context, 302);
    let paragraph = Paragraph {
        anchor: content.point(12),
        angle: content.point(13).to_vec2().atan2(),
        height: content.number(41).unwrap_or(1.0),
        width: content.number(43).unwrap_or(0.0),
        spacing: content.number(45).unwrap_or(1.0),
        attachment: content.integer(171),
    };
    let mut paths = letters(paragraph.set(content.text(304).unwrap_or_default()));
    for branch in runs(context, 302) {
        let elbow = branch.point(10);
        let landing = elbow + branch.point(11).to_vec2() * branch.number(40).unwrap_or(0.0);
        for line in runs(branch, 304) {
            let bends = [points(line, 10), vec![elbow, landing]].concat();
            paths.extend(leader(&bends, content.number(140).unwrap_or(0.0)));
        }
    }
    paths
}

/// Parallel lines. Each vertex gives its mitre's direction, and how far along that each one lies.
fn multiline(entity: &Record) -> Paths {
    let corners = |vertex: &[Pair]| -> Vec<Point> {
        let mitre = vertex.point(13).to_vec2();
        runs(vertex, 74)
            .map(|line| vertex.point(11) + mitre * line.number(41).unwrap_or(0.0))
            .collect()
    };
    let vertices: Vec<_> = runs(entity, 11).map(corners).collect();
    let line = |index: usize| {
        let path = through(
            vertices
                .iter()
                .filter_map(|corners| corners.get(index).copied()),
        );
        (
            if entity.has_flag(71, 2) {
                curves::closed(path)
            } else {
                path
            },
            Ink::Line,
        )
    };
    (0..vertices.first().map_or(0, Vec::len))
        .map(line)
        .collect()
}

/// Its corners are given on a picture of one pixel, from the middle and with y down.
fn wipeout(entity: &Record) -> BezPath {
    let [origin, across, up] = [10, 11, 12].map(|code| entity.point(code));
    Affine::new([across.x, across.y, up.x, up.y, origin.x, origin.y])
        * Affine::new([1.0, 0.0, 0.0, -1.0, 0.5, 0.5])
        * curves::outline(&points(entity, 14))
}
