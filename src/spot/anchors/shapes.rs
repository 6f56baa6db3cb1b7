//! The shapes of a template that a page may list too, and so start a pose from.

use std::f64::consts::{PI, TAU};

use kurbo::{Affine, Point, Vec2};

use super::probes::{BATCH, PROBES, Probes, Site, Sites, probes};
use super::rings::{Ring, rings_of};
use crate::ink::geometry::{Curve, distance, greatest, norm, polygon};
use crate::ink::plot::{HARMONICS, Loop, Span};
use crate::ink::scene::Mark;
use crate::spot::Template;
use crate::spot::template::SampleKind;

/// A shape under this share of the symbol's size fixes its pose too poorly.
const LEAST_SPAN: f64 = 0.1;
const LEAST_LOOP: f64 = 0.015;
/// If all its spans are under this share, as in a row of pins, its longer leads serve too.
const SHORT_SPAN: f64 = 0.25;
/// A weaker harmonic does not tell how its loop is turned.
const LEAST_STEERING: f64 = 0.06;
/// The pixel grid adds a harmonic of this many pixels.
const STEERING_BLUR: f64 = 0.3;
/// A template has at most so many spans, and so many loops. One is enough, but any may be hidden.
const MOST_ANCHORS: usize = 5;
/// A symbol is also sought so many times longer either way, each from so many of its spans and of its loops.
const STRETCHES: [(f64, usize); 3] = [(1.17, 4), (1.45, 4), (1.9, 2)];
/// A circle is tried at this many turns, which takes in every 15°.
pub(super) const TURNS: usize = 48;

/// Where one template may start from.
#[derive(Clone, Debug)]
pub struct Anchors {
    pub(super) list: Vec<Anchor>,
    pub(super) size: f64,
    /// Its middle and two more points, by which poses are compared.
    pub(super) landmarks: [Point; 3],
}

#[derive(Clone, Debug)]
pub(super) struct Anchor {
    pub shape: Shape,
    /// The length of its chord, or its radius.
    pub size: f64,
    /// Takes its middle to the origin and its chord along the x axis, mirrored or not.
    pub from_template: Affine,
    pub is_stretched: bool,
    /// How many larger shapes of its kind the template has.
    pub rank: usize,
    /// In those coordinates. The most telling come first.
    pub probes: [Probes; PROBES / BATCH],
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Span(Span),
    Loop {
        is_hole: bool,
        /// Those of its harmonics.
        lengths: [f64; HARMONICS],
        /// The order of the harmonic that tells its turn, if one does. That has no phase in the anchor's coordinates.
        steer: Option<usize>,
        /// If none does, how many of a circle's turns look different.
        turns: usize,
    },
}

struct Chooser<'a> {
    template: &'a Template,
    /// Whether poses that look the same are the same to the rule.
    merges: bool,
    may_stretch: bool,
    sites: Sites,
    /// That of the next anchor.
    rank: usize,
    list: Vec<Anchor>,
}

impl Anchors {
    /// With `merges`, only one of the poses that look the same is proposed.
    pub fn of(template: &Template, merges: bool, may_stretch: bool) -> Self {
        let mut chooser = Chooser {
            template,
            merges,
            may_stretch,
            sites: Sites::of(template),
            rank: 0,
            list: Vec::new(),
        };
        let mut curves: Vec<Curve> = (template.body().filter(|mark| !is_disc(mark)))
            .flat_map(curves)
            .filter(|curve| !curve.is_circle())
            .collect();
        let chord = |curve: &Curve| norm(Span::of(curve).chord());
        curves.retain(|curve| {
            chord(curve) >= LEAST_SPAN * template.size && Span::of(curve).bulge.abs() < 2.0
        });
        if curves
            .iter()
            .all(|curve| chord(curve) < SHORT_SPAN * template.size)
        {
            let needed = template.claims.iter().filter(|claim| !claim.is_optional);
            let leads = needed.filter(|claim| matches!(claim.mark, Mark::Lead(_)));
            let leads = leads.filter_map(|claim| claim.mark.curve());
            curves.extend(leads.filter(|lead| chord(lead) >= SHORT_SPAN * template.size));
        }
        curves.sort_by(|one, other| chord(other).total_cmp(&chord(one)));
        for curve in curves {
            if chooser.rank < MOST_ANCHORS && chooser.add_curve(&curve) {
                chooser.rank += 1;
            }
        }
        let mut rings: Vec<(Loop, Ring)> = (rings_of(template).into_iter())
            .filter_map(|ring| Some((ring.mapped(Affine::IDENTITY)?, ring)))
            .filter(|(one, _)| one.radius >= LEAST_LOOP * template.size)
            .collect();
        rings.sort_by(|one, other| other.0.radius.total_cmp(&one.0.radius));
        chooser.rank = 0;
        for (one, ring) in rings {
            if chooser.rank < MOST_ANCHORS && chooser.add_ring(&one, &ring) {
                chooser.rank += 1;
            }
        }
        let (centre, reach) = (template.bounds.center(), template.size / 2.0);
        Self {
            list: chooser.list,
            size: template.size,
            landmarks: [
                centre,
                centre + Vec2::new(reach, 0.0),
                centre + Vec2::new(0.0, reach),
            ],
        }
    }
}

impl Chooser<'_> {
    /// Whether `map` lays the template on itself.
    fn is_symmetry(&self, map: Affine) -> bool {
        let template = self.template;
        let tolerance = (0.015 * template.size).max(template.pen / 3.0);
        let mut ink = template
            .samples
            .iter()
            .filter(|sample| !matches!(sample.kind, SampleKind::End(..)));
        let has_paper = template
            .marks
            .iter()
            .any(|(_, mark)| matches!(mark, Mark::Clear(_) | Mark::Hollow(_)));
        self.merges
            && !has_paper
            && ink.all(|sample| template.strokes.gap(map * sample.point) <= tolerance)
    }

    /// Adds an anchor unless it is the image of an earlier one. Tells whether it did.
    fn add(
        &mut self,
        shape: Shape,
        size: f64,
        [posed, stretch]: [Affine; 2],
        sites: &[Site],
    ) -> bool {
        let (from_template, is_stretched) = (posed * stretch, stretch != Affine::IDENTITY);
        let is_image = |other: &Anchor| {
            let is_alike = match (&shape, &other.shape) {
                (Shape::Span(own), Shape::Span(other)) => (own.bulge - other.bulge).abs() < 0.03,
                (Shape::Loop { is_hole, .. }, Shape::Loop { is_hole: other, .. }) => {
                    is_hole == other
                }
                _ => false,
            };
            if !is_alike
                || is_stretched != other.is_stretched
                || (size / other.size - 1.0).abs() >= 0.05
            {
                return false;
            }
            let map = other.from_template.inverse() * from_template;
            let centre = self.template.bounds.center();
            let is_same = || {
                let [a, _, _, d, ..] = map.as_coeffs();
                distance(map * centre, centre) < 0.01 * self.template.size
                    && (a - 1.0).abs().max((d - 1.0).abs()) < 0.001
            };
            is_same() || self.is_symmetry(map)
        };
        if sites.is_empty() || self.list.iter().any(is_image) {
            return false;
        }
        self.list.push(Anchor {
            shape,
            size,
            from_template,
            is_stretched,
            rank: self.rank,
            probes: probes(sites, from_template),
        });
        true
    }

    /// Adds a line or an arc, and if it is new, its stretched forms.
    fn add_curve(&mut self, curve: &Curve) -> bool {
        let span = Span::of(curve);
        let (middle, length) = (span.ends[0].midpoint(span.ends[1]), norm(span.chord()));
        let along = span.chord() / length;
        let sites = self.sites.telling(|(point, way)| {
            along.cross(point - middle).abs()
                + 0.3 * (along.dot(point - middle).abs() - length / 2.0).max(0.0)
                + length * along.cross(way).abs() / 4.0
        });
        let is_new = self.add_span(span, Affine::IDENTITY, &sites);
        let may_stretch = self.may_stretch;
        for stretch in stretches(self.rank).filter(|_| is_new && may_stretch) {
            let ends = span.ends.map(|end| stretch * end);
            let bulge = span.bulge * length.powi(2) / (ends[1] - ends[0]).hypot2();
            self.add_span(Span { ends, bulge }, stretch, &sites);
        }
        is_new
    }

    fn add_span(&mut self, span: Span, stretch: Affine, sites: &[Site]) -> bool {
        let mut is_new = false;
        for (span, hand) in [span, span.reversed()]
            .into_iter()
            .flat_map(|span| [(span, 1.0), (span, -1.0)])
        {
            let middle = span.ends[0].midpoint(span.ends[1]);
            let map = Affine::scale_non_uniform(1.0, hand)
                * Affine::rotate(-span.chord().atan2())
                * Affine::translate(-middle.to_vec2());
            let shape = Shape::Span(Span {
                bulge: span.bulge * hand,
                ..span
            });
            is_new |= self.add(shape, norm(span.chord()), [map, stretch], sites);
        }
        is_new
    }

    /// Adds the loop of a ring, and if it is new, its stretched forms.
    fn add_ring(&mut self, one: &Loop, ring: &Ring) -> bool {
        let sites = self
            .sites
            .telling(|(point, _)| (distance(point, one.centre) - one.radius).abs());
        let is_new = self.add_loop(one, Affine::IDENTITY, &sites);
        let may_stretch = self.may_stretch;
        for stretch in stretches(self.rank).filter(|_| is_new && may_stretch) {
            if let Some(stretched) = ring.mapped(stretch) {
                self.add_loop(&stretched, stretch, &sites);
            }
        }
        is_new
    }

    fn add_loop(&mut self, one: &Loop, stretch: Affine, sites: &[Site]) -> bool {
        let lengths = one.harmonics.map(norm);
        // A low order leaves the fewest turns to try.
        let strongest = greatest(0..HARMONICS, |&at| lengths[at] / (at + 2) as f64);
        let steer = strongest
            .filter(|&at| lengths[at] >= LEAST_STEERING + STEERING_BLUR / one.radius)
            .map(|at| (at + 2, one.harmonics[at].atan2()));
        if steer.is_none() && stretch != Affine::IDENTITY {
            return false;
        }
        let is_period = |&steps: &usize| {
            TURNS.is_multiple_of(steps)
                && self.is_symmetry(Affine::rotate_about(
                    TAU * steps as f64 / TURNS as f64,
                    one.centre,
                ))
        };
        let period = steer
            .map_or_else(|| (1..TURNS).find(is_period), |_| None)
            .unwrap_or(TURNS);
        let mut is_new = false;
        for hand in [1.0, -1.0] {
            // A steered loop is turned to its own axis, so that its images are seen to be images.
            let axis = steer.map_or(0.0, |(order, phase)| phase / order as f64);
            let map = Affine::scale_non_uniform(1.0, hand)
                * Affine::rotate(-axis)
                * Affine::translate(-one.centre.to_vec2());
            let is_mirrored_alike = |quarter: u8| {
                self.is_symmetry(Affine::reflect(
                    one.centre,
                    Vec2::from_angle(PI / 4.0 * f64::from(quarter)),
                ))
            };
            if hand < 0.0 && steer.is_none() && (0..4).any(is_mirrored_alike) {
                continue;
            }
            let shape = Shape::Loop {
                is_hole: one.is_hole,
                lengths,
                steer: steer.map(|(order, _)| order),
                turns: period,
            };
            is_new |= self.add(shape, one.radius, [map, stretch], sites);
        }
        is_new
    }
}

/// How the anchor with so many before it is stretched. Each keeps the area.
fn stretches(rank: usize) -> impl Iterator<Item = Affine> {
    let ratios = STRETCHES
        .into_iter()
        .filter(move |&(_, ranks)| rank < ranks);
    let ratios = ratios.flat_map(|(ratio, _)| [ratio, ratio.recip()]);
    ratios.map(|ratio| Affine::scale_non_uniform(ratio.sqrt(), ratio.sqrt().recip()))
}

fn is_disc(mark: &Mark) -> bool {
    matches!(mark, Mark::Solid(corners) if Loop::of(corners).is_some_and(|one| one.harmonics.iter().all(|&one| norm(one) < LEAST_STEERING)))
}

pub(super) fn curves(mark: &Mark) -> Vec<Curve> {
    match mark {
        Mark::Solid(corners) => polygon::lines(corners).collect(),
        _ => mark.curve().into_iter().collect(),
    }
}
