//! Testing a mark against the ink.

use kurbo::{Line, Point, Vec2};

use super::{Mark, Scene};
use crate::ink::geometry::{Curve, distance, heading, polygon, quantile};
use crate::ink::trace::{Section, is_inked, section, touches, usual_break};

/// The share of a mark that must be there for it to hold.
const HOLDS: f64 = 0.75;
/// A quick test takes this many samples at most, a measure four times as many.
const QUICK_SAMPLES: usize = 12;
/// Ink wider than this many pens is not followed as one stroke.
const WIDEST: f64 = 7.0;

/// Ink that runs this many pens from a body is a wire.
const WIRE_IN_PENS: f64 = 5.0;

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
    /// What stands for `mark` in a file that has no fills or pen widths: its outline or its centre line.
    fn bare_curves(&self, mark: &Mark) -> Option<Vec<Curve>> {
        match mark {
            _ if self.scene.drawing().fills_known => None,
            // Nobody draws a block with one stroke of a pen, so it has an outline.
            Mark::Thick(Curve::Line(line), width) if distance(line.p0, line.p1) < 3.0 * width => {
                let aside = heading(line.p0, line.p1).turn_90() * ((width - self.pen) / 2.0);
                Some(vec![Curve::Line(*line + aside), Curve::Line(*line - aside)])
            }
            Mark::Thick(curve, _) => Some(vec![*curve]),
            Mark::Solid(corners) => Some(
                polygon::sides(corners)
                    .map(|(from, to)| Curve::line(from, to))
                    .collect(),
            ),
            Mark::Hollow(_) => Some(Vec::new()),
            _ => None,
        }
    }

    /// Whether `mark` holds, if each of its points may be `slack` from where it is given.
    pub fn holds(&self, mark: &Mark, slack: f64) -> bool {
        if let Some(curves) = self.bare_curves(mark) {
            return curves
                .iter()
                .all(|curve| self.runs_along(curve, slack + 0.3 * mark.half_width()));
        }
        match mark {
            Mark::Stroke(curve) => self.runs_along(curve, slack),
            Mark::Lead(line) => self.runs_along(&self.lead_root(*line), slack),
            Mark::Thick(curve, width) => {
                self.runs_along(curve, slack)
                    && (self.scene.flex > 0.0 || self.thick_share(curve, *width, slack) >= 0.5)
            }
            Mark::Solid(corners) => {
                inner_points(corners).all(|point| self.is_near_ink(point, slack))
            }
            // Loosely placed, a statement about paper holds if it does anywhere within the slack.
            Mark::Stop(line) => self
                .overrun(*line, slack)
                .is_none_or(|overrun| overrun <= self.stop_play(*line) + slack),
            Mark::Clear(_) | Mark::Hollow(_) => {
                self.read(mark, 0.0).share >= 0.5 || slack > 2.0 * self.pen
            }
        }
    }

    /// Measures `mark`, counting ink within `slack` of it.
    pub fn read(&self, mark: &Mark, slack: f64) -> Reading {
        if let Some(curves) = self.bare_curves(mark) {
            let readings = curves
                .iter()
                .map(|curve| self.read_curve(curve, slack + 0.5 + 0.3 * mark.half_width()));
            return readings.fold(
                Reading {
                    share: 1.0,
                    ..Reading::default()
                },
                |all, next| Reading {
                    share: (all.share * all.length + next.share * next.length)
                        / (all.length + next.length).max(1e-9),
                    length: all.length + next.length,
                    ..all
                },
            );
        }
        let only = |share: f64| Reading {
            share: share.clamp(0.0, 1.0),
            ..Reading::default()
        };
        match mark {
            Mark::Stroke(curve) => self.read_curve(curve, slack),
            Mark::Lead(line) => {
                let [root, whole] = [self.lead_root(*line), Curve::Line(*line)]
                    .map(|curve| self.read_curve(&curve, slack + 0.5));
                Reading {
                    share: root.share.max(whole.share),
                    ..root
                }
            }
            Mark::Thick(curve, width) => {
                let reading = self.read_curve(curve, slack);
                let share = reading
                    .share
                    .min(self.thick_share(curve, *width, slack) / 0.6);
                Reading {
                    share,
                    crowded: 0.0,
                    offset: self.thick_offset(curve, *width, slack),
                    ..reading
                }
            }
            Mark::Solid(corners) => self.read_solid(corners, slack),
            Mark::Stop(line) => {
                let overrun = self.overrun(*line, slack).unwrap_or(0.0);
                only(2.0 - overrun / (self.stop_play(*line) + slack))
            }
            Mark::Clear(curve) => {
                let near = |ink, (point, tangent): (Point, Vec2)| {
                    touches(ink, point, tangent.turn_90(), slack.min(0.5 * self.pen))
                };
                let drawing = self.scene.drawing();
                let inked = curve.samples(QUICK_SAMPLES).filter(|&sample| {
                    near(&drawing.ink, sample) && !near(&drawing.lettering, sample)
                });
                only(3.0 * (0.95 - inked.count() as f64 / QUICK_SAMPLES as f64))
            }
            Mark::Hollow(corners) => only(4.0 * (1.0 - self.filled_share(corners))),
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

    /// The stretch of a lead that must be there: drawings differ in how soon a wire may turn.
    fn lead_root(&self, lead: Line) -> Curve {
        let whole = Curve::Line(lead);
        whole.stretch(
            0.0,
            (0.6 * whole.length())
                .max(4.0 * self.pen)
                .min(whole.length()),
        )
    }

    /// Whether a wire runs along `lead`, for a few pens at least. Any ink at all passes for a short lead.
    pub fn is_wired(&self, lead: Line, slack: f64) -> bool {
        const SAMPLES: usize = 6;
        let (root, pen) = (self.lead_root(lead), self.scene.pen());
        // A picture of one symbol ends where its leads do.
        let beyond = lead.p1 + heading(lead.p0, lead.p1) * 2.0 * pen;
        let is_cut_off = !self.scene.extent.inflate(pen, pen).contains(beyond);
        if is_cut_off
            && self.touches(
                (lead.p1.lerp(lead.p0, 0.3), heading(lead.p0, lead.p1)),
                slack,
            )
        {
            return true;
        }
        let wire = root.stretch(
            0.5 * pen + 0.15 * root.length(),
            root.length().max(WIRE_IN_PENS * pen),
        );
        let widest = 2.0 * self.pen + 1.0;
        let cuts = wire
            .samples(SAMPLES)
            .filter_map(|sample| self.cut(sample, slack + 0.5, widest + 1.0));
        let (thin, wide): (Vec<Section>, Vec<Section>) =
            cuts.partition(|cut| cut.width() <= widest);
        let mut middles: Vec<f64> = thin.iter().map(Section::middle).collect();
        let usual = quantile(&mut middles, 0.5).unwrap_or(0.0);
        let play = 0.5 + 0.15 * pen + 0.03 * wire.length();
        let along = middles
            .iter()
            .filter(|&&middle| (middle - usual).abs() <= play)
            .count();
        along >= 2 && along + wide.len() >= SAMPLES - 1
    }

    fn runs_along(&self, curve: &Curve, slack: f64) -> bool {
        let length = curve.length();
        // An end that is out by the slack must not count against the stroke.
        let trim = if curve.is_circle() {
            0.0
        } else {
            (0.5 * slack).min(0.25 * length)
        };
        let count = ((length / 2.0) as usize).clamp(2, QUICK_SAMPLES);
        let allowed =
            (count as f64 * (usual_break(self.pen) / length).clamp(1.0 - HOLDS, 0.5)) as usize;
        let mut misses = (curve.stretch(trim, length - trim).samples(count))
            .filter(|&sample| !self.touches(sample, slack));
        misses.nth(allowed).is_none()
    }

    fn read_curve(&self, curve: &Curve, slack: f64) -> Reading {
        let length = curve.length();
        let count = ((length / 1.2) as usize).clamp(2, 4 * QUICK_SAMPLES);
        let deep = 2.0 * self.pen + 1.0;
        let (mut inked, mut clean, mut offset) = (0.0, 0.0_f64, 0.0);

        for cut in curve
            .samples(count)
            .filter_map(|sample| self.cut(sample, slack, deep + 1.0))
        {
            inked += 1.0;
            if cut.width() <= deep {
                clean += 1.0;
                offset += cut.middle().abs();
            }
        }
        Reading {
            share: inked / count as f64,
            length,
            crowded: (inked - clean) / count as f64,
            offset: offset / clean.max(1.0),
        }
    }

    /// The share of `curve` where the ink is about `width` wide.
    fn thick_share(&self, curve: &Curve, width: f64, slack: f64) -> f64 {
        let (least, most) = (0.62 * width, 1.5 * width + self.pen);
        let cuts = curve
            .samples(QUICK_SAMPLES)
            .filter_map(|sample| self.cut(sample, slack, most));
        cuts.filter(|cut| (least..=most).contains(&cut.width()))
            .count() as f64
            / QUICK_SAMPLES as f64
    }

    /// How far the edges of the ink along `curve` lie from those of a stroke of `width`, junctions aside.
    fn thick_offset(&self, curve: &Curve, width: f64, slack: f64) -> f64 {
        let cuts = curve
            .samples(QUICK_SAMPLES)
            .filter_map(|sample| self.cut(sample, slack, 2.0 * width));
        let mut offsets: Vec<f64> = cuts
            .map(|cut| cut.middle().abs().max(0.25 * (cut.width() - width).abs()))
            .collect();
        quantile(&mut offsets, 0.5).unwrap_or(0.0)
    }

    /// A solid needs ink inside. It is crowded where it has no paper outside, which a stroke on its edge has.
    fn read_solid(&self, corners: &[Point], slack: f64) -> Reading {
        let edge = self.pen / 2.0;

        let (mut count, mut inked, mut exposed, mut offset) = (0.0_f64, 0.0, 0.0_f64, 0.0);
        for sample in rim_samples(corners, 1.5) {
            count += 1.0;
            let Some(cut) = self.cut(sample, slack, 2.0 * edge + slack + 2.0) else {
                continue;
            };
            inked += 1.0;
            if cut.high <= edge + slack + 1.0 {
                exposed += 1.0;
                offset += (cut.high - edge).abs();
            }
        }
        let count = count.max(1.0);
        let share = (inked / count).min(self.filled_share(corners).powi(3));
        let length = polygon::sides(corners)
            .map(|(from, to)| distance(from, to))
            .sum();
        Reading {
            share,
            length,
            crowded: 1.3 * (inked - exposed) / count,
            offset: offset / exposed.max(1.0),
        }
    }

    fn filled_share(&self, corners: &[Point]) -> f64 {
        const GRID: usize = 9;
        let bounds = polygon::bounds(corners.iter().copied());
        let cell = |index: usize| (index as f64 + 0.5) / GRID as f64;
        let grid = (0..GRID * GRID).map(|index| {
            bounds.origin()
                + Vec2::new(
                    bounds.width() * cell(index % GRID),
                    bounds.height() * cell(index / GRID),
                )
        });
        let inside = grid
            .filter(|&point| polygon::contains(corners, point))
            .chain(inner_points(corners));
        let (inked, count) = inside.fold((0, 0), |(inked, count), point| {
            (
                inked + usize::from(is_inked(self.scene.ink(), point)),
                count + 1,
            )
        });
        inked as f64 / f64::from(count.max(1))
    }

    fn is_near_ink(&self, point: Point, slack: f64) -> bool {
        [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)]
            .into_iter()
            .any(|normal| touches(self.scene.ink(), point, normal, slack))
    }

    /// How far a stroke may run past where it should stop.
    fn stop_play(&self, line: Line) -> f64 {
        (0.12 * distance(line.p0, line.p1)).max(self.pen + 1.5)
    }

    /// How far the stroke along `line` runs past its end, if there is a stroke at all.
    pub fn overrun(&self, line: Line, slack: f64) -> Option<f64> {
        let (way, length) = (heading(line.p0, line.p1), distance(line.p0, line.p1));
        let back = (0.25 * length).min(slack + 2.0 * self.pen);
        let start = line.p1 - way * back;
        // Follow the stroke's own middle. Of two cuts, the narrower is the less likely to meet a crossing.
        let cuts = [0.0, 2.0].into_iter().filter_map(|pens| {
            self.cut(
                (start - way * (pens * self.pen).min(0.2 * length), way),
                slack,
                WIDEST * self.pen,
            )
        });
        let cut = cuts.min_by(|one, other| one.width().total_cmp(&other.width()))?;
        let is_clean = cut.width() < WIDEST * self.pen;
        let start = start
            + way.turn_90()
                * if is_clean {
                    cut.middle()
                } else {
                    cut.low.max(cut.high.min(0.0))
                };
        let cap = if is_clean { cut.width() } else { self.pen } / 2.0;
        let farthest = back + cap + slack + 3.0 * self.stop_play(line);
        let inked = |&step: &f64| step <= farthest && self.touches((start + way * step, way), 0.6);
        let run = (1..).map(f64::from).take_while(inked).last().unwrap_or(0.0);
        Some(run + 0.5 - back - cap)
    }
}

/// Samples of a polygon's sides, about `spacing` apart, whose tangents have the outside on their right.
pub fn rim_samples(corners: &[Point], spacing: f64) -> impl Iterator<Item = (Point, Vec2)> + '_ {
    let clockwise = polygon::signed_area(corners) > 0.0;
    polygon::sides(corners).flat_map(move |(from, to)| {
        let side = if clockwise {
            Curve::line(to, from)
        } else {
            Curve::line(from, to)
        };
        side.samples(((side.length() / spacing) as usize).clamp(1, QUICK_SAMPLES))
    })
}

/// A few points well inside a polygon.
fn inner_points(corners: &[Point]) -> impl Iterator<Item = Point> + '_ {
    let centre = polygon::centre(corners);
    let towards_corners = corners.iter().map(move |&corner| centre.lerp(corner, 0.5));
    [centre]
        .into_iter()
        .chain(towards_corners)
        .filter(|&point| polygon::contains(corners, point))
}
