//! A symbol found on a sheet, as users see it.

use kurbo::{Affine, Point, Rect};

use super::measure::Measured;
use super::traits::Traits;
use super::{Rules, Sheet};
use crate::ink::geometry::BoxIndex;
use crate::ink::scene::Mark;

/// A twin has this share of the winner's score and merit.
const NEARLY: f64 = 0.98;
/// Without fills, what is left to tell two classes apart may be no more than a short stroke.
const NEARLY_WITHOUT_FILLS: f64 = 0.9;
/// It claims this share of the winner's ink.
const SAME_INK: f64 = 0.8;
/// Finds are ordered on a grid of this many pixels, so that those in one row are listed from left to right.
const ROW_HEIGHT: f64 = 4.0;

/// One symbol. Positions are in the file's units.
#[derive(Clone, Debug)]
pub struct Find {
    pub label: String,
    /// The upright box round its ink, leads included.
    pub bounds: Rect,
    /// How far the example is turned, in degrees clockwise, after any mirroring.
    pub angle: f64,
    /// Whether the example is flipped left to right.
    pub mirrored: bool,
    /// Its size over the example's.
    pub scale: f64,
    /// From 0 to 1.
    pub score: f64,
    pub sure: bool,
    /// Another class that explains the same ink as well, as when only a fill differs and the file has none.
    pub twin: Option<String>,
    /// False for a near miss.
    pub counted: bool,
    /// The ink that its proof relied on.
    pub marks: Vec<Mark>,
}

impl Find {
    /// The outer end of each lead.
    pub fn ports(&self) -> impl Iterator<Item = Point> + '_ {
        self.marks.iter().filter_map(|mark| {
            if let Mark::Lead(line) = mark {
                Some(line.p1)
            } else {
                None
            }
        })
    }
}

impl Rules {
    /// The finds that the `winners` among some measured answers stand for, from the top down, near misses last.
    pub(super) fn finds(
        &self,
        measured: &[Measured],
        winners: &[usize],
        sheet: &Sheet,
    ) -> Vec<Find> {
        let boxes = BoxIndex::new(
            measured
                .iter()
                .map(|one| Rect::from_center_size(one.map * Point::ZERO, (0.0, 0.0))),
        );
        let with_twin = |&winner: &usize| {
            let (own, find) = (&measured[winner], self.find(&measured[winner], sheet));
            let mut near: Vec<usize> = boxes
                .touching(sheet.to_units().inverse().transform_rect_bbox(find.bounds))
                .collect();
            near.sort_unstable();
            let twin = near
                .into_iter()
                .map(|other| &measured[other])
                .find(|other| self.are_twins(own, other, sheet));
            let twin = twin.map(|twin| self.label(self.rules[twin.rule].class).to_owned());
            Find {
                sure: find.sure && twin.is_none(),
                twin,
                ..find
            }
        };
        let mut finds: Vec<Find> = winners.iter().map(with_twin).collect();
        let position = |find: &Find| {
            ((sheet.to_units().inverse() * find.bounds.center()).to_vec2() / ROW_HEIGHT).round()
        };
        finds.sort_by_key(|find| {
            (
                !find.counted,
                position(find).y as i64,
                position(find).x as i64,
            )
        });
        finds
    }

    /// Whether `other` is of another class and has as good a claim to the ink that `own` won.
    fn are_twins(&self, own: &Measured, other: &Measured, sheet: &Sheet) -> bool {
        let nearly = if sheet.scene.drawing().fills_known {
            NEARLY
        } else {
            NEARLY_WITHOUT_FILLS
        };
        let (pen, body) = (sheet.scene.pen(), &own.account.body);
        self.rules[own.rule].class != self.rules[other.rule].class
            && other.score.total() >= nearly * own.score.total()
            && other.merit(pen) >= nearly * own.merit(pen)
            && body.count_shared(&other.account.body) as f64 >= SAME_INK * body.count() as f64
    }

    pub(super) fn find(&self, measured: &Measured, sheet: &Sheet) -> Find {
        let class = self.rules[measured.rule].class;
        let (traits, marks, score) = (
            &self.rules[measured.rule].traits,
            measured.marks(),
            measured.score.total(),
        );
        let claimed = sheet.scene.probe().bounds_of(&marks);
        let bounds = traits.extent.map_or(claimed, |extent| {
            claimed.union(measured.map.transform_rect_bbox(extent))
        });
        let (angle, mirrored) = pose(measured.map, traits);
        Find {
            label: self.label(class).to_owned(),
            bounds: sheet.to_units().transform_rect_bbox(bounds),
            angle,
            mirrored,
            scale: measured.scale() / sheet.zoom,
            score,
            twin: None,
            counted: score >= self.settings.least_score,
            sure: score >= self.settings.sure_score,
            marks: marks
                .iter()
                .map(|mark| mark.mapped(sheet.to_units()))
                .collect(),
        }
    }
}

/// The angle and hand of `map`. Of the poses that look the same, it is the least turned and not mirrored.
fn pose(map: Affine, traits: &Traits) -> (f64, bool) {
    /// A symbol that is upright but for a little skew has a small negative angle, not a large one.
    const SKEW: f64 = 10.0;
    let map = match traits.mirror {
        Some(axis) if map.determinant() < 0.0 => {
            map * Affine::rotate(2.0 * axis.to_radians()) * Affine::FLIP_Y
        }
        _ => map,
    };
    let mirrored = map.determinant() < 0.0;
    let [a, b, c, d, ..] = if mirrored { map * Affine::FLIP_X } else { map }.as_coeffs();
    let period = 360.0 / traits.turns.unwrap_or(1.0).max(1.0);
    (
        ((b - c).atan2(a + d).to_degrees() + SKEW).rem_euclid(period) - SKEW,
        mirrored,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_that_mirrors_itself_is_reported_as_turned() {
        let flipped = Affine::FLIP_X.then_rotate(30_f64.to_radians());
        let rounded = |(angle, mirrored): (f64, bool)| (angle.round(), mirrored);
        let diode = Traits {
            mirror: Some(0.0),
            ..Traits::default()
        };

        assert_eq!(rounded(pose(flipped, &Traits::default())), (30.0, true));
        assert_eq!(rounded(pose(flipped, &diode)), (210.0, false));
        assert_eq!(
            rounded(pose(
                flipped,
                &Traits {
                    turns: Some(2.0),
                    ..diode
                }
            )),
            (30.0, false)
        );
    }
}
