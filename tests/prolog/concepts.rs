//! Learning what tells some pictures from others.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::scratch::run;

fn ring(x: i32, y: i32, radius: i32) -> String {
    format!(r#"<circle cx="{x}" cy="{y}" r="{radius}"/>"#)
}

fn dot(x: i32, y: i32) -> String {
    format!(r#"<circle cx="{x}" cy="{y}" r="12" fill="black"/>"#)
}

fn triangle(x: i32, y: i32) -> String {
    format!(r#"<path d="M{x} {y}m-18 14h36l-18-32z"/>"#)
}

/// A folder with the pictures `in/yes/N.svg` and `in/no/N.svg`.
fn project(yes: &[String], no: &[String]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="200" height="200" fill="none" stroke="black" stroke-width="2">"#;
    for (class, pictures) in [("yes", yes), ("no", no)] {
        let class = folder.path().join("in").join(class);
        fs::create_dir_all(&class).unwrap();
        for (number, shapes) in pictures.iter().enumerate() {
            fs::write(
                class.join(format!("{number}.svg")),
                format!("{svg}{shapes}</svg>"),
            )
            .unwrap();
        }
    }
    folder
}

/// Rings that each have a dot inside them, or else beside them.
fn lamps() -> TempDir {
    let rings = [(50, 60, 40), (140, 130, 45), (60, 140, 35), (130, 60, 50)];
    let lit = rings.map(|(x, y, radius)| ring(x, y, radius) + &dot(x + 5, y));
    let unlit = rings.map(|(x, y, radius)| ring(x, y, radius) + &dot(200 - x, 200 - y));
    project(&lit, &unlit)
}

fn learned(folder: &TempDir, options: &str) -> Value {
    let (status, report, errors) = run(
        folder.path(),
        &format!("learn --concept yes --fresh -o rules.pl --format jsonl {options}"),
    );
    assert_eq!((status, errors.as_str()), (0, ""));
    serde_json::from_str(&report).unwrap()
}

fn classified_as_yes(folder: &TempDir) -> Vec<String> {
    let rows = run(folder.path(), "classify rules.pl in --format jsonl").1;
    let rows = rows
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    rows.filter(|row| row["label"] == "yes")
        .map(|row| row["file"].as_str().unwrap().to_owned())
        .collect()
}

fn only_clause(report: &Value) -> &str {
    assert_eq!(report["rules"].as_array().unwrap().len(), 1, "{report}");
    report["rules"][0]["clause"].as_str().unwrap()
}

#[test]
fn the_books_vocabulary_learns_a_relation_that_classify_applies() {
    let folder = lamps();
    let report = learned(&folder, "in --vocabulary book");

    assert!(only_clause(&report).contains("inside("), "{report}");
    assert_eq!(
        json!(classified_as_yes(&folder)),
        report["positives_covered"]
    );
    assert_eq!(report["positives_covered"].as_array().unwrap().len(), 4);
    let confusion = json!({"folds": 4, "true_positives": 4, "false_negatives": 0, "false_positives": 0, "true_negatives": 4});
    assert_eq!(report["validation"], confusion);
}

#[test]
fn a_threshold_is_put_midway_and_no_thread_count_moves_it() {
    let rings = |radii: [i32; 3]| radii.map(|radius| ring(100, 100, radius));
    let folder = project(&rings([59, 70, 80]), &rings([20, 30, 39]));
    let report = learned(&folder, "--positive in/yes --negative in/no --threads 1");

    assert!(
        only_clause(&report).contains("size(Drawing, A),\n    A>0.5"),
        "{report}"
    );
    assert_eq!(
        report,
        learned(&folder, "--positive in/yes --negative in/no --threads 3")
    );
}

#[test]
fn what_the_positives_lack_is_said_by_negation() {
    let folder = lamps();
    fs::write(folder.path().join("not.pl"), ":- set(negation, true).").unwrap();
    let options = "--positive in/no --negative in/yes --vocabulary book --predicates not.pl";
    let report = learned(&folder, options);

    assert!(only_clause(&report).contains("\\+"), "{report}");
    assert_eq!(
        classified_as_yes(&folder),
        [0, 1, 2, 3].map(|number| format!("in/no/{number}.svg"))
    );
}

#[test]
fn unlike_positives_are_united_by_the_shape_that_they_lack() {
    let yes = [
        dot(50, 50),
        ring(90, 90, 50),
        dot(40, 150) + &ring(120, 70, 20),
    ];
    let no = [
        dot(50, 50) + &triangle(150, 150),
        triangle(90, 90),
        triangle(40, 150) + &ring(120, 70, 50),
    ];
    let folder = project(&yes, &no);
    let report = learned(&folder, "in --folds 0");

    assert!(only_clause(&report).contains("triangle"), "{report}");
    assert_eq!(
        classified_as_yes(&folder),
        ["in/yes/0.svg", "in/yes/1.svg", "in/yes/2.svg"]
    );
}

#[test]
fn a_picture_on_both_sides_is_named_and_does_not_spoil_the_rule() {
    let folder = lamps();
    fs::copy(
        folder.path().join("in/yes/1.svg"),
        folder.path().join("in/no/stray.svg"),
    )
    .unwrap();
    let report = learned(&folder, "in --vocabulary book --folds 0");

    assert!(only_clause(&report).contains("inside("), "{report}");
    assert!(
        report["conflicts"][0]
            .as_array()
            .unwrap()
            .contains(&json!("in/no/stray.svg")),
        "{report}"
    );
    assert_eq!(report["negatives_covered"], json!(["in/no/stray.svg"]));
}

#[test]
fn a_users_predicate_is_used_and_travels_with_the_rules() {
    let folder = lamps();
    let own = ":- modeb(1, lit(+drawing)).\nlit(_) :- type(T, blackthick), inside(T, C), type(C, circle).\n";
    fs::write(folder.path().join("own.pl"), own).unwrap();
    let report = learned(&folder, "in --predicates own.pl --folds 0");
    fs::remove_file(folder.path().join("own.pl")).unwrap();

    assert_eq!(
        only_clause(&report),
        "concept(yes, Drawing) :-\n    lit(Drawing).\n"
    );
    assert_eq!(classified_as_yes(&folder).len(), 4);
}

#[test]
fn mistakes_are_named() {
    let folder = lamps();
    fs::write(
        folder.path().join("typo.pl"),
        "\n:- modeb(1, lot(+figure)).",
    )
    .unwrap();
    fs::write(
        folder.path().join("loop.pl"),
        ":- modeb(1, up(+drawing)).\nup(D) :- up(D).",
    )
    .unwrap();
    let cases = [
        ("--concept maybe", "no example of a class maybe"),
        ("--concept yes --predicates typo.pl", "typo.pl:2"),
        ("--concept yes --predicates loop.pl", "up(+drawing)"),
    ];
    for (options, cause) in cases {
        let (status, _, errors) = run(folder.path(), &format!("learn in -o rules.pl {options}"));
        assert!(status == 2 && errors.contains(cause), "{errors}");
    }
}

#[test]
fn the_tasks_that_facts_writes_can_be_learned() {
    let folder = lamps();
    let written = run(
        folder.path(),
        "facts in --concept yes --vocabulary book --aleph lamp --popper task",
    );
    assert_eq!(written, (0, String::new(), String::new()));

    for task in ["lamp", "task"] {
        let (status, theory, errors) = run(folder.path(), &format!("induce {task}"));
        assert!(
            status == 0 && theory.contains("inside("),
            "{theory}{errors}"
        );
    }
}
