//! Printed flowcharts of random programs.

use std::collections::BTreeSet;

use fastrand::Rng;
use glyphlog::logic::syntax::TermRef;
use kurbo::{Point, Size};

use super::{Parsed, Tally, arrowhead, assert_nine_in_ten, between, measure, text};

/// The lengths of a plain arrow, and of the way between a part and a line that passes it.
const ARROW: f64 = 70.0;
const CLEAR: f64 = 50.0;

enum Statement {
    Do,
    If(Vec<Statement>, Vec<Statement>),
    While(Vec<Statement>),
    Repeat(Vec<Statement>),
}

/// A construct's name, its decision, and the shapes within it.
type Construct = (String, usize, BTreeSet<usize>);

#[derive(Default)]
struct Chart {
    svg: String,
    size: Size,
    head: f64,
    is_filled: bool,
    shapes: Vec<(&'static str, Point)>,
    arrows: Vec<(usize, usize)>,
    constructs: Vec<Construct>,
}

/// The end of the line that is being drawn downwards, and the shapes that feed it.
struct Tail {
    at: Point,
    from: Vec<usize>,
}

fn program(random: &mut Rng, depth: usize, count: usize) -> Vec<Statement> {
    let statement = |at: usize| {
        let kind = if depth == 0 || depth == 2 && at == 0 {
            0
        } else {
            random.usize(2 * depth - 2..6)
        };
        let mut inner = || program(random, depth - 1, 1);
        match kind {
            0 | 1 => Statement::Do,
            2 => Statement::If(inner(), Vec::new()),
            3 => Statement::If(inner(), inner()),
            4 => Statement::While(inner()),
            _ => Statement::Repeat(inner()),
        }
    };
    (0..count).map(statement).collect()
}

impl Chart {
    /// How far a sequence reaches to the left and to the right of its line.
    fn reach(&self, body: &[Statement]) -> [f64; 2] {
        let own = |statement: &Statement| match statement {
            Statement::Do => [0.0; 2],
            Statement::If(yes, no) => {
                let ([left, right], other) = (self.reach(yes), self.reach(no));
                [left, right + CLEAR + other[0] + other[1]]
            }
            Statement::While(body) => self.reach(body).map(|reach| reach + CLEAR),
            Statement::Repeat(body) => [self.reach(body)[0] + CLEAR, self.reach(body)[1]],
        };
        let least = [self.size.width / 2.0 + 20.0; 2];
        body.iter().map(own).fold(least, |most, own| {
            [most[0].max(own[0]), most[1].max(own[1])]
        })
    }

    fn line(&mut self, points: &[(f64, f64)], has_head: bool) {
        let list: Vec<String> = points.iter().map(|(x, y)| format!("{x},{y}")).collect();
        self.svg += &format!(r#"<polyline points="{}"/>"#, list.join(" "));
        if let ([.., back, tip], true) = (points, has_head) {
            self.svg += &arrowhead((*tip).into(), (*back).into(), self.head, self.is_filled);
        }
    }

    fn down(&mut self, tail: &mut Tail, y: f64) {
        self.line(&[tail.at.into(), (tail.at.x, y)], false);
        tail.at.y = y;
    }

    fn shape(&mut self, kind: &'static str, tail: &mut Tail) -> usize {
        let (number, x, top) = (self.shapes.len(), tail.at.x, tail.at.y + ARROW);
        let (w, h) = (
            self.size.width / 2.0,
            self.size.height * if kind == "decision" { 0.8 } else { 0.5 },
        );
        if !tail.from.is_empty() {
            self.line(&[tail.at.into(), (x, top)], true);
        }
        let outline = match kind {
            "decision" => format!("M0 -{h}L{w} 0L0 {h}L-{w} 0z"),
            "data" => format!(
                "M{} -{h}H{}L{} {h}H{}z",
                18.0 - w,
                w + 18.0,
                w - 18.0,
                -18.0 - w
            ),
            "terminator" => format!(
                "M{0} -{h}a{h} {h} 0 0 1 0 {1}H-{0}a{h} {h} 0 0 1 0 -{1}z",
                w - h,
                2.0 * h
            ),
            _ => format!("M-{w} -{h}H{w}V{h}H-{w}z"),
        };
        self.svg += &format!(
            r#"<path transform="translate({x} {})" d="{outline}"/>"#,
            top + h
        );
        self.svg += &text(x, top + h, 0.0, &format!("{} {number}", &kind[..4]));
        self.shapes.push((kind, Point::new(x, top + h)));
        self.arrows
            .extend(tail.from.drain(..).map(|from| (from, number)));
        *tail = Tail {
            at: Point::new(x, top + 2.0 * h),
            from: vec![number],
        };
        number
    }

    /// A decision, and the corner on one `side` of it that its other branch leaves.
    fn decision(&mut self, tail: &mut Tail, side: f64) -> (usize, (f64, f64)) {
        let number = self.shape("decision", tail);
        let corner = (
            tail.at.x + side * self.size.width / 2.0,
            self.shapes[number].1.y,
        );
        self.svg += &(text(tail.at.x + 42.0, tail.at.y + 18.0, 0.0, "yes")
            + &text(corner.0 + side * 24.0, corner.1 - 24.0, 0.0, "no"));
        (number, corner)
    }

    fn sequence(&mut self, body: &[Statement], tail: &mut Tail, random: &mut Rng) {
        for statement in body {
            let (first, x) = (self.shapes.len(), tail.at.x);
            let (name, test) = match statement {
                Statement::Do => {
                    self.shape(
                        if random.usize(..3) == 0 {
                            "data"
                        } else {
                            "process"
                        },
                        tail,
                    );
                    continue;
                }
                Statement::If(yes, no) => {
                    let (test, corner) = self.decision(tail, 1.0);
                    let aside = x + self.reach(yes)[1] + CLEAR + self.reach(no)[0];
                    let mut other = Tail {
                        at: Point::new(aside, corner.1),
                        from: vec![test],
                    };
                    self.line(&[corner, other.at.into()], false);
                    self.sequence(yes, tail, random);
                    self.sequence(no, &mut other, random);
                    self.down(tail, tail.at.y.max(other.at.y) + CLEAR);
                    self.line(
                        &[other.at.into(), (aside, tail.at.y), tail.at.into()],
                        random.bool(),
                    );
                    tail.from.extend(other.from);
                    ("if", test)
                }
                Statement::While(body) => {
                    self.down(tail, tail.at.y + CLEAR);
                    let (top, [left, right]) =
                        (tail.at, self.reach(body).map(|reach| reach + CLEAR));
                    let (test, corner) = self.decision(tail, 1.0);
                    self.sequence(body, tail, random);
                    let (turn, end) = (tail.at.y + CLEAR, tail.at.y + 2.0 * CLEAR);
                    self.line(
                        &[
                            tail.at.into(),
                            (x, turn),
                            (x - left, turn),
                            (x - left, top.y),
                            top.into(),
                        ],
                        true,
                    );
                    self.arrows
                        .extend(tail.from.iter().map(|&from| (from, test)));
                    self.line(
                        &[corner, (x + right, corner.1), (x + right, end), (x, end)],
                        false,
                    );
                    *tail = Tail {
                        at: Point::new(x, end),
                        from: vec![test],
                    };
                    ("while", test)
                }
                Statement::Repeat(body) => {
                    self.down(tail, tail.at.y + CLEAR);
                    let (top, left) = (tail.at, x - self.reach(body)[0] - CLEAR);
                    self.sequence(body, tail, random);
                    let (test, corner) = self.decision(tail, -1.0);
                    self.line(&[corner, (left, corner.1), (left, top.y), top.into()], true);
                    self.arrows.push((test, first));
                    ("repeat", test)
                }
            };
            self.constructs
                .push((name.into(), test, (first..self.shapes.len()).collect()));
        }
    }
}

fn draw(random: &mut Rng) -> (String, Size, Chart) {
    let body = program(random, 2, 3);
    let mut chart = Chart {
        size: Size::new(between(random, 200.0, 260.0), between(random, 66.0, 84.0)),
        head: between(random, 20.0, 30.0),
        is_filled: random.bool(),
        ..Chart::default()
    };
    let [left, right] = chart.reach(&body);
    let mut tail = Tail {
        at: Point::new(left, -ARROW),
        from: Vec::new(),
    };
    chart.shape("terminator", &mut tail);
    chart.sequence(&body, &mut tail, random);
    chart.shape("terminator", &mut tail);
    (chart.svg.clone(), Size::new(left + right, tail.at.y), chart)
}

fn judge(parsed: &Parsed, chart: &Chart, tally: &mut Tally) {
    let steps = || parsed.parse.rows("step", 4);
    let number = |name: &str| {
        let centre = parsed
            .shape(steps().find(|row| parsed.word(row[0]) == name)?[3])
            .bounds()
            .center();
        chart
            .shapes
            .iter()
            .position(|(_, own)| own.distance(centre) < 20.0)
    };
    let shapes: Vec<_> = steps()
        .map(|row| (parsed.word(row[1]), number(parsed.word(row[0]))))
        .collect();
    let wanted: Vec<_> = (0..)
        .zip(&chart.shapes)
        .map(|(number, &(kind, _))| (kind, Some(number)))
        .collect();
    tally.add("shapes", &shapes, &wanted, PartialEq::eq);

    let arrows = parsed
        .parse
        .rows("arrow", 4)
        .map(|row| number(parsed.word(row[0])).zip(number(parsed.word(row[1]))));
    tally.add(
        "arrows",
        &Vec::from_iter(arrows),
        &chart.arrows,
        |found, &wanted| *found == Some(wanted),
    );

    let construct = |term: TermRef<'_>| {
        let (name, _) = term.functor().filter(|functor| {
            matches!(functor, ("if", 3) | ("while" | "repeat", 2) | ("loop", 3))
        })?;
        let test = number(term.args().find_map(|arg| arg.args_of::<2>("is"))?[0].as_atom()?)?;
        Some((
            name.to_owned(),
            test,
            term.subterms()
                .filter_map(|part| number(part.as_atom()?))
                .collect(),
        ))
    };
    let bodies = parsed
        .parse
        .rows("program", 1)
        .chain(parsed.parse.rows("block", 2));
    let bodies: Vec<_> = bodies
        .map(|row| parsed.parse.values.term(row[row.len() - 1]))
        .collect();
    let constructs: Vec<Construct> = bodies
        .iter()
        .flat_map(|body| body.root().subterms())
        .filter_map(construct)
        .collect();
    tally.add("constructs", &constructs, &chart.constructs, PartialEq::eq);
}

#[test]
fn scanned_flowcharts_give_their_programs() {
    assert_nine_in_ten(
        &measure("flowchart", draw, judge),
        &["shapes", "arrows", "constructs"],
    );
}
