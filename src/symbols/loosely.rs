//! Reading definitions loosely, for a picture of one symbol that is too bent or marred for any to hold.
//!
//! On a sheet, `styles` loosens a rule and still proves it. Here nothing is proved:
//! the picture's whole ink gives the frame, in place of an anchor. The ink that a rule asks for is laid
//! over it, and scored by how much of either the other has.

use kurbo::{Affine, Point, Rect, Vec2};

use super::Rules;
use super::rules::Rule;
use crate::facts;
use crate::ink::bitmap::Bitmap;
use crate::ink::scene::{Mark, Patch, mark};
use crate::ink::sketch::{Beads, Field, Sketch};

/// How many of the most promising placings are fitted, and how many of those may be of one rule.
const FITTED: usize = 10;
const FITTED_A_RULE: usize = 4;
/// A placing with under this share of the best one's promise is not worth fitting.
const LEAST_PROMISE: f64 = 0.5;
/// A rule's ink is painted this many pixels across, so that it is thinned to strokes just as a picture's is.
const PAINTED: f64 = 180.0;
/// The side of the paper, which leaves room for the widest pen.
const PAPER: f64 = 1.3 * PAINTED;
/// The pen is held between these widths, so that strokes neither break nor run together.
const THINNEST_PEN: f64 = 2.0;
const WIDEST_PEN: f64 = PAINTED / 10.0;
/// The cosine of the greatest turn that counts as upright.
const UPRIGHT: f64 = 0.95;

/// The ink that one rule asks for.
pub struct Figure {
    class: usize,
    beads: Beads,
    field: Field,
    is_upright: bool,
    is_unmirrored: bool,
}

impl Figure {
    fn allows(&self, map: Affine) -> bool {
        let is_turned = (map * Point::new(0.0, 1.0)).y < UPRIGHT;
        !(self.is_upright && is_turned || self.is_unmirrored && map.determinant() < 0.0)
    }
}

impl Rules {
    /// None for a rule that leaves its proportions open, or that has any goal but the drawing's predicates.
    fn figure(&self, rule: &Rule) -> Option<Figure> {
        let drawn = self.sketch(rule);
        let is_plain = |name: &str| {
            matches!(name, "anchor" | super::PLACED)
                || facts::predicates().any(|known| known.name() == name)
        };
        (drawn.is_exact && drawn.steps.iter().all(|step| is_plain(&step.predicate)))
            .then_some(())?;
        let marks: Vec<Mark> = drawn.marks().cloned().collect();
        let sketch = Sketch::without_edges(&painted(&marks, drawn.traits.pen.unwrap_or(0.0))?);
        let says = |name: &str| drawn.steps.iter().any(|step| step.predicate == name);
        let beads = Beads::of(&sketch)?;
        Some(Figure {
            class: rule.class,
            field: Field::of(&beads),
            beads,
            is_upright: says("upright"),
            is_unmirrored: says("unmirrored"),
        })
    }

    fn figures(&self) -> &[Figure] {
        // Not shared out among threads: one that waited here could take up another picture, and wait for itself.
        self.figures.get_or_init(|| {
            self.rules
                .iter()
                .filter_map(|rule| self.figure(rule))
                .collect()
        })
    }

    /// Whether every rule can be read loosely.
    pub(super) fn are_all_figured(&self) -> bool {
        self.figures().len() == self.rules.len()
    }

    /// The classes that come nearest to a picture, each with its likeness from 0 to 1.
    pub(super) fn likenesses(&self, picture: &Sketch) -> Vec<(usize, f64)> {
        let Some(beads) = Beads::of(picture) else {
            return Vec::new();
        };
        let field = Field::of(&beads);
        let mut placings = Vec::new();
        for figure in self.figures() {
            let mut own = figure.field.placings(&field);
            own.retain(|&(map, _)| figure.allows(map));
            own.sort_by(|one, other| other.1.total_cmp(&one.1));
            placings.extend(
                own.into_iter()
                    .take(FITTED_A_RULE)
                    .map(|(map, promise)| (figure, map, promise)),
            );
        }
        placings.sort_by(|one, other| other.2.total_cmp(&one.2));
        placings.truncate(FITTED);
        let best = placings.first().map_or(0.0, |best| best.2);
        placings.retain(|placing| placing.2 >= LEAST_PROMISE * best);
        let fit =
            |(figure, map, _): (&Figure, _, _)| (figure.class, figure.beads.likeness(&beads, map));
        placings.into_iter().map(fit).collect()
    }
}

/// The pixels that some marks stand for, if a pen `pen` wide drew them.
fn painted(marks: &[Mark], pen: f64) -> Option<Bitmap> {
    let bounds = mark::bounds(marks);
    let scale = Some(PAINTED / bounds.size().max_side()).filter(|scale| scale.is_normal())?;
    let map = Affine::translate(-bounds.center().to_vec2())
        .then_scale(scale)
        .then_translate(Vec2::new(PAPER, PAPER) / 2.0);
    let mut ink = Bitmap::new(PAPER as usize, PAPER as usize);
    let pen = (pen * scale).clamp(THINNEST_PEN, WIDEST_PEN);
    let mut drawn = Patch::new(&ink, Rect::new(0.0, 0.0, PAPER, PAPER));
    for mark in marks.iter().map(|mark| mark.mapped(map)) {
        let mark = match mark {
            Mark::Thick(curve, width) => Mark::Thick(curve, width.min(PAINTED / 2.0)),
            other => other,
        };
        drawn.draw_mark(&mark, pen);
    }
    drawn.stamp(&mut ink);
    Some(ink)
}
