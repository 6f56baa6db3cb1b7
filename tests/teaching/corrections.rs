//! Counter-examples, and learning again.

use glyphlog::symbols::ledger::Ledger;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::drawing::*;
use crate::project::*;

const TRIANGLE: Symbol = Symbol {
    name: "triangle",
    svg: r#"<path d="M-22 18h44L0-20z"/>"#,
    ports: &[],
};
const FIXTURE: Symbol = Symbol {
    name: "fixture",
    svg: r#"<path d="M-50-25h100v50h-100zM-50-25L50 25"/>"#,
    ports: &[],
};
const DRAIN: Symbol = Symbol {
    name: "drain",
    svg: r#"<circle r="20"/><path d="M-20-20h40v40h-40z"/>"#,
    ports: &[],
};

#[test]
fn one_triangle_in_a_square_marked_wrong_removes_them_all() {
    let framed = |transform: &str| {
        format!(
            r#"<g transform="{transform}">{}<path d="M-34-34h68v68h-68z"/></g>"#,
            TRIANGLE.svg
        )
    };
    let project = Project::of(&[
        TRIANGLE.at(100, 100),
        TRIANGLE.wired("translate(300 100) rotate(40)"),
        framed("translate(100 300)"),
        framed("translate(300 300) rotate(90)"),
        framed("translate(500 300) rotate(200)"),
    ])
    .with_legend(&[TRIANGLE]);
    assert_eq!(project.finds().len(), 5);

    project.run("learn sheet.svg --wrong triangle=76,278,124,320 -o rules.pl");
    assert_eq!(project.finds(), ["triangle 1,1", "triangle 3,1"]);
}

#[test]
fn one_cell_of_a_grid_marked_wrong_removes_them_all() {
    let project = Project::of(&[
        FIXTURE.at(100, 100),
        FIXTURE.wired("translate(300 100) rotate(90)"),
        path("M400 275h450M400 325h450M400 475h450M400 525h450M450 275v250M550 275v250M650 275v250M750 275v250"),
        path("M450 275l100 50M650 275l100 50M450 525l100-50"),
    ])
    .with_legend(&[FIXTURE]);
    // A rule with no usual costs minds no other ink.
    let rules = project.read("rules.pl");
    let (before, after) = rules.split_once(", usual([").unwrap();
    project.write(
        "rules.pl",
        &format!("{before}{}", after.split_once("])").unwrap().1),
    );
    assert_eq!(project.finds().len(), 5);

    project.run("learn sheet.svg --wrong 450,275,550,325 -o rules.pl");
    assert_eq!(project.finds(), ["fixture 1,1", "fixture 3,1"]);
}

#[test]
fn two_classes_that_differ_only_by_their_tags_are_told_apart() {
    let drains = [
        (100, 100, "FD"),
        (300, 100, "SD"),
        (100, 300, "SD-2"),
        (300, 300, "FD-12"),
        (500, 300, "FD"),
    ];
    let project =
        Project::of(&drains.map(|(x, y, tag)| DRAIN.at(x, y) + &text(x + 28, y + 8, tag)));
    project
        .run("learn sheet.svg --box floor=78,78,122,122 --box shower=278,78,322,122 -o rules.pl");

    assert_eq!(
        project.finds(),
        [
            "floor 1,1",
            "floor 3,3",
            "floor 5,3",
            "shower 1,3",
            "shower 3,1"
        ]
    );
    assert!(project.read("rules.pl").contains("reads(Frame, "));
}

#[test]
fn with_complete_labels_whatever_is_not_boxed_is_wrong() {
    let framed = |x| TRIANGLE.at(x, 300) + &path(&format!("M{} 266h68v68h-68z", x - 34));
    let project = Project::of(&[TRIANGLE.at(100, 100), framed(100), framed(300)]);
    project.write(
        "all.csv",
        "file,label,x0,y0,x1,y1\nsheet.svg,triangle,75,77,125,121\n",
    );
    project.run("learn all.csv -o rules.pl");
    assert_eq!(project.finds().len(), 3);

    project.run("learn all.csv --complete -o rules.pl");
    assert_eq!(project.finds(), ["triangle 1,1"]);
}

#[test]
fn a_wrong_find_that_is_like_a_right_one_stands_as_an_exception() {
    let project = Project::of(&[DIODE.at(200, 100), DIODE.at(200, 300)]);
    let (right, wrong) = (around(200, 100), around(200, 300));
    let (_, said) = project.run(&format!(
        "learn sheet.svg --box diode={right} --wrong {wrong} -o rules.pl"
    ));

    assert!(
        said.contains("diode is left out here only by its mark"),
        "{said}"
    );
    assert_eq!(project.finds(), ["diode 2,1"]);
}

#[test]
fn learning_again_keeps_what_the_user_edited_or_wrote_and_says_what_changed() {
    let project = Project::of(&[]).with_legend(&[DIODE, RESISTOR, CAPACITOR]);
    let own =
        "% Mine.\nsymbol(ring, Frame) :- circle(C, R), frame([at(C, 0, 0), at(R, 9, 0)], Frame).\n";
    project.edit(
        "rules.pl",
        "placed(diode, Frame),",
        "placed(diode, Frame), upright(Frame),",
    );
    project.edit("rules.pl", "least_score, 0.5", "least_score, 0.7");
    project.write(
        "rules.pl",
        &format!("{}\n{own}", project.read("rules.pl")).replace('\n', "\r\n"),
    );
    project.write("legend/resistor.svg", &ZIGZAG.picture());
    project.write("legend/coil.svg", &COIL.picture());
    std::fs::remove_file(project.path("legend/capacitor.svg")).unwrap();
    let (_, said) = project.run("learn legend -o rules.pl");

    let rules = project.read("rules.pl");
    for kept in [own, "upright(Frame)", "least_score, 0.7", "zigzag("] {
        assert!(rules.contains(kept), "{kept}: {rules}");
    }
    assert_eq!(
        ["symbol(diode", "setting(least_score"].map(|once| rules.matches(once).count()),
        [1, 1]
    );
    for line in [
        "capacitor: removed",
        "coil: added",
        "diode: kept as you",
        "resistor: changed",
        "ring: kept as you",
    ] {
        assert!(said.contains(line), "{said}");
    }
    project.run("learn legend -o rules.pl");
    assert_eq!(project.read("rules.pl"), rules);
    project.run("learn legend --fresh -o rules.pl");
    assert!(!project.read("rules.pl").contains("upright("));
}

#[test]
fn an_edited_clause_does_not_come_back_from_its_box() {
    let project = Project::of(&[DIODE.at(200, 100)]);
    project.run(&format!(
        "learn sheet.svg --box diode={} -o rules.pl",
        around(200, 100)
    ));
    project.edit(
        "rules.pl",
        "placed(diode, Frame),",
        "placed(diode, Frame), fail,",
    );
    let (_, said) = project.run("learn -o rules.pl");

    assert_eq!(project.read("rules.pl").matches("symbol(diode").count(), 1);
    assert!(
        said.contains("diode is counted here only by its box"),
        "{said}"
    );
}

#[test]
fn rules_with_a_mistake_are_not_written_over() {
    let project = Project::of(&[]).with_legend(&[DIODE]);
    project.write("rules.pl", "symbol(mine, Frame) :- half(");

    assert!(
        project
            .refuse("learn legend -o rules.pl")
            .contains("rules.pl:1:")
    );
    assert_eq!(project.read("rules.pl"), "symbol(mine, Frame) :- half(");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn forgetting_a_source_leaves_the_users_text_as_it_was(own in r"([a-z%'(). ]{1,12}\n{1,3}){0,6}own\.\n") {
        let mut ledger = Ledger::read(&own);
        let before = ledger.clone();
        ledger.record("boxes.csv", &format!("{own}\nsymbol(learned, _).\n"));
        let mut again = Ledger::read(&ledger.to_string());
        prop_assert_eq!(&again, &ledger);
        again.forget(|source| source == "boxes.csv");
        prop_assert_eq!(again, before);
    }
}

#[test]
fn a_trait_or_an_anchor_that_the_user_adds_does_not_take_the_place_of_the_learned_clause() {
    let project = Project::of(&[DIODE.at(200, 100)]).with_legend(&[DIODE]);
    let added = "\ntraits(diode, [least_score(0.8)]).\n\nanchor(diode, _) :- fail.\n";
    project.write("rules.pl", &(project.read("rules.pl") + added));
    project.run("learn legend -o rules.pl");

    assert!(project.read("rules.pl").contains(added));
    assert_eq!(project.finds(), ["diode 2,1"]);
}

#[test]
fn editing_one_weighted_class_costs_no_other_when_they_are_learned_again() {
    let project = Project::of(&[]).with_weighted(&[DIODE, RESISTOR, CAPACITOR]);
    let own = "weighted(diode, 0.25, _).\ntraits(diode,";
    project.edit("rules.pl", "traits(diode,", own);
    let (_, said) = project.run("learn legend --kind weighted -o rules.pl");

    let rules = project.read("rules.pl");
    assert_eq!(said, "diode: kept as you wrote it\n");
    assert!(rules.contains(own));
    for class in ["diode", "resistor", "capacitor"] {
        assert_eq!(rules.matches(&format!("traits({class},")).count(), 1);
    }
}

#[test]
fn rules_in_another_folder_find_the_file_that_they_consult() {
    let project = Project::of(&[DIODE.at(200, 100), RESISTOR.at(500, 300)]).with_legend(&[DIODE]);
    project.write("site/diode.pl", &project.read("rules.pl"));
    project.write("site/rules.pl", ":- consult(diode).\n");
    project.run(&format!(
        "learn sheet.svg --box diode={} -o site/rules.pl --box resistor={}",
        around(200, 100),
        around(500, 300)
    ));

    assert!(!project.read("site/rules.pl").contains("symbol(diode"));
    assert_eq!(
        project.spot("site/rules.pl", "sheet.svg"),
        ["diode 2,1", "resistor 5,3"]
    );
    let rules = glyphlog::Rules::load(project.path("site/rules.pl")).unwrap();
    assert_eq!(rules.classes().count(), 2);
}

#[test]
fn a_least_score_for_one_class_changes_no_score_of_another() {
    // At this size, only the degraded diode speaks for so plain a symbol as the resistor.
    let degraded = Symbol {
        svg: r#"<path d="M-45 0h30M15 0h30M-15-16v32L15 0zM15-16v27"/>"#,
        ..DIODE
    };
    let content = [
        RESISTOR.wired("translate(200 100) scale(1.6)"),
        degraded.wired("translate(600 400) scale(1.6)"),
    ];
    let project = Project::of(&content).with_legend(&[DIODE, RESISTOR, CAPACITOR]);
    let before = project.rows("spot rules.pl sheet.svg");
    let least = "traits(diode, [least_score(1)]).\ntraits(resistor, [least_score(0.9)]).\n";
    project.write("rules.pl", &(project.read("rules.pl") + least));

    assert!(before.len() == 2 && before[0]["label"] == "resistor");
    assert_eq!(project.rows("spot rules.pl sheet.svg"), before[..1]);
}

#[test]
fn a_counter_example_does_not_tie_a_class_to_the_pen_of_its_sheet() {
    let small = TRIANGLE.wired("translate(600 400) scale(0.7)");
    let project = Project::of(&[TRIANGLE.at(200, 100), small]).with_legend(&[TRIANGLE]);
    project.run("learn sheet.svg --wrong triangle=582,383,618,415 -o rules.pl");
    let bold = format!(r#"<g stroke-width="3.6">{}</g>"#, TRIANGLE.at(200, 100));
    project.draw("bold.svg", &[bold]);

    assert!(!project.read("rules.pl").contains("pen_between"));
    assert_eq!(project.spot("rules.pl", "bold.svg"), ["triangle 2,1"]);
}
