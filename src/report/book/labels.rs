//! Places the labels of a rule's picture where they cover least of the ink and of each other.

use std::f64::consts::FRAC_PI_4;
use std::fmt::Write;

use kurbo::{Point, Rect, Size, Vec2};

use crate::ink::geometry::{Curve, distance, heading, polygon};
use crate::report::svg::TEXT;
use crate::report::text::escaped;

/// A guess at the width of a letter, since the viewer picks the font, and the room round a label's text.
const LETTER: f64 = 6.2;
const PADDING: Size = Size::new(4.0, 3.0);
/// The baseline lies this share of the text's height under the label's middle.
const BASELINE: f64 = 0.35;

/// A label is tried at these multiples of its least gap, and these eighths of a turn from straight outward.
const DISTANCES: [f64; 6] = [1.0, 2.0, 3.5, 6.0, 9.0, 14.0];
const EIGHTHS: [f64; 8] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0];
/// Its middle lies this share of its size farther still, so that its edge keeps the gap.
const CLEARANCE: f64 = 0.6;
/// In covered pixels: the cost of a pixel that is off the picture and lost, and of each multiple of the gap.
const OFF_COST: f64 = 5.0;
const DISTANCE_COST: f64 = 4.0;

/// A curve is kept clear by squares of this side, a little less apart than that, and no more than so many.
const GUARD: f64 = 7.0;
const GUARD_STEP: f64 = 6.0;
const MOST_GUARDS: f64 = 200.0;

/// The least gaps. A point's name must be plainly its own, and a part's leaves room for a leader.
const POINT_GAP: f64 = 4.0;
const PART_GAP: f64 = 16.0;

/// The point of `area` that is nearest to `at`.
fn nearest(area: Rect, at: Point) -> Point {
    Point::new(at.x.clamp(area.x0, area.x1), at.y.clamp(area.y0, area.y1))
}

pub struct Labels {
    frame: Rect,
    taken: Vec<Rect>,
    pub svg: String,
}

impl Labels {
    pub fn within(frame: Rect) -> Self {
        Self {
            frame,
            taken: Vec::new(),
            svg: String::new(),
        }
    }

    pub fn keep_clear(&mut self, curve: Curve) {
        let along = curve.samples(1 + (curve.length() / GUARD_STEP).min(MOST_GUARDS) as usize);
        (self.taken).extend(along.map(|(point, _)| Rect::from_center_size(point, (GUARD, GUARD))));
    }

    /// Keeps labels off a filled shape with these `corners`.
    pub fn keep_off(&mut self, corners: &[Point]) {
        let bounds = polygon::bounds(corners.iter().copied()).intersect(self.frame);
        let steps = |length: f64| (0..=(length / GUARD) as u32).map(|step| f64::from(step) * GUARD);
        let grid = steps(bounds.height()).flat_map(|y| steps(bounds.width()).map(move |x| (x, y)));
        let inside = grid
            .map(|step| bounds.origin() + Vec2::from(step))
            .filter(|&point| polygon::contains(corners, point));
        (self.taken).extend(inside.map(|point| Rect::from_center_size(point, (GUARD, GUARD))));
        polygon::lines(corners).for_each(|side| self.keep_clear(side));
    }

    /// A dot with its name, and a leader if that had to stand off.
    pub fn add_point(&mut self, name: &str, at: Point) {
        let Point { x, y } = at;
        _ = write!(
            self.svg,
            r##"<circle cx="{x:.1}" cy="{y:.1}" r="2" fill="#222"/>"##
        );
        let area = self.place(name, at, POINT_GAP);
        if distance(at, nearest(area, at)) > PART_GAP {
            self.lead(at, area, "#444");
        }
        self.write(name, area, r##"fill="#444" font-style="italic""##);
    }

    /// A name with a leader to its part.
    pub fn add_part(&mut self, name: &str, at: Point, colour: &str) {
        let area = self.place(name, at, PART_GAP);
        self.lead(at, area, colour);
        self.write(
            name,
            area,
            &format!(r#"fill="{colour}" font-weight="bold""#),
        );
    }

    fn lead(&mut self, at: Point, area: Rect, colour: &str) {
        let Point { x, y } = nearest(area, at);
        _ = write!(
            self.svg,
            r#"<path d="M{:.1} {:.1}L{x:.1} {y:.1}" stroke="{colour}" stroke-width=".6"/>"#,
            at.x, at.y
        );
    }

    /// Takes the best room for a text about a point.
    fn place(&mut self, text: &str, at: Point, least_gap: f64) -> Rect {
        let size = Size::new(LETTER * text.chars().count() as f64, TEXT) + PADDING;
        let outward = heading(self.frame.center(), at).atan2();
        let places = DISTANCES.into_iter().flat_map(|far| {
            EIGHTHS.map(|eighths| {
                let way = Vec2::from_angle(outward + eighths * FRAC_PI_4);
                let clear = Vec2::new(way.x * size.width, way.y * size.height) * CLEARANCE;
                (
                    Rect::from_center_size(at + way * far * least_gap + clear, size),
                    far,
                )
            })
        });
        let cost = |&(area, far): &(Rect, f64)| {
            let covered: f64 = (self.taken.iter().map(|other| other.intersect(area).area())).sum();
            let lost = area.area() - area.intersect(self.frame).area();
            (covered + OFF_COST * lost + DISTANCE_COST * far) as i64
        };
        let (area, _) = places.min_by_key(cost).unwrap_or_default();
        self.taken.push(area);
        area
    }

    fn write(&mut self, text: &str, area: Rect, style: &str) {
        let Point { x, y } = area.center() + Vec2::new(0.0, BASELINE * TEXT);
        let text = escaped(text);
        _ = write!(
            self.svg,
            r#"<text x="{x:.1}" y="{y:.1}" {style}>{text}</text>"#
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_of_a_point_in_a_filled_shape_stands_outside_it() {
        let block = Rect::new(170.0, 120.0, 230.0, 180.0);
        let mut labels = Labels::within(Rect::new(0.0, 0.0, 400.0, 300.0));
        let Rect { x0, y0, x1, y1 } = block;
        labels.keep_off(&[(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from));
        labels.add_point("Tip", block.center() + Vec2::new(1.0, 0.0));

        assert_eq!(labels.taken.last().unwrap().intersect(block).area(), 0.0);
        assert!(labels.svg.contains("<path"), "it has a leader");
    }
}
