use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::read::testing::{first_page, ink_at, open, texts};
use crate::read::{Choice, Filter, Page};

const TABLES: &str = "0 LAYER 2 Cold 70 1 62 1 0 LAYER 2 Dark 62 -1 0 LTYPE 2 GAPS 49 5 49 -5";

/// `Tick` runs 4 to the right of its base. `Pair` holds one that is mirrored.
const BLOCKS: &str = "0 BLOCK 2 Tick 10 1 20 1 0 LINE 10 1 20 1 11 5 21 1 0 ENDBLK \
    0 BLOCK 2 Pair 0 INSERT 2 tick 10 0 20 2 41 -1 0 ENDBLK 0 BLOCK 2 Self 0 INSERT 2 Self 0 ENDBLK";

/// A file in millimetres, from groups written on one line.
fn dxf(entities: &str) -> String {
    let groups = format!(
        "999 note 0 SECTION 2 HEADER 9 $INSUNITS 70 4 0 ENDSEC 0 SECTION 2 TABLES {TABLES} 0 ENDSEC \
         0 SECTION 2 BLOCKS {BLOCKS} 0 ENDSEC 0 SECTION 2 ENTITIES {entities} 0 ENDSEC 0 EOF"
    );
    groups
        .split_whitespace()
        .flat_map(|word| [word, "\r\n"])
        .collect()
}

fn page(entities: &str) -> Page {
    first_page("a.DXF", dxf(entities)).unwrap()
}

#[test]
fn each_entity_leaves_ink_at_the_first_point_and_not_the_second() {
    let square = "91 1 92 2 72 0 73 1 93 4 10 0 20 0 10 9 20 0 10 9 20 9 10 0 20 9 75 0";
    for (entities, points) in [
        (
            "0 ARC 10 0 20 0 40 5 50 350 51 100",
            [(0.0, 5.0), (-5.0, 0.0)],
        ),
        (
            "0 ARC 10 2 20 0 40 5 50 270 51 90 230 -1",
            [(-7.0, 0.0), (7.0, 0.0)],
        ),
        (
            "0 ELLIPSE 11 0 21 6 40 0.5 41 0 42 3.14",
            [(-3.0, 0.0), (3.0, 0.0)],
        ),
        (
            "0 LWPOLYLINE 10 0 20 0 42 1 10 10 20 0",
            [(5.0, -5.0), (5.0, 0.0)],
        ),
        (
            "0 LWPOLYLINE 10 0 20 0 40 4 41 0 10 10 20 0",
            [(1.0, 1.5), (9.0, 1.5)],
        ),
        (
            "0 POLYLINE 70 1 0 VERTEX 10 0 20 0 0 VERTEX 10 8 20 0 0 VERTEX 10 8 20 8 0 SEQEND",
            [(4.0, 4.0), (6.0, 2.0)],
        ),
        (
            "0 SPLINE 71 2 40 0 40 0 40 0 40 1 40 1 40 1 10 0 20 0 10 5 20 8 10 10 20 0",
            [(5.0, 4.0), (5.0, 8.0)],
        ),
        (
            "0 SOLID 10 0 20 0 11 9 21 0 12 0 22 9 13 0 23 9",
            [(3.0, 3.0), (7.0, 7.0)],
        ),
        (&format!("0 HATCH 70 1 {square}"), [(4.0, 4.0), (10.0, 4.0)]),
        (
            &format!("0 HATCH 70 0 {square} 78 1 53 0 43 0 44 1 45 0 46 2"),
            [(4.0, 3.0), (4.0, 4.0)],
        ),
        (
            "0 HATCH 70 1 91 1 92 1 72 2 10 0 20 0 40 5 50 0 51 180 73 0 75 0",
            [(0.0, -3.0), (0.0, 3.0)],
        ),
        ("0 LINE 6 gaps 11 20 21 0", [(12.0, 0.0), (7.0, 0.0)]),
        (
            "0 INSERT 2 Tick 10 10 20 10 41 2 42 2 50 90",
            [(10.0, 17.0), (14.0, 10.0)],
        ),
        ("0 INSERT 2 Pair 10 10 20 0", [(7.0, 2.0), (13.0, 2.0)]),
        ("0 INSERT 2 Tick 70 2 44 10", [(12.0, 0.0), (7.0, 0.0)]),
        ("0 DIMENSION 2 Tick", [(3.0, 0.0), (3.0, 1.0)]),
        (
            "0 LINE 11 9 21 0 0 WIPEOUT 10 0 20 -2 11 4 22 4 14 -0.5 24 -0.5 14 0.5 24 0.5",
            [(7.0, 0.0), (2.0, 0.0)],
        ),
        (
            "0 LINE 11 9 21 0 0 LINE 8 Cold 11 0 21 9 0 LINE 8 Dark 11 0 21 9",
            [(7.0, 0.0), (0.0, 7.0)],
        ),
    ] {
        assert_eq!(ink_at(&page(entities), &points), "#.", "{entities}");
    }
}

#[test]
fn a_drawing_keeps_its_own_coordinates_however_far_off() {
    let page = page("0 CIRCLE 10 5e8 20 -7e8 40 10");

    assert_eq!(page.page_size, None);
    assert_eq!(ink_at(&page, &[(5e8, 10.0 - 7e8), (5e8, 9.0 - 7e8)]), "#.");
}

#[test]
fn bare_lines_say_that_fills_are_unknown() {
    let is_known = |entities| page(entities).fills_known;

    assert_eq!(
        [
            "0 LINE 11 9",
            "0 LINE 11 9 370 35",
            "0 SOLID 10 0 11 9 12 0 22 9"
        ]
        .map(is_known),
        [false, true, true]
    );
}

#[test]
fn texts_and_visible_attributes_are_kept() {
    let page = page(
        "0 TEXT 40 2 1 %%c8 0 MTEXT 20 9 40 2 1 {\\C1;a}\\Pb 0 INSERT 2 Tick 0 ATTRIB 40 2 1 R1 0 ATTRIB 40 2 70 1 1 hid 0 SEQEND",
    );

    assert_eq!(texts(&page), ["Ø8", "a", "b", "R1"]);
}

#[test]
fn paper_space_is_a_page_of_its_own_and_a_frozen_layer_shows_when_named() {
    let file = open(
        "a.dxf",
        dxf("0 LINE 8 Cold 11 9 21 0 0 LINE 67 1 11 0 21 9"),
    )
    .unwrap();
    let layers = Choice {
        only: vec!["cold".to_owned()],
        skip: Vec::new(),
    };
    let pages = [
        file.page(
            1,
            &Filter {
                layers,
                ..Filter::default()
            },
        ),
        file.page(2, &Filter::default()),
    ];

    assert_eq!(
        pages.map(|page| ink_at(&page.unwrap(), &[(7.0, 0.0), (0.0, 7.0)])),
        ["#.", ".#"]
    );
}

#[test]
fn a_binary_file_gives_the_picture_of_its_text() {
    let text = dxf("0 CIRCLE 62 3 10 1.5 20 2 40 10");
    let mut binary = b"AutoCAD Binary DXF\r\n\x1A\0".to_vec();
    for [code, value] in text.lines().collect::<Vec<_>>().as_chunks().0 {
        let code: u16 = code.parse().unwrap();
        binary.extend(code.to_le_bytes());
        match code {
            10..=59 => binary.extend(value.parse::<f64>().unwrap().to_le_bytes()),
            60..=79 => binary.extend(value.parse::<i16>().unwrap().to_le_bytes()),
            _ => binary.extend(value.bytes().chain([0])),
        }
    }

    assert!(*first_page("a.dxf", binary).unwrap().grey == *first_page("a.dxf", text).unwrap().grey);
}

#[test]
fn what_cannot_be_read_is_reported() {
    let warnings = page("0 LINE 11 9 0 3DSOLID 0 3DSOLID 0 INSERT 2 Gone")
        .warnings
        .concat();
    assert!(
        warnings.contains("3DSOLID entities were left out (2)")
            && warnings.contains("block is missing")
    );

    for (file, cause) in [
        (dxf("0 INSERT 2 Self"), "\"Self\" holds itself"),
        (dxf("0 LINE").replace("EOF", ""), "cut short"),
        (
            "0\nLINE\n10\nten\n".to_owned(),
            "line 4, column 1: expected a number",
        ),
    ] {
        let message = first_page("a.dxf", file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(6), ..ProptestConfig::default() })]

    #[test]
    fn no_jumble_of_groups_stops_the_rest_from_being_read(
        kind in prop::sample::select(&["ARC", "ELLIPSE", "SPLINE", "LWPOLYLINE", "HATCH", "TEXT", "MTEXT", "MLINE", "LEADER", "WIPEOUT"][..]),
        groups in prop::collection::vec((prop::sample::select(&[10, 20, 11, 21, 14, 40, 41, 42, 46, 49, 53, 70, 71, 72, 74, 78, 91, 92, 230][..]), -2..5), 0..24),
    ) {
        let groups: String = groups.iter().map(|(code, value)| format!(" {code} {value}")).collect();
        let file = super::File::open(dxf(&format!("0 {kind} {groups} 0 TEXT 40 1 1 last")).as_bytes()).unwrap();
        let figures = super::entities::expand(&file, &file.spaces[0], &Filter::default()).unwrap();

        prop_assert!(matches!(&figures.list.last().unwrap().ink, super::entities::Ink::Letters(text, _) if text == "last"));
    }
}
