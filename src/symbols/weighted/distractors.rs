//! What no class is: wires, arrows, scribbles, loops, and pieces and pairs of the examples.
//!
//! These stand for the regions of a sheet that hold no symbol, or several. Lengths are in sizes of a glyph.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};
use std::ops::Range;

use fastrand::Rng;
use kurbo::{Affine, Point, Vec2};

use super::augmentation::redrawn;
use super::slips::{port, square_way};
use crate::ink::geometry::quantile;
use crate::ink::sketch::shapes::Shape;
use crate::ink::sketch::{Blob, Glyph, Leads, Sketch, Stroke};
use crate::symbols::chance::{normal, uniform};

/// How loosely a distractor is redrawn.
const LOOSENESS: f64 = 0.7;
/// The distance between the points of a wire or a scribble.
const STEP: f64 = 0.05;

/// The distractor with this number, as a hand would draw it. None if it has no ink.
pub fn distractor(examples: &[&Glyph], number: u64) -> Option<Sketch> {
    let random = &mut Rng::with_seed(number ^ 0x5eed);
    let mut example = || examples[random.usize(..examples.len())].sketch.clone();
    let [one, second, third] = [(); 3].map(|()| example());
    // The kinds come in fixed shares, of twelve.
    let sketch = match number % 12 {
        0 | 1 => wires(one.pen, random),
        2 | 3 => scribble(one.pen, random),
        4 | 11 => looped(scribble(one.pen, random), random),
        5 | 6 => piece(&one, random)?,
        7 | 8 => wired(one, random)?,
        9 => circuit(vec![one, second], random),
        _ => circuit(vec![one, second, third], random),
    };
    Some(redrawn(&Glyph::of(sketch, Leads::Cut)?, LOOSENESS, random))
}

/// A loop is so wide and so high, and lies this far from the middle of its scribble, as a standard deviation.
const LOOP_SIDES: Range<f64> = 0.4..1.2;
const LOOP_SHIFT: f64 = 0.15;
/// It keeps fewer than so many of the scribble's strokes.
const LOOP_STROKES: usize = 3;

/// A loop with a few strokes in it or on it, or none. Letters have many, and so do symbols that the legend lacks.
fn looped(mut scribble: Sketch, random: &mut Rng) -> Sketch {
    scribble.strokes.truncate(random.usize(..LOOP_STROKES));
    let middle =
        scribble.bounds().center() + Vec2::new(normal(random), normal(random)) * LOOP_SHIFT;
    let size = Vec2::new(uniform(LOOP_SIDES, random), uniform(LOOP_SIDES, random));
    scribble
        .strokes
        .push(line(Shape::Oval(middle, size).path(), [false; 2]));
    scribble.holes.push(Blob {
        centre: middle,
        area: size.x * size.y * FRAC_PI_4,
    });
    scribble
}

fn line(points: impl Into<Vec<Point>>, loose: [bool; 2]) -> Stroke {
    Stroke {
        points: points.into(),
        loose,
    }
}

/// A symbol with wires on it is a distractor once they make its box this many times as large.
const LEAST_GROWTH: f64 = 2.2;
/// Both boxes get this margin, since that of a flat symbol has no area.
const BOX_MARGIN: f64 = 0.05;
/// The wires are scaled by one of these.
const WIRE_SCALES: Range<f64> = 0.5..1.3;
/// They touch the symbol with one of their first few points, so that some overshoot.
const TOUCHING_POINTS: usize = 3;

/// A symbol with far too much wire on it. None if the wire that was drawn adds little.
fn wired(symbol: Sketch, random: &mut Rng) -> Option<Sketch> {
    let wire = wires(symbol.pen, random).resampled(STEP);
    let scale = uniform(WIRE_SCALES, random);
    let end = wire.points().nth(random.usize(..TOUCHING_POINTS))?;
    let port = port(&symbol, square_way(random));
    let mut wired = wire.mapped(
        Affine::translate(-end.to_vec2())
            .then_scale(scale)
            .then_translate(port.to_vec2()),
    );
    let area = |sketch: &Sketch| sketch.bounds().inflate(BOX_MARGIN, BOX_MARGIN).area();
    let least = LEAST_GROWTH * area(&symbol);
    wired.add(symbol);
    (area(&wired) > least).then_some(wired)
}

/// A wire has so many straight legs, each this long.
const LEGS: Range<u8> = 1..4;
const LEG_LENGTHS: Range<f64> = 0.2..1.2;
/// One in so many is an arrow, whose barbs reach this far back and this far aside.
const WIRES_AN_ARROW: u8 = 3;
const BARBS_BACK: Range<f64> = 0.1..0.6;
const BARBS_ASIDE: Range<f64> = 0.1..0.4;

/// A wire with corners, and perhaps a branch or an arrowhead.
fn wires(pen: f64, random: &mut Rng) -> Sketch {
    let (mut points, mut way) = (vec![Point::ZERO], square_way(random));
    for _ in 0..random.u8(LEGS) {
        way = way.turn_90() * if random.bool() { 1.0 } else { -1.0 };
        points.push(points[points.len() - 1] + way * uniform(LEG_LENGTHS, random));
    }
    let (tip, fork) = (
        points[points.len() - 1],
        points[0].lerp(points[1], random.f64()),
    );
    let mut sketch = Sketch {
        pen,
        ..Sketch::default()
    };
    let has_head = random.u8(..WIRES_AN_ARROW) == 0;
    if has_head {
        let (back, aside) = (uniform(BARBS_BACK, random), uniform(BARBS_ASIDE, random));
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

/// Its strokes start in a box this high. That is mostly as narrow as a letter, and at times wider by as much as a word.
const SCRIBBLE_HEIGHT: f64 = 0.6;
const LETTER_WIDTH: f64 = 0.3;
const WORD_WIDTH: f64 = 2.0;
/// It has so many strokes, of so many steps.
const STROKES: Range<u8> = 1..7;
const STROKE_STEPS: Range<u8> = 6..30;
/// A curly stroke keeps this share of its bend from step to step, and adds one of this standard deviation, in radians.
const BEND_KEPT: f64 = 0.85;
const BEND_ADDED: f64 = 0.2;
/// At one step in so many it makes a corner, of this standard deviation.
const STEPS_A_CORNER: u8 = 12;
const CORNER: f64 = 2.0;

/// A few strokes that wander, as handwriting does, or that run straight.
fn scribble(pen: f64, random: &mut Rng) -> Sketch {
    let (width, is_curly) = (
        LETTER_WIDTH + WORD_WIDTH * random.f64().powi(2),
        random.bool(),
    );
    let count = random.u8(STROKES);
    let stroke = |_| {
        let mut at = Point::new(width * random.f64(), SCRIBBLE_HEIGHT * random.f64());
        let (mut angle, mut bend) = (TAU * random.f64(), 0.0);
        let steps = random.u8(STROKE_STEPS);
        let step = |_| {
            bend = if is_curly {
                BEND_KEPT * bend + BEND_ADDED * normal(random)
            } else {
                0.0
            };
            angle += bend
                + if random.u8(..STEPS_A_CORNER) == 0 {
                    CORNER * normal(random)
                } else {
                    0.0
                };
            at += Vec2::from_angle(angle) * STEP;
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

/// The share of a symbol's points that a piece keeps. With more, it would be the symbol with a part missing.
const PIECE_SHARES: Range<f64> = 0.2..0.5;

/// Under half of a symbol.
fn piece(whole: &Sketch, random: &mut Rng) -> Option<Sketch> {
    let way = square_way(random);
    let mut along: Vec<f64> = whole
        .points()
        .map(|point| point.to_vec2().dot(way))
        .collect();
    let cut = quantile(&mut along, uniform(PIECE_SHARES, random))?;
    let mut piece = whole.within(|point| point.to_vec2().dot(way) < cut);
    piece.holes.clear();
    Some(piece)
}

/// Half of each side of a loop, and the wire between two symbols of a row.
const HALF_SIDES: Range<f64> = 0.9..2.4;
const ROW_WIRES: Range<f64> = 0.1..0.7;
/// A row turns a corner after one symbol in so many.
const SYMBOLS_A_TURN: u8 = 4;

/// Several symbols, wired in a row or in a loop.
fn circuit(symbols: Vec<Sketch>, random: &mut Rng) -> Sketch {
    let (is_loop, first) = (random.bool(), square_way(random));
    let reach = uniform(if is_loop { HALF_SIDES } else { ROW_WIRES }, random);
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
        if is_loop || random.u8(..SYMBOLS_A_TURN) == 0 {
            way = way.turn_90();
        }
    }
    all
}
