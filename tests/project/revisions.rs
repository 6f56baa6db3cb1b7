//! Sheets and rules that are renamed, moved or revised.

use kurbo::Affine;

use crate::drawing::*;
use crate::plan::*;
use crate::project::*;

/// The diode at 2,1 is not counted, that at 5,1 is rejected, and the coil is taught.
fn marked() -> Project {
    let project = circuit();
    project.run("learn sheet.svg --box coil=140,280,260,310 --ignore 120,60,280,140 -o rules.pl");
    project.run(&format!(
        "mark rules.pl sheet.svg --wrong {}",
        around(500, 100)
    ));
    project
}

const RIGHT: [&str; 2] = ["coil 2,3", "diode 5,3"];

#[test]
fn a_renamed_or_moved_sheet_keeps_its_marks() {
    let (project, mut name) = (marked(), "sheet.svg");
    for next in [" lead.svg", "#1.svg", "back\\slash.svg", "issued/B.svg"] {
        project.rename(name, next);
        name = next;
        assert_eq!(
            project.spot("rules.pl", &format!("'{name}'")),
            RIGHT,
            "{name}"
        );
        let said = project.said(&format!("learn '{name}' --ignore 0,0,5,5 -o rules.pl"));
        assert!(
            said.ends_with("No rule changed.\n") && !said.contains("warning"),
            "{said}"
        );
    }
}

#[test]
fn renamed_or_moved_rules_keep_their_marks() {
    let project = marked();
    project.rename("rules.pl", "site.pl");
    assert_eq!(project.spot("site.pl", "sheet.svg"), RIGHT);
    project.rename("site.pl", "kept/site.pl");
    assert_eq!(project.spot("kept/site.pl", "sheet.svg"), RIGHT);

    project.run("mark kept/site.pl sheet.svg --times 2");
    std::fs::remove_file(project.path("rules.labels.csv")).unwrap();
    assert_eq!(project.spot("kept/site.pl", "sheet.svg"), RIGHT);

    project.rename("kept/site.pl", "kept/new.pl");
    project.rename("kept/site.labels.csv", "kept/new.labels.csv");
    project.run("mark kept/new.pl sheet.svg --remove 200,300");
    assert!(
        project
            .said("learn -o kept/new.pl")
            .contains("coil: removed")
    );
}

#[test]
fn rules_that_have_lost_their_marks_say_so() {
    let project = marked();
    std::fs::remove_file(project.path("rules.labels.csv")).unwrap();

    assert!(
        project
            .said("spot rules.pl sheet.svg")
            .contains("its marks in rules.labels.csv are not beside it")
    );
}

#[test]
fn marks_follow_their_ink_to_a_revision_and_the_old_one_keeps_them() {
    let project = marked();
    let (rules, labels) = (project.read("rules.pl"), project.read("rules.labels.csv"));
    project.write("archive/old.svg", &project.read("sheet.svg"));
    project.draw("sheet.svg", &plan((100, 60), &symbols()));

    assert_eq!(project.finds(), ["coil 3,4", "diode 6,4"]);
    assert!(
        project
            .said("spot rules.pl sheet.svg")
            .contains("3 marks follow their ink")
    );
    project.run("review rules.pl sheet.svg --html view.html");
    project.run("learn -o rules.pl");
    assert_eq!(
        (project.read("rules.pl"), project.read("rules.labels.csv")),
        (rules, labels)
    );
    assert_eq!(project.spot("rules.pl", "archive/old.svg"), RIGHT);
}

#[test]
fn a_mark_whose_ink_is_gone_is_reported_and_what_it_taught_stays() {
    let project = marked();
    let mut content = symbols();
    content[3] = RESISTOR.at(200, 300) + &COIL.at(700, 400);
    project.draw("sheet.svg", &plan((0, 20), &content));
    project.run("learn -o rules.pl");

    assert_eq!(project.finds(), ["coil 7,4", "diode 5,3"]);
    assert!(
        project
            .said("spot rules.pl sheet.svg")
            .contains("the mark \"symbol coil\" at 200.00,315.00 no longer holds")
    );
    let states = project.rows("mark rules.pl sheet.svg");
    assert!(
        states
            .iter()
            .map(|row| &row["state"])
            .eq(["lost", "followed", "followed"].iter())
    );
}

#[test]
fn another_sheet_under_the_old_name_gets_none_of_its_marks() {
    let project = marked();
    project.draw(
        "sheet.svg",
        &[walls(2), DIODE.at(200, 100), DIODE.at(500, 100)],
    );

    assert_eq!(project.finds(), ["diode 2,1", "diode 5,1"]);
    assert_eq!(
        project
            .said("spot rules.pl sheet.svg")
            .matches("no longer holds")
            .count(),
        3
    );
}

#[test]
fn a_revision_under_a_new_name_inherits_from_a_lost_sheet_and_otherwise_when_asked() {
    let project = marked();
    project.draw("B.svg", &plan((100, 60), &symbols()));
    assert_eq!(project.spot("rules.pl", "B.svg").len(), 4);
    project.rename("sheet.svg", "gone/sheet.txt");
    assert_eq!(project.spot("rules.pl", "B.svg"), ["coil 3,4", "diode 6,4"]);

    project.rename("gone/sheet.txt", "sheet.svg");
    project.run("mark rules.pl B.svg --from sheet.svg");
    assert_eq!(project.spot("rules.pl", "B.svg"), ["coil 3,4", "diode 6,4"]);
    project.draw("C.svg", &[walls(2)]);
    assert!(
        project
            .refuse("mark rules.pl C.svg --from sheet.svg")
            .contains("cannot be aligned")
    );
}

#[test]
fn marks_follow_a_plot_to_its_scan() {
    let project = marked();
    let crooked = Affine::rotate(0.01).then_translate((12.0, 14.0).into());
    scanned(&project.read("sheet.svg"), crooked, 1)
        .save(project.path("scan.png"))
        .unwrap();
    project.run("mark rules.pl scan.png --from sheet.svg");

    assert_eq!(project.spot("rules.pl", "scan.png"), RIGHT);
}
