//! A symbol found on a sheet, as users see it.

use kurbo::{Affine, Point, Rect};

use super::{Rules, Sheet, Spotted};
use crate::ink::geometry::BoxIndex;
use crate::ink::scene::Mark;
use crate::logic::syntax::SourceError;
use crate::model::{Cost, Traits};
use crate::spot::Match;

/// A twin has this much less merit than the winner at most.
const NEARLY: f64 = 0.03;
/// Without fills, what is left to tell two classes apart may be no more than a short stroke.
const NEARLY_WITHOUT_FILLS: f64 = 0.1;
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
    pub source: Source,
    /// The ink that its proof relied on.
    pub marks: Vec<Mark>,
}

/// Who says that a symbol is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Rule,
    /// It is boxed, and no rule finds it.
    User,
}

impl Find {
    /// A symbol that only the user's box vouches for.
    pub fn marked(label: &str, bounds: Rect) -> Self {
        Self {
            label: label.to_owned(),
            bounds,
            angle: 0.0,
            mirrored: false,
            scale: 1.0,
            score: 1.0,
            sure: true,
            twin: None,
            counted: true,
            source: Source::User,
            marks: Vec::new(),
        }
    }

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
    /// The finds and the near misses among some matches, from the top down, near misses last.
    pub fn finds(&self, spotted: &Spotted, sheet: &Sheet) -> Result<Vec<Find>, SourceError> {
        let Spotted {
            matches, winners, ..
        } = spotted;
        let centres = BoxIndex::new(
            matches
                .iter()
                .map(|one| Rect::from_center_size(one.centre(), (0.0, 0.0))),
        );
        let with_twin = |&winner: &usize| {
            let (own, find) = (&matches[winner], self.find(&matches[winner], sheet));
            let mut near: Vec<usize> = centres.touching(own.bounds()).collect();
            near.sort_unstable();
            let mut near = near.into_iter().map(|other| &matches[other]);
            let twin = near.find(|other| self.are_twins(own, other, sheet));
            let twin = twin.map(|twin| self.label(self.rules[twin.rule].class).to_owned());
            Find {
                sure: find.sure && twin.is_none(),
                twin,
                ..find
            }
        };
        let mut finds: Vec<Find> = winners.iter().map(with_twin).collect();
        finds.extend(self.voted_finds(spotted, sheet));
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
        Ok(finds)
    }

    /// Whether `other` is of another class and has as good a claim to the ink that `own` won.
    fn are_twins(&self, own: &Match, other: &Match, sheet: &Sheet) -> bool {
        let nearly = if sheet.plot.fills_known {
            NEARLY
        } else {
            NEARLY_WITHOUT_FILLS
        };
        self.rules[own.rule].class != self.rules[other.rule].class
            && self.may_count(other)
            && self.merit(other) >= self.merit(own) - nearly
            && own.share_on(other) >= SAME_INK
    }

    pub(super) fn find(&self, found: &Match, sheet: &Sheet) -> Find {
        let (rule, score) = (&self.rules[found.rule], found.score());
        let extent = rule
            .traits
            .extent
            .map(|extent| found.map.transform_rect_bbox(extent));
        let bounds = extent
            .into_iter()
            .fold(found.bounds(), |all, next| all.union(next));
        let (angle, mirrored) = pose(found.map, &rule.traits);
        Find {
            label: self.label(rule.class).to_owned(),
            bounds: sheet.to_units().transform_rect_bbox(bounds),
            angle,
            mirrored,
            scale: found.scale() / sheet.zoom,
            score,
            twin: None,
            source: Source::Rule,
            counted: score >= self.settings.least_score,
            sure: score >= self.settings.sure_score && !has_odd_size(found),
            marks: (found
                .marks()
                .iter()
                .map(|mark| mark.mapped(sheet.to_units())))
            .collect(),
        }
    }
}

/// Whether a match is doubtful however well it fits: its zone has another scale, or nothing bears out one so far from the legend's.
fn has_odd_size(found: &Match) -> bool {
    found.costs[Cost::Scale] > 0.4 || found.costs[Cost::Outsize] > 0.1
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
