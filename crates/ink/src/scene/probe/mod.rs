//! Testing a mark against the ink: quickly, whether it holds, and closely, how much of it is there.

mod ends;
mod solids;
mod strokes;

use kurbo::{Point, Vec2};

use super::{Mark, Scene};
use crate::geometry::{Curve, TINY, distance, heading, polygon};
use crate::trace::{Section, section, touches};
pub use solids::rim_samples;
pub use strokes::FATTEST;

/// A quick test takes this many samples at most.
const QUICK_SAMPLES: usize = 12;
/// A thick stroke shorter than this many of its widths is a block.
const LONGEST_BLOCK_IN_WIDTHS: f64 = 3.0;
/// What stands for a thick stroke in a file without widths may lie aside by this share of half its width.
const BARE_TOLERANCE: f64 = 0.3;
/// A frame with a slack of more pens than this cannot say where the paper must be.
const LOOSEST_FOR_PAPER_IN_PENS: f64 = 2.0;

/// What the ink shows of one mark.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    /// How much of the mark is there, from 0 to 1.
    pub share: f64,
    /// The length of stroke or outline that was tested.
    pub length: f64,
    /// The share that lies in ink much wider than a stroke, where any stroke would seem to be.
    pub crowded: f64,
    /// The mean distance from the mark to the middle of its ink.
    pub offset: f64,
}

impl Reading {
    /// The length of stroke or outline that is not there.
    pub fn missing(&self) -> f64 {
        (1.0 - self.share) * self.length
    }

    /// The reading of a statement about paper, which has no length.
    fn of_paper(share: f64) -> Self {
        Self {
            share: share.clamp(0.0, 1.0),
            ..Self::default()
        }
    }
}

/// The ink of a scene, as seen by someone who expects strokes of a certain width.
#[derive(Clone, Copy, Debug)]
pub struct Probe<'a> {
    pub scene: &'a Scene,
    pub pen: f64,
}

impl Scene {
    /// A probe that expects the scene's own pen.
    pub fn probe(&self) -> Probe<'_> {
        Probe {
            scene: self,
            pen: self.pen(),
        }
    }
}

impl Probe<'_> {
    /// Whether `mark` holds, if each of its points may be `slack` from where it is given.
    pub fn holds(&self, mark: &Mark, slack: f64) -> bool {
        if let Some(curves) = self.bare_curves(mark) {
            return curves
                .iter()
                .all(|curve| self.runs_along(curve, slack + BARE_TOLERANCE * mark.half_width()));
        }
        match mark {
            Mark::Stroke(curve) => self.runs_along(curve, slack),
            Mark::Lead(line) => self.runs_along(&self.lead_root(*line), slack),
            Mark::Thick(curve, width) => {
                self.runs_along(curve, slack) && self.thick_share(curve, *width, slack) >= 0.5
            }
            Mark::Solid(corners) => self.is_filled(corners, slack),
            // Loosely placed, a statement about paper holds if it does anywhere within the slack.
            Mark::Stop(line) => self.stops(*line, slack),
            Mark::Clear(_) | Mark::Hollow(_) => {
                self.read(mark, 0.0).share >= 0.5 || slack > LOOSEST_FOR_PAPER_IN_PENS * self.pen
            }
        }
    }

    /// Measures `mark`, counting ink within `slack` of it.
    pub fn read(&self, mark: &Mark, slack: f64) -> Reading {
        if let Some(curves) = self.bare_curves(mark) {
            return self.read_all(&curves, slack + 0.5 + BARE_TOLERANCE * mark.half_width());
        }
        match mark {
            Mark::Stroke(curve) => self.read_curve(curve, slack),
            Mark::Lead(line) => self.read_lead(*line, slack),
            Mark::Thick(curve, width) => self.read_thick(curve, *width, slack),
            Mark::Solid(corners) => self.read_solid(corners, slack),
            Mark::Stop(line) => self.read_stop(*line, slack),
            Mark::Clear(curve) => self.read_clear(curve, slack),
            Mark::Hollow(corners) => self.read_hollow(corners),
        }
    }

    /// The section of the ink at a sample of a curve.
    #[inline]
    pub fn cut(&self, (point, tangent): (Point, Vec2), slack: f64, reach: f64) -> Option<Section> {
        section(self.scene.ink(), point, tangent.turn_90(), slack, reach)
    }

    #[inline]
    fn touches(&self, (point, tangent): (Point, Vec2), slack: f64) -> bool {
        touches(self.scene.ink(), point, tangent.turn_90(), slack)
    }

    /// What stands for `mark` in a file that has no fills or pen widths: its outline or its centre line.
    fn bare_curves(&self, mark: &Mark) -> Option<Vec<Curve>> {
        match mark {
            _ if self.scene.drawing().fills_known => None,
            // Nobody draws a block with one stroke of a pen, so it has an outline.
            Mark::Thick(Curve::Line(line), width)
                if distance(line.p0, line.p1) < LONGEST_BLOCK_IN_WIDTHS * width =>
            {
                let aside = heading(line.p0, line.p1).turn_90() * ((width - self.pen) / 2.0);
                Some(vec![Curve::Line(*line + aside), Curve::Line(*line - aside)])
            }
            Mark::Thick(curve, _) => Some(vec![*curve]),
            Mark::Solid(corners) => Some(polygon::lines(corners).collect()),
            Mark::Hollow(_) => Some(Vec::new()),
            _ => None,
        }
    }

    /// One reading of several curves, each counting by its length.
    fn read_all(&self, curves: &[Curve], slack: f64) -> Reading {
        let readings = curves.iter().map(|curve| self.read_curve(curve, slack));
        readings.fold(Reading::of_paper(1.0), |all, next| Reading {
            share: (all.share * all.length + next.share * next.length)
                / (all.length + next.length).max(TINY),
            length: all.length + next.length,
            ..all
        })
    }
}
