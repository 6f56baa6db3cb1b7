//! Stubs: what is left of the wires when a symbol is cut close out of a sheet.

use kurbo::{Point, Rect, Vec2};

use super::part::{Part, ShapeKind, distance_to, marks_of};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::{Curve, distance, least};
use crate::ink::trace::{Section, is_inked, section};

/// A stub is between these many pens long. A longer wire is traced as a stroke of its own.
const LENGTH_IN_PENS: std::ops::Range<f64> = 0.6..2.6;
const WIDEST_IN_PENS: f64 = 3.2;
/// Its tip is within this many pens of the edge of the example's ink.
const OUTERMOST_IN_PENS: f64 = 0.8;

// All these are in pens.
/// Its width is taken this far in, past its rounded tip, and holds give or take this much on each side.
const PAST_THE_TIP: f64 = 0.3;
const EVEN: f64 = 0.25;
/// What it meets is looked at this far past its neck, and this far to either side.
const PAST_THE_NECK: f64 = 0.55;
const LOOKED_ASIDE: f64 = 6.0;
/// At a tee the ink there spreads this much on each side, and this much in all.
const TEE_EACH_SIDE: f64 = 0.4;
const TEE_IN_ALL: f64 = 1.7;
/// At a bend it spreads this much on one side, and at most this much on the other.
const BEND_INSIDE: f64 = 0.6;
const BEND_OUTSIDE: f64 = 0.1;
/// The end of an arc curves away too, but from its very tip. A bent stub keeps this close to its line for this long.
const STRAIGHT: f64 = 0.2;
const SHORTEST_BENT: f64 = 0.8;
/// Behind a bend, there is paper at one of these depths.
const BEHIND_A_BEND: [f64; 3] = [0.9, 1.3, 1.7];
/// A traced stroke is the stub itself if it is no more than this much longer: it runs on to the body's centre line.
const OWN_STROKE_LONGER: f64 = 1.8;
/// A bend turns this far past the neck. It joins a free end within this distance, by a stroke if that is this far aside.
const BEND_DEPTH: f64 = 0.2;
const FARTHEST_FREE_END: f64 = 3.0;
const FREE_END_ASIDE: f64 = 0.7;
/// Any other stub has its root on the body, within this distance of the neck.
const DEEPEST_ROOT: f64 = 2.0;

/// A tee shorter than this share of its width is a bump on the outline.
const SQUATTEST: f64 = 0.2;
/// Of points as near to the body, the root is the nearest to the neck: that distance counts this much.
const NECK_WEIGHT: f64 = 0.1;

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
    let across = inward.turn_90();
    let cut = |depth: f64| section(ink, tip + inward * depth, across, 1.0, LOOKED_ASIDE * pen);
    let own =
        cut((PAST_THE_TIP * pen).round()).filter(|own| own.width() <= WIDEST_IN_PENS * pen)?;
    let spread = |cut: Section| [own.low - cut.low, cut.high - own.high];
    let is_even =
        |depth: &f64| cut(*depth).is_some_and(|cut| spread(cut).iter().all(|&by| by <= EVEN * pen));
    let length = (0..).map(f64::from).take_while(is_even).count() as f64;
    let [one, other] = spread(cut(length + PAST_THE_NECK * pen)?);
    let is_tee = one.min(other) >= TEE_EACH_SIDE * pen
        && one + other >= TEE_IN_ALL * pen
        && length >= SQUATTEST * own.width();
    let is_straight = cut(length - 1.0)
        .is_some_and(|last| (last.middle() - own.middle()).abs() <= STRAIGHT * pen);
    let tip = tip + across * own.middle();
    let is_bend = is_straight
        && one.max(other) >= BEND_INSIDE * pen
        && one.min(other) <= BEND_OUTSIDE * pen
        && length >= SHORTEST_BENT * pen
        && (BEHIND_A_BEND.iter()).any(|pens| !is_inked(ink, tip + inward * (length + pens * pen)));
    (LENGTH_IN_PENS.contains(&(length / pen)) && (is_tee || is_bend)).then(|| Stub {
        tip,
        neck: tip + inward * length,
        width: own.width(),
        is_bend,
    })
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
            let is_short = part.size() < distance(self.tip, self.neck) + OWN_STROKE_LONGER * pen;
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
        let bend = self.is_bend.then(|| self.join_bend(parts, pen)).flatten();
        let root = bend.or_else(|| self.root_on(parts, pen));
        parts.extend(root.map(|root| Part::new(ShapeKind::Lead, [root, self.tip])));
    }

    /// Joins it to the free end of the stroke that it bends into, and gives its root.
    fn join_bend(&self, parts: &mut Vec<Part>, pen: f64) -> Option<Point> {
        let inward = Curve::line(self.tip, self.neck);
        let root = inward.at(inward.length() + BEND_DEPTH * pen).0;
        let strokes = parts.iter().filter(|part| part.kind == ShapeKind::Stroke);
        let free = strokes
            .flat_map(|part| part.points.clone())
            .filter(|&end| parts.iter().filter(|part| part.distance(end) < pen).count() == 1);
        let end = least(free, |&end| distance(end, root))
            .filter(|&end| distance(end, root) < FARTHEST_FREE_END * pen)?;
        if inward.aside(end) <= FREE_END_ASIDE * pen {
            return Some(inward.at(inward.along(end)).0);
        }
        // The stroke that it bends into was too short to be seen.
        parts.push(Part::new(ShapeKind::Stroke, [root, end]));
        Some(root)
    }

    fn root_on(&self, parts: &[Part], pen: f64) -> Option<Point> {
        const SAMPLES: usize = 16;
        let (marks, inward) = (marks_of(parts), Curve::line(self.tip, self.neck));
        let within = inward.stretch(inward.length(), inward.length() + DEEPEST_ROOT * pen);
        least(within.samples(SAMPLES).map(|(point, _)| point), |&point| {
            distance_to(&marks, point) + NECK_WEIGHT * distance(point, self.neck)
        })
    }
}
