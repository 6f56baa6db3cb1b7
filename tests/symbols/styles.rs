//! Rough legends, and sheets in another style than the legend.

use glyphlog::symbols::Sheet;
use glyphlog::symbols::learn::{Example, learn as learn_from};

use crate::drawing::*;

const EARTH: Symbol = Symbol {
    name: "earth",
    svg: r#"<path d="M0-30v20M-24-10h48M-15 0h30M-6 10h12"/>"#,
    ports: &[(0.0, -30.0)],
};

/// The legend's symbols as another hand draws them.
fn restyled() -> Vec<String> {
    let other = |symbol: Symbol, svg| Symbol { svg, ..symbol };
    vec![
        other(
            CAPACITOR,
            r#"<path d="M-45 0h41M4 0h41M-4-25v50M4-25v50"/>"#,
        )
        .at(150, 100),
        other(
            ZIGZAG,
            r#"<path d="M-45 0h15l5-20l10 40l10-40l10 40l10-40l10 40l5-20h15"/>"#,
        )
        .at(450, 100),
        other(EARTH, r#"<path d="M0-30v20M-24-10h48M-19 6h38M-9 22h18"/>"#).at(150, 350),
        other(
            OPAMP,
            r#"<path d="M-50-50v100L50 0zM-75-36h25M-75 36h25M50 0h25"/>"#,
        )
        .at(450, 350),
    ]
}

#[test]
fn symbols_with_other_proportions_are_found_unless_flex_is_switched_off() {
    let text = learn(&[CAPACITOR, ZIGZAG, EARTH, OPAMP, DIODE]).text;
    assert_eq!(
        labels(&spot(&text, &restyled())),
        ["capacitor", "zigzag", "earth", "opamp"]
    );

    let strict = text.replace("setting(flex, 0.15)", "setting(flex, 0)");
    assert!(spot(&strict, &restyled()).len() <= 1);
}

#[test]
fn a_look_alike_among_symbols_in_the_legends_style_is_not_sure() {
    let text = learn(&[CAPACITOR, ZIGZAG, EARTH, OPAMP, DIODE]).text;
    let mut content: Vec<String> = [CAPACITOR, ZIGZAG, OPAMP, DIODE]
        .iter()
        .zip([100, 320, 540, 760])
        .map(|(symbol, x)| symbol.at(x, 120))
        .collect();
    content.push(restyled().remove(2));
    let mut finds = spot(&text, &content);
    finds.retain(|find| find.sure);
    assert_eq!(labels(&finds), ["capacitor", "zigzag", "opamp", "diode"]);
}

fn bubble(name: &str, lines: &[&str]) -> String {
    let line = |(row, text): (usize, &&str)| {
        let y = 22 * row as i32 + 18 - 11 * lines.len() as i32;
        format!(
            r#"<text y="{y}" font-size="19" letter-spacing="3" text-anchor="middle" fill="black" stroke="none">{text}</text>"#
        )
    };
    let text: String = lines.iter().enumerate().map(line).collect();
    format!(r#"<g id="{name}"><circle r="56"/><path d="M-80 0h24M56 0h24"/>{text}</g>"#)
}

fn example(name: &str, content: &str) -> Example {
    let picture = svg(
        200,
        200,
        &format!(r#"<g transform="translate(100 100)">{content}</g>"#),
    );
    Example::new(name, name, page(&picture))
}

#[test]
fn classes_that_differ_only_by_their_lettering_are_told_apart_by_its_length() {
    let examples = [
        ("gauge", &["PG", "7"][..]),
        ("controller", &["FRC", "2045", "AB"]),
    ];
    let examples = examples.map(|(name, lines)| example(name, &bubble(name, lines)));
    let text = learn_from(&examples, || {}).unwrap().text;
    let placed = |x: u32, lines: &[&str]| {
        format!(
            r#"<g transform="translate({x} 200)">{}</g>"#,
            bubble("", lines)
        )
    };

    let finds = spot(
        &text,
        &[
            placed(150, &["TRC", "8836", "CD"]),
            placed(450, &["FG", "4"]),
        ],
    );
    assert_eq!(labels(&finds), ["controller", "gauge"]);
    assert!(finds.iter().all(|find| find.twin.is_none()));
}

#[test]
fn the_stubs_of_a_closely_cut_example_are_ports_that_may_lack_a_wire() {
    let valve = r#"<path d="M-30-18v36L30-18v36z" stroke-width="4"/>"#;
    let stubs = r#"<path d="M-36 0h6M30 0h6" stroke-width="4" stroke-linecap="butt"/>"#;
    let text = learn_from(&[example("valve", &format!("{valve}{stubs}"))], || {})
        .unwrap()
        .text;
    let placed = |x: u32, pipes: &str| {
        format!(
            r#"<g transform="translate({x} 200)">{valve}<path d="{pipes}" stroke-width="4"/></g>"#
        )
    };

    let finds = spot(
        &text,
        &[placed(150, "M-90 0h60M30 0h60"), placed(450, "M-90 0h60")],
    );
    let ports: Vec<usize> = finds.iter().map(|find| find.ports().count()).collect();
    assert_eq!(ports, [2, 1], "{text}");
}

#[test]
fn a_small_arrowhead_on_a_heavy_stroke_is_learned() {
    let arrow = r#"<path d="M-40-30v60M-40 0h80v-40" stroke-width="4"/><path d="M-12 0l17-7v14z" fill="black" stroke="none"/>"#;
    let text = learn_from(&[example("arrow", arrow)], || {}).unwrap().text;
    assert!(clause(&text, "arrow").contains("solid triangle"), "{text}");
}

#[test]
fn the_ends_of_a_bowed_plate_are_no_stubs() {
    let bowed = Symbol {
        svg: r#"<path d="M-45 0h38M7 0h38M-7-22v44M16-22a28 28 0 0 0 0 44"/>"#,
        ..CAPACITOR
    };
    let finds = spot(&learn(&[bowed]).text, &[bowed.at(300, 200)]);
    assert_eq!(
        finds
            .iter()
            .map(|find| find.ports().count())
            .collect::<Vec<_>>(),
        [2]
    );
}

#[test]
fn a_lone_find_at_another_size_than_the_legends_is_doubtful() {
    let finds = crate::spotting::RULES
        .spot(&sheet(&[NPN.wired("translate(400 300) scale(3)")]))
        .unwrap();
    assert_eq!(
        finds
            .iter()
            .map(|find| (&*find.label, find.sure))
            .collect::<Vec<_>>(),
        [("npn", false)]
    );
}

#[test]
fn a_room_is_no_resistor() {
    let room = format!(
        r#"<g transform="translate(900 300) scale(16)" stroke-width="0.13">{}</g>"#,
        RESISTOR.svg
    );
    let sheet = Sheet::new(&page(&svg(1800, 600, &room)));
    assert!(
        rules(&learn(&[RESISTOR]).text)
            .spot(&sheet)
            .unwrap()
            .is_empty()
    );
}

#[test]
fn a_zigzag_in_another_style_may_have_more_peaks() {
    let text = learn(&[CAPACITOR, ZIGZAG, EARTH, OPAMP, DIODE]).text;
    let eight_peaks = Symbol {
        svg: r#"<path d="M-45 0h13l4-12l8 24l8-24l8 24l8-24l8 24l8-24l8 24l4-12h13"/>"#,
        ..ZIGZAG
    };
    let mut content = restyled();
    content.push(eight_peaks.at(750, 100));
    assert_eq!(
        labels(&spot(&text, &content)),
        ["capacitor", "zigzag", "zigzag", "earth", "opamp"]
    );
}

#[test]
fn a_heavy_arrow_keeps_its_shaft() {
    let source = Symbol {
        name: "source",
        svg: r#"<g stroke-width="3.8"><circle r="32"/><path d="M0-32v-8M0 32v8M0-22V2"/></g><path d="M-10 1h20L0 26z" fill="black" stroke="none"/>"#,
        ports: &[(0.0, -40.0), (0.0, 40.0)],
    };
    let text = learn(&[source]).text;
    let clause = clause(&text, "source");
    assert!(
        clause.contains("solid_arrow(") && (clause.contains("tail(") || clause.contains("stem(")),
        "{clause}"
    );
}

#[test]
fn a_wire_right_through_a_symbol_has_two_leads_though_its_arrows_reach_farther() {
    let led = Symbol {
        name: "led",
        svg: r#"<path d="M-45 0h90M15-15v30L-15 0zM-15-15v30M-36 9l-18 18m0-9v9h9M-21 9l-18 18m0-9v9h9"/>"#,
        ..DIODE
    };
    let finds = spot(&learn(&[led]).text, &[led.at(300, 300)]);
    assert_eq!(labels(&finds), ["led"]);
    assert_eq!(finds[0].ports().count(), 2);
}

#[test]
fn light_windings_beside_a_heavy_core_are_no_scraps() {
    let transformer = Symbol {
        name: "transformer",
        svg: r#"<path d="M0-80v160" stroke-width="9"/><path d="M-45-36h25a12 12 0 0 1 0 24a12 12 0 0 1 0 24a12 12 0 0 1 0 24h-25M45-36h-25a12 12 0 0 0 0 24a12 12 0 0 0 0 24a12 12 0 0 0 0 24h25"/>"#,
        ports: &[],
    };
    let text = learn(&[transformer]).text;
    assert_eq!(leads(clause(&text, "transformer")), 4, "{text}");
}
