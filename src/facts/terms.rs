//! Values as Prolog terms, and back.
//!
//! | Value | Term |
//! | --- | --- |
//! | A traced point | `p(X, Y)` |
//! | Any other point | `p(X, Y, Slack)` |
//! | A frame | `frame(Origin, right(X, Y), down(X, Y), fit(Hub, Spread))`, with a step along each of its axes |
//! | A part | `circle_12`, or `drawing` |

use kurbo::{Affine, Point};

use super::value::Value;
use crate::ink::geometry::rounded;
use crate::ink::scene::{Frame, PartKind, Place, Scene};
use crate::logic::syntax::{NodeId, Term, TermBuilder, TermRef};

/// How the values of one scene are written.
#[derive(Clone, Copy, Debug)]
pub struct Notation<'a> {
    pub scene: &'a Scene,
    /// The map from pixels to the file's units. It may mirror, but not stretch.
    pub to_units: Affine,
}

impl Notation<'_> {
    pub fn term(&self, value: &Value) -> Term {
        Term::build(|builder| self.build(value, builder))
    }

    pub fn build(&self, value: &Value, builder: &mut TermBuilder) -> NodeId {
        match *value {
            Value::Number(number) if number as i32 as f64 == number => {
                builder.integer(number as i64)
            }
            Value::Number(number) => builder.float(number),
            Value::Word(word) => builder.atom(word),
            Value::Part(number) => builder.atom(&self.name(number)),
            Value::Place(place) => self.build_place(place, builder),
            Value::Area(bounds, _) => self.build_place(self.scene.traced(bounds.center()), builder),
            Value::Frame(frame) => self.build_frame(&frame, builder),
        }
    }

    /// The value that `term` stands for, if any.
    pub fn value(&self, term: TermRef<'_>) -> Option<Value> {
        Value::constant(term)
            .or_else(|| self.place(term).map(Value::Place))
            .or_else(|| self.frame(term).map(Value::Frame))
            .or_else(|| self.part(term.as_atom()?).map(Value::Part))
    }

    fn name(&self, part: usize) -> String {
        match self.scene.parts().all()[part].kind {
            PartKind::Drawing => PartKind::Drawing.name().to_owned(),
            kind => format!("{}_{part}", kind.name()),
        }
    }

    fn part(&self, name: &str) -> Option<usize> {
        let number = name.rsplit_once('_')?.1.parse().ok()?;
        (self.scene.parts().proper().contains(&number) && self.name(number) == name)
            .then_some(number)
    }

    fn units_per_pixel(&self) -> f64 {
        self.to_units.determinant().abs().sqrt()
    }

    /// Enough to tell a hundredth of a pixel in the file's units.
    fn decimals(&self) -> i32 {
        (2.0 - self.units_per_pixel().log10()).ceil() as i32
    }

    fn build_place(&self, place: Place, builder: &mut TermBuilder) -> NodeId {
        let point = self.to_units * place.point;
        let lengths = [point.x, point.y, place.slack * self.units_per_pixel()];
        let count = if place == self.scene.traced(place.point) {
            2
        } else {
            3
        };
        let args: Vec<_> = lengths[..count]
            .iter()
            .map(|&units| builder.float(rounded(units, self.decimals())))
            .collect();
        builder.compound("p", &args)
    }

    fn place(&self, term: TermRef<'_>) -> Option<Place> {
        let point = |x, y| Some(self.to_units.inverse() * Point::new(number(x)?, number(y)?));
        if let Some([x, y]) = term.args_of("p") {
            return Some(self.scene.traced(point(x, y)?));
        }
        let [x, y, slack] = term.args_of("p")?;
        Some(Place {
            point: point(x, y)?,
            slack: number(slack)?.abs() / self.units_per_pixel(),
        })
    }

    fn build_frame(&self, frame: &Frame, builder: &mut TermBuilder) -> NodeId {
        let [a, b, c, d, ..] = (self.to_units * frame.map).as_coeffs();
        // A symbol is hundreds of its own units wide, so these need more decimals.
        let [a, b, c, d] =
            [a, b, c, d].map(|step| builder.float(rounded(step, self.decimals() + 3)));
        let hub = Place {
            point: frame.hub,
            slack: frame.slack,
        };
        let fit = [
            self.build_place(hub, builder),
            builder.float(rounded(frame.spread, 5)),
        ];
        let args = [
            self.build_place(self.scene.traced(frame.origin()), builder),
            builder.compound("right", &[a, b]),
            builder.compound("down", &[c, d]),
            builder.compound("fit", &fit),
        ];
        builder.compound("frame", &args)
    }

    fn frame(&self, term: TermRef<'_>) -> Option<Frame> {
        let [origin, right, down, fit] = term.args_of("frame")?;
        let ([a, b], [c, d]) = (
            right.args_of("right")?.map(number),
            down.args_of("down")?.map(number),
        );
        let [hub, spread] = fit.args_of("fit")?;
        let (origin, hub) = (self.place(origin)?.point, self.place(hub)?);
        let axes = self.to_units.inverse() * Affine::new([a?, b?, c?, d?, 0.0, 0.0]);
        Some(Frame {
            map: axes.with_translation(origin.to_vec2()),
            hub: hub.point,
            slack: hub.slack,
            spread: number(spread)?.abs(),
        })
    }
}

fn number(term: TermRef<'_>) -> Option<f64> {
    term.as_number().filter(|number| number.is_finite())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::ink::bitmap::Bitmap;
    use crate::logic::syntax::parse_term;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn points_and_frames_come_back_from_their_text(
            (x, y, length) in (0.0..9e3, 0.0..9e3, 20.0..400.0),
            (turn, unit, mirrored, y_is_up) in (0.0..std::f64::consts::TAU, 0.01..50.0, any::<bool>(), any::<bool>()),
        ) {
            let scene = Scene::of_ink(Bitmap::new(8, 8));
            let to_units = Affine::scale_non_uniform(unit, if y_is_up { -unit } else { unit });
            let notation = Notation { scene: &scene, to_units };
            let first = scene.traced(Point::new(x, y));
            let second = scene.traced(first.point + kurbo::Vec2::from_angle(turn) * length);
            let frame = Frame::pinned(&[(first, Point::ZERO), (second, Point::new(60.0, 80.0))], mirrored).unwrap();
            let frame = Frame { map: frame.map.pre_scale_non_uniform(1.0, 1.3), ..frame };

            for value in [Value::Place(first), Value::Place(frame.trusted(second.point)), Value::Frame(frame)] {
                let term = parse_term(&notation.term(&value).to_string()).unwrap();
                let back = notation.value(term.root()).unwrap();
                prop_assert!(back.agrees_with(&value), "{term}");
                prop_assert_eq!(notation.term(&back), term);
            }
        }
    }
}
