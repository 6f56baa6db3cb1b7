//! Reading the lettering of a picture.

use glyphlog::ink::trace::ocr::read_page;

use crate::drawing::*;

fn text(place: &str, words: &str) -> String {
    format!(
        r#"<text transform="{place}" text-anchor="middle" font-size="26" fill="black" stroke="none">{words}</text>"#
    )
}

/// The lines that are read, in alphabetical order.
fn read(content: &[String]) -> Vec<String> {
    let texts = read_page(&page(&svg(900, 600, &content.concat())).grey, |_| true).unwrap();
    let mut lines = Vec::from_iter(texts.into_iter().map(|line| line.text));
    lines.sort();
    lines
}

#[test]
fn both_rows_of_a_bubble_are_read_though_one_touches_the_rim() {
    let bubble = |x: u32, upper: &str, lower: &str| {
        let rows = text(&format!("translate({x} 292)"), upper)
            + &text(&format!("translate({x} 324)"), lower);
        format!(r#"<circle cx="{x}" cy="300" r="44"/><path d="M{x} 348V500"/>{rows}"#)
    };
    let bubbles = [
        bubble(200, "PT", "305"),
        bubble(400, "FIC", "24175"),
        bubble(600, "TE", "48B"),
    ];

    assert_eq!(read(&bubbles), ["24175", "305", "48B", "FIC", "PT", "TE"]);
}

#[test]
fn lines_are_read_upwards_and_downwards() {
    let lines = [
        text("translate(200 300) rotate(90)", "HV-2031"),
        text("translate(500 300) rotate(-90)", "PSV-4175"),
    ];

    assert_eq!(read(&lines), ["HV-2031", "PSV-4175"]);
}

#[test]
fn the_sides_of_a_box_are_not_read_with_the_value_in_it() {
    let resistor = r#"<path d="M100 300H260M340 300H500M260 284h80v32h-80z"/>"#.to_owned();

    assert_eq!(
        read(&[resistor, text("translate(300 309)", "470k")]),
        ["470k"]
    );
}

#[test]
fn many_lines_of_the_same_letters_are_all_spelled() {
    let tags = Vec::from_iter((0..60).map(|at| format!("R{}", 2000 + 37 * at)));
    let placed = |(tag, at): (&String, u32)| {
        text(
            &format!("translate({} {})", 80 + at % 6 * 145, 45 + at / 6 * 56),
            tag,
        )
    };

    assert_eq!(
        read(&Vec::from_iter(tags.iter().zip(0..).map(placed))),
        tags
    );
}
