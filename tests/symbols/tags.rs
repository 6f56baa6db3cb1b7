//! The text that finds carry.

use glyphlog::symbols::tags::{Entry, tags};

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
    let tags = tags(&finds, &sheet, &[]);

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

/// The fields of each find, with a `?` after a doubtful one.
fn fields(content: &[String]) -> Vec<String> {
    let sheet = sheet(content);
    let finds = rules(&learn(&[CAPACITOR, GROUND]).text)
        .spot(&sheet)
        .unwrap();
    let field = |one: &Entry| {
        format!(
            "{}={}{}",
            one.name,
            one.text,
            if one.sure { "" } else { "?" }
        )
    };
    let all = tags(&finds, &sheet, &[]).into_iter();
    all.map(|tag| Vec::from_iter(tag.fields.iter().map(field)).join(" "))
        .collect()
}

#[test]
fn of_stacked_lines_the_rating_is_not_the_value_and_a_ground_takes_none() {
    let content = [
        CAPACITOR.at(200, 200),
        text(185, 115, 0, "C1"),
        text(185, 142, 0, "18p"),
        text(185, 169, 0, "16V"),
        CAPACITOR.wired("translate(600 200) rotate(90)"),
        text(630, 195, 0, "C2"),
        text(630, 222, 0, "u1"),
        GROUND.at(700, 260),
    ];

    assert_eq!(
        fields(&content),
        ["tag=C1 value=18p rating=16V", "tag=C2 value=u1", ""]
    );
}

#[test]
fn a_line_between_two_finds_goes_to_one_and_is_doubtful_even_if_it_is_written_twice() {
    let upright = |x: u32| CAPACITOR.wired(&format!("translate({x} 200) rotate(90)"));
    let mut fields = fields(&[
        upright(200),
        upright(300),
        text(237, 208, 0, "C7"),
        text(237, 208, 0, "C7"),
    ]);
    fields.sort();

    assert_eq!(fields, ["", "tag=C7?"]);
}
