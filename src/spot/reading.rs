//! What the ink shows at each sample of a posed template.

use kurbo::{Point, Rect};
use smallvec::SmallVec;

use super::pose::Pose;
use super::template::{Sample, SampleKind, Template};
use crate::ink::geometry::{quantile, scale_of};
use crate::ink::plot::Shade;

/// Ink is darker than its paper by this many levels at least, and by this share of the symbol's own tone.
const FAINTEST: f32 = 18.0;
const FAINTEST_SHARE: f32 = 0.3;
/// The paper is as light as this share of so many points about the symbol.
const PAPER_SHARE: f64 = 0.18;
const PAPER_POINTS: usize = 8;
/// Two strokes show apart if this many pixels of paper lie between them.
const PARTING: f64 = 1.2;
/// A stroke may be this many times as wide as expected, and so many pixels more. Wider ink has other ink in it.
const FATTEST: f64 = 1.7;
const BLUR: f64 = 1.5;

/// How one symbol is drawn, as measured on the symbol itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inking {
    /// The darkness of its paper, and how much darker its strokes are.
    pub paper: f32,
    pub tone: f32,
    /// The tone of the darker strokes of its body. A hairline is black only where it happens to fill its pixels.
    pub full_tone: f32,
    /// The width of its thin strokes, in pixels.
    pub pen: f64,
}

impl Inking {
    /// The darkness above which a point has the symbol's tone, give or take a half.
    #[inline]
    pub fn least_dark(&self) -> f32 {
        self.paper + (self.tone / 2.0).max(FAINTEST)
    }
}

/// The ink at one sample.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reading {
    /// How far along the normal it lies from its place, in pixels, if that can be told.
    pub offset: Option<f64>,
    /// Its width and what that should be, where both its edges show.
    pub widths: Option<(f64, f64)>,
    pub depth: f32,
    /// How many of its edges should show, and how many of those are lost in other ink.
    pub open: u8,
    pub buried: u8,
}

/// Reads the samples of one template in one pose.
pub(super) struct Reader<'a> {
    pub shade: &'a Shade,
    pub template: &'a Template,
    pub pose: Pose,
    pub inking: Inking,
    pub scale: f64,
}

impl<'a> Reader<'a> {
    /// Until it has [learned](Self::learn) better, it expects the template's own pen and the faintest ink.
    pub fn new(shade: &'a Shade, template: &'a Template, pose: Pose) -> Self {
        let (bounds, margin) = (template.bounds, template.size / 5.0 + 2.0 * template.pen);
        let Rect { x0, y0, x1, y1 } = bounds.inflate(margin, margin);
        let outside = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
            .into_iter()
            .map(Point::from);
        let inside = template
            .inside
            .iter()
            .step_by(template.inside.len().div_ceil(PAPER_POINTS).max(1));
        let points = outside.chain(inside.map(|spot| spot.point));
        let mut levels: SmallVec<[f64; 16]> = points
            .map(|point| shade.at(pose.at(point)).into())
            .collect();
        let scale = scale_of(pose.rigid);
        Self {
            inking: Inking {
                paper: quantile(&mut levels, PAPER_SHARE).unwrap_or(0.0) as f32,
                tone: 0.0,
                full_tone: 0.0,
                pen: template.pen * scale,
            },
            shade,
            template,
            pose,
            scale,
        }
    }

    pub fn move_to(&mut self, pose: Pose) {
        (self.pose, self.scale) = (pose, scale_of(pose.rigid));
    }

    /// Takes the tone and the pen from some readings.
    pub fn learn(&mut self, readings: &[(&Sample, Reading)]) {
        let list = SmallVec::<[f64; 48]>::new;
        let (mut depths, mut of_body, mut widths) = (list(), list(), list());
        for (sample, one) in readings {
            depths.push(one.depth.into());
            if self.template.claims[sample.claim].mark.is_body() {
                of_body.push(one.depth.into());
            }
            if let (Some((width, _)), SampleKind::Thin, false, 2) =
                (one.widths, sample.kind, sample.is_spare, one.open)
            {
                widths.push(width);
            }
        }
        self.inking.tone = quantile(&mut depths, 0.5).unwrap_or(0.0) as f32;
        self.inking.full_tone = quantile(&mut of_body, 0.7).unwrap_or(0.0) as f32;
        // Junctions only widen a stroke, so its width is taken a little below the median.
        self.inking.pen = quantile(&mut widths, 0.4).unwrap_or(self.inking.pen);
    }

    /// Whether a point of the template is as dark as the symbol's ink, give or take a half.
    pub fn is_dark(&self, point: Point) -> bool {
        self.is_dark_on_page(self.pose.at(point))
    }

    #[inline]
    pub fn is_dark_on_page(&self, point: Point) -> bool {
        self.shade.at(point) > self.inking.least_dark()
    }

    /// The ink within `slack` pixels of a sample, if there is any.
    #[inline]
    pub fn read(&self, sample: &Sample, slack: f64) -> Option<Reading> {
        let Inking {
            paper, tone, pen, ..
        } = self.inking;
        let (width, tolerance) = match sample.kind {
            SampleKind::Thick(width) => ((width - self.template.pen) * self.scale + pen, 0.0),
            SampleKind::End(tolerance, _) => (pen, (tolerance * self.scale).max(pen)),
            _ => (pen, 0.0),
        };
        // The pen is unknown until the first reading, and may be far bolder than the template's.
        let widest = FATTEST * width + BLUR + if tone == 0.0 { width + BLUR } else { 0.0 };
        let reach = slack + widest / 2.0 + tolerance;
        let place = (
            self.pose.at(sample.point),
            self.pose.turned(sample.normal, self.scale),
        );
        let cut = self.shade.cut(
            place,
            [slack, reach],
            [paper, FAINTEST.max(FAINTEST_SHARE * tone)],
        )?;
        let [low, high] = cut.edges;
        let is_stroke = matches!(sample.kind, SampleKind::Thin | SampleKind::Thick(_));
        let is_whole = is_stroke && high - low <= widest;
        let (near, far) = (low + width / 2.0, high - width / 2.0);
        let mut reading = Reading {
            widths: is_whole.then_some((high - low, width)),
            depth: cut.depth,
            ..Reading::default()
        };
        for (room, edge, offset, other) in [
            (sample.room[0], -low, near, far),
            (sample.room[1], high, far, near),
        ] {
            if room * self.scale > pen + PARTING {
                // Of two edges that lie too far apart, the one that is farther from its place belongs to other ink.
                let is_buried =
                    !is_whole && (edge > reach || (is_stroke && offset.abs() > other.abs()));
                reading.open += 1;
                reading.buried += u8::from(is_buried);
                reading.offset = reading.offset.or((!is_buried).then_some(offset));
            }
        }
        if is_whole && reading.open != 1 {
            reading.offset = Some((low + high) / 2.0);
        }
        // A bold stroke may end flat or in a cap, so an end anywhere between the two is in its place.
        if let (SampleKind::End(_, cap), Some(offset)) = (sample.kind, &mut reading.offset) {
            *offset -= offset.clamp(0.0, cap * self.scale);
        }
        Some(reading)
    }
}
