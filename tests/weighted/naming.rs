//! Learning weighted clauses, and naming pictures with them or with definitions.

use glyphlog::ink::read::Page;
use glyphlog::symbols::learn::{self, Example, Poses};
use glyphlog::symbols::weighted::{self, Reason, Trial, reason_to_weigh};
use kurbo::Affine;

use crate::freehand::*;

fn printed() -> Vec<Example> {
    CLASSES.map(|class| example(class, &symbol(class))).into()
}

#[test]
fn sketches_in_new_hands_are_named_however_they_lie() {
    let rules = rules(&LEARNED.text);
    let poses = [
        Affine::IDENTITY,
        Affine::rotate(1.57),
        Affine::FLIP_X.then_rotate(0.7),
        Affine::scale(0.6),
    ];
    for class in CLASSES {
        for (hand, pose) in (10..).zip(poses) {
            let page = picture(&moved(sketched(class, hand), pose));
            assert_eq!(label(&rules, &page), Some(class), "hand {hand}");
        }
    }
}

#[test]
fn a_long_lead_changes_nothing() {
    let wired = [sketched("diode", 20), lines(&[&[(48, 0), (190, 4)]])].concat();
    assert_eq!(
        label(&rules(&LEARNED.text), &page(&wired, 400)),
        Some("diode")
    );
}

#[test]
fn a_distractor_and_a_blank_page_get_no_label() {
    let rules = rules(&LEARNED.text);
    let corner = lines(&[&[(-50, -40), (40, -40), (40, 50)]]);
    let tee = lines(&[&[(-50, -40), (50, -40)], &[(0, -40), (0, 50)]]);
    for distractor in [corner, tee, Vec::new()] {
        assert_eq!(label(&rules, &picture(&distractor)), None);
    }
}

#[test]
fn most_symbols_of_another_trade_get_no_label() {
    let rules = rules(&LEARNED.text);
    #[rustfmt::skip]
    let distractors = [
        lines(&[&[(0, -50), (30, 40), (-48, -15), (48, -15), (-30, 40), (0, -50)]]),
        lines(&[&[(-40, 45), (-40, -10), (0, -45), (40, -10), (40, 45), (-40, 45)], &[(-10, 45), (-10, 15), (10, 15), (10, 45)]]),
        lines(&[&[(-45, -45), (45, -45), (45, 45), (-45, 45), (-45, -45)], &[(0, -45), (0, 45)], &[(-45, 0), (45, 0)]]),
        lines(&[&[(0, 0), (15, 0), (15, 15), (-15, 15), (-15, -15), (30, -15), (30, 30), (-30, 30), (-30, -30), (45, -30)]]),
        lines(&[&[(-50, 0), (50, 0)], &[(25, -20), (50, 0), (25, 20)]]),
    ];
    let named = (0..)
        .zip(distractors)
        .filter_map(|(hand, lines)| label(&rules, &picture(&swayed(lines, hand, 5.0))));
    let named: Vec<&str> = named.collect();
    assert!(named.len() <= 1, "{named:?}");
}

#[test]
fn the_way_that_a_filled_arrowhead_points_tells_two_classes_apart() {
    let arrow = |way: i32, hand: u64| {
        let head = (-12..=12).flat_map(|y| lines(&[&[(-12 * way, y), (14 * way, 0)]]));
        let frame = lines(&[&[(-50, -45), (-50, 45)], &[(-50, 0), (50, 0), (50, 45)]]);
        swayed(head.chain(frame).collect(), hand, 4.0)
    };
    let classes = [("inward", -1), ("outward", 1)];
    let own = |(class, way)| (0..3).map(move |hand| example(class, &arrow(way, hand)));
    let examples: Vec<Example> = classes.into_iter().flat_map(own).collect();
    let rules = rules(&weighted::learn(&examples, || ()).unwrap().text);
    for (class, way) in classes {
        for (hand, pose) in [(7, Affine::IDENTITY), (8, Affine::FLIP_X)] {
            assert_eq!(
                label(&rules, &picture(&moved(arrow(way, hand), pose))),
                Some(class)
            );
        }
    }
}

#[test]
fn scores_are_chances_with_the_best_first() {
    let rules = rules(&LEARNED.text);
    let ranking = rules.name(&picture(&sketched("lamp", 30))).unwrap().ranking;

    assert_eq!((ranking.len(), ranking[0].0), (CLASSES.len(), "lamp"));
    assert!(ranking[0].1 > 0.9 && ranking.is_sorted_by(|one, next| one.1 >= next.1));
    assert!(ranking.iter().map(|(_, chance)| chance).sum::<f64>() <= 1.0 + 1e-9);
}

#[test]
fn a_class_has_a_few_sketches_and_clauses_and_from_one_example_none_on_zones() {
    let many = Vec::from_iter((0..12).map(|hand| example("lamp", &sketched("lamp", hand))));
    let counts = |examples: &[Example]| {
        let text = weighted::learn(examples, || ()).unwrap().text;
        ["\nsketched(lamp, ", "\nweighted(lamp, "].map(|head| text.matches(head).count())
    };
    let [sketches, clauses] = counts(&many);

    assert_eq!(counts(&many[..1]), [1, 7]);
    assert!((1..=8).contains(&sketches) && (8..=17).contains(&clauses));
    assert!(LEARNED.clauses.iter().all(|cover| cover.positives == 3));
}

#[test]
fn classes_that_differ_only_by_how_they_lie_are_told_apart() {
    let poses = [
        ("flag", Affine::IDENTITY),
        ("fallen", Affine::rotate(1.57)),
        ("flipped", Affine::FLIP_X),
    ];
    let drawn = |pose: Affine, hand| moved(sketched("flag", hand), pose);
    let examples = poses.map(|(class, pose)| example(class, &drawn(pose, 1)));
    let rules = rules(&weighted::learn(&examples, || ()).unwrap().text);
    for (class, pose) in poses {
        assert_eq!(label(&rules, &picture(&drawn(pose, 2))), Some(class));
    }
}

/// The rules for some classes, each drawn by four hands.
fn learned<T: Copy>(classes: &[(&str, T)], drawn: impl Fn(T, u64) -> Lines) -> String {
    let examples = classes.iter().flat_map(|&(class, own)| {
        Vec::from_iter((0..4).map(|hand| example(class, &drawn(own, hand))))
    });
    weighted::learn(&Vec::from_iter(examples), || ())
        .unwrap()
        .text
}

#[test]
fn a_stem_whose_length_tells_two_classes_apart_is_not_cut_as_a_wire() {
    let note = |top: i32, hand| {
        let head = lines(&[&[(0, 60), (-15, 70), (-30, 60), (-15, 46), (0, 60), (0, top)]]);
        swayed(head, hand, 3.0)
    };
    let classes = [("short", 15), ("long", -65)];
    let text = learned(&classes, note);

    assert!(text.contains("picture_leads(kept)."));
    for (class, top) in classes {
        assert_eq!(label(&rules(&text), &picture(&note(top, 9))), Some(class));
    }
}

#[test]
fn wires_of_every_length_in_the_examples_are_cut() {
    let wired = |class, hand: u64| {
        let reach = [50, 110, 170, 80][hand as usize % 4];
        let wire = lines(&[&[(48, 0), (reach, 0)]]);
        moved([sketched(class, hand), wire].concat(), Affine::scale(0.5))
    };
    let classes = ["diode", "resistor", "capacitor"].map(|class| (class, class));

    assert!(learned(&classes, wired).contains("picture_leads(cut)."));
}

#[test]
fn a_dash_is_no_slash_though_slashes_lean_many_ways() {
    let stroke = |degrees: [f64; 5], hand: u64| {
        let line = swayed(lines(&[&[(-60, 0), (0, 1), (60, 0)]]), hand, 2.0);
        moved(
            line,
            Affine::rotate(-degrees[hand as usize % 5].to_radians()),
        )
    };
    let classes = [
        ("dash", [0.0, 3.0, -3.0, 1.0, -2.0]),
        ("slash", [42.0, 75.0, 58.0, 45.0, 70.0]),
    ];
    let rules = rules(&learned(&classes, stroke));
    for (class, degrees) in classes {
        for hand in 10..15 {
            assert_eq!(label(&rules, &picture(&stroke(degrees, hand))), Some(class));
        }
    }
}

#[test]
fn a_dot_beside_a_symbol_is_part_of_it() {
    let hook = |has_dot: bool, hand| {
        let mut all = lines(&[&[(-40, -50), (20, -50), (20, 10), (-10, 50), (-45, 30)]]);
        all.extend(
            lines(&[&[(34, -42), (37, -32)]])
                .into_iter()
                .filter(|_| has_dot),
        );
        swayed(all, hand, 3.0)
    };
    let classes = [("plain", false), ("dotted", true)];
    let rules = rules(&learned(&classes, hook));
    for (class, has_dot) in classes {
        assert_eq!(label(&rules, &picture(&hook(has_dot, 9))), Some(class));
    }
}

#[test]
fn an_upright_class_is_not_named_when_turned() {
    let upright = Example {
        poses: Poses {
            upright: true,
            unmirrored: false,
        },
        ..example("flag", &sketched("flag", 1))
    };
    let rules = rules(&weighted::learn(&[upright], || ()).unwrap().text);
    let turned = |angle| picture(&moved(sketched("flag", 2), Affine::rotate(angle)));

    assert_eq!(
        [0.0, 3.1].map(|angle| label(&rules, &turned(angle))),
        [Some("flag"), None]
    );
}

#[test]
fn the_rules_are_the_same_for_any_thread_count() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    let examples = sketches();
    let text = pool.install(|| weighted::learn(&examples, || ()).unwrap().text);
    assert_eq!(text, LEARNED.text);
}

#[test]
fn only_freehand_or_varied_examples_call_for_weights() {
    let alike = [printed(), printed(), printed()].concat();
    let styles =
        |(class, shapes): (&str, [&str; 3])| shapes.map(|shape| example(class, &symbol(shape)));
    let varied = [
        ("one", ["diode", "lamp", "ground"]),
        ("other", ["capacitor", "resistor", "flag"]),
    ]
    .map(styles);

    assert_eq!(reason_to_weigh(&printed()), None);
    assert_eq!(reason_to_weigh(&alike), None);
    let trial = |examples: &[Example]| reason_to_weigh(examples).map(|reason| reason.trial);
    let lone: Vec<Example> = (0..)
        .zip(CLASSES)
        .map(|(hand, class)| example(class, &swayed(symbol(class), hand, 8.0)))
        .collect();
    assert_eq!(trial(&sketches()), Some(Trial::HeldOut));
    assert_eq!(trial(&lone), Some(Trial::Redrawn));
    let Reason { named, trial, .. } = reason_to_weigh(&varied.concat()).unwrap();
    assert_eq!((named, trial), (0, Trial::HeldOut));
}

#[test]
fn sketches_with_a_broad_pen_are_not_taken_for_pictograms() {
    let bold = |(class, hand)| {
        let drawn = svg(&sketched(class, hand), 180).replace(r#"width="3""#, r#"width="13""#);
        let page = (*glyphlog::ink::read::svg_page(&drawn).unwrap().grey).clone();
        Example::new(class, "bold.png", page.into())
    };
    let examples =
        ["diode", "flag", "resistor"].map(|class| [0, 1, 2, 3].map(|hand| bold((class, hand))));

    assert_eq!(
        reason_to_weigh(&examples.concat()).map(|reason| reason.trial),
        Some(Trial::HeldOut)
    );
}

#[test]
fn a_tiny_example_is_learned_and_a_blank_one_is_named() {
    let tiny = example("tiny", &moved(symbol("flag"), Affine::scale(0.15)));
    assert_eq!(weighted::learn(&[tiny], || ()).unwrap().clauses.len(), 1);
    let error = weighted::learn(&[example("blank", &Vec::new())], || ()).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("blank.png: the example is blank")
    );
}

#[test]
fn definitions_name_a_symbol_that_is_turned_bent_and_speckled() {
    let rules = rules(&learn::learn(&printed(), || ()).unwrap().text);
    let mut random = fastrand::Rng::with_seed(3);
    for (hand, class) in (0..).zip(CLASSES) {
        let pose = Affine::scale(2.0).then_rotate(6.0 * random.f64());
        let mut grey = (*page(&moved(swayed(symbol(class), hand, 4.0), pose), 300).grey).clone();
        grey.iter_mut()
            .filter(|_| random.f64() < 0.05)
            .for_each(|level| *level = !*level);
        assert_eq!(label(&rules, &Page::from(grey)), Some(class));
    }
    assert_eq!(label(&rules, &picture(&symbol("flag"))), None);
}

#[test]
fn definitions_name_a_bold_symbol_with_a_ragged_edge() {
    let rules = rules(&learn::learn(&printed(), || ()).unwrap().text);
    let thin = page(&moved(symbol("diode"), Affine::scale(3.0)), 380).grey;
    let (mut grey, mut random) = (
        image::imageops::blur(&*thin, 5.0),
        fastrand::Rng::with_seed(1),
    );
    for level in grey.iter_mut() {
        *level = if f64::from(255 - *level) > 45.0 * random.f64() + 2.0 {
            0
        } else {
            255
        };
    }
    assert_eq!(label(&rules, &Page::from(grey)), Some("diode"));
}
