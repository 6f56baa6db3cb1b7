//! The text that finds carry.

use glyphlog::symbols::tags::tags;

use crate::drawing::*;

fn text(x: u32, y: u32, degrees: i32, words: &str) -> String {
    format!(
        r#"<text transform="translate({x} {y}) rotate({degrees})" font-size="22" fill="black" stroke="none">{words}</text>"#
    )
}

#[test]
fn each_find_carries_its_own_tag_and_value_also_when_they_are_vertical() {
    let sheet = sheet(&[
        RESISTOR.at(150, 100),
        text(125, 75, 0, "R12"),
        text(125, 140, 0, "4.7 kΩ"),
        text(100, 94, 0, "1"),
        RESISTOR.wired("translate(450 200) rotate(90)"),
        text(428, 250, -90, "FD-104/B"),
        RESISTOR.at(700, 450),
        text(700, 60, 0, "NOTES"),
        RESISTOR.at(150, 540),
        text(120, 522, 0, "TL071"),
        text(175, 595, 0, "U1"),
    ]);
    let finds = rules(&learn(&[RESISTOR]).text).spot(&sheet).unwrap();
    let tags = tags(&finds, &sheet);

    assert_eq!(
        (tags.iter())
            .map(|tag| (tag.tag.as_deref(), tag.value.as_deref()))
            .collect::<Vec<_>>(),
        [
            (Some("R12"), Some("4.7 kΩ")),
            (Some("FD-104/B"), None),
            (None, None),
            (Some("U1"), Some("TL071"))
        ]
    );
}
