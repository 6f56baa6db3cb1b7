//! Laying the ink of one rule on another's, so that they differ least. Leads play no part, for any wire may be one.

use std::f64::consts::FRAC_PI_2;

use kurbo::{Affine, Point, Rect, Vec2};

use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::polygon;
use crate::ink::scene::Mark;
use crate::symbols::parts::{Part, body_of};
use crate::symbols::sketch::Sketch;

/// A symbol is laid on a grid with so many cells along its size, and a margin of so many.
const CELLS: f64 = 60.0;
const MARGIN: f64 = 10.0;
/// Ink within this share of a symbol's size from the other's is the same ink.
pub const NEAR: f64 = 0.04;
/// At most so many cells stand for a symbol's ink, and so many of its largest parts may line it up with another.
const SAMPLES: usize = 128;
const LINING_PARTS: usize = 3;
/// In shares of the ink that differs: the cost of turning, of mirroring, and of each doubling of the size.
const TURN_COST: f64 = 0.02;
const MIRROR_COST: f64 = 0.1;
const SCALE_COST: f64 = 0.1;

/// The kinds of ink. They are compared apart, or a fill would be like any strokes that it covers.
const EDGE: usize = 0;
const FILL: usize = 1;

/// One form of a class.
pub struct Figure<'a> {
    pub sketch: &'a Sketch,
    /// That of its class, with its number if there are several.
    pub name: String,
    pub parts: Vec<Part>,
    /// The boxes of the body and of its largest parts.
    boxes: Vec<Rect>,
    /// Each with its kind of ink.
    samples: Vec<(Point, usize)>,
    /// For each kind, the cells that are near it.
    near: [Bitmap; 2],
    to_grid: Affine,
}

/// How one figure lies on another.
#[derive(Clone, Copy)]
pub struct Laying {
    pub map: Affine,
    pub quarter_turns: u8,
    pub is_mirrored: bool,
    pub scale: f64,
    /// The share of their ink that differs, and the cost of the pose.
    pub difference: f64,
}

impl<'a> Figure<'a> {
    /// There is none of a rule that has no ink, or no one shape.
    pub fn of(sketch: &'a Sketch, all: &[Sketch]) -> Option<Self> {
        let parts = sketch.parts();
        let body = body_of(&parts);
        let cell = body.size().max_side() / CELLS;
        if !sketch.is_exact || sketch.has_choice || !cell.is_normal() {
            return None;
        }
        let to_grid = Affine::translate(-body.origin().to_vec2())
            .then_scale(cell.recip())
            .then_translate(Vec2::splat(MARGIN));
        let side = (CELLS + 2.0 * MARGIN) as usize;
        let (mut near, mut inked) = (
            [(); 2].map(|()| Bitmap::new(side, side)),
            [Vec::new(), Vec::new()],
        );
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            let point = to_grid.inverse() * Point::new(x as f64 + 0.5, y as f64 + 0.5);
            let cells_off = gap(&parts, point, Mark::is_body) / cell;
            near[EDGE].set_run(y, x..x + 1, cells_off.abs() <= NEAR * CELLS);
            near[FILL].set_run(y, x..x + 1, cells_off <= 0.0);
            inked[EDGE].extend((cells_off.abs() <= 1.0).then_some((point, EDGE)));
            // A fill has many cells, and its outline says as much.
            inked[FILL]
                .extend((cells_off < -NEAR * CELLS && (x + y) % 4 == 0).then_some((point, FILL)));
        }
        let mut samples = inked.concat();
        // In this order a few samples show that two figures are far apart.
        fastrand::Rng::with_seed(0).shuffle(&mut samples);
        samples.truncate(SAMPLES);
        let mut boxes =
            Vec::from_iter(parts.iter().filter(|part| part.is_body()).map(Part::bounds));
        boxes.sort_by(|one, other| other.size().max_side().total_cmp(&one.size().max_side()));
        boxes.truncate(LINING_PARTS);
        boxes.insert(0, body);
        boxes.dedup();
        let forms = Vec::from_iter(all.iter().filter(|other| other.class == sketch.class));
        let name = match forms.iter().position(|&other| std::ptr::eq(other, sketch)) {
            Some(at) if forms.len() > 1 => format!("{} (form {})", sketch.class, at + 1),
            _ => sketch.class.clone(),
        };
        Some(Self {
            sketch,
            name,
            parts,
            boxes,
            samples,
            near,
            to_grid,
        })
    }

    /// The best way to lay this on `other`, if they then differ by less than `to_beat`.
    pub fn laid_on(&self, other: &Self, mut to_beat: f64) -> Option<Laying> {
        let mut best = None;
        for laying in self.layings(other) {
            let room = 2.0 * (to_beat - laying.difference);
            let own = self.share_off(other, laying.map, room);
            let theirs = other.share_off(self, laying.map.inverse(), room - own);
            let difference = laying.difference + (own + theirs) / 2.0;
            if difference < to_beat {
                (best, to_beat) = (
                    Some(Laying {
                        difference,
                        ..laying
                    }),
                    difference,
                );
            }
        }
        best
    }

    /// This on `other` as they are, middle on middle.
    pub fn plainly_on(&self, other: &Self) -> Laying {
        self.layings(other)[0]
    }

    /// Each way to put one of its boxes on one of `other`'s, with the cost of that pose.
    fn layings(&self, other: &Self) -> Vec<Laying> {
        let mut layings = Vec::new();
        for (own, theirs) in self
            .boxes
            .iter()
            .flat_map(|own| other.boxes.iter().map(move |theirs| (own, theirs)))
        {
            let fitting = theirs.size().max_side() / own.size().max_side();
            for scale in [1.0, fitting].into_iter().filter(|scale| scale.is_normal()) {
                layings.extend((0..8).map(|pose| {
                    let (quarter_turns, is_mirrored) = (pose % 4, pose >= 4);
                    let map = Affine::translate(-own.center().to_vec2())
                        .then_scale_non_uniform(if is_mirrored { -scale } else { scale }, scale)
                        .then_rotate(f64::from(quarter_turns) * FRAC_PI_2)
                        .then_translate(theirs.center().to_vec2());
                    let difference = TURN_COST * f64::from(quarter_turns > 0)
                        + MIRROR_COST * f64::from(is_mirrored)
                        + SCALE_COST * scale.log2().abs();
                    Laying {
                        map,
                        quarter_turns,
                        is_mirrored,
                        scale,
                        difference,
                    }
                }));
            }
        }
        layings
    }

    /// The share of its ink that a `map` lays on none of `other`'s. Counting stops once that is over `enough`.
    fn share_off(&self, other: &Self, map: Affine, enough: f64) -> f64 {
        let (to_grid, all) = (other.to_grid * map, self.samples.len().max(1) as f64);
        let off = self.samples.iter().filter(|&&(point, kind)| {
            let cell = (to_grid * point).floor();
            !other.near[kind].get(cell.x as i32, cell.y as i32)
        });
        off.take(((enough * all) as usize).saturating_add(1))
            .count() as f64
            / all
    }
}

/// How far a point is from the ink of those marks of some `parts` that are of a `kind`. Within a fill it is negative.
pub fn gap(parts: &[Part], point: Point, kind: impl Fn(&Mark) -> bool) -> f64 {
    let marks = parts
        .iter()
        .flat_map(|part| &part.marks)
        .filter(|mark| kind(mark));
    let gap = |mark: &Mark| match mark {
        Mark::Solid(corners) => -polygon::depth(corners, point),
        _ => mark.distance(point) - mark.half_width(),
    };
    marks.map(gap).fold(f64::INFINITY, f64::min)
}
