//! Where the ink wants each mark to be.

use kurbo::{Line, Point, Vec2};

use crate::ink::geometry::{Curve, distance, heading, polygon};
use crate::ink::scene::{Mark, Probe};

impl Probe<'_> {
    /// Tells `pull` where the ink wants a mark: the side, the share of the way along it, the direction,
    /// the amount and the weight. Gives the mark's length, and how much of that found ink that runs its way.
    pub(super) fn pulls(
        &self,
        mark: &Mark,
        points: &[Point],
        slack: f64,
        mut pull: impl FnMut(usize, f64, Vec2, f64, f64),
    ) -> (f64, f64) {
        let (mut length, mut found) = (0.0, 0.0);
        match mark {
            Mark::Stop(_) => {
                let line = Line::new(points[0], points[1]);
                if let Some(overrun) = self.overrun(line, slack) {
                    pull(
                        0,
                        1.0,
                        heading(line.p0, line.p1),
                        overrun,
                        0.25 * distance(line.p0, line.p1),
                    );
                }
            }
            Mark::Solid(_) => {
                let clockwise = polygon::signed_area(points) > 0.0;
                for (side, (from, to)) in polygon::sides(points).enumerate() {
                    let (edge, count) = (distance(from, to), if points.len() > 4 { 1 } else { 5 });
                    let outward = heading(from, to).turn_90() * if clockwise { -1.0 } else { 1.0 };
                    for share in (0..count).map(|step| (f64::from(step) + 0.5) / f64::from(count)) {
                        let cut = self.cut(
                            (from.lerp(to, share), -outward.turn_90()),
                            slack,
                            slack + self.pen + 2.0,
                        );
                        let weight = edge / f64::from(count);
                        if let Some(cut) = cut.filter(|cut| cut.high <= slack + self.pen) {
                            pull(side, share, outward, cut.high - self.pen / 2.0, weight);
                        }
                        (length, found) =
                            (length + weight, found + weight * f64::from(cut.is_some()));
                    }
                }
            }
            Mark::Clear(_) | Mark::Hollow(_) => {}
            _ => {
                let (widest, ahead) = (3.0 * self.pen + 1.0, 0.8 * self.pen + 1.0);
                for (side, ends) in points.windows(2).enumerate() {
                    let line = Curve::line(ends[0], ends[1]);
                    let count = ((line.length() / (2.0 * self.pen)) as usize)
                        .clamp(if points.len() > 2 { 1 } else { 2 }, 6);
                    let weight = line.length() / count as f64;
                    for (step, (point, way)) in line.samples(count).enumerate() {
                        length += weight;
                        let Some(cut) = self.cut((point, way), slack, widest) else {
                            continue;
                        };
                        if cut.width() > widest {
                            found += 0.6 * weight;
                            continue;
                        }
                        // Ink that crosses at a steep angle is some other stroke.
                        let on = point + way.turn_90() * cut.middle();
                        let next = self.cut(
                            (
                                on + way * ahead * if 2 * step < count { 1.0 } else { -1.0 },
                                way,
                            ),
                            0.5 * ahead,
                            widest,
                        );
                        if next.is_some_and(|next| next.middle().abs() <= 0.6 * ahead) {
                            found += weight;
                            pull(
                                side,
                                (step as f64 + 0.5) / count as f64,
                                way.turn_90(),
                                cut.middle(),
                                weight,
                            );
                        }
                    }
                }
            }
        }
        (length, found)
    }
}
