//! A quick way to draw what plotters draw: solid black strokes with a round pen.
//!
//! Such a stroke is all that lies within the pen's radius of its path, so a pixel's coverage follows
//! from one distance. That is several times faster than making an outline and filling it.

use kurbo::PathEl;
use tiny_skia::{LineCap, LineJoin, Path, Pixmap, Point, Stroke, Transform};

use super::skia::{elements, mean_scale};

/// Past this width in pixels, neighbouring segments overlap so much that an outline is faster.
const WIDEST: f32 = 16.0;

/// How far, in pixels, the chords that stand for a curve may stray from it.
const FLATNESS: f64 = 0.03;

/// Paths with a point farther off than this many pixels lose too much precision.
const FARTHEST: f32 = 1e5;
/// The squares of a map's entries sum to twice its determinant only if it keeps circles. This allows for rounding.
const ROUND_MAP: f32 = 2.001;

/// A round pen, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct RoundPen {
    /// The distance from the path at which a pixel's centre is just untouched.
    reach: f32,
}

impl RoundPen {
    /// The pen for a stroke of `path`, if it is solid, thin, and still round after `transform`.
    pub fn of(stroke: &Stroke, path: &Path, transform: Transform) -> Option<Self> {
        let scale = mean_scale(transform);
        let Transform { sx, kx, ky, sy, .. } = transform;
        let keeps_circles = sx * sx + kx * kx + ky * ky + sy * sy <= ROUND_MAP * scale * scale;
        let is_round = stroke.line_cap == LineCap::Round && stroke.line_join == LineJoin::Round;
        let bounds = path.bounds().transform(transform)?;
        let is_near = [bounds.left(), bounds.top(), bounds.right(), bounds.bottom()]
            .iter()
            .all(|edge| edge.abs() < FARTHEST);
        let width = stroke.width * scale;
        (is_round && keeps_circles && is_near && stroke.dash.is_none() && width <= WIDEST)
            .then_some(Self {
                reach: width / 2.0 + 0.5,
            })
    }

    /// Draws `path` in black.
    pub fn draw(self, path: &Path, transform: Transform, canvas: &mut Pixmap) {
        let (mut start, mut last) = (Point::zero(), Point::zero());
        kurbo::flatten(elements(path, transform), FLATNESS, |element| {
            let next = element
                .end_point()
                .map_or(start, |end| Point::from_xy(end.x as f32, end.y as f32));
            match element {
                PathEl::MoveTo(_) => start = next,
                _ => self.draw_line(last, next, canvas),
            }
            last = next;
        });
    }

    fn draw_line(self, from: Point, to: Point, canvas: &mut Pixmap) {
        let (top, bottom) = if from.y <= to.y {
            (from, to)
        } else {
            (to, from)
        };
        let along = bottom - top;
        let per_square_length = along.dot(along).max(f32::MIN_POSITIVE).recip();
        let per_row = along.y.max(f32::MIN_POSITIVE).recip();
        let (width, height) = (canvas.width() as usize, canvas.height() as usize);
        let (pixels, _) = canvas.data_mut().as_chunks_mut();
        for y in self.pixels_near(top.y, bottom.y, height) {
            let down = y as f32 + 0.5 - top.y;
            // Only the part of the line that is within reach of this row can ink it.
            let [one, other] = [-self.reach, self.reach]
                .map(|side| top.x + along.x * ((down + side) * per_row).clamp(0.0, 1.0));
            for x in self.pixels_near(one.min(other), one.max(other), width) {
                let offset = Point::from_xy(x as f32 + 0.5 - top.x, down);
                let share = (offset.dot(along) * per_square_length).clamp(0.0, 1.0);
                let gap = Point::from_xy(offset.x - share * along.x, offset.y - share * along.y);
                let coverage = self.reach - gap.dot(gap).sqrt();
                darken(&mut pixels[y * width + x], (coverage * 255.0 + 0.5) as u8);
            }
        }
    }

    /// Those of `count` rows or columns whose centres are within reach of `low..high`.
    fn pixels_near(self, low: f32, high: f32, count: usize) -> std::ops::Range<usize> {
        let first_after = |place: f32| (place + 0.5) as u32 as usize;
        first_after(low - self.reach)..first_after(high + self.reach).min(count)
    }
}

/// Takes the darker of the old and the new, so that joints and strokes plotted twice do not swell.
fn darken(pixel: &mut [u8; 4], coverage: u8) {
    let level = pixel[0].min(!coverage);
    *pixel = [level, level, level, pixel[3].max(coverage)];
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use tiny_skia::{Paint, PathBuilder};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..ProptestConfig::default() })]

        #[test]
        fn the_pen_inks_what_a_filled_outline_does(
            corners in prop::array::uniform3((-30..30_i8, -30..30_i8)),
            width in 1.2..7.0_f32,
            degrees in prop_oneof![Just(0.0), 0.0..360.0_f32],
        ) {
            let mut builder = PathBuilder::new();
            builder.push_circle(0.0, 0.0, 12.0);
            builder.move_to(0.0, 0.0);
            corners.into_iter().for_each(|(x, y)| builder.line_to(x.into(), y.into()));
            builder.close();
            let path = builder.finish().unwrap();
            let stroke = Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
            let transform = Transform::from_rotate(degrees).post_scale(-1.5, 1.5).post_translate(32.0, 32.0);

            let mut by_pen = Pixmap::new(64, 64).unwrap();
            let mut by_outline = by_pen.clone();
            RoundPen::of(&stroke, &path, transform).unwrap().draw(&path, transform, &mut by_pen);
            by_outline.stroke_path(&path, &Paint::default(), &stroke, transform, None);

            // They differ most where two edges share a pixel, which the pen counts once.
            let pairs = by_pen.pixels().iter().zip(by_outline.pixels());
            let gaps: Vec<_> = pairs.map(|(one, other)| one.alpha().abs_diff(other.alpha())).collect();
            prop_assert!(gaps.iter().all(|&gap| gap < 170));
            prop_assert!(gaps.iter().map(|&gap| usize::from(gap)).sum::<usize>() < 5 * gaps.len());
        }
    }
}
