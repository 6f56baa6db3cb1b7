//! What no class is: wires, arrows, scribbles, and pieces and pairs of the examples.

use std::f64::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use kurbo::{Affine, Point, Vec2};

use super::hand::{normal, redrawn};
use super::slips::{port, square_way};
use crate::ink::geometry::quantile;
use crate::ink::sketch::{Glyph, Sketch, Stroke};

/// How loosely a stranger is redrawn.
const LOOSENESS: f64 = 0.7;
/// A symbol with wires on it is a stranger once they make its box this many times as large.
const LEAST_GROWTH: f64 = 2.2;

/// The stranger with this number, as a hand would draw it. None if it has no ink.
pub fn stranger(examples: &[&Glyph], number: u64) -> Option<Sketch> {
    let random = &mut Rng::with_seed(number ^ 0x5eed);
    let mut example = || examples[random.usize(..examples.len())].sketch.clone();
    let [one, second, third, fourth] = [(); 4].map(|()| example());
    let sketch = match number % 12 {
        0 | 1 => wires(one.pen, random),
        2..=4 => scribble(one.pen, random),
        5 | 6 => piece(&one, random)?,
        7 | 8 => {
            let wire = wires(one.pen, random).resampled(0.05);
            let (size, end) = (
                0.5 + 0.8 * random.f64(),
                wire.points().nth(random.usize(..3))?,
            );
            let port = port(&one, square_way(random));
            let mut wired = wire.mapped(
                Affine::translate(-end.to_vec2())
                    .then_scale(size)
                    .then_translate(port.to_vec2()),
            );
            wired.add(one.clone());
            (wired.bounds().inflate(0.05, 0.05).area()
                > LEAST_GROWTH * one.bounds().inflate(0.05, 0.05).area())
            .then_some(wired)?
        }
        9 => circuit(vec![one, second], random),
        10 => circuit(vec![one, second, third], random),
        _ => circuit(vec![one, second, third, fourth], random),
    };
    Some(redrawn(&Glyph::of(sketch)?, LOOSENESS, random))
}

fn line(points: impl Into<Vec<Point>>, loose: [bool; 2]) -> Stroke {
    Stroke {
        points: points.into(),
        loose,
    }
}

/// A wire with corners, and perhaps a branch or an arrowhead.
fn wires(pen: f64, random: &mut Rng) -> Sketch {
    let (mut points, mut way) = (vec![Point::ZERO], square_way(random));
    for _ in 0..random.u8(1..4) {
        way = way.turn_90() * if random.bool() { 1.0 } else { -1.0 };
        points.push(points[points.len() - 1] + way * (0.2 + random.f64()));
    }
    let (tip, fork) = (
        points[points.len() - 1],
        points[0].lerp(points[1], random.f64()),
    );
    let mut sketch = Sketch {
        pen,
        ..Sketch::default()
    };
    let has_head = random.u8(..3) == 0;
    if has_head {
        let (back, aside) = (0.1 + 0.5 * random.f64(), 0.1 + 0.3 * random.f64());
        let [left, right] = [aside, -aside].map(|aside| tip - way * back + way.turn_90() * aside);
        sketch.strokes.push(line([left, tip, right], [true; 2]));
        sketch.junctions.push(tip);
    } else if random.bool() {
        let branch = (points[1] - points[0]).turn_90();
        let start = fork - branch * if random.bool() { random.f64() } else { 0.0 };
        sketch
            .strokes
            .push(line([start, fork + branch], [start != fork, true]));
        sketch.junctions.push(fork);
    }
    sketch.strokes.push(line(points, [true, !has_head]));
    sketch
}

/// A few strokes that wander, as handwriting does, or that run straight.
fn scribble(pen: f64, random: &mut Rng) -> Sketch {
    let (width, is_curly) = (0.3 + 2.0 * random.f64().powi(2), random.bool());
    let count = random.u8(1..7);
    let stroke = |_| {
        let mut at = Point::new(width * random.f64(), 0.6 * random.f64());
        let (mut angle, mut bend) = (TAU * random.f64(), 0.0);
        let steps = random.u8(6..30);
        let step = |_| {
            bend = if is_curly {
                0.85 * bend + 0.2 * normal(random)
            } else {
                0.0
            };
            angle += bend
                + if random.u8(..12) == 0 {
                    2.0 * normal(random)
                } else {
                    0.0
                };
            at += Vec2::from_angle(angle) * 0.05;
            at
        };
        line((0..steps).map(step).collect::<Vec<_>>(), [true; 2])
    };
    Sketch {
        strokes: (0..count).map(stroke).collect(),
        pen,
        ..Sketch::default()
    }
}

/// Under half of a symbol.
fn piece(whole: &Sketch, random: &mut Rng) -> Option<Sketch> {
    let way = square_way(random);
    let mut along: Vec<f64> = whole
        .points()
        .map(|point| point.to_vec2().dot(way))
        .collect();
    let cut = quantile(&mut along, 0.2 + 0.3 * random.f64())?;
    let mut piece = whole.within(|point| point.to_vec2().dot(way) < cut);
    piece.holes.clear();
    Some(piece)
}

/// Several symbols, wired in a row or in a loop.
fn circuit(symbols: Vec<Sketch>, random: &mut Rng) -> Sketch {
    let (is_loop, first) = (random.bool(), square_way(random));
    let reach = if is_loop {
        0.9 + 1.5 * random.f64()
    } else {
        0.1 + 0.6 * random.f64()
    };
    let mut all = Sketch {
        pen: symbols[0].pen,
        ..Sketch::default()
    };
    let (mut way, mut at) = (first, Point::ZERO);
    for side in 0..if is_loop { 4 } else { symbols.len() } {
        let corner = at;
        let Some(symbol) = symbols.get(side) else {
            at += way * 2.0 * reach;
            all.strokes.push(line([corner, at], [false; 2]));
            way = way.turn_90();
            continue;
        };
        let symbol =
            symbol
                .clone()
                .mapped(Affine::rotate(if random.bool() { 0.0 } else { FRAC_PI_2 }));
        let half = if is_loop {
            reach
        } else {
            reach / 2.0 + port(&symbol, way).to_vec2().dot(way)
        };
        let symbol = symbol.mapped(Affine::translate(corner.to_vec2() + way * half));
        at += way * 2.0 * half;
        all.strokes
            .push(line([corner, port(&symbol, -way)], [false; 2]));
        all.strokes.push(line([port(&symbol, way), at], [false; 2]));
        all.add(symbol);
        if is_loop || random.u8(..4) == 0 {
            way = way.turn_90();
        }
    }
    all
}
