//! What the learner writes.

use glyphlog::symbols::learn::{Example, LearnError, Poses, Problem, learn as learn_examples};

use crate::drawing::*;

#[test]
fn a_rule_names_the_shapes_that_a_draughtsman_would_under_a_sentence() {
    let text = learn(&[RESISTOR, DIODE, NPN, OPAMP, COIL, ZIGZAG, CAPACITOR]).text;
    let expected = [
        (
            "capacitor",
            "% Two upright bars of equal length.",
            &["crossbar("][..],
            2,
        ),
        (
            "resistor",
            "% A rectangle. It is 2.5 times as wide as it is tall.",
            &["oblong("],
            2,
        ),
        (
            "diode",
            "% A triangle pointing right, with an upright bar across its tip.",
            &["triangle_pointing(", "crossbar("],
            2,
        ),
        (
            "npn",
            "% A circle, with an upright thick bar inside it towards the left",
            &["circle_about(", "thick_bar(", "solid"],
            3,
        ),
        (
            "opamp",
            "% A triangle pointing right. Leads go",
            &["triangle_pointing("],
            3,
        ),
        ("coil", "% A coil of four turns.", &["coil("], 2),
        ("zigzag", "% A zigzag with six peaks.", &["zigzag("], 2),
    ];
    for (class, sentence, shapes, wires) in expected {
        let clause = clause(&text, class);
        assert!(
            clause.starts_with(sentence) && shapes.iter().all(|shape| clause.contains(shape)),
            "{clause}"
        );
        assert_eq!(leads(clause), wires, "{clause}");
    }
}

#[test]
fn adding_a_rival_class_adds_the_literal_that_separates_them() {
    let (alone, with_rival) = (learn(&[DIODE]), learn(&[DIODE, ZENER]));
    assert!(!alone.text.contains("blank_through("));
    assert_eq!(labels(&spot(&alone.text, &[ZENER.at(200, 200)])), ["diode"]);

    let diode = clause(&with_rival.text, "diode");
    assert!(
        diode.contains("% unlike zener") && diode.contains("blank_through("),
        "{diode}"
    );
    let without_zener: String = with_rival
        .text
        .split_inclusive("\n\n")
        .filter(|block| !block.contains("symbol(zener"))
        .collect();
    let finds = spot(&without_zener, &[ZENER.at(200, 200), DIODE.at(500, 200)]);
    assert_eq!(
        finds
            .iter()
            .map(|find| find.bounds.center().x.round())
            .collect::<Vec<_>>(),
        [500.0]
    );
}

#[test]
fn each_clause_reports_its_cover() {
    let learned = learn(&[DIODE, LED]);
    let [diode, led] = &learned.clauses[..] else {
        panic!("one clause a class")
    };
    assert_eq!([diode, led].map(|one| one.positives_covered), [1, 1]);
    assert_eq!(
        (
            diode.negatives_covered,
            &diode.loses_to[..],
            led.negatives_covered
        ),
        (1, &["led".to_owned()][..], 0)
    );
    assert!(learned.text.contains(&format!(
        "Covers {} of {} positives and 1 of",
        diode.positives_covered, diode.positives
    )));
}

#[test]
fn classes_with_the_same_ink_and_symbols_that_are_too_plain_are_named() {
    let corner = Symbol {
        name: "angle",
        svg: r#"<path d="M-40-30h80v60h-80z"/>"#,
        ports: &[],
    };
    let learned = learn(&[
        RESISTOR,
        Symbol {
            name: "fuse",
            ..RESISTOR
        },
        corner,
    ]);
    assert_eq!(learned.clauses[0].twins, ["fuse"]);
    assert!(learned.clauses[2].distractors.contains(&"a box"));
}

#[test]
fn a_second_example_adds_a_clause_only_if_it_is_drawn_otherwise() {
    let turned = Symbol {
        svg: r#"<path d="M0-45v15M0 30v15M-12-30v60h24v-60z"/>"#,
        ..RESISTOR
    };
    assert_eq!(learn(&[RESISTOR, turned]).clauses.len(), 1);

    let learned = learn(&[
        RESISTOR,
        Symbol {
            name: "resistor",
            ..ZIGZAG
        },
        turned,
    ]);
    assert_eq!(learned.clauses.len(), 2);
    assert_eq!(
        labels(&spot(
            &learned.text,
            &[ZIGZAG.at(200, 200), RESISTOR.at(500, 200)]
        )),
        ["resistor"; 2]
    );
}

#[test]
fn a_tag_in_an_example_is_not_part_of_the_symbol() {
    let meter = Symbol {
        name: "meter",
        svg: r#"<circle r="50"/><path d="M-80 0h30M50 0h30"/><text y="8" font-size="24" text-anchor="middle" fill="black" stroke="none">PT20</text>"#,
        ports: &[(-80.0, 0.0), (80.0, 0.0)],
    };
    let other_tag = meter.at(300, 300).replace("PT20", "FC75");
    assert_eq!(
        labels(&spot(&learn(&[meter]).text, &[other_tag])),
        ["meter"]
    );
}

#[test]
fn turning_and_mirroring_can_be_switched_off() {
    let poses = [
        "translate(150 200)",
        "translate(450 200) rotate(90)",
        "translate(750 200) scale(-1 1)",
    ];
    let content = poses.map(|pose| NPN.wired(pose));
    let places = |poses| {
        let text = learn_examples(
            &[Example {
                poses,
                ..NPN.example()
            }],
            || {},
        )
        .unwrap()
        .text;
        let mut places: Vec<u32> = spot(&text, &content)
            .iter()
            .map(|find| find.bounds.center().x as u32 / 300)
            .collect();
        places.sort_unstable();
        places
    };
    assert_eq!(places(Poses::default()), [0, 1, 2]);
    assert_eq!(
        places(Poses {
            upright: true,
            unmirrored: false
        }),
        [0, 2]
    );
    assert_eq!(
        places(Poses {
            upright: false,
            unmirrored: true
        }),
        [0, 1]
    );
}

#[test]
fn any_class_name_stays_text_and_comes_back() {
    let names = [
        "it's",
        "Überdruck ventil",
        "<script>\n:- halt.",
        "left",
        "10",
    ];
    let symbols: Vec<Symbol> = names
        .into_iter()
        .zip([DIODE, ZENER, RESISTOR, CAPACITOR, LED])
        .map(|(name, symbol)| Symbol { name, ..symbol })
        .collect();
    let content: Vec<String> = (0..)
        .zip(&symbols)
        .map(|(index, symbol)| symbol.at(300, 60 + 115 * index))
        .collect();
    assert_eq!(labels(&spot(&learn(&symbols).text, &content)), names);
}

#[test]
fn a_picture_that_is_no_symbol_is_refused_with_the_reason() {
    let problem = |content: &str| match learn_examples(
        &[Example::new(
            "odd",
            "odd.svg",
            page(&svg(900, 900, content)),
        )],
        || {},
    ) {
        Err(LearnError::Example { problem, .. }) => problem,
        other => panic!("{other:?}"),
    };
    let many: String = (0..400)
        .map(|index| {
            DIODE.wired(&format!(
                "translate({} {}) scale(.3)",
                30 + index % 20 * 43,
                30 + index / 20 * 43
            ))
        })
        .collect();
    assert_eq!(problem(""), Problem::Blank);
    assert_eq!(problem(r#"<path d="M50 50h1"/>"#), Problem::TooSmall);
    assert_eq!(problem(&many), Problem::TooRich);
}

#[test]
fn a_scrap_at_the_edge_of_an_example_is_not_part_of_the_symbol() {
    let with_scrap = Symbol {
        svg: r#"<path d="M-50-50v100L50 0zM-75-25h25M-75 25h25M50 0h25M30-70h10"/>"#,
        ..OPAMP
    };
    assert_eq!(
        labels(&spot(&learn(&[with_scrap]).text, &[OPAMP.at(200, 200)])),
        ["opamp"]
    );
}

#[test]
fn the_sharp_tip_of_a_small_triangle_is_no_port() {
    let ground = Symbol {
        svg: r#"<path stroke-width="1.8" d="M0-15v15h15L0 15L-15 0h15"/>"#,
        ..GROUND
    };
    let text = learn(&[ground]).text;
    assert_eq!(text.matches("lead(").count(), 1, "{text}");
}
