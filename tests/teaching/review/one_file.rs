//! The read-only copy.

use super::*;
use crate::files::awkward;

fn open(project: &Project, sheets: &str) -> Browser {
    project.run(&format!("review rules.pl {sheets} --html view.html"));
    Browser::chromium(&format!("file://{}", project.path("view.html").display()))
}

#[test]
fn the_copy_works_by_keyboard_changes_nothing_and_prints_every_count() {
    let project = awkward();
    project.draw("other.svg", &[RESISTOR.at(200, 100), RESISTOR.at(500, 300)]);
    let browser = open(&project, "sheet.svg other.svg");
    browser.sees("nav h2", "<script>2|=1+11|it's1|Überdruck ventil1");

    browser.press("nnn");
    browser.sees("#verdict", "Found =1+1.");
    browser.sees("#position", "1 of 1, tagged =R1");
    browser.waits_for(&format!(
        "{} > 500",
        Browser::pixels([0, 0, 900, 600], "r < 99 && b < 99 && g < 99")
    ));
    browser.press("xrbzs");
    assert_eq!(browser.text("dialog, #reject, .panel"), "");

    assert_eq!(
        browser.printed().concat(),
        "The counts of rules Total <script> 2 =1+1 3 it's 1 Überdruck ventil 1 \
         sheet.svg <script> 2 =1+1 1 it's 1 Überdruck ventil 1 \
         other.svg <script> 0 =1+1 2 it's 0 Überdruck ventil 0"
    );
    browser.assert_no_errors();
}

#[test]
fn the_copy_shows_the_votes_for_a_find() {
    let project = Project::of(&[DIODE.at(200, 100)]).with_weighted(&[DIODE, RESISTOR, CAPACITOR]);
    let votes = project.rows("explain rules.pl sheet.svg --at 200,100");
    let browser = open(&project, "sheet.svg");
    browser.sees("nav h2", "diode1");

    browser.point_at([200, 100]);
    browser.sees("#parts", votes[0]["english"].as_str().unwrap());
    browser.click("#measures summary", "");
    browser.sees("#details", "Chances: diode");
    browser.assert_no_errors();
}
