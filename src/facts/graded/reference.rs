//! The graded literals, as a section of the reference page.

use indexmap::IndexMap;

use super::words::{AMOUNT_WORDS, MEASURES, trace_words};
use crate::ink::sketch::{BANDS, Trace};

const LITERALS: &str = "
## Graded literals

These are the bodies of [weighted clauses](weighted.md), and are true to a degree from 0 to 1. Called as a goal, one
holds if it is half true. All their arguments must be given. `G` is the glyph in one pose: `pose(Degrees, plain)` or
`pose(Degrees, mirrored)`, with a multiple of 15 for `Degrees`.

| Literal | True as far as |
| --- | --- |
| `fits_sketch(G, Class)` | a [sketch](weighted.md#sketches) of that class can be bent onto it |
| `has(G, Amount, Trace, Row, Column)` | the zone has that amount of the trace, or more |
| `has_at_most(G, Amount, Trace, Row, Column)` | the zone has no more |
| `reaches(G, Measure, N)` | the measure is over `N`; at `N` it is half true |
| `under(G, Measure, N)` | the measure is under `N` |
| `turned(G)` | it lies at another angle than its examples |
| `tilted(G)` | that angle is no multiple of 90° |
| `mirrored(G)` | it is a mirror image of its examples |
| `turned_picture(G)` | it is mirrored or turned by over 15°, and is not on a sheet |

`degree(Literal, Truth)` gives the degree, and fails for any other goal.

Rows and columns divide the glyph's box, with soft edges. For inner traces they divide the box of the inner strokes, so a
letter in a circle may be any size. `edge` and `fill` are of thick ink.
";

pub fn reference() -> String {
    let listed = |words: &[&str]| format!("`{}`", words.join("`, `"));
    let arguments = [
        ("Amount", listed(&AMOUNT_WORDS.map(|words| words.0))),
        ("Row", listed(&BANDS.map(|band| band.row))),
        ("Column", listed(&BANDS.map(|band| band.column))),
    ];
    let mut traces = IndexMap::<String, Vec<String>>::new();
    for (word, _) in Trace::all().map(trace_words) {
        let (name, way) = word
            .trim_end_matches(')')
            .split_once('(')
            .unwrap_or((&word, ""));
        traces
            .entry(name.to_owned())
            .or_default()
            .extend((!way.is_empty()).then(|| format!("`{way}`")));
    }
    let traces = traces
        .into_iter()
        .map(|(name, ways)| (name, ways.join(", ")));
    let measures = MEASURES.map(|(word, english)| (word, english.replace("{}", "over `N`")));
    LITERALS.to_owned()
        + &table("Argument | Words", arguments)
        + &table("Trace | Its argument", traces)
        + &table("Measure | Reaches `N` if", measures)
}

fn table(heading: &str, rows: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> String {
    let row = |(word, meaning): (_, String)| {
        format!("| `{}` | {meaning} |\n", AsRef::<str>::as_ref(&word))
    };
    let rows: String = rows.into_iter().map(row).collect();
    format!("\n| {heading} |\n| --- | --- |\n{rows}")
}
