//! Weighted clauses drawn as SVG: what they ask for, and speak against, in each zone of a symbol's box.

use crate::ink::sketch::{BANDS, Grade, Statement, Trace};
use crate::report::svg::{TO_BASELINE, document, label};
use crate::report::text::escaped;
use crate::symbols::weighted::Worded;

/// Half the side of the symbol's box, and the room round it.
const HALF: f64 = 95.0;
const MARGIN: f64 = 25.0;
/// The inner strokes' own box is drawn at this share of the whole's.
const INNER: f64 = 0.5;
/// The lightest and the heaviest clause are drawn so. Even the lightest must show.
const WIDTHS: [f32; 2] = [1.0, 4.0];
const OPACITIES: [f32; 2] = [0.25, 1.0];

/// Two boxes side by side: what is wanted, and what is not.
pub fn picture(class: &str, clauses: &[Worded]) -> String {
    let side = 2.0 * (HALF + MARGIN);
    let heaviest = clauses
        .iter()
        .filter(|clause| clause.statements.iter().any(|own| zoned(*own).is_some()));
    let heaviest = heaviest.fold(f32::MIN_POSITIVE, |most, clause| {
        most.max(clause.weight.abs())
    });
    let mut body = format!("<title>{}</title>\n", escaped(class));
    for (is_wanted, title, colour, left) in [
        (true, "wanted", "#1565d8", 0.0),
        (false, "unwanted", "#d8402f", side),
    ] {
        let mut marks = String::new();
        for clause in clauses {
            let zones = clause.statements.iter().copied().filter_map(zoned);
            let own =
                zones.filter(|&(_, is_asked)| (is_asked == (clause.weight > 0.0)) == is_wanted);
            marks.extend(own.filter_map(|(grade, _)| mark(grade, clause.weight.abs() / heaviest)));
        }
        let (x, y) = (left + side / 2.0, side / 2.0);
        body += &label(title, (x, MARGIN / 2.0 + TO_BASELINE), "middle");
        body += &format!(
            r##"<g transform="translate({x} {y})" fill="none" stroke="{colour}" stroke-linecap="round"><path d="M-{HALF} -{HALF}H{HALF}V{HALF}H-{HALF}Z" stroke="#ccd2da"/>{marks}</g>"##
        );
    }
    document(2.0 * side, side, &body)
}

pub fn has_any(clauses: &[Worded]) -> bool {
    (clauses.iter().flat_map(|clause| &clause.statements)).any(|&own| zoned(own).is_some())
}

/// The zone that a statement is about, and whether more of its trace makes it truer.
fn zoned(statement: Statement) -> Option<(Grade, bool)> {
    match statement {
        Statement::AtLeast { zone, .. } => Some((Grade::all()[zone], true)),
        Statement::AtMost { zone, .. } => Some((Grade::all()[zone], false)),
        _ => None,
    }
}

/// A sign for the trace, in the middle of its zone. `boldness` is from 0 to 1.
fn mark(grade: Grade, boldness: f32) -> Option<String> {
    let Grade::Zone(trace, row, column) = grade else {
        return None;
    };
    // Each is drawn level, or pointing to the right.
    let (path, degrees, reach) = match trace {
        Trace::Outer(line) => ("M-20 0H20", 45 * line, HALF),
        Trace::Inner(line) => ("M-12 0H12", 45 * line, INNER * HALF),
        Trace::Curve(way) => ("M-6 -16Q10 0 -6 16", 90 * way, HALF),
        Trace::Corner(way) => ("M-8 -10L4 0L-8 10", 90 * way, HALF),
        Trace::End(way) => ("M-14 0H4m0 -3v6", 90 * way, HALF),
        Trace::Wedge(way) => ("M-7 -4L7 0L-7 4Z", 90 * way, HALF),
        Trace::Straight(line) => ("M-30 0H30", 45 * line, HALF),
        Trace::InnerEnd(way) => ("M-10 0H2m0 -3v6", 90 * way, INNER * HALF),
        Trace::Edge(facing) => ("M0 -8V8m0 -2h-4m4 -4h-4m4 -4h-4m4 -4h-4", 45 * facing, HALF),
        Trace::InnerJunction => ("M-6 0H6M0 0V7", 0, INNER * HALF),
        Trace::Junction => ("M-6 0H6M0 0V7", 0, HALF),
        Trace::Hole => ("M-7 0a7 7 0 1 0 14 0a7 7 0 1 0 -14 0", 0, HALF),
        Trace::Fill => ("M-4 -4h8v8h-8ZM-4 0h8M0 -4v8", 0, HALF),
    };
    let [x, y] = [column, row].map(|band| reach * BANDS[band].middle);
    let [width, opacity] =
        [WIDTHS, OPACITIES].map(|[least, most]| least + (most - least) * boldness);
    Some(format!(
        r#"<path d="{path}" transform="translate({x:.0} {y:.0}) rotate({degrees})" stroke-width="{width:.1}" opacity="{opacity:.2}"/>"#
    ))
}
