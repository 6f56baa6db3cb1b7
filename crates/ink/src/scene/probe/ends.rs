//! What becomes of a stroke at the edge of a symbol: it leaves as a wire, or it stops.

use kurbo::Line;

use super::{Probe, Reading};
use crate::geometry::{Curve, distance, heading, quantile};
use crate::trace::Section;

/// Drawings differ in how soon a wire may turn, so only this share of a lead must be there,
const ROOT_SHARE: f64 = 0.6;
/// or this many pens if that is more.
const SHORTEST_ROOT_IN_PENS: f64 = 4.0;
/// Ink that runs this many pens from a body is a wire.
const WIRE_IN_PENS: f64 = 5.0;
/// The body's own ink swells this share of a lead's root, so a wire is looked for past it.
const SWOLLEN_SHARE: f64 = 0.15;
/// A lead that is cut off is looked for this share of its length short of its end.
const SHORT_OF_THE_CUT: f64 = 0.3;
/// A wire's middle wanders by half a pixel, this share of a pen, and this share of its length.
const WANDER_IN_PENS: f64 = 0.15;
const WANDER_BY_LENGTH: f64 = 0.03;

/// A stroke may run past where it should stop by this share of its length,
const STOP_TOLERANCE_SHARE: f64 = 0.12;
/// or by a pen and this many pixels if that is more.
const STOP_TOLERANCE_IN_PIXELS: f64 = 1.5;
/// An overrun is followed for this many times the tolerance. Farther, it reads the same.
const FOLLOWED_TOLERANCES: f64 = 3.0;
/// A stroke is picked up at most this share of its length before its end,
const PICK_UP_SHARE: f64 = 0.25;
/// and once more this many pens, or at most this share, before that.
const SECOND_CUT_IN_PENS: f64 = 2.0;
const SECOND_CUT_SHARE: f64 = 0.2;
/// Ink wider than this many pens is not followed as one stroke.
const WIDEST_IN_PENS: f64 = 7.0;
/// A stroke's middle is followed within this many pixels, which takes in the next pixel on a slant.
const FOLLOWING_SLACK: f64 = 0.6;

impl Probe<'_> {
    /// The stretch of a lead that must be there.
    pub(super) fn lead_root(&self, lead: Line) -> Curve {
        let whole = Curve::Line(lead);
        let length = (ROOT_SHARE * whole.length()).max(SHORTEST_ROOT_IN_PENS * self.pen);
        whole.stretch(0.0, length.min(whole.length()))
    }

    pub(super) fn read_lead(&self, lead: Line, slack: f64) -> Reading {
        let [root, whole] = [self.lead_root(lead), Curve::Line(lead)]
            .map(|curve| self.read_curve(&curve, slack + 0.5));
        Reading {
            share: root.share.max(whole.share),
            ..root
        }
    }

    /// Whether a wire runs along `lead`, for a few pens at least. Any ink at all passes for a short lead.
    pub fn is_wired(&self, lead: Line, slack: f64) -> bool {
        self.runs_off_the_drawing(lead, slack) || self.runs_straight_on(lead, slack)
    }

    /// A picture of one symbol ends where its leads do.
    fn runs_off_the_drawing(&self, lead: Line, slack: f64) -> bool {
        let (way, pen) = (heading(lead.p0, lead.p1), self.scene.pen());
        let beyond = lead.p1 + way * 2.0 * pen;
        !self.scene.extent.inflate(pen, pen).contains(beyond)
            && self.touches((lead.p1.lerp(lead.p0, SHORT_OF_THE_CUT), way), slack)
    }

    /// Crossings and junction dots may hide all but two samples of a wire, and a break one.
    fn runs_straight_on(&self, lead: Line, slack: f64) -> bool {
        const SAMPLES: usize = 6;
        let (root, pen) = (self.lead_root(lead), self.scene.pen());
        let wire = root.stretch(
            pen / 2.0 + SWOLLEN_SHARE * root.length(),
            root.length().max(WIRE_IN_PENS * pen),
        );
        let widest = self.widest_stroke();
        let cuts = wire
            .samples(SAMPLES)
            .filter_map(|sample| self.cut(sample, slack + 0.5, widest + 1.0));
        let (thin, wide): (Vec<Section>, Vec<Section>) =
            cuts.partition(|cut| cut.width() <= widest);
        let mut middles: Vec<f64> = thin.iter().map(Section::middle).collect();
        let usual = quantile(&mut middles, 0.5).unwrap_or(0.0);
        let tolerance = 0.5 + WANDER_IN_PENS * pen + WANDER_BY_LENGTH * wire.length();
        let along = middles
            .iter()
            .filter(|&&middle| (middle - usual).abs() <= tolerance)
            .count();
        along >= 2 && along + wide.len() >= SAMPLES - 1
    }

    pub(super) fn stops(&self, line: Line, slack: f64) -> bool {
        self.overrun(line, slack)
            .is_none_or(|overrun| overrun <= self.stop_tolerance(line) + slack)
    }

    /// The reading is whole within the tolerance, and nothing at twice the tolerance.
    pub(super) fn read_stop(&self, line: Line, slack: f64) -> Reading {
        let overrun = self.overrun(line, slack).unwrap_or(0.0);
        Reading::of_paper(2.0 - overrun / (self.stop_tolerance(line) + slack))
    }

    /// How far a stroke may run past where it should stop.
    fn stop_tolerance(&self, line: Line) -> f64 {
        (STOP_TOLERANCE_SHARE * distance(line.p0, line.p1)).max(self.pen + STOP_TOLERANCE_IN_PIXELS)
    }

    /// How far the stroke along `line` runs past its end, if there is a stroke at all.
    pub fn overrun(&self, line: Line, slack: f64) -> Option<f64> {
        let (way, length) = (heading(line.p0, line.p1), distance(line.p0, line.p1));
        let back = (PICK_UP_SHARE * length).min(slack + 2.0 * self.pen);
        let (start, widest) = (line.p1 - way * back, WIDEST_IN_PENS * self.pen);
        // Follow the stroke's own middle. Of two cuts, the narrower is the less likely to meet a crossing.
        let second = (SECOND_CUT_IN_PENS * self.pen).min(SECOND_CUT_SHARE * length);
        let cuts = [0.0, second]
            .into_iter()
            .filter_map(|earlier| self.cut((start - way * earlier, way), slack, widest));
        let cut = cuts.min_by(|one, other| one.width().total_cmp(&other.width()))?;
        let (aside, width) = match cut.width() < widest {
            true => (cut.middle(), cut.width()),
            false => (cut.low.max(cut.high.min(0.0)), self.pen),
        };
        let (start, cap) = (start + way.turn_90() * aside, width / 2.0);
        let farthest = back + cap + slack + FOLLOWED_TOLERANCES * self.stop_tolerance(line);
        let inked = |&step: &f64| {
            step <= farthest && self.touches((start + way * step, way), FOLLOWING_SLACK)
        };
        let run = (1..).map(f64::from).take_while(inked).last().unwrap_or(0.0);
        Some(run + 0.5 - back - cap)
    }
}
