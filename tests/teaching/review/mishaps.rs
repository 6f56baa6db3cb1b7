//! Haste, second tabs, editors and failures. No work is lost, and the page says what is so.

use super::*;
use crate::browser::CONTROL;

fn marks(project: &Project, kind: &str) -> usize {
    let labels = std::fs::read_to_string(project.path("rules.labels.csv")).unwrap_or_default();
    labels.matches(&format!(",{kind},")).count()
}

#[test]
fn a_rejection_that_is_made_while_another_is_learning_is_saved_too() {
    let project = circuit();
    let served = Served::start(&project, "rules.pl sheet.svg");
    let browser = served.browse();

    let held = hold_steps(&project);
    browser.press("nx");
    browser.sees("#status", "Learning…");
    browser.press("n");
    browser.sees("#position", "2 of 3");
    browser.sees("#verdict", "Found diode");
    browser.press("x");
    browser.sees("#status", "Learning… (2 steps)");
    drop(held);

    browser.sees("#changes h2", "Saved: reject diode|Saved: reject diode");
    assert_eq!(
        (marks(&project, "wrong"), project.finds()),
        (2, vec!["diode 2,1".to_owned()])
    );
    browser.assert_no_errors();
}

#[test]
fn a_box_is_taught_though_learning_ends_while_its_dialog_is_open() {
    let project = circuit();
    let served = Served::start(&project, "rules.pl sheet.svg");
    let browser = served.browse();

    let held = hold_steps(&project);
    browser.press("nx");
    browser.draw_box([155, 275, 245, 325]);
    browser.press("resistor");
    drop(held);
    browser.sees("#changes", "Saved: reject diode");
    browser.click("dialog button", "Teach");

    browser.sees("nav h2", "resistor2");
    browser.assert_no_errors();
}

#[test]
fn a_sheet_whose_symbols_are_mark_ups_says_so_and_has_a_switch() {
    let project = Project::of(&[]);
    let page = (
        "20 20 860 560 re S".to_owned(),
        plotted(VALVE, &[[150, 100], [400, 300]]),
    );
    write_pdf(&project, "plan.pdf", &[page]);
    let served = Served::start(&project, "plan.pdf");
    let browser = served.browse();

    browser.sees("#notices", "This sheet has mark-ups, which are left out.");
    browser.click("#notices button", "Show and count them");
    browser.waits_for(&format!(
        "{} > 50",
        Browser::pixels([110, 72, 190, 128], "r < 99")
    ));
    browser.draw_box([110, 72, 190, 128]);
    browser.answer("valve");

    browser.sees("nav h2", "valve2");
    assert_eq!(browser.text("#notices p"), "");
    assert_eq!(project.spot("plan.pl", "plan.pdf").len(), 2);
    browser.assert_no_errors();
}

#[test]
fn the_same_files_in_another_order_are_the_same_project() {
    let project = Project::of(&[]);
    write_pdf(
        &project,
        "a.pdf",
        &[(plotted(VALVE, &[[150, 100], [400, 300]]), String::new())],
    );
    project.draw("b.svg", &[path("M268 280l64 40v-40l-64 40z")]);
    let served = Served::start(&project, "a.pdf b.svg");
    let browser = served.browse();
    browser.draw_box([110, 72, 190, 128]);
    browser.answer("valve");
    browser.sees("nav h2", "valve2");
    drop(served);

    let served = Served::start(&project, "b.svg a.pdf");
    browser.at(&served.url()).sees("nav h2", "valve1");
    assert!(!project.path("b.pl").exists());
}

#[test]
fn a_second_tab_explains_the_symbol_that_is_clicked_and_catches_up() {
    let project = Project::of(&[
        DIODE.at(200, 100),
        DIODE.at(500, 100),
        RESISTOR.at(200, 300),
        CAPACITOR.at(500, 300),
    ])
    .with_legend(&[DIODE, RESISTOR, CAPACITOR]);
    let served = Served::start(&project, "rules.pl sheet.svg");
    let (first, second) = (served.browse(), served.browse());
    let set_hidden = |is: bool| {
        second.value(&format!(
            "void Object.defineProperty(document, 'hidden', {{value: {is}, configurable: true}})"
        ))
    };

    set_hidden(true);
    first.draw_box([100, 40, 600, 160]);
    first.click("dialog button", "Count nothing here");
    first.sees("#changes", "diode: 2 → 0");
    second.point_at([200, 300]);
    second.sees("#verdict", "Found resistor.");
    second.sees("nav h2", "diode2");
    second.point_at([200, 100]);
    second.sees("#verdict", "Not counted: you left this area out.");

    set_hidden(false);
    second.sees("nav h2", "diode0");
    second.assert_no_errors();
}

#[test]
fn undo_keeps_an_edit_of_the_labels_file_and_control_shift_z_redoes() {
    let project = circuit();
    let served = Served::start(&project, "rules.pl sheet.svg");
    let browser = served.browse();
    browser.draw_box([100, 40, 300, 160]);
    browser.click("dialog button", "Count nothing here");
    browser.draw_box([155, 275, 245, 325]);
    browser.answer("resistor");
    browser.sees("nav h2", "diode2|resistor2");

    let labels = project.read("rules.labels.csv");
    let area = labels.lines().find(|row| row.contains(",ignore,")).unwrap();
    let (_, drawing) = area.rsplit_once(',').unwrap();
    project.edit(
        "rules.labels.csv",
        area,
        &format!("sheet.svg,1,,400,40,600,160,ignore,{drawing}"),
    );
    browser.holding(&[CONTROL], || browser.press("z"));
    browser.sees("#changes", "undo “mark resistor”");
    assert_eq!(project.finds(), ["diode 2,1", "diode 5,3"]);
    browser.holding(&[CONTROL, SHIFT], || browser.press("z"));
    browser.sees("#changes", "redo “mark resistor”");
    assert_eq!(
        project.finds(),
        ["diode 2,1", "diode 5,3", "resistor 2,3", "resistor 2,5"]
    );
    browser.assert_no_errors();
}

#[test]
fn a_step_that_fails_or_finds_no_server_saves_nothing_and_says_so() {
    let project = circuit();
    let rules = project.read("rules.pl");
    let served = Served::start(&project, "rules.pl sheet.svg");
    let browser = served.browse();

    browser.draw_box([650, 60, 850, 260]);
    browser.click("dialog button", "It is a legend table");
    browser.sees("#faults p", "Marking the area was not saved: ");
    browser.click("#faults button", "Dismiss");
    project.write("rules.pl", &format!("{rules}\nbroken(."));
    browser.press("nx");
    browser.sees("#faults p", "Rejecting diode was not saved: rules.pl:");
    browser.click("#faults button", "Dismiss");
    project.write("rules.pl", &rules);

    drop(served);
    browser.press("nx");
    browser.sees(
        "#faults p",
        "Rejecting diode was not saved: glyphlog review has stopped.",
    );
    assert!(!project.path("rules.labels.csv").exists() && project.read("rules.pl") == rules);
}

#[test]
fn files_of_one_name_have_two_names_and_the_list_of_sheets_leaves_the_keys_alone() {
    let project = circuit();
    project.draw("new/plan.svg", &[DIODE.at(200, 100)]);
    project.draw(
        "previous/plan.svg",
        &[DIODE.at(200, 100), DIODE.at(500, 300)],
    );
    let served = Served::start(&project, "rules.pl new/plan.svg previous/plan.svg");
    let browser = served.browse();
    let names =
        browser.value("[...document.querySelector('#sheets').options].map(one => one.text)");
    assert_eq!(names, json!(["new/plan.svg", "previous/plan.svg"]));

    browser.value("document.querySelector('#sheets').focus()");
    browser.press("\u{e015}");
    browser.sees("nav h2", "diode2");
    browser.press("nn");
    browser.sees("#position", "2 of 2");
    browser.press("p");
    browser.sees("#position", "1 of 2");
    assert_eq!(browser.value("document.activeElement.selectedIndex"), 1);
    browser.assert_no_errors();
}
