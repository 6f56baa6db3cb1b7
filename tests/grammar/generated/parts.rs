//! Stepped plates with a hole, dimensioned in several styles.

use fastrand::Rng;
use kurbo::{Point, Size, Vec2};

use super::{Parsed, Tally, arrowhead, assert_nine_in_ten, between, measure, text};

#[derive(Clone, Copy, PartialEq)]
enum Ends {
    Filled,
    Open,
    Ticks,
}

struct Plate {
    svg: String,
    ends: Ends,
    head: f64,
    /// Whether the text stands in a break of its line, and not above it.
    is_broken: bool,
    /// The ends of each dimension line.
    dimensions: Vec<[Point; 2]>,
}

impl Plate {
    fn line(&mut self, from: Point, to: Point) {
        self.svg += &format!(r#"<path d="M{} {}L{} {}"/>"#, from.x, from.y, to.x, to.y);
    }

    /// Dimensions the distance between two points of the plate, on a line that lies `away` from them.
    fn measure(&mut self, feet: [Point; 2], away: Vec2) {
        let out = away.normalize();
        feet.into_iter()
            .for_each(|foot| self.line(foot + out * 10.0, foot + away + out * 18.0));
        self.dimension(feet.map(|foot| foot + away), self.ends);
    }

    fn dimension(&mut self, [from, to]: [Point; 2], ends: Ends) {
        let (way, middle) = ((to - from).normalize(), from.midpoint(to));
        let place = if self.is_broken {
            middle
        } else {
            middle - way.turn_90() * 22.0
        };
        let gap = way * if self.is_broken { 40.0 } else { 0.0 };
        self.line(from, middle - gap);
        self.line(middle + gap, to);
        self.svg += &text(
            place.x,
            place.y,
            way.atan2().to_degrees(),
            &format!("{:.0}", from.distance(to)),
        );
        for (tip, back) in [(from, to), (to, from)] {
            let slant = (way - way.turn_90()) * (0.45 * self.head);
            match ends {
                Ends::Ticks => self.line(tip - slant, tip + slant),
                _ => self.svg += &arrowhead(tip, back, self.head, ends == Ends::Filled),
            }
        }
        self.dimensions.push([from, to]);
    }
}

fn draw(random: &mut Rng) -> (String, Size, Vec<[Point; 2]>) {
    let mut plate = Plate {
        svg: String::new(),
        ends: [Ends::Filled, Ends::Open, Ends::Ticks][random.usize(..3)],
        head: between(random, 26.0, 36.0),
        is_broken: random.bool(),
        dimensions: Vec::new(),
    };
    let (left, foot) = (160.0, 720.0);
    let (mut x, mut top) = (left, between(random, 100.0, 200.0));
    let mut outline = format!("M{left} {foot}V{top}");
    plate.measure(
        [Point::new(left, foot), Point::new(left, top)],
        Vec2::new(-90.0, 0.0),
    );
    let (centre, radius) = (
        Point::new(left + 160.0, foot - 170.0),
        between(random, 100.0, 125.0),
    );
    for step in 0..random.usize(2..=4) {
        let next = x + between(random, 190.0, 330.0) + if step == 0 { 130.0 } else { 0.0 };
        if step > 0 {
            top += between(random, 40.0, 90.0);
        }
        outline += &format!("V{top}H{next}");
        plate.measure(
            [Point::new(x, foot), Point::new(next, foot)],
            Vec2::new(0.0, 90.0),
        );
        x = next;
    }
    plate.measure(
        [Point::new(left, foot), Point::new(x, foot)],
        Vec2::new(0.0, 170.0),
    );
    plate.measure(
        [Point::new(x, foot), Point::new(x, top)],
        Vec2::new(90.0, 0.0),
    );
    let across = Vec2::from_angle(between(random, -1.0, -0.4)) * radius;
    plate.dimension(
        [centre - across, centre + across],
        if plate.ends == Ends::Open {
            Ends::Open
        } else {
            Ends::Filled
        },
    );
    plate.svg += &format!(
        r#"<g stroke-width="5"><path d="{outline}V{foot}z"/><circle cx="{}" cy="{}" r="{radius}"/></g>"#,
        centre.x, centre.y
    );
    plate.svg += &text(x - 100.0, 20.0, 0.0, "PLATE 12 mm, STEEL 235");
    (
        plate.svg,
        Size::new(x + 140.0, foot + 200.0),
        plate.dimensions,
    )
}

#[expect(clippy::ptr_arg, reason = "it is the truth that `draw` gives")]
fn judge(parsed: &Parsed, wanted: &Vec<[Point; 2]>, tally: &mut Tally) {
    let found: Vec<_> = parsed
        .parse
        .rows("dimension", 5)
        .map(|row| parsed.shape(row[3]).points)
        .collect();
    tally.add("dimensions", &found, wanted, |found, ends| {
        ends.iter()
            .all(|end| found.iter().any(|point| point.distance(*end) < 6.0))
    });
}

#[test]
fn scanned_plates_give_their_dimensions() {
    assert_nine_in_ten(&measure("dimensions", draw, judge), &["dimensions"]);
}
