//! Renaming, merging and removing classes.

use crate::drawing::*;
use crate::project::*;

/// Two diodes and two resistors. One of each is boxed, and the other diode is rejected.
fn taught() -> Project {
    let project = Project::of(&[
        DIODE.at(200, 100),
        DIODE.at(500, 100),
        RESISTOR.at(200, 300),
        RESISTOR.at(500, 300),
    ]);
    project.run(&format!(
        "learn sheet.svg --box diode={} --box resistor={} -o rules.pl",
        around(200, 100),
        around(200, 300)
    ));
    project.run(&format!(
        "mark rules.pl sheet.svg --wrong diode={}",
        around(500, 100)
    ));
    project
}

#[test]
fn a_renamed_class_keeps_its_marks_and_stays_the_learners() {
    let project = taught();
    project.run(r#"class rules.pl --rename "diode=Ann's D=1""#);
    let finds = ["Ann's D=1 2,1", "resistor 2,3", "resistor 5,3"];

    assert_eq!(project.finds(), finds);
    assert_eq!(project.said("learn -o rules.pl"), "No rule changed.\n");
    assert_eq!(project.finds(), finds);
}

#[test]
fn merged_classes_find_what_both_did() {
    let project = taught();
    project.run("class rules.pl --rename diode=Resistor");

    assert_eq!(
        project.finds(),
        ["resistor 2,1", "resistor 2,3", "resistor 5,3"]
    );
    assert!(
        project
            .read("rules.pl")
            .contains("traits(form(resistor, 2)")
    );
}

#[test]
fn a_removed_class_takes_its_marks_along_and_does_not_come_back() {
    let project = taught();
    assert_eq!(project.rows("class rules.pl --remove diode").len(), 1);
    project.run("learn -o rules.pl");

    assert_eq!(project.finds(), ["resistor 2,3", "resistor 5,3"]);
    assert!(!(project.read("rules.pl") + &project.read("rules.labels.csv")).contains("diode"));
}

#[test]
fn a_change_that_cannot_be_made_changes_nothing() {
    let project = Project::of(&[]).with_weighted(&[DIODE, RESISTOR, CAPACITOR]);
    let rules = project.read("rules.pl");
    for (options, cause) in [
        (
            "--rename diode=d --remove doide",
            "there is no class doide; the classes are capacitor, d, resistor",
        ),
        ("--rename diode=resistor", "weighted clauses do not add up"),
        ("--rename diode=", "needs a new name"),
    ] {
        assert!(
            project
                .refuse(&format!("class rules.pl {options}"))
                .contains(cause),
            "{options}"
        );
        assert_eq!(project.read("rules.pl"), rules);
    }
    project.run("class rules.pl --rename diode=d --remove capacitor");
    assert_eq!(
        project.rows("classify rules.pl legend/diode.svg")[0]["label"],
        "d"
    );
    assert_eq!(project.rows("class rules.pl").len(), 2);
}

#[test]
fn names_that_differ_only_by_case_or_spacing_are_one_class() {
    let project = Project::of(&[DIODE.at(200, 100), ZENER.at(500, 100), COIL.at(200, 300)]);
    project.run(&format!(
        "learn sheet.svg --box 'Gate valve={}' --box 'gate  VALVE={}' -o rules.pl",
        around(200, 100),
        around(500, 100)
    ));
    project.run(&format!(
        "mark rules.pl sheet.svg --box gatevalve={}",
        around(200, 300)
    ));

    assert_eq!(
        project.finds(),
        ["Gate valve 2,1", "Gate valve 2,3", "Gate valve 5,1"]
    );
}

#[test]
fn marks_follow_a_class_that_was_renamed_in_an_editor() {
    let project = taught();
    project.write(
        "rules.pl",
        &project.read("rules.pl").replace("diode", "rectifier"),
    );
    let finds = ["rectifier 2,1", "resistor 2,3", "resistor 5,3"];

    assert_eq!(project.finds(), finds);
    project.run("learn -o rules.pl");
    assert_eq!(project.finds(), finds);
    assert!(!project.read("rules.pl").contains("diode"));
}
