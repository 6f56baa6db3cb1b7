//! The sketches of a class: what they say, editing them, and what marks add to them.

use std::fs;

use glyphlog::ink::sketch::shapes::Shape;
use glyphlog::ink::sketch::{Glyph, Leads, Pose, Prototype, Samples, Sketch, Subject, SymbolInk};
use glyphlog::symbols::weighted::{self, described};
use glyphlog::symbols::{Rules, Sheet};
use kurbo::Affine;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use crate::commands::{rows, run};
use crate::freehand::*;

const BY_HAND: &str = "
sketched(flag, [line(p(0, 95), p(0, 0)), lines([p(0, 0), p(60, 23), p(0, 45)])]).
weighted(flag, 40, G) :- fits_sketch(G, flag).
weighted(flag, -20, _).
";

fn glyph(lines: &Lines) -> Glyph {
    Glyph::of(
        Sketch::of(&SymbolInk::of(&picture(lines).grey).ink),
        Leads::Cut,
    )
    .unwrap()
}

fn frame(lean: i32) -> Lines {
    lines(&[&[
        (lean - 70, -35),
        (lean + 70, -35),
        (70 - lean, 35),
        (-70 - lean, 35),
        (lean - 70, -35),
    ]])
}

fn ring() -> Lines {
    symbol("lamp")[..1].to_vec()
}

#[test]
fn a_sketch_is_said_in_the_words_of_its_parts() {
    let rules = rules(&LEARNED.text);
    let said = |class| described(&rules.sketches_of(class)[0]);

    assert_eq!(
        said("capacitor"),
        "two upright bars of like length, with leads going left and right"
    );
    assert!(
        said("resistor").starts_with("a zigzag of "),
        "{}",
        said("resistor")
    );
    assert!(
        said("diode").starts_with("a triangle pointing right"),
        "{}",
        said("diode")
    );
    assert!(
        said("lamp").starts_with("a circle that holds a cross"),
        "{}",
        said("lamp")
    );
}

#[test]
fn an_outline_with_an_open_corner_and_an_overshoot_is_one_polygon() {
    let drawn = lines(&[
        &[(-56, -35), (60, -35), (60, 35), (-72, 35)],
        &[(-60, 35), (-60, -30)],
    ]);
    let shapes = Shape::all_of(&glyph(&drawn));

    assert!(matches!(&shapes[0], Shape::Polygon(_)), "{shapes:?}");
    assert!(described(&shapes).starts_with("a rectangle"));
}

#[test]
fn a_sketch_written_by_hand_names_its_symbol_until_it_is_edited() {
    let name =
        |text: &str, class| label(&rules(text), &picture(&sketched(class, 1))).map(str::to_owned);
    let edited = BY_HAND.replace(
        "lines([p(0, 0), p(60, 23), p(0, 45)])",
        "oval(p(30, 70), 60, 50), line(p(0, 0), p(70, 0))",
    );

    assert_eq!(name(BY_HAND, "flag").as_deref(), Some("flag"));
    assert_eq!((name(BY_HAND, "lamp"), name(&edited, "flag")), (None, None));
}

#[test]
fn a_stroke_that_the_other_sketches_lack_counts_for_less() {
    let plain = |hand| Prototype::of(&Samples::of(&glyph(&sketched("lamp", hand))));
    let stray = [
        sketched("lamp", 0),
        lines(&[&[(25, 30), (50, 35), (30, 50), (52, 55)]]),
    ]
    .concat();
    let stray = Prototype::of(&Samples::of(&glyph(&stray)));
    let agreed = Prototype::agreed(&[&stray, &plain(1), &plain(2), &plain(3)]);
    let subject = Subject::new(Samples::of(&glyph(&sketched("lamp", 9))));
    let [alone, together] = [&stray, &agreed[0]].map(|one| one.distance(&subject, Pose::default()));

    assert!(together < 0.9 * alone, "{together} against {alone}");
}

#[test]
fn a_faulty_sketch_is_an_error_that_gives_the_place_and_the_cause() {
    let error = |old: &str, new: &str| {
        Rules::parse("rules.pl", &BY_HAND.replace(old, new))
            .err()
            .unwrap()
            .to_string()
    };
    let many = format!("lines([{}p(0, 0),", "p(1, 2), ".repeat(3000));

    assert!(error("line(p(0, 95)", "line(p(0, far)").contains("rules.pl:2"));
    assert!(error("line(p(0, 95)", "arc(p(0, 95)").contains("this is no shape; use line(P, Q)"));
    assert!(
        error("fits_sketch(G, flag)", "fits_sketch(G, flog)").contains("no sketched/2 of flog")
    );
    assert!(
        error("weighted(flag, -20, _).", "picture_leads(long).")
            .contains("write picture_leads(cut) or picture_leads(kept)")
    );
    assert!(error("lines([p(0, 0),", &many).contains("at most 2000 points"));
    assert!(
        error(
            "weighted(flag, -20, _).",
            "sketched(flag, [line(p(1, 1), p(1, 1))])."
        )
        .contains("needs a stroke")
    );
}

#[test]
fn a_loop_of_the_size_of_a_letter_among_letters_is_no_circle() {
    let examples = [("box", frame(0)), ("circle", ring())]
        .map(|(class, lines)| example(class, &swayed(lines, 1, 3.0)));
    let rules = rules(&weighted::learn(&examples, || ()).unwrap().text);
    let at = |lines: Lines, x: f64, y: f64| moved(lines, Affine::translate((x, y)));
    let letter = |lines: Lines, x: f64| at(moved(lines, Affine::scale(0.4)), x, 0.0);
    let word = [
        letter(symbol("flag"), 90.0),
        letter(ring(), 130.0),
        letter(symbol("flag"), 170.0),
        letter(symbol("flag"), 205.0),
    ];
    let wires = lines(&[&[(0, -165), (0, -35)], &[(0, 35), (0, 164)]]);
    let chart = [
        at(frame(0), 0.0, -200.0),
        frame(0),
        at(ring(), 0.0, 200.0),
        wires,
        at(word.concat(), 20.0, -100.0),
    ];
    let finds = rules
        .spot(&Sheet::new(&page(&swayed(chart.concat(), 2, 3.0), 560)))
        .unwrap();

    assert_eq!(
        Vec::from_iter(finds.iter().map(|find| &find.label)),
        ["box", "box", "circle"]
    );
}

/// Rules that know a box, and a sheet with two boxes above two frames that lean.
fn project(lean: i32) -> TempDir {
    let folder = TempDir::new().unwrap();
    let learned = weighted::learn(&[example("box", &swayed(frame(0), 1, 3.0))], || ()).unwrap();
    fs::write(folder.path().join("rules.pl"), learned.text).unwrap();
    let places = [
        (0, -150.0, -100.0),
        (0, 150.0, -100.0),
        (lean, -150.0, 100.0),
        (lean, 150.0, 100.0),
    ];
    let frames = places.map(|(lean, x, y)| moved(frame(lean), Affine::translate((x, y))));
    page(&swayed(frames.concat(), 2, 2.0), 600)
        .grey
        .save(folder.path().join("sheet.png"))
        .unwrap();
    folder
}

/// How many finds the rules alone make in the upper row, and in the lower.
fn counts(folder: &TempDir) -> [usize; 2] {
    fs::write(folder.path().join("none.csv"), "").unwrap();
    let finds = rows(folder.path(), "spot rules.pl sheet.png --labels none.csv");
    [true, false].map(|is_upper| {
        finds
            .iter()
            .filter(|find| (find["box"][1].as_f64().unwrap() < 300.0) == is_upper)
            .count()
    })
}

#[test]
fn a_rejected_sketch_takes_its_likes_with_it_and_leaves_the_right_ones() {
    let folder = project(12);
    assert_eq!(counts(&folder), [2, 2]);
    run(
        folder.path(),
        "learn sheet.png --wrong box=60,360,240,440 -o rules.pl",
    );
    assert_eq!(counts(&folder), [2, 0]);

    run(folder.path(), "class rules.pl --rename box=step");
    let text = fs::read_to_string(folder.path().join("rules.pl")).unwrap();
    assert!(text.contains("\nmistaken_for(step, [") && text.contains("fits_sketch(G, step)"));
    assert_eq!(counts(&folder), [2, 0]);

    run(folder.path(), "mark rules.pl sheet.png --remove 150,400");
    run(folder.path(), "learn -o rules.pl");
    assert_eq!(counts(&folder), [2, 2]);
}

#[test]
fn rejecting_a_find_of_an_odd_size_leaves_the_right_ones_of_its_shape() {
    let folder = project(0);
    let places = [
        (1.0, -150.0, -100.0),
        (1.0, 150.0, -100.0),
        (0.48, -150.0, 100.0),
    ];
    let frames = places.map(|(scale, x, y)| {
        let tall = moved(
            swayed(frame(0), 2, 2.0),
            Affine::scale_non_uniform(scale, 1.3 * scale),
        );
        moved(tall, Affine::translate((x, y)))
    });
    let sheet = page(&frames.concat(), 600);
    sheet.grey.save(folder.path().join("sheet.png")).unwrap();
    assert_eq!(counts(&folder), [2, 1]);
    run(
        folder.path(),
        "learn sheet.png --wrong box=112,374,188,426 -o rules.pl",
    );

    assert_eq!(counts(&folder)[0], 2);
    assert_eq!(rows(folder.path(), "spot rules.pl sheet.png").len(), 2);
}

#[test]
fn a_boxed_miss_adds_a_sketch_that_finds_its_likes() {
    let folder = project(55);
    assert_eq!(counts(&folder), [2, 0]);
    run(
        folder.path(),
        "learn sheet.png --box box=20,360,280,440 -o rules.pl",
    );

    let text = fs::read_to_string(folder.path().join("rules.pl")).unwrap();
    assert_eq!(
        (
            text.matches("\nsketched(box, [").count(),
            text.contains("\nsymbol(")
        ),
        (2, false)
    );
    assert_eq!(counts(&folder), [2, 2]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_fit_is_the_same_in_every_pose(class in 0..CLASSES.len(), person in 0..99_u64, pose in 0..Pose::COUNT) {
        let prototype = Prototype::of(&Samples::of(&glyph(&symbol(CLASSES[class]))));
        let (upright, pose) = (glyph(&sketched(CLASSES[class], person)), Pose::all().nth(pose).unwrap());
        let measures = |pose: Pose| {
            let subject = Subject::new(Samples::of(&upright.clone().mapped(pose.map())));
            [prototype.glance(&subject, pose), prototype.distance(&subject, pose)]
        };
        for (posed, plain) in measures(pose).into_iter().zip(measures(Pose::default())) {
            prop_assert!((posed - plain).abs() < 0.005, "{posed} {plain}");
        }
    }

    #[test]
    fn the_shapes_of_a_glyph_fit_it_better_than_any_other_class(class in 0..CLASSES.len(), person in 0..99_u64) {
        let prototype = Prototype::of_shapes(&Shape::all_of(&glyph(&sketched(CLASSES[class], person))), Leads::Cut).unwrap();
        let distance = |other| prototype.distance(&Subject::new(Samples::of(&glyph(&sketched(other, person)))), Pose::default());
        let own = distance(CLASSES[class]);
        prop_assert!(own < 0.08 && CLASSES.into_iter().all(|other| own <= distance(other)), "{own}");
    }
}
