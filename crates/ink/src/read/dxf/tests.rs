use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::read::testing::{first_page, ink_at, of_layers, open, texts};
use crate::read::{Choice, Filter, Page};

const TABLES: &str = "0 LAYER 2 Cold 70 1 62 1 0 LAYER 2 Dark 62 -1 0 LTYPE 2 GAPS 49 5 49 -5 \
    0 LAYER 2 Aid 290 0 0 LAYER 2 Faint 1001 AcCmTransparency 1071 33554457 0 BLOCK_RECORD 5 B1 2 Tag";

/// `Tick` runs 4 to the right of its base. `Pair` holds one that is mirrored.
const BLOCKS: &str = "0 BLOCK 2 Tick 10 1 20 1 0 LINE 10 1 20 1 11 5 21 1 0 ENDBLK \
    0 BLOCK 2 Pair 0 INSERT 2 tick 10 0 20 2 41 -1 0 ENDBLK 0 BLOCK 2 Self 0 INSERT 2 Self 0 ENDBLK \
    0 BLOCK 2 Tag 0 LINE 8 Own 11 9 0 ATTDEF 5 D1 20 3 40 2 1 none 0 ENDBLK";

/// A file in millimetres, from groups written on one line.
fn dxf(entities: &str) -> String {
    dxf_with("", entities, "")
}

fn dxf_with(header: &str, entities: &str, objects: &str) -> String {
    let groups = format!(
        "999 note 0 SECTION 2 HEADER 9 $INSUNITS 70 4 {header} 0 ENDSEC 0 SECTION 2 TABLES {TABLES} 0 ENDSEC \
         0 SECTION 2 BLOCKS {BLOCKS} 0 ENDSEC 0 SECTION 2 ENTITIES {entities} 0 ENDSEC \
         0 SECTION 2 OBJECTS {objects} 0 ENDSEC 0 EOF"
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
        (
            "0 LINE 11 9 0 LINE 8 Aid 21 9 0 LINE 8 DEFPOINTS 21 9",
            [(7.0, 0.0), (0.0, 7.0)],
        ),
        (
            "0 LINE 11 9 0 LINE 8 Faint 21 9 0 LINE 440 33554457 21 9",
            [(7.0, 0.0), (0.0, 7.0)],
        ),
        (
            &format!("0 LINE 20 4 11 20 21 4 0 HATCH 62 255 70 1 {square}"),
            [(15.0, 4.0), (4.0, 4.0)],
        ),
        (
            "0 LINE 11 20 0 SOLID 420 16777215 10 0 20 -2 11 9 21 -2 12 0 22 2 13 9 23 2",
            [(15.0, 0.0), (4.0, 0.0)],
        ),
        (
            "0 LINE 62 255 11 9 0 SOLID 62 255 10 0 20 2 11 9 21 2 12 0 22 9 13 0 23 9",
            [(3.0, 4.0), (8.0, 8.0)],
        ),
        (
            "0 LINE 20 -5 11 20 21 -5 0 MTEXT 40 4 1 . 90 3 45 3",
            [(15.0, -5.0), (6.0, -5.0)],
        ),
        ("0 MTEXT 40 4 1 . 90 16 45 3", [(-8.0, 0.0), (-4.0, 0.0)]),
        (
            "0 3DFACE 10 0 11 9 12 9 22 9 13 9 23 9 70 8",
            [(9.0, 4.0), (4.0, 4.0)],
        ),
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
fn a_space_ends_a_full_chunk_of_text_but_only_pads_a_short_one() {
    let (file, long) = (dxf("0 MTEXT 40 2 3 CHUNK 1 end"), "a".repeat(249));
    let read = |chunk: &str| first_page("a.dxf", file.replace("CHUNK", chunk)).unwrap();

    assert_eq!(texts(&read("b  ")), ["bend"]);
    assert_eq!(texts(&read(&format!("{long} "))), [format!("{long} end")]);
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

fn page_with(header: &str, entities: &str, objects: &str) -> Page {
    first_page("a.dxf", dxf_with(header, entities, objects)).unwrap()
}

#[test]
fn an_embedded_object_keeps_its_groups_to_itself() {
    let page = page(
        "0 MTEXT 10 50 20 9 40 2 1 R1 101 Embedded 10 1 20 0 11 50 21 90 \
         0 INSERT 2 Tick 0 ATTRIB 40 2 1 a 71 2 101 Embedded 10 20 20 30 40 2 1 a\\Pb 0 SEQEND",
    );

    assert_eq!(texts(&page), ["R1", "a", "b"]);
    assert!(page.texts.iter().all(|text| text.place.way().x > 0.99));
}

#[test]
fn text_and_names_are_in_the_files_code_page() {
    let entities = r"0 TEXT 8 Сеть 40 2 1 Щит 0 TEXT 8 \U+0421еть 20 5 40 2 1 \U+03A9 0 TEXT 8 Свет 20 9 40 2 1 no";
    for (version, encoding) in [
        ("AC1018", encoding_rs::WINDOWS_1251),
        ("AC1021", encoding_rs::UTF_8),
    ] {
        let text = dxf_with(
            &format!("9 $ACADVER 1 {version} 9 $DWGCODEPAGE 3 ANSI_1251"),
            entities,
            "",
        );
        let file = open("a.dxf", encoding.encode(&text).0).unwrap();

        assert_eq!(
            texts(&file.page(1, &of_layers(&["сеть"], &[])).unwrap()),
            ["Щит", "Ω"]
        );
    }
}

#[test]
fn an_old_file_that_names_no_code_page_is_in_the_western_one() {
    let text = dxf_with("9 $ACADVER 1 AC1009", "0 TEXT 40 2 1 Tür", "");
    let page = first_page("a.dxf", encoding_rs::WINDOWS_1252.encode(&text).0);

    assert_eq!(texts(&page.unwrap()), ["Tür"]);
}

#[test]
fn spaces_at_the_ends_of_lines_move_no_text() {
    let clean = dxf("0 TEXT 11 9 21 0 40 2 72 2 1 R1");
    let [padded, clean] =
        [clean.replace('\r', "  \r"), clean].map(|text| first_page("a.dxf", text));

    assert_eq!(clean.unwrap().corner, padded.unwrap().corner);
}

#[test]
fn a_wipeout_that_is_sent_back_hides_nothing() {
    let entities =
        "0 LINE 5 20 11 9 0 WIPEOUT 5 21 10 0 20 -2 11 4 22 4 14 -0.5 24 -0.5 14 0.5 24 0.5";
    let page = page_with("", entities, "0 SORTENTSTABLE 5 30 331 21 5 1F");

    assert_eq!(ink_at(&page, &[(2.0, 0.0)]), "#");
}

#[test]
fn a_clipped_insertion_shows_only_within_its_boundary() {
    let rows = |shift| format!("40 1 40 0 40 0 40 {shift} 40 0 40 1 40 0 40 0 40 0 40 0 40 1 40 0");
    let objects = format!(
        "0 DICTIONARY 5 A 3 ACAD_FILTER 360 B 0 DICTIONARY 5 B 3 SPATIAL 360 C \
         0 SPATIAL_FILTER 5 C 10 19 20 -1 10 24 20 1 71 1 73 0 {} {}",
        rows(-20),
        rows(0)
    );
    let page = page_with(
        "",
        "0 LINE 21 9 0 INSERT 360 A 2 Tag 10 20 0 ATTRIB 10 27 40 2 1 out 0 SEQEND 0 LINE 10 40 11 40 21 9",
        &objects,
    );

    assert_eq!(ink_at(&page, &[(22.0, 0.0), (26.0, 0.0)]), "#.");
    assert!(page.texts.is_empty());
}

#[test]
fn a_multileader_draws_its_block_with_its_own_values() {
    let page =
        page("0 MULTILEADER 300 C 296 1 341 B1 15 20 25 5 16 2 26 2 46 0 301 C 330 D1 302 A7");

    assert_eq!(ink_at(&page, &[(37.0, 5.0), (39.0, 5.0)]), "#.");
    assert_eq!(texts(&page), ["A7"]);
}

#[test]
fn each_cell_of_an_array_has_the_attributes() {
    let page = page("0 INSERT 2 Tick 50 90 70 2 44 10 0 ATTRIB 10 1 40 2 1 R 0 SEQEND");
    let starts = page
        .texts
        .iter()
        .map(|text| (page.to_units() * text.place.start).round());

    assert_eq!(
        Vec::from_iter(starts),
        [(1.0, 0.0).into(), (1.0, 10.0).into()]
    );
}

#[test]
fn a_point_has_the_files_style() {
    let page = page_with("9 $PDMODE 70 34 9 $PDSIZE 40 10", "0 POINT 10 20 20 20", "");

    assert_eq!(
        ink_at(&page, &[(28.0, 20.0), (23.0, 24.0), (22.0, 22.0)]),
        "##."
    );
}

#[test]
fn a_layer_holds_the_blocks_that_are_inserted_on_it() {
    let file = open("a.dxf", dxf("0 INSERT 8 Old 2 Tag 0 INSERT 2 Tag 20 5")).unwrap();
    let read = |only: &[&str], skip: &[&str]| {
        ink_at(
            &file.page(1, &of_layers(only, skip)).unwrap(),
            &[(4.0, 0.0), (4.0, 5.0)],
        )
    };

    assert_eq!(
        [
            read(&["old"], &[]),
            read(&[], &["old"]),
            read(&["own"], &[])
        ],
        ["#.", ".#", "##"]
    );
}

#[test]
fn layouts_are_in_the_order_of_their_tabs() {
    let layout = |name, handle, tab| {
        format!(
            "0 BLOCK_RECORD 5 {handle} 2 {name} 0 BLOCK 2 {name} 0 TEXT 40 2 1 tab{tab} 0 ENDBLK \
         0 LAYOUT 100 AcDbPlotSettings 330 1 100 AcDbLayout 71 {tab} 330 {handle} "
        )
    };
    let layouts = layout("*Paper_Space", "E1", 2)
        + &layout("*Paper_Space0", "E2", 3)
        + &layout("*Paper_Space1", "E3", 1);
    let file = open("a.dxf", dxf_with("", "", &layouts)).unwrap();
    let text = |number| texts(&file.page(number, &Filter::default()).unwrap()).concat();

    assert_eq!([1, 2, 3].map(text), ["tab1", "tab2", "tab3"]);
}

#[test]
fn units_are_believed_only_if_the_strokes_would_suit_paper() {
    let pixels_across = |radius: f64| {
        let circles = [0, 100, 200].map(|x| format!("0 CIRCLE 10 {x} 40 {radius} "));
        (2.0 * radius * page(&circles.concat()).pixels_per_unit).round()
    };

    assert_eq!([0.2, 2.54, 50.0].map(pixels_across), [40.0, 60.0, 67.0]);
}

#[test]
fn the_whole_page_is_the_same_for_any_region() {
    let file = open(
        "a.dxf",
        dxf("0 CIRCLE 40 9 0 CIRCLE 10 90000 20 60000 40 9"),
    )
    .unwrap();
    let region = Some(kurbo::Rect::new(-20.0, -20.0, 20.0, 20.0));
    let [all, part] = [None, region].map(|region| {
        file.page(
            1,
            &Filter {
                region,
                ..Filter::default()
            },
        )
        .unwrap()
    });

    assert_eq!(all.whole, part.whole);
    assert_eq!(all.whole.size(), all.size);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(6), ..ProptestConfig::default() })]

    #[test]
    fn no_jumble_of_groups_stops_the_rest_from_being_read(
        kind in prop::sample::select(&["ARC", "ELLIPSE", "SPLINE", "LWPOLYLINE", "HATCH", "TEXT", "MTEXT", "MLINE", "LEADER", "WIPEOUT", "MULTILEADER", "INSERT", "POINT"][..]),
        groups in prop::collection::vec((prop::sample::select(&[10, 20, 11, 21, 14, 40, 41, 42, 46, 49, 53, 70, 71, 72, 74, 78, 91, 92, 230][..]), -2..5), 0..24),
    ) {
        let groups: String = groups.iter().map(|(code, value)| format!(" {code} {value}")).collect();
        let file = super::File::open(dxf(&format!("0 {kind} {groups} 0 TEXT 40 1 1 last")).as_bytes()).unwrap();
        let figures = super::entities::expand(&file, &file.spaces[0], &Filter::default()).unwrap();

        prop_assert!(matches!(&figures.list.last().unwrap().ink, super::figure::Ink::Letters(text, _) if text == "last"));
    }
}
