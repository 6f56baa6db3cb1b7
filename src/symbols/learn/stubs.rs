//! Stubs: what is left of the wires when a symbol is cut close out of a sheet.

use kurbo::{Point, Rect, Vec2};

use super::part::{Kind, Part, distance_to, marks_of};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Curve, distance};
use crate::ink::trace::{Section, is_inked, section};

/// A stub is between these many pens long. A longer wire is traced as a stroke of its own.
const LENGTH_IN_PENS: (f64, f64) = (0.6, 2.6);
const WIDEST_IN_PENS: f64 = 3.2;
/// Its tip is within this many pens of the edge of the example's ink.
const OUTERMOST_IN_PENS: f64 = 0.8;

/// A short, square piece of wire.
#[derive(Clone, Copy, Debug)]
pub struct Stub {
    tip: Point,
    /// Where it meets the body's ink.
    neck: Point,
    width: f64,
    /// It turns into a stroke of the body, and does not end on one.
    is_bend: bool,
}

/// The stubs on the four sides of the `extent` of `ink`.
pub fn stubs(ink: &Bitmap, extent: Rect, pen: f64) -> Vec<Stub> {
    let mut stubs = Vec::new();
    for inward in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)].map(Vec2::from) {
        let (size, across) = (extent.size().to_vec2(), inward.turn_90());
        let (deep, wide) = (size.dot(inward).abs(), size.dot(across).abs());
        let corner = extent.center() - inward * (deep - 1.0) / 2.0 - across * (wide - 1.0) / 2.0;
        for depth in 0..=(OUTERMOST_IN_PENS * pen) as usize {
            let row: Vec<Point> = (0..wide as usize)
                .map(|step| corner + inward * depth as f64 + across * step as f64)
                .collect();
            let runs = row
                .split(|&point| !is_inked(ink, point))
                .filter(|run| !run.is_empty());
            let tips = runs.filter(|run| run.iter().all(|&point| !is_inked(ink, point - inward)));
            stubs.extend(tips.filter_map(|run| follow(ink, run[run.len() / 2], inward, pen)));
        }
    }
    stubs
}

/// The stub that starts at `tip`, if the ink there keeps its width and then meets something.
fn follow(ink: &Bitmap, tip: Point, inward: Vec2, pen: f64) -> Option<Stub> {
    let cut = |depth: f64| section(ink, tip + inward * depth, inward.turn_90(), 1.0, 6.0 * pen);
    let own = cut((0.3 * pen).round()).filter(|own| own.width() <= WIDEST_IN_PENS * pen)?;
    let spread = |cut: Section| [own.low - cut.low, cut.high - own.high];
    let is_even =
        |depth: &f64| cut(*depth).is_some_and(|cut| spread(cut).iter().all(|&by| by <= 0.25 * pen));
    let length = (0..).map(f64::from).take_while(is_even).count() as f64;
    let [one, other] = spread(cut(length + 0.55 * pen)?);
    let is_tee =
        one.min(other) >= 0.4 * pen && one + other >= 1.7 * pen && length >= 0.2 * own.width();
    // The end of an arc curves away too, but from its very tip.
    let is_straight =
        cut(length - 1.0).is_some_and(|last| (last.middle() - own.middle()).abs() <= 0.2 * pen);
    let is_bend = is_straight
        && one.max(other) >= 0.6 * pen
        && one.min(other) <= 0.1 * pen
        && length >= 0.8 * pen
        && [0.9, 1.3, 1.7].iter().any(|pens| {
            !is_inked(
                ink,
                tip + inward * (length + pens * pen) + inward.turn_90() * own.middle(),
            )
        });
    let tip = tip + inward.turn_90() * own.middle();
    ((LENGTH_IN_PENS.0..LENGTH_IN_PENS.1).contains(&(length / pen)) && (is_tee || is_bend)).then(
        || Stub {
            tip,
            neck: tip + inward * length,
            width: own.width(),
            is_bend,
        },
    )
}

impl Stub {
    /// The box round its ink.
    pub fn bounds(&self) -> Rect {
        let aside = (self.neck - self.tip).normalize().turn_90() * (self.width / 2.0 + 1.0);
        Rect::from_points(self.tip - aside, self.neck + aside).expand()
    }

    /// Makes it a lead among `parts`, in place of any scrap of stroke there.
    pub fn join(&self, parts: &mut Vec<Part>, pen: f64) {
        let reach = self.bounds().inflate(pen, pen);
        let is_own = |part: &Part| {
            let is_short = part.size() < distance(self.tip, self.neck) + 1.8 * pen;
            is_short
                && part.is_straight()
                && part.distance(self.tip.midpoint(self.neck)) < pen
                && reach.contains(part.line().middle())
        };
        parts.retain(|part| !is_own(part));
        let inward = Curve::line(self.tip, self.neck);
        for part in parts.iter_mut().filter(|part| part.is_straight()) {
            // A stroke that runs on into the stub ends at the body.
            let is_in_line = part.points.iter().all(|&end| inward.aside(end) <= pen);
            for end in part
                .points
                .iter_mut()
                .filter(|end| is_in_line && reach.contains(**end))
            {
                *end +=
                    inward.at(0.0).1 * (inward.length() + pen / 2.0 - inward.along(*end)).max(0.0);
            }
        }
        if self.is_bend {
            let root = inward.at(inward.length() + 0.2 * pen).0;
            let strokes = parts.iter().filter(|part| part.kind == Kind::Stroke);
            let free = strokes
                .flat_map(|part| part.points.clone())
                .filter(|&end| parts.iter().filter(|part| part.distance(end) < pen).count() == 1);
            let nearest =
                free.min_by(|&one, &other| distance(one, root).total_cmp(&distance(other, root)));
            // The stroke that it bends into may be too short to have been seen.
            if let Some(end) = nearest.filter(|&end| distance(end, root) < 3.0 * pen) {
                let is_apart = inward.aside(end) > 0.7 * pen;
                parts.extend(is_apart.then(|| Part::new(Kind::Stroke, [root, end])));
                let root = if is_apart {
                    root
                } else {
                    inward.at(inward.along(end)).0
                };
                return parts.push(Part::new(Kind::Lead, [root, self.tip]));
            }
        }
        let marks = marks_of(parts);
        let nearness = |point| distance_to(&marks, point) + 0.1 * distance(point, self.neck);
        let within = inward.stretch(inward.length(), inward.length() + 2.0 * pen);
        let points = within.samples(16).map(|(point, _)| point);
        let root = points.min_by(|&one, &other| nearness(one).total_cmp(&nearness(other)));
        parts.extend(root.map(|root| Part::new(Kind::Lead, [root, self.tip])));
    }
}
