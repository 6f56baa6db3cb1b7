//! Finding learned symbols among wires, lettering and each other.

use std::sync::LazyLock;

use glyphlog::symbols::explain::{Outcome, Status};
use glyphlog::symbols::{Rules, Sheet};
use kurbo::{Point, Rect};

use crate::drawing::*;

pub const LEGEND: [Symbol; 11] = [
    RESISTOR,
    CAPACITOR,
    DIODE,
    ZENER,
    LED,
    COIL,
    ZIGZAG,
    NPN,
    Symbol { name: "pnp", ..PNP },
    OPAMP,
    GROUND,
];
pub static RULES: LazyLock<Rules> = LazyLock::new(|| rules(&learn(&LEGEND).text));

fn found(content: &[String]) -> Vec<String> {
    RULES
        .spot(&sheet(content))
        .unwrap()
        .into_iter()
        .map(|find| find.label)
        .collect()
}

fn lettering(x: u32, y: u32, size: u32, weight: &str, text: &str) -> String {
    format!(
        r#"<text x="{x}" y="{y}" font-size="{size}" fill="black" stroke-width="{weight}">{text}</text>"#
    )
}

#[test]
fn a_find_has_the_box_pose_and_ports_of_its_ink() {
    let finds = RULES
        .spot(&sheet(&[
            NPN.wired("translate(300 200) rotate(90) scale(-1.5 1.5)")
        ]))
        .unwrap();
    let [npn] = &finds[..] else {
        panic!("{finds:?}")
    };
    let expected = Rect::new(210.0, 149.0, 390.0, 305.0);
    assert!(
        npn.bounds.intersect(expected).area() > 0.93 * npn.bounds.union(expected).area(),
        "{npn:?}"
    );
    assert!(
        npn.sure
            && npn.mirrored
            && (npn.angle - 90.0).abs() < 2.0
            && (npn.scale - 1.5).abs() < 0.05,
        "{npn:?}"
    );
    assert!(
        npn.ports()
            .any(|port| port.distance(Point::new(300.0, 305.0)) < 3.0)
    );
}

#[test]
fn a_crossing_wire_or_lettering_does_not_hide_a_symbol() {
    let wire = r#"<path d="M197 100v200"/>"#.to_owned();
    assert_eq!(
        found(&[DIODE.wired("translate(200 200) rotate(30)"), wire]),
        ["diode"]
    );
    assert_eq!(
        found(&[RESISTOR.at(200, 200), lettering(178, 211, 28, "0", "4k7")]),
        ["resistor"]
    );
}

#[test]
fn a_scanners_break_in_a_stroke_does_not_hide_a_symbol() {
    let breaks =
        r#"<path d="M200 170v10M150 190v8M190 225h8M138 175v0" stroke="white" stroke-width="3"/>"#;
    assert_eq!(found(&[OPAMP.at(200, 200), breaks.to_owned()]), ["opamp"]);
}

#[test]
fn the_symbol_that_explains_more_ink_wins_it() {
    assert_eq!(
        found(&[
            LED.at(200, 100),
            DIODE.at(200, 250),
            NPN.at(200, 430),
            PNP.at(500, 470)
        ]),
        ["led", "diode", "npn", "pnp"]
    );
}

#[test]
fn a_symbol_that_stands_against_a_wall_is_found() {
    let table = Symbol {
        name: "table",
        svg: r#"<path d="M-60-40h120v80h-120zM-60-40L60 40M-60 40L60-40"/>"#,
        ports: &[],
    };
    let walls = r#"<path d="M100 100h600v30h-570v300h-30z" fill="black"/>"#.to_owned();
    let content = [
        table.at(190, 170),
        table.wired("translate(500 300) rotate(25)"),
        walls,
    ];
    assert_eq!(labels(&spot(&learn(&[table]).text, &content)), ["table"; 2]);
}

#[test]
fn a_chip_is_no_resistor_and_parallel_wires_are_no_capacitor() {
    let chip = RESISTOR
        .wired("translate(500 400) scale(3)")
        .replace("<g ", r#"<g stroke-width="0.8" "#);
    let wires = r#"<path d="M400 60v200M414 60v200M360 160h40M414 160h40"/>"#.to_owned();
    let symbols = [
        RESISTOR.at(150, 100),
        CAPACITOR.at(150, 250),
        DIODE.at(150, 400),
        NPN.at(700, 150),
    ];
    let mut labels = found(&[&symbols[..], &[chip, wires]].concat());
    labels.sort();
    assert_eq!(labels, ["capacitor", "diode", "npn", "resistor"]);
}

#[test]
fn a_page_of_text_and_tables_gives_no_sure_finds() {
    let lines = (0..9).map(|line| {
        lettering(
            40,
            50 + 45 * line,
            18 + 3 * line,
            ["0", "2"][line as usize % 2],
            "A4 VAT + 9% WAVY delta D-7 |&gt;| HM",
        )
    });
    let table =
        r#"<path d="M40 460h800v120h-800zM40 484h800M40 508h800M100 460v120M160 460v120"/>"#
            .to_owned();
    let finds = RULES
        .spot(&sheet(&lines.chain([table]).collect::<Vec<_>>()))
        .unwrap();
    assert!(finds.iter().all(|find| !find.sure), "{finds:?}");
}

#[test]
fn a_file_without_fills_matches_solids_by_their_outlines() {
    let mut bare = page(&svg(
        400,
        400,
        &NPN.at(200, 200)
            .replace(r#"fill="black""#, "")
            .replace(r#"stroke-width="6""#, ""),
    ));
    bare.fills_known = false;
    assert_eq!(labels(&RULES.spot(&Sheet::new(&bare)).unwrap()), ["npn"]);
}

#[test]
fn classify_names_a_whole_picture_and_not_a_part_of_one() {
    let name = |svg: &str| {
        let naming = RULES.name(&page(svg)).unwrap();
        naming.is_named.then(|| naming.ranking[0].0)
    };
    for symbol in LEGEND {
        assert_eq!(name(&symbol.picture()), Some(symbol.name));
    }
    assert_eq!(
        name(&svg(
            400,
            400,
            &(DIODE.at(200, 200) + r#"<circle cx="200" cy="200" r="150"/>"#)
        )),
        None
    );
}

#[test]
fn explain_gives_a_proof_a_rival_or_the_literal_that_failed() {
    let no_bar = Symbol {
        svg: r#"<path d="M-45 0h30M15 0h30M-15-16v32L15 0z"/>"#,
        ..DIODE
    };
    let sheet = sheet(&[LED.at(200, 200), no_bar.at(600, 200)]);
    let explain = |x: f64, label| RULES.explain(&sheet, Point::new(x, 200.0), label).unwrap();

    let proof = explain(200.0, None).unwrap();
    assert!(proof.label == "led" && matches!(proof.outcome, Outcome::Found));
    assert!(
        proof
            .literals
            .iter()
            .all(|literal| matches!(literal.status, Status::Holds(_)))
    );
    assert!(
        matches!(explain(200.0, Some("diode")).unwrap().outcome, Outcome::Beaten(rival) if rival == "led")
    );

    let miss = explain(600.0, Some("diode")).unwrap();
    let worst = miss
        .literals
        .iter()
        .find(|literal| matches!(literal.status, Status::Fails | Status::Holds(Some(..0.75))));
    assert!(worst.unwrap().text.starts_with("diode_body("), "{miss:?}");
    assert!(explain(850.0, None).is_none());
}

#[test]
fn a_near_miss_is_listed_on_request_and_not_counted() {
    let content = [
        RESISTOR.at(150, 100),
        NPN.at(150, 400),
        DIODE.at(150, 250),
        COIL.at(700, 450),
        ZIGZAG.at(700, 550),
        CAPACITOR.wired("translate(500 300) scale(2.2)"),
    ];
    let (counted, all) = (
        RULES.spot(&sheet(&content)).unwrap(),
        RULES.spot_with_near_misses(&sheet(&content)).unwrap(),
    );
    assert_eq!(
        labels(&counted),
        ["resistor", "diode", "npn", "coil", "zigzag"]
    );
    assert_eq!(
        all.iter()
            .filter(|find| !find.counted)
            .map(|find| &find.label)
            .collect::<Vec<_>>(),
        ["capacitor"]
    );
}

#[test]
fn the_cells_of_a_table_are_not_boxes() {
    let panel = Symbol {
        name: "panel",
        svg: r#"<path d="M-40-30h80v60h-80z"/>"#,
        ports: &[],
    };
    let table = r#"<path d="M300 100h400M300 160h400M300 220h400M300 280h400M380 60v260M460 60v260M540 60v260"/>"#;
    let finds = spot(
        &learn(&[panel]).text,
        &[panel.at(100, 450), table.to_owned()],
    );
    assert_eq!(
        finds
            .iter()
            .map(|find| find.bounds.center().x.round())
            .collect::<Vec<_>>(),
        [100.0]
    );
}

#[test]
fn a_plain_symbol_alone_at_a_strange_scale_is_counted_but_doubtful() {
    let large = |symbol: Symbol, x: u32| symbol.wired(&format!("translate({x} 300) scale(2)"));
    let sureness = |content: &[String]| {
        RULES
            .spot(&sheet(content))
            .unwrap()
            .iter()
            .map(|find| find.sure)
            .collect::<Vec<_>>()
    };
    assert_eq!(sureness(&[large(GROUND, 200)]), [false]);
    assert_eq!(
        sureness(&[large(GROUND, 100), large(NPN, 400), large(DIODE, 720)]),
        [true; 3]
    );
}

#[test]
fn where_only_a_fill_tells_two_classes_apart_a_file_without_fills_names_both() {
    let filled = Symbol {
        name: "filled",
        svg: r#"<path d="M-45 0h30M15 0h30M15-16v32"/><path d="M-15-16v32L15 0z" fill="black"/>"#,
        ..DIODE
    };
    let (rules, mut drawn) = (
        rules(&learn(&[DIODE, filled]).text),
        page(&svg(400, 400, &DIODE.at(200, 200))),
    );
    let [plain] = &rules.spot(&Sheet::new(&drawn)).unwrap()[..] else {
        panic!("one find")
    };
    assert!(plain.label == "diode" && plain.sure && plain.twin.is_none());

    drawn.fills_known = false;
    let [bare] = &rules.spot(&Sheet::new(&drawn)).unwrap()[..] else {
        panic!("one find")
    };
    let mut names = [Some(bare.label.as_str()), bare.twin.as_deref()];
    names.sort_unstable();
    assert_eq!((bare.sure, names), (false, [Some("diode"), Some("filled")]));
}

#[test]
fn a_fine_grid_gives_no_corners_and_does_not_hide_the_symbols_beside_it() {
    let grid: String = (0..41)
        .map(|line| {
            format!(
                r#"<path d="M{} 10v560M330 {}h560"/>"#,
                330 + 14 * line,
                10 + 14 * line
            )
        })
        .collect();
    let sheet = sheet(&[grid, DIODE.at(150, 200)]);
    let inner = Rect::new(380.0, 60.0, 840.0, 520.0);
    assert!(
        sheet
            .scene
            .corners()
            .iter()
            .all(|corner| !inner.contains(sheet.scene.point(corner.nodes[1])))
    );
    assert_eq!(labels(&RULES.spot(&sheet).unwrap()), ["diode"]);
}

/// A square of 40 by 40 fine tiles.
fn tiles(x: u32, y: u32) -> String {
    let lines = (0..=40).map(|line| format!("M{x} {}h360M{} {y}v360", y + 9 * line, x + 9 * line));
    format!(
        r#"<path stroke-width="1.6" d="{}"/>"#,
        lines.collect::<String>()
    )
}

#[test]
fn tiles_hold_no_symbols_and_grey_ones_hide_none() {
    let beside = [RESISTOR.at(700, 100), DIODE.at(700, 250), COIL.at(700, 400)].concat();
    let over = OPAMP.wired("translate(280 280) rotate(30)");
    let grey = format!(r#"<g stroke="rgb(170,170,170)">{}</g>"#, tiles(100, 100));
    assert_eq!(
        found(&[tiles(100, 100), beside.clone()]),
        ["resistor", "diode", "coil"]
    );
    assert_eq!(
        found(&[grey, over, beside]),
        ["resistor", "diode", "opamp", "coil"]
    );
}

#[test]
fn a_wire_may_carry_on_from_a_pin_that_looks_like_a_bar() {
    let triode = Symbol {
        name: "triode",
        svg: r#"<circle r="45"/><path d="M-22-20h44M0-20v-50M-20 25a20 20 0 0 1 40 0M-70 0h50M-8 0h10M14 0h10"/>"#,
        ports: &[(-70.0, 0.0), (0.0, -70.0)],
    };
    let finds = spot(&learn(&[triode]).text, &[triode.at(300, 300)]);
    assert_eq!(labels(&finds), ["triode"]);
    assert_eq!(finds[0].ports().count(), 2);
}

#[test]
fn a_row_of_pins_is_found_with_its_wires() {
    const PORTS: &[(f64, f64)] = &[(-50.0, -45.0), (-50.0, -15.0), (-50.0, 15.0), (-50.0, 45.0)];
    let socket = Symbol {
        name: "socket",
        svg: r#"<path d="M-50-45h50M-50-15h50M-50 15h50M-50 45h50M7-52a7 7 0 0 0 0 14M7-22a7 7 0 0 0 0 14M7 8a7 7 0 0 0 0 14M7 38a7 7 0 0 0 0 14"/>"#,
        ports: PORTS,
    };
    let plug = Symbol {
        name: "plug",
        svg: r#"<path d="M-50-45h50M-50-15h50M-50 15h50M-50 45h50"/><path stroke-width="6" d="M0-45h9M0-15h9M0 15h9M0 45h9"/>"#,
        ports: PORTS,
    };
    let finds = spot(
        &learn(&[socket, plug]).text,
        &[socket.at(300, 150), plug.at(300, 400)],
    );
    assert_eq!(labels(&finds), ["socket", "plug"]);
}

#[test]
fn hairlines_do_not_let_a_symbol_shrink_to_a_blot() {
    let text = "symbol(dash, Frame) :- bar(A, B), frame([at(A, 0, 0), at(B, 40, 0)], Frame), pen_within(Frame, 1.3).";
    let is_ink = |x, y| (y == 20 && (20..60).contains(&x)) || (y == 60 && (20..80).contains(&x));
    let grey =
        image::GrayImage::from_fn(100, 80, |x, y| [if is_ink(x, y) { 0 } else { 255 }].into());
    let finds = rules(text).spot(&Sheet::new(&grey.into())).unwrap();
    let rows: Vec<f64> = finds
        .iter()
        .map(|find| find.bounds.center().y.floor())
        .collect();
    assert_eq!(rows, [60.0]);
}
