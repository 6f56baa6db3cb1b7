//! A drawing is made with few pens, so long strokes tell the widths of short ones.

use std::collections::BTreeMap;

use crate::geometry::Vector;

/// Widths are counted in steps of this many pixels.
const STEP: f64 = 0.02;

/// The variance of a width that was measured over one pixel of length.
const NOISE: f64 = 1.5;
/// A shorter stroke counts as this many pixels long, or its doubt would reach every pen.
const SHORTEST: f64 = 10.0;

/// The variance that uneven ink leaves in the width of even the longest stroke.
const UNEVENNESS: f64 = 0.012;

/// Each round draws the widths closer together.
const ROUNDS: usize = 3;

/// Widths farther off than this have next to no pull.
const DEVIATIONS: f64 = 3.0;

/// Moves each width towards the common ones nearby, as far as its own measurement is in doubt.
pub fn share_widths(vectors: &mut [Vector]) {
    let mut lengths = BTreeMap::<i64, f64>::new();
    for vector in &*vectors {
        *lengths
            .entry((vector.width / STEP).round() as i64)
            .or_default() += vector.curve.length();
    }
    for vector in vectors {
        let variance = UNEVENNESS + NOISE / vector.curve.length().max(SHORTEST);
        let reach = (DEVIATIONS * variance.sqrt() / STEP) as i64;
        for _ in 0..ROUNDS {
            let own = (vector.width / STEP).round() as i64;
            let (mut sum, mut total) = (0.0, 0.0);
            for (&step, length) in lengths.range(own - reach..=own + reach) {
                let width = step as f64 * STEP;
                let weight = length * (-(width - vector.width).powi(2) / (2.0 * variance)).exp();
                (sum, total) = (sum + weight * width, total + weight);
            }
            if total > 0.0 {
                vector.width = sum / total;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Curve, LineStyle};

    #[test]
    fn a_short_stroke_takes_the_nearest_pen_and_two_pens_stay_apart() {
        let mut vectors =
            [(900.0, 2.5), (900.0, 3.2), (30.0, 2.35)].map(|(length, width)| Vector {
                curve: Curve::line((0.0, 0.0).into(), (length, 0.0).into()),
                width,
                style: LineStyle::Continuous,
            });
        share_widths(&mut vectors);

        assert_eq!(
            vectors.map(|vector| (vector.width * 10.0).round()),
            [25.0, 32.0, 25.0]
        );
    }
}
