//! Symbols that are fills and not strokes, and outlines that have no ends.

use glyphlog::symbols::Find;
use glyphlog::symbols::kind::RulesKind;

use crate::drawing::*;

const fn shape(name: &'static str, svg: &'static str) -> Symbol {
    Symbol {
        name,
        svg,
        ports: &[],
    }
}

const PICTOGRAMS: [Symbol; 5] = [
    shape(
        "exit",
        r#"<path fill="black" d="M-42-12H9v-15L42 0L9 27V12h-51z"/>"#,
    ),
    shape(
        "aid",
        r#"<path fill="black" d="M-11-36h22v25h25v22H11v25h-22V11h-25v-22h25z"/>"#,
    ),
    shape(
        "diamond",
        r#"<path fill="black" d="M0-42L32 0L0 42L-32 0z"/>"#,
    ),
    shape(
        "drop",
        r#"<path fill="black" fill-rule="evenodd" d="M0-45C12-20 28-5 28 14a28 28 0 0 1-56 0C-28-5-12-20 0-45zM-10 4h20v20h-20z"/>"#,
    ),
    shape(
        "figure",
        r#"<circle fill="black" cy="-32" r="11"/><path fill="black" d="M-14-14h28l16 36H8v22h-16V22h-22z"/>"#,
    ),
];

/// Each symbol upright and turned, among the thin lines of a plan.
fn plan(symbols: &[Symbol]) -> Vec<String> {
    let walls = (0..7).map(|at| {
        format!(
            r#"<path d="M{0} 10v580M10 {1}h880"/>"#,
            20 + 170 * at,
            20 + 280 * at
        )
    });
    let placed = symbols.iter().zip(0..).flat_map(|(symbol, at)| {
        let x = 105 + 170 * at;
        [
            symbol.at(x, 160),
            symbol.wired(&format!("translate({x} 440) rotate(37)")),
        ]
    });
    walls.chain(placed).collect()
}

fn sorted_labels(finds: &[Find]) -> Vec<&str> {
    let mut labels = labels(finds);
    labels.sort_unstable();
    labels
}

#[test]
fn solid_pictograms_are_found_by_their_outlines_and_have_no_leads() {
    let examples = PICTOGRAMS.iter().map(Symbol::example).collect();
    let outcome = RulesKind::Auto.learn(examples, &Default::default(), || {});
    assert_eq!(outcome.reason, None);
    let text = outcome.learned.unwrap().text;
    assert!(!text.contains("lead("), "{text}");

    let mut wanted = PICTOGRAMS.map(|symbol| [symbol.name; 2]).concat();
    wanted.sort_unstable();
    assert_eq!(sorted_labels(&spot(&text, &plan(&PICTOGRAMS))), wanted);
}

#[test]
fn a_pictogram_is_named_alone_in_its_picture() {
    let rules = rules(&learn(&PICTOGRAMS).text);
    for symbol in PICTOGRAMS {
        let naming = rules.name(&page(&symbol.picture())).unwrap();
        assert_eq!((naming.ranking[0].0, naming.is_named), (symbol.name, true));
    }
}

#[test]
fn a_bold_box_with_tight_round_corners_is_closed_and_counted_once() {
    let tank = shape(
        "tank",
        r#"<rect x="-70" y="-40" width="140" height="80" rx="10" stroke-width="4"/>"#,
    );
    let text = learn(&[tank]).text;
    assert!(!text.contains("lead("), "{text}");
    let sheet = [tank.at(200, 200), tank.at(600, 300)];
    assert_eq!(labels(&spot(&text, &sheet)), ["tank"; 2]);
}

#[test]
fn three_loose_bars_of_equal_weight_are_a_symbol() {
    let text_lines = shape(
        "lines",
        r#"<path d="M-40-32h80M-40 0h54M-40 32h64" stroke-width="4"/>"#,
    );
    let text = learn(&[text_lines]).text;
    assert_eq!(labels(&spot(&text, &[text_lines.at(300, 200)])), ["lines"]);
}

#[test]
fn a_bold_ring_on_a_wire_keeps_its_port() {
    let pad = shape(
        "pad",
        r#"<circle r="15" stroke-width="7"/><path d="M0 15v28"/>"#,
    );
    let text = learn(&[pad]).text;
    assert!(text.contains("lead_beyond(Frame, Centre, down, "), "{text}");
    assert!(!text.contains("solid("), "{text}");
}
