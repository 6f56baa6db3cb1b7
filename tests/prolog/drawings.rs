//! Asking about drawings.

use std::collections::BTreeSet;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use glyphlog::facts::{self, Question, Value};
use glyphlog::ink::read::read;
use glyphlog::logic::engine::Machine;
use glyphlog::logic::syntax::{TermRef, parse_term};
use glyphlog::symbols::Sheet;
use proptest::prelude::*;

const MARKS: &str = "examples/marks.svg";

fn marks() -> Sheet {
    Sheet::new(&read(Path::new(MARKS)).unwrap())
}

/// What a query prints, a line of values for each answer.
fn printed(arguments: &[&str]) -> Vec<String> {
    let run = cargo_bin_cmd!("glyphlog")
        .args(["query", "--format", "jsonl"])
        .args(arguments)
        .assert();
    assert_eq!(String::from_utf8_lossy(&run.get_output().stderr), "");
    let values = |line: &str| {
        let row: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
        row.values()
            .filter_map(|value| value.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    };
    String::from_utf8_lossy(&run.get_output().stdout)
        .lines()
        .map(values)
        .collect()
}

/// Where the first argument of each answer to one of the example queries lies, to ten units.
fn places_of(call: &str) -> Vec<String> {
    let goal = format!(
        "{call}, position(_P, p(_X, _Y)), X is round(_X / 10) * 10, Y is round(_Y / 10) * 10"
    );
    printed(&["-l", "examples/queries.pl", "-d", MARKS, &goal])
}

#[test]
fn the_example_queries_find_the_lamp_the_box_and_the_capacitor() {
    assert_eq!(places_of("thick_in_circle(_P, _)"), ["80 100"]);
    assert_eq!(places_of("rectangle_of_corners(_P, _, _, _)"), ["280 60"]);
    assert_eq!(
        places_of("parallel_pair(_P, _), tallness(_P, _T), _T > 0.9"),
        ["490 100", "510 100"]
    );
}

#[test]
fn each_of_the_four_general_rules_holds_of_its_own_picture_only() {
    let circle = r#"<circle cx="140" cy="100" r="50"/>"#;
    let pictures = [
        (
            "corner_over_corner",
            r#"<path d="M60 20V60H100M60 180V140H100"/>"#.to_owned(),
        ),
        (
            "corner_in_circle",
            format!(r#"{circle}<path d="M140 70V100H110"/>"#),
        ),
        (
            "circle_east_of_corner",
            format!(r#"{circle}<path d="M60 60V100H20"/>"#),
        ),
        (
            "thick_and_corner",
            r#"<circle cx="40" cy="160" r="15" fill="black"/><path d="M60 60H140V110"/>"#
                .to_owned(),
        ),
    ];
    let folder = tempfile::tempdir().unwrap();
    let rules = pictures.each_ref().map(|(rule, _)| *rule).join(",");
    for (rule, shapes) in &pictures {
        let file = folder.path().join("picture.svg");
        let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="200" height="200" fill="none" stroke="black" stroke-width="2">"#;
        std::fs::write(&file, format!("{svg}{shapes}</svg>")).unwrap();
        let goal = format!("member(R, [{rules}]), once(call(R, drawing))");

        assert_eq!(
            printed(&[
                "-l",
                "examples/queries.pl",
                "-d",
                file.to_str().unwrap(),
                &goal
            ]),
            [*rule]
        );
    }
}

#[test]
fn the_printed_facts_answer_as_the_drawing_does() {
    let listing = cargo_bin_cmd!("glyphlog")
        .args(["facts", MARKS])
        .assert()
        .success();
    let file = tempfile::NamedTempFile::with_suffix(".pl").unwrap();
    std::fs::write(&file, &listing.get_output().stdout).unwrap();
    let goal = "type(P, K), position(P, At), (line(P, A, B) ; circle(P, A, B) ; bounds(P, A, B))";

    let from_facts = printed(&["-l", file.path().to_str().unwrap(), goal]);
    assert!(from_facts.len() > 20);
    assert_eq!(from_facts, printed(&["-d", MARKS, goal]));
}

#[test]
fn a_point_that_is_written_out_is_in_the_units_of_the_file() {
    assert_eq!(
        printed(&["-d", MARKS, "stroke(p(280, 60), p(390, 60))"]).len(),
        1
    );
    assert_eq!(
        printed(&["-d", MARKS, "stroke(p(280, 60), p(390, 130))"]).len(),
        0
    );
    assert_eq!(
        printed(&["-d", MARKS, "circle(_, p(80.3, 99.8), _R), R is round(_R)"]),
        ["40"]
    );
}

#[test]
fn a_wrong_argument_is_an_error_that_names_the_predicate() {
    for goal in [
        "near(3, X)",
        "true, near(3, X)",
        "near(circle_99999, X)",
        "n(A, B)",
    ] {
        let run = cargo_bin_cmd!("glyphlog")
            .args(["query", "-d", MARKS, goal])
            .assert()
            .code(2);
        let message = String::from_utf8_lossy(&run.get_output().stderr);
        assert!(
            message.contains("near") || message.contains("n/2"),
            "{message}"
        );
    }
}

#[test]
fn witnesses_come_back_with_their_lists_flattened() {
    let sheet = marks();
    let mut machine = Machine::new(&facts::program());
    sheet.notation().define_on(&mut machine);
    let goal = "rectangle(A, B, C, _), frame([at(A, 0, 0), at(B, 9, 0)], F), hollow([A, B, C])";

    let answer = machine
        .query(goal)
        .unwrap()
        .keeping_witnesses()
        .next()
        .unwrap()
        .unwrap();
    let witness =
        |call: &glyphlog::logic::syntax::Term| sheet.notation().witness(call.root()).unwrap();
    let calls: Vec<_> = answer.witnesses.iter().map(witness).collect();
    let names: Vec<_> = calls
        .iter()
        .map(|(operation, values)| (operation.predicate.name(), values.len()))
        .collect();
    assert_eq!(
        names,
        [
            ("corner", 3),
            ("right_angle", 3),
            ("opposite", 4),
            ("stroke", 2),
            ("stroke", 2),
            ("frame", 7),
            ("hollow", 3)
        ]
    );
    assert!(matches!(calls[5].1[6], Value::Frame(_)));
}

fn line<'a, 'b>(bindings: impl Iterator<Item = (&'a str, TermRef<'b>)>) -> String {
    bindings
        .map(|(name, value)| format!("{name}={value} "))
        .collect()
}

#[test]
fn the_planner_and_the_machine_give_the_same_answers() {
    let sheet = marks();
    let relation = prop::sample::select(
        &[
            "inside",
            "contain",
            "cover",
            "covered_by",
            "equal",
            "meet",
            "overlap",
            "disjoint",
            "near",
            "far",
            "e",
            "nw",
            "parallel",
        ][..],
    );
    let kind = || {
        prop::sample::select(
            &[
                "line",
                "circle",
                "figure",
                "hole",
                "blackthick",
                "cornerse",
                "extremity",
            ][..],
        )
    };
    let answered = std::cell::Cell::new(0);
    proptest!(crate::seeded(120), |((first, second, relation) in (kind(), kind(), relation))| {
        // The machine tests every pair, and the planner goes through the index.
        let goal = parse_term(&format!("type(A, {first}), type(B, {second}), {relation}(A, B), position(B, P)")).unwrap();
        let mut machine = Machine::new(&facts::program());
        sheet.notation().define_on(&mut machine);
        let solved: BTreeSet<_> = machine.solve(goal.root()).map(|answer| line(answer.unwrap().bindings())).collect();
        let mut planned = BTreeSet::new();
        let question = Question::plan(goal.root(), &facts::program()).unwrap();
        question.ask::<String>(sheet.notation(), Default::default(), |bindings| {
            planned.insert(line(bindings));
            Ok(())
        }).unwrap();

        answered.set(answered.get() + usize::from(!solved.is_empty()));
        prop_assert_eq!(planned, solved);
    });
    assert!(answered.get() > 20);
}
