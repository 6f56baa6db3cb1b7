//! A rule drawn as SVG, with its parts numbered and named, and its points labelled.

use std::fmt::Write;

use indexmap::IndexSet;
use kurbo::{Affine, Point, Rect, Size, Vec2};

use super::{noun, parts_of};
use crate::ink::geometry::{heading, polygon};
use crate::ink::scene::Mark;
use crate::report::explanation::shown;
use crate::report::overlay::{colour, escaped};
use crate::symbols::sketch::Sketch;

const SIZE: Size = Size::new(460.0, 340.0);
/// The room about the symbol, for labels.
const MARGIN: f64 = 75.0;
const PEN: f64 = 3.0;
/// The height of labels, and a guess at the width of their letters.
const TEXT: f64 = 11.0;
const LETTER: f64 = 6.2;

/// Places labels where they cover least of the ink and of each other.
struct Labels {
    taken: Vec<Rect>,
    svg: String,
}

impl Labels {
    fn add(&mut self, text: &str, at: Point, least_gap: f64, style: &str, leader: Option<&str>) {
        let size = Size::new(LETTER * text.chars().count() as f64 + 4.0, TEXT + 3.0);
        let outward = heading(SIZE.to_rect().center(), at).atan2();
        let places = [1.0, 2.0, 3.5].into_iter().flat_map(|far| {
            [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0].map(|eighths: f64| {
                let way = Vec2::from_angle(outward + eighths * std::f64::consts::FRAC_PI_4);
                let clear = Vec2::new(way.x * size.width, way.y * size.height) * 0.6;
                (
                    Rect::from_center_size(at + way * far * least_gap + clear, size),
                    far,
                )
            })
        });
        let cost = |&(area, far): &(Rect, f64)| {
            let covered: f64 = self
                .taken
                .iter()
                .map(|other| other.intersect(area).area())
                .sum();
            (covered + 5.0 * (area.area() - area.intersect(SIZE.to_rect()).area()) + 4.0 * far)
                as i64
        };
        let (area, _) = places.min_by_key(cost).unwrap_or_default();
        self.taken.push(area);
        if let Some(colour) = leader {
            let (x, y) = (at.x.clamp(area.x0, area.x1), at.y.clamp(area.y0, area.y1));
            write!(
                self.svg,
                r#"<path d="M{:.1} {:.1}L{x:.1} {y:.1}" stroke="{colour}" stroke-width=".6"/>"#,
                at.x, at.y
            )
            .ok();
        }
        let Point { x, y } = area.center() + Vec2::new(0.0, 0.35 * TEXT);
        write!(
            self.svg,
            r#"<text x="{x:.1}" y="{y:.1}" {style}>{}</text>"#,
            escaped(text)
        )
        .ok();
    }
}

pub fn picture(sketch: &Sketch) -> String {
    let bounds = sketch.bounds();
    let room = SIZE - Size::new(2.0 * MARGIN, 1.6 * MARGIN);
    let scale = (room.width / bounds.width()).min(room.height / bounds.height());
    let scale = if scale.is_normal() { scale } else { 1.0 };
    let map = Affine::translate(-bounds.center().to_vec2())
        .then_scale(scale)
        .then_translate(SIZE.to_vec2() / 2.0);
    let (mut ink, mut names) = (String::new(), Vec::new());
    let mut labels = Labels {
        taken: Vec::new(),
        svg: String::new(),
    };
    for (number, step) in parts_of(sketch).enumerate() {
        let marks: Vec<Mark> = step.marks.iter().map(|mark| mark.mapped(map)).collect();
        let colour = colour(number);
        for mark in &marks {
            let style = match mark {
                Mark::Solid(_) => format!(r#"fill="{colour}" stroke-width="{PEN}""#),
                Mark::Stop(_) => r#"stroke-width="1""#.to_owned(),
                _ if mark.outline().is_empty() => {
                    r#"stroke-width="1.5" stroke-dasharray="2 4""#.to_owned()
                }
                _ if mark.half_width() > PEN => format!(
                    r#"stroke-width="{:.1}" stroke-linecap="butt""#,
                    2.0 * mark.half_width()
                ),
                _ if mark.is_body() => format!(r#"stroke-width="{PEN}""#),
                _ => r#"stroke-width="1.8""#.to_owned(),
            };
            write!(
                ink,
                r#"<path d="{}" stroke="{colour}" {style}/>"#,
                shown(mark, 5.0)
            )
            .ok();
            let along = mark
                .curve()
                .into_iter()
                .flat_map(|curve| curve.samples(1 + (curve.length() / 6.0).min(200.0) as usize));
            labels
                .taken
                .extend(along.map(|(point, _)| Rect::from_center_size(point, (7.0, 7.0))));
        }
        let spot = match &marks[0] {
            Mark::Stop(line) => line.p1,
            Mark::Clear(curve) => curve.middle(),
            Mark::Solid(corners) | Mark::Hollow(corners) => polygon::centre(corners),
            other => other.curve().map_or_else(
                || polygon::centre(&other.outline()),
                |curve| curve.at(0.62 * curve.length()).0,
            ),
        };
        names.push((format!("{} {}", number + 1, noun(step)), spot, colour));
    }
    let points: IndexSet<&String> = sketch
        .steps
        .iter()
        .flat_map(|step| &step.variables)
        .collect();
    for (name, point) in points
        .into_iter()
        .filter_map(|name| Some((name, map * *sketch.points.get(name)?)))
    {
        write!(
            labels.svg,
            r##"<circle cx="{:.1}" cy="{:.1}" r="2" fill="#222"/>"##,
            point.x, point.y
        )
        .ok();
        labels.add(
            name,
            point,
            4.0,
            r##"fill="#444" font-style="italic""##,
            None,
        );
    }
    for (name, spot, colour) in &names {
        labels.add(
            name,
            *spot,
            16.0,
            &format!(r#"fill="{colour}" font-weight="bold""#),
            Some(colour),
        );
    }
    let Size { width, height } = SIZE;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img"><title>{}</title><rect width="{width}" height="{height}" fill="white"/><g fill="none" stroke-linecap="round" stroke-linejoin="round">{ink}</g><g font-family="Helvetica, Arial, sans-serif" font-size="{TEXT}" text-anchor="middle">{}</g></svg>"#,
        escaped(&sketch.class),
        labels.svg
    )
}
