//! A rule drawn as SVG, with its parts numbered and named, and its points labelled.

use std::fmt::Write;

use indexmap::IndexSet;
use kurbo::{Point, Rect, Size};

use super::form::name_of;
use super::labels::Labels;
use super::picture::fitting;
use crate::ink::geometry::polygon;
use crate::ink::scene::Mark;
use crate::report::palette::colour;
use crate::report::svg::{TEXT, path_data};
use crate::report::text::escaped;
use crate::symbols::sketch::{Sketch, Step};

const SIZE: Size = Size::new(460.0, 340.0);
/// The symbol lies within this, which leaves room for labels. They are wider than they are high.
const ROOM: Size = Size::new(310.0, 220.0);
/// The widths of the body's strokes, and of leads, which matter less.
const PEN: f64 = 3.0;
const LEAD_PEN: f64 = 1.8;
/// The tick where a stroke must stop reaches this far each way.
const TICK: f64 = 5.0;
/// A leader meets a stroke this far along it, off the middle, where other strokes often join.
const LEADER_PLACE: f64 = 0.62;

pub fn picture(sketch: &Sketch) -> String {
    let map = fitting(shown(sketch), ROOM, SIZE);
    let (mut ink, mut parts) = (String::new(), Vec::new());
    let mut labels = Labels::within(SIZE.to_rect());
    for (number, step) in parts_of(sketch).enumerate() {
        let marks: Vec<Mark> = step.marks.iter().map(|mark| mark.mapped(map)).collect();
        let colour = colour(number);
        for mark in &marks {
            let (data, style) = (path_data(mark, TICK), style(mark, &colour));
            _ = write!(ink, r#"<path d="{data}" stroke="{colour}" {style}/>"#);
            if let Some(curve) = mark.curve() {
                labels.keep_clear(curve);
            }
            match mark {
                Mark::Solid(corners) => labels.keep_off(corners),
                Mark::Clear(curve) => labels.keep_clear(*curve),
                _ => {}
            }
        }
        let name = format!("{} {}", number + 1, name_of(step));
        parts.push((name, leader_end(&marks[0]), colour));
    }
    let names: IndexSet<&String> = (sketch.steps.iter().flat_map(|step| &step.variables)).collect();
    for name in names {
        if let Some(&point) = sketch.points.get(name) {
            labels.add_point(name, map * point);
        }
    }
    for (name, spot, colour) in &parts {
        labels.add_part(name, *spot, colour);
    }
    let Size { width, height } = SIZE;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img"><title>{}</title><rect width="{width}" height="{height}" fill="white"/><g fill="none" stroke-linecap="round" stroke-linejoin="round">{ink}</g><g font-family="Helvetica, Arial, sans-serif" font-size="{TEXT}" text-anchor="middle">{}</g></svg>"#,
        escaped(&sketch.class),
        labels.svg
    )
}

/// The box of the symbol, and of the stretches round it that must be blank.
fn shown(sketch: &Sketch) -> Rect {
    let marks = parts_of(sketch).flat_map(|step| &step.marks);
    marks.fold(sketch.bounds(), |all, mark| match mark {
        Mark::Clear(curve) => all.union(curve.bounds()),
        _ => all,
    })
}

/// The steps that say something of the ink. Their numbers, from 1, are those of the picture.
fn parts_of(sketch: &Sketch) -> impl Iterator<Item = &Step> {
    sketch.steps.iter().filter(|step| !step.marks.is_empty())
}

fn style(mark: &Mark, colour: &str) -> String {
    match mark {
        Mark::Solid(_) => format!(r#"fill="{colour}" stroke-width="{PEN}""#),
        Mark::Stop(_) => r#"stroke-width="1""#.to_owned(),
        _ if mark.outline().is_empty() => r#"stroke-width="1.5" stroke-dasharray="2 4""#.to_owned(),
        _ if mark.half_width() > PEN => format!(
            r#"stroke-width="{:.1}" stroke-linecap="butt""#,
            2.0 * mark.half_width()
        ),
        _ if mark.is_body() => format!(r#"stroke-width="{PEN}""#),
        _ => format!(r#"stroke-width="{LEAD_PEN}""#),
    }
}

fn leader_end(mark: &Mark) -> Point {
    match mark {
        Mark::Stop(line) => line.p1,
        Mark::Clear(curve) => curve.middle(),
        Mark::Solid(corners) | Mark::Hollow(corners) => polygon::centre(corners),
        other => other.curve().map_or_else(
            || polygon::centre(&other.outline()),
            |curve| curve.at(LEADER_PLACE * curve.length()).0,
        ),
    }
}
