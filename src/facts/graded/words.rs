//! How a graded literal is written, read and said in English.

use super::Sketches;
use crate::ink::sketch::{AMOUNTS, BANDS, Grade, Measure, Statement, Trace};
use crate::logic::syntax::{TermRef, quote_atom};

const FITS: &str = "fits_sketch";
/// The name and arity of each.
pub const LITERALS: [(&str, usize); 9] = [
    (FITS, 2),
    ("turned_picture", 1),
    ("has", 5),
    ("has_at_most", 5),
    ("reaches", 3),
    ("under", 3),
    ("turned", 1),
    ("tilted", 1),
    ("mirrored", 1),
];
pub const AMOUNT_WORDS: [(&str, &str); AMOUNTS.len()] = [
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
const FACINGS: [&str; 8] = [
    "right",
    "down_right",
    "down",
    "down_left",
    "left",
    "up_left",
    "up",
    "up_right",
];

/// The word for each measure, and its English with `{}` for the comparison.
pub const MEASURES: [(&str, &str); Measure::ALL.len()] = [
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
    ("parts", "it has {} separate parts"),
    ("inner_parts", "it has {} separate parts inside"),
];

/// A trace as it is written, and in English.
pub fn trace_words(trace: Trace) -> (String, String) {
    let directed = |name: &str, word: &str, english: &str| {
        (
            format!("{name}({word})"),
            english.replace("{}", &word.replace('_', " and ")),
        )
    };
    let plain = |name: &str, english: &str| (name.to_owned(), english.to_owned());
    match trace {
        Trace::Outer(line) => directed("outer", LINES[line], "{} outer stroke"),
        Trace::Inner(line) => directed("inner", LINES[line], "{} inner stroke"),
        Trace::Curve(way) => directed("curve", WAYS[way], "curve bulging {}"),
        Trace::Corner(way) => directed("corner", WAYS[way], "corner pointing {}"),
        Trace::End(way) => directed("end", WAYS[way], "loose end pointing {}"),
        Trace::Wedge(way) => directed("taper", WAYS[way], "taper pointing {}"),
        Trace::Straight(line) => directed("straight", LINES[line], "straight {} stroke"),
        Trace::InnerEnd(way) => directed("inner_end", WAYS[way], "inner loose end pointing {}"),
        Trace::Edge(facing) => directed("edge", FACINGS[facing], "thick ink's edge facing {}"),
        Trace::InnerJunction => plain("inner_junction", "inner branching"),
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

/// The literal for a statement of a class about the glyph `G`.
pub fn written(statement: Statement, class: &str) -> String {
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
        Statement::Fits(_) => format!("{FITS}(G, {})", quote_atom(class)),
        Statement::TurnedPicture => "turned_picture(G)".to_owned(),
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
        Statement::Fits(_) => "it fits the sketches".to_owned(),
        Statement::TurnedPicture => {
            "it is a picture of one symbol that is turned or mirrored".to_owned()
        }
        Statement::Turned => "it is turned".to_owned(),
        Statement::Tilted => "it is out of square".to_owned(),
        Statement::Mirrored => "it is mirrored".to_owned(),
    }
}

/// A goal in English, if it is a graded literal.
pub fn goal_in_english(goal: TermRef<'_>) -> Option<String> {
    match goal.args_of(FITS) {
        Some([_, class]) => Some(format!(
            "it fits the sketches of {}",
            class.as_atom().unwrap_or("a class")
        )),
        None => Some(in_english(statement(goal, &Sketches::default()).ok()??)),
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
pub fn statement<'a>(
    goal: TermRef<'a>,
    sketches: &Sketches,
) -> Result<Option<Statement>, Fault<'a>> {
    static TRACES: std::sync::LazyLock<Vec<String>> =
        std::sync::LazyLock::new(|| Trace::all().map(|trace| trace_words(trace).0).collect());
    let Some((name, _)) = goal.functor().filter(|functor| LITERALS.contains(functor)) else {
        return Ok(None);
    };
    let argument = |at: usize| goal.args().at(at);
    Ok(Some(match name {
        FITS => {
            let lacking = || {
                (
                    argument(1),
                    format!("the file has no sketched/2 of {}", argument(1)),
                )
            };
            Statement::Fits(sketches.family(argument(1)).ok_or_else(lacking)?)
        }
        "turned_picture" => Statement::TurnedPicture,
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
