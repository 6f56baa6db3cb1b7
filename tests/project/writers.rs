//! Several writers, an editor beside them, and undo.

use glyphlog::project::{Editor, Opened, Reading, Step};
use glyphlog::symbols::labels::{Label, LabelKind};
use glyphlog::symbols::ledger::Ledger;
use kurbo::Rect;

use crate::drawing::*;
use crate::plan::*;
use crate::project::*;

pub fn editor(project: &Project, rules: &str, sheet: &str) -> (Editor, Opened) {
    let sheet = project.path(sheet);
    let mut editor = Editor::new(
        &project.path(rules),
        None,
        std::slice::from_ref(&sheet),
        Reading::default(),
    );
    let opened = editor
        .open(&editor.project(false).unwrap(), &sheet, 1)
        .unwrap();
    (editor, opened)
}

pub fn label(kind: LabelKind, class: &str, (x, y): (i32, i32)) -> Label {
    let bounds = Rect::from_center_size((f64::from(x), f64::from(y)), (116.0, 50.0));
    Label {
        kind,
        class: class.to_owned(),
        bounds,
        ..Label::default()
    }
}

fn teach(editor: &mut Editor, on: &Opened, class: &str, place: (i32, i32)) -> Step {
    let mut step = editor
        .mark(on, &[label(LabelKind::Symbol, class, place)], &[])
        .unwrap()
        .step;
    editor.learn_from(&mut step).unwrap();
    step
}

fn pairs() -> Project {
    let content = [
        COIL.at(200, 100),
        COIL.at(500, 100),
        RESISTOR.at(200, 300),
        RESISTOR.at(500, 300),
    ];
    Project::of(&content).with_legend(&[DIODE])
}

#[test]
fn writers_at_once_lose_nothing() {
    let project = pairs();
    let learns = [
        "--box coil=140,80,260,110".to_owned(),
        format!("--box resistor={}", around(200, 300)),
    ];
    let learns = learns.map(|option| format!("learn sheet.svg {option} -o rules.pl"));
    let marks = (1..=4).map(|at| {
        format!(
            "mark rules.pl sheet.svg --box dot={}",
            around(200 * at, 500)
        )
    });
    std::thread::scope(|scope| {
        for command in learns.into_iter().chain(marks) {
            let project = &project;
            scope.spawn(move || project.run(&command));
        }
    });

    assert_eq!(project.finds().len(), 8);
}

#[test]
fn an_edit_that_is_saved_during_a_step_is_kept() {
    let project = pairs();
    let (mut editor, _) = editor(&project, "rules.pl", "sheet.svg");
    let edit = |ledger: &mut Ledger| {
        if !project.read("rules.pl").contains("mine") {
            project.write(
                "rules.pl",
                &format!("mine(1).\n\n{}", project.read("rules.pl")),
            );
        }
        ledger.rename("diode", "rectifier");
    };
    editor.edit_rules(false, edit).unwrap();

    let rules = project.read("rules.pl");
    assert!(rules.contains("mine(1).") && rules.contains("symbol(rectifier"));
}

#[test]
fn undo_takes_back_only_its_own_step() {
    let project = pairs();
    let (mut editor, sheet) = editor(&project, "rules.pl", "sheet.svg");
    let step = teach(&mut editor, &sheet, "coil", (200, 100));
    project.run(&format!(
        "learn sheet.svg --box resistor={} -o rules.pl",
        around(200, 300)
    ));
    project.write(
        "rules.pl",
        &format!("mine(1).\n\n{}", project.read("rules.pl")),
    );
    assert_eq!(project.finds().len(), 4);
    editor.undo(&step).unwrap();

    assert_eq!(project.finds(), ["resistor 2,3", "resistor 5,3"]);
    assert!(project.read("rules.pl").contains("mine(1)."));
}

#[test]
fn undo_restores_the_rules_and_the_mark_that_a_step_replaced() {
    let project = pairs();
    let (mut editor, sheet) = editor(&project, "rules.pl", "sheet.svg");
    teach(&mut editor, &sheet, "coil", (200, 100));
    let before = [project.read("rules.pl"), project.read("rules.labels.csv")];
    let step = teach(&mut editor, &sheet, "choke", (200, 100));
    assert_eq!(project.finds(), ["choke 2,1", "choke 5,1"]);
    editor.undo(&step).unwrap();

    assert_eq!(
        [project.read("rules.pl"), project.read("rules.labels.csv")],
        before
    );
}

#[test]
fn one_correction_in_a_large_set_reads_few_sheets_and_keeps_what_the_rest_taught() {
    let project = pairs();
    project.run("learn sheet.svg --box coil=140,80,260,110 -o rules.pl");
    for number in 0..12 {
        let name = format!("{number}.svg");
        project.draw(
            &name,
            &[walls(number), DIODE.at(200, 100), RESISTOR.at(500, 300)],
        );
        let (mut editor, sheet) = editor(&project, "rules.pl", &name);
        editor
            .mark(
                &sheet,
                &[label(LabelKind::Symbol, "diode", (200, 100))],
                &[],
            )
            .unwrap();
    }
    // Reading any of these would get a warning.
    (1..12).for_each(|number| project.write(&format!("{number}.svg"), "spoilt"));
    let said = project.said(&format!(
        "learn 0.svg --box resistor={} -o rules.pl",
        around(500, 300)
    ));

    assert!(
        said.ends_with("resistor: added\n") && !said.contains("warning"),
        "{said}"
    );
    assert_eq!(project.finds().len(), 4);
    assert_eq!(
        project
            .said("learn -o rules.pl")
            .matches("what its marks taught is kept")
            .count(),
        11
    );
}
