//! Finding sketched symbols on a sheet.

use glyphlog::symbols::{Find, Sheet, weighted};
use kurbo::{Affine, Point};

use crate::freehand::*;

fn labels(finds: &[Find]) -> Vec<&str> {
    finds.iter().map(|find| find.label.as_str()).collect()
}

#[test]
fn the_symbols_of_a_sketched_circuit_are_found_where_they_lie() {
    let rules = rules(&LEARNED.text);
    let places = [
        ("diode", 300.0, 80.0),
        ("lamp", 520.0, 300.0),
        ("resistor", 300.0, 520.0),
        ("capacitor", 80.0, 300.0),
    ];
    for hand in 0..3 {
        let finds = rules.spot(&Sheet::new(&page(&circuit(hand), 600))).unwrap();
        assert_eq!(finds.len(), 4, "hand {hand}: {:?}", labels(&finds));
        for (class, x, y) in places {
            let find = finds.iter().find(|find| find.label == class).unwrap();
            assert!(
                find.bounds.center().distance(Point::new(x, y)) < 20.0,
                "{find:?}"
            );
        }
    }
}

#[test]
fn wires_on_a_sheet_are_cut_even_if_pictures_keep_their_leads() {
    let finds = |text: &str| {
        rules(text)
            .spot(&Sheet::new(&page(&circuit(0), 600)))
            .unwrap()
    };
    let [cut, kept] = [("(kept)", "(cut)"), ("(cut)", "(kept)")]
        .map(|(old, new)| finds(&LEARNED.text.replace(old, new)));
    let scores = |finds: &[Find]| Vec::from_iter(finds.iter().map(|find| find.score));

    assert_eq!((kept.len(), scores(&kept)), (4, scores(&cut)));
}

#[test]
fn a_loop_of_wire_that_looks_like_a_box_does_not_set_the_scale_of_the_sheet() {
    let frame = |x: i32, y: i32| lines(&[&[(-x, -y), (x, -y), (x, y), (-x, y), (-x, -y)]]);
    let boxes = (0..3).map(|hand| example("box", &swayed(frame(60, 15), hand, 3.0)));
    let examples = [sketches(), boxes.collect()].concat();
    let rules = rules(&weighted::learn(&examples, || ()).unwrap().text);
    let at = |lines, y: f64| moved(lines, Affine::translate((0.0, y)));
    let sheet = [
        at(circuit(0), -330.0),
        at(frame(600, 140), 150.0),
        at(frame(600, 140), 480.0),
    ]
    .concat();
    let finds = rules.spot(&Sheet::new(&page(&sheet, 1300))).unwrap();
    let mut labels = labels(&finds);
    labels.retain(|&label| label != "box");
    labels.sort_unstable();

    assert_eq!(labels, ["capacitor", "diode", "lamp", "resistor"]);
}

#[test]
fn a_port_keeps_its_number_however_the_symbol_lies() {
    let rules = rules(&LEARNED.text);
    for turn in
        [0.0, 1.0, 2.0].map(|quarters| Affine::rotate(quarters * std::f64::consts::FRAC_PI_2))
    {
        let finds = rules
            .spot(&Sheet::new(&page(&moved(circuit(0), turn), 600)))
            .unwrap();
        let diode = finds.iter().find(|find| find.label == "diode").unwrap();
        let upright = |port: Point| turn.inverse() * (port - kurbo::Vec2::new(300.0, 300.0));
        let sides: Vec<f64> = diode.ports().map(|port| upright(port).x.signum()).collect();

        assert_eq!(sides, [-1.0, 1.0]);
        assert!(finds.iter().all(|find| find.ports().count() == 2));
    }
}

#[test]
fn an_outline_is_found_with_a_gap_in_it_writing_inside_and_a_wire_attached() {
    let frame = lines(&[&[(-70, -40), (70, -40), (70, 40), (-70, 40), (-70, -40)]]);
    let diamond = lines(&[&[(-60, 0), (0, -60), (60, 0), (0, 60), (-60, 0)]]);
    let examples = [("box", frame), ("diamond", diamond.clone())]
        .map(|(class, lines)| example(class, &swayed(lines, 1, 4.0)));
    let rules = rules(&weighted::learn(&examples, || ()).unwrap().text);
    let open = lines(&[
        &[(-60, -40), (70, -40), (70, 40), (-70, 40), (-70, -34)],
        &[(0, 40), (0, 140)],
    ]);
    let writing = moved(symbol("resistor"), Affine::scale(0.6));
    let chart = moved(
        [
            open,
            writing,
            moved(diamond, Affine::translate((0.0, 200.0))),
        ]
        .concat(),
        Affine::translate((0.0, -100.0)),
    );
    let finds = rules
        .spot(&Sheet::new(&page(&swayed(chart, 2, 4.0), 500)))
        .unwrap();

    assert_eq!(labels(&finds), ["box", "diamond"]);
}

#[test]
fn wires_alone_and_a_blank_sheet_give_nothing() {
    let rules = rules(&LEARNED.text);
    let wires = lines(&[
        &[
            (-200, -200),
            (200, -200),
            (200, 200),
            (-200, 200),
            (-200, -200),
        ],
        &[(0, -200), (0, 200)],
    ]);
    for drawn in [
        swayed(wires, 1, 6.0),
        Vec::new(),
        lines(&[&[(0, 0), (1, 0)]]),
    ] {
        assert_eq!(
            labels(&rules.spot(&Sheet::new(&page(&drawn, 600))).unwrap()),
            [""; 0]
        );
    }
}

#[test]
fn a_definition_and_a_vote_never_count_the_same_ink() {
    let ring = "symbol(ring, F) :- placed(ring, F), origin(F, O), step(F, O, right, 36, Rim), circle(O, Rim).";
    let sheet = Sheet::new(&page(&symbol("lamp"), 300));
    let spotted = |text: &str| rules(text).spot(&sheet).unwrap();
    let (voted, defined) = (spotted(&LEARNED.text), spotted(ring));

    assert_eq!(
        (labels(&voted), labels(&defined)),
        (vec!["lamp"], vec!["ring"])
    );
    assert_eq!(spotted(&format!("{}\n{ring}\n", LEARNED.text)).len(), 1);
}
