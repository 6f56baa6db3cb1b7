//! What several boxes of one class have in common. The rest is wiring or lettering that happened to be there.

use kurbo::{Affine, Point, Rect, Vec2};

use super::cutting::Cutting;
use super::pixels::{middle, pixels, widened};
use crate::ink::bitmap::Bitmap;
use crate::ink::geometry::polygon;
use crate::ink::trace::{components, subtract};

/// Distances to ink are known up to this many pixels.
const FARTHEST: u8 = 12;
/// Alignment looks at about this many pixels.
const SAMPLES: usize = 200;
/// A box that shares less of the ink shows another form of the class, and has no say.
const AKIN: f64 = 0.7;

/// How far each pixel of a cutting is from its ink.
struct Distances {
    levels: Vec<u8>,
    width: usize,
    frame: Rect,
}

impl Distances {
    fn of(ink: &Bitmap) -> Self {
        let (width, height) = (ink.width(), ink.height());
        let mut levels = vec![FARTHEST; width * height];
        for reach in (0..FARTHEST).rev() {
            pixels(&widened(ink, reach.into())).for_each(|(x, y)| levels[y * width + x] = reach);
        }
        Self {
            levels,
            width,
            frame: Rect::new(0.0, 0.0, width as f64 - 0.5, height as f64 - 0.5),
        }
    }

    fn at(&self, point: Point) -> f64 {
        let Rect { x1, y1, .. } = self.frame;
        let near = Point::new(point.x.clamp(0.0, x1), point.y.clamp(0.0, y1));
        let level = self.levels[near.y as usize * self.width + near.x as usize];
        f64::from(level) + (point.x - near.x).abs().max((point.y - near.y).abs())
    }
}

fn samples(ink: &Bitmap) -> Vec<Point> {
    let step = ink.count() / SAMPLES + 1;
    pixels(ink).step_by(step).map(middle).collect()
}

/// No point counts as farther off than this many pens, so that a wire in one box does not drag the symbol aside.
const MOST_MISFIT_IN_PENS: f64 = 2.0;

/// The map that lays `own` on `peer` best: a quarter turn or a mirroring, a shift and a little stretch.
fn alignment(own: &Cutting, peer: &Cutting, fields: [&Distances; 2]) -> Affine {
    let (points, theirs) = (samples(&own.ink), samples(&peer.ink));
    let [from, to] = [&points, &theirs].map(|all| polygon::bounds(all.iter().copied()));
    let cap = (MOST_MISFIT_IN_PENS * own.pen).min(FARTHEST.into());
    let misfit = |map: Affine| {
        let mean = |points: &[Point], map: Affine, field: &Distances| {
            let each = points.iter().map(|&point| field.at(map * point).min(cap));
            each.sum::<f64>() / points.len() as f64
        };
        mean(&points, map, fields[1]) + mean(&theirs, map.inverse(), fields[0])
    };
    let best = first_guesses(from, to)
        .map(|map| improved(map, to, misfit))
        .min_by(|one, other| one.0.total_cmp(&other.0));
    best.map_or(Affine::IDENTITY, |(_, map)| map)
}

/// A box is stretched to another by no less and no more than these ratios, or any shape would fit any other.
const LEAST_STRETCH: f64 = 0.6;
const MOST_STRETCH: f64 = 1.7;

/// The maps of one box's middle to another's, in each square pose, as it is and stretched to fit.
fn first_guesses(from: Rect, to: Rect) -> impl Iterator<Item = Affine> {
    (0..8).flat_map(move |pose| {
        let hand = if pose < 4 {
            Affine::IDENTITY
        } else {
            Affine::FLIP_X
        };
        let turn = Affine::rotate(f64::from(pose) * std::f64::consts::FRAC_PI_2) * hand;
        let size = turn.transform_rect_bbox(from).size();
        let fit = [to.width() / size.width, to.height() / size.height];
        let [across, down] = fit.map(|ratio| ratio.clamp(LEAST_STRETCH, MOST_STRETCH));
        [Affine::IDENTITY, Affine::scale_non_uniform(across, down)].map(|stretch| {
            (stretch * turn * Affine::translate(-from.center().to_vec2()))
                .then_translate(to.center().to_vec2())
        })
    })
}

/// The shifts and growths that are tried in turn, in pixels, from coarse to fine.
const STEPS: [f64; 6] = [4.0, 4.0, 2.0, 2.0, 1.0, 1.0];
/// A box counts as this many pixels wide at least, or one step would stretch a thin one out of shape.
const LEAST_SIDE: f64 = 20.0;

/// The least `misfit` that shifting and growing within the box `to` leads to, and its map.
fn improved(mut map: Affine, to: Rect, misfit: impl Fn(Affine) -> f64) -> (f64, Affine) {
    let grow = |x: f64, y: f64| {
        let across = 1.0 + x / to.width().max(LEAST_SIDE);
        let down = 1.0 + y / to.height().max(LEAST_SIDE);
        Affine::translate(to.center().to_vec2())
            * Affine::scale_non_uniform(across, down)
            * Affine::translate(-to.center().to_vec2())
    };
    let mut least = misfit(map);
    for step in STEPS {
        for (x, y) in [(step, 0.0), (-step, 0.0), (0.0, step), (0.0, -step)] {
            for change in [Affine::translate(Vec2::new(x, y)), grow(x, y)] {
                let tried = misfit(change * map);
                if tried < least {
                    (map, least) = (change * map, tried);
                }
            }
        }
    }
    (least, map)
}

/// Ink within a pen of a peer's is shared, and so is any within this many pixels, as a diagonal neighbour is.
const LEAST_NEAR: f64 = 1.5;
/// Distances are whole pixels, so one under this is none.
const ON_INK: f64 = 0.5;
/// Taking out no more square pens of ink than this would give the same clause.
const LEAST_STRAY: f64 = 2.0;

/// `own` less the ink that most of its `peers` lack, or `None` if they lack nothing to speak of.
pub fn constant_part(own: &Cutting, peers: &[&Cutting]) -> Option<Cutting> {
    let (count, near) = (own.ink.count(), own.pen.max(LEAST_NEAR));
    (count > 0).then_some(())?;
    let own_field = Distances::of(&own.ink);
    let gaps_to = |peer: &&Cutting| {
        (peer.ink.count() > 0).then_some(())?;
        let field = Distances::of(&peer.ink);
        let map = alignment(own, peer, [&own_field, &field]);
        let gaps: Vec<f64> =
            (pixels(&own.ink).map(|pixel| field.at(map * middle(pixel)))).collect();
        let shared = gaps.iter().filter(|&&gap| gap <= near).count();
        (shared as f64 >= AKIN * count as f64).then_some(gaps)
    };
    let gaps: Vec<Vec<f64>> = peers.iter().filter_map(gaps_to).collect();
    (!gaps.is_empty()).then_some(())?;
    let lacking = |reach: f64| {
        let mut lacking = Bitmap::new(own.ink.width(), own.ink.height());
        for (index, (x, y)) in pixels(&own.ink).enumerate() {
            let without = gaps.iter().filter(|gaps| gaps[index] > reach).count();
            lacking.set(x, y, 2 * without > gaps.len());
        }
        lacking
    };
    let mut stray = lacking(near);
    for crumb in components(&stray) {
        crumb.paint(&mut stray, crumb.area as f64 >= own.pen * own.pen);
    }
    // Where stray ink joins the symbol it is near the peers' ink, but not on it.
    let (mut unwanted, mut shared) = (widened(&stray, near.ceil() as i32), own.ink.clone());
    subtract(&mut shared, &lacking(ON_INK));
    subtract(&mut unwanted, &shared);
    let mut constant = own.clone();
    subtract(&mut constant.ink, &unwanted);
    restore_bridges(&mut constant.ink, &own.ink);
    (count - constant.ink.count() > (LEAST_STRAY * own.pen * own.pen) as usize).then_some(constant)
}

/// Puts back what was cut out of the middle of a stroke. Symbols drawn a little differently never lie true all round.
fn restore_bridges(kept: &mut Bitmap, whole: &Bitmap) {
    let mut cut = whole.clone();
    subtract(&mut cut, kept);
    let remaining = kept.clone();
    for piece in components(&cut) {
        let mut own = Bitmap::new(whole.width(), whole.height());
        piece.paint(&mut own, true);
        let (around, mut joints) = (widened(&own, 1), own);
        piece.paint(&mut joints, false);
        for (x, y) in pixels(&around) {
            joints.set(x, y, remaining.get(x as i32, y as i32));
        }
        piece.paint(kept, components(&joints).len() == 2);
    }
}
