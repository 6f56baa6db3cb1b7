//! Predicates that name a frame or a point from those that are known, or measure them.

use kurbo::{Point, Vec2};
use smallvec::SmallVec;

use super::predicate::{Answers, Predicate, Way};
use super::value::{Checked, Expected, Given, Value};
use crate::ink::geometry::{Curve, angle_at, distance, heading};
use crate::ink::scene::{Frame, Pinning, Place, Scene};

/// An angle is right if its cosine is under this, besides the slack of its points: a scan's stretch skews it so much.
const RIGHT_ANGLE_TOLERANCE: f64 = 0.04;
/// A point that is built from three others has this many times their largest slack. Their errors mostly go together.
const BUILT_SLACK: f64 = 1.2;

pub static CONSTRUCTORS: &[Predicate] = &[
    Predicate {
        call: "frame(Pins, Frame)",
        phrase: "{Frame} is placed by {Pins}",
        doc: "Each pin is `at(Point, X, Y)`, where X and Y are the symbol's own coordinates, y down. \
              It fails if the points have other proportions. Two pins give a frame of each hand.",
        ways: &[Way::function("+-", pinned)],
        marks: None,
    },
    Predicate {
        call: "frame(Pins, Stretch, Frame)",
        phrase: "{Frame} is placed by {Pins}, stretched by at most {Stretch}",
        doc: "With three or more pins, one of the symbol's axes may be up to `Stretch` times the other.",
        ways: &[Way::function("++-", pinned)],
        marks: None,
    },
    Predicate {
        call: "frame(Left, Right, Above, Frame)",
        phrase: "{Frame} stands on {Left} and {Right}, with {Above} above them",
        doc: "The origin is midway between `Left` and `Right`, which are 100 units apart.",
        ways: &[Way::function("+++-", |_, mut given, answers| {
            let [left, right, above] = given.places()?;
            Frame::on_base(left, right, above)
                .into_iter()
                .for_each(|frame| answers.push([Value::Frame(frame)]));
            Ok(())
        })],
        marks: None,
    },
    super::sizing::PEN_WITHIN,
    super::sizing::PEN_BETWEEN,
    Predicate {
        call: "upright(Frame)",
        phrase: "{Frame} is not turned",
        doc: "Within 15°, which allows for a crooked scan. It may still be flipped left to right.",
        ways: &[Way::function("+", |_, mut given, answers| {
            let frame = given.frame()?;
            let down = heading(frame.origin(), frame.map * Point::new(0.0, 1.0));
            answers.succeed_if(down.y >= 15_f64.to_radians().cos());
            Ok(())
        })],
        marks: None,
    },
    Predicate {
        call: "unmirrored(Frame)",
        phrase: "{Frame} is not mirrored",
        doc: "",
        ways: &[Way::function("+", |_, mut given, answers| {
            answers.succeed_if(!given.frame()?.is_mirrored());
            Ok(())
        })],
        marks: None,
    },
    Predicate {
        call: "restyled(Frame)",
        phrase: "{Frame} is placed loosely, on a sheet in another style",
        doc: "It never holds: the matcher bends a symbol after it is placed. Learned anchors of format 1 use it.",
        ways: &[Way::function("+", |_, mut given, _| {
            given.frame().map(drop)
        })],
        marks: None,
    },
    Predicate {
        call: "origin(Frame, Point)",
        phrase: "{Point} is the origin of {Frame}",
        doc: "",
        ways: &[Way::function("+-", |_, mut given, answers| {
            let frame = given.frame()?;
            name(answers, [frame.trusted(frame.origin())])
        })],
        marks: None,
    },
    Predicate {
        call: "step(Frame, From, Direction, Distance, To)",
        phrase: "{To} lies {Distance} from {From}, going {Direction}",
        doc: "A direction is `left`, `right`, `up`, `down`, or degrees clockwise from `right`, all in the frame.",
        ways: &[Way::function("++++-", |_, mut given, answers| {
            name(
                answers,
                [given.frame()?.moved(given.place()?, given.stride()?)],
            )
        })],
        marks: None,
    },
    Predicate {
        call: "offset(Frame, From, Right, Down, To)",
        phrase: "{To} lies {Right} to the right of {From} and {Down} below it",
        doc: "",
        ways: &[Way::function("++++-", |_, mut given, answers| {
            name(
                answers,
                [given
                    .frame()?
                    .moved(given.place()?, Vec2::new(given.number()?, given.number()?))],
            )
        })],
        marks: None,
    },
    Predicate {
        call: "span(Frame, Middle, Direction, Length, From, To)",
        phrase: "{From} and {To} lie {Length} apart, {Direction}, either side of {Middle}",
        doc: "`horizontal` puts `From` on the left, and `vertical` puts it at the top.",
        ways: &[Way::function("++++--", |_, mut given, answers| {
            let (frame, middle, whole) = (given.frame()?, given.place()?, given.stride()?);
            name(
                answers,
                [-0.5, 0.5].map(|share| frame.moved(middle, whole * share)),
            )
        })],
        marks: None,
    },
    Predicate {
        call: "wedge(Frame, Tip, Direction, Length, Width, Base, One, Other)",
        phrase: "{Tip} lies {Length} from {Base}, going {Direction}, and {One} and {Other} lie {Width} apart across {Base}",
        doc: "The corners of an isosceles triangle, or the ends and the crest of an arc.",
        ways: &[Way::function("+++++---", |_, mut given, answers| {
            let (frame, tip, way) = (given.frame()?, given.place()?, given.direction()?);
            let (back, across) = (way * -given.number()?, way.turn_90() * given.number()?);
            name(
                answers,
                [0.0, -0.5, 0.5].map(|share| frame.moved(tip, back + across * share)),
            )
        })],
        marks: None,
    },
    Predicate {
        call: "box(Frame, Centre, Width, Height, TopLeft, TopRight, BottomRight, BottomLeft)",
        phrase: "a box {Width} wide and {Height} tall about {Centre} has the corners {TopLeft}, {TopRight}, {BottomRight} and {BottomLeft}",
        doc: "",
        ways: &[Way::function("++++----", |_, mut given, answers| {
            let (frame, centre) = (given.frame()?, given.place()?);
            let (x, y) = (given.number()? / 2.0, given.number()? / 2.0);
            name(
                answers,
                [(-x, -y), (x, -y), (x, y), (-x, y)]
                    .map(|corner| frame.moved(centre, corner.into())),
            )
        })],
        marks: None,
    },
    Predicate {
        call: "midpoint(One, Other, Middle)",
        phrase: "{Middle} lies midway between {One} and {Other}",
        doc: "",
        ways: &[Way::function("++-", |_, mut given, answers| {
            name(answers, [given.place()?.towards(given.place()?, 0.5)])
        })],
        marks: None,
    },
    Predicate {
        call: "along(From, To, Share, Point)",
        phrase: "{Point} lies {Share} of the way from {From} to {To}",
        doc: "",
        ways: &[Way::function("+++-", |_, mut given, answers| {
            name(
                answers,
                [given.place()?.towards(given.place()?, given.number()?)],
            )
        })],
        marks: None,
    },
    Predicate {
        call: "opposite(One, Vertex, Other, Fourth)",
        phrase: "{Fourth} completes the parallelogram of {One}, {Vertex} and {Other}",
        doc: "",
        ways: &[Way::function("+++-", |_, mut given, answers| {
            let [one, vertex, other] = given.places()?;
            name(answers, [shifted(one, vertex, other, 1.0)])
        })],
        marks: None,
    },
    Predicate {
        call: "parallel_through(Middle, One, Other, From, To)",
        phrase: "the line from {From} to {To} is a copy of that from {One} to {Other}, centred on {Middle}",
        doc: "",
        ways: &[Way::function("+++--", |_, mut given, answers| {
            let [middle, one, other] = given.places()?;
            name(
                answers,
                [-0.5, 0.5].map(|share| shifted(middle, one, other, share)),
            )
        })],
        marks: None,
    },
    Predicate {
        call: "reflected(Point, From, To, Image)",
        phrase: "{Image} mirrors {Point} in the line from {From} to {To}",
        doc: "",
        ways: &[Way::function("+++-", |_, mut given, answers| {
            let [place, from, to] = given.places()?;
            let mirror = Curve::line(from.point, to.point);
            let point = place
                .point
                .lerp(mirror.at(mirror.along(place.point)).0, 2.0);
            name(
                answers,
                [Place {
                    point,
                    slack: place.slack.max(from.slack).max(to.slack),
                }],
            )
        })],
        marks: None,
    },
    Predicate {
        call: "angle(One, Vertex, Other, Degrees)",
        phrase: "{One} and {Other} are {Degrees}° apart, seen from {Vertex}",
        doc: "From 0 to 180. Compare it with `<` and `>`.",
        ways: &[Way::function("+++-", |_, mut given, answers| {
            let [one, vertex, other] = given.points()?;
            answers.push([Value::Number(angle_at(one, vertex, other).to_degrees())]);
            Ok(())
        })],
        marks: None,
    },
    Predicate {
        call: "right_angle(One, Vertex, Other)",
        phrase: "{One} and {Other} make a right angle at {Vertex}",
        doc: "",
        ways: &[Way::function("+++", |_, mut given, answers| {
            let [one, vertex, other] = given.places()?;
            let doubt =
                |end: Place| end.slack.max(vertex.slack) / distance(end.point, vertex.point);
            let cosine = heading(vertex.point, one.point).dot(heading(vertex.point, other.point));
            answers.succeed_if(cosine.abs() <= RIGHT_ANGLE_TOLERANCE + doubt(one) + doubt(other));
            Ok(())
        })],
        marks: None,
    },
    Predicate {
        call: "ratio(A, B, C, D, Ratio)",
        phrase: "{A} to {B} is {Ratio} times as far as {C} to {D}",
        doc: "Compare it with `<` and `>`.",
        ways: &[Way::function("++++-", |_, mut given, answers| {
            let [a, b, c, d] = given.points()?;
            if c != d {
                answers.push([Value::Number(distance(a, b) / distance(c, d))]);
            }
            Ok(())
        })],
        marks: None,
    },
];

fn pinned(_: &Scene, mut given: Given, answers: &mut Answers) -> Checked {
    let mut pins = SmallVec::<[_; 4]>::new();
    while given.left() > 1 {
        pins.push((given.place()?, Point::new(given.number()?, given.number()?)));
    }
    let stretch = if given.left() == 1 {
        given.number()?
    } else {
        1.0
    };
    if pins.len() < 2 {
        return Err(Expected("list of two or more pins"));
    }
    // Three pins that are not in line fix the hand.
    let hand = |of: fn(&(Place, Point)) -> Point| {
        (of(&pins[1]) - of(&pins[0])).cross(of(&pins[pins.len() - 1]) - of(&pins[0]))
    };
    let (own, seen) = (hand(|pin| pin.1), hand(|pin| pin.0.point));
    for mirrored in [false, true]
        .into_iter()
        .filter(|&mirrored| own == 0.0 || mirrored == (own * seen < 0.0))
    {
        let Some(pinning) = Pinning::new(&pins, mirrored) else {
            continue;
        };
        for frame in pinning
            .plain()
            .into_iter()
            .chain(pinning.stretched(stretch))
        {
            answers.push([Value::Frame(frame)]);
        }
    }
    Ok(())
}

fn name<const N: usize>(answers: &mut Answers, places: [Place; N]) -> Checked {
    answers.push(places.map(Value::Place));
    Ok(())
}

/// `place`, moved by `share` of the way from `from` to `to`.
fn shifted(place: Place, from: Place, to: Place, share: f64) -> Place {
    let slack = BUILT_SLACK * place.slack.max(from.slack).max(to.slack);
    Place {
        point: place.point + (to.point - from.point) * share,
        slack,
    }
}
