//! What the page says when a find, a miss or a mark is clicked.

use super::*;

const RED: &str = "r == 0xe0 && g == 0x24 && b == 0x24";

#[test]
fn a_miss_has_its_missing_or_extra_part_named_and_marked_and_can_be_counted() {
    let project = circuit();
    let served = Served::start(&project, "rules.pl sheet.svg");
    let browser = served.browse();

    browser.point_at([700, 500]);
    browser.sees("#verdict", "Not diode.");
    assert_eq!(
        browser.text("#flaws li"),
        "The bar on the right is missing."
    );
    let [bar, base] =
        [[708, 480, 722, 520], [678, 480, 692, 520]].map(|area| Browser::pixels(area, RED));
    browser.waits_for(&format!("{bar} > 50 && {base} == 0"));
    browser.click("#accept", "Count it as diode");
    browser.sees("#changes", "diode: 3 → 4");

    browser.point_at([500, 100]);
    browser.press("r");
    browser.answer("zener");
    browser.sees("nav h2", "zener2");
    let why = served.json(
        "POST",
        "0/why",
        &json!({"at": [500, 100], "class": "diode"}),
    );
    let flaw = &why["flaws"][0];
    assert!(
        flaw["english"].as_str().unwrap().contains("stroke") && flaw["ink"] != "",
        "{why}"
    );
    browser.assert_no_errors();
}

#[test]
fn pointing_at_a_part_of_a_find_lights_its_ink() {
    let project = circuit();
    let served = Served::start(&project, "rules.pl sheet.svg");
    let browser = served.browse();
    let lit = Browser::pixels([170, 70, 230, 130], "r == 0xff && g == 0x95 && b == 0");

    browser.point_at([200, 100]);
    browser.sees("#parts li", "a triangle pointing right");
    assert_eq!(browser.value(&lit), 0);
    browser.click("#parts li", "triangle");
    browser.waits_for(&format!("{lit} > 100"));
}

#[test]
fn a_rejected_find_and_one_in_an_uncounted_area_give_that_reason() {
    let project = circuit();
    let served = Served::start(&project, "rules.pl sheet.svg");
    served.mark("wrong", "diode", json!([480, 80, 530, 120]));
    served.mark("ignore", "", json!([100, 40, 300, 160]));
    let browser = served.browse();

    browser.point_at([500, 100]);
    browser.sees("#verdict", "Not counted: you rejected this as diode.");
    browser.point_at([200, 100]);
    browser.sees("#verdict", "Not counted: you left this area out.");
    browser.press("d");
    browser.sees("#changes", "diode: 0 → 1");
    browser.assert_no_errors();
}

#[test]
fn a_miss_is_never_a_poor_likeness_of_quite_another_size() {
    let barless = |scale: u32, x: u32| {
        format!(
            r#"<path transform="translate({x} 350) scale({scale})" stroke-width="{}" d="M-45 0h30M15 0h30M-15-16v32L15 0z"/>"#,
            2.2 / f64::from(scale)
        )
    };
    let content = [
        DIODE.at(200, 100),
        DIODE.at(500, 100),
        barless(1, 150),
        barless(3, 600),
    ];
    let project = Project::of(&content).with_legend(&[DIODE]);
    let served = Served::start(&project, "rules.pl sheet.svg");
    let width = |x: u32| {
        let why = served.json("POST", "0/why", &json!({"at": [x, 350]}));
        why["box"]
            .as_array()
            .map(|sides| sides[2].as_f64().unwrap() - sides[0].as_f64().unwrap())
    };

    assert!(width(150).is_some_and(|width| width < 120.0));
    assert!(width(600).is_none_or(|width| width < 120.0));
}
