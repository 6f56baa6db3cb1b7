//! Choosing how to read an example: by one of its tracings, or by a fair copy.

use kurbo::Rect;

use super::decompose::decompose;
use super::ends::join_rounded_corners;
use super::example::Study;
use super::fair::{fair_copy, redrawn};
use super::figure::Figure;
use super::part::{Part, ShapeKind};
use super::remainder::complete;
use super::stubs::stubs;
use super::tags::is_part_of_a_tag;
use crate::ink::geometry::{least, quantile};
use crate::ink::scene::{Patch, Probe};
use crate::ink::trace::{opened, subtract};

/// A picture with more strokes than this is a drawing, not a symbol.
pub const MOST_STROKES: usize = 400;
/// A stroke is only called thick if it is this many times the common pen.
pub const BOLD: f64 = 2.2;
/// The plain tracing wins unless another is shorter by this many points.
const PLAIN_HEAD_START: f64 = 2.0;
/// A square pen of ink that a description gets wrong costs as much as this many points.
const ERROR_IN_POINTS: f64 = 4.0;
/// A ragged edge leaves slivers, up to twice this many pens wide, that no description could or should explain.
const SLIVER_IN_PENS: f64 = 0.15;
/// Bold outlines may be most of a symbol, so its thin pen is the width below which this share of its strokes lies.
pub const THIN_SHARE: f64 = 0.3;
/// A stroke's width has a vote for each so many pixels of its length.
const PIXELS_A_VOTE: usize = 4;

/// The figure that explains an example best for its length, with the study that it came from.
///
/// The first of the `studies` is the plain one.
pub fn best_reading(mut studies: Vec<Study>) -> Option<(Figure, Study)> {
    let (rank, traced) = best_tracing(&studies)?;
    let plain = &studies[0];
    let (mut parts, copy) = redraw(&studies, traced);
    parts.retain(|part| !is_part_of_a_tag(part, &plain.scene.drawing().words));
    let (study, pen) = match &copy {
        Some(copy) => (copy, copy.scene.pen()),
        None => (&studies[rank], thin_pen(&studies[rank], plain)),
    };
    drop_common_widths(&mut parts, plain.scene.pen().max(pen));
    join_rounded_corners(&mut parts, &plain.scene, pen);
    complete(&mut parts, &plain.scene, plain.scene.pen());
    parts.retain(|part| !is_part_of_a_tag(part, &plain.scene.drawing().words));
    let mut figure = Figure::of(parts, study, pen)?;
    figure.drop_blots();
    // A sharp tip may be traced with a stub of its own, which is no wire.
    (figure.parts).retain(|part| part.kind != ShapeKind::Lead || part.size() > figure.pen);
    Some((figure, copy.unwrap_or_else(|| studies.swap_remove(rank))))
}

/// The position of the study with the shortest description, and its parts.
fn best_tracing(studies: &[Study]) -> Option<(usize, Vec<Part>)> {
    let plain = &studies[0];
    let traceable = (studies.iter().enumerate())
        .filter(|(_, study)| study.scene.drawing().strokes.len() <= MOST_STROKES);
    let costs = traceable.filter_map(|(rank, study)| {
        let mut parts = decompose(&study.scene);
        parts.retain(|part| !is_part_of_a_tag(part, &study.scene.drawing().words));
        let mut named = parts.clone();
        drop_common_widths(&mut named, plain.scene.pen());
        let figure = Figure::of(named, study, thin_pen(study, plain))?;
        let handicap = if rank == 0 { 0.0 } else { PLAIN_HEAD_START };
        Some((cost(&figure, study, plain) + handicap, (rank, parts)))
    });
    Some(least(costs, |(cost, _)| *cost)?.1)
}

/// The parts with cut wires for leads: those that were `traced`, or else those of a fair copy, with its study.
fn redraw(studies: &[Study], mut traced: Vec<Part>) -> (Vec<Part>, Option<Study>) {
    let plain = &studies[0];
    let (mut ignored, pen) = (plain.scene.drawing().lettering.clone(), plain.scene.pen());
    let mut graphics = plain.scene.ink().clone();
    subtract(&mut graphics, &ignored);
    let stubs = stubs(&graphics, plain.bounds, pen);
    for stub in &stubs {
        let Rect { x0, y0, x1, y1 } = stub.bounds().intersect(plain.bounds);
        (y0 as usize..y1 as usize).for_each(|y| ignored.set_run(y, x0 as usize..x1 as usize, true));
        stub.join(&mut traced, pen);
    }
    let Some((mut parts, pen)) = fair_copy(studies, &mut traced, &ignored) else {
        return (traced, None);
    };
    stubs.iter().for_each(|stub| stub.join(&mut parts, pen));
    let copy = redrawn(&parts, pen, plain);
    (parts, Some(copy))
}

fn drop_common_widths(parts: &mut [Part], pen: f64) {
    for part in parts {
        part.width = part.width.filter(|&width| width >= BOLD * pen);
    }
}

/// The length of a description: its points, and the ink of the `plain` study that it gets wrong.
fn cost(figure: &Figure, study: &Study, plain: &Study) -> f64 {
    let (scene, pen) = (&plain.scene, plain.scene.pen());
    let marks = figure.marks_in_study();
    let probe = Probe {
        scene,
        pen: study.scene.pen(),
    };
    let mut drawn = Patch::new(scene.ink(), plain.bounds.inflate(pen, pen));
    marks.iter().for_each(|mark| probe.draw(&mut drawn, mark));
    let (mut explained, mut rest) = (scene.drawing().lettering.clone(), scene.ink().clone());
    drawn.stamp(&mut explained);
    subtract(&mut rest, &explained);
    let sliver = (SLIVER_IN_PENS * pen).round().max(1.0) as usize;
    let unexplained = opened(&rest, sliver).count() as f64;
    let readings = marks.iter().map(|mark| scene.probe().read(mark, 0.0));
    let missing: f64 = readings.map(|reading| reading.missing() * pen).sum();
    let points = |part: &Part| part.points.len() + usize::from(part.kind != ShapeKind::Lead);
    let points: usize = figure.parts.iter().map(points).sum();
    points as f64 + ERROR_IN_POINTS * (unexplained + missing) / (pen * pen)
}

/// The width of the thin strokes of `study`, whose own pen may be a guess that was made to bring out small fills.
fn thin_pen(study: &Study, plain: &Study) -> f64 {
    let strokes = (study.scene.drawing().strokes.iter()).filter(|stroke| !stroke.is_edge);
    let mut widths: Vec<f64> = strokes
        .flat_map(|stroke| vec![stroke.width; 1 + stroke.curve.length() as usize / PIXELS_A_VOTE])
        .collect();
    let usual = quantile(&mut widths, THIN_SHARE).unwrap_or(0.0);
    usual.min(plain.scene.pen()).max(study.scene.pen())
}
