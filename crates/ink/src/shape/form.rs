//! The plain shapes that a region can have.

use std::f64::consts::PI;

use super::hull::Hull;
use crate::scene::Outline;

/// A region that fills less of its hull is none of the plain shapes.
const LEAST_CONVEXITY: f64 = 0.78;
/// In pixels. In a narrower hull the grid hides the shape.
const NARROWEST: f64 = 3.0;
/// The largest triangle takes 0.41 of an ellipse, half a parallelogram and all of a triangle.
const TRIANGLE_SHARE: f64 = 0.69;
/// The largest quadrilateral takes 0.64 of an ellipse, and 0.72 of a regular pentagon.
const QUADRILATERAL_SHARE: f64 = 0.77;
/// The largest hexagon takes 0.83 of an ellipse. More is taken of one that is drawn in few pixels.
const ROUND_SHARE: f64 = 0.88;
/// A stroke is at least this many times as long as it is wide.
const SLENDER: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Triangle,
    Quadrilateral,
    /// A circle or an ellipse.
    Round,
}

impl Form {
    pub const NAMED: [(Self, &str); 3] = [
        (Self::Triangle, "triangle"),
        (Self::Quadrilateral, "quadrilateral"),
        (Self::Round, "round"),
    ];

    /// The plain shape that a region is close to, however ragged its edge.
    pub fn of(outline: &Outline) -> Option<Self> {
        let hull = Hull::of(outline);
        if outline.area() <= LEAST_CONVEXITY * hull.area() || hull.width < NARROWEST {
            None
        } else if hull.inscribed(3) > TRIANGLE_SHARE {
            Some(Self::Triangle)
        } else if hull.inscribed(4) > QUADRILATERAL_SHARE {
            Some(Self::Quadrilateral)
        } else {
            (hull.inscribed(6) < ROUND_SHARE + 1.0 / hull.width).then_some(Self::Round)
        }
    }
}

/// The area over that of a circle with as long an outline.
pub fn roundness(outline: &Outline) -> f64 {
    4.0 * PI * outline.area() / outline.length().powi(2)
}

/// Whether the region is only as wide as a stroke, all the way.
pub fn is_slender(outline: &Outline) -> bool {
    roundness(outline) < PI / SLENDER
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use kurbo::{Affine, Vec2};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::shape::bends::Bends;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_form_and_its_corners_outlast_turning_and_stretching(turn in 0.0..TAU, stretch in 1.0..1.3) {
            let map = Affine::scale_non_uniform(60.0 * stretch, 60.0).then_rotate(turn);
            let forms = [(3, Some(Form::Triangle), 3), (4, Some(Form::Quadrilateral), 4), (5, None, 5), (60, Some(Form::Round), 0)];
            for (sides, form, corners) in forms {
                let corner = |nth| map * Vec2::from_angle(TAU * f64::from(nth) / f64::from(sides)).to_point();
                let outline = Outline::closed((0..sides).map(corner).collect());

                prop_assert_eq!(Form::of(&outline), form);
                prop_assert_eq!(Bends::of(&outline).corners(), corners);
                prop_assert_eq!(Hull::of(&outline).dents(&outline), 0);
            }
        }
    }
}
