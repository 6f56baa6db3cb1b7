//! The literals of weighted clauses, which are true by degrees: their words, and their English.

use std::cell::OnceCell;

use crate::ink::scene::Scene;
use crate::ink::sketch::{
    AMOUNTS, BANDS, Glyph, Grade, Grades, Measure, Pose, Sketch, Statement, Trace,
};
use crate::logic::engine::{ForeignError, Machine};
use crate::logic::syntax::{Term, TermRef};

/// The vote, in Prolog. `learn` copies it into each file of weighted clauses.
pub const VOTE: &str = include_str!("../../grammar/vote.pl");

const LITERALS: [(&str, usize); 7] = [
    ("has", 5),
    ("has_at_most", 5),
    ("reaches", 3),
    ("under", 3),
    ("turned", 1),
    ("tilted", 1),
    ("mirrored", 1),
];
const AMOUNT_WORDS: [(&str, &str); AMOUNTS.len()] = [
    ("no", "no"),
    ("trace", "a trace of"),
    ("little", "a little"),
    ("some", "some"),
    ("much", "much"),
    ("plenty", "plenty of"),
    ("full", "all it can of"),
];
const LINES: [&str; 4] = ["level", "falling", "upright", "rising"];
const WAYS: [&str; 4] = ["right", "down", "left", "up"];

/// The word for each measure, and its English with `{}` for the comparison.
const MEASURES: [(&str, &str); Measure::ALL.len()] = [
    ("width", "it is {} times as wide as tall"),
    ("height", "it is {} times as tall as wide"),
    ("length", "its strokes are {} times its size"),
    ("ends", "it has {} loose ends"),
    ("junctions", "it has {} junctions"),
    ("holes", "it has {} holes"),
    ("corners", "it has {} corners"),
    ("winding", "its strokes wind {} turns"),
    ("inside", "its inner strokes are {} times its box"),
    ("outlined", "strokes follow {} of its hull"),
    ("pens", "it is {} pens across"),
    ("lean_right", "it leans {} degrees to the right"),
    ("lean_left", "it leans {} degrees to the left"),
    ("uneven_sides", "its sides differ in height by {}"),
    ("uneven_ends", "its top and bottom differ in width by {}"),
];

/// Whether a goal is a graded literal, or `degree/2`, which tells how true one is.
pub fn is_graded(name: &str, arity: usize) -> bool {
    LITERALS.contains(&(name, arity)) || (name, arity) == ("degree", 2)
}

/// A trace as it is written, and in English.
fn trace_words(trace: Trace) -> (String, String) {
    let directed = |name: &str, word: &str, english: &str| {
        (format!("{name}({word})"), english.replace("{}", word))
    };
    let plain = |name: &str, english: &str| (name.to_owned(), english.to_owned());
    match trace {
        Trace::Outer(line) => directed("outer", LINES[line], "{} outer stroke"),
        Trace::Inner(line) => directed("inner", LINES[line], "{} inner stroke"),
        Trace::Curve(way) => directed("curve", WAYS[way], "curve bulging {}"),
        Trace::Corner(way) => directed("corner", WAYS[way], "corner pointing {}"),
        Trace::End(way) => directed("end", WAYS[way], "loose end pointing {}"),
        Trace::Wedge(way) => directed("taper", WAYS[way], "taper pointing {}"),
        Trace::Junction => plain("junction", "branching"),
        Trace::Hole => plain("hole", "enclosed paper"),
        Trace::Fill => plain("fill", "thick ink"),
    }
}

fn zone_of(index: usize) -> (Trace, &'static str, &'static str) {
    match Grade::all()[index] {
        Grade::Zone(trace, row, column) => (trace, BANDS[row].row, BANDS[column].column),
        Grade::Over(..) => unreachable!("a statement of an amount is about a zone"),
    }
}

/// The literal for a statement about the glyph `G`.
pub fn written(statement: Statement) -> String {
    let zoned = |name: &str, amount: usize, zone| {
        let (trace, row, column) = zone_of(zone);
        format!(
            "{name}(G, {}, {}, {row}, {column})",
            AMOUNT_WORDS[amount].0,
            trace_words(trace).0
        )
    };
    let measured = |name: &str, measure: Measure, value: f32| {
        format!("{name}(G, {}, {value})", MEASURES[measure as usize].0)
    };
    match statement {
        Statement::AtLeast { amount, zone } => zoned("has", amount, zone),
        Statement::AtMost { amount, zone } => zoned("has_at_most", amount, zone),
        Statement::Reaches(measure, value) => measured("reaches", measure, value),
        Statement::Under(measure, value) => measured("under", measure, value),
        Statement::Turned => "turned(G)".to_owned(),
        Statement::Tilted => "tilted(G)".to_owned(),
        Statement::Mirrored => "mirrored(G)".to_owned(),
    }
}

pub fn in_english(statement: Statement) -> String {
    let zoned = |limit: &str, amount: usize, zone| {
        let (trace, row, column) = zone_of(zone);
        let place = match (row, column) {
            ("any", "any") => "anywhere".to_owned(),
            ("any", band) | (band, "any") => format!("in the {band}"),
            _ => format!("at {row}, {column}"),
        };
        format!(
            "{limit}{} {} {}",
            AMOUNT_WORDS[amount].1,
            trace_words(trace).1,
            place.replace('_', " ")
        )
    };
    let measured = |side: &str, measure: Measure, value: f32| {
        MEASURES[measure as usize]
            .1
            .replace("{}", &format!("{side} {value}"))
    };
    match statement {
        Statement::AtLeast { amount, zone } => zoned("", amount, zone),
        Statement::AtMost { amount, zone } => {
            zoned(if amount == 0 { "" } else { "at most " }, amount, zone)
        }
        Statement::Reaches(measure, value) => measured("over", measure, value),
        Statement::Under(measure, value) => measured("under", measure, value),
        Statement::Turned => "it is turned".to_owned(),
        Statement::Tilted => "it is out of square".to_owned(),
        Statement::Mirrored => "it is mirrored".to_owned(),
    }
}

/// The argument that is wrong, and what may stand there.
pub type Fault<'a> = (TermRef<'a>, String);

fn position<'a, Word: AsRef<str>>(
    term: TermRef<'a>,
    kind: &str,
    words: &[Word],
) -> Result<usize, Fault<'a>> {
    let text = term.to_string();
    words
        .iter()
        .position(|word| word.as_ref() == text)
        .ok_or_else(|| {
            let words: Vec<&str> = words.iter().map(Word::as_ref).collect();
            (
                term,
                format!("{text} is no {kind}; use one of {}", words.join(", ")),
            )
        })
}

/// What a goal states, or None if it is no graded literal.
pub fn statement(goal: TermRef<'_>) -> Result<Option<Statement>, Fault<'_>> {
    static TRACES: std::sync::LazyLock<Vec<String>> =
        std::sync::LazyLock::new(|| Trace::all().map(|trace| trace_words(trace).0).collect());
    let Some((name, _)) = goal.functor().filter(|functor| LITERALS.contains(functor)) else {
        return Ok(None);
    };
    let argument = |at: usize| goal.args().at(at);
    Ok(Some(match name {
        "turned" => Statement::Turned,
        "tilted" => Statement::Tilted,
        "mirrored" => Statement::Mirrored,
        "reaches" | "under" => {
            let measure =
                Measure::ALL[position(argument(1), "measure", &MEASURES.map(|words| words.0))?];
            let value = argument(2)
                .as_number()
                .map(|value| value as f32)
                .filter(|value| value.is_normal() && *value > 0.0);
            let value =
                value.ok_or_else(|| (argument(2), "this must be a number above 0".to_owned()))?;
            if name == "under" {
                Statement::Under(measure, value)
            } else {
                Statement::Reaches(measure, value)
            }
        }
        _ => {
            let amount = position(argument(1), "amount", &AMOUNT_WORDS.map(|words| words.0))?;
            let trace = position(argument(2), "trace", &TRACES)?;
            let row = position(argument(3), "row", &BANDS.map(|band| band.row))?;
            let column = position(argument(4), "column", &BANDS.map(|band| band.column))?;
            let zone = Grade::zone(trace, row, column);
            if name == "has" {
                Statement::AtLeast { amount, zone }
            } else {
                Statement::AtMost { amount, zone }
            }
        }
    }))
}

/// The glyph that the machine is asked about, in a pose: `pose(Degrees, plain)` or `pose(Degrees, mirrored)`.
pub fn pose_term(pose: Pose) -> Term {
    let hand = if pose.is_mirrored() {
        "mirrored"
    } else {
        "plain"
    };
    Term::compound(
        "pose",
        [Term::integer(pose.degrees() as i64), Term::atom(hand)],
    )
}

fn pose_of(term: TermRef<'_>) -> Option<Pose> {
    let [degrees, hand] = term.args_of("pose")?;
    let is_mirrored = [("plain", false), ("mirrored", true)]
        .into_iter()
        .find(|(word, _)| hand.as_atom() == Some(word))?
        .1;
    let degrees = degrees.as_integer()?.rem_euclid(360) as usize;
    Pose::all().find(|pose| pose.degrees() == degrees && pose.is_mirrored() == is_mirrored)
}

/// Defines `degree(Literal, Truth)`, which fails for any other goal, and each literal as holding if it is half true.
pub fn define_on<'a>(
    machine: &mut Machine<'a>,
    truth: impl Fn(Statement, Pose) -> f32 + Clone + 'a,
) {
    let degree = move |goal: TermRef<'_>| {
        let stated = statement(goal)
            .map_err(|(culprit, _)| ForeignError::wrong_type("graded_word", culprit))?;
        let posed = |stated| {
            let glyph = goal.args().at(0);
            Ok::<_, ForeignError>(truth(
                stated,
                pose_of(glyph).ok_or_else(|| ForeignError::wrong_type("pose", glyph))?,
            ))
        };
        stated.map(posed).transpose()
    };
    for (name, arity) in LITERALS {
        let degree = degree.clone();
        machine.define_foreign(name, arity, move |goal| {
            Ok(degree(goal)?
                .filter(|&truth| truth >= 0.5)
                .map(|_| Term::atom("true")))
        });
    }
    machine.define_foreign("degree", 2, move |goal| {
        let answer =
            |truth: f32| Term::compound("degree", [Term::variable("_"), Term::float(truth.into())]);
        Ok(degree(goal.args().at(0))?.map(answer))
    });
}

/// The same, with all the ink of a scene as the glyph. Nothing is true of a blank page.
pub(super) fn define_for<'a>(machine: &mut Machine<'a>, scene: &'a Scene) {
    let views = std::rc::Rc::new(OnceCell::<Option<Vec<Grades>>>::new());
    define_on(machine, move |statement, pose| {
        let views = views.get_or_init(|| Some(Glyph::of(Sketch::of(scene.ink()))?.views()));
        views
            .as_ref()
            .map_or(0.0, |views| statement.truth(&views[pose.tilt], pose))
    });
}
