//! Whether a polygon is filled.

use kurbo::{Point, Vec2};

use super::{Probe, QUICK_SAMPLES, Reading};
use crate::geometry::{Curve, polygon};
use crate::trace::{is_inked, touches};

/// Pixels between the samples of a solid's rim.
const RIM_SPACING: f64 = 1.5;
/// The filled share is raised to this power, so that a bold outline does not pass for a fill.
const FILL_POWER: i32 = 3;
/// Any solid seems to lie in a larger one, so a buried rim counts this many times what a buried stroke does.
const BURIED_RIM_WEIGHT: f64 = 1.3;
/// A polygon is wholly hollow if this share of it is paper: its outline and its leads take the rest.
const HOLLOW_SHARE: f64 = 0.25;

impl Probe<'_> {
    pub(super) fn is_filled(&self, corners: &[Point], slack: f64) -> bool {
        (corners.len() <= 4 || self.is_outlined(corners, slack + self.pen))
            && inner_points(corners).all(|point| self.is_near_ink(point, slack))
    }

    /// Any blot holds the inner points of a silhouette, so there must be ink near each corner, and an edge near most sides.
    fn is_outlined(&self, corners: &[Point], reach: f64) -> bool {
        let is_buried = |&sample: &(Point, Vec2)| {
            (self.cut(sample, reach, reach + 1.0)).is_some_and(|cut| cut.high > reach)
        };
        let buried = || rim_samples(corners, f64::INFINITY).filter(is_buried);
        (corners.iter()).all(|&corner| self.is_near_ink(corner, reach))
            && buried().nth(corners.len() / 2).is_none()
    }

    /// A solid needs ink inside. It is crowded where it has no paper outside, which a stroke on its edge has.
    pub(super) fn read_solid(&self, corners: &[Point], slack: f64) -> Reading {
        let edge = self.pen / 2.0;

        let (mut count, mut inked, mut exposed, mut offset) = (0.0_f64, 0.0, 0.0_f64, 0.0);
        for sample in rim_samples(corners, RIM_SPACING) {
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
        Reading {
            share: (inked / count).min(self.filled_share(corners).powi(FILL_POWER)),
            length: polygon::lines(corners).map(|side| side.length()).sum(),
            crowded: BURIED_RIM_WEIGHT * (inked - exposed) / count,
            offset: offset / exposed.max(1.0),
        }
    }

    pub(super) fn read_hollow(&self, corners: &[Point]) -> Reading {
        Reading::of_paper((1.0 - self.filled_share(corners)) / HOLLOW_SHARE)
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
