//! What have I missed?

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use kurbo::Affine;

use crate::drawing::*;
use crate::plan::*;
use crate::project::*;

/// Four diodes in the first row, one of them turned, and three resistors in the third, among words and hatching.
fn sheet() -> Project {
    tagged("KA1")
}

fn tagged(tag: &str) -> Project {
    let alone = |symbol: Symbol, x: u32, y: u32, turn: u32| {
        format!(
            r#"<g transform="translate({x} {y}) rotate({turn})">{}</g>"#,
            symbol.svg
        )
    };
    let mut content = vec![alone(DIODE, 700, 100, 90)];
    for x in [100, 300, 500] {
        content.extend([
            alone(DIODE, x, 100, 0),
            text(x - 20, 65, tag),
            alone(RESISTOR, x, 300, 0),
            text(x - 40, 420, "SEE NOTE 8"),
        ]);
    }
    content.extend((0..40).map(|line| path(&format!("M{} 560l40-60", 100 + 12 * line))));
    Project::of(&content)
}

/// The hundreds of the middles of each group's boxes.
fn groups(project: &Project, arguments: &str) -> Vec<String> {
    let mut groups = BTreeMap::<u64, Vec<String>>::new();
    for row in project.rows(&format!("suggest {arguments}")) {
        let middle = |at: usize| {
            ((row["box"][at].as_f64().unwrap() + row["box"][at + 2].as_f64().unwrap()) / 200.0)
                .round()
        };
        (groups.entry(row["group"].as_u64().unwrap()).or_default()).push(format!(
            "{},{}",
            middle(0),
            middle(1)
        ));
    }
    let sorted = |mut places: Vec<String>| {
        places.sort();
        places.join(" ")
    };
    groups.into_values().map(sorted).collect()
}

const DIODES: &str = "1,1 3,1 5,1 7,1";
const RESISTORS: &str = "1,3 3,3 5,3";

#[test]
fn repeated_symbols_are_grouped_with_no_legend_and_letters_and_hatching_are_not() {
    let project = sheet();

    assert_eq!(
        groups(&project, "sheet.svg --overlay groups.svg"),
        [DIODES, RESISTORS]
    );
    assert_eq!(
        project.read("groups.svg").matches("group 1, of 4").count(),
        4
    );
}

#[test]
fn a_scan_has_the_same_groups_first() {
    let project = tagged("");
    scanned(&project.read("sheet.svg"), Affine::rotate(0.005), 1)
        .save(project.path("scan.png"))
        .unwrap();
    let mut first = groups(&project, "scan.png --groups 2");
    first.sort();

    assert_eq!(first, [DIODES, RESISTORS]);
}

#[test]
fn a_picture_within_a_vector_page_has_groups_too() {
    let project = tagged("");
    let row = |symbol: Symbol, y: u32| {
        let alone = |x| format!(r#"<g transform="translate({x} {y})">{}</g>"#, symbol.svg);
        [100, 300, 500].map(alone).concat()
    };
    let picture = scanned(&svg(600, 200, &row(DIODE, 100)), Affine::IDENTITY, 1);
    picture.save(project.path("part.png")).unwrap();
    let png = BASE64_STANDARD.encode(std::fs::read(project.path("part.png")).unwrap());
    let image = format!(r#"<image width="600" height="200" href="data:image/png;base64,{png}"/>"#);
    project.draw("mixed.svg", &[image, row(RESISTOR, 300)]);
    let mut first = groups(&project, "mixed.svg --groups 2");
    first.sort();

    assert_eq!(first, ["1,1 3,1 5,1", RESISTORS]);
}

#[test]
fn what_is_counted_or_left_out_is_not_suggested() {
    let project = sheet().with_legend(&[DIODE]);
    project.run("mark rules.pl sheet.svg --ignore 0,250,200,350");

    assert_eq!(groups(&project, "rules.pl sheet.svg"), ["3,3 5,3"]);
}

#[test]
fn one_shape_is_one_group_over_a_set() {
    let project = sheet();
    project.write("other.svg", &project.read("sheet.svg"));

    assert_eq!(
        groups(&project, "sheet.svg other.svg")[1],
        "1,3 1,3 3,3 3,3 5,3 5,3"
    );
}
