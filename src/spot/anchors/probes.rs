//! Choosing the few points of a template that best tell a true pose from a false one.

use std::array::from_fn;

use kurbo::{Affine, Point, Vec2};

use super::shapes::curves;
use crate::ink::geometry::{distance, greatest};
use crate::ink::plot::heading_of;
use crate::spot::Template;
use crate::spot::template::{Sample, SampleKind};

/// A pose is tried at this many probes, so many at a time.
pub(super) const PROBES: usize = 20;
pub(super) const BATCH: usize = 4;

/// A point of a stroke and the way that it runs, in the template's coordinates.
pub(super) type Site = (Point, Vec2);

/// Points where strokes should run, and their headings.
#[derive(Clone, Copy, Debug)]
pub(super) struct Probes {
    pub xs: [f32; BATCH],
    pub ys: [f32; BATCH],
    pub headings: [u8; BATCH],
}

/// The points that may be probes, each with how far it can be trusted.
pub(super) struct Sites {
    all: Vec<(Site, f64)>,
    size: f64,
}

impl Sites {
    pub fn of(template: &Template) -> Self {
        Self {
            all: sites(template),
            size: template.size,
        }
    }

    /// The sites that lie farthest `apart` from an anchor, and from each other.
    pub fn telling(&self, apart: impl Fn(Site) -> f64) -> Vec<Site> {
        let size = self.size;
        let mut open: Vec<(Site, f64, f64)> = (self.all.iter())
            .map(|&(site, trust)| (site, apart(site) + 0.02 * size, trust))
            .collect();
        let mut chosen = Vec::new();
        while chosen.len() < PROBES
            && let Some(best) = greatest(0..open.len(), |&at| open[at].1 * open[at].2)
        {
            let ((point, way), ..) = open.swap_remove(best);
            for ((other, other_way), apart, _) in &mut open {
                *apart =
                    apart.min(distance(*other, point) + size * way.cross(*other_way).abs() / 4.0);
            }
            chosen.push((point, way));
        }
        chosen
    }
}

/// Some sites, of which there must be one, as probes in the coordinates that a map gives.
pub(super) fn probes(sites: &[Site], from_template: Affine) -> [Probes; PROBES / BATCH] {
    let probes = |batch: usize| {
        let sites: [Site; BATCH] = from_fn(|at| sites[(batch * BATCH + at) % sites.len()]);
        let places = sites.map(|(point, _)| from_template * point);
        Probes {
            xs: places.map(|place| place.x as f32),
            ys: places.map(|place| place.y as f32),
            headings: from_fn(|at| {
                heading_of(from_template * (sites[at].0 + sites[at].1) - places[at])
            }),
        }
    };
    from_fn(probes)
}

fn sites(template: &Template) -> Vec<(Site, f64)> {
    let ends: Vec<Vec<Point>> = (template.claims.iter())
        .map(|claim| {
            let open = curves(&claim.mark)
                .into_iter()
                .filter(|curve| !curve.is_circle());
            open.flat_map(|curve| curve.ends()).collect()
        })
        .collect();
    let site = |sample: &Sample| {
        let aside = match sample.kind {
            SampleKind::Thick(width) if width > 6.0 => {
                (width / 2.0).copysign(if sample.room[0] > sample.room[1] {
                    -1.0
                } else {
                    1.0
                })
            }
            SampleKind::Rim => template.pen / 2.0,
            _ => 0.0,
        };
        // Near a corner or a junction, a traced stroke has no true heading.
        let is_clean = sample.kind == SampleKind::Rim
            || sample.room.iter().all(|&room| room > 2.0 * template.pen);
        let inward = (ends[sample.claim].iter())
            .map(|&end| distance(end, sample.point))
            .fold(f64::MAX, f64::min);
        let trust =
            (inward / (0.1 * template.size)).clamp(0.2, 1.0) * if is_clean { 1.0 } else { 0.5 };
        (
            (
                sample.point + sample.normal * aside,
                sample.normal.turn_90(),
            ),
            trust,
        )
    };
    let needed = template.samples.iter().filter(|sample| !sample.is_spare);
    // Ink on a page shows by its edges and its middle, which a rim that faces other ink is neither.
    let shown = needed
        .filter(|sample| sample.kind != SampleKind::Rim || sample.room[1] > 2.0 * template.pen);
    shown.map(site).collect()
}
