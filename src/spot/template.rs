//! The ink that a rule asks for, as points to test. Lengths are in the units of the rule's frame.

use kurbo::{Affine, Line, Point, Rect, Vec2};

use super::strokes::Strokes;
use crate::ink::geometry::{Curve, diagonal, distance, heading, polygon};
use crate::ink::scene::{Mark, mark};

/// Strokes are sampled this many times along the symbol's size, and in all no more often than this.
const SAMPLES_ACROSS: f64 = 26.0;
const MOST_SAMPLES: f64 = 320.0;
/// Paper and fills are sampled on a grid with so many points along the symbol's size.
const GRID: f64 = 20.0;
/// The paper inside it is sampled so many times each way, as if it were at most this many times as long as broad.
const PAPER_GRID: f64 = 15.0;
const NARROWEST: f64 = 5.0;
/// A wire may turn after this share of a lead.
const ROOT_SHARE: f64 = 0.6;
/// A port is tested along this many pens at least.
const SHORTEST_PORT: f64 = 3.5;
/// A part of this share of the symbol's size counts in full. A shorter one is a detail.
const WHOLE_PART: f64 = 0.3;
/// A rule that states no pen is taken to have one of this share of its size.
const USUAL_PEN: f64 = 0.025;
/// Other strokes are looked for at these many pens beside a sample.
const BESIDE_IN_PENS: [f64; 3] = [1.0, 1.7, 2.6];
/// A thick stroke shorter than this many of its widths is a block, which a file without widths outlines.
const LONGEST_BLOCK: f64 = 3.0;

/// No symbol reaches so many units from its origin.
const FARTHEST: f64 = 1e6;

/// A mark that a literal asks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub mark: Mark,
    /// The position of the literal in the rule's body.
    pub literal: usize,
    /// It is a port, which may lack its wire.
    pub is_optional: bool,
}

impl Claim {
    pub fn mapped(&self, map: Affine) -> Self {
        Self {
            mark: self.mark.mapped(map),
            ..*self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SampleKind {
    Thin,
    /// With its width.
    Thick(f64),
    /// The edge of a fill, whose normal points out.
    Rim,
    /// Where a stroke stops, with how far it may run on, and how much of that may be its cap. The normal points along it.
    End(f64, f64),
}

/// A place to cut across the ink.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub point: Point,
    pub normal: Vec2,
    pub kind: SampleKind,
    /// How far away the symbol's next stroke is, against the normal and with it.
    pub room: [f64; 2],
    /// The length of stroke that it stands for.
    pub weight: f64,
    pub claim: usize,
    /// It counts where it is there, and costs nothing where it is not.
    pub is_spare: bool,
    /// No earlier mark has its ink.
    pub is_fresh: bool,
}

/// A point that should be paper, or in a fill ink.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub point: Point,
    /// How far it is from the middle of the nearest stroke, or from the rim of its fill.
    pub room: f64,
}

#[derive(Clone, Debug)]
pub struct Template {
    pub claims: Vec<Claim>,
    pub pen: f64,
    /// The box round its body, and the diagonal of that.
    pub bounds: Rect,
    pub size: f64,
    /// That of the hull of its body.
    pub area: f64,
    /// About how many telling strokes it has. An arc counts as two, and a circle or a fill as three.
    pub richness: f64,
    /// Its zigzags or coils have another count than its rule states, which costs as much as a bend.
    pub is_recounted: bool,
    /// The marks that are tested, each with the position of its claim.
    pub(super) marks: Vec<(usize, Mark)>,
    pub(super) strokes: Strokes,
    pub(super) samples: Vec<Sample>,
    /// For each claim, its share of a whole part, and the points that it wants filled or bare.
    pub(super) parts: Vec<(f64, Vec<Spot>)>,
    /// Paper within the hull of its body.
    pub(super) inside: Vec<Spot>,
    /// Each straight stroke towards an end where it only turns a corner.
    pub(super) corners: Vec<Line>,
}

impl Template {
    /// `None` if the claims have no body. Without `fills_known`, outlines stand for fills.
    pub fn new(claims: Vec<Claim>, pen: Option<f64>, fills_known: bool) -> Option<Self> {
        let body = || {
            claims
                .iter()
                .map(|claim| &claim.mark)
                .filter(|mark| mark.is_body())
        };
        if !claims.iter().all(|claim| claim.mark.lies_within(FARTHEST)) {
            return None;
        }
        let bounds = mark::bounds(body());
        let size = Some(diagonal(bounds)).filter(|size| size.is_normal())?;
        let pen = pen
            .filter(|&pen| pen > 0.0)
            .unwrap_or(USUAL_PEN * size)
            .min(size);
        let tested = |(at, claim): (usize, &Claim)| {
            let marks = if fills_known {
                vec![claim.mark.clone()]
            } else {
                bare(&claim.mark, pen)
            };
            marks.into_iter().map(move |mark| (at, mark))
        };
        let marks: Vec<_> = claims.iter().enumerate().flat_map(tested).collect();
        let mut template = Self {
            richness: (claims
                .iter()
                .filter(|claim| claim.mark.curve().is_some() || claim.mark.is_body()))
            .map(|claim| {
                telling(&claim.mark, size, pen)
                    * if claim.mark.is_body() {
                        1.0
                    } else if claim.is_optional {
                        0.0
                    } else {
                        0.5
                    }
            })
            .sum(),
            strokes: Strokes::of(marks.iter().map(|(_, mark)| mark), pen),
            parts: vec![(0.0, Vec::new()); claims.len()],
            claims,
            pen,
            bounds,
            size,
            area: 0.0,
            is_recounted: false,
            marks,
            samples: Vec::new(),
            inside: Vec::new(),
            corners: Vec::new(),
        };
        template.sample_marks();
        template.sample_paper();
        template.find_corners();
        Some(template)
    }

    pub(super) fn body(&self) -> impl Iterator<Item = &Mark> {
        self.marks
            .iter()
            .map(|(_, mark)| mark)
            .filter(|mark| mark.is_body())
    }

    fn sample_marks(&mut self) {
        let length: f64 = self.marks.iter().map(|(_, mark)| length_of(mark)).sum();
        let spacing = (self.size / SAMPLES_ACROSS).max(length / MOST_SAMPLES);
        for (claim, mark) in self.marks.clone() {
            self.parts[claim].0 += length_of(&mark) / (WHOLE_PART * self.size);
            match &mark {
                Mark::Stroke(curve) => {
                    self.add_samples(claim, curve, SampleKind::Thin, spacing, f64::INFINITY)
                }
                Mark::Thick(curve, width) => self.add_samples(
                    claim,
                    curve,
                    SampleKind::Thick(*width),
                    spacing,
                    f64::INFINITY,
                ),
                Mark::Lead(line) => {
                    let root = if self.claims[claim].is_optional {
                        0.0
                    } else {
                        ROOT_SHARE
                    };
                    // A stub that is no longer than the body's own stroke is wide would always seem wired.
                    let length = distance(line.p0, line.p1).max(if root == 0.0 {
                        SHORTEST_PORT * self.pen
                    } else {
                        0.0
                    });
                    let tested = Curve::line(line.p0, line.p0 + heading(line.p0, line.p1) * length);
                    self.add_samples(claim, &tested, SampleKind::Thin, spacing, root);
                }
                Mark::Solid(corners) => {
                    let is_clockwise = polygon::signed_area(corners) > 0.0;
                    for (from, to) in polygon::sides(corners).filter(|(from, to)| from != to) {
                        let side = if is_clockwise {
                            Curve::line(to, from)
                        } else {
                            Curve::line(from, to)
                        };
                        self.add_samples(claim, &side, SampleKind::Rim, spacing, f64::INFINITY);
                    }
                    self.parts[claim].1 =
                        spots_within(corners, |point| polygon::depth(corners, point));
                }
                Mark::Stop(line) => self.add_end(claim, *line),
                Mark::Clear(curve) => {
                    let spot = |(point, _)| Spot {
                        point,
                        room: self.strokes.gap(point),
                    };
                    self.parts[claim].1 = curve.samples(GRID as usize / 2).map(spot).collect();
                }
                Mark::Hollow(corners) => {
                    self.parts[claim].1 = spots_within(corners, |point| self.strokes.gap(point))
                }
            }
        }
    }

    /// Samples a curve. Past the share `needed` of it, the samples are spare.
    fn add_samples(
        &mut self,
        claim: usize,
        curve: &Curve,
        kind: SampleKind,
        spacing: f64,
        needed: f64,
    ) {
        let count = (curve.length() / spacing).round().clamp(1.0, MOST_SAMPLES);
        let reach = curve.bounds().inflate(self.pen, self.pen);
        let earlier = self
            .strokes
            .earlier(self.marks.partition_point(|&(own, _)| own < claim), reach);
        let swell = match kind {
            SampleKind::Thick(width) => ((width - self.pen) / 2.0).max(0.0),
            _ => 0.0,
        };
        for (step, (point, tangent)) in curve.samples(count as usize).enumerate() {
            let normal = tangent.turn_90();
            let room = [-1.0, 1.0].map(|side: f64| match kind {
                SampleKind::Rim if side < 0.0 => 0.0,
                _ => self.room(point + normal * (side * swell), normal * side),
            });
            self.samples.push(Sample {
                point,
                normal,
                kind,
                room,
                weight: curve.length() / count,
                claim,
                is_spare: (step as f64 + 0.5) / count > needed,
                is_fresh: kind == SampleKind::Rim
                    || (!self.strokes.is_filled(point) && earlier.gap(point) > self.pen / 2.0),
            });
        }
    }

    /// How far the next stroke lies from one at `point`, going `way`.
    fn room(&self, point: Point, way: Vec2) -> f64 {
        /// A stroke's own ink is as far from a place beside it as that is from the stroke, but for a bend.
        const OWN: f64 = 0.8;
        let next = BESIDE_IN_PENS.into_iter().find_map(|pens| {
            let aside = pens * self.pen.max(1.5);
            let gap = self.strokes.gap(point + way * aside);
            (gap < OWN * aside).then_some(if gap < aside / 2.0 {
                aside
            } else {
                aside + gap
            })
        });
        next.unwrap_or(f64::INFINITY)
    }

    fn add_end(&mut self, claim: usize, line: Line) {
        /// A stroke may run past its end by this share of its length.
        const TOLERANCE: f64 = 0.12;
        let normal = heading(line.p0, line.p1);
        // A bold stroke's own cap reaches past its end.
        let bold = self.body().filter(|mark| mark.distance(line.p1) < self.pen);
        let cap = bold
            .map(|mark| mark.half_width() - self.pen / 2.0)
            .fold(0.0, f64::max);
        self.samples.push(Sample {
            point: line.p1,
            normal,
            kind: SampleKind::End(TOLERANCE * distance(line.p0, line.p1) + cap, cap),
            room: [0.0, self.room(line.p1 + normal * cap, normal)],
            weight: self.size / SAMPLES_ACROSS,
            claim,
            is_spare: true,
            is_fresh: false,
        });
    }

    fn sample_paper(&mut self) {
        let hull = polygon::hull(self.body().flat_map(Mark::outline).collect());
        self.area = polygon::signed_area(&hull).abs();
        let step =
            (self.bounds.area().sqrt().max(self.size / NARROWEST) / PAPER_GRID).max(self.pen / 2.0);
        let within = grid(self.bounds, step).filter(|&point| polygon::depth(&hull, point) > 0.0);
        let spots = within.map(|point| Spot {
            point,
            room: self.strokes.gap(point),
        });
        self.inside = spots.filter(|spot| spot.room > self.pen / 2.0).collect();
    }

    fn find_corners(&mut self) {
        let stops = |end: Point| {
            (self.marks.iter()).any(
                |(_, mark)| matches!(mark, Mark::Stop(line) if distance(line.p1, end) < self.pen),
            )
        };
        // A bold stroke's own cap reaches past its end.
        let is_free = |line: &Line, cap: f64| {
            let beyond = 3.0 * self.pen.max(1.5);
            let past = line.p1 + heading(line.p0, line.p1) * (cap + beyond);
            !stops(line.p1) && self.strokes.gap(past) > beyond / 2.0
        };
        let free_ends = |mark: &Mark| {
            let ([one, other], cap) = (
                mark.curve().filter(Curve::is_line)?.ends(),
                mark.half_width(),
            );
            let ends = [Line::new(one, other), Line::new(other, one)].into_iter();
            let capped =
                move |line: Line| Line::new(line.p0, line.p1 + heading(line.p0, line.p1) * cap);
            Some(ends.filter(move |line| is_free(line, cap)).map(capped))
        };
        self.corners = self.body().filter_map(free_ends).flatten().collect();
    }
}

/// What stands for `mark` in a file that has no fills or pen widths: its outline or its centre line.
fn bare(mark: &Mark, pen: f64) -> Vec<Mark> {
    match mark {
        Mark::Thick(Curve::Line(line), width)
            if distance(line.p0, line.p1) < LONGEST_BLOCK * width =>
        {
            let aside = heading(line.p0, line.p1).turn_90() * ((width - pen) / 2.0);
            [*line + aside, *line - aside]
                .map(|side| Mark::Stroke(Curve::Line(side)))
                .into()
        }
        Mark::Thick(curve, _) => vec![Mark::Stroke(*curve)],
        Mark::Solid(corners) => polygon::lines(corners).map(Mark::Stroke).collect(),
        Mark::Hollow(_) => Vec::new(),
        other => vec![other.clone()],
    }
}

fn length_of(mark: &Mark) -> f64 {
    match mark {
        Mark::Solid(corners) => polygon::lines(corners).map(|side| side.length()).sum(),
        _ => mark.curve().map_or(0.0, |curve| curve.length()),
    }
}

/// How many telling strokes a mark counts as. One of a few pens is met by chance in any lettering.
fn telling(mark: &Mark, size: f64, pen: f64) -> f64 {
    const TELLING_IN_PENS: f64 = 5.0;
    let strokes = match (mark, mark.curve()) {
        (Mark::Solid(corners), _) if corners.len() != mark::DISC_CORNERS => {
            (corners.len() as f64).max(3.0)
        }
        (Mark::Thick(curve, _), _) => {
            2.0 + f64::from(!curve.is_line()) + f64::from(curve.is_circle())
        }
        (_, Some(curve)) => 1.0 + f64::from(!curve.is_line()) + f64::from(curve.is_circle()),
        _ => 3.0,
    };
    strokes.min(length_of(mark) / (WHOLE_PART * size / 2.0).max(TELLING_IN_PENS * pen))
}

/// Points a `step` apart in `area`, one of them in its middle.
fn grid(area: Rect, step: f64) -> impl Iterator<Item = Point> {
    let [across, down] = [area.width(), area.height()].map(|side| (side / step / 2.0) as i32);
    const GOLDEN: f64 = 0.618;
    // Rows are staggered, or a level stroke could pass between them all.
    (-down..=down).flat_map(move |y| {
        (-across..=across).map(move |x| {
            let stagger = |count: i32| (f64::from(count) * GOLDEN + 0.5).rem_euclid(1.0) - 0.5;
            let stagger = Vec2::new(stagger(y), stagger(x));
            area.center() + (Vec2::new(x.into(), y.into()) + stagger) * step
        })
    })
}

fn spots_within(corners: &[Point], room: impl Fn(Point) -> f64) -> Vec<Spot> {
    let bounds = polygon::bounds(corners.iter().copied());
    let points = grid(
        bounds,
        (2.0 * diagonal(bounds) / GRID).max(f64::MIN_POSITIVE),
    );
    let within = points.filter(|&point| polygon::contains(corners, point));
    within
        .map(|point| Spot {
            point,
            room: room(point),
        })
        .collect()
}
