//! Whole jobs, done in a browser.

use std::io::{Cursor, Read};

use super::*;
use crate::browser::ESCAPE;

/// From a folder of PDFs and no rules to a workbook, a marked PDF and a rule book.
fn count_a_set(open: fn(&str) -> Browser) {
    let project = Project::of(&[]);
    let page = |valves: &[[u32; 2]], dampers: &[[u32; 2]]| {
        (
            plotted(VALVE, valves) + &plotted(DAMPER, dampers),
            String::new(),
        )
    };
    let first = page(
        &[[150, 100], [400, 100], [150, 300], [780, 520]],
        &[[650, 100], [400, 300], [650, 300]],
    );
    write_pdf(&project, "set/a.pdf", &[first]);
    write_pdf(
        &project,
        "set/b.pdf",
        &[
            page(&[[200, 200], [500, 400]], &[]),
            page(&[[300, 300]], &[[600, 200]]),
        ],
    );
    let served = Served::start(&project, "set");
    let browser = open(&served.url());
    browser.sees("#untaught", "no classes yet");

    browser.draw_box([110, 72, 190, 128]);
    browser.answer("valve");
    browser.sees("#changes", "valve: 0 → 4");
    browser.click("#suggest", "");
    browser.sees("#groups b", "3 ×");
    browser.click("#groups button", "Make it a class");
    browser.sees("nav h2", "valve4|symbol 13");
    browser.click("nav h2 button", "symbol 1");
    browser.click("#rename", "");
    browser.answer("damper");
    browser.sees("nav h2", "damper3");

    browser.draw_box([700, 460, 880, 580]);
    browser.click("dialog button", "Count nothing here");
    browser.sees("#changes", "valve: 4 → 3");
    browser.click("#zone", "");
    browser.drag_on_sheet([40, 40], [500, 200]);
    browser.answer("lobby");
    browser.sees("#changes", "add the zone lobby");
    browser.press("]");
    browser.sees("nav h2", "valve2");
    browser.click("#times", "");
    browser.value("document.querySelector('#times').select()");
    browser.press(&format!("3{ENTER}"));
    browser.sees("#changes", "count the sheet 3 times");

    browser.click("#totals", "");
    browser.sees("#counts tfoot :is(th, td)", "Total|10|4|14");
    assert_eq!(
        browser.text("#counts tbody :is(th, td)"),
        "a.pdf|3|3|6|lobby|2|0|2|b.pdf, page 1, counts 3 times|2|0|2|b.pdf, page 2|1|1|2"
    );

    browser.click("#workbook", "");
    project.run("spot set.pl set --counts spotted.xlsx");
    let workbooks = [
        browser.downloaded("set.xlsx"),
        std::fs::read(project.path("spotted.xlsx")).unwrap(),
    ];
    let [ours, theirs] = workbooks.map(|bytes| {
        let (mut zip, mut text) = (
            zip::ZipArchive::new(Cursor::new(bytes)).unwrap(),
            String::new(),
        );
        for number in 1..=4 {
            let mut sheet = zip
                .by_name(&format!("xl/worksheets/sheet{number}.xml"))
                .unwrap();
            sheet.read_to_string(&mut text).unwrap();
        }
        text
    });
    assert!(
        ours == theirs && ours.contains("<v>10</v>"),
        "{ours}\n{theirs}"
    );
    browser.click("#marked", "");
    let marked = Document::load_mem(&browser.downloaded("b.marked.pdf")).unwrap();
    let annotations = marked
        .page_iter()
        .map(|page| marked.get_page_annotations(page).unwrap().len());
    assert_eq!(Vec::from_iter(annotations), [2, 2]);
    browser.click("#book", "");
    let book = String::from_utf8(browser.downloaded("set.html")).unwrap();
    assert!(book.contains("<h2>damper</h2>") && book.contains("An example, from a.pdf"));
    browser.assert_no_errors();
}

#[test]
fn a_folder_of_pdfs_becomes_a_workbook_in_chromium() {
    count_a_set(Browser::chromium);
}

#[test]
fn a_folder_of_pdfs_becomes_a_workbook_in_firefox() {
    count_a_set(Browser::firefox);
}

#[test]
fn symbols_are_taught_relabelled_merged_and_removed_and_all_of_it_is_undone() {
    let project = circuit();
    project.edit(
        "rules.pl",
        "placed(diode, Frame),",
        "placed(diode, Frame), % Mine.",
    );
    let original = project.read("rules.pl");
    let served = Served::start(&project, "rules.pl sheet.svg");
    let browser = served.browse();

    browser.press("b");
    browser.drag_on_sheet([155, 275], [245, 325]);
    browser.answer("<script>");
    browser.sees("nav h2", "<script>2");
    browser.point_at([500, 100]);
    browser.press("r");
    browser.answer("zener");
    browser.sees("nav h2", "diode1|<script>2|zener2");
    browser.sees(
        "#changes :is(h3, small)",
        "diode: 3 → 1|2 lost|zener: 0 → 2|2 gained",
    );
    project.write("again.pl", &original);
    project.run("learn rules.labels.csv -o again.pl");
    assert_eq!(project.read("again.pl"), project.read("rules.pl"));

    browser.click("nav h2 button", "zener");
    browser.click("#rename", "");
    browser.answer("diode");
    browser.sees("#changes", "merge zener into diode");
    browser.sees("nav h2", "diode3|<script>2");
    browser.click("nav h2 button", "<script>");
    browser.click("#remove", "");
    browser.sees("#changes", "<script>: 2 → 0, none is left");
    assert_eq!(project.finds(), ["diode 2,1", "diode 5,1", "diode 5,3"]);

    browser.press("uu");
    browser.sees("nav h2", "diode1|<script>2|zener2");
    browser.press("uu");
    browser.sees("#changes", "undo “mark <script>”");
    assert_eq!(project.read("rules.pl").trim_end(), original.trim_end());
    browser.assert_no_errors();
}

#[test]
fn many_finds_are_rejected_at_once_in_the_grid_and_each_mark_can_be_deleted() {
    let project = circuit();
    let served = Served::start(&project, "rules.pl sheet.svg");
    let browser = served.browse();
    browser.click("#teaches", "");

    browser.click("nav h2 button", "diode");
    browser.click("#cells :nth-child(1 of button)", "");
    browser.holding(&[SHIFT], || {
        browser.click("#cells :nth-child(3 of button)", "")
    });
    browser.sees("#picked", "3 of 3 picked");
    browser.click("#cells :nth-child(3 of button)", "");
    browser.click("#reject-picked", "");
    browser.sees("#changes", "reject 2 × diode");
    assert_eq!(project.finds(), ["diode 2,1"]);

    browser.press(&ESCAPE.to_string());
    browser.click("#mark-count", "Your marks (2)");
    browser.click("#mark-list button", "Delete");
    browser.sees("#changes", "diode: 1 → 2");
    browser.click("#changes .gained button", "");
    browser.sees("#position", "1 of 2");
    browser.assert_no_errors();
}

#[test]
fn the_doubtful_are_stepped_through_and_confirmed_and_what_is_counted_can_be_hidden() {
    let project = Project::of(&[
        DIODE.at(200, 100),
        DIODE.at(500, 300),
        RESISTOR.at(200, 500),
    ])
    .with_legend(&[DIODE]);
    project.edit("rules.pl", "sure_score, 0.95", "sure_score, 1");
    let served = Served::start(&project, "rules.pl sheet.svg");
    let browser = served.browse();
    browser.sees("nav h2", "diode2 (2 doubtful)");

    browser.click("#doubtful", "");
    browser.sees("#position", "1 of 2");
    browser.press("c");
    browser.sees("nav h2", "diode2 (1 doubtful)");
    browser.press("qc");
    browser.sees("#status", "2 found, 0 doubtful");
    browser.waits_for("document.querySelector('#doubtful').disabled");

    browser.press(&format!("{ESCAPE}0"));
    let [diode, resistor] =
        [[188, 88, 212, 112], [160, 480, 240, 520]].map(|area| Browser::pixels(area, "r < 99"));
    browser.waits_for(&format!("{diode} > 20"));
    browser.press("h");
    browser.waits_for(&format!("{diode} == 0 && {resistor} > 20"));
    browser.assert_no_errors();
}

#[test]
fn a_layer_a_colour_and_the_underlay_are_switched_off_for_the_page_and_for_spot() {
    const LAYER: &str = r#"xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" inkscape:groupmode="layer" inkscape:label"#;
    let project = Project::of(&[
        DIODE.at(200, 100),
        format!(
            r#"<g id="layer1" {LAYER}="old work">{}</g>"#,
            DIODE.at(500, 100)
        ),
        format!(r#"<g stroke="red">{}</g>"#, DIODE.at(200, 300)),
        format!(r##"<g stroke="#888">{}</g>"##, DIODE.at(500, 300)),
    ])
    .with_legend(&[DIODE]);
    let served = Served::start(&project, "rules.pl sheet.svg");
    let browser = served.browse();

    browser.click("#switches summary", "");
    browser.sees("#switch-list legend", "Underlay|Colours|Layers");
    for (name, left) in [("old work", 3), ("red", 2), ("grey", 1)] {
        browser.click(&format!("input[value='{name}']"), "");
        browser.sees("#changes", &format!("diode: {} → {left}", left + 1));
    }
    assert_eq!(project.finds(), ["diode 2,1"]);
    browser.click("input[value=red]", "");
    browser.sees("#changes", "diode: 1 → 2");
    browser.press("u");
    browser.waits_for("document.querySelector('input[value=red]').checked === false");
    browser.assert_no_errors();
}

#[test]
fn a_zone_may_have_any_outline() {
    let project = circuit();
    let served = Served::start(&project, "rules.pl sheet.svg");
    let browser = served.browse();

    browser.press("z");
    for corner in [[60, 40], [780, 40], [60, 400]] {
        browser.drag_on_sheet(corner, corner);
    }
    browser.press(&ENTER.to_string());
    browser.answer("north");
    browser.press("t");
    browser.sees("#counts .zone :is(th, td)", "north|2");
    browser.assert_no_errors();
}

#[test]
fn a_name_keeps_off_the_tags_the_dialog_off_the_sheet_and_a_class_has_one_colour() {
    let tags = [text(150, 72, "D1 1N4148"), text(150, 146, "D2 1N4007")].concat();
    let content = [
        DIODE.at(200, 100),
        tags,
        RESISTOR.at(200, 300),
        RESISTOR.at(500, 300),
    ];
    let project = Project::of(&content).with_legend(&[DIODE, RESISTOR]);
    let served = Served::start(&project, "rules.pl sheet.svg");
    let browser = served.browse();

    let blue = |area| Browser::pixels(area, "b > r + 99");
    browser.waits_for(&format!(
        "{} > 50",
        Browser::pixels([150, 55, 250, 74], "b < 99")
    ));
    for tag in [[150, 57, 250, 72], [150, 131, 250, 146]] {
        assert_eq!(browser.value(&blue(tag)), 0);
    }
    browser.draw_box([800, 20, 890, 80]);
    browser.sees("dialog", "This is a");
    let [dialog, canvas] = ["dialog", "canvas"]
        .map(|name| format!("document.querySelector('{name}').getBoundingClientRect()"));
    assert_eq!(
        browser.value(&format!("{dialog}.left >= {canvas}.right")),
        true
    );

    // The resistors are the commoner, and the diode is the first class.
    project.run("spot rules.pl sheet.svg --overlay found.svg");
    project.run("export rules.pl -o book.json");
    let book: Value = serde_json::from_str(&project.read("book.json")).unwrap();
    let (overlay, view) = (project.read("found.svg"), served.get("0/view"));
    for (at, class) in ["diode", "resistor"].into_iter().enumerate() {
        let colour = &view["classes"][at]["colour"];
        assert_eq!(*colour, book["classes"][at]["colour"]);
        let before_name = overlay
            .split(&format!(">{class}</text></g>"))
            .next()
            .unwrap();
        assert!(
            before_name
                .rsplit(" color=")
                .next()
                .unwrap()
                .starts_with(&colour.to_string())
        );
    }
}
