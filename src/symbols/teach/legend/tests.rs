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
