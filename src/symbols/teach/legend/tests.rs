use super::*;
use crate::ink::read::{Page, svg_page};

const LAMP: &str = r#"<circle r="20"/><path d="M-14 -14L14 14M-14 14L14 -14"/>"#;
const SPEAKER: &str = r#"<path d="M-20 -10H-5V10H-20ZM-5 -10L15 -20V20L-5 10"/>"#;
const EARTH: &str = r#"<path d="M0 -20V-4M-20 -4H20M-12 9H12M-5 20H5"/>"#;
const VALVE: &str = r#"<path d="M-20 -20L20 20V-20L-20 20Z"/>"#;

/// The names in a picture of a table whose rows are `pitch` apart, turned by so many `degrees`.
///
/// Each symbol is 40 high, and must be boxed whole and alone.
fn names(rows: &[(&str, &str)], pitch: u32, degrees: f64) -> Vec<String> {
    let row = |(number, (symbol, name)): (u32, &(&str, &str))| {
        let text = format!(r#"<text x="70" y="7" fill="black" stroke="none">{name}</text>"#);
        format!(
            r#"<g transform="translate(60 {})">{symbol}{text}</g>"#,
            pitch * number
        )
    };
    let body: String = (1..).zip(rows).map(row).collect();
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="256" height="320" viewBox="0 0 400 500"><g transform="rotate({degrees})" fill="none" stroke="black" stroke-width="2" font-size="20">{body}</g></svg>"#
    );
    let picture = svg_page(&svg).unwrap().grey;
    let zoom = f64::from(picture.width()) / 400.0;
    let board = Board::new("table.png".to_owned(), Page::from((*picture).clone()));
    let entries = legend(&board, board.sheet.bounds).entries;
    for (name, bounds) in &entries {
        assert!(
            (40.0..50.0).contains(&(bounds.height() / zoom)),
            "{name} {bounds:?}"
        );
    }
    entries.into_iter().map(|(name, _)| name).collect()
}

#[test]
fn names_in_small_letters_are_read_from_a_level_or_a_crooked_picture() {
    let rows = [
        (SPEAKER, "Speaker type A"),
        (LAMP, "Ceiling fan"),
        (EARTH, "Supply air grille"),
        (VALVE, "Two-way switch"),
    ];
    for degrees in [0.0, 1.5] {
        assert_eq!(names(&rows, 80, degrees), rows.map(|row| row.1));
    }
}

#[test]
fn close_rows_keep_their_own_symbols_and_names() {
    let rows = [
        (LAMP, "Emergency light"),
        (VALVE, "Spring return damper"),
        (SPEAKER, "Warning siren"),
        (LAMP, "Pressure gauge"),
        (VALVE, "Gate valve"),
        (LAMP, "Sight glass"),
    ];

    assert_eq!(names(&rows, 47, 1.0), rows.map(|row| row.1));
}

#[test]
fn a_name_may_have_wide_spaces_or_letters_that_run_together() {
    let rows = [
        (LAMP, "EMERGENCY LIGHT"),
        (VALVE, "GATE VALVE"),
        (SPEAKER, r#"<tspan word-spacing="12">HORN - LOUD</tspan>"#),
        (
            LAMP,
            r#"<tspan letter-spacing="-1.2" stroke="black" stroke-width="1">TAXA</tspan>"#,
        ),
    ];
    let names = names(&rows, 80, 0.0);

    assert_eq!((&*names[2], names.len()), ("HORN - LOUD", 4));
}

/// The legend of a table whose text is real, with each entry's name and its width in the table's units.
fn entries(body: &str) -> (Vec<(String, i32)>, Vec<String>) {
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="900" height="400"><g fill="none" stroke="black" stroke-width="2" font-size="20">{body}</g></svg>"#
    );
    let board = Board::new("table.svg".to_owned(), svg_page(&svg).unwrap());
    let Legend { entries, warnings } = legend(&board, board.sheet.bounds);
    let tens = |(name, bounds): (String, Rect)| (name, (bounds.width() / 10.0) as i32 * 10);
    (entries.into_iter().map(tens).collect(), warnings)
}

fn drawn(symbol: &str, x: u32, y: u32) -> String {
    format!(r#"<g transform="translate({x} {y})">{symbol}</g>"#)
}

fn written(name: &str, y: u32) -> String {
    format!(
        r#"<text x="260" y="{}" fill="black" stroke="none">{name}</text>"#,
        y + 7
    )
}

#[test]
fn a_dashed_leader_is_no_part_of_its_symbol() {
    let row = |symbol, name, y| {
        drawn(symbol, 60, y)
            + &format!(r#"<path d="M88 {y}H250" stroke-dasharray="8 5"/>"#)
            + &written(name, y)
    };
    let (entries, warnings) =
        entries(&(row(LAMP, "Ceiling light", 60) + &row(VALVE, "Gate valve", 120)));

    assert_eq!(
        entries,
        [("Ceiling light".into(), 40), ("Gate valve".into(), 40)]
    );
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn symbols_side_by_side_in_a_row_are_forms_of_one_class() {
    let body = [
        drawn(LAMP, 60, 60),
        drawn(VALVE, 170, 60),
        written("Either kind", 60),
        drawn(VALVE, 60, 140),
        written("Gate valve", 140),
    ];

    assert_eq!(
        entries(&body.concat()).0,
        [
            ("Either kind".into(), 40),
            ("Either kind".into(), 40),
            ("Gate valve".into(), 40)
        ]
    );
}

#[test]
fn a_paragraph_names_its_class_by_its_first_sentence() {
    let body = [
        drawn(LAMP, 60, 72),
        written("Ceiling light. Mount it as the room's schedule says,", 60),
        written(
            "and wire it to the nearest panel unless noted otherwise.",
            84,
        ),
    ];

    assert_eq!(entries(&body.concat()).0, [("Ceiling light".into(), 40)]);
}

#[test]
fn a_row_that_is_lost_or_merged_is_reported() {
    let body = [
        drawn(LAMP, 60, 60),
        written("Ceiling light", 60),
        written("Weatherproof", 140),
        drawn(VALVE, 60, 220),
        written("Ceiling light", 220),
    ];

    assert_eq!(
        entries(&body.concat()).1,
        [
            "no symbol is drawn beside Weatherproof, so it is not learned",
            "2 rows are named Ceiling light, so they are one class"
        ]
    );
}
