//! The facts that a sheet gives a grammar. Places are in the file's units, and measures in pens.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use kurbo::Point;
use smallvec::SmallVec;

use super::meetings::{Meeting, meetings};
use super::regions::regions;
use super::wires::{Body, Wiring, bodies};
use super::{Joining, ParseError, Subject, Symbols, host};
use crate::ink::geometry::{Curve, TextBox, rounded};
use crate::ink::scene::Mark;
use crate::logic::rewrite::{Grammar, Parser, Value, Values};
use crate::symbols::tags::kind_of;

/// An argument of a terminal, in pixels.
#[derive(Clone, Copy)]
enum Arg<'a> {
    Id(usize),
    Atom(&'a str),
    Number(f64),
    Pens(f64),
    Length(f64),
    At(Point),
    Line(Point, Point),
    Polygon(&'a [Point]),
}

use Arg::{At, Atom, Id, Length, Line, Number, Pens, Polygon};

/// What several terminals share is worked out once.
struct Reading<'a> {
    subject: Subject<'a>,
    bodies: OnceCell<Vec<Body>>,
    wiring: OnceCell<Wiring>,
    meetings: OnceCell<Vec<Meeting>>,
}

type Emit<'e> = &'e mut dyn FnMut(&[Arg]);

/// Adds the facts of each constraint that the grammar names in `terminals`.
pub fn add(subject: Subject, parser: &mut Parser) -> Result<(), ParseError> {
    let reading = Reading {
        subject,
        bodies: OnceCell::new(),
        wiring: OnceCell::new(),
        meetings: OnceCell::new(),
    };
    let grammar = parser.grammar().clone();
    for (position, relation) in grammar
        .relations()
        .enumerate()
        .filter(|(_, relation)| relation.is_terminal)
    {
        let mut emit = |args: &[Arg]| {
            let args: SmallVec<[Value; 8]> = args
                .iter()
                .map(|&arg| reading.value(arg, &mut parser.values))
                .collect();
            parser.add_values(position, &args);
        };
        let functor = (relation.name.as_str(), relation.arity);
        let is_known = reading.of_ink(functor, &mut emit)
            || reading.of_wires(functor, &mut emit)
            || reading.of_meetings(functor, &mut emit)
            || reading.of_symbols(functor, &mut emit)?;
        if !is_known {
            return Err(format!(
                "a drawing has no terminal {}/{}",
                relation.name, relation.arity
            )
            .into());
        }
    }
    Ok(())
}

impl Reading<'_> {
    fn of_ink(&self, functor: (&str, usize), emit: Emit) -> bool {
        let scene = &self.subject.sheet.scene;
        let corners = |line: &TextBox| {
            [
                line.start,
                line.end,
                line.at(line.length(), line.height),
                line.at(0.0, line.height),
            ]
        };
        match functor {
            ("pen", 1) => emit(&[Length(scene.pen())]),
            ("line", 5) | ("arc", 6) => {
                for (id, vector) in scene.vectors().iter().enumerate() {
                    let [from, to] = vector.curve.ends().map(At);
                    match (vector.curve, functor.0) {
                        (Curve::Line(_), "line") => emit(&[
                            Id(id),
                            from,
                            to,
                            Pens(vector.width),
                            Atom(vector.style.name()),
                        ]),
                        (Curve::Arc(arc), "arc") => emit(&[
                            Id(id),
                            At(arc.centre),
                            Length(arc.radius),
                            from,
                            At(vector.curve.middle()),
                            to,
                        ]),
                        _ => {}
                    }
                }
            }
            ("text", 4) => {
                for (id, text) in scene.notes.texts.iter().enumerate() {
                    emit(&[
                        Id(id),
                        Atom(&text.text),
                        Polygon(&corners(&text.place)),
                        Length(text.place.height),
                    ]);
                }
            }
            ("look", 2) => {
                for (id, text) in scene.notes.texts.iter().enumerate() {
                    emit(&[Id(id), Atom(kind_of(&text.text).name())]);
                }
            }
            ("lettering", 3) => {
                for (id, line) in (scene.notes.texts.len()..).zip(scene.strings()) {
                    emit(&[Id(id), Polygon(&corners(line)), Length(line.height)]);
                }
            }
            ("region", 6) => {
                for (id, region) in regions(scene).iter().enumerate() {
                    let (outline, corners) = (Polygon(&region.outline), Polygon(&region.corners));
                    emit(&[
                        Id(id + 1),
                        outline,
                        Pens(region.area.sqrt()),
                        Number(region.convexity),
                        corners,
                        Number(region.fit),
                    ]);
                }
            }
            _ => return false,
        }
        true
    }

    fn of_wires(&self, functor: (&str, usize), emit: Emit) -> bool {
        let wires = || self.wiring().wires.iter().enumerate();
        match functor {
            ("wire", 5) => {
                for (id, wire) in wires() {
                    let [from, to] = wire.curve.ends().map(At);
                    emit(&[
                        Id(id),
                        from,
                        to,
                        Pens(wire.curve.length()),
                        Pens(wire.width),
                    ]);
                }
            }
            ("bend", 3) => {
                for (id, wire) in wires() {
                    if let Curve::Arc(arc) = wire.curve {
                        emit(&[Id(id), At(wire.curve.middle()), Pens(arc.radius)]);
                    }
                }
            }
            ("lead", 3) => {
                for &(wire, find, number) in &self.wiring().leads {
                    emit(&[
                        Id(wire),
                        Atom(&self.subject.symbols.names[find]),
                        Id(number),
                    ]);
                }
            }
            ("touch", 3) => {
                for &(wire, find, at) in &self.wiring().touches {
                    emit(&[Id(wire), Atom(&self.subject.symbols.names[find]), At(at)]);
                }
            }
            _ => return false,
        }
        true
    }

    fn of_meetings(&self, functor: (&str, usize), emit: Emit) -> bool {
        let scene = &self.subject.sheet.scene;
        let meetings = || {
            self.meetings
                .get_or_init(|| meetings(scene, &self.wiring().wires))
        };
        match functor {
            ("meet", 7) => {
                for meeting in meetings() {
                    if let Meeting::Across {
                        wires: [one, other],
                        overruns: [less, more],
                        at,
                        degrees,
                        blob,
                    } = *meeting
                    {
                        emit(&[
                            Id(one),
                            Pens(less),
                            Id(other),
                            Pens(more),
                            At(at),
                            Number(degrees),
                            Pens(blob),
                        ]);
                    }
                }
            }
            ("in_line", 5) => {
                for meeting in meetings() {
                    if let Meeting::InLine {
                        wires: [one, other],
                        ends: [from, to],
                        gap,
                    } = *meeting
                    {
                        emit(&[Id(one), Id(other), At(from), At(to), Pens(gap)]);
                    }
                }
            }
            _ => return false,
        }
        true
    }

    fn of_symbols(&self, functor: (&str, usize), emit: Emit) -> Result<bool, ParseError> {
        let (subject, Symbols { finds, tags, names }) = (self.subject, self.subject.symbols);
        let named = || names.iter().zip(self.bodies());
        match functor {
            ("symbol", 3) => {
                for ((name, body), find) in named().zip(finds) {
                    emit(&[Atom(name), Atom(&find.label), Polygon(&body.outline)]);
                }
            }
            ("twin", 2) => {
                for (name, find) in names.iter().zip(finds) {
                    find.twin
                        .iter()
                        .for_each(|twin| emit(&[Atom(name), Atom(twin)]));
                }
            }
            ("port", 4) => {
                for (name, body) in named() {
                    for (number, lead) in (1..).zip(body.leads()) {
                        emit(&[Atom(name), Id(number), At(lead.p0), At(lead.p1)]);
                    }
                }
            }
            ("ink", 2) => {
                for (name, body) in named() {
                    for mark in body.marks.iter().filter(|mark| mark.is_body()) {
                        match (mark, mark.curve()) {
                            (Mark::Solid(corners), _) => emit(&[Atom(name), Polygon(corners)]),
                            (_, Some(Curve::Line(line))) => {
                                emit(&[Atom(name), Line(line.p0, line.p1)])
                            }
                            _ => {}
                        }
                    }
                }
            }
            ("tag", 3) => {
                for (name, tag) in names.iter().zip(tags) {
                    let [tag, value] =
                        [&tag.tag, &tag.value].map(|text| text.as_deref().unwrap_or_default());
                    emit(&[Atom(name), Atom(tag), Atom(value)]);
                }
            }
            ("field", 5) => {
                for (name, tag) in names.iter().zip(tags) {
                    for field in &tag.fields {
                        let trust = Atom(if field.sure { "sure" } else { "doubtful" });
                        emit(&[
                            Atom(name),
                            Atom(&field.name),
                            Atom(&field.text),
                            At(field.at),
                            trust,
                        ]);
                    }
                }
            }
            ("on_net", 3) => {
                let own = match subject.nets {
                    Some(_) => Vec::new(),
                    None => {
                        let conventions = Arc::new(Grammar::load(Path::new("nets"), &host())?);
                        subject.nets(conventions, Joining::ByName)?.nets
                    }
                };
                for net in subject.nets.unwrap_or(&own) {
                    for port in &net.ports {
                        emit(&[Atom(&names[port.find]), Id(port.number), Atom(&net.name)]);
                    }
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn bodies(&self) -> &[Body] {
        self.bodies.get_or_init(|| bodies(self.subject))
    }

    fn wiring(&self) -> &Wiring {
        self.wiring
            .get_or_init(|| Wiring::of(&self.subject.sheet.scene, self.bodies()))
    }

    fn value(&self, arg: Arg, values: &mut Values) -> Value {
        let sheet = self.subject.sheet;
        // Enough to tell a tenth of a pixel.
        let decimals = || (1.0 + sheet.scene.pixels_per_unit.log10()).ceil() as i32;
        let (name, args) = match arg {
            Id(number) => return values.integer(number as i64),
            Atom(name) => return values.atom(name),
            Number(number) => return values.float(rounded(number, 3)),
            Pens(pixels) => return values.float(rounded(pixels / sheet.scene.pen(), 1)),
            Length(pixels) => {
                return values.float(rounded(
                    pixels / sheet.scene.pixels_per_unit,
                    decimals() + 1,
                ));
            }
            Polygon(corners) => {
                let corners: Vec<Value> = corners
                    .iter()
                    .map(|&corner| self.value(At(corner), values))
                    .collect();
                return values.list(&corners);
            }
            At(point) => {
                let (Point { x, y }, decimals) = (sheet.to_units() * point, decimals());
                (
                    "p",
                    [x, y].map(|coordinate| values.float(rounded(coordinate, decimals))),
                )
            }
            Line(from, to) => ("line", [from, to].map(|end| self.value(At(end), values))),
        };
        let name = values.atom(name);
        values.compound(name, &args)
    }
}
